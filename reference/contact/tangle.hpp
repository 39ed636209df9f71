#pragma once

// A deformable, as b, that lies deep in another part, and is parted from it whole.

#include <algorithm>
#include <optional>
#include <vector>

#include "contact/soft_pair.hpp"

namespace reference {

template <class Real>
class Tangle {
 public:
  Tangle(const Skin<Real>& a, const Skin<Real>& b) : soft_(&a), b_(b) {}
  Tangle(const Solid<Real>& a, const Skin<Real>& b) : rigid_(&a), b_(b) {}

  /// None if the pair is not tangled.
  [[nodiscard]] std::optional<std::vector<SoftTouch<Real>>> contacts() const {
    if (!(soft_ ? enters(*soft_, b_) || enters(b_, *soft_) : meets_rigid())) return std::nullopt;
    const std::optional<Vector<Real>> axis = best_axis();
    if (!axis) return std::nullopt;
    const Vector<Real>& n = *axis;
    std::vector<SoftTouch<Real>> result;
    const auto add = [&](const Features& features, const Real& gap, const Site<Real>& a,
                         const Site<Real>& b) {
      if (gap < -least_length<Real>()) result.push_back({features, n, gap, a, b});
    };
    const Site<Real> rear = site_of(b_, furthest(b_, -n));
    for (std::uint32_t i = 0; soft_ && i < soft_->points.size(); ++i)
      add({FeatureKind::vertex_of_a, i, 0}, dot(n, rear.point - soft_->points[i]),
          site_of(*soft_, i), rear);
    const Site<Real> front =
        soft_ ? site_of(*soft_, furthest(*soft_, n)) : Site<Real>{rigid_->centre};
    for (std::uint32_t i = 0; i < b_.points.size(); ++i)
      add({soft_ ? FeatureKind::vertex_of_b : FeatureKind::particle, 0, i},
          dot(n, b_.points[i] - front.point) - rigid_shadow(n), front, site_of(b_, i));
    return result;
  }

 private:
  using Feature = typename Skin<Real>::Feature;

  /// s
  static Real margin_of(const Skin<Real>& skin) {
    return skin.surface->size.value_or(Real(0)) / 16;
  }

  static Site<Real> site_of(const Skin<Real>& skin, std::uint32_t particle) {
    return {skin.points[particle], {{particle, Real(1)}}};
  }

  static std::uint32_t furthest(const Skin<Real>& skin, const Vector<Real>& direction) {
    std::uint32_t best = 0;
    for (std::uint32_t i = 1; i < skin.points.size(); ++i) {
      if (dot(direction, skin.points[i] - skin.points[best]) > least_length<Real>()) best = i;
    }
    return best;
  }

  static bool any_centroid(const Skin<Real>& skin, const auto& is_inside) {
    const std::vector<Vector<Real>>& x = skin.points;
    return std::ranges::any_of(skin.surface->tetrahedra, [&](const Tetrahedron& t) {
      return is_inside((x[t[0]] + x[t[1]] + x[t[2]] + x[t[3]]) / Real(4));
    });
  }

  static bool pierces(const Vector<Real>& p, const Vector<Real>& q, const Skin<Real>& skin) {
    Bounds segment;
    segment.add(roughly(p));
    segment.add(roughly(q));
    if (!segment.meets(skin.bounds)) return false;
    const Real s = margin_of(skin);
    return std::ranges::any_of(skin.faces, [&](const Feature& face) {
      if (!segment.meets(face.bounds)) return false;
      const Real from = dot(face.normals[0], p - skin.point(face));
      const Real to = dot(face.normals[0], q - skin.point(face));
      if (!(std::max(from, to) > s && std::min(from, to) < -s)) return false;
      return 16 * std::ranges::min(foot_weights(p + from / (from - to) * (q - p), skin.point(face),
                                                skin.point(face, 1), skin.point(face, 2))) >=
             1;
    });
  }

  static bool any_edge_pierces(const Skin<Real>& edged, const Skin<Real>& skin) {
    return std::ranges::any_of(edged.edges, [&](const Feature& edge) {
      return pierces(edged.point(edge), edged.point(edge, 1), skin);
    });
  }

  static bool enters(const Skin<Real>& one, const Skin<Real>& other) {
    return any_centroid(one, [&](const Vector<Real>& x) { return other.contains(x); }) ||
           any_edge_pierces(one, other);
  }

  /// From p towards q, both in the box's frame.
  [[nodiscard]] bool reaches_middle(const Vector<Real>& p, const Vector<Real>& q) const {
    const Real s = margin_of(b_);
    for (std::size_t i = 0; i < 3; ++i) {
      if (!(abs(p[i]) > s) || (p[i] > 0 ? q[i] : -q[i]) > least_length<Real>()) continue;
      const Vector<Real> x = p + p[i] / (p[i] - q[i]) * (q - p);
      const auto is_well_inside = [&](std::size_t j) { return abs(x[j]) < rigid_->half[j] - s; };
      if (is_well_inside((i + 1) % 3) && is_well_inside((i + 2) % 3)) return true;
    }
    return false;
  }

  [[nodiscard]] bool meets_rigid() const {
    const Solid<Real>& a = *rigid_;
    if (b_.contains(a.centre)) return true;
    if (a.shape == Shape::sphere) return false;
    if (a.shape == Shape::capsule)
      return b_.contains(a.point(0)) || b_.contains(a.point(1)) ||
             pierces(a.point(0), a.point(1), b_);
    const auto is_in_box = [&](const Vector<Real>& x) {
      return a.clamped(a.local(x)) == a.local(x);
    };
    const auto goes_deep = [&](const Feature& edge) {
      const Vector<Real> p = a.local(b_.point(edge));
      const Vector<Real> q = a.local(b_.point(edge, 1));
      return reaches_middle(p, q) || reaches_middle(q, p);
    };
    return any_centroid(b_, is_in_box) || any_edge_pierces(Skin<Real>(a, {}, Real(0)), b_) ||
           std::ranges::any_of(b_.edges, goes_deep);
  }

  /// From its centre; 0 if a is a deformable.
  [[nodiscard]] Real rigid_shadow(const Vector<Real>& n) const {
    return rigid_ ? rigid_->shadow(n) + rigid_->radius : Real(0);
  }

  [[nodiscard]] std::optional<Vector<Real>> best_axis() const {
    std::optional<Vector<Real>> best;
    Real least = 0;
    const auto consider = [&](const Vector<Real>& n) {
      const Vector<Real>& front = soft_ ? soft_->points[furthest(*soft_, n)] : rigid_->centre;
      const Real overlap = dot(n, front - b_.points[furthest(b_, -n)]) + rigid_shadow(n);
      if (best && !(overlap < least - least_length<Real>())) return;
      best = n;
      least = overlap;
    };
    if (soft_) {
      for (const Feature& face : soft_->faces) consider(face.normals[0]);
    } else if (rigid_->shape == Shape::box) {
      for (std::size_t face = 0; face < 6; ++face) consider(rigid_->face_normal(face));
    }
    for (const Feature& face : b_.faces) consider(-face.normals[0]);
    return best;
  }

  const Skin<Real>* soft_ = nullptr;  ///< a is one of these two
  const Solid<Real>* rigid_ = nullptr;
  const Skin<Real>& b_;
};

}  // namespace reference
