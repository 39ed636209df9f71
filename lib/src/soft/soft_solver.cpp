#include "soft/soft_solver.hpp"

#include "execution/colouring.hpp"
#include "execution/executor.hpp"
#include "soft/jobs.hpp"

namespace hooke::detail {
namespace {

void check_config(const DeformableConfig& config) {
  require(config.youngs_modulus > 0, "Young's modulus must be positive");
  require(config.poisson_ratio >= 0 && config.poisson_ratio < Fix128::from_bits(0, u64{1} << 63),
          "Poisson's ratio must be at least 0 and below 0.5");
  require_damping_factor(config.damping_factor);
}

}  // namespace

SoftSolver::SoftSolver(std::vector<Vec3> rest_positions, std::vector<Scaled> masses)
    : rest_positions_(std::move(rest_positions)), masses_(std::move(masses)) {
  for (const Scaled mass : masses_) {
    require(
        mass > Scaled(),
        "each particle needs a positive mass; with a density, each must belong to a tetrahedron");
    require(mass > kOne.times_two_to(-62) && mass <= kOne.times_two_to(64),
            "a particle's inverse mass is out of range");
    rounded_inverse_masses_.push_back((kOne / mass).to_fix());
  }
}

Scaled SoftSolver::mass(const DeformableBody& body, std::size_t particle) const {
  const Fix128 w = body.inv_masses[particle];
  return w == 0 || w == rounded_inverse_masses_[particle] ? masses_[particle] : kOne / Scaled(w);
}

void SoftSolver::check_particles(const DeformableBody& body) const {
  const std::size_t count = rest_positions_.size();
  require(body.positions.size() == count && body.velocities.size() == count &&
              body.inv_masses.size() == count,
          "positions, velocities and inv_masses must keep the length that the body was built with");
  for (const Fix128 w : body.inv_masses) require(w >= 0, "an inverse mass must not be negative");
}

void SoftSolver::check(const DeformableBody& body) const {
  check_particles(body);
  check_config(body.config);
  for (std::size_t i = 0; i < body.tetrahedra.size(); ++i)
    checked_determinant(body.tetrahedra[i], rest_positions_, i);
  for (const Triangle& triangle : body.surface_triangles) {
    require(*std::max_element(triangle.begin(), triangle.end()) < rest_positions_.size(),
            "a surface triangle names a particle that does not exist");
  }
}

void SoftSolver::prepare(const DeformableBody& body, Scaled h) {
  const DeformableConfig& config = body.config;
  check_particles(body);
  check_config(config);
  const Inputs& last = prepared_for_;
  if (h == last.h && config.youngs_modulus == last.youngs_modulus &&
      config.poisson_ratio == last.poisson_ratio && config.contact == last.contact &&
      body.inv_masses == last.inv_masses && body.tetrahedra == last.tetrahedra &&
      body.surface_triangles == last.triangles) {
    return;
  }
  check(body);
  prepared_for_.h = {};  // until all of the work is done

  inverse_masses_.clear();
  free_.clear();
  pinned_.clear();
  for (std::uint32_t i = 0; i < body.particle_count(); ++i) {
    inverse_masses_.push_back(body.inv_masses[i] == 0 ? Scaled() : kOne / mass(body, i));
    (body.inv_masses[i] == 0 ? pinned_ : free_).push_back(i);
  }

  const auto movable = [&](std::size_t particle) { return body.inv_masses[particle] != 0; };
  Colouring colouring(body.particle_count());
  for (const Tetrahedron& corners : body.tetrahedra) colouring.add(corners, movable);
  const Material material(config);
  elements_.clear();
  colour_ends_.clear();
  elements_.reserve(body.tetrahedra.size());
  for (const std::uint32_t index : colouring.order()) {
    const Tetrahedron& corners = body.tetrahedra[index];
    if (std::none_of(corners.begin(), corners.end(), movable)) continue;
    elements_.emplace_back(index, corners, rest_positions_, inverse_masses_, material, h);
    colour_ends_.resize(colouring.colours()[index] + 1);
    colour_ends_.back() = elements_.size();
  }

  const std::span<const Triangle> surface = body.surface_triangles;
  sweep_ = SphereSweep(rest_positions_,
                       config.contact == ContactMode::surface ? surface : surface.first(0));
  save(body);
  prepared_for_ = {h,
                   config.youngs_modulus,
                   config.poisson_ratio,
                   config.contact,
                   body.inv_masses,
                   body.tetrahedra,
                   body.surface_triangles};
}

void SoftSolver::save(const DeformableBody& body) {
  saved_positions_ = body.positions;
  saved_velocities_ = body.velocities;
}

void SoftSolver::restore(DeformableBody& body) const {
  body.positions = saved_positions_;
  body.velocities = saved_velocities_;
}

void SoftSolver::advance(DeformableBody& body, const Vec3& gravity, Substep& step) const {
  step.at(StepSite::Kind::particle, 0);
  step.computing("velocity");
  const ParticleMotion motion{body.positions.data(), body.velocities.data()};
  run(FlightJob<ParticleMotion>{motion, step.h * gravity, step.h}, free_, step);
  run(FlightJob<ParticleMotion>{motion, Vec3(), step.h}, pinned_, step);
  std::size_t begin = 0;
  for (const std::size_t end : colour_ends_) {
    run(ElementJob{motion, step.h}, std::span(elements_).subspan(begin, end - begin), step);
    begin = end;
  }
}

void SoftSolver::damp(DeformableBody& body, Fix128 world_factor, Substep& step) const {
  const Scaled kept = Scaled(world_factor) * Scaled(body.config.damping_factor);
  if (kept == kOne) return;
  step.computing("velocity");
  for (std::size_t i = 0; i < body.particle_count(); ++i) {
    step.at(StepSite::Kind::particle, i);
    if (!inverse_masses_[i].is_zero()) body.velocities[i] = kept * body.velocities[i];
  }
}

}  // namespace hooke::detail
