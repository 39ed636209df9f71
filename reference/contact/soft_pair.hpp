#pragma once

// The contacts of a deformable, as b, with a rigid shape or another deformable.

#include <algorithm>
#include <optional>
#include <vector>

#include "contact/round_pairs.hpp"
#include "contact/skin.hpp"

namespace reference {

/// A point of a deformable, or with no shares one of a rigid shape.
template <class Real>
struct Site {
  Vector<Real> point;  ///< where it is at the start
  std::vector<ParticleShare<Real>> shares;
};

template <class Real>
struct SoftTouch {
  Features features;
  Vector<Real> normal;
  Real gap{};
  Site<Real> a;
  Site<Real> b;
};

template <class Real>
class SoftPair {
 public:
  /// Only features whose bounds meet `near` are tried.
  SoftPair(const Skin<Real>& b, const Bounds& near, const Real& size, const Real& h)
      : b_(b), near_(near), size_(size), h_(h) {}

  std::vector<SoftTouch<Real>> with(const Solid<Real>& a, const Vector<Real>& velocity,
                                    const Real& reach) {
    const Feature whole{.velocity = velocity, .reach = reach};
    for (const Feature* particle : among(b_.particles)) meet_particle(a, whole, *particle);
    if (a.field) return std::move(found_);
    if (a.shape == Shape::box) return with(Skin<Real>(a, velocity, reach));
    const std::vector<const Feature*> edges = among(b_.edges);
    const std::vector<const Feature*> faces = among(b_.faces);
    for (std::uint32_t end = 0; end < a.points(); ++end) {
      for (const Feature* edge : edges) end_and_edge(a, end, whole, *edge);
    }
    for (std::uint32_t end = 0; end < a.points(); ++end) {
      std::optional<std::size_t> behind;
      for (const Feature* face : faces) end_and_face(a, end, whole, *face, behind);
    }
    if (a.shape == Shape::capsule) {
      for (const Feature* edge : edges) axis_and_edge(a, whole, *edge);
    }
    return std::move(found_);
  }

  std::vector<SoftTouch<Real>> with(const Skin<Real>& a) {
    vertices_and_faces(a, b_, false);
    vertices_and_faces(b_, a, true);
    const std::vector<const Feature*> edges = among(b_.edges);
    for (const Feature* of_a : among(a.edges)) {
      for (const Feature* of_b : edges) {
        if (of_a->bounds.meets(of_b->bounds)) two_edges(a, *of_a, *of_b);
      }
    }
    return std::move(found_);
  }

 private:
  using Feature = typename Skin<Real>::Feature;

  [[nodiscard]] std::vector<const Feature*> among(const std::vector<Feature>& features) const {
    std::vector<const Feature*> result;
    for (const Feature& feature : features) {
      if (feature.bounds.meets(near_)) result.push_back(&feature);
    }
    return result;
  }

  [[nodiscard]] Approach<Real> approach_of(const Feature& a, const Feature& b) const {
    return {h_, size_, b.velocity - a.velocity, a.reach + b.reach};
  }

  /// For two features whose normal does not change as b is moved. Returns τ.
  static Real move_along(const Approach<Real>& approach, Touch<Real>& touch) {
    const Real start = touch.gap;
    return approach.move_up([&](const Vector<Real>& shift) {
      touch.gap = start + dot(touch.normal, shift);
      return &touch;
    });
  }

  template <std::size_t Count>
  static bool are_over(const std::array<Real, Count>& weights, const Real& least) {
    return std::ranges::all_of(weights, [&](const Real& weight) { return weight > least; });
  }
  template <std::size_t Count>
  static bool is_inside(const std::array<Real, Count>& weights) {
    return are_over(weights, threshold<Real>(0x1p-20));
  }
  static std::array<Real, 2> at(const Real& t) { return {1 - t, t}; }

  static bool has_normal_towards(const Feature& edge, const Vector<Real>& d) {
    return std::ranges::any_of(edge.normals, [&](const auto& n) { return dot(n, d) > 0; });
  }

  template <std::size_t Count>
  static Site<Real> site_of(const Skin<Real>& skin, const Feature& feature,
                            const std::array<Real, Count>& weights) {
    Site<Real> site{skin.point(feature)};
    for (std::size_t i = 0; i < Count; ++i) {
      site.point += weights[i] * (skin.point(feature, i) - skin.point(feature));
      if (skin.surface) site.shares.push_back({feature.corners[i], weights[i]});
    }
    return site;
  }
  static Site<Real> site_of(const Skin<Real>& skin, const Feature& vertex) {
    return site_of(skin, vertex, std::array{Real(1)});
  }

  void add(const Features& features, const Approach<Real>& approach, const Real& tau,
           const Touch<Real>& touch, Site<Real> a, Site<Real> b) {
    found_.push_back(
        {features, touch.normal, approach.gap_at_start(touch, tau), std::move(a), std::move(b)});
  }

  [[nodiscard]] Touch<Real> box_and_particle(const Solid<Real>& box, const Feature& particle,
                                             const Vector<Real>& x,
                                             const Approach<Real>& approach) const {
    const Vector<Real> local = box.local(x);
    const auto score = [&](std::size_t face) {
      const Vector<Real> normal = box.face_normal(face);
      const Real plain = approach.score(box.height(face, local), normal);
      return Skin<Real>::vertex_faces(particle, -normal) ? plain : plain - size_ / 64;
    };
    const std::size_t face = highest_face(score, threshold<Real>(0x1p-30) * size_);
    return Touch<Real>::from_b(box.face_normal(face), box.height(face, local), x);
  }

  void meet_particle(const Solid<Real>& a, const Feature& whole, const Feature& particle) {
    const Approach<Real> approach = approach_of(whole, particle);
    std::optional<Touch<Real>> touch;
    const auto least = [&](const Vector<Real>& shift) {
      const Vector<Real> x = b_.point(particle) + shift;
      return touch = a.shape == Shape::box ? box_and_particle(a, particle, x, approach)
                                           : solid_and_ball(a, x, Real(0));
    };
    Real tau = 0;
    if (a.shape == Shape::plane) {
      least({});
    } else {
      tau = approach.move_up(least);
    }
    if (!touch) return;
    Real distance = touch->gap;
    if (a.shape == Shape::box) {
      const Vector<Real> local = a.local(touch->on_b);
      distance = norm(local - a.clamped(local));
    }
    if (!approach.keeps(distance, tau)) return;
    add({FeatureKind::particle, 0, particle.index}, approach, tau, *touch, {touch->on_a},
        site_of(b_, particle));
  }

  void end_and_edge(const Solid<Real>& a, std::uint32_t end, const Feature& whole,
                    const Feature& edge) {
    const Approach<Real> approach = approach_of(whole, edge);
    const Vector<Real> centre = a.point(end);
    const Vector<Real> along = b_.point(edge, 1) - b_.point(edge);
    Real t = 0;
    std::optional<Touch<Real>> touch;
    const Real tau = approach.move_up([&](const Vector<Real>& shift) {
      const Vector<Real> from = b_.point(edge) - centre + shift;
      t = -dot(from, along) / squared_norm(along);
      const Vector<Real> d = from + t * along;
      const Real distance = norm(d);
      touch.reset();
      if (distance > least_length<Real>()) touch = {d / distance, distance - a.radius};
      return touch;
    });
    if (!touch || !is_inside(at(t)) || !approach.keeps(touch->gap, tau) ||
        !has_normal_towards(edge, -touch->normal))
      return;
    add({FeatureKind::end_edge, end, edge.index}, approach, tau, *touch,
        {centre + a.radius * touch->normal}, site_of(b_, edge, at(t)));
  }

  /// `behind` is this end's one contact with a face that it is behind.
  void end_and_face(const Solid<Real>& a, std::uint32_t end, const Feature& whole,
                    const Feature& face, std::optional<std::size_t>& behind) {
    const Approach<Real> approach = approach_of(whole, face);
    const Vector<Real> centre = a.point(end);
    const Real height = dot(face.normals[0], centre - b_.point(face));
    Touch<Real> touch{-face.normals[0], height - a.radius};
    const Real tau = move_along(approach, touch);
    if (!approach.keeps(touch.gap, tau)) return;
    const std::array<Real, 3> weights = foot_weights(
        centre - tau * approach.velocity, b_.point(face), b_.point(face, 1), b_.point(face, 2));
    if (!is_inside(weights) || b_.is_too_far_behind(face, centre, height)) return;
    if (height < 0) {
      if (behind) {
        if (!(touch.gap > found_[*behind].gap + least_length<Real>())) return;
        found_.erase(found_.begin() + static_cast<std::ptrdiff_t>(*behind));
      }
      behind = found_.size();
    }
    add({FeatureKind::end_face, end, face.index}, approach, tau, touch,
        {centre + a.radius * touch.normal}, site_of(b_, face, weights));
  }

  void axis_and_edge(const Solid<Real>& a, const Feature& whole, const Feature& edge) {
    const Approach<Real> approach = approach_of(whole, edge);
    const Vector<Real> from = a.point(0);
    const Vector<Real> axis = a.point(1) - from;
    const Vector<Real> along = b_.point(edge, 1) - b_.point(edge);
    const Vector<Real> product = cross(axis, along);
    if (!(norm(product) > threshold<Real>(0x1p-20) * norm(axis) * norm(along))) return;
    const Vector<Real> unit = normalised(product);
    const Real distance = dot(unit, b_.point(edge) - from);
    Touch<Real> touch{distance < 0 ? -unit : unit, abs(distance) - a.radius};
    const Real tau = move_along(approach, touch);
    if (!(touch.gap + a.radius > least_length<Real>()) || !approach.keeps(touch.gap, tau)) return;
    const auto [s, t] =
        nearest_on_lines(from, axis, b_.point(edge) + tau * approach.velocity, along);
    if (!is_inside(at(s)) || !is_inside(at(t)) || !has_normal_towards(edge, -touch.normal)) return;
    add({FeatureKind::axis_edge, 0, edge.index}, approach, tau, touch,
        {from + s * axis + a.radius * touch.normal}, site_of(b_, edge, at(t)));
  }

  void vertices_and_faces(const Skin<Real>& pointed, const Skin<Real>& flat, bool is_reversed) {
    const std::vector<const Feature*> faces = among(flat.faces);
    for (const Feature* vertex : among(pointed.particles)) {
      if (!pointed.is_vertex(*vertex)) continue;
      std::optional<SoftTouch<Real>> best = best_face(pointed, *vertex, flat, faces);
      if (!best) continue;
      if (is_reversed) {
        best->features = {FeatureKind::vertex_of_b, 0, vertex->index};
        best->normal = -best->normal;
        std::swap(best->a, best->b);
      }
      found_.push_back(*std::move(best));
    }
  }

  /// With the vertex as a.
  [[nodiscard]] std::optional<SoftTouch<Real>> best_face(
      const Skin<Real>& pointed, const Feature& vertex, const Skin<Real>& flat,
      const std::vector<const Feature*>& faces) const {
    const Vector<Real>& x = pointed.point(vertex);
    std::optional<SoftTouch<Real>> best;
    Real least_cost = 0;
    for (const Feature* face : faces) {
      if (!vertex.bounds.meets(face->bounds)) continue;
      const Approach<Real> approach = approach_of(vertex, *face);
      const Real height = dot(face->normals[0], x - flat.point(*face));
      Touch<Real> touch{-face->normals[0], height};
      const Real tau = move_along(approach, touch);
      if (!approach.keeps(touch.gap, tau)) continue;
      const std::array<Real, 3> weights =
          foot_weights(x - tau * approach.velocity, flat.point(*face), flat.point(*face, 1),
                       flat.point(*face, 2));
      const Real outside = std::max<Real>(0, -std::ranges::min(weights));
      if (16 * outside > 1 || !Skin<Real>::vertex_faces(vertex, touch.normal)) continue;
      const Real cost = abs(height) + size_ * outside;
      if (best && !(cost < least_cost - threshold<Real>(0x1p-30) * size_)) continue;
      if (flat.is_too_far_behind(*face, x, height)) continue;
      least_cost = cost;
      best = {{FeatureKind::vertex_of_a, vertex.index, 0},
              touch.normal,
              approach.gap_at_start(touch, tau),
              site_of(pointed, vertex),
              site_of(flat, *face, weights)};
    }
    return best;
  }

  void two_edges(const Skin<Real>& a, const Feature& of_a, const Feature& of_b) {
    const Vector<Real> d = a.point(of_a, 1) - a.point(of_a);
    const Vector<Real> e = b_.point(of_b, 1) - b_.point(of_b);
    const Vector<Real> product = cross(d, e);
    if (!(256 * squared_norm(product) > squared_norm(d) * squared_norm(e))) return;
    Vector<Real> normal = normalised(product);
    if (!Skin<Real>::edge_faces(of_a, normal)) normal = -normal;
    if (!Skin<Real>::edge_faces(of_a, normal) || !Skin<Real>::edge_faces(of_b, -normal)) return;
    Touch<Real> touch{normal, dot(normal, b_.point(of_b) - a.point(of_a))};
    const Real depth_b = of_b.depth.value_or(Real(0));
    if (-touch.gap > std::min(of_a.depth.value_or(depth_b), depth_b)) return;
    const Approach<Real> approach = approach_of(of_a, of_b);
    const Real tau = move_along(approach, touch);
    if (!approach.keeps(touch.gap, tau)) return;
    const auto [s, t] =
        nearest_on_lines(a.point(of_a), d, b_.point(of_b) + tau * approach.velocity, e);
    if (!are_over(at(s), Real(0x1p-10)) || !are_over(at(t), Real(0x1p-10))) return;
    add({FeatureKind::edge_edge, of_a.index, of_b.index}, approach, tau, touch,
        site_of(a, of_a, at(s)), site_of(b_, of_b, at(t)));
  }

  const Skin<Real>& b_;
  Bounds near_;
  Real size_;
  Real h_;
  std::vector<SoftTouch<Real>> found_;
};

}  // namespace reference
