#include "commands/common/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <system_error>
#include <thread>

#include "analysis/columns.hpp"
#include "analysis/contradiction.hpp"
#include "escape.hpp"
#include "formats/toml/read_scene.hpp"
#include "numbers/limits.hpp"
#include "output_file.hpp"
#include "scene/check_scene.hpp"
#include "scene/methods.hpp"
#include "scene/names.hpp"
#include "solvers/engines/npm.hpp"
#include "solvers/solver.hpp"

namespace validation {

void Overrides::declare(Flags& flags) {
  constexpr int kMost = limits::kRepeats;
  std::string methods = "In place of the scene's method; one of:";
  for (const std::string_view name : names_of(Method())) methods += fmt::format(" {}", name);
  flags.add({"--method", "NAME", methods}, method);
  flags.add({"--substeps", "N", "In place of the scene's substeps"}, substeps, kMost);
  flags.add({"--iterations", "N", "In place of the scene's iterations"}, iterations, kMost);
  flags.add({"--stages", "N", "In place of the scene's stages of radau: 1, 2 or 3"}, stages,
            kMostStages);
}

void Overrides::apply(Scene& scene) const {
  if (!any()) return;
  Settings& solver = scene.solver;
  if (method) solver.method = parse_method(*method);
  solver.substeps = substeps.value_or(solver.substeps);
  solver.iterations = iterations.value_or(solver.iterations);
  solver.stages = stages.value_or(solver.stages);
  check_scene(scene);
}

void declare_solver(Flags& flags, std::string& solver) {
  std::string help = fmt::format("The solver (default {}):", solver);
  for (const Solver* known : all_solvers())
    help += fmt::format("\n{}: {}", known->name, known->description);
  for (const NpmEngine& engine : kNpmEngines)
    help += fmt::format("\n{}: {}", engine.name, engine.description);
  help +=
      "\nENGINE.toml: the manifest of a program that reads JSON and writes CSV"
      "\nexec:PROGRAM: such a program with no manifest, for springs alone"
      "\nNAME:KEY=VALUE changes one of an engine's own settings, as in ode:preset=defaults";
  flags.add({"--solver", "NAME", help}, solver);
}

void TimeLimit::declare(Flags& flags) {
  flags.add({"--time-limit", "SECONDS",
             fmt::format("For each run of an outside program (default {})", kDefaultTimeLimit)},
            given);
}

double TimeLimit::seconds() const {
  if (!given) return kDefaultTimeLimit;
  try {
    const Number limit = Number::parse(*given);
    if (limit <= 0) throw std::invalid_argument("it must be above zero");
    return limit.to_double();
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("--time-limit: {}", error.what()));
  }
}

void announce(const Solver& solver) {
  if (solver.is_engine)
    fmt::print(stderr, "hooke: {}: {}\n", solver.name, solver.settings_in_use());
}

void JobCount::declare(Flags& flags) {
  flags.add({"--jobs", "N", "How many to run at once (default: one a core)"}, given, 4096);
}

unsigned JobCount::value() const {
  return given ? static_cast<unsigned>(*given) : std::max(1U, std::thread::hardware_concurrency());
}

Scene load_scene(const std::filesystem::path& file, const Overrides& overrides) {
  Scene scene = read_scene(file);
  overrides.apply(scene);
  check_expected_columns(scene);
  refuse_contradictions(scene);
  return scene;
}

std::vector<Scene> load_scenes(const std::vector<std::string>& files, const Overrides& overrides) {
  std::vector<Scene> scenes;
  std::set<std::string> names;
  for (const std::string& file : files) {
    const Scene& scene = scenes.emplace_back(load_scene(file, overrides));
    if (!names.insert(scene.name).second) {
      throw error_at(
          file, 0,
          fmt::format("a case is named by its file's stem, and another file is called '{}' too",
                      scene.name));
    }
  }
  return scenes;
}

void require_apart(const std::optional<std::string>& kept,
                   const std::optional<std::string>& written, std::string_view flag) {
  const auto resolved = [](const std::string& file) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
  };
  std::error_code absent;
  if (!kept || !written || std::filesystem::is_other(*kept, absent)) return;
  if (!resolved(*kept).empty() && resolved(*kept) == resolved(*written))
    throw error_at(*kept, 0, fmt::format("{} would overwrite it", flag));
}

std::optional<Tolerance> parse_tolerance(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  const bool is_share = text->ends_with('%');
  try {
    const Number value =
        Number::parse(std::string_view(*text).substr(0, text->size() - (is_share ? 1 : 0)));
    if (value < 0) throw std::invalid_argument("it must not be negative");
    return Tolerance{.value = is_share ? value / 100 : value, .of_motion_size = is_share};
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format(
        "--tolerance: {}; give metres, as 0.001, or a share of the motion's size, as 1%",
        error.what()));
  }
}

void print_warning(const std::string& message) {
  fmt::print(stderr, "hooke: warning: {}\n", reports::readable(message));
}

void print_notes(const Scene& scene) {
  for (const std::string& note : scene.notes)
    fmt::print(stderr, "hooke: {}\n", reports::readable(note));
  for (const std::string& warning : scene.warnings) print_warning(warning);
}

bool wants_colour() { return isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr; }

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return;
  throw reports::OutputError("standard output cannot be written: " +
                             std::generic_category().message(errno));
}

}  // namespace validation
