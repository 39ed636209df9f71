#pragma once

// What prepare() works out for the springs that the kernels solve.

#include <span>

#include "arithmetic/lanes/stored.hpp"
#include "bodies/solver_body.hpp"
#include "hooke/spring_joint.hpp"
#include "springs/spring_pass.hpp"

namespace hooke::detail {

/// Whether an anchor can swing round its body.
bool swings(const SpringJoint& joint, std::span<const SolverBody> bodies);

/// From anchor a to anchor b, less what goes from centre to centre and the arms that swing.
Vec3 steady_offset(const SpringJoint& joint, std::span<const SolverBody> bodies);

/// In a pass, w Δλ = −(stretch · C + speed · u + memory · w λ).
struct PointGains {
  Scaled stretch;
  Scaled speed;
  Scaled elastic_memory;
  Scaled damper_memory;

  /// `elastic` and `damper` are the passes that solve each part, and may be the same one.
  PointGains(const SpringJoint& joint, Scaled w, Scaled h, SpringPass elastic, SpringPass damper);
};

/// What a PointSpring needs besides, where its two parts are solved apart.
template <std::size_t Axes>
struct SplitSpring {
  std::array<Coefficient, 2> memory_gains;  ///< elastic, then damper
  std::array<Coefficient, Axes> elastic_change;
};

/// A spring that does not swing. It has one axis if it has a rest length, else three. A net is
/// little else but these, so they are packed.
template <std::size_t Axes>
struct PointSpring {
  enum Gain : std::uint8_t { kStretchGain, kSpeedGain, kShareA, kShareB, kGainCount };
  static constexpr int kExponentBias = 1 << 15;

  std::array<std::uint32_t, 2> bodies;
  std::uint32_t spring;
  std::int32_t force_exponent;
  Fix128 rest_length;
  std::array<i64, kGainCount> gain_sizes;  ///< a share is that end's part of w
  /// The gains' biased exponents, 16 bits each; the mantissa of 1/(h w).
  std::array<i64, 2> scales;
  std::array<Coefficient, Axes> change;  ///< w λ, of the last pass with the damper in it

  PointSpring(std::uint32_t index, const SpringJoint& joint, std::span<const SolverBody> all,
              const PointGains& gains, Scaled h);

  [[nodiscard]] Fix128 force(const SplitSpring<Axes>* split) const;
};

/// A spring with a rest length, and an anchor that swings.
struct SwingingSpring {
  std::array<std::uint32_t, 2> bodies;
  std::uint32_t spring;
  Fix128 rest_length;
  Vec3 offset;
  /// A ScaledVec's mantissas and exponent; zero at an end that is part of the offset.
  std::array<std::array<i64, 4>, 2> anchors;
  std::array<Coefficient, 2> inverse_masses;
  Coefficient inverse_mass;  ///< their sum
  Coefficient stiffness_h;
  Coefficient damping_h;
  Coefficient softening;  ///< h² k Σ |r|/I_min, over the ends that turn
  Coefficient impulse;    ///< λ, of the last pass with the damper in it
  Coefficient elastic_impulse;

  SwingingSpring(std::uint32_t index, const SpringJoint& joint, std::span<const SolverBody> all,
                 Scaled h);
};

/// The force that World::spring_force() reports, from its components on b.
Fix128 reported_force(const std::array<Scaled, 1>& along_line);
Fix128 reported_force(const std::array<Scaled, 3>& along_axes);

}  // namespace hooke::detail
