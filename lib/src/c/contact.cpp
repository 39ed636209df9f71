// Contact between all shapes.

#include "c/handle.hpp"

namespace hooke::c {

constexpr std::array kPartKinds{Part::Kind::collider, Part::Kind::body, Part::Kind::deformable};
constexpr std::array kFeatureKinds{
    ContactFeatures::Kind::rigid,       ContactFeatures::Kind::particle,
    ContactFeatures::Kind::end_edge,    ContactFeatures::Kind::end_face,
    ContactFeatures::Kind::axis_edge,   ContactFeatures::Kind::vertex_of_a,
    ContactFeatures::Kind::vertex_of_b, ContactFeatures::Kind::edge_edge};

static void pair_members(Link link, hooke_part& c, Part& part) {
  link.choice(c.kind, part.kind, kPartKinds, "kind of part");
  link(c.index, part.index);
}

static void pair_members(Link link, hooke_contact_settings& c, ContactSettings& settings) {
  link(c.bounce_threshold, settings.bounce_threshold);
}

// Without its form.
static void pair_members(Link link, hooke_shape& c, BodyShape& shape) {
  link.optional(c.has_friction, c.friction, shape.friction);
  link.optional(c.has_restitution, c.restitution, shape.restitution);
}

static void pair_members(Link link, hooke_contact& c, Contact& contact) {
  pair_members(link, c.a, contact.a);
  pair_members(link, c.b, contact.b);
  link.choice(c.features, contact.features.kind, kFeatureKinds, "kind of features");
  link(c.feature_a, contact.features.a);
  link(c.feature_b, contact.features.b);
  link(c.arm, contact.arm);
  link(c.force, contact.force);
  link(c.point, contact.point);
  link(c.normal, contact.normal);
  link(c.velocity, contact.velocity);
}

constexpr hooke_shape kNoShape{.kind = HOOKE_SHAPE_NONE};

static decltype(BodyShape::form) form_of(const hooke_shape& c) {
  switch (c.kind) {
    case HOOKE_SHAPE_SPHERE:
      return SdfSphere{from_c(c.radius)};
    case HOOKE_SHAPE_BOX:
      return SdfBox{from_c(c.sizes)};
    case HOOKE_SHAPE_CAPSULE:
      return SdfCapsule{from_c(c.radius), from_c(c.length)};
    default:
      throw std::invalid_argument("a body's shape must be a sphere, a box or a capsule, not " +
                                  std::to_string(c.kind));
  }
}

static void put_form(const SdfSphere& sphere, hooke_shape& c) {
  c.kind = HOOKE_SHAPE_SPHERE;
  c.radius = to_c(sphere.radius);
}

static void put_form(const SdfBox& box, hooke_shape& c) {
  c.kind = HOOKE_SHAPE_BOX;
  c.sizes = to_c(box.size);
}

static void put_form(const SdfCapsule& capsule, hooke_shape& c) {
  c.kind = HOOKE_SHAPE_CAPSULE;
  c.radius = to_c(capsule.radius);
  c.length = to_c(capsule.length);
}

static hooke_part part_or_none(const std::optional<Part>& part) {
  return part ? struct_of<hooke_part>(*part) : hooke_part{HOOKE_PART_NONE, 0};
}

}  // namespace hooke::c

using namespace hooke;
using namespace hooke::c;

hooke_status hooke_contact_settings_init(hooke_contact_settings* settings, size_t size) {
  return initialised(settings, size, {});
}

hooke_status hooke_world_get_contact_settings(const hooke_world* world,
                                              hooke_contact_settings* out) {
  return guarded([&] {
    const std::optional<ContactSettings>& contact = idle(world).world.settings().contact;
    auto full = struct_of<hooke_contact_settings>(contact.value_or(ContactSettings()));
    full.enabled = contact.has_value();
    store(full, out, size_of(out, "out"));
  });
}

hooke_status hooke_world_set_contact_settings(hooke_world* world,
                                              const hooke_contact_settings* settings) {
  return changed(world, [&](World& inner) {
    const hooke_contact_settings c = completed(settings, {}, "settings");
    WorldSettings all = inner.settings();
    all.contact = c.enabled != 0 ? std::optional(value_of<ContactSettings>(c)) : std::nullopt;
    inner.set_settings(all);
  });
}

hooke_status hooke_shape_init(hooke_shape* shape, size_t size) {
  return initialised(shape, size, kNoShape);
}

hooke_status hooke_world_get_shape(const hooke_world* world, uint32_t body, hooke_shape* out) {
  return guarded([&] {
    hooke_shape full = kNoShape;
    if (const std::optional<BodyShape> shape = idle(world).world.shape(body)) {
      full = struct_of<hooke_shape>(*shape);
      std::visit([&](const auto& form) { put_form(form, full); }, shape->form);
    }
    store(full, out, size_of(out, "out"));
  });
}

hooke_status hooke_world_set_shape(hooke_world* world, uint32_t body, const hooke_shape* shape) {
  return changed(world, [&](World& inner) {
    const hooke_shape c = completed(shape, kNoShape, "shape");
    if (c.kind == HOOKE_SHAPE_NONE) return inner.set_shape(body, std::nullopt);
    auto given = value_of<BodyShape>(c);
    given.form = form_of(c);
    inner.set_shape(body, given);
  });
}

hooke_status hooke_world_get_deformable_friction(const hooke_world* world, uint32_t deformable,
                                                 int32_t* has_friction, hooke_fix* friction) {
  return guarded([&] {
    require_pointer(has_friction, "has_friction");
    require_pointer(friction, "friction");
    const std::optional<Fix128>& held = deformable_of(world, deformable).config.friction;
    *has_friction = held.has_value();
    *friction = to_c(held.value_or(0));
  });
}

hooke_status hooke_world_set_deformable_friction(hooke_world* world, uint32_t deformable,
                                                 const hooke_fix* friction) {
  return changed(world, [&](World& inner) {
    inner.deformable(deformable).config.friction =
        friction != nullptr ? std::optional(from_c(*friction)) : std::nullopt;
  });
}

hooke_status hooke_world_get_ignored(const hooke_world* world, hooke_part a, hooke_part b,
                                     int32_t* out) {
  return guarded([&] {
    target(out, "out") = idle(world).world.is_ignored(value_of<Part>(a), value_of<Part>(b));
  });
}

hooke_status hooke_world_set_ignored(hooke_world* world, hooke_part a, hooke_part b,
                                     int32_t is_ignored) {
  return changed(world, [&](World& inner) {
    inner.set_ignored(value_of<Part>(a), value_of<Part>(b), is_ignored != 0);
  });
}

hooke_status hooke_contact_init(hooke_contact* contact, size_t size) {
  return initialised(contact, size, {});
}

hooke_status hooke_world_get_contact_count(const hooke_world* world, uint32_t* out) {
  return guarded(
      [&] { target(out, "out") = static_cast<uint32_t>(idle(world).world.contacts().size()); });
}

hooke_status hooke_world_get_contact(const hooke_world* world, uint32_t index, hooke_contact* out) {
  return guarded([&] {
    const std::span<const Contact> contacts = idle(world).world.contacts();
    require_index(index, contacts.size(), "contact");
    write_struct(contacts[index], out);
  });
}

hooke_status hooke_world_get_contact_force(const hooke_world* world, hooke_part part,
                                           hooke_vec3* out) {
  return computed(out, [&] { return idle(world).world.contact_force(value_of<Part>(part)); });
}

hooke_status hooke_world_get_parted(const hooke_world* world, hooke_part* a, hooke_part* b,
                                    hooke_fix* depth) {
  return guarded([&] {
    require_pointer(a, "a");
    require_pointer(b, "b");
    require_pointer(depth, "depth");
    const std::optional<Overlap>& parted = report_of(world).parted;
    *a = part_or_none(parted ? std::optional(parted->a) : std::nullopt);
    *b = part_or_none(parted ? std::optional(parted->b) : std::nullopt);
    *depth = to_c(parted ? parted->depth : 0);
  });
}

hooke_status hooke_world_get_passed(const hooke_world* world, hooke_part* part, hooke_part* other) {
  return guarded([&] {
    require_pointer(part, "part");
    require_pointer(other, "other");
    const std::optional<Passage>& passed = report_of(world).passed;
    *part = part_or_none(passed ? std::optional(passed->part) : std::nullopt);
    *other = part_or_none(passed ? passed->other : std::nullopt);
  });
}
