// Every command that writes, on a full disk, a closed pipe, an unwritable folder and Ctrl-C.

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <chrono>
#include <csignal>
#include <map>
#include <thread>

#include "formats/text_file.hpp"
#include "output_file.hpp"
#include "tests/child.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

using Names = std::vector<std::string>;
using Contents = std::map<std::string, std::string>;

std::string scene_of(const std::string& duration) {
  return "solver = {dt = 0.1, duration = " + duration +
         ", substeps = 2, gravity = [0, -1, 0]}\nbody = [{name = 'bob', mass = 1}]\n";
}

class Writing : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    fs::permissions(path(""), fs::perms::others_read | fs::perms::others_exec,
                    fs::perm_options::add);
    umask(022);
    write("s.toml", scene_of("1"));
    write("endless.toml", scene_of("1e8"));
    write("trace.csv", read("examples/spring.csv"));
    fs::create_directory(path("out"));
  }

  void TearDown() override {
    fs::permissions(path("out"), fs::perms::owner_all);
    ProgramTest::TearDown();
  }

  void plant(const Names& names) const {
    for (const std::string& name : names) write("out/" + name, "earlier " + name);
  }

  /// All that is in `out`, hidden or not. A journal is left out: it is meant to grow.
  [[nodiscard]] Contents contents() const {
    Contents found;
    for (const fs::directory_entry& entry : fs::directory_iterator(path("out")))
      found[entry.path().filename()] = entry.is_regular_file() ? read_file(entry) : "";
    found.erase("journal.jsonl");
    return found;
  }

  [[nodiscard]] Ending run(const std::string& arguments, const Hardship& hardship = {}) const {
    return Child(path(""), arguments, hardship).wait();
  }

  void await_temporary() const {
    const auto is_hidden = [](const fs::path& file) { return file.extension() == ".part"; };
    for (int tries = 0; std::none_of(fs::directory_iterator(path("out")), {}, is_hidden); ++tries) {
      ASSERT_LT(tries, 60'000) << "no temporary file appeared";
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  void expect_interruption(const std::string& arguments, int signal, const char* name) const {
    const Contents before = contents();
    Child child(path(""), arguments);
    await_temporary();
    child.send(signal);
    const Ending ending = child.wait();
    EXPECT_EQ(ending.signal, signal);
    EXPECT_THAT(ending.err, HasSubstr(std::string("hooke: interrupted by ") + name));
    EXPECT_EQ(contents(), before);
  }
};

struct Writer {
  const char* name;
  std::string arguments;
  Names files;            ///< in `out`, in the order of their writing
  std::string prelude{};  ///< a command that makes its input
  bool prints = true;
};

void PrintTo(const Writer& writer, std::ostream* out) { *out << writer.name; }

Names report_and(const Names& others = {}) {
  Names names{"results.json", "report.html", "junit.xml", "summary.md"};
  names.insert(names.end(), others.begin(), others.end());
  return names;
}

const std::string kSweep = "sweep s.toml --vary solver.substeps=1,2 --out ";
const Writer kValidate{"validate", "validate s.toml --out out", report_and()};
const Writer kAudit{"audit", "audit trace.csv --to 0.7 --out out", report_and()};
const Writer kCompare{"compare", "compare s.toml --solver fixed --out out",
                      report_and({"compare.csv"})};
const Writer kSweeper{"sweep", kSweep + "out", report_and({"times.csv", "sweep.csv"})};
const Writer kMerge{"merge", "merge shard --out out", kSweeper.files, kSweep + "shard"};
const Writer kHistory{"history",
                      "history a a --out out/history.html",
                      {"history.html"},
                      "validate s.toml --out a",
                      false};
const Writer kSimulate{"simulate", "simulate s.toml --out out/s.csv", {"s.csv"}, "", false};
const Writer kAnimate{"vtk",
                      "simulate s.toml --vtk out --out out/s.csv",
                      {"frame-000000.vtu", "animation.pvd", "s.csv"},
                      "",
                      false};
const Writer kSave{
    "snapshot", "simulate s.toml --out /dev/null --save out/s.snapshot", {"s.snapshot"}, "", false};

class EachWriter : public Writing, public testing::WithParamInterface<Writer> {
 protected:
  void SetUp() override {
    Writing::SetUp();
    plant(GetParam().files);
    if (GetParam().prelude.empty()) return;
    ASSERT_EQ(run(GetParam().prelude).status, 0);
  }

  void expect_refusal(const Hardship& hardship, const std::string& cause) const {
    const Contents before = contents();
    const Ending ending = run(GetParam().arguments, hardship);
    EXPECT_EQ(ending.status, 2);
    EXPECT_THAT(ending.err, ContainsRegex("hooke: out[^:]*: cannot be written( to)?: " + cause));
    EXPECT_EQ(contents(), before);
  }

  [[nodiscard]] fs::path vacate_last() const {
    fs::path last = path("out/" + GetParam().files.back());
    fs::remove(last);
    return last;
  }
};

TEST_P(EachWriter, LeavesEarlierFilesAtALimitOnFileSize) {
  expect_refusal({.file_bytes = 300}, "File too large");
}

TEST_P(EachWriter, LeavesEarlierFilesIfTheDiskFillsAtTheLast) {
  fs::create_symlink("/dev/full", vacate_last());
  expect_refusal({}, "No space left on device");
}

TEST_P(EachWriter, LeavesEarlierFilesInAnUnwritableFolder) {
  fs::permissions(path("out"), fs::perms{0555});
  expect_refusal({.unprivileged = true}, "Permission denied");
}

TEST_P(EachWriter, ReplacesEveryFileThoughItsOutputIsClosed) {
  const Ending ending = run(GetParam().arguments, {.closed_output = true});
  EXPECT_EQ(ending.status, GetParam().prints ? 2 : 0);
  if (GetParam().prints) {
    EXPECT_THAT(ending.err, HasSubstr("standard output cannot be written: Broken pipe"));
  }
  for (const auto& [name, text] : contents()) {
    EXPECT_FALSE(name.starts_with('.') || text.empty() || text.starts_with("earlier")) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(, EachWriter,
                         testing::Values(kValidate, kAudit, kCompare, kSweeper, kMerge, kHistory,
                                         kSimulate, kAnimate, kSave),
                         testing::PrintToStringParamName());

using EachReporter = EachWriter;

// Opening a named pipe that has no reader holds the command still, with its other files written.
TEST_P(EachReporter, LeavesEarlierFilesWhenInterruptedInTheMiddleOfWriting) {
  ASSERT_EQ(mkfifo(vacate_last().c_str(), 0600), 0);
  expect_interruption(GetParam().arguments, SIGINT, "SIGINT");
}

INSTANTIATE_TEST_SUITE_P(, EachReporter,
                         testing::Values(kValidate, kAudit, kCompare, kSweeper, kMerge),
                         testing::PrintToStringParamName());

TEST_F(Writing, AnInterruptedSimulationLeavesTheEarlierOne) {
  plant(kAnimate.files);
  plant(kSave.files);
  for (const auto& [signal, name] :
       {std::pair{SIGINT, "SIGINT"}, {SIGTERM, "SIGTERM"}, {SIGHUP, "SIGHUP"}}) {
    expect_interruption("simulate endless.toml --out out/s.csv", signal, name);
    expect_interruption("simulate endless.toml --vtk out --hash", signal, name);
    expect_interruption("simulate endless.toml --save out/s.snapshot --hash", signal, name);
  }
}

TEST_F(Writing, AnAnimationThatIsCutShortLeavesTheEarlierOne) {
  plant(kAnimate.files);
  const Contents before = contents();
  Child child(path(""), "simulate endless.toml --vtk out");
  ASSERT_TRUE(child.pass_lines(20));
  child.send(SIGTERM);
  EXPECT_EQ(child.wait().signal, SIGTERM);
  EXPECT_EQ(contents(), before);
  EXPECT_EQ(run("simulate endless.toml --vtk out", {.closed_output = true}).status, 2);
  EXPECT_EQ(contents(), before);
}

TEST_F(Writing, AnAnimationThatCannotAllBePutInPlaceIsTakenBack) {
  plant(kAnimate.files);
  fs::create_directory(path("out/frame-000007.vtu"));
  const Contents before = contents();
  const Ending ending = run(kAnimate.arguments);
  EXPECT_EQ(ending.status, 2);
  EXPECT_THAT(ending.err, HasSubstr("out/frame-000007.vtu: cannot be written: Is a directory"));
  EXPECT_EQ(contents(), before);
}

// A name that is too long fails only at its renaming, after the others'.
TEST_F(Writing, FilesThatCannotAllBePutInPlaceAreTakenBack) {
  plant({"old"});
  const Contents before = contents();
  const std::vector<reports::FileText> files{
      {path("out/old"), "1"}, {path("out/new"), "2"}, {path("out") / std::string(999, 'x'), "3"}};
  EXPECT_THROW(reports::write_together(files), reports::OutputError);
  EXPECT_EQ(contents(), before);
}

TEST_F(Writing, ABaselineIsReplacedWholeOrNotAtAll) {
  const std::string arguments = "validate s.toml --out report --save-baseline out/base.json";
  plant({"base.json"});
  const Contents before = contents();
  // With the report going nowhere, the baseline is the one file that can fail.
  fs::create_directory(path("report"));
  fs::permissions(path("report"), fs::perms::all);
  for (const std::string& name : report_and())
    fs::create_symlink("/dev/null", path("report/" + name));
  Ending ending = run(arguments, {.file_bytes = 100});
  EXPECT_EQ(ending.status, 2);
  EXPECT_THAT(ending.err, HasSubstr("out/base.json: cannot be written: File too large"));
  fs::permissions(path("out"), fs::perms{0555});
  ending = run(arguments, {.unprivileged = true});
  EXPECT_EQ(ending.status, 2);
  EXPECT_THAT(ending.err, HasSubstr("out: cannot be written to: Permission denied"));
  EXPECT_EQ(contents(), before);
}

TEST_F(Writing, ASweepResumesAfterAFullDisk) {
  ASSERT_EQ(run(kSweep + "whole").status, 0);
  const rlim_t torn = fs::file_size(path("whole/journal.jsonl")) - 50;
  EXPECT_EQ(run(kSweep + "out", {.file_bytes = torn}).status, 2);
  EXPECT_THAT(run(kSweep + "out").err, HasSubstr("1 of 2 points is done"));
  EXPECT_EQ(read("out/sweep.csv"), read("whole/sweep.csv"));
}

// The CSV outgrows the limit after several snapshots, each of which is within it.
TEST_F(Writing, ASimulationResumesAfterAFullDisk) {
  const std::string command = "simulate endless.toml --until 20 --out ";
  ASSERT_EQ(run(command + "whole.csv").status, 0);
  const std::string saving = command + "out/s.csv --save out/s.snapshot --save-every 10";
  const Ending ending = run(saving, {.file_bytes = fs::file_size(path("whole.csv")) / 2});
  EXPECT_EQ(ending.status, 2);
  EXPECT_THAT(ending.err, HasSubstr("out/s.csv.part: cannot be written: File too large"));
  EXPECT_THAT(run(saving + " --resume out/s.snapshot").err, HasSubstr("going on with out/s.csv"));
  EXPECT_EQ(read("out/s.csv"), read("whole.csv"));
}

TEST_F(Writing, AnInterruptionBetweenSavesLeavesAWholeSnapshot) {
  Child child(path(""), "simulate endless.toml --save out/s.snapshot --save-every 1");
  ASSERT_TRUE(child.pass_lines(20));
  child.send(SIGINT);
  EXPECT_EQ(child.wait().signal, SIGINT);
  EXPECT_THAT(contents(), testing::ElementsAre(testing::Key("s.snapshot")));
  const std::string to_the_end = "simulate endless.toml --until 1000 --hash";
  const Outcome resumed = hooke(to_the_end + " --resume out/s.snapshot");
  EXPECT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_EQ(resumed.out, hooke(to_the_end).out);
}

TEST_F(Writing, WhatOnlyPrintsSaysWhenItCannot) {
  ASSERT_EQ(run("validate s.toml --out a").status, 0);
  for (const std::string arguments :
       {"simulate endless.toml", "diff a a", "validate --list", "--help", "--version"}) {
    SCOPED_TRACE(arguments);
    const Ending ending = run(arguments, {.closed_output = true});
    EXPECT_EQ(ending.status, 2);
    EXPECT_EQ(ending.err, "hooke: standard output cannot be written: Broken pipe\n");
    const Outcome full = hooke(arguments + " >/dev/full");
    EXPECT_EQ(full.status, 2);
    EXPECT_THAT(full.err, HasSubstr("No space left on device"));
  }
}

TEST_F(Writing, NoFileTakesThePlaceOfAClosedStream) {
  EXPECT_EQ(hooke(kSweep + "out >&- 2>&-").status, 2);
  const Outcome again = hooke(kSweep + "out");
  EXPECT_THAT(again.err, StartsWith("hooke: resuming")) << "the journal has no damaged line";
}

TEST_F(Writing, AnOutputNeverReplacesItsOwnScene) {
  for (const char* arguments :
       {"simulate s.toml --out ./s.toml", "validate s.toml --save-baseline s.toml"}) {
    const Ending ending = run(arguments);
    EXPECT_EQ(ending.status, 2);
    EXPECT_THAT(ending.err, HasSubstr("would overwrite it"));
  }
  EXPECT_EQ(read("s.toml"), scene_of("1"));
}

TEST_F(Writing, AFileKeepsItsPermissionsAndALogItsLines) {
  plant({"s.csv", "log"});
  fs::permissions(path("out/s.csv"), fs::perms{0600});
  ASSERT_EQ(run(kSimulate.arguments).status, 0);
  EXPECT_EQ(fs::status(path("out/s.csv")).permissions(), fs::perms{0600});
  ASSERT_EQ(hooke("simulate s.toml --out /dev/stdout >>out/log").status, 0);
  EXPECT_EQ(read("out/log"), "earlier log" + read("out/s.csv"));
}

}  // namespace
}  // namespace validation
