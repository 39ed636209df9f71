#pragma once

#include "c/structs.hpp"
#include "hooke/world.hpp"

struct hooke_world {
  hooke::World world;
  const hooke::StepReport* report = nullptr;  ///< the world's own, once it has stepped
  std::vector<hooke::Kick> kicks;             ///< kept from step to step, for its memory
  std::vector<hooke::SoftKick> soft_kicks;    ///< likewise
  bool busy = false;                          ///< while it is being changed, which may call back
};

namespace hooke::c {

inline const hooke_world& idle(const hooke_world* handle) {
  if (target(handle, "world").busy)
    throw std::invalid_argument("a callback may not use the world that calls it");
  return *handle;
}

/// The whole of a C function that changes a world.
template <class Change>
hooke_status changed(hooke_world* handle, const Change& change) noexcept {
  if (const hooke_status status = guarded([&] { idle(handle); })) return status;
  handle->busy = true;
  const hooke_status status = guarded([&] { change(handle->world); });
  handle->busy = false;
  return status;
}

/// The same for one that adds something, where `add` returns its index.
template <class Add>
hooke_status added(hooke_world* handle, std::uint32_t* index, const Add& add) noexcept {
  return changed(handle, [&](World& world) {
    const std::size_t at = add(world);
    if (index != nullptr) *index = static_cast<std::uint32_t>(at);
  });
}

inline const StepReport& report_of(const hooke_world* handle) {
  static const StepReport none;
  return idle(handle).report != nullptr ? *handle->report : none;
}

inline const DeformableBody& deformable_of(const hooke_world* handle, std::size_t index) {
  const std::span bodies = idle(handle).world.deformables();
  require_index(index, bodies.size(), "deformable");
  return bodies[index];
}

/// The whole of a C function that gives a reaction.
template <class Find>
hooke_status reacted(hooke_vec3* force, hooke_vec3* torque, const Find& find) noexcept {
  return guarded([&] {
    require_pointer(force, "force");
    require_pointer(torque, "torque");
    const Reaction reaction = find();
    *force = to_c(reaction.force);
    *torque = to_c(reaction.torque);
  });
}

/// Into a list that keeps its memory from step to step.
void read_soft_kicks(const hooke_soft_kick* given, std::size_t count, std::vector<SoftKick>& kicks);
RigidBody body_of(const hooke_body* given, const char* name);

inline void require_body(const World& world, std::size_t index) {
  require_index(index, world.bodies().size(), "body");
}

}  // namespace hooke::c
