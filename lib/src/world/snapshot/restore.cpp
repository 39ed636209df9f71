// From a snapshot's contents to a world. The values are checked by the world's own add_… functions.

#include <algorithm>

#include "bodies/solver_body.hpp"
#include "contact/contact_store.hpp"
#include "joints/turn_counter.hpp"
#include "soft/pins.hpp"
#include "soft/soft_solver.hpp"
#include "world/access.hpp"
#include "world/snapshot/checking.hpp"
#include "world/snapshot/restore_contact.hpp"

namespace hooke::detail {
namespace {

/// for_each_checking() for slots, with `removed()` for each that is empty.
void for_each_slot(const char* kind, auto& slots, const auto& work, const auto& removed) {
  for_each_checking(
      kind, slots, [&](auto& slot, std::size_t i) { slot.item ? work(*slot.item, i) : removed(); });
}

void for_each_slot(const char* kind, auto& slots, const auto& work) {
  for_each_slot(kind, slots, work, [] {});
}

std::string the_world() { return "world"; }

[[noreturn]] void refuse_missing(const std::string& part, const std::string& wanted) {
  throw SnapshotError(SnapshotError::Cause::missing_part,
                      "the snapshot's " + part + " is a program's own code, which is not saved: " +
                          "restore it into a world whose " + part + " is that " + wanted);
}

// A step relies on this, and normalising again could change the last bit.
void require_unit(const Quat& q) {
  const Fix128 slack = Fix128::from_bits(0, 1 << 12);  // normalising leaves about 2⁻⁵⁹
  const auto small = [](Fix128 x) { return -2 < x && x < 2; };
  require(small(q.w) && small(q.x) && small(q.y) && small(q.z) &&
              abs(q.w * q.w + dot(q.vector(), q.vector()) - 1) <= slack,
          "its orientation is not a unit quaternion");
}

/// What a step can change, which is all that restore_motion() sets.
void check_motion(const Contents<Stored>& saved) {
  checking(the_world, [&] {
    require(saved.time >= 0, "its time is negative");
    require(std::in_range<std::int64_t>(saved.frame_count.value), "its frame count is over 2⁶³");
  });
  for_each_slot("body", saved.bodies, [](const RigidBody& body, std::size_t) {
    check_body(body);
    require_unit(body.orientation);
  });
  for_each_slot("spring", saved.springs, [](const SavedSpring& spring, std::size_t) {
    require(!spring.broken || spring.joint.break_force, "it is broken, but has no break force");
  });
}

DeformableBody rebuilt(const SavedDeformable& saved) {
  require(saved.masses.size() == saved.rest_positions.size(), "each particle needs one mass");
  std::vector<Scaled> masses;
  masses.reserve(saved.masses.size());
  for (const auto& [mantissa, exponent] : saved.masses) {
    require(mantissa.value >> 62 == 1 && -256 < exponent && exponent < 256,
            "a particle's mass is out of range");
    masses.push_back(Scaled::of(static_cast<i64>(mantissa.value), exponent));
  }
  DeformableBody body;
  SoftSolver::of(body) = SoftSolver(saved.rest_positions, std::move(masses));
  body.positions = saved.positions;
  body.velocities = saved.velocities;
  body.inv_masses = saved.inv_masses;
  body.tetrahedra = saved.tetrahedra;
  body.surface_triangles = saved.surface_triangles;
  body.config = saved.config;
  return body;
}

std::shared_ptr<const RowJoint> rebuilt(const SavedJoint& saved, std::size_t index,
                                        const World& old) {
  if (const auto* coordinates = std::get_if<std::vector<Coordinate>>(&saved.definition))
    return std::make_shared<CoordinateJoint>(*coordinates);
  if (const auto* hinge = std::get_if<SavedHinge>(&saved.definition))
    return std::make_shared<HingeJoint>(*hinge->hinge);
  if (const auto* spec = std::get_if<SavedSpec>(&saved.definition))
    return std::make_shared<StandardJoint>(*spec->spec);
  if (old.has_joint(index)) {
    const PlacedJoint held = old.joint(index);
    if (description_of(*held.joint) == nullptr && held.body0 == saved.body0 &&
        held.body1 == saved.body1 && old.row_forces(index).size() == saved.forces.size()) {
      return held.joint;
    }
  }
  refuse_missing("joint " + std::to_string(index),
                 "RowJoint, with row count " + std::to_string(saved.forces.size()) +
                     ", between bodies " + std::to_string(saved.body0) + " and " +
                     std::to_string(saved.body1));
}

Collider rebuilt(Collider collider, std::size_t index, const World& old) {
  if (!std::holds_alternative<SdfFunction>(collider.shape)) return collider;
  const auto held = old.colliders();
  if (index >= held.size() || !std::holds_alternative<SdfFunction>(held[index].shape))
    refuse_missing("collider " + std::to_string(index), "SdfFunction");
  collider.shape = held[index].shape;
  return collider;
}

/// Into a world that has the bodies.
void add_forcing(World& world, const Additions& saved) {
  for_each_checking("curve", saved.curves,
                    [&](const SavedCurve& curve, std::size_t) { world.add_curve(curve.shape); });
  for_each_slot(
      "load", saved.loads, [&](const Load& load, std::size_t) { world.add_load(load); },
      [&] { WorldAccess::add_removed_load(world); });
  for_each_checking("shift", saved.shifts, [&](const SavedShift& each, std::size_t i) {
    require(i == 0 || saved.shifts[i - 1].body < each.body, "it is out of order");
    world.set_shift(each.body, each.shift);
  });
}

/// Into a world that has the bodies, the curves and the deformables.
void add_soft_loads_and_pins(World& world, const Additions& saved) {
  for_each_slot(
      "soft_load", saved.soft_loads,
      [&](const SoftLoad& load, std::size_t) { world.add_soft_load(load); },
      [&] { WorldAccess::add_removed_soft_load(world); });
  Pins& pins = WorldAccess::pins(world);
  const auto add_pin = [&](const SavedPin& each, std::size_t i) {
    world.add_pin(each.pin);
    require(each.anchors.size() == pins[i].anchors.size(),
            "it needs an anchor for each particle on a body, and no others");
    pins[i].anchors = each.anchors;
  };
  for_each_slot("pin", saved.pins, add_pin, [&] { pins.remove(pins.size()); });
}

/// A new world of the saved parts. From the old one it takes Execution, memory_limit and the user's
/// code.
World with_parts(Contents<Stored>& saved, const World& old) {
  World world;
  merge_contact_setup(saved);
  checking(the_world, [&] {
    check_limits(saved.settings);
    saved.settings.execution = old.settings().execution;
    saved.settings.memory_limit = old.settings().memory_limit;
    saved.settings.stages = saved.tail.additions.stages;
    world.set_settings(saved.settings);
  });
  WorldAccess::set_clock(world, saved.time, saved.frame_count.value);
  world.reserve(saved.bodies.size(), saved.springs.size());
  for_each_slot(
      "body", saved.bodies, [&](const RigidBody& body, std::size_t) { world.add_body(body); },
      [&] { world.remove_body(world.add_body({})); });
  add_forcing(world, saved.tail.additions);
  for_each_checking("deformable", saved.deformables, [&](SavedDeformable& body, std::size_t i) {
    if (i < old.deformables().size()) body.config.execution = old.deformables()[i].config.execution;
    body.config.stiffness_damping = saved.tail.additions.materials[i].stiffness_damping;
    world.add_deformable(rebuilt(body));
  });
  add_soft_loads_and_pins(world, saved.tail.additions);
  for_each_slot(
      "spring", saved.springs,
      [&](const SavedSpring& spring, std::size_t) { world.add_spring(spring.joint); },
      [&] { WorldAccess::add_removed_spring(world); });
  for_each_slot(
      "joint", saved.joints,
      [&](const SavedJoint& joint, std::size_t i) {
        check_limits(joint);
        auto rows = rebuilt(joint, i, old);
        require(rows->row_count() == joint.forces.size(), "each row needs one force");
        world.add_joint(joint.body0, joint.body1, std::move(rows));
      },
      [&] { WorldAccess::add_removed_joint(world); });
  for_each_slot(
      "collider", saved.colliders,
      [&](SavedCollider& held, std::size_t i) {
        world.add_collider(rebuilt(std::move(held.collider), i, old));
      },
      [&] { world.remove_collider(world.add_collider({})); });
  add_shapes_and_ignored(world, saved.tail.contact.setup);
  return world;
}

/// For a world with the saved parts.
void check_turns(const World& world, const std::vector<SavedTurns>& list) {
  for_each_checking("turn count", list, [&](const SavedTurns& turns, std::size_t i) {
    require(turns.joint < world.joint_count() &&
                WorldAccess::turns(world, turns.joint).turns(turns.row),
            "it is of no row that holds an angle");
    require(
        i == 0 || std::pair(list[i - 1].joint, list[i - 1].row) < std::pair(turns.joint, turns.row),
        "it is out of order");
    require(
        turns.count != 0 && turns.count.fraction() == 0 && abs(turns.count) < std::int64_t{1} << 59,
        "it must be a whole number, not zero, and within ±2⁵⁹");
  });
}

/// For a world with the saved parts. It can fail only before it has changed anything.
void restore_motion(World& world, Contents<Stored>& saved) {
  check_turns(world, saved.tail.turns);
  check_contacts(world, saved.tail.contact.contacts);
  WorldAccess::set_bodies(world, [&](std::size_t i) -> const RigidBody& {
    return saved.bodies[i].item ? *saved.bodies[i].item : world.bodies()[i];
  });
  for (std::size_t i = 0; i < saved.deformables.size(); ++i) {
    const SavedDeformable& from = saved.deformables[i];
    DeformableBody& body = world.deformable(i);
    std::copy(from.positions.begin(), from.positions.end(), body.positions.begin());
    std::copy(from.velocities.begin(), from.velocities.end(), body.velocities.begin());
    SoftSolver::frames_of(body) = from.frames.value;
  }
  for_each_slot("spring", saved.springs, [&](const SavedSpring& spring, std::size_t i) {
    WorldAccess::set_spring_outcome(world, i, spring.broken, spring.force);
  });
  for_each_slot("joint", saved.joints, [&](const SavedJoint& joint, std::size_t i) {
    WorldAccess::set_row_forces(world, i, joint.forces);
    for (std::size_t row = 0; row <= joint.forces.size(); ++row)
      WorldAccess::turns(world, i).set_turns(row, 0);
  });
  for (const SavedTurns& turns : saved.tail.turns)
    WorldAccess::turns(world, turns.joint).set_turns(turns.row, turns.count.whole());
  for_each_slot("collider", saved.colliders, [&](const SavedCollider& collider, std::size_t i) {
    WorldAccess::set_collider_force(world, i, collider.force);
  });
  for_each_slot("pin", saved.tail.additions.pins, [&](const SavedPin& pin, std::size_t i) {
    WorldAccess::pins(world)[i].reaction = pin.reaction;
  });
  WorldAccess::contact(world).contacts = std::move(saved.tail.contact.contacts);
  WorldAccess::set_clock(world, saved.time, saved.frame_count.value);
}

}  // namespace

void restore_contents(World& world, Contents<Stored> saved) {
  check_motion(saved);
  // A rollback finds the same parts in place, and so keeps their colours and coefficients.
  if (same_parts(contents_of(world), saved)) return restore_motion(world, saved);
  World restored = with_parts(saved, world);
  restore_motion(restored, saved);
  world = std::move(restored);
}

}  // namespace hooke::detail
