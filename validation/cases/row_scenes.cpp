#include "cases/row_scenes.hpp"

namespace validation {

Scene slider(const Settings& settings, const Number& mass, const Number& offset,
             const Drive& drive) {
  Scene scene{.solver = settings};
  const std::size_t bob = scene.add({.name = "bob", .mass = mass, .position = {offset, 0, 0}});
  scene.rows.push_back({.name = "row", .body_b = bob, .axis = {1, 0, 0}, .drive = drive});
  return scene;
}

Drive motor(const Number& speed, const std::optional<Number>& force_limit) {
  Drive drive{.target = std::nullopt, .target_velocity = speed, .max_force = force_limit};
  if (force_limit) drive.min_force = -*force_limit;
  return drive;
}

Bound angle_rounding(const Run& run, std::size_t body) {
  return run.position_rounding().times(1 / turning_radius(run.scene->bodies[body]), "rad");
}

Bound spin_rounding(const Run& run, std::size_t body) {
  return run.constraint_velocity_rounding().times(1 / turning_radius(run.scene->bodies[body]),
                                                  "rad/s");
}

}  // namespace validation
