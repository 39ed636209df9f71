// The verdicts, held to scenes whose answers are known. HOOKE_SCENES=1000 is the whole test, and
// HOOKE_FIRST_SCENE chooses other seeds.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <optional>

#include "formats/toml/write_scene.hpp"
#include "scene/check_scene.hpp"
#include "tests/known_scenes.hpp"
#include "tests/without_exact.hpp"
#include "verdicts/scene_job.hpp"
#include "wording.hpp"

namespace validation {
namespace {

unsigned setting(const char* name, unsigned usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : static_cast<unsigned>(std::stoul(text));
}

struct Score {
  int scenes = 0;
  int right = 0;
  int right_and_passed = 0;
  double worst_pass = 0;

  void add(double off, bool is_right, bool passes) {
    ++scenes;
    right += is_right ? 1 : 0;
    right_and_passed += is_right && passes ? 1 : 0;
    if (passes) worst_pass = std::max(worst_pass, off);
  }
};

TEST(Verdicts, PassNoWrongRunAndMostRightOnes) {
  const double tolerance = default_tolerance().value.to_double();
  const unsigned first = setting("HOOKE_FIRST_SCENE", 0);
  std::map<std::string, Score> scores;
  for (unsigned seed = first; seed < first + setting("HOOKE_SCENES", 72); ++seed) {
    const KnownScene known = known_scene(seed);
    check_scene(known.scene);
    std::optional<WithoutExact> only_estimates;
    if (seed % 5 == 0) only_estimates.emplace();
    reports::Results results;
    scene_job(known.scene, kFixedSolver, {.seconds = 0.5}).run(results);
    // The answers here are for the mesh too, so its own error is set aside.
    std::erase_if(results.cases[0].caveats,
                  [](const std::string& text) { return text.starts_with("Mesh error"); });
    const reports::Verdict verdict = reports::verdict_of(results);
    const double off = known.share_off(record(kFixedSolver, known.scene));
    const bool passes = verdict == reports::Verdict::pass;
    const std::string story = fmt::format("seed {}, {}, {:.3g}% off: {}", seed, known.kind,
                                          100 * off, reports::shortfall(results));

    EXPECT_FALSE(passes && !(off <= 2 * tolerance)) << story << "\n" << to_toml(known.scene);
    // The solver has no fault, and without a tolerance being far off fails no check.
    EXPECT_NE(verdict, reports::Verdict::fail) << story << "\n" << to_toml(known.scene);
    if (off <= tolerance && !passes) fmt::print("right, and no pass: {}\n", story);
    for (const std::string& kind : {known.kind, std::string("all")})
      scores[kind].add(off, off <= tolerance, passes);
  }
  for (const auto& [kind, score] : scores) {
    fmt::print(
        "{:<13} {:>4} scenes, {:>3} right, {:>3} of those pass; the worst pass is {:.3g}% off\n",
        kind, score.scenes, score.right, score.right_and_passed, 100 * score.worst_pass);
  }
  const Score& all = scores["all"];
  EXPECT_GE(all.right_and_passed, 0.9 * all.right);
  EXPECT_GE(all.right, all.scenes / 5);
  EXPECT_LE(all.right, all.scenes * 4 / 5);
}

}  // namespace
}  // namespace validation
