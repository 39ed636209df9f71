#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace validation {

/// @throws InputError, naming the file, if `size` is over `most` bytes.
void check_size(const std::filesystem::path& file, std::uintmax_t size, std::uintmax_t most);

/// The same before a file is read. Returns its size, or 0 if that cannot be told beforehand.
std::size_t check_file_size(const std::filesystem::path& file, std::uintmax_t most);

/// The bytes of a file. @throws InputError naming the file and the system's reason, or
/// that it is over limits::kFileBytes.
std::string read_file(const std::filesystem::path& file);

/// Turns UTF-16 and UTF-32 into UTF-8, a block at a time, and drops the byte order mark. Other
/// bytes pass unchanged. @throws InputError, naming `file`, for broken text and compressed data.
class Decoder {
 public:
  Decoder(std::string_view start, std::string file);

  std::string decode(std::string block, bool is_last);

 private:
  std::string file_;
  const char* encoding_;  // null for bytes that pass unchanged
  std::string undecoded_;
  std::size_t line_ = 1;
  bool is_first_ = true;
};

/// The same for a whole file.
std::string to_utf8(std::string bytes, const std::string& file);

/// Valid UTF-8 as it is, and anything else read as Latin-1.
std::string from_utf8_or_latin1(std::string_view bytes);

/// The text with each CRLF or lone CR turned into LF.
std::string with_unix_lines(std::string_view text);

/// The text with each `part`, which must not be empty, turned into `with`.
std::string replaced(std::string_view text, std::string_view part, std::string_view with);

}  // namespace validation
