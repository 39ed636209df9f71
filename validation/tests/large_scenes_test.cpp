// Each way of sparing time or memory in a large job must give what the plain way gives.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/multiprecision/gmp.hpp>
#include <random>

#include "analysis/hash.hpp"
#include "checks/convergence_study.hpp"
#include "checks/substep_search.hpp"
#include "formats/text_file.hpp"
#include "formats/toml/long_lists.hpp"
#include "formats/toml/read_scene.hpp"
#include "solvers/fixed_numbers.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

using testing::StartsWith;
using Exact = boost::multiprecision::mpq_rational;

/// Terms on both sides of 2³¹, where a Number changes the way that it is held.
std::vector<std::pair<Number, Exact>> borderline_numbers() {
  const std::vector<std::int64_t> terms{
      1, 3, 10, 1024, 999'999'937, 1'000'000'000, INT32_MAX, INT32_MAX + 1L, INT64_MAX};
  std::vector<std::pair<Number, Exact>> all{{0, 0}};
  for (const std::int64_t top : terms) {
    for (const std::int64_t bottom : terms) {
      all.emplace_back(Number(top) / bottom, Exact(top) / bottom);
      all.emplace_back(Number(top) / -bottom, Exact(top) / -bottom);
    }
  }
  return all;
}

TEST(SmallNumbers, CalculateAsGmpDoes) {
  const auto all = borderline_numbers();
  const auto number = [](const Exact& value) { return Number::parse(value.str()); };
  for (const auto& [a, x] : all) {
    ASSERT_EQ(Number::parse(a.text()), number(x)) << x;
    ASSERT_EQ(a.denominator().text(), denominator(x).str());
    ASSERT_TRUE(a.floor() <= x && x - 1 < a.floor()) << x;
    ASSERT_EQ(a.to_precise(), Precise::parse(numerator(x).str().c_str()) /
                                  Precise::parse(denominator(x).str().c_str()));
    for (const auto& [b, y] : all) {
      ASSERT_TRUE(a + b == number(x + y) && a - b == number(x - y) && a * b == number(x * y) &&
                  (y == 0 || a / b == number(x / y)) && (a < b) == (x < y) && (a == b) == (x == y))
          << x << " and " << y;
    }
  }
}

TEST(SmallNumbers, AreReadAndWrittenAsLongOnesAre) {
  for (const char* text : {"0", "-0.0", "+7.", ".5", "-0012.50", "0.000000001", "2147483648",
                           "999999999999999999", "0.0009765625"})
    EXPECT_EQ(Number::parse(text), Number::parse(std::string(text) + "e0")) << text;
  for (const char* text : {"", "-", ".", "-.", "1.2.3", "+-1", "1-"})
    EXPECT_THROW(Number::parse(text), std::invalid_argument) << text;
  for (const char* text : {"0", "-12.5", "0.000000001", "0.0009765625", "-1/3", "2147483647"})
    EXPECT_EQ(Number::parse(text).text(), text);
}

TEST(SmallNumbers, RoundToFixedPointAsTheirTextDoes) {
  const Source source;
  std::vector<std::string> warnings;
  std::mt19937 random(1);
  for (int i = 0; i < 5000; ++i) {
    const Number top = static_cast<std::int32_t>(random()) >> random() % 31;
    const Number value = top / ((random() >> (1 + random() % 31)) + 1);
    ASSERT_EQ(FixedNumbers(source, warnings)("x", value), hooke::Fix128::parse(value.text()));
  }
}

TEST(SmallNumbers, AreHashedAsTheirDigits) {
  Hash of_numbers;
  Hash of_text;
  for (int i = 0; i < 1000; ++i) {
    const Precise x = i % 3 == 0 ? i : i % 3 == 1 ? 0.0 : -0.0;
    ASSERT_EQ(of_numbers.add_number(x).text(), of_text.add(x.scientific(45)).text());
  }
}

constexpr int kLinks = 600;

/// Bodies and springs take turns, and are laid out in several ways.
std::string long_chain() {
  std::string text = "[solver]\nduration = 1\n";
  for (int i = 0; i < kLinks; ++i) {
    text += fmt::format(
        "[[body]] # [[é]]\nname = 'b{0}'\n{1}mass = 1\nposition = [\n{0}.5,\n0, 0]\n"
        "  [[spring]]\nbody_a = 'world'\nbody_b = 'b{0}'\nfrequency = 2\n",
        i, std::string(i % 3, '\n'));
  }
  return text;
}

void expect_read_as_a_whole(const std::string& text) {
  const Scene whole = scene_from(parse_toml(text, "s.toml"), "s.toml");
  const Scene scene = parse_scene(text, "s.toml");
  ASSERT_TRUE(same_content(scene, whole));
  for (std::size_t i = 0; i < kLinks; ++i) {
    for (const char* key : {"", "name", "mass", "position", "stiffness"}) {
      ASSERT_EQ(scene.bodies[i + 1].source.message(key, ""),
                whole.bodies[i + 1].source.message(key, ""));
      ASSERT_EQ(scene.springs[i].source.message(key, ""), whole.springs[i].source.message(key, ""));
    }
  }
}

TEST(LongLists, GiveTheSceneAndTheLinesOfTheWholeDocument) {
  const std::string text = long_chain();
  const LongLists lists(text, "");
  ASSERT_EQ(lists.count("body"), kLinks - 1);
  ASSERT_EQ(lists.count("spring"), kLinks - 1);
  // An error here would only send parse_scene() the slow way, unseen.
  EXPECT_EQ(lists.all_else().items.size(), 3);
  int visits = 0;
  lists.for_each("body", [&](const TomlValue&) { ++visits; });
  EXPECT_EQ(visits, kLinks - 1);
  expect_read_as_a_whole(text);
  // Each three links take 33 lines, and this is the third of the last three.
  EXPECT_EQ(parse_scene(text, "s.toml").bodies.back().source.message("mass", ""), "s.toml:6595: ");
}

TEST(LongLists, LeaveOddHeadersToTheWholeDocument) {
  for (const char* end :
       {"[body.capsule]\nradius = 1\nlength = 1", "['body'.capsule]\nradius = 1\nlength = 1",
        "[[ body ]]\nname = 'z'\nmass = 2", "[[body]]\nname = '''\n[[body]]'''\nmass = 2"})
    expect_read_as_a_whole(long_chain() + end);
}

TEST(LongLists, KeepTheFirstFaultAndItsLine) {
  const auto fault_of = [](const std::string& text) -> std::string {
    try {
      parse_scene(text, "s.toml");
    } catch (const InputError& error) {
      return error.what();
    }
    return "none";
  };
  const std::string negative =
      replaced(long_chain(), "'b599'\n\n\nmass = 1", "'b599'\n\n\nmass = -1");
  EXPECT_THAT(fault_of(negative), StartsWith("s.toml:6595: body 'b599': mass must be above 0"));
  EXPECT_THAT(fault_of(negative + "= 1"), StartsWith("s.toml:6603: not valid TOML"));
  EXPECT_THAT(fault_of(long_chain() + "[body]"), StartsWith("s.toml:6603: not valid TOML"));
  EXPECT_THAT(fault_of("body = 1\n" + long_chain()), StartsWith("s.toml:4: not valid TOML"));
}

Scene damped_bob(const Number& duration) {
  Scene scene{.solver = {.duration = duration}};
  scene.add({.name = "bob", .mass = 1, .position = {"0.1", 0, 0}});
  scene.springs.push_back({.body_b = 1, .stiffness = 100, .damping = 2});
  return scene;
}

TEST(StreamedRuns, GiveTheFiguresOfKeptOnes) {
  constexpr int kStride = 7;
  const Scene scene = damped_bob(2);
  const validation::Run own = run_of(kFixedSolver, scene, kStride);
  const ConvergenceStudy study(own, {.solver = &kFixedSolver,
                                     .scene = scene,
                                     .stride = kStride,
                                     .tolerance = default_tolerance()});
  const TrueMotion& truth = study.truth();
  const auto kept = [&](int substeps) {
    return run_of(kFixedSolver, with_substeps(scene, substeps), kStride);
  };
  ASSERT_EQ(study.levels().size(), 4);
  for (int i = 0; i < 4; ++i)
    EXPECT_EQ(study.levels()[i].error, largest(gaps(kept(8 << i), truth.motion())).size);
  EXPECT_EQ(study.finest().frames.size(), 2);
  EXPECT_EQ(study.finest().position_rounding().value, kept(64).position_rounding().value);

  const std::map<int, double> known = study.known_shares(scene, kFixedSolver);
  ASSERT_EQ(known.size(), 3);
  for (const auto& [substeps, share] : known)
    EXPECT_EQ(share, truth.deviation_of(kept(substeps)).share);
  EXPECT_TRUE(study.known_shares(scene, kDoubleSolver).empty());
  EXPECT_TRUE(study.known_shares(damped_bob(3), kFixedSolver).empty());

  const auto fewest =
      static_cast<int>(SubstepSearch(truth, kFixedSolver, kStride, 10).fewest(scene, {}).substeps);
  EXPECT_TRUE(truth.confirms(truth.deviation_of(kept(fewest))));
  EXPECT_FALSE(truth.confirms(truth.deviation_of(kept(fewest - 1))));
}

TEST(StreamedRuns, LetTheOracleGoOnlyIfRoundingIsNothingBesideTheTolerance) {
  Scene scene = damped_bob(420);
  scene.solver.substeps = 1;
  const validation::Run oracle = run_of(kReferenceSolver, scene);
  VerdictOptions options;
  Inquiry inquiry{scene, kFixedSolver, options, 1, run_of(kFixedSolver, scene)};
  const auto comparison = [&] { return comparison_if_alike(inquiry, {kReferenceSolver, oracle}); };
  ASSERT_TRUE(comparison());
  EXPECT_EQ(largest(comparison()->gaps).size, largest(gaps(inquiry.run, oracle)).size);
  options.tolerance = Tolerance{"1e-12"};
  EXPECT_FALSE(comparison());
  options.tolerance.reset();
  inquiry.run.frames[100].bodies[1].position.x += 1e-14;
  EXPECT_FALSE(comparison());
}

// Stored baselines and journals hold figures and hashes of the frames that were compared.
TEST(StreamedRuns, TakeTheFramesThatTheyAlwaysHave) {
  EXPECT_EQ(affordable_stride(damped_bob("54585/60")), 1);
  EXPECT_EQ(affordable_stride(damped_bob("54586/60")), 2);
}

}  // namespace
}  // namespace validation
