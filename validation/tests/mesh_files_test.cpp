// Meshes that programs wrote: Hooke itself, meshio and TetGen.

#include <gmock/gmock.h>

#include "formats/mesh/mesh_survey.hpp"
#include "formats/mesh/read_mesh.hpp"
#include "program.hpp"

namespace validation {
namespace {

using testing::HasSubstr;

class MeshFiles : public ProgramTest {
 protected:
  [[nodiscard]] bool has_mesh_tools() const {
    return shell("command -v meshio && command -v tetgen").status == 0;
  }

  [[nodiscard]] Outcome simulate(const std::string& mesh, const std::string& flags = "") const {
    write("s.toml",
          "[solver]\nduration = '1/60'\n[[deformable]]\nname = 'p'\ndensity = 1000\nmesh = '" +
              mesh + "'\n");
    return hooke("simulate s.toml " + flags);
  }

  void expect_the_cone(const std::string& file) const {
    const Mesh cone = read_mesh(path("examples/cone.msh")).mesh;
    const Mesh copy = read_mesh(path(file)).mesh;
    EXPECT_EQ(copy.tetrahedra, cone.tetrahedra) << file;
    EXPECT_NEAR(survey_of(copy).volume / survey_of(cone).volume, 1, 1e-14) << file;
  }
};

TEST_F(MeshFiles, HookeReadsItsOwnFrames) {
  ASSERT_EQ(simulate("examples/cone.msh", "--vtk frames").status, 0);
  expect_the_cone("frames/frame-000000.vtu");
}

TEST_F(MeshFiles, TheManualsConversionWorks) {
  if (!has_mesh_tools()) GTEST_SKIP() << "meshio or tetgen is not installed";
  ASSERT_EQ(shell("meshio convert -i gmsh examples/cone.msh part.meshb && "
                  "meshio convert part.meshb part.vtu && meshio convert part.vtu part.inp")
                .status,
            0);
  expect_the_cone("part.vtu");
  expect_the_cone("part.inp");
}

TEST_F(MeshFiles, ASurfaceIsRefusedWithACommandThatFillsIt) {
  if (!has_mesh_tools()) GTEST_SKIP() << "meshio or tetgen is not installed";
  write("my part.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  const Outcome refused = simulate("my part.obj");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("name my part-solid.1.ele as the mesh"));
  ASSERT_EQ(shell(refused.err.substr(refused.err.find("meshio convert"))).status, 0);
  EXPECT_THAT(simulate("my part-solid.1.ele").err, HasSubstr("volume 1 m^3"));
}

}  // namespace
}  // namespace validation
