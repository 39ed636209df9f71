#include "methods/radau/link_laws.hpp"

#include "joints/joint_geometry.hpp"
#include "methods/radau/own_rows.hpp"

namespace hooke::detail::radau {

std::array<Scaled, 4> inverse_masses(const Island& island, const Link& link, const Jacobian& j) {
  const std::array<std::uint32_t, 4> nodes = island.nodes_of(link);
  std::array<Scaled, 4> parts;
  for (std::size_t i = 0; i < 4; ++i) {
    if (nodes[i] != kNoNode) parts[i] = dot(j[i], times(island.nodes[nodes[i]].inverse_mass, j[i]));
  }
  return parts;
}

LinkAt::LinkAt(Island& island, const Link& link, std::size_t stage)
    : island_(island),
      link_(link),
      stage_(stage),
      a_(island.members[link.a]),
      b_(island.members[link.b]),
      span_{a_.at[stage], b_.at[stage], to_world(a_.at[stage].orientation, link.anchor_a),
            to_world(b_.at[stage].orientation, link.anchor_b)} {
  span_.d = BlockVec(b_.position - a_.position) +
            ((span_.b.shift - span_.a.shift) + (span_.arm_b - span_.arm_a));
  if (link.needs_line) span_.line = BlockPolar(span_.d);
}

int LinkAt::length_exponent() const {
  const int own =
      link_.own == nullptr ? size_exponent(span_.d) : std::max(size_exponent(span_.d), 0);
  return std::max({size_exponent(span_.arm_a), size_exponent(span_.arm_b), own});
}

Jacobian LinkAt::jacobian_of(const Wrench& wrench) const {
  Jacobian j{-wrench.force, {}, wrench.force, {}};
  if (a_.turns()) j[1] = to_local(span_.a.orientation, wrench.a - cross(span_.arm_a, wrench.force));
  if (b_.turns()) j[3] = to_local(span_.b.orientation, wrench.b + cross(span_.arm_b, wrench.force));
  return j;
}

// Neither body turns by over 1 rad in a substep, so the shorter way round is the right one.
Scaled LinkAt::angle(const Row& row) {
  if (last_angle_row_ == nullptr || last_angle_row_->gauge.in_a != row.gauge.in_a) {
    last_angle_row_ = &row;
    last_twist_ = twist(conjugate(span_.a.orientation.quaternion()) *
                            span_.b.orientation.quaternion() * link_.unrest,
                        row.gauge.in_a.to_fix());
  }
  return Scaled(within_half_turn(last_twist_ - row.start_angle));
}

void LinkAt::read() { read(false); }
void LinkAt::read_and_push() { read(true); }

void LinkAt::read(bool pushes) {
  if (link_.own != nullptr) return OwnRows(island_, link_, stage_).read(pushes);
  std::optional<Motion> rate;
  Wrench total;
  for (Row& row : island_.rows_of(link_)) {
    if (row.law == Row::Law::none) continue;
    RowStage& at = row.at[stage_];
    const Reading reading(row.gauge, span_);
    at.error = row.target ? (row.holds_angle() ? angle(row) : reading.value) - at.target : Scaled();
    if (!pushes || row.law == Row::Law::motor || !row.damping.is_zero()) {
      if (!rate) rate = span_.rate();
      at.slip = dot(reading.gradient, *rate) - at.speed;
    }
    apply_law(island_, link_, row, stage_, [&] { return jacobian_of(reading.gradient); });
    if (pushes && !at.force.is_zero()) total.add(at.force, reading.gradient);
  }
  if (!pushes) return;
  const Jacobian forces = jacobian_of(total);
  const std::array<std::uint32_t, 4> nodes = island_.nodes_of(link_);
  for (std::size_t i = 0; i < 4; ++i) {
    if (nodes[i] != kNoNode) island_.nodes[nodes[i]].force[stage_] += forces[i];
  }
}

void LinkAt::linearise() {
  if (link_.own != nullptr) return OwnRows(island_, link_, stage_).linearise();
  for (Row& row : island_.rows_of(link_))
    row.at[stage_].jacobian = jacobian_of(Reading(row.gauge, span_).gradient);
}

// A column at a time: how the nodes' forces change as one unknown does, with the rows' forces held.
// A row of a user's own has no second derivative, and Newton's method converges more slowly
// without.
void LinkAt::add_geometric_stiffness(Patch& patch) const {
  if (link_.own != nullptr) return;
  Wrench total;
  std::array<Wrench, 12> changes;
  std::array<Motion, 12> motions;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const BlockVec e = BlockVec::unit(axis);
    motions[axis].d = -e;
    motions[6 + axis].d = e;
    if (a_.turns()) {
      const BlockVec turn = to_world(span_.a.orientation, e);
      motions[3 + axis] = {cross(span_.arm_a, turn), turn, {}};
    }
    if (b_.turns()) {
      const BlockVec turn = to_world(span_.b.orientation, e);
      motions[9 + axis] = {cross(turn, span_.arm_b), {}, turn};
    }
  }
  const std::array<std::uint32_t, 4> nodes = island_.nodes_of(link_);
  for (const Row& row : island_.rows_of(link_)) {
    const Scaled force = row.at[stage_].force;
    if (force.is_zero()) continue;
    const Reading reading(row.gauge, span_);
    total.add(force, reading.gradient);
    if (row.gauge.is_straight()) continue;
    for (std::size_t column = 0; column < 12; ++column) {
      if (nodes[column / 3] != kNoNode && (column / 3 % 2 == 1 || !row.gauge.is_angular()))
        changes[column].add(force, reading.change(motions[column]));
    }
  }

  for (std::size_t column = 0; column < 12; ++column) {
    if (nodes[column / 3] == kNoNode) continue;
    // A body's own frame turns under a torque, and its anchor with it.
    Wrench& change = changes[column];
    const Motion& motion = motions[column];
    change.a += cross(total.a, motion.a) - cross(span_.arm_a, cross(total.force, motion.a));
    change.b += cross(total.b, motion.b) + cross(span_.arm_b, cross(total.force, motion.b));
    const Jacobian forces = jacobian_of(change);
    for (std::size_t node = 0; node < 4; ++node)
      patch.add_column({column / 3, column % 3, stage_}, node, stage_, -forces[node]);
  }
}

void LinkAt::read_drift() {
  if (link_.own != nullptr) return OwnRows(island_, link_, stage_).read_drift();
  const Motion rate = span_.rate();
  const BlockVec d_acceleration =
      b_.acceleration - a_.acceleration +
      (cross(rate.b, cross(rate.b, span_.arm_b)) - cross(rate.a, cross(rate.a, span_.arm_a)));
  for (Row& row : island_.rows_of(link_)) {
    if (!row.is_hard()) continue;
    const Reading reading(row.gauge, span_);
    row.at[stage_].error =
        dot(reading.gradient.force, d_acceleration) + dot(reading.change(rate), rate);
  }
}

}  // namespace hooke::detail::radau
