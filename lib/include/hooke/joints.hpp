#pragma once

// Ready-made joints. Each measures body b (a row's body 0) relative to body a (its body 1), so add
// one as world.add_joint(b, a, joint).
//
// Poses do not show whole turns, so write_rows() gives an angle's error within ±π. A World counts
// the turns of these joints, but not of classes derived from them, and adds them to the error.

#include <optional>
#include <vector>

#include "hooke/constraint_row.hpp"

namespace hooke {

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
class CoordinateJoint : public RowJoint {
 public:
  /// @throws std::invalid_argument for a zero axis.
  explicit CoordinateJoint(std::vector<Coordinate> coordinates);

  /// As they were given.
  [[nodiscard]] const std::vector<Coordinate>& coordinates() const { return given_; }

  [[nodiscard]] std::size_t row_count() const override { return coordinates_.size(); }
  void write_rows(const Pose& b, const Pose& a, std::span<ConstraintRow> rows) const override;

 private:
  std::vector<Coordinate> given_;
  std::vector<Coordinate> coordinates_;  // with unit axes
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
class HingeJoint : public RowJoint {
 public:
  static constexpr std::size_t kFirstAxialRow = 5;

  /// @throws std::invalid_argument for a zero axis or rest, or limits crossed or beyond ±π.
  explicit HingeJoint(const Hinge& hinge);

  /// As it was given.
  [[nodiscard]] const Hinge& hinge() const { return given_; }

  /// In [−π, π].
  [[nodiscard]] Fix128 angle(const Quat& orientation_b, const Quat& orientation_a) const;

  [[nodiscard]] std::size_t row_count() const override;
  void write_rows(const Pose& b, const Pose& a, std::span<ConstraintRow> rows) const override;

 private:
  Hinge given_;
  Hinge hinge_;  // with a unit axis and rest
  Vec3 axis_in_b_;
  std::array<Vec3, 2> across_;  // in a's frame
};

}  // namespace hooke
