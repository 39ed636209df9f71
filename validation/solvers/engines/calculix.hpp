#pragma once

// CalculiX's `ccx`, as a peer for the tests and the benchmarks. Its material is linear in Green's
// strain and its masses are consistent, so it is not a Solver of the same laws.

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace validation {

/// A scene's first deformable, from rest and undeformed, under gravity and its fixed pins.
/// Everything throws std::runtime_error if `ccx` fails.
class Calculix {
 public:
  using Displacement = Triple<double>;

  static bool is_installed();

  /// With C3D4 elements, or C3D10 if `is_quadratic`. Displacements are those of `particle`.
  Calculix(const Scene& scene, std::size_t particle, bool is_quadratic = false);

  /// By a linear step.
  [[nodiscard]] Displacement sag() const;
  /// In Hz, without the load.
  [[nodiscard]] std::vector<double> frequencies(int count) const;
  /// At the end of each of the scene's frames, by nonlinear dynamics with its substeps. The method
  /// is the trapezoidal rule, which is the most accurate of CalculiX's.
  [[nodiscard]] std::vector<Displacement> motion(const Settings& settings) const;

 private:
  /// Returns the file of printed results.
  [[nodiscard]] std::string run(const std::string& step) const;
  [[nodiscard]] std::vector<Displacement> displacements(const std::string& step, int stride) const;

  std::string model_;
  std::string weight_;
};

}  // namespace validation
