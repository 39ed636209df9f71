#pragma once

#include <span>

#include "bodies/forcing.hpp"
#include "joints/joint_set.hpp"
#include "soft/pins.hpp"
#include "springs/spring_store.hpp"

namespace hooke::detail::radau {

/// The parts of a world that radau reads and writes.
struct Surroundings {
  const WorldSettings& settings;
  std::span<const RigidBody> bodies;  ///< as they were before the frame
  std::span<SolverBody> moving;       ///< and as they are now
  SpringStore& springs;
  JointSet& joints;
  Forcing& forcing;
  std::span<DeformableBody> deformables;
  const Attachments<SoftLoad>& soft_loads;
  const Pins& pins;
  std::span<const Collider> colliders;

  [[nodiscard]] std::size_t stages() const {
    return settings.stages == 0 ? 3 : static_cast<std::size_t>(settings.stages);
  }
};

}  // namespace hooke::detail::radau
