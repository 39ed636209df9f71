#pragma once

// Euler's equations for a body that turns.

#include "bodies/solver_body.hpp"

namespace hooke::detail {

/// h I⁻¹ (T + (I ω) × ω), in world space, for the h that the body was made with.
Vec3 free_spin_gain(const BodyDetail& body, Scaled h);

/// Advances ω alone by the gyroscopic term, to second order and keeping the kinetic energy.
void tumble(BodyDetail& body, Scaled duration);

}  // namespace hooke::detail
