#include "exact/statics/mechanism.hpp"

#include <algorithm>

#include "laws/spring_law.hpp"

namespace reference::statics {
namespace {

constexpr double kNudge = 0x1p-80;

Model<Precise> without_deformables(const Model<Precise>& model) {
  return {.settings = model.settings,
          .bodies = model.bodies,
          .springs = model.springs,
          .curves = model.curves,
          .loads = model.loads};
}

// A broken line ends at its last value, and a sine swings about its offset.
std::vector<Curve<Precise>> steady_curves(const std::vector<Curve<Precise>>& curves) {
  std::vector<Curve<Precise>> steady;
  steady.reserve(curves.size());
  for (const Curve<Precise>& curve : curves) {
    if (!curve.points.empty()) {
      steady.push_back({.amplitude = 0, .offset = curve.points.back()[1]});
    } else {
      steady.push_back(
          curve.frequency == 0 ? curve : Curve<Precise>{.amplitude = 0, .offset = curve.offset});
    }
  }
  return steady;
}

double extent_of(const Model<Precise>& model) {
  double extent = 1;
  for (const Body<Precise>& body : model.bodies)
    extent = std::max(extent, norm(body.position - model.bodies.back().position).to_double());
  for (const Deformable<Precise>& body : model.deformables) {
    for (const Particle<Precise>& particle : body.particles)
      extent = std::max(extent, norm(in_double(particle.position - body.particles[0].position)));
  }
  return extent;
}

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

Mechanism::Mechanism(const Model<Precise>& model, Layout& layout)
    : world_(without_deformables(model)),
      linkage_(model, world_.bodies),
      joints_(model.joints),
      extent_(extent_of(model)) {
  for (const RigidBody<Precise>& body : world_.bodies) {
    const ModelPart owner{ModelPart::Kind::body, blocks_.size()};
    const Index moves = body.movable ? layout.add(owner) : kHeld;
    blocks_.push_back({moves, body.turnable ? layout.add(owner, true) : kHeld});
    layout.couple({moves, blocks_.back()[1]}, false);
  }
  world_.curves = steady_curves(model.curves);
  add_rows(model);
  world_.shift_bodies(0);
  for (RigidBody<Precise>& body : world_.bodies) body.velocity = body.angular_velocity = {};
  add_actions(layout);
}

const RowLaw<Precise>& Mechanism::row_or_gauge(std::size_t i) const {
  return i < linkage_.rows.size() ? linkage_.rows[i] : linkage_.gauges[i - linkage_.rows.size()];
}

void Mechanism::add_rows(const Model<Precise>& model) {
  coordinates_.resize(linkage_.rows.size() + linkage_.gauges.size());
  Index hard = 0;
  for (std::size_t l = 0; l < linkage_.links.size(); ++l) {
    const bool is_of_rows = l < model.row_joints.size();
    for (std::size_t i = linkage_.links[l].first; i < linkage_.links[l].end; ++i) {
      const RowLaw<Precise>& law = linkage_.rows[i];
      rows_.push_back(
          {.owner = is_of_rows ? ModelPart{ModelPart::Kind::row, l, i - linkage_.links[l].first}
                               : ModelPart{ModelPart::Kind::joint, l - model.row_joints.size()},
           .link = l,
           .place = law.acts() && law.is_hard() ? std::optional(hard++) : std::nullopt});
      if (is_of_rows && law.coordinate == Coordinate::angle) {
        coordinates_[i] =
            starting_angle(model.row_joints[l].rows, law.axis, twist_of(law.relative(), law.axis));
      }
      if (law.acts()) make_steady(i);
    }
  }
  reactions_ = Values::Zero(hard);
}

// A motor of speed 0, such as friction, holds its coordinate where it starts, as far as it can. Any
// other has stalled, and pushes with all its force.
void Mechanism::make_steady(std::size_t row) {
  RowLaw<Precise>& law = linkage_.rows[row];
  Drive<Precise>& drive = law.drive;
  SteadyRow& steady = rows_[row];
  const CurveValue<Precise> c = curve_at(world_.curves, law.curve, Precise());
  steady.target = c.value * drive.target.value_or(0);
  steady.speed = law.aim(c);
  if (drive.model == RowModel::velocity_based || (law.is_rigid() && drive.target_velocity != 0))
    throw NoEquilibrium(steady.owner, "follows no force law: what it does depends on the substep");
  if (!law.is_motor()) return;
  drive.target = 0;
  steady.target = coordinate(row, law.read(law.span()));
  if (steady.speed == 0) return;
  const std::optional<Precise> stall = steady.speed > 0 ? drive.max_force : drive.min_force;
  if (!stall) throw NoEquilibrium(steady.owner, "never rests: its motor's force has no limit");
  drive.min_force = drive.max_force = stall;
}

void Mechanism::add_actions(Layout& layout) {
  const auto add = [&](std::size_t a, std::size_t b, bool bears, std::function<void()> exert) {
    const Blocks blocks = blocks_of(a, b);
    layout.couple({blocks.begin(), blocks.end()},
                  bears && (blocks[0] == kHeld || blocks[2] == kHeld));
    actions_.push_back({a, b, std::move(exert)});
  };
  for (const Load<Precise>& load : world_.loads) {
    add(load.body, load.body, false, [this, &load] {
      RigidBody<Precise>& body = world_.bodies[load.body];
      const Wrench<Precise> wrench =
          wrench_of(load, curve_at(world_.curves, load.curve, Precise()).value, body.orientation);
      body.force += wrench.force;
      body.torque += wrench.torque;
    });
  }
  for (const SpringLink<Precise>& spring : world_.springs) {
    add(spring.given.body_a, spring.given.body_b, spring.given.stiffness > 0,
        [&spring] { add_spring_forces(spring); });
  }
  for (const Link& link : linkage_.links) {
    const auto acts = [this](std::size_t i) { return linkage_.rows[i].acts(); };
    bool bears = false;
    for (std::size_t i = link.first; i < link.end; ++i)
      bears = bears || (acts(i) && !linkage_.rows[i].is_angular());
    add(link.bodies[0], link.bodies[1], bears, [this, &link, acts] {
      linkage_.read(link, acts, [&](std::size_t i, const Reading<Precise>& reading) {
        linkage_.rows[i].exert(reading, force_of(i, reading));
      });
    });
  }
}

Mechanism::Blocks Mechanism::blocks_of(std::size_t a, std::size_t b) const {
  if (a == b) return {blocks_[a][0], blocks_[a][1], kHeld, kHeld};
  return {blocks_[a][0], blocks_[a][1], blocks_[b][0], blocks_[b][1]};
}

// No step turns a body by as much as a quarter turn.
Precise Mechanism::coordinate(std::size_t i, const Reading<Precise>& reading) const {
  if (!row_or_gauge(i).counts_turns()) return reading.value;
  return reading.value + whole_turn<Precise>() * turns_in(coordinates_[i] - reading.value);
}

Precise Mechanism::force_of(std::size_t row, const Reading<Precise>& reading) const {
  const RowLaw<Precise>& law = linkage_.rows[row];
  const SteadyRow& steady = rows_[row];
  if (steady.place) return reactions_[*steady.place];
  if (!law.acts()) return 0;
  const Precise error = law.drive.target ? coordinate(row, reading) - steady.target : Precise();
  Precise force = -law.residual(reading, error, -steady.speed, 0) / law.force_scale(reading);
  force = std::max(force, law.drive.min_force.value_or(force));
  return std::min(force, law.drive.max_force.value_or(force));
}

double Mechanism::stiffest_spring() const {
  Precise stiffest;
  for (const SpringLink<Precise>& spring : world_.springs)
    stiffest = std::max(stiffest, spring.given.stiffness);
  for (const RowLaw<Precise>& law : linkage_.rows)
    stiffest = std::max(stiffest, law.drive.stiffness / law.force_scale(law.read(law.span())));
  return stiffest.to_double();
}

Mechanism::Pose Mechanism::pose() const {
  return {{world_.bodies.begin(), world_.bodies.end()}, coordinates_};
}

void Mechanism::restore(const Pose& pose) {
  for (std::size_t i = 0; i < pose.bodies.size(); ++i)
    static_cast<BodyState<Precise>&>(world_.bodies[i]) = pose.bodies[i];
  coordinates_ = pose.coordinates;
}

double Mechanism::size_of(const Values& step) const {
  double size = 0;
  for (const auto& [moves, turns] : blocks_) size = std::max(size, norm(block_of(step, turns)));
  const auto watch = [&](std::size_t a, std::size_t b, const Span<Precise>& span) {
    const Vector<double> d = in_double(span.separation());
    if (squared_norm(d) == 0) return;
    const Vector<double> moved = block_of(step, blocks_[b][0]) - block_of(step, blocks_[a][0]);
    size = std::max(size, std::max(norm(cross(d, moved)), -dot(d, moved)) / squared_norm(d));
  };
  for (const SpringLink<Precise>& spring : world_.springs) {
    if (spring.has_length() && !spring.broken)
      watch(spring.given.body_a, spring.given.body_b, spring.span());
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const auto [a, b] = linkage_.links[rows_[i].link].bodies;
    if (linkage_.rows[i].coordinate == Coordinate::length) watch(a, b, linkage_.rows[i].span());
  }
  return size;
}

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

bool Mechanism::break_a_spring() {
  SpringLink<Precise>* weakest = nullptr;
  for (SpringLink<Precise>& spring : world_.springs) {
    if (spring.can_break() && spring.overload() > (weakest == nullptr ? 0 : weakest->overload()))
      weakest = &spring;
  }
  if (weakest != nullptr) weakest->snap(0);
  return weakest != nullptr;
}

Sparse Mechanism::mass(Index size) const {
  Entries entries;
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
  Sparse matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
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
      const double w = law.inverse_mass(j).to_double();
      hard.rows.push_back(w > 0 ? HardRow{rows_[i].owner,
                                          (coordinate(i, j) - rows_[i].target).to_double(),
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
