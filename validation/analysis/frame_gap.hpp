#pragma once

#include <vector>

#include "analysis/comparison.hpp"

namespace validation {

/// Measures how far apart two frames of one scene are, whatever their times.
class FrameGap {
 public:
  /// The scene must outlive it.
  explicit FrameGap(const Scene& scene);

  /// Its time is that of `a`.
  [[nodiscard]] Gap between(const Frame& a, const Frame& b) const;

 private:
  const Scene& scene_;
  std::vector<Precise> radii_;
};

/// A NaN is worse than any number, and nothing is worse than it.
inline bool is_worse(const Precise& candidate, const Precise& worst) {
  return worst.is_finite() && !(candidate <= worst);
}

}  // namespace validation
