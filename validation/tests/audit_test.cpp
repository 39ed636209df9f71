#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/made_traces.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class AuditCommand : public ProgramTest {
 protected:
  [[nodiscard]] json findings(const std::string& arguments, int status) const {
    const Outcome outcome = hooke("audit --json " + arguments);
    EXPECT_EQ(outcome.status, status) << outcome.err << outcome.out;
    return json::parse(outcome.out);
  }

  /// A body `bob` on a spring from the origin; `rest` goes on from the spring's table.
  void write_scene(const std::string& body, const std::string& rest,
                   const std::string& solver = "") const {
    write("scene.toml", "[solver]\nduration = 2\n" + solver +
                            "\n[[body]]\nname = 'bob'\nmass = 1\n" + body +
                            "\n[[spring]]\nbody_a = 'world'\nbody_b = 'bob'\n" + rest + "\n");
  }
};

double number(const json& value) { return value.get<double>(); }

TEST_F(AuditCommand, TheExampleIsWhatTheProgramMakes) {
  EXPECT_EQ(hooke("simulate examples/spring.toml --solver float --substeps 1 | cut -d, -f1,2").out,
            read("examples/spring.csv"));
}

TEST_F(AuditCommand, NamesOurOwnSchemesAndWritesEveryReport) {
  for (const auto& [method, integrator] :
       {std::pair("xpbd", "backward-euler"), std::pair("explicit", "symplectic-euler")}) {
    ASSERT_EQ(
        hooke(fmt::format("simulate examples/spring.toml --substeps 64 --method {} --out a.csv",
                          method))
            .status,
        0);
    for (const char* intended :
         {"--mass 1 --stiffness 100 --damping 2", "--scene examples/spring.toml"}) {
      const json found = findings(std::string("a.csv --out here ") + intended, 0);
      EXPECT_EQ(found["column"], "bob.x");
      EXPECT_EQ(found["integrator"], integrator);
      EXPECT_EQ(found["substeps"], 64);
    }
  }
  EXPECT_EQ(check("audit/a/bob.vx", "here/results.json").status, "pass");
  for (const char* file : {"here/report.html", "here/junit.xml", "here/summary.md"})
    EXPECT_THAT(read(file), HasSubstr("audit")) << file;
}

// Backward Euler at one substep errs by 21.71 mm on this spring, whose amplitude is 98 mm.
TEST_F(AuditCommand, TheToleranceIsAbsolutePlusRelative) {
  for (const char* intended :
       {"--mass 1 --stiffness 100 --damping 2", "--scene examples/spring.toml"}) {
    const std::string command = std::string("audit examples/spring.csv ") + intended;
    EXPECT_EQ(hooke(command).status, 1);
    EXPECT_NEAR(check("audit/spring/integrator-error").number(), 0.02171, 5e-6);
    EXPECT_EQ(hooke(command + " --tolerance 0.0217").status, 1);
    EXPECT_EQ(hooke(command + " --tolerance 0.0218").status, 0);
    EXPECT_EQ(hooke(command + " --tolerance 22%").status, 1);
    EXPECT_EQ(hooke(command + " --tolerance 22% --tolerance 0.001").status, 0);
  }
  EXPECT_EQ(hooke("audit examples/spring.csv").status, 0);
}

TEST_F(AuditCommand, NoiseGetsNoNumbers) {
  Noise noise(3);
  write("a.csv", csv_of(even_times(200), [&](double) { return noise(); }));
  const json found = findings("a.csv --mass 1 --stiffness 100", 1);
  for (const char* key :
       {"frequency_hz", "damping_ratio", "equilibrium", "substeps", "acting_stiffness"})
    EXPECT_TRUE(found.at(key).is_null()) << key;
  EXPECT_EQ(found["integrator"], "unknown");
  EXPECT_THAT(hooke("audit a.csv").out, HasSubstr("does not fit"));
  EXPECT_THAT(hooke("audit a.csv").out, HasSubstr("FAIL: solver not judged"));
}

TEST_F(AuditCommand, ANanFailsATraceThatIsOtherwiseRight) {
  write("a.csv", csv_of(even_times(60), [](double t) { return t < 0.9 ? std::cos(10 * t) : NAN; }));
  EXPECT_EQ(hooke("audit a.csv").status, 1);
  EXPECT_EQ(check("audit/a/finite").detail, "the first is on line 56");
  EXPECT_EQ(hooke("audit a.csv --to 0.8").status, 0);
}

TEST_F(AuditCommand, ComparesAtUnevenTimesAcrossAKickAndFindsTheWorstSample) {
  write_scene("position = [0.1, 0, 0]",
              "stiffness = 100\n[[kick]]\nbody = 'bob'\ntime = 0.73\nimpulse = [2, 0, 0]");
  const auto motion = [](double t) {
    return 0.1 * std::cos(10 * t) + (t > 0.73 ? 0.2 * std::sin(10 * (t - 0.73)) : 0);
  };
  const std::vector<double> times = uneven_times(400, 0.005);
  write("a.csv", csv_of(times, motion));
  const json right = findings("a.csv --scene scene.toml --column bob.x=x", 0);
  EXPECT_FALSE(right.contains("integrator"));
  EXPECT_EQ(right["comparisons"][0]["interpolated"], true);
  EXPECT_LE(number(right["comparisons"][0]["error"]),
            number(right["comparisons"][0]["exact_uncertainty"]));
  EXPECT_LT(number(right["comparisons"][0]["exact_uncertainty"]), 1e-9);

  write("a.csv", csv_of(times, [&](double t) { return motion(t) + (t == times[300] ? 0.01 : 0); }));
  const json wrong = findings("a.csv --scene scene.toml --from 0.5", 1)["comparisons"][0];
  EXPECT_NEAR(number(wrong["error"]), 0.01, 1e-9);
  EXPECT_EQ(wrong["worst_time"], times[300]);
  EXPECT_NEAR(number(wrong["from"]), 0.5, 0.0075);
  EXPECT_EQ(wrong["to"], times.back());
}

// The spring breaks at 5 N, when sin 10t = ½, and the body flies on at cos(π/6) m/s.
TEST_F(AuditCommand, DoesNotInterpolateAcrossABreak) {
  write_scene("velocity = [1, 0, 0]", "stiffness = 100\nbreak_force = 5");
  write("a.csv", csv_of(uneven_times(400, 0.005), [](double t) {
          return t < M_PI / 60 ? 0.1 * std::sin(10 * t) : 0.05 + std::sqrt(0.75) * (t - M_PI / 60);
        }));
  EXPECT_EQ(hooke("audit a.csv --scene scene.toml --tolerance 1e-8").status, 0);
}

TEST_F(AuditCommand, WarnsOfATraceThatStopsEarly) {
  write_scene("position = [1, 0, 0]", "stiffness = 100");
  write("a.csv", csv_of(even_times(61), [](double t) { return std::cos(10 * t); }));
  const Outcome outcome = hooke("audit a.csv --scene scene.toml");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("ends at 1 s, and the scene lasts 2 s"));
  EXPECT_THAT(outcome.out, HasSubstr("\nWARN: "));
  EXPECT_EQ(hooke("audit a.csv --scene scene.toml --strict").status, 1);
}

TEST_F(AuditCommand, NamesTheColumnsThatItLeftOutAndDoesNotPassOnStillOnesAlone) {
  write("s.toml", "[solver]\nduration = 1\n[[body]]\nname = 'b'\nmass = 1\nvelocity = [1, 0, 0]\n");
  const auto audit = [&](const std::string& titles) {
    write("a.csv", titles + "\n0,0,0,0\n0.5,0.5,0,7\n1,1,0,9\n");
    return hooke("audit a.csv --scene s.toml --strict");
  };
  const Outcome misspelt = audit("t,b_x,b.y,other");
  EXPECT_EQ(misspelt.status, 1);
  EXPECT_THAT(misspelt.out, HasSubstr("nothing that moves was compared"));
  const Outcome right = audit("t,b.x,b.y,other");
  EXPECT_EQ(right.status, 0);
  EXPECT_THAT(right.out, HasSubstr("were not compared: 'other';"));
}

const std::string kRecorded = "\"$HOOKE_SOURCE\"/validation/tests/recorded/";

TEST_F(AuditCommand, NamesHeunsMethodOnACriticallyDampedSpring) {
  const json found = findings(kRecorded + "heun.csv --mass 1 --stiffness 100 --damping 20", 0);
  EXPECT_EQ(found["integrator"], "heun");
  EXPECT_EQ(found["substeps_range"], json::array({2, 2}));
}

TEST_F(AuditCommand, GivesBothWhereTheDigitsCannotTellABugFromAnIntegrator) {
  const std::string trace =
      kRecorded + "extra-damping.csv --mass 1 --stiffness 773.3 --damping 1.11";
  const json found = findings(trace, 1);
  EXPECT_EQ(found["certain"], false);
  const auto planted = std::find_if(found["faults"].begin(), found["faults"].end(), [](auto& each) {
    return each["fault"] == "damping" && each["integrator"] == "rk4";
  });
  ASSERT_NE(planted, found["faults"].end());
  EXPECT_NEAR(number((*planted)["value"]), 1.27 * 1.11,
              2 * std::sqrt(773.3) * number(found["damping_ratio_uncertainty"]));
  EXPECT_THAT(hooke("audit " + trace).out,
              testing::AllOf(HasSubstr("backward-euler at"),
                             testing::ContainsRegex("2[78]% too much"), HasSubstr("rk4 at")));
}

TEST_F(AuditCommand, ReadsWhatOtherProgramsWrite) {
  for (const std::string file : {"nanoseconds.csv", "numbered-header.csv", "vector-cells.csv",
                                 "vector-cells.txt", "bracketed.txt", "unit-cells.csv"}) {
    const json found =
        findings(kRecorded + file + " --mass 1 --stiffness 100 --damping 2 --tolerance 20%", 0);
    EXPECT_EQ(found["integrator"], file == "unit-cells.csv" ? "exact" : "symplectic-euler") << file;
    EXPECT_EQ(found["substeps"], file == "unit-cells.csv" ? json() : json(1)) << file;
    EXPECT_EQ(found["from"], 0) << file;
  }
}

TEST_F(AuditCommand, AsksAboutATimeThatMayBeInMilliseconds) {
  write("a.csv", csv_of(even_times(100, 20), [](double t) { return std::cos(t / 100); }));
  EXPECT_THAT(hooke("audit a.csv").out,
              testing::AllOf(HasSubstr("is 't' in seconds?"), HasSubstr("\nWARN: ")));
  const json found = findings("a.csv --time-unit ms --strict", 0);
  EXPECT_NEAR(number(found["frequency_hz"]), 10 / (2 * M_PI), 1e-9);
}

TEST_F(AuditCommand, BadUsageIsRefusedAndWritesNothing) {
  write("other.csv", "t,height (mm),speed (m/s)\n0,1,0\n0.011,2,1\n0.02,4,3\n");
  write_scene("", "stiffness = 1", "damping_factor = 0.9");
  write("contact.toml", read("examples/spring.toml") + kIdleContact);
  const std::pair<std::string, std::string> cases[] = {
      {"absent.csv", "absent.csv: cannot be read"},
      {"other.csv --mass 1", "both --mass and --stiffness"},
      {"other.csv --mass 0 --stiffness 1", "--mass: it must be above zero"},
      {"other.csv --mass 1 --stiffness 1 --damping=-1", "--damping: it must not be negative"},
      {"other.csv --mass 1 --stiffness nan", "--stiffness:"},
      {"other.csv --scene scene.toml --mass 1", "not both"},
      {"other.csv --from 2 --to 1", "--from must be before --to"},
      {"other.csv --tolerance 1%", "--tolerance needs"},
      {"other.csv --column 2 --column 3", "give --column once"},
      {"other.csv --scene scene.toml", "The scene's are: bob.x, bob.y"},
      {"other.csv --scene scene.toml --column bob.q=height", "unknown column 'bob.q'"},
      {"other.csv --scene scene.toml --column bob.x=speed", "cannot be turned into"},
      {"other.csv --scene scene.toml --column bob.x=height", "multiples of the scene's dt"},
      {"examples/spring.csv --scene contact.toml", "no exact solution"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = hooke("audit " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_FALSE(std::filesystem::exists(path("hooke-report")));
}

/// Traces recorded by other projects, which are kept outside this one.
class PublicTraces : public AuditCommand {
 protected:
  void SetUp() override {
    AuditCommand::SetUp();
    const auto folder =
        std::filesystem::path(std::getenv("HOOKE_SOURCE")) / "../shared/public/traces";
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is absent";
    std::filesystem::create_directory_symlink(folder, path("traces"));
  }
};

TEST_F(PublicTraces, AHangingSpringFromAdams) {
  const json found = findings("traces/adams-spring-1.txt", 0);
  const std::pair<std::string, double> truths[] = {{"frequency_hz", std::sqrt(10) / (2 * M_PI)},
                                                   {"damping_ratio", 0.25 / std::sqrt(10)},
                                                   {"equilibrium", -0.980665}};
  for (const auto& [key, truth] : truths) {
    EXPECT_NEAR(number(found[key]), truth, number(found[key + "_uncertainty"])) << key;
    EXPECT_LT(number(found[key + "_uncertainty"]), 1e-5) << key;
  }
  write_scene("", "stiffness = 10\ndamping = 0.5", "gravity = [0, 0, -9.80665]");
  const std::string against = "traces/adams-spring-1.txt --scene scene.toml --column bob.z=Z_Pos";
  EXPECT_EQ(findings(against + " --tolerance 5e-6", 0)["integrator"], "exact");
  EXPECT_EQ(hooke("audit " + against + " --tolerance 1e-6").status, 1);
}

TEST_F(PublicTraces, ASwingingSpringFromAdams) {
  write_scene("position = [0, 2, 0]", "stiffness = 100\ndamping = 5\nrest_length = 2",
              "gravity = [0, 0, -9.80665]");
  const json found = findings("traces/adams-spring-2.txt --scene scene.toml --tolerance 7e-7", 0);
  EXPECT_EQ(found["comparisons"].size(), 3U);
  EXPECT_EQ(found["fits"], false);
  EXPECT_THAT(hooke("audit traces/adams-spring-2.txt").err, HasSubstr("3 'Y_Pos', 4 'Z_Pos'"));
}

TEST_F(PublicTraces, ABouncingBallReadsAndDoesNotFit) {
  const json found = findings("traces/fmi-bouncing-ball.csv", 1);
  EXPECT_EQ(found["column"], "h");
  EXPECT_EQ(found["to"], 3);
  EXPECT_EQ(found["motion"], "does not fit");
}

}  // namespace
}  // namespace validation
