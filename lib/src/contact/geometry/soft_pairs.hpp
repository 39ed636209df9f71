#pragma once

#include "contact/geometry/soft_view.hpp"

namespace hooke::detail::geometry {

/// What one search is given, and where its contacts go.
struct Inquiry {
  const Courses& courses;
  std::span<const Collider> colliders;
  Scaled h;
  Touches& found;
  std::span<const Contact> borne;

  [[nodiscard]] Soft::Points points_of(std::size_t deformable) const {
    const std::uint32_t first = courses.first_particles[deformable];
    return std::span(courses.points)
        .subspan(first, courses.first_particles[deformable + 1] - first);
  }
  [[nodiscard]] SoftView view(Soft& soft, std::size_t deformable, const Vec3& origin,
                              const Ruler& ruler) const {
    return {soft, points_of(deformable), courses.first_particles[deformable], origin, ruler, h};
  }

  // Each keeps a contact unless neither side can move.
  void add(const Solid& a, Touch touch, const SoftPoint& on_b) const;
  void add(Touch touch, const SoftPoint& on_a, const SoftPoint& on_b) const;
};

// Each adds the contacts of a pair. A number is a deformable's index.
void solid_and_soft(const Inquiry& inquiry, const Solid& a, const Box& bounds_of_a, Soft& b,
                    std::size_t number);
void soft_and_soft(const Inquiry& inquiry, Soft& a, std::size_t number_of_a, Soft& b,
                   std::size_t number_of_b);

/// A vertex's contact with the face that it chooses.
struct Landing {
  std::uint32_t face;
  Foot foot;
};

/// `faces(d)` says whether the vertex faces d, and `size` is the pair's.
template <class Faces>
std::optional<Landing> land(const Spot& vertex, const Faces& faces, SoftView& view, i64 size,
                            const Ruler& ruler) {
  std::optional<Landing> best;
  i64 least = 0;
  const auto choose = [&](i64 margin, bool is_in_body) {
    best.reset();
    for (const std::uint32_t face :
         view.near(Soft::faces, view.box_round(vertex.at, vertex.at, margin))) {
      const Facet& facet = view.facet(face);
      const std::optional<Foot> foot =
          foot_on(facet, vertex, 0, view.depth(face, is_in_body), -kUnit / 16, ruler.touching());
      if (!foot) continue;
      const Word3& weights = foot->weights;
      const i64 cost =
          size_of(foot->gap) - times(size, std::min({weights[0], weights[1], weights[2], i64{0}}));
      if ((best && cost >= least - std::max<i64>(size >> 30, 16)) || !faces(-facet.normal))
        continue;
      best = {face, *foot};
      least = cost;
    }
  };
  choose(vertex.reach, false);
  // A face that needs the vertex to be in the body costs over size/16, so it seldom could win.
  if ((!best || least > view.size() / 32) && view.holds(vertex.at))
    choose(std::max(vertex.reach, ruler.steps(view.soft().greatest_depth())), true);
  return best;
}

/// The contact of two edges, with its normal.
struct EdgeContact {
  Word3 normal;
  Crossing crossing;
};

/// `faces(d)` says whether the first edge faces d.
template <class Faces>
std::optional<EdgeContact> edge_contact(const Rod& first, const Faces& faces, SoftView& view,
                                        std::uint32_t edge, i64 touching) {
  const Rod& second = view.rod(edge);
  const i64 cosine = dot(first.direction, second.direction);
  if (first.length == 0 || second.length == 0 || times(cosine, cosine) >= kUnit - kUnit / 256)
    return std::nullopt;
  const Line across = line_across(first.direction, second.direction);
  const bool is_along = faces(across.direction);
  const Word3 normal = is_along ? across.direction : -across.direction;
  if ((!is_along && !faces(normal)) || !view.edge_faces(edge, -normal)) return std::nullopt;
  const std::optional<Crossing> crossing =
      crossing_of(first, second, across, normal, 0, two_to_minus(10), touching);
  if (!crossing || crossing->gap < -std::min(first.depth, second.depth)) return std::nullopt;
  return EdgeContact{normal, *crossing};
}

/// The lesser of two sizes, where zero stands for none.
constexpr i64 pair_size(i64 a, i64 b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

}  // namespace hooke::detail::geometry
