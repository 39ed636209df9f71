#include "formats/text_file.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#include "formats/input_stream.hpp"
#include "numbers/limits.hpp"
#include "scene/source.hpp"

namespace validation {
namespace {

using namespace std::string_view_literals;

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> kLeads{0x00, 0xC0, 0xE0, 0xF0};
  const int followers = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLeads[followers] | code >> (6 * followers));
  for (int i = followers - 1; i >= 0; --i)
    text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool big_endian, const std::string& file) {
  std::string text;
  const auto broken = [&] {
    const auto line = static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')) + 1;
    return error_at(file, line, "the UTF-16 text is broken or cut off; save the file as UTF-8");
  };
  const auto take_unit = [&]() -> char32_t {
    if (bytes.size() < 2) throw broken();
    const auto high = static_cast<unsigned char>(bytes[big_endian ? 0 : 1]);
    const auto low = static_cast<unsigned char>(bytes[big_endian ? 1 : 0]);
    bytes.remove_prefix(2);
    return high << 8 | low;
  };
  while (!bytes.empty()) {
    char32_t code = take_unit();
    if (code >= 0xD800 && code < 0xE000) {
      const char32_t second = take_unit();
      if (code >= 0xDC00 || second < 0xDC00 || second >= 0xE000) throw broken();
      code = 0x10000 + ((code - 0xD800) << 10) + (second - 0xDC00);
    }
    append_utf8(text, code);
  }
  return text;
}

// UTF-16 without a mark: of the first two characters, which are ASCII, every other byte is zero.
bool alternate_zeros(std::string_view bytes, std::size_t first) {
  return bytes.size() >= 4 && bytes[first] == 0 && bytes[first + 2] == 0 && bytes[1 - first] != 0 &&
         bytes[3 - first] != 0;
}

}  // namespace

void check_size(const std::filesystem::path& file, std::uintmax_t size, std::uintmax_t most) {
  if (size <= most) return;
  throw error_at(file.string(), 0,
                 "the file is " + limits::over(static_cast<std::int64_t>(most), "bytes"));
}

std::size_t check_file_size(const std::filesystem::path& file, std::uintmax_t most) {
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(file, unknown);
  if (unknown) return 0;
  check_size(file, size, most);
  return size;
}

std::string read_file(const std::filesystem::path& file) {
  return InputStream(file.string()).rest(limits::kFileBytes);
}

std::string to_utf8(std::string bytes, const std::string& file) {
  if (bytes.starts_with("\x1F\x8B") || bytes.starts_with("PK\x03\x04")) {
    throw error_at(file, 0, "the file is compressed; unpack it first");
  }
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    throw error_at(file, 0, "the file is UTF-32 text; save it as UTF-8");
  }
  if (bytes.starts_with("\xFF\xFE") || alternate_zeros(bytes, 1)) {
    bytes = from_utf16(bytes, false, file);
  } else if (bytes.starts_with("\xFE\xFF") || alternate_zeros(bytes, 0)) {
    bytes = from_utf16(bytes, true, file);
  }
  std::size_t marks = 0;
  while (bytes.compare(marks, 3, "\xEF\xBB\xBF") == 0) marks += 3;
  bytes.erase(0, marks);
  return bytes;
}

std::string replaced(std::string_view text, std::string_view part, std::string_view with) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = text.find(part); at != std::string_view::npos; at = text.find(part)) {
    result.append(text.substr(0, at)).append(with);
    text.remove_prefix(at + part.size());
  }
  return std::move(result.append(text));
}

std::string with_unix_lines(std::string_view text) {
  std::string result = replaced(text, "\r\n", "\n");
  std::replace(result.begin(), result.end(), '\r', '\n');
  return result;
}

}  // namespace validation
