#pragma once

// A trajectory's frames and warnings on disk, to the bit. The format lasts for one run of faults.

#include <filesystem>

#include "solvers/trajectory.hpp"

namespace validation {

/// The file appears whole, even if several threads write it. @throws std::runtime_error
void save_trajectory(const Trajectory& trajectory, const std::filesystem::path& file);

/// @throws std::runtime_error
Trajectory load_trajectory(const Scene& scene, const std::filesystem::path& file);

}  // namespace validation
