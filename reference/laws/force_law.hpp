#pragma once

// The force law, at the poses and velocities with which a model starts. `Real` is float, double or
// Precise. Both functions throw std::invalid_argument if the model is malformed.

#include <vector>

#include "laws/curve.hpp"
#include "model/model.hpp"

namespace reference {

template <class Real>
struct Loads {
  std::vector<Wrench<Real>> bodies;  ///< a force if it is dynamic, a torque if it also has inertia
  std::vector<std::vector<Vector<Real>>> particles;  ///< [deformable][particle]
};

/// What springs, clamps, dampers and tetrahedra exert. Gravity and constant loads are left out.
template <class Real>
Loads<Real> internal_loads(const Model<Real>& model);

/// The energy stored in springs, clamps and tetrahedra. Without dampers and tangent force factors,
/// the loads are minus its gradient.
template <class Real>
Real potential_energy(const Model<Real>& model);

}  // namespace reference
