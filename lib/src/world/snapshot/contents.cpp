#include "world/snapshot/contents.hpp"

#include <algorithm>
#include <typeinfo>

#include "bodies/forcing.hpp"
#include "contact/contact_store.hpp"
#include "joints/turn_counter.hpp"
#include "soft/pins.hpp"
#include "soft/soft_solver.hpp"
#include "world/access.hpp"

namespace hooke::detail {
namespace {

SavedDeformable saved_form(const DeformableBody& body) {
  const SoftSolver& solver = SoftSolver::of(body);
  std::vector<SavedMass> masses;
  masses.reserve(solver.built_masses().size());
  for (const Scaled mass : solver.built_masses())
    masses.push_back({{static_cast<std::uint64_t>(mass.mantissa())}, mass.exponent()});
  return {.config = body.config,
          .frames = {SoftSolver::frames_of(body)},
          .rest_positions = solver.rest_positions(),
          .masses = std::move(masses),
          .inv_masses = body.inv_masses,
          .tetrahedra = body.tetrahedra,
          .surface_triangles = body.surface_triangles,
          .positions = body.positions,
          .velocities = body.velocities};
}

SavedJoint saved_form(const PlacedJoint& placed, std::span<const Fix128> forces) {
  SavedJoint saved{
      .body0 = placed.body0, .body1 = placed.body1, .forces = {forces.begin(), forces.end()}};
  // By its exact type: one derived from a ready-made joint may write rows of its own.
  const RowJoint& joint = *placed.joint;
  if (typeid(joint) == typeid(CoordinateJoint) || typeid(joint) == typeid(DistanceJoint)) {
    saved.definition = static_cast<const CoordinateJoint&>(joint).coordinates();
  } else if (typeid(joint) == typeid(HingeJoint)) {
    saved.definition = SavedHinge{Indirect(static_cast<const HingeJoint&>(joint).hinge())};
  } else if (typeid(joint) == typeid(StandardJoint)) {
    saved.definition = SavedSpec{Indirect(static_cast<const StandardJoint&>(joint).spec())};
  }
  return saved;
}

std::vector<SavedTurns> turns_of(const World& world) {
  std::vector<SavedTurns> list;
  for (std::size_t joint = 0; joint < world.joint_count(); ++joint) {
    if (!world.has_joint(joint)) continue;
    for (std::size_t row = 0; row <= world.row_forces(joint).size(); ++row) {
      const std::int64_t count = WorldAccess::turns(world, joint).turns(row).value_or(0);
      if (count != 0) list.push_back({joint, row, count});
    }
  }
  return list;
}

Additions additions_of(const World& world) {
  Additions additions{.stages = world.settings().stages};
  for (const Curve& curve : world.curves()) additions.curves.push_back({curve});
  additions.loads.resize(world.loads().size());
  for (std::size_t i = 0; i < additions.loads.size(); ++i) {
    if (world.has_load(i)) additions.loads[i].item = world.loads()[i];
  }
  for (const auto& each : WorldAccess::forcing(world).shifts())
    additions.shifts.push_back({each.body, each.shift});
  for (const DeformableBody& body : world.deformables())
    additions.materials.push_back({body.config.stiffness_damping});
  additions.soft_loads.resize(world.soft_load_count());
  for (std::size_t i = 0; i < additions.soft_loads.size(); ++i) {
    if (world.has_soft_load(i)) additions.soft_loads[i].item = world.soft_load(i);
  }
  additions.pins.resize(world.pin_count());
  for (std::size_t i = 0; i < additions.pins.size(); ++i) {
    if (world.has_pin(i))
      additions.pins[i].item = {world.pin(i), WorldAccess::pins(world)[i].anchors,
                                world.pin_reaction(i)};
  }
  return additions;
}

ContactContents contact_contents_of(const World& world) {
  const ContactStore& store = WorldAccess::contact(world);
  ContactSetup setup{.settings = world.settings().contact};
  for (std::size_t i = 0; i < store.shapes.size(); ++i) setup.shapes.add(i, {store.shapes[i]});
  for (std::size_t i = 0; i < world.deformables().size(); ++i)
    setup.frictions.add(i, {world.deformables()[i].config.friction});
  for (std::size_t i = 0; i < world.colliders().size(); ++i)
    setup.surfaces.add(i, {world.colliders()[i].is_smooth, world.colliders()[i].restitution});
  setup.ignored.reserve(store.ignored.size());
  for (const auto& [a, b] : store.ignored) setup.ignored.push_back({a, b});
  return {std::move(setup), store.contacts};
}

/// The list of `saved(i)` for each index that the world `has`.
template <class Saved>
auto slots(const World& world, std::size_t count, bool (World::*has)(std::size_t) const,
           const Saved& saved) {
  using Item = Slot<decltype(saved(0))>;
  return Viewed<Item>{count, [&world, has, saved](std::size_t i) {
                        return (world.*has)(i) ? Item{saved(i)} : Item();
                      }};
}

}  // namespace

Contents<Viewed> contents_of(const World& world) {
  const auto body = [&world](std::size_t i) { return world.body(i); };
  const auto deformable = [&world](std::size_t i) { return saved_form(world.deformables()[i]); };
  const auto spring = [&world](std::size_t i) {
    return SavedSpring{world.spring(i), world.spring_broken(i), world.spring_force(i)};
  };
  const auto joint = [&world](std::size_t i) {
    return saved_form(world.joint(i), world.row_forces(i));
  };
  const auto collider = [&world](std::size_t i) {
    return SavedCollider{world.colliders()[i], world.collider_force(i)};
  };
  return {.frame_count = {world.frame_count()},
          .time = world.time(),
          .settings = world.settings(),
          .bodies = slots(world, world.bodies().size(), &World::has_body, body),
          .deformables = {world.deformables().size(), deformable},
          .springs = slots(world, world.spring_count(), &World::has_spring, spring),
          .joints = slots(world, world.joint_count(), &World::has_joint, joint),
          .colliders = slots(world, world.colliders().size(), &World::has_collider, collider),
          .tail = {turns_of(world), additions_of(world), contact_contents_of(world)}};
}

void check_limits(const WorldSettings& settings) {
  require(
      std::max({settings.substeps, settings.iterations, settings.velocity_iterations}) <= 1 << 24,
      "a snapshot holds no more than 16777216 substeps or iterations");
}

// A joint's memory grows as the square of its rows.
void check_limits(const SavedJoint& joint) {
  require(joint.forces.size() <= 1024, "a snapshot holds no joint of more than 1024 rows");
}

}  // namespace hooke::detail
