// Family `mechanisms`: small scenes that a first-order method gets visibly wrong, for `exact` and
// for radau at the default substeps.

#include <fmt/format.h>

#include <array>

#include "analysis/links.hpp"
#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/row_scenes.hpp"
#include "cases/theory.hpp"

namespace validation {
namespace {

/// One solver's run of a scene. Its checks are named after it.
struct Attempt {
  Study& study;
  const Run& run;
  bool is_exact;

  [[nodiscard]] Claim claim(std::string_view name, std::string_view sentence) const {
    const char* solver = is_exact ? "exact" : "radau";
    return {fmt::format("{}-{}", solver, name), fmt::format("Under {}, {}", solver, sentence)};
  }

  /// `of_radau`; or for exact, a share of the quantity's size.
  [[nodiscard]] Bound within(const Precise& size, const Bound& of_radau) const {
    if (!is_exact) return of_radau;
    return {1000 * kQuickExactSolver.arithmetic.relative * size, of_radau.unit,
            "its size, times the tolerance of exact, which a long run may add up 1000 times"};
  }

  void stays_at(const Claim& claim, const Samples& samples, const Precise& value,
                const Bound& of_radau) const {
    const std::span<const Precise> later = std::span(samples).subspan(1);
    study.at_most(claim, max(highest(later) - value, value - lowest(later)),
                  within(max(1, abs(value)), of_radau));
  }
};

// At 2 rad/s² it arrives after 2 s, at 4 rad/s.
void wheel_at_a_stop(const Attempt& it) {
  const Run& run = it.run;
  const auto angle_at = [&](const Number& time) {
    return row_error(run.scene->rows[0], 0, run.frame_at(time)) - 4;
  };
  const Bound smooth = truncation(run, 4, 4, "rad") + angle_rounding(run, 1);
  it.study.near(it.claim("arrives", "the wheel reaches −4 rad at 2 s."), angle_at(2), -4,
                it.within(4, smooth));
  it.study.near(it.claim("stays", "it is still there at 4 s."), angle_at(4), -4,
                it.within(4, angle_rounding(run, 1) +
                                 Bound{.value = 0x1p-40, .basis = "the gap that counts as none"}));
  it.study.near(it.claim("torque", "the stop carries the torque."), run.last("stop.force"),
                Number("0.2"), it.within(1, run.force_rounding(1).times(1, "N·m")));
}

// At the bottom the rod turns at √(2 g/L), and its force has the third harmonic of the swing.
void level_pendulum(const Attempt& it) {
  const Run& run = it.run;
  const Number length = "0.8";
  const Precise most = Number("1.5") * Number("9.81") * length;
  const Precise period = pendulum_period(length, Number("9.81"), Precise::pi() / 2);
  const Precise omega = 3 * 2 * Precise::pi() / period;
  it.stays_at(it.claim("energy", "it keeps the energy of a swing to 90°."), run.column("energy"), 0,
              truncation(run, omega, most, "J") + run.energy_rounding(most));
  const Samples crossings = zero_crossings(run.column("bob.x"), run.dt());
  it.study.near(it.claim("time", "it passes the bottom on time for 20 s."), crossings.back(),
                (2 * crossings.size() - 1) * period / 4,
                Bound{pow(omega * run.dt(), 4) / omega * 3 / 128, "s",
                      "a cubic through frames errs by 3 (ω dt)⁴/128 of a harmonic"} +
                    it.within(period, truncation(run, omega, 1 / omega, "s") +
                                          run.position_rounding().times(1, "s")));
}

void free_tumble(const Attempt& it) {
  const Run& run = it.run;
  const Body& body = run.scene->bodies[1];
  const Precise omega = norm(precise(body.angular_velocity));
  const Precise energy = run.mechanics().energy(run.frames.front());
  it.stays_at(it.claim("energy", "its energy is constant."), run.column("energy"), energy,
              truncation(run, omega, energy, "J") + run.energy_rounding(energy));
  const PreciseVector start = run.mechanics().angular_momentum(run.frames.front());
  it.stays_at(it.claim("momentum", "its angular momentum is constant."),
              run.each([&](const Frame& frame) {
                return norm(run.mechanics().angular_momentum(frame) - start);
              }),
              0,
              truncation(run, omega, norm(start), "kg·m²/s") +
                  angle_rounding(run, 1).times(norm(start), "kg·m²/s"));
  const BodyState& end = run.frames.back().bodies[1];
  it.study.at_most(it.claim("spin", "its spin after 60 s is that of Euler's equations."),
                   norm(rotate(inverse(end.orientation), end.angular_velocity) -
                        free_spin(precise(*body.inertia), precise(body.angular_velocity), 60)),
                   it.within(omega * 60, truncation(run, omega, omega, "rad/s") +
                                             angle_rounding(run, 1).times(omega, "rad/s")));
}

// A level top precesses steadily at m g r/(I s), whatever its other moments.
void level_gyroscope(const Attempt& it) {
  const Run& run = it.run;
  const Precise arm = Number("0.06");
  const Precise rate = Number("0.981");
  const Bound bound = truncation(run, 150, arm, "m");
  it.stays_at(
      it.claim("precession", "it stays level, and precesses at 0.981 rad/s."),
      run.each([&](const Frame& frame) {
        const Precise heading = rate * frame.time;
        return norm(frame.bodies[1].position - arm * PreciseVector{cos(heading), 0, -sin(heading)});
      }),
      0, bound + run.position_rounding());
}

// Each spring carries the moment of the links beyond it, at their own slopes. The sag changes that
// moment by a thousandth, so each round of this gains three digits.
Precise first_sag_of_the_arm() {
  const Precise weight_by_length = 2 * Number("9.81") * Number("0.4");
  std::array<Precise, 3> sags{};
  for (int round = 0; round < 12; ++round) {
    const std::array<Precise, 3> slopes{sags[0], sags[0] + sags[1], sags[0] + sags[1] + sags[2]};
    Precise moment;
    for (const std::size_t link : {2, 1, 0}) {
      moment += weight_by_length * (2.5 - Precise(link)) * cos(slopes[link]);
      sags[link] = moment / 2000;
    }
  }
  return sags[0];
}

void sprung_arm(const Attempt& it) {
  const Run& run = it.run;
  const Bound settled{1e-18, "rad", "what is left of the start, which decays at over 10/s"};
  it.study.near(it.claim("sag", "the first joint sags by 0.0177 rad."), -run.last("j1.angle"),
                first_sag_of_the_arm(), it.within(1, settled + angle_rounding(run, 1)));
  it.study.near(it.claim("still", "it reads no speed while it is still."), run.last("l1.wz"), 0,
                it.within(20, settled.times(20, "rad/s") + spin_rounding(run, 1)));
}

void loaded_chain(const Attempt& it) {
  const Run& run = it.run;
  it.stays_at(it.claim("length", "it stays 1 m long."), run.column("p10.y"), -1,
              run.position_rounding());
  it.stays_at(it.claim("force", "the top rod carries 499.329 N."), run.column("r1.force"),
              Number("-499.329"), run.constraint_force_rounding(51));
}

void heavy_on_light(const Attempt& it) {
  const Run& run = it.run;
  it.stays_at(it.claim("height", "the heavy body does not sink."), run.column("heavy.y"),
              Number("0.3"), run.position_rounding());
  it.stays_at(it.claim("force", "the floor carries 3943.62 N."), run.column("floor.force"),
              Number("3943.62"), run.constraint_force_rounding(402));
}

SuiteCase under_both(const std::string& name, std::string claim, void (*judge)(const Attempt&),
                     Citation source, std::int64_t stride = 1, bool thorough_only = false) {
  return {name,
          std::move(claim),
          [=](Study& study) {
            const Scene scene = mechanism(name);
            judge({study, exact_run(study, scene, stride), true});
            judge({study, long_run(study, scene, 12, stride), false});
          },
          source,
          {promise::kLastingMotion},
          thorough_only};
}

}  // namespace

Family lasting_motion_cases() {
  return {under_both("wide-limit", "A wheel reaches a stop at −4 rad, and stays there.",
                     wheel_at_a_stop, citation::kJointedBody, 10),
          under_both("pendulum", "A pendulum let go level still swings to 90° after 20 s.",
                     level_pendulum, "The pendulum's period, as an elliptic integral."),
          under_both("tumble", "A free body keeps its energy and its angular momentum for 60 s.",
                     free_tumble, "Euler's equations, solved by Jacobi's elliptic functions.", 60),
          under_both("gyroscope", "A level gyroscope does not droop.", level_gyroscope,
                     citation::kJointedBody),
          under_both("arm", "An arm on spring drives sags as statics says.", sprung_arm,
                     citation::kStatics, 10, /*thorough_only=*/true),
          under_both("heavy-chain", "50 kg hang still on ten rods of 0.1 kg.", loaded_chain,
                     citation::kStatics),
          under_both("at-rest", "400 kg rest on 2 kg, and those on a floor.", heavy_on_light,
                     citation::kStatics)};
}

}  // namespace validation
