#pragma once

#include <optional>
#include <vector>

namespace reference {

enum class Regime { holding, low, high };

/// How one row takes part in a solve: it holds, with a force between two limits, or is at one of
/// them. As it is built, it takes no part.
template <class Real>
struct RowPlan {
  Regime regime = Regime::low;
  std::optional<Real> lo = Real(0);
  std::optional<Real> hi = Real(0);
  Real goal{};  ///< the error at which it aims, while joints are closed by halves

  static RowPlan equality() { return {Regime::holding, std::nullopt, std::nullopt}; }

  [[nodiscard]] bool holds() const { return regime == Regime::holding; }
  /// The force of a row that does not hold.
  [[nodiscard]] const Real& limit() const { return regime == Regime::low ? *lo : *hi; }
  [[nodiscard]] bool exerts() const { return holds() || limit() != 0; }
  [[nodiscard]] bool can_switch() const { return lo && hi ? *lo < *hi : lo || hi; }

  /// The regime of a force that may pass a limit by `leeway` and still hold.
  [[nodiscard]] Regime regime_of(const Real& force, const Real& leeway) const {
    if (lo && force < *lo - leeway) return Regime::low;
    return hi && force > *hi + leeway ? Regime::high : Regime::holding;
  }

  /// For a row at a limit: how far `residual`, which grows with the force, is on the right side.
  [[nodiscard]] Real margin(const Real& residual) const {
    return regime == Regime::low ? residual : -residual;
  }
};

template <class Real>
using Plan = std::vector<RowPlan<Real>>;

}  // namespace reference
