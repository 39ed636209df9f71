// Worlds, their settings and their steps.

#include "c/handle.hpp"
#include "methods/table.hpp"

namespace hooke::c {

constexpr std::array kEveryMethod = detail::for_every_method([](Method method) { return method; });
static_assert(kEveryMethod.size() == HOOKE_METHOD_RADAU + 1, "hooke.h must name every method");
constexpr std::array kPaths{Path::automatic, Path::portable, Path::scalar, Path::avx2,
                            Path::avx512};

static void pair_members(Link link, hooke_settings& c, WorldSettings& settings) {
  link.choice(c.method, settings.method, kEveryMethod, "method");
  link(c.substeps, settings.substeps);
  link(c.iterations, settings.iterations);
  link(c.velocity_iterations, settings.velocity_iterations);
  link.choice(c.path, settings.execution.path, kPaths, "path");
  link(c.threads, settings.execution.threads);
  link(c.gravity, settings.gravity);
  link(c.damping_factor, settings.damping_factor);
}

static void pair_members(Link link, hooke_kick& c, Kick& kick) {
  link(c.body, kick.body);
  link(c.substep, kick.substep);
  link(c.impulse, kick.impulse);
  link(c.local_anchor, kick.local_anchor);
}

static void pair_members(Link link, hooke_break& c, SpringBreak& event) {
  link(c.spring, event.spring);
  link(c.substep, event.substep);
  link(c.time, event.time);
}

static void pair_members(Link link, hooke_closed_joint& c, ClosedJoint& closed) {
  link(c.joint, closed.joint);
  link(c.row, closed.row);
  link(c.gap, closed.gap);
}

template <class Value>
static hooke_status with_setting(hooke_world* handle, Value WorldSettings::*setting, Value value) {
  return changed(handle, [&](World& world) {
    WorldSettings settings = world.settings();
    settings.*setting = value;
    world.set_settings(settings);
  });
}

}  // namespace hooke::c

using namespace hooke;
using namespace hooke::c;

int hooke_path_available(int32_t path) {
  return path >= 0 && path < std::ssize(kPaths) && available(kPaths[static_cast<size_t>(path)]);
}

int hooke_threads_available() { return threads_available(); }

hooke_status hooke_settings_init(hooke_settings* settings, size_t size) {
  return initialised(settings, size, struct_of<hooke_settings>(WorldSettings()));
}

hooke_status hooke_world_create(const hooke_settings* settings, hooke_world** out) {
  return guarded([&] {
    require_pointer(out, "out");
    *out = new hooke_world{World(
        settings != nullptr ? read_struct<WorldSettings>(settings, "settings") : WorldSettings())};
  });
}

hooke_status hooke_world_copy(const hooke_world* world, hooke_world** out) {
  return guarded([&] {
    require_pointer(out, "out");
    *out = new hooke_world(idle(world));
    (*out)->report = nullptr;
  });
}

hooke_status hooke_world_destroy(hooke_world* world) {
  return guarded([&] {
    if (world != nullptr) delete &idle(world);
  });
}

hooke_status hooke_world_get_settings(const hooke_world* world, hooke_settings* out) {
  return guarded([&] { write_struct(idle(world).world.settings(), out); });
}

hooke_status hooke_world_set_settings(hooke_world* world, const hooke_settings* settings) {
  return changed(world, [&](World& inner) {
    auto given = read_struct<WorldSettings>(settings, "settings");
    given.stages = inner.settings().stages;
    given.memory_limit = inner.settings().memory_limit;
    given.contact = inner.settings().contact;
    inner.set_settings(given);
  });
}

hooke_status hooke_world_get_stages(const hooke_world* world, int32_t* out) {
  return guarded([&] { target(out, "out") = idle(world).world.settings().stages; });
}

hooke_status hooke_world_set_stages(hooke_world* world, int32_t stages) {
  return with_setting(world, &WorldSettings::stages, stages);
}

hooke_status hooke_world_get_memory_limit(const hooke_world* world, uint64_t* out) {
  return guarded([&] { target(out, "out") = idle(world).world.settings().memory_limit; });
}

hooke_status hooke_world_set_memory_limit(hooke_world* world, uint64_t bytes) {
  return with_setting(world, &WorldSettings::memory_limit, bytes);
}

hooke_status hooke_world_reserve(hooke_world* world, size_t bodies, size_t springs) {
  return changed(world, [&](World& inner) { inner.reserve(bodies, springs); });
}

hooke_status hooke_summary_init(hooke_summary* summary, size_t size) {
  return initialised(summary, size, {});
}

hooke_status hooke_world_get_summary(const hooke_world* world, hooke_summary* out) {
  return guarded([&] {
    const World& inner = idle(world).world;
    const auto narrow = [](size_t count) { return static_cast<uint32_t>(count); };
    const hooke_summary summary{.bodies = narrow(inner.bodies().size()),
                                .springs = narrow(inner.spring_count()),
                                .joints = narrow(inner.joint_count()),
                                .deformables = narrow(inner.deformables().size()),
                                .colliders = narrow(inner.colliders().size()),
                                .breaks = narrow(report_of(world).breaks.size()),
                                .frames = inner.frame_count(),
                                .time = to_c(inner.time())};
    store(summary, out, size_of(out, "out"));
  });
}

hooke_status hooke_kick_init(hooke_kick* kick, size_t size) {
  return initialised(kick, size, struct_of<hooke_kick>(Kick()));
}

hooke_status hooke_world_step(hooke_world* world, hooke_fix numerator, hooke_fix denominator,
                              const hooke_kick* kicks, size_t kick_count) {
  return hooke_world_step_with_soft_kicks(world, numerator, denominator, kicks, kick_count, nullptr,
                                          0);
}

hooke_status hooke_world_step_with_soft_kicks(hooke_world* world, hooke_fix numerator,
                                              hooke_fix denominator, const hooke_kick* kicks,
                                              size_t kick_count, const hooke_soft_kick* soft_kicks,
                                              size_t soft_kick_count) {
  return changed(world, [&](World& inner) {
    world->kicks.clear();
    for (size_t i = 0; i < kick_count; ++i) {
      world->kicks.push_back(read_struct<Kick>(item_of(kicks, i, "kicks"), "kicks"));
      require_body(inner, world->kicks.back().body);
    }
    read_soft_kicks(soft_kicks, soft_kick_count, world->soft_kicks);
    world->report = &inner.step({from_c(numerator), from_c(denominator)}, world->kicks,
                                std::span(world->soft_kicks).first(soft_kick_count));
  });
}

hooke_status hooke_world_prepare(hooke_world* world, hooke_fix numerator, hooke_fix denominator) {
  return changed(world, [&](World& inner) {
    inner.prepare({from_c(numerator), from_c(denominator)});
  });
}

hooke_status hooke_break_init(hooke_break* event, size_t size) {
  return initialised(event, size, {});
}

hooke_status hooke_world_get_break(const hooke_world* world, uint32_t index, hooke_break* out) {
  return guarded([&] {
    const std::vector<SpringBreak>& breaks = report_of(world).breaks;
    require_index(index, breaks.size(), "break");
    write_struct(breaks[index], out);
  });
}

hooke_status hooke_world_get_events(const hooke_world* world, uint32_t* out, size_t capacity,
                                    size_t* count) {
  return guarded([&] { give_list(report_of(world).events, out, capacity, count); });
}

hooke_status hooke_world_get_halvings(const hooke_world* world, uint32_t* out, size_t capacity,
                                      size_t* count) {
  return guarded([&] { give_list(report_of(world).halvings, out, capacity, count); });
}

hooke_status hooke_closed_joint_init(hooke_closed_joint* closed, size_t size) {
  return initialised(closed, size, {});
}

hooke_status hooke_world_get_closed_joint(const hooke_world* world, hooke_closed_joint* out) {
  return guarded([&] {
    const std::optional<ClosedJoint>& closed = report_of(world).closed;
    auto full = struct_of<hooke_closed_joint>(closed.value_or(ClosedJoint()));
    full.found = closed.has_value();
    store(full, out, size_of(out, "out"));
  });
}
