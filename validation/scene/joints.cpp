#include "scene/joints.hpp"

namespace validation {
namespace {

// A quaternion of any length turns a rational vector into a rational one.
Vector turned_by(const Rotation<Number>& q, const Vector& v) {
  const Vector axis{q.x, q.y, q.z};
  return v + 2 / (q.w * q.w + dot(axis, axis)) * cross(axis, q.w * v + cross(axis, v));
}

}  // namespace

Joint placed(const Scene& scene, Joint in_world) {
  const auto into = [](const Body& body, Vector& point, Vector& axis) {
    point = turned_by(inverse(body.orientation), point - body.position);
    axis = turned_by(inverse(body.orientation), axis);
  };
  into(scene.bodies.at(in_world.body_a), in_world.anchor_a, in_world.axis);
  into(scene.bodies.at(in_world.body_b), in_world.anchor_b, in_world.axis_b);
  in_world.is_placed = true;
  return in_world;
}

Joint in_the_world(const Scene& scene, Joint joint) {
  const auto out_of = [](const Body& body, Vector& point, Vector& axis) {
    point = body.position + turned_by(body.orientation, point);
    axis = turned_by(body.orientation, axis);
  };
  out_of(scene.bodies.at(joint.body_a), joint.anchor_a, joint.axis);
  out_of(scene.bodies.at(joint.body_b), joint.anchor_b, joint.axis_b);
  return joint;
}

Number length_of(const Scene& scene, const Joint& joint) {
  if (joint.kind != JointKind::distance) return 0;
  if (joint.length) return *joint.length;
  const Joint ends = in_the_world(scene, joint);
  const Vector span = ends.anchor_b - ends.anchor_a;
  return dot(span, span).exact_root().value_or(Number::from_precise(norm(precise(span))));
}

}  // namespace validation
