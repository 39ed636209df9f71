#pragma once

#include <optional>
#include <vector>

#include "hooke/world.hpp"
#include "joints/joint_set.hpp"
#include "methods/rk4.hpp"
#include "methods/sdirk2.hpp"
#include "springs/spring_solver.hpp"

namespace hooke {

/// world.cpp edits this between frames; frame.cpp advances it.
struct World::State {
  WorldSettings settings;
  std::vector<RigidBody> bodies;
  detail::SpringStore springs;
  detail::JointSet joints;
  std::vector<DeformableBody> deformables;
  std::vector<Collider> colliders;
  std::vector<Vec3> collider_forces;
  StepReport report;
  Fix128 time;
  std::uint64_t frame_count = 0;

  // Worked out by prepare().
  detail::Scaled prepared_h;  ///< zero after a change that needs it done again
  detail::Bodies solver_bodies;
  detail::SpringSolver spring_solver;
  std::vector<std::size_t> edited_bodies;  ///< since then, in ways that leave the rest valid
  std::optional<detail::Sdirk2> sdirk2;    ///< each only if it is the method
  std::optional<detail::Rk4> rk4;
  std::vector<std::size_t> spheres;
  std::vector<Vec3> new_collider_forces;
  bool any_body_is_damped = false;

  void invalidate() { prepared_h = {}; }
  void prepare(detail::Substep& step);
  void run_frame(TimeStep dt, std::span<const Kick> kicks, detail::Substep& step);
  void undo_frame();

 private:
  /// The h of the bodies and the springs.
  [[nodiscard]] detail::Scaled stage_length(detail::Scaled h) const;
  void prepare_everything(detail::Substep& step);
  void run_substep(detail::Substep& step);
  void solve_other_constraints(detail::Substep& step);
  void advance_deformable(DeformableBody& body, detail::Substep& step);
  void damp(detail::Substep& step);
};

}  // namespace hooke
