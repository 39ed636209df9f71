#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "analysis/hash.hpp"
#include "output_file.hpp"

namespace validation {

/// The CSV up to a snapshot, by which its file is known again.
struct Written {
  std::uint64_t size = 0;
  std::string hash;
};

/// Where `simulate` writes: a file, whole or not at all, or else standard output. Everything throws
/// reports::OutputError, or InputError if an earlier file cannot be read.
class RunOutput {
 public:
  struct Options {
    std::optional<std::filesystem::path> path;
    std::function<void(std::string_view)> print;
    bool counts = false;  ///< for sync()
    /// Whether what is written must outlive a run that is stopped. It is then in `PATH.part`.
    bool lasts = false;
    /// If PATH.part or PATH starts with these bytes, they are kept and the new ones follow.
    Written earlier;
  };

  explicit RunOutput(Options options);

  [[nodiscard]] bool continues() const { return continues_; }

  void write(std::string_view text);
  /// Sees that what must last is on the disk.
  Written sync();
  /// Ends the writing, so that a full disk shows before another file is put in place.
  void close();
  void finish();

 private:
  void open_file(const std::filesystem::path& path);
  [[noreturn]] void fail() const;

  Options options_;
  std::optional<reports::OutputFile> whole_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> growing_{nullptr, std::fclose};
  std::filesystem::path target_;
  std::filesystem::path part_;  // empty unless it is this run's
  bool continues_ = false;
  std::uint64_t size_ = 0;
  Hash hash_;
};

}  // namespace validation
