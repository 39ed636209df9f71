// Family `rows`: rods, chains, and joints between free bodies.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/row_scenes.hpp"
#include "checks/oracle_mark.hpp"

namespace validation {
namespace {

Row rod(std::size_t body_a, std::size_t body_b, const Number& length) {
  return {
      .body_a = body_a, .body_b = body_b, .kind = RowKind::distance, .drive = {.target = length}};
}

void rod_pendulum(Study& study) {
  Scene scene{.solver = {.duration = 1, .gravity = {0, -1, 0}}};
  const std::size_t bob =
      scene.add({.name = "bob", .mass = 1, .position = {1, 0, 0}, .velocity = {0, 1, 0}});
  scene.rows.push_back(rod(kWorld, bob, 1));
  const PreciseVector known = precise(Vector{"0.867348640605", "0.497701050476", 0});
  study.converges(
      {.claim = {"position", "At t = 1 it tends to (0.867348640605, 0.497701050476)."},
       .scene = scene,
       .substeps = {4, 8, 16, 32},
       .error =
           [&](const Run& run) { return norm(run.frames.back().bodies[bob].position - known); },
       .omega = 2,  // gravity's rate √(g/L) and the swing's v/L together
       .floor = 1e-11});
}

// Macklin et al. 2019, "Small Steps in Physics Simulation". An iteration leaves cos²(π/2n) of the
// slowest error in n links, and a substep takes that mode's amplitude down by the root of what all
// its iterations leave.
void rod_chain(Study& study) {
  constexpr int kLinks = 19;
  Scene scene{.solver = {.duration = 2, .gravity = {0, -10, 0}}};
  for (int i = 1; i <= kLinks; ++i) {
    const std::size_t particle =
        scene.add({.name = fmt::format("p{}", i), .mass = 1, .position = {0, Number(-i) / 10, 0}});
    scene.rows.push_back(rod(particle - 1, particle, "0.1"));
  }
  const Run run = study.run(scene, 20);
  const Frame& end = run.frames.back();
  const std::int64_t iterations =
      (scene.solver.iterations + scene.solver.velocity_iterations) * run.substeps_to(end);
  const Bound settled =
      Bound{2 * 190 * pow(cos(Precise::pi() / (2 * kLinks)), iterations), "N",
            "the start's ringing: under twice the weight, times cos(π/38) for each iteration"} +
      run.force_rounding(kLinks);
  study.near({"top", "The top link carries 190 N."}, -end.row_forces[0], 190, settled);
  Samples weights;
  for (int below = kLinks; below > 0; --below) weights.emplace_back(-10 * below);
  study.at_most({"links", "Each link carries the weight below it."},
                largest_difference(end.row_forces, weights), settled);
}

const Vector kAnchorA{"0.3", "0.1", "-0.2"};
const Vector kAnchorB{"-0.2", "0.25", "0.1"};

Scene free_boxes() {
  Scene scene{.solver = {.duration = "0.25"}};
  scene.add({.name = "a",
             .mass = 1,
             .velocity = {"0.2", "-0.1", "0.3"},
             .orientation = {9, 1, -2, 3},
             .angular_velocity = {1, -2, "0.5"},
             .inertia = box_inertia(1, {1, "0.8", "0.6"})});
  scene.add({.name = "b",
             .mass = 3,
             .position = {"1.2", "0.3", "-0.4"},
             .velocity = {"-0.3", "0.4", "0.1"},
             .orientation = {8, -1, 2, 1},
             .angular_velocity = {-1, "0.5", 2},
             .inertia = box_inertia(3, {"0.5", "0.9", "0.7"})});
  return scene;
}

void join(Scene& scene, Row row) {
  row.body_a = 1;
  row.body_b = 2;
  if (row.kind != RowKind::angular) {
    row.anchor_a = kAnchorA;
    row.anchor_b = kAnchorB;
  }
  scene.rows.push_back(std::move(row));
}

Samples reported_forces(const Run& run) {
  Samples forces;
  for (const Frame& frame : run.frames) {
    forces.insert(forces.end(), frame.row_forces.begin(), frame.row_forces.end());
    for (const JointState& hinge : frame.joints)
      forces.insert(forces.end(), {hinge.force, hinge.torque});
  }
  return forces;
}

Run run_as_closed_system(Study& study, const Scene& scene) {
  const Study::Pair pair = study.run_both(scene);
  const Run& run = pair.subject;
  study.at_most({"momentum", "Momentum is kept."}, momentum_drift(run), run.momentum_rounding());
  study.at_most({"forces", "The reported forces are those of the scheme written independently."},
                largest_difference(reported_forces(run), reported_forces(pair.oracle)),
                against_oracle(run.force_rounding(run.mechanics().total_mass())));
  return run;
}

void bounces_as_closed_system(Study& study, const Scene& scene) {
  study.holds({"bounces", "A bounce is among what is compared."},
              run_as_closed_system(study, scene).frames.back().events.count > 0,
              "the bodies are sent against a limit with restitution");
}

/// A quantity of the whole scene tends to stay as it started.
void tends_to_keep(Study& study, const Claim& claim, const Scene& scene, const std::string& unit,
                   const std::function<PreciseVector(const Mechanics&, const Frame&)>& quantity) {
  study.converges({.claim = claim,
                   .scene = scene,
                   .substeps = {4, 8, 16},
                   .error =
                       [&](const Run& run) {
                         return norm(quantity(run.mechanics(), run.frames.back()) -
                                     quantity(run.mechanics(), run.frames.front()));
                       },
                   .unit = unit,
                   .omega = 10});  // above the springs' frequencies and the bodies' spins
}

void keeps_angular_momentum(Study& study, const Scene& scene) {
  tends_to_keep(study, {"angular-momentum", "Angular momentum tends to be kept."}, scene, "kg·m²/s",
                &Mechanics::angular_momentum);
}

// Energy is kept only if each Jacobian is the gradient of its row's error.
void sprung_pair(Study& study) {
  Scene scene = free_boxes();
  join(scene, {.axis = {1, 2, -2}, .drive = {.model = RowModel::force_spring, .stiffness = 12}});
  join(scene, {.kind = RowKind::distance,
               .drive = {.model = RowModel::force_based, .target = 1, .stiffness = 15}});
  tends_to_keep(study, {"energy", "With no damping, energy tends to be kept."}, scene, "J",
                [](const Mechanics& mechanics, const Frame& frame) {
                  return PreciseVector{mechanics.energy(frame), 0, 0};
                });
  keeps_angular_momentum(study, scene);
  run_as_closed_system(study, scene);
}

void mixed_pair(Study& study) {
  Scene scene = free_boxes();
  scene.solver.duration = "0.5";
  scene.solver.velocity_iterations = 2;
  const auto spring = [](RowModel model, const Number& stiffness, const Number& damping) {
    return Drive{model, "0.1", "-0.2", stiffness, damping, -3, 2};
  };
  join(scene, {.axis = {0, -1, -1},
               .drive = {.target = "0.6", .max_force = 0},
               .restitution = "0.6",
               .bounce_threshold = "0.1",
               .hint = RowHint::inequality});
  join(scene, {.kind = RowKind::distance, .drive = {.target = "0.7"}, .hint = RowHint::equality});
  join(scene,
       {.kind = RowKind::angular, .axis = {1, 2, 2}, .drive = motor(1), .hint = RowHint::equality});
  join(scene, {.axis = {2, -1, 0}, .drive = spring(RowModel::acceleration_spring, 30, 1)});
  join(scene, {.axis = {0, 3, -1}, .drive = spring(RowModel::velocity_based, "1e-4", "0.01")});
  join(scene, {.kind = RowKind::angular,
               .axis = {3, 0, -1},
               .drive = spring(RowModel::acceleration_based, 20, 2),
               .hint = RowHint::drive});
  bounces_as_closed_system(study, scene);
}

void hinged_pair(Study& study) {
  Scene scene = free_boxes();
  Body& a = scene.bodies[1];
  Body& b = scene.bodies[2];
  // b is placed so that the anchors start together, and both turn as one body.
  const PreciseVector offset = rotate(precise(a.orientation), precise(kAnchorA)) -
                               rotate(precise(b.orientation), precise(kAnchorB));
  for (std::size_t i = 0; i < 3; ++i) b.position[i] = Number::from_precise(offset[i]);
  b.angular_velocity = a.angular_velocity;
  b.velocity = a.velocity + cross(a.angular_velocity, b.position);
  scene.joints.push_back(
      {.body_a = 1,
       .body_b = 2,
       .anchor_a = kAnchorA,
       .anchor_b = kAnchorB,
       .axis = {2, -1, 3},
       .drive = Drive{.model = RowModel::force_spring, .target = 1, .stiffness = 2}});
  keeps_angular_momentum(study, scene);

  scene.joints[0].min = "-0.1";
  scene.joints[0].max = "0.1";
  scene.joints[0].restitution = "0.7";
  bounces_as_closed_system(study, scene);
}

}  // namespace

Family linked_row_cases() {
  return {
      {"pendulum",
       "A rigid pendulum reaches its known position.",
       rod_pendulum,
       citation::kRows,
       {promise::kCurvedRow}},
      {"chain",
       "A hanging chain of 20 particles carries its weight.",
       rod_chain,
       citation::kRows,
       {promise::kRowForces}},
      {"sprung-pair", "Spring rows join two tumbling bodies, off centre.", sprung_pair,
       citation::kRows},
      {"mixed-pair", "Hard, bouncing and limited rows join two tumbling bodies.", mixed_pair,
       citation::kRows},
      {"hinged-pair", "A driven hinge joins two tumbling bodies.", hinged_pair, citation::kRows}};
}

}  // namespace validation
