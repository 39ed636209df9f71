#pragma once

#include <array>

#include "arithmetic/direction.hpp"
#include "hooke/quat.hpp"

namespace hooke::detail {

/// w, x, y, z, in steps of 2⁻⁶².
using UnitQuat = std::array<i64, 4>;

/// normalise(q + (0, half_angle) q), however large the angle.
UnitQuat widely_turned(const UnitQuat& q, const Vec3& half_angle);

/// A unit quaternion in steps of 2⁻⁶², with its rotation matrix.
class Orientation {
 public:
  /// The quaternion, the matrix by rows, and a spare one to make them even.
  static constexpr std::size_t kWordCount = 14;
  std::array<i64, kWordCount> words{kUnit, 0, 0, 0, kUnit, 0, 0, 0, kUnit, 0, 0, 0, kUnit, 0};

  Orientation() = default;

  /// Of any length but zero. @throws ArithmeticError for zero.
  static Orientation normalising(const Quat& q);
  /// The inverse of quaternion().
  static Orientation restoring(const Quat& q);

  [[nodiscard]] Quat quaternion() const {
    return {from_unit(words[0]), from_unit(words[1]), from_unit(words[2]), from_unit(words[3])};
  }

  /// q ← normalise(q + (0, half_angle) q), with the rotation vector in world space.
  void turn(const Vec3& half_angle);

  [[nodiscard]] Vec3 to_world(const Vec3& v) const { return times(rows(), v); }
  [[nodiscard]] Vec3 to_local(const Vec3& v) const { return times(columns(), v); }
  [[nodiscard]] ScaledVec to_world(const ScaledVec& v) const { return times(rows(), v); }
  [[nodiscard]] ScaledVec to_local(const ScaledVec& v) const { return times(columns(), v); }
  [[nodiscard]] Direction to_world(const Direction& n) const {
    return {times(rows(), n.scaled()).mantissas};
  }

 private:
  using Matrix = std::array<Int3, 3>;

  explicit Orientation(const UnitQuat& q);

  [[nodiscard]] Int3 line(std::size_t first, std::size_t stride) const {
    return {words[4 + first], words[4 + first + stride], words[4 + first + 2 * stride]};
  }
  [[nodiscard]] Matrix rows() const { return {line(0, 1), line(3, 1), line(6, 1)}; }
  [[nodiscard]] Matrix columns() const { return {line(0, 3), line(1, 3), line(2, 3)}; }

  static Vec3 times(const Matrix& m, const Vec3& v) {
    if (v.is_zero()) return {};
    return {dot(v, Direction{m[0]}), dot(v, Direction{m[1]}), dot(v, Direction{m[2]})};
  }

  static ScaledVec times(const Matrix& m, const ScaledVec& v) {
    const auto part = [&](const Int3& row) { return narrowed<kUnitBits>(dot(row, v.mantissas)); };
    return {{part(m[0]), part(m[1]), part(m[2])}, v.exponent};
  }
};

}  // namespace hooke::detail
