#include "scene/scene.hpp"

#include <algorithm>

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

// A cylinder and two half spheres, whose centres of mass lie 3r/8 beyond its ends.
Vector capsule_inertia(const Number& mass, const Capsule& capsule) {
  const auto& [r, length] = capsule;
  const Number cylinder = mass * length / (length + 4 * r / 3);
  const Number caps = mass - cylinder;
  const Number across = cylinder * (length * length / 12 + r * r / 4) +
                        caps * (2 * r * r / 5 + length * length / 4 + 3 * length * r / 8);
  return {across, cylinder * r * r / 2 + 2 * caps * r * r / 5, across};
}

Body solid(Body body) {
  body.inertia.reset();
  if (!body.is_dynamic()) return body;
  if (body.radius) body.inertia = sphere_inertia(body.mass, *body.radius);
  if (body.box) body.inertia = box_inertia(body.mass, *body.box);
  if (body.capsule) body.inertia = capsule_inertia(body.mass, *body.capsule);
  return body;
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

Scene with_frames_of(Scene scene, const Number& share) {
  Settings& solver = scene.solver;
  const auto spread = [&](Number& factor) {
    if (factor != 1) factor = Number::from_precise(pow(factor.to_precise(), share.to_precise()));
  };
  spread(solver.damping_factor);
  for (Body& body : scene.bodies) {
    spread(body.damping_factor);
    spread(body.angular_damping_factor);
  }
  for (Deformable& body : scene.deformables) spread(body.damping_factor);
  solver.dt = solver.dt * share;
  solver.substeps = static_cast<int>((share * solver.substeps).ceil());
  scene.expectations.clear();
  return scene;
}

Body content_of(const Scene& scene, Body body) {
  if (!scene.contact) body.box.reset();
  return body;
}

Collider content_of(const Scene& scene, Collider collider) {
  if (!scene.contact && collider.friction == Number()) collider.friction.reset();
  return collider;
}

bool same_content(const Scene& a, const Scene& b) {
  bool same = a.solver == b.solver && a.contact == b.contact;
  for_each_kind([&](std::string_view, auto list) {
    same = same && std::ranges::equal(a.*list, b.*list, [&](const auto& one, const auto& other) {
             return content_of(a, one) == content_of(b, other);
           });
  });
  return same;
}

}  // namespace validation
