// Family `continuum`: shapes, moduli and sizes that break other solvers.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/soft_checks.hpp"

namespace validation {
namespace {

// A material that is linear in the displacement would take a turn for a strain of order 1.
void rigid_rotation(Study& study) {
  const Matrix oblique{{{"2/3", "-1/3", "2/3"}, {"2/3", "2/3", "-1/3"}, {"-1/3", "2/3", "2/3"}}};
  for (const auto& [degrees, turn] : {std::pair(60, oblique), {180, diagonal(-1, -1, 1)}}) {
    Deformable cube = soft_block({1, 1, 1}, {2, 2, 2}, "0.3");
    cube.deformation = turn;
    const Run run = run_soft(study, {.solver = {.duration = "0.1"}, .deformables = {cube}}, 1);
    study.at_most({fmt::format("by-{}", degrees),
                   fmt::format("Turned by {}° it has no stress, and stays still.", degrees)},
                  motion_size(run), run.position_rounding());
  }
}

// Every mode is under-damped, so the amplitude falls by the root of the factor each frame.
void flattened(Study& study) {
  const Number factor = "0.9";
  for (const auto& [name, height] : {std::pair("flat", Number(0)), {"inside-out", "-0.5"}}) {
    for (int cells = 1; cells <= 2; ++cells) {
      Deformable cube = soft_block({1, 1, 1}, {cells, cells, cells}, "0.3");
      cube.deformation = diagonal(1, height, 1);
      cube.damping_factor = factor;
      const Run run = run_soft(study, {.solver = {.duration = 5}, .deformables = {cube}});
      const Bound left{pow(factor, run.frames.back().index / 2 - 30), "m",
                       "what the damping leaves of 1 m, after a second to unfold", Kind::behaviour};
      const std::string id = fmt::format("{}-{}", name, cells);
      const std::string start = fmt::format("Starting {}, a cube of {}³ cells", name, cells);
      study.at_most({id + "-shape", start + " regains its shape."}, distortion(run),
                    left + run.position_rounding().times(2, "m"));
      study.near({id + "-volume", start + " ends the right way out."}, run.last("block.volume"), 1,
                 (left + run.position_rounding()).times(6, "m³"));
    }
  }
}

// Drops a 1 m cube on a floor at y = 0.
void survives_drop(Study& study, const std::string& name, const std::string& subject,
                   Deformable cube, const Number& height) {
  const Number gravity = "9.81";
  cube.position.y = height + Number("0.5");
  const Run run = run_soft(
      study,
      {.solver = {.dt = "0.01", .duration = "1.5", .substeps = 1, .gravity = {0, -gravity, 0}},
       .deformables = {cube},
       .colliders = {floor_at(0)}},
      1);
  const Samples lowest_point = run.each([](const Frame& frame) {
    Precise y = frame.particles[0][0].position.y;
    for (const ParticleState& particle : frame.particles[0]) y = min(y, particle.position.y);
    return y;
  });
  study.near({name + "-floor", subject + " reaches the floor and stays above it."},
             lowest(lowest_point), 0, run.position_rounding());
  const Samples energy = kinetic_and_gravitational_energy(run);
  study.at_most({name + "-energy",
                 subject + " never has more kinetic and gravitational energy than at the start."},
                highest(energy) - energy.front(),
                run.energy_rounding(run.mechanics().total_mass() * gravity * cube.position.y));
}

void hard_drop(Study& study) {
  for (int cells = 1; cells <= (study.thorough() ? 4 : 2); cells *= 2) {
    Deformable cube = soft_block({1, 1, 1}, {cells, cells, cells}, "0.3");
    cube.youngs_modulus = "1e8";
    survives_drop(study, fmt::format("cells-{}", cells), fmt::format("A cube of {}³ cells", cells),
                  cube, "3.5");
  }
}

void any_modulus(Study& study) {
  for (int power = 4; power <= 11; ++power) {
    Deformable cube = soft_block({1, 1, 1}, {1, 1, 1}, "0.3");
    cube.youngs_modulus = Number::parse(fmt::format("1e{}", power));
    survives_drop(study, fmt::format("1e{}", power), fmt::format("With E = 1e{} Pa it", power),
                  cube, "0.1");
  }
}

// The middle node of a cube of 2³ cells is moved to within `gap` of the top face.
void slivers(Study& study) {
  constexpr std::size_t kMiddle = 13;
  for (const char* gap : {"1e-2", "1e-4", "1e-6"}) {
    Deformable cube = soft_block({1, 1, 1}, {2, 2, 2}, "0.3");
    cube.mesh.nodes[kMiddle].y = Number("0.5") - Number(gap);
    survives_drop(study, gap, fmt::format("With elements {} m thick it", gap), cube, "0.1");
  }
}

struct Scale {
  const char* name;
  Number cell;
  Number modulus;
  Number density;
};

// A cantilever of four cells swings down under its weight. With time in units of cell/c and gravity
// in units of c²/cell, nothing is left in the equations that could tell one scale from another.
Run cantilever(Study& study, const Scale& scale) {
  const Number& cell = scale.cell;
  const Number speed = (scale.modulus / scale.density).exact_root().value();
  Deformable beam = soft_block({4 * cell, cell, cell}, {4, 1, 1}, "0.3");
  beam.youngs_modulus = scale.modulus;
  beam.density = scale.density;
  beam.pins = {{.min = {-3 * cell, -cell, -cell}, .max = {-2 * cell, cell, cell}}};
  return run_soft(study, {.solver = {.dt = cell / speed,
                                     .duration = 15 * cell / speed,
                                     .gravity = {0, -speed * speed / (500 * cell), 0}},
                          .deformables = {beam}});
}

void any_scale(Study& study) {
  const Run unit = cantilever(study, {"", 1, "1e5", 1000});
  study.fact("the cantilever of 1 m cells", "fall of its centre", -unit.last("block.y"), "m");
  for (const Scale& scale : std::vector<Scale>{{"1e4-pa", 1, "1e4", 100},
                                               {"1e11-pa", 1, "1e11", 1000},
                                               {"1-mm", "0.001", "1e5", 1000},
                                               {"100-m", 100, "1e5", 1000},
                                               {"1-mm-1e11-pa", "0.001", "1e11", 1000},
                                               {"100-m-1e11-pa", 100, "1e11", 1000}}) {
    const Run run = cantilever(study, scale);
    Precise worst;
    for (std::size_t i = 0; i < run.frames.back().particles[0].size(); ++i) {
      worst = max(worst, norm(run.frames.back().particles[0][i].position / scale.cell -
                              unit.frames.back().particles[0][i].position));
    }
    study.at_most(
        {scale.name, fmt::format("With cells of {} m and E = {} Pa the shape is the same.",
                                 scale.cell.text(), scale.modulus.text())},
        worst,
        run.position_rounding().times(1 / scale.cell, "cells") +
            Bound{.value = unit.position_rounding().value, .basis = "the same for cells of 1 m"});
  }
}

}  // namespace

Family hard_mesh_cases() {
  return {{"rigid-rotation",
           "A rigid rotation is no strain.",
           rigid_rotation,
           citation::kNoStrain,
           {promise::kNoStrain}},
          {"flattened",
           "A cube pressed flat, or inside out, recovers.",
           flattened,
           citation::kNeoHookean,
           {promise::kStableTetrahedron}},
          {"slivers",
           "A mesh with nearly flat elements is stable.",
           slivers,
           citation::kPassivity,
           {promise::kStableTetrahedron}},
          {"any-modulus",
           "One long substep is stable for E from 1e4 to 1e11 Pa.",
           any_modulus,
           citation::kPassivity,
           {promise::kStableTetrahedron}},
          {"any-scale",
           "Size and modulus change the answer only by scaling it.",
           any_scale,
           "Dimensional analysis of the equations of elasticity.",
           {promise::kScaling}},
          {"hard-drop",
           "A stiff body dropped 3.5 m, at one substep, neither sinks nor is launched.",
           hard_drop,
           citation::kPassivity,
           {promise::kBallOnBlock}}};
}

}  // namespace validation
