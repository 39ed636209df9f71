#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/text_file.hpp"
#include "formats/trace/entries.hpp"
#include "formats/trace/layout.hpp"
#include "formats/trace/titles.hpp"
#include "formats/trace/trace.hpp"
#include "numbers/limits.hpp"
#include "scene/names.hpp"
#include "scene/source.hpp"

namespace validation {
namespace {

using namespace csv;
using namespace trace_format;

class TableReader {
 public:
  TableReader(Layout layout, const std::string& file) : layout_(std::move(layout)) {
    trace_.file = file;
    for (const ColumnLayout& column : layout_.columns) {
      const std::string title =
          column.title.empty() ? std::to_string(trace_.columns.size() + 1) : column.title;
      const Title parts = read_title(title);
      const std::string& unit = parts.unit.empty() ? column.unit : parts.unit;
      trace_.columns.push_back(
          {.title = title,
           .name = parts.name,
           .unit = column.cell_unit.empty() || to_si(unit) ? unit : column.cell_unit});
    }
  }

  /// `is_whole` is false for a file that does not end with a line break.
  Trace read(std::span<const Line> lines, bool is_whole) && {
    if (layout_.has_numbered_header) {
      trace_.notes.push_back(
          fmt::format("line {} was taken for the columns' names, and not for a row",
                      lines[layout_.first_row - 1].number));
    }
    lines = lines.subspan(layout_.first_row);
    while (lines.size() > 1 && is_footer(lines.back())) lines = lines.first(lines.size() - 1);
    if (lines.size() > 1 && (!is_whole || layout_.delimiter == kSpaces) &&
        width_of(lines.back()) < width_of(lines[lines.size() - 2])) {
      trace_.notes.push_back(
          fmt::format("line {} is cut short, and was left out", lines.back().number));
      lines = lines.first(lines.size() - 1);
    }
    if (lines.size() * trace_.columns.size() > limits::kTraceCells) {
      throw error_at(trace_.file, 0,
                     fmt::format("{} rows of {} columns are {}", limits::grouped(lines.size()),
                                 limits::grouped(trace_.columns.size()),
                                 limits::over(limits::kTraceCells, "cells")));
    }
    for (TraceColumn& column : trace_.columns) column.values.reserve(lines.size());
    for (const Line& line : lines) {
      if (line.is_comment) continue;
      layout_.split_row(line.text, cells_);
      if (!repeats_header()) add_row(line.number);
    }
    return std::move(trace_);
  }

 private:
  [[nodiscard]] std::size_t width_of(const Line& line) const {
    Cells cells;
    layout_.split_row(line.text, cells);
    return cells.size();
  }

  // A last line that holds no number, or begins with a word such as "Total".
  bool is_footer(const Line& line) {
    if (line.is_comment) return true;
    layout_.split_row(line.text, cells_);
    const auto is_number = [](std::string_view cell) { return read_entry(cell).cell.is_numeric(); };
    const auto first = std::find_if(cells_.begin(), cells_.end(),
                                    [](std::string_view cell) { return !cell.empty(); });
    if (first == cells_.end()) return true;
    const auto index = static_cast<std::size_t>(first - cells_.begin());
    const bool labelled = index < layout_.columns.size() && layout_.columns[index].holds_numbers &&
                          read_entry(*first).cell.kind == Cell::Kind::text;
    if (!labelled && std::any_of(cells_.begin(), cells_.end(), is_number)) return false;
    trace_.notes.push_back(fmt::format("line {} is no row of numbers, and was left out: {}",
                                       line.number, in_quotes(tidy_title(line.text))));
    return true;
  }

  [[nodiscard]] bool repeats_header() const {
    return cells_.size() > 1 && layout_.columns.size() > 1 && !cells_[1].empty() &&
           cells_[0] == layout_.columns[0].title && cells_[1] == layout_.columns[1].title;
  }

  void check_width(std::size_t line) {
    const std::size_t width = layout_.columns.size();
    while (cells_.size() > width && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() == width || (cells_.size() < width && layout_.delimiter != kSpaces)) return;
    throw error_at(trace_.file, line,
                   fmt::format("the row has {} cells and the table has {} columns, so there is no "
                               "telling which cell is which",
                               cells_.size(), width));
  }

  // In its column's unit. Among cells with units a bare number is text, and the other way about.
  [[nodiscard]] Cell cell_in(std::size_t column) const {
    const ColumnLayout& layout = layout_.columns[column];
    if (layout.cell_unit.empty()) return read_cell(cells_[column], layout.decimal_mark);
    auto [cell, written] = read_entry(cells_[column], layout.decimal_mark);
    if (cell.kind != Cell::Kind::number || cell.value == 0) return cell;
    const std::optional<Conversion> from = to_si(written);
    const std::optional<Conversion> to = to_si(trace_.columns[column].unit);
    if (!from || !to || from->si_unit != to->si_unit) return {.kind = Cell::Kind::text};
    cell.value *= from->factor / to->factor;
    cell.place += static_cast<int>(std::lround(std::log10(from->factor / to->factor)));
    return cell;
  }

  void add_row(std::size_t line) {
    check_width(line);
    cells_.resize(layout_.columns.size());
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const Cell cell = cell_in(i);
      TraceColumn& column = trace_.columns[i];
      const std::string& marks = layout_.columns[i].ambiguous_marks;
      const std::string_view number =
          layout_.columns[i].cell_unit.empty()
              ? cells_[i]
              : cells_[i].substr(0, cells_[i].find_last_of("0123456789") + 1);
      const auto is_ambiguous = [&](char mark) { return reads_two_ways(number, mark); };
      if (cell.kind == Cell::Kind::text || std::any_of(marks.begin(), marks.end(), is_ambiguous)) {
        if (column.text_rows.empty()) column.first_text = tidy_title(cells_[i]);
        column.text_rows.push_back(trace_.lines.size());
      }
      column.values.push_back(cell.kind == Cell::Kind::number ? cell.value
                              : cell.is_numeric() ? std::numeric_limits<double>::infinity()
                                                  : std::numeric_limits<double>::quiet_NaN());
      column.precision.place = std::min(column.precision.place, cell.place);
      column.precision.digits = std::max(column.precision.digits, cell.digits);
    }
    trace_.lines.push_back(line);
  }

  Layout layout_;
  Trace trace_;
  Cells cells_;
};

}  // namespace

double PrintedPrecision::rounding(double value) const {
  const double by_digits =
      value == 0 ? place : std::floor(std::log10(std::abs(value))) - digits + 1;
  return std::pow(10.0, std::max<double>(place, by_digits)) / 2;
}

Trace parse_trace(std::string bytes, const std::string& file) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
    throw error_at(file, 0, "the file is a workbook or an archive; export the table as CSV");
  std::string text = to_utf8(std::move(bytes), file);
  if (text.find('\r') != std::string::npos) text = with_unix_lines(text);
  while (text.ends_with('\0')) text.pop_back();
  if (text.find('\0') != std::string::npos)
    throw error_at(file, 0, "the file is not text; export the table as CSV");
  for (int depth = 0; depth < 3; ++depth) {  // (0, array([1])) is three deep
    std::optional<std::string> joined = with_vectors_joined(text);
    if (!joined) break;
    text = std::move(*joined);
  }
  const std::vector<Line> lines = lines_of(text);
  if (lines.empty()) throw error_at(file, 0, "the file is empty");
  return TableReader(find_layout(lines, file), file).read(lines, text.ends_with('\n'));
}

Trace read_trace(const std::filesystem::path& file) {
  return parse_trace(read_file(file), file.string());
}

}  // namespace validation
