// Family `sdirk2`: springs far too stiff for their substep.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/clamps.hpp"
#include "analysis/links.hpp"
#include "analysis/sdirk2_limits.hpp"
#include "analysis/springs.hpp"
#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/random_networks.hpp"
#include "cases/recurrence.hpp"
#include "cases/scenes.hpp"

namespace validation {
namespace {

bool is_warned(const Scene& scene, std::string_view of) {
  const std::vector<std::string> warnings = stability_warnings(scene);
  return !warnings.empty() && warnings[0].find(of) != std::string::npos;
}

void one_stiff_spring(Study& study) {
  const Settings settings{.duration = "0.1", .substeps = 1, .method = Method::sdirk2};
  const Oscillator stiff{.stiffness = "1e12", .velocity = 1};
  const Oscillator viscous{.damping = "1e9", .velocity = 1};
  follows_recurrence(
      study, {"stiffness", "With k = 1e12 the motion is still the recurrence, which dies at once."},
      stiff, study.run(stiff.scene(settings)));
  follows_recurrence(
      study, {"damping", "With c = 1e9 the motion is still the recurrence, which all but stops."},
      viscous, study.run(viscous.scene(settings)));
}

// Alexander's method on one bob of unit mass, tied to the origin. The force is radial, so a stage,
// Y = y + τ f(Y), is solved exactly along the direction of the predicted position.
Trajectory by_exact_stages(const Scene& scene) {
  const Spring& spring = scene.springs[0];
  const Precise gamma = sdirk2_gamma();
  const Precise tau = gamma * scene.solver.substep();
  const Precise stiff = square(tau) * spring.stiffness;
  const Precise pull = stiff * spring.rest_length;
  const PreciseVector fall = tau * precise(scene.solver.gravity);
  const auto stage = [&](const ParticleState& from) {
    const PreciseVector predicted = from.position + tau * (from.velocity + fall);
    const PreciseVector to = (1 + pull / norm(predicted)) / (1 + stiff) * predicted;
    return ParticleState{to, (to - from.position) / tau};
  };
  const Precise reach = (1 - gamma) / gamma;
  ParticleState bob{precise(scene.bodies[1].position), precise(scene.bodies[1].velocity)};
  for (std::int64_t n = 0; n < scene.solver.frames() * scene.solver.substeps; ++n) {
    const ParticleState first = stage(bob);
    bob = stage({bob.position + reach * (first.position - bob.position),
                 bob.velocity + reach * (first.velocity - bob.velocity)});
  }
  return {.frames = {{.bodies = {{}, {.position = bob.position}}}}};
}

void published_pendulum(Study& study) {
  const Scene scene = with_substeps(with_method(stiff_pendulum(), Method::sdirk2), 64);
  const Run run = study.run_both(scene, 60, 0).oracle;
  const Precise error = stiff_pendulum_error(run);
  const Precise expected = stiff_pendulum_error(by_exact_stages(scene));
  study.cite(
      "For the size of the error, Alexander's method with each stage solved in closed form.");
  study.near({"position", fmt::format("At 64 substeps it ends {} m from the published position.",
                                      expected.general(2))},
             error, expected, run.position_rounding());

  // R(z) − exp z begins with (3γ² − 2γ³ − 1/6) z³, and the rod's force turns at up to 2√2 rad/s.
  const Precise gamma = sdirk2_gamma();
  const Precise omega = sqrt(Precise(8));
  const Precise constant = square(gamma) * (3 - 2 * gamma) - Precise(1) / 6;
  study.at_most({"published", "That is no more than the method's leading error."}, error,
                Bound{constant * square(omega * run.h()) * omega * scene.solver.duration, "m",
                      "0.0404 (ω h)² ω T of the rod's 1 m, with ω = 2√2 rad/s"} +
                    Bound{.value = 1e-8, .basis = "the published answer's own accuracy"} +
                    run.position_rounding());
}

// Ten links of 1 m, let go level. The last mass is 1e5 times each of the others.
void bounded_heavy_chain(Study& study) {
  constexpr std::size_t kLinks = 10;
  Scene scene{.solver = {.duration = "0.25", .method = Method::sdirk2, .gravity = {0, -10, 0}}};
  for (std::size_t i = 1; i <= kLinks; ++i) {
    scene.add({.name = fmt::format("link{}", i),
               .mass = i == kLinks ? 100000 : 1,
               .position = {i, 0, 0}});
    scene.springs.push_back({.body_a = i - 1, .body_b = i, .rest_length = 1, .stiffness = "1e8"});
  }
  study.run(scene);
  scene.solver.duration = 10;
  for (const int substeps : {8, 64}) {
    const Run run = study.run_alone(with_substeps(scene, substeps), 5);
    const Samples energy = kinetic_and_gravitational_energy(run);
    const Samples stretch = run.each([&](const Frame& frame) {
      Precise sum;
      for (const Spring& spring : scene.springs)
        sum += norm(separation(spring, frame)) - spring.rest_length;
      return sum;
    });
    const auto named = [&](std::string_view name) {
      return fmt::format("{}-at-{}", name, substeps);
    };
    study.not_above(
        {named("energy"), fmt::format("At {} substeps, in 10 s, kinetic and gravitational energy "
                                      "together never pass their start.",
                                      substeps)},
        highest(std::span(energy).subspan(1)), energy.front(),
        run.energy_rounding(highest(kinetic_energy(run))));
    // The sweeps add up to 2 τ²/m to the compliance of every other link. With C the whole chain's,
    // a stretch s stores s²/2C, which is at most what the weight W has given up: W (10 + s).
    const Precise sag =
        10 * run.mechanics().total_mass() * kLinks * (1e-8 + square(sdirk2_gamma() * run.h()));
    study.at_most({named("stretch"), "It stretches no further than its weight can pull it."},
                  highest(stretch),
                  {sag + sqrt(square(sag) + 2 * kLinks * sag), "m",
                   "the energy of a chain with the compliance 1/k + τ²/m a link"});
    study.info({named("stored"),
                "Stretch that the sweeps leave unsolved counts as up to this much energy."},
               highest(run.column("energy")),
               {.unit = "J", .basis = "½ k x² of a stretch that never becomes motion"});
  }
  study.holds({"warned", "The scene is warned that it softens, unless it has 70 substeps."},
              is_warned(with_substeps(scene, 69), "softer") &&
                  stability_warnings(with_substeps(scene, 70)).empty(),
              "τ² k w is 1 at 69.04 substeps");
}

// A random network of spinning bodies, whose moments are about `gyration` m² times their masses.
// Its springs, still at their rest lengths, are anchored about a metre off their centres.
Scene turning_network(Dice& dice, bool has_lengths, const Number& gyration) {
  Scene scene = random_network(dice, true, Method::sdirk2);
  for (Body& body : std::span(scene.bodies).subspan(1)) {
    body.inertia = body.mass * gyration * (Vector{1, 1, 1} + dice.vector("0.3"));
    body.angular_velocity = dice.vector(2);
  }
  for (Spring& spring : scene.springs) {
    spring.anchor_a = spring.anchor_b = dice.vector(1);
    if (has_lengths) continue;
    spring.rest_length = 0;
    spring.anchor_a = spring.anchor_a - scene.bodies[spring.body_a].position;
    spring.anchor_b = spring.anchor_b - scene.bodies[spring.body_b].position;
  }
  return scene;
}

bool gains_kinetic_energy(Study& study, const Scene& scene) {
  try {
    const Samples energy = kinetic_energy(study.run_alone(scene));
    return highest(energy) > energy.front();
  } catch (const SolverFailure&) {
    return true;
  }
}

// Each spring is softened, if need be, to τ² k w = 0.99, just short of the warning.
Scene stage_softened(Scene scene) {
  const Precise tau = sdirk2_gamma() * scene.solver.substep();
  const auto w = [&](std::size_t index, const Vector& anchor) {
    const Body& body = scene.bodies[index];
    return Precise(dot(anchor, anchor)) * largest_inverse_inertia(body) + body.inverse_mass();
  };
  for (Spring& spring : scene.springs) {
    const Precise most = 0.99 / square(tau) /
                         (w(spring.body_a, spring.anchor_a) + w(spring.body_b, spring.anchor_b));
    spring.stiffness = std::min(spring.stiffness, Number::from_precise(most));
  }
  return scene;
}

void turning_networks(Study& study) {
  const int count = study.thorough() ? 200 : 12;
  Dice dice(3);
  std::size_t compact_gains = 0;
  std::size_t gains = 0;
  std::size_t unwarned_gains = 0;
  std::size_t softened_faults = 0;
  for (int i = 0; i < count; ++i) {
    const bool has_lengths = i % 4 == 3;
    compact_gains += gains_kinetic_energy(study, turning_network(dice, has_lengths, "0.1")) ? 1 : 0;
    const Scene levered = turning_network(dice, has_lengths, "0.0001");
    if (!gains_kinetic_energy(study, levered)) continue;
    ++gains;
    unwarned_gains += is_warned(levered, "gain energy") ? 0 : 1;
    const Scene soft = stage_softened(levered);
    softened_faults +=
        !stability_warnings(soft).empty() || gains_kinetic_energy(study, soft) ? 1 : 0;
  }
  const std::string limit =
      "the stated limit: off-centre springs with τ² k w > 1 that share a body";
  study.never(
      {"compact",
       fmt::format(
           "With anchors some 3 radii of gyration out, none of {} networks gains kinetic energy.",
           count)},
      compact_gains, "kinetic energy is at first all there is");
  study.holds({"levered", "With anchors some 100 radii out, some do."}, gains > 0, limit).detail =
      fmt::format("{} of {}", gains, count);
  study.never({"warned", "Each of those is warned that it can."}, unwarned_gains, limit);
  study.never({"softened", "Softened until it is not warned, none of them does."}, softened_faults,
              limit);
}

void stiff_clamps(Study& study) {
  for (const char* kappa : {"1e3", "1e6", "1e9"}) {
    Scene scene = with_method(damped_clamps(), Method::sdirk2);
    scene.springs[0].clamp_torque = kappa;
    const Run run = study.run_alone(scene);
    never_gains(study,
                {fmt::format("at-{}", kappa),
                 fmt::format("With κ = {} the energy never passes its start.", kappa)},
                run, run.column("energy"));
  }
}

void fast_spin(Study& study) {
  Scene scene{.solver = {.duration = "0.25", .substeps = 1, .method = Method::sdirk2}};
  scene.add({.name = "box",
             .mass = 1,
             .angular_velocity = {100, 200, -50},
             .inertia = box_inertia(1, {1, 2, 3})});
  const Run run = study.run_alone(scene);
  const Samples energy = kinetic_energy(run);
  // The stages turn the body about its own spin, which changes no energy either.
  study.at_most({"energy", "At 4 radians a substep, its kinetic energy stays as it was."},
                highest(energy) - lowest(energy), run.energy_rounding(energy.front()));
}

}  // namespace

Family sdirk2_stiff_cases() {
  return {{"stiff",
           "One spring is stable at any stiffness and damping.",
           one_stiff_spring,
           citation::kStabilityFunction,
           {promise::kSdirk2Bounded}},
          {"stiff-pendulum",
           "A stiff pendulum comes near its published answer.",
           published_pendulum,
           citation::kMebdf,
           {promise::kSdirk2Bounded}},
          {"heavy-chain",
           "A chain with k = 1e8 and a mass ratio of 1e5 stays bounded.",
           bounded_heavy_chain,
           citation::kPassivity,
           {promise::kSdirk2Bounded}},
          {"random-networks",
           "Random stiff, damped networks of particles gain no energy.",
           [](Study& study) { no_network_gains(study, Method::sdirk2); },
           citation::kPassivity,
           {promise::kSdirk2Networks}},
          {"turning-networks",
           "Networks of turning bodies gain energy only where Hooke warns of it.",
           turning_networks,
           citation::kPassivity,
           {promise::kSdirk2Networks}},
          {"stiff-clamps",
           "A clamp stays bounded at any stiffness.",
           stiff_clamps,
           citation::kPassivity,
           {promise::kSdirk2Bounded}},
          {"fast-spin",
           "A free body keeps its energy at any spin.",
           fast_spin,
           citation::kPassivity,
           {promise::kSdirk2Bounded}}};
}

}  // namespace validation
