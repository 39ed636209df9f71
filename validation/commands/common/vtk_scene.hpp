#pragma once

#include <vector>

#include "analysis/strain.hpp"
#include "commands/common/vtk_shapes.hpp"
#include "commands/common/vtu_file.hpp"

namespace validation {

/// Draws a scene's frames. The points are the particles, and then the bodies but `world`. With
/// `draws_contact`, those of the rigid shapes and of the contacts follow. The scene must outlive
/// it.
class VtkScene {
 public:
  struct Extras {
    std::vector<VtuFile::Field> on_points;
    /// For each deformable, as many for each tetrahedron, whose mean it shows. If this is empty,
    /// each has the one that its corners give.
    std::vector<std::vector<Deformation>> deformations;
  };

  explicit VtkScene(const Scene& scene, bool draws_contact = false);

  /// @throws reports::OutputError
  void write(reports::OutputFile file, const Frame& frame, const Extras& extras) const;

 private:
  const Scene& scene_;
  std::vector<StrainGauge> gauges_;
  bool draws_contact_;
  std::vector<DrawnShape> shapes_;
  VtuFile grid_;
  VtuFile::Field parts_{"part"};
};

}  // namespace validation
