#include <gmock/gmock.h>

#include <cstring>

#include "cases/suite.hpp"
#include "checks/figures.hpp"
#include "checks/picture.hpp"
#include "formats/toml/read_scene.hpp"
#include "html.hpp"
#include "json.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

using testing::HasSubstr;
using Report = ProgramTest;
using Gate = ProgramTest;

const std::string kJelly = R"(
[solver]
duration = 0.1
gravity = [0, -9.81, 0]
[[deformable]]
name = "jelly"
box = [0.4, 0.4, 0.4]
cells = [1, 1, 1]
density = 1000
pin = [{ min = [-1, 0.19, -1], max = [1, 1, 1] }]
)";

const std::string kReportedSpring = R"(
[solver]
duration = 0.5
[[body]]
name = "bob"
mass = 1
position = [0.1, 0, 0]
[[spring]]
body_a = "world"
body_b = "bob"
stiffness = 100
)";

const std::string kHostileFile = "<img src=x>&'\"]]>|`\x1b\xff\n.toml";

TEST_F(Report, AllButTheReplayIsMadeFromTheResultsFileAlone) {
  write("jelly.toml", kJelly);
  for (const std::string arguments : {"jelly.toml", "--filter oscillation/zeta-0.1"}) {
    ASSERT_EQ(hooke("validate " + arguments).status, 0);
    const reports::Results results = reports::from_json(read("hooke-report/results.json"));
    std::string page = read("hooke-report/report.html");
    for (const auto& [start, end] : {std::pair{"<a href=#_replay>", "</a>"},
                                     std::pair{"<section id=_replay>", "</section>\n"}}) {
      const std::size_t at = page.find(start);
      EXPECT_EQ(at != std::string::npos, arguments == "jelly.toml");
      if (at != std::string::npos) page.erase(at, page.find(end, at) + std::strlen(end) - at);
    }
    EXPECT_EQ(reports::to_html(results), page);

    const reports::Case& entry = results.cases.at(0);
    EXPECT_EQ(entry.rerun, "hooke validate " + arguments);
    EXPECT_THAT(entry.source, HasSubstr("written independently"));
    EXPECT_TRUE(entry.headroom.has_value());
    const auto label = [](const char* start) {
      return testing::Field(&reports::Series::label, testing::StartsWith(start));
    };
    EXPECT_THAT(entry.plots,
                testing::Contains(testing::Field(
                    &reports::Plot::series,
                    testing::ElementsAre(label("rounding"), label("discretisation")))));
  }
}

TEST_F(Report, TheRerunCommandGivesTheSameCase) {
  write(kHostileFile, kReportedSpring);
  ASSERT_EQ(hooke("validate *.toml --substeps 3 --solver double --tolerance 1% --out first").status,
            1);
  const reports::Results first = reports::from_json(read("first/results.json"));
  write("again.sh", "hooke() { \"$HOOKE_PROGRAM\" \"$@\"; }\n" + first.cases.at(0).rerun);
  EXPECT_EQ(shell("bash again.sh").status, 1);
  EXPECT_THAT(hooke("diff first hooke-report --slack 0").out, HasSubstr("no change"));
}

TEST_F(Report, NoFileIsReplacedUnlessAllCanBe) {
  ASSERT_EQ(shell("mkdir -p out/summary.md && echo old > out/results.json").status, 0);
  const Outcome outcome = hooke("validate --filter oscillation/sag --out out");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("out/summary.md"));
  EXPECT_EQ(read("out/results.json"), "old\n");
  EXPECT_EQ(shell("ls -A out").out, "results.json\nsummary.md\n");
}

// In Q64.64, 1024 is a one and 74 zeros, and 2⁻¹⁰ a one and 54.
TEST(CaseFigures, HeadroomCountsTheBitsOfEachQuantitysPeak) {
  Scene scene{.solver = {.duration = 1}};
  scene.add({.name = "far", .mass = 1, .position = {0, -1024, 0}, .velocity = {"1/1024", 0, 0}});
  CaseFigures figures;
  figures.add(run_of(kFixedSolver, scene), kFixedSolver);
  reports::Case entry;
  figures.move_into(entry);
  const reports::Headroom bits = entry.headroom.value();
  EXPECT_EQ(bits.most, 75);
  EXPECT_EQ(bits.most_in, "position of far");
  EXPECT_EQ(bits.fewest, 55);
  EXPECT_TRUE(entry.pictures.empty());
}

TEST(CaseFigures, APictureOfAFineMeshIsSmallAndOnThePage) {
  Scene scene = parse_scene(kJelly, "jelly.toml");
  scene.solver = {.duration = scene.solver.dt, .substeps = 1};
  // Three faces of a cube face the eye.
  EXPECT_EQ(picture_of(record(kDoubleSolver, scene)).value().facets.size(), 6U);
  scene.deformables[0].mesh = box_mesh({"0.4", "0.4", "0.4"}, {22, 22, 1});
  const reports::Picture picture = picture_of(record(kDoubleSolver, scene)).value();
  EXPECT_THAT(picture.title, HasSubstr("simplified"));
  EXPECT_THAT(picture.facets.size(), testing::AllOf(testing::Gt(100U), testing::Le(450U)));
  EXPECT_THAT(picture.facets, testing::Each(testing::Each(testing::AllOf(
                                  testing::Ge(0), testing::Le(reports::Picture::kWidth)))));
}

TEST(Promises, EachGetsTheChecksOfTheCasesThatKeepIt) {
  const std::vector<reports::Check> checks{
      {.id = "oscillation/kicked/x"}, {.id = "rk4/kicked/x"}, {.id = "oscillation/driven/y"}};
  std::vector<reports::Promise> promises = promises_held_by(checks);
  std::erase_if(promises, [](const reports::Promise& each) { return each.checks.empty(); });
  ASSERT_EQ(promises.size(), 1U);
  EXPECT_EQ(promises[0].text, promise::kLoads.text);
  EXPECT_EQ(promises[0].page, "docs/reference/method.md");
  EXPECT_THAT(promises[0].globs, testing::ElementsAre("oscillation/driven", "oscillation/kicked"));
  EXPECT_THAT(promises[0].checks,
              testing::ElementsAre("oscillation/kicked/x", "oscillation/driven/y"));
}

static_assert(!std::is_default_constructible_v<SuiteCase>, "a case must give its citation");

TEST_F(Gate, AWorseFigureFailsThoughEveryCheckPasses) {
  write("s.toml", kReportedSpring);
  ASSERT_EQ(hooke("validate s.toml --out old --save-baseline base.json").status, 0);
  EXPECT_EQ(hooke("validate s.toml --baseline base.json --slack 0").status, 0);
  const Outcome worse =
      hooke("validate s.toml --substeps 4 --baseline base.json --save-baseline new.json");
  EXPECT_EQ(worse.status, 1);
  EXPECT_THAT(worse.out, HasSubstr("worse    scene/s/discretisation"));
  EXPECT_THAT(worse.out, HasSubstr("0 failed"));
  EXPECT_FALSE(std::filesystem::exists(path("new.json")));
  for (const std::string file : {"report.html", "junit.xml", "summary.md"})
    EXPECT_THAT(read("hooke-report/" + file), HasSubstr("worse"));

  const std::string only = " --filter '*/discretisation'";
  EXPECT_EQ(hooke("diff old/results.json hooke-report" + only).status, 1);
  EXPECT_EQ(hooke("diff old hooke-report --slack 200%" + only).status, 0);
  EXPECT_THAT(hooke("diff hooke-report base.json" + only).out,
              HasSubstr("better   scene/s/discretisation"));
  EXPECT_EQ(hooke("history old base.json hooke-report").status, 0);
  EXPECT_THAT(read("history.html"), HasSubstr("scene/s/discretisation"));
}

// Verlet's method on a falling stone, whose position also gains `$1` h² a substep.
constexpr const char* kFallingStone = R"sh(awk -v fault="$1" '
function field(name) { match($0, "\"" name "\":[0-9.e-]+"); return substr($0, RSTART + length(name) + 3) + 0 }
{
  dt = field("dt"); n = field("substeps"); frames = field("frames"); h = dt / n
  print "t,stone.x,stone.y,stone.z,stone.vx,stone.vy,stone.vz"
  for (f = 0; f <= frames; f++) {
    printf "%.17g,%.17g,0,0,%.17g,0,0\n", f * dt, x, v
    for (i = 0; i < n; i++) { x += h * v + h * h * (0.5 + fault); v += h }
  }
}')sh";

TEST_F(Gate, AnEngineThatGetsMoreAccurateHoldsAndOneThatGetsLessDoesNot) {
  write("stone.sh", kFallingStone);
  write("s.toml", R"(solver = { duration = 0.5, gravity = [1, 0, 0] }
                     body = [{ name = "stone", mass = 1 }])");
  const auto validate = [&](const std::string& fault, const std::string& flags) {
    return hooke("validate s.toml --solver 'exec:sh stone.sh " + fault + "' " + flags);
  };
  ASSERT_EQ(validate("64", "--save-baseline rough.json").status, 0);
  EXPECT_EQ(validate("16", "--baseline rough.json --save-baseline finer.json").status, 0);
  const Outcome exact = validate("0", "--baseline finer.json --save-baseline exact.json");
  EXPECT_EQ(exact.status, 0) << exact.out;
  EXPECT_THAT(exact.out, HasSubstr("better   scene/s/convergence-order"));
  EXPECT_EQ(validate("4", "--baseline finer.json").status, 0);
  EXPECT_EQ(validate("4", "--baseline exact.json").status, 1);

  EXPECT_EQ(validate("64", "--baseline rough.json --same-bits").status, 0);
  const Outcome other_bits = validate("16", "--baseline rough.json --same-bits");
  EXPECT_EQ(other_bits.status, 1);
  EXPECT_THAT(other_bits.out, HasSubstr("the same scene ends in other bits"));
  EXPECT_EQ(hooke("diff rough.json exact.json").status, 0);
  EXPECT_EQ(hooke("diff rough.json exact.json --same-bits").status, 1);
}

TEST_F(Gate, AFilterNarrowsTheBaselineButAMissingSceneHasVanished) {
  write("a.toml", kReportedSpring);
  write("b.toml", kReportedSpring);
  ASSERT_EQ(hooke("validate a.toml b.toml --out old").status, 0);
  EXPECT_THAT(hooke("validate a.toml --baseline old").out, HasSubstr("vanished scene/b/rounding"));
  EXPECT_EQ(hooke("validate a.toml --baseline old --filter scene/a").status, 0);
  EXPECT_THAT(hooke("validate --baseline old --filter oscillation").err, HasSubstr("selects none"));
}

TEST_F(Gate, AFailedRunNeverReplacesItsBaseline) {
  write("s.toml", kReportedSpring);
  ASSERT_EQ(hooke("validate s.toml").status, 0);
  const std::string before = read("hooke-report/results.json");
  EXPECT_EQ(hooke("validate s.toml --substeps 4 --baseline ./hooke-report/results.json").status, 1);
  EXPECT_EQ(read("hooke-report/results.json"), before);
  EXPECT_THAT(read("hooke-report/rejected/summary.md"), HasSubstr("FAIL"));
}

TEST_F(Gate, TheRunIsAsThoroughAsItsBaseline) {
  const std::string one_case = "validate --filter oscillation/sag ";
  ASSERT_EQ(hooke(one_case + "--thorough --out fine").status, 0);
  ASSERT_EQ(hooke(one_case + "--out quick").status, 0);
  EXPECT_EQ(hooke(one_case + "--baseline fine").status, 0);
  EXPECT_THAT(read("hooke-report/results.json"), HasSubstr("\"thorough\": true"));
  EXPECT_EQ(hooke(one_case + "--baseline quick --thorough").status, 2);
}

TEST_F(Gate, BadInputIsRefusedBeforeAnythingRuns) {
  write("future.json", R"({"format": 7})");
  write("bare.json", R"({"format": 1, "checks": [{"id": "f/c/a", "status": "unsupported"}]})");
  const std::pair<const char*, const char*> refusals[] = {
      {"validate --same-bits", "--same-bits needs --baseline"},
      {"validate --baseline bare.json --same-bits", "bare.json: it has no state hash"},
      {"validate --baseline future.json", "future.json: results format 7 is newer"},
      {"diff absent.json future.json", "absent.json: cannot be read"},
      {"diff future.json future.json --slack=-1", "--slack: '-1'"},
      {"diff future.json future.json --slack nan", "--slack: 'nan'"},
      {"validate --slack 1%", "needs --baseline"},
      {"history future.json", "at least two"}};
  for (const auto& [arguments, message] : refusals) {
    const Outcome outcome = hooke(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(path("hooke-report")));
}

}  // namespace
}  // namespace validation
