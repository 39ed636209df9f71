// What makes shapes, surfaces and the table [contact] valid, and which of them have no effect.

#include <algorithm>
#include <map>

#include "scene/check_parts.hpp"
#include "scene/check_scene.hpp"

namespace validation {
namespace {

// For each name that `ignore` may hold, whether it has a shape.
std::map<std::string_view, bool> ignorable_names(const Scene& scene) {
  std::map<std::string_view, bool> all;
  for (const Body& body : scene.bodies) all[body.name] = body.has_shape();
  for (const Deformable& body : scene.deformables) all[body.name] = true;
  for (const Collider& collider : scene.colliders) all[collider.name] = true;
  all.erase("");
  return all;
}

std::string pair_key(const Source& source, std::size_t index) {
  const std::string key = fmt::format("ignore[{}]", index);
  return source.key_lines.contains(key) ? key : "ignore";
}

std::vector<std::string> keys_that_need_contact(const Scene& scene) {
  std::vector<std::string> all;
  const auto note = [&](const auto& element, std::string_view key, bool is_given) {
    if (!is_given) return;
    all.push_back(element.source.message(
        key, fmt::format("'{}' has no effect without the table [contact]", key)));
  };
  for (const Body& body : scene.bodies) {
    note(body, "box", body.box && !body.is_dynamic());
    note(body, "capsule", body.capsule && !body.is_dynamic());
    note(body, "friction", body.friction.has_value());
    note(body, "restitution", body.restitution.has_value());
  }
  for (const Deformable& body : scene.deformables)
    note(body, "friction", body.friction.has_value());
  for (const Collider& collider : scene.colliders)
    note(collider, "restitution", collider.restitution.has_value());
  return all;
}

void note_grids(const Scene& scene, std::vector<std::string>& all) {
  const auto unmet = std::ranges::find_if(scene.bodies, [](const Body& body) {
    return body.is_dynamic() && (body.box || body.capsule);
  });
  if (unmet == scene.bodies.end()) return;
  for (const Collider& collider : scene.colliders) {
    if (collider.shape != Shape::grid) continue;
    all.push_back(collider.source.message(
        "shape", fmt::format("a grid meets only spheres and particles, so the {} {} will pass "
                             "through it",
                             unmet->box ? "box" : "capsule", in_quotes(unmet->name))));
  }
}

void note_shapeless_bodies(const Scene& scene, std::vector<std::string>& all) {
  const ContactRules& rules = *scene.contact;
  const auto names = ignorable_names(scene);
  for (std::size_t i = 0; i < rules.ignore.size(); ++i) {
    for (const std::string& name : rules.ignore[i]) {
      if (names.at(name)) continue;
      all.push_back(rules.source.message(
          pair_key(rules.source, i),
          fmt::format("{} has no shape, so ignoring it has no effect", in_quotes(name))));
    }
  }
  const bool any_is_pushed = std::ranges::any_of(
      scene.bodies, [](const Body& body) { return body.is_dynamic() && body.has_shape(); });
  if (any_is_pushed || !scene.deformables.empty()) return;
  all.push_back(rules.source.message(
      "", "[contact] has no effect, since no dynamic body has a radius, a box or a capsule"));
}

}  // namespace

void check_surface(const Subject& it, const Scene& scene, const std::optional<Number>& friction,
                   const std::optional<Number>& restitution) {
  it.not_negative("friction", friction.value_or(0));
  if (scene.contact) it.between("friction", friction.value_or(0), 0, limits::kFriction);
  it.between("restitution", restitution.value_or(0), 0, 1);
}

void check_shape(const Subject& it, const Scene& scene, const Body& body) {
  if (body.radius) it.positive("radius", *body.radius);
  if (body.box) it.positive("box", *body.box);
  if (body.capsule) {
    it.in_range(body.capsule->radius > 0, "capsule", body.capsule->radius, "have a radius above 0");
    it.in_range(body.capsule->length > 0, "capsule", body.capsule->length, "have a length above 0");
  }
  it.require(!(body.radius && body.box) && !(body.capsule && (body.radius || body.box)), "",
             "give only one of 'radius', 'box' and 'capsule'");
  check_surface(it, scene, body.friction, body.restitution);
  if (body.has_shape() || !scene.contact) return;
  constexpr std::string_view kReason = "on a body with no radius, box or capsule";
  it.unused("friction", body.friction, kReason);
  it.unused("restitution", body.restitution, kReason);
}

void check(const Scene& scene, const ContactRules& rules) {
  const Subject it("contact", "", rules.source);
  it.not_negative("bounce_threshold", rules.bounce_threshold);
  it.require(std::ssize(rules.ignore) <= limits::kIgnoredPairs, "ignore",
             "ignore is " + limits::over(limits::kIgnoredPairs, "pairs"));
  const auto names = ignorable_names(scene);
  for (std::size_t i = 0; i < rules.ignore.size(); ++i) {
    const auto& [first, second] = rules.ignore[i];
    for (const std::string& name : rules.ignore[i]) {
      if (names.contains(name)) continue;
      std::vector<std::string_view> known;
      known.reserve(names.size());
      for (const auto& entry : names) known.push_back(entry.first);
      it.refuse(pair_key(rules.source, i),
                fmt::format("ignore names {}, which is no body, deformable or collider; {}",
                            in_quotes(name), suggestion(name, known)));
    }
    if (first == second) {
      it.refuse(pair_key(rules.source, i),
                fmt::format("ignore pairs {} with itself, which it never meets", in_quotes(first)));
    }
  }
}

std::vector<std::string> idle_contact_keys(const Scene& scene) {
  if (!scene.contact) return keys_that_need_contact(scene);
  std::vector<std::string> all;
  note_grids(scene, all);
  note_shapeless_bodies(scene, all);
  return all;
}

}  // namespace validation
