#pragma once

#include <boost/math/tools/toms748_solve.hpp>

#include "math/precise_boost.hpp"

namespace reference {

/// The upper end of a bracket, no wider than `width`, round a zero of `f`, whose sign differs at
/// `low` and at `high`.
template <class Real, class Function>
Real root_between(const Function& f, const Real& low, const Real& high, const Real& width) {
  if constexpr (std::is_same_v<Real, Precise>) {
    const auto in_boost = [&](const BoostReal<50>& x) { return to_boost(f(from_boost(x))); };
    return from_boost(root_between(in_boost, to_boost(low), to_boost(high), to_boost(width)));
  } else {
    const auto is_narrow = [&](const Real& a, const Real& b) { return b - a <= width; };
    boost::uintmax_t iterations = 200;
    return boost::math::tools::toms748_solve(f, low, high, is_narrow, iterations).second;
  }
}

}  // namespace reference
