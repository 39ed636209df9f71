#include "commands/common/results_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/structure_limits.hpp"
#include "formats/text_file.hpp"
#include "gate.hpp"
#include "json.hpp"
#include "scene/source.hpp"
#include "wording.hpp"

namespace validation {

void GateFlags::declare(Flags& flags) {
  flags.add({"--slack", "X", "How much a figure may grow, as 0.05 or 5% (default 1%)"},
            given_slack);
  flags.add(
      {"--same-bits", "", "Also fail if a final state differs from the baseline's by even one bit"},
      same_bits);
}

double GateFlags::slack() const {
  if (!given_slack) return reports::kDefaultSlack;
  const std::string& text = *given_slack;
  const bool is_percent = text.ends_with('%');
  const char* end = text.data() + text.size() - (is_percent ? 1 : 0);
  double share = -1;
  if (std::from_chars(text.data(), end, share).ptr != end || !std::isfinite(share) || share < 0)
    throw InputError(fmt::format("--slack: '{}' is not a share such as 0.05 or 5%", text));
  return is_percent ? share / 100 : share;
}

void GateFlags::require_hashes(const reports::Results& baseline, const std::string& file) const {
  const auto lacks_one = [](const reports::Case& entry) { return entry.state_hash.empty(); };
  if (same_bits && std::ranges::all_of(baseline.cases, lacks_one))
    throw error_at(file, 0, "it has no state hash, so --same-bits has nothing to compare");
}

reports::Comparison GateFlags::compare(const reports::Results& baseline,
                                       const reports::Results& now, std::string file) const {
  return reports::compare(baseline, now, slack(), std::move(file), same_bits);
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
