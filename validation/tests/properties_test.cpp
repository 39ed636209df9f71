// What must hold in any scene, tried on random ones. A failure is shrunk, and prints its scene.
// RC_PARAMS="seed=7 max_success=1000" tries others.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <utility>

#include "analysis/hash.hpp"
#include "cases/dice.hpp"
#include "checks/rounding_comparison.hpp"
#include "checks/sensitivity.hpp"
#include "formats/toml/write_scene.hpp"
#include "scene/check_scene.hpp"
#include "solvers/fixed_execution.hpp"

namespace validation {
namespace {

/// All that is random about a scene. Its sizes can shrink.
struct Recipe {
  unsigned seed = 0;
  Method method = Method::xpbd;
  std::size_t bodies = 2;
  int frames = 1;
  Scene (*make)(const Recipe&) = nullptr;

  [[nodiscard]] Scene scene() const {
    Scene made = make(*this);
    check_scene(made);
    return made;
  }
};

void showValue(const Recipe& recipe, std::ostream& to) {
  to << "# seed " << recipe.seed << "\n" << to_toml(recipe.scene());
}

Recipe any_recipe(Scene (*make)(const Recipe&), std::size_t most_bodies, int most_frames) {
  using namespace rc::gen;
  const auto methods = element(Method::xpbd, Method::symmetric, Method::explicit_forces,
                               Method::sdirk2, Method::rk4);
  return *resize(rc::kNominalSize, construct<Recipe>(noShrink(arbitrary<unsigned>()), methods,
                                                     inRange<std::size_t>(2, most_bodies + 1),
                                                     inRange(1, most_frames + 1), just(make)));
}

Scene empty_scene(const Recipe& recipe) {
  return {.solver = {.duration = Number(recipe.frames) / 60, .method = recipe.method}};
}

Body any_body(std::size_t index, Dice& dice) {
  Body body{.name = "b" + std::to_string(index),
            .mass = dice.magnitude(0, 2),
            .position = Vector{2 * index} + dice.vector("0.3"),
            .velocity = dice.vector(1)};
  if (dice.below(2) == 0) return body;
  body.inertia = box_inertia(body.mass, Vector{1, 1, 1} + dice.vector("0.4"));
  body.orientation = {1, dice.within(2), dice.within(2), dice.within(2)};
  body.angular_velocity = dice.vector(5);
  return body;
}

// Soft enough for the explicit methods, and so that no two bodies meet.
Spring any_spring(const Scene& scene, std::size_t a, std::size_t b, Dice& dice) {
  const auto anchor = [&](std::size_t end) {
    return scene.bodies[end].inertia ? dice.vector("0.2") : Vector();
  };
  Spring spring{.body_a = a,
                .body_b = b,
                .anchor_a = anchor(a),
                .anchor_b = anchor(b),
                .stiffness = dice.magnitude(-1, 0),
                .damping = dice.below(3) == 0 ? 0 : dice.magnitude(-1, 1)};
  if (dice.below(6) == 0) spring.break_force = dice.magnitude(0, 2);
  if (dice.below(4) == 0) return spring;
  spring.rest_length = 2 * (b - a);
  spring.stiffness = dice.magnitude(0, 3);
  spring.isotropic_damper = spring.damping > 0 && dice.below(4) == 0;
  // A clamp's damper grows stiffer with the square of its length.
  if (!scene.bodies[a].inertia || b - a > 2 || dice.below(2) != 0) return spring;
  spring.clamp_a = Vector{1} + dice.vector("0.5");
  spring.clamp_torque = dice.magnitude(-1, 1);
  spring.clamp_damping = dice.magnitude(-2, 0);
  return spring;
}

/// Points and boxes in a row, on every kind of spring, with nothing acting from outside. Where the
/// method allows, there may be a rod, and a squeezed soft block.
Scene closed_scene(const Recipe& recipe) {
  Dice dice(recipe.seed);
  Scene scene = empty_scene(recipe);
  for (std::size_t b = 1; b <= recipe.bodies; ++b) {
    scene.add(any_body(b, dice));
    if (b > 1) scene.springs.push_back(any_spring(scene, b - 1, b, dice));
    if (b > 2) scene.springs.push_back(any_spring(scene, 1 + dice.below(b - 2), b, dice));
  }
  if (recipe.method == Method::sdirk2 || recipe.method == Method::rk4) return scene;
  if (dice.below(3) == 0) {
    const Precise length = norm(precise(scene.bodies[2].position - scene.bodies[1].position));
    scene.rows.push_back({.body_a = 1,
                          .body_b = 2,
                          .kind = RowKind::distance,
                          .drive = {.target = Number::from_precise(length)}});
  }
  if (dice.below(3) == 0) {
    const int cells = 1 + static_cast<int>(recipe.bodies) / 16;
    scene.deformables.push_back(
        {.name = "block",
         .mesh = box_mesh({1, 1, 1}, {cells, cells, cells}),
         .velocity = dice.vector(1),
         .angular_velocity = dice.vector(2),
         .deformation = std::array<Vector, 3>{{{1, dice.within("0.2"), 0},
                                               {0, 1 + dice.within("0.2"), 0},
                                               {dice.within("0.2"), 0, 1}}},
         .density = dice.magnitude(1, 3),
         .youngs_modulus = dice.magnitude(3, 6)});
  }
  return scene;
}

/// The same, hung from the world, under gravity and a kick.
Scene driven_scene(const Recipe& recipe) {
  Scene scene = closed_scene(recipe);
  Dice dice(~recipe.seed);
  scene.solver.gravity = dice.vector(10);
  scene.springs.push_back(any_spring(scene, kWorld, 1, dice));
  scene.bodies.back().force = dice.vector(5);
  scene.kicks.push_back({.body = 1, .time = "1/120", .impulse = dice.vector(1)});
  return scene;
}

bool is_explicit(Method method) {
  return method == Method::explicit_forces || method == Method::rk4;
}

/// Points that start together, on springs of no length: a linear system whose energy is all
/// kinetic. It has as many springs, as stiff and as damped, as the method is known to bear.
Scene linear_network(const Recipe& recipe) {
  Dice dice(recipe.seed);
  Scene scene = empty_scene(recipe);
  const bool is_xpbd = recipe.method == Method::xpbd;
  const bool is_damped = is_xpbd || recipe.method == Method::symmetric;
  const auto tie = [&](std::size_t a, std::size_t b) {
    scene.springs.push_back(
        {.body_a = a,
         .body_b = b,
         .stiffness = dice.magnitude(0, is_explicit(recipe.method) ? 4 : 12),
         .damping = is_damped && dice.below(2) == 0 ? dice.magnitude(-1, 6) : 0});
  };
  for (std::size_t b = 1; b <= (is_xpbd ? 2 : recipe.bodies); ++b) {
    scene.add({.name = "p" + std::to_string(b),
               .mass = dice.magnitude(0, 4),
               .velocity = dice.vector(10)});
    if (b > 1) tie(b - 1, b);
    if (b > 2) tie(1 + dice.below(b - 2), b);
  }
  return scene;
}

RC_GTEST_PROP(AnyScene, KeepsItsMomentum, ()) {
  const validation::Run run = run_of(kFixedSolver, any_recipe(closed_scene, 12, 12).scene());
  const PreciseVector start = run.mechanics().momentum(run.frames.front());
  for (const Frame& frame : run.frames) {
    const Precise drift = norm(run.mechanics().momentum(frame) - start);
    RC_ASSERT(drift.to_double() <= run.momentum_rounding().value.to_double());
  }
}

// Symplectic Euler keeps E − h v·Kx/2, which is at least 1 − (ω h/2)² of the kinetic energy. The
// other methods gain none. With masses of at least 1, ω² is at most 2 Σ k.
RC_GTEST_PROP(AnyScene, OfLinearSpringsStaysWithinItsEnergy, ()) {
  const Scene scene = any_recipe(linear_network, 8, 30).scene();
  const validation::Run run = run_of(kFixedSolver, scene);
  Precise most = run.mechanics().kinetic_energy(run.frames.front());
  if (scene.solver.method == Method::explicit_forces) {
    Precise stiffness;
    for (const Spring& spring : scene.springs) stiffness += spring.stiffness;
    most /= 1 - 2 * stiffness * square(run.h() / 2);
  }
  for (const Frame& frame : run.frames) {
    const Precise excess = run.mechanics().kinetic_energy(frame) - most;
    RC_ASSERT(excess.to_double() <= run.energy_rounding(most).value.to_double());
  }
}

// Within the rounding bound, times how much the motion magnifies a small change.
RC_GTEST_PROP(AnyScene, AgreesWithTheReference, ()) {
  const Scene scene = any_recipe(driven_scene, 5, 3).scene();
  const validation::Run run = run_of(kFixedSolver, scene);
  const RoundingComparison comparison =
      compare_rounding(run, run_of(kReferenceSolver, scene), kReferenceSolver);
  const Sensitivity sensitivity = sensitivity_of(run, kFixedSolver, 1);
  RC_ASSERT(comparison.whole == run.frames.size());
  for (std::size_t frame = 0; frame < run.frames.size(); ++frame) {
    RC_ASSERT(comparison.gaps[frame].size.to_double() <=
              (comparison.bound.value * sensitivity.gain[frame]).to_double());
  }
}

RC_GTEST_PROP(AnyScene, HasTheSameBitsOnEveryPath, ()) {
  using hooke::Path;
  const Scene scene = any_recipe(driven_scene, 70, 2).scene();
  const auto hash_on = [&](Path path) {
    const hooke::Execution usual = std::exchange(fixed_execution(), {path, 2});
    const Trajectory run = record(kFixedSolver, scene);
    fixed_execution() = usual;
    return Hash().add(run.frames.back()).text();
  };
  const std::string portable = hash_on(Path::portable);
  for (const Path path : {Path::scalar, Path::avx2, Path::avx512}) {
    if (available(path)) RC_ASSERT(hash_on(path) == portable);
  }
}

}  // namespace
}  // namespace validation
