#pragma once

#include "formats/input_stream.hpp"
#include "hooke/snapshot.hpp"

namespace validation {

bool holds_snapshot(const InputStream& input);

/// A snapshot whose checksums hold.
class SnapshotFile {
 public:
  /// @throws InputError
  explicit SnapshotFile(InputStream input);

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::span<const std::uint8_t> bytes() const;
  [[nodiscard]] const hooke::SnapshotInfo& info() const { return info_; }

 private:
  std::string file_;
  std::string bytes_;
  hooke::SnapshotInfo info_;
};

}  // namespace validation
