#include <algorithm>
#include <ostream>

#include "arithmetic/scaled_vec.hpp"
#include "hooke/mat3.hpp"
#include "hooke/quat.hpp"
#include "hooke/vec3.hpp"

namespace hooke {

using namespace detail;

namespace {

// By reference, for the fault of GCC's that the top meson.build describes.
Wide exact(const Fix128& a, const Fix128& b) { return signed_product(a.raw(), b.raw()); }
Fix128 rounded(const Wide& x) { return Fix128::from_raw(rounded_product(x)); }

bool is_huge(const Quat& q) { return (magnitude(q.w.raw()) | size_bits(q.vector())) >> 126 != 0; }

// Scaled first to 125 bits, so that the length's own rounding does not show in the quotients.
template <std::size_t N>
std::array<Fix128, N> unit(std::array<Fix128, N> parts) {
  u128 any = 0;
  for (const Fix128 part : parts) any |= magnitude(part.raw());
  const int shift = std::min(leading_zeros(any), 127) - 3;
  Wide square;
  for (Fix128& part : parts) {
    part = Fix128::from_raw(shift >= 0 ? part.raw() << shift : part.raw() / (1 << -shift));
    square = square + exact(part, part);
  }
  const Fix128 size = Fix128::from_raw(rounded_root(square));
  for (Fix128& part : parts) part /= size;
  return parts;
}

}  // namespace

Fix128 dot(const Vec3& a, const Vec3& b) {
  return rounded(exact(a.x, b.x) + exact(a.y, b.y) + exact(a.z, b.z));
}

Vec3 cross(const Vec3& a, const Vec3& b) {
  return {rounded(exact(a.y, b.z) - exact(a.z, b.y)), rounded(exact(a.z, b.x) - exact(a.x, b.z)),
          rounded(exact(a.x, b.y) - exact(a.y, b.x))};
}

Fix128 length(const Vec3& v) {
  return Fix128::from_raw(rounded_root(exact(v.x, v.x) + exact(v.y, v.y) + exact(v.z, v.z)));
}

Vec3 normalized(const Vec3& v) {
  const auto [x, y, z] = unit<3>({v.x, v.y, v.z});
  return {x, y, z};
}

std::ostream& operator<<(std::ostream& stream, const Vec3& v) {
  return stream << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

Mat3 operator+(const Mat3& a, const Mat3& b) {
  return {{a.rows[0] + b.rows[0], a.rows[1] + b.rows[1], a.rows[2] + b.rows[2]}};
}

Mat3 operator-(const Mat3& a, const Mat3& b) {
  return {{a.rows[0] - b.rows[0], a.rows[1] - b.rows[1], a.rows[2] - b.rows[2]}};
}

Mat3 operator*(Fix128 s, const Mat3& m) { return {{s * m.rows[0], s * m.rows[1], s * m.rows[2]}}; }

Vec3 operator*(const Mat3& m, const Vec3& v) {
  return {dot(m.rows[0], v), dot(m.rows[1], v), dot(m.rows[2], v)};
}

Mat3 operator*(const Mat3& a, const Mat3& b) {
  const Mat3 columns = transposed(b);
  return {{columns * a.rows[0], columns * a.rows[1], columns * a.rows[2]}};
}

Mat3 transposed(const Mat3& m) { return {{m.column(0), m.column(1), m.column(2)}}; }

Fix128 determinant(const Mat3& m) { return dot(m.rows[0], cross(m.rows[1], m.rows[2])); }

Mat3 inverse(const Mat3& m) {
  const auto& [a, b, c] = m.rows;
  const Fix128 size = determinant(m);
  return transposed({{cross(b, c) / size, cross(c, a) / size, cross(a, b) / size}});
}

Quat operator*(const Quat& a, const Quat& b) {
  // |a b| = |a| |b|, so this product is out of range; and only here can four terms wrap right
  // round.
  if (is_huge(a) && is_huge(b)) throw_overflow();
  return {rounded(exact(a.w, b.w) - exact(a.x, b.x) - exact(a.y, b.y) - exact(a.z, b.z)),
          rounded(exact(a.w, b.x) + exact(a.x, b.w) + exact(a.y, b.z) - exact(a.z, b.y)),
          rounded(exact(a.w, b.y) + exact(a.y, b.w) + exact(a.z, b.x) - exact(a.x, b.z)),
          rounded(exact(a.w, b.z) + exact(a.z, b.w) + exact(a.x, b.y) - exact(a.y, b.x))};
}

Quat normalized(const Quat& q) {
  const auto [w, x, y, z] = unit<4>({q.w, q.x, q.y, q.z});
  return {w, x, y, z};
}

Mat3 to_matrix(const Quat& q) {
  // R = 1 + 2w [v]× + 2 [v]×², for the vector part v.
  const Vec3 v = q.vector();
  const Vec3 twice = v + v;
  const std::array squares{exact(twice.x, v.x), exact(twice.y, v.y), exact(twice.z, v.z)};
  Mat3 matrix;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t j = (i + 1) % 3;
    const std::size_t k = (i + 2) % 3;
    const Wide even = exact(twice[i], v[j]);
    const Wide odd = exact(twice[k], q.w);
    matrix.rows[i][i] = 1 - rounded(squares[j] + squares[k]);
    matrix.rows[i][j] = rounded(even - odd);
    matrix.rows[j][i] = rounded(even + odd);
  }
  return matrix;
}

Vec3 rotate(const Quat& q, const Vec3& v) { return v.is_zero() ? v : to_matrix(q) * v; }

}  // namespace hooke
