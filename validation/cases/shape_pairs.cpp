// Every pair of rigid shapes, in an impact at one point that is off their centres.

#include <fmt/format.h>

#include "cases/contact_scenes.hpp"
#include "cases/phenomena.hpp"

namespace validation {
namespace {

struct PosedShape {
  Body body;
  Vector aside;  ///< along a level face or edge, from its middle to the point that touches
};

PosedShape posed(Body body, const Rotation<Number>& orientation, const Vector& aside = {}) {
  body.orientation = orientation;
  return {std::move(body), aside};
}

// The change in a point's speed along y, for a unit impulse there.
Number upward_inverse_mass(const Body& body, const Vector& arm) {
  const Vector moment = turned_by(inverse(body.orientation), cross(arm, {0, 1, 0}));
  Number sum = 1 / body.mass;
  for (std::size_t axis = 0; axis < 3; ++axis)
    sum = sum + moment[axis] * moment[axis] / body.inertia.value()[axis];
  return sum;
}

// Each of the upper shapes falls at 1 m/s on a lower one of its own, or on the floor, and meets it
// at y = 0 after 13 ms. The speeds that they are left with depend on both arms and both inertias.
Phenomenon falling_on(const std::string& name, const std::string& what,
                      const std::optional<PosedShape>& lower,
                      const std::vector<PosedShape>& uppers) {
  const Number e = "0.8";
  const Vector up{0, 1, 0};
  Scene scene = contact_on_floor({.duration = "1/60"});
  scene.solver.gravity = {};
  if (lower) scene.colliders.clear();
  std::vector<Vector> velocities;
  for (const PosedShape& upper : uppers) {
    const Vector point{2 * scene.bodies.size(), 0, 0};
    const auto add = [&](const PosedShape& shape, const Vector& outwards, const Vector& velocity) {
      const Vector arm = furthest_point(shape.body, outwards) + shape.aside;
      Body body = moving(shape.body, velocity);
      body.name += std::to_string(scene.bodies.size());
      body.position = point - arm - Number("0.013") * velocity;
      body.restitution = e;
      scene.add(std::move(body));
      return upward_inverse_mass(shape.body, arm);
    };
    const Number of_upper = add(upper, -up, -up);
    const Number impulse = (1 + e) / (of_upper + (lower ? add(*lower, up, {}) : 0));
    velocities.push_back((impulse / upper.body.mass - 1) * up);
    if (lower) velocities.push_back(-impulse / lower->body.mass * up);
  }
  return {"on-" + name,
          fmt::format("Shapes that fall on {} obey the impact law.", what),
          citation::kRestitution,
          promise::kShapePairs,
          scene,
          {final_velocities({"velocities",
                             "Each pair parts at e times its speed, by an impulse at the point "
                             "where it touched."},
                            velocities, 1)},
          0,
          /*is_decoupled=*/true};
}

}  // namespace

std::vector<Phenomenon> shape_pair_phenomena() {
  const Body box = solid_box("box", {"0.4", "0.3", "0.5"}, {}, 3);
  const Body capsule = solid_capsule("capsule", {"0.1", "0.6"}, {}, 2);
  const Rotation<Number> askew{8, 2, 1, 3};
  const PosedShape ball{solid_ball("ball", "0.2", {})};
  const PosedShape corner = posed(box, askew);
  const PosedShape end = posed(capsule, askew);
  const PosedShape face = posed(box, {}, {"0.1", 0, "-0.15"});
  const PosedShape edge_along_x = posed(box, {5, 2, 0, 0}, {"0.1", 0, 0});
  const PosedShape edge_along_z = posed(box, {5, 0, 0, 2}, {0, 0, "-0.15"});
  const PosedShape side_along_x = posed(capsule, {1, 0, 0, 1}, {"0.2", 0, 0});
  const PosedShape side_along_z = posed(capsule, {1, 1, 0, 0}, {0, 0, "0.1"});
  return {
      falling_on("plane", "a plane", {}, {ball, corner, end}),
      falling_on("sphere", "a sphere", ball, {ball, corner, face, edge_along_z, end, side_along_z}),
      falling_on("face", "a box's face", face, {ball, corner, end}),
      falling_on("edge", "a box's edge", edge_along_x, {ball, edge_along_z, side_along_z}),
      falling_on("capsule", "a capsule's side", side_along_x,
                 {ball, corner, edge_along_z, end, side_along_z})};
}

}  // namespace validation
