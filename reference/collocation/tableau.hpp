#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace reference {

/// A small dense matrix, by rows.
template <class Real>
using Table = std::vector<std::vector<Real>>;

/// Radau IIA with s stages. A polynomial of degree s on [0, 1] is given by its values at the s + 1
/// *nodes*: 0, and then each stage's c.
template <class Real>
struct Tableau {
  std::vector<Real> c;
  Table<Real> a;
  Table<Real> inverse;    ///< A⁻¹: the slopes at the stages, from the rises since 0
  Table<Real> powers;     ///< the coefficients of 1, θ, θ², …, from the values at the nodes
  Table<Real> chebyshev;  ///< those of Chebyshev's polynomials on [0, 1], likewise
  std::vector<Real> barycentric;  ///< 1 / Π (c_i − c_j), over the other nodes
  std::vector<Real> to_start;  ///< the value at 0 of a polynomial of degree s − 1, from the stages

  /// `stages` is from 1 to 12. Each tableau is worked out once, at 50 digits.
  static const Tableau& of(std::size_t stages);

  /// What each stage's rise since 0 counts for at θ.
  [[nodiscard]] std::vector<Real> weights_at(const Real& theta) const {
    std::vector<Real> weights = barycentric;
    for (std::size_t i = 0; i < c.size(); ++i) {
      weights[i] *= theta;
      for (std::size_t j = 0; j < c.size(); ++j) {
        if (j != i) weights[i] *= theta - c[j];
      }
    }
    return weights;
  }
};

/// A⁻¹ = T Λ T⁻¹, where Λ has a block for each real eigenvalue, and [α β; −β α] for each α ± iβ.
struct Spectrum {
  std::vector<std::complex<double>> values;  ///< one of each pair
  Table<double> modes;                       ///< T
  Table<double> to_modes;                    ///< T⁻¹
};

Spectrum spectrum_of(std::size_t stages);

}  // namespace reference
