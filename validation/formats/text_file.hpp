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

/// UTF-16 as UTF-8, and UTF-8 without its byte order mark. Other bytes come back unchanged.
/// @throws InputError, naming `file`, for UTF-32, broken UTF-16 and compressed data.
std::string to_utf8(std::string bytes, const std::string& file);

/// The text with each CRLF or lone CR turned into LF.
std::string with_unix_lines(std::string_view text);

/// The text with each `part`, which must not be empty, turned into `with`.
std::string replaced(std::string_view text, std::string_view part, std::string_view with);

}  // namespace validation
