#include "formats/robot/remarks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scene/names.hpp"

namespace validation::robot {

void Remarks::add(const Source& where, const std::string& words, std::string_view subject) {
  const auto [entry, is_new] = indices_.try_emplace(words, remarks_.size());
  if (is_new) remarks_.push_back({where.message("", words)});
  std::vector<std::string>& subjects = remarks_[entry->second].subjects;
  if (!subject.empty() && (subjects.empty() || subjects.back() != in_quotes(subject)))
    subjects.push_back(in_quotes(subject));
}

std::vector<std::string> Remarks::lines() const {
  std::vector<std::string> all;
  all.reserve(remarks_.size());
  for (const auto& [start, subjects] : remarks_)
    all.push_back(subjects.empty() ? start
                                   : fmt::format("{}: {}", start, fmt::join(subjects, ", ")));
  return all;
}

}  // namespace validation::robot
