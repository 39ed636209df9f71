#pragma once

// ODE's calls in doubles, for the adapter here and for the one in bench/engines.

#include <ode/ode.h>

#include <memory>

namespace validation::ode {

using World = std::unique_ptr<dxWorld, decltype(&dWorldDestroy)>;

inline dReal real(double value) { return static_cast<dReal>(value); }

/// Calls one of ODE's functions of an object and three coordinates.
template <class Id>
void call(void (*function)(Id, dReal, dReal, dReal), Id id, const auto& v) {
  function(id, real(v[0]), real(v[1]), real(v[2]));
}

/// Makes ODE ready for this thread, and says whether it could.
inline bool initialise() {
  static const bool is_ready = dInitODE2(0) != 0;
  return is_ready && dAllocateODEDataForThread(dAllocateFlagBasicData) != 0;
}

void set_mass(dBodyID body, double mass, const auto& moments) {
  dMass whole;
  dMassSetParameters(&whole, real(mass), 0, 0, 0, real(moments[0]), real(moments[1]),
                     real(moments[2]), 0, 0, 0);
  dBodySetMass(body, &whole);
}

/// A soft joint is a spring: ERP = h k / (h k + c) and CFM = 1 / (h k + c). `set` is the joint's
/// function for its parameters.
inline void make_spring(void (*set)(dJointID, int, dReal), dJointID joint, double h,
                        double stiffness, double damping) {
  const double hk = h * stiffness;
  set(joint, dParamERP, real(hk / (hk + damping)));
  set(joint, dParamCFM, real(1 / (hk + damping)));
}

}  // namespace validation::ode
