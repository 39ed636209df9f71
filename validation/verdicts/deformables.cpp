#include <fmt/format.h>

#include <algorithm>

#include "analysis/penetration.hpp"
#include "analysis/soft_warnings.hpp"
#include "scene/methods.hpp"
#include "solvers/adapter.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

const char* const kAtFrames = "the worst of the frames kept";

/// The largest of a figure, and where it was seen.
struct Peak {
  double value = 0;
  std::string where;

  void consider(double candidate, const std::function<std::string()>& describe) {
    if (candidate > value) *this = {candidate, describe()};
  }
};

std::string when(const Frame& frame) { return fmt::format("at t = {} s", frame.time.general(6)); }

std::string name_of_body(const Scene& scene, std::size_t deformable) {
  return label("deformable", scene.deformables[deformable].name, deformable);
}

void report(Findings& findings, const Claim& claim, const Peak& peak, const Bound& about) {
  findings.info(claim, peak.value, about).detail = peak.where;
}

void judge_softening(const Scene& scene, Findings& findings) {
  Peak worst;
  for (std::size_t d = 0; d < scene.deformables.size(); ++d) {
    const Deformable& body = scene.deformables[d];
    const Softening softening = softening_of(body, scene.solver.substep().to_double());
    if (const auto warning = softening_warning(scene, body, softening)) findings.warn(*warning);
    if (softening.confined > kSofteningAllowed) {
      findings.note(
          fmt::format("if {} is squeezed with no room to bulge, it may take {:.0f} substeps to "
                      "keep its softening within 5%",
                      name_of_body(scene, d), substeps_to_cure(scene, softening.confined)));
    }
    worst.consider(100 * softening.worst, [&] {
      return fmt::format("in the worst tetrahedron of {}, and {}% on average",
                         name_of_body(scene, d), Precise(100 * softening.mean).general(4));
    });
  }
  const char* basis = "a substep h softens a tetrahedron's shear by at most 2 h² μ V Σ w |g|²";
  report(findings,
         {"softening", "The substep is short enough to leave the material its stiffness."}, worst,
         {.unit = "%", .basis = basis});
  findings.info({"softening-substeps", "This many substeps soften no tetrahedron by over 5%."},
                substeps_to_cure(scene, worst.value / 100), {.unit = "substeps", .basis = basis});
}

struct ShapePeaks {
  Peak strain;
  Peak volume;
  Peak inverted;
};

// Returns the largest strain.
double watch_shape(const Run& run, std::size_t d, ShapePeaks& peaks, Findings& findings) {
  const Deformable& body = run.scene->deformables[d];
  const std::string name = name_of_body(*run.scene, d);
  const StrainGauge gauge(body);
  StrainRecord record;
  for (const Frame& frame : run.frames) {
    const StrainGauge::Displacements moved = gauge.displacements(frame.particles[d]);
    const double time = frame.time.to_double();
    double inverted = 0;
    double rest_volume = 0;
    double gained = 0;
    for (std::size_t i = 0; i < body.mesh.tetrahedra.size(); ++i) {
      const Deformation deformation = gauge.deformation(i, moved);
      const double ratio = deformation.volume_ratio();
      record.add(deformation, time);
      if (ratio <= 0) ++inverted;
      const double volume = gauge.rest_volume(i);
      rest_volume += volume;
      gained += volume * (ratio - 1);
    }
    peaks.inverted.consider(inverted, [&] { return fmt::format("of {} {}", name, when(frame)); });
    peaks.volume.consider(100 * std::abs(gained) / rest_volume, [&] {
      return fmt::format("{} by {} {}", gained < 0 ? "lost" : "gained", name, when(frame));
    });
  }
  peaks.strain.consider(100 * record.strain().value, [&] {
    return fmt::format("in {} at t = {:.6g} s", name, record.strain().time);
  });
  for (const std::string& warning : record.warnings(body)) findings.warn(warning);
  return record.strain().value;
}

// Returns the deformables that are strained by more than rounding.
std::vector<std::size_t> judge_shapes(const Run& run, Findings& findings) {
  std::vector<std::size_t> strained;
  ShapePeaks peaks;
  for (std::size_t d = 0; d < run.scene->deformables.size(); ++d) {
    if (!run.scene->deformables[d].mesh.tetrahedra.empty() &&
        watch_shape(run, d, peaks, findings) > 1e-12)
      strained.push_back(d);
  }
  const Bound percent{.unit = "%", .basis = kAtFrames, .kind = Kind::model};
  report(findings, {"strain", "No length in the material changes by more than this."}, peaks.strain,
         percent);
  report(findings, {"volume-change", "No body's volume is farther than this from its rest volume."},
         peaks.volume, percent);
  report(findings, {"inverted", "No more tetrahedra than this are flat or inside out at once."},
         peaks.inverted, {.unit = "tetrahedra", .basis = kAtFrames, .kind = Kind::behaviour});
  if (peaks.inverted.value > 0) {
    findings.warn(
        fmt::format("tetrahedra are flat or inside out, as no real material can be: {:.0f} {}",
                    peaks.inverted.value, peaks.inverted.where));
  }
  return strained;
}

// The first frame is the scene's own start, before any contact has acted.
void judge_penetration(const Run& run, Findings& findings) {
  const Scene& scene = *run.scene;
  const Penetration penetration(scene);
  const auto deepest = [&](const Claim& claim, Overlap (Penetration::*measure)(const Frame&) const,
                           const std::function<std::string(const Overlap&, const Frame&)>& tell) {
    Peak peak;
    for (const Frame& frame : std::span(run.frames).subspan(1)) {
      const Overlap overlap = (penetration.*measure)(frame);
      peak.consider(overlap.depth, [&] { return tell(overlap, frame); });
    }
    report(findings, claim, peak, {.unit = "m", .basis = kAtFrames, .kind = Kind::behaviour});
    return peak;
  };
  const auto with = [&](const char* kind, const auto& others) {
    return [&, kind](const Overlap& overlap, const Frame& frame) {
      return fmt::format("{} and {} {}", name_of_body(scene, overlap.deformable),
                         label(kind, others[overlap.other].name, overlap.other), when(frame));
    };
  };

  if (!scene.colliders.empty()) {
    deepest({"particles-in-colliders", "No particle is deeper than this in a collider."},
            &Penetration::particles_in_colliders, with("collider", scene.colliders));
  }
  const auto is_sphere = [](const Body& body) { return body.radius.has_value(); };
  if (std::none_of(scene.bodies.begin(), scene.bodies.end(), is_sphere)) return;
  deepest({"particles-in-spheres", "No particle is deeper than this in a rigid sphere."},
          &Penetration::particles_in_spheres, with("body", scene.bodies));
  std::string swallowed;
  deepest({"spheres-in-surfaces", "No rigid sphere is deeper than this in a deformable's surface."},
          &Penetration::spheres_in_surfaces, [&](const Overlap& overlap, const Frame& frame) {
            std::string text = with("body", scene.bodies)(overlap, frame);
            const double radius = scene.bodies[overlap.other].radius.value_or(0).to_double();
            if (swallowed.empty() && overlap.depth > radius) swallowed = text;
            return text;
          });
  if (!swallowed.empty()) findings.warn("a sphere's centre is inside a deformable: " + swallowed);
}

void judge_sphere_speeds(const Run& run, Findings& findings) {
  const Scene& scene = *run.scene;
  for (std::size_t d = 0; d < scene.deformables.size(); ++d) {
    std::vector<double> fastest(scene.bodies.size());
    for (const Frame& frame : run.frames) {
      PreciseVector drift;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        drift[axis] =
            run.mechanics().continuum(d).mean(frame.particles[d], &ParticleState::velocity, axis);
      }
      for (std::size_t i = 0; i < fastest.size(); ++i)
        fastest[i] = std::max(fastest[i], norm(frame.bodies[i].velocity - drift).to_double());
    }
    for (std::size_t i = 0; i < fastest.size(); ++i) {
      const auto warning =
          fast_sphere_warning(scene, scene.bodies[i], scene.deformables[d], fastest[i]);
      if (warning) findings.warn(*warning);
    }
  }
}

}  // namespace

void judge_deformables(const Inquiry& inquiry, Findings& findings) {
  if (inquiry.scene.deformables.empty()) return;
  if (inquiry.solver.follows_scheme) {
    if (!facts_of(inquiry.scene.solver).converges) judge_softening(inquiry.scene, findings);
    judge_sphere_speeds(inquiry.run, findings);
  }
  const std::vector<std::size_t> strained = judge_shapes(inquiry.run, findings);
  if (!strained.empty()) judge_meshes(inquiry, strained, findings);
  if (!inquiry.scene.contact) judge_penetration(inquiry.run, findings);
}

}  // namespace validation
