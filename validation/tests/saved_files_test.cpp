// Files as people, Windows and spreadsheets save them give the clean file's result, or a message
// that names the cause. Each reader's own tests hold many more forms.

#include <gmock/gmock.h>

#include <cmath>

#include "formats/text_file.hpp"
#include "tests/program.hpp"

namespace validation {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// For text whose letters are all in Latin-1.
std::string as_utf16(const std::string& text, bool big_endian) {
  std::string wide;
  for (std::size_t i = 0; i < text.size(); ++i) {
    char letter = text[i];
    if (letter == '\xC2' || letter == '\xC3')
      letter = static_cast<char>(text[++i] + (letter == '\xC3' ? 0x40 : 0));
    wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  }
  return wide;
}

std::vector<std::string> saved_forms(const std::string& text) {
  const std::string windows = replaced(text, "\n", "\r\n");
  return {windows,
          replaced(text, "\n", "\r"),
          replaced(text, "\n", " \t\n\n"),
          text.substr(0, text.size() - 1),
          "\xEF\xBB\xBF" + windows,
          "\xFF\xFE" + as_utf16(windows, false),
          "\xFE\xFF" + as_utf16(text, true),
          as_utf16(text, false)};
}

const std::string kMesh =
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 0 1.5 0\n4 0 0 1\n"
    "$EndNodes\n$Elements\n1\n1 4 0 1 2 3 4\n$EndElements\n";

std::string scene_with_mesh(const std::string& mesh) {
  return "[solver]\nduration = 0.05\ngravity = [0, -9.81, 0]\n"
         "[[deformable]]\nname = 'gelée'\ndensity = 1000\nmesh = " +
         mesh + "\n";
}

class SavedFiles : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    fs::create_directories(path("Mes données/modèles"));
    write(kMeshFile, kMesh);
    write(kSceneFile, scene_with_mesh("'modèles/tétra.msh'"));
  }

  void expect_alike_in_every_form(const std::string& file, const std::string& arguments) const {
    const Outcome clean = hooke(arguments);
    ASSERT_EQ(clean.status, 0) << clean.err;
    ASSERT_NE(clean.out, "");
    for (const std::string& form : saved_forms(read(file))) {
      write(file, form);
      const Outcome outcome = hooke(arguments);
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_EQ(outcome.out, clean.out);
    }
  }

  void expect_refusal(const std::string& arguments, const std::string& message) const {
    const Outcome outcome = hooke(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }

  static constexpr const char* kMeshFile = "Mes données/modèles/tétra.msh";
  static constexpr const char* kSceneFile = "Mes données/scène.toml";
  static constexpr const char* kSimulate = "simulate 'Mes données/scène.toml'";
};

TEST_F(SavedFiles, AScene) {
  EXPECT_THAT(hooke(kSimulate).out, HasSubstr("gelée."));
  expect_alike_in_every_form(kSceneFile, kSimulate);
}

TEST_F(SavedFiles, AMesh) { expect_alike_in_every_form(kMeshFile, kSimulate); }

TEST_F(SavedFiles, ATrace) {
  std::string trace = "durée (s),élongation (mm)\n";
  for (int row = 0; row < 40; ++row)
    trace += std::to_string(row * 0.05) + "," + std::to_string(100 * std::cos(row * 0.5)) + "\n";
  write("relevé.csv", trace);
  expect_alike_in_every_form("relevé.csv", "audit relevé.csv --column élongation --json");
}

TEST_F(SavedFiles, ResultsAndBaselines) {
  write("chute-é.toml", "solver = {duration = 0.1}\nbody = [{name = 'é', mass = 1}]\n");
  ASSERT_EQ(hooke("validate chute-é.toml --out é --save-baseline référence.json").status, 0);
  expect_alike_in_every_form("référence.json", "diff référence.json é");
  expect_alike_in_every_form("é/results.json", "diff é é/results.json");
}

TEST_F(SavedFiles, AJournalWithWindowsLineEndsStillMerges) {
  write("s.toml", "solver = {duration = 0.1}\nbody = [{name = 'é', mass = 1}]\n");
  ASSERT_EQ(hooke("sweep s.toml --vary solver.substeps=1,2 --out a").status, 0);
  write("j.jsonl", "\xEF\xBB\xBF" + replaced(read("a/journal.jsonl"), "\n", "\r\n"));
  ASSERT_EQ(hooke("merge j.jsonl --out b").status, 0);
  EXPECT_EQ(read("b/sweep.csv"), read("a/sweep.csv"));
}

TEST_F(SavedFiles, APathFromWindows) {
  const std::string clean = hooke(kSimulate).out;
  write(kSceneFile, scene_with_mesh(R"('modèles\tétra.msh')"));
  EXPECT_EQ(hooke(kSimulate).out, clean);
  write(kSceneFile, scene_with_mesh(R"("modèles\tétra.msh")"));
  expect_refusal(kSimulate, ":7: 'modèles\\x09étra.msh' holds a control character; write a path");
  write(kSceneFile, scene_with_mesh("'modèles/Tétra.MSH'"));
  expect_refusal(kSimulate, "No such file or directory; did you mean 'tétra.msh'?");
}

TEST_F(SavedFiles, AccentsThatLookAlikeButDiffer) {
  write(kSceneFile, scene_with_mesh("'modèles/te\u0301tra.msh'"));
  expect_refusal(kSimulate, "an accent as a character of its own");
  write(kSceneFile,
        "solver = {duration = 1}\nbody = [{name = 'bébé', mass = 1}]\n"
        "kick = [{body = 'be\u0301be\u0301', time = 0, impulse = [1, 0, 0]}]\n");
  expect_refusal(kSimulate, "an accent as a character of its own");
  write(kSceneFile, replaced(scene_with_mesh("'x'"), "é", "\xE9"));
  expect_refusal(kSimulate, "save the file as UTF-8");
}

TEST_F(SavedFiles, AMarkThatMayPartDecimalsOrThousandsIsNeverGuessed) {
  write("t.csv", "t (ms);x\n0;1,250\n20;1,125\n40;1,010\n");
  expect_refusal("audit t.csv", "t.csv:2: '1,250' in column 'x' can be read two ways");
  write("t.csv", "t (ms);x\n0;950\n20;1.050\n40;1.125\n");
  expect_refusal("audit t.csv", "t.csv:3: '1.050' in column 'x' can be read two ways");
}

TEST_F(SavedFiles, TheLocaleChangesNothing) {
  if (shell("localedef -i de_DE -f ISO-8859-1 ./comma").status != 0)
    GTEST_SKIP() << "localedef cannot make a German locale; install the package locales";
  const std::string german = "LOCPATH=$PWD LC_ALL=comma ";
  ASSERT_EQ(shell(german + "locale decimal_point").out, ",\n");
  for (const std::string arguments :
       {kSimulate, "audit examples/spring.csv --json", "validate examples/spring.toml"}) {
    const std::string clean = hooke(arguments).out;
    const std::string program = "\"$HOOKE_PROGRAM\" " + arguments;
    for (const std::string& locale : {german, std::string("LC_ALL=no-such-locale ")})
      EXPECT_EQ(shell(locale + program).out, clean) << locale;
  }
}

}  // namespace
}  // namespace validation
