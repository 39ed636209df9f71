#pragma once

// What the families `continuum` and `contact` share.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "cases/suite.hpp"

namespace validation {

using Matrix = std::array<Vector, 3>;  ///< by rows

inline Matrix diagonal(const Number& x, const Number& y, const Number& z) {
  return {{{x, 0, 0}, {0, y, 0}, {0, 0, z}}};
}

/// A box called `block`, with a density of 1000 kg/m³ and E = 1e5 Pa, so that √(E/ρ) is 10 m/s.
Deformable soft_block(const Vector& size, const std::array<int, 3>& cells,
                      const Number& poisson_ratio);

/// A level plane, solid below that height.
Collider floor_at(const Number& height);

/// The damping factor that is critical, or a little under, for a mode of `omega` rad/s.
Number settling_factor(const Number& omega, const Number& dt);

/// Runs a scene with many tetrahedra and substeps, keeping every `stride`-th frame and the last;
/// with no stride, the first and the last. Its oracle is `double` unless 50 digits are very quick.
Run run_soft(Study& study, const Scene& scene, std::optional<std::int64_t> stride = {});

/// The same in the solver under test alone, where a comparison of rounding would mean nothing.
Run run_soft_alone(Study& study, const Scene& scene, std::int64_t stride);

/// @throws Unsupported for a solver such as `float`, whose rounding is as large as a small strain.
inline void require_small_strains(const Study& study) {
  if (study.solver().arithmetic.relative > 1e-10)
    throw Unsupported("the strains here are too small for this solver's precision");
}

/// The mean displacement of the first deformable's particles whose rest y is `height`.
PreciseVector layer_displacement(const Run& run, const Frame& frame, const Number& height);

/// The share of the answer within which the finest level must come.
Bound target(const Number& percent, Kind kind = Kind::model);

/// A figure from one run, as a share of the right answer.
struct MeshEstimate {
  Precise step;  ///< the size of a cell, or the substep
  Precise ratio;
  Bound rounding;  ///< of the ratio
};

struct Refinement {
  Claim claim;
  std::vector<MeshEstimate> estimates;  ///< coarsest first
  Precise order;
  std::string reason;  ///< why the order is that
  /// Where the error is a sum of terms of like sign, and none leads on every level: the order of
  /// the highest. `order` is then that of the lowest.
  std::optional<Precise> highest_order;
};

/// `NAME-mesh-order`, between each level and the next, and `NAME` against the target at the finest
/// level.
void converges_in_mesh(Study& study, const Refinement& refinement, const Bound& goal);

/// `NAME-substep-order`, from the changes between runs of one mesh whose substeps halve.
void converges_in_substep(Study& study, const Refinement& refinement);

}  // namespace validation
