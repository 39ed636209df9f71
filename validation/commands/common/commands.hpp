#pragma once

// To add a command: a file that defines a Command, and a line in main.cpp's list.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "commands/common/flags.hpp"
#include "scene/scene.hpp"
#include "solvers/solver.hpp"
#include "verdicts/scene_job.hpp"

namespace validation {

enum ExitStatus : int { kAllHeld = 0, kCheckFailed = 1, kBadInput = 2, kSolverStopped = 3 };

/// Runs a command, given the whole command line for the record. It throws InputError or
/// reports::OutputError for kBadInput, and anything else for kSolverStopped.
using Action = std::function<ExitStatus(const std::string& command_line)>;

struct Command {
  const char* name;
  const char* summary;
  const char* examples;
  /// Declares the flags, and returns what to do once they have been read.
  Action (*declare)(Flags& flags);
  bool runs_solvers = false;  ///< and so takes `--threads` and `--path`
};

extern const Command kValidateCommand;
extern const Command kSimulateCommand;
extern const Command kAuditCommand;
extern const Command kDiffCommand;
extern const Command kHistoryCommand;
extern const Command kSweepCommand;
extern const Command kMergeCommand;
extern const Command kCompareCommand;
extern const Command kStaticsCommand;
extern const Command kModesCommand;
extern const Command kImportCommand;

/// Flags that replace a scene's own settings.
struct Overrides {
  std::optional<std::string> method;
  std::optional<int> substeps;
  std::optional<int> iterations;
  std::optional<int> stages;

  void declare(Flags& flags);
  [[nodiscard]] bool any() const { return method || substeps || iterations || stages; }
  /// @throws InputError if the scene cannot take them.
  void apply(Scene& scene) const;
};

void declare_solver(Flags& flags, std::string& solver);

/// `--time-limit`, for find_solver().
struct TimeLimit {
  std::optional<std::string> given;

  void declare(Flags& flags);
  /// @throws InputError unless it is a positive number.
  [[nodiscard]] double seconds() const;
};

/// Prints an engine's settings to standard error.
void announce(const Solver& solver);

/// `--jobs`.
struct JobCount {
  std::optional<int> given;

  void declare(Flags& flags);
  [[nodiscard]] unsigned value() const;
};

/// Reads a scene, applies the flags, and checks the result.
Scene load_scene(const std::filesystem::path& file, const Overrides& overrides);

/// The same for several, which must differ in name.
std::vector<Scene> load_scenes(const std::vector<std::string>& files, const Overrides& overrides);

/// @throws InputError if `written`, which `flag` names, is the file `kept`. Neither need exist yet.
void require_apart(const std::optional<std::string>& kept,
                   const std::optional<std::string>& written, std::string_view flag);

/// `--tolerance`: a length, or a share such as `1%`. @throws InputError
std::optional<Tolerance> parse_tolerance(const std::optional<std::string>& text);

/// Whether standard output is a terminal, and NO_COLOR is not set.
bool wants_colour();

/// To standard output. @throws reports::OutputError
void print(std::string_view text);

/// To standard error.
void print_warning(const std::string& message);
/// What was read from the scene's mesh files, and its warnings, likewise.
void print_notes(const Scene& scene);

inline ExitStatus exit_status_of(reports::Verdict verdict, bool strict) {
  const bool is_accepted =
      verdict == reports::Verdict::pass || (verdict == reports::Verdict::warn && !strict);
  return is_accepted ? kAllHeld : kCheckFailed;
}

}  // namespace validation
