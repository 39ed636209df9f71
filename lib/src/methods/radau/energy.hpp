#pragma once

#include "methods/radau/island.hpp"
#include "methods/radau/surroundings.hpp"

namespace hooke::detail::radau {

/// Whether the solved stages make energy: over 2⁻¹⁰ of the kinetic and elastic energy at their
/// ends, beyond the work of gravity, loads, drives and moving bodies. The equations of a long
/// substep can have several roots, and such a one is no motion.
[[nodiscard]] bool makes_energy(Island& island, const Surroundings& world, const Tableau& tableau,
                                int length_exponent);

}  // namespace hooke::detail::radau
