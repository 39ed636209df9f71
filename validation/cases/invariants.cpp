// Family `invariants`: what must not matter, and what must not change.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/scenes.hpp"
#include "cases/symmetries.hpp"
#include "cases/theory.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

void far_away(Study& study) {
  study.require_fixed("only fixed point has the same step everywhere");
  const Run here = study.run(medley());
  const Scene spring = standard_spring("0.1").scene();
  const Trajectory double_here = record(kDoubleSolver, spring);
  for (const char* distance : {"1e9", "1e15"}) {
    const Vector by{distance, -Number(distance), distance};
    const auto back = [&](const Frame& frame) { return moved_back(frame, by); };
    study.at_most(
        {fmt::format("by-{}", distance),
         fmt::format("Moved by {} m along each axis, every bit of the motion is the same.",
                     distance)},
        largest_state_difference(here, study.run(moved(medley(), by)), back),
        no_difference("forces see only differences, and those are exact"));

    Trajectory double_there = record(kDoubleSolver, moved(spring, by));
    for (Frame& frame : double_there.frames) frame = back(frame);
    study.info(
        {fmt::format("double-at-{}", distance),
         fmt::format(
             "For comparison: at {} m, double changes the standard spring's 0.1 m motion by this.",
             distance)},
        largest(gaps(double_here, double_there)).size,
        {.unit = "m",
         .basis = "a double's step there is 2⁻⁵² of the distance",
         .kind = Kind::behaviour});
  }
}

void in_a_mirror(Study& study) {
  for (const Method method : {Method::xpbd, Method::symmetric}) {
    // A mirror rewinds the surface's triangles, which changes the order of their corners.
    Scene scene = with_method(medley(), method);
    scene.deformables[0].contact = ContactMode::particles;
    scene.bodies.back().radius = "0.3";
    const Run run = study.run(scene);
    study.at_most({std::string(method_name(method)),
                   fmt::format("Under {}, a mirrored scene gives exactly the mirrored motion.",
                               method_name(method))},
                  largest_state_difference(run, study.run_alone(mirrored(scene)), mirrored_frame),
                  no_difference("every rounding treats the two signs alike"));
    study.holds({std::string(method_name(method)) + "-contact", "That motion includes a contact."},
                run.frames.back().events.count > 0, "the ball's path meets a corner");
  }
}

void momentum(Study& study) {
  study.converges(
      {.claim = {"angular",
                 "A spring's forces lie along one line, so angular momentum tends to a constant."},
       .scene = tumbling_pair(1),
       .substeps = {4, 8, 16},
       .error = angular_momentum_change,
       .unit = "kg·m²/s",
       .omega = 8});
  for (const Method method : {Method::xpbd, Method::symmetric}) {
    Scene scene = with_method(medley(), method);
    scene.solver.gravity = {};
    scene.kicks.clear();
    scene.bodies[3].kind = BodyKind::dynamic;
    scene.bodies[3].mass = 7;
    const Run run = study.run(scene);
    study.at_most(
        {std::string(method_name(method)),
         fmt::format(
             "Under {}, springs, tetrahedra and contacts leave the total momentum as it was.",
             method_name(method))},
        momentum_drift(run), run.momentum_rounding());
  }
}

// The medley's rigid part, clamped, with nothing outside it to take up momentum.
void under_higher_order(Study& study, Method method) {
  Scene scene = with_method(medley(), method);
  scene.deformables.clear();
  scene.springs[0] = damped_clamps().springs[0];
  scene.bodies[3].kind = BodyKind::dynamic;
  scene.bodies[3].mass = 7;
  scene.solver.substeps = 2;
  const Run run = study.run(scene);
  const Mechanics& mechanics = run.mechanics();
  const PreciseVector given =
      mechanics.total_mass() * run.frames.back().time * precise(scene.solver.gravity) +
      precise(scene.kicks[0].impulse);
  study.at_most(
      {"momentum", "Momentum changes only by gravity and the kick."},
      norm(mechanics.momentum(run.frames.back()) - mechanics.momentum(run.frames.front()) - given),
      run.momentum_rounding());
  study.at_most({"mirror", "A mirrored scene gives exactly the mirrored motion."},
                largest_state_difference(run, study.run_alone(mirrored(scene)), mirrored_frame),
                no_difference("every rounding treats the two signs alike"));

  Scene recut = with_substeps(scene, 1);
  recut.solver.dt = scene.solver.substep();
  recut.solver.iterations = 9;
  study.at_most(
      {"equal-h", "Only the substep's length counts: not the frames, nor the iterations."},
      state_difference(run.frames.back(), study.run_alone(recut).frames.back()),
      same_bits(study, run, "the arithmetic is the same"));

  study.require_fixed("only fixed point has the same step everywhere");
  const Vector by{"1e15", "-1e15", "1e15"};
  study.at_most(
      {"far-away", "Moved by 1e15 m along each axis, every bit of the motion is the same."},
      largest_state_difference(run, study.run_alone(moved(scene, by)),
                               [&](const Frame& frame) { return moved_back(frame, by); }),
      no_difference("forces see only differences, and those are exact"));
}

}  // namespace

Family invariant_cases() {
  return {{"far-away",
           "Where a scene is changes no bit of its motion.",
           far_away,
           citation::kSymmetry,
           {promise::kTranslation}},
          {"mirror",
           "A mirrored scene gives mirrored bits.",
           in_a_mirror,
           citation::kSymmetry,
           {promise::kMirror}},
          {"momentum",
           "Internal forces conserve momentum.",
           momentum,
           citation::kMomentum,
           {promise::kMomentum}},
          {"sdirk2",
           "The same holds under sdirk2.",
           [](Study& study) { under_higher_order(study, Method::sdirk2); },
           citation::kSymmetry,
           {promise::kHigherOrderInvariants}},
          {"rk4",
           "The same holds under rk4.",
           [](Study& study) { under_higher_order(study, Method::rk4); },
           citation::kSymmetry,
           {promise::kHigherOrderInvariants}},
          {"radau",
           "The same holds under radau.",
           [](Study& study) { under_higher_order(study, Method::radau); },
           citation::kSymmetry,
           {promise::kTranslation, promise::kMirror, promise::kMomentum}}};
}

}  // namespace validation
