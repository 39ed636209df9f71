// Family `rows`: hard rows, motors and hints.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/row_scenes.hpp"
#include "cases/scenes.hpp"

namespace validation {
namespace {

const Number kError = "0.1";

Scene misplaced() { return slider({.duration = "0.1", .substeps = 1}, 2, kError, {}); }

void correction(Study& study) {
  const Run run = study.run(misplaced());
  study.follows(
      {"error", "One substep removes the whole error."}, run, "bob.x",
      [](const Frame& frame) { return frame.index == 0 ? kError : 0; }, run.position_rounding());
  study.at_most({"speed", "The correction leaves no speed behind."},
                largest_size(run.column("bob.vx")), run.velocity_rounding());
  study.at_most({"force", "The velocity iteration takes the correction's impulse back."},
                largest_size(run.column("row.force")), run.force_rounding(2));
}

void keeps_its_speed(Study& study, const std::string& name, const Scene& scene) {
  const Run run = study.run(scene);
  study.follows(
      {name + "-speed", "The correcting substep ends at the speed −e/h, and the next at rest."},
      run, "bob.vx",
      [&](const Frame& frame) { return frame.index == 1 ? -kError / run.h() : Precise(); },
      run.velocity_rounding());
  study.near({name + "-force", "The row reports the force −m e/h² that gave that speed."},
             run.frames[1].row_forces[0], -2 * kError / square(run.h()), run.force_rounding(2));
}

void kept_bias(Study& study) {
  Scene kept = misplaced();
  kept.rows[0].keep_bias = true;
  keeps_its_speed(study, "keep-bias", kept);
  Scene positions_only = misplaced();
  positions_only.solver.velocity_iterations = 0;
  keeps_its_speed(study, "no-velocity-iterations", positions_only);
}

// A substep moves the body h u along the tangent, to the radius √(1 + h²u²). The next takes out the
// speed along the new radius, which raises 1/u² by h².
void whirled(Study& study) {
  Scene scene = slider({.duration = 1}, 2, 1, {.target = 1});
  scene.rows[0].kind = RowKind::distance;
  scene.rows[0].axis = {};
  scene.bodies[1].velocity = {0, 3, 4};
  const Run run = study.run(scene);
  const Frame& end = run.frames.back();
  const Precise speed = 5 / sqrt(1 + (run.substeps_to(end) - 1) * square(5 * run.h()));
  study.near({"error", "A rod of 1 m, whirled at a speed u, is √(1 + h²u²) m long."},
             norm(end.bodies[1].position), sqrt(1 + square(run.h() * speed)),
             run.position_rounding());
  study.near(
      {"speed", "The scheme slows it: 1/u² grows by (h/L)² each substep."},
      norm(end.bodies[1].velocity), speed,
      run.constraint_velocity_rounding() +
          Bound{.value = 5 * run.position_rounding().value,
                .basis = "u/L times the rounding of its position, by which its direction errs"});
}

void free_motor(Study& study) {
  const Run run =
      study.run(slider({.duration = "0.5", .gravity = {-kGravity, 0, 0}}, 4, 0, motor(2)));
  study.follows(
      {"speed", "It has its speed from the first substep on, against gravity."}, run, "bob.x",
      [](const Frame& frame) { return 2 * frame.time; }, run.position_rounding());
  study.near({"force", "It reports the weight that it lifts."}, run.last("row.force"), 4 * kGravity,
             run.constraint_force_rounding(4));
}

void limited_motor(Study& study) {
  for (const int sign : {1, -1}) {
    const std::string way = sign > 0 ? "forwards" : "backwards";
    const Run run = study.run(slider({.duration = 1}, 4, 0, motor(2 * sign, 10)));
    study.follows(
        {way, "It accelerates at F/m until it has its speed."}, run, "bob.vx",
        [&](const Frame& frame) { return sign * min(10 * frame.time / 4, 2); },
        run.velocity_rounding(0));
    study.near({way + "-force", "Until then it reports its limit."}, run.at("row.force", "0.5"),
               10 * sign, run.constraint_force_rounding(4));
  }
  const Run run =
      study.run(slider({.duration = 1, .gravity = {-kGravity, 0, 0}}, 4, 0, motor(2, 10)));
  study.follows(
      {"overloaded", "A weight above its limit falls at g − F/m."}, run, "bob.vx",
      [](const Frame& frame) { return (Number("2.5") - kGravity) * frame.time; },
      run.velocity_rounding(0));
}

// The load is minus the sum of the forces below along their axes, and acts at the anchor. One
// substep is a linear problem; after it the pose is off by the second-order term of turns in a row.
void tripod(Study& study) {
  const std::vector<std::pair<Vector, int>> legs{{{3, 4, 0}, 5}, {{0, 4, 3}, 10}, {{-2, 2, -1}, 3}};
  const Vector anchor{"0.3", "-0.2", "0.1"};
  const Vector load{-1, -14, -5};
  Scene scene{
      .solver = {.duration = "1/60", .substeps = 1, .iterations = 1, .velocity_iterations = 0}};
  const std::size_t box = scene.add({.name = "box",
                                     .mass = 2,
                                     .position = -anchor,
                                     .inertia = box_inertia(2, {1, "0.8", "0.6"}),
                                     .force = load,
                                     .torque = cross(anchor, load)});
  for (const auto& leg : legs) {
    scene.rows.push_back(
        {.body_b = box, .anchor_b = anchor, .axis = leg.first, .hint = RowHint::equality});
  }
  const Run run = study.run(scene);
  study.at_most({"still", "Orthogonalised, three oblique rows hold a load in one iteration."},
                norm(run.frames.back().bodies[box].velocity), run.velocity_rounding());
  for (std::size_t i = 0; i < legs.size(); ++i) {
    study.near({fmt::format("force-{}", i + 1), "A row reports the force that statics gives it."},
               run.frames.back().row_forces[i], legs[i].second, run.force_rounding(2));
  }
}

// A bead on a slanting wire slides against a spring to a stop. The hints reverse the rows' order.
Scene bead(bool hinted, int iterations) {
  Scene scene{.solver = {.duration = 1,
                         .substeps = 1,
                         .iterations = iterations,
                         .velocity_iterations = iterations,
                         .gravity = {0, kGravity, 0}}};
  const std::size_t bead = scene.add({.name = "bead", .mass = 1});
  const auto add = [&](const Vector& axis, const Drive& drive, RowHint hint) {
    scene.rows.push_back(
        {.body_b = bead, .axis = axis, .drive = drive, .hint = hinted ? hint : RowHint::none});
  };
  add({1, 0, 1}, {.target = "-0.2", .min_force = 0}, RowHint::inequality);
  add({1, 1, 0}, {}, RowHint::equality);
  add({0, 1, 1}, {}, RowHint::equality);
  add({0, 1, 0}, {.model = RowModel::force_spring, .stiffness = 20, .damping = 1}, RowHint::drive);
  return scene;
}

void hints(Study& study) {
  constexpr int kIterations = 64;
  const Run plain = study.run(bead(false, kIterations));
  const Run hinted = study.run(bead(true, kIterations));
  const Bound unconverged{plain.frames.size() * pow(Precise(2), -kIterations), "m",
                          "what each substep leaves of an error under 1 m, since an iteration "
                          "over rows 60° apart more than halves it"};
  study.at_most({"motion", "Converged, the motion is the same with hints and without."},
                largest(gaps(plain, hinted)),
                plain.position_rounding().times(2, "m") + unconverged);
  study.at_most(
      {"forces", "So are the reported forces."},
      largest_difference(plain.frames.back().row_forces, hinted.frames.back().row_forces),
      (plain.constraint_force_rounding(1) + plain.spring_force_rounding({1, 20, 1})).times(2, "N") +
          unconverged.times(1 / square(plain.h()), "N"));

  Scene pressed = slider({.duration = "0.1", .iterations = 1}, 1, 0, {.min_force = 0});
  pressed.rows[0].hint = RowHint::inequality;
  pressed.rows.push_back(
      {.body_b = 1, .axis = {1, 0, 0}, .drive = motor(-1, 50), .hint = RowHint::drive});
  const Run run = study.run(pressed);
  study.at_most({"order", "A stop that is listed before a drive still has the last word."},
                motion_size(run), run.position_rounding());
}

Scene twice_held(const Number& second_target, RowHint hint) {
  Scene scene = slider({.duration = 1, .gravity = {-kGravity, 0, 0}}, 2, 0, {});
  scene.rows[0].hint = hint;
  scene.rows.push_back({.name = "second",
                        .body_b = 1,
                        .axis = {3, 0, 0},
                        .drive = {.target = second_target},
                        .hint = hint});
  return scene;
}

void redundant(Study& study) {
  for (const RowHint hint : {RowHint::none, RowHint::equality}) {
    const std::string name = hint == RowHint::none ? "plain" : "hinted";
    const Run run = study.run(twice_held(0, hint));
    study.at_most({name + "-still", "A row that is given twice holds as one does."},
                  motion_size(run), run.position_rounding());
    study.near({name + "-force", "The two carry the weight once, and do not fight."},
               abs(run.last("row.force")) + abs(run.last("second.force")), 2 * kGravity,
               run.constraint_force_rounding(2));
  }
}

void contradictory(Study& study) {
  const Run plain = study.run(twice_held(kError, RowHint::none));
  study.follows(
      {"plain", "Of two rows that contradict each other, the last has its way."}, plain, "bob.x",
      [](const Frame& frame) { return frame.index == 0 ? 0 : kError; }, plain.position_rounding());
  study.at_most({"speed", "Their fight leaves no speed."}, largest_size(plain.column("bob.vx")),
                plain.constraint_velocity_rounding());
  const int iterations = plain.scene->solver.iterations;
  study.near({"force", "Their forces do not grow with time: m e/h² for each iteration."},
             plain.last("second.force"), iterations * 2 * kError / square(plain.h()),
             plain.constraint_force_rounding(2).times(iterations, "N"));
  const Run hinted = study.run(twice_held(kError, RowHint::equality));
  study.at_most({"hinted", "As equalities, the second is dropped and the first holds."},
                motion_size(hinted), hinted.position_rounding());
}

}  // namespace

Family hard_row_cases() {
  return {{"correction",
           "A hard row removes its error and leaves no speed.",
           correction,
           citation::kRows,
           {promise::kHardRow}},
          {"kept-bias",
           "With keep-bias, or no velocity iterations, the speed stays.",
           kept_bias,
           citation::kRows,
           {promise::kHardRow}},
          {"whirled",
           "On a curve a hard row leaves an error of second order.",
           whirled,
           citation::kRows,
           {promise::kCurvedRow}},
          {"motor", "A motor reaches its speed.", free_motor, citation::kRows, {promise::kMotor}},
          {"limited-motor",
           "A motor keeps to its force limit.",
           limited_motor,
           citation::kRows,
           {promise::kMotor}},
          {"tripod",
           "Orthogonalised rows report the forces of the rows as given.",
           tripod,
           citation::kRows,
           {promise::kRowForces}},
          {"hints",
           "Hints change convergence, and no converged solution.",
           hints,
           citation::kRows,
           {promise::kRowForces}},
          {"redundant",
           "Redundant rows do no harm.",
           redundant,
           citation::kRows,
           {promise::kRedundantRows}},
          {"contradictory",
           "Contradictory rows stay bounded.",
           contradictory,
           citation::kRows,
           {promise::kRedundantRows}}};
}

}  // namespace validation
