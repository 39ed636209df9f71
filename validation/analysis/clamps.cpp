#include "analysis/clamps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "analysis/sdirk2_limits.hpp"
#include "scene/methods.hpp"
#include "solvers/adapter.hpp"

namespace validation {
namespace {

constexpr double kMostSoftening = 0.05;

/// One end of a spring, in the world.
struct End {
  const Body& body;
  PreciseVector arm;

  End(const Body& owner, const Vector& anchor) : body(owner), arm(to_world(anchor)) {}

  [[nodiscard]] PreciseVector to_world(const Vector& local) const {
    return rotate(precise(body.orientation), precise(local));
  }
  [[nodiscard]] PreciseVector point() const { return precise(body.position) + arm; }

  /// The inverse mass that an impulse at the anchor meets, together with an angular one.
  [[nodiscard]] Precise yield(const PreciseVector& linear, const PreciseVector& angular) const {
    Precise w = body.inverse_mass() * dot(linear, linear);
    if (!body.is_dynamic() || !body.inertia) return w;
    const PreciseVector local =
        rotate(inverse(precise(body.orientation)), cross(arm, linear) + angular);
    for (std::size_t axis = 0; axis < 3; ++axis) w += square(local[axis]) / (*body.inertia)[axis];
    return w;
  }
};

/// p ↦ p·W p, for one part of a spring.
using InverseMass = std::function<Precise(const PreciseVector&)>;

/// A spring as one of its ends sees it.
struct View {
  End near;
  End far;
  PreciseVector d = far.point() - near.point();
  Precise length = norm(d);
  PreciseVector n = d / length;

  /// Between the far anchor and the near body's point at `offset` from its anchor.
  [[nodiscard]] InverseMass sliding(const PreciseVector& offset = {}) const {
    return [this, offset](const PreciseVector& p) {
      return near.yield(p, cross(offset, p)) + far.yield(p, {});
    };
  }

  /// Of a clamp along `direction`, in the near body's frame.
  [[nodiscard]] InverseMass bending(const Vector& direction) const {
    const PreciseVector a = near.to_world(direction) / norm(precise(direction));
    return [this, a](const PreciseVector& p) {
      const PreciseVector across = (p - dot(p, n) * n) / length;
      return near.yield(across, cross(a, p)) + far.yield(across, {});
    };
  }

  /// The larger eigenvalue of W in the plane across the axis.
  [[nodiscard]] Precise largest_across(const InverseMass& w) const {
    const PreciseVector normal =
        cross(n, abs(n.x) < 0.5 ? PreciseVector{1, 0, 0} : PreciseVector{0, 1, 0});
    const PreciseVector s = normal / norm(normal);
    const PreciseVector t = cross(n, s);
    return (w(s) + w(t) + sqrt(square(w(s) - w(t)) + square(w(s + t) - w(s) - w(t)))) / 2;
  }
};

View view_from_a(const Scene& scene, const Spring& spring) {
  return {{scene.bodies[spring.body_a], spring.anchor_a},
          {scene.bodies[spring.body_b], spring.anchor_b}};
}

/// Calls `visit(key, view, direction)`.
template <class Visit>
void for_each_clamp(const Scene& scene, const Spring& spring, const Visit& visit) {
  if (!spring.clamp_a && !spring.clamp_b) return;
  const View view = view_from_a(scene, spring);
  if (view.length == 0) return;
  if (spring.clamp_a) visit("clamp_a", view, *spring.clamp_a);
  if (spring.clamp_b) visit("clamp_b", View{view.far, view.near}, *spring.clamp_b);
}

struct FoundClamp {
  std::size_t spring = 0;
  ClampFigures figures;
};

/// The clamp with the most of a figure, if that is above `limit`.
std::optional<FoundClamp> worst_clamp(const Scene& scene, Precise ClampFigures::*figure,
                                      Precise limit) {
  std::optional<FoundClamp> worst;
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    for (const ClampFigures& figures : clamp_figures(scene, scene.springs[i])) {
      if (figures.*figure <= limit) continue;
      limit = figures.*figure;
      worst = {i, figures};
    }
  }
  return worst;
}

/// For a figure that goes as h², and is `excess` times what it may be.
std::string cure(const Settings& solver, const Precise& excess) {
  if (!excess.is_finite()) return "use method explicit";
  return fmt::format("use at least {} substeps", ceil(sqrt(excess) * solver.substeps).general(12));
}

}  // namespace

Precise largest_inverse_inertia(const Body& body) {
  if (!body.is_dynamic() || !body.inertia) return 0;
  return 1 / std::min({body.inertia->x, body.inertia->y, body.inertia->z});
}

std::vector<ClampFigures> clamp_figures(const Scene& scene, const Spring& spring) {
  std::vector<ClampFigures> all;
  for_each_clamp(scene, spring, [&](const char* key, const View& view, const Vector& direction) {
    const auto share = facts_of(scene.solver.method).stage_share;
    const Precise h = scene.solver.substep() * (share != nullptr ? share() : 1);
    const Precise kappa = spring.clamp_torque;
    const InverseMass w = view.bending(direction);
    const Precise largest = view.largest_across(w);
    ClampFigures figures{
        .key = key,
        .omega = sqrt(kappa * largest),
        .softening = 4 * h * h * kappa * (w({1, 0, 0}) + w({0, 1, 0}) + w({0, 0, 1}))};
    if (spring.clamp_force) {
      const Precise factor = *spring.clamp_force;
      const Precise natural = kappa / view.length;
      figures.surplus_load =
          h * h * abs(factor - natural) * sqrt(largest * view.largest_across(view.sliding()));
      if (figures.softening > 0) figures.force_loss = figures.softening * natural / factor;
    }
    all.push_back(figures);
  });
  return all;
}

LateralLoad lateral_load(const Scene& scene, const Spring& spring) {
  if (!spring.clamp_a && !spring.clamp_b && !spring.isotropic_damper) return {};
  const Precise h = scene.solver.substep();
  LateralLoad load;
  for (const ClampFigures& clamp : clamp_figures(scene, spring))
    load.elastic += square(clamp.omega * h) + clamp.surplus_load;
  for_each_clamp(scene, spring, [&](const char*, const View& view, const Vector&) {
    load.viscous += h * spring.clamp_damping * view.largest_across(view.sliding(view.d));
  });
  const View view = view_from_a(scene, spring);
  load.viscous +=
      h * spring.clamp_angular_damping *
      (largest_inverse_inertia(view.near.body) + largest_inverse_inertia(view.far.body));
  if (spring.isotropic_damper && spring.rest_length > 0 && view.length > 0)
    load.viscous += h * spring.damping * view.largest_across(view.sliding());
  return load;
}

bool softens_clamps(const Settings& solver) {
  const MethodFacts method = facts_of(solver);
  return !method.is_explicit && !method.converges;
}

std::vector<std::string> clamp_warnings(const Scene& scene) {
  if (!softens_clamps(scene.solver)) return {};
  std::vector<std::string> warnings;
  const auto warn = [&](const FoundClamp& clamp, const char* key, const std::string& what,
                        const Precise& excess) {
    const Spring& spring = scene.springs[clamp.spring];
    warnings.push_back(spring.source.message(
        key,
        fmt::format("{} of {} {}; {}", clamp.figures.key,
                    label("spring", spring.name, clamp.spring), what, cure(scene.solver, excess))));
  };
  if (const auto clamp = worst_clamp(scene, &ClampFigures::softening, kMostSoftening)) {
    const Precise& softening = clamp->figures.softening;
    warn(*clamp, "clamp_torque",
         fmt::format("is softened by the substep to {}% of its stiffness",
                     (100 / (1 + softening)).general(3)),
         softening / kMostSoftening);
  }
  if (const auto clamp = worst_clamp(scene, &ClampFigures::surplus_load, 1)) {
    warn(*clamp, "clamp_force",
         "may be unstable, because the difference of clamp_force from clamp_torque / length is "
         "applied explicitly",
         clamp->figures.surplus_load);
  }
  if (const auto clamp = worst_clamp(scene, &ClampFigures::force_loss, kMostSoftening)) {
    warn(*clamp, "clamp_force",
         "loses over 5% of its clamp_force to softening, and may push the wrong way",
         clamp->figures.force_loss / kMostSoftening);
  }
  return warnings;
}

}  // namespace validation
