// A rigid shape and a deformable. Points are from the shape's centre, along the world's axes.

#include "contact/geometry/box_faces.hpp"
#include "contact/geometry/rigid_pairs.hpp"
#include "contact/geometry/soft_pairs.hpp"

namespace hooke::detail::geometry {
namespace {

using Features = ContactFeatures::Kind;

/// A particle meets any shape but a box as a sphere of no radius does.
void add_as_sphere(const Inquiry& inquiry, const Solid& a, std::size_t deformable,
                   std::uint32_t particle, Solid& sphere) {
  const std::uint32_t point = inquiry.courses.first_particles[deformable] + particle;
  const Course& course = inquiry.courses.points[point];
  if (!a.is_movable && !course.is_movable) return;
  sphere.position = course.position;
  sphere.reach = course.reach;
  if (a.form.kind != Form::Kind::plane) sphere.travel = inquiry.h * course.velocity;

  Touches& found = inquiry.found;
  const std::size_t before = found.touches.size();
  find_rigid(a, sphere, inquiry.colliders, found.touches);
  if (found.touches.size() == before) return;
  found.touches.back().features = {Features::particle, 0, particle};
  found.touches.back().soft_points[1] = static_cast<std::uint32_t>(found.soft_points.size());
  found.soft_points.push_back({1, {point}, {kOne}});
}

class SolidAndSoft {
 public:
  SolidAndSoft(const Inquiry& inquiry, const Solid& a, Soft& b, std::size_t number)
      : inquiry_(inquiry),
        solid_(a),
        ruler_(std::max(a.top(), b.top(a.position, inquiry.h))),
        view_(inquiry.view(b, number, a.position, ruler_)),
        half_(ruler_.steps(a.form.half)),
        travel_(ruler_.steps(a.travel)),
        reach_(ruler_.steps(a.reach)),
        radius_(ruler_.steps(a.form.radius)),
        size_(pair_size(ruler_.steps(a.form.size), view_.size())),
        touching_(ruler_.touching()) {}

  void add_rounded() {
    const bool is_capsule = solid_.form.kind == Form::Kind::capsule;
    const Word3 end = times(half_[1], solid_.axes[1]);
    add_end_and_edges(0, -end);
    if (is_capsule) add_end_and_edges(1, end);
    add_end_and_faces(0, -end);
    if (!is_capsule) return;
    add_end_and_faces(1, end);
    add_axis({spot_at(-end), solid_.axes[1], 2 * half_[1], 0});
  }

  void add_box(const Box& bounds) {
    for (const std::uint32_t i : view_.near(Soft::particles, bounds)) add_particle_and_box(i);
    if (view_.mesh().faces.empty()) return;
    for (unsigned corner = 0; corner < 8; ++corner) add_corner(corner);
    std::uint32_t edge = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (unsigned corner = 0; corner < 8; ++corner) {
        if ((corner >> axis & 1) == 0) add_box_edge(edge++, axis, corner);
      }
    }
  }

 private:
  [[nodiscard]] Spot spot_at(const Word3& point) const { return {point, travel_, reach_}; }
  [[nodiscard]] Box box_round(const Word3& from, const Word3& to) const {
    return view_.box_round(from, to, reach_ + radius_);
  }

  /// `core` is the point of the shape's core.
  void add(const ContactFeatures& features, const Word3& core, const Word3& normal, i64 gap,
           const SoftPoint& on_b) {
    inquiry_.add(solid_,
                 {.normal = block_of_direction(normal),
                  .arms = {ruler_.metres(core + times(radius_, normal)), BlockVec()},
                  .gap = ruler_.metres(gap),
                  .features = features},
                 on_b);
  }

  void add_end_and_edges(std::uint32_t end, const Word3& centre) {
    for (const std::uint32_t edge : view_.near(Soft::edges, box_round(centre, centre))) {
      const Rod& rod = view_.rod(edge);
      if (rod.length == 0) continue;
      const Word3 travel = rod.travel - travel_;
      i64 along = 0;
      Gap found{};
      const i64 share = move_up(travel, touching_, [&](const Word3& shift) {
        const Word3 to_start = rod.at + shift - centre;
        along = -dot(to_start, rod.direction);
        const Line line = line_of(to_start + times(along, rod.direction));
        return found = {line.length - radius_, line.direction};
      });
      if (rod.is_inside(along, kLeastWeight) && found.gap + radius_ > touching_ &&
          is_within(joint_reach(spot_at(centre), rod), found.gap, share, travel) &&
          view_.edge_looks(edge, -found.normal)) {
        add({Features::end_edge, end, edge}, centre, found.normal,
            gap_at_start(found, share, travel), view_.on_edge(edge, along));
      }
    }
  }

  void add_end_and_faces(std::uint32_t end, const Word3& centre) {
    const bool is_in_body = view_.holds(centre);
    Box box = box_round(centre, centre);
    if (is_in_body) box = grown(box, at_least(view_.soft().greatest_depth()));
    const auto foot_of = [&](std::uint32_t face) {
      return foot_on(view_.facet(face), spot_at(centre), radius_, view_.depth(face, is_in_body),
                     kLeastWeight + 1, touching_);
    };
    const auto height = [&](std::uint32_t face) {
      return dot(view_.facet(face).normal, centre - view_.facet(face).at);
    };
    const std::span<const std::uint32_t> faces = view_.near(Soft::faces, box);
    std::optional<std::uint32_t> way_out;  // the nearest face that the centre is behind
    for (const std::uint32_t face : faces) {
      if (height(face) < 0 && (!way_out || height(face) > height(*way_out) + touching_) &&
          foot_of(face))
        way_out = face;
    }
    for (const std::uint32_t face : faces) {
      if (height(face) < 0 && face != way_out) continue;
      if (const std::optional<Foot> foot = foot_of(face)) {
        add({Features::end_face, end, face}, centre, -view_.facet(face).normal, foot->gap,
            view_.on_face(face, foot->weights));
      }
    }
  }

  void add_axis(const Rod& axis) {
    for (const std::uint32_t edge : view_.near(Soft::edges, box_round(axis.at, -axis.at))) {
      const Rod& rod = view_.rod(edge);
      const Line across = line_across(axis.direction, rod.direction);
      const i64 distance = dot(rod.at - axis.at, across.direction);
      if (across.length <= two_to_minus(20) || size_of(distance) <= touching_) continue;
      const Word3 normal = distance < 0 ? -across.direction : across.direction;
      const std::optional<Crossing> met =
          crossing_of(axis, rod, across, normal, radius_, kLeastWeight, touching_);
      if (!met || !view_.edge_looks(edge, -normal)) continue;
      add({Features::axis_edge, 0, edge}, axis.at + times(met->along[0], axis.direction), normal,
          met->gap, view_.on_edge(edge, met->along[1]));
    }
  }

  [[nodiscard]] Word3 normal_of(BoxFace face) const {
    return face.outwards(1) < 0 ? -solid_.axes[face.axis()] : solid_.axes[face.axis()];
  }

  /// The point and the travel are in the box's frame.
  BoxFace face_for(std::uint32_t particle, const Word3& point, const Word3& travel) {
    const auto height = [&](BoxFace face) { return face.height(half_, point); };
    const BoxFace highest = best_face(0, height);
    // One that is lower than this cannot win, whatever the penalties.
    const i64 low = height(highest) - size_ / 16 - 16;
    unsigned rivals = 0;
    for (unsigned index = 0; index < 6; ++index) rivals += height({index}) < low ? 0 : 1;
    if (rivals == 1) return highest;
    return best_face(std::max<i64>(size_ >> 30, 16), [&](BoxFace face) {
      if (height(face) < low) return -kApart;
      return height(face) - closing_penalty(-face.outwards(travel[face.axis()]), size_) -
             (view_.vertex_faces(particle, -normal_of(face)) ? 0 : size_ / 64);
    });
  }

  void add_particle_and_box(std::uint32_t particle) {
    const Spot& spot = view_.spot(particle);
    const Word3 start = to_local(solid_.axes, spot.at);
    const Word3 travel = to_local(solid_.axes, spot.travel - travel_);
    Word3 point{};
    BoxFace face;
    Gap found{};
    const i64 share = move_up(travel, touching_, [&](const Word3& shift) {
      point = start + shift;
      face = face_for(particle, point, travel);
      return found = {face.height(half_, point), face.normal()};
    });
    const i64 distance = line_of(point - nearest_in_box(half_, point)).length;
    if (!is_within(joint_reach(spot_at({}), spot), distance, share, travel)) return;
    add({Features::particle, 0, particle}, to_world(solid_.axes, face.foot(half_, point)),
        normal_of(face), gap_at_start(found, share, travel), view_.on_particle(particle));
  }

  [[nodiscard]] Word3 corner_at(unsigned corner) const {
    return to_world(solid_.axes, towards(corner, half_));
  }

  void add_corner(unsigned corner) {
    const auto faces = [&](const Word3& direction) {
      const Word3 cosines = towards(corner, to_local(solid_.axes, direction));
      // If no edge leaves it along the direction, one of these is over ½ too.
      return std::max({cosines[0], cosines[1], cosines[2]}) > kUnit / 2;
    };
    const Spot spot = spot_at(corner_at(corner));
    const std::optional<Landing> landing = land(spot, faces, view_, size_, ruler_);
    if (!landing) return;
    add({Features::vertex_of_a, corner, 0}, spot.at, -view_.facet(landing->face).normal,
        landing->foot.gap, view_.on_face(landing->face, landing->foot.weights));
  }

  void add_box_edge(std::uint32_t index, std::size_t axis, unsigned corner) {
    const auto faces = [&](const Word3& direction) {
      const Word3 cosines = towards(corner, to_local(solid_.axes, direction));
      const i64 one = cosines[next_axis(axis)];
      const i64 other = cosines[next_axis(next_axis(axis))];
      return std::min(one, other) >= -kUnit / 4 && one > -other;
    };
    const Rod rod{spot_at(corner_at(corner)), solid_.axes[axis], 2 * half_[axis], kApart};
    for (const std::uint32_t edge :
         view_.near(Soft::edges, box_round(rod.at, corner_at(corner | 1U << axis)))) {
      const std::optional<EdgeContact> met = edge_contact(rod, faces, view_, edge, touching_);
      if (!met) continue;
      const auto [on_box, on_edge] = met->crossing.along;
      add({Features::edge_edge, index, edge}, rod.at + times(on_box, rod.direction), met->normal,
          met->crossing.gap, view_.on_edge(edge, on_edge));
    }
  }

  const Inquiry& inquiry_;
  const Solid& solid_;
  Ruler ruler_;
  SoftView view_;
  Word3 half_;
  Word3 travel_;
  i64 reach_;
  i64 radius_;
  i64 size_;
  i64 touching_;
};

}  // namespace

void solid_and_soft(const Inquiry& inquiry, const Solid& a, const Box& bounds_of_a, Soft& b,
                    std::size_t number) {
  const Soft::Points points = inquiry.points_of(number);
  Solid sphere;
  switch (a.form.kind) {
    case Form::Kind::box:
      return SolidAndSoft(inquiry, a, b, number).add_box(bounds_of_a);
    case Form::Kind::sphere:
    case Form::Kind::capsule:
      for (const std::uint32_t i : b.near(points, Soft::particles, bounds_of_a))
        add_as_sphere(inquiry, a, number, i, sphere);
      if (!b.mesh().faces.empty()) SolidAndSoft(inquiry, a, b, number).add_rounded();
      return;
    case Form::Kind::plane:
    case Form::Kind::grid:
    case Form::Kind::function:
      for (std::uint32_t i = 0; i < points.size(); ++i)
        add_as_sphere(inquiry, a, number, i, sphere);
      return;
  }
}

}  // namespace hooke::detail::geometry
