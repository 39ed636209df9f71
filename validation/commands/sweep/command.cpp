#include <fmt/format.h>

#include <algorithm>

#include "analysis/hash.hpp"
#include "commands/common/commands.hpp"
#include "commands/common/execution_flags.hpp"
#include "commands/common/progress_line.hpp"
#include "commands/common/provenance.hpp"
#include "commands/sweep/output.hpp"
#include "commands/sweep/runner.hpp"
#include "escape.hpp"
#include "formats/text_file.hpp"
#include "wording.hpp"

namespace validation {
namespace {

struct SweepFlags {
  std::string scene;
  std::vector<std::string> varied;
  std::string solver = "fixed";
  TimeLimit time_limit;
  Overrides overrides;
  std::optional<std::string> shard;
  JobCount jobs;
  SweepOutput output;
};

// A flag that sets one value is an axis of one value, so it has a column like the rest.
Grid grid_of(const SweepFlags& options) {
  Grid grid;
  for (const std::string& text : options.varied) grid.axes.push_back(parse_axis(text));
  const Overrides& set = options.overrides;
  if (set.method) grid.axes.push_back({"solver.method", {*set.method}});
  if (set.substeps) grid.axes.push_back({"solver.substeps", {std::to_string(*set.substeps)}});
  if (set.iterations) grid.axes.push_back({"solver.iterations", {std::to_string(*set.iterations)}});
  if (set.stages) grid.axes.push_back({"solver.stages", {std::to_string(*set.stages)}});
  const bool varies_solver = std::any_of(grid.axes.begin(), grid.axes.end(),
                                         [](const Axis& axis) { return axis.key == kSolverKey; });
  if (!varies_solver || options.solver != SweepFlags().solver)
    grid.axes.push_back({std::string(kSolverKey), {options.solver}});
  return grid;
}

// Where no commit says what the code was, the program's own bytes must.
std::string this_build() {
  const reports::Provenance made = provenance();
  std::string build = fmt::format("hooke {} ({}, {})", made.version, made.commit, made.compiler);
  const std::filesystem::path program = "/proc/self/exe";
  if ((made.commit == "unknown" || made.commit.ends_with("-dirty")) && exists(program))
    build += " with the hash " + Hash().add(read_file(program)).text();
  return build;
}

void announce_sweep(const Plan& plan, const Journal& found, std::size_t points_left) {
  for (const Solver* solver : plan.solvers()) announce(*solver);
  for (const std::string& warning : plan.scene(0).warnings)
    fmt::print(stderr, "hooke: warning: {}\n", reports::readable(warning));
  if (found.damaged_lines > 0) {
    fmt::print(stderr, "hooke: warning: {}: ignoring damaged lines: {}\n", found.file.string(),
               found.damaged_lines);
  }
  if (found.points.empty()) return;
  const std::size_t all = found.shard.points(plan.grid().size()).size();
  const std::size_t done = all - points_left;
  fmt::print(stderr, "hooke: resuming {}: {} of {} {} done\n", found.file.string(), done,
             reports::counted(all, "point"), done == 1 ? "is" : "are");
}

ExitStatus sweep(const SweepFlags& options, const std::string& command_line) {
  const Shard shard = options.shard ? parse_shard(*options.shard) : Shard();
  const unsigned threads = options.jobs.value();
  const Plan plan(options.scene, grid_of(options), {threads, options.time_limit.seconds()});

  options.output.figure_files.prepare();
  JournalWriter writer(options.output.folder, sweep_of(plan, this_build()), shard);
  const std::vector<std::size_t> points = points_to_run(writer.found());
  announce_sweep(plan, writer.found(), points.size());
  {
    const ProgressLine line;
    run_points(plan, points, threads, writer, std::cref(line));
  }
  const Journal journal = writer.finish();
  if (shard.count == 1) return options.output.write(merge({journal}), command_line, path_in_use());
  fmt::print(stderr, "hooke: shard {} has its {} of the {}, in {}; `hooke merge` joins all\n",
             shard.text(), journal.points.size(), reports::counted(plan.grid().size(), "point"),
             journal.file.string());
  return kAllHeld;
}

Action declare_sweep(Flags& flags) {
  const auto options = std::make_shared<SweepFlags>();
  flags.add({.name = "SCENE", .help = "The scene file", .required = true}, options->scene);
  flags.add({"--vary", "KEY=VALUES",
             "An axis of the grid; may be repeated.\n"
             "KEY: solver, method, solver.substeps, spring.NAME.stiffness,\n"
             "body.NAME.position.x, kick.1.time, spring.*.damping, an engine's\n"
             "settings.KEY and so on.\n"
             "VALUES: a list, 1,8,64, which may hold ranges: 1..8, 0..1:0.25 (step),\n"
             "1..64:x2 (factor), 0..1:lin5 and 10..1e4:log7 (count)",
             true},
            options->varied);
  declare_solver(flags, options->solver);
  options->time_limit.declare(flags);
  options->overrides.declare(flags);
  flags.add({"--shard", "I/N", "Run only part I of N, counting from 1; `hooke merge` joins them"},
            options->shard);
  options->jobs.declare(flags);
  options->output.declare(flags);
  return [options](const std::string& command_line) { return sweep(*options, command_line); };
}

}  // namespace

constinit const Command kSweepCommand{
    "sweep", "Run a scene over a grid of settings; run it again to resume",
    "hooke sweep examples/spring.toml --vary solver.substeps=1..64:x2 --vary method=xpbd,explicit",
    declare_sweep, /*runs_solvers=*/true};

}  // namespace validation
