#include "analysis/soft_warnings.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scene/check_scene.hpp"
#include "scene/methods.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

constexpr double kMostStrain = 0.3;
constexpr double kSlack = 1e-9;  // so that a strain of just 30% is not rounded into a warning

std::string about(const Deformable& body, std::string_view key, std::string_view what) {
  return body.source.message(key, fmt::format("deformable {} {}", in_quotes(body.name), what));
}

std::string as_factor(double softening) {
  return softening < 99 ? fmt::format("{:.3g}", 1 + softening)
                        : fmt::format("{:.0f}", 1 + softening);
}

}  // namespace

double substeps_to_cure(const Scene& scene, double softening) {
  return std::max(1.0, std::ceil(scene.solver.substeps * std::sqrt(softening / kSofteningAllowed)));
}

std::optional<std::string> softening_warning(const Scene& scene, const Deformable& body,
                                             const Softening& softening) {
  if (!(softening.worst > kSofteningAllowed)) return std::nullopt;
  const double for_average = substeps_to_cure(scene, softening.mean);
  return about(
      body, "youngs_modulus",
      fmt::format("is softened by the substep: its tetrahedra may give way {} times as "
                  "much as they should on average, and {} times at worst; to stay within "
                  "5%, use {:.0f} substep{} for the average, or {:.0f} for the worst{}",
                  as_factor(softening.mean), as_factor(softening.worst), for_average,
                  for_average == 1 ? "" : "s", substeps_to_cure(scene, softening.worst),
                  can_solve(Method::radau, scene) ? "; method radau softens nothing" : ""));
}

void StrainRecord::add(const Deformation& deformation, double time) {
  const Stretches stretches = deformation.stretches();
  const double least = std::copysign(stretches.least, deformation.volume_ratio());
  const double strain = std::max(stretches.most - 1, 1 - least);
  if (strain > strain_.value) strain_ = {strain, time};
  if (stretches.most < shrinkage_.value) shrinkage_ = {stretches.most, time};
}

std::vector<std::string> StrainRecord::warnings(const Deformable& body) const {
  const auto key = [](const Extreme& extreme) { return extreme.time == 0 ? "deformation" : ""; };
  std::vector<std::string> all;
  if (strain_.value > kMostStrain + kSlack) {
    all.push_back(about(body, key(strain_),
                        fmt::format("is strained by {:.1f}% at t = {:.4g} s, and the material is "
                                    "meant for up to about 30%",
                                    100 * strain_.value, strain_.time)));
  }
  // Shrunk to s on every axis, the material's stress turns inwards once s + s² + s³ < 1 − 2ν.
  const double s = shrinkage_.value;
  if (s * (1 + s * (1 + s)) < (1 - 2 * body.poisson_ratio).to_double()) {
    all.push_back(
        about(body, key(shrinkage_),
              fmt::format("has a tetrahedron shrunk to {:.3g} of its size or less on every "
                          "axis at t = {:.4g} s; from there the material collapses and "
                          "does not recover, unless its poisson_ratio is higher",
                          s, shrinkage_.time)));
  }
  return all;
}

std::optional<std::string> fast_sphere_warning(const Scene& scene, const Body& sphere,
                                               const Deformable& body, double speed) {
  if (!sphere.radius || scene.contact) return std::nullopt;
  const double radii_a_frame = speed * (scene.solver.dt / *sphere.radius).to_double();
  if (!(radii_a_frame > scene.solver.substeps)) return std::nullopt;
  return sphere.source.message(
      "radius",
      fmt::format("at {:.3g} m/s relative to deformable {}, body {} moves more than its "
                  "radius in a substep and may pass through; use at least {:.0f} substeps",
                  speed, in_quotes(body.name), in_quotes(sphere.name), std::ceil(radii_a_frame)));
}

std::vector<std::string> soft_warnings(const Scene& scene) {
  std::vector<std::string> all;
  const auto add = [&](const std::optional<std::string>& warning) {
    if (warning) all.push_back(*warning);
  };
  for (const Deformable& body : scene.deformables) {
    if (!facts_of(scene.solver).converges)
      add(softening_warning(scene, body, softening_of(body, scene.solver.substep().to_double())));
    StrainRecord record;
    if (!body.mesh.tetrahedra.empty()) record.add(starting_deformation(body), 0);
    for (const std::string& warning : record.warnings(body)) add(warning);
    for (const Body& sphere : scene.bodies) {
      if (!sphere.radius) continue;
      add(fast_sphere_warning(scene, sphere, body,
                              norm(precise(sphere.velocity - body.velocity)).to_double()));
    }
  }
  return all;
}

}  // namespace validation
