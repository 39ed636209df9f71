#include "bodies/axis.hpp"

namespace hooke::detail {

Axis::Axis(SolverBody& first, const Jacobian& on_first, SolverBody& second,
           const Jacobian& on_second) {
  const auto end = [](SolverBody& body, const Jacobian& jacobian) {
    End made{.body = &body};
    if (body.moves) made.linear = ScaledVec::of(jacobian.linear);
    if (body.spins) {
      made.angular = ScaledVec::of(jacobian.angular);
      made.spin = body.spin_from(made.angular);
    }
    return made;
  };
  ends_ = {end(first, on_first), end(second, on_second)};
  for (ScaledVec* part : {&ends_[1].linear, &ends_[1].angular, &ends_[1].spin})
    part->mantissas = -part->mantissas;
}

Fix128 Axis::speed() const {
  Fix128 speed;
  for (const End& end : ends_) {
    if (end.body->moves) speed += dot(end.body->velocity, end.linear);
    if (end.body->spins) speed += dot(end.body->angular_velocity(), end.angular);
  }
  return speed;
}

Scaled Axis::coupling(const Axis& other) const {
  Scaled w;
  for (std::size_t i = 0; i < 2; ++i) {
    const End& end = ends_[i];
    if (end.body->movable) w += end.body->inverse_mass * dot(end.linear, other.ends_[i].linear);
    if (end.body->turnable) w += dot(end.angular, other.ends_[i].spin);
  }
  return w;
}

void Axis::apply(std::span<const Axis> axes, std::span<const Scaled> impulses, Effect effect,
                 Substep& step) {
  for (std::size_t side = 0; side < 2; ++side) {
    SolverBody& body = *axes.front().ends_[side].body;
    if (!body.movable) continue;
    step.computing("velocity");
    VelocityChange change;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const End& end = axes[i].ends_[side];
      change.linear += impulses[i] * body.inverse_mass * end.linear;
      if (body.turnable) change.angular += impulses[i] * end.spin;
    }
    switch (effect) {
      case Effect::pose:
        body.correct(change, step);
        break;
      case Effect::velocity:
        body.accelerate(change, step);
        break;
      case Effect::deferred:
        body.defer(change);
        break;
    }
  }
}

Scaled3 Triad::response(const Scaled3& p) const {
  Scaled3 result;
  for (std::size_t i = 0; i < 3; ++i) {
    for (std::size_t j = 0; j < 3; ++j) result[i] += axes_[i].coupling(axes_[j]) * p[j];
  }
  return result;
}

// By L D Lᵀ. W is positive semi-definite, so each pivot is at least 1; where W is singular and s is
// above 2⁶³, rounding alone could take one lower.
Scaled3 Triad::solve(Scaled s, const Scaled3& b) const {
  const auto entry = [&](std::size_t i, std::size_t j) { return s * axes_[i].coupling(axes_[j]); };
  const auto pivot = [](Scaled above_one) { return kOne + std::max(above_one, Scaled()); };
  const Scaled yx = entry(1, 0);
  const Scaled zx = entry(2, 0);
  const Scaled pivot_x = pivot(entry(0, 0));
  const Scaled y_by_x = yx / pivot_x;
  const Scaled z_by_x = zx / pivot_x;
  const Scaled zy = entry(2, 1) - z_by_x * yx;
  const Scaled pivot_y = pivot(entry(1, 1) - y_by_x * yx);
  const Scaled z_by_y = zy / pivot_y;
  const Scaled pivot_z = pivot(entry(2, 2) - z_by_x * zx - z_by_y * zy);

  const Scaled rest_y = b[1] - y_by_x * b[0];
  const Scaled z = (b[2] - z_by_x * b[0] - z_by_y * rest_y) / pivot_z;
  const Scaled y = rest_y / pivot_y - z_by_y * z;
  return {b[0] / pivot_x - y_by_x * y - z_by_x * z, y, z};
}

}  // namespace hooke::detail
