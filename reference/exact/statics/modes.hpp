#pragma once

#include <functional>
#include <string>

#include "exact/statics/structure.hpp"

namespace reference::statics {

struct Eigenpairs {
  Values values;
  Columns vectors;
};

/// The lowest of K x = λ M x, among the motions that the holding rows allow.
Eigenpairs lowest_modes(Structure& structure, const Linearisation& at, ConstrainedSolver& solver,
                        Index count, const std::function<void(const std::string&)>& progress);

}  // namespace reference::statics
