#include "formats/robot/robot.hpp"

#include "numbers/limits.hpp"

namespace validation::robot {

void refuse(const Source& where, std::string_view cause) {
  throw error_at(where.file, where.line, cause);
}

std::size_t Robot::add(Link link) {
  if (std::ssize(links) > kMostParts)
    refuse(link.source, "the model is " + limits::over(kMostParts, "links"));
  links.push_back(std::move(link));
  return links.size() - 1;
}

std::size_t Robot::add(Geom geom) {
  if (std::ssize(geoms) >= kMostParts)
    refuse(geom.source, "the model is " + limits::over(kMostParts, "shapes"));
  geoms.push_back(std::move(geom));
  return geoms.size() - 1;
}

std::size_t Robot::add(Link link, const std::vector<Joint>& joints) {
  for (const Joint& joint : joints) {
    link.joint = joint;
    if (&joint == &joints.back()) break;
    link.parent = add(Link{.name = joint.name + "_link",
                           .source = joint.source,
                           .parent = link.parent,
                           .pose = link.pose,
                           .joint = joint,
                           .inertia = {.centre = joint.anchor}});
    link.pose.setIdentity();
  }
  return add(std::move(link));
}

std::vector<Pose> Robot::poses() const {
  std::vector<Pose> all(links.size(), Pose::Identity());
  for (std::size_t i = 1; i < links.size(); ++i) {
    const Joint& joint = links[i].joint;
    const double travel = joint.start - joint.reference;
    all[i] = all[links[i].parent] * links[i].pose;
    if (joint.motion == Motion::slider) all[i].translate(travel * joint.axis);
    if (joint.motion != Motion::hinge || travel == 0) continue;
    all[i].translate(joint.anchor).rotate(Eigen::AngleAxisd(travel, joint.axis));
    all[i].translate(-joint.anchor);
  }
  return all;
}

std::vector<std::size_t> Robot::welds() const {
  std::vector<std::size_t> all(links.size());
  for (std::size_t i = 1; i < links.size(); ++i)
    all[i] = links[i].joint.motion == Motion::fixed ? all[links[i].parent] : i;
  return all;
}

}  // namespace validation::robot
