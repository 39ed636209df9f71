#pragma once

// What can be said of a scene's rows and joints without running it.

#include <string>
#include <vector>

#include "analysis/springs.hpp"

namespace validation {

/// A spring row, or a joint's spring drive, taken on its own at the start.
struct DriveFigures {
  std::string name;      ///< `row 'mount'`
  bool angular = false;  ///< then the effective mass is a moment, in kg·m²
  SpringFigures figures;
  bool is_row = false;    ///< else a joint's drive
  std::size_t index = 0;  ///< among the scene's rows, or its joints
};

/// Of every drive that is a spring and can move something.
std::vector<DriveFigures> drive_figures(const Scene& scene);

/// Of explicit models past their stability limit, rows that can move nothing, and all the
/// start_warnings().
std::vector<std::string> row_warnings(const Scene& scene);

/// Whether a row or a joint has a model whose meaning changes with the substep.
bool has_velocity_based_drive(const Scene& scene);

}  // namespace validation
