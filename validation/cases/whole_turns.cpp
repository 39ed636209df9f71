// Family `rows`: angles beyond half a turn.

#include "analysis/links.hpp"
#include "cases/families.hpp"
#include "cases/row_scenes.hpp"

namespace validation {
namespace {

constexpr std::size_t kWheel = 1;

/// A wheel of 0.1 kg·m² about every axis, at the origin.
Body free_wheel(std::string name, const Number& spin, const Number& torque = 0) {
  return {.name = std::move(name),
          .mass = 1,
          .angular_velocity = {0, 0, spin},
          .inertia = Vector{"0.1", "0.1", "0.1"},
          .torque = {0, 0, torque}};
}

/// Its turn about z is held by an angular row, or else by the drive of a hinge.
Scene held_wheel(const Settings& settings, const Body& wheel, const Drive& drive, bool by_row) {
  Scene scene{.solver = settings};
  scene.add(wheel);
  scene.joints.push_back({.name = "hinge", .body_b = kWheel, .axis = {0, 0, 1}});
  if (by_row) {
    scene.rows.push_back(
        {.body_b = kWheel, .kind = RowKind::angular, .axis = {0, 0, 1}, .drive = drive});
  } else {
    scene.joints[0].drive = drive;
  }
  return scene;
}

/// The wheel's angle in each frame, from its orientations alone and not from any solver's count.
/// It must turn by under half a turn a frame.
Samples unwound_angles(const Run& run) {
  Samples angles;
  Precise angle;
  for (const Frame& frame : run.frames) {
    const Rotation<Precise>& q = frame.bodies[kWheel].orientation;
    angle += wrapped(2 * atan2(q.z, q.w) - angle);
    angles.push_back(angle);
  }
  return angles;
}

// It lands with an error of h³ω³/12, which the next substep removes.
void wide_limit(Study& study) {
  for (const int stop : {-4, 20}) {
    Drive drive{.target = stop};
    (stop < 0 ? drive.min_force : drive.max_force) = 0;
    const Number torque = Number(stop) / 20;  // which takes it there in 2 s
    const Run run = study.run(held_wheel({.duration = "2.25", .substeps = 2},
                                         free_wheel("wheel", 0, torque), drive, true));
    const Samples angles = unwound_angles(run);
    const std::string name = stop < 0 ? "lower" : "upper";

    constexpr std::size_t kLastFreeFrame = 114;
    Precise flight;
    for (std::int64_t i = 1; i <= run.substeps_to(run.frames[kLastFreeFrame]); ++i)
      flight += 2 * atan2(i * square(run.h()) * torque * 10, 2);
    study.near({name + "-flight", "Until the stop it turns as if there were none."},
               angles[kLastFreeFrame], flight, angle_rounding(run, kWheel));
    study.near({name + "-rest", "It comes to rest at the stop, whole turns included."},
               angles.back(), stop, angle_rounding(run, kWheel));
  }
}

// The error after the leading one comes from turning by 2 atan(θ̇ h/2), and is θ̇ h of it at most,
// with θ̇ up to 20 rad/s. What builds up with time is ω² T h/2 of it, a seventh of that.
void wound_spring(Study& study) {
  constexpr int kTarget = 10;
  constexpr int kOmega = 2;
  const Drive spring{.model = RowModel::force_spring, .target = kTarget, .stiffness = "0.4"};
  for (const bool by_row : {true, false}) {
    const std::string name = by_row ? "row" : "drive";
    const Scene scene = held_wheel({.duration = "1.5"}, free_wheel("wheel", 0), spring, by_row);
    const auto converges = [&](const Claim& claim, const std::string& unit, const auto& error) {
      study.converges({.claim = claim,
                       .scene = scene,
                       .substeps = {2, 4, 8},
                       .error = error,
                       .unit = unit,
                       .omega = kOmega * kTarget,
                       .builds_up = false,
                       .oracle_levels = 1});
    };
    converges({name, "Wound by 10 rad, it tends to swing through three turns as 10 (1 − cos ω t)."},
              "rad", [&](const Run& run) {
                return largest_difference(unwound_angles(run), run.each([&](const Frame& frame) {
                  return kTarget * (1 - cos(kOmega * frame.time));
                }));
              });
    converges({name + "-energy", "Its energy tends to stay at ½ κ θ₀², which is 20 J."}, "J",
              [&](const Run& run) {
                return largest_difference(
                    run.each([&](const Frame& frame) { return run.mechanics().energy(frame); }),
                    run.each([](const Frame&) { return Precise(20); }));
              });
  }
}

// A substep is a frame here, so that no turn goes unseen. An error e leaves e − 2 atan(e/2).
void far_target(Study& study) {
  for (const bool by_row : {true, false}) {
    const Run run = study.run(held_wheel({.duration = "0.5", .substeps = 1}, free_wheel("wheel", 0),
                                         {.target = -50}, by_row));
    study.near({by_row ? "row" : "drive", "A hard target at −50 rad is reached by eight turns."},
               unwound_angles(run).back(), -50, angle_rounding(run, kWheel));
  }
}

void spins_away(Study& study) {
  Scene scene{.solver = {.duration = 1, .substeps = 2}};
  scene.add(free_wheel("wheel", 20));
  scene.joints.push_back({.body_b = kWheel, .axis = {0, 0, 1}, .min = -1});
  scene.rows.push_back({.body_b = kWheel,
                        .kind = RowKind::angular,
                        .axis = {0, 0, 1},
                        .drive = {.target = "-0.5", .min_force = 0}});
  const Run run = study.run(scene);
  study.near({"angle", "A wheel that leaves a hinge's limit and a row's meets neither again."},
             unwound_angles(run).back(),
             run.substeps_to(run.frames.back()) * 2 * atan2(20 * run.h(), 2),
             angle_rounding(run, kWheel));
}

}  // namespace

Family whole_turn_cases() {
  return {{"wide-limit",
           "A limit beyond half a turn stops a wheel there, and no sooner.",
           wide_limit,
           citation::kRows,
           {promise::kWholeTurns}},
          {"wound-spring",
           "A torsion spring can be wound through many turns.",
           wound_spring,
           citation::kRows,
           {promise::kWholeTurns}},
          {"far-target",
           "A hard angular target can be many turns away.",
           far_target,
           citation::kRows,
           {promise::kWholeTurns}},
          {"spins-away",
           "A limit on one side leaves the other free for ever.",
           spins_away,
           citation::kRows,
           {promise::kWholeTurns}}};
}

}  // namespace validation
