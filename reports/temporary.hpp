#pragma once

// Files and folders that stand in for an output until it is whole. Each is on record, so that a
// program that is cut short can take them away.

#include <filesystem>
#include <mutex>

namespace reports {

/// A hidden name in a folder. Whatever is there goes when this object does.
class Temporary {
 public:
  explicit Temporary(const std::filesystem::path& folder);
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Leaves what is there, for good.
  void keep();

 private:
  std::filesystem::path path_;
};

/// While the lock is held, discard_temporaries() waits. Hold it to create a temporary, and to put
/// several in place as one.
[[nodiscard]] std::unique_lock<std::recursive_mutex> hold_temporaries();

/// For a program that is about to end: removes them all, and stops for good any other thread that
/// would make one or put one in place.
void discard_temporaries() noexcept;

}  // namespace reports
