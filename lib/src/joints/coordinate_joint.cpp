#include "hooke/joints.hpp"
#include "joints/description.hpp"
#include "joints/joint_geometry.hpp"

namespace hooke {

using namespace detail;

namespace {

RowDescription row_of(const Coordinate& coordinate) {
  RowDescription row{.kind = RowDescription::Kind::distance,
                     .anchor_a = coordinate.local_anchor_a,
                     .anchor_b = coordinate.local_anchor_b,
                     .target = coordinate.drive.target,
                     .law = coordinate.drive.row};
  if (coordinate.kind == Coordinate::Kind::distance) return row;
  row.kind = coordinate.kind == Coordinate::Kind::angular ? RowDescription::Kind::twist
                                                          : RowDescription::Kind::along;
  row.direction = unit_axis(coordinate.axis);
  return row;
}

JointDescription described(const std::vector<Coordinate>& coordinates) {
  JointDescription joint;
  joint.rows.reserve(coordinates.size());
  for (const Coordinate& coordinate : coordinates) joint.rows.push_back(row_of(coordinate));
  return joint;
}

}  // namespace

CoordinateJoint::CoordinateJoint(std::vector<Coordinate> coordinates)
    : DescribedJoint(described(coordinates)), given_(std::move(coordinates)) {}

DistanceJoint::DistanceJoint(Fix128 distance, const Vec3& local_anchor_a,
                             const Vec3& local_anchor_b)
    : CoordinateJoint({{.kind = Coordinate::Kind::distance,
                        .local_anchor_a = local_anchor_a,
                        .local_anchor_b = local_anchor_b,
                        .drive = {.target = distance}}}) {
  require(distance >= 0, "a distance must not be negative");
}

}  // namespace hooke
