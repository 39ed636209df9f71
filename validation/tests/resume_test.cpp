#include <fmt/format.h>
#include <gmock/gmock.h>

#include "commands/simulate/run_note.hpp"
#include "formats/toml/read_scene.hpp"
#include "hooke/snapshot.hpp"
#include "solvers/fixed_run.hpp"
#include "tests/program.hpp"
#include "world/snapshot/bytes.hpp"

namespace validation {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Ten frames of 0.01 s, with kicks on and between their edges. The second kick breaks the spring.
const std::string kBusy = R"(
[solver]
dt = 0.01
duration = 0.1
gravity = [0, -9.81, 0]
[[body]]
name = "bob"
mass = 1
position = [0.1, 0, 0]
[[body]]
name = "door"
mass = 2
box = [1, 2, 0.1]
position = [0.5, 0, 0]
[[spring]]
name = "mount"
body_a = "world"
body_b = "bob"
stiffness = 100
break_force = 15
[[hinge]]
name = "hinge"
body_a = "world"
body_b = "door"
anchor_b = [-0.5, 0, 0]
axis = [0, 0, 1]
[[deformable]]
name = "jelly"
box = [0.2, 0.2, 0.2]
cells = [1, 1, 1]
position = [3, 0.1, 0]
density = 1000
youngs_modulus = 1e4
[[collider]]
name = "floor"
shape = "plane"
normal = [0, 1, 0]
friction = 0.5
[[kick]]
body = "door"
time = 0
impulse = [0, 1, 0]
[[kick]]
body = "bob"
time = 0.03
impulse = [5, 0, 0]
[[kick]]
body = "bob"
time = 0.075
impulse = [0, 0, 1]
)";

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class Resume : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    write("busy.toml", kBusy);
  }

  [[nodiscard]] std::string simulate(const std::string& flags) const {
    const Outcome outcome = hooke("simulate busy.toml " + flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  void expect_refusal(const std::string& arguments, const std::string& words) const {
    const Outcome outcome = hooke(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_EQ(outcome.out, "");
  }

  void write_bytes(const std::string& name, const std::vector<std::uint8_t>& bytes) const {
    write(name, {bytes.begin(), bytes.end()});
  }

  /// The snapshot as another revision would have saved it.
  void set_revision(const std::string& name, std::uint32_t revision) const {
    using namespace hooke::detail;
    const std::string text = read(name);
    std::vector<std::uint8_t> bytes(text.begin(), text.end());
    store_bytes<4>(&bytes[12], revision);
    store_bytes<8>(&bytes[24], crc64(ByteSpan(bytes).first(24)));
    write_bytes(name, bytes);
  }
};

TEST_F(Resume, TheHalvesJoinIntoTheUnbrokenRunAtEveryFrame) {
  const std::string whole = simulate("--save whole.snapshot");
  EXPECT_EQ(whole, simulate(""));
  const std::vector<std::string> broken = csv_column(whole, "mount.broken");
  ASSERT_EQ(broken[3] + broken[7], "01");
  const std::string hash = simulate("--hash");
  for (int frame = 1; frame <= 10; ++frame) {
    const std::string first = simulate(fmt::format("--until {}/100 --save half.snapshot", frame));
    EXPECT_EQ(first + simulate("--resume half.snapshot --save end.snapshot"), whole) << frame;
    EXPECT_EQ(simulate("--resume half.snapshot --hash"), hash) << frame;
    EXPECT_EQ(hooke("diff whole.snapshot end.snapshot").status, 0) << frame;
  }
}

TEST_F(Resume, BreakTimesAndEventsGoOnToo) {
  const Scene scene = read_scene(path("busy.toml"));
  FixedRun unbroken(scene);
  for (int frame = 0; frame < 7; ++frame) unbroken.step();
  const RunNote note = RunNote::parse(RunNote(scene).text(unbroken.history(), {0, "0"}));
  FixedRun resumed(scene);
  resumed.resume(hooke::save_snapshot(unbroken.world()), note.history(1));
  unbroken.step();
  resumed.step();
  EXPECT_GT(unbroken.read().springs[0].break_time, 0);
  EXPECT_EQ(resumed.read().springs[0].break_time, unbroken.read().springs[0].break_time);
  EXPECT_EQ(resumed.read().events, unbroken.read().events);
}

TEST_F(Resume, GoesOnWithItsOwnCsvAndWithNoOther) {
  const std::string whole = simulate("");
  for (const char* every : {"", " --save-every 2"}) {
    const std::string flags = std::string(" --out run.csv --save run.snapshot") + every;
    (void)simulate("--until 0.03" + flags);
    (void)simulate("--until 0.08 --resume run.snapshot" + flags);
    const std::string first = read("run.csv");
    write("other.csv", edited(first, "bob.x", "Bob.x"));
    (void)simulate("--resume run.snapshot --out other.csv");
    EXPECT_EQ(first + read("other.csv"), whole);
    (void)simulate("--resume run.snapshot" + flags);
    EXPECT_EQ(read("run.csv"), whole);
    EXPECT_FALSE(exists(path("run.csv.part")));
  }
}

TEST_F(Resume, ARunThatWasKilledEndsWithTheUnbrokenRunsFile) {
  write("long.toml", edited(kBusy, "duration = 0.1", "duration = 1e6"));
  write("run.csv", "an earlier file");
  const std::string flags = " --out run.csv --save run.snapshot --save-every 3";
  const Outcome killed = shell("\"$HOOKE_PROGRAM\" simulate long.toml" + flags +
                               " & until [ -e run.snapshot ] || ! kill -0 $!; do sleep 0.01; done;"
                               " kill -KILL $!; wait $!");
  ASSERT_EQ(killed.status, 128 + 9) << killed.err;
  EXPECT_EQ(read("run.csv"), "an earlier file");
  write("run.csv.part", read("run.csv.part") + "0.5,a row that was torn");

  const std::string saved = read("run.snapshot");
  const std::uint64_t frame =
      hooke::inspect_snapshot(std::vector<std::uint8_t>(saved.begin(), saved.end())).frame_count;
  EXPECT_EQ(frame % 3, 0);
  const std::string command = fmt::format("simulate long.toml --until {}/100", frame + 10);
  EXPECT_THAT(hooke(command + flags + " --resume run.snapshot").err, HasSubstr("going on with"));
  EXPECT_EQ(read("run.csv"), hooke(command).out);
}

TEST_F(Resume, TakesALongerDurationAndAnotherLayout) {
  const std::string first = simulate("--save half.snapshot");
  write("longer.toml", "# a comment\n" + edited(kBusy, "duration = 0.1", "duration = 2e-1") +
                           "[[expect]]\ncolumn = 'bob.x'\ntime = 0\nvalue = 0\nwithin = 1\n");
  EXPECT_EQ(first + hooke("simulate longer.toml --resume half.snapshot").out,
            hooke("simulate longer.toml").out);
}

TEST_F(Resume, RefusesAnotherSceneOrOtherSettingsByName) {
  (void)simulate("--until 0.05 --save half.snapshot");
  const auto refuses = [&](const std::string& scene, const std::string& flags, const char* words) {
    write("other.toml", scene);
    expect_refusal("simulate other.toml --resume half.snapshot " + flags, words);
  };
  refuses(kBusy, "--substeps 9", "other settings: substeps was the default, and is now 9");
  refuses(kBusy, "--method symmetric", "other settings: method was");
  refuses(edited(kBusy, "dt = 0.01", "dt = 0.005"), "", "dt was 0.01, and is now 0.005");
  refuses(edited(kBusy, "-9.81", "-9.8"), "", "gravity was [0, -9.81, 0], and is now [0, -9.8, 0]");
  refuses(edited(kBusy, "stiffness = 100", "stiffness = 101"), "",
          "half.snapshot: it was saved from another scene, 'busy', whose [[spring]] tables differ");
  refuses(edited(kBusy, "time = 0.075", "time = 0.08"), "", "[[kick]] tables differ");
  refuses(kBusy, "--until 0.04", "saved at frame 5, and this run ends before that, at 4");
}

TEST_F(Resume, RefusesADamagedOrForeignSnapshotAndWritesNothing) {
  (void)simulate("--save good.snapshot");
  const std::string good = read("good.snapshot");
  write("cut.snapshot", good.substr(0, good.size() / 2));
  write("altered.snapshot", edited(good, "'bob'", "'Bob'"));
  write_bytes("bare.snapshot", hooke::save_snapshot(hooke::World()));
  const std::string note =
      hooke::inspect_snapshot(std::vector<std::uint8_t>(good.begin(), good.end())).note;
  write_bytes("empty.snapshot", hooke::save_snapshot(hooke::World(), note));
  write("out.csv", "kept");
  const std::string resume = "simulate busy.toml --out out.csv --save good.snapshot --resume ";
  expect_refusal(resume + "cut.snapshot", "cut.snapshot: the snapshot is cut off");
  expect_refusal(resume + "altered.snapshot", "altered.snapshot: the snapshot has been altered");
  expect_refusal(resume + "busy.toml", "busy.toml: this is not a snapshot");
  expect_refusal(resume + "absent", "absent: cannot be read");
  expect_refusal(resume + "bare.snapshot", "not saved by hooke simulate");
  expect_refusal(resume + "empty.snapshot", "does not have the scene's parts");
  EXPECT_EQ(read("out.csv"), "kept");
  EXPECT_EQ(read("good.snapshot"), good);
  expect_refusal("diff good.snapshot cut.snapshot", "cut.snapshot: the snapshot is cut off");
}

TEST_F(Resume, RefusesFlagsThatCannotWorkBeforeItRuns) {
  (void)simulate("--until 0.05 --save s --vtk frames");
  const std::string start = "simulate busy.toml ";
  expect_refusal(start + "--save s --solver double", "only the solver fixed can save");
  expect_refusal(start + "--save-every 2", "--save-every needs --save");
  expect_refusal(start + "--save ./busy.toml", "--save would overwrite it");
  expect_refusal(start + "--save new --out ./new", "--save would overwrite it");
  expect_refusal(start + "--resume s --out s", "--out would overwrite it");
  expect_refusal(start + "--resume s --vtk frames", "choose another --vtk");
  expect_refusal(start + "--save absent/s", "absent/s: cannot be written");
  expect_refusal(start + "--until 0.2",
                 "--until: it must be from one frame, 0.01, to the duration");
  expect_refusal(start + "--until soon", "--until: ");
}

TEST_F(Resume, SaysWhenTheRevisionIsAnother) {
  (void)simulate("--until 0.05 --save now.snapshot");
  write("old.snapshot", read("now.snapshot"));
  set_revision("old.snapshot", 1);
  const std::string now = fmt::format("revision {}", hooke::solver_revision());
  const Outcome resumed = hooke("simulate busy.toml --resume old.snapshot");
  EXPECT_EQ(resumed.status, 0);
  EXPECT_THAT(resumed.err, HasSubstr("saved by solver revision 1, and this is " + now));
  EXPECT_THAT(hooke("diff old.snapshot now.snapshot").out,
              AllOf(HasSubstr("old.snapshot is of solver revision 1"), HasSubstr("same")));
  EXPECT_THAT(hooke("--version").out, HasSubstr("solver " + now));
}

TEST_F(Resume, DiffNamesTheBodyAndQuantityOfTwoSnapshots) {
  (void)simulate("--save a --hash");
  write("busy.toml", edited(kBusy, "[0, 0, 1]\n[[def", "[0, 0.1, 1]\n[[def"));
  (void)simulate("--save b --hash");
  const Outcome outcome = hooke("diff a b");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("differs: frame 10 (t = 0.1 s): body 'door': position.x\n"));
  expect_refusal("diff a examples/spring.csv",
                 "a is a snapshot, and examples/spring.csv is a traj");
}

}  // namespace
}  // namespace validation
