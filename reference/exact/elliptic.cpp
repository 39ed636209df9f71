#include "exact/elliptic.hpp"

#include <boost/math/special_functions/ellint_1.hpp>
#include <boost/math/special_functions/jacobi_elliptic.hpp>

#include "math/precise_boost.hpp"

namespace reference {

Jacobi jacobi(const Precise& u, const Precise& k) {
  BoostReal<50> cn;
  BoostReal<50> dn;
  Jacobi result;
  result.sn = from_boost(boost::math::jacobi_elliptic(to_boost(k), to_boost(u), &cn, &dn));
  result.cn = from_boost(cn);
  // Boost finds dn as a quotient that is 0/0 where cn vanishes.
  result.dn = sqrt((1 - k) * (1 + k) + k * k * result.cn * result.cn);
  return result;
}

Precise quarter_period(const Precise& k) { return from_boost(boost::math::ellint_1(to_boost(k))); }

}  // namespace reference
