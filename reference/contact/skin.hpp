#pragma once

// The vertices, edges and faces of a deformable or a box, where they are at present.

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "contact/bounds.hpp"
#include "contact/solid.hpp"
#include "contact/surface.hpp"

namespace reference {

template <class Real>
struct Skin {
  /// What a vertex, an edge and a face have in common.
  struct Feature {
    std::uint32_t index = 0;
    std::vector<std::uint32_t> corners;  ///< in `points`
    Vector<Real> velocity;
    Real reach{};
    std::optional<Real> depth;
    Bounds bounds;                      ///< of all that it could touch from
    std::vector<Vector<Real>> normals;  ///< of its faces, or of itself
    /// The directions in which a vertex's edges, or an edge's faces, leave it.
    std::vector<Vector<Real>> leaving;
  };

  std::vector<Vector<Real>> points;
  std::vector<Feature> particles;  ///< or a box's corners
  std::vector<Feature> edges;      ///< those that have not collapsed
  std::vector<Feature> faces;      ///< likewise; a box lists none
  Bounds bounds;                   ///< of its particles
  const Surface<Real>* surface = nullptr;

  /// A deformable whose particles are the movers from `first` on.
  Skin(const Surface<Real>& shape, std::size_t first, const std::vector<Pose<Real>>& poses,
       const Twists<Real>& velocities, const std::vector<Real>& reaches)
      : surface(&shape) {
    for (std::uint32_t i = 0; i < shape.is_on_face.size(); ++i) {
      points.push_back(poses[first + i].position);
      particles.push_back({i, {i}, velocities[first + i].linear, reaches[first + i]});
    }
    const Real size = shape.size.value_or(Real(0));
    std::vector<std::optional<Vector<Real>>> normals(shape.faces.size());
    for (std::uint32_t f = 0; f < shape.faces.size(); ++f) {
      const auto [i, j, k] = shape.faces[f].corners;
      const Vector<Real> product = cross(points[j] - points[i], points[k] - points[i]);
      const Real twice_area = norm(product);
      if (!(twice_area >= Real(0x1p-19) * square(size))) continue;
      const Vector<Real>& normal = normals[f].emplace(product / twice_area);
      faces.push_back(feature_of(f, {i, j, k}, shape.faces[f].depth));
      faces.back().normals = {normal};
      for (const std::uint32_t corner : {i, j, k}) particles[corner].normals.push_back(normal);
    }
    for (std::uint32_t e = 0; e < shape.edges.size(); ++e) {
      const auto [i, j] = shape.edges[e].ends;
      const Real length = norm(points[j] - points[i]);
      if (!(length >= size / 1024)) continue;
      const Vector<Real> along = (points[j] - points[i]) / length;
      particles[i].leaving.push_back(along);
      particles[j].leaving.push_back(-along);
      Feature& edge = edges.emplace_back(feature_of(e, {i, j}, shape.edges[e].depth));
      for (const std::uint32_t f : shape.edges[e].faces) {
        const std::optional<Vector<Real>>& normal = normals[f];
        if (!normal) continue;
        const auto [p, q, r] = shape.faces[f].corners;
        const bool runs_forwards = (p == i && q == j) || (q == i && r == j) || (r == i && p == j);
        edge.normals.push_back(*normal);
        edge.leaving.push_back(runs_forwards ? cross(*normal, along) : cross(along, *normal));
      }
    }
    bound_features();
  }

  Skin(const Solid<Real>& box, const Vector<Real>& velocity, const Real& reach) {
    const auto add_side = [&](Feature& feature, std::uint32_t corner, std::size_t axis) {
      const Vector<Real> normal = corner >> axis & 1 ? box.axes[axis] : -box.axes[axis];
      feature.normals.push_back(normal);
      feature.leaving.push_back(-normal);
    };
    for (std::uint32_t k = 0; k < 8; ++k) {
      points.push_back(box.point(k));
      particles.push_back({k, {k}, velocity, reach});
      for (std::size_t axis = 0; axis < 3; ++axis) add_side(particles.back(), k, axis);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::uint32_t k = 0; k < 8; ++k) {
        if (k >> axis & 1) continue;
        edges.push_back(
            {static_cast<std::uint32_t>(edges.size()), {k, k | 1U << axis}, velocity, reach});
        add_side(edges.back(), k, (axis + 1) % 3);
        add_side(edges.back(), k, (axis + 2) % 3);
      }
    }
    bound_features();
  }

  [[nodiscard]] const Vector<Real>& point(const Feature& feature, std::size_t i = 0) const {
    return points[feature.corners[i]];
  }

  [[nodiscard]] bool is_vertex(const Feature& particle) const {
    return !surface || surface->faces.empty() || surface->is_on_face[particle.index];
  }

  static bool vertex_faces(const Feature& vertex, const Vector<Real>& d) {
    return std::ranges::any_of(vertex.normals, [&](auto& n) { return 2 * dot(n, d) > 1; }) ||
           std::ranges::all_of(vertex.leaving, [&](auto& t) { return 64 * dot(t, d) <= 1; });
  }

  static bool edge_faces(const Feature& edge, const Vector<Real>& d) {
    Vector<Real> sum;
    for (const Vector<Real>& normal : edge.normals) sum += normal;
    return dot(sum, d) > 0 &&
           std::ranges::all_of(edge.leaving, [&](auto& t) { return 4 * dot(t, d) <= 1; });
  }

  /// Of a deformable's face, and a point at that height above it.
  [[nodiscard]] bool is_too_far_behind(const Feature& face, const Vector<Real>& x,
                                       const Real& height) const {
    if (-height > face.depth.value_or(Real(0))) return true;
    return -16 * height > surface->size.value_or(Real(0)) && !contains(x);
  }

  [[nodiscard]] bool contains(const Vector<Real>& x) const {
    if (!bounds.meets({roughly(x), roughly(x)})) return false;
    return std::ranges::any_of(surface->tetrahedra, [&](const Tetrahedron& t) {
      Bounds near;
      for (const std::uint32_t i : t) near.add(particles[i].bounds);
      if (!near.meets({roughly(x), roughly(x)})) return false;
      const Vector<Real>& origin = points[t[0]];
      const Matrix<Real> sides{points[t[1]] - origin, points[t[2]] - origin, points[t[3]] - origin};
      const Vector<Real> w = cofactors(sides) * (x - origin) / determinant(sides);
      const Real least = -threshold<Real>(0x1p-20);
      return w.x >= least && w.y >= least && w.z >= least && 1 - w.x - w.y - w.z >= least;
    });
  }

 private:
  [[nodiscard]] Feature feature_of(std::uint32_t index, const std::vector<std::uint32_t>& corners,
                                   const Real& depth) const {
    Feature feature{.index = index, .corners = corners, .depth = depth};
    for (const std::uint32_t i : feature.corners) {
      feature.velocity += particles[i].velocity;
      feature.reach = std::max(feature.reach, particles[i].reach);
    }
    feature.velocity = feature.velocity / Real(feature.corners.size());
    return feature;
  }

  /// A foot with weights down to −1/16 lies outside its face by at most 1/8 of the face's extent.
  void bound_features() {
    for (std::vector<Feature>* features : {&particles, &edges, &faces}) {
      for (Feature& feature : *features) {
        Bounds own;
        for (const std::uint32_t i : feature.corners) own.add(roughly(points[i]));
        feature.bounds =
            own.widened<Real>(static_cast<double>(feature.reach + feature.depth.value_or(Real(0))) +
                              (features == &faces ? own.longest_side() / 8 : 0));
      }
    }
    for (const Feature& particle : particles) bounds.add(particle.bounds);
  }
};

}  // namespace reference
