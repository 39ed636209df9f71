#pragma once

#include "math/vector.hpp"

namespace reference {

/// A 3×3 matrix, by rows.
template <class Real>
struct Matrix {
  Vector<Real> x;
  Vector<Real> y;
  Vector<Real> z;

  static Matrix diagonal(const Vector<Real>& d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
  static Matrix identity() { return diagonal({1, 1, 1}); }
  /// a bᵀ
  static Matrix outer(const Vector<Real>& a, const Vector<Real>& b) {
    return {a.x * b, a.y * b, a.z * b};
  }
  /// [a]×, which takes b to a × b.
  static Matrix skew(const Vector<Real>& a) {
    return {{0, -a.z, a.y}, {a.z, 0, -a.x}, {-a.y, a.x, 0}};
  }
  /// The matrix of a symmetric linear map.
  template <class Map>
  static Matrix of_symmetric(const Map& map) {
    return {map(Vector<Real>::unit(0)), map(Vector<Real>::unit(1)), map(Vector<Real>::unit(2))};
  }

  friend Matrix operator+(const Matrix& a, const Matrix& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend Matrix operator*(const Real& s, const Matrix& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Vector<Real> operator*(const Matrix& a, const Vector<Real>& v) {
    return {dot(a.x, v), dot(a.y, v), dot(a.z, v)};
  }
  friend Matrix transposed(const Matrix& a) {
    return {{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
  }
  friend Matrix operator*(const Matrix& a, const Matrix& b) {
    const Matrix columns = transposed(b);
    return {columns * a.x, columns * a.y, columns * a.z};
  }
  friend Real determinant(const Matrix& a) { return dot(a.x, cross(a.y, a.z)); }
  /// det A · A⁻ᵀ
  friend Matrix cofactors(const Matrix& a) {
    return {cross(a.y, a.z), cross(a.z, a.x), cross(a.x, a.y)};
  }

  /// A⁻¹ b by Gaussian elimination. A's symmetric part must be positive definite: then no pivot
  /// is zero.
  friend Vector<Real> solve(Matrix a, Vector<Real> b) {
    const auto eliminate = [](const Real& factor, const Vector<Real>& pivot_row,
                              const Real& pivot_value, Vector<Real>& row, Real& value) {
      row -= factor * pivot_row;
      value -= factor * pivot_value;
    };
    eliminate(a.y.x / a.x.x, a.x, b.x, a.y, b.y);
    eliminate(a.z.x / a.x.x, a.x, b.x, a.z, b.z);
    eliminate(a.z.y / a.y.y, a.y, b.y, a.z, b.z);
    b.z = b.z / a.z.z;
    b.y = (b.y - a.y.z * b.z) / a.y.y;
    b.x = (b.x - a.x.y * b.y - a.x.z * b.z) / a.x.x;
    return b;
  }
};

/// (I + α W)⁻¹ b, for a symmetric linear map W that is not negative.
template <class Real, class Map>
Vector<Real> solve_implicit(const Real& alpha, const Map& w, const Vector<Real>& b) {
  return solve(Matrix<Real>::identity() + alpha * Matrix<Real>::of_symmetric(w), b);
}

}  // namespace reference
