#include "formats/csv/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "numbers/limits.hpp"
#include "scene/names.hpp"

namespace validation::csv {

Reader::Reader(InputStream input, Dialect dialect)
    : input_(std::move(input)), decoder_(input_.ahead(), file()), dialect_(dialect) {}

LineError Reader::error(const std::string& cause) const { return {file(), line_.number, cause}; }

void Reader::read_lines() {
  lines_before_ += static_cast<std::size_t>(std::count(text_.data(), &text_[listed_], '\n'));
  text_.erase(0, std::exchange(listed_, 0));
  while (listed_ == 0 && !input_.ahead().empty()) {
    if (text_.size() > limits::kFileBytes)
      throw error("the next line is " + limits::over(limits::kFileBytes, "bytes"));
    std::string block = input_.next();
    block = decoder_.decode(std::move(block), input_.ahead().empty());
    // CR LF is one line end, even across two blocks.
    if (std::exchange(ends_in_return_, block.ends_with('\r')) && block.starts_with('\n'))
      block.erase(0, 1);
    block = with_unix_lines(block);
    if (block.find('\n') != std::string::npos) listed_ = text_.size() + block.rfind('\n') + 1;
    text_ += block;
  }
  if (input_.ahead().empty()) listed_ = text_.size();
  lines_ = lines_of(std::string_view(text_).substr(0, listed_), dialect_);
  next_ = 0;
}

bool Reader::next_line() {
  do {
    while (next_ == lines_.size()) {
      if (input_.ahead().empty()) return false;
      read_lines();
    }
    line_ = lines_[next_++];
    line_.number += lines_before_;
  } while (line_.is_comment);
  return true;
}

void Reader::read_header(char delimiter) {
  split(line_.text, delimiter_ = delimiter, cells_, dialect_);
  width_ = cells_.size();
  columns_.assign(cells_.begin(), cells_.end());
  while (!columns_.empty() && columns_.back().empty()) columns_.pop_back();
}

std::size_t Reader::column(std::string_view name) const {
  const auto found = std::find(columns_.begin(), columns_.end(), name);
  if (found == columns_.end())
    throw error(fmt::format("no column {} in {}", in_quotes(name), in_quotes(line_.text)));
  if (std::find(found + 1, columns_.end(), name) != columns_.end())
    throw error("two columns are called " + in_quotes(name));
  return static_cast<std::size_t>(found - columns_.begin());
}

bool Reader::next_row() {
  do {
    if (!next_line()) return false;
    split(line_.text, delimiter_, cells_, dialect_);
  } while (std::all_of(cells_.begin(), cells_.end(), [](auto cell) { return cell.empty(); }));
  while (cells_.size() > width_ && cells_.back().empty()) cells_.pop_back();
  if (cells_.size() >= columns_.size() && cells_.size() <= width_) return true;
  throw error(fmt::format("{} cell{} under a header of {}{}", cells_.size(),
                          cells_.size() == 1 ? "" : "s", columns_.size(),
                          cells_.size() < columns_.size() ? "; is it cut off?" : ""));
}

}  // namespace validation::csv
