#include <fmt/format.h>

#include <algorithm>

#include "scene/fields.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

// Whether gravity, steady forces and kicks are all that can change the total momentum.
bool is_closed(const Scene& scene) {
  const auto all = [](const auto& list, const auto& holds) {
    return std::all_of(list.begin(), list.end(), holds);
  };
  bool links_are_internal = true;
  for_each_link(scene, [&](const auto& link) {
    links_are_internal &=
        scene.bodies[link.body_a].is_dynamic() && scene.bodies[link.body_b].is_dynamic();
  });
  const auto is_free_body = [&](const Body& body) {
    return body.damping_factor == 1 &&
           (body.is_dynamic() || !body.radius || scene.deformables.empty());
  };
  const auto is_free_deformable = [](const Deformable& body) {
    return body.damping_factor == 1 && body.pins.empty();
  };
  return scene.solver.damping_factor == 1 && scene.colliders.empty() && links_are_internal &&
         all(scene.bodies, is_free_body) && all(scene.deformables, is_free_deformable);
}

void judge_conserved_momentum(const Inquiry& inquiry, Findings& findings) {
  const Run& run = inquiry.run;
  const Scene& scene = inquiry.scene;
  const Mechanics& mechanics = run.mechanics();
  PreciseVector force = mechanics.total_mass() * precise(scene.solver.gravity);
  for (const Body& body : scene.bodies) force += precise(body.force);
  const PreciseVector start = mechanics.momentum(run.frames.front());
  const Samples drift = run.each([&](const Frame& frame) {
    PreciseVector expected = start + frame.time * force;
    for (const Kick& kick : scene.kicks) {
      const bool has_acted = inquiry.solver.follows_scheme
                                 ? kick.substep(scene.solver) < run.substeps_to(frame)
                                 : kick.time < frame.index * scene.solver.dt;
      if (has_acted) expected += precise(kick.impulse);
    }
    return norm(mechanics.momentum(frame) - expected);
  });
  findings.at_most({"momentum-drift", "Momentum changes only by gravity, steady forces and kicks."},
                   highest(drift), run.momentum_rounding());
}

}  // namespace

void judge_drift(const Inquiry& inquiry, const ConvergenceStudy* study, Findings& findings) {
  const bool closed = is_closed(inquiry.scene);
  if (closed) judge_conserved_momentum(inquiry, findings);
  if (study == nullptr) return;

  // Dampers, kicks and anchors may change each of these; drift is what the force law does not do.
  const Mechanics& mechanics = inquiry.run.mechanics();
  const std::span own = std::span(inquiry.run.frames).first(study->frames());
  const std::span best = std::span(study->best().frames).first(study->frames());
  const auto report = [&](const std::string& name, const std::string& what, const std::string& unit,
                          const auto& quantity) -> reports::Check& {
    Precise drift;
    for (std::size_t i = 0; i < own.size(); ++i)
      drift = max(drift, norm(quantity(own[i]) - quantity(best[i])));
    return findings.info({name, what + " follows that of the force law."}, drift,
                         {.unit = unit, .basis = study->method()});
  };

  if (!closed)
    report("momentum-drift", "Momentum", "kg·m/s",
           [&](const Frame& frame) { return mechanics.momentum(frame); });
  const PreciseVector pivot =
      mechanics.total_mass() == 0 ? PreciseVector() : mechanics.center_of_mass(own.front());
  report("spin-drift", "Angular momentum about the starting centre of mass", "kg·m²/s",
         [&](const Frame& frame) {
           return mechanics.angular_momentum(frame) - cross(pivot, mechanics.momentum(frame));
         });
  const auto energy = [&](const Frame& frame) {
    return PreciseVector{mechanics.energy(frame), 0, 0};
  };
  report("energy-drift", "Energy", "J", energy).detail = fmt::format(
      "from {} J to {} J, where it should end at {} J", energy(own.front()).x.general(4),
      energy(own.back()).x.general(4), energy(best.back()).x.general(4));
}

}  // namespace validation
