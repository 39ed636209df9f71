// hooke sweep and hooke merge, as a user runs them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <complex>

#include "commands/sweep/journal.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kUndamped = R"(
[solver]
duration = 1
[[body]]
name = "bob"
mass = 1
position = [0.1, 0, 0]
[[spring]]
name = "mount"
body_a = "world"
body_b = "bob"
stiffness = 100
)";

constexpr const char* kGrid =
    "examples/spring.toml --vary solver.substeps=1,8,64 --vary spring.mount.stiffness=100,400";

class SweepTest : public ProgramTest {
 protected:
  [[nodiscard]] Outcome sweep_grid(const std::string& more = "") const {
    return hooke(fmt::format("sweep {} {}", kGrid, more));
  }

  void run_shards(int count, const std::string& more) const {
    for (int number = 1; number <= count; ++number)
      ASSERT_EQ(sweep_grid(fmt::format("--shard {}/{} {}", number, count, more)).status, 0);
  }

  [[nodiscard]] std::vector<std::string> column(const std::string& name) const {
    return csv_column(read("hooke-sweep/sweep.csv"), name);
  }

  /// With status 2, and with no results written.
  void expect_refusal(const Outcome& outcome, const std::string& cause) const {
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_FALSE(exists(path("hooke-sweep/sweep.csv"))) << cause;
  }

  /// A solver that adds a line to `runs` whenever it is started, and then runs `then`.
  [[nodiscard]] std::string program(const std::string& then) const {
    write("solver.sh", "cat >/dev/null\necho >>runs\n" + then + "\n");
    return "--solver 'exec:sh solver.sh'";
  }
};

TEST_F(SweepTest, ErrorAndEnergyAreThoseOfBackwardEuler) {
  write("free.toml", kUndamped);
  ASSERT_EQ(hooke("sweep free.toml --vary solver.substeps=1,8").status, 0);
  EXPECT_THAT(column("against"), Each("exact"));
  for (const int substeps : {1, 8}) {
    // Each substep divides x + i v/ω by 1 + i ω h, and the energy is ½ k times its square.
    std::complex<double> state = 0.1;
    double largest = 0;
    double last = 0;
    for (int frame = 1; frame <= 60; ++frame) {
      state /= std::pow(std::complex(1.0, 10.0 / 60 / substeps), substeps);
      last = std::abs(state.real() - 0.1 * std::cos(10.0 * frame / 60));
      largest = std::max(largest, last);
    }
    const double lost = 0.5 - 50 * std::norm(state);
    const auto figure = [&](const char* name) { return std::stod(column(name).at(substeps / 8)); };
    constexpr double kTenDigits = 1e-10;  // of figures below 1
    EXPECT_NEAR(figure("error"), largest, kTenDigits);
    EXPECT_NEAR(figure("final_error"), last, kTenDigits);
    EXPECT_NEAR(figure("energy_drift"), lost, kTenDigits);
    EXPECT_NEAR(figure("energy_change"), -lost, kTenDigits);
  }
}

TEST_F(SweepTest, EachPhysicsHasItsOwnExactSolution) {
  write("free.toml", kUndamped);
  ASSERT_EQ(hooke("sweep free.toml --vary spring.mount.stiffness=100,400 --vary solver=exact,fixed")
                .status,
            0);
  EXPECT_THAT(column("error"), ElementsAre("0", Not("0"), "0", Not("0")));
}

TEST_F(SweepTest, APointIsTheRunThatSimulateMakes) {
  ASSERT_EQ(hooke("sweep examples/spring.toml --vary solver=fixed,float --vary "
                  "method=xpbd,explicit --substeps 3")
                .status,
            0);
  const std::vector<std::string> hashes = column("state_hash");
  ASSERT_EQ(hashes.size(), 4);
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    EXPECT_EQ(hashes[i] + "\n",
              hooke(fmt::format("simulate examples/spring.toml --hash --substeps 3 --solver {} "
                                "--method {}",
                                column("solver")[i], column("solver.method")[i]))
                  .out);
  }
}

TEST_F(SweepTest, WithNoExactSolutionItSaysSoAndUsesAFinerRun) {
  write("drop.toml", R"(
[solver]
duration = 0.5
gravity = [0, -10, 0]
[[body]]
name = "ball"
mass = 1
position = [0, 5, 0]
[[row]]
body_a = "world"
body_b = "ball"
linear = [0, 1, 0]
min_force = 0
)" + kIdleContact);
  ASSERT_EQ(hooke("sweep drop.toml --vary solver.substeps=1 --vary solver=fixed,exact").status, 0);
  EXPECT_THAT(column("status"), ElementsAre("ok", "unsupported"));
  EXPECT_THAT(column("against"), ElementsAre("finer", ""));
  EXPECT_THAT(read("hooke-sweep/sweep.csv"), HasSubstr("no exact solution"));
  // It never lands, and a fall by symplectic Euler is ahead by g t h / 2.
  EXPECT_NEAR(std::stod(column("error")[0]), 10 * 0.5 * (1.0 / 60 - 1.0 / 480) / 2, 1e-10);
}

TEST_F(SweepTest, APointThatStopsIsARowAndTheRestGoOn) {
  const std::string sweep =
      "sweep examples/spring.toml --method explicit --vary spring.mount.stiffness=";
  const Outcome outcome = hooke(sweep + "1e9,1e30,100");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("3 points: 1 ok, 1 overflow, 1 unsupported"));
  EXPECT_THAT(column("status"), ElementsAre("overflow", "unsupported", "ok"));
  EXPECT_THAT(column("error"), ElementsAre("", "", Not("")));
  EXPECT_THAT(read("hooke-sweep/sweep.csv"), Not(HasSubstr("spring.toml")));
  EXPECT_THAT(read("hooke-sweep/report.html"),
              HasSubstr("<strong>WARN</strong><div><h2>3 points: 1 ok, 1 overflow, 1 unsupported"));
  EXPECT_THAT(read("hooke-sweep/summary.md"), HasSubstr("## Hooke: WARN"));
  EXPECT_EQ(hooke(sweep + "1e9,1e30,100 --strict").status, 1);
  EXPECT_THAT(read("hooke-sweep/summary.md"), HasSubstr("## Hooke: FAIL"));
  EXPECT_EQ(hooke(sweep + "1e9 --out none").status, 3);
}

TEST_F(SweepTest, AMissedExpectationFailsOnlyAStrictSweep) {
  const std::string sweep = "sweep examples/spring.toml --vary solver.substeps=";
  EXPECT_EQ(hooke(sweep + "1,64").status, 0);
  EXPECT_THAT(column("expect_1_held"), ElementsAre("false", "true"));
  EXPECT_EQ(check("sweep/spring/missed", "hooke-sweep/results.json").measured, "1");
  EXPECT_THAT(read("hooke-sweep/summary.md"), HasSubstr("## Hooke: WARN"));
  EXPECT_EQ(hooke(sweep + "1,64 --strict").status, 1);
  EXPECT_EQ(hooke(sweep + "64,128 --strict --out fine").status, 0);
  EXPECT_THAT(read("fine/summary.md"), HasSubstr("## Hooke: PASS"));
}

TEST_F(SweepTest, FractionsStayExactBesideTheirDecimals) {
  ASSERT_EQ(hooke("sweep examples/spring.toml --vary body.bob.position.x=-1/3,0.5").status, 0);
  EXPECT_THAT(column("body.bob.position.x"), ElementsAre("-1/3", "0.5"));
  EXPECT_THAT(column("body.bob.position.x.decimal"), ElementsAre("-0.33333333333333333", "0.5"));
}

TEST_F(SweepTest, ItWritesPlotsAndKeepsTimesApart) {
  ASSERT_EQ(sweep_grid().status, 0);
  EXPECT_THAT(read("hooke-sweep/results.json"), HasSubstr("mount.stiffness 400"));
  EXPECT_THAT(read("hooke-sweep/report.html"), HasSubstr("<svg"));
  EXPECT_THAT(read("hooke-sweep/sweep.csv"), Not(HasSubstr("seconds")));
  const std::vector<std::string> times = csv_column(read("hooke-sweep/times.csv"), "cpu_seconds");
  EXPECT_EQ(times.size(), 6);
}

TEST_F(SweepTest, MistakesAreRefusedBeforeAnythingRuns) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"", "--vary is required"},
      {"--vary solver.substeps", "KEY=VALUES"},
      {"--vary spring.mount.stifness=1", "did you mean 'stiffness'?"},
      {"--vary solver=fixed,duble", "did you mean 'double'?"},
      {"--vary method=xpbd,explict", "did you mean 'explicit'?"},
      {"--vary solver.substeps=1,8,0", "solver.substeps=0"},
      {"--vary solver.substeps=1,2.5", "a whole number"},
      {"--vary solver.duration=2,3 --vary expect.1.time=1,3", "duration=2, expect.1.time=3"},
      {"--vary expect.1.column=bob.x,bob.q", "bob.q"},
      {"--vary 'solver.gravity=[0,1'", "not valid TOML"},
      {"--vary spring.1.stiffness=1 --vary spring.1.frequency=1", "not both"},
      {"--vary solver.substeps=1,2 --substeps 4", "already given"},
      {"--vary solver=float --solver double", "given twice"},
      {"--vary solver.substeps=1..1000 --vary body.bob.mass=1..1000", "the limit"},
      {"--vary solver=fixed --shard 0/4", "shards count from 1"},
      {"--vary solver=fixed --shard 5/4", "1/4 to 4/4"},
      {"--vary solver=fixed --shard 1/0", "from 1 to"},
      {"--vary solver=fixed --shard /4", "write I/N"}};
  for (const auto& [arguments, cause] : mistakes) {
    expect_refusal(hooke(std::string("sweep examples/spring.toml ") + arguments), cause);
    EXPECT_FALSE(exists(path("hooke-sweep"))) << arguments;
  }
}

TEST_F(SweepTest, ThreadsAndShardsChangeNoByte) {
  ASSERT_EQ(sweep_grid("--jobs 1 --out one").status, 0);
  ASSERT_EQ(sweep_grid("--jobs 5 --out five").status, 0);
  EXPECT_EQ(read("five/sweep.csv"), read("one/sweep.csv"));
  for (const int count : {2, 7}) {  // seven leave one shard with no point
    run_shards(count, fmt::format("--out of{}", count));
    ASSERT_EQ(hooke(fmt::format("merge of{0} --out of{0}", count)).status, 0);
    EXPECT_EQ(read(fmt::format("of{}/sweep.csv", count)), read("one/sweep.csv"));
  }
}

TEST_F(SweepTest, AKilledSweepResumesWithoutRedoingAPoint) {
  write("free.toml", kUndamped);
  ASSERT_EQ(hooke("simulate free.toml --out run.csv").status, 0);
  // At its third run it kills the sweep, whose process number the shell left in `pid`.
  const std::string sweep =
      "sweep free.toml --vary solver.substeps=1..4 --jobs 1 " +
      program("if [ $(wc -l <runs) = 3 ]; then kill -9 $(cat pid); fi\ncat run.csv");
  write("start.sh", "echo $$ >pid\nexec \"$HOOKE_PROGRAM\" " + sweep);
  EXPECT_NE(shell("sh start.sh").status, 0);
  EXPECT_FALSE(exists(path("hooke-sweep/sweep.csv")));

  const Outcome resumed = hooke(sweep);
  EXPECT_EQ(resumed.status, 0);
  EXPECT_THAT(resumed.err, HasSubstr("2 of 4 points are done"));
  EXPECT_EQ(read("runs").size(), 5);
  ASSERT_EQ(hooke(sweep + " --out whole").status, 0);
  EXPECT_EQ(read("hooke-sweep/sweep.csv"), read("whole/sweep.csv"));
}

TEST_F(SweepTest, AProgramThatFailedIsTriedAgain) {
  write("free.toml", kUndamped);
  ASSERT_EQ(hooke("simulate free.toml --out run.csv").status, 0);
  const std::string sweep = "sweep free.toml --vary solver.substeps=1,2 --jobs 1 " +
                            program("[ $(wc -l <runs) != 1 ] && cat run.csv");
  EXPECT_EQ(hooke(sweep).status, 0);
  EXPECT_THAT(column("status"), ElementsAre("failed", "ok"));
  EXPECT_EQ(hooke(sweep).status, 0);
  EXPECT_THAT(column("status"), ElementsAre("ok", "ok"));
  EXPECT_EQ(read("runs").size(), 3);
}

TEST_F(SweepTest, AJournalCutAnywhereResumesToTheSameFigures) {
  ASSERT_EQ(sweep_grid().status, 0);
  const std::string figures = read("hooke-sweep/sweep.csv");
  const std::string journal = read("hooke-sweep/journal.jsonl");
  const std::size_t heading = journal.find('\n');
  for (const std::size_t kept : {std::size_t{0}, heading / 2, heading, heading + 1, heading + 40,
                                 journal.size() - 20, journal.size() - 1}) {
    write("hooke-sweep/journal.jsonl", journal.substr(0, kept));
    remove(path("hooke-sweep/sweep.csv"));
    EXPECT_EQ(sweep_grid().status, 0) << kept;
    EXPECT_EQ(read("hooke-sweep/sweep.csv"), figures) << kept;
    EXPECT_EQ(split(read("hooke-sweep/journal.jsonl"), '\n').size(), 7) << kept;
  }
}

TEST_F(SweepTest, AChangedFigureIsNotBelieved) {
  ASSERT_EQ(sweep_grid().status, 0);
  const std::string figures = read("hooke-sweep/sweep.csv");
  ASSERT_EQ(shell(R"(sed -i '3s/"error":"/&9/' hooke-sweep/journal.jsonl)").status, 0);
  EXPECT_THAT(sweep_grid().err, HasSubstr("5 of 6 points are done"));
  EXPECT_EQ(read("hooke-sweep/sweep.csv"), figures);
}

TEST_F(SweepTest, ItResumesNoOtherSweep) {
  write("free.toml", kUndamped);
  const std::string sweep = "sweep free.toml --vary solver.substeps=1,2 --shard 1/2";
  ASSERT_EQ(hooke(sweep).status, 0);
  const std::string journal = read("hooke-sweep/journal-1-of-2.jsonl");
  expect_refusal(hooke("sweep free.toml --vary solver.substeps=1,3"), "another grid");
  expect_refusal(hooke(sweep + " --solver double"), "another grid");
  expect_refusal(hooke("sweep free.toml --vary solver.substeps=1,2"), "another number of shards");
  write("free.toml", kUndamped + std::string("damping = 1\n"));
  expect_refusal(hooke(sweep), "another scene");
  write("free.toml", kUndamped + std::string("# a comment\n"));
  EXPECT_THAT(hooke(sweep).err, HasSubstr("1 of 1 point is done"));
  EXPECT_EQ(read("hooke-sweep/journal-1-of-2.jsonl"), journal);
}

TEST_F(SweepTest, AnotherBuildsJournalIsNeitherResumedNorMerged) {
  run_shards(2, "");
  const std::string file = "hooke-sweep/journal-2-of-2.jsonl";
  Journal journal = read_journal(path(file), JournalPart::all).value();
  journal.sweep.build = "hooke 0.0.1";
  write(file, heading_line(journal.sweep, journal.shard));
  expect_refusal(sweep_grid("--shard 2/2"), "another build, hooke 0.0.1");
  expect_refusal(hooke("merge hooke-sweep"), "another build, hooke 0.0.1");
}

TEST_F(SweepTest, TwoProcessesCannotWriteOneJournal) {
  ASSERT_EQ(sweep_grid("--shard 1/2").status, 0);
  expect_refusal(
      shell(fmt::format(
          "flock hooke-sweep/journal-1-of-2.jsonl \"$HOOKE_PROGRAM\" sweep {} --shard 1/2", kGrid)),
      "another hooke sweep is writing");
}

TEST_F(SweepTest, MergeRefusesAllButOneOfEachShard) {
  for (const char* number : {"1", "2", "3"})
    ASSERT_EQ(sweep_grid(fmt::format("--shard {0}/3 --out s{0}", number)).status, 0);
  ASSERT_EQ(sweep_grid("--shard 3/3 --solver double --out double").status, 0);
  ASSERT_EQ(sweep_grid("--shard 3/4 --out quarter").status, 0);
  ASSERT_EQ(shell("cp -r s3 copy && head -c -9 s3/*.jsonl >cut.jsonl && mkdir empty").status, 0);

  expect_refusal(hooke("merge s1 s3"), "1 of the 3 shards is missing: 2");
  expect_refusal(hooke("merge s1 s2 s3 copy"), "shard 3/3 is a duplicate");
  expect_refusal(hooke("merge s1 s2 cut.jsonl"), "shard 3/3 is unfinished, with 1 of its 2");
  expect_refusal(hooke("merge s1 s2 double"), "foreign");
  expect_refusal(hooke("merge s1 s2 quarter"), "4 shards in place of 3");
  expect_refusal(hooke("merge s1 s2 empty"), "holds no journal");
  expect_refusal(hooke("merge s1 s2 nowhere"), "cannot be read");
  expect_refusal(hooke("merge examples/spring.toml"), "not a sweep's journal");
  expect_refusal(hooke("merge s1 s2 s3 --out double"), "another grid");
  EXPECT_FALSE(exists(path("hooke-sweep")));
  EXPECT_EQ(hooke("merge s3 s1/journal-1-of-3.jsonl s2").status, 0);
}

TEST_F(SweepTest, TheSlurmScriptOfTheManualMakesAWholeSweep) {
  EXPECT_THAT(read("examples/../docs/reference/sweep.md"),
              HasSubstr(read("examples/sweep.slurm.sh")));
  ASSERT_EQ(shell("for task in 1 2 3 4; do HOOKE=\"$HOOKE_PROGRAM\" SLURM_ARRAY_TASK_ID=$task "
                  "SLURM_CPUS_PER_TASK=2 examples/sweep.slurm.sh || exit; done")
                .status,
            0);
  ASSERT_EQ(hooke("merge hooke-sweep").status, 0);
  EXPECT_EQ(column("status").size(), 110);
}

}  // namespace
}  // namespace validation
