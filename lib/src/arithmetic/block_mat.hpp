#pragma once

#include "arithmetic/block_vec.hpp"

namespace hooke::detail {

/// A 3×3 matrix in block floating point, rounded as a BlockVec is.
class BlockMat {
 public:
  using Rows = std::array<Int3, 3>;

  BlockMat() = default;
  explicit BlockMat(const BlockVecs& rows)
      : exponent_(std::max({rows[0].exponent(), rows[1].exponent(), rows[2].exponent()})) {
    for (std::size_t i = 0; i < 3; ++i) rows_[i] = rows[i].in_units_of(exponent_);
  }

  static BlockMat identity_times(Scaled s) {
    if (s.is_zero()) return {};
    return of(s.exponent() + 1,
              [&](std::size_t r, std::size_t c) { return r == c ? s.mantissa() / 2 : 0; });
  }
  /// u vᵀ.
  static BlockMat outer(const BlockVec& u, const BlockVec& v) {
    return of(u.exponent() + v.exponent() + 62, [&](std::size_t r, std::size_t c) {
      return narrowed<62>(i128{u.parts()[r]} * v.parts()[c]);
    });
  }
  /// Takes x to v × x.
  static BlockMat crossing(const BlockVec& v) {
    const auto [x, y, z] = v.parts();
    return {{{{0, -z, y}, {z, 0, -x}, {-y, x, 0}}}, v.exponent()};
  }

  [[nodiscard]] const Rows& rows() const { return rows_; }
  [[nodiscard]] int exponent() const { return exponent_; }
  [[nodiscard]] BlockVec row(std::size_t r) const { return BlockVec::of(rows_[r], exponent_); }
  [[nodiscard]] Scaled at(std::size_t r, std::size_t c) const {
    return Scaled::of(rows_[r][c], exponent_);
  }

  [[nodiscard]] BlockMat transposed() const {
    const auto& [a, b, c] = rows_;
    return {{{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}}, exponent_};
  }
  /// (M + Mᵀ)/2, which is symmetric to the bit.
  [[nodiscard]] BlockMat symmetric_part() const {
    return of(exponent_ - 1,
              [&](std::size_t r, std::size_t c) { return rows_[r][c] + rows_[c][r]; });
  }
  /// Each row is the cross product of the next two.
  [[nodiscard]] BlockMat cofactors() const {
    return of(2 * exponent_ + 62, [&](std::size_t r, std::size_t c) {
      const Int3& u = rows_[(r + 1) % 3];
      const Int3& v = rows_[(r + 2) % 3];
      return narrowed<62>(i128{u[(c + 1) % 3]} * v[(c + 2) % 3] -
                          i128{u[(c + 2) % 3]} * v[(c + 1) % 3]);
    });
  }

  /// a bᵀ. That of a matrix with itself is symmetric to the bit.
  friend BlockMat times_transposed(const BlockMat& a, const BlockMat& b) {
    return of(a.exponent_ + b.exponent_ + 63, [&](std::size_t r, std::size_t c) {
      return narrowed<63>(dot(a.rows_[r], b.rows_[c]));
    });
  }
  friend BlockMat operator*(const BlockMat& a, const BlockMat& b) {
    return times_transposed(a, b.transposed());
  }
  friend BlockMat operator*(Scaled s, const BlockMat& m) {
    return of(m.exponent_ + s.exponent() + 63, [&](std::size_t r, std::size_t c) {
      return narrowed<63>(i128{m.rows_[r][c]} * s.mantissa());
    });
  }
  friend BlockMat operator+(const BlockMat& a, const BlockMat& b) {
    const bool in_order = a.exponent_ >= b.exponent_;
    const BlockMat& large = in_order ? a : b;
    const BlockMat& small = in_order ? b : a;
    const int shift = large.exponent_ - small.exponent_;
    return of(large.exponent_, [&](std::size_t r, std::size_t c) {
      return large.rows_[r][c] + word_shifted_down(small.rows_[r][c], shift);
    });
  }
  friend BlockMat operator-(const BlockMat& a, const BlockMat& b) {
    return a + BlockMat({-b.rows_[0], -b.rows_[1], -b.rows_[2]}, b.exponent_);
  }
  /// The sum of the products of their entries.
  friend Scaled dot(const BlockMat& a, const BlockMat& b) {
    i128 sum = 0;
    for (std::size_t r = 0; r < 3; ++r) sum += shifted_down(dot(a.rows_[r], b.rows_[r]), 2);
    return Scaled::of(sum, a.exponent_ + b.exponent_ + 2);
  }

 private:
  BlockMat(const Rows& rows, int exponent) : rows_(rows), exponent_(exponent) {}

  /// entry(row, column) · 2^exponent.
  template <class Entry>
  [[gnu::always_inline]] static BlockMat of(int exponent, const Entry& entry) {
    const auto row = [&](std::size_t r) __attribute__((always_inline)) {
      return Int3{entry(r, 0), entry(r, 1), entry(r, 2)};
    };
    const Rows rows{row(0), row(1), row(2)};
    const u64 bits = size_bits(rows[0]) | size_bits(rows[1]) | size_bits(rows[2]);
    if (bits == 0) return {};
    const int spare = std::countl_zero(bits) - 2;
    return {{filled(rows[0], spare), filled(rows[1], spare), filled(rows[2], spare)},
            exponent - spare};
  }

  Rows rows_;
  int exponent_ = BlockVec().exponent();
};

}  // namespace hooke::detail
