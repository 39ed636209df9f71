#include "table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bench {

void Table::print(Cells row) {
  if (!has_rows_) {
    fmt::print("\n### {}\n\n| {} |\n|", title_, fmt::join(headings_, " | "));
    for (std::size_t i = 0; i < headings_.size(); ++i)
      fmt::print("{}|", i < labels_ ? "---" : "--:");
    fmt::print("\n");
    has_rows_ = true;
  }
  row.resize(headings_.size());
  fmt::print("| {} |\n", fmt::join(row, " | "));
}

std::string Table::verdict(const std::string& target, bool met) {
  all_met_ = all_met_ && met;
  return target + (met ? ": met" : ": **missed**");
}

std::string aim(const std::string& target, bool met) {
  return target + (met ? ": met" : ": not met");
}

std::string nanoseconds(const std::optional<Figure>& time) { return time ? time->text(1e9) : ""; }

std::string with_commas(std::size_t count) {
  return count < 1000 ? std::to_string(count)
                      : fmt::format("{},{:03}", with_commas(count / 1000), count % 1000);
}

}  // namespace bench
