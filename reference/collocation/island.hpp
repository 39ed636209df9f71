#pragma once

#include <optional>
#include <vector>

#include "collocation/membership.hpp"
#include "collocation/row_solver.hpp"
#include "collocation/stages.hpp"

namespace reference {

/// How near a hard row must be to its target to be at it. Each tolerance is the larger of an
/// absolute one and a share of the row's size.
struct Nearness {
  double gap = 0;
  double gap_share = 0;
  double rate = 0;
  double rate_share = 0;  ///< per second
};

/// An island, and what is done to it between steps: closing, projection and reactions, as
/// docs/reference/radau.md defines them. All but close() need the rows to have been read, and all
/// leave them so.
template <class Real>
class Island {
 public:
  Island(const IslandModel<Real>& island, double precision);

  const Membership members;
  Mechanism<Real> mechanism;
  Nearness nearness;
  std::vector<Real> forces;  ///< of the rows, as last found

  [[nodiscard]] double gap_tolerance(std::size_t row) const;
  [[nodiscard]] double rate_tolerance(std::size_t row) const;
  /// Whether it is hard, acts, and is a motor or at its target.
  [[nodiscard]] bool touches(std::size_t row) const;
  /// A row with its own limits, in the regime that its state shows.
  [[nodiscard]] RowPlan<Real> present_plan(std::size_t row) const;
  [[nodiscard]] Plan<Real> present_plan() const;
  /// Each row's rate less its aim.
  [[nodiscard]] std::vector<Real> slips() const;

  /// Moves the bodies until no row is open. Those that hold in `held`, if it is given, are brought
  /// to their targets from either side. Throws NoConvergence.
  void close(const Plan<Real>* held = nullptr);

  /// The impulses of an instant, which no finite force can supply. Returns how many rows bounced.
  int strike();
  /// The rows that touch reach their aims, or pass them with an impulse at a limit of `limits`.
  /// They bounce if they were approaching at the slips `before`, since which `forces` have acted
  /// for `h`. Returns how many did.
  int project(Plan<Real> limits, const std::vector<Real>& before, const Real& h);
  /// The hard rows that hold in a plan reach their aims.
  void project(const Plan<Real>& plan);

  /// Sets `forces`. Spring rows obey their laws. Hard rows that hold in the plan stay at rest
  /// against their targets or change to a limit, and the others stay at theirs. Returns each hard
  /// row's acceleration away from its aim.
  std::vector<Real> react(Plan<Real>& plan);
  /// With the forces of react(), and those of the springs and the pins.
  [[nodiscard]] State<Real> state();

  /// Whether the hard rows that hold in a plan can do what `exerted` does with forces within their
  /// limits, but for what changes no rate noticeably in the time `h`.
  bool can_share(const Plan<Real>& plan, const std::vector<Real>& exerted, const Real& h);

  /// Renews Mechanism::redundant, for the hard rows that hold in a plan.
  void find_redundant(const Plan<Real>& plan);

  /// A step of one stage.
  Stages<Real>& single_stage();
  /// The failure of a solve under a plan.
  [[nodiscard]] NoConvergence failure(const char* trouble, const Plan<Real>& plan, double h) const;
  [[nodiscard]] std::int64_t matrix_work() const;
  /// Of the single stage.
  [[nodiscard]] std::int64_t linearisations() const {
    return single_stage_ ? single_stage_->linearisations() : 0;
  }

 private:
  [[nodiscard]] RowPlan<Real> impulsive_plan(std::size_t row) const;
  [[nodiscard]] Plan<Real> as_equalities(const Plan<Real>& plan) const;
  void close_to(const Plan<Real>& plan, int depth);
  bool choose_regimes(const std::vector<Real>& gaps, Plan<Real>& plan);
  bool find_impulses(const std::vector<Real>& gaps, Plan<Real>& plan);
  [[nodiscard]] bool makes_energy(const std::vector<Real>& before, const std::vector<Real>& gaps,
                                  const Real& h) const;
  void apply_impulses();
  void reach(Plan<Real> plan);

  RowSolver<Real> solver_;
  std::optional<Stages<Real>> single_stage_;
};

}  // namespace reference
