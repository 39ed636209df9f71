#pragma once

// What can be said of a spring's clamps, and of its dampers that act across its axis, without
// running the scene. Everything is taken at the starting poses.

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace validation {

/// 1/I_min; 0 for a body that no torque turns.
Precise largest_inverse_inertia(const Body& body);

/// One clamp taken on its own.
struct ClampFigures {
  std::string key;  ///< `clamp_a` or `clamp_b`
  Precise omega;    ///< rad/s, undamped, in the plane where it bends fastest
  /// 4 h² κ tr W, with a stage's τ for h under sdirk2. The implicit methods divide κ by 1 plus
  /// this.
  Precise softening;
  /// h² times the squared rate that the difference of `clamp_force` from κ/|d| can give.
  Precise surplus_load;
  /// That difference is not softened, so the sideways force loses up to this share of
  /// `clamp_force`: the softening times κ/|d|, over the factor. Beyond 1 the clamp can push the
  /// wrong way.
  Precise force_loss;
};

/// Nothing for a spring whose anchors coincide.
std::vector<ClampFigures> clamp_figures(const Scene& scene, const Spring& spring);

/// Sums of k h² w and of c h w, each part with the largest w that it has in any direction.
struct LateralLoad {
  Precise elastic;
  Precise viscous;
};

/// Of everything in a spring that does not act along its axis.
LateralLoad lateral_load(const Scene& scene, const Spring& spring);

/// Under the implicit methods: of the clamp that the substep softens most, if by over 5%, and of a
/// `clamp_force` that is too stiff for the substep, or that softening changes by over 5%.
std::vector<std::string> clamp_warnings(const Scene& scene);

/// Whether ClampFigures::softening applies under a method.
bool softens_clamps(const Settings& solver);

}  // namespace validation
