// Family `oscillation`: pendulums, chains and bodies that turn.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/scenes.hpp"
#include "cases/theory.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

const std::vector<int> kSubsteps{8, 16, 32, 64};

// At this stiffness the rod stretches by 1e-9 of its length, far below the error that is measured.
void swinging_pendulum(Study& study) {
  Scene scene{.solver = {.duration = 2, .gravity = {0, "-9.81", 0}}};
  const std::size_t bob = scene.add({.name = "bob", .mass = 1, .position = {"0.8", "-0.6", 0}});
  scene.springs.push_back({.body_b = bob, .rest_length = 1, .stiffness = "1e10", .damping = 1000});
  const Precise period = pendulum_period(1, Number("9.81"), atan2(4, 3));
  study.converges(
      {.claim = {"period", "From 53° its period tends to the elliptic one, 5.7% above 2π √(L/g)."},
       .scene = scene,
       .substeps = kSubsteps,
       .error =
           [&](const Run& run) {
             const Samples lowest_points = zero_crossings(run.column("bob.x"), run.dt());
             return abs(2 * (lowest_points.at(1) - lowest_points.at(0)) - period);
           },
       .unit = "s",
       .omega = 2 * sqrt(Precise(9.81)),  // the rod's load goes at twice the swing's rate
       .floor = 1e-6});
}

void ringing_chain(Study& study) {
  constexpr int kMasses = 5;
  for (const auto& entry :
       {std::pair(1, Method::xpbd), std::pair(3, Method::symmetric), std::pair(5, Method::xpbd)}) {
    const ChainMode mode = chain_mode(kMasses, 2, 50, entry.first);
    Scene scene{.solver = {.duration = 1, .method = entry.second}};
    for (std::size_t i = 1; i <= kMasses; ++i) {
      scene.add({.name = fmt::format("link{}", i),
                 .mass = 2,
                 .position = {Number::from_precise(i + mode.shape[i - 1] / 10), 0, 0}});
      scene.springs.push_back({.body_a = i - 1, .body_b = i, .rest_length = 1, .stiffness = 50});
    }
    const auto error = [&](const Run& run) {
      return highest(run.each([&](const Frame& frame) {
        Precise worst;
        for (std::size_t i = 1; i <= kMasses; ++i) {
          worst = max(worst, abs(frame.bodies[i].position.x - i -
                                 mode.shape[i - 1] / 10 * cos(mode.omega * frame.time)));
        }
        return worst;
      }));
    };
    study.converges(
        {.claim = {fmt::format("mode-{}", entry.first),
                   fmt::format("Under {}, mode {} keeps its shape and rings at {} rad/s.",
                               method_name(entry.second), entry.first, mode.omega.general(4))},
         .scene = scene,
         .substeps = {4, 8, 16, 32},
         .error = error,
         .omega = 10});
  }
}

// Pulled sideways by a small s at a height r, the anchor has 1/m_eff = 1/m + r²/I, and the body
// turns by −r m_eff/I times the anchor's travel. What is left out is of relative size (s/r)².
void rocking(Study& study) {
  const Oscillator anchor{.mass = "1/3", .stiffness = 12, .offset = "1e-4"};
  Scene scene{.solver = {.duration = 2}};
  const std::size_t box = scene.add({.name = "box",
                                     .mass = 1,
                                     .position = {anchor.offset, 0, 0},
                                     .inertia = Vector{"0.2", "0.15", "0.125"}});
  scene.springs.push_back({.body_b = box,
                           .anchor_a = {0, "0.5", 0},
                           .anchor_b = {0, "0.5", 0},
                           .stiffness = anchor.stiffness});
  const auto error = [&](const Run& run) {
    return highest(run.each([&](const Frame& frame) {
      const Precise angle =
          2 * atan2(frame.bodies[box].orientation.z, frame.bodies[box].orientation.w);
      return abs(angle + Number("4/3") * (anchor.exact(frame.time).position - anchor.offset));
    }));
  };
  study.converges({.claim = {"angle", "The body rocks by the angle that the torque r × F gives."},
                   .scene = scene,
                   .substeps = kSubsteps,
                   .error = error,
                   .unit = "rad",
                   .omega = anchor.omega()});
}

void tumbling_on_a_spring(Study& study) {
  for (const Method method : {Method::xpbd, Method::symmetric}) {
    for (const int length : {0, 1}) {
      study.converges(
          {.claim =
               {fmt::format("{}-length-{}", method_name(method), length),
                fmt::format(
                    "Under {}, with rest length {}, both bodies tend to the force law's motion.",
                    method_name(method), length)},
           .scene = with_method(tumbling_pair(length), method),
           .substeps = {4, 8, 16},
           .omega = 8});
    }
  }
}

void free_tumbling(Study& study) {
  const Vector inertia{1, 2, 3};
  const Vector spin{"0.3", 3, "0.2"};  // near the middle axis, so that it flips over
  Scene scene{.solver = {.duration = 3}};
  const std::size_t top =
      scene.add({.name = "top", .mass = 5, .angular_velocity = spin, .inertia = inertia});
  const auto spin_error = [&](const Run& run) {
    return highest(run.each([&](const Frame& frame) {
      const BodyState& body = frame.bodies[top];
      return norm(rotate(inverse(body.orientation), body.angular_velocity) -
                  free_spin(precise(inertia), precise(spin), frame.time));
    }));
  };
  study.converges({.claim = {"spin", "Its spin tends to Jacobi's solution of Euler's equations."},
                   .scene = scene,
                   .substeps = {4, 8, 16},
                   .error = spin_error,
                   .unit = "rad/s",
                   .omega = 6});
  study.converges(
      {.claim = {"angular-momentum", "Its angular momentum in the world tends to a constant."},
       .scene = scene,
       .substeps = {4, 8, 16},
       .error = angular_momentum_change,
       .unit = "kg·m²/s",
       .omega = 6});

  scene.bodies[top].angular_velocity = {30, 300, 20};
  scene.solver = {.duration = "0.25", .substeps = 1};
  const Run run = study.run(scene);
  const Samples energy = run.column("energy");
  study.not_above({"energy", "Even at five radians a substep, the gyroscopic term adds no energy."},
                  largest_rise(energy), 0, run.energy_rounding(energy.front()));
}

void driven(Study& study) {
  Scene scene{.solver = {.duration = 1}};
  const std::size_t ball = scene.add({.name = "ball",
                                      .mass = 4,
                                      .orientation = {2, 1, 0, 1},
                                      .inertia = Vector{2, 2, 2},
                                      .force = {0, 6, 0},
                                      .torque = {3, 0, -1}});
  const std::size_t wheel = scene.add({.name = "wheel",
                                       .kind = BodyKind::kinematic,
                                       .velocity = {1, 0, 0},
                                       .angular_velocity = {0, 0, 2}});
  scene.solver.gravity = {0, 0, -1};
  const Run run = study.run(scene);
  const Frame& end = run.frames.back();
  study.at_most({"force", "A steady force and gravity give the velocity (g + f/m) t."},
                norm(end.bodies[ball].velocity - PreciseVector{0, 1.5, -1}),
                run.velocity_rounding(0));
  study.at_most({"torque", "A steady torque gives a sphere the spin τ t/I."},
                norm(end.bodies[ball].angular_velocity - PreciseVector{1.5, 0, -0.5}),
                run.velocity_rounding(0).times(1 / turning_radius(scene.bodies[ball]), "rad/s"));
  study.at_most({"kinematic-path", "A kinematic body keeps its velocity, gravity or not."},
                norm(end.bodies[wheel].position - PreciseVector{1, 0, 0}), run.position_rounding());
  study.near({"kinematic-turn", "It turns by 2 atan(ω h/2) each substep."},
             2 * atan2(end.bodies[wheel].orientation.z, end.bodies[wheel].orientation.w),
             2 * run.substeps_to(end) * atan2(run.h(), 1), run.position_rounding().times(1, "rad"));
}

void kicked(Study& study) {
  Scene scene{.solver = {.dt = "0.1", .duration = 1, .substeps = 4}};
  const std::size_t ball = scene.add({.name = "ball",
                                      .mass = 2,
                                      .orientation = {1, 0, 0, 1},
                                      .inertia = Vector{"0.5", "0.5", "0.5"}});
  const std::size_t dot = scene.add({.name = "dot", .mass = 1});
  scene.kicks = {{.body = ball, .time = "0.33", .impulse = {3, 0, 0}, .anchor = {"0.25", 0, 0}},
                 {.body = dot, .time = "0.5", .impulse = {1, 0, 0}}};
  const Run run = study.run(scene);
  study.near({"between-substeps",
              "A kick at 0.33 s gives the speed J/m from the next substep, at 0.35 s."},
             run.last("ball.x"), Number("0.975"), run.position_rounding());
  study.near({"on-a-substep", "A kick at the very start of a substep acts then."},
             run.last("dot.x"), Number("0.5"), run.position_rounding());
  study.near({"spin", "An anchor in the body's frame gives it the spin r × J/I."},
             run.last("ball.wz"), Number("-1.5"),
             run.velocity_rounding(0).times(1 / turning_radius(scene.bodies[ball]), "rad/s"));
}

}  // namespace

Family swinging_cases() {
  return {{"pendulum",
           "A spring with a rest length is free across its axis, and swings as a pendulum.",
           swinging_pendulum,
           "The period of a pendulum.",
           {promise::kRestLength}},
          {"chain",
           "A chain of springs rings in its normal modes.",
           ringing_chain,
           "The normal modes of a uniform chain.",
           {promise::kClosedForm}},
          {"off-centre",
           "An off-centre anchor exerts a torque.",
           rocking,
           citation::kNewton,
           {promise::kOffCentre}},
          {"tumbling-pair",
           "Two boxes tumble on a spring between off-centre anchors.",
           tumbling_on_a_spring,
           citation::kNewton,
           {promise::kOffCentre}},
          {"free-tumbling",
           "A free body tumbles as Euler's equations say.",
           free_tumbling,
           "Euler's equations for a free rigid body.",
           {promise::kEulersEquations}},
          {"driven",
           "Steady forces, torques and kinematic motion act as given.",
           driven,
           citation::kNewton,
           {promise::kLoads}},
          {"kicked",
           "A kick acts where and when it is given.",
           kicked,
           citation::kNewton,
           {promise::kLoads}}};
}

}  // namespace validation
