#include "methods/radau/gauge.hpp"

namespace hooke::detail::radau {
namespace {

using Kind = Gauge::Kind;

Wrench opposed(const BlockVec& torque_on_b) { return {{}, -torque_on_b, torque_on_b}; }

}  // namespace

BlockVec Reading::across(const BlockVec& v) const {
  const BlockVec& n = span_.line.direction;
  return v - dot(n, v) * n;
}

Reading::Reading(const Gauge& gauge, const Span& span)
    : gauge_(gauge),
      span_(span),
      u_a_(to_world(span.a.orientation, gauge.in_a)),
      u_b_(to_world(span.b.orientation, gauge.in_b)) {
  switch (gauge.kind) {
    case Kind::world:
      value = span.d[gauge.axis];
      gradient.force = BlockVec::unit(gauge.axis);
      return;
    case Kind::along:
      value = dot(u_a_, span.d);
      gradient = {u_a_, cross(u_a_, span.d), {}};
      return;
    case Kind::distance:
      value = span.line.length;
      gradient.force = span.line.direction;
      return;
    case Kind::cosine:
      value = dot(u_a_, u_b_);
      gradient = opposed(cross(u_b_, u_a_));
      return;
    case Kind::about:
      gradient = opposed(u_a_);
      return;
    case Kind::twist: {
      // |u + u′|²/2 keeps its digits where the two are nearly opposed, as 1 + u·u′ would not.
      const BlockVec sum = u_a_ + u_b_;
      if (!sum.is_zero()) inverse_ = Scaled(2) / dot(sum, sum);
      gradient = opposed(inverse_ * sum);
      return;
    }
    case Kind::spin:
      gradient = opposed(BlockVec::unit(gauge.axis));
      return;
    case Kind::bend_a:
    case Kind::bend_b:
    case Kind::sideways:
    case Kind::sideways_a:
    case Kind::sideways_b:
    case Kind::lean_a:
    case Kind::lean_b:
      read_clamp();
  }
}

// A clamp does nothing while its anchors coincide.
void Reading::read_clamp() {
  if (span_.line.length.is_zero()) return;
  inverse_ = kOne / span_.line.length;
  const BlockVec& n = span_.line.direction;
  const BlockVec e = BlockVec::unit(gauge_.axis);
  if (gauge_.kind == Kind::bend_a) {
    value = (u_a_ - n)[gauge_.axis];
    gradient = {-inverse_ * across(e), cross(u_a_, e), {}};
  } else if (gauge_.kind == Kind::bend_b) {
    value = (u_b_ + n)[gauge_.axis];
    gradient = {inverse_ * across(e), {}, cross(u_b_, e)};
  } else if (gauge_.kind == Kind::lean_a || gauge_.kind == Kind::lean_b) {
    value = inverse_;
    gradient.force = across(u_a_ - u_b_);  // of which one is zero
  } else {
    gradient.force = across(e);
    if (gauge_.kind == Kind::sideways) return;
    (gauge_.kind == Kind::sideways_a ? gradient.a : gradient.b) = cross(gradient.force, span_.d);
  }
}

Wrench Reading::change(const Motion& motion) const {
  const BlockVec du_a = cross(motion.a, u_a_);
  const BlockVec du_b = cross(motion.b, u_b_);
  switch (gauge_.kind) {
    case Kind::world:
    case Kind::spin:
    case Kind::sideways:
    case Kind::sideways_a:
    case Kind::sideways_b:
      return {};
    case Kind::along:
      return {du_a, cross(du_a, span_.d) + cross(u_a_, motion.d), {}};
    case Kind::distance:
      if (value.is_zero() || motion.d.is_zero()) return {};
      return {kOne / value * across(motion.d), {}, {}};
    case Kind::cosine:
      return opposed(cross(du_b, u_a_) + cross(u_b_, du_a));
    case Kind::about:
      return opposed(du_a);
    case Kind::twist: {
      const BlockVec sum_change = du_a + du_b;
      return opposed(inverse_ * (sum_change - dot(u_a_ + u_b_, sum_change) * gradient.b));
    }
    case Kind::bend_a:
    case Kind::bend_b:
    case Kind::lean_a:
    case Kind::lean_b:
      break;
  }
  return clamp_change(motion);
}

Wrench Reading::clamp_change(const Motion& motion) const {
  if (inverse_.is_zero()) return {};
  const BlockVec& n = span_.line.direction;
  const BlockVec dn = inverse_ * across(motion.d);
  const auto projection_change = [&](const BlockVec& v) {
    return -(dot(dn, v) * n + dot(n, v) * dn);
  };
  const BlockVec du_a = cross(motion.a, u_a_);
  const BlockVec du_b = cross(motion.b, u_b_);
  if (gauge_.kind == Kind::lean_a || gauge_.kind == Kind::lean_b)
    return {across(du_a - du_b) + projection_change(u_a_ - u_b_), {}, {}};

  const BlockVec e = BlockVec::unit(gauge_.axis);
  const Scaled sign = gauge_.kind == Kind::bend_a ? -inverse_ : inverse_;
  return {sign * projection_change(e) - inverse_ * dot(n, motion.d) * gradient.force,
          cross(du_a, e), cross(du_b, e)};
}

}  // namespace hooke::detail::radau
