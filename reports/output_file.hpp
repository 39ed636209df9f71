#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "temporary.hpp"

namespace reports {

/// The message names the file and the cause.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct FileText {
  std::filesystem::path path;
  std::string text;
};

/// A file that is written whole or not at all: text goes to a temporary file beside it, which
/// finish() renames. A device, a pipe or standard output is written directly. Everything throws
/// OutputError.
class OutputFile {
 public:
  /// Messages call it `name`, if that is given.
  explicit OutputFile(std::filesystem::path path, std::string name = "");
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  /// Ends the writing, so that a full disk shows before any of several files is put in place.
  void close();
  void finish();

 private:
  friend void write_together(std::span<const FileText> files);

  void set_earlier_aside();
  void take_back();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::string name_;
  std::optional<Temporary> temporary_;  // none when writing directly
  std::optional<Temporary> earlier_;    // what was there, while it may be wanted back
  std::FILE* file_ = nullptr;
  bool replaces_ = false;
  bool is_in_place_ = false;
};

void write_whole(const std::filesystem::path& path, std::string_view text);

/// Either all of the files are replaced, or all stay as they were.
void write_together(std::span<const FileText> files);

/// Makes the folder, with its parents, and sees that it can be written to.
void prepare_folder(const std::filesystem::path& folder);

}  // namespace reports
