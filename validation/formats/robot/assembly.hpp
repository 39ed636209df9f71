#pragma once

// A robot on its way to being a scene.

#include "formats/robot/robot.hpp"
#include "formats/robot/scene_names.hpp"

namespace validation::robot {

/// A double as a short decimal: an amount to 12 digits, and a coordinate to 10 places.
/// @throws InputError if it is not finite.
Number amount(double value, const Source& where);
Number coordinate(double value, const Source& where);
Vector coordinates(const Vec& v, const Source& where);
Rotation<Number> orientation(const Mat& axes, const Source& where);

struct Assembly {
  explicit Assembly(Robot& of) : robot(of), names(of), poses(of.poses()), welds(of.welds()) {}

  /// Gives a body this inertia, which is in the world, along `axes` if they are principal.
  static void set_inertia(Body& body, const Inertia& inertia, const Mat& axes);
  /// The joint's axis and point are in the world.
  void add(validation::Joint joint, const Vec& point);

  Robot& robot;
  SceneNames names;
  std::vector<Pose> poses;
  std::vector<std::size_t> welds;
  Scene scene;
  /// By link: the scene's body that it is, or moves with. One that can move no mass has none.
  std::vector<std::optional<std::size_t>> bodies;
  /// By the scene's body, for each that is a link's: its inertia in the world.
  std::vector<Inertia> inertias{{}};
};

/// The steps, in order.
void add_bodies(Assembly& assembly);
void add_joints(Assembly& assembly);
void add_shapes(Assembly& assembly);

}  // namespace validation::robot
