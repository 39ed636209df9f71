#pragma once

#include <array>
#include <utility>
#include <vector>

#include "exact/statics/nodes.hpp"

namespace reference::statics {

/// A triangle under a pressure that follows it. Node a feels −p ∫ N_a x_ξ × x_η dξ dη.
struct PressedFace {
  /// The corners, wound outwards, and then any middles of the edges 01, 12 and 20.
  std::vector<std::uint32_t> nodes;
  std::array<Vector<double>, 2> rest_edges;  ///< from the first corner
  double pressure = 0;

  void add_forces(const Field& displacements, Field& forces) const {
    for_each_point(displacements, [&](const Point& at) {
      for (std::size_t a = 0; a < nodes.size(); ++a)
        forces[nodes[a]] -= at.weight * at.shape[a][0] * cross(at.along[0], at.along[1]);
    });
  }

  /// Calls `add(a, b, −∂f_a/∂u_b)`.
  void for_each_stiffness(const Field& displacements, const auto& add) const {
    for_each_point(displacements, [&](const Point& at) {
      for (std::size_t b = 0; b < nodes.size(); ++b) {
        const auto turning =
            Matrix<double>::skew(at.shape[b][2] * at.along[0] - at.shape[b][1] * at.along[1]);
        for (std::size_t a = 0; a < nodes.size(); ++a)
          add(nodes[a], nodes[b], at.weight * at.shape[a][0] * turning);
      }
    });
  }

 private:
  struct Point {
    double weight;                        // times the pressure
    std::array<Vector<double>, 6> shape;  // N, N_ξ and N_η of each node
    std::array<Vector<double>, 2> along;  // x_ξ and x_η
  };

  [[nodiscard]] Point point(const Field& displacements, double weight, double xi,
                            double eta) const {
    Point at{
        weight * pressure / 2, {{{1 - xi - eta, -1, -1}, {xi, 1, 0}, {eta, 0, 1}}}, rest_edges};
    if (nodes.size() == 6) {
      const auto product = [](const Vector<double>& f, const Vector<double>& g) {
        return Vector<double>{f.x * g.x, f.y * g.x + f.x * g.y, f.z * g.x + f.x * g.z};
      };
      for (std::size_t a = 0; a < 3; ++a)
        at.shape[3 + a] = 4 * product(at.shape[a], at.shape[(a + 1) % 3]);
      for (std::size_t a = 0; a < 3; ++a)
        at.shape[a] = 2 * product(at.shape[a], at.shape[a]) - at.shape[a];
    }
    for (std::size_t a = 1; a < nodes.size(); ++a) {
      const Vector<double> moved = displacements[nodes[a]] - displacements[nodes[0]];
      for (std::size_t axis = 0; axis < 2; ++axis) at.along[axis] += at.shape[a][1 + axis] * moved;
    }
    return at;
  }

  // Each rule is exact: the centroid for three nodes, and for six Dunavant's (1985) of degree 4.
  void for_each_point(const Field& displacements, const auto& visit) const {
    if (nodes.size() == 3) return visit(point(displacements, 1, 1.0 / 3, 1.0 / 3));
    for (const auto& [weight, near] : {std::pair{0.22338158967801147, 0.44594849091596489},
                                       {0.10995174365532187, 0.091576213509770743}}) {
      visit(point(displacements, weight, near, near));
      visit(point(displacements, weight, 1 - 2 * near, near));
      visit(point(displacements, weight, near, 1 - 2 * near));
    }
  }
};

}  // namespace reference::statics
