#include "stage.hpp"

namespace hooke::tests {

using namespace detail;

DeformableBody& Stage::add_block(const Vec3& centre, const Vec3& size,
                                 const std::array<std::uint32_t, 3>& cells, const Vec3& velocity) {
  DeformableBody& body = add(DeformableBody::new_box(centre, size, cells, 1000));
  std::fill(body.velocities.begin(), body.velocities.end(), velocity);
  return body;
}

void Stage::load_pairs() {
  const auto load = [&](Part::Kind kind, std::size_t count) {
    for (std::size_t a = 0; a < count; ++a) {
      for (std::size_t b = 0; b < deformables.size(); ++b)
        borne.push_back({{kind, a}, {Part::Kind::deformable, b}});
    }
  };
  load(Part::Kind::collider, colliders.size());
  load(Part::Kind::body, bodies.size());
  load(Part::Kind::deformable, deformables.size());
}

Shapes Stage::shapes() const {
  Shapes shapes{.excluded = excluded};
  for (const Collider& collider : colliders) shapes.colliders.push_back(&collider);
  for (const Body& body : bodies) shapes.bodies.emplace_back(BodyShape{body.form});
  for (std::size_t i = 0; i < deformables.size(); ++i)
    shapes.deformables.push_back(
        {rests[i], deformables[i].tetrahedra, deformables[i].config.contact});
  return shapes;
}

Courses Stage::courses() const {
  Courses courses;
  const auto add_point = [&](const Vec3& position, const Vec3& velocity, bool is_movable) {
    const BlockVec own(velocity);
    courses.points.push_back(
        {position, own, Scaled(reach) + Scaled(2 * h) * BlockPolar(own).length, is_movable});
  };
  for (const Body& body : bodies) {
    add_point(body.position, body.velocity, body.is_movable);
    courses.orientations.push_back(Orientation::normalising(body.orientation));
  }
  for (const DeformableBody& body : deformables) {
    courses.first_particles.push_back(static_cast<std::uint32_t>(courses.points.size()));
    for (std::size_t i = 0; i < body.positions.size(); ++i)
      add_point(body.positions[i], body.velocities[i], body.inv_masses[i] != 0);
  }
  courses.first_particles.push_back(static_cast<std::uint32_t>(courses.points.size()));
  return courses;
}

Touches Stage::touches(ContactFinder& finder) const {
  Touches found;
  finder.find(courses(), colliders, Scaled(h), found, borne);
  return found;
}

std::vector<Stage::Found> Stage::find() const {
  ContactFinder finder(shapes());
  const Touches all = touches(finder);
  const Courses places = courses();
  const auto point_of = [&](const Part& part, const Touch& touch, std::size_t side) {
    Vec3 point;
    if (part.kind == Part::Kind::body)
      point = bodies[part.index].position + touch.arms[side].to_fix();
    if (part.kind != Part::Kind::deformable) return point;
    const SoftPoint& soft = all.soft_points[touch.soft_points[side]];
    for (std::size_t i = 0; i < soft.count; ++i)
      point += soft.weights[i] * places.points[soft.points[i]].position;
    return point;
  };
  std::vector<Found> found;
  found.reserve(all.touches.size());
  for (const TouchingPair& pair : all.pairs) {
    for (const Touch& touch : std::span(all.touches).subspan(pair.first, pair.count)) {
      found.push_back({pair.a, pair.b, touch.features, touch.gap.to_fix(), touch.normal.to_fix(),
                       point_of(pair.a, touch, 0), point_of(pair.b, touch, 1)});
    }
  }
  return found;
}

testing::AssertionResult are_at(const std::vector<Stage::Found>& found,
                                const std::vector<Vec3>& points, Fix128 gap, const Vec3& normal) {
  if (found.size() != points.size()) return testing::AssertionFailure() << found.size() << " found";
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (testing::AssertionResult result :
         {near(found[i].on_b, points[i]), near(found[i].gap, gap), near(found[i].normal, normal)}) {
      if (!result) return result << ", in contact " << i;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace hooke::tests
