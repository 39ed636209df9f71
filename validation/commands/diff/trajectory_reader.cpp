#include "commands/diff/trajectory_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "formats/text_file.hpp"
#include "scene/names.hpp"
#include "wording.hpp"

namespace validation {
namespace {

using namespace trace_format;
using namespace std::string_view_literals;

constexpr std::size_t kMostLinesAboveHeader = 100;
constexpr std::size_t kMostLineBytes = 1 << 30;
constexpr auto kNoLine = std::string_view::npos;

bool is_comment(std::string_view line) {
  const std::vector<Line> lines = lines_of(line);
  return !lines.empty() && lines.front().is_comment;
}

bool is_time(std::string_view name) { return name == "t" || name == "T"; }

/// The delimiter, if the line is a header. `t` comes first, but for a sorted or a numbered table.
std::optional<char> header_delimiter(std::string_view line) {
  if (is_comment(line)) return std::nullopt;
  for (const char delimiter : {',', ';', '\t', '|', kSpaces}) {
    const Cells cells = split(line, delimiter);
    const std::size_t among = delimiter == kSpaces ? 1 : cells.size();  // not a word in a title
    const bool is_title = delimiter == kSpaces && line.find_first_of("=:") != kNoLine;
    if (cells.size() > 1 && !is_title &&
        std::any_of(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(among), is_time))
      return delimiter;
  }
  return std::nullopt;
}

std::string utf16_mark(std::string_view start) {
  if (start.size() < 2 || start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("\0\0"sv))
    return "";
  if (start.starts_with("\xFF\xFE") || start[1] == 0) return "\xFF\xFE";
  return start.starts_with("\xFE\xFF") || start[0] == 0 ? "\xFE\xFF" : "";
}

}  // namespace

bool holds_trajectory(const InputStream& input) {
  std::string start(input.ahead());
  std::erase_if(start,
                [](unsigned char byte) { return byte == 0 || byte > 0x7F; });  // any encoding
  if (const std::size_t first = start.find_first_not_of(" \t\r\n");
      first == kNoLine || start[first] == '{')
    return false;
  start = with_unix_lines(start);
  const std::vector<Line> lines = lines_of(start);
  return std::any_of(lines.begin(), lines.end(), [](const Line& line) {
    return line.number <= kMostLinesAboveHeader && !line.is_comment && header_delimiter(line.text);
  });
}

TrajectoryReader::TrajectoryReader(InputStream input)
    : input_(std::move(input)), utf16_mark_(utf16_mark(input_.ahead())) {
  if (utf16_mark_.empty()) text_ = to_utf8(input_.next(), file());
  read_header();
}

InputError TrajectoryReader::error(const std::string& cause) const {
  return error_at(file(), line_number_, cause);
}

bool TrajectoryReader::read_more() {
  if (input_.ahead().empty()) return false;
  text_.erase(0, std::exchange(read_, 0));
  if (text_.size() > kMostLineBytes) throw error("the next line is over 1 GiB long");
  if (utf16_mark_.empty()) {
    text_ += input_.next();
    return true;
  }
  // A block may end in the first half of a character.
  undecoded_ += input_.next();
  std::size_t whole = undecoded_.size();
  const std::size_t high_byte = whole - (utf16_mark_ == "\xFF\xFE" ? 1 : 2);
  if (!input_.ahead().empty() && (undecoded_[high_byte] & 0xFC) == 0xD8) whole -= 2;
  text_ += to_utf8(utf16_mark_ + undecoded_.substr(0, whole), file());
  undecoded_.erase(0, whole);
  return true;
}

std::optional<std::string_view> TrajectoryReader::next_line() {
  const auto is_break = [](char c) { return c == '\n' || c == '\r'; };
  std::size_t length = 0;
  do {  // until the byte after the break is there too, since CR LF is one break
    while (read_ + length < text_.size() && !is_break(text_[read_ + length])) ++length;
  } while (read_ + length + 1 >= text_.size() && read_more());
  if (read_ == text_.size()) return std::nullopt;
  const std::string_view rest = std::string_view(text_).substr(read_);
  read_ += std::min(rest.size(), length + (rest.substr(length).starts_with("\r\n") ? 2 : 1));
  ++line_number_;
  return rest.substr(0, length);
}

void TrajectoryReader::read_header() {
  std::optional<char> delimiter;
  std::optional<std::string_view> line;
  while (!delimiter && line_number_ < kMostLinesAboveHeader && (line = next_line()))
    delimiter = header_delimiter(*line);
  if (!delimiter) {
    throw error_at(file(), 0,
                   line_number_ == 0 ? "the file is empty"
                                     : "it has no header with the column 't'; if it is the second "
                                       "half of a run, join it to the first");
  }
  delimiter_ = *delimiter;
  std::set<std::string_view> seen;
  for (const std::string_view name : split(*line, delimiter_)) {
    columns_.emplace_back(is_time(name) ? "t" : name);
    if (is_time(name)) time_column_ = columns_.size() - 1;
    if (!name.empty() && !seen.insert(is_time(name) ? "t" : name).second)
      throw error("two columns are named " + in_quotes(name));
  }
  while (columns_.back().empty()) columns_.pop_back();
}

bool TrajectoryReader::next_row() {
  while (const std::optional<std::string_view> line = next_line()) {
    if (is_comment(*line)) continue;
    split(*line, delimiter_, cells_);
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    if (cells_.empty() || (cells_.size() > time_column_ && is_time(cell(time_column_)))) continue;
    if (cells_.size() != columns_.size()) {
      throw error(fmt::format("this row has {}, and the header has {}{}",
                              reports::counted(cells_.size(), "cell"), columns_.size(),
                              cells_.size() < columns_.size() ? "; is the file cut off?" : ""));
    }
    (void)number(time_column_);
    return true;
  }
  return false;
}

std::optional<Number> TrajectoryReader::number(std::size_t column) const {
  std::string text(cell(column));
  if (text.starts_with("\u2212")) text.replace(0, "\u2212"sv.size(), "-");
  // `simulate` groups no thousands, so a lone comma is a decimal mark.
  if (text.find('.') == kNoLine && text.find(',') == text.rfind(','))
    std::replace(text.begin(), text.end(), ',', '.');
  try {
    return Number::parse(text);
  } catch (const std::invalid_argument&) {
    if (read_cell(text).kind == Cell::Kind::not_finite) return std::nullopt;
    throw error(fmt::format("{} in the column {} is not a plain number", in_quotes(cell(column)),
                            in_quotes(columns_[column])));
  }
}

}  // namespace validation
