#pragma once

#include <algorithm>
#include <limits>

namespace reference {

/// A threshold of contact's rules. One that `Real` cannot resolve beside 1 is raised to 16 of its
/// roundings: in float, none is under 2⁻¹⁹. In double and at 50 digits all are as written.
template <class Real>
Real threshold(double written) {
  constexpr int kDigits = std::min(std::numeric_limits<Real>::digits, 62);
  return Real(std::max(written, 32.0 / static_cast<double>(1LL << kDigits)));
}

/// ε, in metres.
template <class Real>
Real least_length() {
  return threshold<Real>(0x1p-40);
}

/// In m/s.
template <class Real>
Real least_speed() {
  return threshold<Real>(0x1p-30);
}

}  // namespace reference
