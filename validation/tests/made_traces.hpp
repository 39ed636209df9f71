#pragma once

// Traces for testing the audit, made by formulas and integrators that share nothing with it.

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "formats/trace/signal.hpp"

namespace validation {

/// Noise of unit variance, the same with every standard library.
class Noise {
 public:
  explicit Noise(unsigned seed) : bits_(seed) {}

  double uniform() { return (static_cast<double>(bits_()) + 0.5) / 4294967296.0; }
  double operator()() {
    const double size = std::sqrt(-2 * std::log(uniform()));
    return size * std::cos(2 * M_PI * uniform());
  }

 private:
  std::mt19937 bits_;
};

inline std::vector<double> even_times(int count, double interval = 1.0 / 60) {
  std::vector<double> times(count);
  for (int i = 0; i < count; ++i) times[i] = i * interval;
  return times;
}

inline std::vector<double> uneven_times(int count, double mean_interval = 1.0 / 60) {
  Noise noise(7);
  std::vector<double> times(count);
  for (int i = 1; i < count; ++i) times[i] = times[i - 1] + mean_interval * (0.5 + noise.uniform());
  return times;
}

/// `t,x`, with `position` called once for each time, in order.
inline std::string csv_of(const std::vector<double>& times,
                          const std::function<double(double)>& position,
                          const std::string& format = "{}") {
  std::string text = "t,x\n";
  for (const double t : times)
    text += fmt::format("{},{}\n", t, fmt::format(fmt::runtime(format), position(t)));
  return text;
}

inline Signal signal_in(const std::string& csv) {
  return signal_of(parse_trace(csv, "made.csv"), 1, {});
}

/// The motion from rest at 1 towards 0.
inline double released(double omega, double zeta, double t) {
  const double decay = zeta * omega;
  if (zeta == 1) return (1 + omega * t) * std::exp(-omega * t);
  const double rate = omega * std::sqrt(std::abs(1 - zeta * zeta));
  if (zeta < 1)
    return std::exp(-decay * t) * (std::cos(rate * t) + decay / rate * std::sin(rate * t));
  return ((decay + rate) * std::exp((rate - decay) * t) -
          (decay - rate) * std::exp(-(rate + decay) * t)) /
         (2 * rate);
}

/// One kilogram under x″ = g − k x − c x′.
template <class Real = double>
struct SteppedSpring {
  std::string integrator;
  int substeps = 1;
  Real k = 100;
  Real c = 0;
  Real g = 0;
  Real x = static_cast<Real>(0.1);
  Real v = 0;
  double time = 0;
  std::optional<Real> kept_force;  ///< from the step before, for leapfrog

  double operator()(double until) {
    const auto h = static_cast<Real>((until - time) / substeps);
    for (int i = 0; i < substeps && until > time; ++i) step(h);
    time = until;
    return x;
  }

  [[nodiscard]] Real force(Real at, Real speed) const { return g - k * at - c * speed; }

  void backward(Real h) {
    v += h * (force(x, v) - h * k * v) / (1 + h * c + h * h * k);
    x += h * v;
  }

  void runge_kutta(Real h) {
    const Real a1 = force(x, v);
    const Real v2 = v + h / 2 * a1;
    const Real a2 = force(x + h / 2 * v, v2);
    const Real v3 = v + h / 2 * a2;
    const Real a3 = force(x + h / 2 * v2, v3);
    const Real v4 = v + h * a3;
    const Real a4 = force(x + h * v3, v4);
    x += h / 6 * (v + 2 * v2 + 2 * v3 + v4);
    v += h / 6 * (a1 + 2 * a2 + 2 * a3 + a4);
  }

  void step(Real h) {
    const Real x0 = x;
    const Real v0 = v;
    const Real a = force(x, v);
    if (integrator == "backward-euler") {
      backward(h);
    } else if (integrator == "symplectic-euler" || integrator == "implicit-damping") {
      v += integrator[0] == 's' ? h * a : h * a / (1 + h * c);
      x += h * v;
    } else if (integrator == "explicit-euler") {
      x += h * v;
      v += h * a;
    } else if (integrator == "trapezoid") {
      v += h * (a - h * k * v / 2) / (1 + h * c / 2 + h * h * k / 4);
      x += h * (v0 + v) / 2;
    } else if (integrator == "sdirk2") {
      const auto gamma = static_cast<Real>(1 - std::sqrt(0.5));
      backward(gamma * h);
      x = x0 + (1 - gamma) / gamma * (x - x0);
      v = v0 + (1 - gamma) / gamma * (v - v0);
      backward(gamma * h);
    } else if (integrator == "heun") {
      x += h * (v + h * a / 2);
      v += h / 2 * (a + force(x0 + h * v0, v0 + h * a));
    } else if (integrator == "verlet" || integrator == "leapfrog") {
      v += h / 2 * kept_force.value_or(a);
      x += h * v;
      if (integrator == "leapfrog") kept_force = force(x, v);
      v += h / 2 * force(x, v);
    } else if (integrator == "central-difference") {
      v += h / 2 * a;
      x += h * v;
      v += h / 2 * force(x, v) / (1 + h * c / 2);
    } else {
      runge_kutta(h);
    }
  }
};

}  // namespace validation
