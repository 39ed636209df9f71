// The C interface gives the bits of the C++ one. Each test says the same thing through both, with a
// different value in every member, so that no two can be crossed unseen.

#include <cstring>

#include "busy_world.hpp"
#include "c_support.hpp"
#include "mechanisms.hpp"

namespace hooke::tests {
namespace {

template <class C>
auto all_from_c(const std::vector<C>& items) {
  std::vector<decltype(from_c(C()))> values;
  values.reserve(items.size());
  for (const C& item : items) values.push_back(from_c(item));
  return values;
}

template <class C, class... Parameters, class... Arguments>
auto result_of(hooke_status (*function)(Parameters...), const Arguments&... arguments) {
  C out{};
  EXPECT_OK(function(arguments..., &out));
  return from_c(out);
}

class CBits : public testing::Test {
 protected:
  /// Gives a member of a C struct a new value, and returns that for C++.
  Fix128 both(hooke_fix& member, Fix128 low = 0.1_fx, Fix128 high = 0.9_fx) {
    return from_c(member = to_c(random.between(low, high)));
  }
  Vec3 both(hooke_vec3& member) { return {both(member.x), both(member.y), both(member.z)}; }
  Quat both(hooke_quat& member) { return from_c(member = to_c(random.rotation())); }

  RigidBody both(hooke_body& c) {
    c = fresh(hooke_body_init);
    c.has_inertia = 1;
    return {.mass = both(c.mass),
            .inertia = both(c.inertia),
            .position = both(c.position),
            .velocity = both(c.velocity),
            .orientation = both(c.orientation),
            .angular_velocity = both(c.angular_velocity),
            .force = both(c.force),
            .torque = both(c.torque),
            .damping_factor = both(c.damping_factor),
            .angular_damping_factor = both(c.angular_damping_factor),
            .radius = both(c.radius)};
  }

  ConstraintRow both(hooke_row& c) {
    c = fresh(hooke_row_init);
    c.keep_bias = 1;
    return {.linear0 = both(c.linear0),
            .angular0 = both(c.angular0),
            .linear1 = both(c.linear1),
            .angular1 = both(c.angular1),
            .geometric_error = both(c.geometric_error),
            .velocity_target = both(c.velocity_target),
            .min_impulse = both(c.min_impulse, -9, -1),
            .max_impulse = both(c.max_impulse),
            .min_force = both(c.min_force, -9, -1),
            .max_force = both(c.max_force),
            .keep_bias = true,
            .stiffness = both(c.stiffness),
            .damping = both(c.damping),
            .restitution = both(c.restitution),
            .bounce_threshold = both(c.bounce_threshold)};
  }

  void add_bodies(int count) {
    for (int i = 0; i < count; ++i) {
      hooke_body body;
      std::uint32_t index = 99;
      const std::size_t wanted = cpp.add_body(both(body));
      EXPECT_OK(hooke_world_add_body(world, &body, &index));
      EXPECT_EQ(index, wanted);
    }
  }

  /// A snapshot holds all that was given as well as all that moved.
  void expect_same_after(int frames) {
    run(cpp, frames);
    for (int frame = 0; frame < frames; ++frame) EXPECT_OK(world.step());
    const auto difference =
        first_difference(save_snapshot(cpp), list_from<std::uint8_t>(hooke_world_save, world));
    EXPECT_FALSE(difference) << describe(*difference);
    EXPECT_EQ(world.hash(), state_hash(cpp));
  }

  Random random;
  World cpp;
  CWorld world;
};

TEST_F(CBits, Numbers) {
  hooke_fix a, b, c;
  const Fix128 x = both(a, -9, -1), y = both(b), z = both(c);
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_add, a, b), x + y);
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_sub, a, b), x - y);
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_mul, a, b), x * y);
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_div, a, b), x / y);
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_mul_div, a, b, c), mul_div(x, y, z));
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_sqrt, b), sqrt(y));
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_atan2, a, b), atan2(x, y));
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_sin, a), sin(x));
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_cos, a), cos(x));
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_parse, "-1/60"), Fix128(-1) / 60);
  EXPECT_EQ(result_of<hooke_fix>(hooke_fix_from_double, 0.1), Fix128::from_double(0.1));
  EXPECT_EQ(from_c(hooke_fix_from_int(-7)), -7);
  EXPECT_EQ(hooke_fix_to_double({-1, 1ULL << 63}), -0.5);
  EXPECT_EQ(hooke_fix_compare(a, b), -1);
  EXPECT_EQ(hooke_fix_compare(a, a), 0);
  EXPECT_EQ(hooke_fix_compare(b, a), 1);
  for (const Fix128 number : {x, Fix128::lowest(), Fix128::max()}) {
    std::array<char, HOOKE_FIX_TEXT_SIZE> text{};
    EXPECT_OK(hooke_fix_print(to_c(number), text.data(), text.size()));
    EXPECT_EQ(text.data(), number.to_string());
  }
}

TEST_F(CBits, VectorsAndQuaternions) {
  hooke_fix k, r;
  hooke_vec3 a, b;
  hooke_quat c, d;
  const Fix128 s = both(k), t = both(r);
  const Vec3 u = both(a), v = both(b);
  const Quat p = both(c), q = both(d);
  EXPECT_EQ(result_of<hooke_quat>(hooke_quat_from_axis_angle, &a, k), from_axis_angle(u, s));
  EXPECT_EQ(result_of<hooke_vec3>(hooke_vec3_add, &a, &b), u + v);
  EXPECT_EQ(result_of<hooke_vec3>(hooke_vec3_sub, &a, &b), u - v);
  EXPECT_EQ(result_of<hooke_vec3>(hooke_vec3_scale, k, &a), s * u);
  EXPECT_EQ(result_of<hooke_fix>(hooke_vec3_dot, &a, &b), dot(u, v));
  EXPECT_EQ(result_of<hooke_vec3>(hooke_vec3_cross, &a, &b), cross(u, v));
  EXPECT_EQ(result_of<hooke_fix>(hooke_vec3_length, &a), length(u));
  EXPECT_EQ(result_of<hooke_vec3>(hooke_vec3_normalize, &a), normalized(u));
  EXPECT_EQ(result_of<hooke_quat>(hooke_quat_mul, &c, &d), p * q);
  EXPECT_EQ(result_of<hooke_vec3>(hooke_quat_rotate, &c, &a), rotate(p, u));
  c.w = {2, 0};
  EXPECT_EQ(result_of<hooke_quat>(hooke_quat_normalize, &c), normalized(from_c(c)));
  EXPECT_EQ(result_of<hooke_vec3>(hooke_sphere_inertia, k, r), sphere_inertia(s, t));
  EXPECT_EQ(result_of<hooke_vec3>(hooke_box_inertia, k, &a), box_inertia(s, u));
}

TEST_F(CBits, Settings) {
  add_bodies(2);
  hooke_spring spring = fresh(hooke_spring_init);
  spring.body_b = 1;
  cpp.add_spring({.body_b = 1, .stiffness = both(spring.stiffness)});
  EXPECT_OK(hooke_world_add_spring(world, &spring, nullptr));
  expect_same_after(1);

  for (const auto& [number, method] : {std::pair{HOOKE_METHOD_XPBD, Method::xpbd},
                                       {HOOKE_METHOD_SYMMETRIC, Method::symmetric},
                                       {HOOKE_METHOD_EXPLICIT, Method::explicit_forces},
                                       {HOOKE_METHOD_SDIRK2, Method::sdirk2},
                                       {HOOKE_METHOD_RK4, Method::rk4}}) {
    hooke_settings c{sizeof c, number, 5, 3, 2, HOOKE_PATH_PORTABLE, 4};
    cpp.set_settings({both(c.gravity), 5, 3, 2, method, both(c.damping_factor)});
    EXPECT_OK(hooke_world_set_settings(world, &c));
    EXPECT_OK(hooke_world_prepare(world, kOneInC, kSixtyInC));
    expect_same_after(2);

    hooke_settings read = fresh(hooke_settings_init);
    EXPECT_OK(hooke_world_get_settings(CWorld(&c), &read));
    EXPECT_EQ(std::memcmp(&read, &c, offsetof(hooke_settings, threads) + sizeof c.threads), 0);
    EXPECT_EQ(from_c(read.gravity), cpp.settings().gravity);
  }
}

TEST_F(CBits, PathsAndThreads) {
  EXPECT_TRUE(hooke_path_available(HOOKE_PATH_PORTABLE));
  EXPECT_EQ(hooke_path_available(HOOKE_PATH_AVX2), available(Path::avx2));
  EXPECT_EQ(hooke_path_available(HOOKE_PATH_AVX512), available(Path::avx512));
  EXPECT_FALSE(hooke_path_available(-1));
  EXPECT_FALSE(hooke_path_available(5));
  EXPECT_EQ(hooke_threads_available(), threads_available());
}

TEST_F(CBits, BodiesAndKicks) {
  add_bodies(3);
  for (const auto& [number, kind] : {std::pair{HOOKE_BODY_FIXED, BodyKind::fixed},
                                     {HOOKE_BODY_KINEMATIC, BodyKind::kinematic}}) {
    hooke_body body = fresh(hooke_body_init);
    body.kind = number;
    cpp.add_body({.kind = kind});
    EXPECT_OK(hooke_world_add_body(world, &body, nullptr));
  }
  hooke_body body;
  cpp.set_body(1, both(body));
  EXPECT_OK(hooke_world_set_body(world, 1, &body));

  std::array c{hooke_kick{sizeof(hooke_kick), 2, 5}, hooke_kick{sizeof(hooke_kick), 1, 3}};
  const std::array kicks{Kick{2, both(c[0].impulse), both(c[0].local_anchor), 5},
                         Kick{1, both(c[1].impulse), both(c[1].local_anchor), 3}};
  cpp.step({2, 7}, kicks);
  EXPECT_OK(hooke_world_step(world, {2, 0}, {7, 0}, c.data(), c.size()));
  expect_same_after(3);

  // What is read can be written back, and changes nothing.
  EXPECT_OK(hooke_world_get_body(world, 2, &body));
  EXPECT_EQ(from_c(body.velocity), cpp.body(2).velocity);
  EXPECT_OK(hooke_world_set_body(world, 2, &body));
  expect_same_after(1);
}

TEST_F(CBits, SpringsWithClampsAndBreaks) {
  add_bodies(3);
  hooke_spring c{sizeof c, 2, 1, 1, 1, 1, 1, 1};
  const SpringJoint clamped{.body_a = 2,
                            .body_b = 1,
                            .local_anchor_a = both(c.local_anchor_a),
                            .local_anchor_b = both(c.local_anchor_b),
                            .rest_length = both(c.rest_length),
                            .stiffness = both(c.stiffness),
                            .damping = both(c.damping),
                            .break_force = both(c.break_force, 90, 99),
                            .isotropic_damper = true,
                            .clamps = {both(c.clamp_a), both(c.clamp_b), both(c.clamp_torque),
                                       both(c.clamp_tangent_force), both(c.clamp_tangent_damping),
                                       both(c.clamp_angular_damping)}};
  cpp.add_spring(clamped);
  EXPECT_OK(hooke_world_add_spring(world, &c, nullptr));
  hooke_spring weak{.size = sizeof weak, .body_b = 1, .has_break_force = 1};
  cpp.add_spring({.body_b = 1, .stiffness = both(weak.stiffness), .break_force = 0});
  EXPECT_OK(hooke_world_add_spring(world, &weak, nullptr));

  const StepReport report = cpp.step(kFrame);
  EXPECT_OK(world.step());
  hooke_break event = fresh(hooke_break_init);
  EXPECT_OK(hooke_world_get_break(world, 0, &event));
  EXPECT_EQ(event.spring, 1);
  EXPECT_EQ(event.substep, report.breaks.at(0).substep);
  EXPECT_EQ(from_c(event.time), report.breaks.at(0).time);
  EXPECT_TRUE(fails(hooke_world_get_break(world, 1, &event), HOOKE_UNKNOWN_INDEX, "no break 1"));
  EXPECT_EQ(list_from<std::uint32_t>(hooke_world_get_events, world), report.events);
  EXPECT_EQ(result_of<hooke_fix>(hooke_world_get_spring_force, world, 0), cpp.spring_force(0));
  for (const std::int32_t index : {0, 1}) {
    std::int32_t broken = -1;
    EXPECT_OK(hooke_world_get_spring_broken(world, index, &broken));
    EXPECT_EQ(broken, index);
  }
  expect_same_after(2);

  EXPECT_OK(hooke_world_get_spring(world, 0, &weak));
  EXPECT_OK(hooke_world_set_spring(world, 1, &weak));
  cpp.set_spring(1, clamped);
  expect_same_after(2);
}

TEST_F(CBits, ReadyMadeJoints) {
  add_bodies(4);
  hooke_fix length;
  hooke_vec3 a, b;
  cpp.add_joint(1, 0, std::make_shared<DistanceJoint>(both(length), both(a), both(b)));
  EXPECT_OK(hooke_world_add_distance_joint(world, 0, 1, length, &a, &b, nullptr));
  cpp.add_joint(3, 0, std::make_shared<DistanceJoint>(1));
  EXPECT_OK(hooke_world_add_distance_joint(world, 0, 3, kOneInC, nullptr, nullptr, nullptr));

  hooke_row drive;
  hooke_hinge c{sizeof c, 1, 1, 1, &drive};
  const Hinge hinge{
      both(c.axis),        both(c.local_anchor_a),    both(c.local_anchor_b),
      both(c.rest),        both(c.min_angle, -2, -1), both(c.max_angle),
      both(c.restitution), both(c.bounce_threshold),  Drive{both(c.target), both(drive)}};
  cpp.add_joint(2, 1, std::make_shared<HingeJoint>(hinge));
  EXPECT_OK(hooke_world_add_hinge(world, 1, 2, &c, nullptr));
  hooke_quat p, q;
  const Fix128 angle = HingeJoint(hinge).angle(both(p), both(q));
  EXPECT_EQ(result_of<hooke_fix>(hooke_hinge_angle, &c, &q, &p), angle);
  c = fresh(hooke_hinge_init);
  cpp.add_joint(3, 1, std::make_shared<HingeJoint>(Hinge{both(c.axis)}));
  EXPECT_OK(hooke_world_add_hinge(world, 1, 3, &c, nullptr));

  expect_same_after(2);
  const std::span forces = cpp.row_forces(2);
  EXPECT_EQ(all_from_c(list_from<hooke_fix>(hooke_world_get_row_forces, world, 2)),
            std::vector(forces.begin(), forces.end()));
}

TEST_F(CBits, EveryKindOfJoint) {
  add_bodies(2);
  hooke_body a = fresh(hooke_body_init), b = a;
  EXPECT_OK(hooke_world_get_body(world, 0, &a));
  EXPECT_OK(hooke_world_get_body(world, 1, &b));
  const hooke_curve curve = fresh(hooke_curve_init);
  for (int i = 0; i < 2; ++i) {
    cpp.add_curve(Sine());
    EXPECT_OK(hooke_world_add_curve(world, &curve, nullptr));
  }
  for (const auto& [number, kind] : {std::pair{HOOKE_JOINT_BALL, JointKind::ball},
                                     {HOOKE_JOINT_UNIVERSAL, JointKind::universal},
                                     {HOOKE_JOINT_FIXED, JointKind::fixed},
                                     {HOOKE_JOINT_DISTANCE, JointKind::distance},
                                     {HOOKE_JOINT_CYLINDRICAL, JointKind::cylindrical},
                                     {HOOKE_JOINT_HINGE, JointKind::hinge},
                                     {HOOKE_JOINT_SLIDER, JointKind::slider}}) {
    hooke_joint joint = fresh(hooke_joint_init);
    joint.kind = number;
    hooke_vec3 point, axis, point_b;
    JointPlace place{.point = both(point), .axis = both(axis), .point_b = both(point_b)};
    const hooke_vec3 axis_b = to_c(place.axis_b = cross(place.axis, place.point));
    EXPECT_OK(hooke_joint_place(&joint, &a, &b, &point, &axis, &axis_b, &point_b));
    JointSpec spec = joint_at(kind, cpp.body(1), cpp.body(0), place);
    hooke_row row;
    if (kind == JointKind::hinge || kind == JointKind::slider) {
      joint.has_min = joint.has_max = joint.has_curve = 1;
      spec.curve = joint.curve = 1;
      joint.drive = &row;
      spec.min = both(joint.min, -9, -8);
      spec.max = both(joint.max);
      spec.restitution = both(joint.restitution);
      spec.bounce_threshold = both(joint.bounce_threshold);
      spec.friction = both(joint.friction);
      spec.drive = {both(joint.target), both(row)};
    }
    if (cpp.joint_count() == 0) {
      cpp.add_joint(1, 0, std::make_shared<StandardJoint>(spec));
      EXPECT_OK(hooke_world_add_joint(world, 0, 1, &joint, nullptr));
    } else {
      cpp.set_joint(0, 1, 0, std::make_shared<StandardJoint>(spec));
      EXPECT_OK(hooke_world_set_joint(world, 0, 0, 1, &joint));
    }
    expect_same_after(1);
    EXPECT_OK(hooke_world_get_body(world, 0, &a));
    EXPECT_OK(hooke_world_get_body(world, 1, &b));

    hooke_vec3 force, torque;
    EXPECT_OK(hooke_world_get_joint_reaction(world, 0, &force, &torque));
    EXPECT_EQ((Reaction{from_c(force), from_c(torque)}), cpp.joint_reaction(0));
    const auto read = [&](auto function, auto... row_index) {
      hooke_fix value;
      return function(world, 0, row_index..., &value) == HOOKE_OK ? std::optional(from_c(value))
                                                                  : std::nullopt;
    };
    const std::size_t last = cpp.row_forces(0).size() - 1;
    EXPECT_EQ(read(hooke_world_get_joint_angle), cpp.joint_angle(0));
    EXPECT_EQ(read(hooke_world_get_joint_offset), cpp.joint_offset(0));
    EXPECT_EQ(read(hooke_world_get_row_angle, last), cpp.row_angle(0, last));
  }
}

TEST_F(CBits, CurvesLoadsAndShifts) {
  add_bodies(2);
  hooke_curve sine = fresh(hooke_curve_init), line = sine;
  std::array<hooke_curve_point, 2> points{};
  line = {sizeof line, HOOKE_CURVE_BROKEN_LINE, 2, points.data()};
  cpp.add_curve(BrokenLine{{both(points[0].time, -2, -1), both(points[0].value)},
                           {both(points[1].time), both(points[1].value)}});
  cpp.add_curve(
      Sine{both(sine.frequency), both(sine.amplitude), both(sine.phase), both(sine.offset)});
  for (int i = 0; i < 2; ++i) EXPECT_OK(hooke_world_add_curve(world, &line, nullptr));
  EXPECT_OK(hooke_world_set_curve(world, 1, &sine));

  hooke_load load = fresh(hooke_load_init);
  EXPECT_OK(hooke_world_add_load(world, &load, nullptr));
  load = {sizeof load, 1, 1, 0};
  cpp.add_load({1, both(load.force), both(load.torque), both(load.local_anchor), 0});
  EXPECT_OK(hooke_world_set_load(world, 0, &load));

  const hooke_body base{.size = offsetof(hooke_body, mass), .kind = HOOKE_BODY_KINEMATIC};
  hooke_shift shift{sizeof shift, 1, 1};
  cpp.set_shift(cpp.add_body({.kind = BodyKind::kinematic}), Shift{both(shift.offset), 1});
  EXPECT_OK(hooke_world_add_body(world, &base, nullptr));
  EXPECT_OK(hooke_world_set_shift(world, 2, &shift));
  expect_same_after(2);

  // What is read back changes nothing when it is set again.
  std::uint32_t count = 0;
  EXPECT_OK(hooke_world_get_curve_count(world, &count));
  EXPECT_EQ(count, 2);
  for (std::uint32_t i = 0; i < count; ++i) {
    hooke_curve curve = fresh(hooke_curve_init);
    EXPECT_OK(hooke_world_get_curve(world, i, &curve));
    const auto listed = list_from<hooke_curve_point>(hooke_world_get_curve_points, world, i);
    curve.points = listed.data();
    EXPECT_OK(hooke_world_set_curve(world, i, &curve));
  }
  EXPECT_OK(hooke_world_get_load_count(world, &count));
  EXPECT_EQ(count, 1);
  load = fresh(hooke_load_init);
  shift = fresh(hooke_shift_init);
  EXPECT_OK(hooke_world_get_load(world, 0, &load));
  EXPECT_OK(hooke_world_set_load(world, 0, &load));
  EXPECT_OK(hooke_world_get_shift(world, 2, &shift));
  EXPECT_OK(hooke_world_set_shift(world, 2, &shift));
  expect_same_after(1);

  EXPECT_OK(hooke_world_get_shift(world, 0, &shift));
  EXPECT_OK(hooke_world_set_shift(world, 2, &shift));
  cpp.set_shift(2, std::nullopt);
  expect_same_after(1);
}

TEST_F(CBits, RadauAndItsReport) {
  const std::vector<std::uint8_t> bytes = save_snapshot(mechanisms());
  EXPECT_OK(hooke_world_restore(world, bytes.data(), bytes.size()));
  hooke_settings settings = fresh(hooke_settings_init);
  EXPECT_OK(hooke_world_get_settings(world, &settings));
  settings.method = HOOKE_METHOD_RADAU;
  EXPECT_OK(hooke_world_set_stages(world, 2));
  EXPECT_OK(hooke_world_set_settings(world, &settings));
  std::int32_t stages = 0;
  EXPECT_OK(hooke_world_get_stages(world, &stages));
  EXPECT_EQ(stages, 2);

  cpp = mechanisms(Method::radau, 2);
  const StepReport& report = cpp.step(kFrame);
  EXPECT_OK(world.step());
  EXPECT_EQ(list_from<std::uint32_t>(hooke_world_get_halvings, world), report.halvings);
  EXPECT_GT(report.halvings.at(0), 0);
  hooke_closed_joint closed = fresh(hooke_closed_joint_init);
  EXPECT_OK(hooke_world_get_closed_joint(world, &closed));
  EXPECT_EQ(closed.found, 1);
  EXPECT_EQ(closed.joint, report.closed.value().joint);
  EXPECT_EQ(closed.row, report.closed.value().row);
  EXPECT_TRUE(near(from_c(closed.gap), 0.001_fx));
  expect_same_after(1);
  EXPECT_OK(hooke_world_get_closed_joint(world, &closed));
  EXPECT_EQ(closed.found, 0);

  for (const std::int64_t length : {1, 2})
    EXPECT_OK(hooke_world_add_distance_joint(world, 0, cpp.bodies().size() - 1, {length, 0},
                                             nullptr, nullptr, nullptr));
  const std::uint64_t before = world.hash();
  EXPECT_TRUE(fails(world.step(), HOOKE_NO_CONVERGENCE, "frame 3: joint"));
  EXPECT_EQ(world.hash(), before);
}

TEST_F(CBits, SoftLoadsKicksAndPins) {
  cpp = held_bars();
  cpp.remove_pin(4);
  const std::vector<std::uint8_t> bytes = save_snapshot(cpp);
  EXPECT_OK(hooke_world_set_memory_limit(world, 77));
  EXPECT_OK(hooke_world_restore(world, bytes.data(), bytes.size()));
  hooke_settings settings = fresh(hooke_settings_init);
  hooke_material material = fresh(hooke_material_init);
  hooke_fix damping;
  cpp.deformable(1).config.stiffness_damping = both(damping);
  EXPECT_OK(hooke_world_set_stiffness_damping(world, 1, damping));
  EXPECT_OK(hooke_world_get_material(world, 1, &material));
  EXPECT_OK(hooke_world_set_material(world, 1, &material));
  EXPECT_EQ(result_of<hooke_fix>(hooke_world_get_stiffness_damping, world, 1), from_c(damping));
  EXPECT_OK(hooke_world_get_settings(world, &settings));
  EXPECT_OK(hooke_world_set_settings(world, &settings));
  std::uint64_t limit = 0;
  EXPECT_OK(hooke_world_get_memory_limit(world, &limit));
  EXPECT_EQ(limit, 77);

  const hooke_vec3 min = to_c(Vec3{0.5_fx, -1, -1}), max = to_c(Vec3{2, 1, 1});
  const Region region = region_of(cpp.deformables()[1], from_c(min), from_c(max));
  const auto particles =
      list_from<std::uint32_t>(hooke_world_get_region_particles, world, 1, &min, &max);
  const auto faces = list_from<std::uint32_t>(hooke_world_get_region_faces, world, 1, &min, &max);
  const auto shares = list_from<hooke_share>(hooke_world_get_region_shares, world, 1, &min, &max);
  EXPECT_EQ(
      list_from<hooke_share>(hooke_world_get_region_shares, world, 1, nullptr, nullptr).size(), 12);

  hooke_soft_load load{sizeof load, 1, 1, 0, 4, 2, shares.data(), faces.data()};
  const SoftLoad in_cpp{1, both(load.force), region.shares, both(load.pressure), region.faces, 0};
  cpp.set_soft_load(0, in_cpp);
  cpp.remove_soft_load(cpp.add_soft_load(in_cpp));
  std::uint32_t index = 0;
  EXPECT_OK(hooke_world_set_soft_load(world, 0, &load));
  EXPECT_OK(hooke_world_add_soft_load(world, &load, &index));
  EXPECT_OK(hooke_world_remove_soft_load(world, index));
  hooke_pin pin{sizeof pin, 1, 0, 1, 1, 0, 4, particles.data()};
  cpp.add_pin({1, region.particles, {}, Shift{both(pin.shift), 0}});
  EXPECT_OK(hooke_world_add_pin(world, &pin, &index));
  expect_same_after(1);

  std::swap(pin.has_body, pin.has_curve);
  cpp.set_pin(index, {1, region.particles, 1});
  cpp.remove_pin(2);
  EXPECT_OK(hooke_world_set_pin(world, index, &pin));
  EXPECT_OK(hooke_world_remove_pin(world, 2));
  hooke_soft_kick kick{sizeof kick, 1, 1, 4, shares.data()};
  cpp.step(kFrame, {}, std::array{SoftKick{1, both(kick.impulse), region.shares, 1}});
  EXPECT_OK(hooke_world_step_with_soft_kicks(world, kOneInC, kSixtyInC, nullptr, 0, &kick, 1));
  expect_same_after(1);
  hooke_vec3 force, torque;
  EXPECT_OK(hooke_world_get_pin_reaction(world, index, &force, &torque));
  EXPECT_EQ((Reaction{from_c(force), from_c(torque)}), cpp.pin_reaction(index));

  std::array<std::uint32_t, 2> counts{};
  std::array<std::int32_t, 2> has{};
  EXPECT_OK(hooke_world_get_soft_load_count(world, counts.data()));
  EXPECT_OK(hooke_world_get_pin_count(world, &counts[1]));
  EXPECT_OK(hooke_world_has_soft_load(world, 2, has.data()));
  EXPECT_OK(hooke_world_has_pin(world, 2, &has[1]));
  EXPECT_EQ(counts, (std::array<std::uint32_t, 2>{4, 6}));
  EXPECT_EQ(has, (std::array{1, 0}));
}

TEST_F(CBits, RemovalAndReplacement) {
  cpp = busy_world();
  cpp.add_load({.body = 3});
  const std::vector<std::uint8_t> bytes = save_snapshot(cpp);
  EXPECT_OK(hooke_world_restore(world, bytes.data(), bytes.size()));
  const auto remove = [&](auto in_c, auto has, auto in_cpp, std::uint32_t index) {
    std::int32_t before = 0, after = 1;
    EXPECT_OK(has(world, index, &before));
    EXPECT_OK(in_c(world, index));
    EXPECT_OK(has(world, index, &after));
    EXPECT_EQ(before - after, 1);
    EXPECT_TRUE(fails(in_c(world, index), HOOKE_UNKNOWN_INDEX, "has been removed"));
    (cpp.*in_cpp)(index);
    expect_same_after(1);
  };
  remove(hooke_world_remove_spring, hooke_world_has_spring, &World::remove_spring, 3);
  remove(hooke_world_remove_joint, hooke_world_has_joint, &World::remove_joint, 1);
  remove(hooke_world_remove_collider, hooke_world_has_collider, &World::remove_collider, 2);
  remove(hooke_world_remove_load, hooke_world_has_load, &World::remove_load, 0);
  remove(hooke_world_remove_body, hooke_world_has_body, &World::remove_body, 4);

  const hooke_collider collider = fresh(hooke_collider_init);
  hooke_coordinate coordinate = fresh(hooke_coordinate_init);
  cpp.set_collider(2, {});
  cpp.set_joint(
      1, 3, 2,
      std::make_shared<CoordinateJoint>(std::vector{Coordinate{.axis = both(coordinate.axis)}}));
  EXPECT_OK(hooke_world_set_collider(world, 2, &collider));
  const hooke_rows_callback idle = [](auto...) { return 0; };
  EXPECT_OK(hooke_world_set_custom_joint(world, 1, 3, 2, 4, sizeof(hooke_row), idle, nullptr));
  EXPECT_EQ(list_from<hooke_fix>(hooke_world_get_row_forces, world, 1).size(), 4);
  EXPECT_OK(hooke_world_set_coordinate_joint(world, 1, 2, 3, &coordinate, 1));
  expect_same_after(1);
}

TEST_F(CBits, CoordinatesWithEveryKindOfRow) {
  add_bodies(2);
  using Kind = Coordinate::Kind;
  struct Case {
    std::pair<int, Kind> kind;
    std::pair<int, RowResponse> response;
    std::pair<int, SolveHint> hint;
    std::pair<int, SpringModel> model;
  };
  const std::array<Case, 4> cases{
      {{{HOOKE_COORDINATE_LINEAR, Kind::linear},
        {HOOKE_RESPONSE_HARD, RowResponse::hard},
        {HOOKE_HINT_EQUALITY, SolveHint::equality},
        {HOOKE_MODEL_DISABLED, SpringModel::Disabled}},
       {{HOOKE_COORDINATE_ANGULAR, Kind::angular},
        {HOOKE_RESPONSE_FORCE_SPRING, RowResponse::force_spring},
        {HOOKE_HINT_INEQUALITY, SolveHint::inequality},
        {HOOKE_MODEL_VELOCITY_BASED, SpringModel::VelocityBased}},
       {{HOOKE_COORDINATE_DISTANCE, Kind::distance},
        {HOOKE_RESPONSE_ACCELERATION_SPRING, RowResponse::acceleration_spring},
        {HOOKE_HINT_NONE, SolveHint::none},
        {HOOKE_MODEL_ACCELERATION_BASED, SpringModel::AccelerationBased}},
       {{HOOKE_COORDINATE_LINEAR, Kind::linear},
        {HOOKE_RESPONSE_SPRING_MODEL, RowResponse::spring_model},
        {HOOKE_HINT_DRIVE, SolveHint::drive},
        {HOOKE_MODEL_FORCE_BASED, SpringModel::ForceBased}}}};
  std::array<hooke_row, 4> rows{};
  std::vector<hooke_coordinate> c;
  std::vector<Coordinate> coordinates;
  for (const auto& [kind, response, hint, model] : cases) {
    hooke_row& row = rows.at(c.size());
    row = {sizeof row, response.first, hint.first, model.first};
    hooke_coordinate& one = c.emplace_back(fresh(hooke_coordinate_init));
    one.kind = kind.first;
    one.drive = &row;
    const ConstraintRow drive{.min_impulse = 0,
                              .max_impulse = both(row.max_impulse),
                              .min_force = 0,
                              .max_force = both(row.max_force),
                              .hint = hint.second,
                              .response = response.second,
                              .model = model.second,
                              .stiffness = both(row.stiffness)};
    coordinates.push_back({kind.second,
                           both(one.axis),
                           both(one.local_anchor_a),
                           both(one.local_anchor_b),
                           {both(one.target), drive}});
  }
  c[1].has_target = 0;
  coordinates[1].drive.target.reset();
  cpp.add_joint(1, 0, std::make_shared<CoordinateJoint>(coordinates));
  EXPECT_OK(hooke_world_add_coordinate_joint(world, 0, 1, c.data(), c.size(), nullptr));
  expect_same_after(3);
}

// Each of its rows is `row`, with an error and a direction that come from both poses.
struct OwnJoint : RowJoint {
  OwnJoint(const ConstraintRow& each, std::size_t rows) : row(each), count(rows) {}

  [[nodiscard]] std::size_t row_count() const override { return count; }
  void write_rows(const Pose& pose0, const Pose& pose1,
                  std::span<ConstraintRow> rows) const override {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i] = row;
      rows[i].geometric_error = pose0.position[i % 3] - pose1.position.y;
      rows[i].linear0.x = pose0.orientation.x;
      rows[i].linear1.x = pose1.orientation.w;
    }
  }

  static int in_c(void* user, const hooke_pose* pose0, const hooke_pose* pose1, hooke_row* rows,
                  std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      EXPECT_EQ(from_c(rows[i].max_force), Fix128::max());
      rows[i] = *static_cast<const hooke_row*>(user);
      rows[i].geometric_error = to_c(from_c(pose0->position)[i % 3] - from_c(pose1->position.y));
      rows[i].linear0.x = pose0->orientation.x;
      rows[i].linear1.x = pose1->orientation.w;
    }
    return 0;
  }

  ConstraintRow row;
  std::size_t count;
};

TEST_F(CBits, AJointOfYourOwn) {
  add_bodies(2);
  hooke_row c;
  const ConstraintRow row = both(c);
  for (const std::size_t count : {2, 17}) {
    cpp.add_joint(1, 0, std::make_shared<OwnJoint>(row, count));
    EXPECT_OK(
        hooke_world_add_custom_joint(world, 1, 0, count, sizeof c, OwnJoint::in_c, &c, nullptr));
  }
  expect_same_after(2);
}

TEST_F(CBits, Deformables) {
  hooke_material material{sizeof material, HOOKE_CONTACT_PARTICLES};
  const DeformableConfig config{both(material.youngs_modulus, 10, 90),
                                both(material.poisson_ratio, 0, 0.4_fx),
                                both(material.damping_factor), ContactMode::particles};
  hooke_vec3 center, sizes;
  hooke_fix half, mass;
  const std::array<std::uint32_t, 3> cells{1, 2, 3};
  DeformableBody box = DeformableBody::new_box(both(center), both(sizes), cells, both(mass));
  box.config = config;
  cpp.add_deformable(box);
  EXPECT_OK(hooke_world_add_deformable_box(world, &center, &sizes, cells.data(), mass, &material,
                                           nullptr));
  cpp.add_deformable(DeformableBody::new_cube(both(center), both(half), both(mass)));
  EXPECT_OK(hooke_world_add_deformable_cube(world, &center, half, mass, nullptr, nullptr));

  // The box again, from what C reads of it: by density with its boundary, and by mass with a face.
  const auto nodes = list_from<hooke_vec3>(hooke_world_get_positions, world, 0);
  const auto corners = list_from<std::uint32_t>(hooke_world_get_tetrahedra, world, 0);
  const auto faces = list_from<std::uint32_t>(hooke_world_get_triangles, world, 0);
  EXPECT_EQ(faces.size(), 3 * box.surface_triangles.size());
  hooke_mesh mesh = fresh(hooke_mesh_init);
  mesh.particle_count = nodes.size();
  mesh.tetrahedron_count = corners.size() / 4;
  mesh.positions = nodes.data();
  mesh.tetrahedra = corners.data();
  cpp.add_deformable(DeformableBody::with_density(box.positions, box.tetrahedra,
                                                  box.surface_triangles, both(mesh.density)));
  EXPECT_OK(hooke_world_add_deformable(world, &mesh, nullptr, nullptr));
  mesh.density = {};
  mesh.triangles = faces.data();
  mesh.triangle_count = 1;
  cpp.add_deformable(
      {box.positions, box.tetrahedra, {box.surface_triangles[0]}, both(mesh.mass_per_particle)});
  EXPECT_OK(hooke_world_add_deformable(world, &mesh, nullptr, nullptr));

  DeformableBody& cube = cpp.deformable(1);
  std::array<hooke_vec3, 2> values{};
  cube.velocities[6] = both(values[0]);
  cube.velocities[7] = both(values[1]);
  EXPECT_OK(hooke_world_set_velocities(world, 1, 6, values.data(), 2));
  cube.positions[3] = both(values[0]);
  EXPECT_OK(hooke_world_set_positions(world, 1, 3, values.data(), 1));
  cube.inv_masses[2] = both(mass);
  EXPECT_OK(hooke_world_set_inverse_masses(world, 1, 2, &mass, 1));
  cube.config = config;
  material = fresh(hooke_material_init);
  EXPECT_OK(hooke_world_get_material(world, 0, &material));
  EXPECT_OK(hooke_world_set_material(world, 1, &material));
  expect_same_after(2);

  EXPECT_EQ(all_from_c(list_from<hooke_vec3>(hooke_world_get_velocities, world, 1)),
            cube.velocities);
  EXPECT_EQ(all_from_c(list_from<hooke_fix>(hooke_world_get_inverse_masses, world, 1)),
            cube.inv_masses);
  EXPECT_EQ(result_of<hooke_vec3>(hooke_world_get_center_of_mass, world, 1),
            cube.weighted_center_of_mass());
}

TEST_F(CBits, Colliders) {
  const hooke_vec3 origin{};
  cpp.add_deformable(DeformableBody::new_cube({}, 1, 1));
  EXPECT_OK(hooke_world_add_deformable_cube(world, &origin, kOneInC, kOneInC, nullptr, nullptr));

  hooke_collider c = fresh(hooke_collider_init);
  const auto add = [&](int number, const auto& shape) {
    c.shape = number;
    cpp.add_collider({shape, both(c.position), both(c.orientation), both(c.friction)});
    EXPECT_OK(hooke_world_add_collider(world, &c, nullptr));
  };
  Fix128 height = 9;
  c.user = &height;
  c.function = [](void* user, const hooke_vec3* point, hooke_fix* distance, hooke_vec3* normal) {
    normal->y = kOneInC;
    return hooke_fix_sub(point->y, to_c(*static_cast<Fix128*>(user) / 99), distance);
  };
  add(HOOKE_SHAPE_FUNCTION, [&](const Vec3& point) {
    return SdfSample{point.y - height / 99, {0, 1, 0}};
  });
  expect_same_after(1);

  add(HOOKE_SHAPE_PLANE, SdfPlane{});
  add(HOOKE_SHAPE_PLANE, SdfPlane{both(c.normal)});
  add(HOOKE_SHAPE_SPHERE, SdfSphere{both(c.radius)});
  add(HOOKE_SHAPE_BOX, SdfBox{both(c.sizes)});
  add(HOOKE_SHAPE_CAPSULE, SdfCapsule{both(c.radius), both(c.length)});
  SdfGrid grid{{2, 3, 4}, both(c.spacing)};
  std::array<hooke_fix, 24> values{};
  for (hooke_fix& value : values) grid.values.push_back(both(value));
  std::copy(grid.counts.begin(), grid.counts.end(), c.counts);
  c.values = values.data();
  add(HOOKE_SHAPE_GRID, grid);
  expect_same_after(1);

  Vec3 total;
  for (std::uint32_t index = 0; index < cpp.colliders().size(); ++index) {
    EXPECT_EQ(result_of<hooke_vec3>(hooke_world_get_collider_force, world, index),
              cpp.collider_force(index));
    total += cpp.collider_force(index);
  }
  EXPECT_FALSE(total.is_zero());
}

TEST_F(CBits, SnapshotsAndCopies) {
  cpp = busy_world();
  run(cpp, 2);
  const std::vector<std::uint8_t> bytes = save_snapshot(cpp);
  hooke_snapshot_info info = fresh(hooke_snapshot_info_init);
  EXPECT_OK(hooke_snapshot_inspect(bytes.data(), bytes.size(), &info));
  EXPECT_EQ(info.format, kSnapshotFormat);
  EXPECT_EQ(info.revision, solver_revision());
  EXPECT_EQ(info.frames, 2);
  EXPECT_EQ(from_c(info.time), cpp.time());
  EXPECT_EQ(hooke_solver_revision(), solver_revision());

  EXPECT_OK(world.step());
  EXPECT_OK(hooke_world_restore(world, bytes.data(), bytes.size()));
  EXPECT_TRUE(list_from<std::uint32_t>(hooke_world_get_events, world).empty());
  const CWorld copy = world;
  expect_same_after(1);

  hooke_summary summary = fresh(hooke_summary_init);
  EXPECT_OK(hooke_world_get_summary(world, &summary));
  EXPECT_EQ(std::vector({summary.bodies, summary.springs, summary.joints, summary.deformables,
                         summary.colliders, summary.breaks}),
            std::vector<std::uint32_t>({8, 5, 2, 1, 4, 1}));
  EXPECT_EQ(summary.frames, 3);
  EXPECT_EQ(from_c(summary.time), cpp.time());

  World earlier;
  restore_snapshot(earlier, bytes);
  EXPECT_EQ(list_from<char>(hooke_world_first_difference, copy, world).data(),
            describe(first_difference(earlier, cpp).value()));
  EXPECT_OK(copy.step());
  EXPECT_STREQ(list_from<char>(hooke_world_first_difference, copy, world).data(), "");
}

}  // namespace
}  // namespace hooke::tests
