#include "contact/geometry/solid.hpp"

namespace hooke::detail::geometry {
namespace {

Form with_core(Form::Kind kind, Scaled radius, const BlockVec& half, Scaled size) {
  const Scaled extent = BlockPolar(half).length;
  return {kind, radius, half, size, extent, size_exponent(extent + radius)};
}

}  // namespace

Form Form::of(const SdfSphere& sphere) {
  const Scaled radius(sphere.radius);
  return with_core(Kind::sphere, radius, {}, radius);
}

Form Form::of(const SdfCapsule& capsule) {
  const Scaled radius(capsule.radius);
  return with_core(Kind::capsule, radius, BlockVec(Vec3{0, capsule.length, 0}).times_two_to(-1),
                   radius);
}

Form Form::of(const SdfBox& box) {
  return with_core(Kind::box, {}, BlockVec(box.size).times_two_to(-1),
                   Scaled(std::min({box.size.x, box.size.y, box.size.z})).times_two_to(-1));
}

Form Form::of(const SdfPlane& plane) {
  return {.kind = Kind::plane, .half = BlockVec(plane.normal)};
}

Form Form::of(const SdfGrid& grid) {
  const auto side = [&](std::size_t i) {
    return Scaled(grid.spacing[i]) * Scaled::of(static_cast<i64>(grid.counts[i] - 1), 0);
  };
  const BlockVec sides(side(0), side(1), side(2));
  return {.kind = Kind::grid, .half = sides, .top = size_exponent(sides) + 1};
}

Form Form::of(const SdfFunction&) { return {.kind = Kind::function}; }

void Solid::pose(const Collider& own) {
  position = own.position;
  axes = axes_of(Orientation::normalising(own.orientation));
  if (form.kind == Form::Kind::plane)
    axes[1] = line_of(to_world(axes, line_of(word3(form.half.parts())).direction)).direction;
}

Box Solid::bounds() const {
  const Box centre{position, position};
  if (form.kind == Form::Kind::plane || form.kind == Form::Kind::function)
    return {{Fix128::lowest(), Fix128::lowest(), Fix128::lowest()},
            {Fix128::max(), Fix128::max(), Fix128::max()}};

  // A reach is doubled because two boxes can be √3 times as far apart as their shadows are. The
  // shares of the size and the extent cover the score's penalty, and the products that are skipped.
  const Ruler ruler(std::max(form.top, size_exponent(reach)));
  const i64 margin = ruler.steps(form.radius) + 2 * ruler.steps(reach) + ruler.touching() +
                     ruler.steps(form.size) / 64 + ruler.steps(form.extent) / 256;
  if (form.kind == Form::Kind::sphere) return grown(centre, at_least(ruler.metres(margin)));
  const Word3 half = ruler.steps(form.half);
  const auto along = [&](std::size_t i) {
    const Word3 cosines{{size_of(axes[0][i]), size_of(axes[1][i]), size_of(axes[2][i])}};
    return at_least(ruler.metres(dot(cosines, half) + margin));
  };
  return grown(centre, {along(0), along(1), along(2)});
}

bool Solid::is_reached_by(const Box& box) const {
  const Word3& normal = axes[1];
  Vec3 lowest;  // halved, so that it cannot overflow
  for (std::size_t i = 0; i < 3; ++i) {
    const Fix128 side = normal[i] > 0 ? box.min[i] : box.max[i];
    lowest[i] = Fix128::from_raw((side.raw() >> 1) - (position[i].raw() >> 1));
  }
  const Ruler ruler(top_of(lowest));
  return dot(ruler.steps(lowest), normal) <= ruler.touching();
}

Fix128 at_least(Scaled length) {
  if (size_exponent(length) > 63) return Fix128::max();
  const int shift = length.exponent() + 64;
  const i64 mantissa = length.mantissa();
  return Fix128::from_raw(shift >= 0 ? i128{mantissa} << shift
                                     : i128{(mantissa >> std::min(-shift, 63)) + 1});
}

Box grown(const Box& box, const Vec3& margins) {
  Box result;
  for (std::size_t i = 0; i < 3; ++i) {
    i128 min = 0;
    i128 max = 0;
    const bool is_too_low = difference_overflows(box.min[i].raw(), margins[i].raw(), min);
    const bool is_too_high = sum_overflows(box.max[i].raw(), margins[i].raw(), max);
    result.min[i] = is_too_low ? Fix128::lowest() : Fix128::from_raw(min);
    result.max[i] = is_too_high ? Fix128::max() : Fix128::from_raw(max);
  }
  return result;
}

}  // namespace hooke::detail::geometry
