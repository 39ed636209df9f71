#include "replay.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "escape.hpp"
#include "figure_files.hpp"
#include "html.hpp"
#include "json.hpp"
#include "page/replay/film.hpp"
#include "tests/samples.hpp"

namespace reports {
namespace {

/// A ball that goes 1 m along x in 1 s. The run is above the ghost by `error`, from its second
/// moment on.
Replay thrown_ball(int frames, double error, const std::string& name = "name") {
  Replay replay{.shapes = {{Replay::Look::ball, {0}, 0.05, true}},
                .runs = {{name, {}, name, 1.0, name, true}},
                .ghost_name = name,
                .marked_name = name,
                .errors = {name, name, name, false, false, {{name, {{0, 0}, {1, error}}}}},
                .frame_time = 1.0 / frames,
                .notes = {name}};
  for (int i = 0; i <= frames; ++i) {
    const double time = 1.0 * i / frames;
    replay.ghost.push_back({time, {{time, 0, 0}}});
    replay.runs[0].moments.push_back({time, {{time, i == 0 ? 0 : error, 0}}, error});
  }
  return replay;
}

Results results_with(const Replay& replay, int scenes = 1, const std::string& family = "scene") {
  Results results;
  const auto shared = std::make_shared<const Replay>(replay);
  for (int i = 0; i < scenes; ++i) {
    const std::string id = fmt::format("{}/s{}", family, i);
    results.cases.push_back({.id = id, .replay = shared});
    results.checks.push_back(passing(id + "/a", "1"));
  }
  return results;
}

TEST(Replay, EvenSpacingKeepsBothEndsWithinItsLimit) {
  EXPECT_THAT(evenly_spaced(11, 4), testing::ElementsAre(0, 4, 8, 10));
  for (std::size_t count = 1; count < 60; ++count) {
    const std::vector<std::size_t> kept = evenly_spaced(count, 8);
    EXPECT_LE(kept.size(), 8U);
    EXPECT_GE(kept.size(), std::min<std::size_t>(count, 5));
    EXPECT_EQ(kept.back(), count - 1);
  }
}

TEST(Replay, ThinningKeepsTheWorstMoment) {
  Replay replay = thrown_ball(1000, 0.1);
  replay.runs[0].worst_time = replay.ghost[337].time;
  const film::Film thin = film::film_of(replay, 8);
  EXPECT_EQ(thin.times.size(), 9U);
  EXPECT_EQ(thin.times.at(thin.runs[0].worst.value()), "0.337");
}

// The picture is 1.1 × 1.1 m wide, so that 3e-9 m × 1e7 is 24.8 of its 1,000 units.
TEST(Replay, AnErrorIsMagnifiedByTheFactorThatIsStated) {
  Replay replay = thrown_ball(4, 3e-9);
  const film::Film tiny = film::film_of(replay, 8);
  EXPECT_EQ(tiny.runs[0].magnification, 1e7);
  EXPECT_THAT(film::still(tiny, tiny.runs[0], 4, true), testing::HasSubstr("M413 -25 h0"));
  EXPECT_THAT(film::still(tiny, tiny.runs[0], 4, false), testing::Not(testing::HasSubstr("-25")));
  EXPECT_THAT(to_html(results_with(replay)), testing::HasSubstr("error × 1e7"));

  replay.runs[0].may_magnify = false;
  EXPECT_EQ(film::film_of(replay, 8).runs[0].magnification, 1);
  for (const double error : {0.0, 1e-16, 0.1})
    EXPECT_EQ(film::film_of(thrown_ball(4, error), 8).runs[0].magnification, 1) << error;
}

TEST(Replay, ARunThatBlowsUpLeavesThePictureAndDoesNotShrinkIt) {
  for (const double error : {1e3, 1e300, HUGE_VAL, std::nan("")}) {
    const Replay replay = thrown_ball(4, error);
    EXPECT_NEAR(film::film_of(replay, 8).width, 1.21, 1e-9) << error;
    EXPECT_THAT(to_html(results_with(replay)),
                testing::HasSubstr("out of the picture by t = 0.25 s"));
  }
}

TEST(Replay, AHostileNameAddsNoStructureAndNoneOfItIsInTheResultsFile) {
  for (const char* family : {"scene", "compare"}) {
    const auto page_with = [&](const std::string& name) {
      Replay replay = thrown_ball(4, 1e-9, name);
      replay.runs.push_back({.name = name, .outcome = name, .reason = name});
      return to_html(results_with(replay, 1, family));
    };
    const std::string plain = page_with("name");
    const std::string hostile = page_with(kHostileName + "</script><!--\xe2\x80\xae");
    for (const char c : {'<', '>', '"'})
      EXPECT_EQ(std::ranges::count(hostile, c), std::ranges::count(plain, c));
    EXPECT_EQ(readable(hostile), hostile);
  }
  Results results = results_with(thrown_ball(4, 0.1));
  const std::string with_replay = to_json(results);
  results.cases[0].replay.reset();
  EXPECT_EQ(with_replay, to_json(results));
}

// Noise is the worst case, since the page holds each coordinate's change.
TEST(Replay, ManyScenesOfManyEnginesFitAndTheOneThatFailedComesFirst) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> anywhere;
  constexpr int kPoints = 132;
  constexpr std::size_t kRuns = 16;
  const auto noise = [&] {
    std::vector<Replay::Moment> moments(affordable_moments(kPoints, kRuns + 1));
    for (std::size_t i = 0; i < moments.size(); ++i) {
      moments[i].time = static_cast<double>(i);
      moments[i].points.resize(kPoints);
      for (Replay::Point& point : moments[i].points)
        point = {anywhere(random), anywhere(random), anywhere(random)};
    }
    return moments;
  };
  Replay replay{.runs = std::vector(kRuns, Replay::Run{.moments = noise()}), .ghost = noise()};
  for (int i = 0; i < kPoints; ++i) replay.shapes.push_back({Replay::Look::dot, {i}});
  Results results = results_with(replay, 20, "compare");
  results.checks.back().status = Status::fail;
  const std::string html = to_html(results);
  EXPECT_LT(html.size(), kMostPageBytes);
  EXPECT_EQ(html.find("Replay of compare/"), html.find("Replay of compare/s19"));
  EXPECT_NE(html.find("Replay of compare/s0"), std::string::npos);
  EXPECT_NE(html.find("replays are left out"), std::string::npos);
  EXPECT_NE(html.find("of the 65 frames"), std::string::npos);
}

TEST(FigureFiles, NamesAreSafeAndDistinctAndTheDataIsWhole) {
  const Plot plot{"T", "x", "=y", false, true, {{"a,b", {{0.1, 0}, {1e-300, NAN}}}}};
  const std::vector<NamedPlot> plots{{"../A", plot},
                                     {"a", plot},
                                     {"a-t", {.title = "2"}},
                                     {"弹簧", {}},
                                     {std::string(999, 'x'), plot}};
  const std::vector<FileText> files = figure_files(plots, "f");
  std::vector<std::string> names;
  for (std::size_t i = 0; i < files.size(); i += 2) names.push_back(files[i].path.string());
  EXPECT_THAT(names, testing::ElementsAre("f/a-t.svg", "f/a-t-2.svg", "f/a-t-2-2.svg", "f/plot.svg",
                                          testing::SizeIs(88)));
  EXPECT_EQ(files[1].path, "f/a-t.csv");
  EXPECT_EQ(files[1].text, "series,x,'=y\n\"a,b\",0.1,0\n\"a,b\",1e-300,\n");
}

}  // namespace
}  // namespace reports
