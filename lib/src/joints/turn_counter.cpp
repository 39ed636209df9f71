#include "joints/turn_counter.hpp"

#include <algorithm>
#include <typeinfo>

#include "joints/joint_geometry.hpp"

namespace hooke::detail {
namespace {

bool acts_on_error(const ConstraintRow& row) {
  if (row.response == RowResponse::spring_model && row.model == SpringModel::Disabled) return false;
  return row.response == RowResponse::hard || row.stiffness > 0;
}

/// The cosine of half the rotation from one orientation to the other.
Fix128 half_cosine(const Quat& from, const Quat& to) {
  return from.w * to.w + dot(from.vector(), to.vector());
}

/// A step never negates a quaternion, so this is right up to a whole turn.
Vec3 rotation_vector(const Quat& from, const Quat& to) {
  const Quat change = to * conjugate(from);
  if (change.vector().is_zero()) return {};
  return 2 * atan2(length(change.vector()), change.w) * normalized(change.vector());
}

}  // namespace

// By its exact type: one derived from a ready-made joint may write rows of its own.
TurnCounter::TurnCounter(const RowJoint& joint, std::span<const ConstraintRow> rows,
                         const Attitude& now) {
  const auto add = [&](std::size_t index, const Vec3& axis, const std::optional<Fix128>& target,
                       bool is_stop) {
    const ConstraintRow& row = rows[index];
    if (!target || !acts_on_error(row)) return;
    require(abs(*target) <= std::int64_t{1} << 32, "a target angle must be within ±2³² rad");
    angles_.push_back({.row = index,
                       .axis = unit_axis(axis),
                       .target = *target,
                       .is_stop = is_stop,
                       .raises = row.max_impulse > 0 && row.max_force > 0,
                       .lowers = row.min_impulse < 0 && row.min_force < 0});
  };
  if (typeid(joint) == typeid(CoordinateJoint)) {
    const auto& coordinates = static_cast<const CoordinateJoint&>(joint).coordinates();
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      if (coordinates[i].kind == Coordinate::Kind::angular)
        add(i, coordinates[i].axis, coordinates[i].drive.target, false);
    }
  } else if (typeid(joint) == typeid(HingeJoint)) {
    hinge_ = static_cast<const HingeJoint*>(&joint);
    const Hinge& hinge = hinge_->hinge();
    std::size_t row = HingeJoint::kFirstAxialRow;
    if (hinge.drive) add(row++, hinge.axis, hinge.drive->target, false);
    if (hinge.min_angle) add(row++, hinge.axis, hinge.min_angle, true);
    if (hinge.max_angle) add(row, hinge.axis, hinge.max_angle, true);
  }
  start(now);
}

const TurnCounter::Angle* TurnCounter::find(std::size_t row) const {
  const auto found = std::find_if(angles_.begin(), angles_.end(),
                                  [row](const Angle& angle) { return angle.row == row; });
  return found == angles_.end() ? nullptr : &*found;
}

std::optional<std::int64_t> TurnCounter::turns(std::size_t row) const {
  const Angle* held = find(row);
  return held == nullptr ? std::nullopt : std::optional(held->turns);
}

std::optional<Fix128> TurnCounter::angle(std::size_t row, const Attitude& now) const {
  const Angle* held = find(row);
  if (held == nullptr) return std::nullopt;
  return written(*held, now) + held->turns * kWholeTurn + held->target;
}

void TurnCounter::set_turns(std::size_t row, std::int64_t turns) {
  for (Angle& angle : angles_) {
    if (angle.row == row) angle.turns = turns;
  }
}

Fix128 TurnCounter::twist_of(const Angle& angle, const Attitude& now) const {
  return hinge_ != nullptr ? hinge_->angle(now.b, now.a)
                           : twist(conjugate(now.a) * now.b, angle.axis);
}

// To the bit what write_rows() gives, so that both fall on one side of a jump.
Fix128 TurnCounter::written(const Angle& angle, const Attitude& now) const {
  const Fix128 error = twist_of(angle, now) - angle.target;
  return angle.is_stop ? error : within_half_turn(error);
}

// The twist, unless the rows about this axis show that the pose is meant the other way round.
Fix128 TurnCounter::starting_angle(const Angle& angle, const Attitude& now) const {
  const auto misfit = [&](Fix128 reading) {
    Fix128 worst;
    for (const Angle& other : angles_) {
      if (other.axis != angle.axis && other.axis != -angle.axis) continue;
      const Fix128 error = (other.axis == angle.axis ? reading : -reading) - other.target;
      if (error > 0 ? other.lowers : other.raises) worst = std::max(worst, abs(error));
    }
    return worst;
  };
  const Fix128 near_way = twist_of(angle, now);
  const Fix128 far_way = near_way > 0 ? near_way - kWholeTurn : near_way + kWholeTurn;
  const bool is_far =
      misfit(near_way) > Fix128::pi() && misfit(far_way) + Fix128(1) / 8 < abs(near_way);
  return is_far ? far_way : near_way;
}

void TurnCounter::start(const Attitude& now) {
  for (Angle& angle : angles_)
    angle.turns = nearest_turns(starting_angle(angle, now) - angle.target - written(angle, now));
}

// `jump` is how far the written error falls short of where the motion should have taken it. The
// twist of a body whose axis is swung nearly end over end runs wild, and those jumps are no turns.
std::int64_t TurnCounter::crossings(const Angle& angle, Fix128 jump, const Attitude& now) const {
  const std::int64_t turns = nearest_turns(jump);
  if (turns == 0 || hinge_ != nullptr) return turns;
  return 8 * dot(rotate(now.a, angle.axis), rotate(now.b, angle.axis)) < -7 ? 0 : turns;
}

void TurnCounter::edit(const Attitude& before, const Attitude& after) {
  const auto is_under_quarter_turn = [](const Quat& from, const Quat& to) {
    const Fix128 cosine = half_cosine(from, to);
    return 2 * cosine * cosine > 1;
  };
  if (!is_under_quarter_turn(before.b, after.b) || !is_under_quarter_turn(before.a, after.a))
    return start(after);
  for (Angle& angle : angles_)
    angle.turns += crossings(angle, written(angle, before) - written(angle, after), after);
}

void TurnCounter::begin_frame() {
  last_.reset();
  for (Angle& angle : angles_) angle.new_turns = angle.turns;
}

// Two bodies can turn against each other by over half a turn in a substep, so their own rotations
// say how far the angle has gone. Rotations under 0.71 rad cannot change the count of a jump under
// 1 rad, which spares most substeps that work.
template <class Written>
void TurnCounter::follow(const Attitude& now, const Written& written_for) {
  const auto is_small = [](const Quat& from, const Quat& to) {
    return 16 * half_cosine(from, to) > 15;
  };
  const bool is_slow = !last_ || (is_small(last_->b, now.b) && is_small(last_->a, now.a));
  for (Angle& angle : angles_) {
    const Fix128 error = written_for(angle);
    const Fix128 jump = angle.last_written - error;
    angle.last_written = error;
    if (!last_ || (is_slow && abs(jump) < 1)) continue;
    const Vec3 turn = rotation_vector(last_->b, now.b) - rotation_vector(last_->a, now.a);
    angle.new_turns += crossings(angle, jump + dot(turn, rotate(now.a, angle.axis)), now);
  }
  last_ = now;
}

void TurnCounter::add_turns(const Attitude& now, std::span<ConstraintRow> rows) {
  if (empty()) return;
  follow(now, [&](const Angle& angle) { return rows[angle.row].geometric_error; });
  for (const Angle& angle : angles_)
    rows[angle.row].geometric_error += angle.new_turns * kWholeTurn;
}

void TurnCounter::end_frame(const Attitude& now) {
  if (empty()) return;
  follow(now, [&](const Angle& angle) { return written(angle, now); });
}

void TurnCounter::commit() {
  for (Angle& angle : angles_) angle.turns = angle.new_turns;
}

}  // namespace hooke::detail
