// Curves, loads and shifts.

#include "c/handle.hpp"

namespace hooke::c {

static void pair_members(Link link, hooke_curve& c, Sine& sine) {
  link(c.frequency, sine.frequency);
  link(c.amplitude, sine.amplitude);
  link(c.phase, sine.phase);
  link(c.offset, sine.offset);
}

static void pair_members(Link link, hooke_load& c, Load& load) {
  link(c.body, load.body);
  link.optional(c.has_curve, c.curve, load.curve);
  link(c.force, load.force);
  link(c.torque, load.torque);
  link(c.local_anchor, load.local_anchor);
}

static Curve curve_of(const hooke_curve* given) {
  const hooke_curve c = completed(given, struct_of<hooke_curve>(Sine()), "curve");
  if (c.kind == HOOKE_CURVE_SINE) return value_of<Sine>(c);
  if (c.kind != HOOKE_CURVE_BROKEN_LINE)
    throw std::invalid_argument(std::to_string(c.kind) + " is not a known kind of curve");
  require_items(c.points, c.point_count, "points");
  BrokenLine line;
  line.reserve(c.point_count);
  for (const hooke_curve_point& point : std::span(c.points, c.point_count))
    line.push_back({from_c(point.time), from_c(point.value)});
  return line;
}

static const Curve& curve_in(const hooke_world* handle, std::size_t index) {
  const std::span<const Curve> curves = idle(handle).world.curves();
  require_index(index, curves.size(), "curve");
  return curves[index];
}

static std::span<const CurvePoint> points_of(const Curve& curve) {
  const auto* line = std::get_if<BrokenLine>(&curve);
  return line != nullptr ? std::span(*line) : std::span<const CurvePoint>();
}

}  // namespace hooke::c

using namespace hooke;
using namespace hooke::c;

hooke_status hooke_curve_init(hooke_curve* curve, size_t size) {
  return initialised(curve, size, struct_of<hooke_curve>(Sine()));
}

hooke_status hooke_world_add_curve(hooke_world* world, const hooke_curve* curve, uint32_t* index) {
  return added(world, index, [&](World& inner) { return inner.add_curve(curve_of(curve)); });
}

hooke_status hooke_world_set_curve(hooke_world* world, uint32_t index, const hooke_curve* curve) {
  return changed(world, [&](World& inner) { inner.set_curve(index, curve_of(curve)); });
}

hooke_status hooke_world_get_curve_count(const hooke_world* world, uint32_t* out) {
  return guarded(
      [&] { target(out, "out") = static_cast<uint32_t>(idle(world).world.curves().size()); });
}

hooke_status hooke_world_get_curve(const hooke_world* world, uint32_t index, hooke_curve* out) {
  return guarded([&] {
    const Curve& curve = curve_in(world, index);
    const auto* sine = std::get_if<Sine>(&curve);
    auto full = struct_of<hooke_curve>(sine != nullptr ? *sine : Sine());
    full.kind = sine != nullptr ? HOOKE_CURVE_SINE : HOOKE_CURVE_BROKEN_LINE;
    full.point_count = static_cast<uint32_t>(points_of(curve).size());
    store(full, out, size_of(out, "out"));
  });
}

hooke_status hooke_world_get_curve_points(const hooke_world* world, uint32_t index,
                                          hooke_curve_point* out, size_t capacity, size_t* count) {
  return guarded([&] {
    const std::span<const CurvePoint> points = points_of(curve_in(world, index));
    if (!wants_items(points.size(), out, capacity, count)) return;
    for (const CurvePoint& point : points) *out++ = {to_c(point.time), to_c(point.value)};
  });
}

hooke_status hooke_load_init(hooke_load* load, size_t size) {
  return initialised(load, size, struct_of<hooke_load>(Load()));
}

hooke_status hooke_world_add_load(hooke_world* world, const hooke_load* load, uint32_t* index) {
  return added(world, index,
               [&](World& inner) { return inner.add_load(read_struct<Load>(load, "load")); });
}

hooke_status hooke_world_get_load_count(const hooke_world* world, uint32_t* out) {
  return guarded(
      [&] { target(out, "out") = static_cast<uint32_t>(idle(world).world.loads().size()); });
}

hooke_status hooke_world_get_load(const hooke_world* world, uint32_t index, hooke_load* out) {
  return guarded([&] { write_struct(idle(world).world.load(index), out); });
}

hooke_status hooke_world_set_load(hooke_world* world, uint32_t index, const hooke_load* load) {
  return changed(world,
                 [&](World& inner) { inner.set_load(index, read_struct<Load>(load, "load")); });
}

hooke_status hooke_world_remove_load(hooke_world* world, uint32_t index) {
  return changed(world, [&](World& inner) { inner.remove_load(index); });
}

hooke_status hooke_world_has_load(const hooke_world* world, uint32_t index, int32_t* out) {
  return guarded([&] { target(out, "out") = idle(world).world.has_load(index); });
}

hooke_status hooke_shift_init(hooke_shift* shift, size_t size) {
  return initialised(shift, size, {});
}

hooke_status hooke_world_get_shift(const hooke_world* world, uint32_t body, hooke_shift* out) {
  return guarded([&] {
    hooke_shift full{};
    if (const std::optional<Shift> shift = idle(world).world.shift(body))
      full = {.has_curve = 1,
              .curve = static_cast<uint32_t>(shift->curve),
              .offset = to_c(shift->offset)};
    store(full, out, size_of(out, "out"));
  });
}

hooke_status hooke_world_set_shift(hooke_world* world, uint32_t body, const hooke_shift* shift) {
  return changed(world, [&](World& inner) {
    const hooke_shift c = completed(shift, {}, "shift");
    inner.set_shift(
        body, c.has_curve != 0 ? std::optional(Shift{from_c(c.offset), c.curve}) : std::nullopt);
  });
}
