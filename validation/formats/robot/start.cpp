// How a robot starts: what holds its base, where its joints stand, and whether it will move.

#include <fmt/format.h>

#include <algorithm>

#include "formats/robot/robot.hpp"
#include "scene/names.hpp"

namespace validation::robot {
namespace {

// For each link, the one on a free joint that it hangs from, or else 0.
std::vector<std::size_t> free_bases(const Robot& robot) {
  std::vector<std::size_t> all(robot.links.size());
  for (std::size_t i = 1; i < all.size(); ++i)
    all[i] = robot.links[i].joint.motion == Motion::free ? i : all[robot.links[i].parent];
  return all;
}

// A loose object beside a robot is no base, and stays free.
void fix_bases(Robot& robot) {
  const std::vector<std::size_t> bases = free_bases(robot);
  std::set<std::size_t> jointed;
  for (std::size_t i = 1; i < bases.size(); ++i) {
    if (bases[i] != i && robot.links[i].joint.motion != Motion::fixed) jointed.insert(bases[i]);
  }
  if (jointed.empty()) jointed.insert(bases.begin(), bases.end());
  for (const std::size_t base : jointed) robot.links[base].joint.motion = Motion::fixed;
}

void lay_floor(Robot& robot, double height) {
  const std::size_t floor = robot.add(Geom{.name = "floor",
                                           .source = robot.links[0].source,
                                           .pose = Pose(Eigen::Translation3d(0, 0, height)),
                                           .shape = Shape::plane,
                                           .friction = 1});
  for (std::size_t i = 0; i < floor; ++i) robot.pairs.insert({i, floor});
}

void check_joint_names(const Robot& robot, const std::map<std::string, double>& pose) {
  std::vector<std::string_view> known;
  for (const Link& link : robot.links) {
    if (link.joint.has_coordinate()) known.emplace_back(link.joint.name);
  }
  for (const auto& [name, value] : pose) {
    if (std::find(known.begin(), known.end(), name) != known.end()) continue;
    throw InputError(fmt::format("--pose: the model has no hinge or slider {}; {}", in_quotes(name),
                                 suggestion(name, known)));
  }
}

void place(Joint& joint, const std::map<std::string, double>& pose, Remarks& notes) {
  const auto given = pose.find(joint.name);
  const double wanted = given == pose.end() ? joint.reference : given->second;
  const auto [lower, upper] = joint.range.value_or(std::array{-HUGE_VAL, HUGE_VAL});
  joint.start = std::clamp(wanted, lower, upper);
  if (joint.start != wanted && given != pose.end()) {
    refuse(joint.source,
           fmt::format("--pose puts joint {} at {}, outside its limits of {:.10g} and "
                       "{:.10g}, which are in radians or metres",
                       in_quotes(joint.name), wanted, lower, upper));
  }
  if (joint.start == 0 && wanted == 0) return;
  notes.add(
      joint.source,
      fmt::format("the scene measures these joints from their start at {:.10g}{}", joint.start,
                  joint.start == wanted ? "" : ", the limit nearest to the model's pose"),
      joint.name);
}

// Whether weight or a spring overcomes any joint's friction. What falls freely has no weight.
bool is_off_balance(const Robot& robot, const std::vector<std::size_t>& bases) {
  const std::vector<Pose> poses = robot.poses();
  std::vector<Vec> forces(poses.size(), Vec::Zero());
  std::vector<Vec> torques = forces;  // about the origin
  for (std::size_t i = poses.size() - 1; i > 0; --i) {
    const Link& link = robot.links[i];
    const Joint& joint = link.joint;
    const Vec weight = ((bases[i] == 0 ? 1 : 0) - link.lift) * link.inertia.mass * robot.gravity;
    forces[i] += weight;
    torques[i] += (poses[i] * link.inertia.centre).cross(weight);
    forces[link.parent] += forces[i];
    torques[link.parent] += torques[i];
    if (joint.motion == Motion::fixed || joint.motion == Motion::free) continue;
    const Vec load = joint.motion == Motion::slider
                         ? forces[i]
                         : Vec(torques[i] - (poses[i] * joint.anchor).cross(forces[i]));
    const double net = joint.motion == Motion::ball
                           ? load.norm()
                           : load.dot(poses[i].linear() * joint.axis) -
                                 joint.stiffness * (joint.start - joint.rest);
    const bool is_stopped = joint.range && joint.start == (*joint.range)[net > 0 ? 1 : 0];
    // The scene's coordinates have ten decimals.
    if (!is_stopped && std::abs(net) > joint.friction + 1e-9 * forces[i].norm()) return true;
  }
  return false;
}

// A run in which no joint moves would pass at any step, and show nothing of an engine.
void note_stillness(Robot& robot) {
  const std::vector<std::size_t> bases = free_bases(robot);
  const bool is_free = *std::max_element(bases.begin(), bases.end()) != 0;
  if ((is_free && !robot.pairs.empty()) || is_off_balance(robot, bases)) return;
  robot.notes.add({.file = robot.links[0].source.file},
                  is_free ? "no joint will move, as the base is free and nothing holds it up; give "
                            "--fixed-base or --floor"
                          : "no joint will move, as the model starts in balance; give --pose "
                            "JOINT=VALUE, or tilt the scene's gravity");
}

}  // namespace

void set_start(Robot& robot, const ImportOptions& options) {
  if (options.fixed_base) fix_bases(robot);
  if (options.floor) lay_floor(robot, *options.floor);
  if (options.no_contact && !robot.geoms.empty()) {
    robot.left_out.add(robot.geoms[0].source, "all collision shapes, as --no-contact asks");
    robot.geoms.clear();
    robot.pairs.clear();
  }
  check_joint_names(robot, options.pose);
  for (Link& link : robot.links) {
    if (link.joint.has_coordinate()) place(link.joint, options.pose, robot.notes);
  }
  const std::vector<std::size_t> welds = robot.welds();
  std::erase_if(robot.pairs, [&](const std::array<std::size_t, 2>& pair) {
    return welds[robot.geoms[pair[0]].link] == welds[robot.geoms[pair[1]].link];
  });
  note_stillness(robot);
}

}  // namespace validation::robot
