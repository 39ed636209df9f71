#include "radau/mechanisms.hpp"

#include <cmath>

#include "random.hpp"

namespace hooke::tests {

World radau_world(const Vec3& gravity, int substeps, int stages) {
  World world(
      {.gravity = gravity, .substeps = substeps, .method = Method::radau, .stages = stages});
  world.add_body({.kind = BodyKind::fixed});
  return world;
}

std::size_t join(World& world, JointKind kind, std::size_t a, std::size_t b,
                 const JointPlace& place) {
  return world.add_joint(
      b, a, std::make_shared<StandardJoint>(joint_at(kind, world.body(b), world.body(a), place)));
}

World double_four_bar(const Quat& turn) {
  const auto at = [&](Fix128 x, Fix128 y, Fix128 z = 0) {
    return rotate(normalized(turn), {x, y, z});
  };
  const Fix128 half = 0.5_fx;
  const Fix128 twelfth = Fix128(1) / 12;
  World world = radau_world(at(0, -9.81_fx));
  const auto hinge = [&](std::size_t a, std::size_t b, const Vec3& point) {
    join(world, JointKind::hinge, a, b, {point, at(0, 0, 1)});
  };
  for (int x = 0; x < 3; ++x) {
    const std::size_t crank = world.add_body({.inertia = Vec3{twelfth, 0.001_fx, twelfth},
                                              .position = at(x, half),
                                              .velocity = at(half, 0),
                                              .orientation = turn,
                                              .angular_velocity = at(0, 0, -1)});
    hinge(0, crank, at(x, 0));
  }
  for (std::size_t x = 0; x < 2; ++x) {
    const std::size_t coupler = world.add_body({.inertia = Vec3{0.001_fx, twelfth, twelfth},
                                                .position = at(x + half, 1),
                                                .velocity = at(1, 0),
                                                .orientation = turn});
    hinge(x + 1, coupler, at(x, 1));
    hinge(x + 2, coupler, at(x + 1, 1));
  }
  return world;
}

World chain(int links, JointKind kind, Fix128 last_mass) {
  World world = radau_world({0, -9.81_fx, 0});
  const Fix128 length = 0.1_fx;
  for (int link = 0; link < links; ++link) {
    const Fix128 mass = link + 1 == links ? last_mass : 1;
    RigidBody body{.mass = mass, .position = {length * (link + 1)}};
    JointPlace place{{length * link}, {0, 0, 1}};
    if (kind == JointKind::distance) {
      place.point_b = body.position;
    } else {
      body.inertia = box_inertia(mass, {length, length / 5, length / 5});
      body.position.x -= length / 2;
    }
    const std::size_t index = world.add_body(body);
    join(world, kind, index - 1, index, place);
  }
  return world;
}

// Opposite links are alike, a/sin α = b/sin β, and tan(θ₁/2) tan(θ₂/2) = sin((β + α)/2)/sin((β −
// α)/2).
World bennett_linkage() {
  const Fix128 alpha = 0.5_fx;
  const Fix128 beta = 1.3_fx;
  const Fix128 first = 1;
  const Fix128 second =
      2 * atan2(sin((beta + alpha) / 2) * cos(first / 2), sin((beta - alpha) / 2) * sin(first / 2));
  const std::array angles{first, second, -first, -second};
  World world = radau_world({1, -9.81_fx, 2});
  Quat frame;
  Vec3 point;
  for (std::size_t i = 0; i < 4; ++i) {
    const JointPlace place{point, rotate(frame, {0, 0, 1})};
    const Fix128 twist = i % 2 == 0 ? alpha : beta;
    frame = frame * from_axis_angle({0, 0, 1}, angles[i]);
    point += rotate(frame, {sin(twist), 0, 0});
    if (i < 3) {
      world.add_body({.inertia = Vec3{0.01_fx, 0.05_fx, 0.05_fx},
                      .position = (place.point + point) / 2,
                      .orientation = frame});
    }
    join(world, JointKind::hinge, i, (i + 1) % 4, place);
    frame = frame * from_axis_angle({1, 0, 0}, twist);
  }
  return world;
}

World random_mechanism(std::uint64_t seed, bool with_joints) {
  Random random(seed);
  const auto decades = [&](int least, int most) {
    Fix128 value = random.between(1, 10);
    const int power = least + random.below(most - least);
    for (int i = 0; i < std::abs(power); ++i) value = power < 0 ? value / 10 : value * 10;
    return value;
  };
  const auto below = [&](std::size_t end) {
    return static_cast<std::size_t>(random.below(static_cast<int>(end)));
  };
  World world = radau_world({}, 1, 1 + random.below(3));
  const std::size_t count = 2 + below(4);
  for (std::size_t b = 1; b <= count; ++b) {
    RigidBody body{
        .mass = decades(-1, 2), .position = random.vector(1), .velocity = random.vector(2)};
    if (with_joints || random.below(3) != 0) {
      body.inertia = box_inertia(body.mass, Vec3{1, 1, 1} / 4 + random.vector(0.2_fx));
      body.orientation = random.rotation();
      body.angular_velocity = random.vector(3);
    }
    world.add_body(body);
    if (!with_joints) continue;
    const Vec3 axis = random.vector(1);
    JointPlace place{random.vector(1), axis, cross(axis, random.vector(1))};
    const auto kind = static_cast<JointKind>(random.below(7));
    if (kind == JointKind::distance) place.point_b = random.vector(1);
    join(world, kind, below(b), b, place);
  }
  for (std::size_t i = 0; i < (with_joints ? count / 2 : 2 * count); ++i) {
    const std::size_t b = 1 + below(count);
    SpringJoint spring{.body_a = below(b),
                       .body_b = b,
                       .local_anchor_a = random.vector(1),
                       .local_anchor_b = random.vector(1),
                       .stiffness = decades(2, 9),
                       .damping = decades(-1, 4)};
    const auto anchor = [&](std::size_t body, const Vec3& local) {
      return world.body(body).position + rotate(world.body(body).orientation, local);
    };
    spring.rest_length =
        random.between(0.9_fx, 1.1_fx) *
        length(anchor(b, spring.local_anchor_b) - anchor(spring.body_a, spring.local_anchor_a));
    world.add_spring(spring);
  }
  return world;
}

double energy_of(const World& world) {
  double energy = 0;
  for (const RigidBody& body : world.bodies()) {
    if (body.kind != BodyKind::dynamic) continue;
    energy += body.mass.to_double() *
              (dot(body.velocity, body.velocity) / 2 - dot(world.settings().gravity, body.position))
                  .to_double();
    const Vec3 spin = rotate(conjugate(body.orientation), body.angular_velocity);
    for (std::size_t i = 0; i < 3 && body.inertia; ++i)
      energy += ((*body.inertia)[i] * spin[i] * spin[i] / 2).to_double();
  }
  for (const SpringJoint& spring : world.springs()) {
    const RigidBody& a = world.body(spring.body_a);
    const RigidBody& b = world.body(spring.body_b);
    const Vec3 d = b.position + rotate(b.orientation, spring.local_anchor_b) - a.position -
                   rotate(a.orientation, spring.local_anchor_a);
    energy += spring.stiffness.to_double() *
              std::pow((length(d) - spring.rest_length).to_double(), 2) / 2;
  }
  return energy;
}

Fix128 widest_gap(const World& world) {
  Fix128 widest;
  for (std::size_t index = 0; index < world.joint_count(); ++index) {
    const auto [b, a, joint] = world.joint(index);
    std::vector<ConstraintRow> rows(joint->row_count());
    joint->write_rows({world.body(b).position, world.body(b).orientation},
                      {world.body(a).position, world.body(a).orientation}, rows);
    for (const ConstraintRow& row : rows) {
      if (row.hint == SolveHint::equality) widest = std::max(widest, abs(row.geometric_error));
    }
  }
  return widest;
}

std::uint64_t run_frames(World& world, TimeStep dt, int frames) {
  std::uint64_t halvings = 0;
  for (int frame = 0; frame < frames; ++frame) {
    for (const std::uint32_t count : world.step(dt).halvings) halvings += count;
  }
  return halvings;
}

}  // namespace hooke::tests
