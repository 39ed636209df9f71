#pragma once

// The parts of which scenes with [contact] are made. Up is +y.

#include <string>

#include "scene/scene.hpp"

namespace validation {

/// An empty scene with [contact], and the same under gravity, on a plane `floor` at y = 0.
Scene contact_in_space(const Settings& settings);
Scene contact_on_floor(const Settings& settings, const std::optional<Number>& friction = {});

/// Solid bodies of 1 kg, or of that mass.
Body solid_ball(std::string name, const Number& radius, const Vector& position,
                const Number& mass = 1);
Body solid_box(std::string name, const Vector& size, const Vector& position,
               const Number& mass = 1);
Body solid_capsule(std::string name, const Capsule& capsule, const Vector& position,
                   const Number& mass = 1);

/// The body, with that velocity and spin.
Body moving(Body body, const Vector& velocity, const Vector& spin = {});

/// A vector turned by a quaternion of any length, exactly.
Vector turned_by(const Rotation<Number>& q, const Vector& v);

/// From a body's centre to its furthest point along a unit direction; of a level face or edge, to
/// the middle.
Vector furthest_point(const Body& body, const Vector& direction);

/// Equal cubes of 1 kg and side 0.5 m, `box1` and up, in a column on the floor.
Scene column_of_boxes(int count, const Settings& settings);

/// A cube `heavy` of that many kg on a cube `light` of as many times less than 1 kg.
Scene heavy_on_light(const Number& mass, const Settings& settings);

/// SimBenchmark's rolling test: 25 balls on a `slab` that is pushed along the ground.
struct RollingTest {
  static Scene scene(const Number& duration);
  static Vector slab_acceleration();
  /// A ball's is 2/7 of the slab's.
  static Vector ball_acceleration() { return Number("2/7") * slab_acceleration(); }
};

}  // namespace validation
