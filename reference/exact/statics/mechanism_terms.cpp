// What a mechanism puts into the equations, and what it makes of their answer.

#include "exact/statics/mechanism.hpp"
#include "laws/spring_law.hpp"

namespace reference::statics {
namespace {

constexpr double kNudge = 0x1p-80;

void displace(RigidBody<Precise>& body, bool is_turn, const Vector<double>& step) {
  if (is_turn) {
    body.orientation = turned(body.orientation, in_precise(step));
  } else {
    body.position += in_precise(step);
  }
}

double limit_or(const std::optional<Precise>& limit, double none) {
  return limit ? limit->to_double() : none;
}

constexpr auto kEveryRow = [](std::size_t) { return true; };

}  // namespace

void Mechanism::move(const Values& step) {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    for (const bool is_turn : {false, true}) {
      const Index block = blocks_[i][is_turn];
      if (block != kHeld) displace(world_.bodies[i], is_turn, block_of(step, block));
    }
  }
  for (std::size_t i = 0; i < coordinates_.size(); ++i) {
    if (row_or_gauge(i).counts_turns()) coordinates_[i] = coordinate(i, row_or_gauge(i).read({}));
  }
}

void Mechanism::add_mass(Entries& entries) const {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const RigidBody<Precise>& body = world_.bodies[i];
    const auto [moves, turns] = blocks_[i];
    for (Index column = 0; column < 3 && body.movable; ++column) {
      entries.emplace_back(3 * moves + column, 3 * moves + column, body.given.mass.to_double());
      if (!body.turnable) continue;
      const Vector<Precise> own = rotate_back(body.orientation, Vector<Precise>::unit(column));
      const Vector<double> moment =
          in_double(rotate(body.orientation, scale(*body.given.inertia, own)));
      for (Index row = 0; row < 3; ++row)
        entries.emplace_back(3 * turns + row, 3 * turns + column, moment[row]);
    }
  }
}

Values Mechanism::even_metric(Index size) const {
  Values metric = Values::Ones(size);
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const Body<Precise>& body = world_.bodies[i].given;
    if (blocks_[i][1] != kHeld)
      metric.segment<3>(3 * blocks_[i][1])
          .setConstant((norm(*body.inertia) / body.mass).to_double());
  }
  return metric;
}

HardRows Mechanism::hard_rows(Index size) const {
  HardRows hard;
  Entries entries;
  const auto is_hard = [&](std::size_t i) { return rows_[i].place.has_value(); };
  for (const Link& link : linkage_.links) {
    const Blocks blocks = blocks_of(link.bodies[0], link.bodies[1]);
    linkage_.read(link, is_hard, [&](std::size_t i, const Reading<Precise>& j) {
      const RowLaw<Precise>& law = linkage_.rows[i];
      const Wrenches parts{-j.linear, -j.angular_a, j.linear, j.angular_b};
      for (std::size_t part = 0; part < parts.size(); ++part) {
        for (Index axis = 0; axis < 3 && blocks[part] != kHeld; ++axis)
          entries.emplace_back(std::ssize(hard.rows), 3 * blocks[part] + axis,
                               parts[part][axis].to_double());
      }
      const Precise error = coordinate(i, j) - rows_[i].target - (1 - progress_) * rows_[i].gap;
      const double w = law.inverse_mass(j).to_double();
      hard.rows.push_back(w > 0 ? HardRow{rows_[i].owner, error.to_double(),
                                          limit_or(law.drive.min_force, -kUnlimited),
                                          limit_or(law.drive.max_force, kUnlimited), w}
                                : HardRow{rows_[i].owner, 0, 0, 0, 1});
    });
  }
  hard.jacobian.resize(std::ssize(hard.rows), size);
  hard.jacobian.setFromTriplets(entries.begin(), entries.end());
  return hard;
}

Mechanism::Wrenches Mechanism::wrenches_of(const Action& action) {
  RigidBody<Precise>& a = world_.bodies[action.a];
  RigidBody<Precise>& b = world_.bodies[action.b];
  a.force = a.torque = b.force = b.torque = {};
  action.exert();
  return {a.force, a.torque, b.force, b.torque};
}

void Mechanism::add_forces(System& system) {
  reactions_.setZero();
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const Body<Precise>& body = world_.bodies[i].given;
    system.add_force(blocks_[i][0], in_double(body.mass * world_.settings.gravity));
    system.add_force(blocks_[i][0], in_double(body.force));
    system.add_force(blocks_[i][1], in_double(body.torque));
  }
  for (const Action& action : actions_) {
    const Blocks blocks = blocks_of(action.a, action.b);
    const Wrenches wrenches = wrenches_of(action);
    for (std::size_t i = 0; i < blocks.size(); ++i)
      system.add_force(blocks[i], in_double(wrenches[i]));
  }
}

void Mechanism::add_stiffness(const Values& reactions, System& system) {
  reactions_ = reactions;
  for (const Action& action : actions_) {
    const Blocks blocks = blocks_of(action.a, action.b);
    const Wrenches before = wrenches_of(action);
    for (std::size_t moved = 0; moved < blocks.size(); ++moved) {
      if (blocks[moved] == kHeld) continue;
      RigidBody<Precise>& body = world_.bodies[moved < 2 ? action.a : action.b];
      const BodyState<Precise> unmoved = body;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Vector<double> unit = Vector<double>::unit(axis);
        displace(body, moved % 2 == 1, kNudge * unit);
        const Wrenches after = wrenches_of(action);
        static_cast<BodyState<Precise>&>(body) = unmoved;
        for (std::size_t i = 0; i < blocks.size(); ++i) {
          system.add_stiffness(
              blocks[i], blocks[moved],
              Matrix<double>::outer(in_double(before[i] - after[i]) / kNudge, unit));
        }
      }
    }
  }
}

JointState<Precise> Mechanism::joint_state(const Joint<Precise>& joint, std::size_t index) const {
  const JointLayout layout = layout_of(joint.kind);
  const Link& link = linkage_.links[linkage_.links.size() - joints_.size() + index];
  const RowLaw<Precise>& offset = linkage_.gauges[2 * index + 1];
  const Span<Precise> span = offset.span();
  JointState<Precise> result;
  linkage_.read(link, kEveryRow, [&](std::size_t i, const Reading<Precise>& j) {
    const Precise force = force_of(i, j);
    result.reaction_force += force * j.linear;
    result.reaction_torque += force * (j.angular_b - cross(span.to.arm, j.linear));
    if (i >= link.first + layout.equalities()) result.torque += force;
  });
  result.force = norm(result.reaction_force);
  if (layout.has_angle()) {
    result.angle = linkage_.gauges[2 * index].read(span).value;
    result.counted_angle = coordinates_[rows_.size() + 2 * index];
  }
  if (layout.has_offset()) result.offset = offset.read(span).value;
  return result;
}

State<Precise> Mechanism::state(const Values& reactions) {
  reactions_ = reactions;
  State<Precise> result = world_.state(0);
  for (std::size_t i = 0; i < result.springs.size(); ++i)
    result.springs[i].force = add_spring_forces(world_.springs[i]).tension();
  for (std::size_t l = 0; l + joints_.size() < linkage_.links.size(); ++l) {
    std::vector<Precise>& forces = result.row_forces.emplace_back();
    std::vector<Precise>& angles = result.row_angles.emplace_back();
    linkage_.read(linkage_.links[l], kEveryRow, [&](std::size_t i, const Reading<Precise>& j) {
      forces.push_back(force_of(i, j));
      angles.push_back(linkage_.rows[i].counts_turns() ? coordinate(i, j) : Precise());
    });
  }
  for (std::size_t i = 0; i < joints_.size(); ++i)
    result.joints.push_back(joint_state(joints_[i], i));
  return result;
}

void Mechanism::describe(const Eigen::Ref<const Values>& shape, Mode& mode) const {
  for (const auto& [moves, turns] : blocks_) {
    mode.translations.push_back(block_of(shape, moves));
    mode.rotations.push_back(block_of(shape, turns));
  }
}

}  // namespace reference::statics
