#pragma once

#include "joints/joint_set.hpp"
#include "methods/contact/sweeper.hpp"

namespace hooke::detail::contact {

/// Contact under the methods of order 1, in sweeps among the joints' rows.
class SweptContact {
 public:
  /// Before Predict, with the rows taken. True if it has moved something, so that they must be
  /// taken again.
  bool prepare_substep(ContactSet& set, JointSet& joints, const Stage& world, Substep& step,
                       StepReport& report);
  /// After the springs and the tetrahedra. It solves the rows too.
  void solve(ContactSet& set, JointSet& joints, const Stage& world, Substep& step,
             StepReport& report);

 private:
  class Solver;

  void take_contacts(const ContactSet& set, const JointSet& joints);
  /// One sweep of a group with joints, or its recalled impulses, on the world's velocities.
  void sweep_among_rows(ContactSet& set, std::uint32_t group, bool is_first, const Stage& world,
                        Substep& step);

  Prelude prelude_;
  Sweeper sweeper_;
  Problem problem_;
  Lists joints_;  // of each group, by their places in the order of solving
  Twists changes_;
  Twists totals_;
  Twists present_;
  bool is_ready_ = false;  // whether take_contacts() has seen the set's present contacts
};

}  // namespace hooke::detail::contact
