// Family `soft-contact`: each shape against a soft body, mostly between its nodes.

#include <fmt/format.h>

#include <algorithm>

#include "cases/contact_checks.hpp"
#include "cases/contact_scenes.hpp"
#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/scenes.hpp"
#include "cases/soft_checks.hpp"

namespace validation {
namespace {

const Vector kTenthCube{"0.1", "0.1", "0.1"};

Matrix matrix_of(const Rotation<Number>& q) {
  const Rotation<Number> back = inverse(q);
  return {turned_by(back, {1, 0, 0}), turned_by(back, {0, 1, 0}), turned_by(back, {0, 0, 1})};
}

// A soft cube in the place of a rigid one.
Deformable softened(const Body& box) {
  Deformable cube = soft_block(kTenthCube, {1, 1, 1}, "0.3");
  cube.name = box.name;
  cube.density = 1000 * box.mass;
  cube.youngs_modulus = 100000 * box.mass;
  cube.position = box.position;
  cube.velocity = box.velocity;
  cube.deformation = matrix_of(box.orientation);
  return cube;
}

struct Blow {
  const char* name;
  Body striker;
  Rotation<Number> turn;
  bool on_edge = false;
  bool is_soft = false;
};

// A striker of 10 kg falls at 0.2 m/s on a free cube of 1 kg, and touches it at the origin, which
// is 2 cm from the middle of a face or an edge.
Scene scene_of(const Blow& blow, Method method) {
  Scene scene = contact_in_space(
      {.duration = "0.05", .substeps = method == Method::radau ? 4 : 32, .method = method});
  Body cube = solid_box("cube", kTenthCube, {});
  if (blow.on_edge) cube.orientation = {5, 2, 0, 0};
  cube.position = -furthest_point(cube, {0, 1, 0}) - Vector{"0.02", 0, 0};
  scene.deformables = {softened(cube)};
  Body striker = moving(blow.striker, {0, "-0.2", 0});
  striker.orientation = blow.turn;
  striker.position = Vector{0, "0.001", 0} - furthest_point(striker, {0, -1, 0});
  if (blow.is_soft) {
    scene.deformables.push_back(softened(striker));
  } else {
    scene.add(std::move(striker));
  }
  return scene;
}

void blows(Study& study, Method method) {
  const Body ball = solid_ball("striker", "0.02", {}, 10);
  const Body rod = solid_capsule("striker", {"0.005", "0.2"}, {}, 10);
  const Body box = solid_box("striker", kTenthCube, {}, 10);
  const Rotation<Number> askew{8, 2, 1, 3};
  const Rotation<Number> edge_down{5, 0, 0, 2};
  std::vector<Gap> momenta;
  std::vector<Gap> spins;
  std::vector<Gap> gains;
  std::vector<Gap> shortfalls;
  for (const Blow& blow : {Blow{"a ball on a face", ball},
                           {"a ball on an edge", ball, {}, true},
                           {"a capsule's end on a face", rod, {40, 1, 0, 1}},
                           {"a capsule across an edge", rod, {1, 1, 0, 0}, true},
                           {"a box's corner on a face", box, askew},
                           {"a box's edge across an edge", box, edge_down, true},
                           {"a box's face on a face", box},
                           {"a soft corner on a face", box, askew, false, true},
                           {"a soft edge across an edge", box, edge_down, true, true}}) {
    const Run run = run_contact(study, scene_of(blow, method));
    const Precise& end = run.frames.back().time;
    const Samples energy = run.column("energy");
    momenta.push_back({momentum_drift(run) / run.momentum_rounding().value, end, blow.name});
    spins.push_back({angular_momentum_change(run), end, blow.name});
    gains.push_back({max(highest(energy) / energy.front() - 1, 0), end, blow.name});
    shortfalls.push_back({max(0.1 + run.last("cube.vy"), 0), end, blow.name});
  }
  study.at_most(
      {"struck", "In each of nine blows the cube takes half of the striker's speed or more."},
      largest(shortfalls),
      {0, "m/s", "a blow with no bounce gives that much at these arms", Kind::behaviour});
  study.at_most({"momentum", "Each keeps the momentum."}, largest(momenta),
                {1, "", "as a share of each run's bound on rounding", Kind::rounding});
  study.at_most(
      {"torque", "Each keeps the angular momentum, so both bodies take its torque."},
      largest(spins),
      {0.0002, "kg·m²/s", "a tenth of the moment of the least such blow about the cube's centre"});
  study.at_most({"energy", "None gains energy."}, largest(gains),
                {1e-6, "", "a hundred-thousandth of what the cube takes"});
}

// Whether a point is in one of the first deformable's tetrahedra.
bool is_in_the_solid(const Run& run, const Frame& frame, const PreciseVector& point) {
  std::vector<Triple<double>> nodes;
  nodes.reserve(frame.particles[0].size() + 1);
  for (const ParticleState& particle : frame.particles[0]) {
    const PreciseVector at = particle.position - point;
    nodes.push_back({at.x.to_double(), at.y.to_double(), at.z.to_double()});
  }
  nodes.emplace_back();
  return std::ranges::any_of(run.scene->deformables[0].mesh.tetrahedra,
                             [&](const Tetrahedron& whole) {
                               for (std::size_t corner = 0; corner < 4; ++corner) {
                                 Tetrahedron part = whole;
                                 part[corner] = static_cast<std::uint32_t>(nodes.size() - 1);
                                 if (six_volumes(nodes, part) * six_volumes(nodes, whole) < 0)
                                   return false;
                               }
                               return true;
                             });
}

// The furthest along x, times a sign, that a deformable's particles reach.
Precise reach_of(const Frame& frame, std::size_t deformable, int sign) {
  Precise most = sign * frame.particles[deformable][0].position.x;
  for (const ParticleState& particle : frame.particles[deformable])
    most = max(most, sign * particle.position.x);
  return most;
}

void keeps_apart(Study& study, const Claim& claim, const Scene& scene,
                 const std::function<bool(const Run&, const Frame&)>& is_through) {
  const Run run = run_contact(study, scene);
  const auto count =
      std::ranges::count_if(run.frames, [&](const Frame& frame) { return is_through(run, frame); });
  study.never(claim, static_cast<std::size_t>(count),
              "without contact it passes through; the measure counts frames");
}

void passing_through(Study& study, Method method) {
  // The default run stops soon after the shapes would have passed into each other.
  const auto settings = [&](const char* whole, const char* start, int substeps) {
    return Settings{.duration = study.thorough() ? whole : start,
                    .substeps = method == Method::radau ? 2
                                : study.thorough()      ? substeps
                                                        : std::min(substeps, 24),
                    .method = method,
                    .stages = method == Method::radau ? 1 : 3};
  };

  Scene wall = contact_in_space(settings("0.2", "0.1", 8));
  wall.deformables = {soft_block(kTenthCube, {1, 1, 1}, "0.3")};
  wall.deformables[0].youngs_modulus = 10000;
  wall.deformables[0].velocity.x = 20;
  wall.colliders = {
      {.name = "wall", .shape = Shape::box, .position = {"1.01", 0, 0}, .size = {"0.001", 5, 5}}};
  keeps_apart(study,
              {"thin-wall", "No particle of a cube at 20 m/s gets half way into a wall of 1 mm."},
              wall, [](const Run&, const Frame& frame) { return !(reach_of(frame, 0, 1) < 1.01); });

  Scene rod = contact_in_space(settings("0.5", "0.15", 100));
  rod.solver.gravity = {0, -kGravity, 0};
  rod.deformables = {soft_block(kTenthCube, {3, 3, 3}, "0.3")};
  rod.deformables[0].position.y = "0.08";
  rod.colliders = {{.name = "rod",
                    .shape = Shape::capsule,
                    .orientation = {1, 1, 0, 0},
                    .radius = "0.012",
                    .length = "0.5"}};
  keeps_apart(study, {"rod", "A rod that is thinner than a cube's cells stays outside it."}, rod,
              [](const Run& run, const Frame& frame) {
                return is_in_the_solid(run, frame, {0, 0.006, 0}) ||
                       is_in_the_solid(run, frame, {0, 0.006, 0.04});
              });

  Scene bars = contact_in_space(settings("0.2", "0.05", 300));
  for (const int side : {-1, 1}) {
    Deformable bar = soft_block({"0.1", "0.02", "0.02"}, {5, 1, 1}, "0.3");
    bar.name = side < 0 ? "left" : "right";
    bar.position.x = side * Number("0.06");
    bar.velocity.x = -side;
    bars.deformables.push_back(std::move(bar));
  }
  keeps_apart(study, {"two-bars", "Two bars that meet head-on never overlap by a tenth of a cell."},
              bars, [](const Run&, const Frame& frame) {
                return !(reach_of(frame, 0, 1) + reach_of(frame, 1, -1) < 0.002);
              });

  Scene brick = contact_on_floor(settings("0.5", "0.1", 100));
  brick.deformables = {soft_block(kTenthCube, {2, 2, 2}, "0.3")};
  brick.deformables[0].position.y = "0.05";
  brick.add(solid_box("brick", {"0.08", "0.02", "0.08"}, {0, "0.12", 0}));
  keeps_apart(
      study, {"brick", "A brick that is dropped on a block never gets 2 mm into it."}, brick,
      [](const Run& run, const Frame& frame) {
        return is_in_the_solid(run, frame, frame.bodies[1].position - PreciseVector{0, 0.008, 0});
      });
}

}  // namespace

Family soft_pair_cases() {
  Family cases;
  add_under_both(cases, "blows", "Every shape strikes a soft cube between its nodes.", blows,
                 citation::kImpact, promise::kShapePairs);
  add_under_both(cases, "no-passing", "Thin and fast things do not pass through soft ones.",
                 passing_through, "Two solids cannot be in one place.", promise::kNoPassing);
  return cases;
}

}  // namespace validation
