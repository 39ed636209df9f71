#pragma once

#include "execution/substep.hpp"

namespace hooke::detail {

/// One visit to every spring's axis. A method solves a spring's elastic part and its damper at
/// once, or one after the other. With C = |d| − L and u the speed along n, the impulse on b is
///
///   Δλ = −(k h C + c h u + (1 + e w) λ) / (1 + (e + k h² + c h) w)
///
/// with the k or the c of a part that the pass leaves out as zero. e is that part's k h² or c h if
/// it has been solved already, else zero. As a force, Δλ = −(k h C + c h u).
/// Where L = 0, C and u are vectors and w is a matrix.
struct SpringPass {
  bool elastic = false;
  bool damping = false;
  bool comes_second = false;  ///< after the part that it leaves out
  bool resumes = false;       ///< from the λ of the pass before, and not from zero
  Effect effect = Effect::pose;
};

}  // namespace hooke::detail
