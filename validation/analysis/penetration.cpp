#include "analysis/penetration.hpp"

#include <cmath>
#include <numbers>

#include "analysis/strain.hpp"
#include "laws/distance_field.hpp"
#include "methods/sphere_contact.hpp"
#include "solvers/reference_model.hpp"

namespace validation {
namespace {

using ContactPoint = reference::Vector<double>;

struct Sphere {
  std::size_t body;
  double radius;
};

struct Skin {
  std::vector<std::size_t> unpinned;
  std::vector<Triangle> triangles;
};

ContactPoint point_of(const PreciseVector& v) {
  const auto [x, y, z] = rounded(v);
  return {x, y, z};
}

std::vector<ContactPoint> points_of(const std::vector<ParticleState>& particles) {
  std::vector<ContactPoint> points;
  points.reserve(particles.size());
  for (const ParticleState& particle : particles) points.push_back(point_of(particle.position));
  return points;
}

// As seen from the origin (Van Oosterom and Strackee 1983, eq. 8).
double solid_angle(const ContactPoint& a, const ContactPoint& b, const ContactPoint& c) {
  return 2 * std::atan2(dot(a, cross(b, c)), norm(a) * norm(b) * norm(c) + dot(a, b) * norm(c) +
                                                 dot(b, c) * norm(a) + dot(c, a) * norm(b));
}

// Negative inside, from where a closed surface fills the whole solid angle of 4π.
double distance_to_surface(const Skin& skin, const std::vector<ContactPoint>& points,
                           const ContactPoint& from) {
  double distance = HUGE_VAL;
  double angle = 0;
  for (const Triangle& triangle : skin.triangles) {
    const ContactPoint a = points[triangle[0]] - from;
    const ContactPoint b = points[triangle[1]] - from;
    const ContactPoint c = points[triangle[2]] - from;
    const std::array<double, 3> weights = reference::nearest_weights(a, b, c);
    distance = std::min(distance, norm(weights[0] * a + weights[1] * b + weights[2] * c));
    angle += solid_angle(a, b, c);
  }
  return std::abs(angle) > 2 * std::numbers::pi ? -distance : distance;
}

// The deepest of `depth(skin, points, other)`, over the deformables and the others.
template <class Other, class Depth>
Overlap deepest(const std::vector<Skin>& skins, const Frame& frame,
                const std::vector<Other>& others, const Depth& depth) {
  Overlap worst;
  for (std::size_t d = 0; d < skins.size() && !others.empty(); ++d) {
    const std::vector<ContactPoint> points = points_of(frame.particles[d]);
    for (std::size_t i = 0; i < others.size(); ++i) {
      const double found = depth(skins[d], points, others[i]);
      if (found > worst.depth) worst = {found, d, i};
    }
  }
  return worst;
}

template <class Depth>
double deepest_particle(const Skin& skin, const std::vector<ContactPoint>& points,
                        const Depth& depth) {
  double worst = 0;
  for (const std::size_t i : skin.unpinned) worst = std::max(worst, depth(points[i]));
  return worst;
}

}  // namespace

struct Penetration::Shapes {
  std::vector<Skin> skins;
  std::vector<Sphere> spheres;
  std::vector<reference::Collider<double>> colliders;

  template <class Depth>
  [[nodiscard]] Overlap deepest_sphere(const Frame& frame, const Depth& depth) const {
    Overlap worst = deepest(skins, frame, spheres, depth);
    if (worst.depth > 0) worst.other = spheres[worst.other].body;
    return worst;
  }
};

Penetration::Penetration(const Scene& scene) {
  Shapes shapes{
      .colliders =
          to_model<double>({.solver = scene.solver, .colliders = scene.colliders}).colliders};
  for (reference::Collider<double>& collider : shapes.colliders) {
    collider.orientation = normalised(collider.orientation);
    if (collider.shape == reference::Shape::plane) collider.normal = normalised(collider.normal);
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    if (const std::optional<Number>& radius = scene.bodies[i].radius)
      shapes.spheres.push_back({i, radius->to_double()});
  }
  for (const Deformable& body : scene.deformables) {
    Skin& skin = shapes.skins.emplace_back();
    if (!shapes.spheres.empty()) skin.triangles = surface_of(body.mesh);
    for (std::size_t i = 0; i < body.mesh.nodes.size(); ++i) {
      if (body.pins.empty() || start_of(body, i).pin == nullptr) skin.unpinned.push_back(i);
    }
  }
  shapes_ = std::make_unique<const Shapes>(std::move(shapes));
}

Penetration::~Penetration() = default;

Overlap Penetration::particles_in_colliders(const Frame& frame) const {
  return deepest(
      shapes_->skins, frame, shapes_->colliders,
      [](const Skin& skin, const std::vector<ContactPoint>& points, const auto& collider) {
        return deepest_particle(skin, points, [&](const ContactPoint& at) {
          const ContactPoint local = rotate_back(collider.orientation, at - collider.position);
          return -distance_to(collider, local).distance;
        });
      });
}

Overlap Penetration::particles_in_spheres(const Frame& frame) const {
  return shapes_->deepest_sphere(
      frame, [&](const Skin& skin, const std::vector<ContactPoint>& points, const Sphere& sphere) {
        const ContactPoint centre = point_of(frame.bodies[sphere.body].position);
        return deepest_particle(skin, points, [&](const ContactPoint& at) {
          return sphere.radius - norm(at - centre);
        });
      });
}

Overlap Penetration::spheres_in_surfaces(const Frame& frame) const {
  return shapes_->deepest_sphere(
      frame, [&](const Skin& skin, const std::vector<ContactPoint>& points, const Sphere& sphere) {
        const ContactPoint centre = point_of(frame.bodies[sphere.body].position);
        return sphere.radius - distance_to_surface(skin, points, centre);
      });
}

}  // namespace validation
