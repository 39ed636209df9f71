// Family `radau`: its orders on a linkage, and what its result must not depend on.

#include <fmt/format.h>

#include <algorithm>

#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/measures.hpp"
#include "cases/row_scenes.hpp"
#include "checks/oracle_mark.hpp"

namespace validation {
namespace {

/// Tumbling boxes in a row, each on one of `kinds` from the last. They start by turning as one
/// body, which every joint allows.
Scene linkage(const std::vector<JointKind>& kinds) {
  Scene scene{.solver = {.duration = "0.25", .substeps = 1, .method = Method::radau}};
  const Vector spin{1, -2, "1.5"};
  Vector centre;
  for (std::size_t i = 0; i <= kinds.size(); ++i) {
    const Number side = i % 2 == 0 ? 1 : -1;
    const Vector point = centre + Vector{"0.3", side / 10, "-0.2"};
    if (i > 0) centre += {"0.6", side * "0.3", "0.1"};
    const Number mass = 1 + Number(i) / 2;
    const std::size_t box = scene.add({.name = fmt::format("box{}", i),
                                       .mass = mass,
                                       .position = centre,
                                       .velocity = cross(spin, centre),
                                       .orientation = i % 2 == 0 ? kPostTurn : kPartTurn,
                                       .angular_velocity = spin,
                                       .inertia = box_inertia(mass, {"0.9", "0.6", "1.2"})});
    if (i == 0) continue;
    add_joint(scene,
              {.body_a = box - 1,
               .body_b = box,
               .anchor_a = point,
               .anchor_b = kinds[i - 1] == JointKind::distance ? point + Vector{"0.2", "0.4", "0.4"}
                                                               : point,
               .axis = {1, 2 * side, 2},
               .kind = kinds[i - 1],
               .axis_b = {2, side, -2}});
  }
  return scene;
}

/// The same under gravity and a load, on a damped spring from a shaken hook.
Scene driven_linkage(const std::vector<JointKind>& kinds) {
  Scene scene = linkage(kinds);
  const std::size_t last = scene.bodies.size() - 1;
  scene.solver.gravity = {0, "-9.81", 0};
  const std::size_t hook = scene.add({.name = "hook",
                                      .kind = BodyKind::kinematic,
                                      .position = {0, 1, 0},
                                      .shift = {"0.1", 0, "0.2"},
                                      .curve = add_curve(scene, sine_curve(1))});
  scene.springs.push_back({.body_a = hook,
                           .body_b = 1,
                           .anchor_b = {"0.1", "0.2", 0},
                           .rest_length = "0.5",
                           .stiffness = 30,
                           .damping = 1});
  scene.loads.push_back({.body = last,
                         .force = {2, 9, -4},
                         .torque = {1, 0, -1},
                         .anchor = {"0.2", 0, "0.3"},
                         .curve = add_curve(scene, sine_curve("1.25"))});
  return scene;
}

const std::vector<JointKind> kTurningKinds{JointKind::ball, JointKind::hinge, JointKind::universal};
const std::vector<JointKind> kSlidingKinds{JointKind::slider, JointKind::fixed,
                                           JointKind::cylindrical, JointKind::distance};

void shows_three_orders(Study& study, const std::vector<JointKind>& kinds) {
  if (study.solver().is_engine) throw Unsupported("this is the order of one of Hooke's methods");
  Scene scene = driven_linkage(kinds);
  const Run exact = exact_run(study, scene);
  for (const int stages : {3, 2, 1}) {
    scene.solver.stages = stages;
    study.converges({.claim = {fmt::format("stages-{}", stages),
                               fmt::format("With stages = {} the error shrinks at order {}.",
                                           stages, 2 * stages - 1)},
                     .scene = scene,
                     .substeps = stages == 3   ? std::vector{1, 2}
                                 : stages == 2 ? std::vector{1, 2, 4}
                                               : std::vector{1, 8, 16},
                     .error = [&](const Run& run) { return largest(gaps(run, exact)).size; },
                     .omega = 8,
                     .oracle_levels = 1});
  }
}

// A row that pushed either body at the wrong place would change the angular momentum.
void keeps_its_invariants(Study& study) {
  for (const auto& [name, kinds] :
       {std::pair("turning", kTurningKinds), {"sliding", kSlidingKinds}}) {
    const Run run = study.run(linkage(kinds));
    const Mechanics& mechanics = run.mechanics();
    const Precise energy = mechanics.energy(run.frames.front());
    const Precise spin = norm(mechanics.angular_momentum(run.frames.front()));
    study.at_most({fmt::format("{}-momentum", name), "A free linkage keeps its momentum."},
                  momentum_drift(run), run.momentum_rounding());
    study.at_most(
        {fmt::format("{}-spin", name), "It keeps its angular momentum."},
        angular_momentum_change(run),
        truncation(run, 3, spin, "kg·m²/s") + run.momentum_rounding().times(3, "kg·m²/s"));
    study.near({fmt::format("{}-energy", name), "It keeps its energy."}, run.last("energy"), energy,
               truncation(run, 3, energy, "J") + run.energy_rounding(energy));
  }
}

// The rod closes a loop, so no order of the constraints is a natural one.
void depends_on_nothing_else(Study& study) {
  Scene scene = driven_linkage(kTurningKinds);
  add_joint(scene, {.body_a = 1,
                    .body_b = 4,
                    .anchor_a = {0, "0.5", 0},
                    .anchor_b = {2, 0, "0.5"},
                    .kind = JointKind::distance});
  scene.springs.push_back({.body_a = 2, .body_b = 4, .stiffness = 5, .damping = 1});
  const Run run = study.run(scene);
  const auto difference_to = [&](const Scene& other) {
    return state_difference(run.frames.back(), study.run_alone(other).frames.back());
  };

  Scene iterated = scene;
  iterated.solver.iterations = 1;
  iterated.solver.velocity_iterations = 30;
  study.at_most({"iterations", "Iterations change no bit."}, difference_to(iterated),
                no_difference("the method does not read them"));

  Scene reversed = scene;
  std::ranges::reverse(reversed.joints);
  std::ranges::reverse(reversed.springs);
  study.at_most({"reversed", "The constraints in reverse give the same motion, to rounding."},
                largest(gaps(run, study.run_alone(reversed))),
                run.position_rounding().times(2, "m"));

  Scene crowded = scene;
  crowded.add({.name = "bystander",
               .mass = 1,
               .angular_velocity = {90, 40, 0},
               .inertia = Vector{1, 2, 3}});
  study.at_most({"islands", "A body apart, whose substeps are halved, changes no bit."},
                difference_to(crowded), no_difference("each island is solved alone"));
}

void rounding_on_the_pendulum(Study& study) {
  study.require_fixed("the promise is for fixed point");
  Scene scene = mechanism("pendulum");
  if (!study.thorough()) scene.solver.substeps = 1;
  const Study::Pair pair = study.run_both(scene, 1, 1e9);
  study.at_most(
      {"promise", fmt::format("For {} s it stays within 1e-14 m of the scheme at 50 digits.",
                              scene.solver.duration.text())},
      largest(gaps(pair.subject, pair.oracle)),
      against_oracle({1e-14, "m", "the promise", Kind::rounding}));
}

// At 200 rad/s a substep of 1/60 s would turn it by 3.3 rad, and a quarter of one by 0.83.
void halves_a_fast_turn(Study& study) {
  Scene scene{.solver = {.duration = "0.1", .substeps = 1, .method = Method::radau}};
  scene.add(
      {.name = "top", .mass = 1, .angular_velocity = {20, 10, 200}, .inertia = Vector{2, 3, 4}});
  scene.loads.push_back({.body = 1, .force = {5, 0, 0}, .curve = add_curve(scene, sine_curve(3))});
  const Run halved = study.run(scene);
  const Run quartered = study.run(with_substeps(scene, 4));
  study.at_most({"same", "It moves as it does at four substeps, under a load that varies too."},
                largest(gaps(halved, quartered)), quartered.position_rounding().times(2, "m"));
  study.holds(
      {"counted", "Each substep counts three cuts, and none at four substeps."},
      halved.frames.back().events.halvings == 18 && quartered.frames.back().events.halvings == 0,
      "one cut, and one of each half");
}

// The hinge sees I + m r² = 1, and takes the rest of the impulse.
void projects_a_kick(Study& study) {
  const Mount mount{.part = {.mass = 2,
                             .position = {"0.5", 0, 0},
                             .velocity = {3, 1, -2},
                             .inertia = Vector{"0.3", "0.4", "0.5"}},
                    .joint = {.axis = {0, 0, 1}}};
  Scene scene = mount.scene({.duration = "0.1", .substeps = 2, .method = Method::radau});
  // By then it has turned, so the kick is along the axis, where the hinge takes all of it.
  scene.kicks.push_back(
      {.body = Mount::kPart, .time = "0.05", .impulse = in_world({0, 0, 7}), .anchor = {1, 1, 0}});
  const Run run = study.run(scene);
  study.follows(
      {"angle", "It starts with its angular momentum about the axis, which a kick along it keeps."},
      run, "joint.angle", [](const Frame& frame) { return frame.time; },
      truncation(run, 1, 1, "rad") + angle_rounding(run, Mount::kPart));
}

}  // namespace

Family radau_method_cases() {
  return {
      {"turning-joints",
       "A driven linkage of a ball, a hinge and a universal joint shows the orders.",
       [](Study& study) { shows_three_orders(study, kTurningKinds); },
       "The exact solution of the equations of motion."},
      {"sliding-joints", "So does one of a slider, a fixed, a cylindrical and a distance joint.",
       [](Study& study) { shows_three_orders(study, kSlidingKinds); },
       "The exact solution of the equations of motion."},
      {"invariants",
       "Joints do no work, and keep both momenta.",
       keeps_its_invariants,
       "Conservation of momentum, angular momentum and energy.",
       {promise::kJointKinds}},
      {"independence",
       "The result is that of the equations, however they are put.",
       depends_on_nothing_else,
       citation::kRadauRun,
       {promise::kRadauSolves}},
      {"pendulum-rounding",
       "Rounding on the pendulum is under 1e-14 m.",
       rounding_on_the_pendulum,
       citation::kRadauRun,
       {promise::kRadauRounding}},
      {"halving",
       "A substep is halved until no body turns by over 1 rad in it.",
       halves_a_fast_turn,
       citation::kRadauRun,
       {promise::kHalving}},
      {"projection",
       "Velocities that a joint forbids are taken out, in the metric of the masses.",
       projects_a_kick,
       citation::kJointedBody,
       {promise::kClosing}}};
}

}  // namespace validation
