#include "contact/sphere_contact.hpp"

namespace hooke::detail {
namespace {

/// A particle, and its share of the point that is in contact.
struct Corner {
  std::uint32_t particle;
  Scaled weight;
};

// The point at `offset` from the sphere's centre acts as a particle with w = Σ b_i² w_i.
bool touch(const Sphere& sphere, const Particles& particles, std::span<const Corner> corners,
           const Vec3& offset, Substep& step) {
  const Fix128 radius = sphere.radius;
  if (abs(offset.x) >= radius || abs(offset.y) >= radius || abs(offset.z) >= radius) return false;
  const Polar line = polar(offset);
  const Fix128 depth = radius - line.length;
  if (depth <= 0 || offset.is_zero()) return false;

  step.computing("velocity");
  Scaled w = sphere.inverse_mass;
  Fix128 separation;
  for (const Corner& corner : corners) {
    w += corner.weight * corner.weight * particles.inverse_masses[corner.particle];
    separation += corner.weight *
                  dot(particles.velocities[corner.particle] - sphere.velocity, line.direction);
  }
  if (w.is_zero()) return false;
  const Fix128 speed = removed_speed(separation, step);

  const auto push = [&](Vec3& position, Vec3& velocity, Scaled share) {
    step.computing("position");
    position += share * depth * line.direction;
    step.computing("velocity");
    velocity += share * speed * line.direction;
  };
  for (const Corner& corner : corners) {
    const std::uint32_t i = corner.particle;
    push(particles.positions[i], particles.velocities[i],
         corner.weight * particles.inverse_masses[i] / w);
  }
  push(sphere.position, sphere.velocity, -sphere.inverse_mass / w);
  return true;
}

// The weights of corners b and c at the triangle's point nearest to p, from the region that p lies
// in (Ericson, Real-Time Collision Detection, §5.1.5).
std::array<Scaled, 2> nearest_weights(const Vec3& edge_ab, const Vec3& edge_ac,
                                      const Vec3& a_to_p) {
  const ScaledVec ab = ScaledVec::of(edge_ab);
  const ScaledVec ac = ScaledVec::of(edge_ac);
  const auto along_edges = [&](const Vec3& to_p) {
    const ScaledVec v = ScaledVec::of(to_p);
    return std::pair(dot(ab, v), dot(ac, v));
  };
  const auto share = [](Scaled part, Scaled rest) {
    return part.is_zero() ? part : part / (part + rest);
  };
  const Scaled zero;

  const auto [a_ab, a_ac] = along_edges(a_to_p);
  if (a_ab <= zero && a_ac <= zero) return {};
  const auto [b_ab, b_ac] = along_edges(a_to_p - edge_ab);
  if (b_ab >= zero && b_ac <= b_ab) return {kOne, zero};
  const auto [c_ab, c_ac] = along_edges(a_to_p - edge_ac);
  if (c_ac >= zero && c_ab <= c_ac) return {zero, kOne};

  // The areas opposite each corner; one that is not positive puts p beyond that edge.
  const Scaled area_c = a_ab * b_ac - b_ab * a_ac;
  if (area_c <= zero && a_ab > zero && b_ab <= zero) return {share(a_ab, -b_ab), zero};
  const Scaled area_b = c_ab * a_ac - a_ab * c_ac;
  if (area_b <= zero && a_ac > zero && c_ac <= zero) return {zero, share(a_ac, -c_ac)};
  const Scaled area_a = b_ab * c_ac - c_ab * b_ac;
  if (area_a <= zero && b_ac >= b_ab && c_ab >= c_ac) {
    const Scaled toward_c = share(b_ac - b_ab, c_ab - c_ac);
    return {kOne - toward_c, toward_c};
  }
  // Inside. Only on a triangle squashed to a line can rounding leave an area negative here.
  const auto at_least_zero = [zero](Scaled area) { return std::max(area, zero); };
  return {share(at_least_zero(area_b), at_least_zero(area_a) + at_least_zero(area_c)),
          share(at_least_zero(area_c), at_least_zero(area_a) + at_least_zero(area_b))};
}

}  // namespace

bool touch_particle(const Sphere& sphere, const Particles& particles, std::uint32_t particle,
                    Substep& step) {
  if (particles.inverse_masses[particle].is_zero()) return false;
  step.computing("contact depth");
  const Corner whole{particle, kOne};
  return touch(sphere, particles, {&whole, 1}, particles.positions[particle] - sphere.position,
               step);
}

bool touch_triangle(const Sphere& sphere, const Particles& particles, const Triangle& triangle,
                    Substep& step) {
  const auto is_pinned = [&](std::uint32_t i) { return particles.inverse_masses[i].is_zero(); };
  if (sphere.inverse_mass.is_zero() && std::any_of(triangle.begin(), triangle.end(), is_pinned))
    return false;

  step.computing("contact depth");
  const Vec3& a = particles.positions[triangle[0]];
  const Vec3 ab = particles.positions[triangle[1]] - a;
  const Vec3 ac = particles.positions[triangle[2]] - a;
  const Vec3 a_to_centre = sphere.position - a;
  const auto [b, c] = nearest_weights(ab, ac, a_to_centre);
  const std::array<Corner, 3> corners{
      {{triangle[0], kOne - b - c}, {triangle[1], b}, {triangle[2], c}}};
  return touch(sphere, particles, corners, b * ab + c * ac - a_to_centre, step);
}

}  // namespace hooke::detail
