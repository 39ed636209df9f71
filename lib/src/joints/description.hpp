#pragma once

// The rows of the ready-made joints, apart from any pose.

#include <optional>
#include <span>
#include <vector>

#include "arithmetic/scaled.hpp"
#include "bodies/curves.hpp"
#include "hooke/joints.hpp"

namespace hooke::detail {

/// A row's error is its coordinate less its target. `d` runs from anchor a to anchor b.
struct RowDescription {
  enum class Kind {
    point,     ///< direction · d, with the direction one of the world's axes
    along,     ///< direction · d, with the direction fixed in a
    distance,  ///< |d|
    dot,       ///< direction · direction_b, fixed in a and in b
    twist,     ///< of conjugate(q_a) * q_b * conjugate(rest), about a direction fixed in a
  };

  Kind kind = Kind::point;
  Vec3 direction;  ///< both of unit length
  Vec3 direction_b;
  Vec3 anchor_a;  ///< in the bodies' own frames
  Vec3 anchor_b;
  Quat rest;
  std::optional<Fix128> target = Fix128();  ///< with none it is a motor, whose error is zero
  std::optional<std::size_t> curve;         ///< scales the target, or a motor's velocity_target
  bool is_stop = false;                     ///< a twist whose written error is not reduced to ±π
  ConstraintRow law;                        ///< all but the Jacobian and the error

  /// Whether a step in its curve would need an infinite speed.
  [[nodiscard]] bool has_hard_target() const { return target && law.response == RowResponse::hard; }
};

struct JointDescription {
  std::vector<RowDescription> rows;
  /// The free coordinates of a joint that has them, as rows with the target 0.
  std::optional<RowDescription> angle;
  std::optional<RowDescription> offset;
  bool counts_angle = false;  ///< whether `angle` counts whole turns
  Vec3 anchor_b;              ///< what its reaction's torque is taken about
  bool has_curve = false;
};

/// Null for a program's own joint. One derived from a ready-made joint may write rows of its own,
/// so it counts as that too.
const JointDescription* description_of(const RowJoint& joint);

/// Each row's law, Jacobian and error at these poses, without whole turns or curves.
void write_rows(std::span<const RowDescription> described, const Pose& b, const Pose& a,
                std::span<ConstraintRow> rows);

/// Of a twist row, in [−π, π].
Fix128 twist_of(const RowDescription& row, const Quat& b, const Quat& a);
/// The error that write_rows() gives a twist row with a target, at this twist.
Fix128 twist_error(const RowDescription& row, Fix128 twist);

/// For the methods of order 1: makes a written row follow its curve, which is taken at the end of
/// a substep of length h.
void follow_curve(const RowDescription& described, const CurveValue& curve, Scaled h,
                  ConstraintRow& row);

}  // namespace hooke::detail
