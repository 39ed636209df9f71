// Equilibria, modes and mesh error. These come from the reference, whichever solver is under test.

#include "solvers/statics.hpp"

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/soft_checks.hpp"
#include "checks/mesh_error.hpp"

namespace validation {
namespace {

constexpr Citation kCalculix{
    "CalculiX 2.20's linear static and frequency steps, with C3D4 and C3D10 on the same mesh."};
constexpr double kSecondsForAMesh = 60;
constexpr std::size_t kTipParticle = 54;

/// The sag of the tip's middle in m, and the first frequency in Hz.
struct BeamFigures {
  double sag;
  double frequency;
};

struct BeamMaterial {
  const char* name;
  const char* youngs_modulus;
  const char* poisson_ratio;
  int density;
  BeamFigures four_nodes;
  BeamFigures ten_nodes;
};

constexpr BeamMaterial kBeamMaterials[] = {
    {"silicone", "1e6", "0.45", 1100, {2.457376e-3, 12.39951}, {3.899727e-3, 9.819351}},
    {"rubber", "5e6", "0.499", 1100, {3.925114e-4, 31.01124}, {7.360844e-4, 22.59592}},
    {"steel", "2e11", "0.3", 7850, {9.858973e-8, 1957.998}, {1.460389e-7, 1605.145}}};

Scene held_beam(const BeamMaterial& material, const Number& share_of_gravity,
                const std::array<int, 3>& cells = {10, 2, 2}) {
  return {.solver = {.duration = 1, .gravity = {0, share_of_gravity * "-9.81", 0}},
          .deformables = {{.name = "beam",
                           .mesh = box_mesh({"0.1", "0.02", "0.02"}, cells),
                           .position = {"0.05", 0, 0},
                           .density = material.density,
                           .youngs_modulus = material.youngs_modulus,
                           .poisson_ratio = material.poisson_ratio,
                           .pins = {{.min = {-1, -1, -1}, .max = {0, 1, 1}}}}}};
}

Precise tip_sag(const SceneAtRest& rest) {
  return -rest.frame().particles[0][kTipParticle].position.y;
}

// CalculiX's answers are linear, so they are held against a load too small to bend the beam, scaled
// up. What the whole load changes is a figure of its own.
void against_calculix(Study& study, const BeamMaterial& material, ElementKind element) {
  const bool is_linear = element == ElementKind::linear;
  const std::string name = is_linear ? "linear" : "quadratic";
  const BeamFigures& known = is_linear ? material.four_nodes : material.ten_nodes;
  const Number small = "1e-4";
  const Scene light = held_beam(material, small);
  SceneAtRest lightly(light, {.element = element});
  study.near({name + "-sag", "Under a small load the " + name + " elements sag as CalculiX's do."},
             tip_sag(lightly) / small / known.sag, 1,
             {2e-6, "", "four times the rounding of CalculiX's seven digits", Kind::model});

  const Scene whole = held_beam(material, 1);
  SceneAtRest loaded(whole, {.element = element});
  study.near({name + "-full-sag", "Under its whole weight the beam is still near that answer."},
             tip_sag(loaded) / known.sag, 1, target("0.2"));
  const Precise frequency = frequency_of(loaded.modes(1).at(0)) / known.frequency;
  if (is_linear) {
    study.info({"lumping", "Lumped masses lower the first frequency by this much."},
               100 * (1 - frequency),
               {.unit = "%", .basis = "against C3D4's consistent masses", .kind = Kind::model});
  } else {
    study.near({"quadratic-frequency", "The first frequency is CalculiX's."}, frequency, 1,
               target(1));
  }
}

void cantilever_of(Study& study, const BeamMaterial& material) {
  against_calculix(study, material, ElementKind::linear);
  against_calculix(study, material, ElementKind::quadratic);
  const MeshError error = mesh_error_of(held_beam(material, 1), 0, kSecondsForAMesh);
  const Bound points{4, "%", "the accuracy promised for mesh error, 4 points", Kind::model};
  study.near({"mesh-error", "Mesh error is what CalculiX's two sags give."},
             100 * error.worst().value_or(0),
             100 * (1 - material.four_nodes.sag / material.ten_nodes.sag), points);
  study.near({"mesh-error-in-modes", "In the modes it is what its two frequencies give."},
             100 * error.in_modes.value_or(0),
             100 * (1 - square(material.ten_nodes.frequency / material.four_nodes.frequency)),
             points);
}

// With ν = 0 the root has no singularity, which would lower the order.
void mesh_order(Study& study) {
  const BeamMaterial plain{"", "2e11", "0", 7850};
  std::vector<Level> levels;
  for (const int cells : {1, 2, 4}) {
    const Scene scene = held_beam(plain, 1, {5 * cells, cells, cells});
    const double error = mesh_error_of(scene, 0, kSecondsForAMesh).under_load.value_or(0);
    levels.push_back({Precise(0.02) / cells, error / (1 - error)});
  }
  study.order({"order", "Linear elements are too stiff by the square of their size."}, levels, 2,
              {0.25, "", "as for every order in the mesh", Kind::model}, "cell (m)",
              "excess of stiffness");
}

}  // namespace

Family statics_cases() {
  Family cases;
  for (const BeamMaterial& material : kBeamMaterials) {
    cases.push_back(
        {material.name,
         fmt::format("A cantilever of {} sags and rings as in CalculiX.", material.name),
         [&material](Study& study) { cantilever_of(study, material); },
         kCalculix,
         {promise::kStatics, promise::kMeshError}});
  }
  cases.push_back({"mesh-order",
                   "Mesh error falls at order 2.",
                   mesh_order,
                   "The error in energy of linear elements (Strang and Fix 1973).",
                   {promise::kMeshError},
                   /*thorough_only=*/true});
  return cases;
}

}  // namespace validation
