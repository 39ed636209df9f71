#pragma once

// A tetrahedron of stable Neo-Hookean material (Smith, de Goes and Kim 2018, less the logarithm):
//   Ψ = ½ μ (|F|² − 3) − μ (J − 1) + ½ λ' (J − 1)²,   J = det F,   λ' = λ + μ

#include <array>
#include <vector>

#include "math/matrix.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace reference {

/// A particle in motion.
template <class Real>
struct Node : ParticleState<Real> {
  Real mass{};
  Real inverse_mass{};  ///< 0 if pinned
  bool pinned = false;
};

template <class Real>
struct Material {
  Real mu;
  Real lambda;  ///< λ'

  static Material of(const Real& youngs_modulus, const Real& poisson_ratio) {
    const Real shear = youngs_modulus / (2 * (1 + poisson_ratio));
    return {.mu = shear, .lambda = shear / (1 - 2 * poisson_ratio)};
  }
};

/// The edges from a tetrahedron's first corner in the rest shape, as rows.
template <class Real>
Matrix<Real> rest_edges(const std::vector<Particle<Real>>& particles, const Tetrahedron& corners) {
  const auto edge = [&](std::size_t a) {
    return particles[corners[a]].rest_position - particles[corners[0]].rest_position;
  };
  return {edge(1), edge(2), edge(3)};
}

template <class Real>
struct Element {
  Tetrahedron corners;
  Material<Real> material;
  Real volume;                            ///< V, at rest
  std::array<Vector<Real>, 4> gradients;  ///< g_a, of the rest shape functions
  Real damping;                           ///< β

  Element(const Deformable<Real>& body, const Tetrahedron& tetrahedron)
      : corners(tetrahedron),
        material(Material<Real>::of(body.youngs_modulus, body.poisson_ratio)),
        damping(body.stiffness_damping) {
    const Matrix<Real> edges = rest_edges(body.particles, corners);
    const Real six_volumes = determinant(edges);
    const Matrix<Real> inverse = 1 / six_volumes * cofactors(edges);
    volume = abs(six_volumes) / 6;
    gradients = {-(inverse.x + inverse.y + inverse.z), inverse.x, inverse.y, inverse.z};
  }

  /// F = Σ x_a g_aᵀ
  [[nodiscard]] Matrix<Real> deformation(const std::vector<Node<Real>>& nodes) const {
    return gradient_of(&Node<Real>::position, nodes);
  }

  [[nodiscard]] Matrix<Real> gradient_of(Vector<Real> ParticleState<Real>::*field,
                                         const std::vector<Node<Real>>& nodes) const {
    const auto term = [&](std::size_t a) {
      return Matrix<Real>::outer(nodes[corners[a]].*field - nodes[corners[0]].*field, gradients[a]);
    };
    return term(1) + term(2) + term(3);
  }

  /// V F S, with S = β (2 μ Ė + λ (tr Ė) I) and 2 Ė = FᵀḞ + ḞᵀF. It acts as V P does.
  [[nodiscard]] Matrix<Real> weighted_viscous_stress(const Matrix<Real>& f,
                                                     const Matrix<Real>& f_rate) const {
    const Matrix<Real> half = transposed(f) * f_rate;
    const Real swelling = (material.lambda - material.mu) * (half.x.x + half.y.y + half.z.z);
    return damping * volume * (f * (material.mu * (half + transposed(half))) + swelling * f);
  }

  void add_damping_forces(const std::vector<Node<Real>>& nodes,
                          std::vector<Vector<Real>>& forces) const {
    if (damping == 0) return;
    const Matrix<Real> stress =
        weighted_viscous_stress(deformation(nodes), gradient_of(&Node<Real>::velocity, nodes));
    for (std::size_t a = 0; a < 4; ++a) forces[corners[a]] -= stress * gradients[a];
  }

  /// V P, with P = μ F + (λ' (J − 1) − μ) cof F. The force on corner a is −V P g_a.
  [[nodiscard]] Matrix<Real> weighted_stress(const Matrix<Real>& f,
                                             const Matrix<Real>& cofactor) const {
    const Real j = dot(f.x, cofactor.x);
    return volume * material.mu * f + volume * (material.lambda * (j - 1) - material.mu) * cofactor;
  }

  /// V Ψ
  [[nodiscard]] Real stored_energy(const std::vector<Node<Real>>& nodes) const {
    const Matrix<Real> f = deformation(nodes);
    const Real stretch = squared_norm(f.x) + squared_norm(f.y) + squared_norm(f.z) - 3;
    const Real swell = determinant(f) - 1;
    return volume * (material.mu * (stretch / 2 - swell) + material.lambda * square(swell) / 2);
  }

  void add_forces(const std::vector<Node<Real>>& nodes, std::vector<Vector<Real>>& forces) const {
    const Matrix<Real> f = deformation(nodes);
    const Matrix<Real> stress = weighted_stress(f, cofactors(f));
    for (std::size_t a = 0; a < 4; ++a) forces[corners[a]] -= stress * gradients[a];
  }

  /// V Σ w_a |g_a|²: times a modulus, a squared frequency.
  [[nodiscard]] Real mobility(const std::vector<Node<Real>>& nodes) const {
    Real sum = 0;
    for (std::size_t a = 0; a < 4; ++a) {
      sum += nodes[corners[a]].inverse_mass * squared_norm(gradients[a]);
    }
    return volume * sum;
  }
};

/// A linearly implicit step of one element, exact in the volume term and bounded in the shear:
///   f_a = V P g_a     b_a = cof F g_a     s = h² / (1 + 2 h² μ V Σ w_a |g_a|²)
///   q = s λ' V (Σ w_a b_a·f_a) / (1 + s λ' V Σ w_a |b_a|²)
///   Δv_a = −(s/h) w_a (f_a − q b_a)       Δx_a = h Δv_a
template <class Real>
class ElementStep {
 public:
  ElementStep(const Element<Real>& element, const std::vector<Node<Real>>& nodes, const Real& h)
      : element_(element),
        s_over_h_(h / (1 + 2 * h * h * element.material.mu * element.mobility(nodes))),
        bulk_(s_over_h_ * h * element.material.lambda * element.volume) {}

  /// What falls on a pinned corner is added to `on_pinned`, as a force.
  void solve(std::vector<Node<Real>>& nodes, const Real& h,
             std::vector<Vector<Real>>& on_pinned) const {
    const Matrix<Real> deformation = element_.deformation(nodes);
    const Matrix<Real> cofactor = cofactors(deformation);
    const Matrix<Real> stress = element_.weighted_stress(deformation, cofactor);

    std::array<Vector<Real>, 4> f;
    std::array<Vector<Real>, 4> b;
    Real coupling = 0;
    Real inverse_mass = 0;
    for (std::size_t a = 0; a < 4; ++a) {
      const Real& w = nodes[element_.corners[a]].inverse_mass;
      f[a] = stress * element_.gradients[a];
      b[a] = cofactor * element_.gradients[a];
      coupling += w * dot(b[a], f[a]);
      inverse_mass += w * squared_norm(b[a]);
    }
    const Real q = bulk_ * coupling / (1 + bulk_ * inverse_mass);

    for (std::size_t a = 0; a < 4; ++a) push(a, s_over_h_, f[a] - q * b[a], nodes, h, on_pinned);
  }

  /// Δv_a = −r w_a V F S g_a, with r = h / (1 + h β V (2μ + 3λ) |F|² Σ w_a |g_a|²)
  void damp(std::vector<Node<Real>>& nodes, const Real& h,
            std::vector<Vector<Real>>& on_pinned) const {
    if (element_.damping == 0) return;
    const Matrix<Real> f = element_.deformation(nodes);
    const Matrix<Real> stress =
        element_.weighted_viscous_stress(f, element_.gradient_of(&Node<Real>::velocity, nodes));
    const Real modulus = 3 * element_.material.lambda - element_.material.mu;
    const Real stretch = squared_norm(f.x) + squared_norm(f.y) + squared_norm(f.z);
    const Real r = h / (1 + h * element_.damping * modulus * stretch * element_.mobility(nodes));
    for (std::size_t a = 0; a < 4; ++a)
      push(a, r, stress * element_.gradients[a], nodes, h, on_pinned);
  }

 private:
  /// Gives corner a the impulse −time · pull.
  void push(std::size_t a, const Real& time, const Vector<Real>& pull,
            std::vector<Node<Real>>& nodes, const Real& h,
            std::vector<Vector<Real>>& on_pinned) const {
    Node<Real>& node = nodes[element_.corners[a]];
    if (node.pinned) {
      on_pinned[element_.corners[a]] -= time / h * pull;
      return;
    }
    const Vector<Real> change = -time * node.inverse_mass * pull;
    node.velocity += change;
    node.position += h * change;
  }

  Element<Real> element_;
  Real s_over_h_;
  Real bulk_;  ///< s λ' V
};

}  // namespace reference
