#include "solvers/fixed_run.hpp"

#include <fmt/format.h>

#include "solvers/fixed_contact.hpp"
#include "solvers/parts.hpp"

namespace validation {
namespace {

// The sizes of everything that a frame is read from.
std::vector<std::size_t> shape_of(const hooke::World& world) {
  std::vector<std::size_t> sizes{
      world.bodies().size(),      world.spring_count(),     world.joint_count(),
      world.deformables().size(), world.colliders().size(), world.curves().size(),
      world.loads().size(),       world.soft_load_count(),  world.pin_count()};
  for (std::size_t i = 0; i < world.joint_count(); ++i) sizes.push_back(world.row_forces(i).size());
  for (const hooke::DeformableBody& body : world.deformables())
    sizes.push_back(body.particle_count());
  return sizes;
}

}  // namespace

FixedRun::FixedRun(const Scene& scene)
    : scene_(scene), built_(build_world(scene)), groups_(row_groups(scene)) {
  history_.break_times.resize(scene.springs.size());
}

void FixedRun::resume(std::span<const std::uint8_t> snapshot, History history) {
  const std::vector<std::size_t> shape = shape_of(built_.world);
  hooke::restore_snapshot(built_.world, snapshot);
  if (shape_of(built_.world) != shape || history.break_times.size() != scene_.springs.size())
    throw std::invalid_argument("the snapshot's world does not have the scene's parts");
  history_ = std::move(history);
}

void FixedRun::step() {
  const std::int64_t frame = this->frame();
  static const FixedWorld::Kicks none;
  const auto found = built_.kicks.find(frame);
  const FixedWorld::Kicks& kicks = found == built_.kicks.end() ? none : found->second;
  try {
    const hooke::StepReport& report = built_.world.step(built_.dt, kicks.rigid, kicks.soft);
    history_.events.append(report.events, report.halvings);
    if (report.passed && !passed_) passed_ = {passage_of(*report.passed), frame + 1};
    for (const hooke::SpringBreak& event : report.breaks)
      history_.break_times[event.spring] = event.time;
  } catch (const std::invalid_argument& refusal) {
    throw error_at(scene_.solver.source.file, 0, refusal.what());
  } catch (const hooke::StepError& error) {
    const hooke::StepSite& site = error.site();
    const std::string cause = fmt::format("{} in {}", describe(error.cause()), site.quantity);
    if (error.cause() != hooke::ArithmeticError::Cause::no_convergence)
      throw failure_at(scene_, frame + 1, subject_of(site), cause);
    throw no_convergence_at(scene_, frame + 1, subject_of(site), cause, line_of(site));
  }
}

Frame FixedRun::read() const {
  const hooke::World& world = built_.world;
  Frame frame{.events = history_.events};
  const BodyState unturned{};
  frame.bodies.reserve(world.bodies().size());
  for (const hooke::RigidBody& body : world.bodies()) {
    const auto& [w, x, y, z] = body.orientation;
    BodyState& state = frame.bodies.emplace_back(unturned);
    state.position = precise(body.position);
    state.velocity = precise(body.velocity);
    if (w != 1 || x != 0 || y != 0 || z != 0)
      state.orientation = {precise(w), precise(x), precise(y), precise(z)};
    if (body.angular_velocity != hooke::Vec3{})
      state.angular_velocity = precise(body.angular_velocity);
  }
  for (const hooke::DeformableBody& body : world.deformables()) {
    auto& particles = frame.particles.emplace_back(body.particle_count());
    for (std::size_t i = 0; i < particles.size(); ++i)
      particles[i] = {precise(body.positions[i]), precise(body.velocities[i])};
  }
  frame.springs.reserve(scene_.springs.size());
  for (std::size_t i = 0; i < scene_.springs.size(); ++i) {
    frame.springs.push_back(
        {precise(world.spring_force(i)), world.spring_broken(i), precise(history_.break_times[i])});
  }
  frame.row_forces.resize(scene_.rows.size());
  frame.row_angles.resize(scene_.rows.size());
  for (std::size_t joint = 0; joint < groups_.size(); ++joint) {
    const auto forces = world.row_forces(joint);
    for (std::size_t i = 0; i < forces.size(); ++i) {
      frame.row_forces[groups_[joint].rows[i]] = precise(forces[i]);
      frame.row_angles[groups_[joint].rows[i]] = precise(world.row_angle(joint, i).value_or(0));
    }
  }
  for (std::size_t i = 0; i < scene_.joints.size(); ++i) read_joint(i, frame);
  for (std::size_t i = 0; i < scene_.colliders.size(); ++i)
    frame.collider_forces.push_back(norm(precise(world.collider_force(i))));
  for (std::size_t i = 0; i < world.pin_count(); ++i) {
    const hooke::Reaction reaction = world.pin_reaction(i);
    frame.pins.push_back({precise(reaction.force), precise(reaction.torque)});
  }
  set_contacts(frame, contacts_of(world));
  frame.passed = passed_;
  return frame;
}

void FixedRun::read_joint(std::size_t index, Frame& frame) const {
  const hooke::World& world = built_.world;
  const std::size_t joint = groups_.size() + index;
  JointState& state = frame.joints.emplace_back();
  state.angle = precise(world.joint_angle(joint).value_or(0));
  if (!scene_.joints[index].is_hinge_table()) {
    const hooke::Reaction reaction = world.joint_reaction(joint);
    state.offset = precise(world.joint_offset(joint).value_or(0));
    state.reaction_force = precise(reaction.force);
    state.reaction_torque = precise(reaction.torque);
    frame.joint_angles.push_back(state.angle);
    return;
  }
  const auto forces = world.row_forces(joint);
  state.force = norm(precise(hooke::Vec3{forces[0], forces[1], forces[2]}));
  for (const hooke::Fix128 torque : forces.subspan(hooke::HingeJoint::kFirstAxialRow))
    state.torque += precise(torque);
  // A hinge's last row holds its angle if any does.
  frame.joint_angles.push_back(precise(world.row_angle(joint, forces.size() - 1).value_or(0)));
}

std::size_t FixedRun::line_of(const hooke::StepSite& site) const {
  using Kind = hooke::StepSite::Kind;
  const std::size_t i = site.index;
  if (site.kind == Kind::body) return scene_.bodies[i].source.line;
  if (site.kind == Kind::spring) return scene_.springs[i].source.line;
  if (site.kind != Kind::joint) return 0;
  return i < groups_.size() ? scene_.rows[groups_[i].rows.at(site.row)].source.line
                            : scene_.joints[i - groups_.size()].source.line;
}

std::string FixedRun::subject_of(const hooke::StepSite& site) const {
  using Kind = hooke::StepSite::Kind;
  const std::size_t i = site.index;
  const auto body = [&](std::size_t index) {
    return label("body", scene_.bodies[index].name, index);
  };
  const auto between = [&](const std::string& name, const auto& link) {
    return fmt::format("{}, from {} to {}", name, body(link.body_a), body(link.body_b));
  };
  const auto link = [&](std::string_view kind, const auto& list, std::size_t index) {
    return between(label(kind, list[index].name, index), list[index]);
  };
  switch (site.kind) {
    case Kind::world:
      return "the world";
    case Kind::body:
      return body(i);
    case Kind::spring:
      return link("spring", scene_.springs, i);
    case Kind::joint:
      return i < groups_.size() ? link("row", scene_.rows, groups_[i].rows.at(site.row))
                                : between(joint_label(scene_, i - groups_.size()),
                                          scene_.joints[i - groups_.size()]);
    case Kind::collider:
      return label("collider", scene_.colliders[i].name, i);
    case Kind::particle:
    case Kind::tetrahedron:
    case Kind::triangle:
      break;
  }
  return fmt::format(
      "{} {} of {}", describe(site.kind), i,
      label("deformable", scene_.deformables[site.deformable].name, site.deformable));
}

}  // namespace validation
