#include "cases/contact_scenes.hpp"

#include <fmt/format.h>

#include "cases/scenes.hpp"
#include "cases/soft_checks.hpp"

namespace validation {
namespace {

Vector rolling_test_heading() { return {"0.5", 0, Number::from_precise(sqrt(Precise(3)) / 2)}; }

}  // namespace

Scene contact_in_space(const Settings& settings) {
  return {.solver = settings, .contact = ContactRules{}};
}

Scene contact_on_floor(const Settings& settings, const std::optional<Number>& friction) {
  Scene scene = contact_in_space(settings);
  scene.solver.gravity = {0, -kGravity, 0};
  scene.colliders = {floor_at(0)};
  scene.colliders[0].friction = friction;
  return scene;
}

Body solid_ball(std::string name, const Number& radius, const Vector& position,
                const Number& mass) {
  return solid({.name = std::move(name), .mass = mass, .position = position, .radius = radius});
}

Body solid_box(std::string name, const Vector& size, const Vector& position, const Number& mass) {
  return solid({.name = std::move(name), .mass = mass, .position = position, .box = size});
}

Body solid_capsule(std::string name, const Capsule& capsule, const Vector& position,
                   const Number& mass) {
  return solid({.name = std::move(name), .mass = mass, .position = position, .capsule = capsule});
}

Body moving(Body body, const Vector& velocity, const Vector& spin) {
  body.velocity = velocity;
  body.angular_velocity = spin;
  return body;
}

Vector turned_by(const Rotation<Number>& q, const Vector& v) {
  const Vector axis{q.x, q.y, q.z};
  return v + 2 / (q.w * q.w + dot(axis, axis)) * cross(axis, q.w * v + cross(axis, v));
}

Vector furthest_point(const Body& body, const Vector& direction) {
  if (body.radius) return *body.radius * direction;
  const Vector local = turned_by(inverse(body.orientation), direction);
  const Vector size = body.capsule ? Vector{0, body.capsule->length, 0} : body.box.value();
  Vector corner;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (local[axis] != 0) corner[axis] = size[axis] / (local[axis] > 0 ? 2 : -2);
  }
  return turned_by(body.orientation, corner) +
         (body.capsule ? body.capsule->radius : 0) * direction;
}

Scene column_of_boxes(int count, const Settings& settings) {
  const Number side = "0.5";
  Scene scene = contact_on_floor(settings, "0.5");
  for (int i = 1; i <= count; ++i) {
    Body box = solid_box(fmt::format("box{}", i), {side, side, side}, {0, side * i - side / 2, 0});
    box.friction = "0.5";
    scene.add(std::move(box));
  }
  return scene;
}

Scene heavy_on_light(const Number& mass, const Settings& settings) {
  Scene scene = column_of_boxes(2, settings);
  scene.bodies[1].name = "light";
  scene.bodies[1].mass = 1 / mass;
  scene.bodies[2].name = "heavy";
  scene.bodies[2].mass = mass;
  for (const std::size_t i : {1U, 2U}) scene.bodies[i] = solid(scene.bodies[i]);
  return scene;
}

Scene RollingTest::scene(const Number& duration) {
  Scene made = contact_on_floor({.dt = "0.001", .duration = duration, .substeps = 1}, "0.4");
  Body slab = solid_box("slab", {20, 1, 20}, {0, "0.5", 0}, 10);
  slab.force = 150 * rolling_test_heading();
  made.add(std::move(slab));
  for (int i = 0; i < 25; ++i) {
    Body ball =
        solid_ball(fmt::format("ball{}", i), "0.5", {2 * (i % 5) - 4, "1.5", 2 * (i / 5) - 4});
    ball.friction = "0.8";
    made.add(std::move(ball));
  }
  return made;
}

// The ground holds back μ times the whole weight, and a rolling ball adds 2/7 of its mass.
Vector RollingTest::slab_acceleration() {
  return (150 - Number("0.4") * 35 * kGravity) / (10 + 25 * Number("2/7")) * rolling_test_heading();
}

}  // namespace validation
