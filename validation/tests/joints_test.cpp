// Scenes with joints, curves, loads and method radau, as a user runs them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "tests/program.hpp"

namespace validation {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// 2 kg, 1 m along x from the joint, and turned so that its frame is not the world's. The joint is
/// on line 12, and its own keys start on line 16.
std::string arm_on(const std::string& keys, const std::string& body = "") {
  return "[solver]\nduration = 0.5\nmethod = 'radau'\ngravity = [0, -10, 0]\n"
         "[[body]]\nname = 'arm'\nmass = 2\ninertia = [0.5, 0.5, 0.5]\nposition = [1, 0, 0]\n"
         "orientation = [1, 2, 3, 4]\n" +
         body + "\n[[joint]]\nname = 'j'\nbody_a = 'world'\nbody_b = 'arm'\n" + keys + "\n";
}

const std::string kHingeKeys = "kind = 'hinge'\naxis = [0, 0, 1]\n";

double last_of(const Outcome& run, const std::string& column) {
  return std::stod(csv_column(run.out, column).back());
}

class Joints : public ProgramTest {
 protected:
  Outcome on(const std::string& command, const std::string& scene) {
    write("s.toml", scene);
    return hooke(command + " s.toml");
  }
};

TEST_F(Joints, TheExamplePassesAgainstTheExactSolution) {
  const Outcome run = hooke("validate examples/wiper.toml --tolerance 1e-6 --strict");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_THAT(run.out, AllOf(Not(HasSubstr("estimate")), Not(HasSubstr("iterations"))));
  EXPECT_EQ(check("scene/wiper/rounding").status, "pass");
  EXPECT_LT(check("scene/wiper/constraint-gap").number(), 0x1p-40);
}

TEST_F(Joints, EachKindHasTheColumnsOfItsFreeCoordinates) {
  const std::string reactions = "j.fx,j.fy,j.fz,j.tx,j.ty,j.tz,";
  const std::pair<std::string, std::string> kinds[] = {
      {kHingeKeys, "j.angle,"},
      {"kind = 'slider'\naxis = [0, 1, 0]", "j.offset,"},
      {"kind = 'cylindrical'\naxis = [0, 1, 1]", "j.angle,j.offset,"},
      {"kind = 'ball'", ""}};
  const auto ending = [&](const std::string& free) {
    return "wz," + reactions + free + "energy\n";
  };
  for (const auto& [keys, free] : kinds)
    EXPECT_THAT(on("simulate", arm_on(keys)).out, HasSubstr(ending(free)));
}

TEST_F(Joints, AWeldCarriesTheWeightAndALoadAboutItsPoint) {
  const std::string scene = arm_on("kind = 'fixed'\npoint = [-1, 0, 0]") +
                            "[[load]]\nbody = 'arm'\nforce = [0, 0, 3]\ntorque = [1, 0, 0]\n";
  for (const std::string solver : {"fixed", "double", "exact"}) {
    const Outcome run = on("simulate --solver " + solver, scene);
    for (const auto& [column, value] : {std::pair{"j.fx", 0},
                                        {"j.fy", 20},
                                        {"j.fz", -3},
                                        {"j.tx", -1},
                                        {"j.ty", 6},
                                        {"j.tz", 40}})
      EXPECT_NEAR(last_of(run, column), value, 1e-9) << solver << " " << column;
  }
}

TEST_F(Joints, AnAngleCountsItsTurnsAndACurveScalesItsTarget) {
  const std::string scene = arm_on(kHingeKeys + "curve = 'c'", "angular_velocity = [0, 0, 20]") +
                            "[[curve]]\nname = 'c'\npoints = [[0, 0], [1, 20]]\n";
  for (const std::string flag : {"", "--solver double", "--solver exact"})
    EXPECT_NEAR(last_of(on("simulate " + flag, scene), "j.angle"), 10, 1e-9) << flag;
}

TEST_F(Joints, AShiftedBodyIsAtItsPositionPlusItsShift) {
  const std::string scene =
      "[solver]\nduration = 0.5\n[[curve]]\nname = 'c'\n"
      "sine = { frequency = 0.5, amplitude = 2, phase = 1, offset = 3 }\n"
      "[[body]]\nname = 'b'\nkind = 'kinematic'\nposition = [5, 0, 0]\nshift = [0.1, 0, 0]\n"
      "curve = 'c'\n";
  for (const std::string solver : {"fixed", "double", "exact"}) {
    const Outcome run = on("simulate --solver " + solver, scene);
    EXPECT_NEAR(std::stod(csv_column(run.out, "b.x")[0]), 5.3 + 0.2 * std::sin(1.0), 1e-12);
    EXPECT_NEAR(last_of(run, "b.x"), 5.3 + 0.2 * std::cos(1.0), 1e-12) << solver;
    EXPECT_NEAR(last_of(run, "b.vx"), -0.2 * std::numbers::pi * std::sin(1.0), 1e-12) << solver;
  }
  EXPECT_THAT(on("simulate --solver exec:true", scene).err,
              HasSubstr("bodies that a curve shifts"));
}

TEST_F(Joints, TheUserIsToldHowTheStartBreaksAJoint) {
  EXPECT_EQ(on("simulate", arm_on(kHingeKeys)).err, "");
  const Outcome open = on("simulate", arm_on(kHingeKeys + "point_b = [0, 0, 0.03]"));
  EXPECT_THAT(open.err, HasSubstr("s.toml:12: joint 'j' starts 0.03 m open, and is closed"));
  EXPECT_NEAR(last_of(open, "arm.z"), -0.03, 1e-12);
  EXPECT_THAT(on("simulate", arm_on(kHingeKeys + "min = 0.25")).err, HasSubstr("0.25 rad open"));
  EXPECT_THAT(on("simulate", arm_on(kHingeKeys, "velocity = [2, 0, 0]")).err,
              HasSubstr("the starting velocities break joint 'j' at 2 m/s"));
}

TEST_F(Joints, ThatContradictEachOtherAreNamed) {
  const std::string scene = arm_on("kind = 'fixed'") +
                            "[[joint]]\nname = 'rod'\nkind = 'distance'\nbody_a = 'world'\n"
                            "body_b = 'arm'\npoint_b = [1, 0, 0]\nlength = 2\n";
  for (const std::string method : {"radau", "xpbd"}) {
    const Outcome run = on("simulate --method " + method,
                           scene +
                               "[[joint]]\nkind = 'ball'\nbody_a = 'world'\nbody_b = 'bob'\n"
                               "[[body]]\nname = 'bob'\nmass = 1\n");
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("joint 'j' (line 12) and joint 'rod' (line 17) contradict"));
  }
}

// Its base is drawn away from a rod that cannot follow.
TEST_F(Joints, ASubstepThatCannotBeSolvedNamesAConstraintAndItsLine) {
  const Outcome run = on("simulate", arm_on(kHingeKeys) +
                                         "[[joint]]\nname = 'rod'\nkind = 'distance'\n"
                                         "body_a = 'base'\nbody_b = 'arm'\npoint = [1, 1, 0]\n"
                                         "point_b = [1, 0, 0]\n[[body]]\nname = 'base'\n"
                                         "kind = 'kinematic'\nvelocity = [0, 4, 0]\n");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.err,
              ContainsRegex("s.toml:(12|19): frame [0-9]+ .*joint '(j|rod)'.*no convergence"));
}

TEST_F(Joints, HalvedSubstepsAreToldAndSurviveASnapshot) {
  write("s.toml", arm_on(kHingeKeys + "point = [1, 0, 0]", "angular_velocity = [0, 0, 90]"));
  const Outcome whole = hooke("simulate s.toml --substeps 1");
  EXPECT_THAT(whole.err, HasSubstr("in two 30 times in 30 substeps"));
  const Outcome first = hooke("simulate s.toml --substeps 1 --until 0.2 --save s.snapshot");
  const Outcome rest = hooke("simulate s.toml --substeps 1 --resume s.snapshot");
  EXPECT_EQ(first.out + rest.out, whole.out);
  EXPECT_THAT(rest.err, HasSubstr("in two 30 times"));
  EXPECT_THAT(hooke("simulate s.toml --substeps 1 --stages 2 --resume s.snapshot").err,
              HasSubstr("stages was the default, and is now 2"));
}

// ω h is under 0.02 at the finest level, and the order is off by about as much.
TEST_F(Joints, RadauIsJudgedAtTheOrderOfItsStages) {
  std::string scene = arm_on(kHingeKeys);
  scene.insert(scene.find("method"), "dt = 0.1\n");
  for (const int stages : {1, 2, 3}) {
    const Outcome run = on(fmt::format("validate --stages {}", stages), scene);
    ASSERT_EQ(run.status, 0) << run.out << run.err;
    EXPECT_NEAR(std::stod(check("scene/s/order").value), 2 * stages - 1, 0.2) << run.out;
  }
}

TEST_F(Joints, TheAdviceIsRadauWhereThatIsCheapestAndItHolds) {
  const std::string scene = arm_on(kHingeKeys);
  const Outcome run = on("validate --method xpbd --tolerance 1e-7", scene);
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("are method radau with 1 substep, confirmed by a run"));
  EXPECT_EQ(on("validate --substeps 1 --tolerance 1e-7 --strict", scene).status, 0);
}

TEST_F(Joints, SweepAndCompareMeasureAgainstTheExactSolution) {
  ASSERT_EQ(on("sweep --substeps 1 --vary solver.stages=1..3", arm_on(kHingeKeys)).status, 0);
  const std::string table = read("hooke-sweep/sweep.csv");
  EXPECT_THAT(csv_column(table, "against"), testing::Each("exact"));
  const std::vector<std::string> errors = csv_column(table, "error");
  EXPECT_LT(100 * std::stod(errors.at(1)), std::stod(errors.at(0)));
  EXPECT_LT(100 * std::stod(errors.at(2)), std::stod(errors.at(1)));

  const Outcome run =
      hooke("compare s.toml --substeps 1 --solver fixed:xpbd --solver fixed:radau --csv");
  EXPECT_THAT(run.err, HasSubstr("PASS"));
  EXPECT_NEAR(std::stod(csv_column(run.out, "error_m").at(1)) / std::stod(errors.at(2)), 1, 1e-3);
}

TEST_F(Joints, AnAuditTakesAForceOfEitherSignAndAnyUnit) {
  const Outcome run = on("simulate", arm_on(kHingeKeys));
  const std::vector<std::string> times = csv_column(run.out, "t");
  const std::vector<std::string> forces = csv_column(run.out, "j.fy");
  std::string trace = "Time,Y_Force,pull (lbf)\n";
  for (std::size_t i = 0; i < times.size(); ++i)
    trace +=
        fmt::format("{},{},{}\n", times[i], -std::stod(forces[i]), std::stod(forces[i]) / 4.448);
  write("ground.csv", trace);
  const std::string audit = "audit ground.csv --scene s.toml --tolerance 1e-6 --strict ";
  const Outcome unsigned_run = hooke(audit);
  EXPECT_EQ(unsigned_run.status, 1);
  EXPECT_THAT(unsigned_run.out, HasSubstr("--column 'j.fy=-Y_Force'"));
  EXPECT_EQ(hooke(audit + "--column j.fy=-Y_Force").status, 0);
  EXPECT_EQ(hooke(audit + "--column 'j.fy=4.448*pull'").status, 0);
  EXPECT_EQ(hooke(audit + "--column 'j.fy=4.4*pull'").status, 1);
  EXPECT_THAT(hooke(audit + "--column 'j.fy=0*pull'").err, HasSubstr("the factor in '0*pull'"));
}

// The slider never turns, and the wheel's centre never leaves the origin.
TEST_F(Joints, AnAuditLetsAColumnOfZerosHoldNoiseButNoMotion) {
  const auto status = [&](const std::string& kind, const char* motion, const std::string& columns,
                          const auto& cells_at) {
    write("s.toml",
          fmt::format("[solver]\nduration = 1\ngravity = [0, -10, 0]\n[[body]]\nname = 'b'\n"
                      "mass = 1\nradius = 1\n{} = [1, 0, 0]\n[[joint]]\nname = 'j'\nkind = '{}'\n"
                      "body_a = 'world'\nbody_b = 'b'\naxis = [1, 0, 0]\n",
                      motion, kind));
    std::string trace = "t," + columns + "\n";
    for (int i = 0; i <= 10; ++i) trace += fmt::format("{},{}\n", i / 10.0, cells_at(i / 10.0));
    write("b.csv", trace);
    return hooke("audit b.csv --scene s.toml --strict").status;
  };
  for (const auto& [stray, wanted] : {std::pair(1e-6, 0), std::pair(0.2, 1)}) {
    const auto beside = [stray = stray](double start, double rate) {
      return [=](double t) { return fmt::format("{},{}", start + rate * t, stray * t); };
    };
    EXPECT_EQ(status("slider", "velocity", "b.x,b.qy", beside(0, 1)), wanted);
    EXPECT_EQ(status("slider", "velocity", "b.vx,b.wy", beside(1, 0)), wanted);
    EXPECT_EQ(status("slider", "velocity", "b.vx,b.vy", beside(1, 0)), wanted);
    EXPECT_EQ(status("slider", "velocity", "j.fy,j.fz", beside(10, 0)), wanted);
    EXPECT_EQ(status("hinge", "angular_velocity", "j.angle,b.y", beside(0, 1)), wanted);
    EXPECT_EQ(status("hinge", "angular_velocity", "b.wx,b.vy", beside(1, 0)), wanted);
    EXPECT_EQ(status("hinge", "angular_velocity", "j.fy,j.tz", beside(10, 0)), wanted);
  }
}

// A pulse of speed, between two stages, that turns the arm once round.
TEST_F(Joints, AWholeTurnThatTheRunMissesIsNoPass) {
  const Outcome run =
      on("validate --substeps 1",
         arm_on(kHingeKeys + "target_velocity = 62831.85307179586\ncurve = 'c'") +
             "[[curve]]\nname = 'c'\npoints = [[0.1003, 0], [0.1004, 1], [0.1005, 0]]\n");
  EXPECT_THAT(run.out, testing::StartsWith("WARN scene/s\n  The run is not within 1%: the orient"));
}

TEST_F(Joints, AnAuditDoesNotInterpolateAcrossABounce) {
  write(
      "s.toml",
      "[solver]\nduration = 0.5\n[[body]]\nname = 'b'\nmass = 1\nvelocity = [1, 0, 0]\n[[joint]]\n"
      "kind = 'slider'\nbody_a = 'world'\nbody_b = 'b'\naxis = [1, 0, 0]\nmax = 0.2468\n"
      "restitution = 1\n");
  const auto audit = [&](double after) {
    std::string trace = "t,b.vx\n";
    for (const double t : {0.0, 0.1013, 0.2011, 0.24681, 0.3307, 0.5})
      trace += fmt::format("{},{}\n", t, t < 0.2468 ? 1 : after);
    write("b.csv", trace);
    return hooke("audit b.csv --scene s.toml --strict");
  };
  const Outcome right = audit(-1);
  EXPECT_EQ(right.status, 0) << right.out;
  EXPECT_THAT(right.out, HasSubstr("beside a jump of the exact motion were left out: 1"));
  EXPECT_EQ(audit(-0.9).status, 1);
}

}  // namespace
}  // namespace validation
