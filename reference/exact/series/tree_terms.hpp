#pragma once

// The Taylor series of one body and of one joint. The accelerations and the forces of order k are
// found together: each gives what is known of that order without them, and then takes them.

#include <vector>

#include "exact/series/series.hpp"
#include "laws/row_law.hpp"

namespace reference::series {

/// Of a 3 × 3 matrix.
using Columns = std::array<Vec, 3>;

/// Its own frame is taken to be the one that has the world's axes at the start of the step.
struct BodyTerms {
  bool turns = false;
  Columns inertia{};
  Series<Vec> position{};                                              ///< from order 1
  Series<Columns> axes{{{Vec::unit(0), Vec::unit(1), Vec::unit(2)}}};  ///< R
  Series<Vec> spin{};                                                  ///< Ω, in its own frame
  Series<Vec> momentum{};                                              ///< I Ω
  // What is known to act on it, of the order that is being found.
  Vec force;
  Vec torque;

  static Vec times(const Columns& columns, const Vec& v) {
    return v.x * columns[0] + v.y * columns[1] + v.z * columns[2];
  }

  /// A term of a vector that is fixed in it.
  [[nodiscard]] Vec carried(const Vec& at_start, std::size_t n) const {
    return times(axes[n], at_start);
  }

  /// Takes the term of its spin of order n − 1, and what that adds to its axes of order n.
  void add_spin(std::size_t n, const Vec& term) {
    spin[n - 1] = term;
    momentum[n - 1] = times(inertia, term);
    const Vec angle = (1 / static_cast<double>(n)) * term;
    axes[n][0] += {0, angle.z, -angle.y};
    axes[n][1] += {-angle.z, 0, angle.x};
    axes[n][2] += {angle.y, -angle.x, 0};
  }

  /// Sets its pose of order n, from R′ = R [Ω]×, but for what add_spin() adds. The torque of order
  /// n − 2 starts as what (R I Ω)′ takes for the turning of R.
  void foresee(std::size_t n) {
    position[n] = force = torque = {};
    if (!turns) return;
    Columns rates{};
    Vec turned;
    for (std::size_t j = 1; j < n; ++j) {
      const auto& [x, y, z] = axes[j];
      const Vec& omega = spin[n - 1 - j];
      rates[0] += omega.z * y - omega.y * z;
      rates[1] += omega.x * z - omega.z * x;
      rates[2] += omega.y * x - omega.x * y;
      turned += times(axes[j], momentum[n - 1 - j]);
    }
    for (std::size_t c = 0; c < 3; ++c) axes[n][c] = (1 / static_cast<double>(n)) * rates[c];
    torque = -static_cast<double>(n - 1) * turned;
  }
};

/// A hard row, with the vectors A and B of its Coordinate.
struct RowTerms {
  Coordinate coordinate;
  Vec linear{};       ///< of its Jacobian
  double length = 0;  ///< |d|, if it holds that
  Series<double> force{};
  /// A, then B and B × A, as far as it has them. That of a length is d/|d|.
  std::vector<Series<Vec>> vectors;

  explicit RowTerms(Coordinate kind)
      : coordinate(kind),
        vectors(kind == Coordinate::point    ? 0
                : kind == Coordinate::square ? 3
                                             : 1) {}
};

struct JointTerms {
  BodyTerms* a = nullptr;
  BodyTerms* b = nullptr;
  std::vector<RowTerms> rows;
  Vec arm_a;
  Series<Vec> arm{};    ///< of b
  Series<Vec> lever{};  ///< from a's centre to b's anchor, where both feel the force
  Series<Vec> span{};   ///< d
  Series<Vec> force{};  ///< on b

  /// Its geometry of order n > 0, from the bodies' terms.
  void follow(std::size_t n) {
    arm[n] = b->carried(arm[0], n);
    lever[n] = b->position[n] - a->position[n] + arm[n];
    span[n] = lever[n] - a->carried(arm_a, n);
    for (RowTerms& row : rows) {
      if (row.coordinate == Coordinate::point) continue;
      Series<Vec>& of_a = row.vectors[0];
      of_a[n] =
          row.coordinate == Coordinate::length ? span[n] / row.length : a->carried(of_a[0], n);
      if (row.coordinate == Coordinate::square)
        row.vectors[1][n] = b->carried(row.vectors[1][0], n);
    }
  }

  /// A term of a row's coordinate; for a length, of d·d / 2|d|, which is constant whenever that is.
  [[nodiscard]] double coordinate(const RowTerms& row, std::size_t n) const {
    if (row.coordinate == Coordinate::point) return dot(row.linear, span[n]);
    if (row.coordinate == Coordinate::square)
      return product(row.vectors[0], row.vectors[1], n, kDot);
    return product(row.vectors[0], span, n, kDot) / (row.coordinate == Coordinate::length ? 2 : 1);
  }

  /// Adds to the bodies what the rows' forces of lower orders exert at order k.
  void exert_known(std::size_t k) {
    const auto scaled = [](const Vec& v, double share) { return share * v; };
    Vec couple;
    force[k] = {};
    for (RowTerms& row : rows) {
      if (row.coordinate == Coordinate::square) {
        row.vectors[2][k] = product(row.vectors[1], row.vectors[0], k, kCross);
        couple += product(row.vectors[2], row.force, k, scaled, 1);
      } else if (row.coordinate != Coordinate::point) {
        force[k] += product(row.vectors[0], row.force, k, scaled, 1);
      }
    }
    a->force -= force[k];
    b->force += force[k];
    if (a->turns) a->torque -= product(lever, force, k, kCross) + couple;
    if (b->turns) b->torque += product(arm, force, k, kCross) + couple;
  }

  void take_force(RowTerms& row, std::size_t k, double term) {
    row.force[k] = term;
    force[k] += term * row.linear;
  }
};

}  // namespace reference::series
