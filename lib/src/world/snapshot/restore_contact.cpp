#include "world/snapshot/restore_contact.hpp"

#include <tuple>

#include "execution/require.hpp"
#include "world/access.hpp"
#include "world/snapshot/checking.hpp"

namespace hooke::detail {
namespace {

void for_each_extra(const char* kind, const auto& extras, const auto& work) {
  for (const auto& extra : extras.items) {
    checking([&] { return std::string(kind) + " " + std::to_string(extra.index); },
             [&] { work(extra.index, extra.value); });
  }
}

void require_pair_in_order(const Part& a, const Part& b) {
  require(a < b, "its parts must be two, in the order of colliders, bodies and deformables");
}

// A shape or a mesh may have been edited since the contact was found, so the features need not
// exist. The solver only compares them.
bool can_touch_by(const Part& a, const Part& b, const ContactFeatures& features) {
  using Kind = ContactFeatures::Kind;
  const bool is_a_soft = a.kind == Part::Kind::deformable;
  if (b.kind != Part::Kind::deformable)
    return b.kind == Part::Kind::body && features == ContactFeatures();
  switch (features.kind) {
    case Kind::rigid:
      return false;
    case Kind::particle:
    case Kind::end_edge:
    case Kind::end_face:
    case Kind::axis_edge:
      return !is_a_soft;
    case Kind::vertex_of_b:
      return is_a_soft;
    case Kind::vertex_of_a:
    case Kind::edge_edge:
      break;
  }
  return true;
}

}  // namespace

void merge_contact_setup(Contents<Stored>& saved) {
  const ContactSetup& setup = saved.tail.contact.setup;
  saved.settings.contact = setup.settings;
  for_each_extra("deformable", setup.frictions, [&](std::size_t i, const SavedFriction& extra) {
    require(i < saved.deformables.size(), "it has a friction, but is not there");
    saved.deformables[i].config.friction = extra.friction;
  });
  for_each_extra("collider", setup.surfaces, [&](std::size_t i, const SavedSurface& extra) {
    require(i < saved.colliders.size() && saved.colliders[i].item,
            "it is smooth or has a restitution, but is not there");
    Collider& collider = saved.colliders[i].item->collider;
    collider.is_smooth = extra.is_smooth;
    collider.restitution = extra.restitution;
  });
}

void add_shapes_and_ignored(World& world, const ContactSetup& saved) {
  for_each_extra("body", saved.shapes, [&](std::size_t i, const SavedShape& extra) {
    require(world.has_body(i), "it has a shape, but is not there");
    world.set_shape(i, extra.shape);
  });
  for_each_checking("ignored pair", saved.ignored, [&](const SavedPair& pair, std::size_t i) {
    require_pair_in_order(pair.a, pair.b);
    require(i == 0 ||
                std::tie(saved.ignored[i - 1].a, saved.ignored[i - 1].b) < std::tie(pair.a, pair.b),
            "it is out of order, or repeated");
    world.set_ignored(pair.a, pair.b);
  });
}

void check_contacts(const World& world, const std::vector<Contact>& contacts) {
  const auto key = [](const Contact& each) { return std::tie(each.a, each.b, each.features); };
  for_each_checking("contact", contacts, [&](const Contact& contact, std::size_t i) {
    require(world.settings().contact.has_value(), "the world has contact switched off");
    WorldAccess::require_part(world, contact.a);
    WorldAccess::require_part(world, contact.b);
    require_pair_in_order(contact.a, contact.b);
    require(can_touch_by(contact.a, contact.b, contact.features),
            "its parts cannot touch by those features");
    if (i == 0) return;
    require(key(contacts[i - 1]) <= key(contact), "it is out of order");
    // Those of two rigid shapes are told apart by their arms.
    require(key(contacts[i - 1]) != key(contact) || contact.b.kind == Part::Kind::body,
            "it repeats the one before it");
  });
}

}  // namespace hooke::detail
