// Family `contact`: particles against each shape of collider, and friction.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/scenes.hpp"
#include "cases/soft_checks.hpp"
#include "methods/simulation.hpp"
#include "solvers/fixed_numbers.hpp"
#include "solvers/fixed_world.hpp"
#include "solvers/reference_model.hpp"
#include "wording.hpp"

namespace validation {
namespace {

const Number kMass = 2;

/// A point in a collider's frame, and the way out from it, worked out by hand.
struct Probe {
  Vector point;
  Number depth;   ///< 0 if it is outside
  Vector normal;  ///< of any length
};

// Each shape is tried in this pose, by particles that reach their probes in one substep.
const Vector kPlace{1, -2, "0.5"};
const Rotation<Number> kTurn{1, 2, 2, 4};
const Vector kVelocity{"0.3", -1, "0.2"};
const Number kFriction = "0.25";
const Number kSubstep = "0.01";

// The quaternion's length is 5, so a rational point stays rational.
Vector turned(const Vector& v) {
  return rotate(Rotation<Number>{kTurn.w / 5, kTurn.x / 5, kTurn.y / 5, kTurn.z / 5}, v);
}

Scene probing(const std::vector<Probe>& probes) {
  Deformable dust{.name = "dust", .velocity = turned(kVelocity), .mass_per_particle = kMass};
  for (const Probe& probe : probes)
    dust.mesh.nodes.push_back(kPlace + turned(probe.point - kSubstep * kVelocity));
  return {.solver = {.dt = kSubstep, .duration = kSubstep, .substeps = 1}, .deformables = {dust}};
}

// In the collider's frame: out along the normal, no approach, and Coulomb's law along the surface.
ParticleState after_contact(const Probe& probe) {
  ParticleState state{precise(probe.point), precise(kVelocity)};
  if (probe.depth == 0) return state;
  const PreciseVector n = precise(probe.normal) / norm(precise(probe.normal));
  state.position += probe.depth.to_precise() * n;
  const Precise approach = -dot(state.velocity, n);
  if (approach <= 0) return state;
  const PreciseVector sliding = state.velocity + approach * n;
  const PreciseVector friction = -min(kFriction * approach / norm(sliding), 1) * sliding;
  return {state.position + kSubstep.to_precise() * friction, sliding + friction};
}

void judge_probes(Study& study, const std::vector<Probe>& probes, const Run& run,
                  const std::string& prefix = "") {
  const Frame& frame = run.frames.back();
  const Rotation<Precise> back = inverse(precise(kTurn));
  Precise position_error;
  Precise velocity_error;
  PreciseVector impulse;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const ParticleState right = after_contact(probes[i]);
    const ParticleState& found = frame.particles[0][i];
    position_error =
        max(position_error, norm(rotate(back, found.position - precise(kPlace)) - right.position));
    velocity_error = max(velocity_error, norm(rotate(back, found.velocity) - right.velocity));
    impulse += kMass.to_precise() * (right.velocity - precise(kVelocity));
  }
  study.at_most({prefix + "position", "A particle inside moves out along the normal; others stay."},
                position_error, run.position_rounding());
  study.at_most({prefix + "velocity",
                 "One that approaches loses that speed, and μ times as much along the surface."},
                velocity_error, run.velocity_rounding());
  study.near({prefix + "force", "The force reported is the momentum given, over the substep."},
             frame.collider_forces.at(0), norm(impulse) / kSubstep,
             run.force_rounding(run.mechanics().total_mass()));
}

Scene with_posed(Scene scene, Collider collider) {
  collider.position = kPlace;
  collider.orientation = kTurn;
  collider.friction = kFriction;
  scene.colliders = {std::move(collider)};
  return scene;
}

SuiteCase shape_case(const std::string& name, const Collider& collider,
                     const std::vector<Probe>& probes) {
  return {name,
          "A " + name + " that is moved and turned stops particles at its surface.",
          [=](Study& study) {
            judge_probes(study, probes, study.run(with_posed(probing(probes), collider)));
          },
          citation::kContactRule,
          {promise::kColliders}};
}

// Samples of d = y − 1 + x z/4, which trilinear interpolation gives exactly.
SuiteCase grid_case() {
  Collider grid{.shape = Shape::grid, .counts = {3, 4, 2}, .spacing = {1, "0.5", 2}};
  const auto distance = [](const Vector& at) { return at.y - 1 + at.x * at.z / 4; };
  for (int i = 0; i < 3 * 4 * 2; ++i)
    grid.values.push_back(distance({i % 3, Number(i / 3 % 4) / 2, i / 12 * 2}));
  const auto inside = [&](const Vector& at) { return Probe{at, -distance(at), {at.z, 4, at.x}}; };
  return shape_case("grid", grid,
                    {inside({"0.3", "0.7", "1.1"}),
                     inside({"1.6", "0.2", "0.5"}),
                     {.point = {"1.5", "1.2", 1}},
                     {.point = {"-0.1", "0.2", 1}},
                     {.point = {1, "0.2", "2.1"}}});
}

// No scene can hold a function, so each solver is given one in place of a sphere: a cylinder of
// radius 1 about z.
void user_function(Study& study) {
  study.require_fixed("a scene cannot hold a function");
  const std::vector<Probe> probes{{{"0.3", "0.4", 7}, "0.5", {3, 4, 0}},
                                  {{"0.48", "-0.64", -2}, "0.2", {3, -4, 0}},
                                  {.point = {"0.8", "0.7", 0}}};
  const auto scene = std::make_shared<const Scene>(
      with_posed(probing(probes), {.shape = Shape::sphere, .radius = 1}));
  const auto judge = [&](const Solver& solver, Frame frame) {
    frame.index = 1;
    frame.time = kSubstep;
    judge_probes(study, probes, Run({scene, {frame}}, solver.arithmetic),
                 fmt::format("{}-", solver.name));
  };

  FixedWorld built = build_world(probing(probes));
  std::vector<std::string> warnings;
  const FixedNumbers fix(scene->solver.source, warnings);
  const hooke::SdfFunction cylinder = [](const hooke::Vec3& at) {
    const hooke::Vec3 radial{at.x, at.y, 0};
    return hooke::SdfSample{length(radial) - 1, radial};
  };
  built.world.add_collider(
      {cylinder, fix("position", kPlace), fix("orientation", kTurn), fix("friction", kFriction)});
  built.world.step(built.dt);
  Frame frame{.particles = {{}}, .collider_forces = {norm(precise(built.world.collider_force(0)))}};
  const hooke::DeformableBody& dust = built.world.deformables()[0];
  for (std::size_t i = 0; i < probes.size(); ++i)
    frame.particles[0].push_back({precise(dust.positions[i]), precise(dust.velocities[i])});
  judge(kFixedSolver, frame);

  reference::Model<double> model = to_model<double>(*scene);
  model.colliders[0].shape = reference::Shape::function;
  model.colliders[0].function = [](const reference::Vector<double>& at) {
    return reference::Distance<double>{std::hypot(at.x, at.y) - 1, {at.x, at.y, 0}};
  };
  reference::Simulation<double> simulation(model);
  simulation.step();
  judge(kDoubleSolver, to_frame(simulation.state(), {}));
}

void sliding_particle(Study& study) {
  const Number friction = "0.5";
  const Number speed = 2;
  Scene scene{.solver = {.duration = "0.5", .gravity = {0, -kGravity, 0}},
              .deformables = {{.name = "puck",
                               .mesh = {.nodes = {{}}},
                               .velocity = {speed * Number("0.6"), 0, speed * Number("0.8")},
                               .mass_per_particle = kMass}},
              .colliders = {floor_at(0)}};
  scene.colliders[0].friction = friction;
  const Run run = study.run(scene);
  const Number braking = friction * kGravity;
  study.follows(
      {"slowing", "It slows at μ g, along its own line, and then stays still."}, run, "puck.vz",
      [&](const Frame& frame) { return Number("0.8") * max(speed - braking * frame.time, 0); },
      run.constraint_velocity_rounding());
  study.near(
      {"distance", "It stops after v²/(2 μ g)."}, norm(run.frames.back().particles[0][0].position),
      speed * speed / (2 * braking),
      Bound{speed * run.h() / 2, "m", "each substep moves at its final speed: v h/2 in all"} +
          run.position_rounding());
  study.near({"force-sliding", "While it slides, the floor reports m g √(1 + μ²)."},
             run.at("floor.force", "0.2"), kMass * kGravity * sqrt(1 + friction * friction),
             run.constraint_force_rounding(kMass));
  study.near({"force-at-rest", "At rest, the floor reports its weight."}, run.last("floor.force"),
             kMass * kGravity, run.constraint_force_rounding(kMass));
}

// A slab on a slope of 3 in 4, which falls towards +x.
const Vector kDownhill{"0.8", "-0.6", 0};
const Vector kSlopeNormal{"0.6", "0.8", 0};

Scene slope(int cells, int substeps, const Number& friction) {
  Deformable slab = soft_block({1, "0.5", 1}, {2 * cells, cells, 2 * cells}, "0.3");
  slab.youngs_modulus = "1e7";
  slab.deformation = Matrix{{{"0.8", "0.6", 0}, {"-0.6", "0.8", 0}, {0, 0, 1}}};
  slab.position = kSlopeNormal / 4;
  return {
      .solver = {.dt = "0.01", .duration = 1, .substeps = substeps, .gravity = {0, -kGravity, 0}},
      .deformables = {slab},
      .colliders = {{.name = "slope", .friction = friction, .normal = kSlopeNormal}}};
}

Precise distance_down(const Run& run, std::size_t frame) {
  return dot(precise(kDownhill), run.mechanics().center_of_mass(run.frames.at(frame)));
}

// Sliding keeps an elastic block chattering by a tenth of a millimetre, so its acceleration is
// taken from positions half a second apart, and not from its speed.
void slides(Study& study) {
  const Number friction = "0.5";
  const Precise right = kGravity * (Number("0.6") - friction * Number("0.8"));
  Refinement distance{
      {"distance", ""}, {}, 1, "each substep moves at its final speed, which gains a h t/2"};
  for (const int substeps : {1, 2, 4}) {
    const Run run = run_soft(study, slope(1, substeps, friction));
    distance.estimates.push_back(
        {run.h(), 2 * distance_down(run, 1) / right, run.position_rounding().times(2 / right, "")});
  }
  converges_in_substep(study, distance);
  for (int cells = 1; cells <= (study.thorough() ? 4 : 2); cells *= 2) {
    const Scene scene = slope(cells, 8 * cells, friction);
    const Run run = cells == 1 ? run_soft(study, scene, 50) : run_soft_alone(study, scene, 50);
    const Precise found =
        4 * (distance_down(run, 2) - 2 * distance_down(run, 1) + distance_down(run, 0));
    study.near({fmt::format("acceleration-{}", cells),
                fmt::format("A slab {} high gains speed at g (sin θ − μ cos θ).",
                            reports::counted(cells, "cell"))},
               found / right, 1,
               target(1, Kind::discretisation) + run.position_rounding().times(16 / right, ""));
  }
}

// Particles slip a little as the load spreads, and damping has ended that by t = 1.6 s. It halves
// velocities each frame, so the force feels the roundings of two frames' substeps.
void sticks(Study& study) {
  for (int cells = 1; cells <= (study.thorough() ? 4 : 2); cells *= 2) {
    Scene scene = slope(cells, 8 * cells, Number("0.75") / Number("0.9"));
    scene.solver.duration = 2;
    scene.deformables[0].damping_factor = "0.5";
    const Run run = run_soft(study, scene, 160);
    const Mechanics& mechanics = run.mechanics();
    study.at_most({fmt::format("creep-{}", cells),
                   fmt::format("A slab {} high does not creep, once it has settled.",
                               reports::counted(cells, "cell"))},
                  norm(mechanics.center_of_mass(run.frames.back()) -
                       mechanics.center_of_mass(run.frames.at(1))),
                  run.position_rounding());
    study.near({fmt::format("force-{}", cells), "The slope reports the slab's whole weight."},
               run.last("slope.force"), mechanics.total_mass() * kGravity,
               run.constraint_force_rounding(mechanics.total_mass())
                   .times(2 * scene.solver.substeps, "N"));
  }
}

}  // namespace

Family collider_cases() {
  return {shape_case("plane", {.normal = {0, 4, 3}},
                     {{{5, "-0.2", "0.1"}, "0.1", {0, 4, 3}}, {.point = {0, "-0.2", "0.3"}}}),
          shape_case("sphere", {.shape = Shape::sphere, .radius = 1},
                     {{{"0.2", "0.6", "0.3"}, "0.3", {2, 6, 3}},
                      {{"-0.1", "0.8", "-0.4"}, "0.1", {-1, 8, -4}},
                      {{"0.1", "-0.8", "0.4"}, "0.1", {1, -8, 4}},
                      {.point = {"0.6", "0.6", "0.6"}}}),
          shape_case("box", {.shape = Shape::box, .size = {2, 1, 4}},
                     {{{"0.5", "0.4", 1}, "0.1", {0, 1, 0}},
                      {{"-0.95", "0.4", 1}, "0.05", {-1, 0, 0}},
                      {{"0.5", "-0.1", "1.8"}, "0.2", {0, 0, 1}},
                      {.point = {"1.1", 0, 0}},
                      {.point = {0, "-0.6", 0}}}),
          shape_case("capsule", {.shape = Shape::capsule, .radius = 1, .length = 4},
                     {{{"-0.3", "1.5", "-0.4"}, "0.5", {-3, 0, -4}},
                      {{"0.2", "2.6", "0.3"}, "0.3", {2, 6, 3}},
                      {{"0.1", "-2.8", "0.4"}, "0.1", {1, -8, 4}},
                      {.point = {"0.6", "2.6", "0.6"}}}),
          grid_case(),
          {"function",
           "A user's distance function stops particles, in the library and the reference.",
           user_function,
           citation::kContactRule,
           {promise::kColliders}},
          {"friction",
           "A particle slides to rest by Coulomb's law.",
           sliding_particle,
           citation::kCoulomb,
           {promise::kFriction}},
          {"slope-slides",
           "A block slides down a slope that is too steep for its friction.",
           slides,
           citation::kCoulomb,
           {promise::kFriction}},
          {"slope-sticks",
           "A block stays on a slope with tan θ at 0.9 of μ.",
           sticks,
           citation::kCoulomb,
           {promise::kFriction}}};
}

}  // namespace validation
