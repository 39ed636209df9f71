#include "methods/radau/member.hpp"

namespace hooke::detail::radau {
namespace {

constexpr int kTurnBits = 61;

/// An iterate may pass the limit of 1 rad on its way, but the turns converge only below 2.
constexpr Scaled kWidestIterate = Scaled::of(3, -1);
constexpr int kMostTurnSweeps = 200;

/// (w, v) (s, u), shifted down.
template <int Shift>
std::array<i64, 4> product(i64 w, const Int3& v, i64 s, const Int3& u) {
  return {narrowed<Shift>(i128{w} * s - dot(v, u)),
          narrowed<Shift>(i128{w} * u.x + i128{s} * v.x + i128{v.y} * u.z - i128{v.z} * u.y),
          narrowed<Shift>(i128{w} * u.y + i128{s} * v.y + i128{v.z} * u.x - i128{v.x} * u.z),
          narrowed<Shift>(i128{w} * u.z + i128{s} * v.z + i128{v.x} * u.y - i128{v.y} * u.x)};
}

}  // namespace

Orientation turned_steadily(const Orientation& start, const Vec3& spin, Scaled time) {
  if (spin.is_zero() || time.is_zero()) return start;
  return Orientation::normalising(from_axis_angle(spin, time * length(spin)) * start.quaternion());
}

void Member::coast(std::size_t stage, Scaled time) {
  Place& place = at[stage];
  place.velocity = BlockVec(velocity);
  place.shift = time * place.velocity;
  place.spin = BlockVec(angular_velocity);
  place.orientation = turned_steadily(orientation, angular_velocity, time);
}

void Member::set_inertia(const Vec3& moments) {
  inertia_differences_ =
      BlockVec(Vec3{moments.z - moments.y, moments.x - moments.z, moments.y - moments.x});
}

void Member::stand() {
  Place& now = at[0];
  now.shift = {};
  now.velocity = start_velocity_ = BlockVec(velocity);
  now.spin = BlockVec(angular_velocity);
  now.local_spin = start_spin_ = to_local(orientation, now.spin);
  now.orientation = orientation;
  start_spin_in_world_ = to_world(orientation, start_spin_);
  turns_ = {};
}

// P_i = 1 + Σ a_ij P_j (0, h Ω_j/2) is linear in P, and iterating it from the last answer
// contracts.
void Member::integrate_turns(const Tableau& tableau) {
  std::array<Int3, kMostStages> half_angles;
  for (std::size_t i = 0; i < tableau.stages; ++i)
    half_angles[i] = (tableau.h * at[i].local_spin).in_units_of(1 - kTurnBits);

  std::array<std::array<i64, 4>, kMostStages> rates{};
  const auto renew_rate = [&](std::size_t i) {
    rates[i] = product<kTurnBits>(turns_[i].scalar, turns_[i].vector, 0, half_angles[i]);
  };
  for (std::size_t i = 0; i < tableau.stages; ++i) renew_rate(i);
  for (int sweep = 0; sweep < kMostTurnSweeps; ++sweep) {
    i64 change = 0;
    for (std::size_t i = 0; i < tableau.stages; ++i) {
      const auto renew = [&](i64& part, std::size_t k, i64 start) {
        const i64 next =
            start + narrowed<kTurnBits>(
                        dot(Int3{rates[0][k], rates[1][k], rates[2][k]}, tableau.shares[i]));
        change = std::max({change, next - part, part - next});
        part = next;
      };
      renew(turns_[i].scalar, 0, Turn().scalar);
      renew(turns_[i].vector.x, 1, 0);
      renew(turns_[i].vector.y, 2, 0);
      renew(turns_[i].vector.z, 3, 0);
      renew_rate(i);
    }
    if (change <= 2) return;
  }
}

bool Member::place(const Tableau& tableau, std::span<const Node> nodes) {
  const BlockVecs gains = tableau.apply(tableau.integral, nodes[node].acceleration);
  for (std::size_t i = 0; i < tableau.stages; ++i) {
    at[i].velocity = start_velocity_ + gains[i];
    at[i].shift = tableau.times[i] * start_velocity_ + combination(gains, tableau.integral[i]);
  }
  last_gain_ = gains[tableau.last()];
  if (!turns()) return true;

  for (std::size_t i = 0; i < tableau.stages; ++i) {
    at[i].local_spin =
        start_spin_ + combination(nodes[turn_node].acceleration, tableau.integral[i]);
    if (turns_further(at[i].local_spin, tableau.h, kWidestIterate)) return false;
  }
  integrate_turns(tableau);
  const auto& q = orientation.words;
  for (std::size_t i = 0; i < tableau.stages; ++i) {
    const auto [w, x, y, z] =
        product<kTurnBits>(q[0], {q[1], q[2], q[3]}, turns_[i].scalar, turns_[i].vector);
    at[i].orientation =
        turns_[i].vector == Int3()
            ? orientation
            : Orientation::normalising({from_unit(w), from_unit(x), from_unit(y), from_unit(z)});
    at[i].spin = to_world(at[i].orientation, at[i].local_spin);
  }
  return true;
}

void Member::take_last_pose(const Tableau& tableau) {
  position += at[tableau.last()].shift.to_fix();
  if (turns()) orientation = at[tableau.last()].orientation;
}

void Member::take_last_velocities(const Tableau& tableau) {
  velocity += last_gain_.to_fix();
  // As a difference, in which the bias of turning a vector into the body's frame and back cancels.
  if (turns()) angular_velocity += (at[tableau.last()].spin - start_spin_in_world_).to_fix();
}

BlockVec Member::gyroscopic_torque(std::size_t stage) const {
  const BlockVec next = at[stage].local_spin.cycled();
  return times(inertia_differences_, times(next, next.cycled()));
}

BlockVec Member::gyroscopic_change(std::size_t stage, const BlockVec& spin_change) const {
  const BlockVec next = at[stage].local_spin.cycled();
  const BlockVec change = spin_change.cycled();
  return times(inertia_differences_, times(next, change.cycled()) + times(change, next.cycled()));
}

// From Ω_i = 2 P_i⁻¹ Σ (h A)⁻¹_ij (P_j − 1), with δP = P δθ/2, to first order in the turns.
BlockVecs Member::spin_changes(const Tableau& tableau, const BlockVecs& angles) const {
  const auto half_turn = [&](std::size_t i) { return BlockVec::of(turns_[i].vector, -kTurnBits); };
  BlockVecs carried;
  for (std::size_t i = 0; i < tableau.stages; ++i)
    carried[i] = angles[i] + cross(half_turn(i), angles[i]);
  BlockVecs changes = tableau.apply(tableau.derivative, carried);
  for (std::size_t i = 0; i < tableau.stages; ++i)
    changes[i] +=
        cross(at[i].local_spin, angles[i]).times_two_to(-1) - cross(half_turn(i), changes[i]);
  return changes;
}

}  // namespace hooke::detail::radau
