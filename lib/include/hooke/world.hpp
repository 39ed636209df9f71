#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "hooke/collider.hpp"
#include "hooke/constraint_row.hpp"
#include "hooke/contact.hpp"
#include "hooke/curve.hpp"
#include "hooke/deformable_body.hpp"
#include "hooke/detail/indirect.hpp"
#include "hooke/execution.hpp"
#include "hooke/rigid_body.hpp"
#include "hooke/soft_loads.hpp"
#include "hooke/spring_joint.hpp"
#include "hooke/time_step.hpp"

namespace hooke {

namespace detail {
struct WorldAccess;
}

/// How a substep is solved. sdirk2 and rk4 refuse joints, deformable bodies and contact.
enum class Method {
  xpbd,             ///< one implicit pass; a stiff network can gain energy
  symmetric,        ///< dampers, then springs forwards and backwards; for stiff networks
  explicit_forces,  ///< symplectic Euler; stable only while ω h < 2
  sdirk2,           ///< second order, and stable for stiff networks
  rk4,              ///< fourth order, for smooth scenes; stable while ω h < 2.6
  radau,            ///< up to fifth order; solves springs and joints together, to convergence
};

struct WorldSettings {
  Vec3 gravity;
  int substeps = 8;
  int iterations = 4;           ///< position iterations of rows; springs never use them
  int velocity_iterations = 1;  ///< of rows; may be 0
  Method method = Method::xpbd;
  Fix128 damping_factor = 1;  ///< share of velocity kept each frame, in (0, 1]
  Execution execution;
  int stages = 0;  ///< of radau: 1, 2 or 3, for order 1, 3 or 5; 0 is the default, 3
  /// The bytes that radau's factors may take; 0 is 4 GiB. It changes no bit, and no snapshot holds
  /// it.
  std::uint64_t memory_limit = 0;
  /// With it, every shape meets every other. Without, only deformable bodies meet spheres and
  /// colliders.
  std::optional<ContactSettings> contact;
};

/// An impulse at the start of one of a frame's substeps.
struct Kick {
  std::size_t body = 0;  ///< dynamic
  Vec3 impulse;          ///< N·s, in world space
  Vec3 local_anchor;
  int substep = 0;
};

/// A joint as it was given to World::add_joint().
struct PlacedJoint {
  std::size_t body0 = 0;
  std::size_t body1 = 0;
  std::shared_ptr<const RowJoint> joint;
};

/// What a joint exerts on its body 0, which is b, or a pin on its particles, in world space.
struct Reaction {
  Vec3 force;
  /// About anchor b of a StandardJoint or a HingeJoint, and about b's centre of mass for any other
  /// joint. For a pin it is about the plain centroid of its particles.
  Vec3 torque;

  friend bool operator==(const Reaction&, const Reaction&) = default;
};

struct SpringBreak {
  std::size_t spring = 0;
  int substep = 0;  ///< of this frame, from 0
  Fix128 time;      ///< the end of that substep, on World::time()'s clock
};

struct ClosedJoint {
  std::size_t joint = 0;
  std::size_t row = 0;
  Fix128 gap;  ///< the size of that row's error, in m or rad
};

struct StepReport {
  std::vector<SpringBreak> breaks;  ///< in order of time
  /// For each substep: its breaks, and its bounces and contacts that met at over 2⁻³⁰ m/s.
  std::vector<std::uint32_t> events;
  /// For each substep under radau: how often an island's substep, or a part of it, was cut in two.
  std::vector<std::uint32_t> halvings;
  /// The joint that radau found furthest open and closed, if one was open by over 2⁻⁴⁰.
  std::optional<ClosedJoint> closed;
  /// The deepest overlap, over 2⁻⁴⁰ m, of a pair that had borne no force, which was then parted.
  std::optional<Overlap> parted;
  /// The first part that may have passed through another.
  std::optional<Passage> passed;
};

/// Bodies and what acts between them. The same calls give the same bits. A World is a value: a copy
/// goes on exactly as the original would.
///
/// Each add_… returns the new thing's index among its kind. Every function that takes a value
/// throws std::invalid_argument if it makes no sense, and std::out_of_range for an unknown index;
/// either leaves the world unchanged.
///
/// Removing a thing changes no other index, and the world then moves as one built without it. Its
/// own index still counts, and no add_… gives it out again. It is unknown to every function except
/// set_…, which puts a new thing there. A span holds a stand-in for it that does nothing.
class World {
 public:
  explicit World(const WorldSettings& settings = {});

  [[nodiscard]] const WorldSettings& settings() const;
  void set_settings(const WorldSettings& settings);

  /// Makes room for so many in all, and no more. Without it, room grows by doubling.
  void reserve(std::size_t bodies, std::size_t springs);

  std::size_t add_body(const RigidBody& body);
  [[nodiscard]] std::span<const RigidBody> bodies() const;
  [[nodiscard]] const RigidBody& body(std::size_t index) const;
  /// Joints count a change of orientation of under a quarter turn as motion. After a greater one
  /// their angles start afresh, as in add_joint().
  void set_body(std::size_t index, const RigidBody& body);
  /// Removes its springs, joints, loads, shift and pins too.
  void remove_body(std::size_t index);
  [[nodiscard]] bool has_body(std::size_t index) const;

  std::size_t add_spring(const SpringJoint& joint);
  [[nodiscard]] std::size_t spring_count() const;
  [[nodiscard]] SpringJoint spring(std::size_t index) const;
  /// From its first call the world keeps every joint in full, at over 400 bytes each.
  [[nodiscard]] std::span<const SpringJoint> springs() const;
  /// Replacing a broken spring mends it.
  void set_spring(std::size_t index, const SpringJoint& joint);
  void remove_spring(std::size_t index);
  [[nodiscard]] bool has_spring(std::size_t index) const;
  [[nodiscard]] bool spring_broken(std::size_t index) const;
  /// The last substep's impulse over its length, in N, damper included; under sdirk2 and rk4, the
  /// force at that substep's end. Tension is positive; with rest length zero it is the force's
  /// size.
  [[nodiscard]] Fix128 spring_force(std::size_t index) const;

  std::size_t add_joint(std::size_t body0, std::size_t body1,
                        std::shared_ptr<const RowJoint> joint);
  [[nodiscard]] std::size_t joint_count() const;
  [[nodiscard]] PlacedJoint joint(std::size_t index) const;
  /// The new joint's forces and angles start afresh, as in add_joint().
  void set_joint(std::size_t index, std::size_t body0, std::size_t body1,
                 std::shared_ptr<const RowJoint> joint);
  void remove_joint(std::size_t index);
  [[nodiscard]] bool has_joint(std::size_t index) const;
  /// For each of the joint's rows, the last substep's impulse over its length.
  [[nodiscard]] std::span<const Fix128> row_forces(std::size_t joint) const;
  /// The angle, with its whole turns, that a row of a ready-made joint holds to a
  /// target or a limit. There is none for any other row, such as a motor's or a damper's.
  [[nodiscard]] std::optional<Fix128> row_angle(std::size_t joint, std::size_t row) const;
  /// Of a hinge or a cylindrical joint, with its whole turns; but a HingeJoint's is within ±π.
  [[nodiscard]] std::optional<Fix128> joint_angle(std::size_t index) const;
  /// Of a slider or a cylindrical joint.
  [[nodiscard]] std::optional<Fix128> joint_offset(std::size_t index) const;
  /// The sum of its row forces, along its rows at the present poses.
  [[nodiscard]] Reaction joint_reaction(std::size_t index) const;

  std::size_t add_curve(Curve curve);
  [[nodiscard]] std::span<const Curve> curves() const;
  /// A body that it shifts goes on from where it is.
  void set_curve(std::size_t index, Curve curve);

  std::size_t add_load(const Load& load);
  [[nodiscard]] std::span<const Load> loads() const;
  [[nodiscard]] const Load& load(std::size_t index) const;
  void set_load(std::size_t index, const Load& load);
  void remove_load(std::size_t index);
  [[nodiscard]] bool has_load(std::size_t index) const;

  /// From now on the shift gives a kinematic body its velocity. With none, it keeps the last.
  void set_shift(std::size_t body, const std::optional<Shift>& shift);
  [[nodiscard]] std::optional<Shift> shift(std::size_t body) const;

  std::size_t add_deformable(DeformableBody body);
  [[nodiscard]] std::span<const DeformableBody> deformables() const;
  /// May be edited between steps. The reference lasts until the next add_deformable().
  [[nodiscard]] DeformableBody& deformable(std::size_t index);

  std::size_t add_soft_load(SoftLoad load);
  [[nodiscard]] std::size_t soft_load_count() const;
  [[nodiscard]] const SoftLoad& soft_load(std::size_t index) const;
  void set_soft_load(std::size_t index, SoftLoad load);
  void remove_soft_load(std::size_t index);
  [[nodiscard]] bool has_soft_load(std::size_t index) const;

  /// One with a body or a shift gives its particles their velocities. No particle may be in two.
  std::size_t add_pin(Pin pin);
  [[nodiscard]] std::size_t pin_count() const;
  [[nodiscard]] const Pin& pin(std::size_t index) const;
  void set_pin(std::size_t index, Pin pin);
  void remove_pin(std::size_t index);
  [[nodiscard]] bool has_pin(std::size_t index) const;
  /// At the end of the last frame. It bears the particles' own weight too.
  [[nodiscard]] Reaction pin_reaction(std::size_t index) const;

  std::size_t add_collider(Collider collider);
  [[nodiscard]] std::span<const Collider> colliders() const;
  void set_collider(std::size_t index, Collider collider);
  void remove_collider(std::size_t index);
  [[nodiscard]] bool has_collider(std::size_t index) const;
  /// Its force on the bodies that it met in the last substep, friction included.
  [[nodiscard]] Vec3 collider_force(std::size_t index) const;

  /// Under WorldSettings::contact, a body with a radius and no shape is a sphere.
  void set_shape(std::size_t body, const std::optional<BodyShape>& shape);
  [[nodiscard]] std::optional<BodyShape> shape(std::size_t body) const;
  /// Bodies that share a joint ignore each other anyway, as do a deformable and a body that pins
  /// it.
  void set_ignored(const Part& a, const Part& b, bool is_ignored = true);
  [[nodiscard]] bool is_ignored(const Part& a, const Part& b) const;
  /// By pair. It lasts until the world next changes.
  [[nodiscard]] std::span<const Contact> contacts() const;
  /// The sum of their forces on it.
  [[nodiscard]] Vec3 contact_force(const Part& part) const;

  /// Advances one frame. A frame of length zero changes nothing. The report lasts until the next
  /// step. Nothing is allocated, except by prepare() and for contacts.
  /// @throws StepError if a number leaves its range. The world is then as it was before the frame.
  const StepReport& step(TimeStep dt, std::span<const Kick> kicks = {},
                         std::span<const SoftKick> soft_kicks = {});

  /// Colours the constraints and works out their coefficients. step() calls it, and it does that
  /// work only after something has been added or removed, a step has failed, or dt, a setting, a
  /// spring, a mass or a material has changed.
  void prepare(TimeStep dt);

  /// Seconds stepped so far.
  [[nodiscard]] Fix128 time() const;
  [[nodiscard]] std::uint64_t frame_count() const;

 private:
  friend struct detail::WorldAccess;

  struct State;
  detail::Indirect<State> state_;
};

}  // namespace hooke
