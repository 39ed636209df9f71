#include "commands/simulate/vtk_animation.hpp"

#include <fmt/format.h>

namespace validation {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIndex = "animation.pvd";
constexpr std::string_view kPrefix = "frame-";
constexpr std::string_view kSuffix = ".vtu";
constexpr std::size_t kDigits = 6;

bool is_frame_name(std::string_view name) {
  return name.size() >= kPrefix.size() + kDigits + kSuffix.size() && name.starts_with(kPrefix) &&
         name.ends_with(kSuffix) &&
         name.find_first_not_of("0123456789", kPrefix.size()) == name.size() - kSuffix.size();
}

bool is_of_animation(std::string_view name) { return name == kIndex || is_frame_name(name); }

}  // namespace

VtkAnimation::VtkAnimation(const Scene& scene, const fs::path& folder)
    : picture_(scene, scene.contact.has_value()),
      files_(folder, is_of_animation),
      index_(files_.open(kIndex)) {
  index_.write(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n");
}

void VtkAnimation::add(const Frame& frame) {
  const std::string name = fmt::format("{}{:0{}}{}", kPrefix, frame.index, kDigits, kSuffix);
  picture_.write(files_.open(name), frame, {});
  index_.write(
      fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", frame.time.to_double(), name));
  has_frames_ = true;
}

void VtkAnimation::finish() {
  if (!has_frames_) return;
  index_.write("</Collection>\n</VTKFile>\n");
  index_.finish();
  files_.finish();
}

}  // namespace validation
