#include "arithmetic/orientation.hpp"

#include "arithmetic/lanes/one_lane.hpp"
#include "arithmetic/lanes/rotation.hpp"

namespace hooke::detail {
namespace {

UnitQuat normalised(const Quat& q) {
  const u128 scalar_size = magnitude(q.w.raw());
  const u128 bits = scalar_size | size_bits(q.vector());
  if (bits == 0) throw_division_by_zero();
  const int zeros = leading_zeros(bits);
  const i64 w = leading_bits<63>(scalar_size, zeros, sign_of(q.w.raw()));
  const Int3 v = leading_bits<63>(q.vector(), zeros);
  const Normaliser unit(square(w) + square(v.x) + square(v.y) + square(v.z));
  return {unit(w), unit(v.x), unit(v.y), unit(v.z)};
}

}  // namespace

UnitQuat widely_turned(const UnitQuat& q, const Vec3& half_angle) {
  const auto along = [&](const Int3& row) { return dot(half_angle, Direction{row}); };
  const auto [w, x, y, z] = q;
  return normalised({from_unit(w) + along({-x, -y, -z}), from_unit(x) + along({w, z, -y}),
                     from_unit(y) + along({-z, w, x}), from_unit(z) + along({y, -x, w})});
}

HOOKE_FLATTEN Orientation::Orientation(const UnitQuat& q)
    : words(integers_of(Rotation<Portable>::of(words_of(q)).words())) {}

Orientation Orientation::normalising(const Quat& q) { return Orientation(normalised(q)); }

Orientation Orientation::restoring(const Quat& q) {
  const auto part = [](Fix128 x) { return static_cast<i64>(x.raw() >> (64 - kUnitBits)); };
  return Orientation({part(q.w), part(q.x), part(q.y), part(q.z)});
}

HOOKE_FLATTEN void Orientation::turn(const Vec3& half_angle) {
  if (half_angle.is_zero()) return;
  Guard<Portable> guard;
  const Words<Portable, 4> q{words[0], words[1], words[2], words[3]};
  *this = Orientation(integers_of(turned(q, spread<Portable>(half_angle), guard)));
}

}  // namespace hooke::detail
