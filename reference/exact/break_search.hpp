#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "exact/root.hpp"
#include "exact/solution.hpp"
#include "laws/spring_link.hpp"

namespace reference {

template <class Real>
struct Break {
  std::size_t spring;
  Real delay;  ///< from the start of the step
};

/// Finds the first break within one step of an integration. The step must be so short that no
/// spring's length turns twice in it.
template <class Real>
class BreakSearch {
 public:
  /// `move_to` puts the springs' bodies where they are some time into the step. `blur` is the
  /// uncertainty of a length.
  BreakSearch(const std::vector<SpringLink<Real>>& springs,
              std::function<void(const Real&)> move_to, const Real& blur)
      : springs_(springs), move_to_(std::move(move_to)), blur_(blur) {}

  /// Throws NoExactSolution if a spring's force peaks too close to its break force to decide.
  [[nodiscard]] std::optional<Break<Real>> first_within(const Real& h) const {
    const std::vector<Gauge> start = gauges_at(0);
    const std::vector<Gauge> end = gauges_at(h);
    std::optional<Break<Real>> first;
    for (std::size_t i = 0; i < springs_.size(); ++i) {
      if (!springs_[i].can_break()) continue;
      const std::optional<Real> delay = delay_of(i, start[i], end[i], h);
      if (delay && (!first || *delay < first->delay)) first = {i, *delay};
    }
    return first;
  }

 private:
  struct Gauge {
    Real overload{};
    Real opening{};  ///< d·u, which changes sign where the length turns
    Real slope{};    ///< k |u|, which bounds the overload's rate
  };

  [[nodiscard]] Gauge gauge(const SpringLink<Real>& spring) const {
    if (!spring.can_break()) return {};
    const Span<Real> span = spring.span();
    return {spring.overload(), dot(span.separation(), span.velocity()),
            spring.given.stiffness * norm(span.velocity())};
  }

  [[nodiscard]] std::vector<Gauge> gauges_at(const Real& delay) const {
    move_to_(delay);
    std::vector<Gauge> result;
    for (const SpringLink<Real>& spring : springs_) result.push_back(gauge(spring));
    return result;
  }

  [[nodiscard]] Gauge gauge_at(std::size_t spring, const Real& delay) const {
    move_to_(delay);
    return gauge(springs_[spring]);
  }

  /// Where a reading, whose sign differs at 0 and at `end`, is zero.
  [[nodiscard]] Real root(std::size_t spring, Real Gauge::*reading, const Real& end) const {
    const auto read = [&](const Real& delay) { return gauge_at(spring, delay).*reading; };
    const Real width = 16 * std::numeric_limits<Real>::epsilon() * end;
    return root_between(read, Real(0), end, width);
  }

  [[nodiscard]] std::optional<Real> delay_of(std::size_t spring, const Gauge& start,
                                             const Gauge& end, const Real& h) const {
    const Real margin = springs_[spring].given.stiffness * blur_;
    if (start.overload > margin) return Real(0);

    std::optional<Real> overloaded;
    if (end.overload > margin) overloaded = h;
    const Real bound = std::max(start.overload, end.overload) + h * (start.slope + end.slope);
    if (start.opening * end.opening < 0 && bound > 0) {
      const Real turn = root(spring, &Gauge::opening, h);
      const Real peak = gauge_at(spring, turn).overload;
      if (peak > margin) overloaded = turn;
      if (!overloaded && peak >= -margin) throw grazing(spring);
    }
    if (!overloaded) return std::nullopt;
    return start.overload >= 0 ? Real(0) : root(spring, &Gauge::overload, *overloaded);
  }

  static NoExactSolution grazing(std::size_t spring) {
    return {NoExactSolution::Reason::not_smooth,
            "spring " + std::to_string(spring) +
                " peaks so close to its break force that rounding decides whether it breaks"};
  }

  const std::vector<SpringLink<Real>>& springs_;
  std::function<void(const Real&)> move_to_;
  Real blur_;
};

}  // namespace reference
