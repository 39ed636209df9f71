// Family `soft-contact`: soft bodies that rest and slide.

#include <fmt/format.h>

#include <algorithm>

#include "cases/contact_checks.hpp"
#include "cases/contact_scenes.hpp"
#include "cases/families.hpp"
#include "cases/phenomena.hpp"
#include "cases/scenes.hpp"
#include "cases/soft_checks.hpp"
#include "scene/regions.hpp"

namespace validation {
namespace {

const Number kCubeSide = "0.1";

// Of 1 kg, with E = 1e6 Pa, so that a wave crosses it in 3.2 ms.
Deformable cube_at_level(int level, int cells, const Number& poisson_ratio) {
  Deformable cube =
      soft_block({kCubeSide, kCubeSide, kCubeSide}, {cells, cells, cells}, poisson_ratio);
  cube.name = fmt::format("cube{}", level);
  cube.youngs_modulus = "1e6";
  cube.position.y = kCubeSide * level + kCubeSide / 2;
  return cube;
}

// By Betti's theorem against a uniform squeeze, the mean by area of the top's drop is ρ g H²/2E on
// a smooth floor, for any ν. Linear elements hold that squeeze exactly, so it is so on any mesh.
Precise shortening_ratio(const Run& run) {
  const Deformable& top = run.scene->deformables.back();
  const Number height = top.position.y + kCubeSide / 2;
  Precise drop;
  for (const auto& [particle, share] : shares_of(top, Region{{-1, height, -1}, {1, height, 1}}))
    drop += share * (height - run.frames.back().particles.back()[particle].position.y);
  return drop / (top.density.value() * kGravity * height * height / (2 * top.youngs_modulus));
}

// The slowest mode of three cubes has 165 rad/s. Under radau one stage damps it by itself.
Scene stack_of_cubes(Method method, const std::array<int, 3>& cells) {
  Scene scene = contact_on_floor(
      method == Method::radau
          ? Settings{.duration = "0.15", .substeps = 1, .method = method, .stages = 1}
          : Settings{.dt = "0.002", .duration = "0.07", .substeps = 24 * std::ranges::max(cells)});
  for (const int count : cells) {
    Deformable cube = cube_at_level(static_cast<int>(scene.deformables.size()), count, 0);
    // Smooth cubes slide off each other from the least tilt, which magnifies rounding.
    if (method == Method::radau) cube.friction = "0.5";
    if (method != Method::radau) cube.damping_factor = settling_factor(160, scene.solver.dt);
    scene.deformables.push_back(std::move(cube));
  }
  return scene;
}

void carries_the_weight(Study& study, const Claim& claim, const Run& run) {
  Precise worst;
  for (std::size_t i = 0; i < 3; ++i) {
    const Precise weight = (3 - i) * kGravity;
    const PreciseVector force =
        force_from_earlier(run.frames.back(), {reference::PartKind::deformable, i});
    worst = max(worst, norm(force - PreciseVector{0, weight, 0}) / weight);
  }
  study.at_most(claim, worst, target(1) + run.force_rounding(1).times(1 / kGravity, ""));
}

void stacked_cubes(Study& study, Method method) {
  require_small_strains(study);
  const int n = study.thorough() ? 2 : 1;
  const Run alike = run_contact(study, stack_of_cubes(method, {n, n, n}));
  carries_the_weight(study, {"forces", "Each face carries the weight above it."}, alike);
  if (!study.thorough()) return;
  study.near({"shortening", "The stack shortens by ρ g H²/2E, as one bar would."},
             shortening_ratio(alike), 1, target(1));
  Scene unlike = stack_of_cubes(method, {3, 2, 1});
  for (Deformable& cube : unlike.deformables) cube.friction = "0.5";
  carries_the_weight(study, {"unlike-meshes", "So it does where their nodes do not meet."},
                     run_contact(study, unlike));
}

void steel_block(Study& study) {
  require_small_strains(study);
  Deformable block = cube_at_level(0, 2, "0.3");
  block.youngs_modulus = "2e11";
  block.density = 7850;
  Scene scene = contact_on_floor({.duration = "0.1", .substeps = 1, .method = Method::radau});
  scene.deformables = {std::move(block)};
  const Run run = run_contact(study, scene);
  study.near({"shortening", "It shortens by ρ g H²/2E, which is 1.9 nm."}, shortening_ratio(run), 1,
             target(1));
  study.near({"force", "The floor bears its weight."},
             run.last("floor.force") / (Number("7.85") * kGravity), 1, target(1));
}

// While every contact slides, friction's impulse is μ times the normal one, however the block
// rings.
void soft_sliding(Study& study, Method method) {
  const Number friction = "0.3";
  const Number duration = "0.05";
  const auto slides_on = [&](const char* name, const char* ground,
                             const std::function<void(Scene&)>& add_ground) {
    Scene scene = contact_in_space({.duration = duration,
                                    .substeps = method == Method::radau ? 4 : 64,
                                    .method = method,
                                    .gravity = {0, -kGravity, 0}});
    Deformable cube = cube_at_level(0, 1, "0.3");
    cube.velocity = {"0.8", 0, "0.6"};
    cube.friction = friction;
    scene.deformables = {cube};
    add_ground(scene);
    const Run run = run_contact(study, scene);
    const Precise normal = run.last("cube0.vy") + kGravity * duration;
    const PreciseVector lost =
        precise(cube.velocity) - PreciseVector{run.last("cube0.vx"), 0, run.last("cube0.vz")};
    study.at_most(
        {name, fmt::format("On {} it loses μ times the normal impulse, along its path.", ground)},
        norm(lost / (friction * normal) - precise(cube.velocity)), target(1));
  };
  slides_on("plane", "a plane", [](Scene& scene) { scene.colliders = {floor_at(0)}; });
  slides_on("grid", "a sampled grid", [](Scene& scene) {
    scene.colliders = {{.shape = Shape::grid,
                        .position = {-1, -1, -1},
                        .counts = {2, 2, 2},
                        .spacing = {2, 2, 2},
                        .values = {-1, -1, 1, 1, -1, -1, 1, 1}}};
  });
  slides_on("seam", "two boxes with a seam", [](Scene& scene) {
    for (const char* x : {"-0.43", "0.57"})
      scene.colliders.push_back(
          {.shape = Shape::box, .position = {x, "-0.1", 0}, .size = {1, "0.2", 1}});
  });
  slides_on("soft", "a soft slab", [](Scene& scene) {
    Deformable slab = soft_block({"0.4", "0.05", "0.4"}, {1, 1, 1}, "0.3");
    slab.youngs_modulus = "1e6";
    slab.position.y = "-0.025";
    slab.pins = {{.min = {-1, -1, -1}, .max = {1, "-0.05", 1}}};
    scene.deformables.push_back(std::move(slab));
  });
}

}  // namespace

Family soft_rest_cases() {
  Family cases{{"steel-block",
                "Under radau at one substep, a steel block on a floor has its true shortening.",
                steel_block,
                citation::kElasticBar,
                {promise::kSoftRest}}};
  add_under_both(cases, "stacked-cubes", "Soft cubes in a stack bear the weight above them.",
                 stacked_cubes, citation::kStatics, promise::kSoftRest);
  add_under_both(cases, "sliding", "A soft cube slides by Coulomb's law.", soft_sliding,
                 citation::kCoulomb, promise::kSoftFriction);
  return cases;
}

}  // namespace validation
