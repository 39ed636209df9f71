#include "soft/soft_loads.hpp"

#include <algorithm>

#include "execution/removals.hpp"
#include "soft/soft_solver.hpp"

namespace hooke {

using namespace detail;

namespace {

/// (x₁ − x₀) × (x₂ − x₀) is size · direction, which keeps its bits however small the face.
struct FaceNormal {
  Scaled size;
  Vec3 direction;

  FaceNormal(const Triangle& face, std::span<const Vec3> positions) {
    const Vec3 first = positions[face[1]] - positions[face[0]];
    const Vec3 second = positions[face[2]] - positions[face[0]];
    const int power = leading_zeros(size_bits(first) | size_bits(second)) - 64;
    const Scaled scale = kOne.times_two_to(power);
    size = kOne.times_two_to(-2 * power);
    direction = cross(scale * first, scale * second);
  }
};

void check_shares(std::span<const ParticleShare> shares, const Vec3& whole,
                  const DeformableBody& body) {
  require(whole.is_zero() || !shares.empty(), "a force or an impulse needs particles to share it");
  for (const ParticleShare& each : shares) check_particle(each.particle, body);
}

std::vector<ParticleShare> in_proportion(std::span<const Scaled> weights) {
  Scaled total;
  for (const Scaled weight : weights) total += weight;
  std::vector<ParticleShare> shares;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    if (!weights[i].is_zero()) shares.push_back({i, (weights[i] / total).to_fix()});
  }
  return shares;
}

/// With shares by mass.
template <class Contains>
Region region_where(const DeformableBody& body, const Contains& contains) {
  const SoftSolver& solver = SoftSolver::of(body);
  solver.check(body);
  Region region;
  std::vector<Scaled> masses(body.particle_count());
  for (std::uint32_t i = 0; i < body.particle_count(); ++i) {
    if (!contains(i)) continue;
    region.particles.push_back(i);
    masses[i] = solver.mass(body, i);
  }
  require(!region.particles.empty(), "the region holds no particle");
  for (const Triangle& face : body.surface_triangles) {
    if (std::all_of(face.begin(), face.end(), contains)) region.faces.push_back(face);
  }
  region.shares = in_proportion(masses);
  return region;
}

}  // namespace

Region region_of(const DeformableBody& body) {
  return region_where(body, [](std::uint32_t) { return true; });
}

Region region_of(const DeformableBody& body, const Vec3& min, const Vec3& max) {
  Region region = region_where(body, [&](std::uint32_t i) {
    const auto [x, y, z] = body.positions[i];
    return min.x <= x && x <= max.x && min.y <= y && y <= max.y && min.z <= z && z <= max.z;
  });
  std::vector<Scaled> areas(body.particle_count());
  for (const Triangle& face : region.faces) {
    const FaceNormal normal(face, SoftSolver::of(body).rest_positions());
    for (const std::uint32_t corner : face)
      areas[corner] += normal.size * Scaled(length(normal.direction));
  }
  std::vector<ParticleShare> by_area = in_proportion(areas);
  if (!by_area.empty()) region.shares = std::move(by_area);
  return region;
}

void detail::check_particle(std::uint32_t particle, const DeformableBody& body) {
  if (particle >= body.particle_count()) refuse_index("particle", particle, false);
}

void detail::check_soft_load(const SoftLoad& load, const DeformableBody& body) {
  check_shares(load.shares, load.force, body);
  require(load.pressure == 0 || !load.faces.empty(), "a pressure needs faces to act on");
  for (const Triangle& face : load.faces)
    check_particle(*std::max_element(face.begin(), face.end()), body);
}

void detail::check_soft_kick(const SoftKick& kick, const DeformableBody& body) {
  check_shares(kick.shares, kick.impulse, body);
}

void detail::apply_soft_load(const SoftLoad& load, Fix128 scale, const Particles& particles,
                             std::span<Vec3> borne, Substep& step) {
  step.computing("load");
  const auto exert = [&](std::uint32_t i, Scaled size, const Vec3& direction) {
    step.at(StepSite::Kind::particle, i);
    const Scaled w = particles.inverse_masses[i];
    if (!w.is_zero()) {
      particles.velocities[i] += step.h * w * size * direction;
    } else if (step.is_last && !borne.empty()) {
      borne[i] += size * direction;
    }
  };
  for (const auto& [particle, share] : load.shares)
    exert(particle, Scaled(scale) * Scaled(share), load.force);
  if (load.pressure == 0) return;
  const Scaled per_corner = -Scaled(scale) * Scaled(load.pressure) / 6;
  for (const Triangle& face : load.faces) {
    const FaceNormal normal(face, particles.positions);
    for (const std::uint32_t corner : face)
      exert(corner, per_corner * normal.size, normal.direction);
  }
}

void detail::apply_soft_kick(const SoftKick& kick, const Particles& particles, Substep& step) {
  step.computing("velocity");
  for (const auto& [particle, share] : kick.shares) {
    step.at(StepSite::Kind::particle, particle);
    particles.velocities[particle] +=
        particles.inverse_masses[particle] * Scaled(share) * kick.impulse;
  }
}

}  // namespace hooke
