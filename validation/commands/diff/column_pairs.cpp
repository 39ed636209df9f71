#include "commands/diff/column_pairs.hpp"

#include <fmt/format.h>

#include <map>

#include "checks/filter.hpp"
#include "escape.hpp"
#include "scene/names.hpp"

namespace validation {

ColumnPairs pair_columns(const TrajectoryReader& a, const TrajectoryReader& b,
                         const std::vector<std::string>& globs) {
  const Filter filter{globs};
  const auto columns_of = [&](const TrajectoryReader& reader) {
    std::map<std::string, std::size_t> found;
    for (std::size_t i = 0; i < reader.columns().size(); ++i) {
      const std::string& name = reader.columns()[i];
      if (!name.empty() && i != reader.time_column() && filter.selects(name)) found[name] = i;
    }
    return found;
  };
  std::map<std::string, std::size_t> only_a = columns_of(a);
  std::map<std::string, std::size_t> only_b = columns_of(b);
  ColumnPairs pairs{.shared = {{a.time_column(), b.time_column()}}};
  for (const std::string& name : a.columns()) {
    if (const auto match = only_b.extract(name))
      pairs.shared.push_back({only_a.extract(name).mapped(), match.mapped()});
  }
  for (const auto& [owner, own] : {std::pair(&a, &only_a), std::pair(&b, &only_b)}) {
    if (own->empty()) continue;
    pairs.unshared.push_back(
        fmt::format("only {} has the column {}{}", owner->file(), in_quotes(own->begin()->first),
                    own->size() == 1 ? "" : fmt::format(", and {} more", own->size() - 1)));
  }
  return pairs;
}

std::string subject_of(const std::string& column) {
  const std::size_t dot = column.rfind('.');
  if (dot == std::string::npos)
    return column == "t" || column == "T" ? "the time" : in_quotes(column);
  return in_quotes(column.substr(0, dot)) + ": " + reports::one_line(column.substr(dot + 1));
}

}  // namespace validation
