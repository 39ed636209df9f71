#include "springs/lateral_parts.hpp"

#include "springs/spring_span.hpp"

namespace hooke::detail {
namespace {

void apply(const Triad& triad, const Scaled3& p, Scaled3& lambda, Effect effect, Substep& step) {
  for (std::size_t i = 0; i < 3; ++i) lambda[i] += p[i];
  triad.apply(p, effect, step);
}

// Implicitly (I + h c W) p = −(λ + h c u); as a force, p = −h c u.
void damp(const Triad& triad, Scaled c, Scaled3& lambda, Effect effect, Substep& step) {
  const Scaled ch = c * step.h;
  Scaled3 drag = times(-ch, triad.speeds());
  for (std::size_t i = 0; i < 3; ++i) drag[i] -= lambda[i];
  apply(triad, effect == Effect::deferred ? drag : triad.solve(ch, drag), lambda, effect, step);
}

std::optional<Direction> direction_of(const std::optional<Vec3>& v) {
  return v ? std::optional(polar(*v).direction) : std::nullopt;
}

}  // namespace

struct LateralParts::View {
  SolverBody& near;
  SolverBody& far;
  SpringSpan span;  // from the near anchor to the far one
  Polar line;
  Vec3 clamp;  // a, in world space

  [[nodiscard]] Vec3 across(const Vec3& v) const {
    return v - dot(v, line.direction) * line.direction;
  }

  /// The far anchor's motion across the axis, relative to the near body's point at `near_arm`.
  [[nodiscard]] Triad sideways(const Vec3& near_arm) const {
    return Triad([&](const Vec3& e) {
      const Vec3 t = across(e);
      return Axis(far, Jacobian::at(span.arm_b, t), near, Jacobian::at(near_arm, t));
    });
  }
};

bool LateralParts::needed(const SpringJoint& joint) {
  return joint.clamps.any() || (joint.isotropic_damper && joint.rest_length != 0);
}

LateralParts::LateralParts(const SpringJoint& joint)
    : ends_{{{joint.body_a, joint.local_anchor_a, direction_of(joint.clamps.direction_a)},
             {joint.body_b, joint.local_anchor_b, direction_of(joint.clamps.direction_b)}}},
      transverse_damping_(joint.isotropic_damper ? joint.damping : Fix128()),
      torque_(joint.clamps.torque),
      tangent_damping_(joint.clamps.tangent_damping),
      angular_damping_(joint.clamps.angular_damping) {
  if (joint.clamps.tangent_force) tangent_force_ = Scaled(*joint.clamps.tangent_force);
}

std::optional<LateralParts::View> LateralParts::view_from(std::size_t end,
                                                          std::span<SolverBody> bodies) const {
  const End& near = ends_[end];
  const End& far = ends_[1 - end];
  const SpringSpan span(bodies[near.body], near.anchor, bodies[far.body], far.anchor);
  if (span.d.is_zero()) return std::nullopt;
  const Vec3 clamp =
      near.clamp ? bodies[near.body].orientation().to_world(*near.clamp).vector() : Vec3();
  return View{bodies[near.body], bodies[far.body], span, polar(span.d), clamp};
}

// The energy is κ |C|²/2 with C = a − n, whose rate is ω × a − (I − n nᵀ) u/|d|. Implicitly
// p = −(λ + h κ C) / (1 + 4 h² κ tr W), which stays bounded for any κ; as a force, p = −h κ C.
void LateralParts::bend(const View& view, Scaled3& lambda, Effect effect, Substep& step) const {
  const Scaled inverse_length = kOne / Scaled(view.line.length);
  const Triad triad([&](const Vec3& e) {
    const Vec3 t = inverse_length * view.across(e);
    const Jacobian on_near{t, cross(view.clamp, e) + cross(view.span.arm_a, t)};
    return Axis(view.near, on_near, view.far, Jacobian::at(view.span.arm_b, t));
  });
  const Scaled softening =
      effect == Effect::deferred ? kOne : kOne + step.h * step.h * torque_ * triad.trace() * 4;
  Scaled3 p = times(-step.h * torque_ / softening, view.clamp - view.line.direction.vector());
  if (!is_zero(lambda)) {
    for (std::size_t i = 0; i < 3; ++i) p[i] -= lambda[i] / softening;
  }
  apply(triad, p, lambda, effect, step);
}

void LateralParts::solve(Part part, Scaled3& lambda, Effect effect, std::span<SolverBody> bodies,
                         Substep& step) const {
  const auto from_end = [&](std::size_t end, Scaled coefficient, const auto& use) {
    if (coefficient.is_zero()) return;
    step.computing("sideways motion");
    if (const std::optional<View> view = view_from(end, bodies)) use(*view);
  };
  const auto from_clamp = [&](Scaled coefficient, const auto& use) {
    const std::size_t end = part == kClampA || part == kTangentA ? 0 : 1;
    if (ends_[end].clamp) from_end(end, coefficient, use);
  };

  if (part == kSideways) {
    from_end(0, transverse_damping_, [&](const View& view) {
      damp(view.sideways(view.span.arm_a), transverse_damping_, lambda, effect, step);
    });
  } else if (part == kClampA || part == kClampB) {
    from_clamp(torque_, [&](const View& view) { bend(view, lambda, effect, step); });
  } else if (part == kTangentA || part == kTangentB) {
    from_clamp(tangent_damping_, [&](const View& view) {
      damp(view.sideways(view.span.arm_a + view.span.d), tangent_damping_, lambda, effect, step);
    });
  } else if (!angular_damping_.is_zero()) {
    const Triad spin([&](const Vec3& e) {
      return Axis(bodies[ends_[1].body], {.angular = e}, bodies[ends_[0].body], {.angular = e});
    });
    damp(spin, angular_damping_, lambda, effect, step);
  }
}

void LateralParts::add_surplus_force(Effect effect, std::span<SolverBody> bodies,
                                     Substep& step) const {
  if (!tangent_force_) return;
  for (std::size_t end = 0; end < 2; ++end) {
    step.computing("sideways motion");
    const std::optional<View> view = ends_[end].clamp ? view_from(end, bodies) : std::nullopt;
    if (!view) continue;
    const Scaled surplus = *tangent_force_ - torque_ / Scaled(view->line.length);
    view->sideways(view->span.arm_a).apply(times(step.h * surplus, view->clamp), effect, step);
  }
}

}  // namespace hooke::detail
