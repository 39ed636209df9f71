#include "cases/promises.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "checks/filter.hpp"

namespace validation {
namespace {

std::vector<std::string> pieces(std::string_view text, char separator) {
  std::vector<std::string> all;
  std::istringstream stream{std::string(text)};
  for (std::string piece; std::getline(stream, piece, separator);) {
    piece.erase(0, piece.find_first_not_of(" \r"));
    piece.erase(piece.find_last_not_of(" \r") + 1);
    all.push_back(piece);
  }
  return all;
}

reports::Promise promise_in(const std::string& row) {
  std::vector<std::string> cells = pieces(row.substr(1), '|');
  if (cells.size() != 3)
    throw std::invalid_argument("docs/reference/promises.md: a row needs three cells: " + row);
  std::erase(cells[0], '`');
  // The page is a link, [name](file).
  const std::size_t open = cells[1].find('(');
  reports::Promise promise{
      .text = cells[0],
      .page = "docs/reference/" +
              cells[1].substr(open + 1, cells[1].find_first_of("#)", open) - open - 1)};
  const std::vector<std::string> quoted = pieces(cells[2], '`');
  for (std::size_t i = 1; i < quoted.size(); i += 2) promise.globs.push_back(quoted[i]);
  return promise;
}

}  // namespace

std::vector<reports::Promise> promises_held_by(std::span<const reports::Check> checks,
                                               std::string_view page) {
  std::vector<reports::Promise> promises;
  std::size_t row = 0;  // of the table; the first two are its head
  for (const std::string& line : pieces(page, '\n')) {
    row = line.starts_with('|') ? row + 1 : 0;
    if (row <= 2) continue;
    reports::Promise& promise = promises.emplace_back(promise_in(line));
    const Filter filter{promise.globs};
    for (const reports::Check& check : checks) {
      if (!filter.globs.empty() && filter.selects(check.id)) promise.checks.push_back(check.id);
    }
  }
  return promises;
}

}  // namespace validation
