#include "methods/radau/equations.hpp"

#include "methods/radau/link_laws.hpp"
#include "methods/radau/own_rows.hpp"
#include "methods/radau/solid_laws.hpp"

namespace hooke::detail::radau {

void Equations::load() {
  const BlockVec gravity(world_.settings.gravity);
  for (Member& member : island_.members) {
    member.contact_force = member.contact_torque = {};
    if (member.is_dynamic()) member.force = times(island_.nodes[member.node].mass, gravity);
    if (member.is_particle()) {
      member.position = world_.deformables[member.body].positions[member.particle];
      member.velocity = world_.deformables[member.body].velocities[member.particle];
      continue;
    }
    const SolverBody& body = world_.moving[member.body];
    member.position = body.position;
    member.velocity = body.velocity;
    member.angular_velocity = body.angular_velocity();
    member.orientation = body.orientation();
    if (!member.is_dynamic()) continue;
    const RigidBody& given = world_.bodies[member.body];
    member.force += BlockVec(given.force);
    member.torque = BlockVec(given.torque);
  }
  for (Link& link : island_.links) {
    if (link.kind == Link::Kind::spring) link.is_broken = world_.springs.broken(link.index);
  }
  count_turns({});
  for (const Link& link : island_.links) {
    if (link.own == nullptr) continue;
    for (const std::uint32_t end : {link.a, link.b}) island_.members[end].coast(0, {});
    OwnRows(island_, link, 0).take_laws(step_.h);
  }
}

void Equations::store() const {
  for (const Member& member : island_.members) {
    if (!member.is_dynamic()) continue;
    if (member.is_particle()) {
      world_.deformables[member.body].positions[member.particle] = member.position;
      world_.deformables[member.body].velocities[member.particle] = member.velocity;
      continue;
    }
    SolverBody& body = world_.moving[member.body];
    body.position = member.position;
    body.velocity = member.velocity;
    if (!member.turns()) continue;
    body.own().angular_velocity = member.angular_velocity;
    body.own().orientation = member.orientation;
  }
}

int Equations::least_length() const {
  int length = kLeastLength;
  for (const Solid& solid : island_.solids) length = std::max(length, solid.length_exponent);
  return length;
}

void Equations::set_target(Row& row, RowStage& at, const Instant& when) const {
  const Fix128 target = row.target.value_or(0);
  at.speed = row.target_velocity;
  if (!row.curve) {
    at.target = Scaled(target - row.start_angle);
    return;
  }
  const CurveValue curve = evaluate(world_.forcing.curves()[*row.curve], when.time, when.side);
  at.target = Scaled(curve.value * target - row.start_angle);
  if (!row.target) {
    at.speed = Scaled(curve.value) * row.target_velocity;
    at.target_acceleration = Scaled(curve.slope) * row.target_velocity;
  } else if (row.law == Row::Law::hard) {
    at.speed = Scaled(curve.slope) * Scaled(target);
    at.target_acceleration = Scaled(curve.curvature) * Scaled(target);
  }
}

void Equations::set_time(std::size_t stage, Scaled elapsed, Side side) {
  const Instant when{elapsed == step_.h ? step_.end : step_.start + elapsed.to_fix(), side};
  const auto curve_at = [&](std::size_t curve) {
    return evaluate(world_.forcing.curves()[curve], when.time, when.side);
  };
  for (Member& member : island_.members) {
    if (member.is_dynamic()) continue;
    member.coast(stage, elapsed);
    member.acceleration = {};
    if (member.is_particle()) continue;
    if (const Forcing::ShiftedBody* shifted = world_.forcing.find_shift(member.body)) {
      const CurveValue curve = curve_at(shifted->shift.curve);
      const Vec3& offset = shifted->shift.offset;
      member.at[stage].shift = BlockVec(shifted->base + curve.value * offset - member.position);
      member.at[stage].velocity = Scaled(curve.slope) * BlockVec(offset);
      member.acceleration = Scaled(curve.curvature) * BlockVec(offset);
    }
  }
  for (Solid& solid : island_.solids)
    SolidLaws(island_, solid, world_).set_time(stage, step_.start, when);
  for (Row& row : island_.rows) set_target(row, row.at[stage], when);
  for (AppliedLoad& applied : island_.loads) {
    const Load& load = world_.forcing.loads()[applied.index];
    applied.scales[stage] = load.curve ? Scaled(curve_at(*load.curve).value) : kOne;
  }
}

void Equations::count_turns(Scaled elapsed) {
  const auto orientation = [&](std::uint32_t index) {
    const Member& member = island_.members[index];
    return (member.is_dynamic()
                ? member.orientation
                : turned_steadily(member.orientation, member.angular_velocity, elapsed))
        .quaternion();
  };
  for (const Link& link : island_.links) {
    if (link.kind != Link::Kind::joint || world_.joints.turns(link.index).empty()) continue;
    TurnCounter& turns = world_.joints.turns(link.index);
    const Attitude now{orientation(link.b), orientation(link.a)};
    turns.follow(now);
    std::size_t source = link.first_source;
    for (Row& row : island_.rows_of(link)) {
      if (row.holds_angle()) row.start_angle = turns.error(source, now) + *row.target;
      ++source;
    }
  }
}

void Equations::stand(Scaled elapsed, Side side) {
  for (Member& member : island_.members) {
    if (member.is_dynamic()) member.stand();
  }
  set_time(0, elapsed, side);
  for (Member& member : island_.members) member.start_shift = member.at[0].shift;
  length_ = least_length();
  for (Link& link : island_.links) {
    if (link.is_broken) continue;
    LinkAt law(island_, link, 0);
    link.start_d = law.span().d;
    law.read();
    length_ = std::max(length_, law.length_exponent());
  }
}

void Equations::clear_nodes() {
  for (Node& node : island_.nodes) node.acceleration = node.force = {};
}

void Equations::set_applied_forces(std::size_t stage) {
  for (const Member& member : island_.members) {
    if (member.is_dynamic())
      island_.nodes[member.node].force[stage] = member.force + member.contact_force;
    if (!member.turns()) continue;
    island_.nodes[member.turn_node].force[stage] =
        to_local(member.at[stage].orientation, member.torque) - member.gyroscopic_torque(stage) +
        member.contact_torque;
  }
  for (const AppliedLoad& applied : island_.loads) {
    const Load& load = world_.forcing.loads()[applied.index];
    const Member& member = island_.members[applied.member];
    const BlockVec force = applied.scales[stage] * BlockVec(load.force);
    island_.nodes[member.node].force[stage] += force;
    if (!member.turns()) continue;
    const Orientation& frame = member.at[stage].orientation;
    island_.nodes[member.turn_node].force[stage] +=
        to_local(frame, applied.scales[stage] * BlockVec(load.torque)) +
        cross(BlockVec(load.local_anchor), to_local(frame, force));
  }
  for (Solid& solid : island_.solids) SolidLaws(island_, solid, world_).push(stage);
}

void Equations::predict(const Tableau& tableau) {
  clear_nodes();
  for (const Link& link : island_.links) {
    if (!link.is_broken) LinkAt(island_, link, 0).read_and_push();
  }
  const int time_squared = size_exponent(tableau.h * tableau.h);
  bool is_gentle = true;
  for (Node& node : island_.nodes) node.acceleration[0] = node.force[0];
  set_applied_forces(0);
  for (const Member& member : island_.members) {
    for (const auto& [index, scale] :
         {std::pair(member.node, length_), std::pair(member.turn_node, 0)}) {
      if (index == kNoNode) continue;
      Node& node = island_.nodes[index];
      const BlockVec guess = times(node.inverse_mass, node.force[0] + node.acceleration[0]);
      std::fill_n(node.acceleration.begin(), tableau.stages, guess);
      is_gentle &= size_exponent(guess) + time_squared <= scale + kGentle;
    }
  }
  if (!is_gentle) clear_nodes();
}

void Equations::predict_standstill(const Tableau& tableau) {
  for (const Member& member : island_.members) {
    if (!member.is_dynamic()) continue;
    const auto stop = [&](std::uint32_t node, const BlockVec& velocity) {
      BlockVecs losses;
      std::fill_n(losses.begin(), tableau.stages, -velocity);
      island_.nodes[node].acceleration = tableau.apply(tableau.derivative, losses);
    };
    stop(member.node, member.at[0].velocity);
    if (member.turns()) stop(member.turn_node, member.at[0].local_spin);
  }
}

bool Equations::reverses_a_line(const Tableau& tableau) {
  for (const Link& link : island_.links) {
    for (std::size_t i = 0; i < tableau.stages && link.needs_line && !link.is_broken; ++i) {
      if (dot(LinkAt(island_, link, i).span().d, link.start_d) < Scaled()) return true;
    }
  }
  return false;
}

bool Equations::place(const Tableau& tableau) {
  length_ = least_length();
  for (Member& member : island_.members) {
    if (member.is_dynamic() && !member.place(tableau, island_.nodes)) return false;
    length_ = std::max(length_, size_exponent(member.at[tableau.last()].shift));
  }
  return true;
}

bool Equations::balance(const Tableau& tableau, Corrector::Problem problem) {
  if (!place(tableau)) return false;
  const bool moves = problem == Corrector::Problem::motion;
  for (std::size_t stage = 0; stage < tableau.stages; ++stage) {
    if (moves) set_applied_forces(stage);
    for (Node& node : island_.nodes) {
      const BlockVec inertia = times(node.mass, node.acceleration[stage]);
      node.force[stage] = moves ? node.force[stage] - inertia : -inertia;
    }
  }
  for (const Link& link : island_.links) {
    for (std::size_t stage = 0; stage < tableau.stages && !link.is_broken; ++stage) {
      LinkAt law(island_, link, stage);
      law.read_and_push();
      length_ = std::max(length_, law.length_exponent());
    }
  }
  return true;
}

}  // namespace hooke::detail::radau
