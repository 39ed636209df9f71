#include "history.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/common/commands.hpp"
#include "commands/common/figures_flag.hpp"
#include "commands/common/results_files.hpp"
#include "output_file.hpp"

namespace validation {
namespace {

struct HistoryFlags {
  std::vector<std::string> files;
  Filter filter;
  std::string out = "history.html";
  FiguresFlag figures;
};

ExitStatus history(const HistoryFlags& options) {
  if (options.files.size() < 2) throw InputError("a history needs at least two results files");
  std::vector<reports::NamedResults> runs;
  for (const std::string& file : options.files) {
    require_apart(results_file(file).string(), options.out, "--out");
    reports::Results results = selected(read_results(file), options.filter);
    results.cases.clear();  // their plots are most of a file, and there may be many files
    results.gate.reset();
    runs.push_back({file, std::move(results)});
  }
  if (std::all_of(runs.begin(), runs.end(),
                  [](const auto& run) { return run.results.checks.empty(); }))
    throw InputError("--filter selects no check in any of the files");
  options.figures.prepare();
  reports::write_together(
      options.figures.files_of(runs, {{options.out, reports::to_history(runs)}}));
  fmt::print(stderr, "hooke: wrote {}\n", options.out);
  return kAllHeld;
}

Action declare_history(Flags& flags) {
  const auto options = std::make_shared<HistoryFlags>();
  flags.add({.name = "RESULTS",
             .help = "Results files, baselines or reports' folders, oldest first",
             .required = true},
            options->files);
  flags.add({"--filter", "GLOB", "Plot only the checks that match; may be repeated"},
            options->filter.globs);
  flags.add({"--out", "FILE", "Where the page goes (default history.html)"}, options->out);
  options->figures.declare(flags);
  return [options](const std::string& /*command_line*/) { return history(*options); };
}

}  // namespace

constinit const Command kHistoryCommand{
    "history", "Plot each figure across several results files",
    "hooke history nightly/*.json --filter 'oscillation/*' --out history.html", declare_history};

}  // namespace validation
