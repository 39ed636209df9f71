#include "escape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <optional>

namespace reports {
namespace {

struct Character {
  char32_t code;
  std::size_t bytes;
};

std::optional<Character> first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return Character{lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > text.size()) return std::nullopt;
  char32_t code = lead & (0x7FU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if ((byte & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | static_cast<char32_t>(byte & 0x3F);
  }
  const char32_t least = bytes == 2 ? 0x80 : bytes == 3 ? 0x800 : 0x10000;
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < least || code > 0x10FFFF || is_surrogate) return std::nullopt;
  return Character{code, bytes};
}

std::string keep_only(std::string_view text, bool (*stays)(char32_t)) {
  // Printable ASCII always stays, and is nearly all that a large report holds.
  const char* const end = text.data() + text.size();
  const char* plain = text.data();
  while (plain != end && *plain >= ' ' && *plain <= '~') ++plain;
  std::string kept(text.data(), plain);
  text.remove_prefix(kept.size());
  while (!text.empty()) {
    const std::optional<Character> character = first_character(text);
    const std::string_view bytes = text.substr(0, character ? character->bytes : 1);
    if (character && stays(character->code)) {
      kept += bytes;
    } else {
      for (const char byte : bytes) kept += fmt::format("\\x{:02X}", byte & 0xFF);
    }
    text.remove_prefix(bytes.size());
  }
  return kept;
}

bool is_visible(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) {
    return code >= first && code <= last;
  };
  const bool controls = code < 0x20 || within(0x7F, 0x9F);
  const bool breaks_or_turns = within(0x2028, 0x202E) || within(0x2066, 0x2069);
  return !controls && !breaks_or_turns && !within(0xFFFE, 0xFFFF);
}

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

std::string replaced(std::string_view text, char old_character, std::string_view replacement) {
  std::string result;
  for (const char& c : text) result += c == old_character ? replacement : std::string_view(&c, 1);
  return result;
}

bool is_number(std::string_view text) {
  if (text.size() < 2 || !is_among(text[1], "0123456789.")) return false;
  double ignored = 0;
  return std::from_chars(text.begin() + 1, text.end(), ignored).ptr == text.end();
}

}  // namespace

std::string as_utf8(std::string_view text) {
  return keep_only(text, [](char32_t) { return true; });
}

std::string readable(std::string_view text) {
  return keep_only(text,
                   [](char32_t code) { return is_visible(code) || code == '\n' || code == '\t'; });
}

std::string one_line(std::string_view text) { return keep_only(text, is_visible); }

std::size_t length_of(std::string_view text) {
  return static_cast<std::size_t>(
      std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; }));
}

std::string markup_text(std::string_view text) {
  std::string escaped;
  for (const char c : readable(text)) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\'':
        escaped += "&#39;";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

std::string markdown_text(std::string_view text) {
  const std::string line = one_line(text);
  std::string escaped;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool starts_link =
        line.compare(i, 3, "://") == 0 || (c == '.' && escaped.ends_with("www"));
    if (is_among(c, "\\`*_[]|~$#") || starts_link) escaped += '\\';
    escaped += is_among(c, "&<>") ? markup_text({&c, 1}) : std::string(1, c);
    // A word joiner, lest a pull request take the name for a person's and notify them.
    if (c == '@') escaped += "&#8288;";
  }
  return escaped;
}

std::string csv_cell(std::string_view text) {
  std::string cell = one_line(text);
  const std::size_t first = cell.find_first_not_of(' ');
  const bool is_signed_number = first == 0 && is_among(cell[0], "+-") && is_number(cell);
  if (first != std::string::npos && is_among(cell[first], "=+-@") && !is_signed_number)
    cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + replaced(cell, '"', "\"\"") + '"';
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || is_among(c, "-_./=,:%+");
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);
  if (one_line(word) == word) return "'" + replaced(word, '\'', "'\\''") + "'";
  return "$'" + one_line(replaced(replaced(word, '\\', "\\\\"), '\'', "\\'")) + "'";
}

}  // namespace reports
