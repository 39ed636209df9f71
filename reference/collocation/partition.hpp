#pragma once

// Cuts a model into islands, each a model of its own.

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <vector>

#include "collocation/membership.hpp"
#include "laws/world.hpp"

namespace reference {

template <class Real>
class Partition {
 public:
  /// The first island has no dynamic body: it holds all the others, and what joins only those.
  static std::vector<IslandModel<Real>> of(const Model<Real>& model) {
    Partition partition(model);
    return std::move(partition.islands_);
  }

 private:
  using Renumbering = std::map<std::size_t, std::size_t>;

  explicit Partition(const Model<Real>& model) : model_(model), leaders_(model.bodies.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    if (!model.deformables.empty()) add_stand_ins(model);
    for (const auto& spring : model.springs) join(spring.body_a, spring.body_b);
    for (const auto& joint : model.row_joints) join(joint.body_a, joint.body_b);
    for (const auto& joint : model_.joints) join(joint.body_a, joint.body_b);
    deal_bodies();
    deal(&Model<Real>::springs, &Membership::springs);
    deal(&Model<Real>::row_joints, &Membership::row_joints);
    deal(&Model<Real>::joints, &Membership::joints);
    deal(&Model<Real>::kicks);
    deal(&Model<Real>::loads);
    deal_deformables();
    for (IslandModel<Real>& island : islands_) {
      take_curves(island.model);
      for (std::size_t& i : island.members.bodies)
        i = i < model.bodies.size() ? i : Membership::kStandIn;
      for (std::size_t& i : island.members.joints)
        i = i < model.joints.size() ? i : Membership::kStandIn;
    }
  }

  /// The bodies and joints that Meshes expects, and the kicks on those bodies.
  void add_stand_ins(const Model<Real>& model) {
    const World<Real> world(model);
    std::vector<std::vector<std::size_t>> bodies;
    for (const SoftBody<Real>& mesh : world.soft_bodies) {
      const std::size_t first = leaders_.size();
      bodies.emplace_back();
      for (const Node<Real>& node : mesh.nodes) {
        bodies.back().push_back(leaders_.size());
        if (node.pinned) continue;
        leaders_.push_back(first);
        model_.bodies.push_back({.mass = node.mass,
                                 .position = node.position,
                                 .velocity = node.velocity,
                                 .damping_factor = mesh.damping_factor});
      }
      first_particles_.push_back(leaders_.size() > first ? first : Membership::kStandIn);
    }
    for (const PinLink<Real>& pin : world.pins) {
      for (std::size_t k = 0; pin.is_on_dynamic_body() && k < pin.size(); ++k) {
        model_.joints.push_back({.body_a = *pin.given.body,
                                 .body_b = bodies[pin.given.deformable][pin.given.particles[k]],
                                 .anchor_a = pin.anchor(k),
                                 .kind = JointKind::ball});
      }
    }
    for (const SoftKick<Real>& kick : model.soft_kicks) {
      for (const auto& [particle, share] : kick.shares) {
        if (!world.soft_bodies[kick.deformable].nodes[particle].pinned)
          model_.kicks.push_back(
              {bodies[kick.deformable][particle], kick.substep, kick.time, share * kick.impulse});
      }
    }
  }

  void deal_deformables() {
    std::vector<std::array<std::size_t, 2>> places;  // each one's island, and its index there
    for (std::size_t i = 0; i < model_.deformables.size(); ++i) {
      const std::size_t home =
          first_particles_[i] == Membership::kStandIn ? 0 : homes_[first_particles_[i]];
      places.push_back({home, islands_[home].model.deformables.size()});
      islands_[home].model.deformables.push_back(std::move(model_.deformables[i]));
      islands_[home].members.deformables.push_back(i);
    }
    for (std::size_t i = 0; i < model_.pins.size(); ++i) {
      const auto [home, place] = places[model_.pins[i].deformable];
      Pin<Real>& pin = islands_[home].model.pins.emplace_back(model_.pins[i]);
      pin.deformable = place;
      if (pin.body) pin.body = place_in(home, *pin.body);
      islands_[home].members.pins.push_back(i);
    }
    for (const SoftLoad<Real>& load : model_.soft_loads) {
      const auto [home, place] = places[load.deformable];
      islands_[home].model.soft_loads.emplace_back(load).deformable = place;
    }
  }

  [[nodiscard]] bool is_dynamic(std::size_t body) const {
    return model_.bodies[body].kind == BodyKind::dynamic;
  }

  std::size_t leader_of(std::size_t body) {
    while (leaders_[body] != body) body = leaders_[body] = leaders_[leaders_[body]];
    return body;
  }

  void join(std::size_t a, std::size_t b) {
    if (!is_dynamic(a) || !is_dynamic(b)) return;
    a = leader_of(a);
    b = leader_of(b);
    leaders_[std::max(a, b)] = std::min(a, b);
  }

  void deal_bodies() {
    std::size_t count = 1;
    for (std::size_t i = 0; i < leaders_.size(); ++i)
      homes_.push_back(!is_dynamic(i) ? 0 : leader_of(i) == i ? count++ : homes_[leader_of(i)]);
    islands_.resize(count, {.model = {.settings = model_.settings}});
    places_.resize(count);
    for (std::size_t i = 0; i < homes_.size(); ++i) {
      place_in(homes_[i], i);
      islands_[homes_[i]].members.dynamic += is_dynamic(i);
    }
  }

  /// A body's index in an island, to which it is added if need be.
  std::size_t place_in(std::size_t island, std::size_t body) {
    const auto [entry, is_new] = places_[island].emplace(body, places_[island].size());
    if (is_new) {
      islands_[island].members.bodies.push_back(body);
      islands_[island].model.bodies.push_back(model_.bodies[body]);
    }
    return entry->second;
  }

  /// What joins two bodies.
  template <class Part>
  void deal(std::vector<Part> Model<Real>::*list, std::vector<std::size_t> Membership::*indices) {
    for (std::size_t i = 0; i < (model_.*list).size(); ++i) {
      Part part = (model_.*list)[i];
      const std::size_t home = std::max(homes_[part.body_a], homes_[part.body_b]);
      part.body_a = place_in(home, part.body_a);
      part.body_b = place_in(home, part.body_b);
      (islands_[home].model.*list).push_back(std::move(part));
      (islands_[home].members.*indices).push_back(i);
    }
  }

  /// What acts on one.
  template <class Part>
  void deal(std::vector<Part> Model<Real>::*list) {
    for (Part part : model_.*list) {
      const std::size_t home = homes_[part.body];
      part.body = place_in(home, part.body);
      if (home > 0) (islands_[home].model.*list).push_back(std::move(part));
    }
  }

  void take_curves(Model<Real>& own) const {
    Renumbering taken;
    const auto take = [&](auto& parts) {
      for (auto& part : parts) {
        if (!part.curve) continue;
        const auto [entry, is_new] = taken.emplace(*part.curve, taken.size());
        if (is_new) own.curves.push_back(model_.curves[*part.curve]);
        part.curve = entry->second;
      }
    };
    take(own.bodies);
    take(own.joints);
    take(own.loads);
    take(own.soft_loads);
    take(own.pins);
  }

  Model<Real> model_;                         ///< with the stand-ins
  std::vector<std::size_t> first_particles_;  ///< each deformable's first stand-in, if it has one
  std::vector<std::size_t> leaders_;          ///< each body's parent, in a forest of the islands
  std::vector<std::size_t> homes_;            ///< each body's island
  std::vector<IslandModel<Real>> islands_;
  std::vector<Renumbering> places_;  ///< of each island's bodies
};

}  // namespace reference
