#pragma once

#include "math/precise.hpp"

namespace reference {

struct Jacobi {
  Precise sn;
  Precise cn;
  Precise dn;
};

/// Jacobi's elliptic functions of u, for a modulus 0 ≤ k ≤ 1.
Jacobi jacobi(const Precise& u, const Precise& k);

/// K(k), their quarter period, for 0 ≤ k < 1.
Precise quarter_period(const Precise& k);

}  // namespace reference
