#include "contact/geometry/soft_view.hpp"

namespace hooke::detail::geometry {

SoftView::SoftView(Soft& soft, Soft::Points points, std::uint32_t first, const Vec3& origin,
                   const Ruler& ruler, Scaled h)
    : soft_(soft),
      points_(points),
      first_(first),
      origin_(origin),
      ruler_(ruler),
      h_(h),
      size_(ruler.steps(soft.mesh().size)),
      number_(++soft.views_) {}

Spot SoftView::spot_of(std::uint32_t particle) {
  const Course& course = points_[particle];
  return {ruler_.steps(course.position - origin_), ruler_.steps(h_ * course.velocity),
          ruler_.steps(course.reach)};
}

Rod SoftView::rod_of(std::uint32_t edge) {
  const Spot& from = spot(mesh().edges[edge][0]);
  const Spot& to = spot(mesh().edges[edge][1]);
  const Line line = line_of(to.at - from.at);
  i64 least = size_ / 4;
  for (const std::uint32_t face : mesh().faces_of_edges[edge])
    least = std::min(least, depth(face, true));
  return {{from.at, divided(from.travel + to.travel, 2), std::max(from.reach, to.reach)},
          line.direction,
          line.length < size_ >> 10 ? 0 : line.length,
          least};
}

Facet SoftView::facet_of(std::uint32_t face) {
  const Spot& a = spot(mesh().faces[face][0]);
  const Spot& b = spot(mesh().faces[face][1]);
  const Spot& c = spot(mesh().faces[face][2]);
  const Line u = line_of(b.at - a.at);
  const Line v = line_of(c.at - a.at);
  const Line across = line_across(u.direction, v.direction);
  const i64 to_b = times(across.length, u.length);
  const i64 to_c = times(across.length, v.length);
  if (to_b <= 0 || to_c <= 0 || i128{u.length} * to_c < (i128{size_} * size_) >> 19) return {};
  return {{a.at, divided(a.travel + b.travel + c.travel, 3), std::max({a.reach, b.reach, c.reach})},
          across.direction,
          {{{to_b, cross(v.direction, across.direction)},
            {to_c, cross(across.direction, u.direction)}}}};
}

Box SoftView::box_round(const Word3& from, const Word3& to, i64 margin) const {
  const Vec3 first = place_of(from);
  Box box{first, first};
  if (to != from) {
    const Vec3 second = place_of(to);
    box.include({second, second});
  }
  return grown(box, at_least(ruler_.metres(margin) + ruler_.metres(ruler_.touching())));
}

bool SoftView::vertex_faces(std::uint32_t particle, const Word3& direction) {
  for (const std::uint32_t face : mesh().faces_of_particles[particle]) {
    if (dot(facet(face).normal, direction) > kUnit / 2) return true;
  }
  const std::span<const std::uint32_t> edges = mesh().edges_of_particles[particle];
  return std::all_of(edges.begin(), edges.end(), [&](std::uint32_t edge) {
    const Rod& own = rod(edge);
    const bool arrives = mesh().edges[edge][1] == particle;
    return own.length == 0 || signed_as(dot(own.direction, direction), arrives) <= kUnit / 64;
  });
}

bool SoftView::edge_faces(std::uint32_t edge, const Word3& direction) {
  const auto [low, high] = mesh().edges[edge];
  // A face with the normal N that is wound along the edge e leaves it along N × e.
  const Word3 aside = cross(rod(edge).direction, direction);
  i128 outwards = 0;
  for (const std::uint32_t face : mesh().faces_of_edges[edge]) {
    const Triangle& corners = mesh().faces[face];
    const bool is_wound_along = corners[corners[0] == low ? 1 : corners[1] == low ? 2 : 0] == high;
    const Word3& normal = facet(face).normal;
    if (signed_as(dot(normal, aside), !is_wound_along) > kUnit / 4) return false;
    outwards += dot(normal, direction);
  }
  return outwards > 0;
}

bool SoftView::edge_looks(std::uint32_t edge, const Word3& direction) {
  const std::span<const std::uint32_t> faces = mesh().faces_of_edges[edge];
  return std::any_of(faces.begin(), faces.end(),
                     [&](std::uint32_t face) { return dot(facet(face).normal, direction) > 0; });
}

SoftPoint SoftView::on_edge(std::uint32_t edge, i64 along) {
  const i64 share = quotient(along, rod(edge).length);
  return {2,
          {first_ + mesh().edges[edge][0], first_ + mesh().edges[edge][1]},
          {Scaled::of(kUnit - share, -kUnitBits), Scaled::of(share, -kUnitBits)}};
}

SoftPoint SoftView::on_face(std::uint32_t face, const Word3& weights) const {
  SoftPoint point{.count = 3};
  for (std::size_t i = 0; i < 3; ++i) {
    point.points[i] = first_ + mesh().faces[face][i];
    point.weights[i] = Scaled::of(weights[i], -kUnitBits);
  }
  return point;
}

}  // namespace hooke::detail::geometry
