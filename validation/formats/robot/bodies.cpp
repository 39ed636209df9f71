// A scene's bodies for a robot's links. Each is at its link's centre of mass.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/robot/assembly.hpp"
#include "formats/robot/inertia.hpp"

namespace validation::robot {
namespace {

// So that what was made up is plain to see.
double power_of_ten_under(double value) { return std::pow(10, std::floor(std::log10(value))); }

bool lacks_a_moment(const Inertia& inertia) {
  const Vec moments = principal_moments(inertia.tensor);
  return moments[0] <= 1e-12 * moments[2];
}

class BodyAdder {
 public:
  explicit BodyAdder(Assembly& assembly) : assembly_(assembly) {
    for (std::size_t i = 0; i < links_.size(); ++i)
      inertias_[i] = moved(assembly.poses[i], links_[i].inertia);
  }

  void add_all() {
    weigh_burdens();
    choose_hosts();
    assembly_.bodies.resize(links_.size());
    assembly_.bodies[0] = kWorld;
    for (std::size_t i = 1; i < links_.size(); ++i) {
      if (hosts_[i] == i) add_body(i);
    }
    for (std::size_t i = 1; i < links_.size(); ++i) {
      if (hosts_[i]) assembly_.bodies[i] = assembly_.bodies[*hosts_[i]];
    }
  }

 private:
  // The most mass, and the most of the least moment, among a link and those that hang from it.
  struct Burden {
    double mass = 0;
    double moment = 0;
  };

  void weigh_burdens() {
    const auto include = [](Burden& burden, const Burden& more) {
      burden = {std::max(burden.mass, more.mass), std::max(burden.moment, more.moment)};
    };
    for (std::size_t i = links_.size() - 1; i > 0; --i) {
      const auto& [mass, centre, tensor] = links_[i].inertia;
      constexpr double kLeastArm = 0.1;  // m, for a point mass
      const double arm = std::max(kLeastArm, (centre - links_[i].joint.anchor).norm());
      include(burdens_[i], {mass, lacks_a_moment(inertias_[i]) ? mass * arm * arm
                                                               : principal_moments(tensor)[0]});
      if (links_[i].joint.motion != Motion::free) include(burdens_[links_[i].parent], burdens_[i]);
    }
  }

  // A link with no inertia is merged into one that it is fixed to, if there is one.
  void choose_hosts() {
    std::map<std::size_t, std::size_t> first_with_inertia;  // by weld
    for (std::size_t i = 1; i < links_.size(); ++i) {
      if (!inertias_[i].is_zero()) first_with_inertia.emplace(welds_[i], i);
    }
    hosts_[0] = 0;
    for (std::size_t i = 1; i < links_.size(); ++i) {
      const Link& link = links_[i];
      if (welds_[i] != 0 && burdens_[welds_[i]].mass == 0) {
        robot_.left_out.add(link.source, "these links and their joints, which move no mass",
                            link.name);
      } else if (welds_[i] == 0 || !inertias_[i].is_zero()) {
        hosts_[i] = i;
      } else {
        hosts_[i] =
            welds_[i] == i ? first_with_inertia.emplace(i, i).first->second : hosts_[link.parent];
        if (hosts_[i] == i) continue;
        robot_.notes.add(
            link.source,
            "these links have no mass, and are merged into those that they are fixed to",
            link.name);
      }
    }
  }

  // A scene's body needs a mass, and one with no inertia would never turn.
  void make_up_what_lacks(std::size_t index) {
    Inertia& inertia = inertias_[index];
    const Burden& burden = burdens_[welds_[index]];
    if (inertia.mass > 0 && !lacks_a_moment(inertia)) return;
    if (inertia.mass == 0) inertia.mass = power_of_ten_under(kNegligible * burden.mass);
    if (lacks_a_moment(inertia))
      inertia.tensor += power_of_ten_under(kNegligible * burden.moment) * Mat::Identity();
    robot_.notes.add(links_[index].source,
                     "these links move but lack a mass or an inertia, and are given at most a "
                     "millionth of what they carry; an iterative solver may do badly on them",
                     links_[index].name);
  }

  void add_body(std::size_t index) {
    const Link& link = links_[index];
    const Inertia& inertia = inertias_[index];
    const Mat axes = assembly_.poses[index].linear();
    Body body{.name = assembly_.names.of(link.name, "link", link.source), .source = link.source};
    if (welds_[index] == 0) {
      body.kind = BodyKind::fixed;
      body.mass = amount(inertia.mass, link.source);
      body.position = coordinates(inertia.centre, link.source);
      body.orientation = orientation(axes, link.source);
    } else {
      make_up_what_lacks(index);
      Assembly::set_inertia(body, inertia, axes);
      body.force = coordinates(-link.lift * link.inertia.mass * robot_.gravity, link.source);
    }
    assembly_.bodies[index] = assembly_.scene.add(std::move(body));
    assembly_.inertias.push_back(inertia);
  }

  Assembly& assembly_;
  Robot& robot_ = assembly_.robot;
  const std::vector<Link>& links_ = robot_.links;
  const std::vector<std::size_t>& welds_ = assembly_.welds;
  std::vector<Inertia> inertias_ = decltype(inertias_)(links_.size());  // in the world
  std::vector<Burden> burdens_ = decltype(burdens_)(links_.size());
  // The link whose body each one is, or is merged into. One that moves no mass has none.
  std::vector<std::optional<std::size_t>> hosts_ = decltype(hosts_)(links_.size());
};

}  // namespace

void add_bodies(Assembly& assembly) {
  BodyAdder(assembly).add_all();
  const std::vector<Body>& bodies = assembly.scene.bodies;
  if (std::none_of(bodies.begin(), bodies.end(), std::mem_fn(&Body::is_dynamic))) {
    refuse(assembly.robot.links[0].source,
           "nothing in the model can move: every link is fixed in the world or has no mass");
  }
}

}  // namespace validation::robot
