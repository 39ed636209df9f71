// The exact solution: that it is right, that its error estimate is honest, and that the schemes
// converge to it.

#include "exact/solution.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <optional>

#include "exact/chain.hpp"
#include "exact/free_rotation.hpp"
#include "exact/oscillator.hpp"
#include "laws/force_law.hpp"
#include "math/precise_boost.hpp"
#include "model/conversion.hpp"
#include "tests/support.hpp"

namespace reference {
namespace {

using Reason = NoExactSolution::Reason;

ExactSolution solved(const Model<Precise>& model, int frames, const Accuracy& accuracy = {}) {
  ExactSolution solution(model, accuracy);
  for (int frame = 0; frame < frames; ++frame) solution.step();
  return solution;
}

std::optional<Reason> refusal(const Model<Precise>& model, int frames,
                              const Accuracy& accuracy = {}) {
  try {
    solved(model, frames, accuracy);
  } catch (const NoExactSolution& error) {
    return error.reason();
  }
  return std::nullopt;
}

/// The same motion, but with a kick of nothing, which rules out the closed form.
Model<Precise> integrated(Model<Precise> model) {
  model.kicks.emplace_back();
  return model;
}

/// Holds `solution` to its own estimate, against one that is far more accurate.
void expect_honest(const ExactSolution& solution, const State<Precise>& truth) {
  const State<Precise>& state = solution.state();
  EXPECT_LE(pose_gap(state, truth), solution.error().position);
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      EXPECT_LE(gap(state.bodies[i].velocity[axis], truth.bodies[i].velocity[axis]),
                solution.error().velocity);
    }
  }
  for (std::size_t i = 0; i < state.springs.size(); ++i) {
    EXPECT_LE(gap(state.springs[i].force, truth.springs[i].force), solution.error().force);
  }
}

/// Every kind of motion that has a closed form.
Model<Precise> independent_motions() {
  Model<Precise> model = empty_model({.dt = 0.125, .gravity = {3, -4, 0}});
  model.bodies.push_back(
      {.kind = BodyKind::kinematic, .velocity = {1, 0, 2}, .angular_velocity = {1, 2, 0}});
  model.bodies.push_back({.mass = 2, .position = {0, 1, 0}, .force = {0, 0, 1}});
  model.bodies.push_back(
      {.mass = 1, .position = {Precise::parse("0.9"), Precise::parse("-1.2"), 0}});
  model.bodies.push_back({.mass = 1, .velocity = {0, 0, 1}, .orientation = {1, {1, 0, 0}}});
  model.bodies.push_back({.mass = 3,
                          .position = {0, 0, 3},
                          .angular_velocity = {0, 2, 0},
                          .inertia = Vector50{1, 2, 3}});
  model.springs.push_back(
      {.body_a = 1, .body_b = 2, .stiffness = 50, .damping = 2, .break_force = 1000});
  model.springs.push_back({.body_a = 3, .rest_length = 2, .stiffness = 25, .damping = 10});
  model.springs.push_back({.body_a = 4,
                           .body_b = 5,
                           .anchor_a = {0, 0.5, 0},
                           .rest_length = 2,
                           .stiffness = 30,
                           .damping = 12});
  return model;
}

TEST(ExactSolution, ClosedFormAndIntegrationAgree) {
  const Model<Precise> model = independent_motions();
  for (const double tolerance : {1e-5, 1e-12, 1e-25}) {
    ExactSolution closed(model);
    ExactSolution numerical(integrated(model), {.tolerance = tolerance});
    ASSERT_TRUE(closed.is_closed_form());
    ASSERT_FALSE(numerical.is_closed_form());
    EXPECT_EQ(closed.state().springs[0].force, 0);
    for (int frame = 0; frame < 3; ++frame) {
      closed.step();
      numerical.step();
      expect_honest(numerical, closed.state());
    }
    EXPECT_LE(numerical.error().position, 10 * tolerance) << "the scene is under 10 m wide";
    EXPECT_LE(closed.error().position, 1e-45);
  }
}

TEST(ExactSolution, UsesTheClosedFormHoweverStiff) {
  Model<Precise> model = standard_spring(Precise(1e9));
  model.springs[0].stiffness = 1e12;
  const ExactSolution solution = solved(model, 1);
  const OscillatorState expected = exact_motion(
      {.stiffness = 1e12, .damping = 1e9, .position = Precise::parse("0.1")}, Precise(1) / 60);
  EXPECT_LE(gap(solution.state().bodies[1].position.x, expected.position),
            solution.error().position);
  EXPECT_EQ(solution.work(), 0);
}

TEST(ExactSolution, KeepsTheClosedFormsDigitsOverManyFramesAtAnyStride) {
  for (const Precise& damping : {Precise(0), Precise(20), 20 - Precise(1e-40), Precise(1e9)}) {
    ExactSolution solution(standard_spring(damping));
    for (int frame = 1; frame <= 3000; ++frame) {
      solution.step();
      if (frame % 3 != 0 && frame % 500 != 1) continue;
      const BodyState<Precise>& body = solution.state().bodies[1];
      if (frame > 30 && frame < 2990) continue;
      const OscillatorState expected =
          exact_motion({.stiffness = 100, .damping = damping, .position = Precise(1) / 10},
                       solution.state().time);
      EXPECT_LE(gap(body.position.x, expected.position), solution.error().position);
      EXPECT_LE(gap(body.velocity.x, expected.velocity), solution.error().velocity);
    }
  }
}

TEST(ExactSolution, LeavesTheClosedFormWhenItDoesNotHold) {
  const auto is_closed_after = [](const std::function<void(Model<Precise>&)>& change) {
    Model<Precise> model = independent_motions();
    change(model);
    return ExactSolution(model).is_closed_form();
  };
  EXPECT_FALSE(is_closed_after([](auto& m) { m.bodies[3].velocity.z = 1e-20; }));
  EXPECT_FALSE(is_closed_after([](auto& m) { m.bodies[4].velocity.z = 50; }));
  EXPECT_FALSE(is_closed_after([](auto& m) { m.bodies[5].angular_velocity.x = 1; }));
  EXPECT_FALSE(is_closed_after([](auto& m) { m.bodies[5].torque.x = 1; }));
  EXPECT_FALSE(is_closed_after([](auto& m) { m.bodies[2].damping_factor = 0.5; }));
  EXPECT_FALSE(is_closed_after([](auto& m) { m.springs[0].anchor_a.x = 1; }));
  EXPECT_FALSE(is_closed_after([](auto& m) { m.springs[0].break_force = 60; }));
  EXPECT_FALSE(is_closed_after([](auto& m) { m.springs.push_back(m.springs[0]); }));
}

TEST(ExactSolution, ReproducesCashsStiffPendulum) {
  Model<Precise> model = empty_model({.gravity = {0, -1, 0}});
  model.bodies.push_back({.mass = 1, .position = {1, 0, 0}});
  model.springs.push_back({.body_b = 1, .rest_length = 1, .stiffness = 1e6});
  const ExactSolution solution = solved(model, 600, {.frames = 600});
  EXPECT_LE(gap(solution.state().bodies[1].position, {-0.811576367657, -0.584249351678, 0}), 1e-8);
  EXPECT_LE(solution.error().position, 1e-10);
}

TEST(ExactSolution, TumblesAsJacobisFunctionsDo) {
  const FreeRotation top{.inertia = {1, 2, 3}, .angular_velocity = {0.125, 4, 0.25}};
  const Model<Precise> model{
      .bodies = {{.mass = 1, .angular_velocity = top.angular_velocity, .inertia = top.inertia}}};
  const ExactSolution solution = solved(model, 240);
  const BodyState<Precise>& body = solution.state().bodies[0];
  const Vector50 omega = rotate_back(body.orientation, body.angular_velocity);
  // An error δ in q turns a vector by up to 4 δ.
  const double bound = 2 * solution.error().velocity + 4 * 5 * solution.error().position;
  EXPECT_LE(gap(omega, angular_velocity_at(top, 4)), bound);
  EXPECT_LE(gap(rotate(body.orientation, scale(top.inertia, omega)),
                scale(top.inertia, top.angular_velocity)),
            3 * bound);
  EXPECT_LE(bound, 1e-10);
}

TEST(ExactSolution, RingsInAChainsNormalMode) {
  const NormalMode mode = normal_mode({.masses = 4, .mass = 2, .stiffness = 90}, 2);
  Model<Precise> model = empty_model();
  for (std::size_t i = 0; i < 4; ++i) {
    model.bodies.push_back({.mass = 2, .position = {mode.shape[i], 0, 0}});
    model.springs.push_back({.body_a = i, .body_b = i + 1, .stiffness = 90});
  }
  const ExactSolution solution = solved(model, 60);
  EXPECT_LE(gap(solution.state().bodies[4].position.x, mode.shape[3] * cos(mode.angular_frequency)),
            solution.error().position);
}

TEST(ExactSolution, IsHonestAboutChaos) {
  Model<Precise> model = empty_model({.dt = 0.25, .gravity = {0, -10, 0}});
  for (std::size_t i = 0; i < 2; ++i) {
    model.bodies.push_back({.mass = 1, .position = {0.25, i + 1, 0}});
    model.springs.push_back({.body_a = i, .body_b = i + 1, .rest_length = 1, .stiffness = 200});
  }
  const ExactSolution truth = solved(model, 40);
  const ExactSolution rough = solved(model, 40, {.tolerance = 1e-6});
  expect_honest(rough, truth.state());
  EXPECT_LT(truth.error().position, rough.error().position / 1000);
}

TEST(ExactSolution, KicksAtTheExactTimeAndDampsAtFrameEnds) {
  Model<Precise> model = empty_model({.dt = Precise::parse("0.1"), .damping_factor = 0.5});
  model.bodies.push_back({.mass = 2});
  model.kicks.push_back({.body = 1, .time = Precise::parse("0.3"), .impulse = {0, 2, 0}});
  model.kicks.push_back({.body = 1, .time = Precise::parse("0.13"), .impulse = {2, 0, 0}});
  ExactSolution solution = solved(model, 3, {.tolerance = 1e-30});
  EXPECT_LE(gap(solution.state().bodies[1].position, {Precise::parse("0.12"), 0, 0}),
            solution.error().position);
  EXPECT_EQ(solution.state().bodies[1].velocity.y, 0);
  solution.step();
  EXPECT_LE(gap(solution.state().bodies[1].velocity, {0.125, 0.5, 0}), solution.error().velocity);
}

/// x = sin(10 t)/10 and the force is 10 sin(10 t), in frames that each span many peaks.
Model<Precise> breakable(const Precise& break_force) {
  Model<Precise> model = standard_spring(Precise(0), {.dt = 1});
  model.bodies[1] = {.mass = 1, .velocity = {1, 0, 0}};
  model.springs[0].break_force = break_force;
  return model;
}

TEST(ExactSolution, LocatesABreakEvenAtABriefPeak) {
  for (const double tolerance : {1e-12, 1e-25}) {
    for (const Precise& force : {Precise(6), Precise::parse("9.99999")}) {
      const ExactSolution solution = solved(breakable(force), 1, {.tolerance = tolerance});
      const SpringState<Precise>& spring = solution.state().springs[0];
      const Precise time = from_boost(asin(to_boost(force / 10))) / 10;
      ASSERT_TRUE(spring.broken);
      EXPECT_EQ(spring.force, 0);
      EXPECT_LE(gap(spring.break_time, time), solution.error().break_time);
      EXPECT_LE(
          gap(solution.state().bodies[1].position.x, force / 100 + cos(10 * time) * (1 - time)),
          solution.error().position);
      EXPECT_LE(solution.error().break_time, 1000 * tolerance) << "the force rises at 0.14 N/s";
    }
  }
  EXPECT_FALSE(solved(integrated(breakable(10.001)), 1).state().springs[0].broken);
  EXPECT_EQ(refusal(integrated(breakable(10)), 1), Reason::not_smooth);
}

TEST(ExactSolution, BreaksAtOnceIfOverloadedAndBetweenImmovableEnds) {
  Model<Precise> model = standard_spring(Precise(0));
  model.springs[0].break_force = 5;
  model.bodies.push_back({.kind = BodyKind::kinematic, .velocity = {1, 0, 0}});
  model.springs.push_back({.body_b = 2, .stiffness = 100, .break_force = 50});
  ExactSolution solution = solved(model, 30);
  EXPECT_TRUE(solution.state().springs[0].broken);
  EXPECT_EQ(solution.state().springs[0].break_time, 0);
  EXPECT_FALSE(solution.state().springs[1].broken) << "50 N is reached, and not yet exceeded";
  solution.step();
  EXPECT_LE(gap(solution.state().springs[1].break_time, 0.5), solution.error().break_time);
}

TEST(ExactSolution, ConservesEnergyWithClamps) {
  const Model<Precise> model = clamped_pair();
  const auto energy = [&](const State<Precise>& state) {
    Model<Precise> now = model;
    for (std::size_t i = 0; i < 2; ++i) {
      now.bodies[i].position = state.bodies[i].position;
      now.bodies[i].orientation = state.bodies[i].orientation;
    }
    return kinetic_energy(model, state) + potential_energy(now);
  };
  const ExactSolution solution = solved(model, 120);
  // The energy's gradient is under 100 in all coordinates together.
  EXPECT_LE(gap(energy(solution.state()), energy(run(model, 0))),
            100 * (solution.error().position + solution.error().velocity));
  EXPECT_LE(solution.error().velocity, 1e-11);
}

/// One frame of the model's scheme.
State<Precise> run_in_double(const Model<Precise>& model) {
  return Conversion<Precise, double>::of(run(Conversion<double, Precise>::of(model), 1));
}

// A first-order error is C h (1 + O(ω h)), and here ω h < 0.01.
TEST(ExactSolution, IsWhatEveryMethodConvergesToAtFirstOrder) {
  for (const bool with_factor : {false, true}) {
    Model<Precise> model = clamped_pair({.dt = 0.125, .gravity = {0, -1, 0}});
    model.bodies[0].torque = {1, 0, 2};
    Spring<Precise>& spring = model.springs[0];
    spring.damping = spring.clamp_damping = spring.clamp_angular_damping = 0.5;
    spring.isotropic_damper = true;
    if (with_factor) spring.clamp_force = 9;
    model.springs.push_back({.body_b = 1, .anchor_a = {1, 0, 0}, .stiffness = 2, .damping = 1});
    const ExactSolution truth = solved(model, 1);
    for (const Method method : {Method::xpbd, Method::symmetric, Method::explicit_forces}) {
      model.settings.method = method;
      model.settings.substeps = 100;
      const State<Precise> coarse = run_in_double(model);
      model.settings.substeps = 200;
      const State<Precise> fine = run_in_double(model);
      EXPECT_NEAR(pose_gap(coarse, truth.state()) / pose_gap(fine, truth.state()), 2, 0.04);
      const Precise& force = truth.state().springs[0].force;
      EXPECT_NEAR(gap(coarse.springs[0].force, force) / gap(fine.springs[0].force, force), 2, 0.04);
    }
  }
}

TEST(ExactSolution, IsWhatTetrahedraConvergeToAtFirstOrder) {
  Model<Precise> model{.settings = {.dt = 0.03125, .gravity = {3, -10, 0}},
                       .deformables = {unit_cube()}};
  model.deformables[0].particles[0] = {.velocity = {0, 0, 1}, .pinned = true};
  const Vector50 truth = solved(model, 1).state().particles[0][1].position;
  const auto error = [&](int substeps) {
    model.settings.substeps = substeps;
    return gap(run_in_double(model).particles[0][1].position, truth);
  };
  // ω h < 0.03
  EXPECT_NEAR(error(100) / error(200), 2, 0.12);
}

TEST(ExactSolution, RefusesWhatIsNotSmooth) {
  const Model<Precise> spring = standard_spring(Precise(0));
  Model<Precise> model = spring;
  model.row_joints.push_back({.body_b = 1, .rows = {Row<Precise>{.kind = RowKind::distance}}});
  EXPECT_EQ(refusal(model, 0), Reason::not_smooth);
  model = spring;
  model.colliders.push_back({.normal = {0, 1, 0}});
  EXPECT_EQ(solved(model, 1).state().collider_forces.size(), 1) << "it cannot touch a rigid body";
  model.deformables.push_back(unit_cube());
  EXPECT_EQ(refusal(model, 0), Reason::not_smooth);
}

TEST(ExactSolution, FollowsTheJumpInForceWhereASpringsEndsPass) {
  // x = 1 − 2 sin(10 t) reaches 0 at t = π/60. By symmetry it is then −1, as fast, at π/30.
  Model<Precise> model = standard_spring(Precise(0), {.dt = pi() / 30});
  model.springs[0].rest_length = 1;
  model.bodies[1] = {.mass = 1, .position = {1, 0, 0}, .velocity = {-20, 0, 0}};
  const ExactSolution solution = solved(model, 1);
  EXPECT_LE(gap(solution.state().bodies[1].position.x, -1), solution.error().position);
  EXPECT_LE(gap(solution.state().bodies[1].velocity.x, -20), solution.error().velocity);
  EXPECT_LE(gap(solution.state().bodies[1].position.x, -1), Accuracy{}.tolerance);
}

TEST(ExactSolution, KeepsToItsBudget) {
  Model<Precise> model = integrated(standard_spring(Precise(0)));
  model.springs[0].stiffness = 1e12;
  ExactSolution solution(model, {.work_budget = 100'000, .frames = 100});
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT([&] { solution.step(); },
                testing::ThrowsMessage<NoExactSolution>(testing::HasSubstr("too stiff")));
  }
  EXPECT_EQ(solution.state().frame, 0);
  EXPECT_LT(solution.work(), 2 * 12'000) << "once explicitly, and once implicitly";
  EXPECT_EQ(refusal(model, 1, {.work_budget = 1000}), Reason::over_budget);
  EXPECT_THROW(ExactSolution(model, {.tolerance = 0}), std::invalid_argument);
}

}  // namespace
}  // namespace reference
