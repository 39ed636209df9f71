#include "joints/description.hpp"

#include <typeinfo>

#include "joints/joint_geometry.hpp"

namespace hooke::detail {
namespace {

/// The speed along `direction` of b's point at `arm_b`, less that of a's point at `arm_a`.
void set_linear(ConstraintRow& row, const Vec3& direction, const Vec3& arm_b, const Vec3& arm_a) {
  row.linear0 = row.linear1 = direction;
  row.angular0 = Jacobian::at(arm_b, direction).angular;
  row.angular1 = Jacobian::at(arm_a, direction).angular;
}

void set_angular(ConstraintRow& row, const Vec3& axis) {
  row.linear0 = row.linear1 = {};
  row.angular0 = row.angular1 = axis;
}

/// Turns one body's vectors into the world's. A joint's rows mostly ask for the same one again.
class BodyFrame {
 public:
  explicit BodyFrame(const Quat& orientation) : orientation_(orientation) {}

  Vec3 to_world(const Vec3& local) {
    if (local == local_) return world_;
    if (!matrix_) matrix_ = to_matrix(orientation_);
    local_ = local;
    return world_ = *matrix_ * local;
  }

 private:
  const Quat& orientation_;
  std::optional<Mat3> matrix_;
  Vec3 local_;
  Vec3 world_;
};

class RowWriter {
 public:
  RowWriter(const Pose& b, const Pose& a)
      : b_(b), a_(a), frame_b_(b.orientation), frame_a_(a.orientation) {}

  void write(const RowDescription& described, ConstraintRow& row) {
    row = described.law;
    const Fix128 value = set_jacobian(described, row);
    if (!described.target) {
      row.geometric_error = 0;
    } else if (described.kind == RowDescription::Kind::twist) {
      row.geometric_error = twist_error(described, value);
    } else {
      row.geometric_error = value - *described.target;
    }
  }

 private:
  /// Returns the coordinate.
  Fix128 set_jacobian(const RowDescription& described, ConstraintRow& row) {
    switch (described.kind) {
      case RowDescription::Kind::point:
        find_anchors(described);
        set_linear(row, described.direction, arm_b_, arm_a_);
        return dot(described.direction, d_);
      case RowDescription::Kind::along:
        find_anchors(described);
        // The direction turns with a, so a's arm reaches all the way to anchor b.
        set_linear(row, frame_a_.to_world(described.direction), arm_b_, arm_a_ + d_);
        return dot(row.linear0, d_);
      case RowDescription::Kind::distance: {
        find_anchors(described);
        const Polar line = polar(d_);
        set_linear(row, line.direction.vector(), arm_b_, arm_a_);
        return line.length;
      }
      case RowDescription::Kind::dot: {
        const Vec3 in_a = frame_a_.to_world(described.direction);
        const Vec3 in_b = frame_b_.to_world(described.direction_b);
        set_angular(row, cross(in_b, in_a));
        return dot(in_a, in_b);
      }
      case RowDescription::Kind::twist:
        break;
    }
    set_angular(row, frame_a_.to_world(described.direction));
    return described.target ? find_twist(described) : 0;
  }

  void find_anchors(const RowDescription& row) {
    if (anchored_ != nullptr && anchored_->anchor_a == row.anchor_a &&
        anchored_->anchor_b == row.anchor_b) {
      return;
    }
    anchored_ = &row;
    arm_a_ = frame_a_.to_world(row.anchor_a);
    arm_b_ = frame_b_.to_world(row.anchor_b);
    d_ = b_.position - a_.position + (arm_b_ - arm_a_);
  }

  Fix128 find_twist(const RowDescription& row) {
    if (twisted_ == nullptr || twisted_->direction != row.direction || twisted_->rest != row.rest) {
      twisted_ = &row;
      twist_ = twist_of(row, b_.orientation, a_.orientation);
    }
    return twist_;
  }

  const Pose& b_;
  const Pose& a_;
  BodyFrame frame_b_;
  BodyFrame frame_a_;
  const RowDescription* anchored_ = nullptr;  // the row that the next three are for
  Vec3 arm_a_;
  Vec3 arm_b_;
  Vec3 d_;
  const RowDescription* twisted_ = nullptr;  // likewise
  Fix128 twist_;
};

}  // namespace

DescribedJoint::DescribedJoint(JointDescription description)
    : description_(std::make_shared<const JointDescription>(std::move(description))) {}

std::size_t DescribedJoint::row_count() const { return description_->rows.size(); }

void DescribedJoint::write_rows(const Pose& b, const Pose& a, std::span<ConstraintRow> rows) const {
  detail::write_rows(description_->rows, b, a, rows);
}

const JointDescription* description_of(const RowJoint& joint) {
  const std::type_info& type = typeid(joint);
  const bool is_ready_made = type == typeid(StandardJoint) || type == typeid(HingeJoint) ||
                             type == typeid(CoordinateJoint) || type == typeid(DistanceJoint);
  return is_ready_made ? &static_cast<const DescribedJoint&>(joint).description() : nullptr;
}

void write_rows(std::span<const RowDescription> described, const Pose& b, const Pose& a,
                std::span<ConstraintRow> rows) {
  RowWriter writer(b, a);
  for (std::size_t i = 0; i < described.size(); ++i) writer.write(described[i], rows[i]);
}

Fix128 twist_of(const RowDescription& row, const Quat& b, const Quat& a) {
  const Quat relative = conjugate(a) * b;
  return twist(row.rest == Quat() ? relative : relative * conjugate(row.rest), row.direction);
}

Fix128 twist_error(const RowDescription& row, Fix128 twist) {
  const Fix128 error = twist - row.target.value_or(twist);
  return row.is_stop ? error : within_half_turn(error);
}

void follow_curve(const RowDescription& described, const CurveValue& curve, Scaled h,
                  ConstraintRow& row) {
  if (!described.target) {
    row.velocity_target *= curve.value;
    return;
  }
  row.geometric_error += *described.target - curve.value * *described.target;
  if (!described.has_hard_target()) return;
  const Fix128 rate = curve.slope * *described.target;
  row.velocity_target += rate;
  row.geometric_error += h * rate;
}

}  // namespace hooke::detail
