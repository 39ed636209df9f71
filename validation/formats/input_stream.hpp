#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace validation {

/// A file or a pipe, read once from start to end. Everything throws InputError, naming it.
class InputStream {
 public:
  explicit InputStream(std::string file);
  /// Reads `bytes`, which must outlive it, as a file of that name.
  InputStream(std::string name, std::string& bytes);

  [[nodiscard]] const std::string& file() const { return file_; }
  /// The bytes that next() will give: a whole block, unless the end comes first.
  [[nodiscard]] std::string_view ahead() const { return block_; }
  /// Empty at the end.
  std::string next();
  /// All that is left, refused if that is over `most` bytes.
  std::string rest(std::size_t most);

 private:
  [[noreturn]] void fail() const;

  std::string file_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
  std::string block_;
};

}  // namespace validation
