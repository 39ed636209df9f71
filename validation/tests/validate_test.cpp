#include <gmock/gmock.h>

#include "tests/program.hpp"

namespace validation {
namespace {

using testing::HasSubstr;
using testing::Not;
using Validate = ProgramTest;

std::string body(const std::string& name, const std::string& keys) {
  return "[[body]]\nname = '" + name + "'\n" + keys + "\n";
}

std::string spring(const std::string& a, const std::string& b, const std::string& keys) {
  return "[[spring]]\nbody_a = '" + a + "'\nbody_b = '" + b + "'\n" + keys + "\n";
}

TEST_F(Validate, RunsAPartOfTheSuiteAndWritesItsResults) {
  const Outcome run = hooke("validate --filter oscillation/sag --out here");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("PASS: solver fixed"));
  EXPECT_THAT(run.out + run.err, Not(HasSubstr("\x1b")));
  EXPECT_EQ(check("oscillation/sag/rounding", "here/results.json").status, "pass");
  EXPECT_THAT(read("here/results.json"), HasSubstr("\"format\": 1"));
  EXPECT_THAT(read("here/results.json"), Not(HasSubstr("oscillation/chain/")));
}

TEST_F(Validate, ResultsDoNotDependOnJobs) {
  const auto results = [&](const std::string& jobs) {
    EXPECT_EQ(hooke("validate --filter 'deformable/[a-p]*/*' --jobs " + jobs).status, 0);
    const std::string text = read("hooke-report/results.json");
    return text.substr(text.find("\"checks\""));
  };
  EXPECT_EQ(results("1"), results("3"));
}

TEST_F(Validate, AFilterThatSelectsNothingIsNoPass) {
  EXPECT_EQ(hooke("validate --filter oscilation").status, 2);
  EXPECT_EQ(hooke("validate --filter oscillation/sag/nothing").status, 2);
  EXPECT_FALSE(std::filesystem::exists(path("hooke-report/results.json")));
  EXPECT_THAT(hooke("validate --list").out, HasSubstr("critical-damping/closed-form"));
  EXPECT_EQ(hooke("validate --substeps 4").status, 2);
}

TEST_F(Validate, EverySolverTakesTheSuite) {
  for (const std::string solver : {"reference", "double", "float", "exact"}) {
    EXPECT_EQ(hooke("validate --filter oscillation/sag --solver " + solver).status, 0) << solver;
  }
}

TEST_F(Validate, TellsOfASpringsErrorsAndTheSubstepsItNeeds) {
  const Outcome run = hooke("validate examples/spring.toml");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("effective mass 1 kg, frequency 1.592 Hz, damping ratio 0.1"));
  EXPECT_LT(check("scene/spring/rounding").number(), 1e-16);
  EXPECT_EQ(check("scene/spring/discretisation").status, "info");
  EXPECT_NEAR(check("scene/spring/discretisation").number(), 3.658e-3, 0.5e-6);
  EXPECT_NEAR(std::stod(check("scene/spring/order").value), 1, 0.05);
  EXPECT_NEAR(check("scene/spring/added-damping").number(), 10.0 / 480 / 2, 1e-5);
  EXPECT_EQ(check("scene/spring/expect-1").status, "pass");

  const int needed = std::stoi(check("scene/spring/substeps-needed").measured);
  const auto status_at = [&](int substeps) {
    return hooke("validate examples/spring.toml --tolerance 1% --substeps " +
                 std::to_string(substeps))
        .status;
  };
  EXPECT_EQ(status_at(needed), 0);
  EXPECT_EQ(status_at(needed - 1), 1);
}

TEST_F(Validate, NamesTheIntegratorWhoseDampingItGives) {
  (void)hooke("validate examples/spring.toml --method explicit");
  EXPECT_EQ(check("scene/spring/added-damping").number(), 0);
  EXPECT_THAT(read("hooke-report/results.json"), HasSubstr("symplectic Euler adds none"));
}

TEST_F(Validate, AToleranceOrAnExpectationCanFail) {
  EXPECT_EQ(hooke("validate examples/spring.toml --tolerance 0.004").status, 0);
  EXPECT_EQ(hooke("validate examples/spring.toml --tolerance 0.003").status, 1);
  EXPECT_EQ(hooke("validate examples/spring.toml --tolerance tight").status, 2);
  const Outcome run = hooke("validate examples/spring.toml --substeps 1");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("FAIL scene/spring/expect-1"));
}

TEST_F(Validate, ChaosIsToldOfAndIsNoFailure) {
  const std::string rod = "rest_length = 1\nstiffness = 300";
  write("double.toml", "[solver]\nduration = 12\nsubsteps = 32\ngravity = [0, -9.81, 0]\n" +
                           body("a", "mass = 1\nposition = [0.6, 0.8, 0]") +
                           body("b", "mass = 1\nposition = [0.6, 1.8, 0]") +
                           spring("world", "a", rod) + spring("a", "b", rod));
  const Outcome run = hooke("validate double.toml --solver float");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("rounding is comparable until"));
  EXPECT_THAT(run.out, HasSubstr("discretisation is comparable until"));
  EXPECT_THAT(hooke("validate examples/spring.toml --solver float").out, Not(HasSubstr("chaotic")));
}

TEST_F(Validate, RoundingThatShowsInTheMotionFails) {
  write("far.toml", "[solver]\nduration = 2\n" +
                        body("bob", "mass = 1\nposition = [1000000.1, 0, 0]") +
                        spring("world", "bob", "anchor_a = [1e6, 0, 0]\nstiffness = 100"));
  EXPECT_EQ(hooke("validate far.toml").status, 0);
  EXPECT_EQ(hooke("validate far.toml --solver float").status, 1);
  EXPECT_EQ(check("scene/far/rounding").status, "fail");
}

TEST_F(Validate, AClosedScenesMomentumIsHeldToRounding) {
  write("pair.toml", "[solver]\nduration = 1\ngravity = [0, -1, 0]\n" +
                         body("a", "mass = 1\nforce = [1, 0, 0]") +
                         body("b", "mass = 3\nposition = [1, 0, 0]") +
                         spring("a", "b", "stiffness = 10") +
                         "[[kick]]\nbody = 'a'\ntime = 0.5\nimpulse = [0, 0, 2]\n");
  for (const std::string solver : {"fixed", "exact"}) {
    EXPECT_EQ(hooke("validate pair.toml --solver " + solver).status, 0);
    EXPECT_EQ(check("scene/pair/momentum-drift").status, "pass");
  }
}

TEST_F(Validate, AStiffNetworkIsWarnedOfWithItsCure) {
  write("stiff.toml", "[solver]\nduration = 0.05\n" + body("a", "mass = 1\nvelocity = [1, 0, 0]") +
                          body("b", "mass = 10") + spring("world", "a", "stiffness = 1e6") +
                          spring("a", "b", "stiffness = 1e6"));
  EXPECT_THAT(hooke("validate stiff.toml").out, HasSubstr("use method = \"symmetric\""));
  EXPECT_THAT(hooke("simulate stiff.toml").err, HasSubstr("use method = \"symmetric\""));
  EXPECT_EQ(hooke("simulate stiff.toml --method symmetric").err, "");
}

TEST_F(Validate, WhatASolverCannotExpressIsUnsupportedAndNoPass) {
  write("rod.toml", "[solver]\nduration = 1\n" + body("bob", "mass = 1\nposition = [1, 0, 0]") +
                        "[[row]]\nbody_a = 'world'\nbody_b = 'bob'\ndistance = true\ntarget = 1\n" +
                        kIdleContact);
  EXPECT_EQ(hooke("validate rod.toml --solver exact").status, 1);
  EXPECT_EQ(check("scene/rod/run").status, "unsupported");
  EXPECT_EQ(hooke("validate rod.toml rod.toml").status, 2);

  const std::string both = "validate rod.toml examples/spring.toml --solver exact";
  EXPECT_THAT(hooke(both).out,
              testing::StartsWith("WARN scene/rod\n  Nothing was judged: no exact"));
  EXPECT_EQ(hooke(both).status, 0);
  EXPECT_EQ(hooke(both + " --tolerance 1%").status, 1);
  EXPECT_EQ(hooke(both + " --tolerance 1% --allow-unsupported").status, 0);
}

TEST_F(Validate, ARunThatIsTooFarOffWarnsAndStrictMakesThatAFailure) {
  const Outcome run = hooke("validate examples/spring.toml");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, testing::StartsWith("WARN scene/spring\n  The run is not within 1%"));
  EXPECT_THAT(read("hooke-report/results.json"), HasSubstr(R"("verdict": "warn")"));
  EXPECT_EQ(hooke("validate examples/spring.toml --strict").status, 1);
  EXPECT_EQ(hooke("validate examples/spring.toml --strict --substeps 64").status, 0);
}

}  // namespace
}  // namespace validation
