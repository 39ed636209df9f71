// Family `rigid-contact`: many contacts that bear on each other.

#include <fmt/format.h>

#include "cases/contact_checks.hpp"
#include "cases/contact_scenes.hpp"
#include "cases/families.hpp"
#include "cases/phenomena.hpp"
#include "cases/scenes.hpp"
#include "cases/soft_checks.hpp"

namespace validation {
namespace {

Settings stack_settings(Method method, const Number& duration) {
  return {.duration = duration, .substeps = method == Method::radau ? 1 : 8, .method = method};
}

Precise furthest_move_of_any(const Run& run) {
  Precise furthest;
  for (std::size_t i = 1; i < run.scene->bodies.size(); ++i)
    furthest = max(furthest, furthest_move(run, i));
  return furthest;
}

// How the corners share a force is not unique, but their sum is.
void bears_the_weight_above(Study& study, const Run& run, const Bound& share) {
  Precise weight;
  Precise worst;
  for (std::size_t i = run.scene->bodies.size() - 1; i > 0; --i) {
    weight += run.scene->bodies[i].mass * kGravity;
    const PreciseVector force = force_from_earlier(run.frames.back(), {.index = i});
    worst = max(worst, norm(force - PreciseVector{0, weight, 0}) / weight);
  }
  study.at_most({"forces", "Each face carries the weight above it."}, worst,
                share + run.force_rounding(1).times(1 / kGravity, ""));
}

void stays_still(Study& study, const Run& run) {
  study.at_most({"still", "At one substep, no cube moves by 1e-8 m."}, furthest_move_of_any(run),
                Bound{1e-8, "m", "the promise"} + run.position_rounding());
  bears_the_weight_above(
      study, run,
      {0x1p-40 / (kGravity * square(run.h())), "",
       "the force that closes a gap of 2⁻⁴⁰ m in a substep, as a share of the weight"});
}

// A sweep hands on the share m/M of what the heavy cube lacks, so xpbd cannot hold a ratio of 1e6.
void heavy_cube(Study& study, Method method) {
  const Settings settings = stack_settings(method, study.thorough() ? "2" : "0.5");
  if (method == Method::radau) {
    const Run run = run_contact(study, heavy_on_light(1000, settings));
    stays_still(study, run);
    study.near(
        {"light", "The contacts on the light cube add up to its own weight."}, run.last("light.cy"),
        kGravity / 1000,
        target("0.1", Kind::discretisation).times(kGravity / 1000, "N") + run.force_rounding(1000));
    return;
  }
  const Run run = run_contact(study, heavy_on_light(3, settings));
  const Bound goal = target("0.1", Kind::discretisation);
  study.at_most({"still", "At a ratio of 9, no cube moves by 0.1% of its side."},
                furthest_move_of_any(run), goal.times(0.5, "m") + run.position_rounding());
  bears_the_weight_above(study, run, goal);
  study.info(
      {"sinks", "At a ratio of 1e6 the sweeps do not converge, and in 0.1 s it sinks by this."},
      furthest_move(run_contact(study, heavy_on_light(1000, stack_settings(method, "0.1"))), 2),
      {.unit = "m", .basis = "at the default substeps and iterations; radau holds it"});
}

void twenty_boxes(Study& study, Method method) {
  if (method == Method::radau) {
    const Number duration = study.thorough() ? "1" : "0.1";
    stays_still(study, run_contact(study, column_of_boxes(20, stack_settings(method, duration))));
    return;
  }
  const Number duration = study.thorough() ? "60" : "0.5";
  const Run run = run_contact(study, column_of_boxes(20, stack_settings(method, duration)));
  study.at_most(
      {"stands", fmt::format("At the default settings it stands for {} s.", duration.text())},
      furthest_move_of_any(run),
      {0.025, "m", "a tenth of the way to its edge, past which a cube falls", Kind::behaviour});
  if (study.thorough()) bears_the_weight_above(study, run, target("0.1", Kind::discretisation));
}

void rolling_test(Study& study, Method method) {
  const Number duration = study.thorough() ? "4" : "0.04";
  const Run run = run_contact(study, with_method(RollingTest::scene(duration), method));
  const PreciseVector of_slab = precise(RollingTest::slab_acceleration());
  const PreciseVector of_ball = precise(RollingTest::ball_acceleration());
  Precise score;
  Precise size;
  for (const Frame& frame : std::span(run.frames).subspan(1)) {
    const PreciseVector slab = frame.bodies[1].velocity - frame.time * of_slab;
    const PreciseVector ball = frame.bodies[2].velocity - frame.time * of_ball;
    score += dot(slab, slab) + dot(ball, ball);
    size += square(frame.time) * (dot(of_slab, of_slab) + dot(of_ball, of_ball));
  }
  const Precise steps = run.frames.size() - 1;
  const Bound goal = method == Method::radau
                         ? Bound{1e-15, "m²/s²", "the promise"}
                         : Bound{1e-6 * size / steps, "m²/s²", "errors of 0.1% of the velocities"};
  study.at_most(
      {"score", fmt::format("Over {} s, the mean of the slab's and a ball's squared errors "
                            "in velocity, summed, is small.",
                            duration.text())},
      score / steps,
      goal + Bound{.value = 2 * square(run.velocity_rounding(0).value),
                   .basis = "the squares of their rounding"});
}

}  // namespace

Family stack_cases() {
  Family cases;
  add_under_both(cases, "mass-ratio", "A heavy cube rests on a light one.", heavy_cube,
                 "The balance of forces, on the stack of Le Lidec et al. (arXiv 2304.06372).",
                 promise::kStacks);
  add_under_both(cases, "twenty-boxes", "A column of 20 equal cubes stands.", twenty_boxes,
                 citation::kStatics, promise::kStacks);
  add_under_both(cases, "rolling-test", "Balls roll on a slab that is pushed along the ground.",
                 rolling_test,
                 "SimBenchmark's rolling test, whose accelerations follow from Newton's and "
                 "Coulomb's laws.",
                 promise::kRollingTest);
  return cases;
}

}  // namespace validation
