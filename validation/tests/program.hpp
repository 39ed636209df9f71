#pragma once

// Runs the hooke program as a user would, in a folder of its own.

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace validation {

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;
};

/// One entry of results.json's "checks"; a null is an empty string.
struct ReportedCheck {
  std::string status;
  std::string measured;
  std::string bound;
  std::string value;
  std::string detail;

  [[nodiscard]] double number() const { return std::stod(measured); }
};

class ProgramTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// `arguments` is shell text. The folder holds `examples`, a link to the project's.
  [[nodiscard]] Outcome hooke(const std::string& arguments) const;
  [[nodiscard]] Outcome shell(const std::string& command) const;

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  void write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  /// @throws std::out_of_range if the file has no such check.
  [[nodiscard]] ReportedCheck check(const std::string& id,
                                    const std::string& file = "hooke-report/results.json") const;

 private:
  std::filesystem::path folder_;
};

/// Tables that take a scene's exact solution away, and change none of its motion.
inline const std::string kIdleContact =
    "\n[[deformable]]\nname = 'grain'\nparticles = [[0, 9, 9]]\nmass_per_particle = 1\n"
    "pin = [{ min = [0, 9, 9], max = [0, 9, 9] }]\n[[collider]]\nshape = 'sphere'\nradius = 1\n";

std::vector<std::string> split(const std::string& text, char separator);

/// The cells of one column of a CSV text, below its header. @throws std::out_of_range
std::vector<std::string> csv_column(const std::string& csv, const std::string& name);

}  // namespace validation
