#pragma once

// What a snapshot holds of a world, as plain values.

#include <algorithm>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "hooke/joints.hpp"
#include "hooke/snapshot.hpp"
#include "world/snapshot/contact_contents.hpp"

namespace hooke::detail {

/// An integer that is saved in 64 bits. Every other takes 32, whatever its type's width here.
struct Long {
  std::uint64_t value = 0;

  friend bool operator==(Long, Long) = default;
};

/// An index whose thing may have been removed.
template <class T>
struct Slot {
  std::optional<T> item;
};

/// A removed thing is saved as so many bytes of 0xFF, with which no record starts. They are enough
/// to keep the memory that its index takes in proportion.
inline constexpr std::size_t kRemovedSize = 64;

/// mantissa · 2^exponent, in kg.
struct SavedMass {
  Long mantissa;
  int exponent = 0;
};

struct SavedDeformable {
  DeformableConfig config;
  Long frames;  ///< that it has stepped alone
  std::vector<Vec3> rest_positions;
  std::vector<SavedMass> masses;
  std::vector<Fix128> inv_masses;
  std::vector<Tetrahedron> tetrahedra;
  std::vector<Triangle> surface_triangles;
  std::vector<Vec3> positions;
  std::vector<Vec3> velocities;
};

struct SavedSpring {
  SpringJoint joint;
  bool broken = false;
  Fix128 force;
};

/// Stands for a user's RowJoint.
struct OwnJoint {};

/// Out of line, so that the few bytes of an OwnJoint do not take a Hinge's room in memory.
struct SavedHinge {
  Indirect<Hinge> hinge{Hinge()};
};

/// Likewise.
struct SavedSpec {
  Indirect<JointSpec> spec{JointSpec()};
};

struct SavedJoint {
  std::size_t body0 = 0;
  std::size_t body1 = 0;
  std::variant<OwnJoint, std::vector<Coordinate>, SavedHinge, SavedSpec> definition;
  std::vector<Fix128> forces;  ///< one for each row
};

/// What a TurnCounter adds to the error of one row, or to a free angle.
struct SavedTurns {
  std::size_t joint = 0;
  std::size_t row = 0;
  Fix128 count;  ///< whole, and not zero
};

struct SavedCurve {
  Curve shape;
};

struct SavedShift {
  std::size_t body = 0;
  Shift shift;
};

/// What a DeformableConfig has gained since format 1.
struct SavedMaterial {
  Fix128 stiffness_damping;
};

struct SavedPin {
  Pin pin;
  std::vector<Vec3> anchors;
  Reaction reaction;
};

/// What format 3 adds.
struct Additions {
  int stages = 0;
  std::vector<SavedCurve> curves;
  std::vector<Slot<Load>> loads;
  std::vector<SavedShift> shifts;        ///< in order of body
  std::vector<SavedMaterial> materials;  ///< one for each deformable
  std::vector<Slot<SoftLoad>> soft_loads;
  std::vector<Slot<SavedPin>> pins;

  [[nodiscard]] bool empty() const {
    const auto is_damped = [](const SavedMaterial& each) { return each.stiffness_damping != 0; };
    return stages == 0 && curves.empty() && loads.empty() && shifts.empty() && soft_loads.empty() &&
           pins.empty() && std::none_of(materials.begin(), materials.end(), is_damped);
  }
};

/// What follows the colliders. Parts that are empty at its end take no bytes, so a world without
/// them has the bytes and the hash that it had in the earlier formats.
struct Tail {
  std::vector<SavedTurns> turns;  ///< in order of joint and row
  Additions additions;
  ContactContents contact;

  /// Or a later one.
  [[nodiscard]] bool needs_format_3() const { return !additions.empty() || !contact.empty(); }
};

struct SavedCollider {
  Collider collider;  ///< an SdfFunction is read as an empty one
  Vec3 force;
};

template <template <class> class List>
struct Contents {
  Long frame_count;
  Fix128 time;
  WorldSettings settings;  ///< its stages and contact are in the tail
  List<Slot<RigidBody>> bodies;
  List<SavedDeformable> deformables;
  List<Slot<SavedSpring>> springs;
  List<Slot<SavedJoint>> joints;
  List<Slot<SavedCollider>> colliders;
  Tail tail;
};

template <class T>
using Stored = std::vector<T>;

/// A list whose items are made as they are asked for, which spares a copy of a large world.
template <class T>
struct Viewed {
  std::size_t count = 0;
  std::function<T(std::size_t)> item;

  [[nodiscard]] std::size_t size() const { return count; }
  T operator[](std::size_t index) const { return item(index); }
};

/// It lasts while the world is unchanged.
Contents<Viewed> contents_of(const World& world);

/// Whether a world of these contents, restored, can be stepped in reasonable memory.
/// @throws std::invalid_argument
void check_limits(const WorldSettings& settings);
void check_limits(const SavedJoint& joint);

/// Whether they differ in no more than a step changes, bodies and broken springs aside.
bool same_parts(const Contents<Viewed>& held, const Contents<Stored>& saved);

/// @throws SnapshotError, leaving the world as it was.
void restore_contents(World& world, Contents<Stored> saved);

}  // namespace hooke::detail
