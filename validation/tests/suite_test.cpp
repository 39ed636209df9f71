// Every check of the built-in suite, as a test of its own. If HOOKE_SUITE_RESULTS names the
// results.json of a run of the suite, that is judged and the suite is not run again.

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>

#include "cases/suite.hpp"
#include "formats/text_file.hpp"
#include "formats/toml/read_scene.hpp"
#include "formats/toml/write_scene.hpp"
#include "html.hpp"
#include "json.hpp"
#include "verdicts/scene_job.hpp"

namespace validation {
namespace {

class FunctionTest : public testing::Test {
 public:
  explicit FunctionTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

void add_test(std::string_view suite, std::string_view name, const std::function<void()>& body) {
  testing::RegisterTest(std::string(suite).c_str(), std::string(name).c_str(), nullptr, nullptr,
                        __FILE__, __LINE__, [body] { return new FunctionTest(body); });
}

void expect_holds(const reports::Check& check) {
  using reports::Status;
  EXPECT_TRUE(check.status == Status::pass || check.status == Status::info)
      << check.claim << "\nmeasured " << check.measured << ", bound " << check.bound << " "
      << check.unit << "\n"
      << check.detail << "\n"
      << check.basis;
  EXPECT_FALSE(check.claim.empty());
  EXPECT_FALSE(check.basis.empty());
  EXPECT_THAT(" " + check.claim + " " + check.basis + " " + check.detail,
              testing::Not(testing::ContainsRegex(" 1 (substep|iteration|frame|cell)s")));
}

std::filesystem::path in_source(const std::string& path) {
  const char* source = std::getenv("HOOKE_SOURCE");
  return std::filesystem::path(source == nullptr ? "." : source) / path;
}

// The compiler does not warn of a promise that no case names.
std::size_t promises_declared() {
  std::ifstream header(in_source("validation/cases/promises.hpp"));
  std::size_t count = 0;
  for (std::string line; std::getline(header, line);) {
    if (line.starts_with("inline constexpr Promise ")) ++count;
  }
  return count;
}

std::vector<std::string> ids_selected(const std::vector<std::string>& globs,
                                      const reports::Results& results) {
  const Filter filter{globs};
  std::vector<std::string> ids;
  for (const reports::Check& check : results.checks) {
    if (filter.selects(check.id)) ids.push_back(check.id);
  }
  return ids;
}

// Some promises are about users' scenes, so one of those is judged too.
void expect_promises_held(reports::Results results) {
  const Scene scene = parse_scene(R"(
      solver = { duration = 0.2 }
      body = [{ name = "bob", mass = 1, position = [0.1, 0, 0] }]
      spring = [{ body_a = "world", body_b = "bob", stiffness = 100 }]
      expect = [{ column = "bob.x", time = 0, value = 0.1, within = 1e-9 }])",
                                  "example.toml");
  scene_job(scene, kFixedSolver, {}).run(results);
  const std::vector<reports::Promise> promises = promises_held_by(results.checks);
  EXPECT_EQ(promises.size(), promises_declared()) << "no case keeps one of promises.hpp";
  for (const reports::Promise& kept : promises) {
    SCOPED_TRACE(kept.text);
    EXPECT_TRUE(std::filesystem::is_regular_file(in_source(kept.page))) << kept.page;
    for (const std::string& glob : kept.globs)
      EXPECT_FALSE(ids_selected({glob}, results).empty()) << glob << " selects nothing";
  }
}

void add_tests(const reports::Results& results) {
  for (const reports::Check& check : results.checks) {
    const std::string_view family = reports::family_of(check.id);
    add_test(family, check.id.substr(family.size() + 1), [check] { expect_holds(check); });
  }
  add_test("Suite", "EveryPromiseHasChecksAndAPage", [results] { expect_promises_held(results); });
  add_test("Suite", "ThePageIsSmallEnough",
           [results] { EXPECT_LT(reports::to_html(results).size(), reports::kMostPageBytes); });
  add_test("Suite", "EveryCaseCanBeWrittenAsAScene", [cases = results.cases] {
    ASSERT_FALSE(cases.empty());
    for (const reports::Case& entry : cases) {
      if (entry.scene.empty()) continue;
      EXPECT_EQ(to_toml(parse_scene(entry.scene, "case.toml")), entry.scene) << entry.id;
    }
  });
}

}  // namespace
}  // namespace validation

int main(int count, char** words) {
  using namespace validation;
  testing::InitGoogleTest(&count, words);
  const char* saved = std::getenv("HOOKE_SUITE_RESULTS");
  add_tests(saved != nullptr ? reports::from_json(read_file(saved))
                             : run_jobs(suite_jobs(kFixedSolver, false), {},
                                        std::thread::hardware_concurrency()));
  return RUN_ALL_TESTS();
}
