// Scenes that invite a wrong verdict, and engines that are wrong in one way each.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <memory>

#include "formats/toml/read_scene.hpp"
#include "tests/judged.hpp"
#include "tests/without_exact.hpp"
#include "verdicts/scene_job.hpp"
#include "wording.hpp"

namespace validation {
namespace {

using reports::Verdict;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const VerdictOptions kOnePercent{.tolerance = default_tolerance(), .seconds = 1};

TEST(Verdict, AStiffSpringThatIsDampedAwayIsOffByItsWholeMotion) {
  for (const auto& [name, text] :
       {std::pair{"stiff-row", "is 0.1 m off"}, {"stiff-floor", "is 1 m off"}}) {
    const Judged found = judged(sample(name), {.tolerance = default_tolerance(), .seconds = 0.05});
    EXPECT_EQ(found.verdict(), Verdict::fail) << name;
    EXPECT_THAT(found.answer(), HasSubstr(text));
  }
  // Backward Euler keeps 1/e of a swing at ω for a second only if ω² h/2 is under 1.
  EXPECT_GT(judged(sample("stiff-row"), {.seconds = 0.05}).figure("substeps-needed"), 1e9 / 2 / 60);
}

TEST(Verdict, RunsThatAllStepOverAPulseProveNothing) {
  Scene scene{.name = "pulse",
              .solver = {.duration = "0.1", .substeps = 1, .method = Method::radau}};
  scene.add({.name = "bob", .mass = 1});
  scene.curves = {{.name = "blow", .points = {{"0.0301", 0}, {"0.0301001", 1}, {"0.0301002", 0}}}};
  scene.loads = {{.body = 1, .force = {"1e7", 0, 0}, .curve = 0}};
  EXPECT_THAT(judged(scene).answer(), HasSubstr("body 'bob' is 0.0699 m off"));
  const WithoutExact only_estimates;
  EXPECT_THAT(judged(scene, {.seconds = 0.1}).answer(), HasSubstr("steps over curve 'blow'"));
}

TEST(Verdict, RunsThatAllDampASpringAwayProveNothing) {
  const WithoutExact only_estimates;
  for (const char* name : {"stiff-row", "stiff-floor", "fast-break"}) {
    const Judged found = judged(sample(name), {.tolerance = default_tolerance(), .seconds = 0.05});
    EXPECT_EQ(found.verdict(), Verdict::fail) << name;
    EXPECT_THAT(found.answer(),
                AllOf(HasSubstr("could not be measured"), Not(HasSubstr("confirmed"))))
        << name;
  }
  const Judged unasked = judged(sample("stiff-row"));
  EXPECT_EQ(unasked.verdict(), Verdict::warn);
  EXPECT_EQ(unasked.check("discretisation").status, reports::Status::unsupported);
  EXPECT_THAT(unasked.answer(), HasSubstr("should stay at 5e+06 J"));
}

TEST(Verdict, ASteelBeamThatSagsFarTooMuchIsNoPass) {
  Scene scene = sample("steel-cantilever");
  scene.solver.duration = "0.2";
  const Judged found = judged(scene);
  EXPECT_EQ(found.verdict(), Verdict::warn);
  EXPECT_THAT(found.answer(),
              AllOf(HasSubstr("where its whole motion is 5.59e-08 m"), HasSubstr("too stiff"),
                    HasSubstr("raise its refine by about 4, to 819,200 tetrahedra")));
  EXPECT_NEAR(std::stod(found.check("mesh-error").measured), 32.5, 1);
  const WithoutExact only_estimates;
  EXPECT_THAT(judged(scene).check("energy-drift").detail,
              HasSubstr("where it should end is not known"));
}

TEST(Verdict, ASoftBeamIsAskedForTheSubstepsThatItNeeds) {
  Scene scene = sample("silicone-cantilever");
  scene.solver.duration = "0.5";
  EXPECT_THAT(judged(scene).figure("substeps-needed"), AllOf(testing::Ge(1000), testing::Le(2000)));
}

TEST(Verdict, EachBodyIsJudgedAgainstItsOwnMotion) {
  Scene scene = sample("bystander");
  const std::string alone =
      "body 'bob' is 0.0791 m off at t = 1.883 s, which is 75.3% of its motion";
  EXPECT_THAT(judged(scene).answer(), HasSubstr(alone));
  EXPECT_EQ(judged(scene, kOnePercent).verdict(), Verdict::fail);

  scene.springs[0].body_a = 2;  // the car, which now carries it
  scene.bodies[1].velocity = scene.bodies[2].velocity;
  EXPECT_THAT(judged(scene).answer(), HasSubstr("relative to body 'car' is 0.0791 m off"));
  EXPECT_THAT(judged(sample("crank")).answer(),
              ContainsRegex("body 'bob' .* 4\\.[0-9]+% of its motion"));
}

TEST(Verdict, MotionIsSeenBetweenFrames) {
  Scene scene = sample("aliased");
  const Judged right = judged(scene, kOnePercent);
  EXPECT_EQ(right.verdict(), Verdict::pass);
  EXPECT_THAT(right.answer(), HasSubstr("of its motion of 0.1"));

  // It is at the centre in every frame, where a run that has died away is too.
  scene.bodies[1].position = {};
  scene.bodies[1].velocity.x = 1;
  scene = with_substeps(with_method(scene, Method::xpbd), 1);
  EXPECT_EQ(judged(scene, kOnePercent).verdict(), Verdict::fail);

  // The same for a spring row, at half a period a frame.
  scene.springs.clear();
  scene.rows.push_back({.body_b = 1,
                        .axis = {1, 0, 0},
                        .drive = {.model = RowModel::force_spring, .stiffness = "35530.58"}});
  scene.solver.duration = "0.2";
  EXPECT_EQ(judged(with_substeps(scene, 64), kOnePercent).verdict(), Verdict::fail);
  EXPECT_THAT(judged(sample("rotor")).answer(), HasSubstr("of its motion of 0.04"));
}

TEST(Verdict, ASceneAtRestGetsAScaleFromItsGeometry) {
  const Judged found = judged(sample("at-rest"), {});
  EXPECT_THAT(
      found.answer(),
      ContainsRegex("should be at rest, and that is 3\\.[0-9]+% of the 0.1 m taken as its size"));
  EXPECT_GT(found.figure("constraint-gap"), 1e-3);
}

TEST(Verdict, AnExactSolutionThatIsUnsureOfARestConfirmsNone) {
  Scene scene{.solver = {.duration = "0.1"}};
  scene.add({.name = "block", .mass = 1});
  Trajectory still = record(kQuickExactSolver, scene);
  const auto confirms = [&](double uncertainty) {
    still.frames.back().uncertainty.position = uncertainty;
    const TrueMotion truth = TrueMotion::of_exact(still, default_tolerance());
    return truth.confirms(truth.deviation_of(still));
  };
  EXPECT_TRUE(confirms(1e-15));
  EXPECT_FALSE(confirms(1e-4));  // it may have slipped by that much, which is then its whole motion
}

TEST(Verdict, EnergyIsJudgedToTheEndOfAnUnstableMotion) {
  const Judged found = judged(with_substeps(sample("upright"), 4));
  EXPECT_THAT(found.answer(),
              AllOf(ContainsRegex("ends at 5\\.[56][0-9]* J"), HasSubstr("chaotic or unstable")));
  EXPECT_NEAR(found.figure("discretisation"), 2, 0.1);
  EXPECT_THAT(judged(sample("pendulum")).check("energy-drift").detail,
              HasSubstr("should end at 0 J"));
}

TEST(Verdict, AnImpactIsJudgedAndIsNoChaos) {
  const Judged found = judged(sample("cradle"), {.tolerance = default_tolerance(), .seconds = 4});
  EXPECT_EQ(found.verdict(), Verdict::fail);
  EXPECT_THAT(found.answer(), AllOf(HasSubstr("raise iterations"), Not(HasSubstr("chaotic"))));
  EXPECT_NEAR(found.figure("energy-drift") / (9.81 * 0.2), 0.17, 0.01);
  EXPECT_EQ(found.check("rounding").status, reports::Status::pass);
}

// Finer substeps alone agree with each of these runs.
TEST(Verdict, AnErrorThatNoSubstepRemovesIsNoPass) {
  for (const auto& [name, substeps] : {std::pair{"door-stop", 16},
                                       {"heavy-landing", 128},
                                       {"heavy-tow", 8},
                                       {"point-on-a-motor", 8},
                                       {"contradictory-rows", 8},
                                       {"two-kicks", 8}}) {
    const Scene scene = with_substeps(sample(name), substeps);
    const auto status = [&] { return judged(scene, kOnePercent).check("discretisation").status; };
    EXPECT_EQ(status(), reports::Status::fail) << name;
    const WithoutExact only_estimates;
    EXPECT_EQ(status(), reports::Status::fail) << name;
  }
  Scene door = with_substeps(sample("door-stop"), 16);
  EXPECT_THAT(judged(door, {.seconds = 4}).answer(), HasSubstr("raise iterations"));
  door.solver.iterations = 256;
  door.solver.velocity_iterations = 64;
  EXPECT_EQ(judged(door, {.seconds = 4}).verdict(), Verdict::pass);
}

TEST(Verdict, AStruckSpringThatDiesAtOnceIsNotTakenForOneAtRest) {
  Scene scene = sample("stiff-row");
  scene.bodies[1].position = {};
  scene.bodies[1].velocity.x = "0.001";
  EXPECT_THAT(judged(scene).answer(), HasSubstr("100% of its motion of 3.16e-08 m"));
  const WithoutExact only_estimates;
  EXPECT_THAT(judged(scene).answer(), HasSubstr("could not be measured"));
}

TEST(Verdict, ATieThatRoundingDecidesIsNoFailure) {
  for (const int substeps : {8, 128})
    EXPECT_NE(judged(with_substeps(sample("tie-at-a-limit"), substeps)).verdict(), Verdict::fail)
        << substeps;
}

TEST(Verdict, ShapesThatPassThroughEachOtherAreNamed) {
  for (const auto& [name, text] :
       {std::pair{"thin-wall", "'cube' and collider 'wall' pass through each other by t = 0.05"},
        {"two-bars", "'a' and deformable 'b' pass through each other by t = 0.01"},
        {"rod", "'b' and collider 'rod' pass through"},
        {"brick", "'b' and body 'brick' pass through"}}) {
    Scene scene = sample(name);
    scene.solver.duration = "0.1";
    scene.solver.substeps = 8;
    const Judged found = judged(scene, {.seconds = 0.2});
    EXPECT_EQ(found.verdict(), Verdict::warn) << name;
    EXPECT_THAT(found.answer(), HasSubstr(text));
  }
  EXPECT_EQ(judged(sample("thin-wall"), kOnePercent).verdict(), Verdict::fail);
}

TEST(Verdict, ShapesThatMissOrOnlyTouchAreNot) {
  const auto balls = [](const Number& offset) {
    Scene scene{.name = "balls", .solver = {.duration = "0.1"}};
    scene.add({.name = "a", .mass = 1, .velocity = {100, 0, 0}, .radius = "0.1"});
    scene.add({.name = "b", .mass = 1, .position = {4, offset, 0}, .radius = "0.1"});
    return judged(scene).verdict();
  };
  EXPECT_EQ(balls(0), Verdict::warn);
  EXPECT_EQ(balls("0.2"), Verdict::pass);
}

TEST(Verdict, ASceneThatStartsByBreakingAConstraintIsNotSaidToKeepItsEnergy) {
  Scene scene = sample("pendulum");
  scene.solver.duration = "0.2";
  scene.bodies[1].velocity.x = 1;  // along its rod
  EXPECT_THAT(judged(scene).check("energy-drift").detail, Not(HasSubstr("should end at 0.75")));
}

/// Hooke's scheme in double, as an engine whose frames are changed on their way out.
Solver engine_that(const std::function<void(Frame&)>& change,
                   Method method = Method::explicit_forces) {
  struct Changing : FrameSink {
    FrameSink* next = nullptr;
    std::function<void(Frame&)> change;

    [[nodiscard]] bool wants(std::int64_t index) const override { return next->wants(index); }
    void warn(const std::string& /*message*/) override {}
    void accept(Frame frame) override {
      change(frame);
      next->accept(std::move(frame));
    }
  };
  Solver engine = kFloatSolver;  // for its generous rounding
  engine.follows_scheme = false;
  engine.is_engine = true;
  engine.solve = [=](const Scene& scene, FrameSink& sink) {
    Changing changing;
    changing.next = &sink;
    changing.change = change;
    kDoubleSolver.run(with_method(scene, method), changing);
  };
  return engine;
}

Scene spinning_bob() {
  Scene scene{.name = "bob", .solver = {.duration = "0.5", .substeps = 32}};
  scene.add({.name = "bob",
             .mass = 1,
             .position = {"0.1", 0, 0},
             .angular_velocity = {0, 0, 1},
             .inertia = Vector{1, 1, 1}});
  scene.springs.push_back({.body_b = 1, .stiffness = 100});
  return scene;
}

Judged with_engine(const std::function<void(Frame&)>& change) {
  return judged(spinning_bob(), {.seconds = 1}, engine_that(change));
}

TEST(EngineVerdict, ARightEnginePasses) {
  EXPECT_EQ(with_engine([](Frame&) {}).verdict(), Verdict::pass);
}

TEST(EngineVerdict, WrongVelocitiesOrSpinsFail) {
  for (const auto member : {&BodyState::velocity, &BodyState::angular_velocity}) {
    for (const double factor : {-3.0, 1.2, 1e8}) {
      const Judged found = with_engine(
          [=](Frame& frame) { frame.bodies[1].*member = factor * (frame.bodies[1].*member); });
      EXPECT_EQ(found.check("convergence-velocity").status, reports::Status::fail) << factor;
    }
  }
}

TEST(EngineVerdict, AnEnginesOwnOutputDoesNotWidenItsBounds) {
  const Judged found = with_engine([](Frame& frame) {
    frame.bodies[1].position.x *= 1.1;
    frame.bodies[1].velocity.y = 1e8;
  });
  EXPECT_EQ(found.check("convergence-order").status, reports::Status::fail);
}

TEST(EngineVerdict, BitsThatDoNotRepeatAreAWarning) {
  const auto calls = std::make_shared<std::atomic<int>>();
  const Judged found =
      with_engine([=](Frame& frame) { frame.bodies[1].position.y += 1e-15 * (++*calls % 7); });
  EXPECT_EQ(found.verdict(), Verdict::warn);
  EXPECT_THAT(found.answer(), HasSubstr("bits do not repeat"));
}

TEST(RoundingVerdict, AFaultUnderRadauIsCaughtAndAnotherHalvingIsSaidToBeLeftOut) {
  const auto with = [](const std::function<void(Frame&)>& change) {
    Solver solver = engine_that(change, Method::radau);
    solver.follows_scheme = true;
    solver.is_engine = false;
    solver.arithmetic = kDoubleSolver.arithmetic;
    Scene scene = with_substeps(with_method(sample("pendulum"), Method::radau), 1);
    scene.solver.duration = "0.5";
    return judged(scene, {.seconds = 1}, solver);
  };
  const auto slip = [](Frame& frame) {
    frame.bodies[1].position.z += frame.index == 20 ? 1e-9 : 0;
  };
  EXPECT_EQ(with([](Frame&) {}).check("rounding").status, reports::Status::pass);
  EXPECT_EQ(with(slip).check("rounding").status, reports::Status::fail);
  const Judged halved = with([](Frame& frame) {
    if (frame.index < 30) return;
    frame.events.halving_hash = 1;
    frame.bodies[1].position.z += 1e-9;
  });
  EXPECT_EQ(halved.check("rounding").status, reports::Status::pass);
  EXPECT_THAT(halved.answer(), HasSubstr("Rounding was not compared in 1 of 30 frames"));
}

// The runs part at the first frame, and the fault comes later.
TEST(RoundingVerdict, AFaultAfterTheRunsHavePartedIsStillCaught) {
  const auto status = [](double fault) {
    Solver solver = engine_that([=](Frame& frame) {
      frame.events.hash += frame.index > 0 ? 1 : 0;
      if (frame.index == 20) frame.bodies[1].velocity.x += fault;
    });
    solver.follows_scheme = true;
    solver.is_engine = false;
    solver.arithmetic = kDoubleSolver.arithmetic;
    return judged(with_method(spinning_bob(), Method::explicit_forces), {.seconds = 1}, solver)
        .check("rounding");
  };
  EXPECT_EQ(status(0).status, reports::Status::pass);
  EXPECT_THAT(status(0).detail, HasSubstr("covers 100% of the run, frame by frame after t = 0 s"));
  EXPECT_EQ(status(1e-6).status, reports::Status::fail);
}

}  // namespace
}  // namespace validation
