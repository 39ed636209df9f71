#include "joints/spring_model.hpp"

namespace hooke {

using namespace detail;

ScaledCoefficients detail::combine(SpringModel model, Scaled h, Scaled k, Scaled c) {
  const Scaled one_if_active = k.is_zero() && c.is_zero() ? Scaled() : kOne;
  switch (model) {
    case SpringModel::VelocityBased:
      return {k / h, c, one_if_active, true};
    case SpringModel::AccelerationBased:
      return {k * h, c * h, one_if_active, true};
    case SpringModel::ForceBased:
      return {k * h, c * h, (k * h + c) * h, false};
    case SpringModel::Disabled:
      break;
  }
  return {};
}

SpringCoefficients combine_coefficients(SpringModel model, Fix128 h, Fix128 k, Fix128 c) {
  const ScaledCoefficients scaled = combine(model, Scaled(h), Scaled(k), Scaled(c));
  return {scaled.stiffness.to_fix(), scaled.damping.to_fix(), scaled.gamma.to_fix(),
          scaled.keep_inv_lhs};
}

}  // namespace hooke
