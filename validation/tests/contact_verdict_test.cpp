// Verdicts under [contact]: right runs must not fail, and frames that are doctored to break one law
// must fail its check.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/contact_laws.hpp"
#include "analysis/folding.hpp"
#include "analysis/pass_through.hpp"
#include "tests/judged.hpp"

namespace validation {
namespace {

using reports::Status;
using reports::Verdict;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

using Doctor = std::function<void(Frame&)>;

const VerdictOptions kBriefly{.seconds = 0.05};

Scene with_floor(Method method, const Number& duration = "0.1") {
  return {.name = "floor",
          .solver = {.duration = duration, .substeps = 4, .method = method, .gravity = {0, -10, 0}},
          .colliders = {{.name = "floor", .friction = "0.5", .normal = {0, 1, 0}}},
          .contact = ContactRules()};
}

Body crate(const std::string& name, const Number& height, const Number& mass = 1) {
  return solid({.name = name, .mass = mass, .position = {0, height, 0}, .box = Vector{1, 1, 1}});
}

// Pushed with two fifths of what friction can hold. It cannot turn, so one sweep solves it.
Scene stuck_puck(Method method) {
  Scene scene = with_floor(method);
  scene.add({.name = "puck", .mass = 1, .position = {0, 1, 0}, .radius = 1, .force = {2, 0, 0}});
  return scene;
}

Scene bouncing_ball(Method method) {
  Scene scene = with_floor(method);
  scene.add(solid({.name = "ball",
                   .mass = 1,
                   .position = {0, "1.1", 0},
                   .velocity = {0, -3, 0},
                   .radius = 1,
                   .restitution = 1}));
  return scene;
}

Solver doctored(const Doctor& doctor) {
  Solver solver = kFixedSolver;
  solver.solve = [doctor](const Scene& scene, FrameSink& sink) {
    for (Frame& frame : record(kFixedSolver, scene).frames) {
      if (frame.index > 0) doctor(frame);
      if (sink.wants(frame.index)) sink.accept(std::move(frame));
    }
  };
  return solver;
}

ContactLaws laws_in(
    const Scene& scene, const Doctor& doctor = [](Frame&) {}) {
  return contact_laws(record(doctored(doctor), scene), kFixedSolver.arithmetic);
}

class ContactVerdicts : public testing::TestWithParam<Method> {};

INSTANTIATE_TEST_SUITE_P(Each, ContactVerdicts, testing::Values(Method::xpbd, Method::radau));

TEST_P(ContactVerdicts, AStuckBodyPassesEveryLaw) {
  const Judged found = judged(stuck_puck(GetParam()), kBriefly);
  EXPECT_EQ(found.verdict(), Verdict::pass) << found.answer();
  for (const char* law : {"overlap", "slip", "cone", "impact-energy", "rounding"})
    EXPECT_EQ(found.check(law).status, Status::pass) << law;
}

TEST_P(ContactVerdicts, ABodyThatSinksByANanometreFails) {
  const Solver sinks = doctored([](Frame& frame) { frame.bodies[1].position.y -= 1e-9; });
  const Judged found = judged(stuck_puck(GetParam()), kBriefly, sinks);
  EXPECT_EQ(found.check("overlap").status, Status::fail);
  EXPECT_NEAR(found.figure("overlap"), 1e-9, 1e-12);
  EXPECT_THAT(found.check("overlap").detail, HasSubstr("body 'puck' and collider 'floor'"));
}

TEST_P(ContactVerdicts, AStuckBodyThatMovesFailsWhateverItsContactsSay) {
  const Solver creeps = doctored([](Frame& frame) { frame.bodies[1].velocity.z += 1e-7; });
  const Judged found = judged(stuck_puck(GetParam()), kBriefly, creeps);
  EXPECT_EQ(found.check("slip").status, Status::fail);
  EXPECT_NEAR(found.figure("slip"), 1e-7, 1e-9);
}

TEST_P(ContactVerdicts, FrictionMustOpposeTheSlipAndStayInItsCone) {
  Scene scene = stuck_puck(GetParam());
  scene.bodies[1].velocity = {3, 0, 4};
  const ContactLaws right = laws_in(scene);
  EXPECT_TRUE(right.slip.largest && !right.slip.broken && !right.cone.broken);
  const auto with_force = [&](const std::function<void(PreciseVector&)>& change) {
    return laws_in(scene, [&](Frame& frame) { change(frame.contacts.at(0).force); });
  };
  // A pyramid gives each axis the whole of μ N.
  const ContactLaws pyramid = with_force([](PreciseVector& f) { f.x = f.z = -f.y / 2; });
  EXPECT_NEAR(pyramid.cone.broken.value_or(Breach()).size, 5 * (std::sqrt(2) - 1), 1e-9);
  EXPECT_TRUE(with_force([](PreciseVector& f) { f = {0, -1e-6, 0}; }).cone.broken);
  const ContactLaws askew = with_force([](PreciseVector& f) { std::swap(f.x, f.z); });
  EXPECT_TRUE(askew.slip.broken && !askew.cone.broken);
  EXPECT_TRUE(with_force([](PreciseVector& f) { f.x *= 0.99; }).slip.broken);
}

TEST(ContactVerdict, ASpinThatPartingSlowsIsNoSlip) {
  Scene scene = with_substeps(with_floor(Method::radau, "0.5"), 1);
  scene.colliders[0].friction = 5;
  scene.add(solid({.name = "plank",
                   .mass = 1,
                   .position = {0, "0.5", 0},
                   .orientation = {5, 1, 2, 1},
                   .angular_velocity = {3, 1, 2},
                   .box = Vector{"0.8", "0.2", "0.1"}}));
  const ContactLaws laws = laws_in(scene);
  EXPECT_TRUE(laws.slip.largest && !laws.slip.broken);
}

TEST_P(ContactVerdicts, ABounceThatGainsEnergyFails) {
  const Scene scene = bouncing_ball(GetParam());
  const Judged right = judged(scene, kBriefly);
  EXPECT_NE(right.verdict(), Verdict::fail) << right.answer();
  EXPECT_EQ(right.check("impact-energy").status, Status::pass);
  const Solver lively = doctored([](Frame& frame) {
    if (frame.events.count > 0) frame.bodies[1].velocity.y *= 1.02;
  });
  EXPECT_EQ(judged(scene, kBriefly, lively).check("impact-energy").status, Status::fail);
}

TEST_P(ContactVerdicts, MomentumIsJudgedOnlyWhereNothingImmovableIsMet) {
  Scene scene{.name = "pair",
              .solver = {.duration = "0.1", .substeps = 2, .method = GetParam()},
              .contact = ContactRules()};
  scene.add(solid({.name = "a", .mass = 1, .velocity = {5, 0, 0}, .radius = 1, .friction = 1}));
  scene.add(solid({.name = "b", .mass = 3, .position = {2, "0.9", 0}, .radius = 1}));
  EXPECT_EQ(judged(scene, kBriefly).check("momentum-drift").status, Status::pass);
  const Solver leaks = doctored([](Frame& frame) { frame.bodies[2].velocity.x += 1e-10; });
  EXPECT_EQ(judged(scene, kBriefly, leaks).check("momentum-drift").status, Status::fail);
  scene.bodies[2].kind = BodyKind::fixed;
  EXPECT_EQ(judged(scene, kBriefly).check("momentum-drift").status, Status::info);
}

TEST(ContactVerdict, SweepsThatCannotCarryALoadWarnAndDoNotFail) {
  Scene scene = with_floor(Method::xpbd, "0.2");
  scene.add(crate("light", "0.5"));
  scene.add(crate("heavy", "1.5", 1'000'000));
  const Judged found = judged(scene, kBriefly);
  EXPECT_EQ(found.verdict(), Verdict::warn);
  EXPECT_THAT(found.answer(), HasSubstr("Shapes overlap by"));
  EXPECT_THAT(found.answer(), HasSubstr("method radau"));
}

TEST(ContactVerdict, ABodyThatIsSetDownAHairHighIsJudgedByItsSize) {
  Scene scene = with_floor(Method::xpbd);
  scene.add(crate("crate", "0.500001"));
  const Judged found = judged(scene, kBriefly);
  EXPECT_EQ(found.verdict(), Verdict::pass) << found.answer();
}

TEST(ContactVerdict, AMovingFrameHidesNoWrongBounce) {
  Scene scene{.name = "train", .solver = {.duration = "0.5"}, .contact = ContactRules()};
  scene.add({.name = "a", .mass = 1, .velocity = {1001, 0, 0}, .radius = "0.1", .restitution = 1});
  scene.add({.name = "b",
             .mass = 1,
             .position = {"0.3", 0, 0},
             .velocity = {1000, 0, 0},
             .radius = "0.1"});
  const TrueMotion truth({.motion = record(kFixedSolver, scene), .solve = {}}, default_tolerance());
  scene.bodies[1].restitution = "0.9";
  EXPECT_GT(truth.deviation_of(record(kFixedSolver, scene)).share, 1);
}

TEST(ContactVerdict, WhatPassesThroughWithoutTheTableIsStoppedByIt) {
  for (const char* name : {"thin-wall", "rod", "two-bars", "brick"}) {
    Scene scene = sample(name);
    scene.solver.duration = "0.15";
    scene.solver.substeps = std::min(scene.solver.substeps, 32);
    Trajectory run = record(kFixedSolver, scene);
    scene.contact = ContactRules();
    run.scene = std::make_shared<const Scene>(scene);
    EXPECT_THAT(pass_throughs(run), Not(IsEmpty())) << name;
    run = record(kFixedSolver, scene);
    EXPECT_THAT(pass_throughs(run, kFixedSolver), IsEmpty()) << name;
    EXPECT_FALSE(run.frames.back().passed) << name;
  }
}

TEST(ContactVerdict, ABulletThatASolverLetsThroughIsNamedUnlessItIsIgnored) {
  Scene scene{.name = "shot", .solver = {.duration = "0.05"}, .contact = ContactRules()};
  scene.add(solid({.name = "plate", .mass = 1, .box = Vector{"0.001", 1, 1}}));
  scene.add({.name = "bullet",
             .mass = "0.01",
             .position = {-3, "0.3", 0},
             .velocity = {500, 0, 0},
             .radius = "0.004"});
  Solver blind = kFixedSolver;
  blind.solve = [](Scene without, FrameSink& sink) {
    without.contact.reset();
    kFixedSolver.solve(without, sink);
  };
  EXPECT_THAT(judged(scene, kBriefly, blind).answer(),
              HasSubstr("body 'plate' and body 'bullet' pass through each other"));
  EXPECT_THAT(pass_throughs(record(kFixedSolver, scene), kFixedSolver), IsEmpty());
  scene.contact = ContactRules{.ignore = {{"bullet", "plate"}}};
  EXPECT_THAT(pass_throughs(record(kFixedSolver, scene), kFixedSolver), IsEmpty());
}

TEST(ContactVerdict, ALeapOverAWallBetweenFramesIsNoPassage) {
  Scene scene = with_floor(Method::xpbd, 1);
  scene.solver.dt = 1;
  scene.solver.substeps = 64;
  scene.colliders.push_back({.shape = Shape::box, .size = {"0.1", 1, 1}});
  scene.add({.name = "ball",
             .mass = 1,
             .position = {-1, "0.2", 0},
             .velocity = {2, 5, 0},
             .radius = "0.1"});
  const Trajectory run = record(kFixedSolver, scene);
  EXPECT_THAT(pass_throughs(run), SizeIs(1));
  EXPECT_THAT(pass_throughs(run, kFixedSolver), IsEmpty());
}

TEST(ContactVerdict, AFoldIsASurfaceThatCrossesItself) {
  const Mesh bar = box_mesh({20, 1, 1}, {20, 1, 1});
  const auto bent_through = [&](double angle) {
    std::vector<ParticleState> state;
    state.reserve(bar.nodes.size());
    for (const Triple<double>& node : rounded_nodes(bar)) {
      const double turn = angle * node.x / 20;
      const double radius = 3 + node.y + node.x / 100;
      state.push_back({{radius * std::sin(turn), radius * std::cos(turn), node.z + node.x / 100}});
    }
    return FoldGauge(bar).is_folded(state);
  };
  EXPECT_FALSE(bent_through(6.2));
  EXPECT_TRUE(bent_through(6.4));
}

}  // namespace
}  // namespace validation
