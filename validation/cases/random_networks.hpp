#pragma once

// Seeded networks of springs, in which kinetic energy is at first all the energy there is.

#include "cases/dice.hpp"
#include "cases/study.hpp"

namespace validation {

/// A connected network of 3 to 8 particles, with every spring at its rest length. Stiffnesses are
/// from 1e4 to 1e10 N/m, and half of the springs have dampers, of up to 1e6 N·s/m.
Scene random_network(Dice& dice, bool has_lengths, Method method);

/// The checks `length-zero` and `with-lengths`: no such network gains kinetic energy.
void no_network_gains(Study& study, Method method);

}  // namespace validation
