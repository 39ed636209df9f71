#include "exact/statics/mechanism.hpp"

#include <algorithm>

#include "laws/spring_law.hpp"

namespace reference::statics {
namespace {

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
  for (const Curve<Precise>& curve : model.curves)
    starting_values_.push_back(curve_at(curve, Precise(), Side::after).value);
  world_.curves = steady_curves(model.curves);
  add_rows(model);
  for (RigidBody<Precise>& body : world_.bodies) body.velocity = body.angular_velocity = {};
  add_actions(layout);
}

Precise Mechanism::steady_value(const std::optional<std::size_t>& curve) const {
  return curve_at(world_.curves, curve, Precise()).value;
}

Precise Mechanism::change_of(std::size_t curve) const {
  return progress_ * (steady_value(curve) - starting_values_[curve]);
}

bool Mechanism::is_driven() const {
  for (std::size_t curve = 0; curve < starting_values_.size(); ++curve) {
    if (steady_value(curve) != starting_values_[curve]) return true;
  }
  return std::ranges::any_of(rows_, [](const SteadyRow& row) { return row.gap != 0; });
}

void Mechanism::set_progress(double progress) {
  progress_ = progress;
  for (RigidBody<Precise>& body : world_.bodies) {
    if (const auto& curve = body.given.curve)
      body.position =
          shifted_place(body.given, {starting_values_[*curve] + change_of(*curve)}).position;
  }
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
      const bool is_drive =
          is_of_rows ||
          i >= linkage_.links[l].first + layout_of(joints_[rows_[i].owner.index].kind).equalities();
      if (is_drive && rows_[i].place && !law.is_limited())
        rows_[i].gap = coordinate(i, law.read(law.span())) - rows_[i].target;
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
      const Wrench<Precise> wrench = wrench_of(load, steady_value(load.curve), body.orientation);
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
  return {{world_.bodies.begin(), world_.bodies.end()}, coordinates_, progress_};
}

void Mechanism::restore(const Pose& pose) {
  for (std::size_t i = 0; i < pose.bodies.size(); ++i)
    static_cast<BodyState<Precise>&>(world_.bodies[i]) = pose.bodies[i];
  coordinates_ = pose.coordinates;
  progress_ = pose.progress;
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

bool Mechanism::break_a_spring() {
  SpringLink<Precise>* weakest = nullptr;
  for (SpringLink<Precise>& spring : world_.springs) {
    if (spring.can_break() && spring.overload() > (weakest == nullptr ? 0 : weakest->overload()))
      weakest = &spring;
  }
  if (weakest != nullptr) weakest->snap(0);
  return weakest != nullptr;
}

}  // namespace reference::statics
