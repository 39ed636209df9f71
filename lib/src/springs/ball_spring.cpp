#include "springs/ball_spring.hpp"

#include "springs/spring_records.hpp"
#include "springs/spring_span.hpp"

namespace hooke::detail {

BallSpring::BallSpring(std::uint32_t index, const SpringJoint& joint)
    : spring(index),
      a_(joint.body_a),
      b_(joint.body_b),
      anchor_a_(joint.local_anchor_a),
      anchor_b_(joint.local_anchor_b),
      k_(joint.stiffness),
      c_(joint.damping) {}

void BallSpring::solve(SpringPass pass, std::span<SolverBody> bodies, Substep& step) {
  step.computing("length");
  const SpringSpan span(bodies[a_], anchor_a_, bodies[b_], anchor_b_);
  step.computing("velocity");
  const Triad triad([&](const Vec3& direction) {
    return Axis(bodies[b_], Jacobian::at(span.arm_b, direction), bodies[a_],
                Jacobian::at(span.arm_a, direction));
  });

  const Scaled kh = k_ * step.h;
  const Scaled ch = c_ * step.h;
  const Scaled earlier = !pass.comes_second ? Scaled() : pass.elastic ? ch : kh * step.h;
  Scaled3& lambda = pass.damping ? impulse_ : elastic_impulse_;
  Scaled3 b;
  Scaled yield = earlier;
  const auto subtract = [&](const Scaled3& term, Scaled factor) {
    for (std::size_t i = 0; i < 3; ++i) b[i] -= factor * term[i];
  };
  if (pass.elastic) {
    subtract(times(kOne, span.d), kh);
    yield += kh * step.h;
  }
  if (pass.damping) {
    subtract(times(kOne, triad.speeds()), ch);
    yield += ch;
  }
  if (pass.resumes) {
    subtract(lambda, kOne);
    subtract(triad.response(lambda), earlier);
  }

  const Scaled3 p = pass.effect == Effect::deferred ? b : triad.solve(yield, b);
  for (std::size_t i = 0; i < 3; ++i) lambda[i] = pass.resumes ? lambda[i] + p[i] : p[i];
  triad.apply(p, pass.effect, step);
}

Fix128 BallSpring::force(Scaled h) const {
  const auto part = [&](std::size_t i) { return (impulse_[i] + elastic_impulse_[i]) / h; };
  return reported_force(Scaled3{part(0), part(1), part(2)});
}

}  // namespace hooke::detail
