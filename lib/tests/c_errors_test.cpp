// What the C interface does with mistakes, with callbacks that fail, and with older programs.

#include <cmath>

#include "busy_world.hpp"
#include "c_support.hpp"

namespace hooke::tests {
namespace {

int no_rows(void* /*user*/, const hooke_pose* /*pose0*/, const hooke_pose* /*pose1*/,
            hooke_row* /*rows*/, std::size_t /*count*/) {
  return 0;
}

class CErrors : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(world.hash(), before) << "a failure changed the world"; }

  /// Puts null in place of each pointer in turn, all of which must be needed.
  template <class... Parameters>
  void expect_nulls_refused(hooke_status (*function)(Parameters...),
                            std::type_identity_t<Parameters>... arguments) {
    const auto without = [&]<class T>(T& argument) {
      if constexpr (std::is_pointer_v<T>) {
        if (argument == nullptr) return;
        const T kept = std::exchange(argument, nullptr);
        EXPECT_TRUE(fails(function(arguments...), HOOKE_INVALID_ARGUMENT, "must not be null"))
            << "in call " << calls;
        argument = kept;
      }
    };
    ++calls;
    (without(arguments), ...);
  }

  CWorld world{busy_world()};
  std::uint64_t before = world.hash();
  int calls = 0;

  hooke_fix x = kOneInC;
  hooke_vec3 v{x, x, x};
  hooke_quat q{x};
  std::array<std::uint32_t, 3> cells{1, 1, 1};
  std::size_t count = 0;
  std::int32_t flag = 0;
  hooke_settings settings = fresh(hooke_settings_init);
  hooke_body body = fresh(hooke_body_init);
  hooke_kick kick = fresh(hooke_kick_init);
  hooke_spring spring = fresh(hooke_spring_init);
  hooke_hinge hinge = fresh(hooke_hinge_init);
  hooke_coordinate coordinate = fresh(hooke_coordinate_init);
  hooke_material material = fresh(hooke_material_init);
  hooke_mesh mesh = fresh(hooke_mesh_init);
  hooke_collider collider = fresh(hooke_collider_init);
};

TEST_F(CErrors, NullPointersAreRefused) {
  std::array<char, 99> text{};
  expect_nulls_refused(hooke_fix_parse, "1", &x);
  expect_nulls_refused(hooke_fix_print, x, text.data(), text.size());
  expect_nulls_refused(hooke_fix_from_double, 1, &x);
  expect_nulls_refused(hooke_fix_add, x, x, &x);
  for (const auto function : {hooke_vec3_add, hooke_vec3_sub, hooke_vec3_cross})
    expect_nulls_refused(function, &v, &v, &v);
  expect_nulls_refused(hooke_vec3_scale, x, &v, &v);
  expect_nulls_refused(hooke_vec3_dot, &v, &v, &x);
  expect_nulls_refused(hooke_vec3_length, &v, &x);
  expect_nulls_refused(hooke_vec3_normalize, &v, &v);
  expect_nulls_refused(hooke_quat_mul, &q, &q, &q);
  expect_nulls_refused(hooke_quat_normalize, &q, &q);
  expect_nulls_refused(hooke_quat_rotate, &q, &v, &v);
  expect_nulls_refused(hooke_box_inertia, x, &v, &v);
  expect_nulls_refused(hooke_body_init, &body, sizeof body);

  hooke_world* made = nullptr;
  hooke_summary summary = fresh(hooke_summary_init);
  expect_nulls_refused(hooke_world_create, nullptr, &made);
  expect_nulls_refused(hooke_world_copy, world, &made);
  expect_nulls_refused(hooke_world_get_settings, world, &settings);
  expect_nulls_refused(hooke_world_set_settings, world, &settings);
  expect_nulls_refused(hooke_world_reserve, world, 20, 20);
  expect_nulls_refused(hooke_world_get_summary, world, &summary);
  expect_nulls_refused(hooke_world_step, world, x, x, &kick, 1);
  expect_nulls_refused(hooke_world_prepare, world, x, x);
  expect_nulls_refused(hooke_world_get_events, world, cells.data(), 3, &count);
  expect_nulls_refused(hooke_world_add_body, world, &body, nullptr);
  expect_nulls_refused(hooke_world_get_body, world, 0, &body);
  expect_nulls_refused(hooke_world_set_body, world, 0, &body);
  expect_nulls_refused(hooke_world_add_spring, world, &spring, nullptr);
  expect_nulls_refused(hooke_world_get_spring, world, 0, &spring);
  expect_nulls_refused(hooke_world_set_spring, world, 0, &spring);
  expect_nulls_refused(hooke_world_get_spring_force, world, 0, &x);
  expect_nulls_refused(hooke_world_get_spring_broken, world, 0, &flag);

  hinge.axis = v;
  expect_nulls_refused(hooke_hinge_angle, &hinge, &q, &q, &x);
  expect_nulls_refused(hooke_world_add_hinge, world, 0, 1, &hinge, nullptr);
  expect_nulls_refused(hooke_world_add_coordinate_joint, world, 0, 1, &coordinate, 1, nullptr);
  expect_nulls_refused(hooke_world_add_custom_joint, world, 1, 0, 1, sizeof(hooke_row), no_rows,
                       nullptr, nullptr);
  expect_nulls_refused(hooke_world_get_row_forces, world, 0, &x, 1, &count);

  hooke_joint joint = fresh(hooke_joint_init);
  hooke_curve curve = fresh(hooke_curve_init);
  hooke_load load = fresh(hooke_load_init);
  hooke_shift shift = fresh(hooke_shift_init);
  hooke_closed_joint closed = fresh(hooke_closed_joint_init);
  expect_nulls_refused(hooke_joint_place, &joint, &body, &body, &v, nullptr, nullptr, nullptr);
  expect_nulls_refused(hooke_world_add_joint, world, 0, 1, &joint, nullptr);
  expect_nulls_refused(hooke_world_set_joint, world, 0, 0, 1, &joint);
  expect_nulls_refused(hooke_world_get_joint_angle, world, 0, &x);
  expect_nulls_refused(hooke_world_get_joint_reaction, world, 0, &v, &v);
  expect_nulls_refused(hooke_world_get_closed_joint, world, &closed);
  expect_nulls_refused(hooke_world_get_stages, world, &flag);
  expect_nulls_refused(hooke_world_has_body, world, 0, &flag);
  expect_nulls_refused(hooke_world_add_curve, world, &curve, nullptr);
  expect_nulls_refused(hooke_world_add_load, world, &load, nullptr);
  expect_nulls_refused(hooke_world_get_shift, world, 0, &shift);
  expect_nulls_refused(hooke_world_set_shift, world, 0, &shift);

  expect_nulls_refused(hooke_world_add_deformable, world, &mesh, nullptr, nullptr);
  expect_nulls_refused(hooke_world_add_deformable_cube, world, &v, x, x, nullptr, nullptr);
  expect_nulls_refused(hooke_world_add_deformable_box, world, &v, &v, cells.data(), x, nullptr,
                       nullptr);
  expect_nulls_refused(hooke_world_get_material, world, 0, &material);
  expect_nulls_refused(hooke_world_set_material, world, 0, &material);
  expect_nulls_refused(hooke_world_get_positions, world, 0, &v, 1, &count);
  expect_nulls_refused(hooke_world_get_tetrahedra, world, 0, cells.data(), 3, &count);
  expect_nulls_refused(hooke_world_set_positions, world, 0, 0, &v, 1);
  expect_nulls_refused(hooke_world_get_center_of_mass, world, 0, &v);
  expect_nulls_refused(hooke_world_add_collider, world, &collider, nullptr);
  expect_nulls_refused(hooke_world_get_collider_force, world, 0, &v);

  std::uint64_t hash = 0;
  hooke_snapshot_info info = fresh(hooke_snapshot_info_init);
  auto bytes = list_from<std::uint8_t>(hooke_world_save, world);
  expect_nulls_refused(hooke_world_get_hash, world, &hash);
  expect_nulls_refused(hooke_world_save, world, bytes.data(), bytes.size(), &count);
  expect_nulls_refused(hooke_world_restore, world, bytes.data(), bytes.size());
  expect_nulls_refused(hooke_snapshot_inspect, bytes.data(), bytes.size(), &info);
  expect_nulls_refused(hooke_world_first_difference, world, world, text.data(), 99, &count);
  EXPECT_OK(hooke_world_destroy(nullptr));
}

TEST_F(CErrors, NullPointersInStructsAreRefused) {
  const auto refused = [](hooke_status status, const std::string& name) {
    EXPECT_TRUE(fails(status, HOOKE_INVALID_ARGUMENT, name + " must not be null"));
  };
  mesh = {sizeof mesh, 1, 1, 1, nullptr, nullptr, nullptr, x};
  refused(hooke_world_add_deformable(world, &mesh, nullptr, nullptr), "positions");
  mesh.positions = &v;
  refused(hooke_world_add_deformable(world, &mesh, nullptr, nullptr), "tetrahedra");
  mesh.tetrahedron_count = 0;
  refused(hooke_world_add_deformable(world, &mesh, nullptr, nullptr), "triangles");
  collider = {sizeof collider, HOOKE_SHAPE_GRID, {2, 2, 2}};
  refused(hooke_world_add_collider(world, &collider, nullptr), "values");
  collider.shape = HOOKE_SHAPE_FUNCTION;
  refused(hooke_world_add_collider(world, &collider, nullptr), "function");
}

TEST_F(CErrors, AnUnknownIndexIsNamed) {
  const auto unknown = [](hooke_status status, std::string_view words) {
    EXPECT_TRUE(fails(status, HOOKE_UNKNOWN_INDEX, words));
  };
  unknown(hooke_world_get_body(world, 8, &body), "there is no body 8, of 8");
  unknown(hooke_world_set_body(world, UINT32_MAX, &body), "no body 4294967295");
  kick.body = 9;
  unknown(hooke_world_step(world, x, x, &kick, 1), "no body 9");
  unknown(hooke_world_get_spring(world, 5, &spring), "no spring 5");
  unknown(hooke_world_set_spring(world, 5, &spring), "no spring 5");
  unknown(hooke_world_get_spring_force(world, 5, &x), "no spring 5");
  unknown(hooke_world_get_spring_broken(world, 5, &flag), "no spring 5");
  spring.body_b = 8;
  unknown(hooke_world_add_spring(world, &spring, nullptr), "body");
  unknown(hooke_world_add_distance_joint(world, 0, 8, x, nullptr, nullptr, nullptr), "body");
  unknown(hooke_world_get_row_forces(world, 2, nullptr, 0, &count), "no joint 2");
  unknown(hooke_world_get_positions(world, 1, nullptr, 0, &count), "no deformable 1");
  unknown(hooke_world_set_material(world, 1, &material), "no deformable 1");
  unknown(hooke_world_set_velocities(world, 0, 11, &v, 2), "no particle 12, of 12");
  unknown(hooke_world_set_velocities(world, 0, 13, &v, SIZE_MAX), "no particle 13");
  unknown(hooke_world_get_collider_force(world, 4, &v), "no collider 4");
}

TEST_F(CErrors, AValueThatMakesNoSenseIsNamed) {
  const auto invalid = [](hooke_status status, std::string_view words) {
    EXPECT_TRUE(fails(status, HOOKE_INVALID_ARGUMENT, words));
  };
  invalid(hooke_fix_parse("one", &x), "one");
  invalid(hooke_fix_parse(std::string(9999, 'x').c_str(), &x), "xxx");
  invalid(hooke_fix_from_double(NAN, &x), "NaN");
  invalid(hooke_world_step(world, x, {}, nullptr, 0), "denominator");
  body.mass = {};
  invalid(hooke_world_add_body(world, &body, nullptr), "mass");
  body.kind = 3;
  invalid(hooke_world_add_body(world, &body, nullptr), "3 is not a known kind of body");
  settings.method = -1;
  invalid(hooke_world_set_settings(world, &settings), "-1 is not a known method");
  invalid(hooke_world_add_deformable(world, &mesh, nullptr, nullptr), "a density or");
  hooke_curve curve{sizeof curve, HOOKE_CURVE_BROKEN_LINE, 1};
  invalid(hooke_world_add_curve(world, &curve, nullptr), "points must not be null");
  curve.kind = 2;
  invalid(hooke_world_add_curve(world, &curve, nullptr), "2 is not a known kind of curve");
  const hooke_joint joint{sizeof joint, 7};
  invalid(hooke_world_add_joint(world, 0, 1, &joint, nullptr), "7 is not a known kind of joint");
  invalid(hooke_world_get_joint_offset(world, 0, &x), "the joint has no offset");
  invalid(hooke_world_set_stages(world, 4), "stages");
  collider.shape = 6;
  invalid(hooke_world_add_collider(world, &collider, nullptr), "6 is not a known shape");
  collider = {sizeof collider, HOOKE_SHAPE_GRID, {UINT32_MAX, UINT32_MAX, UINT32_MAX}, &x};
  invalid(hooke_world_add_collider(world, &collider, nullptr), "too large");
}

TEST_F(CErrors, EachOtherFailureHasItsStatus) {
  EXPECT_TRUE(fails(hooke_fix_add({INT64_MAX, 0}, x, &x), HOOKE_OVERFLOW, "overflow"));
  EXPECT_TRUE(fails(hooke_fix_div(x, {}, &x), HOOKE_DIVISION_BY_ZERO, "zero"));
  EXPECT_TRUE(fails(hooke_fix_sqrt({-1, 0}, &x), HOOKE_NEGATIVE_ROOT, "negative"));
  EXPECT_EQ(from_c(x), 1);

  kick.body = 2;
  kick.impulse.x = {INT64_MAX, 0};
  EXPECT_TRUE(fails(hooke_world_step(world, x, x, &kick, 1), HOOKE_OVERFLOW, "frame 1: body 2"));

  std::array<char, 22> text{};  // one short of "1.", 20 decimals and a zero
  EXPECT_TRUE(fails(hooke_fix_print(x, text.data(), text.size()), HOOKE_BUFFER_TOO_SMALL, "23"));
  EXPECT_TRUE(
      fails(hooke_world_get_positions(world, 0, &v, 1, &count), HOOKE_BUFFER_TOO_SMALL, "12"));
  EXPECT_EQ(count, 12);
  EXPECT_EQ(from_c(v), (Vec3{1, 1, 1}));

  EXPECT_TRUE(fails(hooke_world_add_custom_joint(world, 1, 0, SIZE_MAX, sizeof(hooke_row), no_rows,
                                                 nullptr, nullptr),
                    HOOKE_OUT_OF_MEMORY, "memory"));

  auto bytes = list_from<std::uint8_t>(hooke_world_save, world);
  EXPECT_EQ(hooke_world_restore(world, bytes.data(), bytes.size() - 1), HOOKE_BAD_SNAPSHOT);
  bytes[bytes.size() / 2] ^= 1;
  EXPECT_EQ(hooke_world_restore(world, bytes.data(), bytes.size()), HOOKE_BAD_SNAPSHOT);
}

TEST_F(CErrors, ACallbackThatFailsUndoesTheFrame) {
  std::function<int()> action = [] { return 0; };
  const hooke_rows_callback rows = [](void* user, auto...) {
    return (*static_cast<std::function<int()>*>(user))();
  };
  EXPECT_OK(
      hooke_world_add_custom_joint(world, 4, 0, 1, sizeof(hooke_row), rows, &action, nullptr));
  before = world.hash();

  int substeps = 0;
  action = [&] { return ++substeps == 3 ? 7 : 0; };
  EXPECT_TRUE(fails(world.step(), HOOKE_CALLBACK_FAILED, "a joint's callback returned 7"));
  action = []() -> int { throw std::runtime_error("from the callback"); };
  EXPECT_TRUE(fails(world.step(), HOOKE_UNEXPECTED, "from the callback"));
  action = []() -> int { throw 1; };
  EXPECT_TRUE(fails(world.step(), HOOKE_UNEXPECTED, "unknown type"));
  action = [&] {
    for (const hooke_status status :
         {world.step(), hooke_world_get_body(world, 0, &body), hooke_world_destroy(world)})
      EXPECT_TRUE(fails(status, HOOKE_INVALID_ARGUMENT, "may not use the world that calls it"));
    return 1;
  };
  EXPECT_EQ(world.step(), HOOKE_CALLBACK_FAILED);

  action = [] { return 0; };
  collider.shape = HOOKE_SHAPE_FUNCTION;
  collider.function = [](auto...) { return -2; };
  EXPECT_EQ(world.hash(), before);
  EXPECT_OK(hooke_world_add_collider(world, &collider, nullptr));
  before = world.hash();
  EXPECT_TRUE(fails(world.step(), HOOKE_CALLBACK_FAILED, "a collider's function returned -2"));
}

TEST_F(CErrors, AStructNeedsASizeThatThisLibraryKnows) {
  for (const std::uint32_t size : {std::size_t{0}, sizeof body - 1, sizeof body + 16}) {
    EXPECT_TRUE(fails(hooke_body_init(&body, size), HOOKE_INVALID_ARGUMENT, "has a size of"));
    body.size = size;
    EXPECT_TRUE(
        fails(hooke_world_add_body(world, &body, nullptr), HOOKE_INVALID_ARGUMENT, "_init"));
    EXPECT_TRUE(fails(hooke_world_get_body(world, 0, &body), HOOKE_INVALID_ARGUMENT, "_init"));
  }
  kick.body = 2;
  std::array kicks{kick, kick};
  kicks[1].size -= sizeof(hooke_vec3);
  EXPECT_TRUE(
      fails(hooke_world_step(world, x, x, kicks.data(), 2), HOOKE_INVALID_ARGUMENT, "same size"));
}

// As if the members after these had been added since the program was built.
struct OldKick {
  std::uint32_t size = sizeof(OldKick);
  std::uint32_t body = 1;
  std::int32_t substep = 0;
  hooke_vec3 impulse{kOneInC};
};

struct OldRow {
  std::array<std::int32_t, 5> head;
  hooke_vec3 linear0;
};

TEST(CStructs, AnOlderProgramsShorterOnesWork) {
  World cpp = world_with({.inertia = Vec3{1, 1, 1}}, {});
  const CWorld world(cpp);

  hooke_body body{.size = offsetof(hooke_body, position), .mass = {2, 0}, .position = {kSixtyInC}};
  EXPECT_OK(hooke_world_add_body(world, &body, nullptr));
  cpp.add_body({.mass = 2});
  EXPECT_OK(hooke_world_get_body(world, 1, &body));
  EXPECT_EQ(body.size, offsetof(hooke_body, position));
  EXPECT_EQ(from_c(body.mass), 1);
  EXPECT_EQ(from_c(body.position.x), 60) << "written past the struct's size";

  const std::array<OldKick, 2> kicks{{{}, {.body = 2}}};
  EXPECT_OK(hooke_world_step(world, kOneInC, kSixtyInC,
                             reinterpret_cast<const hooke_kick*>(kicks.data()), 2));
  cpp.step(kFrame, std::array{Kick{1, {1, 0, 0}}, Kick{2, {1, 0, 0}}});
  EXPECT_EQ(world.hash(), state_hash(cpp));

  // Only the second row acts, and stops the body: its limits, which it lacks, are the defaults.
  const hooke_rows_callback stop = [](void*, auto, auto, hooke_row* rows, std::size_t) {
    reinterpret_cast<OldRow*>(rows)[1].linear0.x = kOneInC;
    return 0;
  };
  EXPECT_OK(hooke_world_add_custom_joint(world, 1, 0, 2, sizeof(OldRow), stop, nullptr, nullptr));
  EXPECT_OK(world.step());
  body = fresh(hooke_body_init);
  EXPECT_OK(hooke_world_get_body(world, 1, &body));
  EXPECT_TRUE(near(from_c(body.velocity), {}));
}

// A member may be added only after these. To move one would break released programs.
TEST(CStructs, ReleasedMembersStayWhereTheyAre) {
  if (sizeof(void*) != 8) GTEST_SKIP() << "these are the offsets with 64-bit pointers";
  EXPECT_EQ(offsetof(hooke_settings, damping_factor), 80);
  EXPECT_EQ(offsetof(hooke_summary, time), 40);
  EXPECT_EQ(offsetof(hooke_kick, local_anchor), 64);
  EXPECT_EQ(offsetof(hooke_break, time), 16);
  EXPECT_EQ(offsetof(hooke_body, radius), 416);
  EXPECT_EQ(offsetof(hooke_spring, clamp_angular_damping), 336);
  EXPECT_EQ(offsetof(hooke_row, bounce_threshold), 360);
  EXPECT_EQ(offsetof(hooke_coordinate, target), 168);
  EXPECT_EQ(offsetof(hooke_hinge, target), 296);
  EXPECT_EQ(offsetof(hooke_material, damping_factor), 40);
  EXPECT_EQ(offsetof(hooke_mesh, mass_per_particle), 56);
  EXPECT_EQ(offsetof(hooke_collider, spacing), 304);
  EXPECT_EQ(offsetof(hooke_snapshot_info, time), 24);
}

}  // namespace
}  // namespace hooke::tests
