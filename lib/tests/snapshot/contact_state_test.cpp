// A world in mid-contact is a value: its bits follow from what a snapshot holds, and nothing else.

#include <map>
#include <set>

#include "../piles.hpp"
#include "../support.hpp"
#include "contact/contact_store.hpp"
#include "samples.hpp"
#include "world/access.hpp"

namespace hooke::tests {
namespace {

struct PileCase {
  const char* name;
  World (*build)(const Vec3& shift);
  int frames = 4;  ///< before each test
};

std::ostream& operator<<(std::ostream& out, const PileCase& pile) { return out << pile.name; }

const std::array<PileCase, 6> kPileCases{
    {{"RigidXpbd", [](const Vec3& shift) { return rigid_pile(Method::xpbd, shift); }},
     {"RigidSymmetric", [](const Vec3& shift) { return rigid_pile(Method::symmetric, shift); }},
     {"RigidRadau", [](const Vec3& shift) { return rigid_pile(Method::radau, shift); }},
     {"SoftXpbd", [](const Vec3& shift) { return soft_pile(Method::xpbd, shift); }},
     {"SoftExplicit", [](const Vec3& shift) { return soft_pile(Method::explicit_forces, shift); }},
     {"SoftRadau", [](const Vec3& shift) { return soft_pile(Method::radau, shift); }, 1}}};

class InContact : public testing::TestWithParam<PileCase> {
 protected:
  void SetUp() override {
    static std::map<std::string, World> settled;
    if (!settled.contains(GetParam().name)) {
      world = GetParam().build({});
      run(world, GetParam().frames);
      settled.emplace(GetParam().name, world);
    }
    world = settled.at(GetParam().name);
    ASSERT_GT(world.contacts().size(), 3);
  }

  World world;
};

INSTANTIATE_TEST_SUITE_P(, InContact, testing::ValuesIn(kPileCases),
                         testing::PrintToStringParamName());

void edit_settings(World& world, const auto& edit) {
  WorldSettings settings = world.settings();
  edit(settings);
  world.set_settings(settings);
}

/// Every position and velocity, from `origin`, of what has not been removed.
std::vector<Vec3> motion_of(const World& world, const Vec3& origin = {}) {
  std::vector<Vec3> motion;
  for (std::size_t i = 0; i < world.bodies().size(); ++i) {
    if (!world.has_body(i)) continue;
    const RigidBody& body = world.body(i);
    motion.insert(motion.end(), {body.position - origin, body.velocity, body.orientation.vector(),
                                 body.angular_velocity});
  }
  for (const DeformableBody& body : world.deformables()) {
    for (std::size_t i = 0; i < body.particle_count(); ++i)
      motion.insert(motion.end(), {body.positions[i] - origin, body.velocities[i]});
  }
  for (const Contact& contact : world.contacts())
    motion.insert(motion.end(), {contact.point - origin, contact.arm, contact.force, contact.normal,
                                 contact.velocity});
  return motion;
}

TEST_P(InContact, ASnapshotACopyAndARollbackGoOnAsTheUnbrokenRun) {
  World unbroken = GetParam().build({});
  run(unbroken, GetParam().frames);
  const Bytes snapshot = save_snapshot(unbroken);
  World resumed = restored(snapshot);
  run(unbroken, 3);
  run(resumed, 3);
  run(world, 3);
  EXPECT_EQ(state_of(resumed), state_of(unbroken));
  EXPECT_EQ(difference(world, unbroken), "none");

  restore_snapshot(unbroken, snapshot);
  EXPECT_EQ(save_snapshot(unbroken), snapshot);
  run(unbroken, 3);
  EXPECT_EQ(difference(unbroken, resumed), "none");
}

TEST_P(InContact, TheLastForcesChangeTheBits) {
  World cold = world;
  detail::WorldAccess::contact(cold).contacts.clear();
  run(cold, 1);
  run(world, 1);
  EXPECT_NE(motion_of(cold), motion_of(world));
}

TEST_P(InContact, EqualSubstepsGiveEqualBitsHoweverFramesAreCut) {
  const auto after = [&](int frames, int substeps) {
    World cut = world;
    edit_settings(cut, [&](WorldSettings& settings) { settings.substeps = substeps; });
    for (int frame = 0; frame < frames; ++frame) cut.step({substeps, 120});
    return motion_of(cut);
  };
  EXPECT_EQ(after(6, 1), after(1, 6));
}

TEST_P(InContact, EveryPathAndThreadCountGivesTheSameBits) {
  const auto after = [&](const Execution& execution) {
    World other = world;
    edit_settings(other, [&](WorldSettings& settings) { settings.execution = execution; });
    run(other, 2);
    return state_hash(other);
  };
  const std::uint64_t portable = after({Path::portable});
  EXPECT_EQ(after({}), portable);
  EXPECT_EQ(after({.threads = 3}), portable);
}

TEST_P(InContact, AFrameThatFailsInItsLastSubstepLeavesTheContactsAsTheyWere) {
  const std::size_t speck = world.add_body({.mass = 1e-9_fx, .position = {50, 50, 50}});
  run(world, 1);
  World untouched = world;
  const Kick kick{.body = speck, .impulse = {1e18_fx, 0, 0}, .substep = 1};
  EXPECT_THROW(world.step(kFrame, {&kick, 1}), StepError);
  EXPECT_EQ(state_of(world), state_of(untouched));
  run(world, 2);
  run(untouched, 2);
  EXPECT_EQ(difference(world, untouched), "none");
}

TEST_P(InContact, MovingTheSceneChangesNoBitOfItsMotion) {
  const Vec3 shift{1e12_fx, -1e12_fx - 0.1_fx, 0.3_fx};
  World far = GetParam().build(shift);
  run(far, GetParam().frames + 2);
  run(world, 2);
  EXPECT_EQ(motion_of(far, shift), motion_of(world));
}

/// The same things and the same last forces, with no gaps in their indices.
World closed_up(const World& source) {
  World world(source.settings());
  std::map<Part, Part> places;
  std::vector<RigidBody> bodies;
  for (std::size_t i = 0; i < source.bodies().size(); ++i) {
    if (!source.has_body(i)) continue;
    places[body_part(i)] = body_part(world.add_body(source.body(i)));
    world.set_shape(bodies.size(), source.shape(i));
    bodies.push_back(source.body(i));
  }
  // Adding a body normalises its orientation again.
  detail::WorldAccess::set_bodies(world,
                                  [&](std::size_t i) -> const RigidBody& { return bodies[i]; });
  for (std::size_t i = 0; i < source.colliders().size(); ++i) {
    if (source.has_collider(i))
      places[collider_part(i)] = collider_part(world.add_collider(source.colliders()[i]));
  }
  for (std::size_t i = 0; i < source.deformables().size(); ++i)
    places[soft_part(i)] = soft_part(world.add_deformable(source.deformables()[i]));
  const auto place = [&](std::size_t body) { return places.at(body_part(body)).index; };
  for (std::size_t i = 0; i < source.spring_count(); ++i) {
    if (!source.has_spring(i)) continue;
    SpringJoint spring = source.spring(i);
    spring.body_a = place(spring.body_a);
    spring.body_b = place(spring.body_b);
    detail::WorldAccess::set_spring_outcome(world, world.add_spring(spring), false,
                                            source.spring_force(i));
  }
  for (std::size_t i = 0; i < source.joint_count(); ++i) {
    if (!source.has_joint(i)) continue;
    const PlacedJoint joint = source.joint(i);
    const std::size_t index = world.add_joint(place(joint.body0), place(joint.body1), joint.joint);
    detail::WorldAccess::set_row_forces(world, index, source.row_forces(i));
  }
  for (const auto& [a, b] : detail::WorldAccess::contact(source).ignored)
    world.set_ignored(places.at(a), places.at(b));
  for (Contact contact : source.contacts()) {
    contact.a = places.at(contact.a);
    contact.b = places.at(contact.b);
    detail::WorldAccess::contact(world).contacts.push_back(contact);
  }
  return world;
}

TEST_P(InContact, AfterARemovalTheWorldMovesAsOneBuiltWithoutTheThing) {
  const auto touching_body =
      std::find_if(world.contacts().begin(), world.contacts().end(),
                   [](const Contact& each) { return each.a.kind == Part::Kind::body; });
  ASSERT_NE(touching_body, world.contacts().end());
  ASSERT_EQ(world.contacts().front().a, collider_part(0));
  for (const Part& gone : {touching_body->a, collider_part(0)}) {
    World left = world;
    left.prepare(kFrame);
    gone.kind == Part::Kind::body ? left.remove_body(gone.index) : left.remove_collider(gone.index);
    EXPECT_LT(left.contacts().size(), world.contacts().size());
    World built = closed_up(left);
    run(left, 2);
    run(built, 2);
    EXPECT_EQ(motion_of(left), motion_of(built));
  }
}

// An edit leaves the world prepared for what it was, and a restored one never was.
TEST_P(InContact, AfterAnyEditItGoesOnAsItsSnapshotDoes) {
  const auto on_body = [](const auto& edit) {
    return [edit](World& w) {
      RigidBody body = w.body(1);
      edit(body);
      w.set_body(1, body);
    };
  };
  std::vector<std::function<void(World&)>> edits{
      on_body([](RigidBody& body) { body.position.y -= 0.05_fx; }),
      on_body([](RigidBody& body) { body.kind = BodyKind::kinematic; }),
      [](World& w) {
        w.set_shape(2, BodyShape{SdfBox{{0.3_fx, 0.3_fx, 0.3_fx}}, 1});
      },
      [](World& w) { w.set_ignored(w.contacts().back().a, w.contacts().back().b); },
      [](World& w) {
        w.set_collider(0, {SdfBox{{9, 2, 9}}, {0, -1, 0}});
      },
      [](World& w) {
        w.add_deformable(DeformableBody::new_cube({0, 0.09_fx, 2}, 0.1_fx, 9));
      }};
  if (!world.deformables().empty()) {
    edits.insert(
        edits.end(),
        {[](World& w) { w.deformable(0).config.friction = 0; },
         [](World& w) { w.deformable(0).config.contact = ContactMode::particles; },
         [](World& w) { w.deformable(0).inv_masses[2] = 0; },
         [](World& w) { w.deformable(0).tetrahedra.erase(w.deformable(0).tetrahedra.begin()); },
         [](World& w) { w.add_pin({.deformable = 0, .particles = {2}, .body = 1}); },
         [](World& w) {
           w.deformable(0) = DeformableBody({{0, 0.3_fx, 0}}, {}, {}, 1);
         }});
  }
  for (std::size_t i = 0; i < edits.size(); ++i) {
    World edited = world;
    edited.prepare(kFrame);
    edits[i](edited);
    World resumed = restored(save_snapshot(edited));
    run(edited, 1);
    run(resumed, 1);
    EXPECT_EQ(difference(edited, resumed), "none") << "edit " << i;
  }
}

// A mirror changes the order of a box's corners, and so of its contacts. A sphere has none.
TEST(SpherePile, AMirroredSceneGivesMirroredBits) {
  const auto after = [](Method method, const Placement& at) {
    World world({.gravity = at.vector({1, -9, 2}),
                 .substeps = 2,
                 .method = method,
                 .contact = ContactSettings()});
    world.add_collider({.shape = SdfPlane{at.vector({0.1_fx, 1, 0.2_fx})}, .friction = 0.5_fx});
    Random random;
    for (int i = 0; i < 5; ++i) {
      const RigidBody body{.inertia = Vec3{0.1_fx, 0.1_fx, 0.1_fx},
                           .position = Vec3{0, 0.4_fx + 0.8_fx * i, 0} + random.vector(0.2_fx),
                           .velocity = Vec3{0, -i, 0} + random.vector(1),
                           .angular_velocity = random.vector(3)};
      world.set_shape(world.add_body(at.body(body)), BodyShape{SdfSphere{0.5_fx}, 0.3_fx, 0.2_fx});
    }
    std::size_t impacts = 0;
    for (int frame = 0; frame < 8; ++frame) {
      for (const std::uint32_t events : world.step(kFrame).events) impacts += events;
    }
    EXPECT_GT(impacts, 0);
    std::vector<RigidBody> seen(world.bodies().begin(), world.bodies().end());
    for (RigidBody& body : seen) body = at.body(body);
    return seen;
  };
  for (const Method method : {Method::xpbd, Method::radau}) {
    for (const std::size_t axis : {0, 1, 2}) EXPECT_EQ(after(method, {axis}), after(method, {}));
  }
}

TEST(SoftPile, BearsForceOnEveryKindOfSoftFeatures) {
  World world = soft_pile();
  std::set<ContactFeatures::Kind> kinds;
  for (int frame = 0; frame < kPileFrames; ++frame) {
    run(world, 1);
    for (const Contact& contact : world.contacts()) kinds.insert(contact.features.kind);
  }
  kinds.erase(ContactFeatures::Kind::rigid);
  EXPECT_EQ(kinds.size(), 7);
}

}  // namespace
}  // namespace hooke::tests
