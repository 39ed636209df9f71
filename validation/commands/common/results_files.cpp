#include "commands/common/results_files.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "formats/structure_limits.hpp"
#include "formats/text_file.hpp"
#include "gate.hpp"
#include "json.hpp"
#include "scene/source.hpp"
#include "wording.hpp"

namespace validation {

void Slack::declare(Flags& flags) {
  flags.add({"--slack", "X", "How much a figure may grow, as 0.05 or 5% (default 1%)"}, given);
}

double Slack::value() const {
  if (!given) return reports::kDefaultSlack;
  const bool is_percent = given->ends_with('%');
  const char* end = given->data() + given->size() - (is_percent ? 1 : 0);
  double slack = -1;
  if (std::from_chars(given->data(), end, slack).ptr != end || !std::isfinite(slack) || slack < 0)
    throw InputError(fmt::format("--slack: '{}' is not a share such as 0.05 or 5%", *given));
  return is_percent ? slack / 100 : slack;
}

std::filesystem::path results_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) ? path / "results.json" : path;
}

reports::Results read_results(const std::filesystem::path& path) {
  const std::string file = results_file(path).string();
  return parse_results(read_file(file), file);
}

reports::Results parse_results(std::string bytes, const std::string& file) {
  try {
    const std::string text = to_utf8(std::move(bytes), file);
    check_structure_limits(text, file);
    return reports::from_json(text);
  } catch (const reports::FormatError& error) {
    throw error_at(file, 0, error.what());
  }
}

reports::Results selected(reports::Results results, const Filter& filter) {
  std::erase_if(results.checks,
                [&](const reports::Check& check) { return !filter.selects(check.id); });
  const reports::ChecksByCase kept = reports::checks_by_case(results);
  std::erase_if(results.cases,
                [&](const reports::Case& entry) { return !kept.contains(entry.id); });
  return results;
}

reports::Results read_baseline(const std::filesystem::path& path, const Filter& filter) {
  return as_baseline(read_results(path), path, filter);
}

reports::Results as_baseline(reports::Results results, const std::filesystem::path& path,
                             const Filter& filter) {
  reports::Results baseline = selected(std::move(results), filter);
  if (baseline.checks.empty())
    throw error_at(path.string(), 0,
                   "--filter selects none of its checks, so there is nothing to compare");
  return baseline;
}

}  // namespace validation
