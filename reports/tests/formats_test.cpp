#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "escape.hpp"
#include "history.hpp"
#include "html.hpp"
#include "json.hpp"
#include "junit.hpp"
#include "markdown.hpp"
#include "page/axis.hpp"
#include "page/figures.hpp"
#include "terminal.hpp"
#include "tests/samples.hpp"
#include "wording.hpp"

namespace reports {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::ptrdiff_t count_of(const std::string& text, char c) {
  return std::count(text.begin(), text.end(), c);
}

TEST(Escape, BytesThatAreNotTextAreSpelledOut) {
  EXPECT_EQ(as_utf8("ζ€𝔥\x01"), "ζ€𝔥\x01");
  EXPECT_EQ(as_utf8("\xff|\xc0\x80|\xed\xa0\x80|\xe2\x82"),
            R"(\xFF|\xC0\x80|\xED\xA0\x80|\xE2\x82)");
  EXPECT_EQ(readable("a\n\x1b\xc2\x9b\xef\xbf\xbf"), "a\n\\x1B\\xC2\\x9B\\xEF\\xBF\\xBF");
  EXPECT_EQ(one_line("a\nb\t"), R"(a\x0Ab\x09)");
}

TEST(Figures, ACountOfOneIsInTheSingular) {
  EXPECT_EQ(short_figure("1", "substeps"), "1 substep");
  EXPECT_EQ(short_figure("2", "substeps"), "2 substeps");
  EXPECT_EQ(short_figure("1", "tetrahedra"), "1 tetrahedron");
  EXPECT_EQ(short_figure("1", "m/s"), "1 m/s");
}

TEST(Escape, ACellIsNeverAFormula) {
  EXPECT_EQ(csv_cell("bob.x"), "bob.x");
  EXPECT_EQ(csv_cell("-1.5e-3"), "-1.5e-3");
  EXPECT_EQ(csv_cell(""), "");
  for (const std::string formula : {"=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "-inf", "-"})
    EXPECT_EQ(csv_cell(formula), "'" + formula);
  EXPECT_EQ(csv_cell("\t=1"), "\\x09=1");
  EXPECT_EQ(csv_cell("=a,\"b\""), R"("'=a,""b""")");
}

TEST(Escape, MarkdownAndShellKeepNamesAsText) {
  EXPECT_EQ(markdown_text("a|`b`<i>[c](http://d)"), R"(a\|\`b\`&lt;i&gt;\[c\](http\://d))");
  EXPECT_EQ(shell_word("a/b.toml"), "a/b.toml");
  EXPECT_EQ(shell_word("it's $x"), R"('it'\''s $x')");
  EXPECT_EQ(shell_word("a\n'\\"), R"($'a\x0A\'\\')");
}

TEST(Formats, AHostileNameAddsNoStructure) {
  const Results plain = full_results("name");
  const Results hostile = full_results(kHostileName);
  const auto history = [](const Results& results) {
    return to_history(std::vector<NamedResults>(2, {results.made.commit, results}));
  };
  for (const auto format : {to_html, to_junit, +history}) {
    const std::string text = format(hostile);
    for (const char c : {'<', '>', '"'}) EXPECT_EQ(count_of(text, c), count_of(format(plain), c));
    EXPECT_EQ(readable(text), text);
  }
  const std::string markdown = to_markdown(hostile);
  EXPECT_EQ(count_of(markdown, '\n'), count_of(to_markdown(plain), '\n'));
  EXPECT_THAT(markdown, Not(testing::ContainsRegex("[^\\\\]`|[^ \n\\\\][|]|<|@me")));
  const std::string terminal = to_terminal(hostile, {.every_check = true});
  EXPECT_EQ(count_of(terminal, '\n'), count_of(to_terminal(plain, {.every_check = true}), '\n'));
  EXPECT_EQ(readable(terminal), terminal);
}

TEST(Formats, TheFileReadBackGivesTheSameReports) {
  for (const Results& results : {full_results("name"), full_results(kHostileName)}) {
    const Results read = from_json(to_json(results));
    for (const auto format : {to_json, to_html, to_junit, to_markdown})
      EXPECT_EQ(format(read), format(results));
  }
}

TEST(Formats, JunitCountsTheChecksAndTheGate) {
  Results results = full_results("s");
  results.cases[0].seconds = 1.23456;
  const std::string xml = to_junit(results);
  // The Jenkins xUnit schema allows these on the root and no more, and three decimals.
  EXPECT_THAT(
      xml,
      HasSubstr(R"(<testsuites name="hooke" tests="5" failures="2" errors="0" time="1.235">)"));
  EXPECT_THAT(xml, HasSubstr(R"(errors="0" time="1.235" skipped="1">)"));
  EXPECT_THAT(xml, HasSubstr(R"(<failure message="worse: 0.25 → 0.5)"));
}

TEST(Formats, ACaveatMakesAWarnThatEveryFileOpensWith) {
  Results results = results_of({passing("f/c/a", "1")});
  results.cases = {{.id = "f/c", .answer = {"It is near."}}};
  EXPECT_THAT(to_json(results), HasSubstr(R"("verdict": "pass")"));
  results.cases[0].caveats = {"Half was not judged."};
  EXPECT_THAT(to_json(results), HasSubstr(R"("verdict": "warn")"));
  EXPECT_THAT(to_terminal(results, {}),
              testing::StartsWith("WARN f/c\n  Half was not judged.\n  It is near.\n"));
  EXPECT_THAT(to_markdown(results), HasSubstr("| WARN | Half was not judged"));
  const std::string page = to_html(results);
  EXPECT_LT(page.find("<li>Half was not judged."), page.find("<nav>"));
  results.checks[0].status = Status::fail;
  EXPECT_THAT(to_json(results), HasSubstr(R"("verdict": "fail")"));
}

TEST(Formats, ATableShowsEverywhere) {
  Results results = results_of({passing("f/c/a", "1")});
  results.cases = {{.id = "f/c", .tables = {{"Costs", {"solver", "µs"}, {{"fixed", "12"}}}}}};
  EXPECT_THAT(to_terminal(results, {.every_check = true}),
              HasSubstr("Costs\n  solver  µs\n  fixed   12\n"));
  EXPECT_THAT(to_markdown(results), HasSubstr("| solver | µs |\n| --- | --- |\n| fixed | 12 |\n"));
  EXPECT_THAT(to_html(results), HasSubstr("<td>fixed<td>12"));
}

TEST(Formats, ThousandsOfSpringsStayShort) {
  Results results = results_of({passing("scene/net/rounding", "1")});
  Case& entry = results.cases.emplace_back(Case{.id = "scene/net"});
  for (int i = 0; i < 5000; ++i) {
    entry.facts.push_back({fmt::format("spring {}", i), "frequency", "2", "Hz"});
    entry.warnings.push_back(fmt::format("spring {} is stiff", i));
  }
  const std::string text = to_terminal(results, {.every_check = true});
  EXPECT_LT(count_of(text, '\n'), 40);
  EXPECT_THAT(text, HasSubstr("4988 more"));
  EXPECT_LT(to_markdown(results).size(), 5000U);
  EXPECT_LT(to_html(results).size(), 30000U);
}

TEST(Page, FailuresComeBeforeAllElse) {
  Results results = full_results("s");
  results.checks[0].detail = "bob at t = 2 s";
  results.cases[0].rerun = "hooke validate s.toml";
  const std::string html = to_html(results);
  const std::string first = html.substr(0, html.find("<h2>Against the baseline"));
  for (const char* text :
       {"<strong>FAIL", "1 of 2 checks failed", "bob at t = 2 s", "hooke validate s.toml"})
    EXPECT_THAT(first, HasSubstr(text));
}

TEST(Page, ItStaysSmallAndKeepsTheFailures) {
  std::mt19937 random(1);
  Series noise{"noise"};
  for (int i = 0; i < 200; ++i)
    noise.points.push_back({1.0 * i, static_cast<double>(random() % 1000)});
  Results results;
  for (int i = 0; i < 400; ++i) {
    const std::string id = fmt::format("f/case-{}", i);
    results.cases.push_back(
        {.id = id, .plots = std::vector(3, Plot{.title = id, .series = {noise, noise}})});
    for (int j = 0; j < 6; ++j) results.checks.push_back(passing(fmt::format("{}/{}", id, j), "1"));
  }
  results.checks.back().status = Status::fail;
  const std::string html = to_html(results);
  EXPECT_LT(html.size(), kMostPageBytes);
  EXPECT_NE(html.find("left out; rerun the case"), std::string::npos);
  EXPECT_THAT(html.substr(html.find("id=\"f/case-399\"")), Not(HasSubstr("left out")));
}

std::vector<std::string> labels(const std::vector<double>& values, bool logarithmic) {
  const page::Axis axis(values, logarithmic);
  std::vector<std::string> all;
  for (const page::Tick& tick : axis.ticks()) all.push_back(tick.label);
  return all;
}

TEST(Plots, TicksAreRoundAndDistinct) {
  EXPECT_THAT(labels({-0.1, 0.093}, false), ElementsAre("-0.1", "-0.05", "0", "0.05", "0.1"));
  EXPECT_THAT(labels({1, 2, 3}, false), ElementsAre("1", "2", "3"));
  EXPECT_THAT(labels({0, NAN}, false), ElementsAre("-1", "0", "1"));
  EXPECT_THAT(labels({0, 1e-20, 1e-2}, true),
              ElementsAre("1e-20", "1e-16", "1e-12", "1e-8", "1e-4"));
  EXPECT_THAT(labels({0.002, 0.016}, true), ElementsAre("0.002", "0.005", "0.01"));
  EXPECT_EQ(page::Axis({1e-8, 1}, true).share(1e-4), 0.5);
}

TEST(Plots, ALineIsThinnedButKeepsItsSpike) {
  Series line{"line"};
  for (int i = 0; i <= 100; ++i) line.points.push_back({1.0 * i, i == 50 ? 1.0 : 0.0});
  EXPECT_THAT(page::figure(Plot{.series = {line}}),
              HasSubstr(R"(d="M138 416l0 0 307 0 6-400 6 400 307 0")"));
}

TEST(Plots, ZeroOnALogAxisIsSaid) {
  const Plot plot{.log_y = true, .series = {{"rounding", {{0, 0}, {1, 0}}}}};
  EXPECT_THAT(page::figure(plot), HasSubstr("rounding: exactly zero"));
}

TEST(History, FiguresThatMovedComeFirst) {
  const std::string html = to_history(std::vector<NamedResults>{
      {"a.json", results_of({passing("f/c/steady", "1"), passing("f/c/moves", "1")})},
      {"b.json", results_of({passing("f/c/steady", "1"), passing("f/c/moves", "2"),
                             passing("f/c/new", "2")})}});
  EXPECT_THAT(html, HasSubstr("2 of 3 figures moved"));
  EXPECT_LT(html.find("f/c/moves"), html.find("f/c/steady"));
}

}  // namespace
}  // namespace reports
