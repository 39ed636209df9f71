// Past a limit, the program refuses within one second of CPU time, and under a cap on its memory.

#include "numbers/limits.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/structure_limits.hpp"
#include "formats/tests/support.hpp"
#include "formats/text_file.hpp"
#include "hooke/fix128.hpp"
#include "tests/child.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Of address space, which counts the libraries and each thread's stack.
constexpr rlim_t kMemoryCap = 400 << 20;

std::string times(std::int64_t count, std::string_view text) {
  std::string result(text);
  const std::size_t size = static_cast<std::size_t>(count) * text.size();
  while (result.size() < size) result += result.substr(0, size - result.size());
  return result;
}

std::string soft(const std::string& name, const std::string& shape) {
  return fmt::format("[[deformable]]\nname = '{}'\ndensity = 1\n{}\n", name, shape);
}

class Limits : public ProgramTest {
 protected:
  void expect_refusal(const std::string& arguments, const std::string& message) const {
    const Ending ending =
        Child(path(""), arguments, {.memory_bytes = kMemoryCap, .cpu_seconds = 1}).wait();
    EXPECT_EQ(ending.status, 2) << arguments << ", signal " << ending.signal;
    EXPECT_THAT(ending.err, HasSubstr(message));
    EXPECT_LT(ending.err.size(), 400U);
  }

  void expect_scene_refused(const std::string& text, const std::string& message) const {
    write("s.toml", text);
    expect_refusal("simulate s.toml", message);
  }

  void expect_mesh_refused(const std::string& file, const std::string& text,
                           const std::string& message) const {
    write(file, text);
    expect_scene_refused(kBob + soft("a", "mesh = '" + file + "'"), message);
  }
};

TEST_F(Limits, TheManualStatesEach) {
  const std::string page =
      read_file(fs::path(std::getenv("HOOKE_SOURCE")) / "docs/reference/limits.md");
  using namespace limits;
  for (const std::int64_t limit : {kFileBytes,
                                   kSnapshotBytes,
                                   kNesting,
                                   kDigits,
                                   kExponent,
                                   kTables,
                                   kValues,
                                   kBoxCells,
                                   kTetrahedra,
                                   kMeshEntries,
                                   kUnpackedBytes,
                                   kTraceCells,
                                   kRepeats,
                                   kSteps,
                                   kKeptBytes,
                                   kCurvePoints,
                                   kIgnoredPairs,
                                   kOmissions,
                                   std::int64_t{kFriction},
                                   std::int64_t{kAngle},
                                   std::int64_t{kFrequency}}) {
    EXPECT_THAT(page, HasSubstr("| " + grouped(static_cast<std::uint64_t>(limit)) + " |"));
  }
}

TEST_F(Limits, OnTheSizeOfAnyFile) {
  write("big", "");
  fs::resize_file(path("big"), limits::kFileBytes + 1);  // a hole, which takes no room on the disk
  write("s.toml", kBob + soft("a", "mesh = 'big'"));
  write("results", "{" + std::string(1 << 16, ' '));
  fs::resize_file(path("results"), limits::kFileBytes + 1);
  expect_refusal("diff results results", "results: the file is over the limit of 1,073,741,824");
  for (const char* arguments :
       {"simulate big", "simulate s.toml", "audit big", "history big big",
        "validate --baseline big", "sweep big --vary solver.dt=1", "merge big"}) {
    expect_refusal(arguments, "big: the file is over the limit of 1,073,741,824 bytes");
  }
}

TEST_F(Limits, OnWhatASceneOmits) {
  expect_scene_refused("omitted = [" + times(limits::kOmissions + 1, "'a', ") + "]\n" + kBob,
                       "s.toml:1: omitted is over the limit of 2,500 entries");
}

TEST_F(Limits, OnNesting) {
  const std::string message = "the file is over the limit of 32 levels of nesting";
  const std::string dotted = times(200'000, "a.") + "a";
  for (const std::string& deep :
       {"a = " + times(200'000, "["), "a = " + times(200'000, "{a = "), dotted + " = 1",
        "[" + dotted + "]", times(200'000, "'a' . ") + "a = 1", "a = {" + dotted + " = 1}"}) {
    expect_scene_refused(kBob + deep, "s.toml:6: " + message);
  }
  const std::string deep = times(200'000, "[") + times(200'000, "]");
  write("r.json", "{\"format\":\n" + deep + "}");
  expect_refusal("diff r.json r.json", "r.json:2: " + message);
  write("journal.jsonl", "{\"checksum\":" + deep + "}\n");
  expect_refusal("merge journal.jsonl", "journal.jsonl:1: it is not a sweep's journal");
}

TEST(Outline, CountsNothingInStringsOrComments) {
  const std::string marks = times(99, "[{.");
  const auto structure_of = [](const std::string& text) {
    return refusal_of([&] { check_structure_limits(text, "f"); });
  };
  for (const char* form : {"# X\n", "a = 'X'\n", "a = \"\\\"X\"\n", "a = '''\nX'X''''\n",
                           "a = \"\"\"\n\\\"\"\"X\"\"\"\"\n", "a = ['\\', \"\\\\\", '']\n"}) {
    const std::string text = replaced(form, "X", marks);
    EXPECT_EQ(structure_of(text + times(32, "[")), "accepted") << form;
    EXPECT_THAT(structure_of(text + times(33, "[")), HasSubstr("nesting")) << form;
  }
  EXPECT_EQ(structure_of("a = [" + times(99, "1.5, [2.5], ") + "]"), "accepted");
}

TEST(Outline, BlanksOnlyValuesThatAreWellFormedNumbers) {
  EXPECT_EQ(with_numbers_blanked("[12]\n34 = -1_0.5e3 # 56\na = [\n0xF, {78 = 90}, [11], '12']"),
            "[12]\n34 = 0        # 56\na = [\n0  , {78 = 0 }, [0 ], '12']");
  const std::string malformed = "a = [01, 1., .5, 1__0, 1_, 1e, 0x, -0x1, 0b2, 1/2, 1979-05-27]";
  EXPECT_EQ(with_numbers_blanked(malformed), malformed);
}

TEST_F(Limits, OnBodies) {
  expect_scene_refused(times(limits::kTables + 1, "[[body]]\n"),
                       "s.toml:4000001: the file is over the limit of 4,000,000 bodies");
}

// Passing this one takes 100 MB, and most of a second to read, so it has no cap on its time.
TEST_F(Limits, OnValues) {
  write("s.toml", "a = [" + times(limits::kValues, "0,") + "]");
  const Ending ending = Child(path(""), "simulate s.toml", {.memory_bytes = kMemoryCap}).wait();
  EXPECT_EQ(ending.status, 2);
  EXPECT_THAT(ending.err, HasSubstr("s.toml:1: the file is over the limit of 50,000,000 keys"));
}

TEST_F(Limits, OnCells) {
  expect_scene_refused(kBob + soft("a", "box = [1, 1, 1]\ncells = [1000, 1000, 1000]"),
                       "s.toml:10: 1000 x 1000 x 1000 cells are too many: the most is 2000000");
  const std::string million = "box = [1, 1, 1]\ncells = [100, 100, 100]";
  expect_scene_refused(kBob + soft("a", million) + soft("b", million) + soft("c", million),
                       "s.toml:20: the scene's boxes are over the limit of 2,000,000 cells");
}

// Room for 20,000,000 nodes would be several times the cap.
TEST_F(Limits, AHeadersCountAllocatesNothing) {
  const std::string vtk = "# vtk DataFile Version 3.0\n\nBINARY\nDATASET UNSTRUCTURED_GRID\n";
  write("m.ele", "");
  for (const auto& [file, header] : std::vector<std::pair<std::string, std::string>>{
           {"m.msh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\nCOUNT\n"},
           {"m.msh", "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 1 1 1\n3 1 0 COUNT\n"},
           {"m.msh", "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Elements\n1 1 1 1\n3 1 4 COUNT\n"},
           {"m.vtk", vtk + "POINTS COUNT float\n"},
           {"m.vtk", vtk + "POINTS 0 float\nCELLS COUNT 1\n"},
           {"m.mesh", "MeshVersionFormatted 2\nVertices COUNT\n"},
           {"m.node", "COUNT 3 0 0\n"}}) {
    expect_mesh_refused(file, replaced(header, "COUNT", "1000000000"),
                        "are over the limit of 20,000,000 in one file");
    expect_mesh_refused(file, replaced(header, "COUNT", "20000000"), "the file is cut off");
  }
}

TEST_F(Limits, OnTheCellsOfATrace) {
  write("t.csv", "t,x" + times(20'000, ",a") + "\n" + times(20'000, "1,2\n"));
  expect_refusal("audit t.csv",
                 "t.csv: 20,000 rows of 20,002 columns are over the limit of 200,000,000 cells");
}

TEST_F(Limits, OnDigitsAndExponents) {
  const std::string most = "0." + times(limits::kDigits - 1, "3");
  EXPECT_EQ(hooke::Fix128::parse(most), hooke::Fix128(1) / 3);
  EXPECT_EQ(Number::parse(most).text(), most);
  EXPECT_THROW(hooke::Fix128::parse(most + "3"), std::invalid_argument);
  EXPECT_THROW(Number::parse(most + "3"), std::invalid_argument);

  const std::string digits = times(2'000'000, "7");
  const std::string start = kBob + "radius = ";
  for (const std::string& number : {digits, "0x" + digits, "'1/" + digits + "'"})
    expect_scene_refused(start + number, "over the limit of 20,000 digits");
  expect_scene_refused(kBob + "radius = 1e999999999", "over the limit of 5,000");
  expect_mesh_refused("m.msh", "$NOD\n1\n1 0 0 " + digits, "over the limit of 20,000 digits");
  expect_mesh_refused("m.msh", "$NOD\n1\n1 0 0 1e-5001", "m.msh:3: '1e-5001' has an exponent");
}

TEST_F(Limits, OnFramesAndSubsteps) {
  expect_scene_refused("[solver]\nduration = 1e8\nsubsteps = 1e6\n", "over 1e15 substeps");
  expect_scene_refused("[solver]\nduration = 1\nsubsteps = 10000001\n", "from 1 to 10000000");
}

// A careless reader would take time as the square of each one's length, or a stack as deep.
TEST_F(Limits, WhatIsLongButWithinThemIsReadInGoodTime) {
  const std::string missing = "s.toml:6: unknown key 'a'";
  expect_scene_refused(kBob + "a = [" + times(20'000, "1e999, ") + "]", missing);
  expect_scene_refused(times(1'000'000, "\xEF\xBB\xBF") + kBob + "a = 1", missing);
  for (const char* part : {"_s", "\u2212", "\uFF08", "  a"}) {
    write("t.csv", "t x" + times(100'000, part) + "\n0 1\n1 2\n");
    expect_refusal("audit t.csv --column y", "no column is called 'y'");
  }
}

TEST_F(Limits, WhatMustKeepItsFramesRefusesBeforeItRunsOut) {
  write("s.toml", replaced(kBob, "duration = 1", "duration = 1e6"));
  expect_refusal("simulate s.toml --solver exec:true",
                 "s.toml:2: this run must keep 60,000,001 frames of");
}

TEST_F(Limits, WithinThemALackOfMemoryIsSaidPlainly) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer allows no cap on memory";
  // The first fills the memory with lists, and the second with the digits of numbers.
  const std::string long_numbers = "a = [" + times(200'000, "1e5000,") + "]";
  for (const std::string& text :
       {kBob + soft("a", "box = [1, 1, 1]\ncells = [1, 1, 2000000]"),
        kBob + "[[collider]]\nshape = 'grid'\n" + replaced(long_numbers, "a =", "values =")}) {
    write("s.toml", text);
    const Ending ending = Child(path(""), "simulate s.toml", {.memory_bytes = kMemoryCap}).wait();
    EXPECT_EQ(ending.status, 3);
    EXPECT_EQ(ending.err, "hooke: out of memory\n");
  }
}

// A kept frame would be hundreds of bytes, and a line of the animation's index fifty.
TEST_F(Limits, SimulateHoldsNoMoreMemoryAsItGoesOn) {
  if (kSanitized) GTEST_SKIP() << "a sanitizer keeps freed memory";
  constexpr int kFrames = 10'000;
  write("s.toml",
        replaced(kBob, "duration = 1", "duration = 1e8\nsubsteps = 1") + "velocity = [1, 0, 0]\n");
  for (const std::string flags : {"", " --solver reference", " --solver exact", " --vtk out"}) {
    const Child child(path(""), "simulate s.toml" + flags);
    ASSERT_TRUE(child.pass_lines(500)) << flags;
    const long early = child.peak_kilobytes();
    ASSERT_TRUE(child.pass_lines(kFrames)) << flags;
    EXPECT_LT((child.peak_kilobytes() - early) * 1024 / kFrames, 25) << "bytes a frame," << flags;
  }
}

}  // namespace
}  // namespace validation
