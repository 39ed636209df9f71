// A scene's bodies for a robot's links. Each is at its link's centre of mass.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/robot/assembly.hpp"
#include "formats/robot/inertia.hpp"

namespace validation::robot {
namespace {

// The most mass, and the most of the least moment, among a link and those that hang from it.
struct Burden {
  double mass = 0;
  double moment = 0;
};

std::vector<Burden> burdens_of(const Robot& robot) {
  std::vector<Burden> all(robot.links.size());
  for (std::size_t i = all.size() - 1; i > 0; --i) {
    const Link& link = robot.links[i];
    const Vec moments = principal_moments(link.inertia.tensor);
    all[i].mass = std::max(all[i].mass, link.inertia.mass);
    all[i].moment = std::max(all[i].moment, moments[moments[0] > kNegligible * moments[2] ? 0 : 2]);
    if (link.joint.motion == Motion::free) continue;
    all[link.parent].mass = std::max(all[link.parent].mass, all[i].mass);
    all[link.parent].moment = std::max(all[link.parent].moment, all[i].moment);
  }
  return all;
}

// A power of ten, so that it is plain to see.
double negligible_beside(double value) {
  return std::pow(10, std::floor(std::log10(kNegligible * value)));
}

// A scene's body needs a mass, and one with no inertia would never turn.
bool make_up_what_lacks(Inertia& inertia, const Burden& burden) {
  constexpr double kRadius = 0.1;  // of gyration, where all the masses are points
  const double moment = burden.moment > 0 ? burden.moment : burden.mass * kRadius * kRadius;
  const Vec moments = principal_moments(inertia.tensor);
  const bool lacks_mass = inertia.mass == 0;
  const bool lacks_moment = moments[0] <= 1e-12 * moments[2];
  if (lacks_mass) inertia.mass = negligible_beside(burden.mass);
  if (lacks_moment) inertia.tensor += negligible_beside(moment) * Mat::Identity();
  return lacks_mass || lacks_moment;
}

void add_body(Assembly& assembly, std::size_t index, const Burden& burden) {
  Robot& robot = assembly.robot;
  const Link& link = robot.links[index];
  Inertia inertia = moved(assembly.poses[index], link.inertia);
  Body body{.name = assembly.names.of(link.name, "link", link.source), .source = link.source};
  if (assembly.welds[index] == 0) {
    body.kind = BodyKind::fixed;
    body.mass = amount(inertia.mass, link.source);
    body.position = coordinates(inertia.centre, link.source);
    body.orientation = orientation(assembly.poses[index].linear(), link.source);
  } else {
    if (make_up_what_lacks(inertia, burden)) {
      robot.notes.add(
          link.source,
          fmt::format("these links move but lack a mass or an inertia, and are given at "
                      "most {} of what they carry",
                      kNegligible),
          link.name);
    }
    Assembly::set_inertia(body, inertia, assembly.poses[index].linear());
    body.force = coordinates(-link.lift * link.inertia.mass * robot.gravity, link.source);
  }
  assembly.bodies[index] = assembly.scene.add(std::move(body));
  assembly.inertias.push_back(inertia);
}

}  // namespace

void add_bodies(Assembly& assembly) {
  Robot& robot = assembly.robot;
  const std::vector<Link>& links = robot.links;
  const std::vector<std::size_t>& welds = assembly.welds;
  const std::vector<Burden> burdens = burdens_of(robot);
  // By the first of some links that are fixed together: the one that its body is named for.
  std::map<std::size_t, std::size_t> hosts;
  for (std::size_t i = 1; i < links.size(); ++i) {
    if (!links[i].inertia.is_zero()) hosts.emplace(welds[i], i);
  }
  assembly.bodies.resize(links.size());
  assembly.bodies[0] = kWorld;
  const auto is_idle = [&](std::size_t i) { return welds[i] != 0 && burdens[welds[i]].mass == 0; };
  for (std::size_t i = 1; i < links.size(); ++i) {
    if (is_idle(i)) {
      robot.left_out.add(links[i].source, "these links and their joints, which move no mass",
                         links[i].name);
    } else if (welds[i] == 0 || !links[i].inertia.is_zero() || hosts.emplace(welds[i], i).second) {
      add_body(assembly, i, burdens[welds[i]]);
    }
  }
  for (std::size_t i = 1; i < links.size(); ++i) {
    if (assembly.bodies[i] || is_idle(i)) continue;
    assembly.bodies[i] = assembly.bodies[welds[i] == i ? hosts.at(i) : links[i].parent];
    robot.notes.add(links[i].source,
                    "these links have no mass, and are merged into those that they are fixed to",
                    links[i].name);
  }
  const std::vector<Body>& bodies = assembly.scene.bodies;
  if (std::none_of(bodies.begin(), bodies.end(), std::mem_fn(&Body::is_dynamic))) {
    refuse(links[0].source,
           "nothing in the model can move: every link is fixed in the world or has no mass");
  }
}

}  // namespace validation::robot
