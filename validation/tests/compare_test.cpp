// `hooke compare`. Each figure is held against what theory gives for the integrator.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <complex>

#include "cases/theory.hpp"
#include "commands/compare/frontier.hpp"
#include "commands/compare/solver_comparison.hpp"
#include "formats/toml/write_scene.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kOmegaH = 10.0 / 480;  // of the standard spring

class Compare : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write("spring.toml", to_toml(standard_spring(0).scene()));
  }

  [[nodiscard]] std::vector<std::string> column(const std::string& name) const {
    return csv_column(read("hooke-report/compare.csv"), name);
  }
  [[nodiscard]] double figure(const std::string& name) const {
    return std::stod(column(name).at(0));
  }
};

TEST_F(Compare, MeasuresBackwardEuler) {
  const Outcome outcome = hooke("compare spring.toml --solver fixed --csv");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, read("hooke-report/compare.csv"));
  const std::complex<double> exponent = -std::log(std::complex(1.0, -kOmegaH));  // of one substep
  EXPECT_NEAR(figure("error_m"), 17.81e-3, 0.005e-3);
  EXPECT_NEAR(figure("order"), 1, 0.05);
  EXPECT_NEAR(figure("added_damping_ratio"), -exponent.real() / std::abs(exponent), 1e-7);
  EXPECT_NEAR(figure("frequency_shift"), std::abs(exponent) / kOmegaH - 1, 1e-9);
  EXPECT_NEAR(figure("energy_drift"), std::pow(1 + kOmegaH * kOmegaH, -960) - 1, 1e-3);
  EXPECT_THAT(column("unstable_stiffness_n_per_m"), ElementsAre("inf"));
  EXPECT_EQ(figure("far_error_m"), 0);
  EXPECT_GT(figure("seconds_per_substep"), 0);
}

TEST_F(Compare, MeasuresSymplecticEuler) {
  ASSERT_EQ(hooke("compare spring.toml --solver double:explicit").status, 0);
  EXPECT_NEAR(figure("error_m"), 1.071e-3, 0.0005e-3);
  EXPECT_NEAR(figure("added_damping_ratio"), 0, 1e-12);
  EXPECT_NEAR(figure("frequency_shift"), 2 * std::asin(kOmegaH / 2) / kOmegaH - 1, 1e-9);
  const double limit = 4.0 * 480 * 480;  // ω h = 2
  EXPECT_NEAR(figure("unstable_stiffness_n_per_m"), limit, 0.01 * limit);
  EXPECT_GT(figure("far_error_m"), 0);
}

TEST_F(Compare, MeasuresTheHigherOrders) {
  ASSERT_EQ(hooke("compare spring.toml --solver fixed:sdirk2 --solver fixed:rk4").status, 0);
  EXPECT_NEAR(figure("order"), 2, kOmegaH);
  EXPECT_NEAR(std::stod(column("order").at(1)), 4, kOmegaH);
  EXPECT_THAT(column("unstable_stiffness_n_per_m").at(0), "inf");
  const double limit = 8.0 * 480 * 480;  // ω h = 2√2
  EXPECT_NEAR(std::stod(column("unstable_stiffness_n_per_m").at(1)), limit, 0.01 * limit);
}

TEST_F(Compare, ChoosesBuiltInScenesByName) {
  ASSERT_EQ(hooke("compare spring.toml --built-in chain --solver double").status, 0);
  EXPECT_THAT(column("scene"), ElementsAre("spring", "chain"));
  const Outcome misspelt = hooke("compare --built-in stif-net");
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("did you mean 'stiff-net'?"));
  EXPECT_EQ(hooke("compare --built-in chain --built-in chain").status, 2);
}

TEST(SceneOracle, ABlowUpOnASceneThatIsMeantToBeStiffIsNoFailure) {
  const SceneOracle oracle(Oscillator{.stiffness = "1e7"}.scene({.duration = "0.25"}), true);
  const SolverChoice choice = find_solver_choices({"fixed:explicit"}, kDefaultTimeLimit).at(0);
  Measurement found = measure(choice, oracle);
  measure_cost(choice, oracle, found);
  EXPECT_EQ(found.outcome, Measurement::Outcome::unstable);
  EXPECT_GT(found.seconds_a_substep, 0);  // so its finer runs are on the plot
}

const Solver kEngine{.name = "rival", .is_engine = true};
const std::vector<SolverChoice> kEngines{{.name = "ours", .solver = &kFixedSolver},
                                         {.name = "rival", .solver = &kEngine}};

TEST(EqualCost, HookeLosesToLessErrorAtNoMoreCost) {
  const std::vector<Measurement> found{
      {.seconds_a_substep = 2, .work = {{1, 0.1}, {4, 1e-3}, {16, 1e-9}}},
      {.seconds_a_substep = 1,
       .work = {{1, 0.5}, {2, 0.2}, {3, 7}, {7, 0.01}, {8, 0.01}, {32, 1e-12}}}};
  const std::vector<EqualCostPair> pairs = pairs_of(kEngines, found, 1, 1e-8);
  EXPECT_EQ(verdict_on(pairs, kEngines),
            "2 of the engines' 5 points beat Hooke's at their cost; by substeps: rival at 1, 7");
  EXPECT_THAT(verdict_on(pairs_of(kEngines, found, 1, 0), kEngines), testing::EndsWith("1, 7, 32"));
  EXPECT_THAT(verdict_on(std::span(pairs).last(2), kEngines),
              testing::StartsWith("none of the engines' 2"));
  EXPECT_THAT(table_of(pairs, kEngines).rows.at(2),
              ElementsAre("rival", "7", "7000000.0", "1.00e-02", "ours", "1", "2000000.0",
                          "1.00e-01", "the engine"));
}

// Backward Euler errs by 17.81 mm at 8 substeps, and by more at 7.
TEST(EqualCost, HookeIsRunAtTheEnginesCost) {
  const SceneOracle oracle(standard_spring(0).scene(), false);
  for (const double cost : {7.9, 8.1}) {
    std::vector<Measurement> found{{.seconds_a_substep = 1, .work = {{1, 0.079}}},
                                   {.seconds_a_substep = cost, .work = {{1, 0.018}}}};
    const EqualCostPair pair = pair_at_equal_cost(kEngines, found, oracle).at(0);
    EXPECT_EQ(pair.ours.value().substeps, static_cast<int>(cost));
    EXPECT_EQ(pair.is_lost, cost < 8);
  }
}

TEST(SolverComparison, TheFirstOrderPlotHasOnlyThoseSolversInTheirColours) {
  const auto legends = [](double our_order, double engines_order) {
    SolverComparison comparison{kEngines, {{.scene = standard_spring(0).scene()}}};
    for (const double order : {our_order, engines_order}) {
      comparison.scenes[0].measurements.push_back(
          {.order = order, .seconds_a_substep = 1, .work = {{1, 0.1}}});
    }
    const reports::Results results = comparison.results();
    std::vector<std::string> all;
    for (const reports::Plot& plot : results.cases.at(0).plots) {
      std::string& legend = all.emplace_back();
      for (const reports::Series& line : plot.series) legend += line.label + ";";
    }
    return all;
  };
  EXPECT_THAT(legends(4, 1), ElementsAre("ours;rival;", ";rival;", "ours;rival;"));
  EXPECT_THAT(legends(1, 1), ElementsAre("ours;rival;", "ours;rival;"));
  EXPECT_THAT(legends(4, 2), ElementsAre("ours;rival;", "ours;rival;"));
}

TEST_F(Compare, FindsTheLimitBelowASceneThatBlowsUp) {
  write("stiff.toml", to_toml(Oscillator{.stiffness = "1e8"}.scene()));
  EXPECT_EQ(hooke("compare stiff.toml --solver fixed:explicit --solver fixed").status, 1);
  EXPECT_THAT(column("outcome"), ElementsAre("failed", "measured"));
  EXPECT_NEAR(figure("unstable_stiffness_n_per_m"), 921600, 9216);
}

TEST_F(Compare, OneSolversFailureLeavesTheOthers) {
  const Outcome outcome = hooke(
      "compare spring.toml --solver exec:/bin/false --solver 'exec:echo unsupported: no' "
      "--solver float");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(column("outcome"), ElementsAre("failed", "unsupported", "measured"));
  EXPECT_THAT(outcome.err, HasSubstr("exited with status 1"));
  EXPECT_EQ(check("compare/spring/exec:_bin_false-runs").status, "fail");
  EXPECT_GT(check("compare/spring/float-far-error").number(), 1e-4);
}

TEST_F(Compare, GivesNoFigureThatHasNoMeaning) {
  ASSERT_EQ(hooke("compare --solver double --substeps 2").status, 0);
  EXPECT_THAT(column("scene"), ElementsAre("undamped", "damped", "critical", "pendulum", "chain",
                                           "tumbling", "smooth-net", "stiff-net"));
  EXPECT_THAT(column("substeps"), testing::Each("2"));
  const auto some = testing::Ne("");
  EXPECT_THAT(column("added_damping_ratio"), ElementsAre(some, some, "", "", "", "", "", ""));
}

TEST_F(Compare, MovesEveryKindOfThingFarAway) {
  write("soft.toml", R"(
    solver = { duration = 0.2, gravity = [0, -10, 0] }
    body = [{ name = "ball", mass = 1, position = [3, 0, 0] }]
    row = [{ body_a = "world", body_b = "ball", linear = [0, 1, 0], min_force = 0 }]
    collider = [{ shape = "plane", position = [0, -0.51, 0], normal = [0, 1, 0] }]
    [[deformable]]
    name = "jelly"
    box = [1, 1, 1]
    density = 1000
    pin = [{ min = [0.4, 0.4, 0.4], max = [1, 1, 1] }])");
  const Outcome outcome = hooke("compare soft.toml --solver fixed");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("no exact solution"));
  EXPECT_EQ(figure("far_error_m"), 0);
}

// Rows have no exact solver. This one is the standard spring, which backward Euler misses by 17.81
// mm.
constexpr const char* kSpringRow = R"(
    solver = { duration = 2 }
    body = [{ name = "bob", mass = 1, position = [0.1, 0, 0] }]
    [[row]]
    body_a = "world"
    body_b = "bob"
    linear = [1, 0, 0]
    model = "force_spring"
    stiffness = )";

TEST_F(Compare, EstimatesAnErrorFromAFinerRunAndSaysSo) {
  write("row.toml", std::string(kSpringRow) + "100" + kIdleContact);
  const Outcome outcome = hooke("compare row.toml --solver fixed --solver double");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(column("error_m"), ElementsAre(testing::Ne(""), testing::Ne("")));
  EXPECT_NEAR(figure("error_uncertainty_m"), 17.81e-3 - figure("error_m"), 0.05e-3);
  EXPECT_LT(figure("error_uncertainty_m"), 1e-3);
  EXPECT_THAT(outcome.out, HasSubstr("est. 1.7"));
  EXPECT_THAT(outcome.err, HasSubstr("\nWARN: "));
  EXPECT_EQ(hooke("compare row.toml --solver fixed --strict").status, 1);
}

TEST_F(Compare, NeverPassesHavingMeasuredNothing) {
  write("dead.toml", std::string(kSpringRow) + "1e12" + kIdleContact);  // every run is dead at once
  const Outcome dead = hooke("compare dead.toml --solver fixed");
  EXPECT_THAT(column("error_m"), ElementsAre(""));
  EXPECT_THAT(dead.err, testing::AllOf(HasSubstr("No error was measured"), HasSubstr("\nWARN: ")));

  write("row.toml", std::string(kSpringRow) + "100");
  EXPECT_THAT(hooke("compare spring.toml --solver double:rk4").err, HasSubstr("\nPASS: "));
  EXPECT_THAT(hooke("compare spring.toml row.toml --solver double:rk4").err, HasSubstr("\nWARN: "));
  EXPECT_THAT(read("hooke-report/results.json"), HasSubstr("no solver ran the scene"));
}

TEST_F(Compare, ListsNoRunUnderTwoNames) {
  write("row.toml", std::string(kSpringRow) + "100");
  const Outcome outcome = hooke(
      "compare row.toml spring.toml --solver double --solver double:xpbd --solver double:explicit");
  EXPECT_THAT(column("solver"), ElementsAre("double", "double", "double:explicit"));
  EXPECT_THAT(outcome.err,
              HasSubstr("row: double:explicit is left out, as it is the very run of double"));
  EXPECT_THAT(read("hooke-report/junit.xml"), testing::Not(HasSubstr("xpbd-error")));
}

TEST_F(Compare, EntersEachMethodOnceWhateverTheScenesOwn) {
  write("own.toml", to_toml(standard_spring(0).scene({.duration = "0.1", .method = Method::rk4})));
  (void)hooke("compare own.toml");
  EXPECT_THAT(column("solver"), testing::Contains("fixed:xpbd"));
  EXPECT_THAT(column("solver"), testing::Not(testing::Contains("fixed:rk4")));
}

TEST_F(Compare, WritesAReportWhoseChecksHoldNoTimes) {
  const Outcome outcome = hooke("compare spring.toml --solver fixed --solver float");
  EXPECT_EQ(std::count(outcome.out.begin(), outcome.out.end(), '\n'), 3);
  EXPECT_THAT(read("hooke-report/report.html"), HasSubstr("Work and precision"));
  ASSERT_EQ(hooke("compare spring.toml --solver fixed --solver float --out again").status, 0);
  EXPECT_EQ(read("hooke-report/junit.xml"), read("again/junit.xml"));
}

TEST_F(Compare, RefusesBadSolversBeforeItWrites) {
  for (const std::string solver : {"exact", "bulet", "fixed:xpdb", "float --solver float"}) {
    EXPECT_EQ(hooke("compare --solver " + solver).status, 2) << solver;
    EXPECT_FALSE(std::filesystem::exists(path("hooke-report")));
  }
}

}  // namespace
}  // namespace validation
