#include "scene.hpp"

#include <algorithm>

#include "busy_world.hpp"

namespace determinism {

using namespace hooke;

namespace {

// One of everything, acting on each other.
Scene busy_scene(const std::string& name, Method method) {
  return {name, 40, [method] { return tests::busy_world(method); }};
}

std::string name_of(const Part& part) {
  constexpr std::array kKinds{"collider ", "body ", "deformable "};
  return kKinds.at(static_cast<std::size_t>(part.kind)) + std::to_string(part.index);
}

}  // namespace

std::string step_and_report(World& world, TimeStep dt, std::span<const Kick> kicks,
                            std::span<const SoftKick> soft_kicks) {
  const StepReport& report = world.step(dt, kicks, soft_kicks);
  std::string text = "events";
  for (const std::uint32_t count : report.events) text += " " + std::to_string(count);
  if (!report.halvings.empty()) text += "; halvings";
  for (const std::uint32_t count : report.halvings) text += " " + std::to_string(count);
  if (report.closed) {
    text += "; joint " + std::to_string(report.closed->joint) + " was open by " +
            report.closed->gap.to_string() + " in row " + std::to_string(report.closed->row);
  }
  if (report.parted) {
    text += "; " + name_of(report.parted->a) + " and " + name_of(report.parted->b) +
            " were parted by " + report.parted->depth.to_string();
  }
  if (report.passed) {
    text += "; " + name_of(report.passed->part) + " may have passed";
    if (report.passed->other) text += " through " + name_of(*report.passed->other);
  }
  for (const SpringBreak& broken : report.breaks) {
    text += "; spring " + std::to_string(broken.spring) + " broke in substep " +
            std::to_string(broken.substep) + " at " + broken.time.to_string();
  }
  return text;
}

std::vector<Scene> all_scenes() {
  return {numbers_scene(),
          net_scene("net-xpbd", Method::xpbd),
          net_scene("net-symmetric", Method::symmetric),
          net_scene("net-explicit", Method::explicit_forces),
          net_scene("net-sdirk2", Method::sdirk2),
          net_scene("net-rk4", Method::rk4),
          machines_scene(),
          mechanisms_scene("mechanisms-xpbd", Method::xpbd),
          mechanisms_scene("mechanisms-symmetric", Method::symmetric),
          mechanisms_scene("mechanisms-explicit", Method::explicit_forces),
          mechanisms_scene("mechanisms-sdirk2", Method::sdirk2),
          mechanisms_scene("mechanisms-rk4", Method::rk4),
          mechanisms_scene("mechanisms-radau-1", Method::radau, 1),
          mechanisms_scene("mechanisms-radau-2", Method::radau, 2),
          mechanisms_scene("mechanisms-radau-3", Method::radau, 3),
          soft_scene(),
          soft_alone_scene(),
          bars_scene("bars-xpbd", Method::xpbd),
          bars_scene("bars-explicit", Method::explicit_forces),
          bars_scene("bars-radau", Method::radau),
          busy_scene("busy-xpbd", Method::xpbd),
          busy_scene("busy-symmetric", Method::symmetric),
          busy_scene("busy-explicit", Method::explicit_forces),
          busy_scene("busy-radau", Method::radau),
          pile_scene("pile-xpbd", Method::xpbd),
          pile_scene("pile-radau", Method::radau),
          soft_pile_scene("soft-pile-xpbd", Method::xpbd),
          soft_pile_scene("soft-pile-radau", Method::radau),
          large_scene(),
          overflow_scene(),
          chaos_scene()};
}

Divergence divergence(const Scene& scene) {
  World world = scene.build();
  World twin = world;
  RigidBody moved = twin.bodies().back();
  moved.position.x += Fix128::epsilon();
  twin.set_body(twin.bodies().size() - 1, moved);

  Divergence found;
  for (int frame = 1; frame <= scene.frames; ++frame) {
    scene.advance(world, frame);
    scene.advance(twin, frame);
    for (std::size_t i = 0; i < world.bodies().size(); ++i)
      found.largest =
          std::max(found.largest, length(world.body(i).position - twin.body(i).position));
    if (found.frame == 0 && found.largest >= 1) found.frame = frame;
  }
  return found;
}

}  // namespace determinism
