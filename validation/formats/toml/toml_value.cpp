#include "formats/toml/toml_value.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>

#include "formats/structure_limits.hpp"
#include "formats/text_file.hpp"
#include "numbers/limits.hpp"
#include "scene/source.hpp"

namespace validation {
namespace {

using Kind = TomlValue::Kind;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool in_literal(unsigned char letter) {
  return std::isalnum(letter) != 0 ||
         std::string_view("+-._/:").find(static_cast<char>(letter)) != std::string_view::npos;
}

// Finds the text at toml++'s positions, whose columns count code points.
class SourceText {
 public:
  explicit SourceText(std::string_view text) : text_(text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      if ((text[i] & 0xC0) == 0x80) followers_.push_back(i - followers_.size());
      if (text[i] == '\n') line_starts_.push_back(i + 1 - followers_.size());
    }
  }

  // The unquoted value that the position is in, or just after.
  [[nodiscard]] std::string_view literal_at(const toml::source_position& position) const {
    std::size_t begin = offset_of(position);
    std::size_t end = begin;
    while (begin > 0 && in_literal(text_[begin - 1])) --begin;
    while (end < text_.size() && in_literal(text_[end])) ++end;
    return text_.substr(begin, end - begin);
  }

  [[nodiscard]] std::string_view line_at(const toml::source_position& position) const {
    const std::string_view rest = text_.substr(offset_of({position.line, 1}));
    return rest.substr(0, rest.find('\n'));
  }

 private:
  [[nodiscard]] std::size_t offset_of(const toml::source_position& position) const {
    if (!position || position.line > line_starts_.size()) return text_.size();
    const std::size_t index = line_starts_[position.line - 1] + position.column - 1;
    const auto passed = std::upper_bound(followers_.begin(), followers_.end(), index);
    return std::min(index + static_cast<std::size_t>(passed - followers_.begin()), text_.size());
  }

  std::string_view text_;
  // For each byte that is not the first of its code point, how many code points have begun.
  std::vector<std::size_t> followers_;
  std::vector<std::size_t> line_starts_{0};  // in code points
};

std::string advice(std::string_view description, std::string_view literal, std::string_view line) {
  if (contains(line, "\u00A0")) return "; replace the no-break space with a plain one";
  for (const std::string_view lookalike : {"“", "”", "‘", "’", "−", "–"}) {
    if (contains(line, lookalike)) return "; replace curly quotes and long dashes with \" and -";
  }
  if (contains(description, "utf-8")) return "; save the file as UTF-8";
  if (contains(description, "escape sequence"))
    return "; write a path with / or in 'single quotes'";
  if (literal.empty() || contains(description, "key:") || contains(description, "header") ||
      contains(description, "expected '='") || contains(description, "redefine")) {
    return "";
  }
  if (std::isalpha(static_cast<unsigned char>(literal.front())) != 0) {
    const bool other_language = literal == "True" || literal == "False";
    return other_language ? "; true and false are in lower case" : "; text needs quotes";
  }
  if (contains(literal, "/")) return fmt::format("; a fraction needs quotes: \"{}\"", literal);
  if (contains(description, "saw ','")) return "; write 0.5, not 0,5, and a vector in [brackets]";
  if (literal.starts_with('.') || literal.starts_with("-.") || literal.ends_with('.')) {
    return "; a decimal point needs a digit on each side";
  }
  return "";
}

// toml++ has no room for a number over 64 bits, or past a double's range. Only its place is needed.
toml::table parse_structure(std::string_view text, const SourceText& source,
                            const std::string& file) {
  try {
    return toml::parse(with_numbers_blanked(text));
  } catch (const toml::parse_error& error) {
    const toml::source_position& at = error.source().begin;
    throw error_at(
        file, at.line,
        fmt::format("not valid TOML: {}{}", error.description(),
                    advice(error.description(), source.literal_at(at), source.line_at(at))));
  }
}

TomlValue copy_of(const toml::node& node, std::string_view key, const SourceText& source) {
  TomlValue value{.key = std::string(key), .line = node.source().begin.line};
  if (const toml::table* table = node.as_table()) {
    value.items.reserve(table->size());
    for (const auto& [name, item] : *table)
      value.items.push_back(copy_of(item, name.str(), source));
    std::stable_sort(value.items.begin(), value.items.end(),
                     [](const TomlValue& a, const TomlValue& b) { return a.line < b.line; });
  } else if (const toml::array* array = node.as_array()) {
    value.kind = Kind::array;
    value.items.reserve(array->size());
    for (const toml::node& item : *array) value.items.push_back(copy_of(item, key, source));
  } else if (const auto* text = node.as_string()) {
    value.kind = Kind::text;
    value.text = text->get();
  } else {
    value.kind = node.is_number() ? Kind::number : node.is_boolean() ? Kind::boolean : Kind::date;
    value.text = source.literal_at(node.source().begin);
  }
  return value;
}

void refuse_robot_model(std::string_view text, const std::string& file) {
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (start == std::string_view::npos || text[start] != '<') return;
  if (!contains(text, "<robot") && !contains(text, "<mujoco")) return;
  throw error_at(file, 0,
                 fmt::format("this is a robot model, not a scene; make a scene of it first, with "
                             "`hooke import {} > robot.toml`",
                             file));
}

int radix_of(std::string_view literal) {
  if (literal.starts_with("0x")) return 16;
  if (literal.starts_with("0o")) return 8;
  return literal.starts_with("0b") ? 2 : 10;
}

}  // namespace

Number TomlValue::number() const {
  if (kind != Kind::number) return Number::parse(text);
  std::string digits = text;
  std::erase(digits, '_');
  const int radix = radix_of(digits);
  if (radix == 10) return Number::parse(digits);
  if (std::ssize(digits) - 2 > limits::kDigits)
    throw std::invalid_argument("it is " + limits::over(limits::kDigits, "digits"));
  Number value;
  for (const char digit : digits.substr(2)) {
    value = value * radix + std::stoi(std::string(1, digit), nullptr, radix);
  }
  return value;
}

TomlValue parse_toml(std::string_view bytes, const std::string& file) {
  return parse_checked_toml(checked_toml_text(bytes, file), file);
}

std::string checked_toml_text(std::string_view bytes, const std::string& file) {
  std::string text = with_unix_lines(to_utf8(std::string(bytes), file));
  refuse_robot_model(text, file);
  check_structure_limits(text, file);
  return text;
}

TomlValue parse_checked_toml(std::string_view text, const std::string& file) {
  const SourceText source(text);
  return copy_of(parse_structure(text, source, file), "", source);
}

}  // namespace validation
