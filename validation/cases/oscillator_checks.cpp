#include "cases/oscillator_checks.hpp"

#include <fmt/format.h>

#include "checks/refinement.hpp"
#include "wording.hpp"

namespace validation {
namespace {

void matches_entry(Study& study, std::string_view scheme, const PublishedError& entry,
                   const Run& run, const Bound& rounding) {
  study.near(
      {fmt::format("zeta-{}-at-{}", entry.zeta.text(), entry.substeps),
       fmt::format("With ζ = {} at {} it errs by {}'s {} mm.", entry.zeta.text(),
                   reports::counted(entry.substeps, "substep"), scheme, entry.millimetres.text())},
      1000 * error_against(standard_spring(entry.zeta), run), entry.millimetres,
      Bound{entry.last_digit / 2, "mm", "half of the figure's last digit"} +
          rounding.times(1000, "mm"));
}

}  // namespace

Precise error_against(const Oscillator& spring, const Run& run, std::string_view column) {
  return largest_difference(run.column(column), run.each([&](const Frame& frame) {
    return spring.exact(frame.time).position;
  }));
}

void converges_to(Study& study, const Claim& claim, const Oscillator& spring, const Scene& scene,
                  std::string_view column) {
  // With strong damping the error peaks within four time constants, where 1 + ω T/2 is 3.
  const bool builds_up = spring.zeta() < 0.5;
  study.converges({.claim = claim,
                   .scene = scene,
                   .substeps = {8, 16, 32, 64},
                   .error = [&](const Run& run) { return error_against(spring, run, column); },
                   .omega = spring.fastest_rate() * (builds_up ? 1 : 3),
                   .builds_up = builds_up});
}

void follows_backward_euler(Study& study, const Claim& claim, const Oscillator& spring,
                            const Run& run, std::string_view column) {
  study.follows(
      claim, run, column,
      [&](const Frame& frame) {
        return spring.backward_euler(run.h(), run.substeps_to(frame)).position;
      },
      run.position_rounding());
}

std::vector<PublishedError> published_errors(std::string_view integrator) {
  if (integrator == "backward-euler") {
    return {{0, 1, "79.09", "0.01"},      {0, 8, "17.81", "0.01"},  {"0.1", 1, "21.71", "0.01"},
            {"0.1", 8, "3.658", "0.001"}, {1, 1, "2.415", "0.001"}, {1, 8, "0.319", "0.001"}};
  }
  if (integrator == "symplectic-euler") {
    return {{0, 1, "10.35", "0.01"},      {0, 8, "1.071", "0.001"}, {"0.1", 1, "8.416", "0.001"},
            {"0.1", 8, "1.028", "0.001"}, {1, 1, "5.331", "0.001"}, {1, 8, "0.650", "0.001"}};
  }
  if (integrator == "rk4") {
    return {{0, 1, "0.0112", "1e-4"},     {0, 8, "2.8e-6", "1e-7"}, {"0.1", 1, "0.0024", "1e-4"},
            {"0.1", 8, "5.8e-7", "1e-8"}, {1, 1, "8.8e-4", "1e-5"}, {1, 8, "1.8e-7", "1e-8"}};
  }
  return {};
}

void engine_matches_published_errors(Study& study) {
  const std::string& integrator = study.solver().integrator;
  const std::vector<PublishedError> table = published_errors(integrator);
  if (table.empty()) throw Unsupported("no figures are known for this solver's integrator");
  for (const PublishedError& entry : table) {
    const Run run =
        study.run_any_scheme(standard_spring(entry.zeta).scene({.substeps = entry.substeps}));
    matches_entry(study, integrator, entry, run, likely_rounding(run));
  }
}

void matches_published_errors(Study& study, Method method, std::string_view scheme,
                              const std::vector<PublishedError>& table) {
  for (const PublishedError& entry : table) {
    const Run run = study.run(
        standard_spring(entry.zeta).scene({.substeps = entry.substeps, .method = method}));
    matches_entry(study, scheme, entry, run, run.position_rounding());
  }
}

}  // namespace validation
