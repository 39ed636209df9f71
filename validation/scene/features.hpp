#pragma once

// What a scene may need of a solver or a method, beyond rigid bodies, plain springs and kicks.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "scene/scene.hpp"

namespace validation {

enum class Feature {
  breaking,
  frame_damping,
  clamps,
  isotropic_dampers,
  rows,
  hinges,
  deformables,
  contact,  ///< of deformables with spheres and colliders, in a scene without [contact]
  joints,
  loads,
  shifts,
  collisions,  ///< [contact]
};

/// As in "a scene with …".
std::string_view words_for(Feature feature);

/// Those that a solver or a method declares. Each lists what it has, and never what it lacks, so a
/// new feature is refused everywhere until it is declared.
class Features {
 public:
  constexpr Features() = default;
  constexpr Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) bits_ |= bit(feature);
  }

  [[nodiscard]] constexpr bool has(Feature feature) const { return (bits_ & bit(feature)) != 0; }
  friend constexpr Features operator|(Features a, Features b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  static constexpr std::uint32_t bit(Feature feature) { return 1U << static_cast<int>(feature); }

  std::uint32_t bits_ = 0;
};

inline constexpr Features kSpringFeatures{Feature::breaking, Feature::frame_damping,
                                          Feature::clamps, Feature::isotropic_dampers};
inline constexpr Features kForcingFeatures{Feature::loads, Feature::shifts};
inline constexpr Features kJointFeatures{Feature::rows, Feature::hinges, Feature::joints};
/// All that acts between rigid bodies, or on them.
inline constexpr Features kRigidFeatures = kSpringFeatures | kForcingFeatures | kJointFeatures;
inline constexpr Features kAllButContact = kRigidFeatures | Features{Feature::deformables};
/// All that is defined by a law, and not by a rule for one substep.
inline constexpr Features kLawfulFeatures = kAllButContact | Features{Feature::collisions};
inline constexpr Features kEveryFeature = kLawfulFeatures | Features{Feature::contact};

/// A table of a scene that needs a feature.
struct FeatureUse {
  Feature feature;
  std::string_view table;  ///< `hinge`
  std::string name;        ///< may be empty
  Source source;
};

/// The first use that a scene makes of a feature other than these.
std::optional<FeatureUse> first_use_beyond(const Scene& scene, Features features);

}  // namespace validation
