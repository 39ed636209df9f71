#include "exact/oscillator.hpp"

#include <stdexcept>
#include <utility>

#include "math/precise_boost.hpp"
#include "math/vector.hpp"

// Relative to the anchor, y'' + 2γ y' + ω² y = a. The state (y, y') then evolves by a function φ of
// the system's matrix, whose eigenvalues are the roots r of r² + 2γ r + ω² = 0. For the true motion
// φ(r) = exp(r t); for n steps of backward Euler, φ(r) = (1 − r h)⁻ⁿ. All else is the same.

namespace reference {
namespace {

// The formulas subtract nearly equal numbers close to critical damping and for small ω and γ.
// They lose at most 120 digits, because what is smaller than kNegligible is taken as 0.
using Wide = BoostReal<200>;
Wide wide(const Precise& x) { return to_boost<200>(x); }
constexpr double kNegligible = 1e-60;

struct Polar {
  Wide modulus;
  Wide argument;
};

/// φ(r) = exp(r t)
struct TrueFlow {
  Wide time;

  [[nodiscard]] Wide at(const Wide& r) const { return exp(r * time); }
  [[nodiscard]] Polar at(const Wide& real, const Wide& imaginary) const {
    return {at(real), imaginary * time};
  }
  [[nodiscard]] Wide slope_at(const Wide& r) const { return time * at(r); }
  /// ½ φ''(0): how far a free body falls under unit acceleration.
  [[nodiscard]] Wide fall() const { return time * time / 2; }
};

/// φ(r) = (1 − r h)⁻ⁿ
struct BackwardEulerFlow {
  Wide h;
  Wide steps;
  Wide time = steps * h;

  [[nodiscard]] Wide at(const Wide& r) const { return exp(-steps * log(1 - r * h)); }
  [[nodiscard]] Polar at(const Wide& real, const Wide& imaginary) const {
    const Wide x = 1 - real * h;
    const Wide y = imaginary * h;
    return {exp(-steps * log(x * x + y * y) / 2), steps * atan(y / x)};
  }
  [[nodiscard]] Wide slope_at(const Wide& r) const { return time * at(r) / (1 - r * h); }
  [[nodiscard]] Wide fall() const { return time * (time + h) / 2; }
};

/// The motion from y = 0, after a unit velocity or under a unit acceleration.
struct Response {
  Wide position;  ///< after a unit velocity; also the velocity under a unit acceleration
  Wide velocity;  ///< after a unit velocity
  Wide fall;      ///< the position under a unit acceleration
};

/// ω = 0: the roots are 0 and −2γ.
template <class Flow>
Response respond_without_spring(const Flow& flow, const Wide& gamma) {
  if (gamma * flow.time < kNegligible) return {flow.time, 1, flow.fall()};
  const Wide velocity = flow.at(-2 * gamma);
  const Wide position = (1 - velocity) / (2 * gamma);
  return {position, velocity, (flow.time - position) / (2 * gamma)};
}

/// The position is φ's divided difference over the two roots, and the velocity that of r φ(r).
/// `discriminant` is γ² − ω².
template <class Flow>
Response respond(const Flow& flow, const Wide& gamma, const Wide& omega_squared,
                 const Wide& discriminant) {
  // A unit acceleration moves it by at least half of this, which spares an exponential.
  const Wide least_fall = square(flow.time) / (1 + gamma * flow.time);
  Response response;
  if (omega_squared * least_fall < 100 * kNegligible) {
    response = respond_without_spring(flow, gamma);
    if (omega_squared * response.fall < kNegligible) return response;
  }

  const Wide s = sqrt(abs(discriminant));
  if (discriminant < 0) {
    const Polar phi = flow.at(-gamma, s);
    response.position = phi.modulus * sin(phi.argument) / s;
    response.velocity = phi.modulus * cos(phi.argument) - gamma * response.position;
  } else {
    const Wide fast = -gamma - s;
    const Wide slow = omega_squared / fast;
    const Wide at_fast = flow.at(fast);
    response.position = s == 0 ? flow.slope_at(slow) : (flow.at(slow) - at_fast) / (2 * s);
    response.velocity = at_fast + slow * response.position;
  }
  response.fall = (1 - response.velocity - 2 * gamma * response.position) / omega_squared;
  return response;
}

/// An oscillator on its way, seen from its anchor.
class Swing {
 public:
  explicit Swing(const Oscillator& given)
      : given_(given),
        y_(wide(given.position) - wide(given.anchor)),
        v_(wide(given.velocity) - wide(given.anchor_velocity)) {
    if (!(given.mass > 0 && given.stiffness >= 0 && given.damping >= 0))
      throw std::invalid_argument("an oscillator needs mass > 0, stiffness ≥ 0 and damping ≥ 0");
  }

  template <class Flow>
  [[nodiscard]] Response response_to(const Flow& flow) const {
    const Wide m = wide(given_.mass);
    const Wide k = wide(given_.stiffness);
    const Wide c = wide(given_.damping);
    return respond(flow, c / (2 * m), k / m, (c * c - 4 * m * k) / square(2 * m));
  }

  /// Moves on by the flow that has this response, to `time`.
  OscillatorState advance(const Response& unit, const Wide& time) {
    const Wide k = wide(given_.stiffness);
    const Wide anchor_velocity = wide(given_.anchor_velocity);
    const Wide pull = (wide(given_.force) - k * y_) / wide(given_.mass);
    y_ = y_ + v_ * unit.position + pull * unit.fall;
    v_ = v_ * unit.velocity + pull * unit.position;
    return {.position = from_boost(wide(given_.anchor) + anchor_velocity * time + y_),
            .velocity = from_boost(anchor_velocity + v_),
            .spring_force = from_boost(k * y_ + wide(given_.damping) * v_)};
  }

 private:
  Oscillator given_;
  Wide y_;
  Wide v_;
};

template <class Flow>
OscillatorState evolve(const Oscillator& oscillator, const Flow& flow) {
  Swing swing(oscillator);
  return swing.advance(swing.response_to(flow), flow.time);
}

}  // namespace

struct OscillatorFrames::Walk {
  Swing swing;
  Precise dt;
  std::int64_t frame = 0;
  std::int64_t stride = 0;
  Response unit{};  ///< over that many frames
};

OscillatorFrames::OscillatorFrames(const Oscillator& oscillator, const Precise& dt)
    : walk_(std::make_unique<Walk>(Walk{Swing(oscillator), dt})) {}
OscillatorFrames::~OscillatorFrames() = default;

OscillatorState OscillatorFrames::at(std::int64_t frame) {
  Walk& walk = *walk_;
  const std::int64_t stride = frame - std::exchange(walk.frame, frame);
  if (std::exchange(walk.stride, stride) != stride)
    walk.unit = walk.swing.response_to(TrueFlow{stride * wide(walk.dt)});
  return walk.swing.advance(walk.unit, frame * wide(walk.dt));
}

OscillatorState exact_motion(const Oscillator& oscillator, const Precise& time) {
  if (!(time >= 0)) throw std::invalid_argument("an oscillator's time must not be negative");
  return evolve(oscillator, TrueFlow{wide(time)});
}

OscillatorState backward_euler_motion(const Oscillator& oscillator, const Precise& h,
                                      std::int64_t steps) {
  if (!(h > 0) || steps < 0) throw std::invalid_argument("backward Euler needs h > 0, steps ≥ 0");
  return evolve(oscillator, BackwardEulerFlow{wide(h), Wide(steps)});
}

}  // namespace reference
