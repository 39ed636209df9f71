// Family `clamps`: the forces of the law, and what they conserve.

#include "analysis/links.hpp"
#include "cases/clamp_checks.hpp"
#include "cases/families.hpp"
#include "cases/measures.hpp"

namespace validation {
namespace {

struct ClampLoad {
  PreciseVector force;
  PreciseVector torque;  ///< about the centre of mass
};

using Loads = std::vector<ClampLoad>;  ///< on each body; the world's is not looked at
using LoadTheory = std::function<Loads(const Scene&, const Frame&)>;

// By central differences, which at 50 digits are right to about 30.
Loads minus_energy_gradient(const Scene& scene, const Frame& frame) {
  const Precise step = 1e-16;
  const auto downhill = [&](std::size_t body, const PreciseVector& shift,
                            const PreciseVector& turn) {
    const auto energy = [&](const Precise& amount) {
      Frame moved = frame;
      BodyState& state = moved.bodies[body];
      const PreciseVector half = sin(amount / 2) * turn;
      state.position += amount * shift;
      state.orientation =
          Rotation<Precise>{sqrt(1 - dot(half, half)), half.x, half.y, half.z} * state.orientation;
      return elastic_energy(scene.springs[0], moved);
    };
    return (energy(-step) - energy(step)) / (2 * step);
  };
  Loads loads(frame.bodies.size());
  for (std::size_t body = 1; body < loads.size(); ++body) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      PreciseVector unit;
      unit[axis] = 1;
      loads[body].force[axis] = downhill(body, unit, {});
      loads[body].torque[axis] = downhill(body, {}, unit);
    }
  }
  return loads;
}

// The load that one substep from rest shows, less theory's. A torque counts at an arm of 1 m.
Precise load_error(const Run& run, const LoadTheory& theory) {
  const Loads expected = theory(*run.scene, run.frames.front());
  Precise worst;
  for (std::size_t i = 1; i < expected.size(); ++i) {
    const Body& body = run.scene->bodies[i];
    const BodyState& end = run.frames.back().bodies[i];
    const Rotation<Precise>& start = run.frames.front().bodies[i].orientation;
    PreciseVector spin = rotate(inverse(start), end.angular_velocity);
    for (std::size_t axis = 0; axis < 3; ++axis) spin[axis] *= body.inertia.value()[axis];
    worst = max(worst, norm(body.mass / run.h() * end.velocity - expected[i].force));
    worst = max(worst, norm(rotate(start, spin) / run.h() - expected[i].torque));
  }
  return worst;
}

Scene one_substep_from_rest(Scene scene, Method method, const Number& h) {
  scene.solver = {.dt = h, .duration = h, .substeps = 1, .method = method};
  for (Body& body : scene.bodies) body.velocity = body.angular_velocity = {};
  return scene;
}

// From rest, an implicit solve differs from the force only in its divisor and in the poses that
// the solves before it leave, and both of those go as h².
void has_loads(Study& study, const Claim& claim, const Scene& scene, const LoadTheory& theory) {
  const Run run = study.run(one_substep_from_rest(scene, Method::explicit_forces, "0.1"));
  study.at_most(under(Method::explicit_forces, claim), load_error(run, theory),
                run.force_rounding(run.mechanics().total_mass()) +
                    Bound{.value = 1e-30, .basis = "how well the expected loads are known"});

  const std::array<Number, 3> steps{"0.004", "0.002", "0.001"};
  const Bound next_term = softening_bound(one_substep_from_rest(scene, Method::xpbd, steps[1]));
  for (const Method method : kImplicitMethods) {
    std::vector<Level> levels;
    for (const Number& h : steps) {
      const Run oracle = study.run_both(one_substep_from_rest(scene, method, h)).oracle;
      levels.push_back({h, load_error(oracle, theory)});
    }
    study.order(under(method, claim), levels, 2,
                {2 * next_term.value / log(Precise(2)), "",
                 "the error is C h² (1 + ε), with ε up to the softening 4 h² κ tr W of two clamps"},
                "substep (s)", "error (N)");
  }
}

// The axis is y, so the clamp pushes the anchor with (κ/|d|) 0.6 = 3 N along x, and the stretch
// pulls it with 3 N along −y. At the arm (0.25, −0.5, 0) they give 1.5 − 0.75 N·m.
void off_centre(Study& study) {
  Scene scene;
  const std::size_t box = scene.add({.name = "box",
                                     .mass = 2,
                                     .position = {"-0.25", "2.5", 0},
                                     .inertia = box_inertia(2, {1, 1, 2})});
  scene.springs.push_back({.body_b = box,
                           .anchor_b = {"0.25", "-0.5", 0},
                           .rest_length = 1,
                           .stiffness = 3,
                           .clamp_a = Vector{3, 4, 0},
                           .clamp_torque = 10});
  const auto on_the_box = [](const ClampLoad& load) {
    return [load](const Scene&, const Frame&) { return Loads{{}, load}; };
  };
  has_loads(study, {"far-end", "The force on the free end turns the body by r × F."}, scene,
            on_the_box({{3, -3, 0}, {0, 0, 0.75}}));

  // Clamped on the box instead, the forces are the same and the clamp adds κ a × n = 6 N·m.
  scene.springs[0].clamp_a.reset();
  scene.springs[0].clamp_b = Vector{-3, -4, 0};
  has_loads(study, {"near-end", "On the clamped body, r × F adds to the clamp's own torque."},
            scene, on_the_box({{3, -3, 0}, {0, 0, 6.75}}));
}

const Settings kOneSecond{.duration = 1};

using Torque = std::function<PreciseVector(const Frame&)>;

PreciseVector no_torque(const Frame& /*frame*/) { return {}; }

// The change of angular momentum tends to the torque's integral, taken by Simpson's rule.
void gains_angular_momentum(Study& study, const Claim& claim, const Scene& scene,
                            const Torque& torque) {
  const auto error = [&](const Run& run) {
    const std::vector<Frame>& frames = run.frames;
    PreciseVector expected = run.mechanics().angular_momentum(frames[0]);
    Precise worst;
    for (std::size_t i = 2; i < frames.size(); i += 2) {
      expected +=
          run.dt() / 3 * (torque(frames[i - 2]) + 4 * torque(frames[i - 1]) + torque(frames[i]));
      worst = max(worst, norm(run.mechanics().angular_momentum(frames[i]) - expected));
    }
    return worst;
  };
  // The pair's fastest motion is the axial one, at under 6 rad/s; Simpson errs by (ω dt)⁴/180.
  const Precise omega = 6;
  converges_by_each_method(study, {.claim = claim,
                                   .scene = scene,
                                   .substeps = {2, 8, 16},
                                   .error = error,
                                   .unit = "kg·m²/s",
                                   .omega = omega,
                                   .floor = pow(omega * scene.solver.dt, 4) / 180});
}

void keeps_momentum(Study& study, const Scene& scene) {
  if (!study.solver().follows_scheme) return;
  for (const Method method : kClampMethods) {
    const Run run = study.run_alone(with_method(scene, method));
    study.at_most(under(method, {"momentum", "Momentum is conserved, to rounding."}),
                  momentum_drift(run), run.momentum_rounding());
  }
}

void conservation(Study& study) {
  converges_by_each_method(
      study, {.claim = {"energy", "With no damper, the drift of energy tends to zero."},
              .scene = clamped_pair(kOneSecond),
              .substeps = {2, 8, 16},
              .error =
                  [](const Run& run) {
                    const Samples energy = run.column("energy");
                    return highest(energy) - lowest(energy);
                  },
              .unit = "J",
              .omega = 6});

  Scene scene = clamped_pair(kOneSecond);
  scene.springs[0].damping = 1;
  scene.springs[0].clamp_damping = "0.3";
  scene.springs[0].clamp_angular_damping = "0.5";
  gains_angular_momentum(
      study,
      {"angular-momentum", "With the clamps' dampers, angular momentum's drift tends to zero."},
      scene, no_torque);
  keeps_momentum(study, scene);
}

// The torque κ a × n is no longer balanced by that of the force pair, d × f P a = −f |d| a × n.
void tangent_force(Study& study) {
  Scene scene = clamped_pair(kOneSecond);
  Spring& spring = scene.springs[0];
  const Number factor = 4;
  spring.clamp_force = factor;
  const auto torque = [&](const Frame& frame) {
    const auto clamp = [&](std::size_t body, const std::optional<Vector>& direction) {
      const PreciseVector local = precise(direction.value());
      return rotate(frame.bodies[body].orientation, local / norm(local));
    };
    const PreciseVector d = separation(spring, frame);
    return (spring.clamp_torque / norm(d) - factor) *
           cross(clamp(spring.body_a, spring.clamp_a) - clamp(spring.body_b, spring.clamp_b), d);
  };
  gains_angular_momentum(
      study, {"angular-momentum", "Each clamp creates angular momentum at (κ − f |d|) a × n."},
      scene, torque);
  keeps_momentum(study, scene);
}

void isotropic_damper(Study& study) {
  Scene scene = unclamped_pair(kOneSecond);
  Spring& spring = scene.springs[0];
  spring.damping = 1;
  gains_angular_momentum(
      study, {"axial", "With the axial damper, the drift of angular momentum tends to zero."},
      scene, no_torque);

  spring.isotropic_damper = true;
  const auto torque = [&](const Frame& frame) {
    const auto velocity = [&](std::size_t index, const Vector& anchor) {
      const BodyState& body = frame.bodies[index];
      return body.velocity +
             cross(body.angular_velocity, rotate(body.orientation, precise(anchor)));
    };
    const PreciseVector u =
        velocity(spring.body_b, spring.anchor_b) - velocity(spring.body_a, spring.anchor_a);
    return -spring.damping * cross(separation(spring, frame), u);
  };
  gains_angular_momentum(
      study, {"isotropic", "The isotropic damper changes angular momentum at −c d × u."}, scene,
      torque);
  keeps_momentum(study, scene);
}

}  // namespace

Family clamp_law_cases() {
  return {{"gradient",
           "A clamped spring's forces and torques are the gradient of its energy.",
           [](Study& study) {
             has_loads(study,
                       {"loads", "The force and torque on each body are minus the gradient."},
                       clamped_pair({}), minus_energy_gradient);
           },
           citation::kClampLaw,
           {promise::kClampGradient}},
          {"off-centre",
           "An off-centre force keeps its torque.",
           off_centre,
           citation::kClampLaw,
           {promise::kClampGradient}},
          {"conservation",
           "The law conserves momentum, angular momentum and energy.",
           conservation,
           citation::kClampLaw,
           {promise::kClampConservation}},
          {"tangent-force",
           "A tangent force factor creates angular momentum.",
           tangent_force,
           citation::kClampLaw,
           {promise::kClampConservation}},
          {"isotropic-damper",
           "The axial damper conserves angular momentum; the isotropic does not.",
           isotropic_damper,
           citation::kClampLaw,
           {promise::kClampConservation}}};
}

}  // namespace validation
