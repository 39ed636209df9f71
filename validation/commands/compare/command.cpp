#include <fmt/format.h>

#include <algorithm>

#include "cases/common_scenes.hpp"
#include "commands/common/commands.hpp"
#include "commands/common/execution_flags.hpp"
#include "commands/common/progress_line.hpp"
#include "commands/common/provenance.hpp"
#include "commands/compare/solver_comparison.hpp"
#include "escape.hpp"
#include "output_file.hpp"
#include "report_files.hpp"
#include "scene/methods.hpp"
#include "scene/names.hpp"
#include "terminal.hpp"
#include "wording.hpp"

namespace validation {
namespace {

struct CompareFlags {
  std::vector<std::string> scenes;
  std::vector<std::string> built_in;
  std::vector<std::string> solvers;
  TimeLimit time_limit;
  Overrides overrides;
  JobCount jobs;
  std::string out = "hooke-report";
  bool csv = false;
  bool strict = false;
};

// All of them, if none is named.
std::vector<CommonScene> built_in_scenes(const std::vector<std::string>& names) {
  std::vector<CommonScene> all = benchmark_scenes();
  for (CommonScene& net : net_scenes()) all.push_back(std::move(net));
  if (names.empty()) return all;
  std::vector<std::string_view> known;
  known.reserve(all.size());
  for (const CommonScene& common : all) known.emplace_back(common.scene.name);
  std::vector<CommonScene> chosen;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end())
      throw InputError(fmt::format("--built-in: unknown scene {}; {}", in_quotes(name),
                                   suggestion(name, known)));
    chosen.push_back(all[static_cast<std::size_t>(found - known.begin())]);
  }
  return chosen;
}

std::vector<ComparedScene> scenes_for(const CompareFlags& options) {
  std::vector<ComparedScene> scenes;
  for (Scene& scene : load_scenes(options.scenes, options.overrides)) {
    const std::string description = fmt::format("The scene in {}.", scene.solver.source.file);
    scenes.push_back({std::move(scene), description});
  }
  if (!scenes.empty() && options.built_in.empty()) return scenes;
  for (CommonScene& common : built_in_scenes(options.built_in)) {
    const auto has_its_name = [&](const ComparedScene& entry) {
      return entry.scene.name == common.scene.name;
    };
    if (std::ranges::any_of(scenes, has_its_name))
      throw InputError(
          fmt::format("--built-in: two scenes are called {}", in_quotes(common.scene.name)));
    options.overrides.apply(common.scene);
    scenes.push_back({std::move(common.scene), std::move(common.description), common.is_stiff});
  }
  return scenes;
}

// `fixed` alone already runs a method that every scene has.
std::vector<Method> methods_to_add(const CompareFlags& options,
                                   const std::vector<ComparedScene>& scenes) {
  std::vector<Method> methods;
  for (const Method method : kAllMethods) {
    const auto has_another = [&](const ComparedScene& entry) {
      return entry.scene.solver.method != method;
    };
    if (!options.overrides.method && std::ranges::any_of(scenes, has_another))
      methods.push_back(method);
  }
  return methods;
}

void compare_with_progress(SolverComparison& comparison, unsigned threads) {
  const ProgressLine line;
  comparison.run(threads, std::cref(line));
}

std::string_view reason_for(reports::Verdict verdict) {
  if (verdict == reports::Verdict::fail) return "a solver failed, or none could run a scene";
  return verdict == reports::Verdict::warn ? "some errors are only estimates, or were not measured"
                                           : "the errors were measured against exact solutions";
}

ExitStatus compare(const CompareFlags& options, const std::string& command_line) {
  std::vector<ComparedScene> scenes = scenes_for(options);
  const std::vector<std::string> names =
      options.solvers.empty() ? default_solver_choices(methods_to_add(options, scenes))
                              : options.solvers;
  SolverComparison comparison{find_solver_choices(names, options.time_limit.seconds()),
                              std::move(scenes)};
  const std::filesystem::path folder = options.out;
  reports::prepare_folder(folder);
  for (const SolverChoice& choice : comparison.choices) announce(*choice.solver);
  compare_with_progress(comparison, options.jobs.value());

  reports::Results results = comparison.results();
  results.made = provenance();
  results.made.path = path_in_use();
  results.made.command = command_line;
  for (const std::string& name : names)
    results.made.solver += (results.made.solver.empty() ? "" : ", ") + name;
  reports::write_reports(results, folder, {{"compare.csv", comparison.csv()}});

  print(options.csv ? comparison.csv() : reports::to_terminal(comparison.table()));
  for (const std::string& remark : comparison.remarks())
    fmt::print(stderr, "hooke: {}\n", reports::one_line(remark));
  fmt::print(stderr, "hooke: wrote {} and {}\n", (folder / "report.html").string(),
             (folder / "compare.csv").string());
  const reports::Verdict verdict = reports::verdict_of(results);
  fmt::print(stderr, "{}: {}\n", reports::word_of(verdict), reason_for(verdict));
  return exit_status_of(verdict, options.strict);
}

Action declare_compare(Flags& flags) {
  const auto options = std::make_shared<CompareFlags>();
  flags.add({.name = "SCENE", .help = "Scene files; with none, eight built-in scenes"},
            options->scenes);
  flags.add(
      {"--built-in", "NAME", "One of the built-in scenes, such as stiff-net; may be repeated"},
      options->built_in);
  flags.add({"--solver", "NAME",
             "A solver, as for `validate`, or SOLVER:METHOD; may be repeated\n(default: fixed "
             "with each method, float, and every engine built in)"},
            options->solvers);
  options->time_limit.declare(flags);
  options->overrides.declare(flags);
  flags.add({"--csv", "", "Print the table as CSV"}, options->csv);
  options->jobs.declare(flags);
  flags.add({"--strict", "", "Exit with 1 for WARN too"}, options->strict);
  flags.add({"--out", "DIR", "Where the reports and compare.csv go (default hooke-report)"},
            options->out);
  return [options](const std::string& command_line) { return compare(*options, command_line); };
}

}  // namespace

constinit const Command kCompareCommand{
    "compare", "Measure several solvers on the same scenes: error, order, stability and cost",
    "hooke compare\n  hooke compare examples/spring.toml --solver fixed --solver bullet --csv",
    declare_compare, /*runs_solvers=*/true};

}  // namespace validation
