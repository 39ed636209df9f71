#include "commands/diff/trajectory_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "scene/names.hpp"

namespace validation {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kMostLinesAboveHeader = 100;
constexpr auto kNoLine = std::string_view::npos;

bool is_time(std::string_view name) { return name == "t" || name == "T"; }

/// The delimiter, if the line is a header. `t` comes first, but for a sorted or a numbered table.
std::optional<char> header_delimiter(std::string_view line) {
  for (const char delimiter : {',', ';', '\t', '|', csv::kSpaces}) {
    const csv::Cells cells = csv::split(line, delimiter);
    const std::size_t among =
        delimiter == csv::kSpaces ? 1 : cells.size();  // not a word in a title
    const bool is_title = delimiter == csv::kSpaces && line.find_first_of("=:") != kNoLine;
    if (cells.size() > 1 && !is_title &&
        std::any_of(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(among), is_time))
      return delimiter;
  }
  return std::nullopt;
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
  const std::vector<csv::Line> lines = csv::lines_of(start);
  return std::any_of(lines.begin(), lines.end(), [](const csv::Line& line) {
    return line.number <= kMostLinesAboveHeader && !line.is_comment && header_delimiter(line.text);
  });
}

TrajectoryReader::TrajectoryReader(InputStream input)
    : Reader(std::move(input), csv::Dialect::any) {
  std::optional<char> delimiter;
  while (!delimiter && line().number < kMostLinesAboveHeader && next_line())
    delimiter = header_delimiter(line().text);
  if (!delimiter) {
    throw error_at(file(), 0,
                   line().number == 0 ? "the file is empty"
                                      : "it has no header with the column 't'; if it is the second "
                                        "half of a run, join it to the first");
  }
  read_header(*delimiter);
  std::set<std::string_view> seen;
  for (std::size_t i = 0; i < columns().size(); ++i) {
    const std::string_view name = columns()[i];
    if (is_time(name)) time_column_ = i;
    if (!name.empty() && !seen.insert(is_time(name) ? "t" : name).second)
      throw error("two columns are named " + in_quotes(name));
  }
}

bool TrajectoryReader::next_frame() {
  while (next_row()) {
    if (is_time(cell(time_column_))) continue;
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
    if (csv::read_cell(text).kind == csv::Cell::Kind::not_finite) return std::nullopt;
    throw error(fmt::format("{} in the column {} is not a plain number", in_quotes(cell(column)),
                            in_quotes(columns()[column])));
  }
}

}  // namespace validation
