#include "c/handle.hpp"
#include "hooke/snapshot.hpp"

using namespace hooke;
using namespace hooke::c;

namespace {

std::span<const std::uint8_t> bytes_of(const void* bytes, std::size_t size, const char* name) {
  require_items(bytes, size, name);
  return {static_cast<const std::uint8_t*>(bytes), size};
}

}  // namespace

uint32_t hooke_solver_revision() { return solver_revision(); }

hooke_status hooke_world_get_hash(const hooke_world* world, uint64_t* out) {
  return guarded([&] { target(out, "out") = state_hash(idle(world).world); });
}

hooke_status hooke_world_save(const hooke_world* world, void* out, size_t capacity, size_t* count) {
  return guarded([&] {
    give_list(save_snapshot(idle(world).world), static_cast<uint8_t*>(out), capacity, count);
  });
}

hooke_status hooke_world_restore(hooke_world* world, const void* snapshot, size_t size) {
  return changed(world, [&](World& inner) {
    restore_snapshot(inner, bytes_of(snapshot, size, "snapshot"));
    world->report = nullptr;
  });
}

hooke_status hooke_snapshot_info_init(hooke_snapshot_info* info, size_t size) {
  return initialised(info, size, {});
}

hooke_status hooke_snapshot_inspect(const void* snapshot, size_t size, hooke_snapshot_info* out) {
  return guarded([&] {
    const SnapshotInfo info = inspect_snapshot(bytes_of(snapshot, size, "snapshot"));
    store({.format = info.format,
           .revision = info.revision,
           .frames = info.frame_count,
           .time = to_c(info.time)},
          out, size_of(out, "out"));
  });
}

hooke_status hooke_world_first_difference(const hooke_world* first, const hooke_world* second,
                                          char* out, size_t capacity, size_t* count) {
  return guarded([&] {
    const auto difference = first_difference(idle(first).world, idle(second).world);
    const std::string text = difference ? describe(*difference) : "";
    give_list(std::span(text.c_str(), text.size() + 1), out, capacity, count);
  });
}
