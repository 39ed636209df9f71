// Soft scenes through the program: what `validate` reports, the warnings, and `--vtk`.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <iterator>
#include <sstream>

#include "tests/program.hpp"

namespace validation {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

// A cube of 1 m and 1000 kg, with E = 1e5 Pa, for three frames.
std::string cube(const std::string& more, const std::string& solver = "") {
  return "[solver]\ndt = 0.01\nduration = 0.03\n" + solver +
         "\n[[deformable]]\nname = 'cube'\nbox = [1, 1, 1]\ndensity = 1000\n" + more + "\n";
}

std::string ball(const std::string& more) {
  return "[[body]]\nname = 'ball'\nmass = 1\nradius = 0.1\n" + more + "\n";
}

class SoftScene : public ProgramTest {
 protected:
  /// What `validate` and `simulate` print of a scene.
  Outcome validate(const std::string& scene, const std::string& flags = "") {
    write("s.toml", scene);
    Outcome outcome = hooke("validate s.toml " + flags);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return outcome;
  }

  Outcome simulate(const std::string& scene, const std::string& flags = "") {
    write("s.toml", scene);
    return hooke("simulate s.toml " + flags);
  }

  [[nodiscard]] double figure(const std::string& name) const {
    return check("scene/s/" + name).number();
  }
};

TEST_F(SoftScene, ABodyAtRestDrawsNoWarning) {
  EXPECT_THAT(validate(cube("")).out, Not(HasSubstr("warning")));
  for (const char* name : {"strain", "volume-change", "inverted"}) EXPECT_LT(figure(name), 1e-12);
  EXPECT_EQ(simulate(cube("")).err, "");
}

// A corner tetrahedron has V = 1/6, w = 24/ρ and |g|² = 3 at its tip, and w = 4.8/ρ and |g|² = 1 at
// the other three: 2 h² μ V Σ w |g|² = 14.4 h² E/ρ at ν = 0.
TEST_F(SoftScene, SofteningIsReportedWithTheFewestSubstepsThatCureIt) {
  const std::string scene = cube("poisson_ratio = 0\nyoungs_modulus = 1e7", "substeps = 1");
  EXPECT_THAT(validate(scene).out, HasSubstr("15.4 times at worst"));
  EXPECT_NEAR(figure("softening"), 1440, 1e-6);
  EXPECT_EQ(figure("softening-substeps"), 17);
  EXPECT_THAT(simulate(scene, "--substeps 16").err,
              HasSubstr("s.toml:10: deformable 'cube' is softened by the substep"));
  EXPECT_EQ(simulate(scene, "--substeps 17").err, "");
}

TEST_F(SoftScene, AHangingBarIsSoftenedByNoMoreThanIsReported) {
  const std::string scene = R"(
    solver = {duration = 1.5, substeps = 2, gravity = [0, -1, 0], damping_factor = 0.65}
    [[deformable]]
    name = 'bar'
    box = [0.25, 1, 0.25]
    cells = [1, 4, 1]
    density = 1000
    poisson_ratio = 0
    pin = [{min = [-1, 0.5, -1], max = [1, 1, 1]}])";
  const auto sag = [&](const std::string& flags) {
    const std::vector<std::string> y = csv_column(simulate(scene, flags).out, "bar.y");
    return std::stod(y.front()) - std::stod(y.back());
  };
  validate(scene);
  const double converged = sag("--substeps 128");
  const double excess = 100 * (sag("") / converged - 1);
  EXPECT_GT(excess, 5);
  EXPECT_LT(excess, figure("softening"));
  EXPECT_NEAR(sag("--substeps " + check("scene/s/softening-substeps").measured) / converged, 1,
              0.05);
}

// Between four walls the volume term carries the load, and the shear's figure is no bound.
TEST_F(SoftScene, AConfinedBodyGetsTheSubstepsThatItNeeds) {
  const std::string scene = R"(
    solver = {duration = 0.75, substeps = 7, gravity = [0, -0.1, 0], damping_factor = 0.7}
    collider = [{shape = 'plane', normal = [1, 0, 0], position = [-0.5, 0, 0]},
                {shape = 'plane', normal = [-1, 0, 0], position = [0.5, 0, 0]},
                {shape = 'plane', normal = [0, 0, 1], position = [0, 0, -0.5]},
                {shape = 'plane', normal = [0, 0, -1], position = [0, 0, 0.5]}]
    [[deformable]]
    name = 'plug'
    box = [1, 1, 1]
    cells = [3, 3, 3]
    density = 1000
    poisson_ratio = 0.49
    pin = [{min = [-1, -1, -1], max = [1, -0.5, 1]}])";
  const auto sag = [&](int substeps) {
    const Outcome outcome = simulate(scene, "--substeps " + std::to_string(substeps));
    return std::stod(csv_column(outcome.out, "plug.y").back());
  };
  EXPECT_THAT(validate(scene, "--solver double").out,
              HasSubstr("no room to bulge, it may take 34 substeps"));
  EXPECT_LT(figure("softening"), 5);
  const double converged = sag(140);
  EXPECT_GT(sag(7) / converged, 1.05);
  EXPECT_NEAR(sag(34) / converged, 1, 0.05);
}

TEST_F(SoftScene, StrainBeyondThirtyPercentDrawsAWarning) {
  const std::string scene = cube("deformation = [[1, 0, 0], [0, 0.6, 0], [0, 0, 1]]");
  EXPECT_THAT(simulate(scene).err, HasSubstr("is strained by 40.0% at t = 0 s"));
  EXPECT_THAT(validate(scene).out, HasSubstr("is strained by"));
  EXPECT_NEAR(figure("volume-change"), 40, 1e-6);
  EXPECT_THAT(check("scene/s/volume-change").detail, HasSubstr("lost by deformable 'cube'"));
  EXPECT_EQ(simulate(cube("deformation = [[0, -1.3, 0], [1, 0, 0], [0, 0, 1]]")).err, "");
}

TEST_F(SoftScene, StrainThatComesLaterIsFoundByValidate) {
  const std::string scene = cube(
      "pin = [{min = [-1, -1, -1], max = [1, 0, 1]},\n"
      "       {min = [-1, 0, -1], max = [1, 1, 1], velocity = [0, 15, 0]}]");
  EXPECT_THAT(validate(scene).out, HasSubstr("is strained by 45.0% at t = 0.03 s"));
  EXPECT_NEAR(figure("strain"), 45, 1e-4);
}

TEST_F(SoftScene, TheWarningOfCollapseComesWhereTheBodyCollapses) {
  for (const std::string size : {"0.53", "0.56"}) {
    const bool collapses = size == "0.53";
    const Outcome outcome = simulate(fmt::format(
        "solver = {{duration = 3, substeps = 32, damping_factor = 0.7}}\n[[deformable]]\n"
        "name = 'cube'\nbox = [1, 1, 1]\ndensity = 1000\npoisson_ratio = 0\n"
        "deformation = [[{0}, 0, 0], [0, {0}, 0], [0, 0, {0}]]",
        size));
    EXPECT_EQ(outcome.err.find("collapses") != std::string::npos, collapses) << outcome.err;
    EXPECT_NEAR(std::stod(csv_column(outcome.out, "cube.volume").back()), collapses ? 0 : 1, 0.01);
  }
}

TEST_F(SoftScene, InvertedTetrahedraAreCounted) {
  EXPECT_THAT(validate(cube("deformation = [[1, 0, 0], [0, -1, 0], [0, 0, 1]]")).out,
              HasSubstr("inside out"));
  EXPECT_EQ(figure("inverted"), 5);
}

TEST_F(SoftScene, AFastSphereDrawsAWarning) {
  const std::string scene = cube("") + ball("position = [0, 9, 0]\nvelocity = [0, -105, 0]");
  EXPECT_THAT(simulate(scene).err, HasSubstr("may pass through; use at least 11 substeps"));
  EXPECT_EQ(simulate(scene, "--substeps 11").err, "");

  const std::string kicked = cube("") + ball("position = [0, 9, 0]") +
                             "[[kick]]\nbody = 'ball'\ntime = 0.01\nimpulse = [0, -105, 0]";
  EXPECT_THAT(validate(kicked).out, HasSubstr("use at least 11 substeps"));
}

TEST_F(SoftScene, ABallThatSlipsBetweenParticlesIsReported) {
  const std::string shot = ball("position = [0.1, 0.61, 0.2]\nvelocity = [0, -5, 0]");
  EXPECT_THAT(validate(cube("contact = 'particles'") + shot).out,
              HasSubstr("a sphere's centre is inside a deformable"));
  EXPECT_NEAR(figure("spheres-in-surfaces"), 0.14, 1e-9);
  EXPECT_EQ(figure("particles-in-spheres"), 0);
  validate(cube("") + shot);
  EXPECT_LT(figure("spheres-in-surfaces"), 1e-9);
}

// The last contact has the last word: the second plane pushes the particle back into the others.
TEST_F(SoftScene, AParticleCaughtBetweenContactsIsReported) {
  validate(R"(
    solver = {duration = 0.05}
    deformable = [{name = 'dot', particles = [[0, 0, 0]], mass_per_particle = 1}]
    body = [{name = 'rock', kind = 'static', radius = 1, position = [0, -0.75, 0]}]
    [[collider]]
    name = 'floor'
    shape = 'plane'
    position = [0, 0.125, 0]
    orientation = [1, 0, 0, 1]
    normal = [2, 0, 0]
    [[collider]]
    shape = 'plane'
    normal = [0, -1, 0])");
  EXPECT_NEAR(figure("particles-in-colliders"), 0.125, 1e-9);
  EXPECT_THAT(check("scene/s/particles-in-colliders").detail, HasSubstr("collider 'floor'"));
  EXPECT_NEAR(figure("particles-in-spheres"), 0.25, 1e-9);
}

TEST_F(SoftScene, TheExamplesRunWithNoWarning) {
  for (const std::string name : {"jelly", "cone"}) {
    const Outcome outcome = hooke("simulate examples/" + name + ".toml --hash");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
  }
}

class Vtk : public SoftScene {
 protected:
  /// The numbers of a Python expression in `m`, the frame as meshio reads it.
  [[nodiscard]] std::vector<double> read_back(const std::string& file,
                                              const std::string& expression) const {
    const Outcome outcome =
        shell("/usr/bin/python3 -c \"import meshio, numpy as np; m = meshio.read('" + file +
              "'); print(*np.hstack([np.ravel(part) for part in [" + expression + "]]))\"");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::istringstream text(outcome.out);
    return {std::istream_iterator<double>(text), {}};
  }

  [[nodiscard]] std::vector<std::string> listing() const {
    return split(shell("LC_ALL=C ls -A out").out, '\n');
  }

  [[nodiscard]] bool has_meshio() const {
    return shell("/usr/bin/python3 -c 'import meshio'").status == 0;
  }
};

// F = [[1.2, 0.1, 0], [0, 1, 0.2], [0, 0, 1]], so J = 1.2; μ = 4e4 Pa and λ + μ = 8e4 Pa. Then
// σ = μ F Fᵀ/J + ((λ + μ)(J − 1) − μ) I. The tetrahedron is wound against VTK's rule.
TEST_F(Vtk, AnotherReaderFindsTheStressOfAKnownDeformation) {
  if (!has_meshio()) GTEST_SKIP() << "python3-meshio is not installed";
  ASSERT_EQ(simulate(cube("") + R"(
    [[deformable]]
    name = 'wedge'
    particles = [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]]
    tetrahedra = [[0, 1, 2, 3]]
    density = 1000
    poisson_ratio = 0.25
    position = [5, 0, 0]
    velocity = [1, 2, 3]
    deformation = [[1.2, 0.1, 0], [0, 1, 0.2], [0, 0, 1]]
    )" + ball("position = [0, 3, 0]\nvelocity = [0, 0, 2]"),
                     "--vtk out")
                .status,
            0);
  const auto expect = [&](const std::string& file, const std::string& expression,
                          const std::vector<double>& right) {
    EXPECT_THAT(read_back(file, expression), Pointwise(DoubleNear(1e-9), right)) << expression;
  };
  const double xx = 4e4 * 1.45 / 1.2 - 24000;
  const double yy = 4e4 * 1.04 / 1.2 - 24000;
  const double zz = 4e4 / 1.2 - 24000;
  const double xy = 4e4 * 0.1 / 1.2;
  const double yz = 4e4 * 0.2 / 1.2;
  const double mises = std::sqrt(xx * xx + yy * yy + zz * zz - xx * yy - yy * zz - zz * xx +
                                 3 * (xy * xy + yz * yz));
  expect("out/frame-000000.vtu",
         "*[m.cell_data[k][0][5] for k in ['stress', 'von_mises', 'strain', 'volume_ratio', "
         "'part']], abs(m.cell_data['stress'][0][:5]).max()",
         {xx, yy, zz, xy, yz, 0, mises, 0.22, 0.005, 0.02, 0.06, 0.1, 0, 1.2, 1, 0});
  expect("out/frame-000000.vtu",
         "m.points[9], m.point_data['displacement'][9], m.point_data['velocity'][9], "
         "np.linalg.det(np.diff(m.points[m.cells_dict['tetra'][5]], axis=0))",
         {6.2, 0, 0, 0.2, 0, 0, 1, 2, 3, 1.2});
  expect("out/frame-000003.vtu",
         "m.cells_dict['vertex'], m.points[12], m.point_data['radius'][11:]",
         {12, 0, 3, 0.06, 0, 0.1});
}

TEST_F(Vtk, AnEarlierRunIsReplacedAndOtherFilesAreLeft) {
  const std::string plain = simulate(cube("")).out;
  EXPECT_EQ(simulate(cube(""), "--vtk out").out, plain);
  EXPECT_THAT(read("out/animation.pvd"),
              HasSubstr(R"(<DataSet timestep="0.03" file="frame-000003.vtu"/>)"));
  write("out/frame-mine.vtu", "");
  ASSERT_EQ(simulate("solver = {dt = 1, duration = 1}\n" + ball(""), "--vtk out --hash").status, 0);
  EXPECT_THAT(listing(), ElementsAre("animation.pvd", "frame-000000.vtu", "frame-000001.vtu",
                                     "frame-mine.vtu"));
  EXPECT_THAT(read("out/animation.pvd"), Not(HasSubstr("frame-000002")));

  EXPECT_EQ(simulate(cube("youngs_modulus = 1e30"), "--vtk out").status, 2);
  EXPECT_EQ(listing().size(), 4U) << "a scene that is refused removes nothing";
}

TEST_F(Vtk, TheFramesBeforeAnOverflowAreKept) {
  EXPECT_EQ(
      simulate("solver = {dt = 1, duration = 9}\n" + ball("velocity = [5e18, 0, 0]"), "--vtk out")
          .status,
      3);
  EXPECT_THAT(listing(), ElementsAre("animation.pvd", "frame-000000.vtu", "frame-000001.vtu"));
}

TEST_F(Vtk, AFolderThatCannotBeMadeIsAnError) {
  write("taken", "");
  const Outcome outcome = simulate(cube(""), "--vtk taken");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("taken: cannot be written to"));
}

}  // namespace
}  // namespace validation
