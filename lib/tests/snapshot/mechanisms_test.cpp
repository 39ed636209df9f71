// What format 3 adds: the kinds of joint, curves, loads, shifts, pins, damping, stages and removed
// things.

#include <fstream>

#include "../busy_world.hpp"
#include "../mechanisms.hpp"
#include "../support.hpp"
#include "samples.hpp"

namespace hooke::tests {
namespace {

/// Returns the world after it.
World expect_to_resume_alike(World world) {
  World rolled_back = world;
  for (int part = 0; part < 3; ++part, run(world, 3)) {
    const Bytes snapshot = save_snapshot(world);
    expect_to_go_on_alike(world, restored(snapshot));
    run(rolled_back, 2);
    restore_snapshot(rolled_back, snapshot);
    expect_to_go_on_alike(world, rolled_back);
  }
  return world;
}

using Edits = std::vector<std::pair<std::string, std::function<void(World&)>>>;

void expect_named_held_and_undone(World before, const Edits& edits) {
  run(before, 2);
  for (const auto& [words, edit] : edits) {
    World after = before;
    after.prepare(kFrame);  // so that an edit could leave something stale
    edit(after);
    SCOPED_TRACE(words);
    EXPECT_NE(state_hash(after), state_hash(before));
    EXPECT_EQ(difference(before, after).substr(0, words.size()), words);
    expect_to_go_on_alike(before, restored(save_snapshot(before), after));
    World resumed = restored(save_snapshot(after), before);
    expect_to_go_on_alike(std::move(after), std::move(resumed));
  }
}

TEST(Mechanisms, GoOnFromASnapshotAsTheUnbrokenRun) {
  for (const Method method : kEveryMethod) {
    const World world = expect_to_resume_alike(mechanisms(method, 2));
    if (world.joint_count() > 0) {
      EXPECT_GT(world.joint_angle(kFastHinge), 20);
    }
  }
  for (const Method method : kSoftMethods) expect_to_resume_alike(held_bars(method));
}

TEST(Mechanisms, EachEditOfASoftBodyIsNamedHeldAndUndone) {
  const Edits edits{
      {"deformable 1: stiffness_damping",
       [](World& w) { w.deformable(1).config.stiffness_damping = 0; }},
      {"soft_load 2: removed", [](World& w) { w.remove_soft_load(2); }},
      {"soft_load 1: pressure", [](World& w) { w.set_soft_load(1, {}); }},
      {"world: soft_load_count",
       [](World& w) {
         w.add_soft_load({.deformable = 1, .pressure = 90, .faces = {{1, 9, 11}}});
       }},
      {"world: deformable_count", [](World& w) { w.add_deformable(w.deformable(1)); }},
      {"deformable 0: config.youngs",
       [](World& w) { w.deformable(0).config.youngs_modulus = 999; }},
      {"particle 1 of deformable 0: inv_mass", [](World& w) { w.deformable(0).inv_masses[1] = 0; }},
      {"particle 1 of deformable 0: position",
       [](World& w) { w.deformable(0).positions[1].x += 0.01_fx; }},
      {"deformable 0: tetrahedra", [](World& w) { w.deformable(0).tetrahedra.pop_back(); }},
      {"body 1: position",
       [](World& w) {
         RigidBody body = w.body(1);
         body.position.x += 0.01_fx;
         w.set_body(1, body);
       }},
      {"pin 2: removed", [](World& w) { w.remove_pin(2); }},
      {"pin 4: particles[0] is 2", [](World& w) {
         w.set_pin(4, {1, {5}});
       }}};
  for (const Method method : {Method::xpbd, Method::radau})
    expect_named_held_and_undone(held_bars(method, 1), edits);
}

TEST(Mechanisms, EachEditIsNamedHeldAndUndone) {
  const auto rubbing = [](World& w) {
    const PlacedJoint placed = w.joint(kLimitedHinge);
    JointSpec spec = dynamic_cast<const StandardJoint&>(*placed.joint).spec();
    spec.friction = 1;
    w.set_joint(kLimitedHinge, placed.body0, placed.body1, std::make_shared<StandardJoint>(spec));
  };
  const auto staged = [](World& w) {
    WorldSettings settings = w.settings();
    settings.stages = 1;
    w.set_settings(settings);
  };
  const Edits edits{
      {"joint 2: definition.friction is 4.0", rubbing},
      {"world: stages is 0 in the first and 1", staged},
      {"body 3: removed is false in the first and true", [](World& w) { w.remove_body(3); }},
      {"body 2: removed is true in the first and false", [](World& w) { w.set_body(2, {}); }},
      {"spring 1: removed", [](World& w) { w.remove_spring(1); }},
      {"joint 4: removed", [](World& w) { w.remove_joint(4); }},
      {"collider 0: removed", [](World& w) { w.set_collider(0, {}); }},
      {"load 1: removed", [](World& w) { w.remove_load(1); }},
      {"load 1: force.x", [](World& w) { w.set_load(1, {.body = w.load(1).body}); }},
      {"load 0: removed",
       [](World& w) {
         w.set_load(0, {w.load(1).body, {3, 2, 1}});
       }},
      {"load 1: body",
       [](World& w) {
         w.set_load(1, {w.load(2).body, {3, 2, 1}});
       }},
      {"world: curve_count is 3", [](World& w) { w.add_curve(Sine()); }},
      {"curve 2: shape is BrokenLine in the first and Sine",
       [](World& w) { w.set_curve(2, Sine()); }},
      {"curve 2: shape[1].value",
       [](World& w) {
         w.set_curve(2, BrokenLine{{0.05_fx, 0.3_fx}, {0.05_fx, 2}});
       }},
      {"world: shifts.count is 1", [](World& w) { w.set_shift(1, std::nullopt); }}};
  for (const Method method : {Method::xpbd, Method::radau})
    expect_named_held_and_undone(mechanisms(method), edits);
}

/// A few of each new thing, and nothing that a step has touched.
World small_mechanism() {
  World world = world_with({.inertia = Vec3{1, 1, 1}}, {.stages = 2});
  world.add_curve(Sine{1, 2, 3, 4});
  world.add_curve(BrokenLine{{1, 2}, {3, 4}});
  for (int i = 0; i < 2; ++i) {
    world.set_shift(world.add_body({.kind = BodyKind::kinematic}), Shift{{5, 6, 7}, 1});
    world.add_load({1, {1, 2, 3}, {4, 5, 6}, {7, 8, 9}, 0});
  }
  const JointSpec spec{
      JointKind::hinge, {1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {9, 7, 5}, {2, 0, 0, 0}, 3, -9, 9,
      0.5_fx,           2,         6,         Drive{8},  1};
  world.add_joint(1, 0, std::make_shared<StandardJoint>(spec));
  world.add_deformable(DeformableBody({{}, {1, 0, 0}, {0, 2, 0}}, {}, {}, 2));
  world.deformable(0).config.stiffness_damping = 3;
  world.add_soft_load({0, {1, 2, 3}, {{2, 4}}, 5, {{2, 0, 1}}, 1});
  world.add_pin({0, {2}, 1});
  world.add_pin({0, {1}, {}, Shift{{3, 2, 1}, 1}});
  world.remove_load(0);
  world.remove_spring(world.add_spring({.body_b = 1}));
  return world;
}

TEST(Mechanisms, SnapshotsOfFormatsTwoAndThreeAlwaysOpen) {
  World wound = world_with({.inertia = Vec3{1, 1, 1}});
  wound.add_joint(1, 0, std::make_shared<HingeJoint>(Hinge{.axis = {0, 0, 1}, .drive = Drive{20}}));
  for (const auto& [format, world] : {std::pair{2U, wound}, {3U, small_mechanism()}}) {
    std::ifstream file(path_of("format" + std::to_string(format) + ".snapshot"), std::ios::binary);
    const Bytes stored(std::istreambuf_iterator<char>(file), {});
    EXPECT_EQ(inspect_snapshot(stored).format, format);
    EXPECT_EQ(difference(restored(stored), world), "none");
  }
}

TEST(Mechanisms, AnyByteUnderAGoodChecksumIsRefusedOrSavedAgainAsItWas) {
  const Bytes good = save_snapshot(small_mechanism());
  int refused = 0;
  for (std::size_t at = 40; at + 8 < good.size(); ++at) {
    Bytes bytes = good;
    bytes[at] ^= at % 3 == 0 ? 0x80 : 1;
    bytes = resealed(bytes);
    try {
      ASSERT_EQ(save_snapshot(restored(bytes)), bytes) << at;
      ASSERT_TRUE(first_difference(bytes, good)) << at;
    } catch (const SnapshotError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);

  Bytes older = good;
  older[8] = 2;
  EXPECT_THROW(restored(resealed(older)), SnapshotError);
}

}  // namespace
}  // namespace hooke::tests
