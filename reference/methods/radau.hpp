#pragma once

// The method radau, as docs/reference/radau.md defines it.

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "collocation/partition.hpp"
#include "methods/radau_contact.hpp"
#include "methods/radau_island.hpp"

namespace reference {

/// A whole model under radau.
template <class Real>
class RadauScheme {
 public:
  RadauScheme(const Model<Real>& model, const Scrutiny& scrutiny)
      : settings_(model.settings),
        h_(settings_.dt / Real(settings_.substeps)),
        state_(blank_state<Real>(model)) {
    for (const IslandModel<Real>& island : Partition<Real>::of(model))
      islands_.emplace_back(island).report(state_);
    state_.collider_forces.resize(model.colliders.size());
    if (model.contact) contact_.emplace(model, islands_, scrutiny);
  }

  void step() {
    State<Real> next = state_;
    next.events.clear();
    next.halvings.clear();
    try {
      for (int i = 0; i < settings_.substeps; ++i) {
        Tally tally;
        substep(state_.frame * settings_.substeps + i, tally,
                i + 1 == settings_.substeps ? &next : nullptr);
        next.events.push_back(tally.events);
        next.halvings.push_back(tally.halvings);
      }
    } catch (const NoConvergence&) {
      for (RadauIsland<Real>& island : islands_) island.continue_from(state_, state_.time);
      if (contact_) contact_->continue_from(state_);
      throw;
    }
    if (contact_) contact_->end_frame(next);
    next.time = Real(++next.frame) * settings_.dt;
    state_ = std::move(next);
  }

  [[nodiscard]] bool fits(const State<Real>& state) const {
    const auto is_as_long = [](const auto& a, const auto& b) { return a.size() == b.size(); };
    return state.bodies.size() == state_.bodies.size() &&
           state.springs.size() == state_.springs.size() &&
           state.joints.size() == state_.joints.size() &&
           std::ranges::equal(state.particles, state_.particles, is_as_long) &&
           std::ranges::equal(state.row_angles, state_.row_angles, is_as_long);
  }

  void continue_from(const State<Real>& state) {
    state_.frame = state.frame;
    state_.time = Real(state.frame) * settings_.dt;
    state_.events.clear();
    state_.halvings.clear();
    for (RadauIsland<Real>& island : islands_) {
      island.continue_from(state, state_.time);
      island.report(state_);
    }
    if (!contact_) return;
    contact_->continue_from(state);
    contact_->end_frame(state_);
  }

  [[nodiscard]] const State<Real>& state() const { return state_; }
  [[nodiscard]] const std::vector<int>& events() const { return state_.events; }

 private:
  void substep(std::int64_t number, Tally& tally, State<Real>* whole) {
    if (contact_) contact_->substep(number, tally);
    for (RadauIsland<Real>& island : islands_) {
      if (contact_)
        island.end(number, h_, tally, whole);
      else
        island.substep(number, h_, tally, whole);
    }
  }

  Settings<Real> settings_;
  Real h_;
  std::deque<RadauIsland<Real>> islands_;
  std::optional<RadauContact<Real>> contact_;
  State<Real> state_;
};

}  // namespace reference
