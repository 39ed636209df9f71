#include <gmock/gmock.h>

#include "numbers/number.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::MatchesRegex;
using Simulate = ProgramTest;

/// Lines 1 to 5; what is added goes to the body.
const std::string kBob = "[solver]\nduration = 1\n[[body]]\nname = 'bob'\nmass = 1\n";
/// Three more lines; what is added goes to the spring.
const std::string kSpring = "[[spring]]\nbody_a = 'world'\nbody_b = 'bob'\n";

Precise exactly(const std::string& text) { return Number::parse(text); }

TEST_F(Simulate, WritesARowAFrameWithEveryColumn) {
  write("all.toml", kBob + "box = [1, 1, 1]\n[[body]]\nname = 'wall'\nkind = 'static'\n" + kSpring +
                        "name = 'mount'\nstiffness = 1\n"
                        "[[deformable]]\nname = 'jelly'\nbox = [1, 1, 1]\ncells = [1, 1, "
                        "1]\ndensity = 1000\ntrack = [7]\n");
  const Outcome run = hooke("simulate all.toml");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "");
  const std::vector<std::string> lines = split(run.out, '\n');
  ASSERT_EQ(lines.size(), 62U);
  EXPECT_EQ(
      lines[0],
      "t,bob.x,bob.y,bob.z,bob.vx,bob.vy,bob.vz,bob.qw,bob.qx,bob.qy,bob.qz,bob.wx,bob.wy,bob.wz,"
      "jelly.x,jelly.y,jelly.z,jelly.vx,jelly.vy,jelly.vz,jelly.volume,"
      "jelly.7.x,jelly.7.y,jelly.7.z,jelly.7.vx,jelly.7.vy,jelly.7.vz,mount.force,mount.broken,"
      "energy");
  EXPECT_EQ(csv_column(run.out, "t")[1], "0.01666666666666666667");
  EXPECT_EQ(csv_column(run.out, "jelly.7.x")[0], "0.50000000000000000000");
  EXPECT_EQ(csv_column(run.out, "mount.broken")[60], "0");
}

TEST_F(Simulate, EachSolverPrintsItsOwnDigits) {
  const auto last_x = [&](const std::string& solver) {
    return csv_column(hooke("simulate examples/spring.toml --solver " + solver).out, "bob.x")
        .back();
  };
  const std::string reference = last_x("reference");
  EXPECT_THAT(reference, MatchesRegex("0\\.0068490039[0-9]{29,32}"));
  EXPECT_LT(abs(exactly(last_x("fixed")) - exactly(reference)), 1e-16);
  EXPECT_LT(abs(exactly(last_x("double")) - exactly(reference)), 1e-13);
  EXPECT_LT(abs(exactly(last_x("float")) - exactly(reference)), 1e-4);

  const Precise omega = sqrt(Precise(99));
  const Precise closed_form = exp(Precise(-2)) * (cos(2 * omega) + sin(2 * omega) / omega) / 10;
  EXPECT_LT(abs(exactly(last_x("exact")) - closed_form), 1e-41);
}

TEST_F(Simulate, ExactPrintsOnlyDigitsThatAreRight) {
  // A circular orbit has no closed form here, but its radius stays 1.25 m and its energy 15 J.
  write("orbit.toml", kBob + "position = [1.25, 0, 0]\nvelocity = [0, 5, 0]\n" + kSpring +
                          "rest_length = 1\nstiffness = 80\n");
  const std::string csv = hooke("simulate orbit.toml --solver exact").out;
  const std::string x = csv_column(csv, "bob.x").back();
  const std::size_t decimals = x.size() - x.find('.') - 1;
  EXPECT_GE(decimals, 15U);
  EXPECT_LE(abs(exactly(x) - 1.25 * cos(Precise(4))), pow(10, -Precise(decimals)));
  EXPECT_EQ(csv_column(csv, "energy").back(), "15");
}

TEST_F(Simulate, FlagsReplaceTheScenesSettings) {
  const auto hash = [&](const std::string& flags) {
    return hooke("simulate examples/spring.toml --hash " + flags).out;
  };
  EXPECT_THAT(hash(""), MatchesRegex("[0-9a-f]{16}\n"));
  EXPECT_EQ(hash(""), hash("--substeps 8 --iterations 9 --method xpbd"));
  EXPECT_NE(hash(""), hash("--substeps 9"));
  EXPECT_NE(hash(""), hash("--method explicit"));
}

TEST_F(Simulate, BadInputExitsTwoWithFileLineAndCause) {
  const std::vector<std::array<std::string, 3>> cases{
      {kBob + kSpring + "stiffness = -1\n", "bad.toml:9:", "stiffness"},
      {"[solver]\nduration = 1\n[[body]]\nname = 'bob'\nmass = -1\n", "bad.toml:5:", "mass"},
      {kBob + "[[spring]]\nbody_a = 'world'\nbody_b = 'bbo'\nstiffness = 1\n",
       "bad.toml:8:", "'bob'"},
      {kBob + "velocty = [1, 0, 0]\n", "bad.toml:6:", "'velocity'"},
      {kBob + "position = [nan, 0, 0]\n", "bad.toml:6:", "nan"},
      {kBob + "[[spring]]\nbody_a = 'bob'\nbody_b = 'bob'\nstiffness = 1\n",
       "bad.toml:8:", "itself"},
      {kBob + "[[deformable]]\nname = 'part'\ndensity = 1\nparticles = [[0,0,0], [1,0,0], [0,1,0], "
              "[1,1,0]]\ntetrahedra = [[0,1,2,3]]\n",
       "bad.toml:10:", "flat"},
      {kBob + "[[expect]]\ncolumn = 'bob.xx'\ntime = 1\nvalue = 0\nwithin = 1\n",
       "bad.toml:7:", "did you mean"},
      {kBob + "position = [1e19, 0, 0]\n", "bad.toml:6:", "out of fixed point's range"},
      {kBob + "position = [1e-21, 0, 0]\n", "bad.toml:6:", "rounds to zero"},
      {"[solver]\nduration = 1\n[[body]]\nname = 'bob'\nmass = 1e-19\n",
       "bad.toml:5:", "reciprocal"}};
  for (const auto& [scene, place, cause] : cases) {
    write("bad.toml", scene);
    for (const std::string command : {"simulate", "validate"}) {
      const Outcome run = hooke(command + " bad.toml");
      EXPECT_EQ(run.status, 2) << scene;
      EXPECT_THAT(run.err, AllOf(HasSubstr(place), HasSubstr(cause)));
      EXPECT_EQ(run.out, "");
    }
  }
  EXPECT_EQ(hooke("simulate missing.toml").status, 2);
  EXPECT_THAT(hooke("simulate missing.toml").err, HasSubstr("missing.toml"));
}

TEST_F(Simulate, BadUsageExitsTwo) {
  for (const std::string flags : {"--solver fixd", "--method xpdb", "--substeps 0",
                                  "--substeps 2.5", "--frobnicate", "--out no/such/folder.csv"}) {
    const Outcome run = hooke("simulate examples/spring.toml " + flags);
    EXPECT_EQ(run.status, 2) << flags;
    EXPECT_NE(run.err, "") << flags;
  }
  EXPECT_EQ(hooke("").status, 2);
  EXPECT_EQ(hooke("simulate examples/spring.toml >/dev/full").status, 2);
}

TEST_F(Simulate, WarnsOfCoarseRounding) {
  write("tiny.toml", kBob + "position = [1e-13, 0, 0]\n");
  EXPECT_THAT(hooke("simulate tiny.toml").err,
              AllOf(HasSubstr("warning: tiny.toml:6:"), HasSubstr("rounded")));
  EXPECT_EQ(hooke("simulate tiny.toml --solver reference").err, "");
}

TEST_F(Simulate, OverflowExitsThreeAndLeavesTheOldFile) {
  write("fast.toml", kBob + "position = [9e18, 0, 0]\nvelocity = [1e18, 0, 0]\n");
  write("out.csv", "earlier");
  const Outcome run = hooke("simulate fast.toml --out out.csv");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err, AllOf(HasSubstr("frame 14 "), HasSubstr("body 'bob'"),
                             HasSubstr("overflow in position")));
  EXPECT_EQ(read("out.csv"), "earlier");
  EXPECT_EQ(shell("ls -A | grep part").out, "");
  EXPECT_EQ(hooke("validate fast.toml").status, 3);

  write("unstable.toml", kBob + "position = [1, 0, 0]\n" + kSpring + "stiffness = 1e9\n");
  const Outcome in_floats = hooke("simulate unstable.toml --method explicit --solver float");
  EXPECT_EQ(in_floats.status, 3);
  EXPECT_THAT(in_floats.err,
              AllOf(HasSubstr("unstable under method explicit"), HasSubstr("body 'bob'")));
}

TEST_F(Simulate, EveryCommandHasHelpWithAnExample) {
  for (const std::string command :
       {"", "validate", "simulate", "audit", "compare", "sweep", "merge", "diff", "history"}) {
    const Outcome run = hooke(command + " --help");
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.out, HasSubstr("Example:\n  hooke " + command));
  }
  EXPECT_THAT(hooke("--version").out, MatchesRegex("hooke [0-9.]+ \\(.*\\)\n"));
}

}  // namespace
}  // namespace validation
