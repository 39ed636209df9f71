#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "model/failure.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace reference {

/// Where an island's parts are in the whole model.
struct Membership {
  /// A body or a joint that only stands for a particle or a pin.
  static constexpr std::size_t kStandIn = std::numeric_limits<std::size_t>::max();

  std::vector<std::size_t> bodies;  ///< its dynamic ones first, then those that they are joined to
  std::size_t dynamic = 0;
  std::vector<std::size_t> springs;
  std::vector<std::size_t> row_joints;
  std::vector<std::size_t> joints;
  std::vector<std::size_t> deformables;
  std::vector<std::size_t> pins;

  [[nodiscard]] bool is_mesh_alone() const { return dynamic > 0 && bodies.front() == kStandIn; }

  [[nodiscard]] Culprit in_whole(Culprit own) const {
    using Kind = Culprit::Kind;
    own.index = (own.kind == Kind::body     ? bodies
                 : own.kind == Kind::spring ? springs
                 : own.kind == Kind::row    ? row_joints
                 : own.kind == Kind::joint  ? joints
                                            : deformables)[own.index];
    return own.index == kStandIn ? Culprit{Kind::deformable, deformables.front()} : own;
  }

  /// Copies an island's state into the whole one, whose lists have their full lengths.
  template <class Real>
  void put(const State<Real>& own, State<Real>& whole) const {
    const auto spread = [](const auto& from, const std::vector<std::size_t>& places, auto& to) {
      for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] != kStandIn) to[places[i]] = from[i];
      }
    };
    for (std::size_t i = 0; i < (dynamic > 0 ? dynamic : bodies.size()); ++i) {
      if (bodies[i] != kStandIn) whole.bodies[bodies[i]] = own.bodies[i];
    }
    spread(own.springs, springs, whole.springs);
    spread(own.row_forces, row_joints, whole.row_forces);
    spread(own.row_angles, row_joints, whole.row_angles);
    spread(own.joints, joints, whole.joints);
    spread(own.particles, deformables, whole.particles);
    spread(own.pins, pins, whole.pins);
  }

  /// The island's share of a whole state, without forces, and with its stand-ins blank.
  template <class Real>
  [[nodiscard]] State<Real> share_of(const State<Real>& whole) const {
    const auto gather = [](const auto& from, const std::vector<std::size_t>& places, auto& to) {
      to.resize(places.size());
      for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] != kStandIn) to[i] = from[places[i]];
      }
    };
    State<Real> own{.frame = whole.frame};
    gather(whole.bodies, bodies, own.bodies);
    gather(whole.springs, springs, own.springs);
    gather(whole.row_angles, row_joints, own.row_angles);
    gather(whole.joints, joints, own.joints);
    gather(whole.particles, deformables, own.particles);
    return own;
  }
};

template <class Real>
struct IslandModel {
  Model<Real> model;
  Membership members;
};

/// A state with an entry for each part of a model, for Membership::put to fill.
template <class Real, class Other>
State<Real> blank_state(const Model<Other>& model) {
  State<Real> state;
  state.bodies.resize(model.bodies.size());
  state.springs.resize(model.springs.size());
  state.row_forces.resize(model.row_joints.size());
  state.row_angles.resize(model.row_joints.size());
  state.joints.resize(model.joints.size());
  state.particles.resize(model.deformables.size());
  state.pins.resize(model.pins.size());
  return state;
}

}  // namespace reference
