// Deformables that are loaded, kicked, pinned and damped, as a user runs them.

#include <gmock/gmock.h>

#include "tests/program.hpp"

namespace validation {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A steel bar of 8 kg, 0.1 m square, from x = −0.05 to 0.05. Its own keys come last.
std::string steel(const std::string& keys) {
  return "[solver]\nduration = 0.1\nmethod = 'radau'\nsubsteps = 1\n"
         "[[deformable]]\nname = 'bar'\nbox = [0.1, 0.1, 0.1]\ncells = [2, 1, 1]\ndensity = 8000\n"
         "youngs_modulus = 2e11\npoisson_ratio = 0\nstiffness_damping = 1e-4\n" +
         keys + "\n";
}

const std::string kRoot = "pin = [{ name = 'root', min = [-1, -1, -1], max = [-0.05, 1, 1] }]\n";
const std::string kEnd = "region = { min = [0.05, -1, -1], max = [1, 1, 1] }\n";

class SoftLoads : public ProgramTest {
 protected:
  double last(const std::string& flags, const std::string& column) {
    const Outcome run = hooke("simulate s.toml " + flags);
    EXPECT_EQ(run.status, 0) << run.err;
    return std::stod(csv_column(run.out, column).back());
  }
};

// Shared by area, a force strains the bar evenly, as a pressure does: by 1e4 N over E A.
TEST_F(SoftLoads, AForceAndAPressureSqueezeABarAsHookesLawSays) {
  const std::string on_its_end = kRoot + "track = [2, 5]\n[[load]]\nbody = 'bar'\n" + kEnd;
  for (const std::string load : {"force = [-1e4, 0, 0]", "pressure = 1e6"}) {
    write("s.toml", steel(on_its_end + load));
    const Outcome run = hooke("simulate s.toml");
    EXPECT_EQ(run.err, "");
    // The material departs from Hooke's law by about its strain, 5e-6.
    for (const std::string corner : {"bar.2.x", "bar.5.x"})
      EXPECT_NEAR(std::stod(csv_column(run.out, corner).back()), 0.05 - 5e-7, 5e-7 * 2e-5) << load;
    EXPECT_NEAR(std::stod(csv_column(run.out, "root.fx").back()), 1e4, 1e4 * 2e-5) << load;
  }
}

TEST_F(SoftLoads, APinBearsTheWeightAndItsMoment) {
  std::string scene = steel(kRoot);
  scene.insert(scene.find("method"), "gravity = [0, -10, 0]\n");
  write("s.toml", scene);
  for (const std::string solver : {"fixed", "double"}) {
    EXPECT_NEAR(last("--solver " + solver, "root.fy"), 80, 1e-4) << solver;
    EXPECT_NEAR(last("--solver " + solver, "root.tz"), 4, 1e-4) << solver;
  }
}

TEST_F(SoftLoads, AKickIsSharedWithTheBodyThatItIsPinnedTo) {
  write("s.toml", steel("pin = [{ min = [-1, -1, -1], max = [-0.05, 1, 1], body = 'base' }]\n"
                        "[[body]]\nname = 'base'\nmass = 2\nposition = [-0.1, 0, 0]\n"
                        "[[kick]]\nbody = 'bar'\ntime = 0.05\nimpulse = [5, 0, 0]\n" +
                        kEnd));
  EXPECT_NEAR(last("", "base.vx"), 0.5, 1e-6);
  const std::string first = hooke("simulate s.toml --until 1/30 --save s.snapshot").out;
  EXPECT_EQ(first + hooke("simulate s.toml --resume s.snapshot").out, hooke("simulate s.toml").out);
}

TEST_F(SoftLoads, SteelIsSentToRadauWhichSoftensNothing) {
  write("s.toml", steel(kRoot + "[[load]]\nbody = 'bar'\nforce = [-1e4, 0, 0]\n" + kEnd));
  const Outcome soft = hooke("validate s.toml --method xpbd --tolerance 1%");
  EXPECT_EQ(soft.status, 1);
  EXPECT_THAT(soft.out, AllOf(HasSubstr("is softened"), HasSubstr("are method radau")));
  const Outcome right = hooke("validate s.toml --substeps 2 --tolerance 1%");
  EXPECT_EQ(check("scene/s/discretisation").status, "pass") << right.out;
  EXPECT_EQ(check("scene/s/rounding").status, "pass");
  EXPECT_THAT(right.out, Not(HasSubstr("soften")));
}

TEST_F(SoftLoads, RadauRefusesContactAndSaysWhatTakesIt) {
  const Outcome run = hooke("simulate examples/jelly.toml --method radau");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(
      run.err,
      HasSubstr(
          "colliders for deformables to hit, unless it has the table [contact]; these can: xpbd"));
}

}  // namespace
}  // namespace validation
