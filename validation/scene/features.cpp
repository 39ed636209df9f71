#include "scene/features.hpp"

#include <algorithm>
#include <vector>

#include "scene/fields.hpp"

namespace validation {
namespace {

using FeatureList = std::vector<Feature>;

// What each kind needs, apart from what its field list says of single keys.

FeatureList needed_by(const Scene&, const Settings&) { return {}; }
FeatureList needed_by(const Scene&, const Kick&) { return {}; }
FeatureList needed_by(const Scene&, const Expectation&) { return {}; }
FeatureList needed_by(const Scene&, const Curve&) { return {}; }
FeatureList needed_by(const Scene&, const Load&) { return {Feature::loads}; }
FeatureList needed_by(const Scene&, const SoftLoad&) { return {Feature::loads}; }
FeatureList needed_by(const Scene&, const SoftKick&) { return {Feature::deformables}; }
FeatureList needed_by(const Scene&, const Row&) { return {Feature::rows}; }
FeatureList needed_by(const Scene&, const Deformable&) { return {Feature::deformables}; }
FeatureList needed_by(const Scene&, const ContactRules&) { return {Feature::collisions}; }

FeatureList needed_by(const Scene& scene, const Collider&) {
  return {scene.contact ? Feature::collisions : Feature::contact};
}

FeatureList needed_by(const Scene& scene, const Body& body) {
  const bool is_hit = body.radius && !scene.deformables.empty() && !scene.contact;
  return is_hit ? FeatureList{Feature::contact} : FeatureList{};
}

// At rest length zero every damper is isotropic.
FeatureList needed_by(const Scene&, const Spring& spring) {
  const bool differs = spring.isotropic_damper && spring.rest_length != 0 && spring.damping != 0;
  return differs ? FeatureList{Feature::isotropic_dampers} : FeatureList{};
}

FeatureList needed_by(const Scene&, const Joint& joint) {
  return {joint.is_hinge_table() ? Feature::hinges : Feature::joints};
}

template <class Item>
std::optional<Feature> first_missing(const Scene& scene, const Item& item, Features features) {
  static const Item usual{};
  FeatureList needed = needed_by(scene, item);
  for_each_key<Item>([&](std::string_view, auto member, const Key& key = {}) {
    if (key.feature && !key.idle_without && item.*member != usual.*member)
      needed.push_back(*key.feature);
  });
  const auto found = std::find_if(needed.begin(), needed.end(),
                                  [&](Feature feature) { return !features.has(feature); });
  return found == needed.end() ? std::nullopt : std::optional(*found);
}

}  // namespace

std::string_view words_for(Feature feature) {
  switch (feature) {
    case Feature::breaking:
      return "springs that break";
    case Feature::frame_damping:
      return "damping factors";
    case Feature::clamps:
      return "clamped springs";
    case Feature::isotropic_dampers:
      return "isotropic dampers beside a rest length";
    case Feature::rows:
      return "rows";
    case Feature::hinges:
      return "hinges";
    case Feature::deformables:
      return "deformable bodies";
    case Feature::contact:
      return "spheres or colliders for deformables to hit";
    case Feature::joints:
      return "joints";
    case Feature::loads:
      return "loads";
    case Feature::shifts:
      return "bodies that a curve shifts";
    case Feature::collisions:
      return "[contact]";
  }
  return {};
}

std::optional<FeatureUse> first_use_beyond(const Scene& scene, Features features) {
  std::optional<FeatureUse> first;
  const auto look_at = [&](std::string_view table, const auto& item) {
    if (first) return;
    const std::optional<Feature> feature = first_missing(scene, item, features);
    if (!feature) return;
    first = {*feature, table_of(table, item), "", item.source};
    if constexpr (requires { item.name; }) first->name = item.name;
  };
  if (scene.contact) look_at("contact", *scene.contact);
  // A sphere needs contact only for the sake of a deformable, so the bodies are looked at last.
  for_each_kind([&](std::string_view table, auto list) {
    if constexpr (!std::is_same_v<decltype(list), decltype(&Scene::bodies)>) {
      for (const auto& item : scene.*list) look_at(table, item);
    }
  });
  for (const Body& body : scene.bodies) look_at("body", body);
  look_at("solver", scene.solver);
  return first;
}

}  // namespace validation
