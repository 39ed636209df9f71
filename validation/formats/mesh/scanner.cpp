#include "formats/mesh/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>

#include "formats/text_file.hpp"
#include "numbers/limits.hpp"
#include "scene/names.hpp"
#include "scene/source.hpp"

namespace validation::mesh_formats {
namespace {

constexpr std::string_view kCoordinate = "a coordinate";

bool is_printable(char letter) { return letter > ' ' && letter <= '~'; }
bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

}  // namespace

std::string Place::message(const std::string& file, std::string_view cause) const {
  if (in_bytes) return fmt::format("{}: byte {}: {}", file, position, cause);
  return Source{.file = file, .line = position}.message("", cause);
}

bool same_word(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](unsigned char x, unsigned char y) {
    return std::tolower(x) == std::tolower(y);
  });
}

Scanner::Scanner(std::string bytes, std::string file)
    : bytes_(to_utf8(std::move(bytes), file)), file_(std::move(file)) {}

Scanner::Scanner(std::string array, Encoding encoding, std::string file, std::size_t line)
    : bytes_(std::move(array)),
      file_(std::move(file)),
      line_(line),
      last_line_(line),
      encoding_(encoding),
      is_array_(true) {}

Place Scanner::place() const {
  return is_binary() && !is_array_ ? Place{last_offset_, true} : Place{last_line_, false};
}

void Scanner::refuse(std::string_view cause) const {
  throw InputError(place().message(file_, cause));
}

void Scanner::refuse_word(std::string_view word, std::string_view what) const {
  if (word.empty() && offset_ == bytes_.size()) {
    refuse(fmt::format("the {}: expected {}", is_array_ ? "array is too short" : "file is cut off",
                       what));
  }
  if (word.empty()) refuse(fmt::format("the line is too short: expected {}", what));
  std::string_view advice;
  if (word.find_first_of(",;") != std::string_view::npos) {
    advice = "; write decimals with a point, and part values with spaces";
  } else if (ended_abruptly()) {
    advice = "; the file may be cut off";
  }
  refuse(fmt::format("expected {}, but found {}{}", what, in_quotes(word), advice));
}

void Scanner::pass_line_end() {
  offset_ += bytes_.compare(offset_, 2, "\r\n") == 0 ? 2 : 1;
  ++line_;
}

void Scanner::pass_blanks() {
  while (offset_ < bytes_.size()) {
    const char letter = bytes_[offset_];
    if (is_line_end(letter)) {
      if (in_record_) return;
      pass_line_end();
    } else if (is_blank(letter)) {
      ++offset_;
    } else if (comments_ && letter == '#') {
      offset_ = std::min(bytes_.find_first_of("\r\n", offset_), bytes_.size());
    } else {
      return;
    }
  }
}

std::string_view Scanner::peek() {
  pass_blanks();
  std::size_t end = offset_;
  while (end < bytes_.size() && !is_blank(bytes_[end]) && !(comments_ && bytes_[end] == '#')) ++end;
  return std::string_view(bytes_).substr(offset_, end - offset_);
}

std::string_view Scanner::word() {
  const std::string_view next = peek();
  last_offset_ = offset_;
  if (!next.empty()) last_line_ = line_;
  offset_ += next.size();
  return next;
}

bool Scanner::comes_next(std::string_view text) const {
  std::size_t at = offset_;
  while (at < bytes_.size() && is_blank(bytes_[at])) ++at;
  return same_word(std::string_view(bytes_).substr(at, text.size()), text);
}

void Scanner::expect(std::string_view keyword) {
  const std::string_view found = word();
  if (!same_word(found, keyword)) refuse_word(found, keyword);
}

void Scanner::skip_to(std::string_view keyword) {
  for (std::string_view next = peek(); !next.empty(); word(), next = peek()) {
    const std::size_t data = is_binary() ? next.size() - std::min(next.size(), keyword.size()) : 0;
    if (!same_word(next.substr(data), keyword)) continue;
    offset_ += data;
    return;
  }
}

std::uint64_t Scanner::count(std::string_view what) { return count_in(word(), what); }

std::uint64_t Scanner::count_in(std::string_view text, std::string_view what) const {
  const char* const last = text.data() + text.size();
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || end != last) refuse_word(text, what);
  return value;
}

void Scanner::check_entries(std::uint64_t count, std::string_view items) const {
  if (count <= limits::kMeshEntries) return;
  refuse(fmt::format("{} {} are {}", limits::grouped(count), items,
                     limits::over(limits::kMeshEntries, "in one file")));
}

std::string_view Scanner::rest_of_line() {
  const std::size_t begin = offset_;
  offset_ = std::min(bytes_.find_first_of("\r\n", begin), bytes_.size());
  const std::string_view rest = std::string_view(bytes_).substr(begin, offset_ - begin);
  if (offset_ < bytes_.size()) pass_line_end();
  return rest;
}

std::string_view Scanner::line() {
  pass_blanks();
  if (offset_ < bytes_.size()) last_line_ = line_;
  return rest_of_line();
}

void Scanner::begin_data() {
  if (is_binary()) rest_of_line();
}

void Scanner::begin_record() {
  if (is_binary()) return;
  pass_blanks();
  in_record_ = true;
}

void Scanner::end_record() {
  if (in_record_ && !peek().empty()) refuse_word(word(), "the end of the line");
  in_record_ = false;
}

std::size_t Scanner::skip_rest_of_record() {
  std::size_t values = 0;
  while (in_record_ && !word().empty()) ++values;
  in_record_ = false;
  return values;
}

std::uint64_t Scanner::bits(std::string_view what, std::size_t size) {
  skip(1, what, size);
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t at = encoding_ == Encoding::big_endian ? last_offset_ + i : offset_ - 1 - i;
    value = value << 8 | static_cast<unsigned char>(bytes_[at]);
  }
  return value;
}

std::uint64_t Scanner::whole(std::string_view what, std::size_t size) {
  return is_binary() ? bits(what, size) : count(what);
}

Number Scanner::coordinate(std::size_t size) {
  if (is_binary()) {
    const std::uint64_t raw = bits(kCoordinate, size);
    const double value = size == sizeof(float)
                             ? std::bit_cast<float>(static_cast<std::uint32_t>(raw))
                             : std::bit_cast<double>(raw);
    if (!std::isfinite(value)) refuse(fmt::format("a coordinate is {}", value));
    return Number::from_double(value);
  }
  return coordinate_in(word());
}

Number Scanner::coordinate_in(std::string_view text) const {
  std::string decimal(text);
  const std::size_t fortran_exponent = decimal.find_first_of("dD");
  if (fortran_exponent != std::string::npos) decimal[fortran_exponent] = 'e';
  try {
    return Number::parse(decimal);
  } catch (const std::invalid_argument& error) {
    const bool is_past_a_limit =
        std::string_view(error.what()).find("the limit") != std::string::npos;
    if (is_past_a_limit && std::all_of(text.begin(), text.end(), is_printable))
      refuse(error.what());
    refuse_word(text, kCoordinate);
  }
}

Vector Scanner::point(std::size_t size) {
  return {coordinate(size), coordinate(size), coordinate(size)};
}

void Scanner::skip(std::uint64_t values, std::string_view what, std::size_t size) {
  if (!is_binary()) {
    for (std::uint64_t i = 0; i < values; ++i) {
      if (word().empty()) refuse_word("", what);
    }
    return;
  }
  last_offset_ = offset_;
  const bool cut_off = values > (bytes_.size() - offset_) / size;
  offset_ = cut_off ? bytes_.size() : offset_ + values * size;
  if (cut_off) refuse_word("", what);
}

}  // namespace validation::mesh_formats
