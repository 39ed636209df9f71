#include "formats/text_file.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "formats/input_stream.hpp"
#include "numbers/limits.hpp"
#include "scene/source.hpp"

namespace validation {
namespace {

using namespace std::string_view_literals;

// Converts as far as the bytes are whole and valid, and leaves the rest in them.
std::string recode(std::string& bytes, const char* from, const char* to = "UTF-8") {
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw std::system_error(errno, std::generic_category(), std::string("decoding ") + from);
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t unused = text.size();
  iconv(converter, &in, &unread, &out, &unused);
  iconv_close(converter);
  bytes.erase(0, bytes.size() - unread);
  text.resize(text.size() - unused);
  return text;
}

// UTF-16 without a mark: of the first two characters, which are ASCII, every other byte is zero.
bool alternate_zeros(std::string_view bytes, std::size_t first) {
  return bytes.size() >= 4 && bytes[first] == 0 && bytes[first + 2] == 0 && bytes[1 - first] != 0 &&
         bytes[3 - first] != 0;
}

const char* wide_encoding_of(std::string_view start) {
  if (start.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (start.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (start.starts_with("\xFF\xFE") || alternate_zeros(start, 1)) return "UTF-16LE";
  return start.starts_with("\xFE\xFF") || alternate_zeros(start, 0) ? "UTF-16BE" : nullptr;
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

Decoder::Decoder(std::string_view start, std::string file)
    : file_(std::move(file)), encoding_(wide_encoding_of(start)) {
  if (start.starts_with("\x1F\x8B") || start.starts_with("PK\x03\x04"))
    throw error_at(file_, 0, "the file is compressed; unpack it first");
}

std::string Decoder::decode(std::string block, bool is_last) {
  if (encoding_ != nullptr) {
    block = recode(undecoded_ += block, encoding_);
    line_ += static_cast<std::size_t>(std::count(block.begin(), block.end(), '\n'));
    // A block may end within a character, which has at most four bytes.
    if (undecoded_.size() > (is_last ? 0U : 3U)) {
      throw error_at(file_, line_,
                     "the " + std::string(encoding_, "UTF-16"sv.size()) +
                         " text is broken or cut off; save the file as UTF-8");
    }
  }
  std::size_t marks = 0;
  while (is_first_ && block.compare(marks, 3, "\xEF\xBB\xBF") == 0) marks += 3;
  is_first_ = false;
  return std::move(block.erase(0, marks));
}

std::string to_utf8(std::string bytes, const std::string& file) {
  Decoder decoder(bytes, file);
  return decoder.decode(std::move(bytes), true);
}

std::string from_utf8_or_latin1(std::string_view bytes) {
  std::string rest(bytes);
  recode(rest, "UTF-8", "UTF-16LE");
  return rest.empty() ? std::string(bytes) : recode(rest = bytes, "ISO-8859-1");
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
