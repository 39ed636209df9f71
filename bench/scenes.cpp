#include "scenes.hpp"

namespace bench {

using namespace validation;

namespace {

Vector exactly(const Point& p) {
  return {Number::from_double(p[0]), Number::from_double(p[1]), Number::from_double(p[2])};
}

}  // namespace

Scene to_scene(const Net& net) {
  Scene scene{.solver = {.substeps = net.substeps, .gravity = exactly(Net::kGravity)}};
  const std::size_t first = scene.bodies.size();
  for (const Net::Body& each : net.bodies) {
    Body body{.kind = each.mass > 0 ? validation::BodyKind::dynamic : validation::BodyKind::fixed,
              .mass = Number::from_double(each.mass),
              .position = exactly(each.position),
              .velocity = exactly(each.velocity)};
    if (net.off_centre && body.is_dynamic()) body.inertia = exactly(Net::kInertia);
    scene.add(body);
  }
  for (const Net::Spring& spring : net.springs) {
    scene.springs.push_back({.body_a = first + spring.a,
                             .body_b = first + spring.b,
                             .anchor_a = exactly(spring.anchor_a),
                             .anchor_b = exactly(spring.anchor_b),
                             .rest_length = Number::from_double(net.rest_length),
                             .stiffness = Number::from_double(net.stiffness),
                             .damping = Number::from_double(net.damping)});
  }
  return scene;
}

Scene to_scene_of_rows(const Net& net) {
  Scene scene = to_scene(net);
  for (const Spring& spring : scene.springs) {
    scene.rows.push_back({.body_a = spring.body_a,
                          .body_b = spring.body_b,
                          .anchor_a = spring.anchor_a,
                          .anchor_b = spring.anchor_b,
                          .kind = RowKind::distance,
                          .drive = {.target = spring.rest_length}});
  }
  scene.springs.clear();
  return scene;
}

Scene block_scene(const std::array<int, 3>& cells) {
  const Vector size = Vector{cells[0], cells[1], cells[2]} / 10;
  const std::array<Vector, 3> shear{{{"1.05", "0.1", 0}, {0, "0.97", "0.02"}, {"0.01", 0, 1}}};
  return {.deformables = {{.mesh = box_mesh(size, cells),
                           .angular_velocity = {"0.3", 1, "0.2"},
                           .deformation = shear,
                           .density = 1000}}};
}

std::size_t constraint_count(const Scene& scene) {
  std::size_t count = scene.springs.size() + scene.rows.size();
  for (const Deformable& body : scene.deformables) count += body.mesh.tetrahedra.size();
  return count;
}

}  // namespace bench
