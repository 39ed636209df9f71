// Family `rows`: a hinge's drive, motor and limits, with nothing along the world's axes.

#include <fmt/format.h>

#include "analysis/links.hpp"
#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/row_scenes.hpp"
#include "cases/scenes.hpp"

namespace validation {
namespace {

constexpr std::size_t kDoor = 2;

/// A body of 1 kg on a static post. It turns about its own z, with its centre `arm` along its x.
struct Door {
  Number arm;
  Number moment = "0.01";  ///< about its centre
  Number spin;             ///< for a door with no arm
  Joint hinge;

  [[nodiscard]] Number moment_at_hinge() const { return moment + arm * arm; }

  [[nodiscard]] Scene scene(const Settings& settings) const {
    Scene made{.solver = settings};
    const Vector on_post{"0.1", "0.2", "-0.3"};
    const std::size_t post =
        made.add({.name = "post", .kind = BodyKind::fixed, .orientation = kPostTurn});
    made.add({.name = "door",
              .mass = 1,
              .position = rotate(kPostTurn, on_post) + in_world({arm, 0, 0}),
              .orientation = kPartTurn,
              .angular_velocity = in_world({0, 0, spin}),
              .inertia = Vector{moment * "1.5", moment * 2, moment}});
    Joint& joint = made.joints.emplace_back(hinge);
    joint.name = "hinge";
    joint.body_a = post;
    joint.body_b = kDoor;
    joint.anchor_a = on_post;
    joint.anchor_b = {-arm, 0, 0};
    joint.axis = in_post(in_world({0, 0, 1}));
    return made;
  }
};

Precise spin_in(const Frame& frame) {
  return dot(frame.bodies[kDoor].angular_velocity, precise(in_world({0, 0, 1})));
}

void angle_tends_to(Study& study, const Claim& claim, const Scene& scene, const Precise& rate,
                    const std::function<Precise(const Frame&)>& theory) {
  study.converges({.claim = claim,
                   .scene = scene,
                   .substeps = {2, 4, 8},
                   .error =
                       [&](const Run& run) {
                         return largest_difference(run.column("hinge.angle"), run.each(theory));
                       },
                   .unit = "rad",
                   .omega = rate});
}

void torsion_pendulum(Study& study, const Number& arm, const Number& figure) {
  const Number amplitude = "0.01";
  const Door door{
      .arm = arm,
      .hinge = {.drive =
                    Drive{.model = RowModel::force_spring, .target = amplitude, .stiffness = 10}}};
  const Precise omega = sqrt(10 / door.moment_at_hinge());
  const Scene scene = door.scene({.duration = "0.5"});
  angle_tends_to(study, {"angle", "It tends to swing at √(κ/(I + m r²))."}, scene, omega,
                 [&](const Frame& frame) { return amplitude * (1 - cos(omega * frame.time)); });
  const Run run = study.run(scene);
  study.near({"frequency", fmt::format("That is {} rad/s.", figure.text())},
             fit_mode(run.column("hinge.angle"), run.dt()).frequency, figure,
             Bound{pow(omega, 3) * square(run.h()) / 3, "rad/s",
                   "backward Euler rings at atan(ω h)/h, within ω³h²/3 of ω"} +
                 Bound{.value = square(omega * amplitude) * run.h(),
                       .basis = "the rate θ̇² h at which the scheme slows a body on a curve"} +
                 Bound{.value = 5e-6, .basis = "half of the figure's last digit"} +
                 angle_rounding(run, kDoor).times(omega / amplitude, "rad/s"));
}

void wheel_motor(Study& study) {
  const Door wheel{.hinge = {.drive = motor(20)}};
  const Run run =
      study.run(wheel.scene({.duration = "0.5", .substeps = 2, .gravity = {0, -kGravity, 0}}));
  const Precise turn = 2 * atan2(20 * run.h(), 2);
  study.follows(
      {"angle", "At its speed ω it turns by 2 atan(ω h/2) a substep, through ±π and on."}, run,
      "hinge.angle", [&](const Frame& frame) { return wrapped(run.substeps_to(frame) * turn); },
      angle_rounding(run, kDoor));
  study.near({"bearing", "The hinge reports the wheel's weight."}, run.last("hinge.force"),
             kGravity, run.constraint_force_rounding(1));
}

void door_motor(Study& study) {
  const Door door{.arm = "0.5", .hinge = {.drive = motor(10, "0.26")}};
  const Precise acceleration = Number("0.26") / door.moment_at_hinge();
  angle_tends_to(study, {"angle", "Under a torque limit it accelerates at τ/(I + m r²)."},
                 door.scene({.duration = "0.5"}), 2,  // the only rate is 1/T
                 [&](const Frame& frame) { return acceleration * square(frame.time) / 2; });
}

void servo(Study& study) {
  const Settings settings{.duration = "0.25", .substeps = 2};
  const auto rests_at = [&](const Claim& claim, const Joint& hinge, const Number& angle) {
    const Run run = study.run(Door{.hinge = hinge}.scene(settings));
    study.near(claim, run.last("hinge.angle"), angle, angle_rounding(run, kDoor));
    study.near({claim.name + "-speed", "It has no speed left."}, spin_in(run.frames.back()), 0,
               spin_rounding(run, kDoor));
  };
  rests_at({"target", "A hard drive holds its angle."}, {.drive = Drive{.target = -2}}, -2);
  rests_at({"stalled", "A motor stalls against a limit."}, {.max = "0.3", .drive = motor(5, 1)},
           "0.3");
}

// It meets the upper limit at 0.075 s and the lower at 0.325 s.
void rebounds(Study& study) {
  const Door wheel{.spin = 4, .hinge = {.min = "-0.2", .max = "0.3", .restitution = "0.5"}};
  const Run run = study.run(wheel.scene({.duration = "0.5", .substeps = 2}));
  study.near({"upper", "It leaves the upper limit at e times its speed."},
             spin_in(run.frame_at("0.2")), -2, spin_rounding(run, kDoor));
  study.near({"lower", "It leaves the lower limit at e times that."}, spin_in(run.frames.back()), 1,
             spin_rounding(run, kDoor));
  const Samples angles = run.column("hinge.angle");
  study.not_above({"within", "It passes neither."},
                  max(highest(angles) - Number("0.3"), Number("-0.2") - lowest(angles)), 0,
                  angle_rounding(run, kDoor));
}

// The limit alone sees the moment I about the centre, so an iteration leaves m r²/(I + m r²).
void trapdoor(Study& study) {
  constexpr int kIterations = 64;
  for (const int sign : {1, -1}) {
    Door door{.arm = "0.5", .moment = "0.25"};
    (sign > 0 ? door.hinge.min : door.hinge.max) = 0;
    const Run run = study.run(door.scene({.duration = "1/60",
                                          .substeps = 1,
                                          .iterations = kIterations,
                                          .gravity = in_world({0, -sign * kGravity, 0})}));
    const Bound bound =
        Bound{kGravity * pow(square(door.arm) / door.moment_at_hinge(), kIterations), "N",
              "the weight, times m r²/(I + m r²) for each iteration"} +
        run.force_rounding(1);
    const std::string name = sign > 0 ? "lower" : "upper";
    study.near({name + "-torque", "The limit reports the torque m g r."}, run.last("hinge.torque"),
               sign * kGravity * door.arm, bound.times(door.arm, "N·m"));
    study.near({name + "-force", "The hinge reports the weight."}, run.last("hinge.force"),
               kGravity, bound);
  }
}

}  // namespace

Family hinge_cases() {
  return {{"torsion-arm-0.5",
           "A torsion spring feels a mass 0.5 m off its axis.",
           [](Study& study) { torsion_pendulum(study, "0.5", "6.20174"); },
           citation::kRows,
           {promise::kHinge}},
          {"torsion-arm-1",
           "A torsion spring feels a mass 1 m off its axis.",
           [](Study& study) { torsion_pendulum(study, 1, "3.14658"); },
           citation::kRows,
           {promise::kHinge}},
          {"hinge-motor",
           "A hinge's motor reaches its speed.",
           wheel_motor,
           citation::kRows,
           {promise::kHinge}},
          {"hinge-torque-limit",
           "A hinge's motor keeps to its torque limit.",
           door_motor,
           citation::kRows,
           {promise::kHinge}},
          {"hinge-servo",
           "A hinge's drive stops at its target, or at a limit.",
           servo,
           citation::kRows,
           {promise::kHinge}},
          {"hinge-rebounds",
           "A hinge bounces between its limits.",
           rebounds,
           citation::kRows,
           {promise::kHinge}},
          {"trapdoor",
           "A door lies on its hinge's limit.",
           trapdoor,
           citation::kRows,
           {promise::kHinge}}};
}

}  // namespace validation
