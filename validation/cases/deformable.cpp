// Family `deformable`: the particle–sphere rule, and a soft cube's simplest motions.

#include <fmt/format.h>

#include "cases/dice.hpp"
#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/scenes.hpp"

namespace validation {
namespace {

/// One substep of 0.1 s, in which a 1 kg particle reaches `arrival` beside a sphere of radius 1
/// that reaches the origin. The usual arrival is 0.2 deep along n = (0.6, 0.8, 0).
struct Meeting {
  BodyKind kind = BodyKind::fixed;
  Vector sphere_velocity;
  Vector arrival{"0.48", "0.64", 0};
  Vector velocity;
  bool pinned = false;

  [[nodiscard]] Scene scene() const {
    const Number h = "0.1";
    Scene made{.solver = {.dt = h, .duration = h, .substeps = 1}};
    made.add({.name = "ball",
              .kind = kind,
              .mass = kind == BodyKind::dynamic ? 3 : 0,
              .position = -(h * sphere_velocity),
              .velocity = sphere_velocity,
              .radius = 1});
    made.deformables.push_back({.name = "dust",
                                .mesh = {.nodes = {arrival - h * velocity}},
                                .velocity = pinned ? Vector() : velocity,
                                .mass_per_particle = 1});
    if (pinned)
      made.deformables[0].pins = {{.min = {-9, -9, -9}, .max = {9, 9, 9}, .velocity = velocity}};
    return made;
  }
};

struct Outcome {
  Vector position;
  Vector velocity;
  Vector sphere_position;
  Vector sphere_velocity;
};

void expect(Study& study, const Claim& claim, const Meeting& meeting, const Outcome& outcome) {
  const Run run = study.run(meeting.scene());
  Frame expected = run.frames.back();
  expected.particles[0][0] = {precise(outcome.position), precise(outcome.velocity)};
  expected.bodies[1].position = precise(outcome.sphere_position);
  expected.bodies[1].velocity = precise(outcome.sphere_velocity);
  study.at_most(claim, state_difference(run.frames.back(), expected),
                run.velocity_rounding().times(1, "m, m/s"));
}

void particle_rule(Study& study) {
  const Vector n{"0.6", "0.8", 0};
  const Vector across{"0.8", "-0.6", 1};
  const Vector inside = Number("0.8") * n;
  const auto times = [&](const char* share) { return Number(share) * n; };

  expect(study,
         {"static", "Against a static sphere it ends on the surface, with no approach speed."},
         {.velocity = -2 * n}, {.position = n});
  expect(study, {"no-friction", "It keeps its speed across the normal."},
         {.velocity = across - 2 * n}, {n, across});
  expect(study, {"no-added-speed", "Pushing it out adds no velocity."}, {}, {.position = n});
  expect(study, {"separating", "If it is already leaving, its velocity is left alone."},
         {.velocity = n}, {n, n});
  expect(study,
         {"kinematic", "A kinematic sphere gives it its own normal speed, and is not moved."},
         {.kind = BodyKind::kinematic, .sphere_velocity = across + 3 * n},
         {n, 3 * n, {}, across + 3 * n});
  expect(study,
         {"shared",
          "A dynamic sphere of three times its mass takes a quarter of the push and of the speed."},
         {.kind = BodyKind::dynamic, .velocity = -2 * n},
         {times("0.95"), times("-0.5"), times("-0.05"), times("-0.5")});
  expect(study, {"outside", "Outside the sphere nothing happens."},
         {.arrival = times("1.001"), .velocity = -n}, {times("1.001"), -n});
  expect(study, {"centre", "At the very centre it is left alone."},
         {.kind = BodyKind::dynamic, .arrival = {}}, {});
  expect(study, {"pinned", "A pinned particle is left alone, and so is the sphere."},
         {.kind = BodyKind::dynamic, .velocity = -n, .pinned = true}, {inside, -n});

  // The numbers are binary fractions, so that every solver has a depth of exactly zero.
  Scene touching = Meeting{.arrival = {0, "1.125", 0}}.scene();
  touching.solver.dt = touching.solver.duration = "0.125";
  touching.deformables[0].velocity = {0, -1, 0};
  const Run run = study.run(touching);
  study.near({"touching", "Exactly on the surface there is no contact yet."}, run.last("dust.vy"),
             -1, run.velocity_rounding());
}

void inelastic(Study& study) {
  Scene scene{.solver = {.duration = 1}};
  scene.add({.name = "ball",
             .mass = 3,
             .position = {"-0.9", 0, 0},
             .velocity = {2, 0, 0},
             .radius = "0.26"});
  scene.deformables.push_back({.name = "dust",
                               .mesh = {.nodes = {Vector()}},
                               .velocity = {-1, 0, 0},
                               .mass_per_particle = 1});
  const Run run = study.run(scene);
  study.near({"ball", "The ball ends at (m₁v₁ + m₂v₂)/(m₁ + m₂)."}, run.last("ball.vx"),
             Number("1.25"), run.constraint_velocity_rounding());
  study.near({"particle", "So does the particle."}, run.last("dust.vx"), Number("1.25"),
             run.constraint_velocity_rounding());
}

void two_way(Study& study) {
  Scene scene{.solver = {.duration = 1}};
  scene.add({.name = "ball",
             .mass = 2,
             .position = {"-0.83", "0.21", "0.17"},
             .velocity = {"1.5", 0, "0.1"},
             .radius = "0.3"});
  scene.deformables.push_back(soft_cube());
  scene.deformables[0].contact = ContactMode::particles;
  const Run run = study.run(scene);
  const Mechanics& mechanics = run.mechanics();
  const PreciseVector momentum{3, 0, Number("0.2")};
  study.holds({"hits", "The ball does hit the cube and set it moving."},
              run.frames.back().events.count > 0 && run.last("cube.vx") > 0,
              "its path meets a corner");
  study.at_most({"momentum", "Momentum is the same in every frame."},
                highest(run.each([&](const Frame& frame) {
                  return norm(mechanics.momentum(frame) - momentum);
                })),
                run.momentum_rounding());
  const PreciseVector start = mechanics.center_of_mass(run.frames.front());
  study.at_most(
      {"centre-of-mass", "Pushing them apart does not move their centre of mass off its line."},
      highest(run.each([&](const Frame& frame) {
        return norm(mechanics.center_of_mass(frame) - start - frame.time / 3 * momentum);
      })),
      run.position_rounding());
}

// Free particles, so that contacts are all that acts; many start deep inside the spheres.
void no_kinetic_energy(Study& study) {
  Dice dice(3);
  Scene scene{.solver = {.duration = "0.5", .substeps = 1}};
  for (int i = 0; i < 4; ++i) {
    scene.add({.name = fmt::format("ball{}", i),
               .mass = dice.magnitude(-1, 2),
               .position = dice.vector("0.7"),
               .velocity = dice.vector(2),
               .radius = "0.6"});
  }
  for (int i = 0; i < 40; ++i) {
    scene.deformables.push_back({.name = fmt::format("dust{}", i),
                                 .mesh = {.nodes = {dice.vector("0.7")}},
                                 .velocity = dice.vector(2),
                                 .mass_per_particle = dice.magnitude(-1, 1)});
  }
  const Run run = study.run(scene);
  const Samples energy = run.column("energy");
  study.holds({"contacts", "There are contacts, and they take energy away."},
              run.frames.back().events.count > 0 && energy.back() < energy.front(),
              "the spheres fill most of the space");
  study.not_above({"energy", "No substep ends with more kinetic energy than it began with."},
                  largest_rise(energy), 0, run.energy_rounding(energy.front()));
}

Scene cube_scene(const Settings& settings, const Deformable& cube) {
  return {.solver = settings, .deformables = {cube}};
}

void free_fall(Study& study) {
  const Number g = "9.81";
  const Scene scene = cube_scene({.duration = 1, .gravity = {0, -g, 0}}, soft_cube());
  study.converges({.claim = {"drop", "Its centre tends to fall by g t²/2."},
                   .scene = scene,
                   .substeps = {1, 2, 4},
                   .error = [&](const Run& run) { return abs(run.last("cube.y") + g / 2); },
                   .omega = 1,
                   .builds_up = false});
  const Run run = study.run(scene);
  study.follows(
      {"scheme", "At a given substep it falls by g t (t + h)/2, to rounding."}, run, "cube.y",
      [&](const Frame& frame) { return -g * frame.time * (frame.time + run.h()) / 2; },
      run.position_rounding());
  study.near({"shape", "Falling does not deform it."}, run.last("cube.volume"), Number("0.125"),
             run.position_rounding().times(1.5, "m³"));
}

void at_rest(Study& study) {
  Deformable cube = soft_cube();
  cube.position = {"0.1", "0.7", "-0.3"};
  cube.youngs_modulus = "1e9";
  const Run run = study.run(cube_scene({.duration = 2}, cube));
  study.at_most({"still", "No particle moves."},
                state_difference(run.frames.back(), run.frames.front()),
                same_bits(study, run, "the rest shape has no stress"));
}

void squashed(Study& study) {
  Deformable cube = soft_cube();
  cube.deformation = {{{1, 0, 0}, {0, "0.5", 0}, {0, 0, 1}}};
  cube.damping_factor = "0.8";
  const Run run = study.run(cube_scene({.duration = 4}, cube));
  const Bound left = Bound{0.25 * pow(cube.damping_factor, 120), "m",
                           "each frame keeps √0.8 of a vibration's 0.25 m, for 240 frames"} +
                     run.position_rounding();
  study.at_most({"shape", "Every distance between its corners returns."}, distortion(run), left);
  study.near({"volume", "So does its volume, the right way out."}, run.last("cube.volume"),
             Number("0.125"), left.times(1.5, "m³"));
}

void vibrating(Study& study) {
  Deformable cube = soft_cube();
  cube.deformation = {{{"1.1", "0.2", 0}, {0, "0.85", "0.1"}, {"-0.05", 0, 1}}};
  cube.angular_velocity = {1, 2, "0.5"};
  // A dilatational wave crosses it at √((λ + 2μ)/ρ) = 5.8 m/s, so it rings at up to about 40 rad/s.
  study.converges(
      {.claim = {"trajectory",
                 "Sheared, squeezed and spinning, it tends to the material's own motion."},
       .scene = cube_scene({.duration = "0.1"}, cube),
       .substeps = {32, 64, 128, 256},
       .omega = 40});
}

}  // namespace

Family deformable_cases() {
  return {
      {"particle-rule",
       "A particle meets a rigid sphere by each clause of the rule.",
       particle_rule,
       citation::kContactRule,
       {promise::kParticleRule}},
      {"inelastic",
       "After a head-on hit, both go on at one speed.",
       inelastic,
       citation::kMomentum,
       {promise::kInelasticContact}},
      {"two-way",
       "A ball and a soft cube exchange momentum, and lose none.",
       two_way,
       citation::kMomentum,
       {promise::kMomentum}},
      {"no-kinetic-energy",
       "A contact adds no kinetic energy.",
       no_kinetic_energy,
       citation::kPassivity,
       {promise::kInelasticContact}},
      {"free-fall",
       "A soft cube falls freely.",
       free_fall,
       citation::kNoStrain,
       {promise::kNoStrain}},
      {"at-rest",
       "A cube at rest stays still, however stiff.",
       at_rest,
       citation::kNoStrain,
       {promise::kNoStrain}},
      {"squashed",
       "A cube squashed to half its height recovers.",
       squashed,
       citation::kNeoHookean,
       {promise::kStableTetrahedron}},
      {"vibrating", "A vibrating cube follows its force law.", vibrating, citation::kNeoHookean}};
}

}  // namespace validation
