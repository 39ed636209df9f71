// Scenes with [contact], through each command of the program.

#include <gmock/gmock.h>

#include "tests/program.hpp"

namespace validation {
namespace {

using testing::HasSubstr;
using testing::Not;

class ContactScene : public ProgramTest {
 protected:
  // A crate of 2 kg on a floor, beside a ball and a log that fall.
  void write_crate(const std::string& crate, const std::string& contact = "[contact]\n") const {
    write("s.toml", "[solver]\nduration = 0.05\ngravity = [0, -10, 0]\n" + contact + R"(
      [[collider]]
      name = 'floor'
      shape = 'plane'
      normal = [0, 1, 0]
      [[body]]
      name = 'ball'
      mass = 1
      radius = 1
      position = [5, 5, 0]
      [[body]]
      name = 'log'
      mass = 1
      capsule = { radius = 1, length = 2 }
      position = [-5, 5, 0]
      [[body]]
      name = 'crate'
      mass = 2
      box = [1, 1, 1]
      )" + crate + "\n");
  }
};

TEST_F(ContactScene, TheManualsExampleRollsAtFiveSevenths) {
  const std::string page = read("examples/../docs/reference/contact.md");
  const std::size_t begin = page.find("```toml\n") + 8;
  write("s.toml", page.substr(begin, page.find("```", begin) - begin));
  const Outcome outcome = hooke("simulate s.toml");
  EXPECT_EQ(outcome.err, "");
  EXPECT_NEAR(std::stod(csv_column(outcome.out, "ball.vx").back()), 5, 1e-9);
}

TEST_F(ContactScene, ColumnsGiveTheForceThatCarriesABody) {
  write_crate("position = [0, 0.5, 0]");
  for (const std::string solver : {"fixed", "double"}) {
    const Outcome outcome = hooke("simulate s.toml --solver " + solver);
    EXPECT_EQ(outcome.err, "");
    EXPECT_NEAR(std::stod(csv_column(outcome.out, "crate.cy").back()), 20, 1e-6);
    EXPECT_NEAR(std::stod(csv_column(outcome.out, "floor.force").back()), 20, 1e-6);
    EXPECT_EQ(std::stod(csv_column(outcome.out, "ball.cy").back()), 0);
  }
}

TEST_F(ContactScene, ShapesThatStartOverlappedAreToldOf) {
  write_crate("position = [0, 0.4, 0]");
  for (const std::string command : {"simulate s.toml", "simulate s.toml --hash"}) {
    EXPECT_THAT(hooke(command).err,
                HasSubstr("at the start, body 'crate' and collider 'floor' overlap by 0.1 m"));
  }
  write_crate("position = [0, 0.4, 0]", "[contact]\nignore = [['floor', 'crate']]\n");
  EXPECT_EQ(hooke("simulate s.toml").err, "");
}

TEST_F(ContactScene, WhatMayHavePassedThroughIsToldOf) {
  write_crate("position = [0, 0.5, 0]\nangular_velocity = [0, 1000, 0]");
  EXPECT_THAT(hooke("simulate s.toml --hash").err, HasSubstr("may have passed through"));
}

TEST_F(ContactScene, ADeformableThatFoldsIntoItselfIsToldOf) {
  write("s.toml", R"(
    [solver]
    duration = 0.1
    [contact]
    [[deformable]]
    name = 'pincer'
    particles = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1],
                 [0.2, 0.2, 2], [1.2, 0.2, 3], [0.2, 1.2, 3], [0.2, 0.2, 3]]
    tetrahedra = [[0, 1, 2, 3], [4, 5, 6, 7]]
    density = 1
    pin = [{ min = [0, 0, 2], max = [2, 2, 3], velocity = [0, 0, -20] }]
    )");
  EXPECT_THAT(hooke("simulate s.toml").err,
              HasSubstr("deformable 'pincer' folds into itself by t = 0.08333 s"));
}

TEST_F(ContactScene, FramesShowTheShapesAndTheForces) {
  if (shell("/usr/bin/python3 -c 'import meshio'").status != 0)
    GTEST_SKIP() << "python3-meshio is not installed";
  write_crate("position = [0, 0.5, 0]");
  ASSERT_EQ(hooke("simulate s.toml --vtk out").status, 0);
  // The volumes that the triangles enclose, as shares of the true ones; and the floor's push.
  write("look.py", R"(
import meshio, numpy as np
m = meshio.read('out/frame-000003.vtu')
corners = m.points[m.cells_dict['triangle']]
parts = m.cell_data_dict['part']['triangle']
for part, volume in enumerate([4 * np.pi / 3, 10 * np.pi / 3, 1]):
    print(round(np.linalg.det(corners[parts == part]).sum() / 6 / volume, 1), end=' ')
print((parts == 3).sum(), round(m.point_data['contact_force'][:, 1].sum(), 3))
)");
  EXPECT_EQ(shell("/usr/bin/python3 look.py").out, "0.9 1.0 1.0 2 20.0\n");
}

TEST_F(ContactScene, ARunResumesToTheSameBitsOnlyUnderTheSameTable) {
  write_crate("position = [0, 0.5, 0]\nvelocity = [1, 0, 0]\nfriction = 0.3");
  ASSERT_EQ(hooke("simulate s.toml --out parts.csv --until 0.02 --save s.snapshot").status, 0);
  ASSERT_EQ(hooke("simulate s.toml --out parts.csv --resume s.snapshot").status, 0);
  EXPECT_EQ(read("parts.csv"), hooke("simulate s.toml").out);
  write_crate("position = [0, 0.5, 0]\nvelocity = [1, 0, 0]\nfriction = 0.3",
              "[contact]\nignore = [['ball', 'log']]\n");
  EXPECT_THAT(hooke("simulate s.toml --resume s.snapshot").err, HasSubstr("[contact]"));
}

TEST_F(ContactScene, ASweepVariesItsKeys) {
  write_crate("position = [0, 0.5, 0]");
  const Outcome outcome = hooke(
      "sweep s.toml --vary contact.bounce_threshold=1 --vary collider.floor.friction=0,0.5 "
      "--vary body.log.capsule.length=3 --vary 'body.crate.inertia=[1,1,1]'");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, Not(HasSubstr("no effect")));
}

TEST_F(ContactScene, StaticsRefusesWhatContactsWouldHold) {
  write_crate("position = [0, 0.5, 0]");
  Outcome outcome = hooke("statics s.toml");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("contacts are not solved here"));
  write("s.toml", R"(
    solver = { duration = 1, gravity = [0, -10, 0] }
    contact = {}
    collider = [{ shape = 'plane', normal = [0, 1, 0], position = [0, -1.5, 0] }]
    body = [{ name = 'ball', mass = 1, radius = 1, inertia = 'none' }]
    spring = [{ body_a = 'world', body_b = 'ball', stiffness = 10 }]
    )");
  outcome = hooke("modes s.toml");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("at rest body 'ball' and collider 1 overlap by 0.5 m"));
}

}  // namespace
}  // namespace validation
