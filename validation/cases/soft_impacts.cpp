// Family `soft-contact`: impacts of elastic bars and of an elastic ball.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cases/contact_checks.hpp"
#include "cases/contact_scenes.hpp"
#include "cases/families.hpp"
#include "cases/soft_checks.hpp"

namespace validation {
namespace {

// Slow enough that the thinnest bar does not buckle.
const Number kBarSpeed = "0.0001";
const Number kBarCrossing = "0.1";  // L/c, for L = 1 m

// A bar `striker` of 1 m meets a bar `struck` of that length, at rest, end to end. With ν = 0 the
// theory of one dimension is exact. In a frame a wave crosses a cell, and the substep shrinks as
// the cell's square.
Scene bars_end_to_end(int length, int cells, Method method) {
  const Number side = Number(1) / cells;
  Scene scene = contact_in_space({.dt = kBarCrossing / cells,
                                  .duration = (2 * length + Number("0.5")) * kBarCrossing,
                                  .substeps = method == Method::radau ? cells / 2 : cells * 3 / 4,
                                  .method = method,
                                  .stages = method == Method::radau ? 1 : 3});
  Deformable striker = soft_block({side, 1, side}, {1, cells, 1}, 0);
  striker.name = "striker";
  striker.position.y = "-0.5";
  striker.velocity.y = kBarSpeed;
  Deformable struck = soft_block({side, length, side}, {1, length * cells, 1}, 0);
  struck.name = "struck";
  struck.position.y = Number(length) / 2;
  scene.deformables = {striker, struck};
  return scene;
}

// When the force between them falls through half of ρ c A v/2. The long bar's end then rests
// against the striker, with no force, until its wave is back.
Precise time_of_release(const Run& run, int cells) {
  const Precise half = 1000 / kBarCrossing * kBarSpeed / (4 * cells * cells);
  const Samples forces = run.column("struck.cy");
  for (std::size_t i = forces.size() - 1; i > 0; --i) {
    if (forces[i - 1] > half && forces[i] <= half)
      return run.frames[i].time - run.dt() * (half - forces[i]) / (forces[i - 1] - forces[i]);
  }
  return Precise::nan();
}

// The modes of a bar that meets a wall hold 8/(n π)² of its energy, for odd n. Summed over those,
// the phase that cells of size s lose costs 0.33 (s/L)^⅔ of the rebound, and the damping ω² h/2
// costs 2 √(h c/π L). Each bar here is such a one, at half the speed.
Precise blur_of_the_front(const Run& run, int cells) {
  return (0.33 * pow(Precise(cells), Precise(-2) / 3) +
          2 * sqrt(run.h() / (Precise::pi() * kBarCrossing))) /
         2;
}

void bars(Study& study, Method method, int length) {
  require_small_strains(study);
  const int finest = study.thorough() ? (method == Method::radau ? 32 : 64) / length : 8;
  Refinement leaves{
      {"leaves", length == 1 ? "The struck bar leaves at the striker's speed."
                             : "The long bar leaves at half the striker's speed."},
      {},
      Precise(2) / 3,
      "the wave's front is a jump, which the mesh's dispersion spreads as the cell to "
      "the power ⅔, and the substep's damping as the cell itself",
      1};
  std::optional<Run> run;
  for (int cells = length == 2 ? finest : study.thorough() ? 8 : 4; cells <= finest; cells *= 2) {
    run = run_contact(study, bars_end_to_end(length, cells, method));
    leaves.estimates.push_back({Precise(1) / cells, run->last("struck.vy") * length / kBarSpeed,
                                run->velocity_rounding(0).times(length / kBarSpeed, "")});
  }
  const Bound blur{
      blur_of_the_front(run.value(), finest), "",
      "what the mesh's dispersion and the substep's damping take from the wave's front",
      Kind::model};
  const Bound goal = study.thorough() ? target(3) : blur;
  if (length == 1) {
    converges_in_mesh(study, leaves, goal);
  } else {  // what the first push leaves undone, the resting end makes up, so there is no one order
    study.near(leaves.claim, leaves.estimates.back().ratio, 1, goal);
  }
  study.near({"stops", "The striker stops."}, run->last("striker.vy") / kBarSpeed, 0, goal);
  study.near({"touch", "They press on each other for 2L/c."},
             time_of_release(*run, finest) / (2 * kBarCrossing), 1, goal);
  if (length == 1) return;
  const Frame& end = run->frames.back();
  const Precise mass = run->mechanics().total_mass() / 3;
  study.near({"rings", "Half of the energy stays in the long bar's ringing."},
             (run->mechanics().energy(end) - mass * square(run->last("struck.vy"))) /
                 (mass * square(kBarSpeed) / 2),
             0.5, blur.times(4, ""));
}

/// Directions that cover a half space: an octahedron's lower faces, each cut into n² triangles.
struct HalfSphere {
  std::vector<PreciseVector> directions;
  std::vector<Triangle> triangles;  ///< corners are in an order on which neighbours agree

  explicit HalfSphere(int n) {
    std::map<std::pair<int, int>, std::uint32_t> known;
    for (const int x : {1, -1}) {
      for (const int z : {1, -1}) {
        const auto at = [&](int i, int j) {
          const int k = n - i - j;
          const auto [found, is_new] = known.try_emplace({x * i, z * k}, directions.size());
          const auto part = [&](int steps) { return sin(Precise::pi() * steps / (2 * n)); };
          const PreciseVector direction{part(x * i), -part(j), part(z * k)};
          if (is_new) directions.push_back(direction / norm(direction));
          return found->second;
        };
        for (int j = 0; j < n; ++j) {
          for (int i = 0; i + j < n; ++i) {
            triangles.push_back({at(i, j), at(i + 1, j), at(i, j + 1)});
            if (i + j + 1 < n) triangles.push_back({at(i + 1, j), at(i, j + 1), at(i + 1, j + 1)});
          }
        }
      }
    }
  }
};

// A ball of radius 1 m that stands on the origin, with cells that grow away from there. Half
// spheres about the origin fill the half space y < 0, and an inversion about the ball's top takes
// that to the ball without changing the cells' shapes.
Mesh graded_ball(int n, const Precise& contact_radius) {
  const HalfSphere half(n);
  const PreciseVector top{0, 2, 0};
  const auto short_number = [](const Precise& x) {
    return Number(Number::from_precise(1000000000 * x).nearest()) / 1000000000;
  };
  Mesh mesh{.nodes = {{0, 0, 0}, {0, 2, 0}}};
  const auto count = static_cast<std::uint32_t>(half.directions.size());
  const Precise growth = 1 + Precise(1.25) / n;
  std::uint32_t outer = 0;
  for (Precise radius = 3 * contact_radius / n;; radius *= radius < 0.5 ? growth : square(growth)) {
    outer = static_cast<std::uint32_t>(mesh.nodes.size());
    for (const PreciseVector& direction : half.directions) {
      const PreciseVector from_top = radius * direction - top;
      const PreciseVector node = top + 4 / dot(from_top, from_top) * from_top;
      mesh.nodes.push_back({short_number(node.x), short_number(node.y), short_number(node.z)});
    }
    const std::uint32_t inner = outer - count;
    for (const auto& [a, b, c] : half.triangles) {
      if (outer == 2) {
        mesh.tetrahedra.push_back({0, outer + a, outer + b, outer + c});
        continue;
      }
      mesh.tetrahedra.insert(mesh.tetrahedra.end(), {{inner + a, inner + b, inner + c, outer + c},
                                                     {inner + a, inner + b, outer + b, outer + c},
                                                     {inner + a, outer + a, outer + b, outer + c}});
    }
    if (radius >= 6) break;
  }
  for (const auto& [a, b, c] : half.triangles)
    mesh.tetrahedra.push_back({1, outer + a, outer + b, outer + c});
  return mesh;
}

// The time until the ball's centre is back at the height where it touched, over Hertz's time for
// the mesh's own mass. Its contact grows to a radius a of 0.06 R, where m v²/2 = (8/15) E* a⁵/R².
MeshEstimate hertz_time(Study& study, Method method, int n) {
  const Precise contact_radius = Number("0.06");
  Deformable ball{.name = "ball",
                  .mesh = graded_ball(n, contact_radius),
                  .density = 1000,
                  .youngs_modulus = "1e7",
                  .contact = ContactMode::particles};
  const Precise modulus = ball.youngs_modulus / (1 - ball.poisson_ratio * ball.poisson_ratio);
  const Continuum continuum(ball, {});
  Precise mass;
  for (const Precise& each : continuum.masses()) mass += each;
  const Precise speed = sqrt(16 * modulus * pow(contact_radius, 5) / (15 * mass));
  const Precise time = 2.868 * pow(square(mass / modulus) / speed, 0.2);
  ball.velocity.y = -Number::from_precise(speed);

  // Under xpbd the substep keeps the worst tetrahedron's softening near 10%.
  const Number dt = Number(Number::from_precise(10000 * time).nearest()) / 100000;
  Scene scene = contact_on_floor({.dt = dt,
                                  .duration = 11 * dt,
                                  .substeps = method == Method::radau ? n - 1 : 60 * n * n,
                                  .method = method,
                                  .stages = method == Method::radau ? 1 : 3});
  scene.solver.gravity = {};
  scene.deformables = {std::move(ball)};
  const Run run = run_contact(study, scene);
  const Precise rise = run.last("ball.y") - run.at("ball.y", 0);
  const bool has_left = run.frames.back().contacts.empty() && rise > 0;
  return {Precise(1) / n,
          has_left ? (run.frames.back().time - rise / run.last("ball.vy")) / time : Precise::nan(),
          run.position_rounding().times(2 / (speed * time), "")};
}

// On a coarser mesh the contact spans a cell or less, and the error shows no order.
void hertz_impact(Study& study, Method method) {
  require_small_strains(study);
  const MeshEstimate time = hertz_time(study, method, 5);
  study.near({"time", "It touches for 2.868 (m²/(R E*² v))^(1/5)."}, time.ratio, 1,
             target(5) + time.rounding);
}

}  // namespace

Family soft_impact_cases() {
  Family cases;
  add_under_both(
      cases, "equal-bars", "Two equal bars touch for 2L/c, and swap velocities.",
      [](Study& study, Method method) { bars(study, method, 1); }, citation::kElasticBar,
      promise::kSoftImpacts);
  add_under_both(
      cases, "unequal-bars", "A bar that strikes one twice as long stops.",
      [](Study& study, Method method) { bars(study, method, 2); }, citation::kElasticBar,
      promise::kSoftImpacts);
  add_under_both(cases, "hertz", "An elastic ball stays on a rigid plane for Hertz's time.",
                 hertz_impact,
                 "Hertz's theory of impact (Johnson 1985, Contact Mechanics, section 11.4).",
                 promise::kSoftImpacts, /*thorough_only=*/true);
  return cases;
}

}  // namespace validation
