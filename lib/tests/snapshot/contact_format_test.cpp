// What format 4 adds, in a world that no step has touched.

#include <fstream>

#include "../counted_heap.hpp"
#include "../piles.hpp"
#include "../support.hpp"
#include "contact/contact_store.hpp"
#include "samples.hpp"
#include "world/access.hpp"

namespace hooke::tests {
namespace {

using Touching = ContactFeatures::Kind;

detail::ContactStore& store_of(World& world) { return detail::WorldAccess::contact(world); }

/// Each new field has another value. format4.snapshot holds it, and so does a seed of the fuzzer.
World every_contact_field() {
  World world({.gravity = {0, -1, 0}, .substeps = 1, .contact = ContactSettings{0.25_fx}});
  for (int i = 0; i < 5; ++i) world.add_body({.position = {i, 1, 0}});
  world.set_shape(0, BodyShape{SdfSphere{1}, 2, 0.125_fx});
  world.set_shape(2, BodyShape{SdfBox{{1, 2, 3}}, std::nullopt, 0.75_fx});
  world.set_shape(4, BodyShape{SdfCapsule{0.5_fx, 2}, 3});
  world.remove_body(3);
  for (int i = 0; i < 2; ++i) {
    world.add_deformable(
        DeformableBody({{i, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 3}}, {{0, 1, 2, 3}}, {}, 2));
  }
  world.deformable(1).config.friction = 4;
  world.add_collider({.is_smooth = true});
  world.remove_collider(world.add_collider({.is_smooth = true}));
  world.add_collider({.shape = SdfSphere{1}, .restitution = 0.375_fx});
  world.set_ignored(body_part(4), collider_part(2));
  world.set_ignored(body_part(1), soft_part(1));

  int count = 0;
  const auto next = [&] { return Vec3{++count, ++count, ++count}; };
  const auto add = [&](const Part& a, const Part& b, const ContactFeatures& features) {
    store_of(world).contacts.push_back({a, b, features, next(), next(), next(), next(), next()});
  };
  add(collider_part(0), body_part(2), {});
  add(collider_part(0), body_part(2), {});
  add(body_part(0), soft_part(0), {Touching::particle, 0, 3});
  add(soft_part(0), soft_part(1), {Touching::vertex_of_b, 0, 2});
  add(soft_part(0), soft_part(1), {Touching::edge_edge, 1, 5});
  return world;
}

TEST(ContactFormat, ASnapshotOfFormatFourAlwaysOpens) {
  World world = every_contact_field();
  std::ifstream file(path_of("format4.snapshot"), std::ios::binary);
  const Bytes stored(std::istreambuf_iterator<char>(file), {});
  EXPECT_EQ(inspect_snapshot(stored).format, 4);
  World opened = restored(stored);
  EXPECT_EQ(difference(opened, world), "none");

  // Read without the snapshot's own list of fields.
  EXPECT_EQ(store_of(opened).contacts, store_of(world).contacts);
  EXPECT_EQ(store_of(opened).ignored, store_of(world).ignored);
  EXPECT_EQ(opened.settings().contact, world.settings().contact);
  EXPECT_EQ(opened.deformable(1).config, world.deformable(1).config);
  EXPECT_TRUE(opened.colliders()[0].is_smooth);
  EXPECT_EQ(opened.colliders()[2].restitution, 0.375_fx);
  EXPECT_EQ(opened.shape(0).value().friction, 2);
  EXPECT_EQ(opened.shape(2).value().restitution, 0.75_fx);
  EXPECT_EQ(std::get<SdfCapsule>(opened.shape(4).value().form).length, 2);
}

TEST(ContactFormat, AWorldThatHasLostItsContactHasItsFormerBytes) {
  const World plain = every_field();
  World world = plain;
  WorldSettings settings = world.settings();
  settings.contact.emplace();
  world.set_settings(settings);
  EXPECT_NE(state_hash(world), state_hash(plain));
  world.set_settings(plain.settings());
  world.set_shape(2, BodyShape{SdfSphere{1}});
  world.set_shape(2, std::nullopt);
  world.set_ignored(body_part(0), body_part(1));
  world.set_ignored(body_part(1), body_part(0), false);
  EXPECT_EQ(save_snapshot(world), save_snapshot(plain));
}

using ContactEdits = std::vector<std::pair<std::string, std::function<void(World&)>>>;

TEST(ContactFormat, EachEditIsNamedHeldAndUndone) {
  const auto with_contact = [](std::optional<ContactSettings> contact) {
    return [contact](World& w) {
      WorldSettings settings = w.settings();
      settings.contact = contact;
      w.set_settings(settings);
    };
  };
  const ContactEdits edits{
      {"world: contact is given in the first and absent", with_contact(std::nullopt)},
      {"world: contact.bounce_threshold is 0.25", with_contact(ContactSettings())},
      {"body 1: shape is absent", [](World& w) { w.set_shape(1, w.shape(2)); }},
      {"body 4: shape is given", [](World& w) { w.set_shape(4, std::nullopt); }},
      {"body 2: shape.form is SdfBox in the first and SdfSphere",
       [](World& w) { w.set_shape(2, w.shape(0)); }},
      {"body 0: shape.friction is 2.0",
       [](World& w) {
         w.set_shape(0, BodyShape{SdfSphere{1}, 3});
       }},
      {"deformable 0: friction is absent", [](World& w) { w.deformable(0).config.friction = 0; }},
      {"collider 0: is_smooth is true", [](World& w) { w.set_collider(0, {}); }},
      {"collider 2: restitution is given", [](World& w) { w.set_collider(2, {SdfSphere{1}}); }},
      {"world: ignored.count is 2", [](World& w) { w.set_ignored(body_part(0), body_part(1)); }},
      {"world: contact_count is 5", [](World& w) { store_of(w).contacts.pop_back(); }},
      {"contact 1: force.y",
       [](World& w) { store_of(w).contacts[1].force.y += Fix128::epsilon(); }},
      {"contact 2: features.kind is particle in the first and end_face",
       [](World& w) { store_of(w).contacts[2].features.kind = Touching::end_face; }}};
  const World before = every_contact_field();
  for (const auto& [words, edit] : edits) {
    SCOPED_TRACE(words);
    World after = before;
    edit(after);
    EXPECT_NE(state_hash(after), state_hash(before));
    EXPECT_EQ(difference(before, after).substr(0, words.size()), words);
    EXPECT_EQ(difference(before, restored(save_snapshot(before), after)), "none");
    EXPECT_EQ(difference(after, restored(save_snapshot(after), before)), "none");
  }
}

TEST(ContactFormat, ContactsThatNoWorldHasAreRefusedByName) {
  const auto changed = [](std::size_t index, const Part& a, const Part& b,
                          ContactFeatures features = {}) {
    return [=](World& w) { store_of(w).contacts[index] = {a, b, features}; };
  };
  const auto ignoring = [](const Part& a, const Part& b) {
    return [=](World& w) { store_of(w).ignored.emplace(a, b); };
  };
  const ContactEdits faults{
      {"contact 1: body 5 does not exist", changed(1, collider_part(0), body_part(5))},
      {"contact 1: body 3 has been removed", changed(1, collider_part(0), body_part(3))},
      {"contact 1: collider 1 has been removed", changed(1, collider_part(1), body_part(2))},
      {"contact 4: deformable 2 does not exist", changed(4, soft_part(0), soft_part(2))},
      {"contact 1: its parts must be two", changed(1, body_part(0), body_part(0))},
      {"contact 1: its parts must be two", changed(1, body_part(0), collider_part(0))},
      {"contact 0: its parts cannot touch", changed(0, collider_part(0), collider_part(2))},
      {"contact 1: its parts cannot touch",
       changed(1, body_part(0), body_part(2), {Touching::particle})},
      {"contact 2: its parts cannot touch", changed(2, body_part(0), soft_part(0))},
      {"contact 2: its parts cannot touch",
       changed(2, body_part(0), soft_part(0), {Touching::vertex_of_b})},
      {"contact 3: its parts cannot touch",
       changed(3, soft_part(0), soft_part(1), {Touching::end_edge})},
      {"contact 1: it is out of order", changed(1, collider_part(0), body_part(0))},
      {"contact 4: it is out of order",
       changed(4, soft_part(0), soft_part(1), {Touching::vertex_of_b, 0, 1})},
      {"contact 4: it repeats",
       changed(4, soft_part(0), soft_part(1), {Touching::vertex_of_b, 0, 2})},
      {"contact 0: the world has contact switched off",
       [](World& w) {
         const std::vector<Contact> contacts = store_of(w).contacts;
         w.set_settings({});
         store_of(w).contacts = contacts;
       }},
      {"ignored pair 1: body 3 has been removed", ignoring(body_part(0), body_part(3))},
      {"ignored pair 2: its parts must be two", ignoring(body_part(2), body_part(0))},
      {"body 3: it has a shape, but is not there",
       [](World& w) { store_of(w).shapes[3] = w.shape(0); }},
      {"body 1: a sphere's radius must be positive",
       [](World& w) { store_of(w).shapes[1].emplace(); }}};
  const World good = every_contact_field();
  for (const auto& [words, fault] : faults) {
    World faulty = good;
    fault(faulty);
    const Bytes bytes = save_snapshot(faulty);
    for (World world : {World(), good}) {
      const std::uint64_t before = state_hash(world);
      EXPECT_TRUE(throws<SnapshotError>("makes no sense: " + words,
                                        [&] { restore_snapshot(world, bytes); }));
      EXPECT_EQ(state_hash(world), before);
    }
  }
}

TEST(ContactFormat, AnyByteUnderAGoodChecksumIsRefusedOrSavedAgainAsItWas) {
  World world = every_contact_field();
  store_of(world).contacts.resize(3);
  const Bytes good = save_snapshot(world);
  constexpr std::size_t kNewBytes = 1200;  // the end of the snapshot, from before the new part
  int refused = 0;
  for (std::size_t at = good.size() - kNewBytes; at + 8 < good.size(); ++at) {
    for (const int flips : {1, 2, 0x80}) {
      Bytes bytes = good;
      bytes[at] ^= flips;
      bytes = resealed(bytes);
      const std::size_t before = heap.bytes;
      try {
        ASSERT_EQ(save_snapshot(restored(bytes)), bytes) << at;
        ASSERT_TRUE(first_difference(bytes, good)) << at;
      } catch (const SnapshotError&) {
        ++refused;
      }
      ASSERT_LT(heap.bytes - before, 100 * bytes.size()) << at;
    }
  }
  EXPECT_GT(refused, 0);

  Bytes older = good;
  older[8] = 3;
  EXPECT_THROW(restored(resealed(older)), SnapshotError);
}

TEST(ContactFormat, AnEmptyLastPartIsRefused) {
  Bytes bytes = save_snapshot(World({.stages = 1}));
  bytes.insert(bytes.end() - 8, 1 + 5 * 4, 0);  // no settings, and five empty lists
  EXPECT_TRUE(throws<SnapshotError>("what format 4 adds is there, but empty",
                                    [&] { restored(resealed(bytes)); }));
}

}  // namespace
}  // namespace hooke::tests
