#pragma once

#include "solvers/trajectory.hpp"

namespace validation {

/// While it lives no scene has an exact solution, as one that is too long or too stiff has none.
class WithoutExact {
 public:
  WithoutExact() {
    recorder = [](const Solver& solver, const Scene& scene, std::int64_t stride) {
      if (!solver.has_substeps()) throw Unsupported("no exact solution is available");
      return record_afresh(solver, scene, stride);
    };
  }
  WithoutExact(const WithoutExact&) = delete;
  WithoutExact& operator=(const WithoutExact&) = delete;
  ~WithoutExact() { recorder = &record_afresh; }
};

}  // namespace validation
