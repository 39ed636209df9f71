// Contact through the C interface: the bits of the C++ one, and its errors.

#include <map>

#include "c_support.hpp"
#include "piles.hpp"

namespace hooke::tests {
namespace {

constexpr hooke_part kBody0InC{HOOKE_PART_BODY, 0};

hooke_part part_in_c(const Part& part) {
  const std::int32_t kind = part.kind == Part::Kind::collider ? HOOKE_PART_COLLIDER
                            : part.kind == Part::Kind::body   ? HOOKE_PART_BODY
                                                              : HOOKE_PART_DEFORMABLE;
  return {kind, static_cast<std::uint32_t>(part.index)};
}

bool is_same(const hooke_part& c, const std::optional<Part>& part) {
  if (!part) return c.kind == HOOKE_PART_NONE;
  return c.kind == part_in_c(*part).kind && c.index == part->index;
}

TEST(CContact, WhatIsSetIsWhatCppSetsAndReadsBack) {
  World cpp = busy_world();
  const CWorld world(cpp);

  auto contact = fresh(hooke_contact_settings_init);
  EXPECT_EQ(contact.enabled, 0);
  contact.enabled = 1;
  contact.bounce_threshold = to_c(0.3_fx);
  EXPECT_OK(hooke_world_set_contact_settings(world, &contact));
  WorldSettings settings = cpp.settings();
  settings.contact = ContactSettings{0.3_fx};
  cpp.set_settings(settings);

  const auto shaped = [&](std::uint32_t body, hooke_shape c,
                          const std::optional<BodyShape>& shape) {
    c.size = sizeof c;
    EXPECT_OK(hooke_world_set_shape(world, body, &c));
    cpp.set_shape(body, shape);
    auto read = fresh(hooke_shape_init);
    EXPECT_OK(hooke_world_get_shape(world, body, &read));
    const auto members = [](const hooke_shape& s) {
      return std::tuple(s.kind, s.has_friction, s.has_restitution, from_c(s.radius),
                        from_c(s.length), from_c(s.sizes), from_c(s.friction),
                        from_c(s.restitution));
    };
    EXPECT_EQ(members(read), members(c));
  };
  shaped(3, {.kind = HOOKE_SHAPE_SPHERE, .radius = kOneInC}, BodyShape{SdfSphere{1}});
  shaped(3, fresh(hooke_shape_init), std::nullopt);
  shaped(4,
         {.kind = HOOKE_SHAPE_SPHERE,
          .has_friction = 1,
          .radius = to_c(0.4_fx),
          .friction = to_c(0.7_fx)},
         BodyShape{SdfSphere{0.4_fx}, 0.7_fx});
  shaped(5,
         {.kind = HOOKE_SHAPE_BOX,
          .has_restitution = 1,
          .sizes = to_c(Vec3{1, 2, 3}),
          .restitution = to_c(0.2_fx)},
         BodyShape{SdfBox{{1, 2, 3}}, std::nullopt, 0.2_fx});
  shaped(6, {.kind = HOOKE_SHAPE_CAPSULE, .radius = to_c(0.1_fx), .length = to_c(0.6_fx)},
         BodyShape{SdfCapsule{0.1_fx, 0.6_fx}});

  auto collider = fresh(hooke_collider_init);
  collider.is_smooth = 1;
  EXPECT_OK(hooke_world_set_collider(world, 0, &collider));
  cpp.set_collider(0, {.is_smooth = true});
  collider = fresh(hooke_collider_init);
  collider.has_restitution = 1;
  collider.restitution = to_c(0.9_fx);
  EXPECT_OK(hooke_world_add_collider(world, &collider, nullptr));
  cpp.add_collider({.restitution = 0.9_fx});
  collider.size = offsetof(hooke_collider, is_smooth);  // as the first release had it
  EXPECT_OK(hooke_world_set_collider(world, 1, &collider));
  cpp.set_collider(1, {});

  hooke_fix friction = to_c(0.8_fx);
  EXPECT_OK(hooke_world_set_deformable_friction(world, 0, &friction));
  cpp.deformable(0).config.friction = 0.8_fx;

  std::int32_t flag = 0;
  for (const Part& other : {collider_part(2), body_part(5), soft_part(0)}) {
    EXPECT_OK(hooke_world_set_ignored(world, part_in_c(other), kBody0InC, 1));
    cpp.set_ignored(body_part(0), other);
    EXPECT_OK(hooke_world_get_ignored(world, kBody0InC, part_in_c(other), &flag));
    EXPECT_EQ(flag, 1);
  }
  EXPECT_OK(hooke_world_set_ignored(world, kBody0InC, part_in_c(body_part(5)), 0));
  cpp.set_ignored(body_part(0), body_part(5), false);
  EXPECT_OK(hooke_world_get_ignored(world, kBody0InC, part_in_c(body_part(5)), &flag));
  EXPECT_EQ(flag, 0);

  // The structs that know nothing of contact leave it as it is.
  auto others = fresh(hooke_settings_init);
  EXPECT_OK(hooke_world_get_settings(world, &others));
  EXPECT_OK(hooke_world_set_settings(world, &others));
  auto material = fresh(hooke_material_init);
  EXPECT_OK(hooke_world_get_material(world, 0, &material));
  EXPECT_OK(hooke_world_set_material(world, 0, &material));
  contact = fresh(hooke_contact_settings_init);
  EXPECT_OK(hooke_world_get_contact_settings(world, &contact));
  EXPECT_EQ(std::pair(contact.enabled, from_c(contact.bounce_threshold)), std::pair(1, 0.3_fx));
  friction = {};
  EXPECT_OK(hooke_world_get_deformable_friction(world, 0, &flag, &friction));
  EXPECT_EQ(std::pair(flag, from_c(friction)), std::pair(1, 0.8_fx));

  EXPECT_EQ(world.hash(), state_hash(cpp));
  EXPECT_OK(world.step());
  cpp.step(kFrame);
  EXPECT_EQ(world.hash(), state_hash(cpp));

  contact.enabled = 0;
  EXPECT_OK(hooke_world_set_contact_settings(world, &contact));
  EXPECT_OK(hooke_world_set_deformable_friction(world, 0, nullptr));
  settings.contact.reset();
  cpp.set_settings(settings);
  cpp.deformable(0).config.friction.reset();
  EXPECT_EQ(world.hash(), state_hash(cpp));
}

void expect_same_contact(const hooke_contact& c, const Contact& contact) {
  using Kind = ContactFeatures::Kind;
  static const std::map<std::int32_t, Kind> kinds{{HOOKE_FEATURES_RIGID, Kind::rigid},
                                                  {HOOKE_FEATURES_PARTICLE, Kind::particle},
                                                  {HOOKE_FEATURES_END_EDGE, Kind::end_edge},
                                                  {HOOKE_FEATURES_END_FACE, Kind::end_face},
                                                  {HOOKE_FEATURES_AXIS_EDGE, Kind::axis_edge},
                                                  {HOOKE_FEATURES_VERTEX_OF_A, Kind::vertex_of_a},
                                                  {HOOKE_FEATURES_VERTEX_OF_B, Kind::vertex_of_b},
                                                  {HOOKE_FEATURES_EDGE_EDGE, Kind::edge_edge}};
  EXPECT_TRUE(is_same(c.a, contact.a) && is_same(c.b, contact.b));
  const Contact read{
      contact.a,        contact.b,         {kinds.at(c.features), c.feature_a, c.feature_b},
      from_c(c.arm),    from_c(c.force),   from_c(c.point),
      from_c(c.normal), from_c(c.velocity)};
  EXPECT_EQ(read, contact);
}

void expect_same_report(const CWorld& world, const StepReport& report) {
  hooke_part a{};
  hooke_part b{};
  hooke_fix depth = kOneInC;
  EXPECT_OK(hooke_world_get_parted(world, &a, &b, &depth));
  if (report.parted) {
    EXPECT_TRUE(is_same(a, report.parted->a) && is_same(b, report.parted->b));
    EXPECT_EQ(from_c(depth), report.parted->depth);
  } else {
    EXPECT_TRUE(is_same(a, {}) && is_same(b, {}) && from_c(depth) == 0);
  }
  EXPECT_OK(hooke_world_get_passed(world, &a, &b));
  EXPECT_TRUE(report.passed ? is_same(a, report.passed->part) && is_same(b, report.passed->other)
                            : is_same(a, {}) && is_same(b, {}));
}

TEST(CContact, TheContactsTheirForcesAndTheReportAreThoseOfCpp) {
  int parted = 0;
  int passed = 0;
  for (World cpp : {rigid_pile(), soft_pile()}) {
    // A box that spins on the floor by over 1 rad in a substep.
    cpp.set_shape(cpp.add_body({.inertia = Vec3{9, 9, 9},
                                .position = {9, 0.5_fx, 0},
                                .angular_velocity = {0, 150, 0}}),
                  BodyShape{SdfBox{{1, 1, 1}}});
    const CWorld world(cpp);
    expect_same_report(world, {});
    for (int frame = 0; frame < 6; ++frame) {
      const StepReport& report = cpp.step(kFrame);
      EXPECT_OK(world.step());
      expect_same_report(world, report);
      parted += report.parted ? 1 : 0;
      passed += report.passed ? 1 : 0;

      std::uint32_t count = 0;
      EXPECT_OK(hooke_world_get_contact_count(world, &count));
      ASSERT_EQ(count, cpp.contacts().size());
      EXPECT_GT(count, 0);
      for (std::uint32_t i = 0; i < count; ++i) {
        auto contact = fresh(hooke_contact_init);
        EXPECT_OK(hooke_world_get_contact(world, i, &contact));
        expect_same_contact(contact, cpp.contacts()[i]);
        hooke_vec3 force{};
        EXPECT_OK(hooke_world_get_contact_force(world, contact.a, &force));
        EXPECT_EQ(from_c(force), cpp.contact_force(cpp.contacts()[i].a));
      }
    }
    EXPECT_EQ(world.hash(), state_hash(cpp));
  }
  EXPECT_GT(parted, 0);
  EXPECT_GT(passed, 0);
}

TEST(CContact, MistakesAreNamedAndChangeNothing) {
  const CWorld world(soft_pile());
  const std::uint64_t before = world.hash();
  const auto invalid = [](hooke_status status, std::string_view words) {
    return fails(status, HOOKE_INVALID_ARGUMENT, words);
  };
  const auto unknown = [](hooke_status status, std::string_view words) {
    return fails(status, HOOKE_UNKNOWN_INDEX, words);
  };
  const auto set_shape = [&](hooke_shape shape, std::uint32_t body = 0) {
    shape.size = sizeof shape;
    return hooke_world_set_shape(world, body, &shape);
  };
  constexpr hooke_fix kMinusOne{-1, 0};
  EXPECT_TRUE(invalid(set_shape({.kind = HOOKE_SHAPE_PLANE}), "a sphere, a box or a capsule"));
  EXPECT_TRUE(invalid(set_shape({.kind = HOOKE_SHAPE_BOX}), "sizes must be positive"));
  EXPECT_TRUE(invalid(set_shape({.kind = HOOKE_SHAPE_SPHERE,
                                 .has_friction = 1,
                                 .radius = kOneInC,
                                 .friction = kMinusOne}),
                      "friction must not be negative"));
  EXPECT_TRUE(invalid(set_shape({.kind = HOOKE_SHAPE_SPHERE,
                                 .has_restitution = 1,
                                 .radius = kOneInC,
                                 .restitution = kSixtyInC}),
                      "restitution must be from 0 to 1"));
  EXPECT_TRUE(unknown(set_shape({.kind = HOOKE_SHAPE_NONE}, 99), "body 99"));

  const hooke_contact_settings negative{sizeof negative, 1, kMinusOne};
  EXPECT_TRUE(invalid(hooke_world_set_contact_settings(world, &negative), "bounce threshold"));
  auto collider = fresh(hooke_collider_init);
  collider.is_smooth = 1;
  collider.friction = kOneInC;
  EXPECT_TRUE(invalid(hooke_world_add_collider(world, &collider, nullptr), "smooth"));
  collider.shape = HOOKE_SHAPE_NONE;
  EXPECT_TRUE(invalid(hooke_world_add_collider(world, &collider, nullptr), "not a known shape"));

  hooke_vec3 v{};
  hooke_fix x{};
  hooke_part part{};
  std::int32_t flag = 0;
  auto contact = fresh(hooke_contact_init);
  EXPECT_TRUE(
      invalid(hooke_world_set_ignored(world, kBody0InC, kBody0InC, 1), "never meets itself"));
  EXPECT_TRUE(invalid(hooke_world_set_ignored(world, kBody0InC, {HOOKE_PART_NONE, 0}, 1),
                      "-1 is not a known kind of part"));
  EXPECT_TRUE(unknown(hooke_world_get_ignored(world, kBody0InC, {HOOKE_PART_COLLIDER, 7}, &flag),
                      "collider 7"));
  EXPECT_TRUE(unknown(hooke_world_get_contact_force(world, {HOOKE_PART_DEFORMABLE, 3}, &v),
                      "deformable 3"));
  EXPECT_TRUE(unknown(hooke_world_get_contact(world, 0, &contact), "contact 0"));
  EXPECT_TRUE(unknown(hooke_world_set_deformable_friction(world, 3, nullptr), "deformable 3"));

  constexpr std::string_view kNull = "must not be null";
  EXPECT_TRUE(invalid(hooke_world_get_contact_settings(world, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_set_contact_settings(world, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_get_shape(world, 0, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_set_shape(world, 0, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_get_deformable_friction(world, 0, nullptr, &x), kNull));
  EXPECT_TRUE(invalid(hooke_world_get_deformable_friction(world, 0, &flag, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_get_ignored(world, kBody0InC, kBody0InC, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_get_contact_count(world, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_get_contact_force(world, kBody0InC, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_get_parted(world, &part, &part, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_get_passed(world, &part, nullptr), kNull));
  EXPECT_TRUE(invalid(hooke_world_get_passed(nullptr, &part, &part), kNull));
  EXPECT_EQ(world.hash(), before);
}

}  // namespace
}  // namespace hooke::tests
