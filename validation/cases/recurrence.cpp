#include "cases/recurrence.hpp"

#include "analysis/sdirk2_limits.hpp"

namespace validation {
namespace {

/// A linear map of the offset from equilibrium and its rate.
struct Map {
  Precise xx = 1;
  Precise xv;
  Precise vx;
  Precise vv = 1;
};

Map operator*(const Map& a, const Map& b) {
  return {a.xx * b.xx + a.xv * b.vx, a.xx * b.xv + a.xv * b.vv, a.vx * b.xx + a.vv * b.vx,
          a.vx * b.xv + a.vv * b.vv};
}

Map one_plus(const Precise& s, const Map& z) {
  return {1 + s * z.xx, s * z.xv, s * z.vx, 1 + s * z.vv};
}

Map inverse(const Map& a) {
  const Precise determinant = a.xx * a.vv - a.xv * a.vx;
  return {a.vv / determinant, -a.xv / determinant, -a.vx / determinant, a.xx / determinant};
}

// The numerator of the Padé approximant of e^z whose two degrees these are.
Map pade(int degree, int other, const Map& z) {
  Map sum;
  for (int k = degree; k > 0; --k)
    sum = one_plus(Precise(degree - k + 1) / (k * (degree + other - k + 1)), z * sum);
  return sum;
}

// radau: the Padé approximant of degrees stages − 1 and stages.
// rk4: 1 + z + z²/2 + z³/6 + z⁴/24.  sdirk2: (1 + (1 − 2γ) z) / (1 − γ z)².
Map stability_function(Method method, int stages, const Map& z) {
  if (method == Method::radau)
    return pade(stages - 1, stages, z) *
           inverse(pade(stages, stages - 1, {-z.xx, -z.xv, -z.vx, -z.vv}));
  if (method == Method::rk4) {
    Map sum;
    for (const int term : {4, 3, 2, 1}) sum = one_plus(Precise(1) / term, z * sum);
    return sum;
  }
  const Precise gamma = sdirk2_gamma();
  const Map stage = inverse(one_plus(-gamma, z));
  return one_plus(1 - 2 * gamma, z) * stage * stage;
}

}  // namespace

Motion recurrence(Method method, const Oscillator& spring, const Precise& h, std::int64_t steps,
                  int stages) {
  Map step = stability_function(
      method, stages,
      {0, h, -h * (spring.stiffness / spring.mass), -h * (spring.damping / spring.mass)});
  Map all;
  for (std::int64_t left = steps; left > 0; left /= 2, step = step * step) {
    if (left % 2 == 1) all = all * step;
  }
  // These methods carry steady motion on exactly.
  const Precise sag = spring.mass * spring.gravity / spring.stiffness;
  const Precise x = spring.offset - sag;
  const Precise v = spring.velocity - spring.anchor_velocity;
  return {all.xx * x + all.xv * v + sag + steps * h * spring.anchor_velocity,
          all.vx * x + all.vv * v + spring.anchor_velocity};
}

void follows_recurrence(Study& study, const Claim& claim, const Oscillator& spring,
                        const Run& run) {
  study.follows(
      claim, run, "bob.x",
      [&](const Frame& frame) {
        return recurrence(run.scene->solver.method, spring, run.h(), run.substeps_to(frame),
                          run.scene->solver.stages)
            .position;
      },
      run.position_rounding());
}

}  // namespace validation
