#include "springs/spring_records.hpp"

#include <algorithm>

namespace hooke::detail {
namespace {

bool swings(const SolverBody& body, const Vec3& anchor) { return body.spins && !anchor.is_zero(); }

std::array<std::uint32_t, 2> ends_of(const SpringJoint& joint) {
  return {static_cast<std::uint32_t>(joint.body_a), static_cast<std::uint32_t>(joint.body_b)};
}

}  // namespace

bool swings(const SpringJoint& joint, std::span<const SolverBody> bodies) {
  return swings(bodies[joint.body_a], joint.local_anchor_a) ||
         swings(bodies[joint.body_b], joint.local_anchor_b);
}

Vec3 steady_offset(const SpringJoint& joint, std::span<const SolverBody> bodies) {
  const auto arm = [](const SolverBody& body, const Vec3& anchor) {
    return body.spins ? Vec3() : body.orientation().to_world(anchor);
  };
  return arm(bodies[joint.body_b], joint.local_anchor_b) -
         arm(bodies[joint.body_a], joint.local_anchor_a);
}

PointGains::PointGains(const SpringJoint& joint, Scaled w, Scaled h, SpringPass elastic,
                       SpringPass damper)
    : stretch(Scaled(joint.stiffness) * h * w), speed(Scaled(joint.damping) * h * w) {
  if (elastic.effect == Effect::deferred) return;
  const Scaled with_spring = kOne + stretch * h;
  const Scaled with_damper = kOne + speed;
  const Scaled with_both = with_spring + speed;
  stretch = stretch / (elastic.damping || elastic.comes_second ? with_both : with_spring);
  speed = speed / (damper.elastic || damper.comes_second ? with_both : with_damper);
  if (elastic.damping) return;
  elastic_memory = elastic.comes_second ? with_damper / with_both : kOne / with_spring;
  damper_memory = damper.comes_second ? with_spring / with_both : kOne / with_damper;
}

template <std::size_t Axes>
PointSpring<Axes>::PointSpring(std::uint32_t index, const SpringJoint& joint,
                               std::span<const SolverBody> all, const PointGains& gains, Scaled h)
    : bodies(ends_of(joint)), spring(index), rest_length(joint.rest_length) {
  const Scaled w_a = all[joint.body_a].inverse_mass;
  const Scaled w_b = all[joint.body_b].inverse_mass;
  const Scaled w = w_a + w_b;
  const std::array<Scaled, kGainCount> each{gains.stretch, gains.speed, w_a / w, w_b / w};
  u64 exponents = 0;
  for (std::size_t i = 0; i < each.size(); ++i) {
    gain_sizes[i] = each[i].mantissa();
    // Only zero has an exponent beyond ±1000.
    exponents |= static_cast<u64>(std::max(each[i].exponent() + kExponentBias, 0)) << (16 * i);
  }
  const Scaled per_change = kOne / (h * w);
  scales = {static_cast<i64>(exponents), per_change.mantissa()};
  force_exponent = per_change.exponent();
}

template <std::size_t Axes>
Fix128 PointSpring<Axes>::force(const SplitSpring<Axes>* split) const {
  if (Axes == 1 && split == nullptr)
    return to_fix(-i128{change[0].mantissa()} * scales[1], change[0].exponent() + force_exponent);
  std::array<Scaled, Axes> parts;
  for (std::size_t axis = 0; axis < Axes; ++axis) {
    const Scaled elastic = split == nullptr ? Scaled() : split->elastic_change[axis].scaled();
    parts[axis] = Scaled::of(scales[1], force_exponent) * (change[axis].scaled() + elastic);
  }
  return reported_force(parts);
}

template struct PointSpring<1>;
template struct PointSpring<3>;

SwingingSpring::SwingingSpring(std::uint32_t index, const SpringJoint& joint,
                               std::span<const SolverBody> all, Scaled h)
    : bodies(ends_of(joint)),
      spring(index),
      rest_length(joint.rest_length),
      offset(steady_offset(joint, all)),
      inverse_mass(all[joint.body_a].inverse_mass + all[joint.body_b].inverse_mass),
      stiffness_h(Scaled(joint.stiffness) * h),
      damping_h(Scaled(joint.damping) * h) {
  Scaled leverage;
  for (std::size_t end = 0; end < 2; ++end) {
    const SolverBody& body = all[bodies[end]];
    const Vec3& anchor = end == 0 ? joint.local_anchor_a : joint.local_anchor_b;
    const ScaledVec arm = swings(body, anchor) ? ScaledVec::of(anchor) : ScaledVec{{}, -128};
    anchors[end] = {arm.mantissas.x, arm.mantissas.y, arm.mantissas.z, arm.exponent};
    inverse_masses[end] = body.inverse_mass;
    const auto& [x, y, z] = body.detail().inverse_inertia;
    leverage += Scaled(length(anchor)) * std::max({x.scaled(), y.scaled(), z.scaled()});
  }
  softening = h * h * Scaled(joint.stiffness) * leverage;
}

Fix128 reported_force(const std::array<Scaled, 1>& along_line) { return (-along_line[0]).to_fix(); }

Fix128 reported_force(const std::array<Scaled, 3>& along_axes) {
  return polar(kOne * ScaledVec::of(along_axes)).length;
}

}  // namespace hooke::detail
