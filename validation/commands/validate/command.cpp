#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cases/suite.hpp"
#include "commands/common/commands.hpp"
#include "commands/common/execution_flags.hpp"
#include "commands/common/figures_flag.hpp"
#include "commands/common/frame_progress.hpp"
#include "commands/common/progress_line.hpp"
#include "commands/common/provenance.hpp"
#include "commands/common/results_files.hpp"
#include "commands/validate/resident.hpp"
#include "conformance/suite.hpp"
#include "escape.hpp"
#include "json.hpp"
#include "output_file.hpp"
#include "report_files.hpp"
#include "terminal.hpp"
#include "verdicts/scene_job.hpp"
#include "wording.hpp"

namespace validation {
namespace {

struct ValidateFlags {
  std::vector<std::string> scenes;
  std::string solver = "fixed";
  TimeLimit time_limit;
  Overrides overrides;
  Filter filter;
  std::optional<std::string> tolerance;
  std::string out = "hooke-report";
  FiguresFlag figures;
  std::optional<std::string> baseline;
  std::optional<std::string> save_baseline;
  GateFlags gate;
  JobCount jobs;
  bool list = false;
  bool thorough = false;
  bool verbose = false;
  bool strict = false;
  bool allow_unsupported = false;
};

// By default, conformance is for engines, and these families are for Hooke's own solvers. Each is
// given to the others when it is asked for.
constexpr std::string_view kOwnFamilies[] = {"statics",       "radau",       "joints",
                                             "forced",        "mechanisms",  "materials",
                                             "rigid-contact", "soft-contact"};

std::vector<Job> built_in_jobs(const ValidateFlags& options, const Solver& solver,
                               const std::optional<reports::Results>& baseline) {
  std::vector<Job> jobs;
  if (solver.has_substeps()) jobs = conformance_jobs(solver, options.solver);
  std::ranges::move(suite_jobs(solver, options.thorough), std::back_inserter(jobs));
  const std::vector<std::string>& globs = options.filter.globs;
  const auto names_conformance = [](const std::string& glob) {
    return glob.starts_with(kConformance);
  };
  if (solver.is_engine ? options.thorough || !globs.empty()
                       : std::ranges::any_of(globs, names_conformance))
    return jobs;
  std::erase_if(jobs, [&](const Job& job) {
    if (baseline && std::ranges::count(baseline->cases, job.id, &reports::Case::id) > 0)
      return false;
    const std::string_view family = reports::family_of(job.id);
    return solver.is_engine ? std::ranges::count(kOwnFamilies, family) > 0 : family == kConformance;
  });
  return jobs;
}

std::vector<Job> jobs_for(const ValidateFlags& options, const Solver& solver,
                          const std::optional<reports::Results>& baseline) {
  if (options.scenes.empty()) {
    if (options.overrides.any() || options.tolerance) {
      throw InputError(
          "--method, --substeps, --iterations and --tolerance need a scene file: the built-in "
          "suite's cases set their own");
    }
    return built_in_jobs(options, solver, baseline);
  }
  VerdictOptions asked{.tolerance = parse_tolerance(options.tolerance)};
  if (options.thorough) asked.seconds *= 10;
  if (options.tolerance || options.baseline)
    asked.if_unsupported = VerdictOptions::IfUnsupported::fail;
  if (options.allow_unsupported) asked.if_unsupported = VerdictOptions::IfUnsupported::allow;
  std::vector<Job> jobs;
  for (const Scene& scene : load_scenes(options.scenes, options.overrides))
    jobs.push_back(scene_job(scene, solver, asked));
  return jobs;
}

InputError nothing_selected() {
  return InputError{"--filter selects no check; `hooke validate --list` shows the cases"};
}

void list(const std::vector<Job>& jobs, const Filter& filter) {
  std::string text;
  for (const Job& job : jobs) {
    if (filter.may_select_from(job.id)) text += fmt::format("{:<44} {}\n", job.id, job.claim);
  }
  if (text.empty()) throw nothing_selected();
  print(text);
}

reports::Results run_with_progress(const std::vector<Job>& jobs, const Filter& filter,
                                   unsigned threads) {
  const ProgressLine line;
  const FrameProgress frames;
  return run_jobs(jobs, filter, threads, std::cref(line));
}

/// Reads the baseline, if there is one, and takes on its thoroughness.
std::optional<reports::Results> adopt_baseline(ValidateFlags& options) {
  if (!options.baseline) {
    if (options.gate.any())
      throw InputError(
          fmt::format("{} needs --baseline", options.gate.same_bits ? "--same-bits" : "--slack"));
    return std::nullopt;
  }
  reports::Results baseline = read_baseline(*options.baseline, options.filter);
  options.gate.require_hashes(baseline, *options.baseline);
  if (options.thorough && !baseline.made.thorough) {
    throw error_at(*options.baseline, 0,
                   "it was made without --thorough, which changes the figures; leave --thorough "
                   "out, or renew the baseline with it");
  }
  if (baseline.made.thorough && !options.thorough)
    fmt::print(stderr, "hooke: the baseline was made with --thorough, so this run is too\n");
  options.thorough = baseline.made.thorough;
  return baseline;
}

/// The flags that bear on a case's figures.
std::string settings_of(const ValidateFlags& options) {
  std::string words;
  const auto add = [&](const char* flag, const auto& value) {
    if (value) words += fmt::format(" {} {}", flag, reports::shell_word(fmt::format("{}", *value)));
  };
  add("--solver", options.solver == "fixed" ? std::nullopt : std::optional(options.solver));
  add("--time-limit", options.time_limit.given);
  add("--method", options.overrides.method);
  add("--substeps", options.overrides.substeps);
  add("--iterations", options.overrides.iterations);
  add("--stages", options.overrides.stages);
  add("--tolerance", options.tolerance);
  return words + (options.allow_unsupported ? " --allow-unsupported" : "") +
         (options.thorough ? " --thorough" : "");
}

void add_reruns(const ValidateFlags& options, const std::vector<Job>& jobs,
                reports::Results& results) {
  std::map<std::string, std::string> files;  // by case
  for (std::size_t i = 0; i < options.scenes.size(); ++i)
    files[jobs[i].id] = (options.scenes[i].starts_with('-') ? "./" : "") + options.scenes[i];
  for (reports::Case& entry : results.cases) {
    const std::string which = files.empty() ? "--filter " + reports::shell_word(entry.id)
                                            : reports::shell_word(files.at(entry.id));
    entry.rerun = "hooke validate " + which + settings_of(options);
  }
}

// A run that fails must not replace its own baseline, or running it again would pass.
std::filesystem::path folder_for(const reports::Results& results, const ValidateFlags& options) {
  const std::filesystem::path folder = options.out;
  std::error_code ignored;
  const bool holds_baseline =
      options.baseline && std::filesystem::equivalent(results_file(*options.baseline),
                                                      folder / "results.json", ignored);
  return holds_baseline && !reports::holds(results) ? folder / "rejected" : folder;
}

void write_files(const reports::Results& results, const ValidateFlags& options) {
  const std::filesystem::path folder = folder_for(results, options);
  reports::write_reports(results, folder, options.figures.files_of(results));
  fmt::print(stderr, "hooke: wrote {}\n", (folder / "report.html").string());
  if (!options.save_baseline) return;
  if (reports::holds(results)) {
    reports::write_whole(*options.save_baseline, reports::to_baseline(results));
    fmt::print(stderr, "hooke: wrote {}\n", *options.save_baseline);
  } else {
    fmt::print(stderr, "hooke: {} was not written, since the run failed\n", *options.save_baseline);
  }
}

ExitStatus validate(ValidateFlags options, const std::string& command_line) {
  (void)options.gate.slack();  // refuses a bad one before anything runs
  const std::optional<reports::Results> baseline = adopt_baseline(options);
  const Solver& solver = find_solver(options.solver, options.time_limit.seconds());
  const std::vector<Job> jobs = jobs_for(options, solver, baseline);
  const Filter& filter = options.filter;
  if (options.list) {
    list(jobs, filter);
    return kAllHeld;
  }

  reports::prepare_folder(options.out);
  options.figures.prepare();
  if (options.save_baseline) {
    for (const std::string& scene : options.scenes)
      require_apart(scene, options.save_baseline, "--save-baseline");
    reports::prepare_folder(std::filesystem::absolute(*options.save_baseline).parent_path());
  }
  announce(solver);
  if (options.scenes.empty()) keep_npm_engine_running(options.solver);
  reports::Results results = run_with_progress(jobs, filter, options.jobs.value());
  if (results.checks.empty()) throw nothing_selected();
  trace_to_causes(results);
  results.made = provenance();
  results.made.path = path_in_use();
  results.made.command = command_line;
  results.made.solver = solver.name;
  results.made.thorough = options.thorough;
  add_reruns(options, jobs, results);
  results.promises = promises_held_by(results.checks);
  if (baseline) results.gate = options.gate.compare(*baseline, results, *options.baseline);

  write_files(results, options);
  print(reports::to_terminal(results, {.colour = wants_colour(),
                                       .every_check = options.verbose || !options.scenes.empty()}));
  return exit_status_of(reports::verdict_of(results), options.strict);
}

Action declare_validate(Flags& flags) {
  const auto options = std::make_shared<ValidateFlags>();
  flags.add({.name = "SCENE", .help = "Scene files; with none, the built-in suite"},
            options->scenes);
  declare_solver(flags, options->solver);
  options->time_limit.declare(flags);
  options->overrides.declare(flags);
  flags.add({"--list", "", "List the cases and run nothing"}, options->list);
  flags.add(
      {"--filter", "GLOB", "Only the checks whose id, case or family matches; may be repeated"},
      options->filter.globs);
  flags.add({"--tolerance", "X",
             "Fail a scene whose discretisation error is larger, or cannot be measured:\nmetres, "
             "or a share of each body's own motion such as 1%"},
            options->tolerance);
  flags.add({"--strict", "", "Exit with 1 for WARN too"}, options->strict);
  flags.add({"--allow-unsupported", "", "Only warn of a scene that the solver cannot run"},
            options->allow_unsupported);
  flags.add({"--thorough", "", "Add the suite's finer levels; spend longer on a scene"},
            options->thorough);
  flags.add({"--baseline", "FILE",
             "Fail too if a figure is worse than in these results, or has vanished"},
            options->baseline);
  options->gate.declare(flags);
  flags.add({"--save-baseline", "FILE",
             "If no check fails, write a small baseline to keep in a repository"},
            options->save_baseline);
  flags.add({"-v,--verbose", "", "Print every check"}, options->verbose);
  options->jobs.declare(flags);
  flags.add({"--out", "DIR", "Where the results go (default hooke-report)"}, options->out);
  options->figures.declare(flags);
  return [options](const std::string& command_line) { return validate(*options, command_line); };
}

}  // namespace

constinit const Command kValidateCommand{
    "validate", "Run the built-in suite, or judge the given scenes",
    "hooke validate --filter 'oscillation/*'\n  hooke validate examples/spring.toml --substeps 64 "
    "--tolerance 1%",
    declare_validate, /*runs_solvers=*/true};

}  // namespace validation
