#pragma once

#include "arithmetic/scaled.hpp"
#include "hooke/spring_model.hpp"

namespace hooke::detail {

/// SpringCoefficients before they are rounded to Q64.64.
struct ScaledCoefficients {
  Scaled stiffness;
  Scaled damping;
  Scaled gamma;
  bool keep_inv_lhs = false;
};

ScaledCoefficients combine(SpringModel model, Scaled h, Scaled k, Scaled c);

}  // namespace hooke::detail
