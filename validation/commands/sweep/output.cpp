#include "commands/sweep/output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "commands/common/provenance.hpp"
#include "commands/sweep/summary.hpp"
#include "commands/sweep/tables.hpp"
#include "output_file.hpp"
#include "report_files.hpp"
#include "terminal.hpp"

namespace validation {

void SweepOutput::declare(Flags& flags) {
  flags.add({"--strict", "", "Exit with 1 if a point stops or misses an [[expect]]"}, strict);
  flags.add({"--out", "DIR", "Where the results go (default hooke-sweep)"}, folder);
  figure_files.declare(flags);
}

ExitStatus SweepOutput::write(const FinishedSweep& finished, const std::string& command_line,
                              const std::string& path) const {
  constexpr std::size_t kMostRows = 100;
  reports::Results results = results_of(finished, strict);
  results.made = provenance();
  results.made.path = path;
  results.made.command = command_line;
  results.made.solver_revision = finished.sweep.solver_revision;  // a merge runs no solver
  for (const Axis& axis : finished.sweep.grid.axes) {
    if (axis.key == kSolverKey) results.made.solver = fmt::to_string(fmt::join(axis.values, ", "));
  }
  results.cases.front().notes.push_back("the points were run by " + finished.sweep.build);

  const std::filesystem::path out = folder;
  // sweep.csv is last, since it marks the end.
  reports::write_reports(results, out,
                         figure_files.files_of(results, {{"times.csv", times_csv(finished)},
                                                         {"sweep.csv", figures_csv(finished)}}));
  fmt::print(stderr, "hooke: wrote {} and {}\n", (out / "sweep.csv").string(),
             (out / "report.html").string());
  print(fmt::format("{}\n{}\n", reports::to_terminal(overview(finished, kMostRows)),
                    headline(finished)));

  const auto is_ok = [](const Figures& figures) { return figures.status == kOk; };
  if (std::none_of(finished.points.begin(), finished.points.end(), is_ok)) return kSolverStopped;
  return reports::tally(results.checks).holds() ? kAllHeld : kCheckFailed;
}

}  // namespace validation
