#include "scene/scene.hpp"

#include "scene/fields.hpp"

namespace validation {

Vector sphere_inertia(const Number& mass, const Number& radius) {
  const Number moment = 2 * mass * radius * radius / 5;
  return {moment, moment, moment};
}

Vector box_inertia(const Number& mass, const Vector& size) {
  const Vector squares{size.x * size.x, size.y * size.y, size.z * size.z};
  return mass / 12 * Vector{squares.y + squares.z, squares.z + squares.x, squares.x + squares.y};
}

bool Region::holds(const Vector& point) const {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (point[axis] < min[axis] || point[axis] > max[axis]) return false;
  }
  return true;
}

ParticleStart start_of(const Deformable& body, std::size_t node) {
  Vector arm = body.mesh.nodes.at(node);
  if (body.deformation) {
    const auto& rows = *body.deformation;
    arm = {dot(rows[0], arm), dot(rows[1], arm), dot(rows[2], arm)};
  }
  ParticleStart start{.position = arm + body.position, .velocity = body.velocity};
  if (body.angular_velocity != Vector{}) start.velocity += cross(body.angular_velocity, arm);
  for (const Pin& pin : body.pins) {
    if (!pin.holds(start.position)) continue;
    start.velocity = pin.velocity;
    start.pin = &pin;
    start.pinned = !pin.is_led();
  }
  return start;
}

Scene with_substeps(Scene scene, int substeps) {
  scene.solver.substeps = substeps;
  return scene;
}

Scene with_method(Scene scene, Method method) {
  scene.solver.method = method;
  return scene;
}

bool same_content(const Scene& a, const Scene& b) {
  bool same = a.solver == b.solver;
  for_each_kind([&](std::string_view, auto list) { same = same && a.*list == b.*list; });
  return same;
}

}  // namespace validation
