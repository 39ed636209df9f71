#pragma once

// Between scenes and frames on one side and the reference's models and states on the other. `Real`
// is float, double or Precise.

#include "model/model.hpp"
#include "model/state.hpp"
#include "solvers/adapter.hpp"

namespace validation {

/// Each number is rounded once, from the scene's exact value.
/// @throws InputError for one that `Real` cannot hold.
template <class Real>
reference::Model<Real> to_model(const Scene& scene);

/// Without index, time and events.
template <class Real>
Frame to_frame(const reference::State<Real>& state, const std::vector<RowGroup>& groups);

}  // namespace validation
