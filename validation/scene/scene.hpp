#pragma once

// The Scene value: what a scene file says, with its shorthands resolved (names to indices, shapes
// to inertias, frequencies to stiffnesses). Numbers are exact, in SI units. Directions and
// orientations need not have unit length: each solver normalises them in its own arithmetic.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "numbers/triple.hpp"
#include "scene/mesh.hpp"
#include "scene/source.hpp"

namespace validation {

enum class Method { xpbd, symmetric, explicit_forces, sdirk2, rk4, radau };

struct Settings {
  Number dt = "1/60";
  Number duration;
  int substeps = 8;
  int iterations = 4;
  int velocity_iterations = 1;
  Method method = Method::xpbd;
  int stages = 3;  ///< of radau
  Vector gravity;
  Number damping_factor = 1;
  Source source;

  [[nodiscard]] std::int64_t frames() const { return (duration / dt).nearest(); }
  [[nodiscard]] Number substep() const { return dt / substeps; }
  friend bool operator==(const Settings&, const Settings&) = default;
};

/// offset + amplitude · sin(2π · frequency · t + phase).
struct Sine {
  Number frequency;
  Number amplitude = 1;
  Number phase;
  Number offset;

  friend bool operator==(const Sine&, const Sine&) = default;
};

/// A function of time: a sine, or else a broken line. scene/curves.hpp evaluates it.
struct Curve {
  std::string name;
  std::optional<Sine> sine;
  std::vector<std::array<Number, 2>> points;  ///< time and value
  Source source;

  friend bool operator==(const Curve&, const Curve&) = default;
};

/// An index in Scene::curves.
using CurveIndex = std::optional<std::size_t>;

enum class BodyKind { dynamic, fixed, kinematic };  ///< `fixed` is a scene's "static"

struct Capsule {
  Number radius;
  Number length;  ///< between the centres of its caps, along the body's y

  friend bool operator==(const Capsule&, const Capsule&) = default;
};

struct Body {
  std::string name;
  BodyKind kind = BodyKind::dynamic;
  Number mass;  ///< of a dynamic body
  Vector position;
  Vector velocity;
  Rotation<Number> orientation;
  Vector angular_velocity;
  std::optional<Vector> inertia;  ///< principal moments; a dynamic body without them cannot turn
  std::optional<Number> radius;   ///< of a sphere
  Vector force;
  Vector torque;
  Number damping_factor = 1;
  Number angular_damping_factor = 1;
  /// `position` is where a body starts, so a kinematic one is at position + shift · (c(t) − c(0)).
  Vector shift;
  CurveIndex curve;
  Source source;
  // A body has at most one of a radius, a box and a capsule. None gives it its inertia: see
  // solid().
  std::optional<Vector> box;  ///< full sizes
  std::optional<Capsule> capsule;
  std::optional<Number> friction;
  std::optional<Number> restitution;

  [[nodiscard]] bool has_shape() const { return radius || box || capsule; }
  [[nodiscard]] bool is_dynamic() const { return kind == BodyKind::dynamic; }
  [[nodiscard]] bool moves() const { return kind != BodyKind::fixed; }
  [[nodiscard]] bool turns() const {
    return is_dynamic() ? inertia.has_value() : moves() && angular_velocity != Vector{};
  }
  [[nodiscard]] Number inverse_mass() const { return is_dynamic() ? 1 / mass : 0; }
  friend bool operator==(const Body&, const Body&) = default;
};

/// The principal moments of a solid sphere, and of a solid box of full size `size`.
Vector sphere_inertia(const Number& mass, const Number& radius);
Vector box_inertia(const Number& mass, const Vector& size);
Vector capsule_inertia(const Number& mass, const Capsule& capsule);
/// A dynamic body with the inertia of its shape, or with none if it has no shape.
Body solid(Body body);

/// The index of the static body `world` in Scene::bodies.
inline constexpr std::size_t kWorld = 0;

struct Spring {
  std::string name;  ///< may be empty
  std::size_t body_a = kWorld;
  std::size_t body_b = kWorld;
  Vector anchor_a;
  Vector anchor_b;
  Number rest_length;
  Number stiffness;
  Number damping;
  std::optional<Number> break_force;
  bool isotropic_damper = false;
  std::optional<Vector> clamp_a;
  std::optional<Vector> clamp_b;
  Number clamp_torque;
  std::optional<Number> clamp_force;
  Number clamp_damping;
  Number clamp_angular_damping;
  Source source;

  friend bool operator==(const Spring&, const Spring&) = default;
};

enum class RowModel {
  hard,
  force_spring,
  acceleration_spring,
  velocity_based,
  acceleration_based,
  force_based,
  disabled
};

/// What a row, or a joint's drive, does with its coordinate.
struct Drive {
  RowModel model = RowModel::hard;
  std::optional<Number> target = Number();  ///< none: the position error is always zero (a motor)
  Number target_velocity;
  Number stiffness;
  Number damping;
  std::optional<Number> min_force;
  std::optional<Number> max_force;

  friend bool operator==(const Drive&, const Drive&) = default;
};

enum class RowKind { linear, angular, distance };
enum class RowHint { none, drive, equality, inequality };

/// Rows with the same body_a and body_b make one joint, which is created where the first stands.
struct Row {
  std::string name;  ///< may be empty
  std::size_t body_a = kWorld;
  std::size_t body_b = kWorld;
  Vector anchor_a;
  Vector anchor_b;
  RowKind kind = RowKind::linear;
  Vector axis;  ///< in a's frame; unused by a distance row
  Drive drive;
  Number restitution;
  Number bounce_threshold;
  bool keep_bias = false;
  RowHint hint = RowHint::none;
  Source source;

  friend bool operator==(const Row&, const Row&) = default;
};

/// The presets of scene/joints.hpp.
enum class JointKind { hinge, ball, slider, cylindrical, universal, fixed, distance };

/// Every joint: its kind says which of the six relative motions it holds. Its free coordinate is
/// zero in the bodies' starting poses. Joints are created after all rows. Anchors and axes are in
/// the bodies' frames; placed(), in scene/joints.hpp, makes a joint from those in the world.
struct Joint {
  std::string name;  ///< may be empty
  std::size_t body_a = kWorld;
  std::size_t body_b = kWorld;
  Vector anchor_a;
  Vector anchor_b;
  Vector axis;                ///< in a's frame
  std::optional<Number> min;  ///< limits of the free coordinate
  std::optional<Number> max;
  Number restitution;  ///< of the limits
  Number bounce_threshold;
  std::optional<Drive> drive;
  Source source;
  JointKind kind = JointKind::hinge;
  Vector axis_b;                 ///< of a universal joint, in b's frame
  std::optional<Number> length;  ///< of a distance joint; none is its length at the start
  Number friction;
  CurveIndex curve;        ///< scales the drive's target, or a motor's speed
  bool is_placed = false;  ///< it was given in the world, as a [[joint]] is

  /// Whether it is a [[hinge]], which has its own keys and columns, and limits within ±π.
  [[nodiscard]] bool is_hinge_table() const {
    return !is_placed && kind == JointKind::hinge && friction == 0 && !curve;
  }
  friend bool operator==(const Joint&, const Joint&) = default;
};

/// The particles that start in a box, in the world, borders included.
struct Region {
  Vector min;
  Vector max;

  [[nodiscard]] bool holds(const Vector& point) const;
  friend bool operator==(const Region&, const Region&) = default;
};

/// Holds the particles of a region: at a velocity, on a curve, or to a body. Of several pins the
/// last counts.
struct Pin {
  Vector min;
  Vector max;
  Vector velocity;
  std::string name;  ///< may be empty
  std::optional<std::size_t> body;
  Vector shift;  ///< with a curve, its particles move by shift · (c(t) − c(0))
  CurveIndex curve;
  Source source;

  [[nodiscard]] bool holds(const Vector& point) const { return Region{min, max}.holds(point); }
  /// Whether a body or a curve moves it. Otherwise its particles only have no inverse mass.
  [[nodiscard]] bool is_led() const { return body || curve; }
  friend bool operator==(const Pin&, const Pin&) = default;
};

enum class ContactMode { surface, particles };

struct Deformable {
  std::string name;
  Mesh mesh;  ///< at rest; node X starts at position + deformation · X
  Vector position;
  Vector velocity;
  Vector angular_velocity;                           ///< about `position`
  std::optional<std::array<Vector, 3>> deformation;  ///< rows of F; none is the identity
  std::optional<Number> density;                     ///< exactly one of these two is given
  std::optional<Number> mass_per_particle;
  Number youngs_modulus = 100000;
  Number poisson_ratio = "0.3";
  Number damping_factor = 1;
  ContactMode contact = ContactMode::surface;
  std::vector<Pin> pins;
  std::vector<std::size_t> track;
  Number stiffness_damping;  ///< β, in seconds
  Source source;
  std::optional<Number> friction;

  friend bool operator==(const Deformable&, const Deformable&) = default;
};

struct ParticleStart {
  Vector position;
  Vector velocity;  ///< unless its pin is led, which then sets it
  const Pin* pin = nullptr;
  bool pinned = false;  ///< by a pin that is not led
};

/// How a node of the mesh starts, in the world.
ParticleStart start_of(const Deformable& body, std::size_t node);

enum class Shape { plane, sphere, box, capsule, grid };

struct Collider {
  std::string name;  ///< may be empty
  Shape shape = Shape::plane;
  Vector position;
  Rotation<Number> orientation;
  std::optional<Number> friction;
  Vector normal;                ///< plane, in the collider's frame
  Number radius;                ///< sphere, capsule
  Vector size;                  ///< box: full sizes
  Number length;                ///< capsule: between the centres of its caps, along its own y
  std::array<int, 3> counts{};  ///< grid: samples along each axis, the first at `position`
  Vector spacing;               ///< grid
  std::vector<Number> values;   ///< grid: signed distances, x fastest
  Source source;
  std::optional<Number> restitution;

  friend bool operator==(const Collider&, const Collider&) = default;
};

struct Kick {
  std::size_t body = kWorld;
  Number time;
  Vector impulse;
  Vector anchor;  ///< in the body's frame
  Source source;

  /// The first substep, counted from 0, that begins at or after the kick's time.
  [[nodiscard]] std::int64_t substep(const Settings& solver) const {
    return (time / solver.substep()).ceil();
  }
  friend bool operator==(const Kick&, const Kick&) = default;
};

/// A force and a torque, in the world, that a curve may scale.
struct Load {
  std::string name;  ///< may be empty
  std::size_t body = kWorld;
  Vector force;
  Vector torque;
  Vector anchor;  ///< in the body's frame
  CurveIndex curve;
  Source source;

  friend bool operator==(const Load&, const Load&) = default;
};

/// A [[load]] on a deformable. With no region it acts on the whole body.
struct SoftLoad {
  std::string name;  ///< may be empty
  std::size_t deformable = 0;
  Vector force;
  Number pressure;
  std::optional<Region> region;
  CurveIndex curve;
  Source source;

  friend bool operator==(const SoftLoad&, const SoftLoad&) = default;
};

/// A [[kick]] on a deformable.
struct SoftKick {
  std::size_t deformable = 0;
  Number time;
  Vector impulse;
  std::optional<Region> region;
  Source source;

  [[nodiscard]] std::int64_t substep(const Settings& solver) const {
    return Kick{.time = time}.substep(solver);
  }
  friend bool operator==(const SoftKick&, const SoftKick&) = default;
};

struct Expectation {
  std::string column;
  Number time;  ///< a whole number of frames
  Number value;
  Number within;
  Source source;

  friend bool operator==(const Expectation&, const Expectation&) = default;
};

/// The table [contact], with which every shape meets every other.
struct ContactRules {
  Number bounce_threshold;
  std::vector<std::array<std::string, 2>> ignore;  ///< names of colliders, bodies and deformables
  Source source;

  friend bool operator==(const ContactRules&, const ContactRules&) = default;
};

struct Scene {
  std::string name;  ///< the file's stem
  Settings solver;
  std::vector<Body> bodies{Body{.name = "world", .kind = BodyKind::fixed}};
  std::vector<Spring> springs;
  std::vector<Row> rows;
  std::vector<Joint> joints;
  std::vector<Deformable> deformables;
  std::vector<Collider> colliders;
  std::vector<Kick> kicks;
  std::vector<Expectation> expectations;
  std::vector<Curve> curves;
  std::vector<Load> loads;
  std::vector<SoftLoad> soft_loads;
  std::vector<SoftKick> soft_kicks;
  std::vector<std::string> notes;     ///< what was read from mesh files, a line each
  std::vector<std::string> warnings;  ///< what was mended or looks wrong, a line each
  std::optional<ContactRules> contact;

  /// Adds a body and returns its index.
  std::size_t add(Body body) {
    bodies.push_back(std::move(body));
    return bodies.size() - 1;
  }
  [[nodiscard]] bool has_constraints() const { return !rows.empty() || !joints.empty(); }
};

/// A copy with other settings.
Scene with_substeps(Scene scene, int substeps);
Scene with_method(Scene scene, Method method);
/// In frames that are `share` as long, with the same damping and no longer substeps. It expects
/// nothing.
Scene with_frames_of(Scene scene, const Number& share);

/// What an element says. Without [contact], a box says only the inertia that it gave, and a
/// collider's friction of 0 is no different from none.
Body content_of(const Scene& scene, Body body);
Collider content_of(const Scene& scene, Collider collider);
template <class Item>
const Item& content_of(const Scene&, const Item& item) {
  return item;
}

/// Whether two scenes say the same. Their names, sources, notes and warnings do not count.
bool same_content(const Scene& a, const Scene& b);

}  // namespace validation
