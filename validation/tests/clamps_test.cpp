// Clamped springs, through the program.

#include <fmt/format.h>

#include <regex>

#include "program.hpp"

namespace validation {
namespace {

class Clamps : public ProgramTest {
 protected:
  /// A mass of 1 kg, 2 m above the world on a spring with these further keys, which start on
  /// line 13.
  void write_stalk(const std::string& keys, int rest_length = 2) const {
    write("stalk.toml", fmt::format(R"([solver]
duration = 0.1
[[body]]
name = "bob"
mass = 1
position = [0.01, 2, 0]
[[spring]]
name = "stalk"
body_a = "world"
body_b = "bob"
stiffness = 100
rest_length = {}
{}
)",
                                    rest_length, keys));
  }

  /// The stalk gets this warning, which names the fewest substeps that silence it.
  void expect_warning(const std::string& options, const std::string& text, int substeps) const {
    const std::string command = "simulate stalk.toml --hash " + options;
    const Outcome warned = hooke(fmt::format("{} --substeps {}", command, substeps - 1));
    EXPECT_TRUE(
        says(warned.err, text + ".*use at least " + std::to_string(substeps) + " substeps"));
    const Outcome cured = hooke(fmt::format("{} --substeps {}", command, substeps));
    EXPECT_EQ(cured.status, 0);
    EXPECT_FALSE(says(cured.err, text));
  }

  static testing::AssertionResult says(const std::string& text, const std::string& pattern) {
    return testing::AssertionResult(std::regex_search(text, std::regex(pattern))) << text;
  }
};

TEST_F(Clamps, EverySampleRunsWithNoWarning) {
  for (const char* name : {"hanging_box", "hanging_box_clamped", "standing_box", "platform"}) {
    SCOPED_TRACE(name);
    for (const char* method : {"xpbd", "symmetric", "explicit"}) {
      const Outcome run = hooke(fmt::format("simulate examples/{}.toml --method {}", name, method));
      EXPECT_EQ(run.status, 0);
      EXPECT_EQ(run.err, "");
      EXPECT_EQ(csv_column(run.out, "t").size(), 181);
    }
  }
}

TEST_F(Clamps, ValidateJudgesASampleAndDescribesItsClamps) {
  const Outcome judged = hooke("validate examples/standing_box.toml --tolerance 1%");
  EXPECT_EQ(judged.status, 0) << judged.out << judged.err;
  EXPECT_EQ(check("scene/standing_box/discretisation").status, "pass");
  EXPECT_TRUE(says(judged.out, "clamp_b of spring 'coil': frequency"));
}

TEST_F(Clamps, TheStandingBoxTopplesWithoutItsClamps) {
  const auto lowest = [&](const std::string& scene) {
    double height = 100;
    for (const std::string& y : csv_column(hooke("simulate " + scene).out, "top.y"))
      height = std::min(height, std::stod(y));
    return height;
  };
  ASSERT_EQ(shell("grep -v ^clamp_ examples/standing_box.toml > free.toml").status, 0);
  EXPECT_GT(lowest("examples/standing_box.toml"), 7.5);  // half of the spring's length
  EXPECT_LT(lowest("free.toml"), 0);
}

TEST_F(Clamps, TheSuiteHasTheSamplesWithoutTheirFiles) {
  ASSERT_EQ(shell("rm examples").status, 0);
  EXPECT_EQ(hooke("validate --filter 'clamps/hanging-box/*'").status, 0);
  EXPECT_EQ(check("clamps/hanging-box/trajectory-explicit-order").status, "pass");
}

TEST_F(Clamps, AClampNeedsARestLength) {
  write_stalk("clamp_a = [0, 1, 0]\nclamp_torque = 1", 0);
  for (const std::string command : {"simulate", "validate"}) {
    const Outcome outcome = hooke(command + " stalk.toml");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(says(outcome.err, "stalk.toml:13: .*a clamp needs a rest_length above 0"));
  }
}

TEST_F(Clamps, ACoefficientNeedsAClamp) {
  write_stalk("clamp_torque = 1");
  const Outcome outcome = hooke("simulate stalk.toml");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(says(outcome.err, "stalk.toml:13: .*without clamp_a or clamp_b"));
}

// tr W = 2/(m L²), so 4 h² κ tr W = 20/substeps², which is 5% at 20; a little less, as |d| > L.
TEST_F(Clamps, ASoftenedClampIsToldTheSubstepsThatItNeeds) {
  write_stalk("clamp_a = [0, 1, 0]\nclamp_torque = 36000");
  const std::string warning = "stalk.toml:14: .*clamp_a of spring 'stalk' is softened";
  expect_warning("--method xpbd", warning, 20);
  expect_warning("--method symmetric", warning, 20);
  const Outcome judged = hooke("validate stalk.toml --substeps 2");
  EXPECT_TRUE(says(judged.out + judged.err, warning + " by the substep to 16.7% .* 20 substeps"));
}

// h² f/(m L) = 90/substeps².
TEST_F(Clamps, ATangentForceThatIsTooStiffIsWarnedOf) {
  write_stalk("clamp_a = [0, 1, 0]\nclamp_force = 648000");
  expect_warning("", "stalk.toml:14: .*may be unstable", 10);
}

// Softening by 0.2/substeps² takes that share of κ/L = 180 N from a factor of 2 N: 5% at 19.
TEST_F(Clamps, ATangentForceThatSofteningEatsIsWarnedOf) {
  const std::string warning = "stalk.toml:15: .*loses over 5% of its clamp_force";
  write_stalk("clamp_a = [0, 1, 0]\nclamp_torque = 360\nclamp_force = 2");
  expect_warning("", warning, 19);

  // The bob should swing back from x = 0.01, at 1 rad/s.
  const auto end = [&](const std::string& options) {
    return std::stod(csv_column(hooke("simulate stalk.toml " + options).out, "bob.x").back());
  };
  EXPECT_GT(end("--substeps 2"), 0.01);
  EXPECT_LT(end("--substeps 19"), 0.01);

  write_stalk("clamp_a = [0, 1, 0]\nclamp_torque = 360\nclamp_force = 0");
  EXPECT_TRUE(says(hooke("simulate stalk.toml --hash").err, warning + ".*use method explicit"));
}

// In each, k h² w + 2 c h w falls below 4 between 9 and 10 substeps.
TEST_F(Clamps, ExplicitCountsWhatActsAcrossTheAxis) {
  for (const std::string keys : {"clamp_torque = 5e6", "clamp_damping = 1100"}) {
    SCOPED_TRACE(keys);
    write_stalk("clamp_a = [0, 1, 0]\n" + keys);
    expect_warning("--method explicit", "spring 'stalk' on body 'bob' may be unstable", 10);
  }
}

}  // namespace
}  // namespace validation
