#pragma once

#include <functional>
#include <string>

#include "exact/statics/structure.hpp"

namespace reference::statics {

struct Equilibrium {
  Linearisation at;
  Values last_step;
  double reaction_change = 0;  ///< in that step
};

/// Moves a structure whose joints are closed to where its forces balance. @throws NoEquilibrium
Equilibrium find_equilibrium(Structure& structure, ConstrainedSolver& solver,
                             const std::function<void(const std::string&)>& progress);

}  // namespace reference::statics
