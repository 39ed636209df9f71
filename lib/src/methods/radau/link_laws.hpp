#pragma once

#include "methods/radau/island.hpp"
#include "methods/radau/patch.hpp"

namespace hooke::detail::radau {

/// A link at one stage: its rows' residuals, forces and tangents, for a method to consume.
class LinkAt {
 public:
  LinkAt(Island& island, const Link& link, std::size_t stage);

  /// Of the longest of its arms and its span.
  [[nodiscard]] int length_exponent() const;

  /// Sets each row's error, slip and law.
  void read();
  /// Does that for what the stages need, and adds the rows' forces to the nodes'.
  void read_and_push();
  /// Sets each row's Jacobian.
  void linearise();
  /// Adds the stiffness that the rows' forces have because their directions and arms turn.
  void add_geometric_stiffness(Patch& patch) const;
  /// Sets each hard row's error to the rate of its slip when no dynamic body accelerates, but for
  /// its target's own acceleration.
  void read_drift();

  /// Of anchor b from anchor a, and its rate.
  [[nodiscard]] const Span& span() const { return span_; }

 private:
  void read(bool pushes);
  [[nodiscard]] Jacobian jacobian_of(const Wrench& wrench) const;
  [[nodiscard]] Scaled angle(const Row& row);

  Island& island_;
  const Link& link_;
  std::size_t stage_;
  const Member& a_;
  const Member& b_;
  Span span_;
  const Row* last_angle_row_ = nullptr;  // whose twist the next may share
  Fix128 last_twist_;
};

/// J M⁻¹ Jᵀ, node by node.
std::array<Scaled, 4> inverse_masses(const Island& island, const Link& link, const Jacobian& j);

/// Sets a spring's law from its error and slip.
void apply_law(Island& island, const Link& link, Row& row, std::size_t stage,
               const auto& jacobian) {
  RowStage& at = row.at[stage];
  if (row.is_hard()) return;
  at.law = row.preload - row.stiffness * at.error - row.damping * at.slip;
  if (row.law != Row::Law::acceleration_spring) return;
  const std::array<Scaled, 4> w = inverse_masses(island, link, jacobian());
  const Scaled sum = w[0] + w[1] + w[2] + w[3];
  at.law = sum.is_zero() ? sum : at.law / sum;
}

/// Adds force · Jᵀ to each node's vector, as `vector_of(node)` gives it.
void push_along(const std::array<std::uint32_t, 4>& nodes, const Jacobian& jacobian, Scaled force,
                const auto& vector_of) {
  if (force.is_zero()) return;
  for (std::size_t i = 0; i < 4; ++i) {
    if (nodes[i] != kNoNode) vector_of(nodes[i]).add(force, jacobian[i]);
  }
}

}  // namespace hooke::detail::radau
