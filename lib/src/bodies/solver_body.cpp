#include "bodies/solver_body.hpp"

namespace hooke::detail {

constinit const BodyDetail SolverBody::kNoDetail{};

void SolverBody::add_detail() {
  if (!box_.held) box_.held = std::make_unique<BodyDetail>();
}

void SolverBody::load(const RigidBody& body, Scaled h) {
  position = body.position;
  velocity = body.velocity;
  inverse_mass = inverse_mass_of(body);
  moves = body.kind != BodyKind::fixed;
  movable = body.kind == BodyKind::dynamic;
  turnable = movable && body.inertia;
  spins = turnable || !body.angular_velocity.is_zero();
  if (spins || has_steady_load(body) || body.orientation != Quat()) add_detail();
  if (!box_.held) return;

  BodyDetail& rest = own() = {.angular_velocity = body.angular_velocity,
                              .orientation = Orientation::restoring(body.orientation),
                              .force_gain = h * inverse_mass * body.force};
  if (!turnable) return;
  const Scaled3& inertia =
      rest.inertia = {Scaled(body.inertia->x), Scaled(body.inertia->y), Scaled(body.inertia->z)};
  Scaled3 impulse;
  for (std::size_t i = 0; i < 3; ++i) {
    const Scaled next = inertia[(i + 1) % 3];
    const Scaled last = inertia[(i + 2) % 3];
    rest.inverse_inertia[i] = kOne / inertia[i];
    rest.momentum_gain[i] = h * inertia[i];
    rest.coupling_gain[i] = h * inertia[i] / (next * last);
    rest.gyroscopic_gain[i] = h * (next - last) / inertia[i];
    impulse[i] = h * Scaled(body.torque[i]);
  }
  rest.steady_angular_impulse = ScaledVec::of(impulse);
}

void SolverBody::store(RigidBody& body) const {
  body.position = position;
  body.velocity = velocity;
  if (!spins) return;
  body.orientation = orientation().quaternion();
  body.angular_velocity = angular_velocity();
}

ScaledVec SolverBody::spin_from(const ScaledVec& angular_impulse) const {
  if (!turnable || angular_impulse.is_zero()) return {};
  const ScaledVec l = orientation().to_local(angular_impulse);
  const auto along = [&](std::size_t i) { return detail().inverse_inertia[i].scaled() * l[i]; };
  return orientation().to_world(ScaledVec::of(std::array{along(0), along(1), along(2)}));
}

void SolverBody::kick(const Vec3& impulse, const Vec3& local_anchor) {
  velocity += inverse_mass * impulse;
  if (!turnable) return;
  // Scaled to order one first, so that a small impulse on a small arm keeps its bits.
  const ScaledVec push = ScaledVec::of(impulse);
  const Vec3 moment =
      cross(orientation().to_world(local_anchor), Direction{push.mantissas}.vector());
  own().angular_velocity +=
      kOne.times_two_to(push.exponent + kUnitBits) * spin_from(ScaledVec::of(moment));
}

void SolverBody::drive(Substep& step) {
  BodyDetail& rest = own();
  const VelocityChange pending = std::exchange(rest.pending, {});
  step.computing("velocity");
  velocity += rest.force_gain + pending.linear;
  if (!turnable) return;
  step.computing("angular velocity");
  const ScaledVec steady = rest.orientation.to_local(rest.steady_angular_impulse);
  const Vec3 local_pending = rest.orientation.to_local(pending.angular);
  for (std::size_t i = 0; i < 3; ++i)
    rest.local_drive[i] = rest.inverse_inertia[i].scaled() * steady[i] + Scaled(local_pending[i]);
}

void SolverBody::accelerate(const VelocityChange& change, Substep& step) {
  step.computing("velocity");
  velocity += change.linear;
  if (!turnable) return;
  step.computing("angular velocity");
  own().angular_velocity += change.angular;
}

void SolverBody::move(const VelocityChange& at, Scaled time, Substep& step) {
  step.computing("position");
  position += time * at.linear;
  if (!spins) return;
  step.computing("orientation");
  own().orientation.turn(time.times_two_to(-1) * at.angular);
}

void SolverBody::correct(const VelocityChange& change, Substep& step) {
  accelerate(change, step);
  move(change, step.h, step);
}

void SolverBody::defer(const VelocityChange& change) {
  own().pending.linear += change.linear;
  own().pending.angular += change.angular;
}

}  // namespace hooke::detail
