#pragma once

#include "contact/geometry/soft.hpp"

namespace hooke::detail::geometry {

/// A deformable in the steps of one pair's ruler, from that pair's origin. A feature is worked out
/// when it is first wanted. A deformable has one view at a time.
class SoftView {
 public:
  /// `first` is where its points start in Courses::points.
  SoftView(Soft& soft, Soft::Points points, std::uint32_t first, const Vec3& origin,
           const Ruler& ruler, Scaled h);

  [[nodiscard]] const Mesh& mesh() const { return soft_.mesh(); }
  [[nodiscard]] Soft& soft() const { return soft_; }
  [[nodiscard]] std::size_t particle_count() const { return points_.size(); }
  [[nodiscard]] i64 size() const { return size_; }

  const Spot& spot(std::uint32_t particle) {
    return kept(soft_.spots_, particle, &SoftView::spot_of);
  }
  const Rod& rod(std::uint32_t edge) { return kept(soft_.rods_, edge, &SoftView::rod_of); }
  const Facet& facet(std::uint32_t face) { return kept(soft_.facets_, face, &SoftView::facet_of); }

  std::span<const std::uint32_t> near(Soft::Layer layer, const Box& box) {
    return soft_.near(points_, layer, box);
  }
  /// The box round two points, grown by a margin.
  [[nodiscard]] Box box_round(const Word3& from, const Word3& to, i64 margin) const;
  bool holds(const Word3& point) { return soft_.holds(points_, place_of(point)); }
  /// How far behind a face a point may be, if it is in the body or if it is not.
  [[nodiscard]] i64 depth(std::uint32_t face, bool is_in_body) const {
    const i64 own = ruler_.steps(mesh().depths[face]);
    return is_in_body ? own : std::min(own, size_ / 16);
  }

  bool vertex_faces(std::uint32_t particle, const Word3& direction);
  bool edge_faces(std::uint32_t edge, const Word3& direction);
  /// Whether one of an edge's faces has a normal with a part along the direction.
  bool edge_looks(std::uint32_t edge, const Word3& direction);

  [[nodiscard]] SoftPoint on_particle(std::uint32_t particle) const {
    return {1, {first_ + particle}, {kOne}};
  }
  SoftPoint on_edge(std::uint32_t edge, i64 along);
  [[nodiscard]] SoftPoint on_face(std::uint32_t face, const Word3& weights) const;

 private:
  template <class T>
  const T& kept(std::vector<Soft::Kept<T>>& all, std::uint32_t index,
                T (SoftView::*make)(std::uint32_t)) {
    Soft::Kept<T>& own = all[index];
    if (own.view != number_) own = {(this->*make)(index), number_};
    return own.value;
  }

  Spot spot_of(std::uint32_t particle);
  Rod rod_of(std::uint32_t edge);
  Facet facet_of(std::uint32_t face);
  [[nodiscard]] Vec3 place_of(const Word3& point) const {
    return origin_ + ruler_.metres(point).to_fix();
  }

  Soft& soft_;
  Soft::Points points_;
  std::uint32_t first_;
  Vec3 origin_;
  Ruler ruler_;
  Scaled h_;
  i64 size_;
  u64 number_;
};

constexpr Word3 divided(const Word3& v, i64 by) { return {{v[0] / by, v[1] / by, v[2] / by}}; }

}  // namespace hooke::detail::geometry
