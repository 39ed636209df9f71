#pragma once

#include <memory>
#include <string>
#include <vector>

#include "scene/scene.hpp"
#include "solvers/frame.hpp"

namespace validation {

/// How far two shapes are in each other.
struct PairOverlap {
  reference::Part a;
  reference::Part b;
  double depth = 0;
  double size = 0;   ///< the pair's, as docs/reference/contact-method.md defines it
  double slack = 0;  ///< of the depth: what its measuring rounds, and what the geometry leaves open
};

/// Measures the overlaps in the frames of a scene with [contact], from their poses alone, by the
/// reference's geometry. The scene must outlive it.
class OverlapGauge {
 public:
  explicit OverlapGauge(const Scene& scene);
  ~OverlapGauge();

  /// By pair. One that lies deep inside a deformable has no contacts: see deep_overlaps().
  [[nodiscard]] std::vector<PairOverlap> in(const Frame& frame) const;

 private:
  struct Geometry;
  std::unique_ptr<const Geometry> geometry_;
};

/// `body 'a' and collider 2`.
std::string pair_label(const Scene& scene, const reference::Part& a, const reference::Part& b);

/// The deepest overlap in a frame, if it is over `least`, in words:
/// `body 'a' and body 'b' overlap by 0.01 m, and so do 2 other pairs by less`. Else empty.
std::string overlaps_in_words(const Scene& scene, const Frame& frame, double least);

}  // namespace validation
