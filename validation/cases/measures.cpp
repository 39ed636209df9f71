#include "cases/measures.hpp"

namespace validation {

Samples kinetic_energy(const Run& run) {
  return run.each([&](const Frame& frame) { return run.mechanics().kinetic_energy(frame); });
}

Samples kinetic_and_gravitational_energy(const Run& run) {
  return run.each([&](const Frame& frame) {
    return run.mechanics().kinetic_energy(frame) + run.mechanics().gravitational_energy(frame);
  });
}

Precise momentum_drift(const Run& run) {
  const PreciseVector start = run.mechanics().momentum(run.frames.front());
  return highest(
      run.each([&](const Frame& frame) { return norm(run.mechanics().momentum(frame) - start); }));
}

Precise angular_momentum_change(const Run& run) {
  return norm(run.mechanics().angular_momentum(run.frames.back()) -
              run.mechanics().angular_momentum(run.frames.front()));
}

Precise distortion(const Run& run) {
  const std::vector<Vector>& rest = run.scene->deformables[0].mesh.nodes;
  const std::vector<ParticleState>& now = run.frames.back().particles[0];
  Precise worst;
  for (std::size_t i = 0; i < rest.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      worst = max(worst,
                  abs(norm(now[i].position - now[j].position) - norm(precise(rest[i] - rest[j]))));
    }
  }
  return worst;
}

Precise state_difference(const Frame& a, const Frame& b) {
  Precise worst;
  const auto compare = [&](const PreciseVector& x, const PreciseVector& y) {
    worst = max(worst, norm(x - y));
  };
  for (std::size_t i = 0; i < a.bodies.size(); ++i) {
    const BodyState& x = a.bodies[i];
    const BodyState& y = b.bodies[i];
    compare(x.position, y.position);
    compare(x.velocity, y.velocity);
    compare(x.angular_velocity, y.angular_velocity);
    compare({x.orientation.x, x.orientation.y, x.orientation.z},
            {y.orientation.x, y.orientation.y, y.orientation.z});
  }
  for (std::size_t d = 0; d < a.particles.size(); ++d) {
    for (std::size_t i = 0; i < a.particles[d].size(); ++i) {
      compare(a.particles[d][i].position, b.particles[d][i].position);
      compare(a.particles[d][i].velocity, b.particles[d][i].velocity);
    }
  }
  return worst;
}

void never_gains(Study& study, const Claim& claim, const Run& run, const Samples& energy) {
  study.not_above(claim, highest(std::span(energy).subspan(1)), energy.front(),
                  run.energy_rounding(energy.front()));
}

Bound no_difference(const std::string& reason) {
  return {.unit = "m", .basis = "exact: " + reason, .kind = Kind::behaviour};
}

Bound same_bits(const Study& study, const Run& run, const std::string& reason) {
  if (study.solver().arithmetic.floats()) return run.velocity_rounding().times(2, "m");
  return no_difference(reason);
}

}  // namespace validation
