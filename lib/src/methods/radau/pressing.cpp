// The Stepper's part in contact: its island's answer to the contacts' impulses.

#include "methods/radau/iteration.hpp"
#include "methods/radau/regimes.hpp"
#include "methods/radau/stepper.hpp"

namespace hooke::detail::radau {

bool Stepper::press() {
  if (!pressed_) {
    pressed_.emplace(1, step_.h);
    return !turns_too_far(0, step_.h) && solve_stages(*pressed_, {});
  }
  Corrector corrector(island_, world_, *pressed_, Problem::motion, step_);
  corrector.inherit_matrix();
  corrector.free_regimes();
  if (solve_poses(equations_, corrector) != Convergence::none) return true;
  blame(corrector);
  return false;
}

bool Stepper::take_pressed_stage() {
  if (!pressed_ || turns_too_far(0, step_.h)) return false;
  take_last_stage(*pressed_);
  end_part(Solved::in_one_stage, {}, step_.h);
  return true;
}

bool Stepper::absorb() {
  island_.for_each_row([](const Link&, Row& row) {
    if (!row.is_hard() || row.has_limit()) return row.exert({});
    allow_impulse(row);
    row.at[0].error = {};
  });
  equations_.clear_nodes();
  for (const Member& member : island_.members) {
    if (member.is_dynamic()) island_.nodes[member.node].force[0] = member.contact_force;
    if (member.turns()) island_.nodes[member.turn_node].force[0] = member.contact_torque;
  }
  Corrector corrector(island_, world_, Tableau::unit(), Problem::linear, step_);
  if (std::exchange(has_absorbed_, true)) corrector.inherit_matrix();
  return solve_for_rates(corrector, unbound_scale());
}

void Stepper::respond() {
  std::vector<BlockVecs>& steps = island_.steps;
  if (!island_.matrix.solve(steps)) std::fill(steps.begin(), steps.end(), BlockVecs());
  if (!pressed_) return;
  const Scaled rate = kOne / step_.h;
  for (const Member& member : island_.members) {
    if (member.is_dynamic()) steps[member.node][0] = rate * rate * steps[member.node][0];
    if (member.turns())
      steps[member.turn_node][0] =
          rate * member.spin_changes(*pressed_, steps[member.turn_node])[0];
  }
}

}  // namespace hooke::detail::radau
