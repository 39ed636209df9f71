// A scene's shapes for a robot's. A scene's body has one shape, at its centre of mass and along its
// principal axes. A link with any others is cut into pieces that are welded together.

#include <algorithm>

#include "formats/robot/assembly.hpp"
#include "formats/robot/inertia.hpp"

namespace validation::robot {
namespace {

class ShapeAdder {
 public:
  explicit ShapeAdder(Assembly& assembly) : assembly_(assembly) {
    for (const auto& [a, b] : robot_.pairs) {
      if (body_of(a) && body_of(b)) touching_.insert({a, b});
    }
  }

  void add_all() {
    std::map<std::size_t, std::vector<std::size_t>> by_body;
    for (std::size_t i = 0; i < robot_.geoms.size(); ++i) {
      if (body_of(i) && scene_.bodies[*body_of(i)].is_dynamic()) {
        by_body[*body_of(i)].push_back(i);
      } else if (touching_.contains(i)) {
        add_collider(i);
      } else {
        leave_out(i, "static or massless shapes that nothing can touch");
      }
    }
    for (const auto& [body, geoms] : by_body) add_to(body, geoms);
    if (!carriers_.empty()) write_rules();
  }

 private:
  struct Carrier {
    std::string name;
    std::size_t body = kWorld;  // as every collider's is
  };

  [[nodiscard]] std::optional<std::size_t> body_of(std::size_t geom) const {
    return assembly_.bodies[robot_.geoms[geom].link];
  }
  [[nodiscard]] Pose pose_of(std::size_t geom) const {
    return assembly_.poses[robot_.geoms[geom].link] * robot_.geoms[geom].pose;
  }

  void leave_out(std::size_t geom, const std::string& what) {
    const Geom& given = robot_.geoms[geom];
    robot_.left_out.add(given.source, what,
                        given.name.empty() ? robot_.links[given.link].name : given.name);
  }

  std::string name_for(const Geom& geom) {
    const std::string& link = robot_.links[geom.link].name;
    return assembly_.names.made_from(geom.name.empty() || geom.name == link ? link + "_shape"
                                                                            : geom.name);
  }

  void add_collider(std::size_t index) {
    const Geom& geom = robot_.geoms[index];
    Collider collider{.name = name_for(geom),
                      .shape = geom.shape,
                      .position = coordinates(pose_of(index).translation(), geom.source),
                      .orientation = orientation(pose_of(index).linear(), geom.source),
                      .normal = {0, 0, geom.shape == Shape::plane ? 1 : 0},
                      .radius = coordinate(geom.radius, geom.source),
                      .size = coordinates(geom.size, geom.source),
                      .length = coordinate(geom.length, geom.source),
                      .source = geom.source};
    if (geom.friction) collider.friction = amount(*geom.friction, geom.source);
    carriers_[index] = {collider.name};
    scene_.colliders.push_back(std::move(collider));
  }

  void put_on(std::size_t index, std::size_t geom_index, const Inertia& inertia) {
    const Geom& geom = robot_.geoms[geom_index];
    Body& body = scene_.bodies[index];
    const Number radius = coordinate(geom.radius, geom.source);
    if (geom.shape == Shape::sphere) {
      body.radius = radius;
    } else {
      Assembly::set_inertia(body, inertia, pose_of(geom_index).linear());
    }
    if (geom.shape == Shape::box) body.box = coordinates(geom.size, geom.source);
    if (geom.shape == Shape::capsule) body.capsule = {radius, coordinate(geom.length, geom.source)};
    if (geom.friction) body.friction = amount(*geom.friction, geom.source);
    carriers_[geom_index] = {body.name, index};
  }

  [[nodiscard]] bool fits(std::size_t geom, const Inertia& inertia) const {
    return (pose_of(geom).translation() - inertia.centre).norm() < 1e-10 &&
           (robot_.geoms[geom].shape == Shape::sphere ||
            are_principal_axes(inertia.tensor, pose_of(geom).linear()));
  }

  // Pieces make work for every solver, so a shape gets one only if something can touch it.
  void add_to(std::size_t body, std::vector<std::size_t> geoms) {
    const Inertia& inertia = assembly_.inertias[body];
    const auto can_be_touched = [&](std::size_t geom) { return touching_.contains(geom); };
    auto kept = std::stable_partition(geoms.begin(), geoms.end(), can_be_touched);
    if (kept == geoms.begin()) {
      const auto centred = std::find_if(geoms.begin(), geoms.end(),
                                        [&](std::size_t geom) { return fits(geom, inertia); });
      if (centred != geoms.end()) std::iter_swap(kept++, centred);
    }
    std::for_each(kept, geoms.end(), [&](std::size_t geom) {
      leave_out(geom, "shapes that nothing can touch, and that would need bodies of their own");
    });
    geoms.erase(kept, geoms.end());
    if (geoms.size() == 1 && fits(geoms[0], inertia)) return put_on(body, geoms[0], inertia);
    if (!geoms.empty()) cut(body, geoms);
  }

  void cut(std::size_t body, const std::vector<std::size_t>& geoms) {
    std::vector<Vec> points(geoms.size());
    std::transform(geoms.begin(), geoms.end(), points.begin(),
                   [&](std::size_t geom) -> Vec { return pose_of(geom).translation(); });
    const std::vector<Inertia> pieces = split(assembly_.inertias[body], points);
    const Body whole = scene_.bodies[body];
    const Mat axes = assembly_.poses[robot_.geoms[geoms[0]].link].linear();
    Assembly::set_inertia(scene_.bodies[body], pieces[0], axes);
    for (std::size_t i = 0; i + 1 < pieces.size(); ++i) {
      Body piece{.name = i < geoms.size()
                             ? name_for(robot_.geoms[geoms[i]])
                             : assembly_.names.made_from(whole.name + "_counterweight"),
                 .source = whole.source};
      Assembly::set_inertia(piece, pieces[i + 1], Mat::Identity());
      const std::size_t index = scene_.add(std::move(piece));
      if (i < geoms.size()) put_on(index, geoms[i], pieces[i + 1]);
      assembly_.add({.body_a = body, .body_b = index, .kind = JointKind::fixed},
                    pieces[i + 1].centre);
    }
    robot_.notes.add(whole.source,
                     "these links share their mass with bodies that are welded on to carry their "
                     "shapes, and keep their centres of mass and their inertias in all",
                     whole.name);
  }

  // In a scene every two shapes collide, unless they share a joint, are static, or are ignored.
  void write_rules() {
    std::set<std::pair<std::size_t, std::size_t>> jointed{{kWorld, kWorld}};
    for (const validation::Joint& joint : scene_.joints) {
      if (joint.body_a != kWorld && joint.body_b != kWorld)
        jointed.insert(std::minmax(joint.body_a, joint.body_b));
    }
    ContactRules& rules = scene_.contact.emplace();
    for (auto a = carriers_.begin(); a != carriers_.end(); ++a) {
      for (auto b = std::next(a); b != carriers_.end(); ++b) {
        const bool collide = robot_.pairs.contains({a->first, b->first});
        if (!jointed.contains(std::minmax(a->second.body, b->second.body))) {
          if (!collide) rules.ignore.push_back({a->second.name, b->second.name});
        } else if (collide) {
          leave_out(b->first, "collisions with a link that shares a joint");
        }
      }
    }
  }

  Assembly& assembly_;
  Robot& robot_ = assembly_.robot;
  Scene& scene_ = assembly_.scene;
  std::set<std::size_t> touching_;           // the geoms that are in a pair
  std::map<std::size_t, Carrier> carriers_;  // by geom
};

}  // namespace

void add_shapes(Assembly& assembly) { ShapeAdder(assembly).add_all(); }

}  // namespace validation::robot
