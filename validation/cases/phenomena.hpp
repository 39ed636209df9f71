#pragma once

// Scenes of rigid contact whose motion is known. Nothing here depends on a method or a solver.

#include "cases/suite.hpp"

namespace validation {

/// How many times an error in a position, in a velocity and in a force may show in a figure.
struct Gain {
  Precise position;
  Precise velocity;
  Precise force;
};

inline const Gain kOfPosition{.position = 1};
inline const Gain kOfVelocity{.velocity = 1};

/// How the error of a method of order 1 depends on its substep.
struct SubstepError {
  Precise rate;  ///< the error is at most this times the substep
  std::string basis;
  /// Whether it also tends to a constant times the substep. That of an impact does not: it depends
  /// on where in a substep the impact falls.
  bool is_regular = true;
};

/// A figure of the motion, and what theory says of it.
struct Answer {
  Claim claim;
  std::function<Precise(const Run&)> measure;
  Precise value;
  std::string unit;
  Gain gain;
  std::optional<Precise> scale;       ///< of which an error is a share, if not of the value
  std::optional<SubstepError> error;  ///< none if no substep changes the figure
  std::optional<Bound> promised;      ///< in place of a share of the scale
  std::optional<Bound> theory;        ///< how well the value is known, unless exactly
};

struct Phenomenon {
  std::string name;
  std::string claim;
  Citation source;
  Promise kept;
  Scene scene;  ///< with the fewest substeps at which its errors are of order 1
  std::vector<Answer> answers;
  int finest = 0;  ///< the substeps that bring those errors within 0.1%
  /// Whether its contacts share so little that sweeps solve them to rounding.
  bool is_decoupled = false;
};

std::vector<Phenomenon> sliding_phenomena();
std::vector<Phenomenon> rolling_phenomena();
std::vector<Phenomenon> toppling_phenomena();
std::vector<Phenomenon> impact_phenomena();
std::vector<Phenomenon> shape_pair_phenomena();

/// A slope of 8 in 15, down along +x.
struct Slope {
  static inline const Rotation<Number> kTurn{4, 0, 0, -1};
  static inline const Number kSine = "8/17";
  static inline const Number kCosine = "15/17";
  static inline const Number kTangent = "8/15";
  static inline const Vector kDownhill{kCosine, -kSine, 0};

  /// A level scene of unturned bodies at rest, tilted about the origin.
  static Scene tilted(Scene scene);
};

/// How far from a threshold the scenes on each side of it are.
inline const Number kThresholdMargin = "0.001";

inline const BodyState& final_state(const Run& run, std::size_t body) {
  return run.frames.back().bodies[body];
}

inline PreciseVector displacement_of(const Run& run, std::size_t body) {
  return final_state(run, body).position - run.frames.front().bodies[body].position;
}

/// The furthest that a body gets from its start, in any frame.
Precise furthest_move(const Run& run, std::size_t body);

/// The final velocities of the bodies, from the first on, are these, to a share of `speed`.
Answer final_velocities(Claim claim, std::vector<Vector> velocities, const Precise& speed);

/// The error of Euler's method in a distance, where the speed changes by that much.
SubstepError one_substep_of_travel(const Precise& speed);

}  // namespace validation
