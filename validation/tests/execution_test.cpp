// --threads and --path.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "solvers/fixed_execution.hpp"
#include "solvers/fixed_world.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

using hooke::Path;
using testing::HasSubstr;
using ExecutionFlags = ProgramTest;

TEST(FixedExecution, ReachesTheWorld) {
  const hooke::Execution chosen{.path = Path::portable, .threads = 3};
  const hooke::Execution before = std::exchange(fixed_execution(), chosen);
  EXPECT_EQ(build_world({}).world.settings().execution, chosen);
  fixed_execution() = before;
}

TEST_F(ExecutionFlags, EachPathGivesTheSameStateOrIsRefused) {
  const std::string command = "simulate examples/hanging_box.toml --hash";
  const Outcome plain = hooke(command);
  ASSERT_EQ(plain.status, 0);
  for (const Path each :
       {Path::automatic, Path::portable, Path::scalar, Path::avx2, Path::avx512}) {
    const std::string name = describe(each);
    SCOPED_TRACE(name);
    const std::string flags = " --threads 0 --path " + name;
    const Outcome run = hooke(command + flags);
    EXPECT_EQ(run.status, available(each) ? 0 : 2);
    EXPECT_EQ(run.out, available(each) ? plain.out : "");
    if (!available(each)) {
      EXPECT_THAT(run.err, HasSubstr("lacks " + name + "; it has automatic, portable"));
    }
  }
}

TEST_F(ExecutionFlags, RefusesNonsense) {
  for (const std::string count : {"-1", "two", "1.5", "99999999999", "''"}) {
    const Outcome run = hooke("simulate examples/spring.toml --threads " + count);
    EXPECT_EQ(run.status, 2) << count;
    EXPECT_THAT(run.err, HasSubstr("--threads"));
  }
  const Outcome run = hooke("validate --path scaler");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("unknown path 'scaler'"), HasSubstr("scalar")));
}

TEST_F(ExecutionFlags, ResultsRecordThePathAndBaselinesDoNot) {
  const auto path_in = [&](const std::string& folder) {
    return nlohmann::json::parse(read(folder + "/results.json")).at("path");
  };
  const std::string command = "validate examples/spring.toml";
  ASSERT_EQ(hooke(command + " --out a --save-baseline a.json").status, 0);
  ASSERT_EQ(hooke(command + " --out b --save-baseline b.json --path portable --threads 2").status,
            0);
  EXPECT_EQ(path_in("a"), describe(hooke::fastest_path()));
  EXPECT_EQ(path_in("b"), "portable");
  EXPECT_THAT(read("b/report.html"), HasSubstr("portable"));
  EXPECT_EQ(read("a.json"), read("b.json"));

  ASSERT_EQ(hooke("compare examples/spring.toml --solver fixed --out c --path portable --threads 2")
                .status,
            0);
  EXPECT_EQ(path_in("c"), "portable");
}

TEST_F(ExecutionFlags, ASweepResumesWithOthers) {
  const std::string command = "sweep examples/spring.toml --vary solver.substeps=1,2";
  ASSERT_EQ(hooke(command + " --path portable").status, 0);
  EXPECT_EQ(nlohmann::json::parse(read("hooke-sweep/results.json")).at("path"), "portable");
  const Outcome again = hooke(command + " --threads 2");
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.err, HasSubstr("2 of 2 points are done"));
}

}  // namespace
}  // namespace validation
