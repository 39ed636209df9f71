// Scenes with rows and hinges, as a user runs them.

#include <cmath>
#include <regex>

#include "tests/program.hpp"

namespace validation {
namespace {

/// Its own keys start on line 11.
std::string slider(const std::string& keys) {
  return "[solver]\nduration = 0.25\n"
         "[[body]]\nname = 'bob'\nmass = 2\nposition = [0.1, 0, 0]\n"
         "[[row]]\nname = 'r'\nbody_a = 'world'\nbody_b = 'bob'\n" +
         keys + "\n";
}

std::string along_x(const std::string& keys) { return slider("linear = [1, 0, 0]\n" + keys); }

/// 1 kg with a moment of 0.25 kg·m² about its centre, which is 1 m from the hinge.
std::string arm(const std::string& keys) {
  return "[solver]\nduration = 0.5\n"
         "[[body]]\nname = 'arm'\nmass = 1\ninertia = [0.3, 0.4, 0.25]\nposition = [1, 0, 0]\n"
         "[[hinge]]\nname = 'h'\nbody_a = 'world'\nbody_b = 'arm'\naxis = [0, 0, 1]\n" +
         keys + "\n";
}

testing::AssertionResult says(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no '" << part << "' in:\n" << text;
}

class Rows : public ProgramTest {
 protected:
  Outcome on(const std::string& command, const std::string& scene) {
    write("s.toml", scene);
    return hooke(command + " s.toml");
  }
};

TEST_F(Rows, TheExamplesHoldWithNoWarning) {
  const Outcome run = hooke("validate examples/bouncing-ball.toml examples/door.toml");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_FALSE(says(run.out, "warning"));
  EXPECT_EQ(check("scene/bouncing-ball/rounding").status, "pass");
  EXPECT_EQ(check("scene/door/rounding").status, "pass");
}

TEST_F(Rows, TheDoorReachesItsStopAndNoFarther) {
  double widest = 0;
  for (const std::string& angle :
       csv_column(hooke("simulate examples/door.toml").out, "hinge.angle"))
    widest = std::max(widest, std::stod(angle));
  EXPECT_LE(widest, 1);
  EXPECT_GT(widest, 1 - 4.8 / 60);  // a frame at the speed that the kick gives
}

// Four iterations leave 0.8⁴ of the limit's work undone; 64 leave 6e-7 of it.
TEST_F(Rows, TooFewIterationsAreMeasuredAndNamed) {
  const std::string scene =
      arm("anchor_b = [-1, 0, 0]\nmax_angle = 0.2\nrestitution = 0.8\n"
          "[[kick]]\nbody = 'arm'\ntime = 0\nimpulse = [0, 2, 0]");
  EXPECT_TRUE(says(on("validate", scene).out, "the rows have not converged"));
  EXPECT_GT(check("scene/s/iterations").number(), 0.01);

  // The bounce makes the error uneven, yet both checks give one figure for it.
  const std::string detail = check("scene/s/order").detail;
  const double quoted = std::stod(detail.substr(detail.find("errors of") + 9));
  EXPECT_NEAR(quoted / check("scene/s/discretisation").number(), 1, 0.005);  // three digits

  EXPECT_FALSE(says(on("validate --iterations 64", scene).out, "have not converged"));
  EXPECT_LT(check("scene/s/iterations").number(), 1e-5);
}

TEST_F(Rows, MistakesNameTheirLineAndCause) {
  const std::pair<std::string, std::string> mistakes[] = {
      {slider("linear = [0, 0, 0]"), "s.toml:11: row 'r': axis is zero"},
      {along_x("min_force = 2\nmax_force = 1"), "s.toml:12: row 'r': min_force (2) is above"},
      {along_x("restitution = 0.5\nmodel = 'force_spring'\nstiffness = 1"),
       "s.toml:12: row 'r': restitution has no effect on a spring row"}};
  for (const auto& [scene, message] : mistakes) {
    const Outcome run = on("simulate", scene);
    EXPECT_EQ(run.status, 2);
    EXPECT_EQ(run.out, "");
    EXPECT_TRUE(says(run.err, message));
  }
}

// Each is 200 N/m and 4 N·s/m on 2 kg, at h = 1/480.
TEST_F(Rows, ASpringRowGetsASpringsFigures) {
  const std::string figures =
      "row 'r': effective mass 2 kg, frequency 1.592 Hz, damping ratio 0.1,";
  const std::pair<std::string, double> models[] = {
      {"'force_spring'\nstiffness = 200\ndamping = 4", 10.0 / 960},
      {"'force_based'\nstiffness = 200\ndamping = 4", 10.0 / 960},
      {"'acceleration_spring'\nstiffness = 100\ndamping = 2", 10.0 / 960},
      {"'acceleration_based'\nstiffness = 100\ndamping = 2", 0},
      {"'velocity_based'\nstiffness = '1/2304'\ndamping = '1/240'", 0}};
  for (const auto& [model, added] : models) {
    const Outcome run = on("validate", along_x("model = " + model));
    EXPECT_TRUE(says(run.out, figures));
    EXPECT_NEAR(check("scene/s/added-damping").number(), added, 1e-5) << model;  // (ω h)³
    EXPECT_EQ(static_cast<bool>(says(run.out, "by design")), model.starts_with("'velocity"))
        << model;
  }
}

// An acceleration is scaled by the moment about the centre, 0.25, and moves that about the hinge.
TEST_F(Rows, AHingesFrequencyIsTheOneItSwingsAt) {
  for (const std::string drive :
       {"stiffness = 5", "model = 'acceleration_spring'\nstiffness = 20"}) {
    const std::string scene = arm("anchor_b = [-1, 0, 0]\ntarget = 0.1\n" + drive);
    EXPECT_TRUE(
        says(on("validate", scene).out, "effective moment 1.25 kg·m², frequency 0.3183 Hz"));
    const double angle = std::stod(csv_column(on("simulate", scene).out, "h.angle").back());
    EXPECT_NEAR(angle, 0.1 * (1 - std::cos(1.0)), 0.1 * 4 * 0.5 / 480 / 2);  // ω² h T A/2
  }
}

// At 10 substeps k h² is just over 4.
TEST_F(Rows, AnUnstableModelIsToldTheSubstepsThatCureIt) {
  const std::string scene = along_x("model = 'acceleration_based'\nstiffness = 1440001");
  for (const std::string command : {"simulate", "validate"}) {
    const Outcome run = on(command, scene);
    EXPECT_EQ(run.status, 3);
    EXPECT_TRUE(says(run.err,
                     "s.toml:13: row 'r' is unstable under model acceleration_based; use "
                     "at least 11 substeps"));
  }
  EXPECT_TRUE(says(on("simulate --substeps 10", scene).err, "unstable"));
  const Outcome cured = on("simulate --substeps 11", scene);
  EXPECT_EQ(cured.status, 0);
  EXPECT_EQ(cured.err, "");
}

TEST_F(Rows, NewtonsGivenToVelocityBasedAreExplained) {
  EXPECT_TRUE(says(on("validate", along_x("model = 'velocity_based'\nstiffness = 100")).err,
                   "keep stiffness + 2 damping below 4"));
  EXPECT_EQ(on("simulate", along_x("model = 'velocity_based'\nstiffness = 1.9\ndamping = 1")).err,
            "");
}

TEST_F(Rows, LikelySlipsDrawAWarning) {
  EXPECT_TRUE(says(on("simulate", arm("")).err, "the anchors of hinge 'h' start 1 m apart"));
  EXPECT_TRUE(says(on("simulate", slider("angular = [0, 0, 1]\ntarget_velocity = 1")).err,
                   "row 'r' can turn neither of its bodies"));
}

TEST_F(Rows, AWideLimitIsReachedAtTwoSecondsEvenAcrossASnapshot) {
  write(
      "s.toml",
      "[solver]\nduration = 4\n"
      "[[body]]\nname = 'w'\nmass = 1\ninertia = [0.1, 0.1, 0.1]\ntorque = [0, 0, -0.2]\n"
      "[[row]]\nbody_a = 'world'\nbody_b = 'w'\nangular = [0, 0, 1]\ntarget = -4\nmin_force = 0\n");
  const std::string whole = hooke("simulate s.toml").out;
  const std::vector<std::string> spins = csv_column(whole, "w.wz");
  EXPECT_NEAR(std::stod(spins.at(119)), -2 * 119.0 / 60, 1e-12);
  EXPECT_NEAR(std::stod(spins.at(121)), 0, 1e-12);
  EXPECT_NEAR(std::stod(csv_column(whole, "w.qz").back()), std::sin(-2.0), 1e-12);
  const std::string first = hooke("simulate s.toml --until 0.5 --save s.snapshot").out;
  EXPECT_EQ(first + hooke("simulate s.toml --resume s.snapshot").out, whole);
}

TEST_F(Rows, ATargetThatMayBeInDegreesIsGivenInTurns) {
  EXPECT_TRUE(says(on("simulate", arm("anchor_b = [-1, 0, 0]\nstiffness = 1\ntarget = 90")).err,
                   "s.toml:15: the target is in radians, and so 14.3 turns"));
}

TEST_F(Rows, ANameWithASemicolonIsOneCellThatHookeReadsAgain) {
  ASSERT_EQ(shell("sed 's/bob/b;o;b/' examples/spring.toml > s.toml").status, 0);
  ASSERT_EQ(hooke("simulate s.toml --out a.csv").status, 0);
  EXPECT_TRUE(read("a.csv").starts_with(R"(t,"b;o;b.x","b;o;b.y",)"));
  ASSERT_EQ(hooke("simulate s.toml --substeps 9 --out b.csv").status, 0);
  EXPECT_TRUE(says(hooke("diff a.csv b.csv").out, "'b;o;b': x"));
  const Outcome audit = hooke("audit a.csv --scene s.toml --tolerance 25%");
  EXPECT_EQ(audit.status, 0) << audit.out << audit.err;
}

TEST_F(Rows, TheManualsTableIsWhatTheSuiteMeasures) {
  const std::string out = hooke("validate --filter spring-models/table -v").out;
  const std::string manual = shell("cat \"$HOOKE_SOURCE/docs/reference/joints.md\"").out;
  const std::string cell = R"( +(\S+ Hz, \S+))";
  const std::regex line(R"((\w+))" + cell + cell + cell + cell);
  int rows = 0;
  for (std::sregex_iterator it(out.begin(), out.end(), line), end; it != end; ++it, ++rows)
    EXPECT_TRUE(says(manual, it->format("| `$1` | $2 | $3 | $4 | $5 |")));
  EXPECT_EQ(rows, 5);
}

}  // namespace
}  // namespace validation
