// The energy that impacts and contacts add, and the most that a converged scheme may.

#include <algorithm>

#include "analysis/conservation.hpp"
#include "analysis/contact_laws.hpp"
#include "analysis/solids.hpp"
#include "scene/fields.hpp"

namespace validation {
namespace {

constexpr double kRoundsOfImpacts = 8;

/// A scene's free rigid bodies, in the norm of their masses, where a speed is √(2 K).
struct Heft {
  double mass = 0;
  double pull = 0;       ///< √Σ F²/m, of gravity and steady forces
  double lopsided = 0;   ///< the most of (I_max − I_min)² / (I_x I_y I_z)
  double cornered = 0;   ///< the most of R / I, about an axis that swings its ends
  bool is_level = true;  ///< whatever an impact pushes against is a level floor
};

Heft heft_of(const Scene& scene) {
  Heft heft;
  const Vector& gravity = scene.solver.gravity;
  for (const Body& body : scene.bodies) {
    if (!body.is_dynamic()) {
      heft.is_level &= !body.has_shape();
      continue;
    }
    const Vector force = body.mass * gravity + body.force;
    heft.mass += body.mass.to_double();
    heft.pull += (dot(force, force) / body.mass).to_double();
    heft.is_level &= body.force == Vector{};
    if (!body.inertia) continue;
    const auto [x, y, z] = spot_of(precise(*body.inertia));
    const auto [least, most] = std::minmax({x, y, z});
    heft.lopsided = std::max(heft.lopsided, (most - least) * (most - least) / (x * y * z));
    const double cornered = body.box       ? norm(spot_of(precise(*body.box))) / 2 / least
                            : body.capsule ? body.capsule->length.to_double() / 2 / std::min(x, z)
                                           : 0;
    heft.cornered = std::max(heft.cornered, cornered);
  }
  heft.pull = std::sqrt(heft.pull);
  for (const Collider& collider : scene.colliders) {
    heft.is_level &= collider.shape == Shape::plane && collider.orientation == Rotation<Number>() &&
                     cross(collider.normal, gravity) == Vector{} &&
                     dot(collider.normal, gravity) <= 0;
  }
  return heft;
}

// No impact adds kinetic energy, but the scheme moves poses without touching velocities. With
// `speed` the most that the frame can reach, and `overlap` what it starts with:
double most_gain(const Heft& heft, double h, double substeps, double impacts, double speed,
                 double overlap) {
  // An impact moves a body by up to h times its change of velocity, which may be uphill.
  const double timing = heft.is_level ? 0 : impacts * 2 * h * speed * heft.pull;
  // A contact's change of spin Δ turns it by h Δ, which adds h Δ·(I ω × ω), and takes at least
  // Δ·I Δ/2 away. This is twice the most that can be left, for the terms of higher order.
  const double turning = substeps * h * h * std::pow(speed, 4) * heft.lopsided / 3;
  // A corner leaves its straight line by R (h ω)²/2 in a substep, and parting lifts the body.
  const double lift = overlap + substeps * (0x1p-40 + heft.cornered * h * h * speed * speed / 2);
  return timing + turning + std::sqrt(heft.mass) * heft.pull * lift +
         impacts * 0x1p-38 * speed * speed;
}

bool is_kicked(const Scene& scene, const Frame& before, const Frame& after) {
  bool is_within = false;
  for_each_kick(scene, [&](const auto& kick) {
    const std::int64_t frame = kick.substep(scene.solver) / scene.solver.substeps;
    is_within |= frame >= before.index && frame < after.index;
  });
  return is_within;
}

}  // namespace

LawRecord energy_gains(const Trajectory& run, const RoundingBound& rounding,
                       const std::vector<double>& overlaps) {
  const Scene& scene = *run.scene;
  if (!is_passive(scene)) return {};
  const Mechanics mechanics(run.scene);
  const Heft heft = heft_of(scene);
  const double h = scene.solver.substep().to_double();
  // What a method does to springs, joints and tetrahedra has no such bound.
  const bool has_only_free_bodies =
      scene.springs.empty() && !scene.has_constraints() && scene.deformables.empty();
  std::vector<Precise> energies;
  std::vector<double> kinetic;
  for (const Frame& frame : run.frames) {
    Precise& energy = energies.emplace_back(mechanics.energy(frame));
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      if (scene.bodies[i].force != Vector{})
        energy -= dot(precise(scene.bodies[i].force), frame.bodies[i].position);
    }
    kinetic.push_back(mechanics.kinetic_energy(frame).to_double());
  }

  LawRecord record;
  for (std::size_t i = overlaps[0] > 1e-9 ? 2 : 1; i < run.frames.size(); ++i) {
    const Frame& before = run.frames[i - 1];
    const Frame& after = run.frames[i];
    const auto events = static_cast<double>(after.events.count - before.events.count);
    if ((events == 0 && after.contacts.empty()) || is_kicked(scene, before, after)) continue;
    const double interval = (after.time - before.time).to_double();
    const double substeps = interval / h;
    const double speed = std::sqrt(2 * kinetic[i - 1]) + interval * heft.pull;
    const double noise =
        std::sqrt(heft.mass) * substeps *
        (rounding.substep_velocity.to_double() + rounding.substep_position.to_double() / h);
    const double bound = most_gain(heft, h, substeps, std::min(events, kRoundsOfImpacts * substeps),
                                   speed, overlaps[i - 1]) +
                         noise * (speed + noise);
    // A bound that is more than all the energy in play says nothing.
    const bool is_bounded = has_only_free_bodies && bound < speed * speed / 2;
    record.add(std::max((energies[i] - energies[i - 1]).to_double(), 0.0),
               is_bounded ? bound : HUGE_VAL, after, [] { return std::string(); });
  }
  // A share ε of a speed is 2 ε of its energy. A body at rest is held to what one frame could give.
  const double most =
      std::ranges::max(kinetic) + std::pow(scene.solver.dt.to_double() * heft.pull, 2) / 2;
  if (record.largest && scene.deformables.empty() && most > 0)
    record.share = record.largest->size / (2 * most);
  return record;
}

}  // namespace validation
