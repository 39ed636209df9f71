#pragma once

#include "contact/particles.hpp"
#include "hooke/soft_loads.hpp"

namespace hooke::detail {

// Each throws std::out_of_range for a particle that does not exist, and std::invalid_argument.
void check_particle(std::uint32_t particle, const DeformableBody& body);
void check_soft_load(const SoftLoad& load, const DeformableBody& body);
void check_soft_kick(const SoftKick& kick, const DeformableBody& body);

/// Gives the particles its impulse over Substep::h, with the faces where they are now. In a frame's
/// last substep, the force on those that cannot move is added to `borne`, unless that is empty.
void apply_soft_load(const SoftLoad& load, Fix128 scale, const Particles& particles,
                     std::span<Vec3> borne, Substep& step);

void apply_soft_kick(const SoftKick& kick, const Particles& particles, Substep& step);

}  // namespace hooke::detail
