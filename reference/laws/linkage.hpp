#pragma once

#include <array>
#include <vector>

#include "laws/joint_layout.hpp"
#include "laws/row_law.hpp"

namespace reference {

/// The rows of one joint.
struct Link {
  std::array<std::size_t, 2> bodies;  ///< a and b
  std::size_t first;
  std::size_t end;
};

/// All the rows of a model, tied to its bodies, which must be in their starting poses.
template <class Real>
struct Linkage {
  std::vector<RowLaw<Real>> rows;
  std::vector<Link> links;  ///< of Model::row_joints, then of Model::joints
  /// For each of Model::joints, two rows that only measure: its angle, then its offset.
  std::vector<RowLaw<Real>> gauges;

  Linkage(const Model<Real>& model, std::vector<RigidBody<Real>>& bodies) {
    for (const RowJoint<Real>& joint : model.row_joints) {
      for (const Row<Real>& row : joint.rows) add(row, bodies[joint.body_a], bodies[joint.body_b]);
      end_link(joint.body_a, joint.body_b);
    }
    for (const Joint<Real>& joint : model.joints) {
      add(joint, bodies[joint.body_a], bodies[joint.body_b]);
      end_link(joint.body_a, joint.body_b);
    }
  }

  /// Calls `take(row, reading)` for the link's rows that `wanted(row)`.
  void read(const Link& link, const auto& wanted, const auto& take) const {
    const bool shares_anchors = &link >= links.data() + (links.size() - gauges.size() / 2);
    Span<Real> span{};
    bool has_span = false;
    for (std::size_t i = link.first; i < link.end; ++i) {
      if (!wanted(i)) continue;
      if (!rows[i].is_angular() && !has_span) {
        span = rows[i].span();
        has_span = shares_anchors;
      }
      take(i, rows[i].read(span));
    }
  }

 private:
  void end_link(std::size_t a, std::size_t b) {
    links.push_back({{a, b}, links.empty() ? 0 : links.back().end, rows.size()});
  }

  void add(const Row<Real>& row, RigidBody<Real>& a, RigidBody<Real>& b) {
    const Vector<Real> n = row.kind == RowKind::distance ? Vector<Real>{} : normalised(row.axis);
    const Coordinate coordinate = row.kind == RowKind::linear    ? Coordinate::line
                                  : row.kind == RowKind::angular ? Coordinate::angle
                                                                 : Coordinate::length;
    rows.push_back({coordinate,
                    {a, row.anchor_a},
                    {b, row.anchor_b},
                    {a, n},
                    {b, n},
                    n,
                    {},
                    row.drive,
                    row.restitution,
                    row.bounce_threshold});
  }

  void add(const Joint<Real>& joint, RigidBody<Real>& a, RigidBody<Real>& b) {
    const JointLayout layout = layout_of(joint.kind);
    const Quaternion<Real> rest = conjugate(a.orientation) * b.orientation;
    const Vector<Real> n = axis_of(joint);
    const Vector<Real> n_copy = rotate_back(rest, n);
    const std::array<Vector<Real>, 2> t{first_tangent(n), cross(n, first_tangent(n))};
    const auto row = [&](Coordinate coordinate, const Vector<Real>& of_a,
                         const Vector<Real>& of_b) {
      return RowLaw<Real>{
          coordinate, {a, joint.anchor_a}, {b, joint.anchor_b}, {a, of_a}, {b, of_b}, of_a, rest};
    };

    for (std::size_t i = 0; layout.point && i < 3; ++i)
      rows.push_back(row(Coordinate::point, Vector<Real>::unit(i), {}));
    for (std::size_t i = 0; layout.line && i < 2; ++i)
      rows.push_back(row(Coordinate::line, t[i], {}));
    for (std::size_t i = 0; layout.axis && i < 2; ++i)
      rows.push_back(row(Coordinate::square, t[i], n_copy));
    if (layout.lock) rows.push_back(row(Coordinate::square, t[1], rotate_back(rest, t[0])));
    if (layout.square) rows.push_back(row(Coordinate::square, n, normalised(joint.axis_b)));
    if (layout.length)
      rows.emplace_back(row(Coordinate::length, {}, {})).drive.target = joint.length;

    gauges.push_back(row(Coordinate::angle, n, n_copy));
    gauges.push_back(row(Coordinate::line, n, {}));
    const std::vector<Row<Real>> responses = responses_of(joint);
    for (std::size_t i = layout.equalities(); i < responses.size(); ++i) {
      RowLaw<Real>& free = rows.emplace_back(gauges[gauges.size() - (layout.has_angle() ? 2 : 1)]);
      free.drive = responses[i].drive;
      free.restitution = responses[i].restitution;
      free.bounce_threshold = responses[i].bounce_threshold;
      if (joint.drive && i == layout.equalities()) free.curve = joint.curve;
    }
  }
};

}  // namespace reference
