#include <filesystem>

#include "formats/text_file.hpp"
#include "formats/toml/table.hpp"
#include "support.hpp"

namespace validation {
namespace {

std::string manual() {
  return read_file(std::filesystem::path(HOOKE_SOURCE_ROOT) / "docs/reference/scenes.md");
}

TEST(Manual, HasAnExampleThatReads) {
  constexpr std::string_view kFence = "```toml\n";
  const std::string page = manual();
  const std::size_t begin = page.find(kFence) + kFence.size();
  const Scene scene = parse_scene(page.substr(begin, page.find("```", begin) - begin), "s.toml");
  const Spring& spring = scene.springs.at(0);
  EXPECT_EQ(spring.damping, 20);
  EXPECT_EQ(scene.expectations.at(0).value,
            scene.bodies.at(1).mass * scene.solver.gravity.y / spring.stiffness);
}

TEST(Manual, NamesEveryKeyAndWord) {
  const std::string page = manual();
  const auto expect_listed = [&](Words words) {
    for (const std::string_view word : words) {
      EXPECT_TRUE(page.find("`" + std::string(word) + "`") != std::string::npos) << word;
    }
  };
  for (const auto& keys :
       {keys_of(Settings{}), keys_of(Body{}), keys_of(Spring{}), keys_of(Row{}), keys_of(Joint{}),
        hinge_keys(), keys_of(Curve{}), keys_of(Sine{}), keys_of(Load{}), keys_of(SoftLoad{}),
        keys_of(SoftKick{}), keys_of(Deformable{}), keys_of(Pin{}), keys_of(Collider{}),
        keys_of(Kick{}), keys_of(Expectation{}), keys_of(ContactRules{}), keys_of(Capsule{})}) {
    expect_listed(keys);
  }
  for (const Words words :
       {names_of(Method{}), names_of(BodyKind{}), names_of(RowModel{}), names_of(RowKind{}),
        names_of(RowHint{}), names_of(JointKind{}), names_of(ContactMode{}), names_of(Shape{})}) {
    expect_listed(words);
  }
}

}  // namespace
}  // namespace validation
