#include "junit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "escape.hpp"
#include "wording.hpp"

namespace reports {
namespace {

std::string attribute(std::string_view text) { return markup_text(one_line(text)); }

// The Jenkins xUnit schema allows no count of skipped tests on the root.
std::string root_counts(const Tally& count, double seconds) {
  return fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")",
                     count.passed + count.failed + count.unsupported + count.info, count.failed,
                     seconds);
}

std::string counts(const Tally& count, double seconds = 0) {
  return fmt::format(R"({} skipped="{}")", root_counts(count, seconds), count.unsupported);
}

/// A case's time is shared evenly among its checks.
std::map<std::string_view, double> seconds_a_check(const Results& results) {
  ChecksByCase checks = checks_by_case(results);
  std::map<std::string_view, double> shares;
  for (const Case& entry : results.cases)
    shares[entry.id] =
        entry.seconds / static_cast<double>(std::max<std::size_t>(checks[entry.id].size(), 1));
  return shares;
}

std::string outcome(const Check& check, const Results& results) {
  if (check.status == Status::unsupported)
    return fmt::format(R"(<skipped message="{}"/>)", attribute(check.basis));
  if (check.status != Status::fail)
    return fmt::format("<system-out>{}</system-out>", markup_text(figures(check)));
  std::string story =
      fmt::format("{}\nmeasured: {}\nbasis: {}", check.claim, figures(check), check.basis);
  const Case* entry = find_case(results, check);
  if (entry != nullptr && !entry->rerun.empty()) story += "\nrerun: " + entry->rerun;
  return fmt::format(R"(<failure message="{}" type="{}">{}</failure>)", attribute(figures(check)),
                     name_of(check.kind), markup_text(story));
}

std::string test_case(const Check& check, double seconds, const Results& results) {
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                     attribute(case_of(check)), attribute(check.id), seconds,
                     outcome(check, results));
}

// The gate as a whole is one test, and each regression another.
Tally gate_tally(const Comparison& gate) {
  return {.passed = gate.holds() ? 1U : 0U,
          .failed = gate.count(Shift::worse) + gate.count(Shift::vanished)};
}

std::string gate_suite(const Comparison& gate) {
  std::string text = fmt::format("  <testsuite name=\"baseline\" {}>\n", counts(gate_tally(gate)));
  const auto add = [&](std::string_view name, const std::string& inside) {
    text +=
        fmt::format("    <testcase classname=\"baseline\" name=\"{}\" time=\"0\">{}</testcase>\n",
                    attribute(name), inside);
  };
  if (gate.holds())
    add("nothing is worse",
        fmt::format("<system-out>{}</system-out>", markup_text(counts_in_words(gate))));
  for (const Change& change : gate.changes) {
    if (look_of(change.shift) != Status::fail) continue;
    add(change.id, fmt::format(R"(<failure message="{0}: {1}" type="{0}"/>)", name_of(change.shift),
                               attribute(figures(change))));
  }
  return text + "  </testsuite>\n";
}

}  // namespace

std::string to_junit(const Results& results) {
  Tally total = results.gate ? gate_tally(*results.gate) : Tally();
  for (const Check& check : results.checks) total.add(check);
  std::map<std::string_view, double> shares = seconds_a_check(results);
  std::string suites = results.gate ? gate_suite(*results.gate) : "";
  double total_seconds = 0;
  for (const Group& family : families(results)) {
    std::string cases;
    double seconds = 0;
    for (const Check& check : results.checks) {
      if (family_of(check.id) != family.name) continue;
      cases += test_case(check, shares[case_of(check)], results);
      seconds += shares[case_of(check)];
    }
    suites += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n",
                          attribute(family.name), counts(family.count, seconds), cases);
    total_seconds += seconds;
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"hooke\" "
      "{}>\n{}</testsuites>\n",
      root_counts(total, total_seconds), suites);
}

}  // namespace reports
