// The exact solution of rows, joints and events: right, and within its own estimate at every frame.

#include <gmock/gmock.h>

#include <functional>
#include <optional>

#include "exact/oscillator.hpp"
#include "exact/pendulum.hpp"
#include "exact/solution.hpp"
#include "tests/mechanisms.hpp"
#include "tests/multipliers.hpp"

namespace reference::mechanisms {
namespace {

/// What is known of one coordinate.
struct Known {
  Precise position;
  std::optional<Precise> velocity;
  std::optional<Precise> force;
};

using Reader = std::function<Known(const State<Precise>&)>;

Known height_of(const State<Precise>& s) {
  return {s.bodies[1].position.y, s.bodies[1].velocity.y,
          s.row_forces.empty() ? Precise(0) : s.row_forces[0][0]};
}

Known offset_of(const State<Precise>& s) {
  return {s.joints[0].offset, s.bodies[1].velocity.x, s.joints[0].torque};
}

/// Every frame is within the estimate of the truth, and the estimate within 100 tolerances.
State<Precise> expect_motion(const Model<Precise>& model, int frames, const Reader& read,
                             const std::function<Known(const Precise&)>& truth,
                             double tolerance = 1e-12) {
  ExactSolution solution(model, {.tolerance = tolerance});
  for (int frame = 1; frame <= frames && !testing::Test::HasFailure(); ++frame) {
    solution.step();
    SCOPED_TRACE("frame " + std::to_string(frame));
    const Known got = read(solution.state());
    const Known right = truth(solution.state().time);
    EXPECT_LE(gap(got.position, right.position), solution.error().position);
    EXPECT_LE(gap(*got.velocity, right.velocity.value_or(*got.velocity)),
              solution.error().velocity);
    EXPECT_LE(gap(*got.force, right.force.value_or(*got.force)), solution.error().force);
  }
  EXPECT_LE(solution.error().position, 100 * tolerance);
  return solution.state();
}

ExactSolution after(const Model<Precise>& model, int frames, const Accuracy& accuracy = {}) {
  ExactSolution solution(model, accuracy);
  for (int frame = 0; frame < frames; ++frame) solution.step();
  return solution;
}

/// 2 kg on a slider along x.
Model<Precise> sled(const Precise& speed) {
  Model<Precise> model = weightless(Precise(1) / 15);
  model.bodies.push_back({.mass = 2, .velocity = {speed, 0, 0}, .inertia = Vector50{1, 1, 1}});
  join(model, JointKind::slider, 0, 1, {}, {1, 0, 0});
  return model;
}

TEST(ExactMechanism, SwingsAsTheEllipticPendulumInEachArithmetic) {
  const auto truth = [](const Precise& t) {
    const Precise y = -cos(angle_at({.gravity = kGravity, .amplitude = pi() / 2}, t));
    return Known{y, std::nullopt, 4.5 * kGravity * y};
  };
  for (const double tolerance : {1e-6, 1e-12, 1e-25})
    expect_motion(level_pendulum(0.25), 20, height_of, truth, tolerance);
  expect_motion(level_pendulum(0.002), 300, height_of, truth);
}

TEST(ExactMechanism, PassesOverFramesThatAreShorterThanItsSteps) {
  // A step of 8 stages costs at least as much as 20 frames do.
  EXPECT_LT(after(level_pendulum(1e-4), 1000).work(), 4 * after(level_pendulum(1e-1), 100).work());
}

TEST(ExactMechanism, AgreesWithAnIntegrationOfAccelerationsOnEveryKindOfJoint) {
  Model<Precise> model = menagerie(0.125);
  model.bodies[0] = {.kind = BodyKind::fixed};
  model.joints[0].anchor_a = {0.25, 0, 0.125};
  model.joints[1].drive.reset();
  model.joints[1].curve.reset();
  model.springs.clear();
  model.row_joints.clear();
  model.loads.clear();
  model.bodies.push_back({.mass = 1, .position = {3, 0.5, 0}, .inertia = Vector50{0.5, 0.25, 0.5}});
  join(model, JointKind::fixed, 6, 7, {3, 0, 0.25});
  MultiplierIntegration oracle(model);
  for (int i = 0; i < 64; ++i) oracle.step(0.125 / 64);
  const State<Precise> state = after(model, 1).state();
  // Runge and Kutta err by (ω h)⁴ ω t/120, here with ω under 10 rad/s.
  for (std::size_t i = 0; i < model.joints.size(); ++i) {
    const auto body = Conversion<Precise, double>::of(oracle.bodies[i + 1]);
    EXPECT_LT(gap(state.bodies[i + 1].position, body.position), 1.5e-9);
    EXPECT_LT(gap(state.bodies[i + 1].angular_velocity, body.angular_velocity), 1.5e-8);
    EXPECT_LT(
        gap(state.joints[i].reaction_force, Conversion<Precise, double>::of(oracle.reactions[i])),
        1.5e-7);
  }
}

TEST(ExactMechanism, BoundsItsErrorWithSpringsDrivesLoadsAndAShakenBase) {
  const Model<Precise> model = menagerie(0.125);
  const ExactSolution rough = after(model, 4, {.tolerance = 1e-5});
  const ExactSolution truth = after(model, 4, {.tolerance = 1e-12});
  EXPECT_LE(pose_gap(rough.state(), truth.state()), rough.error().position);
  EXPECT_LE(force_gap(rough.state(), truth.state()), rough.error().force);
  EXPECT_LT(truth.error().position, 1e-10);
}

TEST(ExactMechanism, CrossesATiltedFourBarsSingularPose) {
  // Its cranks obey a″ = (3.5 g/3) sin a, with a′(0) = 1, and so keep ½ a′² + (3.5 g/3) cos a.
  const Quaternion<Precise> tilt = normalised(Quaternion<Precise>{3, {1, -2, 0.5}});
  const ExactSolution solution = after(double_four_bar(0.125, tilt), 7);
  for (std::size_t crank = 1; crank <= 3; ++crank) {
    const BodyState<Precise>& body = solution.state().bodies[crank];
    const Precise cosine = 2 * rotate_back(tilt, body.position).y;
    EXPECT_LT(cosine, 0);
    EXPECT_LE(gap(norm(body.angular_velocity), sqrt(1 + 7 * kGravity / 3 * (1 - cosine))),
              10 * solution.error().velocity);
  }
  EXPECT_LT(solution.error().velocity, 1e-10);
}

TEST(ExactMechanism, BouncesEverFasterAndComesToRest) {
  const auto truth = [](Precise t) {
    Precise speed = sqrt(2 * kGravity);
    t += speed / kGravity;
    for (; speed > 1e-30 && t > 2 * speed / kGravity; speed *= 0.75) t -= 2 * speed / kGravity;
    return speed > 1e-30 ? Known{(speed - kGravity * t / 2) * t, speed - kGravity * t, 0}
                         : Known{0, 0, kGravity};
  };
  for (const double tolerance : {1e-6, 1e-12, 1e-20})
    expect_motion(dropped_ball(0.0625, 0.75), 60, height_of, truth, tolerance);
}

TEST(ExactMechanism, ReboundsFromAStiffFloorThatItTouchesBetweenFrames) {
  Model<Precise> model = dropped_ball(0.25, 0);
  model.row_joints[0].rows[0].drive = {
      .model = RowModel::force_spring, .stiffness = 1e9, .min_force = 0};
  const Precise speed = sqrt(2 * kGravity);
  const Precise omega = sqrt(Precise(1e9));
  const Precise period = 2 * speed / kGravity + (pi() + 2 * atan(kGravity / omega / speed)) / omega;
  expect_motion(model, 8, height_of, [&](const Precise& t) {
    const Precise late = t - floor(t / period + 0.5) * period;
    return Known{1 - kGravity * late * late / 2, -kGravity * late, 0};
  });
}

TEST(ExactMechanism, DoesNotStepOverAGlancingBlow) {
  // At 100 m/s, it cuts a micrometre into a ball of a centimetre, for 3 µs.
  Model<Precise> model = weightless(1);
  const Precise sine = Precise(9999) / 10000;
  model.bodies.push_back({.mass = 1, .position = {-37, sine / 100, 0}, .velocity = {100, 0, 0}});
  add_row(model, 0, 1,
          {.kind = RowKind::distance,
           .drive = {.target = Precise(1) / 100, .min_force = 0},
           .restitution = 1});
  const ExactSolution solution = after(model, 1);
  EXPECT_LE(gap(solution.state().bodies[1].velocity.y, 200 * sine * sqrt(1 - sine * sine)),
            solution.error().velocity);
  EXPECT_LT(solution.error().velocity, 1e-6);
}

TEST(ExactMechanism, SolvesSimultaneousImpactsTogether) {
  Model<Precise> model = weightless(1);
  for (const int x : {-1, 1, 2})
    model.bodies.push_back({.mass = 1, .position = {x, 0, 0}, .velocity = {x < 0 ? 3 : 0, 0, 0}});
  for (const int i : {1, 2})
    add_row(model, i, i + 1,
            {.axis = {1, 0, 0}, .drive = {.target = 1, .min_force = 0}, .restitution = 1});
  const ExactSolution solution = after(model, 1);
  for (const int i : {1, 2, 3})
    EXPECT_LE(gap(solution.state().bodies[i].velocity.x, i == 1 ? -1 : 2),
              solution.error().velocity);
}

TEST(ExactMechanism, LetsARopeGoSlackWhereItsTensionEnds) {
  // With v² = 3.5 g at the bottom, that is 30° above the level; it then peaks at 11/16 m.
  Model<Precise> model = level_pendulum(0.0625);
  model.bodies[1] = {.mass = 1, .position = {0, -1, 0}, .velocity = {sqrt(3.5 * kGravity), 0, 0}};
  model.row_joints[0].rows[0].drive.max_force = 0;
  const ExactSolution solution = after(model, 14);
  const BodyState<Precise>& bob = solution.state().bodies[1];
  EXPECT_LT(norm(bob.position), 0.99);
  EXPECT_LE(gap(bob.velocity.x, -sqrt(kGravity / 8)), solution.error().velocity);
  EXPECT_LE(gap(bob.position.y + square(bob.velocity.y) / (2 * kGravity), Precise(11) / 16),
            solution.error().velocity);
}

TEST(ExactMechanism, RingsDownOnFrictionAndSticks) {
  // ω = π: each half swing takes a second and loses 2 F/k = 0.25 m.
  Model<Precise> model = sled(0);
  const Precise k = 2 * square(pi());
  model.joints[0].drive = {.model = RowModel::force_spring, .target = -0.8125, .stiffness = k};
  model.joints[0].friction = k / 8;
  model.settings.dt = Precise(7) / 100;
  expect_motion(model, 60, offset_of, [&](const Precise& t) {
    const Precise swings = floor(t);
    if (swings >= 3) return Known{-0.875, 0, 0};
    const Precise size = 0.6875 - swings / 4;
    return Known{-0.8125 + cos(pi() * swings) / 8 + size * cos(pi() * t),
                 -pi() * size * sin(pi() * t), -k * size * cos(pi() * t)};
  });
}

TEST(ExactMechanism, SlipsBrieflyUnderALoadThatBarelyOvercomesFriction) {
  // A load that peaks a share ε over the friction moves it by 4.5 F ε²/(m ω²), to first order in ε.
  Model<Precise> model = sled(0);
  model.settings.dt = 1;
  model.curves = {{.frequency = 1.1, .offset = 0.5}};
  model.loads = {{.body = 1, .force = {1000, 0, 0}, .curve = 0}};
  for (const double excess : {1e-5, 1e-6}) {
    model.joints[0].friction = 1500 - 1000 * Precise(excess);
    const Precise slip = 4.5 * 1000 * square(Precise(excess)) / (2 * square(2 * pi() * 1.1));
    const ExactSolution solution = after(model, 1);
    EXPECT_LT(gap(solution.state().joints[0].offset / slip, 1), 0.01);
  }
}

TEST(ExactMechanism, KeepsItsDigitsFarFromTheOriginAndLongAfterTheStart) {
  Model<Precise> model = level_chain(1, 0.25);
  const ExactSolution near = after(model, 4);
  model.bodies[1].position.x += 1e6;
  model.joints[0].anchor_a.x += 1e6;
  const ExactSolution far = after(model, 4);
  EXPECT_LT(gap(far.state().joints[0].counted_angle, near.state().joints[0].counted_angle), 1e-12);
  EXPECT_LT(far.error().position, 1e-11);

  // The rounding of the time shakes a fast drive's target.
  model = level_chain(1, 0.001);
  model.curves = {{.frequency = 60}};
  model.joints[0].drive = {.target = 0.5};
  model.joints[0].curve = 0;
  EXPECT_LT(after(model, 1000, {.tolerance = 1e-9}).error().position, 1e-7);
}

TEST(ExactMechanism, EndsTheChatterOfTwoSlidersWithFrictionOnTheirStops) {
  Model<Precise> model = weightless(0.125);
  for (std::size_t i = 1; i <= 2; ++i) {
    model.bodies.push_back({.mass = 1, .inertia = Vector50{1, 1, 1}, .force = {10, 0, 0}});
    Joint<Precise>& slider = join(model, JointKind::slider, i - 1, i, {}, {1, Precise(i) / 4, 0});
    slider.max = Precise(i) / 64;
    slider.restitution = Precise(i) / 2;
    slider.friction = 2 * i;
  }
  const ExactSolution solution = after(model, 8, {.tolerance = 1e-9, .work_budget = 10'000'000});
  for (std::size_t i = 1; i <= 2; ++i) {
    EXPECT_LE(gap(solution.state().joints[i - 1].offset, Precise(i) / 64),
              solution.error().position);
    EXPECT_LE(gap(solution.state().bodies[i].velocity.x, 0), solution.error().velocity);
  }
}

TEST(ExactMechanism, LeavesAStopOnlyOnceALoadOvercomesFriction) {
  Model<Precise> model = sled(0);
  model.joints[0].min = 0;
  model.joints[0].friction = 3;
  model.curves = {{.points = {{0, -6}, {4, 18}}}};
  model.loads = {{.body = 1, .force = {1, 0, 0}, .curve = 0}};
  expect_motion(model, 45, offset_of, [](const Precise& t) {
    const Precise late = std::max<Precise>(t - 1.5, 0);
    return Known{late * late * late / 2, 1.5 * late * late, late > 0 ? -3 : 6 - 6 * t};
  });
}

TEST(ExactMechanism, SaturatesAMotorAfterAStepInItsSpeedAndAfterAKick) {
  Model<Precise> model = sled(0);
  model.curves = {{.points = {{0.125, 0}, {0.125, 1}}}};
  model.joints[0].drive = {
      .target = std::nullopt, .target_velocity = 1, .min_force = -8, .max_force = 4};
  model.joints[0].curve = 0;
  model.kicks = {{.body = 1, .time = 1.125, .impulse = {2, 0, 0}}};
  expect_motion(model, 30, offset_of, [](const Precise& t) {
    if (t < 0.125) return Known{0, 0, 0};
    if (t < 0.625) return Known{square(t - 0.125), 2 * (t - 0.125), 4};
    if (t < 1.125) return Known{t - 0.375, 1, 0};
    return t < 1.375 ? Known{t - 0.25 - 2 * square(t - 1.375), 1 + 4 * (1.375 - t), -8}
                     : Known{t - 0.25, 1, 0};
  });
}

TEST(ExactMechanism, CountsTurnsToAStopThatItStrikesAtAFramesEnd) {
  Model<Precise> model = weightless(0.125);
  model.bodies.push_back({.mass = 1, .inertia = Vector50{1, 1, 1}, .torque = {0, 0, -8}});
  join(model, JointKind::hinge, 0, 1, {}).min = -16;
  const auto read = [](const State<Precise>& s) {
    return Known{s.joints[0].counted_angle, s.bodies[1].angular_velocity.z, s.joints[0].torque};
  };
  expect_motion(model, 24, read, [](const Precise& t) {
    return t <= 2 ? Known{-4 * t * t, -8 * t, 0} : Known{-16, 0, 8};
  });
}

TEST(ExactMechanism, BreaksASpringAndDampsEachFrame) {
  Model<Precise> model = sled(1);
  model.springs = {{.body_b = 1, .stiffness = 2, .break_force = 1}};
  const ExactSolution solution = after(model, 15);
  EXPECT_LE(gap(solution.state().springs[0].break_time, pi() / 6), solution.error().break_time);
  EXPECT_LE(gap(solution.state().bodies[1].velocity.x, sqrt(Precise(3)) / 2),
            solution.error().velocity);

  model.springs.clear();
  model.settings.damping_factor = 0.5;
  expect_motion(model, 10, offset_of, [](const Precise& t) {
    const Precise kept = pow(Precise(0.5), 15 * t);
    return Known{2 * (1 - kept) / 15, kept, 0};
  });
}

TEST(ExactMechanism, ForcesAnOscillatorByALoadOrAShakenBaseWithOrWithoutAJoint) {
  // y″ + 4 y = 3 sin t, from rest.
  for (const int way : {0, 1, 2, 3}) {
    Model<Precise> model = weightless(0.5);
    model.curves = {{.frequency = 1 / (2 * pi())}};
    model.bodies.push_back({.mass = 1});
    model.springs = {{.body_b = 1, .stiffness = 4}};
    if (way % 2 == 0) model.loads = {{.body = 1, .force = {0, 3, 0}, .curve = 0}};
    if (way % 2 == 1)
      model.bodies[0] = {.kind = BodyKind::kinematic, .shift = {0, 0.75, 0}, .curve = 0};
    if (way >= 2) add_row(model, 0, 1, {.axis = {1, 0, 0}});
    expect_motion(model, 12, height_of, [](const Precise& t) {
      return Known{sin(t) - sin(2 * t) / 2, cos(t) - cos(2 * t), 0};
    });
  }
}

TEST(ExactMechanism, GivesSpringsAloneTheStepsAndCornersOfALoad) {
  Model<Precise> model = weightless(0.5);
  model.curves = {{.points = {{0.75, 0}, {0.75, 1}, {2, 1}, {9, 8}}}};
  model.bodies.push_back({.mass = 1});
  model.springs = {{.body_b = 1, .stiffness = 1}};
  model.loads = {{.body = 1, .force = {0, 1, 0}, .curve = 0}};
  expect_motion(model, 10, height_of, [](const Precise& t) {
    const Precise stepped = std::max<Precise>(t - 0.75, 0);
    const Precise ramped = std::max<Precise>(t - 2, 0);
    return Known{1 - cos(stepped) + ramped - sin(ramped), sin(stepped) + 1 - cos(ramped), 0};
  });
}

TEST(ExactMechanism, RingsAStiffRowInClosedFormOrNotAtAll) {
  Model<Precise> model = weightless(0.25);
  model.bodies.push_back({.mass = 1, .position = {0, 0.125, 0}});
  add_row(model, 0, 1,
          {.axis = {0, 1, 0}, .drive = {.model = RowModel::force_spring, .stiffness = 1e12}});
  expect_motion(model, 4, height_of, [](const Precise& t) {
    return Known{cos(1e6 * t) / 8, -1e6 * sin(1e6 * t) / 8, -1e12 * cos(1e6 * t) / 8};
  });
  // Long steps would damp even a nanometre of ringing to nothing, in both runs.
  model.kicks.emplace_back();
  model.bodies[1] = {.mass = 1, .position = {1, 1e-9, 0}};
  EXPECT_THAT([&] { after(model, 1, {.work_budget = 100'000}); },
              testing::ThrowsMessage<NoExactSolution>(testing::HasSubstr("too stiff")));
}

TEST(ExactMechanism, TakesOverAStiffSpringFromTheExplicitMethod) {
  Model<Precise> model = weightless(0.25);
  model.bodies.push_back({.mass = 1, .position = {0, 1, 0}});
  model.springs = {{.body_b = 1, .stiffness = 1e7, .damping = 1e7}};
  model.kicks.emplace_back();
  const ExactSolution solution = after(model, 4, {.work_budget = 1'000'000});
  const OscillatorState truth = exact_motion({.stiffness = 1e7, .damping = 1e7, .position = 1}, 1);
  EXPECT_LE(gap(solution.state().bodies[1].position.y, truth.position), solution.error().position);
  EXPECT_LT(solution.error().position, 1e-11);
}

TEST(ExactMechanism, SaysWhenRoundingHasGrownPastAllItsDigits) {
  // 1e-30 from upright it falls in 22 s, but no long double holds that beside the pivot's 0.1.
  Model<Precise> model = level_pendulum(1);
  const Precise pivot = Precise(1) / 10;
  model.row_joints[0].rows[0].anchor_a = {pivot, 0, 0};
  model.bodies[1].position = {pivot + 1e-30, 1, 0};
  EXPECT_LT(after(model, 2).error().position, 1e-11);
  EXPECT_GT(after(model, 22).error().position, 1);
}

TEST(ExactMechanism, RefusesRowsWithNoLimitAndNamesAContradiction) {
  const auto expect_refusal = [](const Row<Precise>& row, const char* words) {
    Model<Precise> model = level_pendulum(0.25);
    add_row(model, 0, 1, row);
    EXPECT_THAT([&] { after(model, 1); },
                testing::ThrowsMessage<NoExactSolution>(testing::HasSubstr(words)));
  };
  expect_refusal({.axis = {0, 1, 0}, .drive = {.model = RowModel::velocity_based}},
                 "velocity_based");
  expect_refusal({.axis = {0, 1, 0}, .drive = {.target_velocity = 1}}, "target velocity");
  expect_refusal({.kind = RowKind::distance}, "the target 0");
  expect_refusal({.axis = {1, 0, 0}, .drive = {.target = 2}}, "of row joint");
}

}  // namespace
}  // namespace reference::mechanisms
