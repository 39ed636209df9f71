// `statics`, `modes`, `refine` and mesh error, as a user meets them.

#include <gmock/gmock.h>

#include "formats/mesh/mesh_survey.hpp"
#include "formats/mesh/read_mesh.hpp"
#include "formats/text_file.hpp"
#include "formats/toml/read_scene.hpp"
#include "program.hpp"

namespace validation {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class AtRest : public ProgramTest {
 protected:
  void write_cantilever(const std::string& more, const char* old = "track = [54]\n") const {
    write("s.toml",
          replaced(replaced(read("examples/cantilever.toml"), "radau", "xpbd"), old, more));
  }

  static double only(const std::string& csv, const std::string& column) {
    const std::vector<std::string> cells = csv_column(csv, column);
    EXPECT_EQ(cells.size(), 1U);
    return std::stod(cells.at(0));
  }
};

TEST_F(AtRest, StaticsWritesOneRowOfSimulatesColumns) {
  const Outcome linear = hooke("statics examples/cantilever.toml");
  EXPECT_EQ(linear.err, "");
  EXPECT_EQ(split(linear.out, '\n')[0],
            split(hooke("simulate examples/cantilever.toml --until 1/60").out, '\n')[0]);
  EXPECT_NEAR(only(linear.out, "bar.54.y"), -9.858973e-8, 1e-13);

  ASSERT_EQ(
      hooke("statics examples/cantilever.toml --element quadratic --out a.csv --vtk v").status, 0);
  EXPECT_NEAR(only(read("a.csv"), "bar.54.y"), -1.460389e-7, 1e-13);
  EXPECT_NEAR(only(read("a.csv"), "bar.volume"), 4e-5, 1e-15);
  // Gravity does twice the work that is stored, so with y = 0 at the start the energy is −U.
  EXPECT_NEAR(only(read("a.csv"), "energy") / only(linear.out, "energy"), 1.460389 / 0.9858973,
              0.04);
  EXPECT_EQ(read_mesh(path("v/statics.vtu")).mesh.tetrahedra.size(), 200U);
}

TEST_F(AtRest, ModesWritesFrequenciesAndShapes) {
  const Outcome found =
      hooke("modes examples/cantilever.toml --element quadratic --count 3 --vtk m.vtu");
  EXPECT_THAT(csv_column(found.out, "mode"), testing::ElementsAre("1", "2", "3"));
  EXPECT_NEAR(std::stod(csv_column(found.out, "frequency_hz")[0]), 1605.145, 0.2);
  EXPECT_THAT(read("m.vtu"), HasSubstr("Name=\"mode_3\""));
  const Outcome few = hooke("modes examples/spring.toml --count 4");
  EXPECT_EQ(few.out, "mode,frequency_hz\n1,1.59154943\n2,1.59154943\n3,1.59154943\n");
  EXPECT_THAT(few.err, HasSubstr("the scene has only 3 modes"));
}

TEST_F(AtRest, RefusesWhatItCannotAnswer) {
  const auto expect_refusal = [&](const Outcome& outcome, const char* cause) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  expect_refusal(hooke("statics examples/jelly.toml"), "because nothing holds it");
  expect_refusal(hooke("modes examples/spring.toml --element cubic"), "unknown element 'cubic'");
  expect_refusal(hooke("modes examples/spring.toml --count 201"), "from 1 to 200");
  write_cantilever("[[collider]]\nshape = 'plane'\nnormal = [0, 1, 0]\nposition = [0, -0.01, 0]\n");
  expect_refusal(hooke("statics s.toml"), "inside collider 1");
  expect_refusal(hooke("statics s.toml --vtk s.toml"), "--vtk would overwrite it");
  expect_refusal(hooke("statics examples/spring.toml --out a.csv --vtk s.toml/a.vtu"), "a.vtu");
  EXPECT_FALSE(std::filesystem::exists(path("a.csv")));
}

TEST_F(AtRest, AFactorThatWillNotFitIsRefused) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer needs more address space";
#endif
  write_cantilever("[24, 24, 24]", "[10, 2, 2]");
  const Outcome refused = shell("ulimit -v 400000 && \"$HOOKE_PROGRAM\" statics s.toml");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("GB of memory"), HasSubstr("take a coarser mesh")));
}

TEST_F(AtRest, RefineKeepsTheShapeAndTheParticles) {
  const Mesh coarse = read_scene(path("examples/cantilever.toml")).deformables[0].mesh;
  write_cantilever("refine = 0\n");
  EXPECT_EQ(read_scene(path("s.toml")).deformables[0].mesh, coarse);
  write_cantilever("refine = 2\n");
  const Mesh fine = read_scene(path("s.toml")).deformables[0].mesh;
  EXPECT_TRUE(std::equal(coarse.nodes.begin(), coarse.nodes.end(), fine.nodes.begin()));
  EXPECT_EQ(fine.tetrahedra.size(), 64 * coarse.tetrahedra.size());
  EXPECT_EQ(surface_of(fine).size(), 16 * surface_of(coarse).size());
  const MeshSurvey survey = survey_of(fine);
  EXPECT_NEAR(survey.volume, 4e-5, 1e-17);
  EXPECT_EQ(survey.reversed, 0U);
  EXPECT_GT(survey.worst_quality, 0.4);

  write_cantilever("refine = 6\n");
  EXPECT_THAT(hooke("simulate s.toml").err, HasSubstr("s.toml:20: the scene is over the limit"));
  write_cantilever("mass_per_particle = 1\nrefine = 1\n", "density = 7850\n");
  EXPECT_THAT(hooke("simulate s.toml").err, HasSubstr("give a density instead"));
}

TEST_F(AtRest, ASweepShowsMeshErrorFalling) {
  write("s.toml",
        "[solver]\nduration = 1e-4\ndt = 1e-4\n[[deformable]]\nname = 'bar'\nbox = [3, 1, 1]\n"
        "cells = [3, 1, 1]\ndensity = 1000\npin = [{ min = [-2, -1, -1], max = [-1.5, 1, 1] }]\n");
  ASSERT_EQ(hooke("sweep s.toml --vary deformable.bar.refine=0,1").status, 0);
  const std::string csv = read("hooke-sweep/sweep.csv");
  const std::vector<std::string> errors = csv_column(csv, "mesh_error");
  EXPECT_LT(std::stod(errors.at(1)), std::stod(errors.at(0)));
  ASSERT_EQ(hooke("merge hooke-sweep --out again").status, 0);
  EXPECT_EQ(read("again/sweep.csv"), csv);
}

}  // namespace
}  // namespace validation
