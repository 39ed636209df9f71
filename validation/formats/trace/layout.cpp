#include "formats/trace/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "formats/trace/titles.hpp"
#include "scene/source.hpp"

namespace validation::trace_format {

using namespace csv;

namespace {

using Lines = std::span<const Line>;
using Titles = std::vector<std::string>;

/// What the cells of a row, or of a column, hold.
struct Count {
  int numbers = 0;
  int texts = 0;
  int points = 0;    ///< cells that show a decimal point, less those that show a decimal comma
  int hundreds = 0;  ///< whole numbers of three digits, beside which `1.050` may be 1050

  void add(const Cell& cell) {
    hundreds += cell.digits == 3 && cell.place == 0 ? 1 : 0;
    numbers += cell.is_numeric() ? 1 : 0;
    texts += cell.kind == Cell::Kind::text ? 1 : 0;
    points += cell.mark == '.' ? 1 : cell.mark == ',' ? -1 : 0;
  }
};

template <class Texts>
Count count_of(const Texts& cells) {
  Count count;
  for (const std::string_view cell : cells) count.add(read_cell(cell));
  return count;
}

std::vector<Cells> sample_rows(Lines lines, char delimiter) {
  constexpr std::size_t kEnough = 500;
  std::vector<Cells> rows;
  for (std::size_t i = 0; i < lines.size(); i += lines.size() / kEnough + 1) {
    if (!lines[i].is_comment) rows.push_back(split(lines[i].text, delimiter));
  }
  return rows;
}

bool has_one_width(Lines lines, char delimiter) {
  const std::vector<Cells> rows = sample_rows(lines, delimiter);
  return std::all_of(rows.begin(), rows.end(),
                     [&](const Cells& row) { return row.size() == rows.front().size(); });
}

// The delimiter that leaves the least text. Of equals the first wins, so 0,5;1,5 is two numbers.
char find_delimiter(Lines lines) {
  char best = ';';  // for a single column, which may have decimal commas
  double best_score = 0;
  for (const char delimiter : {'\t', ';', '|', ',', kSpaces}) {
    double score = 0;
    const std::vector<Cells> rows = sample_rows(lines, delimiter);
    for (const Cells& row : rows) {
      const Count count = count_of(row);
      // Spaces also part the numbers in a title, which must not outweigh another delimiter.
      const int fewest = delimiter == kSpaces && best_score > 0 ? count.texts + 1 : 1;
      if (row.size() > 1 && count.numbers >= fewest)
        score += count.numbers / static_cast<double>(count.numbers + count.texts);
    }
    if (score <= best_score || score < 0.1 * static_cast<double>(rows.size())) continue;
    best = delimiter;
    best_score = score;
  }
  const bool tabs_align =
      best == '\t' && !has_one_width(lines, '\t') && has_one_width(lines, kSpaces);
  return tabs_align ? kSpaces : best;
}

std::vector<ColumnLayout> find_columns(Lines lines, char delimiter) {
  std::vector<Count> counts;
  std::map<std::size_t, int> rows_of_width;
  int points = 0;
  for (const Cells& row : sample_rows(lines, delimiter)) {
    const Count in_row = count_of(row);
    if (in_row.numbers == 0) continue;
    ++rows_of_width[row.size()];
    points += in_row.points;
    counts.resize(std::max(counts.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) counts[i].add(read_cell(row[i]));
  }
  // A width that few rows have belongs to a title, or to a broken row.
  int most = 0;
  for (const auto& [width, rows] : rows_of_width) most = std::max(most, rows);
  std::size_t widest = 0;
  for (const auto& [width, rows] : rows_of_width) {
    if (rows == most || rows > 2 + most / 20) widest = width;
  }
  counts.resize(widest);

  std::vector<ColumnLayout> columns;
  for (const Count& count : counts) {
    const int evidence = count.points != 0 ? count.points : points;
    const char* ambiguous = evidence != 0                            ? ""
                            : count.hundreds > 0 && delimiter != ',' ? ",."
                                                                     : ",";
    columns.push_back({.decimal_mark = evidence < 0 ? ',' : '.',
                       .holds_numbers = count.numbers > count.texts,
                       .ambiguous_marks = ambiguous});
  }
  return columns;
}

// What a line holds in the columns that are numbers.
Count count_in_table(const Line& line, const Layout& layout) {
  Count count;
  if (line.is_comment) return count;
  const Cells cells = split(line.text, layout.delimiter);
  for (std::size_t i = 0; i < std::min(cells.size(), layout.columns.size()); ++i) {
    if (layout.columns[i].holds_numbers) count.add(read_cell(cells[i]));
  }
  return count;
}

// Where spaces part the cells, `Time (s)` is one title, and so may `bob height` be.
Titles spaced_titles(std::string_view line, std::size_t width) {
  Titles titles;
  for (const std::string_view word : split(line, kSpaces)) {
    if (unbracketed(word) != word && !titles.empty() && unbracketed(titles[0]) == titles[0])
      titles.back() += " " + std::string(word);
    else
      titles.emplace_back(word);
  }
  if (titles.size() <= width) return titles;
  std::string text;
  for (std::size_t at = line.find("  "); at != std::string::npos; at = line.find("  ")) {
    text.append(line.substr(0, at)).push_back('\t');
    line.remove_prefix(std::min(line.find_first_not_of(' ', at), line.size()));
  }
  text += line;
  const Cells cells = split(trimmed(text), '\t');
  return cells.size() == width ? Titles(cells.begin(), cells.end()) : titles;
}

Titles titles_in(const Line& line, const Layout& layout) {
  const Cells cells = split(line.text, layout.delimiter);
  if (layout.delimiter != kSpaces && (cells.size() > 1 || !line.is_comment))
    return {cells.begin(), cells.end()};
  const Cells by_commas = split(line.text, ',');
  if (by_commas.size() == layout.columns.size()) return {by_commas.begin(), by_commas.end()};
  return spaced_titles(line.text, layout.columns.size());
}

bool has_time(const Titles& titles) {
  return std::any_of(titles.begin(), titles.end(),
                     [](const std::string& title) { return names_time(read_title(title)); });
}

bool is_ruler(const Line& line) {
  return line.text.find_first_not_of("-=_+:|,;\" \t") == std::string_view::npos;
}

bool are_units(const Titles& titles) {
  std::size_t units = 0;
  for (const std::string& title : titles) {
    const std::string text = tidy_title(title);
    if (unbracketed(text) != text || to_si(text))
      ++units;
    else if (!text.empty() && text != "-" && text.find('/') == std::string::npos)
      return false;
  }
  return units > 0;
}

// A unit of time under the time's title marks a row of units, even if the others are not known.
bool are_units_of(const Titles& row, const Titles& above) {
  if (row.size() != above.size() || row == above || count_of(above).numbers > 0) return false;
  bool has_unit_of_time = false;
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (above[i].empty() && !row[i].empty()) return false;
    const std::optional<Conversion> unit = to_si(tidy_title(unbracketed(row[i])));
    if (unit && unit->si_unit == "s" && names_time(read_title(above[i]))) has_unit_of_time = true;
  }
  return has_unit_of_time;
}

// The first line of numbers that has no header close below it.
std::size_t find_first_row(Lines lines, const Layout& layout) {
  const auto is_row = [&](const Line& line) {
    const Count count = count_in_table(line, layout);
    return count.numbers > count.texts && !has_time(titles_in(line, layout));
  };
  const auto is_header = [&](const Line& line) {
    const Titles titles = titles_in(line, layout);
    return !line.is_comment && titles.size() == layout.columns.size() &&
           count_of(titles).numbers == 0 && has_time(titles);
  };
  constexpr std::ptrdiff_t kMostNumbersAbove = 3;
  const auto first = std::find_if(lines.begin(), lines.end(), is_row);
  const auto reach = first + std::min(kMostNumbersAbove + 1, lines.end() - first);
  const auto header = std::find_if(lines.begin(), reach, is_header);
  const auto row =
      header == reach || header < first ? first : std::find_if(header, lines.end(), is_row);
  return static_cast<std::size_t>(row - lines.begin());
}

struct Header {
  std::size_t line = 0;
  Titles titles;
  Titles units;
};

// The nearest line above the numbers that is wide enough and names a time; or else the nearest.
std::optional<Header> find_header(Lines lines, const Layout& layout, const std::string& file) {
  std::size_t needed = layout.columns.size();
  while (!layout.columns[needed - 1].holds_numbers) --needed;
  std::optional<Header> nearest;
  Titles units;
  for (std::size_t i = layout.first_row; i-- > 0;) {
    if (is_ruler(lines[i])) continue;
    Titles titles = titles_in(lines[i], layout);
    const bool bare = !lines[i].is_comment && !nearest;
    if (!nearest && units.empty() && i > 0 &&
        (are_units(titles) || are_units_of(titles, titles_in(lines[i - 1], layout)))) {
      units = std::move(titles);
      continue;
    }
    const bool fits =
        titles.size() >= needed &&
        (titles.size() == needed || (layout.delimiter != kSpaces && !lines[i].is_comment));
    if (fits && has_time(titles) && (bare || count_of(titles).numbers == 0))
      return Header{i, titles, units};
    if (!fits && bare && titles.size() > 1 && layout.delimiter != kSpaces && has_time(titles)) {
      throw error_at(file, lines[i].number,
                     fmt::format("the header has {} names and the rows have {} cells; name every "
                                 "column, and with decimal commas part the cells by semicolons",
                                 titles.size(), needed));
    }
    if (fits && !nearest) nearest = Header{i, titles, units};
  }
  return nearest;
}

}  // namespace

Layout find_layout(Lines lines, const std::string& file) {
  Layout layout{.delimiter = find_delimiter(lines)};
  layout.columns = find_columns(lines, layout.delimiter);
  layout.first_row = find_first_row(lines, layout);
  if (layout.first_row == lines.size()) {
    throw error_at(file, 0,
                   "no rows of numbers were found; a trace is a table with a row for each time, "
                   "its cells parted by commas, semicolons, tabs or spaces");
  }
  const std::optional<Header> header = find_header(lines, layout, file);
  if (!header) return layout;

  layout.columns.resize(std::max(layout.columns.size(), header->titles.size()));
  for (std::size_t i = 0; i < header->titles.size(); ++i) {
    layout.columns[i].title = tidy_title(header->titles[i]);
    if (i < header->units.size())
      layout.columns[i].unit = tidy_title(unbracketed(header->units[i]));
  }
  // A first row with a broken cell is still a row.
  for (std::size_t i = layout.first_row - 1; i > header->line; --i) {
    if (count_in_table(lines[i], layout).numbers > 0) layout.first_row = i;
  }
  return layout;
}

}  // namespace validation::trace_format
