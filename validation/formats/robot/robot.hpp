#pragma once

// A robot as both formats describe it: a tree of links, each on one joint. Units are SI.

#include <Eigen/Geometry>
#include <array>
#include <set>

#include "formats/robot/import_robot.hpp"
#include "formats/robot/remarks.hpp"

namespace validation::robot {

using Vec = Eigen::Vector3d;
using Mat = Eigen::Matrix3d;
using Pose = Eigen::Isometry3d;

/// Of a model's file and those that it includes, together.
inline constexpr std::int64_t kMostBytes = 16 << 20;
inline constexpr std::int64_t kMostElements = 100'000;
/// Elements and includes within one another. MuJoCo's parser stops at 100 levels or more.
inline constexpr std::int64_t kMostLevels = 96;
/// Links, and likewise shapes. All the pairs of so many fit in a scene's `ignore`.
inline constexpr std::int64_t kMostParts = 1'000;

struct Inertia {
  double mass = 0;
  Vec centre = Vec::Zero();
  Mat tensor = Mat::Zero();  ///< about the centre

  [[nodiscard]] bool is_zero() const { return mass == 0 && tensor.isZero(0); }
};

enum class Motion { fixed, hinge, slider, ball, free };

/// Its anchor and axis are in its link's frame, and the rest in the model's own coordinate.
struct Joint {
  std::string name;
  Source source;
  Motion motion = Motion::fixed;
  Vec anchor = Vec::Zero();
  Vec axis = Vec::UnitX();
  std::optional<std::array<double, 2>> range;
  double damping = 0;
  double friction = 0;
  double stiffness = 0;
  double rest = 0;       ///< of the spring
  double reference = 0;  ///< at which the link has its `pose`
  double start = 0;

  [[nodiscard]] bool has_coordinate() const {
    return motion == Motion::hinge || motion == Motion::slider;
  }
};

struct Link {
  std::string name;
  Source source;
  std::size_t parent = 0;
  Pose pose = Pose::Identity();  ///< in the parent's frame
  Joint joint;
  Inertia inertia;  ///< in its own frame
  double lift = 0;  ///< the share of its weight that is compensated
};

/// A shape with a scene's conventions: full sizes, and a capsule along y. A plane faces along z.
struct Geom {
  std::string name;  ///< may be empty
  Source source;
  std::size_t link = 0;
  Pose pose = Pose::Identity();
  Shape shape = Shape::sphere;
  Vec size = Vec::Zero();
  double radius = 0;
  double length = 0;
  std::optional<double> friction;

  /// Both formats lay a capsule along z.
  void make_capsule(double of_radius, double of_length) {
    shape = of_length > 0 ? Shape::capsule : Shape::sphere;
    radius = of_radius;
    length = of_length;
    pose.rotate(Eigen::AngleAxisd(EIGEN_PI / 2, Vec::UnitX()));
  }
};

/// A ball or fixed joint that closes a loop, by holding a frame on each of two links together.
struct Closure {
  std::string name;
  Source source;
  JointKind kind = JointKind::ball;
  std::array<std::size_t, 2> links{};
  std::array<Pose, 2> frames{Pose::Identity(), Pose::Identity()};
};

struct Robot {
  /// The world is first, and each link comes after its parent.
  std::vector<Link> links;
  std::vector<Geom> geoms;
  std::set<std::array<std::size_t, 2>> pairs;  ///< of geoms that collide, the lower index first
  std::vector<Closure> closures;
  Vec gravity{0, 0, -9.81};
  double step = 0.002;  ///< MuJoCo's default, for a model that gives none
  Remarks left_out;
  Remarks notes;

  explicit Robot(const Source& whole) : links{{.name = "world", .source = whole}} {}

  /// These return the new index. @throws InputError past kMostParts.
  std::size_t add(Link link);
  std::size_t add(Geom geom);
  /// Hangs a link on several joints in a row, with a massless link after each but the last.
  std::size_t add(Link link, const std::vector<Joint>& joints);

  /// Of each link in the world, with its joint at its start.
  [[nodiscard]] std::vector<Pose> poses() const;
  /// For each link, the first of those that fixed joints join it to. It is 0 for one that is
  /// static.
  [[nodiscard]] std::vector<std::size_t> welds() const;
};

[[noreturn]] void refuse(const Source& where, std::string_view cause);

class XmlFile;
Robot read_urdf(const XmlFile& file);
Robot read_mjcf(const XmlFile& file);

/// Fixes the base, lays the floor, and puts each joint at its start.
void set_start(Robot& robot, const ImportOptions& options);

/// Adds to the robot's remarks, and hands them all to the scene.
Scene scene_of(Robot& robot, const Number& duration);

}  // namespace validation::robot
