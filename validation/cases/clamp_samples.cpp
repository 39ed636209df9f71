// Family `clamps`: the four samples in examples/.

#include "cases/clamp_checks.hpp"
#include "cases/families.hpp"
#include "cases/sample_texts.hpp"
#include "formats/toml/read_scene.hpp"

namespace validation {
namespace {

/// `omega` is that of the sample's fastest lightly damped motion, in rad/s.
SuiteCase sample(const std::string& name, const std::string& file, const char* text,
                 const Precise& omega) {
  const std::string path = "examples/" + file;
  return {name,
          "The sample " + path + " converges to the exact solver.",
          [=](Study& study) {
            converges_by_each_method(
                study,
                {.claim = {"trajectory", "The motion tends to the force law's, kicks and all."},
                 .scene = parse_scene(text, path),
                 .substeps = {2, 32, 64},
                 .omega = omega});
          },
          citation::kClampLaw,
          {promise::kClampSamples}};
}

}  // namespace

// The hanging boxes rock at √((m g r + κ)/I). The dampers of the other two leave only their sway.
Family clamp_sample_cases() {
  return {sample("hanging-box", "hanging_box.toml", kHangingBox, 5.5),
          sample("hanging-box-clamped", "hanging_box_clamped.toml", kHangingBoxClamped, 12.5),
          sample("standing-box", "standing_box.toml", kStandingBox, 4),
          sample("platform", "platform.toml", kPlatform, 4)};
}

}  // namespace validation
