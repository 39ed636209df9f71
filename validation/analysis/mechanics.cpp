#include "analysis/mechanics.hpp"

#include "analysis/links.hpp"
#include "scene/fields.hpp"

namespace validation {

Mechanics::Mechanics(std::shared_ptr<const Scene> scene) : scene_(std::move(scene)) {
  for (const Body& body : scene_->bodies) {
    body_masses_.emplace_back(body.is_dynamic() ? body.mass : 0);
    total_mass_ += body_masses_.back();
  }
  for (const Deformable& body : scene_->deformables) {
    const Continuum& continuum = continua_.emplace_back(body, scene_->bodies);
    for (std::size_t i = 0; i < continuum.masses().size(); ++i) {
      if (!continuum.is_pinned(i)) total_mass_ += continuum.masses()[i];
    }
  }
}

template <class Visit>
void Mechanics::for_each_mass(const Frame& frame, const Visit& visit) const {
  for (std::size_t i = 0; i < body_masses_.size(); ++i) {
    if (scene_->bodies[i].is_dynamic())
      visit(body_masses_[i], frame.bodies[i].position, frame.bodies[i].velocity);
  }
  for (std::size_t d = 0; d < continua_.size(); ++d) {
    const std::vector<ParticleState>& particles = frame.particles[d];
    for (std::size_t i = 0; i < particles.size(); ++i) {
      if (!continua_[d].is_pinned(i))
        visit(continua_[d].masses()[i], particles[i].position, particles[i].velocity);
    }
  }
}

PreciseVector Mechanics::spin_momentum(std::size_t body, const Frame& frame) const {
  const std::optional<Vector>& inertia = scene_->bodies[body].inertia;
  if (!scene_->bodies[body].is_dynamic() || !inertia) return {};
  const BodyState& state = frame.bodies[body];
  const PreciseVector spin = rotate(inverse(state.orientation), state.angular_velocity);
  return rotate(state.orientation, {inertia->x * spin.x, inertia->y * spin.y, inertia->z * spin.z});
}

Precise Mechanics::kinetic_energy(const Frame& frame) const {
  Precise twice;
  for_each_mass(frame, [&](const Precise& m, const PreciseVector&, const PreciseVector& v) {
    twice += m * dot(v, v);
  });
  for (std::size_t i = 0; i < frame.bodies.size(); ++i) {
    if (scene_->bodies[i].inertia)
      twice += dot(spin_momentum(i, frame), frame.bodies[i].angular_velocity);
  }
  return twice / 2;
}

PreciseVector Mechanics::first_moment(const Frame& frame) const {
  PreciseVector sum;
  for_each_mass(
      frame, [&](const Precise& m, const PreciseVector& x, const PreciseVector&) { sum += m * x; });
  return sum;
}

Precise Mechanics::gravitational_energy(const Frame& frame) const {
  const Vector& gravity = scene_->solver.gravity;
  PreciseVector moment;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (gravity[axis] == 0) continue;
    for_each_mass(frame, [&](const Precise& m, const PreciseVector& x, const PreciseVector&) {
      moment[axis] += m * x[axis];
    });
  }
  return -dot(precise(gravity), moment);
}

namespace {

Precise stored_in(const Scene&, const Spring& spring, std::size_t i, const Frame& frame) {
  return frame.springs[i].broken ? 0 : elastic_energy(spring, frame);
}

Precise stored_in(const Scene&, const Row& row, std::size_t i, const Frame& frame) {
  return row.drive.stiffness == 0 ? 0 : elastic_energy(row.drive, row_error(row, i, frame));
}

Precise stored_in(const Scene& scene, const Joint& joint, std::size_t i, const Frame& frame) {
  if (!joint.drive || joint.drive->stiffness == 0) return 0;
  return elastic_energy(*joint.drive, drive_error(scene, i, frame));
}

Precise stored_in(const Scene&, const Deformable&, std::size_t, const Frame&) {
  return 0;
}  // see Continuum
Precise stored_in(const Scene&, const Collider&, std::size_t, const Frame&) { return 0; }
Precise stored_in(const Scene&, const Curve&, std::size_t, const Frame&) { return 0; }
Precise stored_in(const Scene&, const Load&, std::size_t, const Frame&) { return 0; }
Precise stored_in(const Scene&, const OnADeformable auto&, std::size_t, const Frame&) { return 0; }
Precise stored_in(const Scene&, const Kick&, std::size_t, const Frame&) { return 0; }
Precise stored_in(const Scene&, const Expectation&, std::size_t, const Frame&) { return 0; }

}  // namespace

Precise Mechanics::elastic_energy(const Frame& frame) const {
  Precise sum;
  for_each_kind([&](std::string_view, auto list) {
    const auto& elements = (*scene_).*list;
    if constexpr (!std::is_same_v<decltype(elements), const std::vector<Body>&>) {
      for (std::size_t i = 0; i < elements.size(); ++i)
        sum += stored_in(*scene_, elements[i], i, frame);
    }
  });
  for (std::size_t d = 0; d < continua_.size(); ++d)
    sum += continua_[d].elastic_energy(frame.particles[d]);
  return sum;
}

PreciseVector Mechanics::momentum(const Frame& frame) const {
  PreciseVector sum;
  for_each_mass(
      frame, [&](const Precise& m, const PreciseVector&, const PreciseVector& v) { sum += m * v; });
  return sum;
}

PreciseVector Mechanics::angular_momentum(const Frame& frame) const {
  PreciseVector sum;
  for_each_mass(frame, [&](const Precise& m, const PreciseVector& x, const PreciseVector& v) {
    sum += m * cross(x, v);
  });
  for (std::size_t i = 0; i < frame.bodies.size(); ++i) sum += spin_momentum(i, frame);
  return sum;
}

}  // namespace validation
