#pragma once

// Workloads as the harness's scenes, which the reference can take too.

#include <array>

#include "scene/scene.hpp"
#include "workload.hpp"

namespace bench {

validation::Scene to_scene(const Net& net);
/// With a hard distance row in place of each spring.
validation::Scene to_scene_of_rows(const Net& net);

/// A sheared, spinning block of rubber, with five tetrahedra to each cell of 0.1 m.
validation::Scene block_scene(const std::array<int, 3>& cells);

/// Its springs, rows and tetrahedra.
std::size_t constraint_count(const validation::Scene& scene);

}  // namespace bench
