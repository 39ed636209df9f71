// What makes a deformable valid, and the pins, loads and kicks on it.

#include <algorithm>
#include <set>
#include <tuple>

#include "scene/check_parts.hpp"
#include "scene/regions.hpp"

namespace validation {
namespace {

void check_masses(const Subject& it, const Deformable& body) {
  it.require(body.density || body.mass_per_particle, "",
             "it needs 'density' or 'mass_per_particle'");
  if (!body.density) return it.positive("mass_per_particle", *body.mass_per_particle);
  it.require(!body.mass_per_particle, "mass_per_particle",
             "give 'density' or 'mass_per_particle', not both");
  it.positive("density", *body.density);

  const std::vector<bool> used = used_nodes(body.mesh.tetrahedra, body.mesh.nodes.size());
  const auto loose = std::find(used.begin(), used.end(), false);
  if (loose == used.end()) return;
  it.refuse("density", fmt::format("particle {} is in no tetrahedron, so a density gives it no "
                                   "mass; remove it, or give mass_per_particle",
                                   loose - used.begin()));
}

std::vector<Vector> starting_places(const Deformable& body) {
  std::vector<Vector> starts;
  for (std::size_t node = 0; node < body.mesh.nodes.size(); ++node)
    starts.push_back(start_of(body, node).position);
  return starts;
}

// `what` names the box, as in "a pin box".
void check_box(const Subject& it, std::string_view key, std::string_view what, const Region& box,
               const std::vector<Vector>& starts) {
  it.require(box.holds(box.min), key, fmt::format("{} has its min above its max", what));
  if (std::ranges::any_of(starts, [&](const Vector& at) { return box.holds(at); })) return;
  const auto extent = [&](std::size_t axis) {
    const auto [low, high] =
        std::ranges::minmax(starts, {}, [&](const Vector& at) { return at[axis]; });
    return fmt::format("{} to {}", shown(low[axis]), shown(high[axis]));
  };
  it.refuse(key, fmt::format("{} catches no particle; in the world they start at x {}, y {}, z {}",
                             what, extent(0), extent(1), extent(2)));
}

void check_leader(const Scene& scene, const Pin& pin) {
  const Subject it("pin", pin.name, pin.source);
  if (pin.body) {
    body_at(it, scene, "body", *pin.body);
    constexpr std::string_view kReason = "beside a body, which moves the pin";
    it.unused("velocity", pin.velocity, kReason);
    it.unused("shift", pin.shift, kReason);
    it.unused("curve", pin.curve, kReason);
  }
  check_shift_keys(it, scene, pin.shift, pin.curve, pin.velocity, "a pin");
}

std::string what_holds(const Scene& scene, const Pin& pin) {
  if (pin.curve) return "curve " + in_quotes(scene.curves[*pin.curve].name);
  return in_quotes(scene.bodies[pin.body.value_or(kWorld)].name);
}

// Of plain pins the last counts. One that is led cannot be overruled without a word.
void check_overlaps(const Scene& scene, const Deformable& body, const std::vector<Vector>& starts) {
  const auto motion_of = [](const Pin& pin) {
    return std::tuple(pin.body.value_or(kWorld), pin.velocity, pin.shift, pin.curve);
  };
  for (std::size_t node = 0; node < starts.size(); ++node) {
    const Pin* earlier = nullptr;
    for (const Pin& pin : body.pins) {
      if (!pin.holds(starts[node])) continue;
      if (earlier && (earlier->is_led() || pin.is_led()) && motion_of(*earlier) != motion_of(pin)) {
        Subject("deformable", body.name, pin.source)
            .refuse("", fmt::format("particle {} is pinned both to {} and to {}; part the boxes",
                                    node, what_holds(scene, *earlier), what_holds(scene, pin)));
      }
      earlier = &pin;
    }
  }
}

void check_pins(const Subject& it, const Scene& scene, const Deformable& body) {
  if (body.pins.empty()) return;
  const std::vector<Vector> starts = starting_places(body);
  for (const Pin& pin : body.pins) {
    check_box(pin.source.file.empty() ? it : Subject("deformable", body.name, pin.source), "",
              "a pin box", {pin.min, pin.max}, starts);
    check_leader(scene, pin);
  }
  if (std::ranges::any_of(body.pins, &Pin::is_led)) check_overlaps(scene, body, starts);
  for (const Pin& pin : body.pins) {
    if (pin.is_led() || !pin.name.empty()) {
      Subject("pin", pin.name, pin.source)
          .require(!particles_of(body, pin).empty(), "", "later pins take all its particles");
    }
  }
}

void check_track(const Subject& it, const Deformable& body) {
  std::set<std::size_t> seen;
  for (const std::size_t node : body.track) {
    if (node >= body.mesh.nodes.size()) {
      it.refuse("track", fmt::format("track names particle {}, but they run from 0 to {}", node,
                                     body.mesh.nodes.size() - 1));
    }
    if (!seen.insert(node).second)
      it.refuse("track", fmt::format("track names particle {} twice", node));
  }
}

const Deformable& check_target(const Subject& it, const Scene& scene, std::size_t index,
                               const std::optional<Region>& region) {
  if (index >= scene.deformables.size())
    it.refuse("body", fmt::format("there is no deformable {}", index));
  const Deformable& body = scene.deformables[index];
  if (region)
    check_box(it, "region", "its region of " + in_quotes(body.name), *region,
              starting_places(body));
  return body;
}

}  // namespace

void check(const Scene& scene, const Deformable& body) {
  const Subject it("deformable", body.name, body.source);
  it.require(!body.mesh.nodes.empty(), "mesh", "it has no particles");
  if (const auto fault = find_fault(body.mesh)) {
    it.refuse("mesh", fmt::format("tetrahedron {} {}", fault->tetrahedron, fault->cause));
  }
  check_masses(it, body);
  it.positive("youngs_modulus", body.youngs_modulus);
  it.in_range(body.poisson_ratio >= 0 && 2 * body.poisson_ratio < 1, "poisson_ratio",
              body.poisson_ratio, "be at least 0 and below 0.5");
  it.share_kept("damping_factor", body.damping_factor);
  it.not_negative("stiffness_damping", body.stiffness_damping);
  check_surface(it, scene, body.friction);
  check_pins(it, scene, body);
  check_track(it, body);
}

void check(const Scene& scene, const SoftLoad& load) {
  const Subject it("load", load.name, load.source);
  const Deformable& body = check_target(it, scene, load.deformable, load.region);
  if (load.pressure != 0 && faces_in(body, load.region).empty()) {
    it.refuse("pressure",
              fmt::format("a pressure needs a face of the surface of {}, with all three "
                          "corners in the region, and there is none",
                          in_quotes(body.name)));
  }
  check_curve_use(it, scene, load.curve, "");
}

void check(const Scene& scene, const SoftKick& kick) {
  const Subject it("kick", "", kick.source);
  check_target(it, scene, kick.deformable, kick.region);
  check_kick_time(it, scene, kick.time);
}

}  // namespace validation
