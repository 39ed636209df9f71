#include <fmt/format.h>

#include <algorithm>

#include "analysis/conservation.hpp"
#include "scene/fields.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

void judge_conserved_momentum(const Inquiry& inquiry, Findings& findings) {
  const Run& run = inquiry.run;
  const Scene& scene = inquiry.scene;
  const Mechanics& mechanics = run.mechanics();
  PreciseVector force = mechanics.total_mass() * precise(scene.solver.gravity);
  for (const Body& body : scene.bodies) force += precise(body.force);
  for (const Load& load : scene.loads) force += precise(load.force);
  for (const SoftLoad& load : scene.soft_loads) force += precise(load.force);
  const PreciseVector start = mechanics.momentum(run.frames.front());
  const Samples drift = run.each([&](const Frame& frame) {
    PreciseVector expected = start + frame.time * force;
    for_each_kick(scene, [&](const auto& kick) {
      const bool has_acted = inquiry.solver.follows_scheme
                                 ? kick.substep(scene.solver) < run.substeps_to(frame)
                                 : kick.time < frame.index * scene.solver.dt;
      if (has_acted) expected += precise(kick.impulse);
    });
    return norm(mechanics.momentum(frame) - expected);
  });
  findings.at_most({"momentum-drift", "Momentum changes only by gravity, steady forces and kicks."},
                   highest(drift), run.momentum_rounding());
}

// Energy needs no true motion to be judged by, so this covers the whole run, chaotic or not.
void judge_conserved_energy(const Inquiry& inquiry, Findings& findings) {
  const Run& run = inquiry.run;
  const EnergyDrift drift = energy_drift(run, run.mechanics());
  // A mesh at rest has the energy of its nodes' rounding, which is no figure to print.
  const auto energy_in = [&](const Frame& frame) {
    const Precise energy = run.mechanics().energy(frame);
    return abs(energy) < 1e-15 * drift.exchanged ? "0" : energy.general(4);
  };
  const std::string start = energy_in(run.frames.front());
  const std::string end = energy_in(run.frames.back());
  findings
      .info({"energy-drift", "Energy stays constant."}, drift.largest,
            {.unit = "J", .basis = "nothing in the scene can add energy or take it away"})
      .detail = fmt::format("from {} J to {} J, where it should end at {} J", start, end, start);
  // A share ε of a swing's amplitude is 2 ε of its energy.
  const bool is_off = !findings.description().caveats.empty();
  if (is_off && drift.largest > 2 * default_tolerance().value.to_double() * drift.exchanged &&
      drift.largest >
          run.energy_rounding(run.mechanics().kinetic_energy(run.frames.front()) + drift.exchanged)
              .value) {
    findings.answer(fmt::format(
        "Its energy should stay at {} J, but strays by up to {:.3g} J and ends at {} J.", start,
        drift.largest, end));
  }
}

}  // namespace

void judge_drift(const Inquiry& inquiry, const ConvergenceStudy* study, Findings& findings) {
  const bool closed = is_closed(inquiry.scene);
  if (closed) judge_conserved_momentum(inquiry, findings);
  if (study == nullptr) return;
  const bool conservative = is_conservative(inquiry.scene);
  if (conservative) judge_conserved_energy(inquiry, findings);

  // Dampers, kicks and anchors may change each of these; drift is what the force law does not do.
  const Mechanics& mechanics = inquiry.run.mechanics();
  const std::span best(study->truth().motion().frames);
  const std::span own = std::span(inquiry.run.frames).first(best.size());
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
  if (conservative) return;
  const auto energy = [&](const Frame& frame) {
    return PreciseVector{mechanics.energy(frame), 0, 0};
  };
  const bool is_known = study->unresolved().empty() && study->truth().uncertainty() <= 1;
  const std::string expected = energy(best.back()).x.general(4);
  report("energy-drift", "Energy", "J", energy).detail = fmt::format(
      "from {} J to {} J{}", energy(own.front()).x.general(4), energy(own.back()).x.general(4),
      !study->truth().is_estimate() ? fmt::format(", where it should end at {} J", expected)
      : is_known                    ? fmt::format(", where finer runs suggest about {} J", expected)
                                    : "; where it should end is not known");
}

}  // namespace validation
