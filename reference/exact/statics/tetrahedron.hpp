#pragma once

// The material of laws/element.hpp in terms of H = F − I, so that a small strain keeps its digits,
// and the shape functions of tetrahedra with four and with ten nodes.

#include <array>
#include <cmath>
#include <optional>

#include "exact/statics/statics.hpp"
#include "laws/element.hpp"

namespace reference::statics {

/// The corners that nodes 4 to 9 lie between.
inline constexpr std::array<std::array<std::size_t, 2>, 6> kEdges{
    {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}}};

using Gradients = std::array<Vector<double>, 10>;

struct Interpolation {
  ElementKind kind;

  [[nodiscard]] bool is_linear() const { return kind == ElementKind::linear; }
  [[nodiscard]] std::size_t nodes() const { return is_linear() ? 4 : 10; }
  /// Of equal weight. Gauss's four are exact for the stiffness at rest.
  [[nodiscard]] std::size_t points() const { return is_linear() ? 1 : 4; }

  /// With the corners' own functions L_a, N_a = L_a (2 L_a − 1) and N_ab = 4 L_a L_b.
  [[nodiscard]] Gradients gradients(const std::array<Vector<double>, 4>& g,
                                    std::size_t point) const {
    if (is_linear()) return {g[0], g[1], g[2], g[3]};
    const double far = (5 - std::sqrt(5.0)) / 20;
    const auto share = [&](std::size_t a) { return a == point ? 1 - 3 * far : far; };
    Gradients result;
    for (std::size_t a = 0; a < 4; ++a) result[a] = (4 * share(a) - 1) * g[a];
    for (std::size_t edge = 0; edge < kEdges.size(); ++edge) {
      const auto [a, b] = kEdges[edge];
      result[4 + edge] = 4 * share(a) * g[b] + 4 * share(b) * g[a];
    }
    return result;
  }

  /// ∫ N_a N_b dV / V for ten nodes, which depends only on how many corners the two share.
  static double consistent_mass(std::size_t a, std::size_t b) {
    if (a > b) std::swap(a, b);
    if (b < 4) return (a == b ? 6 : 1) / 420.0;
    const auto touches = [&](std::size_t corner) {
      return corner == kEdges[b - 4][0] || corner == kEdges[b - 4][1];
    };
    if (a < 4) return (touches(a) ? -4 : -6) / 420.0;
    return (8 << (int{touches(kEdges[a - 4][0])} + int{touches(kEdges[a - 4][1])})) / 420.0;
  }
};

inline double trace(const Matrix<double>& a) { return a.x.x + a.y.y + a.z.z; }
/// A : B
inline double contracted(const Matrix<double>& a, const Matrix<double>& b) {
  return dot(a.x, b.x) + dot(a.y, b.y) + dot(a.z, b.z);
}

/// The deformation at a point. J = 1 + tr H + tr cof H + det H, and
/// cof F = (1 + tr H) I − Hᵀ + cof H.
struct Strain {
  Matrix<double> h;
  /// cof F − I + Hᵀ
  Matrix<double> shared = trace(h) * Matrix<double>::identity() + cofactors(h);
  Matrix<double> cofactor = Matrix<double>::identity() + (shared + -1.0 * transposed(h));
  double higher_swell = trace(cofactors(h)) + determinant(h);
  double swell = trace(h) + higher_swell;  ///< J − 1

  /// Ψ
  [[nodiscard]] double energy(const Material<double>& material) const {
    return material.mu * (contracted(h, h) / 2 - higher_swell) +
           material.lambda * swell * swell / 2;
  }

  /// P = μ (F − cof F) + λ' (J − 1) cof F
  [[nodiscard]] Matrix<double> stress(const Material<double>& material) const {
    return material.mu * (h + transposed(h) + -1.0 * shared) + material.lambda * swell * cofactor;
  }
};

/// A step that turns an element also stretches it, to second order. A stiff material answers with a
/// false stress, far above the true one, which would spoil the next tangent. So the tangent takes
/// the stress that the step foresaw (Magisano, Leonetti and Garcea 2017).
struct ForeseenStress {
  double pressure = 0;                   ///< λ' (J − 1)
  std::optional<Matrix<double>> second;  ///< S = F⁻¹ P
};

/// ∂P/∂F at a point.
class Tangent {
 public:
  Tangent(const Strain& strain, const Material<double>& material, const ForeseenStress& foreseen)
      : strain_(strain), material_(material), pressure_(foreseen.pressure) {
    if (!is_invertible()) return;
    own_ = inverse() * (strain.stress(material) +
                        (pressure_ - material.lambda * strain.swell) * strain.cofactor);
    if (foreseen.second) excess_ = *foreseen.second + -1.0 * own_;
  }

  /// ∂(P g_a)/∂u_b
  [[nodiscard]] Matrix<double> operator()(const Vector<double>& a, const Vector<double>& b) const {
    const Vector<double> normal = cross(a, b);
    const double along = material_.mu * dot(a, b) + dot(a, excess_ * b);
    return along * Matrix<double>::identity() +
           Matrix<double>::outer(material_.lambda * (strain_.cofactor * a), strain_.cofactor * b) +
           Matrix<double>::skew((material_.mu - pressure_) * (normal + strain_.h * normal));
  }

  /// To first order in a change of F.
  [[nodiscard]] ForeseenStress after(const Matrix<double>& change) const {
    const double swelling = material_.lambda * contracted(strain_.cofactor, change);
    ForeseenStress next{material_.lambda * strain_.swell + swelling};
    if (!is_invertible()) return next;
    const Matrix<double> f = Matrix<double>::identity() + strain_.h;
    const Matrix<double> cofactor_change{cross(change.y, f.z) + cross(f.y, change.z),
                                         cross(change.z, f.x) + cross(f.z, change.x),
                                         cross(change.x, f.y) + cross(f.x, change.y)};
    next.second = inverse() *
                  (strain_.stress(material_) + material_.mu * change + swelling * strain_.cofactor +
                   (pressure_ - material_.mu) * cofactor_change + -1.0 * (change * own_));
    return next;
  }

 private:
  [[nodiscard]] bool is_invertible() const { return strain_.swell > -0.75; }
  [[nodiscard]] Matrix<double> inverse() const {
    return 1 / (1 + strain_.swell) * transposed(strain_.cofactor);
  }

  Strain strain_;
  Material<double> material_;
  double pressure_;
  Matrix<double> own_;     // S, at this strain and that pressure
  Matrix<double> excess_;  // of the foreseen S over that
};

}  // namespace reference::statics
