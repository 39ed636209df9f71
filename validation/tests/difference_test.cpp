#include <fmt/format.h>
#include <gmock/gmock.h>

#include "hooke/revision.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string kRun = "t,bob.x,bob.vx\n0,1.5,0\n0.25,1.25000000000000000005,-2\n0.5,1,-3\n";

class Difference : public ProgramTest {
 protected:
  [[nodiscard]] Outcome against(const std::string& other, const std::string& run = kRun) const {
    write("a.csv", run);
    write("b.csv", other);
    return hooke("diff a.csv b.csv");
  }
};

std::string in_utf16(const std::string& ascii) {
  std::string text = "\xFF\xFE";
  for (const char letter : ascii) text += {letter, '\0'};
  return text;
}

TEST_F(Difference, NamesTheFirstFrameBodyAndQuantityDownToTheLastDigit) {
  const Outcome outcome = against("t,bob.x,bob.vx\n0,1.5,0\n0.25,1.25,-2\n0.5,7,7\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out,
            "differs: frame 1 (t = 0.25 s): 'bob': x\n"
            "  a.csv:3: 1.25000000000000000005\n"
            "  b.csv:3: 1.25\n"
            "  5e-20 apart; this frame differs in 1 of 3 columns\n");
}

TEST_F(Difference, OtherLengthsColumnsAndTimesAreDifferences) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {kRun + "0.75,0,0\n", "frame 3 (t = 0.75 s): a.csv has ended, and b.csv goes on"},
      {"t,bob.x,bob.vx\n0,1.5,0\n", "frame 1 (t = 0.25 s): b.csv has ended"},
      {"t,bob.vx\n0,0\n0.25,-2\n0.5,-3\n", "only a.csv has the column 'bob.x'\notherwise the same"},
      {"bob.x,bob.vx,t\n1.5,0,0\n9,9,0.2\n", "frame 1 (t = 0.25 s): the time"},
      {"t,bob.x,bob.vx\n0,1.5,nan\n", "frame 0 (t = 0 s): 'bob': vx"}};
  for (const auto& [other, words] : cases) {
    const Outcome outcome = against(other);
    EXPECT_EQ(outcome.status, 1) << other;
    EXPECT_THAT(outcome.out, HasSubstr(words));
  }
}

TEST_F(Difference, TheSameValuesSavedAnotherWayAreTheSame) {
  const std::string x = "1.25000000000000000005";
  for (const std::string& other : std::vector<std::string>{
           kRun, in_utf16(kRun),
           "\xEF\xBB\xBFt,bob.x,bob.vx\r\n0,1.5,0\r\n0.25," + x + ",-2\r\n0.5,1,-3",
           "t;bob.x;bob.vx;\r0;1,5;0;\r0,25;1,25000000000000000005;-2;\r;;;\r0,5;1;-3;\r",
           "My run\n\n# of t\n\"t\"\tbob.vx\tbob.x\n0.0\t-0\t15E-1\n.25\t-2\t" + x +
               "\n0.5\t-3\t+1\n",
           ",t,bob.x,bob.vx\n0,0,1.5,0\n1,0.25," + x + ",-2\n2,0.5,1,\u22123\n"}) {
    const Outcome outcome = against(other);
    EXPECT_EQ(outcome.status, 0) << other;
    EXPECT_EQ(outcome.out, "same: every value, in 3 frames of 3 columns\n") << outcome.err;
  }
}

TEST_F(Difference, ReadsLinesAcrossItsBlocks) {
  std::string run = "t,bob.x\n";
  std::string windows = "t,bob.x\r\n";
  for (int frame = 0; frame < 100'000; ++frame) {
    run += fmt::format("{},1\n", frame);
    windows += fmt::format("{},{}\r\n", frame, frame == 99'999 ? 2 : 1);
  }
  for (const std::string& other : {windows, in_utf16(windows)}) {
    EXPECT_THAT(against(other, run).out,
                AllOf(HasSubstr("frame 99999 "), HasSubstr("b.csv:100001: 2")));
  }
}

TEST_F(Difference, RefusesWhatItCannotCompareByPlaceAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "b.csv: the file is empty"},
      {"t,bob.x,bob.vx\n", "b.csv: it has a header, but no frame"},
      {"0,1.5,0\n", "b.csv: it has no header"},
      {"t,bob.x,bob.x\n0,1,1\n", "b.csv:1: two columns are named 'bob.x'"},
      {"t,bob.x,bob.vx\n0,1.5\n", "b.csv:2: 2 cells under a header of 3"},
      {"t,bob.x,bob.vx\n0,1.5 m,0\n",
       "b.csv:2: '1.5 m' in the column 'bob.x' is not a plain number"},
      {"t,bob.x,bob.vx\n#DIV/0!,1.5,0\n", "b.csv:2: '#DIV/0!' in the column 't'"},
      {"t,bob.x,bob.vx\n0,,0\n", "b.csv:2: '' in the column 'bob.x'"}};
  for (const auto& [other, words] : cases) {
    const Outcome outcome = against(other);
    EXPECT_EQ(outcome.status, 2) << other;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
  EXPECT_THAT(hooke("diff a.csv a.csv --slack 5%").err, HasSubstr("--slack and --filter are for"));
}

class WithinTolerance : public Difference {
 protected:
  /// The last line, whose word must go with the exit status.
  [[nodiscard]] std::string verdict(const std::string& other, const std::string& flags,
                                    const std::string& run = kSwing) const {
    write("a.csv", run);
    write("b.csv", other);
    const Outcome outcome = hooke("diff a.csv b.csv --tolerance " + flags);
    std::string last = outcome.out.substr(outcome.out.rfind('\n', outcome.out.size() - 2) + 1);
    EXPECT_EQ(outcome.status, last.starts_with("PASS") ? 0 : 1) << outcome.out << outcome.err;
    return last;
  }

  // It moves by 1 m about its mean, far from the origin.
  inline static const std::string kSwing = "t,bob.x,bob.y\n0,1001,0\n0.25,1000,0\n0.5,999,0\n";
};

TEST_F(WithinTolerance, IsAbsolutePlusAShareOfTheMotion) {
  const std::string other = "t,bob.x,bob.y\n0,1001,0\n0.25,1000,0.1\n0.5,999,0\n";
  for (const char* flags : {"0.1", "10%", "5% --tolerance 0.05", "0 --filter '*.x'"})
    EXPECT_THAT(verdict(other, flags), testing::StartsWith("PASS")) << flags;
  for (const char* flags : {"0.0999", "9.9%", "5% --tolerance 0.049"})
    EXPECT_EQ(verdict(other, flags),
              "FAIL: beyond the tolerance, in 1 of 2 columns over 3 frames\n");
  EXPECT_THAT(hooke("diff a.csv b.csv --tolerance 1%").out,
              HasSubstr("'bob': y is 0.1 apart in frame 1 (t = 0.25 s), where 0.01 is allowed"));
}

TEST_F(WithinTolerance, NoToleranceExcusesWhatIsMissingOrNoNumber) {
  const std::string nan = "t,bob.x,bob.y\n0,1001,0\n0.25,1000,0\n0.5,nan,0\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {nan, "is not a finite number in frame 2"},
      {"t,bob.x,bob.y\n0,1001,-inf\n", "is not a finite number in frame 0"},
      {"t,bob.x\n0,1001\n0.25,1000\n0.5,999\n", "has the column 'bob.y'"},
      {kSwing + "0.75,1000,0\n", "ends after 3 frames"},
      {"t,bob.x,bob.y\n0,1001,0\n0.26,1000,0\n0.52,999,0\n", "at other times"}};
  for (const auto& [other, words] : cases) {
    EXPECT_THAT(verdict(other, "1e9"), AllOf(HasSubstr("FAIL"), HasSubstr(words)));
    EXPECT_THAT(verdict(kSwing, "1e9", other), AllOf(HasSubstr("FAIL"), HasSubstr(words)));
  }
  EXPECT_THAT(verdict(nan, "1e9", nan), HasSubstr("FAIL"));
  EXPECT_EQ(hooke("diff a.csv a.csv --tolerance 1 --filter none").status, 2);
}

TEST_F(WithinTolerance, ARunThatBlowsUpWidensNoBound) {
  const std::string wild = "t,bob.x,bob.y\n0,1001,0\n0.25,1000,0\n0.5,1e9,0\n";
  EXPECT_THAT(verdict(wild, "200%"), HasSubstr("FAIL"));
  EXPECT_THAT(verdict(kSwing, "200%", wild), HasSubstr("FAIL"));
}

TEST_F(WithinTolerance, RoundedTimesAndAQuaternionsSignAreNoDifference) {
  const std::string header = "t,b.qw,b.qx,b.qy,b.qz\n0,1,0,0,0\n";
  const std::string run = header + "0.0166666667,0.6,0.8,0,0\n";
  EXPECT_THAT(verdict(header + "0.017,-0.6,-0.8,0,0\n", "0", run), HasSubstr("PASS"));
  EXPECT_THAT(verdict(header + "0.017,0.6,-0.8,0,0\n", "1%", run), HasSubstr("FAIL"));
}

// The second run would take days, so the answer shows that it is not read to its end.
TEST_F(Difference, StopsAtTheFirstDifferenceOfAPipe) {
  const std::string scene = "\n[[body]]\nname = 'bob'\nmass = 1\n";
  write("short.toml", "solver = {duration = 1}" + scene);
  write("long.toml", "solver = {duration = 1e9}" + scene +
                         "[[kick]]\nbody = 'bob'\ntime = 0.5\nimpulse = [0, 1e-9, 0]\n");
  ASSERT_EQ(hooke("simulate short.toml --out a.csv").status, 0);
  const Outcome outcome = hooke("simulate long.toml | \"$HOOKE_PROGRAM\" diff a.csv /dev/stdin");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("frame 31 (t = 0.516667 s): 'bob': y"));
}

TEST_F(Difference, ResultsSayWhereTheirRunsPartAndOfWhichRevisionTheyAre) {
  // The kick, in frame 3, is too small for float, so only there do the two solvers part.
  write("two.toml",
        "solver = {dt = 0.125, duration = 2}\n[[body]]\nname = 'still'\nmass = 1\n"
        "[[body]]\nname = 'bob'\nmass = 1\nvelocity = [1, 0, 0]\n"
        "[[kick]]\nbody = 'bob'\ntime = 0.25\nimpulse = [1e-9, 0, 0]\n");
  ASSERT_EQ(hooke("validate two.toml --save-baseline base.json").status, 0);
  EXPECT_THAT(hooke("validate two.toml --solver float --baseline base.json --out float").out,
              HasSubstr("first seen in frame 4 (frame 2 is the same): body 'bob': position"));

  const std::string key = fmt::format("\"solver_revision\": {},", hooke::solver_revision());
  EXPECT_THAT(read("hooke-report/results.json"), HasSubstr(key));
  std::string old = read("base.json");
  write("old.json", old.erase(old.find(key), key.size()));
  const Outcome outcome = shell("cat old.json | \"$HOOKE_PROGRAM\" diff /dev/stdin hooke-report");
  EXPECT_EQ(outcome.status, 0);
  const auto says_so =
      HasSubstr("note: the baseline is of solver revision 1, and these results of");
  EXPECT_THAT(outcome.out, says_so);
  EXPECT_THAT(hooke("validate two.toml --baseline old.json").out, says_so);
  EXPECT_THAT(hooke("diff base.json hooke-report").out, testing::Not(HasSubstr("revision")));
}

// The journal was written by revision 1, which did not record it.
TEST_F(Difference, AnEarlierRevisionsJournalIsMergedAloneButNeitherMixedNorResumed) {
  const std::string sweep = "sweep examples/spring.toml --vary solver.substeps=1,2 ";
  ASSERT_EQ(shell("cp -r \"$HOOKE_SOURCE\"/validation/tests/revision-1-sweep old").status, 0);
  ASSERT_EQ(hooke("merge old --out merged").status, 0);
  EXPECT_THAT(read("merged/results.json"), HasSubstr("\"solver_revision\": 1,"));

  ASSERT_EQ(hooke(sweep + "--shard 2/2 --out new").status, 0);
  for (const std::string& command :
       {sweep + "--shard 2/2 --out old", std::string("merge old/journal-1-of-2.jsonl new")}) {
    const Outcome outcome = hooke(command);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("of solver revision [0-9]+ in place of"));
  }
}

}  // namespace
}  // namespace validation
