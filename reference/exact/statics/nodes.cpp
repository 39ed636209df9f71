#include "exact/statics/nodes.hpp"

#include <algorithm>

namespace reference::statics {

Nodes::Nodes(const Model<Precise>& model, std::size_t deformable, const Mechanism& mechanism,
             Layout& layout)
    : mechanism_(&mechanism),
      owner_{ModelPart::Kind::deformable, deformable},
      particles_(model.deformables[deformable].particles.size()) {
  for (std::size_t i = 0; i < model.pins.size(); ++i) {
    const Pin<Precise>& pin = model.pins[i];
    if (pin.deformable != deformable) continue;
    for (const std::uint32_t particle : pin.particles)
      holds_[particle] = {i, pin.body, pin.shift, pin.curve};
  }
  const std::vector<Particle<Precise>>& all = model.deformables[deformable].particles;
  for (const Particle<Precise>& particle : all) {
    const std::size_t node = size();
    rest_.push_back(all[0].position + (particle.rest_position - all[0].rest_position));
    displacements.push_back(in_double(particle.position - rest_.back()));
    blocks_.push_back(particle.pinned || holds_.contains(node) ? kHeld : layout.add(owner_));
    if (holds_.contains(node)) take_anchor(node);
  }
}

void Nodes::take_anchor(std::size_t node) {
  Hold& hold = holds_.at(node);
  hold.anchor = position(node);
  if (!hold.body) return;
  const RigidBody<Precise>& body = mechanism_->body(*hold.body);
  hold.anchor = rotate_back(body.orientation, hold.anchor - body.position);
}

void Nodes::add_middle(std::uint32_t a, std::uint32_t b, bool is_held, Layout& layout) {
  const std::size_t node = size();
  rest_.push_back((rest_[a] + rest_[b]) / 2);
  displacements.push_back(0.5 * (displacements[a] + displacements[b]));
  blocks_.push_back(is_held ? kHeld : layout.add(owner_));
  const auto hold = holds_.find(is_pinned(a) ? a : b);
  if (!is_held || hold == holds_.end()) return;
  holds_[node] = hold->second;
  take_anchor(node);
}

bool Nodes::are_led() const {
  return std::ranges::any_of(
      holds_, [](const auto& held) { return held.second.body || held.second.curve; });
}

Vector<double> Nodes::arm(std::size_t node) const {
  const Hold& hold = holds_.at(node);
  return in_double(rotate(mechanism_->body(*hold.body).orientation, hold.anchor));
}

std::array<Nodes::Lever, 2> Nodes::levers(std::size_t node) const {
  const auto hold = is_free(node) ? holds_.end() : holds_.find(node);
  if (hold == holds_.end() || !hold->second.body || !mechanism_->body(*hold->second.body).movable)
    return {{{blocks_[node], Matrix<double>::identity()}, {kHeld, {}}}};
  const auto [moves, turns] = mechanism_->blocks_of(*hold->second.body);
  return {{{moves, Matrix<double>::identity()}, {turns, Matrix<double>::skew(-arm(node))}}};
}

void Nodes::couple(std::span<const std::uint32_t> nodes, Layout& layout) const {
  std::vector<Index> clique;
  bool is_supported = false;
  for (const std::uint32_t node : nodes) {
    const auto [moves, turns] = levers(node);
    clique.push_back(moves.first);
    if (turns.first != kHeld) clique.push_back(turns.first);
    is_supported = is_supported || moves.first == kHeld;
  }
  layout.couple(clique, is_supported);
}

Field Nodes::motion(const Eigen::Ref<const Values>& step) const {
  Field field(size());
  for (std::size_t node = 0; node < size(); ++node) {
    for (const auto& [block, lever] : levers(node)) field[node] += lever * block_of(step, block);
  }
  return field;
}

Field Nodes::lags() const {
  Field field(size());
  for (const auto& [node, hold] : holds_) {
    Vector<Precise> place = hold.anchor;
    if (hold.body) {
      const RigidBody<Precise>& body = mechanism_->body(*hold.body);
      place = body.position + rotate(body.orientation, hold.anchor);
    } else if (hold.curve) {
      place += mechanism_->change_of(*hold.curve) * hold.shift;
    }
    field[node] = in_double(place - position(node));
  }
  return field;
}

void Nodes::add_force(std::size_t node, const Vector<double>& force, System& system) const {
  for (const auto& [block, lever] : levers(node))
    system.add_force(block, transposed(lever) * force);
}

void Nodes::add_leverage(std::size_t node, const Vector<double>& force, System& system) const {
  const auto [turns, lever] = levers(node)[1];
  system.add_stiffness(turns, turns, Matrix<double>::skew(force) * lever);
}

void Nodes::add_reach(Values& reach) const {
  double largest = 0;
  for (const Vector<double>& moved : displacements) largest = std::max(largest, norm(moved));
  for (std::size_t node = 0; node < size(); ++node) {
    const Index block = levers(node)[0].first;
    if (block != kHeld) reach.segment<3>(3 * block) = reach.segment<3>(3 * block).cwiseMax(largest);
  }
}

void Nodes::report(const Field& forces, std::vector<PinState<Precise>>& pins) const {
  std::map<std::size_t, std::pair<Vector<Precise>, int>> sums;  // of each pin's particles
  for (const auto& [node, hold] : holds_) {
    if (node >= particles_) break;
    sums[hold.pin].first += position(node);
    ++sums[hold.pin].second;
  }
  for (const auto& [node, hold] : holds_) {
    const auto& [sum, count] = sums[hold.pin];
    pins[hold.pin].force -= in_precise(forces[node]);
    pins[hold.pin].torque -= cross(position(node) - sum / count, in_precise(forces[node]));
  }
}

}  // namespace reference::statics
