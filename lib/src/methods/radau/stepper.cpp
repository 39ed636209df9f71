#include "methods/radau/stepper.hpp"

#include "methods/radau/energy.hpp"
#include "methods/radau/iteration.hpp"
#include "methods/radau/link_laws.hpp"
#include "methods/radau/regimes.hpp"
#include "methods/radau/solid_laws.hpp"

namespace hooke::detail::radau {
namespace {

using Problem = Corrector::Problem;

constexpr int kDeepestHalving = 20;
// A little over 1, so that 60 rad/s for 1/60 s does not hang on a rounding.
constexpr Scaled kWidestTurn = Scaled::of((1 << 30) + 1, -30);
// What is within so many bits of rounding counts as closed, or as projected, already.
constexpr int kSettledBits = 56;
// Each turns a body by up to 1 rad, after some that were too bold.
constexpr int kMostClosingAttempts = 4096;

const Tableau& unit_tableau() {
  static const Tableau tableau(1, kOne);
  return tableau;
}

Scaled settled(const Scale& scale, const Row& row) {
  return kOne.times_two_to(scale.of(row) - kSettledBits);
}

}  // namespace

void Stepper::run() {
  island_.bounces = island_.halvings = 0;
  island_.closed.reset();
  locate(island_.members.front());
  step_.computing("position");
  equations_.load();
  equations_.stand({}, Side::after);
  if (island_.has_hard_rows) {
    if (is_open()) close();
    project_start();
  }
  advance({}, step_.h, 0);
  find_reactions();
  for (Solid& solid : island_.solids) {
    if (step_.is_last) SolidLaws(island_, solid, world_).find_borne();
  }
  equations_.store();
}

void Stepper::locate(const Member& member) {
  if (!member.is_particle()) return step_.at(StepSite::Kind::body, member.body);
  step_.at(StepSite::Kind::particle, member.particle);
  step_.site.deformable = member.body;
}

void Stepper::blame(const Corrector& corrector) {
  const auto [motion, link, row] = corrector.worst_row();
  const Scaled h = corrector.tableau().h;
  int largest = size_exponent(motion * h * h);
  if (link != nullptr && link->kind == Link::Kind::pin) {
    locate(island_.members[link->b]);
  } else if (link != nullptr) {
    const bool is_spring = link->kind == Link::Kind::spring;
    step_.at(is_spring ? StepSite::Kind::spring : StepSite::Kind::joint, link->index);
    step_.site.row = is_spring ? 0
                               : link->first_source +
                                     static_cast<std::size_t>(row - island_.rows_of(*link).data());
  }
  for (const Member& member : island_.members) {
    if (!member.is_particle() || !member.is_dynamic()) continue;
    const int size = size_exponent(island_.steps[member.node][corrector.tableau().last()]);
    if (size > largest) locate(member);
    largest = std::max(largest, size);
  }
}

void Stepper::fail(const char* quantity) {
  step_.computing(quantity);
  throw ArithmeticError(ArithmeticError::Cause::no_convergence);
}

bool Stepper::is_open() {
  bool open = false;
  island_.for_each_row([&](const Link& link, const Row& row) {
    const Scaled error = row.at[0].error;
    if (row.law != Row::Law::hard ||
        !needs_impulse(row, error, settled(equations_.pose_scale(), row)))
      return;
    open = true;
    const Fix128 gap = abs(error).to_fix();
    if (link.kind != Link::Kind::joint || abs(error) <= kTouching ||
        (island_.closed && island_.closed->gap >= gap))
      return;
    const auto place = static_cast<std::size_t>(&row - island_.rows_of(link).data());
    island_.closed = {link.index, link.first_source + place, gap};
  });
  return open;
}

void Stepper::close() {
  Scaled share = kOne;
  for (int attempt = 0; attempt < kMostClosingAttempts && size_exponent(share) > -kDeepestHalving;
       ++attempt) {
    const bool closed = close_by(share);
    if (closed) equations_.count_turns({});
    equations_.stand({}, Side::after);
    if (closed && share == kOne) return;
    share = closed ? std::min(kOne, share * 4) : share.times_two_to(-1);
  }
  fail("closing the joints, which contradict each other or cannot reach");
}

bool Stepper::close_by(Scaled share) {
  island_.for_each_row([&](const Link&, Row& row) {
    if (row.law != Row::Law::hard) return row.exert({});
    allow_impulse(row);
    RowStage& at = row.at[0];
    if (needs_impulse(row, at.error, {})) {
      at.target += (kOne - share) * at.error;
    } else if (row.is_one_sided()) {
      row.regime = row.floor.is_zero() ? Regime::low : Regime::high;
    }
  });
  for (Member& member : island_.members) member.hold_still();
  equations_.clear_nodes();
  Corrector corrector(island_, world_, unit_tableau(), Problem::closing, step_);
  corrector.free_regimes();
  if (solve_poses(equations_, corrector) == Convergence::none) {
    blame(corrector);
    return false;
  }
  for (const Member& member : island_.members) {
    if (member.turns() && turns_further(member.at[0].local_spin, kOne, kWidestTurn)) return false;
  }
  for (Member& member : island_.members) {
    if (member.is_dynamic()) member.take_last_pose(unit_tableau());
  }
  return true;
}

Scale Stepper::speed_scale() const {
  return equations_.rate_scale([](const Member& member) { return member.at[0].velocity; },
                               [](const Member& member) { return member.at[0].spin; });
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
  Corrector corrector(island_, world_, unit_tableau(), Problem::linear, step_);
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

bool Stepper::turns_too_far(std::size_t stage, Scaled length) {
  for (const Member& member : island_.members) {
    if (!turns_further(member.at[stage].spin, length, kWidestTurn)) continue;
    locate(member);
    return true;
  }
  return false;
}

bool Stepper::find_root(const Tableau& tableau, Scaled start, Guess guess) {
  Corrector corrector(island_, world_, tableau, Problem::motion, step_);
  island_.for_each_row([&](const Link& link, Row& row) {
    row.floor = row.least;
    row.ceiling = row.most;
    row.start_regime = row.regime = present_regime(row);
    row.start_error = row.at[0].error;
    row.start_slip = row.at[0].slip;
    const Scaled force = row.regime == Regime::low    ? row.least
                         : row.regime == Regime::high ? row.most
                         : row.is_hard()              ? row.reaction
                                                      : corrector.guess_for_spring(link, row);
    for (RowStage& at : row.at) at.force = force;
  });
  const bool keeps_regimes = tableau.stages > 1 && island_.has_limits;
  if (keeps_regimes) {
    island_.for_each_row([&](const Link& link, Row& row) {
      if (is_shadowed(row, island_.rows_of(link))) row.exert({});
    });
  }
  equations_.predict(tableau);
  if (guess == Guess::standstill) equations_.predict_standstill(tableau);
  for (std::size_t i = 0; i < tableau.stages; ++i)
    equations_.set_time(i, start + tableau.times[i], Side::before);
  if (tableau.stages == 1) corrector.free_regimes();
  const Convergence convergence = solve_poses(equations_, corrector);
  if (keeps_regimes)
    island_.for_each_row([](const Link&, Row& row) { row.regime = row.start_regime; });
  if (convergence == Convergence::none ||
      (convergence == Convergence::slow &&
       makes_energy(island_, world_, tableau, equations_.pose_scale().length))) {
    blame(corrector);
    return false;
  }
  for (std::size_t i = 0; i < tableau.stages; ++i) {
    if (turns_too_far(i, tableau.h)) return false;
  }
  return true;
}

// A stiff spring has a root on each side of its anchor, and a fast first guess can be nearer the
// far one.
bool Stepper::solve_stages(const Tableau& tableau, Scaled start) {
  if (!find_root(tableau, start, Guess::onwards)) return false;
  if (!equations_.reverses_a_line(tableau)) return true;
  equations_.stand(start, Side::after);
  return find_root(tableau, start, Guess::standstill);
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
  Corrector corrector(island_, world_, unit_tableau(), Problem::linear, step_);
  corrector.free_regimes();
  bool can = solve_for_rates(corrector, speed_scale());
  island_.for_each_row([&](const Link&, Row& row) {
    can &= row.floor == row.ceiling || abs(row.at[0].error) <= kResting;
    row.regime = row.start_regime;
  });
  return can;
}

bool Stepper::regimes_stood(const Tableau& tableau, bool converged) {
  bool stood = true;
  std::array<bool, kMostStages> is_overloaded{};
  island_.for_each_row([&](const Link&, const Row& row) {
    for (std::size_t i = 0; i < tableau.stages && row.has_limit(); ++i) {
      if (keeps_regime(row, row.at[i], tableau.h)) continue;
      if (row.is_hard() && row.regime == Regime::holding) {
        is_overloaded[i] = true;
      } else if (converged) {  // without a solution, only a row that holds against another says
                               // anything
        stood = false;
      }
    }
  });
  for (std::size_t i = 0; i < tableau.stages && stood; ++i)
    stood = !is_overloaded[i] || (converged && can_share_forces(i, tableau.h));
  return stood;
}

std::optional<Stepper::Solved> Stepper::solve(Scaled start, Scaled length) {
  if (turns_too_far(0, length)) return std::nullopt;
  Tableau tableau(world_.stages(), length);
  bool converged = solve_stages(tableau, start);
  if (tableau.stages > 1 && island_.has_limits && !regimes_stood(tableau, converged)) {
    equations_.stand(start, Side::after);
    tableau = Tableau(1, length);
    converged = solve_stages(tableau, start);
  }
  if (!converged) return std::nullopt;

  for (Member& member : island_.members) {
    if (!member.is_dynamic()) continue;
    locate(member);
    member.take_last_pose(tableau);
    member.take_last_velocities(tableau);
  }
  for (Row& row : island_.rows) row.reaction = row.at[tableau.last()].force;
  return tableau.stages == 1 ? Solved::in_one_stage : Solved::smoothly;
}

void Stepper::advance(Scaled start, Scaled length, int depth) {
  if (const std::optional<Solved> solved = solve(start, length)) {
    equations_.count_turns(start + length);
    equations_.stand(start + length, Side::before);
    if (island_.has_hard_rows) project_end(*solved, length);
    return;
  }
  if (depth == kDeepestHalving) fail("the stages, even in 2⁻²⁰ of a substep");
  ++island_.halvings;
  const Scaled half = length.times_two_to(-1);
  for (const Scaled from : {start, start + half}) {
    equations_.stand(from, Side::after);
    advance(from, half, depth + 1);
  }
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
    const auto unbound = [&](std::uint32_t node) {
      return node == kNoNode
                 ? BlockVec()
                 : times(island_.nodes[node].inverse_mass, island_.nodes[node].force[0]);
    };
    const Scale scale =
        equations_.rate_scale([&](const Member& member) { return unbound(member.node); },
                              [&](const Member& member) { return unbound(member.turn_node); });
    Corrector corrector(island_, world_, unit_tableau(), Problem::linear, step_);
    corrector.free_regimes();
    corrector.inherit_matrix();
    solve_for_forces(corrector, scale);
  }
  for (Row& row : island_.rows)
    row.reaction = row.law == Row::Law::none ? Scaled() : row.at[0].force;
}

}  // namespace hooke::detail::radau
