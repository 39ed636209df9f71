#pragma once

#include "contact/particles.hpp"
#include "hooke/collider.hpp"

namespace hooke::detail {

/// Pushes each particle out of the collider, with Coulomb friction. In a frame's last substep it
/// returns the collider's force on them, else zero.
Vec3 collide(const Collider& collider, const Particles& particles, Substep& step);

}  // namespace hooke::detail
