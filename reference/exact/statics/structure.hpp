#pragma once

#include <vector>

#include "exact/statics/constrained_solver.hpp"
#include "exact/statics/mechanism.hpp"
#include "exact/statics/solid.hpp"

namespace reference::statics {

/// A structure's equations where it stands. The system's force includes the hard rows' reactions.
struct Linearisation : System {
  Sparse mass;
  Values masses;  ///< its diagonal
  HardRows hard;
  Values reactions;
  /// For each unknown, the ω² that its stiffness would give it alone, or more. Rounding in the
  /// stiffness is in proportion to this.
  Values rates;
  /// The force that is out of balance, as a share of the terms that it is the sum of.
  double imbalance = 0;
  Index worst_block = 0;  ///< where that is largest

  /// The hard rows that a small motion leaves at their targets, as equalities. The rest exert
  /// nothing.
  [[nodiscard]] HardRows holding_rows() const;
};

/// The steps allowed for closing joints: from anywhere, and after a step along them.
inline constexpr int kStepsToClose = 400;
inline constexpr int kStepsToReclose = 16;

/// A model's bodies and deformables, under one numbering of the unknowns.
class Structure {
 public:
  struct Pose {
    Mechanism::Pose mechanism;
    std::vector<Solid::Shape> solids;
    Values travel;  ///< the sum of the steps from the start
  };

  Structure(const Model<Precise>& model, const StaticsOptions& options);
  Structure(const Structure&) = delete;
  Structure& operator=(const Structure&) = delete;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] Ledger& ledger() { return ledger_; }
  [[nodiscard]] Mechanism& mechanism() { return mechanism_; }
  [[nodiscard]] const Mechanism& mechanism() const { return mechanism_; }
  [[nodiscard]] const std::vector<Solid>& solids() const { return solids_; }
  [[nodiscard]] const Values& travel() const { return travel_; }
  /// How far from its rest shape each deformable starts.
  [[nodiscard]] const Values& starting_reach() const { return starting_reach_; }
  /// A block that has gone so far that nothing can be holding it, or kHeld.
  [[nodiscard]] Index runaway() const;

  [[nodiscard]] Pose pose() const;
  void restore(const Pose& pose);
  /// The most that a step would turn or strain anything.
  [[nodiscard]] double size_of(const Values& step) const;
  void move(const Values& step);
  /// Moves the bodies as little as closes the joints, and the rows that `holds` marks. Returns a
  /// row that stays open, if any does.
  std::optional<ModelPart> close_joints(int most_steps, const std::vector<bool>& holds = {});

  /// Takes the shifts and the drives further from an equilibrium, and moves the rest as it
  /// foresees.
  void drive_on(const Linearisation& at, ConstrainedSolver& solver);

  [[nodiscard]] Linearisation linearise();

  /// Readies `solver` for K + shift · M, with those of the hard rows.
  void prepare(ConstrainedSolver& solver, const Linearisation& at, HardRows rows, double shift,
               bool keeps_factor = false) const;
  /// Factorises that with the holding rows, and about the least shift from `shift` up that makes it
  /// positive definite.
  void factorise_definite(ConstrainedSolver& solver, const Linearisation& at, double shift) const;
  /// Readies it for the diagonal of M alone, which projects onto the motions that the rows allow.
  static void prepare_projection(ConstrainedSolver& solver, const Values& masses, HardRows rows);

 private:
  [[nodiscard]] Sparse mass() const;
  std::optional<ModelPart> close_mechanism(int most_steps, const std::vector<bool>& holds = {});
  bool try_driving(double progress, const Linearisation& at, ConstrainedSolver& solver);
  /// Each unknown's value becomes the largest of its island.
  [[nodiscard]] Values largest_of_island(const Values& values) const;
  void fall_freely(Linearisation& at) const;
  [[nodiscard]] Values reactions_to(const Values& force, const Linearisation& at);
  [[nodiscard]] Values foreseen_reactions(const Linearisation& at);
  void measure(Linearisation& at);

  Layout layout_;
  Mechanism mechanism_;
  std::vector<Solid> solids_;
  std::vector<Index> islands_;
  std::vector<bool> is_supported_;  // by island
  Values of_bodies_;                // 1 for a body's unknowns, and 0 for a node's
  Ledger ledger_;
  Sparse free_mass_;  // between nodes that are not pinned
  Values travel_;
  Values starting_reach_;
  Values reach_;  // the most that each unknown has been, against which it is rounded
  ConstrainedSolver projector_{ledger_};
};

}  // namespace reference::statics
