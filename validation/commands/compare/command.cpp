#include <fmt/format.h>

#include <algorithm>

#include "cases/common_scenes.hpp"
#include "commands/common/commands.hpp"
#include "commands/common/execution_flags.hpp"
#include "commands/common/figures_flag.hpp"
#include "commands/common/progress_line.hpp"
#include "commands/common/provenance.hpp"
#include "commands/compare/board/page.hpp"
#include "commands/compare/board/sentences.hpp"
#include "commands/compare/board/tables.hpp"
#include "commands/compare/solver_comparison.hpp"
#include "escape.hpp"
#include "json.hpp"
#include "junit.hpp"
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
  FiguresFlag figures;
  bool csv = false;
  bool strict = false;
  bool all = false;
  std::optional<std::string> budget;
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
    print_notes(scene);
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

reports::Provenance comparison_made(const std::vector<std::string>& solvers,
                                    const std::string& command_line) {
  reports::Provenance made = provenance();
  made.path = path_in_use();
  made.command = command_line;
  for (const std::string& name : solvers) made.solver += (made.solver.empty() ? "" : ", ") + name;
  return made;
}

double budget_in(const std::optional<std::string>& text) try {
  if (!text) return board::kDefaultBudget;
  const Number seconds = Number::parse(*text);
  if (seconds < Number("0.001") || seconds > 10)
    throw std::invalid_argument("it must be from 0.001 to 10 seconds");
  return seconds.to_double();
} catch (const std::invalid_argument& error) {
  throw InputError(fmt::format("--budget: {}", error.what()));
}

// A line for each scene stays, so that a log shows progress too.
void fill_with_progress(board::Scoreboard& scores, const CompareFlags& options) {
  const ProgressLine line;
  const auto step = [&](std::size_t done, std::size_t total, const std::string& what) {
    line(done, total, reports::one_line(what));
  };
  const auto row_done = [&](std::size_t row) {
    line.erase();
    fmt::print(stderr, "hooke: [{}/{}] {}: {}\n", row + 1, scores.rows.size(),
               scores.rows[row].phenomenon, reports::one_line(scores.rows[row].scene.name));
  };
  scores.run(options.jobs.value(), options.time_limit.seconds(), {step, row_done});
}

ExitStatus compare_all(const CompareFlags& options, const std::string& command_line) {
  if (options.overrides.any()) {
    throw InputError(
        "--all chooses each solver's settings, and takes no --method, --substeps, --stages or "
        "--iterations");
  }
  board::Scoreboard scores{.rows = board::rows_for(load_scenes(options.scenes, {}),
                                                   options.built_in, budget_in(options.budget))};
  scores.entrants = board::entrants_for(options.solvers, options.time_limit.seconds());
  const std::filesystem::path folder = options.out;
  reports::prepare_folder(folder);
  options.figures.prepare();
  std::vector<std::string> names;
  for (board::Entrant& entrant : scores.entrants) {
    names.push_back(entrant.name);
    if (entrant.is_ours) entrant.version = provenance().version;
  }
  fill_with_progress(scores, options);

  reports::Results results = board::to_results(scores);
  results.made = comparison_made(names, command_line);
  const std::vector<reports::FileText> files{
      {folder / "report.html", board::to_html(scores, results)},
      {folder / "compare.csv", board::cells_csv(scores)},
      {folder / "runs.csv", board::runs_csv(scores)},
      {folder / "summary.md", board::to_markdown(scores, results.made)},
      {folder / "results.json", reports::to_json(results)},
      {folder / "junit.xml", reports::to_junit(results)}};
  reports::write_together(options.figures.files_of(scores, files));

  print(options.csv ? board::cells_csv(scores) : board::to_terminal(scores));
  for (const std::string& gap : board::gaps_in(scores))
    fmt::print(stderr, "hooke: {}\n", reports::one_line(gap));
  fmt::print(stderr, "hooke: wrote {} and {}, which give the reason for each empty cell\n",
             files[0].path.string(), files[1].path.string());
  const reports::Verdict verdict = reports::verdict_of(results);
  fmt::print(stderr, "{}: {}\n", reports::word_of(verdict),
             verdict == reports::Verdict::fail   ? "Hooke crashed, or nothing was measured"
             : verdict == reports::Verdict::warn ? "some cells could not be measured"
                                                 : reports::meaning_in_comparison(verdict));
  return exit_status_of(verdict, options.strict);
}

ExitStatus compare(const CompareFlags& options, const std::string& command_line) {
  if (options.all) return compare_all(options, command_line);
  if (options.budget) throw InputError("--budget needs --all");
  std::vector<ComparedScene> scenes = scenes_for(options);
  const std::vector<std::string> names =
      options.solvers.empty() ? default_solver_choices(methods_to_add(options, scenes))
                              : options.solvers;
  SolverComparison comparison{find_solver_choices(names, options.time_limit.seconds()),
                              std::move(scenes)};
  const std::filesystem::path folder = options.out;
  reports::prepare_folder(folder);
  options.figures.prepare();
  for (const SolverChoice& choice : comparison.choices) announce(*choice.solver);
  compare_with_progress(comparison, options.jobs.value());

  reports::Results results = comparison.results();
  results.made = comparison_made(names, command_line);
  reports::write_reports(results, folder,
                         options.figures.files_of(results, {{"compare.csv", comparison.csv()}}));

  print(options.csv ? comparison.csv() : reports::to_terminal(comparison.table()));
  for (const std::string& remark : comparison.remarks())
    fmt::print(stderr, "hooke: {}\n", reports::one_line(remark));
  fmt::print(stderr, "hooke: wrote {} and {}\n", (folder / "report.html").string(),
             (folder / "compare.csv").string());
  const reports::Verdict verdict = reports::verdict_of(results);
  fmt::print(stderr, "{}: {}\n", reports::word_of(verdict),
             reports::meaning_in_comparison(verdict));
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
  flags.add({"--all", "",
             "The scoreboard: every engine on every phenomenon, at its defaults and at equal\n"
             "cost. --built-in and --solver select a part, and any other --solver is added"},
            options->all);
  flags.add({"--budget", "SECONDS",
             fmt::format("With --all, the processor time for a run at equal cost (default {})",
                         board::kDefaultBudget)},
            options->budget);
  options->time_limit.declare(flags);
  options->overrides.declare(flags);
  flags.add({"--csv", "", "Print the table as CSV"}, options->csv);
  options->jobs.declare(flags);
  flags.add({"--strict", "", "Exit with 1 for WARN too"}, options->strict);
  flags.add({"--out", "DIR", "Where the reports and compare.csv go (default hooke-report)"},
            options->out);
  options->figures.declare(flags);
  return [options](const std::string& command_line) { return compare(*options, command_line); };
}

}  // namespace

constinit const Command kCompareCommand{
    "compare", "Measure several solvers on the same scenes: error, order, stability and cost",
    "hooke compare --all\n  hooke compare examples/spring.toml --solver fixed --solver bullet "
    "--csv",
    declare_compare, /*runs_solvers=*/true};

}  // namespace validation
