#include "formats/toml/write_scene.hpp"
#include "support.hpp"

namespace validation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST(ReadContact, ACapsuleHasTheInertiaOfItsSlices) {
  constexpr int kSlices = 20'000;
  double volume = 0;
  double along = 0;
  double across = 0;
  for (int i = 0; i < kSlices; ++i) {
    const double y = 2.5 * (i + 0.5) / kSlices;
    const double squared = 1 - std::pow(std::max(y - 1.5, 0.0), 2);
    volume += squared;
    along += squared * squared / 2;
    across += squared * (squared / 4 + y * y);
  }
  const Vector inertia =
      with_bob("capsule = { radius = 1, length = 3 }").bodies[1].inertia.value_or(Vector());
  EXPECT_NEAR(inertia.y.to_double(), 2 * along / volume, 1e-7);
  EXPECT_NEAR(inertia.x.to_double(), 2 * across / volume, 1e-7);
  EXPECT_EQ(inertia.x, inertia.z);
}

TEST(ReadContact, EveryKeyIsWrittenBack) {
  const Scene scene = with_bob(R"(
    box = [1, 2, 3]
    inertia = 'none'
    friction = 0
    restitution = 1
    [[body]]
    name = 'arm'
    kind = 'kinematic'
    capsule = { radius = 1, length = 2 }
    [[deformable]]
    name = 'jelly'
    box = [1, 1, 1]
    density = 1
    friction = 0.25
    [[collider]]
    name = 'ice'
    shape = 'sphere'
    radius = 1
    friction = 0
    restitution = 0.5
    [contact]
    bounce_threshold = 2
    ignore = [['ice', 'jelly'], ['bob', 'arm']])");
  EXPECT_THAT(scene.warnings, ElementsAre());
  EXPECT_FALSE(scene.bodies[1].turns());
  EXPECT_EQ(scene.colliders[0].friction, Number());
  EXPECT_TRUE(same_content(parse_scene(to_toml(scene), "s.toml"), scene)) << to_toml(scene);
}

TEST(ReadContact, WithoutTheTableASceneIsWrittenAsItWasReleased) {
  const Scene scene = with_bob(
      "box = [1, 2, 3]\n[[deformable]]\nname = 'j'\nparticles = [[0, 0, 0]]\nmass_per_particle = 1"
      "\n[[collider]]\nshape = 'sphere'\nradius = 1\nfriction = 0");
  EXPECT_THAT(to_toml(scene), HasSubstr("inertia = "));
  EXPECT_THAT(to_toml(scene), Not(HasSubstr("box")));
  EXPECT_THAT(to_toml(scene), Not(HasSubstr("friction")));
  EXPECT_TRUE(same_content(parse_scene(to_toml(scene), "s.toml"), scene));
}

TEST(ReadContact, WhatCanHaveNoEffectDrawsAWarning) {
  EXPECT_THAT(with_bob("radius = 1\nrestitution = 1").warnings,
              ElementsAre("s.toml:7: 'restitution' has no effect without the table [contact]"));
  EXPECT_THAT(with_bob("[contact]").warnings, ElementsAre(HasSubstr("no dynamic body has a")));
  EXPECT_THAT(with_bob("radius = 1\n[contact]\nignore = [['bob', 'world']]").warnings,
              ElementsAre(HasSubstr("'world' has no shape")));
  EXPECT_THAT(with_bob("box = [1, 1, 1]\n[contact]\n[[collider]]\nshape = 'grid'\nspacing = 1\n"
                       "counts = [2, 2, 2]\nvalues = [0, 0, 1, 1, 0, 0, 1, 1]")
                  .warnings,
              ElementsAre(HasSubstr("the box 'bob' will pass through it")));
}

}  // namespace
}  // namespace validation
