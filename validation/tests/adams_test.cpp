// `exact` against six joints that Project Chrono recorded from MSC ADAMS, through `audit --scene`.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tests/program.hpp"

namespace validation {
namespace {

/// How far a separate program in double is from the recording, and half of that figure's last
/// digit.
struct AdamsGap {
  double size;
  double digit;
};

struct AdamsJoint {
  const char* kind;
  AdamsGap position;
  AdamsGap force;
};

class AdamsRecordings : public ProgramTest, public testing::WithParamInterface<AdamsJoint> {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    const auto folder =
        std::filesystem::path(std::getenv("HOOKE_SOURCE")) / "../shared/public/traces";
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is absent";
    std::filesystem::create_directory_symlink(folder, path("traces"));
  }

  /// The largest error of the three columns is the gap, neither more nor less.
  void expect_gap(const char* quantity, const char* columns, const AdamsGap& gap) const {
    const Outcome outcome = hooke(fmt::format(
        "audit traces/adams-{0}-{1}.txt --scene examples/mechanisms/adams-{0}.toml --json {2}",
        GetParam().kind, quantity, columns));
    ASSERT_EQ(outcome.status, 0) << outcome.err << outcome.out;
    const nlohmann::json comparisons = nlohmann::json::parse(outcome.out)["comparisons"];
    ASSERT_EQ(comparisons.size(), 3U);
    double largest = 0;
    for (const nlohmann::json& column : comparisons)
      largest = std::max(largest, column["error"].get<double>());
    EXPECT_NEAR(largest, gap.size, gap.digit) << quantity;
  }
};

TEST_P(AdamsRecordings, DifferFromExactAsFromASeparateProgram) {
  expect_gap("position", "", GetParam().position);
  // The recorded force is that on the ground.
  expect_gap("force",
             "--column joint.fx=-X_Force --column joint.fy=-Y_Force --column joint.fz=-Z_Force",
             GetParam().force);
}

// The first four gaps are the files' six digits. The universal joint's motion is the hinge's again,
// so its gap is the recording's own error.
INSTANTIATE_TEST_SUITE_P(Joints, AdamsRecordings,
                         testing::Values(AdamsJoint{"hinge", {5e-6, 5e-7}, {6e-4, 5e-5}},
                                         AdamsJoint{"ball", {5e-6, 5e-7}, {6e-4, 5e-5}},
                                         AdamsJoint{"slider", {5e-5, 5e-6}, {8e-4, 5e-5}},
                                         AdamsJoint{"cylindrical", {5e-5, 5e-6}, {7e-4, 5e-5}},
                                         AdamsJoint{"distance", {1.7e-5, 5e-7}, {1.7e-2, 5e-4}},
                                         AdamsJoint{"universal", {8.4e-4, 5e-6}, {1.3e-2, 5e-4}}),
                         [](const auto& joint) { return joint.param.kind; });

}  // namespace
}  // namespace validation
