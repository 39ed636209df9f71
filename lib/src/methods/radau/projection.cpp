// The Stepper's linear problems: projections, the sharing of forces, and reactions.

#include "methods/radau/iteration.hpp"
#include "methods/radau/link_laws.hpp"
#include "methods/radau/regimes.hpp"
#include "methods/radau/stepper.hpp"

namespace hooke::detail::radau {

Scale Stepper::speed_scale() const {
  return equations_.rate_scale([](const Member& member) { return member.at[0].velocity; },
                               [](const Member& member) { return member.at[0].spin; });
}

Scale Stepper::unbound_scale() const {
  const auto unbound = [&](std::uint32_t node) {
    return node == kNoNode ? BlockVec()
                           : times(island_.nodes[node].inverse_mass, island_.nodes[node].force[0]);
  };
  return equations_.rate_scale([&](const Member& member) { return unbound(member.node); },
                               [&](const Member& member) { return unbound(member.turn_node); });
}

void Stepper::project_start() {
  const Scale scale = speed_scale();
  bool is_needed = false;
  bool may_bounce = false;
  island_.for_each_row([&](const Link&, const Row& row) {
    if (!row.is_hard() || !touches(row)) return;
    is_needed |= needs_impulse(row, row.at[0].slip, settled(scale, row));
    may_bounce |= row.is_one_sided() && !row.restitution.is_zero();
  });
  if (!is_needed) return;
  const auto project_with = [&](bool takes_limits) {
    island_.for_each_row([&](const Link&, Row& row) {
      if (!row.is_hard() || !touches(row) || (row.has_limit() && !takes_limits))
        return row.exert({});
      allow_impulse(row);
      row.start_slip = row.at[0].slip;
      row.impulse = {};
    });
    project();
    equations_.stand({}, Side::after);
  };
  // A stop meets the speed that a kick leaves once the joints have taken their part of it.
  if (may_bounce) project_with(false);
  project_with(true);
}

void Stepper::project_end(Solved solved, Scaled length) {
  const std::size_t last = solved == Solved::smoothly ? world_.stages() - 1 : 0;
  island_.for_each_row([&](const Link&, Row& row) {
    const Scaled force = row.at[last].force;
    const bool takes_part =
        solved == Solved::smoothly ? row.regime == Regime::holding : touches(row);
    if (!row.is_hard() || !takes_part) return row.exert({});
    if (solved == Solved::smoothly) {
      row.floor = -kUnlimited;
      row.ceiling = kUnlimited;
      row.start_slip = {};
    } else {
      row.impulse = length * force;
      row.floor = length * (row.least - force);
      row.ceiling = length * (row.most - force);
    }
  });
  project();
}

// Newton's law can make energy where a stop that was being left is struck back, or restitutions
// differ.
bool Stepper::bounces_do_work() {
  Scaled work;
  Scaled turnover;
  island_.for_each_row([&](const Link&, const Row& row) {
    if (row.floor == row.ceiling || !row.is_one_sided()) return;
    const Scaled impulse = row.impulse + row.at[0].force;
    work += impulse * (row.start_slip + rebound(row, row.start_slip) + row.at[0].error);
    turnover += abs(impulse * row.start_slip);
  });
  return work > turnover.times_two_to(-30);
}

bool Stepper::find_impulses(bool may_bounce) {
  Scale scale = speed_scale();
  std::uint32_t bounces = 0;
  island_.for_each_row([&](const Link&, Row& row) {
    if (row.floor == row.ceiling) return;
    const Scaled aim = may_bounce ? rebound(row, row.start_slip) : Scaled();
    if (!aim.is_zero()) ++bounces;
    row.at[0].force = {};
    row.at[0].error = row.at[0].slip - aim;
    const int excess = size_exponent(row.at[0].error) - scale.of(row);
    if (excess > 0 && row.regime == Regime::holding)
      scale = {scale.length + excess, scale.angle + excess};
  });
  equations_.clear_nodes();
  Corrector corrector(island_, world_, Tableau::unit(), Problem::linear, step_);
  corrector.free_regimes();
  if (!solve_for_rates(corrector, scale)) {
    blame(corrector);
    return false;
  }
  if (bounces > 0 && bounces_do_work()) return false;
  island_.bounces += bounces;
  return true;
}

// Between two stops that both touch there is no room to bounce.
void Stepper::project() {
  if (!find_impulses(true) && !find_impulses(false))
    fail("the joints' velocities, which contradict each other");
  for (Member& member : island_.members) {
    if (member.is_dynamic()) member.velocity += island_.nodes[member.node].acceleration[0].to_fix();
    if (!member.turns()) continue;
    member.angular_velocity +=
        to_world(member.orientation, island_.nodes[member.turn_node].acceleration[0]).to_fix();
  }
}

// This spoils the first stage, and leaves the last as it was.
bool Stepper::can_share_forces(std::size_t stage, Scaled length) {
  for (Member& member : island_.members) member.at[0] = member.at[stage];
  island_.for_each_row([&](const Link&, Row& row) {
    const Scaled force = row.at[stage].force;
    if (!row.is_hard() || row.start_regime != Regime::holding) return row.exert({});
    row.floor = length * (row.least - force);
    row.ceiling = length * (row.most - force);
    row.regime = Regime::holding;
    row.at[0].force = row.at[0].error = {};
  });
  equations_.clear_nodes();
  Corrector corrector(island_, world_, Tableau::unit(), Problem::linear, step_);
  corrector.free_regimes();
  bool can = solve_for_rates(corrector, speed_scale());
  island_.for_each_row([&](const Link&, Row& row) {
    can &= row.floor == row.ceiling || abs(row.at[0].error) <= kResting;
    row.regime = row.start_regime;
  });
  return can;
}

void Stepper::find_reactions() {
  if (island_.has_hard_rows) equations_.stand(step_.h, Side::before);
  island_.for_each_row([&](const Link&, Row& row) {
    const Regime regime = present_regime(row);
    if (regime != Regime::holding) return row.exert(regime == Regime::low ? row.least : row.most);
    if (!row.is_hard()) return row.exert(row.at[0].law);
    row.floor = row.least;
    row.ceiling = row.most;
    row.regime = regime;
    row.at[0].force = {};
  });
  if (island_.has_hard_rows) {
    for (const Link& link : island_.links) {
      if (link.kind != Link::Kind::spring) LinkAt(island_, link, 0).read_drift();
    }
    for (Row& row : island_.rows) row.at[0].error -= row.at[0].target_acceleration;
    equations_.clear_nodes();
    equations_.set_applied_forces(0);
    Corrector corrector(island_, world_, Tableau::unit(), Problem::linear, step_);
    corrector.free_regimes();
    corrector.inherit_matrix();
    solve_for_forces(corrector, unbound_scale());
  }
  for (Row& row : island_.rows)
    row.reaction = row.law == Row::Law::none ? Scaled() : row.at[0].force;
}

}  // namespace hooke::detail::radau
