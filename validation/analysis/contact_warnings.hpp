#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/folding.hpp"

namespace validation {

/// Follows the frames of a scene with [contact], and tells once of each thing that a user should
/// know. The scene must outlive it.
class ContactWatch {
 public:
  struct Warning {
    std::string text;
    bool spoils_the_run = true;  ///< the motion after it is not that of real bodies
  };

  explicit ContactWatch(const Scene& scene);

  /// Shapes that start overlapped, what the solver says may have passed through, and deformables
  /// that fold into themselves.
  std::vector<Warning> look_at(const Frame& frame);

 private:
  const Scene& scene_;
  std::vector<std::optional<FoldGauge>> folds_;  // empty once it has been told of
  bool has_passed_ = false;
};

}  // namespace validation
