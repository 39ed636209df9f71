#pragma once

// What the files of the family `clamps` share.

#include <array>

#include "cases/study.hpp"

namespace validation {

inline constexpr std::array kImplicitMethods{Method::xpbd, Method::symmetric};
inline constexpr std::array kClampMethods{Method::xpbd, Method::symmetric, Method::explicit_forces};

/// The same claim, of one method.
Claim under(Method method, const Claim& claim);

/// Study::converges() under each method. Clamps are slow at 50 digits, so only the coarsest level
/// is run there unless the study is thorough.
void converges_by_each_method(Study& study, Convergence convergence);

/// 4 h² κ tr W of the scene's most softened clamp, as a share of a quantity.
Bound softening_bound(const Scene& scene);

/// The fastest of the rates √(κ tr W) of a scene's clamps.
Precise bending_rate(const Scene& scene);

/// A `bob` of 1 kg, 2 m above the origin, on an unstretched spring that is clamped upright there.
Scene bob_on_a_stalk(const Settings& settings, const Number& kappa);

/// Two free, unlike boxes, each turned and tumbling, joined off their centres by a stretched spring
/// with no clamp and no damper.
Scene unclamped_pair(const Settings& settings);

/// The same, with both ends clamped and bent.
Scene clamped_pair(const Settings& settings);

}  // namespace validation
