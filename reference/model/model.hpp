#pragma once

// What is to be simulated: plain values in SI units. Orientations, axes, normals and clamp
// directions need not have unit length. Bodies are named by their index in Model::bodies; a static
// one stands for the world.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "math/quaternion.hpp"
#include "math/vector.hpp"
#include "model/part.hpp"

namespace reference {

enum class Method { xpbd, symmetric, explicit_forces, sdirk2, rk4, radau };

/// These solve rigid bodies and springs, and nothing else.
constexpr bool is_higher_order(Method method) {
  switch (method) {
    case Method::sdirk2:
    case Method::rk4:
      return true;
    case Method::xpbd:
    case Method::symmetric:
    case Method::explicit_forces:
    case Method::radau:
      break;
  }
  return false;
}

template <class Real>
struct Settings {
  Real dt = Real(1) / 60;  ///< a frame
  int substeps = 8;
  int iterations = 4;
  int velocity_iterations = 1;
  Method method = Method::xpbd;
  Vector<Real> gravity;
  Real damping_factor = 1;  ///< multiplies velocities after each frame
  int stages = 3;           ///< of radau
};

/// offset + amplitude · sin(2π · frequency · t + phase) if it has no points, and else a broken
/// line.
template <class Real>
struct Curve {
  Real frequency{};
  Real amplitude = 1;
  Real phase{};
  Real offset{};
  std::vector<std::array<Real, 2>> points;  ///< time and value
};

enum class BodyKind { dynamic, fixed, kinematic };

template <class Real>
struct Capsule {
  Real radius{};
  Real length{};  ///< between the centres of its caps, along the body's y
};

template <class Real>
struct Body {
  BodyKind kind = BodyKind::dynamic;
  Real mass{};  ///< of a dynamic body
  Vector<Real> position;
  Vector<Real> velocity;
  Quaternion<Real> orientation;
  Vector<Real> angular_velocity;        ///< in world space
  std::optional<Vector<Real>> inertia;  ///< principal moments; a dynamic body without cannot turn
  std::optional<Real> radius;           ///< of the sphere that deformables hit
  Vector<Real> force;                   ///< constant, in world space
  Vector<Real> torque;                  ///< constant, in world space
  Real damping_factor = 1;
  Real angular_damping_factor = 1;
  Vector<Real> shift;  ///< with a curve, a kinematic body is at position + shift · curve(t)
  std::optional<std::size_t> curve;
  // Under Model::contact. A body has at most one of a radius, a box and a capsule.
  std::optional<Vector<Real>> box;  ///< full sizes
  std::optional<Capsule<Real>> capsule;
  std::optional<Real> friction;
  std::optional<Real> restitution;
};

template <class Real>
struct Spring {
  std::size_t body_a = 0;
  std::size_t body_b = 0;
  Vector<Real> anchor_a;  ///< in a's frame
  Vector<Real> anchor_b;  ///< in b's frame
  Real rest_length{};
  Real stiffness{};
  Real damping{};
  std::optional<Real> break_force;
  bool isotropic_damper = false;
  std::optional<Vector<Real>> clamp_a;  ///< in a's frame, the direction in which the spring leaves
  std::optional<Vector<Real>> clamp_b;  ///< likewise at b
  Real clamp_torque{};                  ///< κ
  std::optional<Real> clamp_force;      ///< replaces κ/|d| in the force alone
  Real clamp_damping{};
  Real clamp_angular_damping{};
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

/// What a row, or a hinge's drive, does with its coordinate.
template <class Real>
struct Drive {
  RowModel model = RowModel::hard;
  std::optional<Real> target = Real(0);  ///< none: the position error is always zero (a motor)
  Real target_velocity{};
  Real stiffness{};
  Real damping{};
  std::optional<Real> min_force;
  std::optional<Real> max_force;
};

enum class RowKind { linear, angular, distance };
enum class RowHint { none, drive, equality, inequality };

/// A constraint on one coordinate of a joint's body b relative to its body a.
template <class Real>
struct Row {
  Vector<Real> anchor_a;
  Vector<Real> anchor_b;
  RowKind kind = RowKind::linear;
  Vector<Real> axis;  ///< in a's frame; unused by a distance row
  Drive<Real> drive;
  Real restitution{};
  Real bounce_threshold{};
  bool keep_bias = false;
  RowHint hint = RowHint::none;
};

template <class Real>
struct RowJoint {
  std::size_t body_a = 0;
  std::size_t body_b = 0;
  std::vector<Row<Real>> rows;
};

enum class JointKind { hinge, ball, slider, cylindrical, universal, fixed, distance };

/// Whether Joint::axis means anything to it.
constexpr bool has_axis(JointKind kind) {
  return kind != JointKind::ball && kind != JointKind::fixed && kind != JointKind::distance;
}

/// Its angle is zero in the bodies' starting orientations. It is coloured after all joints of rows.
template <class Real>
struct Joint {
  std::size_t body_a = 0;
  std::size_t body_b = 0;
  Vector<Real> anchor_a;
  Vector<Real> anchor_b;
  Vector<Real> axis;        ///< in a's frame
  std::optional<Real> min;  ///< of a hinge's angle or a slider's offset
  std::optional<Real> max;
  Real restitution{};  ///< of the limits
  Real bounce_threshold{};
  std::optional<Drive<Real>> drive;
  JointKind kind = JointKind::hinge;
  Vector<Real> axis_b;  ///< of a universal joint, in b's frame
  Real length{};        ///< of a distance joint
  Real friction{};
  std::optional<std::size_t> curve;  ///< scales the drive's target, or a motor's speed
};

template <class Real>
struct Particle {
  Vector<Real> rest_position;  ///< in the unstrained mesh
  Vector<Real> position;       ///< at the start, in the world
  Vector<Real> velocity;
  bool pinned = false;  ///< keeps its velocity, whatever acts on it
};

using Tetrahedron = std::array<std::uint32_t, 4>;  ///< particle indices, wound either way
using Triangle = std::array<std::uint32_t, 3>;

enum class ContactMode { surface, particles };

template <class Real>
struct Deformable {
  std::vector<Particle<Real>> particles;
  std::vector<Tetrahedron> tetrahedra;
  std::vector<Triangle> surface_triangles;
  std::optional<Real> density;  ///< exactly one of these two is given
  std::optional<Real> mass_per_particle;
  Real youngs_modulus = 100000;
  Real poisson_ratio = Real(3) / 10;
  Real damping_factor = 1;
  ContactMode contact = ContactMode::surface;
  Real stiffness_damping{};  ///< β, in seconds
  std::optional<Real> friction;
};

template <class Real>
struct ParticleShare {
  std::uint32_t particle = 0;
  Real share{};
};

template <class Real>
struct SoftLoad {
  std::size_t deformable = 0;
  Vector<Real> force;                       ///< in world space
  std::vector<ParticleShare<Real>> shares;  ///< of the force
  Real pressure{};
  std::vector<Triangle> faces;  ///< that the pressure acts on, wound outwards
  std::optional<std::size_t> curve;
};

template <class Real>
struct SoftKick {
  std::size_t deformable = 0;
  std::int64_t substep = 0;  ///< these two as for a Kick
  Real time{};
  Vector<Real> impulse;
  std::vector<ParticleShare<Real>> shares;
};

/// Holds particles, whatever their `pinned` says: to a body, or on a curve, or else at the
/// velocities that they start with.
template <class Real>
struct Pin {
  std::size_t deformable = 0;
  std::vector<std::uint32_t> particles;
  std::optional<std::size_t> body;
  Vector<Real> shift;  ///< with a curve, they move by shift · (curve(t) − curve(0))
  std::optional<std::size_t> curve;
};

/// A signed distance, negative inside, and the outward direction, of any length.
template <class Real>
struct Distance {
  Real distance{};
  Vector<Real> normal;  ///< zero where there is none: the particle is then left alone
};

enum class Shape { plane, sphere, box, capsule, grid, function };

template <class Real>
struct Collider {
  Shape shape = Shape::plane;
  Vector<Real> position;
  Quaternion<Real> orientation;
  Real friction{};
  Vector<Real> normal;          ///< plane, in the collider's frame
  Real radius{};                ///< sphere, capsule
  Vector<Real> size;            ///< box: full sizes
  Real length{};                ///< capsule: between the centres of its caps, along its own y
  std::array<int, 3> counts{};  ///< grid: samples along each axis, the first at `position`
  Vector<Real> spacing;         ///< grid
  std::vector<Real> values;     ///< grid: signed distances, x fastest
  std::function<Distance<Real>(const Vector<Real>&)> function;  ///< in the collider's frame
  bool is_smooth = false;                                       ///< a friction of 0 counts as given
  std::optional<Real> restitution;
};

template <class Real>
struct ContactRules {
  Real bounce_threshold{};
  std::vector<std::array<Part, 2>> ignored;  ///< each either way round
};

template <class Real>
struct Kick {
  std::size_t body = 0;
  std::int64_t substep = 0;  ///< a scheme applies it before this substep, counted from 0
  Real time{};               ///< the exact solution applies it at this time
  Vector<Real> impulse;      ///< in world space
  Vector<Real> anchor;       ///< in the body's frame
};

template <class Real>
struct Load {
  std::size_t body = 0;
  Vector<Real> force;   ///< in world space
  Vector<Real> torque;  ///< in world space
  Vector<Real> anchor;  ///< in the body's frame
  std::optional<std::size_t> curve;
};

template <class Real>
struct Model {
  Settings<Real> settings;
  std::vector<Body<Real>> bodies;
  std::vector<Spring<Real>> springs;
  std::vector<RowJoint<Real>> row_joints;
  std::vector<Joint<Real>> joints;
  std::vector<Deformable<Real>> deformables;
  std::vector<Collider<Real>> colliders;
  std::vector<Kick<Real>> kicks;
  std::vector<Curve<Real>> curves;
  std::vector<Load<Real>> loads;
  std::vector<SoftLoad<Real>> soft_loads;
  std::vector<SoftKick<Real>> soft_kicks;
  std::vector<Pin<Real>> pins;
  std::optional<ContactRules<Real>> contact;
};

}  // namespace reference
