#pragma once

// What the cases of joints and of the method radau share.

#include <string_view>

#include "cases/study.hpp"
#include "solvers/exact.hpp"

namespace validation {

// Rational unit quaternions, so that a scene's anchors and axes meet exactly, and none of them
// lies along an axis of the world.
inline const Rotation<Number> kPostTurn{"0.4", "0.2", "-0.4", "0.8"};
inline const Rotation<Number> kPartTurn{"0.2", "0.4", "0.4", "0.8"};

/// From the frame of a part that is turned by kPartTurn to the world, and from there to a post's.
inline Vector in_world(const Vector& in_part) { return rotate(kPartTurn, in_part); }
inline Vector in_post(const Vector& v) { return rotate(inverse(kPostTurn), v); }

/// Adds a joint whose anchors and axes are given in the world. An axis that its kind does not use
/// is left out.
void add_joint(Scene& scene, Joint joint);

inline Curve sine_curve(const Number& frequency) { return {.sine = Sine{frequency}}; }

/// Adds a curve, under a name of its own, and returns its index.
std::size_t add_curve(Scene& scene, Curve curve);

/// A body `part` on a joint `joint` from a body `post`, at the origin. All is given along the
/// part's own axes at the start, and the joint's anchors from the origin.
struct Mount {
  Body part{.mass = 2, .inertia = Vector{"0.5", "0.5", "0.5"}};
  Joint joint;
  Vector gravity;
  Vector post_spin;  ///< with any, the post is kinematic

  static constexpr std::size_t kPart = 2;
  [[nodiscard]] Scene scene(const Settings& settings) const;
};

/// What a named joint exerts on its body b, in each frame.
std::vector<PreciseVector> reaction_forces(const Run& run, const std::string& joint);
std::vector<PreciseVector> reaction_torques(const Run& run, const std::string& joint);

/// Between the two runs' forces on that mass.
inline Bound force_rounding(const Study::Pair& pair, const Precise& mass) {
  return pair.subject.force_rounding(mass) +
         Bound{.value = pair.oracle.force_rounding(mass).value, .basis = "the same for the oracle"};
}

/// The widest that a ball joint's or a hinge's anchors are apart, after the start.
Precise widest_opening(const Run& run);

/// A file of examples/mechanisms.
Scene mechanism(std::string_view name);

/// A run that is too long for its oracle, which follows only its first `frames`; under `--thorough`
/// five times as many.
Run long_run(Study& study, const Scene& scene, std::int64_t frames, std::int64_t stride = 1);

/// The exact solution. @throws Unsupported unless Hooke's own scheme is under test.
Run exact_run(const Study& study, const Scene& scene, std::int64_t stride = 1,
              Digits digits = Digits::twelve);

/// What the run's method leaves of smooth motion whose fastest rate is `omega`, in a quantity of
/// this size.
Bound truncation(const Run& run, const Precise& omega, const Precise& size, std::string unit);

}  // namespace validation
