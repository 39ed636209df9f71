#include "hooke/deformable_body.hpp"

#include "bodies/solver_body.hpp"
#include "contact/collider_contact.hpp"
#include "contact/shapes.hpp"
#include "soft/soft_solver.hpp"

namespace hooke {

using namespace detail;

namespace {

void build(DeformableBody& body, std::vector<Vec3> rest_positions,
           std::vector<Tetrahedron> elements, std::vector<Triangle> surface,
           std::vector<Scaled> masses) {
  body.positions = rest_positions;
  body.velocities.resize(rest_positions.size());
  body.tetrahedra = std::move(elements);
  body.surface_triangles = std::move(surface);
  SoftSolver& solver = SoftSolver::of(body);
  solver = SoftSolver(std::move(rest_positions), std::move(masses));
  body.inv_masses = solver.rounded_inverse_masses();
  solver.check(body);
}

// Summed about the first point, so that neither range nor precision depends on where the body is.
template <class Weight>
Vec3 weighted_mean(std::span<const Vec3> points, const Weight& weight) {
  if (points.empty()) return {};
  Scaled largest;
  for (std::size_t i = 0; i < points.size(); ++i) largest = std::max(largest, weight(i));
  Fix128 total;
  Vec3 sum;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Fix128 share = (weight(i) / largest).to_fix();
    total += share;
    sum += share * (points[i] - points[0]);
  }
  return points[0] + sum / total;
}

}  // namespace

DeformableBody::DeformableBody() : solver_(SoftSolver()) {}

DeformableBody::DeformableBody(std::vector<Vec3> rest_positions, std::vector<Tetrahedron> elements,
                               std::vector<Triangle> surface, Fix128 mass_per_particle)
    : DeformableBody() {
  std::vector masses(rest_positions.size(), Scaled(mass_per_particle));
  build(*this, std::move(rest_positions), std::move(elements), std::move(surface),
        std::move(masses));
}

DeformableBody DeformableBody::with_density(std::vector<Vec3> rest_positions,
                                            std::vector<Tetrahedron> elements,
                                            std::vector<Triangle> surface, Fix128 density) {
  require(density > 0, "density must be positive");
  std::vector<Scaled> masses(rest_positions.size());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Scaled quarter =
        Scaled(density) * abs(checked_determinant(elements[i], rest_positions, i)) / 24;
    for (const std::uint32_t corner : elements[i]) masses[corner] += quarter;
  }
  DeformableBody body;
  build(body, std::move(rest_positions), std::move(elements), std::move(surface),
        std::move(masses));
  return body;
}

Vec3 DeformableBody::center_of_mass() const {
  return weighted_mean(positions, [](std::size_t) { return kOne; });
}

Vec3 DeformableBody::weighted_center_of_mass() const {
  solver_->check_particles(*this);
  return weighted_mean(positions, [this](std::size_t i) { return solver_->mass(*this, i); });
}

void DeformableBody::step_with_sdf(TimeStep dt, std::span<const Collider> colliders) {
  Substep step{.h = substep_length(dt, config.substeps), .execution = config.execution};
  require_execution(config.execution);
  std::for_each(colliders.begin(), colliders.end(), check_collider);
  if (step.h.is_zero()) return;
  SoftSolver& solver = *solver_;
  solver.prepare(*this, step.h);
  solver.save(*this);
  const auto frame = [&] {
    for (int substep = 0; substep < config.substeps; ++substep) {
      solver.predict(*this, config.gravity, step);
      solver.deform(*this, step);
      for (const Collider& collider : colliders) collide(collider, solver.particles(*this), step);
    }
    solver.damp(*this, 1, step);
  };
  all_or_nothing(step, frames_ + 1, frame, [&] { solver.restore(*this); });
  ++frames_;
}

void DeformableBody::resolve_rigid_body_collisions(std::span<RigidBody> bodies,
                                                   std::span<const Fix128> radii, TimeStep dt) {
  Substep step{.h = substep_length(dt, config.substeps)};
  require(bodies.size() == radii.size(), "each body needs one radius");
  for (const Fix128 radius : radii) require(radius >= 0, "a radius must not be negative");
  std::for_each(bodies.begin(), bodies.end(), check_body);
  if (step.h.is_zero()) return;

  SoftSolver& solver = *solver_;
  solver.prepare(*this, step.h);
  solver.save(*this);
  const Particles particles = solver.particles(*this);
  std::vector<RigidBody> moved(bodies.begin(), bodies.end());
  const auto contacts = [&] {
    for (std::size_t b = 0; b < moved.size(); ++b) {
      const Sphere sphere{moved[b].position, moved[b].velocity, inverse_mass_of(moved[b]),
                          radii[b]};
      for (std::uint32_t i = 0; i < particle_count(); ++i) {
        step.at(StepSite::Kind::particle, i);
        touch_particle(sphere, particles, i, step);
      }
    }
  };
  all_or_nothing(step, frames_ + 1, contacts, [&] { solver.restore(*this); });
  std::copy(moved.begin(), moved.end(), bodies.begin());
}

}  // namespace hooke
