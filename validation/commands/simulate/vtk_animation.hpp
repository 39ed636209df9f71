#pragma once

#include <filesystem>

#include "commands/common/vtk_scene.hpp"
#include "output_series.hpp"

namespace validation {

/// A folder that ParaView opens as one animation: a `frame-N.vtu` for each frame, and
/// `animation.pvd`, which gives their times. The scene must outlive it. Everything throws
/// reports::OutputError.
class VtkAnimation {
 public:
  VtkAnimation(const Scene& scene, const std::filesystem::path& folder);

  void add(const Frame& frame);
  /// If there are any frames, puts them in place of an earlier run's. Until then those stay.
  void finish();

 private:
  VtkScene picture_;
  reports::OutputSeries files_;
  reports::OutputFile index_;
  bool has_frames_ = false;
};

}  // namespace validation
