#include "analysis/warnings.hpp"

#include <fmt/format.h>

#include "analysis/rows.hpp"
#include "analysis/soft_warnings.hpp"
#include "analysis/springs.hpp"

namespace validation {

std::vector<std::string> scheme_warnings(const Scene& scene) {
  std::vector<std::string> all;
  for (const auto& some : {stability_warnings(scene), row_warnings(scene), soft_warnings(scene)})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

std::optional<std::string> halving_note(const Frame& frame) {
  const EventHistory& events = frame.events;
  if (events.halvings == 0) return std::nullopt;
  return fmt::format(
      "radau cut a substep in two {} in {} substeps, where a body turned by over 1 rad in one or "
      "its equations could not be solved",
      events.halvings == 1 ? "once" : fmt::format("{} times", events.halvings), events.substeps);
}

}  // namespace validation
