#include "soft/pins.hpp"

#include "bodies/axis.hpp"
#include "soft/soft_loads.hpp"

namespace hooke::detail {
namespace {

// W = w (1 + W_body/w), for the particle's own inverse mass w.
Vec3 pull_together(const Particles& particles, std::uint32_t i, SolverBody& body,
                   const Vec3& anchor, Substep& step) {
  const Vec3 arm = body.orientation().to_world(anchor);
  SolverBody nothing;
  const Triad point([&](const Vec3& e) { return Axis(nothing, {}, body, Jacobian::at(arm, e)); });
  const Scaled w = particles.inverse_masses[i];
  const Scaled3 impulse = point.solve(
      kOne / w, times(-kOne / (w * step.h), particles.positions[i] - body.position - arm));
  const auto impulse_times = [&](Scaled s) {
    return Vec3{(s * impulse[0]).to_fix(), (s * impulse[1]).to_fix(), (s * impulse[2]).to_fix()};
  };
  point.apply(impulse, Effect::pose, step);
  particles.velocities[i] += impulse_times(w);
  particles.positions[i] += impulse_times(w * step.h);
  return step.is_last ? impulse_times(kOne / step.h) : Vec3();
}

Vec3 shift_acceleration(const Shift& shift, Forcing& forcing, Fix128 time) {
  return forcing.at(shift.curve, {time}).curvature * shift.offset;
}

/// Of a prescribed particle, the k-th of its pin.
Vec3 acceleration_of(const HeldPin& pin, std::size_t k, std::span<const SolverBody> bodies,
                     Forcing& forcing, Fix128 time) {
  if (pin.shift) return shift_acceleration(*pin.shift, forcing, time);
  if (!pin.body) return {};
  const SolverBody& body = bodies[*pin.body];
  const Vec3& spin = body.angular_velocity();
  const Vec3 inwards = cross(spin, cross(spin, body.orientation().to_world(pin.anchors[k])));
  const Forcing::ShiftedBody* shifted = forcing.find_shift(*pin.body);
  return shifted == nullptr ? inwards : inwards + shift_acceleration(shifted->shift, forcing, time);
}

}  // namespace

void Pins::attach(std::size_t index, Pin pin, DeformableBody& soft,
                  std::span<const RigidBody> bodies, const Forcing& forcing, Fix128 time) {
  detail::require(!pin.particles.empty(), "a pin needs at least one particle");
  detail::require(!pin.body || !pin.shift, "a pin cannot have both a body and a shift");
  SoftSolver::of(soft).check_particles(soft);
  std::vector<bool> is_held(soft.particle_count());
  const auto hold = [&](const Pin& each) {
    for (const std::uint32_t i : each.particles) {
      check_particle(i, soft);
      if (is_held[i])
        throw std::invalid_argument("particle " + std::to_string(i) + " is pinned twice");
      is_held[i] = true;
    }
  };
  for (const std::size_t other : of(pin.deformable)) {
    if (other != index) hold((*this)[other]);
  }
  hold(pin);

  std::vector<Vec3> anchors;
  std::vector<Vec3> velocities;
  if (pin.shift) {
    const Curve& curve = forcing.curves()[pin.shift->curve];
    Forcing::require_no_step(curve);
    velocities.assign(pin.particles.size(), shift_velocity(*pin.shift, curve, time));
  } else if (pin.body) {
    const RigidBody& body = bodies[*pin.body];
    const Orientation orientation = Orientation::restoring(body.orientation);
    for (const std::uint32_t i : pin.particles) {
      const Vec3 arm = soft.positions[i] - body.position;
      anchors.push_back(orientation.to_local(arm));
      velocities.push_back(body.velocity + cross(body.angular_velocity, arm));
    }
  }
  put(index, {std::move(pin), std::move(anchors)});
  for (std::size_t k = 0; k < velocities.size(); ++k)
    soft.velocities[(*this)[index].particles[k]] = velocities[k];
}

void Pins::release(std::size_t body) {
  for (std::size_t index = 0; index < size(); ++index) {
    if (has(index) && (*this)[index].body == body) remove(index);
  }
}

std::span<const Hold> Pins::holds(std::size_t deformable, const DeformableBody& soft,
                                  std::span<const RigidBody> bodies) {
  holds_.assign(of(deformable).empty() ? 0 : soft.particle_count(), Hold::none);
  for (const std::size_t index : of(deformable)) {
    const HeldPin& pin = (*this)[index];
    Hold hold = pin.body || pin.shift ? Hold::placed : Hold::coasting;
    if (pin.body && bodies[*pin.body].kind == BodyKind::dynamic) hold = Hold::attached;
    for (const std::uint32_t i : pin.particles) {
      check_particle(i, soft);
      holds_[i] = hold;
    }
  }
  return holds_;
}

void Pins::place(std::size_t deformable, const Particles& particles,
                 std::span<const SolverBody> bodies, Forcing& forcing, Substep& step) const {
  step.computing("position");
  for (const std::size_t index : of(deformable)) {
    const HeldPin& pin = (*this)[index];
    step.at(StepSite::Kind::particle, pin.particles.front());
    if (pin.shift) {
      // A difference of rounded products, so that roundings do not add up.
      const Vec3 before = forcing.at(pin.shift->curve, {step.start}).value * pin.shift->offset;
      const CurveValue& now = forcing.at(pin.shift->curve, {step.end});
      const Vec3 moved = now.value * pin.shift->offset - before;
      const Vec3 velocity = now.slope * pin.shift->offset;
      for (const std::uint32_t i : pin.particles) {
        particles.positions[i] += moved;
        particles.velocities[i] = velocity;
      }
    } else if (pin.body && !bodies[*pin.body].movable) {
      const SolverBody& body = bodies[*pin.body];
      for (std::size_t k = 0; k < pin.particles.size(); ++k) {
        const Vec3 arm = body.orientation().to_world(pin.anchors[k]);
        particles.positions[pin.particles[k]] = body.position + arm;
        particles.velocities[pin.particles[k]] =
            body.velocity + cross(body.angular_velocity(), arm);
      }
    }
  }
}

void Pins::pull(std::size_t deformable, const Particles& particles, std::span<Vec3> borne,
                std::span<SolverBody> bodies, Substep& step) const {
  for (const std::size_t index : of(deformable)) {
    const HeldPin& pin = (*this)[index];
    if (!pin.body || !bodies[*pin.body].movable) continue;
    for (std::size_t k = 0; k < pin.particles.size(); ++k) {
      const std::uint32_t i = pin.particles[k];
      step.at(StepSite::Kind::particle, i);
      step.computing("velocity");
      borne[i] = pull_together(particles, i, bodies[*pin.body], pin.anchors[k], step);
    }
  }
}

void Pins::end_frame(std::span<DeformableBody> deformables, std::span<const SolverBody> bodies,
                     const Vec3& gravity, Forcing& forcing, Substep& step) {
  step.computing("reaction");
  for (std::size_t index = 0; index < size(); ++index) {
    if (!has(index)) continue;
    HeldPin& pin = (*this)[index];
    DeformableBody& soft = deformables[pin.deformable];
    SoftSolver& solver = SoftSolver::of(soft);
    step.site.deformable = pin.deformable;
    const bool is_attached = pin.body && bodies[*pin.body].movable;
    // Summed about the first particle, so that it does not depend on where the body is.
    Reaction sum;
    Vec3 arms;
    for (std::size_t k = 0; k < pin.particles.size(); ++k) {
      const std::uint32_t i = pin.particles[k];
      step.at(StepSite::Kind::particle, i);
      Vec3 force = solver.borne()[i];
      if (!is_attached)
        force =
            solver.mass(soft, i) * (acceleration_of(pin, k, bodies, forcing, step.end) - gravity) -
            force;
      const Vec3 arm = soft.positions[i] - soft.positions[pin.particles.front()];
      sum.force += force;
      sum.torque += cross(arm, force);
      arms += arm;
    }
    pin.new_reaction = {sum.force, sum.torque - cross(arms / pin.particles.size(), sum.force)};
  }
}

void Pins::commit() {
  for (std::size_t index = 0; index < size(); ++index) {
    if (has(index)) (*this)[index].reaction = (*this)[index].new_reaction;
  }
}

}  // namespace hooke::detail
