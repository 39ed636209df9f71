#include "junit.hpp"

#include <fmt/format.h>

#include "escape.hpp"
#include "wording.hpp"

namespace reports {
namespace {

std::string attribute(std::string_view text) { return markup_text(one_line(text)); }

std::string counts(const Tally& count) {
  return fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}")",
                     count.passed + count.failed + count.unsupported + count.info, count.failed,
                     count.unsupported);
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

std::string test_case(const Check& check, const Results& results) {
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                     attribute(case_of(check)), attribute(check.id), outcome(check, results));
}

// The gate as a whole is one test, and each regression another.
Tally gate_tally(const Comparison& gate) {
  return {.passed = gate.holds() ? 1U : 0U,
          .failed = gate.count(Shift::worse) + gate.count(Shift::vanished)};
}

std::string gate_suite(const Comparison& gate) {
  std::string text = fmt::format("  <testsuite name=\"baseline\" {}>\n", counts(gate_tally(gate)));
  const auto add = [&](std::string_view name, const std::string& inside) {
    text += fmt::format("    <testcase classname=\"baseline\" name=\"{}\">{}</testcase>\n",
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
  std::string text =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"hooke\" {}>\n",
                  counts(total));
  if (results.gate) text += gate_suite(*results.gate);
  for (const Group& family : families(results)) {
    text +=
        fmt::format("  <testsuite name=\"{}\" {}>\n", attribute(family.name), counts(family.count));
    for (const Check& check : results.checks) {
      if (family_of(check.id) == family.name) text += test_case(check, results);
    }
    text += "  </testsuite>\n";
  }
  return text + "</testsuites>\n";
}

}  // namespace reports
