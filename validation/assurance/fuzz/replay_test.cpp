// Gives the seeds and the findings to the fuzz targets, with no need of Clang or libFuzzer.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "formats/text_file.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

namespace fs = std::filesystem;

// A seed must be accepted: one that a change of format has left behind would lead nowhere.
void replay(const char* name, bool (*target)(std::string_view)) {
  const char* source = std::getenv("HOOKE_SOURCE");
  ASSERT_NE(source, nullptr) << "run the tests with ./run test";
  const fs::path folder = fs::path(source) / "validation/assurance/fuzz";
  ASSERT_FALSE(fs::is_empty(folder / "seeds" / name));
  for (const fs::path& seed : fs::directory_iterator(folder / "seeds" / name))
    EXPECT_NO_THROW(EXPECT_TRUE(target(validation::read_file(seed))) << seed) << seed;
  std::error_code none;
  for (const fs::path& finding : fs::directory_iterator(folder / "findings" / name, none))
    EXPECT_NO_THROW(target(validation::read_file(finding))) << finding;
}

TEST(Replay, Numbers) { replay("numbers", numbers); }
TEST(Replay, Meshes) { replay("meshes", meshes); }
TEST(Replay, Traces) { replay("traces", traces); }
TEST(Replay, Snapshots) { replay("snapshots", snapshots); }

}  // namespace
}  // namespace fuzz
