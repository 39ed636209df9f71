#include "formats/trace/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "formats/trace/entries.hpp"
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

// The same for a row, where a vector or a number with a unit counts as a number.
Count count_of_entries(const Cells& cells) {
  Count count;
  for (const std::string_view cell : cells)
    count.add(cell.starts_with(kComponent) ? Cell{.kind = Cell::Kind::number}
                                           : read_entry(cell).cell);
  return count;
}

std::vector<Cells> sample_rows(Lines lines, const Layout& layout) {
  constexpr std::size_t kEnough = 500;
  std::vector<Cells> rows;
  for (std::size_t i = 0; i < lines.size(); i += lines.size() / kEnough + 1) {
    if (!lines[i].is_comment) layout.split_row(lines[i].text, rows.emplace_back());
  }
  return rows;
}

bool has_one_width(Lines lines, char delimiter) {
  const std::vector<Cells> rows = sample_rows(lines, {.delimiter = delimiter});
  return std::all_of(rows.begin(), rows.end(),
                     [&](const Cells& row) { return row.size() == rows.front().size(); });
}

// The delimiter that leaves the least text. Of equals the first wins, so 0,5;1,5 is two numbers.
char find_delimiter(Lines lines) {
  char best = ';';  // for a single column, which may have decimal commas
  double best_score = 0;
  for (const char delimiter : {'\t', ';', '|', ',', kSpaces}) {
    double score = 0;
    const std::vector<Cells> rows = sample_rows(lines, {.delimiter = delimiter});
    for (const Cells& row : rows) {
      const Count count = count_of_entries(row);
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

// By the row with the median count of components, so that no odd row sets the table's width.
std::vector<std::size_t> find_components(Lines lines, char delimiter) {
  std::vector<std::pair<std::size_t, std::vector<std::size_t>>> shapes;
  for (const Cells& row : sample_rows(lines, {.delimiter = delimiter})) {
    if (count_of_entries(row).numbers == 0) continue;
    auto& [total, components] = shapes.emplace_back();
    for (const std::string_view cell : row) {
      const bool is_vector = cell.starts_with(kComponent);
      components.push_back(is_vector ? std::count(cell.begin(), cell.end(), kComponent) : 1);
      total += components.back() - 1;
    }
  }
  std::sort(shapes.begin(), shapes.end());
  if (shapes.empty() || shapes[(shapes.size() - 1) / 2].first == 0) return {};
  return shapes[(shapes.size() - 1) / 2].second;
}

std::vector<ColumnLayout> find_columns(Lines lines, const Layout& layout) {
  std::vector<Count> counts;
  std::map<std::size_t, Cells> units;
  std::map<std::size_t, int> rows_of_width;
  int points = 0;
  for (const Cells& row : sample_rows(lines, layout)) {
    const Count in_row = count_of_entries(row);
    if (in_row.numbers == 0) continue;
    ++rows_of_width[row.size()];
    points += in_row.points;
    counts.resize(std::max(counts.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Entry entry = read_entry(row[i]);
      counts[i].add(entry.cell);
      if (!entry.unit.empty()) units[i].push_back(entry.unit);
    }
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
    const char* ambiguous = evidence != 0                                   ? ""
                            : count.hundreds > 0 && layout.delimiter != ',' ? ",."
                                                                            : ",";
    const Cells& own_units = units[columns.size()];
    const bool has_units = 2 * std::ssize(own_units) > count.numbers;
    columns.push_back({.decimal_mark = evidence < 0 ? ',' : '.',
                       .holds_numbers = count.numbers > count.texts,
                       .ambiguous_marks = ambiguous,
                       .cell_unit = std::string(has_units ? own_units.front() : "")});
  }
  return columns;
}

// What a line holds in the columns that are numbers.
Count count_in_table(const Line& line, const Layout& layout) {
  Count count;
  if (line.is_comment) return count;
  Cells cells;
  layout.split_row(line.text, cells);
  for (std::size_t i = 0; i < std::min(cells.size(), layout.columns.size()); ++i) {
    const ColumnLayout& column = layout.columns[i];
    if (column.holds_numbers)
      count.add(column.cell_unit.empty() ? read_cell(cells[i]) : read_entry(cells[i]).cell);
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

Titles written_titles(const Line& line, char delimiter, std::size_t width) {
  const Cells cells = split(line.text, delimiter);
  if (delimiter != kSpaces && (cells.size() > 1 || !line.is_comment))
    return {cells.begin(), cells.end()};
  const Cells by_commas = split(line.text, ',');
  if (by_commas.size() == width) return {by_commas.begin(), by_commas.end()};
  return spaced_titles(line.text, width);
}

// `position (mm)` over a vector gives `position.x (mm)` and so on. A unit stands for each
// component.
std::string component_title(const std::string& title, std::size_t index, std::size_t count) {
  if (count == 1 || title.empty() || unbracketed(title) != title || to_si(title)) return title;
  const auto [name, unit] = read_title(title);
  return name + (count <= 3 ? std::string{'.', "xyz"[index]} : fmt::format("[{}]", index)) +
         (unit.empty() ? "" : " (" + unit + ")");
}

Titles titles_in(const Line& line, const Layout& layout) {
  Titles titles = written_titles(line, layout.delimiter, layout.columns.size());
  if (layout.components.empty() || titles.size() == layout.columns.size()) return titles;
  const Titles of_cells = written_titles(line, layout.delimiter, layout.components.size());
  if (of_cells.size() != layout.components.size()) return titles;
  titles.clear();
  for (std::size_t i = 0; i < of_cells.size(); ++i) {
    for (std::size_t j = 0; j < layout.components[i]; ++j)
      titles.push_back(component_title(of_cells[i], j, layout.components[i]));
  }
  return titles;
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

// pandas numbers the columns that have no names from 0, after a blank over its index. Such a line
// could also be a sample at t = 0; but not if the next is no later, or if it lies far from all
// others.
bool numbers_the_columns(Lines lines, const Layout& layout) {
  Cells cells = split(lines.front().text, layout.delimiter);
  const bool is_as_wide = cells.size() == layout.columns.size();
  while (cells.size() > 1 && cells.back().empty()) cells.pop_back();
  const std::size_t first = cells.front().empty() ? 1 : 0;
  if (cells.size() < 2 || !is_as_wide || lines.size() < 3) return false;
  for (std::size_t i = first; i < cells.size(); ++i) {
    if (cells[i] != std::to_string(i - first)) return false;
  }
  if (first == 1) return true;
  std::vector<Cells> rows = sample_rows(lines.subspan(1), layout);
  std::erase_if(rows, [](const Cells& row) { return row.size() < 2; });
  if (rows.empty()) return false;
  const auto value = [&](const Cells& row, std::size_t i) {
    return read_entry(row[i], layout.columns[i].decimal_mark).cell.value;
  };
  if (value(rows.front(), 0) <= 0) return true;
  double low = value(rows.front(), 1);
  double high = low;
  for (const Cells& row : rows) {
    low = std::min(low, value(row, 1));
    high = std::max(high, value(row, 1));
  }
  constexpr std::size_t kEnoughToTell = 12;
  return rows.size() >= kEnoughToTell && std::max(low - 1, 1 - high) > 2 * (high - low);
}

}  // namespace

void Layout::split_row(std::string_view line, Cells& cells) const {
  split(line, delimiter, cells);
  if (components.empty()) return;
  const Cells written = std::move(cells);
  cells.clear();
  for (std::size_t i = 0; i < written.size(); ++i) {
    const std::size_t count = written.size() == components.size() ? components[i] : 0;
    Cells parts{written[i]};
    if (written[i].starts_with(kComponent)) parts = split(written[i].substr(1), kComponent);
    // A blank stands for each component. So does a cell with too few or too many, as text.
    if (count != 0 && parts.size() != count)
      parts.assign(count,
                   read_cell(written[i]).kind == Cell::Kind::number ? "a lone number" : written[i]);
    cells.insert(cells.end(), parts.begin(), parts.end());
  }
}

Layout find_layout(Lines lines, const std::string& file) {
  Layout layout{.delimiter = find_delimiter(lines)};
  layout.components = find_components(lines, layout.delimiter);
  if (layout.components.size() == 1) layout.delimiter = kSpaces;  // each row is one vector
  layout.columns = find_columns(lines, layout);
  layout.first_row = find_first_row(lines, layout);
  if (layout.first_row == lines.size()) {
    throw error_at(file, 0,
                   "no rows of numbers were found; a trace is a table with a row for each time, "
                   "its cells parted by commas, semicolons, tabs or spaces");
  }
  const std::optional<Header> header = find_header(lines, layout, file);
  if ((!header || !has_time(header->titles)) &&
      numbers_the_columns(lines.subspan(layout.first_row), layout)) {
    const Cells numbers = split(lines[layout.first_row++].text, layout.delimiter);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      layout.columns[i].title = i == 0 && numbers[i].empty() ? "index" : numbers[i];
    layout.has_numbered_header = true;
    return layout;
  }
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
