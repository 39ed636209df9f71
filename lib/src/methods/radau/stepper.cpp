#include "methods/radau/stepper.hpp"

#include "methods/radau/energy.hpp"
#include "methods/radau/iteration.hpp"
#include "methods/radau/regimes.hpp"
#include "methods/radau/solid_laws.hpp"

namespace hooke::detail::radau {

void Stepper::begin() {
  island_.bounces = island_.halvings = 0;
  island_.closed.reset();
  locate(island_.members.front());
  step_.computing("position");
  equations_.load();
  equations_.stand({}, Side::after);
}

void Stepper::close_joints(bool projects) {
  if (!island_.has_hard_rows) return;
  if (is_open()) close();
  if (projects) project_start();
}

void Stepper::finish() {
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
  take_last_stage(tableau);
  return tableau.stages == 1 ? Solved::in_one_stage : Solved::smoothly;
}

void Stepper::take_last_stage(const Tableau& tableau) {
  for (Member& member : island_.members) {
    if (!member.is_dynamic()) continue;
    locate(member);
    member.take_last_pose(tableau);
    member.take_last_velocities(tableau);
  }
  for (Row& row : island_.rows) row.reaction = row.at[tableau.last()].force;
}

void Stepper::end_part(Solved solved, Scaled start, Scaled length) {
  equations_.count_turns(start + length);
  equations_.stand(start + length, Side::before);
  if (island_.has_hard_rows) project_end(solved, length);
}

void Stepper::advance(Scaled start, Scaled length, int depth) {
  if (const std::optional<Solved> solved = solve(start, length))
    return end_part(*solved, start, length);
  if (depth == kDeepestHalving) fail("the stages, even in 2⁻²⁰ of a substep");
  ++island_.halvings;
  const Scaled half = length.times_two_to(-1);
  for (const Scaled from : {start, start + half}) {
    equations_.stand(from, Side::after);
    advance(from, half, depth + 1);
  }
}

}  // namespace hooke::detail::radau
