#include "methods/radau/corrector.hpp"

#include "methods/radau/link_laws.hpp"

namespace hooke::detail::radau {
namespace {

// A row leaves a limit only for an error that is clear of rounding, or it would go back and forth.
// Nor for one that is small beside the correction, which the factors give only to some 20 bits; the
// next correction will show it.
constexpr int kNoiseBits = 56;
constexpr int kSolveBits = 12;
// Every row in the wrong regime changes at once, while that makes them fewer. After so many rounds
// without, only the first does, which must end (Júdice and Pires 1994; Murty 1974).
constexpr int kRoundsOfGrace = 3;

Scaled along(const std::array<std::uint32_t, 4>& nodes, const Jacobian& jacobian,
             const auto& vector_of) {
  DotSum sum;
  for (std::size_t i = 0; i < 4; ++i) {
    if (nodes[i] != kNoNode && !jacobian[i].is_zero()) sum.add(jacobian[i], vector_of(nodes[i]));
  }
  return sum.total();
}

}  // namespace

// The change of a holding row's force, were nothing to move.
Scaled Corrector::drift(const Row& row, const RowStage& at) const {
  if (!row.is_hard()) return at.share * (at.law - at.force);
  return -(at.damping.is_zero() ? at.stiffness * at.error : at.damping * at.slip);
}

bool Corrector::solve() {
  std::vector<BlockVecs>& steps = island_.steps;
  for (std::size_t node = 0; node < steps.size(); ++node) steps[node] = island_.nodes[node].force;
  island_.for_each_row([&](const Link& link, Row& row) {
    for (std::size_t i = 0; i < tableau_.stages; ++i) {
      RowStage& at = row.at[i];
      at.change = row.regime == Regime::holding ? drift(row, at)
                  : row.regime == Regime::low   ? row.floor - at.force
                                                : row.ceiling - at.force;
      push_along(island_.nodes_of(link), at.jacobian,
                 problem_ == Problem::linear ? at.force + at.change : at.change,
                 [&](std::size_t node) -> BlockVec& { return steps[node][i]; });
    }
  });
  if (!island_.matrix.solve(steps)) return false;
  for (std::size_t node = 0; node < steps.size(); ++node)
    island_.nodes[node].speed_step = tableau_.apply(tableau_.derivative, steps[node]);
  find_changes();
  return true;
}

void Corrector::find_changes() {
  island_.for_each_row([&](const Link& link, Row& row) {
    const bool holds = row.regime == Regime::holding;
    if (!holds && (!regimes_are_free_ || row.floor == row.ceiling)) return;
    const std::array<std::uint32_t, 4> nodes = island_.nodes_of(link);
    for (std::size_t i = 0; i < tableau_.stages; ++i) {
      RowStage& at = row.at[i];
      at.moved = along(nodes, at.jacobian, [&](std::size_t n) { return island_.steps[n][i]; });
      at.response = at.stiffness * at.moved;
      if (!at.damping.is_zero()) {
        at.response += at.damping * along(nodes, at.jacobian, [&](std::size_t n) {
                         return island_.nodes[n].speed_step[i];
                       });
      }
      if (holds) at.change -= at.response;
    }
  });
}

Regime Corrector::wanted_regime(const Row& row, const Scale& noise) const {
  if (row.floor == row.ceiling) return row.regime;
  const RowStage& at = row.at[0];
  if (row.regime == Regime::holding) {
    const Scaled force = at.force + at.change;
    return force < row.floor ? Regime::low : force > row.ceiling ? Regime::high : Regime::holding;
  }
  const Scaled unlimited = at.force + (drift(row, at) - at.response);
  const Scaled margin = (at.stiffness + at.damping / tableau_.h).times_two_to(noise.of(row));
  const bool leaves =
      row.regime == Regime::low ? unlimited > row.floor + margin : unlimited < row.ceiling - margin;
  return leaves ? Regime::holding : row.regime;
}

bool Corrector::find(bool renews, const Scale& scale) {
  is_fresh_ = false;
  renews |= !has_matrix_;
  std::size_t limited = 0;
  if (island_.has_limits) {
    island_.for_each_row([&](const Link&, const Row& row) {
      renews |= row.is_in_matrix != (row.regime == Regime::holding);
      if (row.has_limit()) ++limited;
    });
  }

  std::size_t fewest = SIZE_MAX;
  int grace = kRoundsOfGrace;
  for (std::size_t round = 0; round < 16 + 8 * limited; ++round) {
    if ((renews && !factorise()) || !solve()) return false;
    if (!regimes_are_free_ || limited == 0) return true;
    const int doubt = std::max(-kNoiseBits, step_size(scale) - kSolveBits);
    const Scale noise{scale.length + doubt, scale.angle + doubt};
    std::size_t wrong = 0;
    island_.for_each_row([&](const Link&, const Row& row) {
      if (wanted_regime(row, noise) != row.regime) ++wrong;
    });
    if (wrong == 0) return true;
    grace = wrong < fewest ? kRoundsOfGrace : grace - 1;
    fewest = std::min(fewest, wrong);
    bool may_change = true;
    island_.for_each_row([&](const Link&, Row& row) {
      const Regime wanted = wanted_regime(row, noise);
      if (!may_change || wanted == row.regime) return;
      row.regime = wanted;
      may_change = grace >= 0;
    });
    renews = true;
  }
  return false;
}

void Corrector::apply() {
  has_stepped_ = true;
  if (!island_.solids.empty()) island_.last_steps = island_.steps;
  for (const Member& member : island_.members) {
    if (member.turns() && problem_ != Problem::linear)
      island_.nodes[member.turn_node].speed_step =
          member.spin_changes(tableau_, island_.steps[member.turn_node]);
  }
  for (Node& node : island_.nodes) {
    for (std::size_t i = 0; i < tableau_.stages; ++i) {
      const BlockVec change = combination(node.speed_step, tableau_.derivative[i]);
      node.acceleration[i] += change;
      if (problem_ == Problem::linear) node.force[i] -= times(node.mass, change);
    }
  }
  island_.for_each_row([&](const Link&, Row& row) {
    for (std::size_t i = 0; i < tableau_.stages; ++i) {
      RowStage& at = row.at[i];
      at.force = row.regime == Regime::holding ? at.force + at.change
                 : row.regime == Regime::low   ? row.floor
                                               : row.ceiling;
      if (problem_ == Problem::linear && row.floor != row.ceiling) at.error += at.moved;
    }
  });
}

int Corrector::step_size(const Scale& scale) const {
  int size = BlockVec().exponent();
  const auto count = [&](std::uint32_t node, int against) {
    if (node == kNoNode) return;
    for (const BlockVec& step : island_.steps[node])
      size = std::max(size, size_exponent(step) - against);
  };
  for (const Member& member : island_.members) {
    count(member.node, scale.length);
    count(member.turn_node, scale.angle);
  }
  return size;
}

// A holding row's force changes by its gain times the error that is left.
int Corrector::gap_size(const Scale& scale) const {
  int size = BlockVec().exponent();
  island_.for_each_row([&](const Link&, const Row& row) {
    if (row.regime != Regime::holding) return;
    for (std::size_t i = 0; i < tableau_.stages; ++i) {
      const RowStage& at = row.at[i];
      if (at.inverse_mass.is_zero() || (!row.is_hard() && at.share == kOne)) continue;
      const int gain = std::max(size_exponent(at.stiffness),
                                size_exponent(at.damping) - size_exponent(tableau_.h));
      size = std::max(size, size_exponent(at.change) - gain - scale.of(row));
    }
  });
  return size;
}

int Corrector::joint_force_size(const Scale& scale) const {
  int size = BlockVec().exponent();
  island_.for_each_row([&](const Link& link, const Row& row) {
    for (std::size_t i = 0; i < tableau_.stages && row.is_hard() && link.kind == Link::Kind::joint;
         ++i)
      size = std::max(size, size_exponent(row.at[i].change) +
                                size_exponent(row.at[i].inverse_mass) - scale.of(row));
  });
  return size + size_exponent(tableau_.h * tableau_.h);
}

Corrector::Worst Corrector::worst_row() const {
  Worst worst;
  island_.for_each_row([&](const Link& link, const Row& row) {
    for (std::size_t i = 0; i < tableau_.stages; ++i) {
      const Scaled motion = abs(row.at[i].change) * row.at[i].inverse_mass;
      if (motion > worst.motion) worst = {motion, &link, &row};
    }
  });
  return worst;
}

}  // namespace hooke::detail::radau
