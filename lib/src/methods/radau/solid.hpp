#pragma once

#include <vector>

#include "methods/radau/tableau.hpp"
#include "methods/radau/tetrahedron.hpp"

namespace hooke::detail::radau {

/// A deformable body in an island.
struct Solid {
  struct Cell {
    std::array<std::uint32_t, 4> members;
    RestTetrahedron rest;
  };

  /// A pin on a body that is not dynamic.
  struct Mount {
    std::size_t pin = 0;
    std::uint32_t member = 0;
  };

  std::size_t deformable = 0;
  Moduli moduli;
  int length_exponent = 0;             ///< of its rest shape
  std::vector<std::uint32_t> members;  ///< by particle
  std::vector<Cell> cells;
  std::vector<Mount> mounts;
  std::vector<std::array<Scaled, kMostStages>> load_scales;
  /// By particle: a bound on its tetrahedra's stiffness at rest.
  std::vector<Scaled> stiffness;
};

}  // namespace hooke::detail::radau
