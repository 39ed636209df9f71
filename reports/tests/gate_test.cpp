#include "gate.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include "json.hpp"
#include "tests/samples.hpp"

namespace reports {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Through a baseline's text, as the commands do it.
Comparison against(const Results& old, const Results& now, double slack = kDefaultSlack) {
  return compare(from_json(to_baseline(old)), now, slack, "old.json");
}

std::string_view shift(const Check& old, const Check& now, double slack = kDefaultSlack) {
  const Comparison comparison = against(results_of({old}), results_of({now}), slack);
  return comparison.changes.empty() ? "same" : name_of(comparison.changes.front().shift);
}

Check figure(const std::string& measured, Status status = Status::pass) {
  Check check = passing("f/c/a", measured);
  check.status = status;
  return check;
}

TEST(Gate, AFigureIsHeldToTheSlack) {
  EXPECT_EQ(shift(figure("1"), figure("1.0")), "same");
  EXPECT_EQ(shift(figure("1"), figure("1.000000001")), "changed");
  EXPECT_EQ(shift(figure("1"), figure("1.01")), "changed");
  EXPECT_EQ(shift(figure("1"), figure("1.010000001")), "worse");
  EXPECT_EQ(shift(figure("1e-40"), figure("1.02e-40")), "worse");
  EXPECT_EQ(shift(figure("1"), figure("1.000000001"), 0), "worse");
  EXPECT_EQ(shift(figure("1"), figure("1.4"), 0.5), "changed");
  EXPECT_EQ(shift(figure("1"), figure("0.9")), "better");
  EXPECT_EQ(shift(figure("1", Status::info), figure("2", Status::info)), "worse");
}

TEST(Gate, ZeroAndInfinity) {
  EXPECT_EQ(shift(figure("0"), figure("0")), "same");
  EXPECT_EQ(shift(figure("0"), figure("1e-400"), 1000), "worse");
  EXPECT_EQ(shift(figure("1"), figure("0")), "better");
  const Check lost = figure("inf", Status::fail);
  EXPECT_EQ(shift(lost, lost), "same");
  EXPECT_EQ(shift(figure("200", Status::fail), lost), "worse");
  EXPECT_EQ(shift(lost, figure("200", Status::fail)), "better");
}

TEST(Gate, Statuses) {
  const Check unsupported = figure("", Status::unsupported);
  EXPECT_EQ(shift(figure("1"), figure("1", Status::fail)), "worse");
  EXPECT_EQ(shift(figure("1", Status::fail), figure("1")), "better");
  EXPECT_EQ(shift(figure("1", Status::fail), figure("2")), "worse");
  EXPECT_EQ(shift(figure("1"), figure("1", Status::info)), "changed");
  EXPECT_EQ(shift(figure("1"), unsupported), "vanished");
  EXPECT_EQ(shift(unsupported, unsupported), "same");
  EXPECT_EQ(shift(unsupported, figure("1")), "appeared");
  EXPECT_EQ(shift(unsupported, figure("1", Status::fail)), "worse");
}

TEST(Gate, ANewBoundIsListedAndANewUnitFails) {
  Check changed = figure("1");
  changed.bound = "200";
  EXPECT_EQ(shift(figure("1"), changed), "changed");
  changed.unit = "km";
  EXPECT_EQ(shift(figure("1"), changed), "vanished");
}

TEST(Gate, VanishingFailsAndAppearingDoesNot) {
  const Results one = results_of({figure("1")});
  const Results two = results_of({figure("1"), passing("f/c/b", "1")});
  EXPECT_TRUE(against(one, two).holds());
  EXPECT_EQ(against(one, two).count(Shift::appeared), 1U);
  EXPECT_FALSE(against(two, one).holds());
}

Check named(const std::string& name, const std::string& measured, Status status = Status::pass,
            Kind kind = Kind::discretisation) {
  Check check = figure(measured, status);
  check.id = "f/c/" + name;
  check.kind = kind;
  return check;
}

bool gate_holds(const std::vector<Check>& old, const std::vector<Check>& now) {
  return against(results_of(old), results_of(now)).holds();
}

TEST(Gate, AnOrderMayGoOnlyWithAnErrorThatReachesItsFloor) {
  const std::vector<Check> old{named("x-order", "0.01"), named("x-error", "4e-9", Status::info)};
  const Check no_order = named("x-order", "", Status::unsupported);
  EXPECT_TRUE(gate_holds(old, {named("x-error", "1e-9")}));
  EXPECT_TRUE(gate_holds(old, {named("x-error", "4e-9")}));
  EXPECT_TRUE(gate_holds(old, {no_order, named("x-error", "1e-9")}));
  EXPECT_FALSE(gate_holds(old, {named("x-error", "5e-9")}));
  EXPECT_FALSE(gate_holds(old, {no_order, named("x-error", "1e-9", Status::info)}));
  EXPECT_FALSE(gate_holds(old, {named("x-error", "", Status::unsupported)}));
  EXPECT_FALSE(
      gate_holds({old[0], named("y-error", "4e-9", Status::info)}, {named("y-error", "0")}));
}

TEST(Gate, AnOrderMayMoveWhileItsErrorShrinks) {
  for (const auto& [order, error] :
       {std::pair("x-order", "x-error"), {"order", "discretisation"}}) {
    const std::vector<Check> old{named(order, "0"), named(error, "4", Status::info)};
    const Check smaller = named(error, "1", Status::info);
    EXPECT_TRUE(gate_holds(old, {named(order, "0.02"), smaller}));
    EXPECT_FALSE(gate_holds(old, {named(order, "0.02"), old[1]}));
    EXPECT_FALSE(gate_holds(old, {named(order, "0.9", Status::fail), smaller}));
  }
  const std::vector<Check> scene{named("order", "0"), named("discretisation", "4", Status::info)};
  const Check no_order = named("order", "", Status::unsupported);
  EXPECT_TRUE(gate_holds(scene, {no_order, named("discretisation", "0", Status::info)}));
  EXPECT_FALSE(gate_holds(scene, {no_order, scene[1]}));
}

TEST(Gate, ASolverThatNoLongerStopsIsBetter) {
  const Check stopped = named("run", "1", Status::fail);
  EXPECT_TRUE(gate_holds({stopped}, {named("a", "1")}));
  EXPECT_FALSE(gate_holds({stopped}, {passing("f/other/a", "1")}));
  EXPECT_FALSE(gate_holds({stopped}, {named("run", "", Status::unsupported)}));
  EXPECT_FALSE(gate_holds({named("completes", "1", Status::fail)},
                          {named("rest", "", Status::unsupported)}));
  EXPECT_FALSE(gate_holds({named("expect-1", "1", Status::fail)}, {named("a", "1")}));
}

TEST(Gate, RoundingNoiseIsAllowedBetweenRevisions) {
  const auto rounding = [](const char* name, const char* measured, const char* bound) {
    Check check = named(name, measured, Status::pass, Kind::rounding);
    check.bound = bound;
    return check;
  };
  const Results old = results_of({rounding("rounding", "1e-18", "1e-14"), named("sag", "1e-19")});
  const auto holds_with = [&](const Check& check, const char* sag, unsigned revision = 2) {
    Results now = results_of({check, named("sag", sag)});
    now.made.solver_revision = revision;
    return against(old, from_json(to_baseline(now))).holds();
  };
  const Check noisier = rounding("rounding", "3e-18", "1e-14");
  EXPECT_TRUE(holds_with(noisier, "4e-18"));
  EXPECT_FALSE(holds_with(noisier, "5e-18"));
  EXPECT_FALSE(holds_with(noisier, "1e-19", 1));
  EXPECT_FALSE(holds_with(rounding("rounding", "2e-14", "1e-10"), "1e-19"));

  const Check at_floor = rounding("x-error", "1e-15", "1e-13");
  EXPECT_TRUE(gate_holds({at_floor}, {rounding("x-error", "5e-15", "2e-14")}));
  EXPECT_FALSE(gate_holds({at_floor}, {rounding("x-error", "1e-6", "1e-5")}));
  EXPECT_TRUE(gate_holds({rounding("x-velocity", "1e-15", "1e-13")},
                         {rounding("x-velocity", "5e-15", "2e-14")}));
}

TEST(Gate, SameBitsFailsOnAnyOtherStateHash) {
  Results old = results_of({figure("1")});
  old.cases = {{.id = "f/c", .scene_hash = "a", .state_hash = "b"}};
  const auto holds_with = [&](const char* scene, const char* state) {
    Results now = old;
    now.cases = {{.id = "f/c", .scene_hash = scene, .state_hash = state}};
    return compare(old, now, kDefaultSlack, "", /*same_bits=*/true).holds();
  };
  EXPECT_TRUE(holds_with("a", "b"));
  EXPECT_TRUE(holds_with("edited", "b"));
  EXPECT_FALSE(holds_with("a", "c"));
  EXPECT_FALSE(holds_with("edited", "c"));
  EXPECT_FALSE(holds_with("a", ""));
}

TEST(Gate, TimingsNeverCount) {
  Results quick = results_of({figure("1"), passing("f/c/cost", "1")});
  quick.checks[1].kind = Kind::timing;
  Results slow = quick;
  slow.checks[1].measured = "50";
  EXPECT_TRUE(compare(quick, slow, 0, "").changes.empty());
  EXPECT_TRUE(compare(quick, results_of({figure("1")}), 0, "").changes.empty());
}

TEST(Gate, TrailsSayWhereTwoRunsPart) {
  const auto note = [](const std::vector<std::string>& marks) {
    Results old = results_of({figure("1")});
    old.cases = {{.id = "f/c",
                  .state_hash = "a",
                  .frame_hashes = FrameHashes{{"x", "v"}, {"0:aabb", "8:ccdd"}}}};
    Results now = old;
    now.cases[0].state_hash = "b";
    now.cases[0].frame_hashes->marks = marks;
    return against(old, now).changes.at(0).note;
  };
  using testing::EndsWith;
  EXPECT_THAT(note({"0:aabb", "8:ccd0"}),
              EndsWith("first seen in frame 8 (frame 0 is the same): v"));
  EXPECT_THAT(note({"0:a0bb", "8:ccd0"}), EndsWith("first seen in frame 0: x"));
  EXPECT_THAT(note({"0:aabb", "8:ccdd"}), EndsWith("its first run is the same"));
  for (const char* unlike : {"9:ccdd", "8:cc", "", "8ccddd"})
    EXPECT_THAT(note({"0:aabb", unlike}), EndsWith("ends in other bits"));
}

TEST(Gate, OtherBitsScenesAndSettingsAreReported) {
  Results old = results_of({figure("1")});
  old.cases = {{.id = "f/c", .scene_hash = "a", .state_hash = "b"}};
  Results now = old;
  now.cases[0].state_hash = "c";
  EXPECT_TRUE(against(old, now).holds());
  EXPECT_THAT(against(old, now).changes.at(0).note, HasSubstr("state hash"));
  now.cases[0].scene_hash = "d";
  EXPECT_THAT(against(old, now).changes.at(0).note, HasSubstr("scene hash"));
  now.made = {.solver = "float", .thorough = true};
  EXPECT_THAT(against(old, now).notes,
              testing::ElementsAre(HasSubstr("float"), HasSubstr("--thorough")));
}

TEST(Gate, ABaselineIsSmallAndMatchesItsResults) {
  const Results results = full_results(kHostileName);
  EXPECT_EQ(against(results, results).compared, 4U);
  EXPECT_EQ(against(results, results).count(Shift::vanished), 0U);
  EXPECT_THAT(to_baseline(results), Not(testing::ContainsRegex("plots|commit|processor|claim")));
}

std::string refusal(const std::string& text) {
  try {
    (void)from_json(text);
  } catch (const FormatError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Reader, RefusesByPlaceAndCause) {
  const auto with_checks = [](const std::string& checks) {
    return refusal(R"({"format": 1, "checks": [)" + checks + "]}");
  };
  const std::string good = R"({"id": "a", "status": "pass", "measured": 1e-3, "unknown": 1})";
  EXPECT_EQ(with_checks(good), "accepted");
  EXPECT_THAT(refusal(R"({"format": 2, "checks": 0})"), HasSubstr("format 2 is newer"));
  EXPECT_THAT(refusal(R"({"format": "1"})"), HasSubstr("format: expected 1"));
  EXPECT_THAT(refusal("[]"), HasSubstr("not a results file"));
  EXPECT_THAT(refusal(" \n"), HasSubstr("empty"));
  EXPECT_THAT(refusal("{\n\"format\": 1,\n]"), HasSubstr("line 3, column 1"));
  EXPECT_THAT(refusal(std::string(100000, '[')), HasSubstr("not valid JSON"));
  EXPECT_THAT(with_checks(""), HasSubstr("empty"));
  EXPECT_THAT(with_checks(good + "," + good), HasSubstr("checks[1] (a): an earlier entry"));
  EXPECT_THAT(with_checks(R"({"id": "a"})"), HasSubstr("checks[0]: \"status\" is missing"));
  EXPECT_THAT(with_checks(R"({"id": "a", "status": "ok"})"),
              HasSubstr("checks[0].status: expected one of pass"));
  EXPECT_THAT(with_checks(R"({"id": "a", "status": "info"})"),
              HasSubstr("\"measured\" is missing"));
  for (const std::string bad : {"nan", "-1", "1,5", "1 m"})
    EXPECT_THAT(with_checks(R"({"id": "a", "status": "pass", "measured": ")" + bad + "\"}"),
                HasSubstr("'" + bad + "'"));
}

TEST(Reader, ALongListOfNonsenseTakesNoRoom) {
  constexpr std::size_t kItems = 300'000;
  const auto peak_bytes = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
  };
  std::string text = R"({"format": 1, "checks": [], "cases": [0)";
  for (std::size_t i = 1; i < kItems; ++i) text += ",0";
  const std::size_t before = peak_bytes();
  EXPECT_THAT(refusal(text + "]}"), HasSubstr("cases[0]: expected an object"));
  EXPECT_LT(peak_bytes() - before, kItems * sizeof(Case) / 2);
}

TEST(Reader, NoFileThatIsCutShortIsAccepted) {
  const std::string text = to_baseline(full_results("s"));
  for (std::size_t size = 0; size + 1 < text.size(); ++size)
    ASSERT_NE(refusal(text.substr(0, size)), "accepted") << size;
}

}  // namespace
}  // namespace reports
