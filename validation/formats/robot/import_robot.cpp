#include "formats/robot/import_robot.hpp"

#include <fmt/format.h>

#include "formats/robot/robot.hpp"
#include "formats/robot/xml_file.hpp"
#include "numbers/limits.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

robot::Robot read_robot(const std::filesystem::path& file) {
  const robot::XmlFile xml(file);
  const std::string_view format = xml.root().name();
  if (format == "robot") return robot::read_urdf(xml);
  if (format != "mujoco") {
    xml.refuse(xml.root(), fmt::format("the outermost element is {}, where URDF has 'robot' and "
                                       "MJCF has 'mujoco'",
                                       in_quotes(format)));
  }
#ifdef HOOKE_HAS_MUJOCO
  return robot::read_mjcf(xml);
#else
  throw error_at(file.string(), 0,
                 "MJCF is read by MuJoCo, and this hooke was built without it: install "
                 "libmujoco-dev and build again, or import the robot's URDF file");
#endif
}

}  // namespace

Scene import_robot(const std::filesystem::path& file, const ImportOptions& options) {
  robot::Robot model = read_robot(file);
  robot::set_start(model, options);
  Scene scene = robot::scene_of(model, options.duration);
  if (std::ssize(scene.warnings) > limits::kOmissions) {
    throw error_at(file.string(), 0,
                   "what cannot be carried over is " + limits::over(limits::kOmissions, "entries"));
  }
  scene.name = file.stem().string();
  return scene;
}

}  // namespace validation
