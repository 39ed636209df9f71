#pragma once

#include <optional>
#include <vector>

#include "bodies/forcing.hpp"
#include "contact/contact_store.hpp"
#include "contact/obstacles.hpp"
#include "execution/removals.hpp"
#include "hooke/world.hpp"
#include "joints/joint_set.hpp"
#include "methods/contact/swept_contact.hpp"
#include "methods/radau/radau.hpp"
#include "methods/rk4.hpp"
#include "methods/sdirk2.hpp"
#include "soft/pins.hpp"
#include "springs/spring_solver.hpp"

namespace hooke {

/// frame.cpp advances this; the other files here edit it between frames.
struct World::State {
  WorldSettings settings;
  std::vector<RigidBody> bodies;
  detail::SpringStore springs;
  detail::JointSet joints;
  std::vector<DeformableBody> deformables;
  detail::Attachments<SoftLoad> soft_loads{"soft load"};
  detail::Pins pins;
  std::vector<Collider> colliders;
  std::vector<Vec3> collider_forces;
  detail::ContactStore contact;
  detail::Forcing forcing;
  detail::Removals removed_bodies;
  detail::Removals removed_colliders;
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
  std::optional<detail::Radau> radau;
  struct Touching {
    detail::contact::ContactSet set;
    detail::contact::SweptContact sweeps;
    /// What it was made for, with each one's friction.
    std::vector<std::pair<detail::SoftSolver::Preparation, std::optional<Fix128>>> meshes;
  };
  std::optional<Touching> touching;  ///< under WorldSettings::contact
  detail::Obstacles obstacles;       ///< without it
  std::vector<Vec3> new_collider_forces;
  bool any_body_is_damped = false;

  // Each throws std::out_of_range for what is unknown or removed.
  void require_body(std::size_t index) const;
  void require_ends(std::size_t a, std::size_t b) const;
  void require_spring(std::size_t index) const;
  void require_joint(std::size_t index) const;
  void require_load(std::size_t index) const;
  void require_collider(std::size_t index) const;
  void require_part(const Part& part) const;
  DeformableBody& deformable(std::size_t index);
  /// Each at an index that is in use, removed, or the next.
  void put_joint(std::size_t index, PlacedJoint placed);
  void put_load(std::size_t index, const Load& load);
  void put_soft_load(std::size_t index, SoftLoad load);
  void put_pin(std::size_t index, Pin pin);

  void invalidate() { prepared_h = {}; }
  void invalidate_contact() {
    if (settings.contact) invalidate();
  }
  void prepare(detail::Substep& step);
  void run_frame(TimeStep dt, std::span<const Kick> kicks, std::span<const SoftKick> soft_kicks,
                 detail::Substep& step);
  void undo_frame();
  void clear_report();

 private:
  /// The h of the bodies and the springs.
  [[nodiscard]] detail::Scaled stage_length(detail::Scaled h) const;
  [[nodiscard]] detail::radau::Surroundings surroundings();
  void prepare_everything(detail::Substep& step);
  void run_substep(detail::Substep& step);
  void solve_other_constraints(detail::Substep& step);
  void prepare_deformables(detail::Scaled h);
  void kick_deformables(std::span<const SoftKick> kicks, int substep, detail::Substep& step);
  /// All of a substep of order 1 but the contacts.
  void deform(std::size_t index, detail::Substep& step);
  void touch(std::size_t index, detail::Substep& step);
  void damp(detail::Substep& step);

  [[nodiscard]] detail::contact::Stage contact_stage();
  [[nodiscard]] bool is_contact_for_deformables() const;
  void lay_out_shapes(detail::contact::Layout& layout) const;
  void lay_out_links(detail::contact::Layout& layout) const;
  void prepare_contact();
  void sum_collider_forces(detail::Substep& step);
};

}  // namespace hooke
