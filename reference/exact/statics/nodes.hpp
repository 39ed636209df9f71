#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "exact/statics/mechanism.hpp"

namespace reference::statics {

/// A vector at each node.
using Field = std::vector<Vector<double>>;

/// A deformable's nodes, which are its particles and then any edges' middles, and the unknowns that
/// move them. A node that is pinned to a dynamic body has none of its own, but that body's.
class Nodes {
 public:
  Nodes(const Model<Precise>& model, std::size_t deformable, const Mechanism& mechanism,
        Layout& layout);

  /// A pinned middle belongs to the pin of one of its ends, so one must have a pin.
  void add_middle(std::uint32_t a, std::uint32_t b, bool is_held, Layout& layout);
  /// Declares that these nodes act on one another.
  void couple(std::span<const std::uint32_t> nodes, Layout& layout) const;

  [[nodiscard]] std::size_t size() const { return rest_.size(); }
  [[nodiscard]] std::size_t particles() const { return particles_; }
  [[nodiscard]] bool is_free(std::size_t node) const { return blocks_[node] != kHeld; }
  [[nodiscard]] bool is_pinned(std::size_t node) const { return !is_free(node); }
  /// Whether a body or a curve moves any of them.
  [[nodiscard]] bool are_led() const;
  [[nodiscard]] const Vector<Precise>& rest(std::size_t node) const { return rest_[node]; }
  [[nodiscard]] Vector<Precise> position(std::size_t node) const {
    return rest_[node] + in_precise(displacements[node]);
  }

  /// How the nodes move, to first order, in a step of the unknowns.
  [[nodiscard]] Field motion(const Eigen::Ref<const Values>& step) const;
  /// From each pinned node to where its pin now is.
  [[nodiscard]] Field lags() const;

  void add_force(std::size_t node, const Vector<double>& force, System& system) const;
  /// What a force on a node adds to the stiffness, as the node's arm turns with its body.
  void add_leverage(std::size_t node, const Vector<double>& force, System& system) const;
  /// Calls `add(row_block, column_block, matrix)` with what a matrix between two nodes comes to.
  void spread(std::size_t a, std::size_t b, const Matrix<double>& value, const auto& add) const {
    if (is_free(a) && is_free(b)) return add(blocks_[a], blocks_[b], value);
    for (const auto& [row, left] : levers(a)) {
      for (const auto& [column, right] : levers(b)) {
        if (row != kHeld && column != kHeld) add(row, column, transposed(left) * value * right);
      }
    }
  }
  /// Raises each unknown's `reach` to the largest displacement, against which all are rounded.
  void add_reach(Values& reach) const;
  /// Sets each pin's reaction, given all else that acts on the nodes.
  void report(const Field& forces, std::vector<PinState<Precise>>& pins) const;

  Field displacements;  ///< from the rest shape

 private:
  struct Hold {
    std::size_t pin;
    std::optional<std::size_t> body;
    Vector<Precise> shift;
    std::optional<std::size_t> curve;
    Vector<Precise> anchor;  // in the body's frame; with none, where the node starts
  };

  /// A block, and how it moves a node.
  using Lever = std::pair<Index, Matrix<double>>;

  [[nodiscard]] std::array<Lever, 2> levers(std::size_t node) const;
  [[nodiscard]] Vector<double> arm(std::size_t node) const;
  void take_anchor(std::size_t node);

  const Mechanism* mechanism_;
  ModelPart owner_;
  std::size_t particles_;
  std::vector<Vector<Precise>> rest_;  // placed so that the first is at its start
  std::vector<Index> blocks_;
  std::map<std::size_t, Hold> holds_;  // of the nodes of Model::pins
};

}  // namespace reference::statics
