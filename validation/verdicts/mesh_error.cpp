#include "checks/mesh_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "numbers/limits.hpp"
#include "solvers/adapter.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

// A tolerance in metres says nothing of a stiffness.
double mesh_tolerance(const Inquiry& inquiry) {
  const Tolerance given = inquiry.tolerance();
  return (given.of_motion_size && given.value > 0 ? given : default_tolerance()).value.to_double();
}

std::string as_percent(double share) { return fmt::format("{:.3g}%", 100 * std::abs(share)); }

std::string parts_of(const MeshError& error) {
  std::vector<std::string> parts;
  if (error.under_load) parts.push_back(as_percent(*error.under_load) + " under its steady loads");
  if (error.in_modes) parts.push_back(as_percent(*error.in_modes) + " in its lowest modes");
  return fmt::format("{}", fmt::join(parts, ", and "));
}

std::string refinement_advice(const Deformable& body, double error, double tolerance) {
  const int times = refinements_needed(error, tolerance);
  const double tetrahedra = static_cast<double>(body.mesh.tetrahedra.size()) * std::pow(8, times);
  return fmt::format("To come within {}, {}raise its refine by about {}, to {}.{}",
                     as_percent(tolerance), body.density ? "" : "give it a density and ", times,
                     tetrahedra > limits::kTetrahedra
                         ? "be " + limits::over(limits::kTetrahedra, "tetrahedra")
                         : limits::grouped(static_cast<std::uint64_t>(tetrahedra)) + " tetrahedra",
                     body.poisson_ratio > "0.45"
                         ? " Nearly incompressible tetrahedra lock, so it may take more."
                         : "");
}

}  // namespace

void judge_meshes(const Inquiry& inquiry, const std::vector<std::size_t>& strained,
                  Findings& findings) {
  const Scene& scene = inquiry.scene;
  const double tolerance = mesh_tolerance(inquiry);
  double tetrahedra = 0;
  for (const std::size_t d : strained)
    tetrahedra += static_cast<double>(scene.deformables[d].mesh.tetrahedra.size());

  double largest = -1;
  std::string detail;
  std::string too_coarse;
  std::string left_out;
  for (const std::size_t d : strained) {
    const Deformable& body = scene.deformables[d];
    const std::string name = label("deformable", body.name, d);
    const double share = static_cast<double>(body.mesh.tetrahedra.size()) / tetrahedra;
    const MeshError error = mesh_error_of(scene, d, share * inquiry.seconds());
    const std::optional<double> worst = error.worst();
    if (!worst) left_out = fmt::format("{}, because {}", name, error.unknown);
    if (!worst || std::abs(*worst) <= largest) continue;
    largest = std::abs(*worst);
    detail = fmt::format("{}: {}", name, parts_of(error));
    if (largest <= tolerance) continue;
    too_coarse = fmt::format("Mesh error: {} is about {} too {}, on top of the other errors. {}",
                             name, as_percent(largest), *worst > 0 ? "stiff" : "soft",
                             refinement_advice(body, largest, tolerance));
  }

  const Claim claim{"mesh-error", "No mesh's stiffness is further than this from the continuum's."};
  if (largest < 0) {
    findings.unsupported(claim, "not for " + left_out);
  } else {
    findings
        .info(claim, 100 * largest,
              {.unit = "%",
               .basis = "an estimate from below, against ten-node tetrahedra on the same mesh",
               .kind = Kind::model})
        .detail = detail;
  }
  std::vector<std::string>& caveats = findings.description().caveats;
  if (!left_out.empty()) {
    caveats.insert(caveats.begin(),
                   fmt::format("Mesh error is left out for {}. A coarse mesh can be several times "
                               "stiffer in bending than its material.",
                               left_out));
  }
  if (!too_coarse.empty()) caveats.insert(caveats.begin(), too_coarse);
}

}  // namespace validation
