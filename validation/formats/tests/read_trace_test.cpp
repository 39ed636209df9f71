#include <fmt/format.h>

#include "formats/tests/support.hpp"
#include "formats/trace/signal.hpp"

namespace validation {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

Signal read(const std::string& text, const std::string& column = "", const Timing& timing = {}) {
  const Trace trace = parse_trace(text, "a.csv");
  return signal_of(trace,
                   column.empty() ? only_moving_column(trace, timing) : find_column(trace, column),
                   timing);
}

std::string refusal(const std::string& text, const std::string& column = "",
                    const Timing& timing = {}) {
  return refusal_of([&] { read(text, column, timing); });
}

auto are(const std::vector<double>& values) { return Pointwise(DoubleNear(1e-12), values); }

std::string as_utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char c : text) bytes += {c, '\0'};
  return bytes;
}

TEST(ReadTrace, EveryFormOfOneTableReadsAlike) {
  const std::string forms[] = {
      "t,x\n0,1.5\n0.5,-0.25\n1,2\n",
      "t;x\n0;1.5\n0.5;-0.25\n1;2",
      "t\tx\r\n0\t1.5\r\n0.5\t-0.25\r\n1\t2\r\n",
      "t,x\r0,1.5\r0.5,-0.25\r1,2\r",
      "  t     x\n  0   1.5\n0.5 -0.25\n  1\t 2\n",
      "t\tx\n0\t\t1.5\n0.5\t-0.25\n1\t\t2\n",
      "| t | x |\n|---|---|\n| 0 | 1.5 |\n| 0.5 | -0.25 |\n| 1 | 2 |\n",
      "t, x,\n0, 1.5,\n0.5, -0.25,\n1, 2,\n",
      "t;x\n0;1,5\n0,5;-0,25\n1;2\n",
      "t x\n0,0 1,5\n0,5 -0,25\n1,0 2,0\n",
      "t,x\n\"0\",\"1,5\"\n\"0,5\",\"-0,25\"\n1,2\n",
      "\xEF\xBB\xBFt,x\n0,1.5\n0.5,-0.25\n1,2\n",
      as_utf16("t\tx\r\n0\t1.5\r\n0.5\t-0.25\r\n1\t2\r\n"),
      "Run 7 of 9\nmass,1\n# a note\n\nt,x\n0,1.5\n// half way\n0.5,-0.25\n\n1,2 # done\nEnd\n",
      "3,2\nt,x\n0,1.5\n0.5,-0.25\n1,2\nTotal,3.25\n",
      "sep=;\nt;x\n0;1.5\nt;x\n0.5;-0.25\n1;2\n",
      "# x t\n1.5 0\n-0.25 0.5\n2 1\n",
      "0,1.5\n0.5,-0.25\n1,2\n",
      "\"Time (ms)\",\"Height, \"\"bob\"\" [mm]\"\n0,1500\n500,-250\n1000,2000\n",
      "\"Time\n(ms)\",\"x\n(cm)\"\n0,150\n500,-25\n1000,200\n",
      "Time (ms)   Bob height (mm)\n0 1500\n500 -250\n1000 2000\n",
      "t,x\nms,mm\n0,1500\n500,-250\n1000,2000\n",
      "t,x,force\nms,mm,lbf\n0,1500,1\n500,-250,2\n1000,2000,4\n",
      "Time series,,\nseconds,x,v\n0,1.5,1\n0.5,-0.25,2\n1,2,4\n",
      "time_micros,x_millimeters\n0,1500\n500000,-250\n1000000,2000\n",
      "t,left_feet_x\n0,1.5\n0.5,-0.25\n1,2\n",
      "t,x (Ns)\n0,1.5\n0.5,-0.25\n1,2\n",
      "t x\n[ms] [mm]\n0 1500\n500 -250\n1000 2000\n",
      "t_ms,x/mm\n0,\"1,500.0\"\n500,-250.0\n\"1,000\",\"2,000.0\"\n",
      "timeMs;x in mm\n0;1.500,0\n500;-250,0\n1.000;2 000,0\n",
      "t （ms）,x （mm）\n0,1500\n500,-250\n1000,2000\n",
      "t (\xB5s),x\n0,1.5\n500000,-0.25\n1000000,2\n",
      "t,x\n+0.0E+00,+1.5D+00\n5e-1,\u22120.25\n1.,2\n",
      "frame,t,label,y,x,vx,energy\n0,0,a b,0,1.5,3,9\n1,0.5,a b,0,-0.25,1,8\n2,1,c,0,2,7,6\n",
      ",t,x\n0,0,1.5\n1,0.5,-0.25\n2,1,2\n",
      "t,x\n1,2\n0.5,-0.25\n0,1.5\n",
      "t,x\n0,1.5\n0.25,\n0.5,-0.25\n0.5,-0.25\n0.75,n/a\n,7\n1,2\n1,8\n",
      "t,x,v\n0,1.5,1\n0.5,-0.25,2\n1,2,4\n1.5,0.1",
      // pandas
      "0,1\n0.0,1.5\n0.5,-0.25\n1.0,2.0\n",
      ",0,1\n0,0.0,1.5\n1,0.5,-0.25\n2,1.0,2.0\n",
      ",0\n0.0,1.5\n0.5,-0.25\n1.0,2.0\n",
      "t,x\n0 days 00:00:00,1.5\n0 days 00:00:00.500000,-0.25\n0 days 00:00:01,2.0\n",
      "Run A,\n0,1,\n0.0,1.5,\n0.5,-0.25,\n1.0,2.0,\n",
      // MATLAB
      "Time,Data\n0 sec,1.5\n0.5 sec,-0.25\n1 sec,2\n",
      "Time,Data\n00:00:00.000,1.5\n00:00:00.500,-0.25\n00:00:01.000,2\n",
      "t;x\n0 ms;1,5 m\n500ms;-250 mm\n1 s;2 m\n",
      // Unity and Godot
      "time,position\n0,(0.0, 1.50, 0.0)\n0.5,(0.0, -0.25, 0.0)\n1,(0.0, 2.00, 0.0)\n",
      "time,x,y,z\n0,(0.0, 1.50, 0.0)\n0.5,(0.0, -0.25, 0.0)\n1,(0.0, 2.00, 0.0)\n",
      "t;p (mm)\n0;(0,0, 1500,0)\n0,5;(0,0, -250,0)\n1;(0,0, 2000,0)\n",
      ("t,p,v\n0,\"(0, 1.5)\",\"(0, 1)\"\n0.25,,\"(0, 9)\"\n0.5,\"(0, -0.25)\",\"(0, 3)\"\n"
       "1,\"(0, 2)\",\"(0, 2)\"\n"),
      "0 (0, 1.5, 0)\n0.5 (0, -0.25, 0)\n1 (0, 2, 0)\n",
      "t p\n0 Vector2(0, 1.5)\n0.5 Vector2(0, -0.25)\n1 Vector2(0, 2)\n",
      "t\tp\n0\t<0, 1.5>\n0.5\t<0, -0.25>\n1\t<0, 2>\n",
      // NumPy
      "0.0 [1.5]\n0.5 [-0.25]\n1.0 [2.]\n",
      "0.0 [0.  1.5]\n0.5 [ 0.   -0.25]\n1.0 [0. 2.]\n",
      "t,x\n[0.0, 1.5]\n[0.5, -0.25]\n[1.0, 2.0]\n",
      "(0.0, array([1.5]))\n(0.5, array([-0.25]))\n(1.0, array([2.]))\n",
      ("[np.float64(0.0), np.float64(1.5)]\n[np.float64(0.5), np.float64(-0.25)]\n[1.0, "
       "np.float64(2.0)]\n"),
      // ROS
      "%time,x\n1700000000000000123,1.5\n1700000000500000123,-0.25\n1700000001000000123,2\n",
  };
  for (const std::string& form : forms) {
    SCOPED_TRACE(form);
    ASSERT_EQ(refusal(form), "accepted");
    const Signal signal = read(form);
    EXPECT_THAT(signal.times, are({0, 0.5, 1}));
    EXPECT_THAT(signal.values, are({1.5, -0.25, 2}));
    EXPECT_EQ(signal.interval, 0.5);
  }
}

TEST(ReadTrace, AWordIsAUnitOnlyWhereItCanBeNothingElse) {
  const std::string rows = "\n0,100\n0.5,-200\n1,300\n";
  for (const std::string header : {"t/min,x/in", "time in min,x in feet", "time_min,x_min"})
    EXPECT_THAT(read(header + rows).times, are({0, 30, 60})) << header;
  EXPECT_THAT(read("t,x/in" + rows).values, are({2.54, -5.08, 7.62}));
  for (const std::string header : {"t,x_min", "t,x_in"})
    EXPECT_THAT(read(header + rows).values, are({100, -200, 300})) << header;
}

TEST(ReadTrace, ASampleOfOneAtZeroIsNoHeader) {
  EXPECT_THAT(read("0,1\n0.5,0.25\n1.0,-0.5\n").values, ElementsAre(1, 0.25, -0.5));
}

TEST(ReadTrace, TheUnitOfTheTimeCanBeGiven) {
  const std::string table = "t,x\n0,1\n20000000,4\n40000000,3\n";
  EXPECT_THAT(read(table, "", {.unit = "ns"}).times, are({0, 0.02, 0.04}));
  EXPECT_THAT(read(table, "", {.unit = "s"}).times, are({0, 2e7, 4e7}));
  EXPECT_THAT(refusal(table, "", {.unit = "m"}), HasSubstr("--time-unit: 'm' is none of"));
  const Signal stamped = read("t,x\n1700000000000,1\n1700000000020,4\n1700000000040,3\n");
  EXPECT_THAT(stamped.times, are({0, 0.02, 0.04}));
  EXPECT_THAT(stamped.question, HasSubstr("is 't' in ms?"));
}

TEST(ReadTrace, WideTextIsDecodedOrRefusedByLine) {
  std::string utf32 = "\xFF\xFE\0\0"s;
  for (const char c : "t,x\n0,1\n0.5,3\n"s) utf32 += {c, '\0', '\0', '\0'};
  EXPECT_THAT(read(utf32).values, ElementsAre(1, 3));
  EXPECT_THAT(refusal(as_utf16("t,x\n0,1\n") + "\0\xD8x\0"s),
              HasSubstr("a.csv:3: the UTF-16 text is broken"));
}

TEST(ReadTrace, RunsSideBySideEachTakeTheTimeOnTheirLeft) {
  const std::string table = "coarse,,,fine,\nt,x,,t,x\n0,1,,0,5\n2,3,,1,6\n,,,2,8\n";
  EXPECT_THAT(read(table, "2").times, ElementsAre(0, 2));
  EXPECT_THAT(read(table, "5").times, ElementsAre(0, 1, 2));
  EXPECT_THAT(read(table, "5").values, ElementsAre(5, 6, 8));
  EXPECT_THAT(refusal(table, "x"),
              AllOf(HasSubstr("2 columns are called 'x'"), HasSubstr("2 'x', 3, 4 't', 5 'x'")));
  EXPECT_THAT(read("t,1,8\n0,1,2\n1,3,5\n2,4,9\n", "8").values, ElementsAre(2, 5, 9));
}

TEST(ReadTrace, FromAndToAreInSecondsAndIncludeTheirEnds) {
  const std::string table = "t (ms),x\n0,broken\n100,1\n200,5\n300,3\n400,4\n500,2\n";
  EXPECT_THAT(read(table, "x", {.from = 0.1, .to = 0.3}).values, ElementsAre(1, 5, 3));
  EXPECT_THAT(refusal(table, "x", {.from = 100}), HasSubstr("no numbers between --from and --to"));
}

TEST(ReadTrace, RowsCanBeGivenAnInterval) {
  EXPECT_THAT(refusal("x\n1.5\n3\n2\n"), HasSubstr("--dt"));
  EXPECT_THAT(read("x\n1.5\n3\n2\n", "", {.row_interval = 0.25}).times, ElementsAre(0, 0.25, 0.5));
  const std::string frames = "frame,x\n0,1\n1,5\n2,3\n";
  EXPECT_THAT(refusal(frames), HasSubstr("counts the rows"));
  EXPECT_THAT(read(frames, "", {.row_interval = 2}).values, ElementsAre(1, 5, 3));
}

TEST(ReadTrace, RoundedTimesReturnToTheirFrames) {
  const auto table = [](const auto& time_of) {
    std::string text = "t,x\n";
    for (int frame = 0; frame < 200; ++frame)
      text += time_of(frame) + fmt::format(",{}\n", frame % 7);
    return text;
  };
  for (const int decimals : {2, 3, 6}) {
    const Signal signal =
        read(table([&](int n) { return fmt::format("{:.{}f}", n / 60.0, decimals); }));
    EXPECT_DOUBLE_EQ(signal.interval, 1.0 / 60) << decimals;
    EXPECT_DOUBLE_EQ(signal.times[101], 101.0 / 60) << decimals;
  }
  float sum = 0;
  EXPECT_DOUBLE_EQ(
      read(table([&](int) { return fmt::format("{:.9g}", sum += 1.0F / 60); })).interval, 1.0 / 60);

  const Signal gap =
      read(table([](int n) { return fmt::format("{:.2f}", (n < 90 ? n : n + 1) / 100.0); }));
  EXPECT_DOUBLE_EQ(gap.interval, 0.01);
  EXPECT_DOUBLE_EQ(gap.times[90], 0.91);

  const Signal uneven =
      read(table([](int n) { return fmt::format("{:.4f}", n / 60.0 + n % 3 * 0.001); }));
  EXPECT_EQ(uneven.interval, 0);
  EXPECT_EQ(uneven.times[1], 0.0177);
}

TEST(ReadTrace, RoundingIsHalfTheLastPrintedDigit) {
  EXPECT_THAT(read("t,x (mm)\n0,12.50\n1,0.25\n2,3\n").rounding, are({5e-6, 5e-6, 5e-6}));
  EXPECT_THAT(read("t,x\n0,1.25e2\n1,1.25e-2\n2,0.5\n").rounding, are({0.5, 5e-5, 5e-4}));
}

TEST(ReadTrace, NanAndInfinityAreKeptOnRecord) {
  const Signal signal = read("t,x\n0,1\n1,3\n2,-inf\n3,NaN\n4,-nan(ind)\n5,1.#INF\n6,1e999\n");
  EXPECT_THAT(signal.values, ElementsAre(1, 3));
  EXPECT_THAT(signal.not_finite_lines, ElementsAre(4, 5, 6, 7, 8));
}

TEST(ReadTrace, SoIsATimeThatIsNotANumber) {
  const std::string table = "t,x\n0,1\n1,3\n2,2\ninf,5\nnan,nan\n";
  EXPECT_THAT(read(table).not_finite_lines, ElementsAre(5, 6));
  EXPECT_THAT(read(table, "x", {.to = 2}).not_finite_lines, ElementsAre());
  const std::string padded = "t,x,t,x\n0,1,0,5\n2,3,1,6\nnan,nan,2,8\n";
  EXPECT_THAT(read(padded, "2").not_finite_lines, ElementsAre());
}

TEST(ReadTrace, TheEndsOfADoublesRangeGiveNoInfinity) {
  EXPECT_THAT(read("t,x (km)\n0,1e308\n1,2\n2,3\n").not_finite_lines, ElementsAre(2));
  EXPECT_THAT(read("t,x\n0,1\n1e-300,3\n1e99,2\n").times, ElementsAre(0, 1e-300, 1e99));
  EXPECT_THAT(refusal("t,x\n0,1\n1e308,2\n"), HasSubstr("a.csv:3: the time 1e+308 s is beyond"));
}

TEST(ReadTrace, WhatIsAmbiguousOrBrokenIsRefusedWithItsCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "a.csv: the file is empty"},
      {"t,x\n", "a.csv: no rows of numbers"},
      {"\x01\x02\x03\x04\0\x05"s, "not text"},
      {"PK\x03\x04", "export the table as CSV"},
      {"t,x,y\n0,1,2\n1,3,1\n2,0,0\n",
       "several columns move (2 'x', 3 'y'); choose one with --column\nIts columns are: 1 't', 2 "
       "'x', 3 'y'"},
      {"t,time,x\n0,5,1\n1,6,0\n2,8,3\n", "several columns may be the time (1 't', 2 'time')"},
      {"a,b\n3,1\n1,2\n2,7\n", "no column is named as time"},
      {"t,x\n0,1\n1,oops\n2,3\n3,1\n", "a.csv:3: 'oops' in column 'x' is not a number"},
      {"t,x\nabout 0,1\n1,2\n2,3\n3,1\n", "a.csv:2: 'about 0' in column 't'"},
      {"t,x\n0,1\n#REF!,2\n2,3\n3,1\n", "a.csv:3: '#REF!'"},
      {"t,x\n0 s,1\n1 m,4\n2 s,3\n", "a.csv:3: '1 m' in column 't'"},
      {"t,x\n0,1\n1,4 mm\n2,3\n3,1\n", "a.csv:3: '4 mm' in column 'x'"},
      {"t,x\n0,(1.5)\n1,(2.5)\n2,(0.5)\n3,1\n4,2\n5,3\n6,1\n", "a.csv:2: '(1.5)' in column 'x'"},
      {"t,p\n0,(0, 1, 0)\n1,(0, 2)\n2,(0, 5, 0)\n3,(0, 3, 0)\n", "a.csv:3: ' 0 2' in column 'p.y'"},
      {"t,x\n0,1\n20000000,4\n40000000,3\n", "a.csv: is 't' in seconds?"},
      {"t,x\n0,0,1,5\n0,5,2,5\n1,0,3,5\n", "a.csv:1: the header has 2 names and the rows have 4"},
      {"t,x\n0,1\n1,2,5\n2,3\n3,1\n", "a.csv:3: the row has 3 cells"},
      {"t x v\n0 1 2\n1 2\n2 3 4\n3 1 1\n", "a.csv:3: the row has 2 cells"},
      {"t,x\n0,1\n1,2\n0,3\n1,1\n", "a.csv:4: time goes back from 1 s to 0 s"},
      {"t,x\n0,1\n0,5\n1,2\n1,6\n2,1\n2,5\n3,2\n3,6\n", "a.csv:3: 4 rows repeat a time"},
      {"t (frames),x\n0,1\n1,5\n2,3\n", "the unit of 't (frames)'"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal(text), HasSubstr(message)) << text;
  EXPECT_THAT(refusal("t,x\n0,1\n1,5\n", "z"),
              HasSubstr("no column is called 'z'\nIts columns are"));
  EXPECT_THAT(refusal("t,x\n0,1\n1,5\n", "t"), HasSubstr("'t' is the time"));
}

}  // namespace
}  // namespace validation
