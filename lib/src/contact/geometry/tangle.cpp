#include "contact/geometry/tangle.hpp"

#include "contact/geometry/box_faces.hpp"

namespace hooke::detail::geometry {
namespace {

/// Whether `is_inside` accepts the centroid of one of the tetrahedra near a box.
template <class IsInside>
bool has_centroid(SoftView& view, const Box& box, const IsInside& is_inside) {
  const std::span<const std::uint32_t> near = view.near(Soft::tetrahedra, box);
  return std::any_of(near.begin(), near.end(), [&](std::uint32_t index) {
    Word3 sum{};
    for (const std::uint32_t i : view.mesh().tetrahedra[index]) sum = sum + view.spot(i).at;
    return is_inside(divided(sum, 4));
  });
}

/// Whether `is_through` accepts the ends of one of the edges near a box.
template <class IsThrough>
bool has_edge(SoftView& view, const Box& box, const IsThrough& is_through) {
  const std::span<const std::uint32_t> near = view.near(Soft::edges, box);
  return std::any_of(near.begin(), near.end(), [&](std::uint32_t edge) {
    const auto [low, high] = view.mesh().edges[edge];
    return is_through(view.spot(low).at, view.spot(high).at);
  });
}

/// Where a segment meets a plane, given the heights of its ends, which must differ.
Word3 at_level(const Word3& from, const Word3& to, i64 here, i64 there) {
  return from + times(quotient(size_of(here), size_of(here - there)), to - from);
}

bool pierces(const Word3& from, const Word3& to, SoftView& view) {
  const i64 margin = view.size() / 16;
  for (const std::uint32_t face : view.near(Soft::faces, view.box_round(from, to, 0))) {
    const Facet& facet = view.facet(face);
    const i64 here = dot(facet.normal, from - facet.at);
    const i64 there = dot(facet.normal, to - facet.at);
    if (std::max(here, there) > margin && std::min(here, there) < -margin &&
        facet.weights(at_level(from, to, here, there) - facet.at, kUnit / 16))
      return true;
  }
  return false;
}

bool enters(SoftView& own, SoftView& other) {
  const Box& box = other.soft().span();
  return has_centroid(own, box, [&](const Word3& point) { return other.holds(point); }) ||
         has_edge(own, box,
                  [&](const Word3& from, const Word3& to) { return pierces(from, to, other); });
}

/// The segment is in the box's frame.
bool reaches_middle(const Word3& half, const Word3& from, const Word3& to, i64 margin,
                    i64 touching) {
  for (std::size_t i = 0; i < 3; ++i) {
    if (size_of(from[i]) <= margin || signed_as(to[i], from[i] < 0) > touching || from[i] == to[i])
      continue;
    const Word3 point = at_level(from, to, from[i], to[i]);
    const auto is_within_sides = [&](std::size_t k) {
      return size_of(point[k]) < half[k] - margin;
    };
    if (is_within_sides(next_axis(i)) && is_within_sides(next_axis(next_axis(i)))) return true;
  }
  return false;
}

bool is_box_tangled(const Solid& box, const Box& bounds, const Word3& half, SoftView& view,
                    i64 touching) {
  const auto is_inside = [&](const Word3& point) {
    const Word3 local = to_local(box.axes, point);
    return size_of(local[0]) < half[0] && size_of(local[1]) < half[1] &&
           size_of(local[2]) < half[2];
  };
  const auto is_through = [&](const Word3& from, const Word3& to) {
    const Word3 one = to_local(box.axes, from);
    const Word3 other = to_local(box.axes, to);
    return reaches_middle(half, one, other, view.size() / 16, touching) ||
           reaches_middle(half, other, one, view.size() / 16, touching);
  };
  if (has_centroid(view, bounds, is_inside) || has_edge(view, bounds, is_through)) return true;
  const auto corner_at = [&](unsigned corner) { return to_world(box.axes, towards(corner, half)); };
  for (unsigned corner = 0; corner < 8; ++corner) {
    for (const unsigned bit : {1U, 2U, 4U}) {
      if ((corner & bit) == 0 && pierces(corner_at(corner), corner_at(corner | bit), view))
        return true;
    }
  }
  return false;
}

struct Furthest {
  std::uint32_t particle;
  i64 distance;
};

Furthest furthest_along(const Word3& direction, SoftView& view, i64 touching) {
  Furthest best{0, dot(direction, view.spot(0).at)};
  for (std::uint32_t i = 1; i < view.particle_count(); ++i) {
    const i64 distance = dot(direction, view.spot(i).at);
    if (distance > best.distance + touching) best = {i, distance};
  }
  return best;
}

/// Of the axes that it is offered, the one on which two shadows overlap least. `front(n)` is how
/// far a extends along n.
template <class Front>
class WayOut {
 public:
  WayOut(const Front& front, SoftView& b, i64 touching)
      : front_(front), b_(b), touching_(touching) {}

  [[nodiscard]] const Word3& normal() const { return normal_; }

  void offer(const Word3& axis) {
    if (axis == Word3{}) return;
    const i64 overlap = front_(axis) + furthest_along(-axis, b_, touching_).distance;
    if (overlap >= least_ - touching_) return;
    least_ = overlap;
    normal_ = axis;
  }
  void offer_faces(SoftView& view, bool is_reversed) {
    for (std::uint32_t face = 0; face < view.mesh().faces.size(); ++face)
      offer(is_reversed ? -view.facet(face).normal : view.facet(face).normal);
  }

 private:
  const Front& front_;
  SoftView& b_;
  i64 touching_;
  i64 least_ = kApart;
  Word3 normal_ = kWorldAxes[1];  // if every face has collapsed
};

/// Calls `add(particle, gap)` for each that is behind a plane.
template <class Add>
void for_each_behind(SoftView& view, const Word3& normal, i64 level, const Ruler& ruler,
                     const Add& add) {
  for (std::uint32_t i = 0; i < view.particle_count(); ++i) {
    const i64 gap = dot(normal, view.spot(i).at) - level;
    if (gap < -ruler.touching()) add(i, ruler.metres(gap));
  }
}

}  // namespace

bool untangle(const Inquiry& inquiry, const Solid& a, const Box& bounds_of_a, Soft& b,
              std::size_t number) {
  if (!b.is_free() || b.mesh().faces.empty() || !bounds_of_a.meets(b.span())) return false;
  const Ruler ruler(std::max(a.top(), b.top(a.position, inquiry.h)));
  SoftView view = inquiry.view(b, number, a.position, ruler);
  const Word3 half = ruler.steps(a.form.half);
  const bool is_box = a.form.kind == Form::Kind::box;
  const auto is_core_tangled = [&] {
    if (is_box) return is_box_tangled(a, bounds_of_a, half, view, ruler.touching());
    const Word3 end = times(half[1], a.axes[1]);
    return end != Word3{} && (view.holds(-end) || view.holds(end) || pierces(-end, end, view));
  };
  if (!view.holds({}) && !is_core_tangled()) return false;

  const auto front = [&](const Word3& axis) {
    return dot(sizes_of(to_local(a.axes, axis)), half) + ruler.steps(a.form.radius);
  };
  WayOut way(front, view, ruler.touching());
  if (is_box) {
    for (const Word3& axis : a.axes) {
      way.offer(axis);
      way.offer(-axis);
    }
  }
  way.offer_faces(view, true);
  for_each_behind(view, way.normal(), front(way.normal()), ruler, [&](std::uint32_t i, Scaled gap) {
    inquiry.add(a,
                {.normal = block_of_direction(way.normal()),
                 .gap = gap,
                 .features = {ContactFeatures::Kind::particle, 0, i}},
                view.on_particle(i));
  });
  return true;
}

bool untangle(const Inquiry& inquiry, Soft& a, std::size_t number_of_a, Soft& b,
              std::size_t number_of_b) {
  if (!a.is_free() || !b.is_free() || !a.span().meets(b.span())) return false;
  const Vec3 origin = inquiry.points_of(number_of_a)[0].position;
  const Ruler ruler(std::max(a.top(origin, inquiry.h), b.top(origin, inquiry.h)));
  SoftView of_a = inquiry.view(a, number_of_a, origin, ruler);
  SoftView of_b = inquiry.view(b, number_of_b, origin, ruler);
  if (!enters(of_a, of_b) && !enters(of_b, of_a)) return false;

  const i64 touching = ruler.touching();
  const auto front = [&](const Word3& axis) {
    return furthest_along(axis, of_a, touching).distance;
  };
  WayOut way(front, of_b, touching);
  way.offer_faces(of_a, false);
  way.offer_faces(of_b, true);
  const Furthest foremost = furthest_along(way.normal(), of_a, touching);
  const Furthest rearmost = furthest_along(-way.normal(), of_b, touching);
  const BlockVec normal = block_of_direction(way.normal());
  using Kind = ContactFeatures::Kind;
  for_each_behind(of_a, -way.normal(), rearmost.distance, ruler, [&](std::uint32_t i, Scaled gap) {
    inquiry.add({.normal = normal, .gap = gap, .features = {Kind::vertex_of_a, i, 0}},
                of_a.on_particle(i), of_b.on_particle(rearmost.particle));
  });
  for_each_behind(of_b, way.normal(), foremost.distance, ruler, [&](std::uint32_t i, Scaled gap) {
    inquiry.add({.normal = normal, .gap = gap, .features = {Kind::vertex_of_b, 0, i}},
                of_a.on_particle(foremost.particle), of_b.on_particle(i));
  });
  return true;
}

}  // namespace hooke::detail::geometry
