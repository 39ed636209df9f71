// Family `clamps`: each damper on its own, and dampers on a moving end.

#include "cases/clamp_checks.hpp"
#include "cases/families.hpp"

namespace validation {
namespace {

const Number kSlow = "1e-5";  // m/s: slow enough that the axis hardly turns
const Settings kBrief{.duration = "0.2"};

/// A scene in which one relative speed should go as e^(−rate t).
struct Decay {
  Claim claim;
  Scene scene;
  std::function<Precise(const Frame&)> speed;
  Precise rate;
};

// Each substep divides the speed by 1 + γ h, or multiplies it by 1 − γ h: the rate errs by γ² h/2.
void decays(Study& study, const Decay& decay) {
  const auto error = [&](const Run& run) {
    const Frame& last = run.frames.back();
    return abs(log(decay.speed(run.frames.front()) / decay.speed(last)) / last.time - decay.rate);
  };
  converges_by_each_method(study, {.claim = decay.claim,
                                   .scene = decay.scene,
                                   .substeps = {2, 8, 16},
                                   .error = error,
                                   .unit = "1/s",
                                   .omega = decay.rate,
                                   .builds_up = false,
                                   .floor = 1e-6});
}

/// A `base` of 2 kg at the origin and a `bob` of 1 kg above it, on a limp clamped spring of 2 m.
Scene limp_pair() {
  Scene scene = bob_on_a_stalk(kBrief, 0);
  scene.bodies[1].inertia = Vector{"0.25", "0.25", "0.25"};
  scene.springs[0].body_a = scene.add({.name = "base", .mass = 2, .inertia = Vector{4, 4, 4}});
  return scene;
}

constexpr std::size_t kBob = 1;
constexpr std::size_t kBase = 2;

PreciseVector relative_velocity(const Frame& frame) {
  return frame.bodies[kBob].velocity - frame.bodies[kBase].velocity;
}

/// The bob's speed across the axis, as the base sees it.
Precise speed_in_base_frame(const Frame& frame) {
  const PreciseVector d = frame.bodies[kBob].position - frame.bodies[kBase].position;
  const PreciseVector u = relative_velocity(frame) - cross(frame.bodies[kBase].angular_velocity, d);
  return norm(cross(u, d)) / norm(d);
}

Precise relative_spin(const Frame& frame) {
  return norm(frame.bodies[kBob].angular_velocity - frame.bodies[kBase].angular_velocity);
}

Precise relative_speed(const Frame& frame) { return norm(relative_velocity(frame)); }

void damper_rates(Study& study) {
  Scene axial = limp_pair();
  axial.springs[0].damping = 2;
  axial.bodies[kBob].velocity = {0, 1, 0};
  decays(study,
         {{"axial", "The axial damper's rate is c (1/m₁ + 1/m₂)."}, axial, relative_speed, 3});

  Scene isotropic = axial;
  isotropic.springs[0].isotropic_damper = true;
  isotropic.bodies[kBob].velocity = {2 * kSlow, kSlow, -kSlow};
  decays(study, {{"isotropic", "The isotropic damper has that rate in every direction."},
                 isotropic,
                 relative_speed,
                 3});

  Scene tangent = limp_pair();
  tangent.springs[0].clamp_damping = 2;
  tangent.bodies[kBob].velocity = {2 * kSlow, 0, -kSlow};
  decays(study, {{"tangent", "The tangent damper's rate is c (1/m₁ + 1/m₂ + L²/I)."},
                 tangent,
                 speed_in_base_frame,
                 5});

  Scene angular = limp_pair();
  angular.springs[0].clamp_angular_damping = 1;
  angular.bodies[kBob].angular_velocity = {1, 2, -2};
  const Precise angular_rate = 4.25;
  decays(study, {{"angular", "The angular damper's rate is c (1/I₁ + 1/I₂)."},
                 angular,
                 relative_spin,
                 angular_rate});
  angular.springs[0].clamp_b = Vector{0, -1, 0};
  decays(study, {{"angular-both", "With both ends clamped it is still one damper, not two."},
                 angular,
                 relative_spin,
                 angular_rate});
}

Scene with_kinematic_base(Scene scene, const Vector& velocity, const Vector& spin) {
  scene.bodies[kBase] = {
      .name = "base", .kind = BodyKind::kinematic, .velocity = velocity, .angular_velocity = spin};
  return scene;
}

// A solver that took a kinematic end as still would drag the bob back.
void carried_along(Study& study) {
  const Vector drift{3, -1, 2};
  Scene still = with_kinematic_base(limp_pair(), {}, {});
  still.bodies[kBob].velocity = {1, "0.5", 0};
  Spring& spring = still.springs[0];
  spring.anchor_b = {"0.1", "-0.2", 0};
  spring.stiffness = spring.clamp_torque = 10;
  spring.damping = spring.clamp_damping = spring.clamp_angular_damping = 1;
  spring.isotropic_damper = true;
  Scene moving = with_kinematic_base(still, drift, {});
  moving.bodies[kBob].velocity += drift;

  for (const Method method : kClampMethods) {
    const Run at_rest = study.run_alone(with_method(still, method));
    const Run run = study.run(with_method(moving, method));
    const Samples apart = run.each([&](const Frame& frame) {
      return norm(frame.bodies[kBob].position - frame.time * precise(drift) -
                  at_rest.frames.at(static_cast<std::size_t>(frame.index)).bodies[kBob].position);
    });
    study.at_most(
        under(method, {"carried", "A steady velocity of both ends changes nothing else."}),
        highest(apart), run.position_rounding().times(2, "m"));
  }
}

void moving_end(Study& study) {
  Scene scene = limp_pair();
  scene.springs[0].clamp_damping = 2;
  decays(study, {{"sliding", "A sliding base brings the bob to its own velocity, at the rate c/m."},
                 with_kinematic_base(scene, {kSlow, 0, kSlow}, {}),
                 speed_in_base_frame,
                 2});
  decays(study, {{"tilting", "A turning base brings the bob round with it, at the rate c/m."},
                 with_kinematic_base(scene, {}, {kSlow, 0, kSlow}),
                 speed_in_base_frame,
                 2});
  scene = limp_pair();
  scene.springs[0].clamp_angular_damping = 1;
  decays(study, {{"spinning", "A spinning base brings the bob to its own spin, at the rate c/I."},
                 with_kinematic_base(scene, {}, {0, 3, 0}),
                 relative_spin,
                 4});
  carried_along(study);
}

}  // namespace

Family clamp_damper_cases() {
  return {{"dampers",
           "Each damper slows its own motion at the rate of theory.",
           damper_rates,
           citation::kClampLaw,
           {promise::kClampDampers}},
          {"moving-end",
           "A moving kinematic end damps by relative velocity.",
           moving_end,
           citation::kClampLaw,
           {promise::kRelativeDamping}}};
}

}  // namespace validation
