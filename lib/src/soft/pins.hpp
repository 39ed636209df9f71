#pragma once

#include "bodies/forcing.hpp"
#include "hooke/world.hpp"
#include "soft/attachments.hpp"
#include "soft/soft_solver.hpp"

namespace hooke::detail {

struct HeldPin : Pin {
  std::vector<Vec3> anchors;  ///< in its body's frame, one for each particle; else empty
  Reaction reaction;
  Reaction new_reaction;
};

/// A world's pins.
class Pins : public Attachments<HeldPin> {
 public:
  Pins() : Attachments("pin") {}

  /// Takes its anchors and sets its particles' velocities, at an index that is in use, removed, or
  /// the next. What it names must exist, but for the particles.
  void attach(std::size_t index, Pin pin, DeformableBody& soft, std::span<const RigidBody> bodies,
              const Forcing& forcing, Fix128 time);
  /// Removes those on this body.
  void release(std::size_t body);

  /// For SoftSolver::prepare(); it lasts until the next call. It allocates only for a larger body.
  /// @throws std::out_of_range if the deformable has lost a particle.
  std::span<const Hold> holds(std::size_t deformable, const DeformableBody& soft,
                              std::span<const RigidBody> bodies);

  // Under the methods of order 1, for one deformable.
  /// Moves the particles that are Hold::placed from the substep's start to its end.
  void place(std::size_t deformable, const Particles& particles, std::span<const SolverBody> bodies,
             Forcing& forcing, Substep& step) const;
  /// Joins those that are Hold::attached to their bodies.
  void pull(std::size_t deformable, const Particles& particles, std::span<Vec3> borne,
            std::span<SolverBody> bodies, Substep& step) const;

  /// Under every method: works out the reactions from each SoftSolver::borne().
  void end_frame(std::span<DeformableBody> deformables, std::span<const SolverBody> bodies,
                 const Vec3& gravity, Forcing& forcing, Substep& step);
  void commit();

 private:
  std::vector<Hold> holds_;
};

}  // namespace hooke::detail
