#pragma once

// Ready-made joints. Each measures body b (a row's body 0) relative to body a (its body 1), so add
// one as world.add_joint(b, a, joint).
//
// Poses do not show whole turns, so write_rows() gives an angle's error within ±π. A World counts
// the turns of these joints, but not of classes derived from them, and adds them to the error.

#include <memory>
#include <optional>
#include <vector>

#include "hooke/constraint_row.hpp"
#include "hooke/rigid_body.hpp"

namespace hooke {

namespace detail {

struct JointDescription;

/// What the ready-made joints share: their rows follow from a description that holds no pose.
class DescribedJoint : public RowJoint {
 public:
  [[nodiscard]] std::size_t row_count() const override;
  void write_rows(const Pose& b, const Pose& a, std::span<ConstraintRow> rows) const override;

  [[nodiscard]] const JointDescription& description() const { return *description_; }

 protected:
  explicit DescribedJoint(JointDescription description);

 private:
  std::shared_ptr<const JointDescription> description_;
};

}  // namespace detail

/// How a coordinate is driven.
struct Drive {
  /// The error is the coordinate less this. With none it is always zero, which makes a motor.
  std::optional<Fix128> target = Fix128();
  /// Everything but the Jacobian and the error, which the joint fills in.
  ConstraintRow row;
};

struct Coordinate {
  enum class Kind {
    linear,    ///< anchor b's offset from anchor a along the axis
    angular,   ///< b's twist relative to a about the axis
    distance,  ///< between the anchors
  };

  Kind kind = Kind::linear;
  Vec3 axis;  ///< in a's frame, of any length
  Vec3 local_anchor_a;
  Vec3 local_anchor_b;
  Drive drive;
};

/// One row for each coordinate.
class CoordinateJoint : public detail::DescribedJoint {
 public:
  /// @throws std::invalid_argument for a zero axis.
  explicit CoordinateJoint(std::vector<Coordinate> coordinates);

  /// As they were given.
  [[nodiscard]] const std::vector<Coordinate>& coordinates() const { return given_; }

 private:
  std::vector<Coordinate> given_;
};

/// A massless rod between two anchors.
class DistanceJoint : public CoordinateJoint {
 public:
  explicit DistanceJoint(Fix128 distance, const Vec3& local_anchor_a = {},
                         const Vec3& local_anchor_b = {});
};

struct Hinge {
  Vec3 axis;  ///< in a's frame, of any length
  Vec3 local_anchor_a;
  Vec3 local_anchor_b;
  Quat rest;  ///< conjugate(q_a) * q_b at angle zero
  std::optional<Fix128> min_angle;
  std::optional<Fix128> max_angle;
  Fix128 restitution;  ///< of the limits
  Fix128 bounce_threshold;
  std::optional<Drive> drive;
};

/// Its rows: three that join the anchors, along the world's axes; two that align the axis; then the
/// drive, the lower limit and the upper limit, each only if given.
class HingeJoint : public detail::DescribedJoint {
 public:
  static constexpr std::size_t kFirstAxialRow = 5;

  /// @throws std::invalid_argument for a zero axis or rest, or limits crossed or beyond ±π.
  explicit HingeJoint(const Hinge& hinge);

  /// As it was given.
  [[nodiscard]] const Hinge& hinge() const { return given_; }

  /// In [−π, π].
  [[nodiscard]] Fix128 angle(const Quat& orientation_b, const Quat& orientation_a) const;

 private:
  Hinge given_;
};

enum class JointKind {
  hinge,        ///< turns about the axis
  ball,         ///< turns every way
  slider,       ///< slides along the axis
  cylindrical,  ///< turns about the axis and slides along it
  universal,    ///< keeps the axis square to axis_b
  fixed,        ///< a weld
  distance,     ///< keeps the anchors `length` apart
};

/// A joint of any kind. A kind ignores the axes and the length that it has no use for.
struct JointSpec {
  JointKind kind = JointKind::hinge;
  Vec3 local_anchor_a;
  Vec3 local_anchor_b;
  Vec3 axis;    ///< in a's frame, of any length
  Vec3 axis_b;  ///< in b's frame; at rest, square to `axis` within 10⁻⁶ rad
  Quat rest;    ///< conjugate(q_a) * q_b in the starting poses
  Fix128 length;

  // Of a hinge's angle, in rad and over any number of turns, or of a slider's offset, in m.
  std::optional<Fix128> min;
  std::optional<Fix128> max;
  Fix128 restitution;  ///< of the limits
  Fix128 bounce_threshold;
  Fix128 friction;  ///< N·m or N, whatever the joint's load
  std::optional<Drive> drive;
  /// One of the world's. It scales the drive's target, or its speed if it has no target.
  std::optional<std::size_t> curve;
};

/// Where a joint is, in world space.
struct JointPlace {
  Vec3 point;
  Vec3 axis;
  Vec3 axis_b;                  ///< of a universal joint
  std::optional<Vec3> point_b;  ///< anchor b, if it is not at `point`
};

/// The anchors, axes, rest and length of a joint that is at rest with its bodies where they are.
JointSpec joint_at(JointKind kind, const RigidBody& b, const RigidBody& a, const JointPlace& place);

/// Its rows: those that its kind holds; then the drive, friction, the lower limit and the upper
/// limit, each only if given. write_rows() leaves the curve to the World.
class StandardJoint : public detail::DescribedJoint {
 public:
  /// @throws std::invalid_argument for a zero axis or rest, a universal joint's axes that are not
  /// square, a length that is not positive, crossed limits, negative friction, a curve without a
  /// drive, or limits, friction or a drive on a kind other than a hinge or a slider.
  explicit StandardJoint(const JointSpec& spec);

  /// As it was given.
  [[nodiscard]] const JointSpec& spec() const { return given_; }

 private:
  JointSpec given_;
};

}  // namespace hooke
