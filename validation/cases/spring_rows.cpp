// Family `rows`: implicit force and acceleration springs.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/oscillator_checks.hpp"
#include "cases/row_scenes.hpp"

namespace validation {
namespace {

Drive spring_drive(RowModel model, const Oscillator& spring) {
  return {.model = model, .stiffness = spring.stiffness, .damping = spring.damping};
}

void force_spring(Study& study) {
  const Oscillator spring{.mass = 2, .damping = 3};
  const Scene scene = slider({.duration = 1}, spring.mass, spring.offset,
                             spring_drive(RowModel::force_spring, spring));
  converges_to(study, {"trajectory", "The motion tends to the closed form."}, spring, scene);
  const Run run = study.run(scene);
  follows_backward_euler(study, {"scheme", "The motion is backward Euler's, to rounding."}, spring,
                         run);
  study.near({"force", "It reports −k x − c v, with both at the substep's end."},
             run.last("row.force"),
             -spring.stiffness * run.last("bob.x") - spring.damping * run.last("bob.vx"),
             run.spring_law_rounding({spring.mass, spring.stiffness, spring.damping}));
}

void row_any_mass(Study& study) {
  const Oscillator of_unit_mass{.damping = 2};
  for (const Number& mass : {Number("0.001"), Number(1), Number(1000000)}) {
    const Run run = study.run(slider({.duration = 1}, mass, of_unit_mass.offset,
                                     spring_drive(RowModel::acceleration_spring, of_unit_mass)));
    follows_backward_euler(
        study,
        {"mass-" + mass.text(), fmt::format("{} kg moves as 1 kg on a force spring.", mass.text())},
        of_unit_mass, run);
  }
}

// At ζ = 1 and ω h = 1, backward Euler leaves (1 + n/2) 2⁻ⁿ of the start after n substeps.
void row_sag(Study& study) {
  const Oscillator spring{.damping = 20};
  for (const int iterations : {1, 10, 1000}) {
    const Settings settings{.dt = "0.1",
                            .duration = 4,
                            .substeps = 1,
                            .iterations = iterations,
                            .gravity = {"-9.81", 0, 0}};
    const Run run = study.run(slider(settings, 1, 0, spring_drive(RowModel::force_spring, spring)));
    study.near(
        {fmt::format("sag-at-{}", iterations),
         fmt::format("It sags by m g/k at an iteration count of {}.", iterations)},
        run.last("bob.x"), Number("-0.0981"),
        Bound{Number("0.1") * 21 * pow(Precise(2), -40), "m",
              "what is left of the start after n = 40 substeps: under (1 + n/2) 2⁻ⁿ · 0.1 m"} +
            run.position_rounding());
  }
}

// An iteration leaves under (k h²/m)² = 8e-4 of the error, so twenty leave less than any rounding.
void in_series(Study& study) {
  const Drive drive{.model = RowModel::force_spring, .stiffness = 100};
  for (const int iterations : {20, 200}) {
    Scene scene = slider(
        {.duration = "0.5", .substeps = 1, .iterations = iterations, .gravity = {"-9.81", 0, 0}}, 1,
        "-0.1962", drive);
    const std::size_t lower =
        scene.add({.name = "lower", .mass = 1, .position = {"-0.2943", 0, 0}});
    scene.rows.push_back({.body_a = 1, .body_b = lower, .axis = {1, 0, 0}, .drive = drive});
    const Run run = study.run(scene);
    study.at_most({fmt::format("series-at-{}", iterations),
                   fmt::format("Two in series stay at their sags with {} iterations.", iterations)},
                  motion_size(run), run.position_rounding());
  }
}

}  // namespace

Family spring_row_cases() {
  return {{"force-spring", "A force-spring row is a spring.", force_spring, citation::kRows},
          {"acceleration-spring", "An acceleration spring moves any mass alike.", row_any_mass,
           citation::kRows},
          {"iterations", "A converged spring does not stiffen with more iterations.",
           [](Study& study) {
             row_sag(study);
             in_series(study);
           },
           citation::kRows}};
}

}  // namespace validation
