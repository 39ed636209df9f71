#include "collocation/mechanism.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "laws/spring_law.hpp"
#include "math/precise.hpp"
#include "model/conversion.hpp"

namespace reference {
namespace {

template <class Real>
double magnitude(const Vector<Real>& v) {
  return norm(Conversion<double, Real>::of(v));
}

Skeleton skeleton_of(const Model<double>& model, const std::vector<Link>& links,
                     const auto& meshes) {
  Skeleton skeleton{.links = links, .rows = links.empty() ? 0 : links.back().end};
  for (const Body<double>& body : model.bodies) {
    if (body.kind != BodyKind::dynamic) break;
    const Vector<double> moments = body.inertia.value_or(Vector<double>{});
    skeleton.masses.push_back({body.mass, body.mass, body.mass, moments.x, moments.y, moments.z});
  }
  for (const Spring<double>& spring : model.springs) {
    if (std::max(spring.body_a, spring.body_b) < skeleton.masses.size())
      skeleton.pairs.push_back({spring.body_a, spring.body_b});
  }
  meshes.add_pairs(skeleton.pairs);
  return skeleton;
}

/// The longest anchor or rest length, or what steady forces and loads move a body by in a frame.
double reach_of(const Model<double>& model) {
  double reach = 0;
  const auto include_anchors = [&](const auto& parts) {
    for (const auto& part : parts)
      reach = std::max({reach, norm(part.anchor_a), norm(part.anchor_b)});
  };
  include_anchors(model.springs);
  include_anchors(model.joints);
  for (const RowJoint<double>& joint : model.row_joints) include_anchors(joint.rows);
  for (const Spring<double>& spring : model.springs) reach = std::max(reach, spring.rest_length);
  const auto include_force = [&](const Body<double>& body, const Vector<double>& force) {
    if (body.kind != BodyKind::dynamic) return;
    const double gain = norm(model.settings.gravity) + norm(force) / body.mass;
    reach = std::max(reach, square(model.settings.dt) * gain);
  };
  for (const Body<double>& body : model.bodies) include_force(body, body.force);
  for (const Load<double>& load : model.loads) include_force(model.bodies[load.body], load.force);
  return reach;
}

}  // namespace

template <class Real>
Mechanism<Real>::Mechanism(const Model<Real>& model, double precision)
    : world(model),
      linkage(model, world.bodies),
      meshes(world),
      skeleton(skeleton_of(Conversion<double, Real>::of(model), linkage.links, meshes)),
      epsilon(precision),
      rows(skeleton.rows),
      redundant(skeleton.rows),
      differentiator_(Conversion<double, Real>::of(model)),
      origins_(world.bodies.begin() + std::ssize(skeleton.masses), world.bodies.end()),
      angles_(skeleton.rows),
      joint_angles_(model.joints.size()),
      length_(reach_of(Conversion<double, Real>::of(model))) {
  for (const Joint<Real>& joint : model.joints) layouts_.push_back(layout_of(joint.kind));
  for (std::size_t joint = 0; joint < model.row_joints.size(); ++joint) {
    for (std::size_t i = linkage.links[joint].first; i < linkage.links[joint].end; ++i) {
      if (!law(i).counts_turns()) continue;
      angles_[i] = starting_angle(model.row_joints[joint].rows, law(i).axis,
                                  twist_of(law(i).relative(), law(i).axis));
    }
  }
  enter(moment_at(Real(0), Side::after));
  take_sizes();
}

template <class Real>
RowPlan<Real> Mechanism<Real>::own_plan(std::size_t row) const {
  if (!law(row).acts()) return {};
  return {Regime::holding, law(row).drive.min_force, law(row).drive.max_force};
}

template <class Real>
Moment<Real> Mechanism<Real>::moment_at(const Real& time, Side side) const {
  using std::cos;
  using std::sin;
  Moment<Real> moment{.time = time, .bodies = origins_};
  for (std::size_t i = 0; i < world.curves.size(); ++i) {
    moment.curves.push_back(pieces.empty() ? curve_at(world.curves[i], time, side)
                                           : on_piece(world.curves[i], pieces[i], time));
  }
  const Real elapsed = time - origin_time_;
  for (std::size_t i = 0; i < origins_.size(); ++i) {
    const RigidBody<Real>& body = world.bodies[dynamic() + i];
    BodyState<Real>& state = moment.bodies[i];
    if (body.given.curve) {
      const Place<Real> place = shifted_place(body.given, moment.curves[*body.given.curve]);
      state.position = place.position;
      state.velocity = place.velocity;
    } else if (body.moves) {
      state.position += elapsed * state.velocity;
    }
    if (!body.rotates) continue;
    const Real rate = norm(state.angular_velocity);
    const Real half = rate * elapsed / 2;
    state.orientation =
        Quaternion<Real>{cos(half), sin(half) / rate * state.angular_velocity} * state.orientation;
  }
  return moment;
}

template <class Real>
void Mechanism<Real>::enter(const Moment<Real>& moment) {
  moment_ = moment;
  for (std::size_t i = 0; i < origins_.size(); ++i)
    static_cast<BodyState<Real>&>(world.bodies[dynamic() + i]) = moment.bodies[i];
  meshes.prescribe(moment.time - origin_time_, moment.curves);
}

template <class Real>
auto Mechanism<Real>::mark() const -> Mark {
  return {{world.bodies.begin(), world.bodies.begin() + std::ssize(skeleton.masses)},
          moment_,
          angles_,
          joint_angles_};
}

template <class Real>
void Mechanism<Real>::return_to(const Mark& mark) {
  for (std::size_t i = 0; i < dynamic(); ++i)
    static_cast<BodyState<Real>&>(world.bodies[i]) = mark.bodies[i];
  enter(mark.moment);
  angles_ = mark.angles;
  joint_angles_ = mark.joint_angles;
}

template <class Real>
CurveValue<Real> Mechanism<Real>::curve_of(const std::optional<std::size_t>& curve) const {
  return curve ? moment_.curves[*curve] : CurveValue<Real>{};
}

// While the axis is overturned, the error keeps its number of whole turns.
template <class Real>
Real Mechanism<Real>::counted(const RowLaw<Real>& row, const Real& twist, const Real& near) const {
  Real guess = near;
  if (overturns(row.relative(), row.axis))
    guess = *row.drive.target + turns_in<Real>(near - *row.drive.target) * whole_turn<Real>();
  return twist + turns_in<Real>(guess - twist) * whole_turn<Real>();
}

template <class Real>
void Mechanism<Real>::read_rows(const Plan<Real>* plan) {
  ++evaluations;
  const auto wanted = [&](std::size_t i) { return plan == nullptr || (*plan)[i].exerts(); };
  const auto take_reading = [&](std::size_t i, const Reading<Real>& reading) {
    const RowLaw<Real>& row = law(i);
    RowState<Real>& state = rows[i];
    state.reading = reading;
    if (row.counts_turns()) state.reading.value = counted(row, reading.value, angles_[i]);
    if (holds_position(row.drive)) {
      const Real& target = *row.drive.target;
      state.error = state.reading.value - (row.curve ? curve_of(row.curve).value * target : target);
    }
    if (plan == nullptr || !row.is_rigid())
      state.slip = row.rate(reading) - row.aim(curve_of(row.curve));
  };
  for (const Link& link : linkage.links) linkage.read(link, wanted, take_reading);
}

template <class Real>
Real Mechanism<Real>::residual(std::size_t row, const Real& force) const {
  return law(row).residual(rows[row].reading, rows[row].error, rows[row].slip, force);
}

template <class Real>
Real Mechanism<Real>::spring_force(std::size_t row) const {
  return -residual(row, Real(0)) / law(row).force_scale(rows[row].reading);
}

template <class Real>
void Mechanism<Real>::clear_forces() {
  for (RigidBody<Real>& body : world.bodies) body.force = body.torque = {};
}

template <class Real>
void Mechanism<Real>::apply_forces() {
  for (RigidBody<Real>& body : world.bodies) {
    body.reset_loads();
    if (body.movable) body.force += body.given.mass * world.settings.gravity;
  }
  for (const Load<Real>& load : world.loads) {
    RigidBody<Real>& body = world.bodies[load.body];
    const Wrench<Real> wrench = wrench_of(load, curve_of(load.curve).value, body.orientation);
    body.force += wrench.force;
    body.torque += wrench.torque;
  }
  for (std::size_t i = 0; i < held.size(); ++i) {
    world.bodies[i].force += held[i].force;
    if (world.bodies[i].turnable)
      world.bodies[i].torque += rotate(world.bodies[i].orientation, held[i].torque);
  }
  for (const SpringLink<Real>& spring : world.springs) add_spring_forces(spring);
  meshes.add_forces(moment_.curves);
}

template <class Real>
void Mechanism<Real>::add_row_forces(const std::vector<Real>& forces) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (forces[i] != 0) law(i).exert(rows[i].reading, forces[i]);
  }
}

template <class Real>
void Mechanism<Real>::differentiate(const Plan<Real>& plan, const std::vector<Real>& forces,
                                    bool rows_alone, Tangent& tangent) {
  using To = Conversion<double, Real>;
  const auto fill = [](auto& list, const auto& sources, const auto& entry_of) {
    list.clear();
    for (const auto& source : sources) list.push_back(entry_of(source));
  };
  fill(instant_.bodies, world.bodies, [](const BodyState<Real>& body) { return To::of(body); });
  fill(instant_.torques, world.bodies, [](const auto& body) { return To::of(body.torque); });
  for (std::size_t i = 0; !rows_alone && i < held.size(); ++i)  // these turn with their bodies
    instant_.torques[i] -= To::of(rotate(world.bodies[i].orientation, held[i].torque));
  fill(instant_.row_forces, forces, [](const Real& force) { return To::of(force); });
  fill(instant_.holds, plan, [](const auto& row) { return row.holds(); });
  fill(instant_.broken, world.springs, [](const auto& spring) { return spring.broken; });
  fill(instant_.load_scales, world.loads,
       [&](const auto& load) { return To::of(curve_of(load.curve).value); });
  for (const SoftLoad<Real>& load : world.soft_loads)
    instant_.load_scales.push_back(To::of(curve_of(load.curve).value));
  instant_.particles.clear();
  for (const SoftBody<Real>& mesh : world.soft_bodies)
    fill(instant_.particles.emplace_back(), mesh.nodes,
         [](const ParticleState<Real>& node) { return To::of(node); });
  instant_.rows_alone = rows_alone;
  differentiator_.differentiate(instant_, tangent);
}

// No step turns a body of an island by more than a radian, so the nearest angle is the right one.
// Bodies that are joined to no dynamic one turn steadily, and by any amount.
template <class Real>
void Mechanism<Real>::count_turns(const Real& elapsed) {
  const auto follow = [&](const RowLaw<Real>& row, Real& angle) {
    if (dynamic() == 0)
      angle +=
          elapsed * dot(row.axis_a.in_world(), row.b().angular_velocity - row.a().angular_velocity);
    angle = counted(row, twist_of(row.relative(), row.axis), angle);
  };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (law(i).counts_turns()) follow(law(i), angles_[i]);
  }
  for (std::size_t i = 0; i < layouts_.size(); ++i) {
    if (layouts_[i].has_angle()) follow(linkage.gauges[2 * i], joint_angles_[i]);
  }
}

template <class Real>
JointState<Real> Mechanism<Real>::joint_state(std::size_t joint,
                                              const std::vector<Real>& forces) const {
  const Link& link = linkage.links[linkage.links.size() - layouts_.size() + joint];
  const RowLaw<Real>& angle = linkage.gauges[2 * joint];
  const Span<Real> span = angle.span();
  JointState<Real> state;
  for (std::size_t i = link.first; i < link.end; ++i) {
    const Reading<Real>& j = rows[i].reading;
    state.reaction_force += forces[i] * j.linear;
    state.reaction_torque += forces[i] * (j.angular_b - cross(span.to.arm, j.linear));
    if (i >= link.first + layouts_[joint].equalities()) state.torque += forces[i];
  }
  state.force = norm(state.reaction_force);
  if (layouts_[joint].has_angle()) {
    state.angle = twist_of(angle.relative(), angle.axis);
    state.counted_angle = counted(angle, state.angle, joint_angles_[joint]);
  }
  if (layouts_[joint].has_offset()) state.offset = linkage.gauges[2 * joint + 1].read(span).value;
  return state;
}

template <class Real>
void Mechanism<Real>::damp(State<Real>& state) {
  world.damp();
  meshes.follow();
  State<Real> damped = world.state(0);
  state.bodies = std::move(damped.bodies);
  state.particles = std::move(damped.particles);
}

template <class Real>
State<Real> Mechanism<Real>::state(const std::vector<Real>& forces) {
  meshes.follow();
  State<Real> state = world.state(0);
  for (std::size_t joint = 0; joint < linkage.links.size() - layouts_.size(); ++joint) {
    std::vector<Real>& own_forces = state.row_forces.emplace_back();
    std::vector<Real>& angles = state.row_angles.emplace_back();
    for (std::size_t i = linkage.links[joint].first; i < linkage.links[joint].end; ++i) {
      own_forces.push_back(forces[i]);
      angles.push_back(law(i).counts_turns() ? rows[i].reading.value : Real(0));
    }
  }
  for (std::size_t i = 0; i < layouts_.size(); ++i) state.joints.push_back(joint_state(i, forces));
  return state;
}

template <class Real>
void Mechanism<Real>::take(const State<Real>& state, const Real& time) {
  world.take(state);
  meshes.lead();
  origins_.assign(state.bodies.begin() + std::ssize(skeleton.masses), state.bodies.end());
  origin_time_ = time;
  enter(moment_at(time));
  for (std::size_t joint = 0; joint < linkage.links.size(); ++joint) {
    const Link& link = linkage.links[joint];
    const std::size_t listed = state.row_angles.size();
    if (joint >= listed) joint_angles_[joint - listed] = state.joints[joint - listed].counted_angle;
    for (std::size_t i = link.first; i < link.end; ++i)
      angles_[i] =
          joint < listed ? state.row_angles[joint][i - link.first] : joint_angles_[joint - listed];
  }
}

template <class Real>
Culprit Mechanism<Real>::culprit(const Plan<Real>& plan, double h) const {
  Culprit worst;
  double largest = 0;
  const auto consider = [&](const Real& residual, const Culprit& part) {
    const double size = std::abs(static_cast<double>(residual));
    if (size <= largest) return;
    largest = std::isnan(size) ? HUGE_VAL : size;
    worst = part;
  };
  const std::size_t listed = linkage.links.size() - layouts_.size();
  for (std::size_t joint = 0; joint < linkage.links.size(); ++joint) {
    const Link& link = linkage.links[joint];
    for (std::size_t i = link.first; i < link.end; ++i) {
      if (!plan[i].holds() || !law(i).is_hard()) continue;
      consider(law(i).is_motor() ? Real(h) * rows[i].slip : rows[i].error - plan[i].goal,
               joint < listed ? Culprit{Culprit::Kind::row, joint, i - link.first}
                              : Culprit{Culprit::Kind::joint, joint - listed});
    }
  }
  if (largest > 0) return worst;
  if (meshes.elements > 0) return {Culprit::Kind::deformable, 0};
  for (std::size_t i = 0; i < world.springs.size(); ++i) {
    const SpringLink<Real>& spring = world.springs[i];
    if (spring.acts())
      consider(spring.given.stiffness * spring.extension(), {Culprit::Kind::spring, i});
  }
  return worst;
}

template <class Real>
void Mechanism<Real>::take_sizes() {
  double speed = 0;
  spin_ = 0;
  for (const RigidBody<Real>& body : world.bodies) {
    length_ = std::max(length_, magnitude(body.position));
    speed = std::max(speed, magnitude(body.velocity));
    spin_ = std::max(spin_, magnitude(body.angular_velocity));
  }
  length_ = std::max(length_, speed * static_cast<double>(world.settings.dt));
  pace_ = std::max(spin_, speed / length());
}

template <class Real>
double Mechanism<Real>::size_of(std::size_t row) const {
  return law(row).is_angular() ? std::max(1.0, std::abs(static_cast<double>(angles_[row])))
                               : length();
}

template class Mechanism<float>;
template class Mechanism<double>;
template class Mechanism<long double>;
template class Mechanism<Precise>;

}  // namespace reference
