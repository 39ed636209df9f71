#pragma once

// Cuts a model's rigid bodies into islands, each a model of its own.

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "model/failure.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace reference {

/// Where an island's parts are in the whole model.
struct Membership {
  std::vector<std::size_t> bodies;  ///< its dynamic ones first, then those that they are joined to
  std::size_t dynamic = 0;
  std::vector<std::size_t> springs;
  std::vector<std::size_t> row_joints;
  std::vector<std::size_t> joints;

  [[nodiscard]] Culprit in_whole(Culprit own) const {
    using Kind = Culprit::Kind;
    own.index = (own.kind == Kind::body     ? bodies
                 : own.kind == Kind::spring ? springs
                 : own.kind == Kind::row    ? row_joints
                                            : joints)[own.index];
    return own;
  }

  /// Copies an island's state into the whole one, whose lists have their full lengths.
  template <class Real>
  void put(const State<Real>& own, State<Real>& whole) const {
    const auto spread = [](const auto& from, const std::vector<std::size_t>& places, auto& to) {
      for (std::size_t i = 0; i < places.size(); ++i) to[places[i]] = from[i];
    };
    for (std::size_t i = 0; i < (dynamic > 0 ? dynamic : bodies.size()); ++i)
      whole.bodies[bodies[i]] = own.bodies[i];
    spread(own.springs, springs, whole.springs);
    spread(own.row_forces, row_joints, whole.row_forces);
    spread(own.row_angles, row_joints, whole.row_angles);
    spread(own.joints, joints, whole.joints);
  }

  /// The island's share of a whole state, without the rows' forces.
  template <class Real>
  [[nodiscard]] State<Real> share_of(const State<Real>& whole) const {
    State<Real> own{.frame = whole.frame};
    for (const std::size_t i : bodies) own.bodies.push_back(whole.bodies[i]);
    for (const std::size_t i : springs) own.springs.push_back(whole.springs[i]);
    for (const std::size_t i : row_joints) own.row_angles.push_back(whole.row_angles[i]);
    for (const std::size_t i : joints) own.joints.push_back(whole.joints[i]);
    return own;
  }
};

template <class Real>
struct IslandModel {
  Model<Real> model;
  Membership members;
};

/// A state with an entry for each rigid part of a model, for Membership::put to fill.
template <class Real, class Other>
State<Real> blank_state(const Model<Other>& model) {
  State<Real> state;
  state.bodies.resize(model.bodies.size());
  state.springs.resize(model.springs.size());
  state.row_forces.resize(model.row_joints.size());
  state.row_angles.resize(model.row_joints.size());
  state.joints.resize(model.joints.size());
  return state;
}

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
    for (const auto& spring : model.springs) join(spring.body_a, spring.body_b);
    for (const auto& joint : model.row_joints) join(joint.body_a, joint.body_b);
    for (const auto& joint : model.joints) join(joint.body_a, joint.body_b);
    deal_bodies();
    deal(&Model<Real>::springs, &Membership::springs);
    deal(&Model<Real>::row_joints, &Membership::row_joints);
    deal(&Model<Real>::joints, &Membership::joints);
    deal(&Model<Real>::kicks);
    deal(&Model<Real>::loads);
    for (IslandModel<Real>& island : islands_) take_curves(island.model);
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
  }

  const Model<Real>& model_;
  std::vector<std::size_t> leaders_;  ///< each body's parent, in a forest of the islands
  std::vector<std::size_t> homes_;    ///< each body's island
  std::vector<IslandModel<Real>> islands_;
  std::vector<Renumbering> places_;  ///< of each island's bodies
};

}  // namespace reference
