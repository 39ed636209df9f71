// What a spring costs under each method.

#include <fmt/format.h>

#include "families.hpp"
#include "scene/names.hpp"
#include "scenes.hpp"
#include "solvers/fixed_world.hpp"
#include "table.hpp"
#include "timing.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

using validation::Method;

std::string method_benchmark_name(std::string_view method, bool off_centre) {
  return fmt::format("methods/{}/{}", method, off_centre ? "off-centre" : "points");
}

}  // namespace

void register_methods() {
  for (const bool off_centre : {false, true}) {
    const Net net = make_net({.side = side_for(1000), .off_centre = off_centre});
    for (const std::string_view name : names_of(Method())) {
      const Method method = validation::parse_method(name);
      register_frames({method_benchmark_name(name, off_centre), net.constraints()}, [net, method] {
        validation::Scene scene = to_scene(net);
        scene.solver.method = method;
        return stepper_of(validation::build_world(scene).world);
      });
    }
  }
}

void summarise_methods(const Recorder& recorder) {
  Table table("Methods", {"method", "between points, ns", "off-centre, ns"});
  for (const std::string_view name : names_of(Method())) {
    const auto points = recorder.figure(method_benchmark_name(name, false));
    const auto off_centre = recorder.figure(method_benchmark_name(name, true));
    if (points || off_centre)
      table.print({fmt::format("`{}`", name), nanoseconds(points), nanoseconds(off_centre)});
  }
}

}  // namespace bench
