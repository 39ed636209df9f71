// The Corrector's matrix.

#include "methods/radau/corrector.hpp"
#include "methods/radau/link_laws.hpp"
#include "methods/radau/solid_laws.hpp"

namespace hooke::detail::radau {
namespace {

// The factors err by 2⁻⁶⁰ of the penalty, so each step still gains 20 bits. A row's error shrinks
// as fast while its mass is within 2²⁰ of the mass that it must move.
constexpr Scaled kPenalty = Scaled::of(1, 40);
// A row that has barely turned off an axis is about as stiff across that axis as a body's mass. At
// some such angles a pivot passes through zero, whatever the substep. A lower penalty moves them.
constexpr int kPenaltiesToTry = 4;
// No entry of A⁻¹ is above 8.
constexpr int kDerivativeBits = 3;
// The least that the scales leave room for, beside the mass: a stiffness that only turning gives is
// not bounded beforehand.
constexpr int kHeadroomBits = 24;

}  // namespace

Scaled Corrector::guess_for_spring(const Link& link, const Row& row) const {
  const std::array<std::uint32_t, 4> nodes = island_.nodes_of(link);
  int mobility = BlockVec().exponent();
  for (std::size_t i = row.gauge.is_angular() ? 1 : 0; i < 4; i += 2) {
    if (nodes[i] != kNoNode)
      mobility = std::max(mobility, size_exponent(island_.nodes[nodes[i]].inverse_mass));
  }
  const Scaled h = tableau_.h;
  const int ratio = size_exponent((row.stiffness * h + row.damping) * h) +
                    (row.law == Row::Law::spring ? mobility : 0);
  return row.at[0].law.times_two_to(std::min(size_exponent(kPenalty) - ratio, 0));
}

void Corrector::set_gains(const Link& link, Row& row, std::size_t stage, Scaled penalty) {
  RowStage& at = row.at[stage];
  const std::array<Scaled, 4> parts = inverse_masses(island_, link, at.jacobian);
  const Scaled w = at.inverse_mass = parts[0] + parts[1] + parts[2] + parts[3];
  const Scaled h = tableau_.h;
  at.stiffness = at.damping = {};
  at.share = kOne;
  if (w.is_zero() || row.law == Row::Law::given) return;

  if (row.law == Row::Law::motor && problem_ == Problem::motion) {
    at.damping = (penalty / (w * h)).times_two_to(-kDerivativeBits);
  } else if (row.is_hard()) {
    at.stiffness = penalty / (w * h * h);
  } else {
    const Scaled mass = row.law == Row::Law::acceleration_spring ? kOne / w : kOne;
    const Scaled ratio =
        (row.stiffness * h + row.damping.times_two_to(kDerivativeBits)) * h * mass * w;
    if (ratio > penalty) at.share = penalty / ratio;
    at.stiffness = at.share * mass * row.stiffness;
    at.damping = at.share * mass * row.damping;
  }

  if (!row.is_in_matrix) return;
  const Scaled gain = (at.stiffness * h + at.damping.times_two_to(kDerivativeBits)) * h;
  const std::array<std::uint32_t, 4> nodes = island_.nodes_of(link);
  for (std::size_t i = 0; i < 4; ++i) {
    if (!parts[i].is_zero()) island_.nodes[nodes[i]].stiffness[stage] += gain * parts[i];
  }
}

// So that no entry is above a quarter.
void Corrector::set_scales() {
  const int rate_squared = size_exponent(kOne / (tableau_.h * tableau_.h));
  for (std::size_t index = 0; index < island_.nodes.size(); ++index) {
    const Node& node = island_.nodes[index];
    int bound = kHeadroomBits;
    for (const Scaled stiffness : node.stiffness) bound = std::max(bound, size_exponent(stiffness));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const int mass = std::max(size_exponent(node.mass[axis]), node.mass.exponent());
      island_.matrix.scales(index)[axis] = (bound + mass + rate_squared + 2) >> 1;
    }
  }
}

bool Corrector::add_masses() {
  for (const Member& member : island_.members) {
    if (!member.is_dynamic()) continue;
    Patch patch(island_.matrix, {member.node, member.turn_node, kNoNode, kNoNode});
    const auto add_plain = [&](std::size_t place, const Node& node, std::size_t axis,
                               std::size_t j) {
      const BlockVec mass = times(node.mass, BlockVec::unit(axis));
      for (std::size_t i = 0; i < tableau_.stages; ++i)
        patch.add_column({place, axis, j}, place, i, tableau_.second_derivative[i][j] * mass);
    };
    const auto add_turning = [&](const Node& node, std::size_t axis, std::size_t j) {
      BlockVecs angles;
      angles[j] = BlockVec::unit(axis);
      const BlockVecs spins = member.spin_changes(tableau_, angles);
      for (std::size_t i = 0; i < tableau_.stages; ++i) {
        BlockVec torque = times(node.mass, combination(spins, tableau_.derivative[i]));
        if (problem_ == Problem::motion) torque += member.gyroscopic_change(i, spins[i]);
        patch.add_column({1, axis, j}, 1, i, torque);
      }
    };
    for (std::size_t j = 0; j < tableau_.stages; ++j) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        add_plain(0, island_.nodes[member.node], axis, j);
        if (!member.turns()) continue;
        if (problem_ == Problem::linear) {
          add_plain(1, island_.nodes[member.turn_node], axis, j);
        } else {
          add_turning(island_.nodes[member.turn_node], axis, j);
        }
      }
    }
    if (!patch.is_in_range()) return false;
  }
  return true;
}

bool Corrector::add_links() {
  for (const Link& link : island_.links) {
    if (link.is_broken || (link.kind == Link::Kind::spring && problem_ != Problem::motion))
      continue;
    Patch patch(island_.matrix, island_.nodes_of(link));
    for (std::size_t i = 0; i < tableau_.stages; ++i) {
      for (const Row& row : island_.rows_of(link)) {
        if (!row.is_in_matrix) continue;
        const RowStage& at = row.at[i];
        if (at.damping.is_zero()) {
          patch.add_square(at.stiffness, at.jacobian, i, i);
          continue;
        }
        for (std::size_t j = 0; j < tableau_.stages; ++j) {
          const Scaled gain = at.damping * tableau_.derivative[i][j];
          patch.add_square(i == j ? gain + at.stiffness : gain, at.jacobian, i, j);
        }
      }
      if (problem_ != Problem::linear) LinkAt(island_, link, i).add_geometric_stiffness(patch);
    }
    if (!patch.is_in_range()) return false;
  }
  return true;
}

bool Corrector::add_solids() {
  return problem_ != Problem::motion ||
         std::all_of(island_.solids.begin(), island_.solids.end(), [&](Solid& solid) {
           return SolidLaws(island_, solid, world_).add_tangents(tableau_, has_stepped_);
         });
}

bool Corrector::assemble(Scaled penalty) {
  for (Node& node : island_.nodes) node.stiffness = {};
  for (const Link& link : island_.links) {
    if (link.is_broken) continue;
    for (std::size_t i = 0; i < tableau_.stages; ++i) {
      LinkAt(island_, link, i).linearise();
      for (Row& row : island_.rows_of(link)) {
        row.is_in_matrix = row.law != Row::Law::none && row.regime == Regime::holding;
        if (row.law != Row::Law::none) set_gains(link, row, i, penalty);
      }
    }
  }
  for (Solid& solid : island_.solids) {
    if (problem_ == Problem::motion) SolidLaws(island_, solid, world_).bound_stiffness(tableau_);
  }
  island_.matrix.clear(tableau_.stages);
  set_scales();
  return add_masses() && add_links() && add_solids();
}

bool Corrector::factorise() {
  is_fresh_ = true;
  has_matrix_ = false;
  for (int attempt = 0; attempt < kPenaltiesToTry && !has_matrix_; ++attempt) {
    if (!assemble(kPenalty.times_two_to(-2 * attempt))) break;
    has_matrix_ = island_.matrix.factorise(step_);
  }
  return has_matrix_;
}

}  // namespace hooke::detail::radau
