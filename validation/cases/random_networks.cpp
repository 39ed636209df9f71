#include "cases/random_networks.hpp"

#include <fmt/format.h>

#include "cases/measures.hpp"

namespace validation {

Scene random_network(Dice& dice, bool has_lengths, Method method) {
  Scene scene{.solver = {.duration = "0.25", .method = method}};
  const std::size_t count = 3 + dice.below(6);
  for (std::size_t i = 1; i <= count; ++i) {
    scene.add({.name = fmt::format("p{}", i),
               .mass = dice.magnitude(-1, 2),
               .position = has_lengths ? dice.vector(1) : Vector(),
               .velocity = dice.vector(1)});
  }
  for (std::size_t i = 0; i < 2 * count; ++i) {
    const std::size_t b = 2 + i % (count - 1);
    const std::size_t a = 1 + dice.below(b - 1);
    const Number length =
        Number::from_precise(norm(precise(scene.bodies[b].position - scene.bodies[a].position)));
    scene.springs.push_back({.body_a = a,
                             .body_b = b,
                             .rest_length = length,
                             .stiffness = dice.magnitude(4, 10),
                             .damping = dice.below(2) == 0 ? 0 : dice.magnitude(0, 6)});
  }
  return scene;
}

void no_network_gains(Study& study, Method method) {
  const int count = study.thorough() ? 2000 : 100;
  for (const bool has_lengths : {false, true}) {
    Dice dice(has_lengths ? 1 : 2);
    Precise worst;
    Bound bound;
    for (int i = 0; i < count; ++i) {
      const Scene scene = random_network(dice, has_lengths, method);
      const Run run = i < 5 ? study.run(scene) : study.run_alone(scene);
      const Samples energy = kinetic_energy(run);
      const Precise share = highest(std::span(energy).subspan(1)) / energy.front();
      if (share <= worst || !worst.is_finite()) continue;
      worst = share;
      bound = run.energy_rounding(energy.front()).times(1 / energy.front(), "");
    }
    study.not_above({has_lengths ? "with-lengths" : "length-zero",
                     fmt::format("In none of {} networks {} does kinetic energy pass its start, "
                                 "when it was all the energy.",
                                 count, has_lengths ? "with rest lengths" : "of rest length zero")},
                    worst, 1, bound);
  }
}

}  // namespace validation
