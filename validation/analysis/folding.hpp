#pragma once

#include <array>
#include <span>
#include <vector>

#include "scene/scene.hpp"
#include "solvers/frame.hpp"

namespace validation {

/// Tells when a deformable's surface crosses itself, which no contact prevents.
class FoldGauge {
 public:
  explicit FoldGauge(const Mesh& mesh) : faces_(surface_of(mesh)) {}

  /// Whether an edge of the surface passes through a face that it shares no particle with. Faces
  /// that only touch do not count.
  [[nodiscard]] bool is_folded(std::span<const ParticleState> state) const;

 private:
  std::vector<Triangle> faces_;
};

}  // namespace validation
