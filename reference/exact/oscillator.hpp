#pragma once

#include <cstdint>
#include <memory>

#include "math/precise.hpp"

namespace reference {

/// m x'' = force − k (x − a) − c (x' − a'), with an anchor at a = anchor + anchor_velocity t.
/// Any k ≥ 0 and c ≥ 0 will do.
struct Oscillator {
  Precise mass = 1;
  Precise stiffness;
  Precise damping;
  Precise position;  ///< at t = 0
  Precise velocity;  ///< at t = 0
  Precise force;     ///< constant: m g for gravity
  Precise anchor;    ///< where the spring is relaxed at t = 0
  Precise anchor_velocity;
};

struct OscillatorState {
  Precise position;
  Precise velocity;
  Precise spring_force;  ///< k (x − a) + c (x' − a'): tension is positive
};

/// The solution at `time`. Throws std::invalid_argument unless m > 0 and k, c, time ≥ 0.
OscillatorState exact_motion(const Oscillator& oscillator, const Precise& time);

/// The same at the ends of frames. Those that are evenly spaced take no exponential and no sine,
/// since each follows from the last by the same matrix, at far more than 50 digits.
class OscillatorFrames {
 public:
  OscillatorFrames(const Oscillator& oscillator, const Precise& dt);
  ~OscillatorFrames();

  /// `frame` must be later than the last that was asked for.
  OscillatorState at(std::int64_t frame);

 private:
  struct Walk;
  std::unique_ptr<Walk> walk_;
};

/// What `steps` steps of backward Euler, each of length h > 0, give in exact arithmetic.
OscillatorState backward_euler_motion(const Oscillator& oscillator, const Precise& h,
                                      std::int64_t steps);

}  // namespace reference
