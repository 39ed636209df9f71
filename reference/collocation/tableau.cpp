#include "collocation/tableau.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <numbers>
#include <utility>

#include "math/precise.hpp"
#include "model/conversion.hpp"

namespace reference {
namespace {

/// The zeros of P_s − P_(s−1) at 2c − 1, by Newton's method from their Chebyshev counterparts.
std::vector<Precise> radau_points(std::size_t stages) {
  const int s = static_cast<int>(stages);
  std::vector<Precise> points;
  for (int i = s - 1; i > 0; --i) {
    Precise x = std::cos(std::numbers::pi * (i + 0.25) / s);
    for (int round = 0; round < 8; ++round) {
      Precise lower = 1;
      Precise upper = x;
      for (int k = 2; k <= s; ++k)
        lower = std::exchange(upper, ((2 * k - 1) * x * upper - (k - 1) * lower) / k);
      x -= (upper - lower) * (1 + x) / (s * (upper + lower));
    }
    points.push_back((1 + x) / 2);
  }
  points.emplace_back(1);
  return points;
}

/// By Gauss–Jordan elimination.
Table<Precise> inverse_of(Table<Precise> rows) {
  const std::size_t n = rows.size();
  for (std::size_t i = 0; i < n; ++i) {
    rows[i].resize(2 * n);
    rows[i][n + i] = 1;
  }
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t i = k + 1; i < n; ++i) {
      if (abs(rows[i][k]) > abs(rows[k][k])) rows[i].swap(rows[k]);
    }
    const Precise pivot = rows[k][k];
    for (Precise& entry : rows[k]) entry /= pivot;
    for (std::size_t i = 0; i < n; ++i) {
      const Precise factor = rows[i][k];
      for (std::size_t j = 0; i != k && j < 2 * n; ++j) rows[i][j] -= factor * rows[k][j];
    }
  }
  for (std::vector<Precise>& row : rows) row.erase(row.begin(), row.begin() + std::ssize(rows));
  return rows;
}

/// What takes values at the nodes to the coefficients of `term(k, θ)`.
Table<Precise> coefficients_of(const std::vector<Precise>& c,
                               Precise (*term)(int, const Precise&)) {
  Table<Precise> values(c.size() + 1);
  for (std::size_t i = 0; i <= c.size(); ++i) {
    for (int k = 0; k <= std::ssize(c); ++k) values[i].push_back(term(k, i == 0 ? 0 : c[i - 1]));
  }
  return inverse_of(values);
}

Tableau<Precise> work_out(std::size_t s) {
  Tableau<Precise> t{.c = radau_points(s), .inverse = Table<Precise>(s, std::vector<Precise>(s))};
  for (std::size_t i = 0; i < s; ++i) {
    Precise product = t.c[i];
    Precise at_start = 1;
    t.inverse[i][i] = 1 / t.c[i];
    for (std::size_t j = 0; j < s; ++j) {
      if (j == i) continue;
      product *= t.c[i] - t.c[j];
      at_start *= t.c[j] / (t.c[j] - t.c[i]);
      t.inverse[i][i] += 1 / (t.c[i] - t.c[j]);
    }
    t.barycentric.push_back(1 / product);
    t.to_start.push_back(at_start);
  }
  for (std::size_t i = 0; i < s; ++i) {
    for (std::size_t j = 0; j < s; ++j) {
      if (j != i) t.inverse[i][j] = t.barycentric[j] / t.barycentric[i] / (t.c[i] - t.c[j]);
    }
  }
  t.a = inverse_of(t.inverse);
  t.powers = coefficients_of(t.c, [](int k, const Precise& x) { return pow(x, k); });
  t.chebyshev =
      coefficients_of(t.c, [](int k, const Precise& x) { return cos(k * acos(2 * x - 1)); });
  return t;
}

using Complex = std::complex<double>;

/// Σ M⁽ᵏ⁾(θ)/μᵏ, for the polynomial M of those coefficients.
Complex sum_of_derivatives(std::vector<double> m, double theta, const Complex& mu) {
  Complex sum;
  for (Complex weight = 1; !m.empty(); weight /= mu, m.pop_back()) {
    for (std::size_t k = 0; k < m.size(); ++k) sum += weight * m[k] * std::pow(theta, k);
    for (std::size_t k = 1; k < m.size(); ++k) m[k - 1] = static_cast<double>(k) * m[k];
  }
  return sum;
}

}  // namespace

// An eigenvector holds the stages of a polynomial u with u(0) = 0 and u′ = μ u at each stage. With
// M = Π (θ − c_i), that is u = Σ M⁽ᵏ⁾/μᵏ. The μ that make u(0) zero are found as Weierstrass did.
Spectrum spectrum_of(std::size_t stages) {
  const std::vector<double>& c = Tableau<double>::of(stages).c;
  std::vector<double> m{1};
  std::vector<Complex> roots;
  for (const double point : c) {
    m.insert(m.begin(), 0);
    for (std::size_t k = 0; k + 1 < m.size(); ++k) m[k] -= point * m[k + 1];
    roots.push_back(std::polar(2.0 * static_cast<double>(stages), 0.4 + 6 * point));
  }
  for (std::size_t round = 0; round < 64 * stages; ++round) {
    Complex& root = roots[round % stages];
    Complex step = sum_of_derivatives(m, 0, root) / m[0] * root;
    for (const Complex& other : roots) step *= &other == &root ? 1 : root / (root - other);
    root -= step;
  }

  Spectrum spectrum{.modes = Table<double>(stages)};
  for (const Complex& root : roots) {
    if (root.imag() < -1e-3) continue;
    const bool is_real = root.imag() < 1e-3;
    spectrum.values.push_back(is_real ? root.real() : root);
    for (std::size_t i = 0; i < stages; ++i) {
      const Complex entry = sum_of_derivatives(m, c[i], root) / sum_of_derivatives(m, 1, root);
      spectrum.modes[i].push_back(entry.real());
      if (!is_real) spectrum.modes[i].push_back(entry.imag());
    }
  }
  spectrum.to_modes =
      Conversion<double, Precise>::of(inverse_of(Conversion<Precise, double>::of(spectrum.modes)));
  return spectrum;
}

template <class Real>
const Tableau<Real>& Tableau<Real>::of(std::size_t stages) {
  static std::array<Tableau, 13> known;
  static std::array<std::once_flag, 13> once;
  std::call_once(once.at(stages), [&] {
    using To = Conversion<Real, Precise>;
    const Tableau<Precise> t = work_out(stages);
    known[stages] = {To::of(t.c),       To::of(t.a),         To::of(t.inverse),
                     To::of(t.powers),  To::of(t.chebyshev), To::of(t.barycentric),
                     To::of(t.to_start)};
  });
  return known[stages];
}

template struct Tableau<float>;
template struct Tableau<double>;
template struct Tableau<long double>;
template struct Tableau<Precise>;

}  // namespace reference
