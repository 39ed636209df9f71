#pragma once

#include "contact/particles.hpp"
#include "hooke/mat3.hpp"
#include "soft/element.hpp"

namespace hooke::detail {

/// One tetrahedron's material damping under the methods of order 1, as
/// docs/reference/soft-bodies.md gives it.
class Damper {
 public:
  /// Each corner takes the impulse size · along[corner].
  struct Impulses {
    Scaled size;
    std::array<Vec3, 4> along;
  };

  Damper(std::uint32_t index, const Tetrahedron& corners, std::span<const Vec3> rest_positions,
         std::span<const Scaled> inverse_masses, const DeformableConfig& config, Scaled h);

  [[nodiscard]] Impulses impulses(const Particles& particles, Substep& step) const;
  void solve(const Particles& particles, Substep& step) const;

 private:
  /// The gradient, over the rest shape, of positions or of velocities.
  [[nodiscard]] Mat3 gradient(std::span<const Vec3> field) const;

  Tetrahedron corners_;
  std::uint32_t index_;
  Scaled scale_;    // a power of two
  Mat3 gradients_;  // g₁, g₂ and g₃ over it, which leaves them of order one
  Scaled lambda_over_mu_;
  Scaled gain_;        // −h β μ V scale
  Scaled resistance_;  // h β V (2μ + 3λ) Σ w_a |g_a|²
};

}  // namespace hooke::detail
