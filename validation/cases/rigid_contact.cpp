// Family `rigid-contact`: each of phenomena.hpp, under xpbd, under radau and by `exact`.

#include <fmt/format.h>

#include <algorithm>

#include "cases/contact_checks.hpp"
#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/phenomena.hpp"
#include "cases/soft_checks.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

Bound tenth_of_a_percent(const Answer& answer) {
  return target("0.1", Kind::discretisation)
      .times(answer.scale.value_or(abs(answer.value)), answer.unit);
}

Bound with_theory(const Answer& answer, const Bound& bound) {
  return answer.theory ? bound + *answer.theory : bound;
}

Bound rounding_in(const Answer& answer, const Run& run) {
  const Bound position = run.position_rounding();
  return {answer.gain.position * position.value +
              answer.gain.velocity * run.velocity_rounding().value +
              answer.gain.force * run.constraint_force_rounding(run.mechanics().total_mass()).value,
          answer.unit, position.basis, Kind::rounding};
}

// A gap that counts as touching may be closed in one substep.
Bound solved_to_tolerance(const Answer& answer, const Run& run) {
  const Gain& gain = answer.gain;
  return Bound{0x1p-40 * (gain.position + gain.velocity / run.h() +
                          gain.force * run.mechanics().total_mass() / square(run.h())),
               answer.unit, "no substep changes it, but a gap of 2⁻⁴⁰ m counts as touching"} +
         rounding_in(answer, run);
}

Precise error_in(const Answer& answer, const Run& run) {
  return abs(answer.measure(run) - answer.value);
}

void judge_first_order(Study& study, const Answer& answer, const std::vector<Run>& runs) {
  const SubstepError& model = answer.error.value();
  const std::string& name = answer.claim.name;
  std::vector<Level> levels;
  levels.reserve(runs.size());
  Precise worst;
  for (const Run& run : runs) {
    levels.push_back({run.h(), error_in(answer, run)});
    const Precise beside = with_theory(answer, solved_to_tolerance(answer, run)).value;
    worst = max(worst, levels.back().error / (model.rate * run.h() + beside));
  }
  study.at_most({name + "-bound", answer.claim.sentence + " At every level it errs by under C h."},
                worst, {1, "", "as a share of C h, which is " + model.basis});
  if (!model.is_regular) return;
  const Claim claim{name + "-order", answer.claim.sentence + " Its error is of order 1."};
  if (levels.back().error < 10 * rounding_in(answer, runs.back()).value) {
    study.unsupported(claim, "this solver's rounding may be as large as the error");
    return;
  }
  study.order(
      claim, levels, 1,
      {0.1, "", "a first-order error is C h (1 + ε), with ε of size ω h, which is under 7%"},
      "substep (s)", fmt::format("error ({})", answer.unit));
}

// Where no answer depends on the substep, xpbd has its default of 8 and radau has one.
std::vector<int> levels_of(const Phenomenon& phenomenon, Method method, bool thorough) {
  const int first = phenomenon.scene.solver.substeps;
  if (phenomenon.finest == 0) return {method == Method::radau ? 1 : first};
  if (!thorough) return {first, 2 * first};
  return {first, 2 * first, phenomenon.finest};
}

void judge_under(Study& study, const Phenomenon& phenomenon, Method method) {
  const std::vector<int> levels = levels_of(phenomenon, method, study.thorough());
  std::vector<Run> runs;
  runs.reserve(levels.size());
  for (const int substeps : levels)
    runs.push_back(
        run_contact(study, with_substeps(with_method(phenomenon.scene, method), substeps)));
  const Run& finest = runs.back();
  const bool is_solved = method == Method::radau || phenomenon.is_decoupled;
  for (const Answer& answer : phenomenon.answers) {
    if (answer.error) judge_first_order(study, answer, runs);
    if (answer.error && !study.thorough()) continue;
    const Bound bound =
        is_solved && !answer.error
            ? with_theory(answer, solved_to_tolerance(answer, finest))
            : answer.promised.value_or(tenth_of_a_percent(answer)) + rounding_in(answer, finest);
    study.near(answer.claim, answer.measure(finest), answer.value, bound);
  }
}

void judge_exact(Study& study, const Phenomenon& phenomenon) {
  const Run run = exact_run(study, phenomenon.scene, 1, Digits::six);
  Uncertainty most;
  for (const Frame& frame : run.frames) {
    most = {std::max(most.position, frame.uncertainty.position),
            std::max(most.velocity, frame.uncertainty.velocity),
            std::max(most.force, frame.uncertainty.force)};
  }
  for (const Answer& answer : phenomenon.answers) {
    const Gain& gain = answer.gain;
    const Bound own{
        gain.position * most.position + gain.velocity * most.velocity + gain.force * most.force,
        answer.unit, "the uncertainty that `exact` gives"};
    const Precise figure = answer.measure(run);
    study.near(answer.claim, figure, answer.value,
               answer.promised.value_or(tenth_of_a_percent(answer)));
    study.near({answer.claim.name + "-uncertainty", "It is right to within its own uncertainty."},
               figure, answer.value,
               with_theory(answer, own + Bound{.value = 1e-40, .basis = "the scene's 45 digits"}));
  }
}

}  // namespace

Family rigid_contact_cases() {
  Family cases;
  for (const auto list : {sliding_phenomena, rolling_phenomena, toppling_phenomena,
                          impact_phenomena, shape_pair_phenomena}) {
    for (const Phenomenon& each : list()) {
      add_under_both(
          cases, each.name, each.claim,
          [each](Study& study, Method method) { judge_under(study, each, method); }, each.source,
          each.kept);
      // Under gravity contacts last, and `exact` then takes a second.
      cases.push_back({each.name + "-exact",
                       each.claim,
                       [each](Study& study) { judge_exact(study, each); },
                       each.source,
                       {each.kept, promise::kExactContact},
                       /*thorough_only=*/each.scene.solver.gravity != Vector{}});
    }
  }
  return cases;
}

}  // namespace validation
