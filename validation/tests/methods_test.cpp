// What the commands say of methods sdirk2 and rk4.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/springs.hpp"
#include "cases/theory.hpp"
#include "checks/run.hpp"
#include "checks/substep_search.hpp"
#include "formats/toml/write_scene.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Named {
  Method method;
  std::string name;
  int order;
};

class EachMethod : public ProgramTest, public testing::WithParamInterface<Named> {
 protected:
  [[nodiscard]] Outcome by_method(const std::string& arguments) const {
    return hooke(arguments + " --method " + GetParam().name);
  }
};

INSTANTIATE_TEST_SUITE_P(HigherOrder, EachMethod,
                         testing::Values(Named{Method::sdirk2, "sdirk2", 2},
                                         Named{Method::rk4, "rk4", 4}),
                         [](const auto& instance) { return instance.param.name; });

TEST_P(EachMethod, IsNamedByAudit) {
  for (const std::string solver : {"fixed", "double"}) {
    for (const int substeps : {1, 8}) {
      ASSERT_EQ(by_method(fmt::format(
                              "simulate examples/spring.toml --out a.csv --solver {} --substeps {}",
                              solver, substeps))
                    .status,
                0);
      const Outcome outcome = hooke("audit --json a.csv --scene examples/spring.toml");
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      const auto found = nlohmann::json::parse(outcome.out);
      EXPECT_EQ(found["integrator"], GetParam().name) << solver;
      EXPECT_EQ(found["substeps"], substeps) << solver;
    }
  }
}

TEST_P(EachMethod, IsJudgedAtItsOwnOrder) {
  const Outcome outcome = by_method("validate examples/spring.toml");
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_NEAR(std::stod(check("scene/spring/order").value), GetParam().order, 0.03);  // ω h is 0.02
  EXPECT_LT(check("scene/spring/order").number(), 0.03);
  EXPECT_EQ(check("scene/spring/substeps-needed").number(), 1);
}

TEST_P(EachMethod, AKickBetweenSubstepsLeavesOrderOne) {
  Scene scene = Oscillator{}.scene({.duration = "0.5"});
  scene.kicks.push_back({.body = 1, .time = "0.25", .impulse = {1, 0, 0}});
  write("on.toml", to_toml(scene));
  EXPECT_THAT(by_method("validate on.toml").out, Not(HasSubstr("an error of order 1")));
  scene.kicks[0].time = "1/7";
  write("between.toml", to_toml(scene));
  EXPECT_THAT(by_method("validate between.toml").out, HasSubstr("an error of order 1"));
}

TEST_P(EachMethod, RefusesRowsAndDeformables) {
  for (const std::string command : {"simulate", "validate"}) {
    for (const std::string scene : {"door", "jelly", "bouncing-ball"}) {
      const Outcome outcome = by_method(fmt::format("{} examples/{}.toml", command, scene));
      EXPECT_EQ(outcome.status, 2);
      EXPECT_THAT(
          outcome.err,
          testing::ContainsRegex(
              scene +
              ".toml:[0-9]+: .*cannot solve a scene with .*these can: xpbd, symmetric, explicit"));
    }
  }
}

TEST_P(EachMethod, AddsTheDampingThatIsReported) {
  const Scene scene = Oscillator{}.scene({.substeps = 1, .method = GetParam().method});
  const Precise reported = figures_of(scene, scene.springs[0]).value().added_damping_ratio;
  const validation::Run run = run_of(kReferenceSolver, scene);
  EXPECT_LT(abs(reported / fit_mode(run.column("bob.x"), run.dt()).damping_ratio() - 1), 1e-30);
  const double y = 10.0 / 60;
  const double formula = GetParam().order == 2 ? std::pow(y, 3) / 272 : std::pow(y, 5) / 144;
  EXPECT_NEAR(reported.to_double() / formula, 1, y * y);
}

// With no time to spend, the substeps needed are extrapolated from the last level.
TEST_P(EachMethod, ExtrapolatesAtItsOwnOrder) {
  const Scene scene = Oscillator{}.scene({.substeps = 8, .method = GetParam().method});
  const TrueMotion truth =
      TrueMotion::of_exact(record(kQuickExactSolver, scene), default_tolerance());
  const SubstepSearch::Found needed =
      SubstepSearch(truth, kDoubleSolver, 1, 0)
          .fewest(scene, {.order = GetParam().order}, std::pow(9.99, GetParam().order));
  EXPECT_FALSE(needed.was_run);
  EXPECT_EQ(needed.substeps, 80);
}

class MethodLimits : public ProgramTest {};

// ω = 1e4, so dt ω / 2.6 is 64.1.
TEST_F(MethodLimits, PastItsLimitRk4SaysHowManySubsteps) {
  write("stiff.toml",
        to_toml(Oscillator{.stiffness = "1e8"}.scene({.duration = "0.5", .method = Method::rk4})));
  for (const std::string command : {"simulate", "validate"}) {
    const Outcome outcome = hooke(command + " stiff.toml");
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err, testing::ContainsRegex(
                                 "stiff.toml:[0-9]+: spring 'mount' .* at least 65 substeps"));
  }
  const Outcome cured = hooke("simulate stiff.toml --substeps 65");
  EXPECT_EQ(cured.status, 0);
  EXPECT_EQ(cured.err, "");
  EXPECT_EQ(hooke("simulate stiff.toml --method sdirk2").err, "");
}

// At ω h = 2.84 it grows by 3% a substep, and does not overflow.
TEST_F(MethodLimits, SoItDoesOfASlowInstability) {
  write("slow.toml", to_toml(Oscillator{.stiffness = "806.56"}.scene(
                         {.dt = "0.1", .substeps = 1, .method = Method::rk4})));
  const Outcome outcome = hooke("validate slow.toml");
  EXPECT_THAT(outcome.out, HasSubstr("at least 2 substeps"));
  EXPECT_THAT(check("scene/slow/added-damping").detail, HasSubstr("negative"));
}

TEST_F(MethodLimits, Rk4CountsSpinAnchorsAndClamps) {
  const auto advice = [](const Scene& scene) {
    return testing::PrintToString(stability_warnings(scene));
  };
  Scene scene{.solver = {.dt = "2.6", .duration = "2.6", .substeps = 1, .method = Method::rk4}};
  scene.add({.name = "box",
             .mass = 1,
             .position = {2, 0, 0},
             .angular_velocity = {0, "6.9", 0},
             .inertia = Vector{1, 2, 3}});
  EXPECT_THAT(advice(scene), testing::ContainsRegex("the spin of body 'box' .* least 7 substeps"));
  // K = k (w + |r|²/I_min + ||d| − L| |r|/I_min) = 33 · 3
  scene.springs.push_back({.body_b = 1, .anchor_b = {1, 0, 0}, .rest_length = 2, .stiffness = 33});
  EXPECT_THAT(advice(scene), HasSubstr("least 10 substeps"));
  // and κ (w + (|r| + |d|)²/I_min)/|d|² = 153 · 17/9, which makes 388
  scene.springs[0].clamp_b = {-1, 0, 0};
  scene.springs[0].clamp_torque = 153;
  EXPECT_THAT(advice(scene), HasSubstr("least 20 substeps"));
}

TEST_F(MethodLimits, Sdirk2WarnsThatAStiffNetworkSoftens) {
  Scene scene = Oscillator{.stiffness = "1e8"}.scene({.duration = "0.1", .method = Method::sdirk2});
  scene.springs.push_back(
      {.body_a = 1, .body_b = scene.add({.name = "weight", .mass = 100}), .stiffness = 1});
  write("net.toml", to_toml(scene));
  EXPECT_THAT(hooke("simulate net.toml").err,
              testing::ContainsRegex("softer than it is; 49 substeps"));
  EXPECT_EQ(hooke("simulate net.toml --substeps 49").err, "");
}

}  // namespace
}  // namespace validation
