#include "hooke/joints.hpp"
#include "joints/joint_geometry.hpp"

namespace hooke {

using namespace detail;

namespace {

void write_row(const Coordinate& coordinate, const Pose& b, const Pose& a, ConstraintRow& row) {
  const Drive& drive = coordinate.drive;
  row = drive.row;
  if (coordinate.kind == Coordinate::Kind::angular) {
    set_angular(row, rotate(a.orientation, coordinate.axis));
    row.geometric_error =
        angle_error(twist(conjugate(a.orientation) * b.orientation, coordinate.axis), drive);
    return;
  }

  const Anchors anchors(a, coordinate.local_anchor_a, b, coordinate.local_anchor_b);
  Fix128 value;
  if (coordinate.kind == Coordinate::Kind::distance) {
    const Polar line = polar(anchors.d);
    set_linear(row, line.direction.vector(), anchors.arm_b, anchors.arm_a);
    value = line.length;
  } else {
    // The axis turns with a, so a's arm reaches all the way to anchor b.
    const Vec3 axis = rotate(a.orientation, coordinate.axis);
    set_linear(row, axis, anchors.arm_b, anchors.arm_a + anchors.d);
    value = dot(axis, anchors.d);
  }
  row.geometric_error = value - drive.target.value_or(value);
}

}  // namespace

CoordinateJoint::CoordinateJoint(std::vector<Coordinate> coordinates)
    : given_(std::move(coordinates)), coordinates_(given_) {
  for (Coordinate& coordinate : coordinates_) {
    if (coordinate.kind != Coordinate::Kind::distance) coordinate.axis = unit_axis(coordinate.axis);
  }
}

void CoordinateJoint::write_rows(const Pose& b, const Pose& a,
                                 std::span<ConstraintRow> rows) const {
  for (std::size_t i = 0; i < coordinates_.size(); ++i) write_row(coordinates_[i], b, a, rows[i]);
}

DistanceJoint::DistanceJoint(Fix128 distance, const Vec3& local_anchor_a,
                             const Vec3& local_anchor_b)
    : CoordinateJoint({{.kind = Coordinate::Kind::distance,
                        .local_anchor_a = local_anchor_a,
                        .local_anchor_b = local_anchor_b,
                        .drive = {.target = distance}}}) {
  require(distance >= 0, "a distance must not be negative");
}

}  // namespace hooke
