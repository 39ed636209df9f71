#pragma once

// The faces, edges and depths of a deformable, which its rest shape fixes.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <vector>

#include "contact/bounds.hpp"
#include "contact/threshold.hpp"
#include "laws/element.hpp"
#include "model/model.hpp"

namespace reference {

/// The weights of the foot of `point` on the plane of a triangle.
template <class Real>
std::array<Real, 3> foot_weights(const Vector<Real>& point, const Vector<Real>& a,
                                 const Vector<Real>& b, const Vector<Real>& c) {
  const Vector<Real> product = cross(b - a, c - a);
  const Vector<Real> turned = cross(point - a, product) / squared_norm(product);
  const Real of_b = -dot(turned, c - a);
  const Real of_c = dot(turned, b - a);
  return {1 - of_b - of_c, of_b, of_c};
}

template <class Real>
struct Surface {
  struct Face {
    Triangle corners;
    Real depth{};
  };
  struct Edge {
    std::array<std::uint32_t, 2> ends;
    std::vector<std::uint32_t> faces;
    Real depth{};
  };

  std::optional<Real> size;             ///< none without a tetrahedron
  std::vector<Tetrahedron> tetrahedra;  ///< none if only its particles make contact
  std::vector<Face> faces;
  std::vector<Edge> edges;
  std::vector<bool> is_on_face;  ///< of each particle

  explicit Surface(const Deformable<Real>& body)
      : tetrahedra(body.tetrahedra), is_on_face(body.particles.size()) {
    for (const Tetrahedron& corners : tetrahedra) {
      for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
          const Real half = norm(body.particles[corners[i]].rest_position -
                                 body.particles[corners[j]].rest_position) /
                            2;
          if (!size || half < *size) size = half;
        }
      }
    }
    if (body.contact == ContactMode::particles) tetrahedra.clear();
    if (!size) return;
    find_faces(body.particles);
    measure_depths(body.particles, *size);
    find_edges(*size);
  }

 private:
  void find_faces(const std::vector<Particle<Real>>& particles) {
    // Opposite each corner in turn, and outwards if the volume is positive.
    constexpr std::array<Triangle, 4> kSides{{{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}};
    const auto sorted = [](Triangle corners) {
      std::ranges::sort(corners);
      return corners;
    };
    std::map<Triangle, int> uses;
    for (const Tetrahedron& t : tetrahedra) {
      const bool is_positive = determinant(rest_edges(particles, t)) > 0;
      for (const Triangle& side : kSides) {
        Triangle corners{t[side[0]], t[side[1]], t[side[2]]};
        if (!is_positive) std::swap(corners[1], corners[2]);
        faces.push_back({corners});
        ++uses[sorted(corners)];
      }
    }
    std::erase_if(faces, [&](const Face& face) { return uses[sorted(face.corners)] > 1; });
  }

  /// How far a ray goes to where it leaves through a triangle, if no weight there is under `least`.
  template <class Number>
  static std::optional<Number> exit_distance(const std::array<Vector<Number>, 3>& from,
                                             const std::array<Vector<Number>, 3>& to,
                                             const Number& least) {
    const Vector<Number> start = (from[0] + from[1] + from[2]) / Number(3);
    const Vector<Number> inwards = cross(from[2] - from[0], from[1] - from[0]);
    const Vector<Number> outwards = cross(to[1] - to[0], to[2] - to[0]);
    const Number rate = dot(inwards, outwards);
    if (!(rate > 0)) return std::nullopt;
    const Number t = dot(to[0] - start, outwards) / rate;
    if (!(t > 0)) return std::nullopt;
    for (const Number& weight : foot_weights(start + t * inwards, to[0], to[1], to[2])) {
      if (!(weight >= least)) return std::nullopt;
    }
    return t * norm(inwards);
  }

  void measure_depths(const std::vector<Particle<Real>>& particles, const Real& otherwise) {
    std::vector<std::array<Vector<Real>, 3>> exact(faces.size());
    std::vector<std::array<Vector<double>, 3>> rough(faces.size());
    for (std::size_t f = 0; f < faces.size(); ++f) {
      for (std::size_t i = 0; i < 3; ++i) {
        exact[f][i] = particles[faces[f].corners[i]].rest_position - particles[0].rest_position;
        rough[f][i] = roughly(exact[f][i]);
      }
    }
    for (std::size_t f = 0; f < faces.size(); ++f) {
      std::optional<Real> nearest;
      for (std::size_t g = 0; g < faces.size(); ++g) {
        if (g == f || !exit_distance(rough[f], rough[g], -0x1p-8)) continue;
        const auto distance = exit_distance(exact[f], exact[g], -threshold<Real>(0x1p-20));
        if (distance && (!nearest || *distance < *nearest)) nearest = distance;
      }
      faces[f].depth = nearest ? *nearest / 2 : otherwise;
    }
  }

  void find_edges(const Real& own_size) {
    std::map<std::array<std::uint32_t, 2>, std::vector<std::uint32_t>> faces_of;
    for (std::uint32_t f = 0; f < faces.size(); ++f) {
      for (std::size_t i = 0; i < 3; ++i) {
        const std::uint32_t from = faces[f].corners[i];
        const std::uint32_t to = faces[f].corners[(i + 1) % 3];
        faces_of[{std::min(from, to), std::max(from, to)}].push_back(f);
        is_on_face[from] = true;
      }
    }
    for (const auto& [ends, its_faces] : faces_of) {
      Real depth = own_size / 4;
      for (const std::uint32_t f : its_faces) depth = std::min(depth, faces[f].depth);
      edges.push_back({ends, its_faces, depth});
    }
  }
};

}  // namespace reference
