// The parts of a sweep that need no run: lists and ranges, scene keys, and shards.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "commands/sweep/grid.hpp"
#include "commands/sweep/scene_key.hpp"
#include "commands/sweep/shard.hpp"
#include "commands/sweep/values.hpp"
#include "formats/toml/read_scene.hpp"
#include "formats/toml/write_scene.hpp"

namespace validation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(SweepValues, NumbersAreExactAndHaveOneForm) {
  EXPECT_THAT(parse_values("1e3, 0.50,2/120,0.100000000000000000000000000001"),
              ElementsAre("1000", "0.5", "1/60", "0.100000000000000000000000000001"));
}

TEST(SweepValues, LongRowsOfZerosBecomeExponents) {
  EXPECT_THAT(parse_values("1e6,10000000,-25e29,1e-5,0.00000125"),
              ElementsAre("1000000", "1e7", "-2.5e30", "0.00001", "1.25e-6"));
}

TEST(SweepValues, RangesAreWrittenOut) {
  EXPECT_THAT(parse_values("1..3,8"), ElementsAre("1", "2", "3", "8"));
  EXPECT_THAT(parse_values("0..0.3:0.1"), ElementsAre("0", "0.1", "0.2", "0.3"));
  EXPECT_THAT(parse_values("1..-1:-0.75"), ElementsAre("1", "0.25", "-0.5"));
  EXPECT_THAT(parse_values("0..1:lin4"), ElementsAre("0", "1/3", "2/3", "1"));
  EXPECT_THAT(parse_values("1..20:x4"), ElementsAre("1", "4", "16"));
  EXPECT_THAT(parse_values("1/60..1/240:x1/2"), ElementsAre("1/60", "1/120", "1/240"));
  EXPECT_THAT(parse_values("-1..-100:x10"), ElementsAre("-1", "-10", "-100"));
  EXPECT_THAT(parse_values("1..100:log5"), ElementsAre("1", "3.16228", "10", "31.6228", "100"));
}

TEST(SweepValues, CommasInBracketsAndDotsInPathsAreTheirOwn) {
  EXPECT_THAT(parse_values(R"([0,-9.81,0],"a,b",../part.msh)"),
              ElementsAre("[0,-9.81,0]", R"("a,b")", "../part.msh"));
}

TEST(SweepValues, MistakesAreRefused) {
  const std::pair<const char*, const char*> mistakes[] = {{"", "is empty"},
                                                          {"1,,2", "is empty"},
                                                          {"1,1.0", "comes twice"},
                                                          {"8..1", "do not lead"},
                                                          {"1..8:0", "do not lead"},
                                                          {"1...8", "three dots"},
                                                          {"1..", "not a number"},
                                                          {"0..8:x2", "zero"},
                                                          {"-1..8:log3", "zero"},
                                                          {"1..8:x1", "does not lead"},
                                                          {"1..8:x0.5", "does not lead"},
                                                          {"1..8:lin1", "at least 2"},
                                                          {"1..1e9", "at most 10000"},
                                                          {"1..8:lin1e30", "at most 10000"},
                                                          {"1..2:x1.0001", "too long"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { parse_values(mistake.first); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(mistake.second)))
        << mistake.first;
  }
}

TEST(SweepGrid, TheLastAxisChangesFastest) {
  const Grid grid{{parse_axis("method=xpbd,explicit"), parse_axis("solver.substeps=1..3")}};
  EXPECT_EQ(grid.size(), 6);
  EXPECT_EQ(grid.describe(1), "solver.method=xpbd, solver.substeps=2");
  EXPECT_EQ(grid.describe(3), "solver.method=explicit, solver.substeps=1");
}

constexpr const char* kScene = R"(
[solver]
duration = 1
[[body]]
name = "bob"
mass = 4
box = [1, 2, 3]
[[spring]]
name = "mount"
body_a = "world"
body_b = "bob"
stiffness = 100
damping_ratio = 0.5
[[spring]]
body_a = "world"
body_b = "bob"
frequency = 2
[[deformable]]
name = "jelly"
box = [1, 1, 1]
density = 1000
pin = [{ min = [-1, 0, -1], max = [1, 1, 1] }]
)";

Scene edited(const std::string& key, const std::string& value) {
  TomlValue document = parse_toml(kScene, "scene.toml");
  const SceneKey place(key, document);
  place.remove_rival_keys(document);
  place.set(document, to_toml_value(value));
  return scene_from(document, "scene.toml");
}

TEST(SweepKeys, AnEditGivesTheSceneThatTypingItWould) {
  struct Edit {
    const char* key;
    const char* value;
    std::string before;
    const char* after;
  };
  const Edit edits[] = {
      {"solver.substeps", "3", "[solver]", "[solver]\nsubsteps = 3"},
      {"solver.dt", "1/30", "[solver]", "[solver]\ndt = '1/30'"},
      {"solver.method", "explicit", "[solver]", "[solver]\nmethod = 'explicit'"},
      {"solver.gravity", "[0,-9.81,0]", "[solver]", "[solver]\ngravity = [0, -9.81, 0]"},
      {"body.bob.mass", "9", "mass = 4", "mass = 9"},
      {"body.bob.box.y", "5", "[1, 2, 3]", "[1, 5, 3]"},
      {"body.1.position.z", "0.1", "mass = 4", "mass = 4\nposition = [0, 0, 0.1]"},
      {"body.bob.orientation.x", "1", "mass = 4", "mass = 4\norientation = [1, 1, 0, 0]"},
      {"body.bob.inertia", "[1,1,2]", "box = [1, 2, 3]", "inertia = [1, 1, 2]"},
      {"spring.mount.stiffness", "400", "stiffness = 100", "stiffness = 400"},
      {"spring.mount.frequency", "3", "stiffness = 100", "frequency = 3"},
      {"spring.mount.damping", "7", "damping_ratio = 0.5", "damping = 7"},
      {"spring.2.stiffness", "5", "frequency = 2", "stiffness = 5"},
      {"deformable.jelly.cells.y", "2", "density", "cells = [1, 2, 1]\ndensity"},
      {"deformable.jelly.deformation.x.y", "0.1", "density",
       "deformation = [[1, 0.1, 0], [0, 1, 0], [0, 0, 1]]\ndensity"},
      {"deformable.jelly.pin.1.velocity.y", "2", "] }", "], velocity = [0, 2, 0] }"}};
  for (const Edit& edit : edits) {
    std::string typed = kScene;
    typed.replace(typed.find(edit.before), edit.before.size(), edit.after);
    EXPECT_EQ(to_toml(edited(edit.key, edit.value)), to_toml(parse_scene(typed, "scene.toml")))
        << edit.key;
  }
}

TEST(SweepKeys, ShorthandsResolveAfresh) {
  // c = 2 ζ √(k m), with ζ = 1/2.
  EXPECT_EQ(edited("spring.mount.stiffness", "400").springs[0].damping, 40);
  EXPECT_EQ(edited("body.bob.mass", "9").springs[0].damping, 30);
}

TEST(SweepKeys, AStarSetsEveryTable) {
  const Scene scene = edited("spring.*.stiffness", "7");
  EXPECT_EQ(scene.springs[0].stiffness, 7);
  EXPECT_EQ(scene.springs[1].stiffness, 7);
}

TEST(SweepKeys, MistakesAreRefusedWithASuggestion) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"substeps", "did you mean 'solver.substeps'?"},
      {"solver.substep", "did you mean 'substeps'?"},
      {"sprng.mount.stiffness", "did you mean 'spring'?"},
      {"spring.mont.stiffness", "did you mean 'mount'?"},
      {"spring.mount.stifness", "did you mean 'stiffness'?"},
      {"body.bob.postion.x", "did you mean 'position'?"},
      {"spring.0.stiffness", "from 1 to 2"},
      {"spring.stiffness", "spring.NAME.KEY"},
      {"body.bob.position.w", "give x, y or z"},
      {"body.bob.mass.x", "single value"},
      {"body.bob.position", "a list of 3"},
      {"deformable.jelly.pin.2.min.x", "from 1 to 1"},
      {"body..mass", "empty"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { edited(mistake.first, "1"); },
                ThrowsMessage<std::exception>(HasSubstr(mistake.second)))
        << mistake.first;
  }
}

TEST(SweepKeys, TwoNamesForOnePlaceOverlap) {
  const TomlValue document = parse_toml(kScene, "scene.toml");
  const auto overlap = [&](const char* a, const char* b) {
    return SceneKey(a, document).overlaps(SceneKey(b, document));
  };
  EXPECT_TRUE(overlap("spring.mount.stiffness", "spring.1.stiffness"));
  EXPECT_TRUE(overlap("spring.*.stiffness", "spring.2.stiffness"));
  EXPECT_TRUE(overlap("body.bob.position.x", "body.bob.position"));
  EXPECT_FALSE(overlap("spring.1.stiffness", "spring.2.stiffness"));
  EXPECT_FALSE(overlap("body.bob.position.x", "body.bob.position.y"));
}

TEST(SweepShards, EveryPointIsInOneShardAndTheSharesAreEven) {
  for (std::size_t size = 1; size <= 30; ++size) {
    for (std::size_t count = 1; count <= 12; ++count) {
      std::vector<int> owners(size);
      for (std::size_t number = 1; number <= count; ++number) {
        const std::vector<std::size_t> points = Shard{number, count}.points(size);
        for (const std::size_t point : points) ++owners[point];
        EXPECT_LE(points.size(), (size + count - 1) / count);
      }
      EXPECT_THAT(owners, testing::Each(1));
    }
  }
}

TEST(SweepShards, NoShardGetsOneValueOfTheLastAxisAlone) {
  EXPECT_THAT(parse_shard("1/3").points(9), ElementsAre(0, 5, 7));
}

}  // namespace
}  // namespace validation
