// fault_judge FOLDER save|all|exact automatic|portable THREADS [GLOB...]
//
// Runs the built-in suite on `fixed` for the fault planter, and prints a line for each check: its
// status, id, measured value, bound, unit, and `reference` or `theory` for what it is held to,
// between tabs. With `save`, each case adds a line `words`, its id, and the words of its scenes.

#include <fmt/format.h>

#include <map>

#include "cases/suite.hpp"
#include "checks/oracle_mark.hpp"
#include "judge/record.hpp"
#include "solvers/fixed_execution.hpp"

namespace validation {
namespace {

void judge(const std::vector<std::string>& arguments) {
  const std::map<std::string, Reuse> reuses{
      {"save", Reuse::save}, {"all", Reuse::all}, {"exact", Reuse::exact}};
  const Reuse reuse = reuses.at(arguments.at(1));
  const std::map<std::string, hooke::Path> paths{{"automatic", hooke::Path::automatic},
                                                 {"portable", hooke::Path::portable}};
  fixed_execution().path = paths.at(arguments.at(2));
  const auto threads = static_cast<unsigned>(std::stoul(arguments.at(3)));
  const Filter filter{{arguments.begin() + 4, arguments.end()}};
  keep_runs_in(arguments[0], reuse);

  std::vector<Job> jobs = suite_jobs(kFixedSolver, false);
  std::map<std::string, std::string> words;
  for (Job& job : jobs) {
    job.run = [run = job.run, &found = words[job.id]](reports::Results& results) {
      run(results);
      for (const std::string& word : take_scene_words()) found += word + " ";
    };
  }

  const reports::Results results = run_jobs(jobs, filter, threads);
  for (const reports::Check& check : results.checks) {
    fmt::print("{}\t{}\t{}\t{}\t{}\t{}\n", reports::name_of(check.status), check.id, check.measured,
               check.bound, check.unit, is_against_oracle(check) ? "reference" : "theory");
  }
  if (reuse != Reuse::save) return;
  for (const reports::Case& entry : results.cases)
    fmt::print("words\t{}\t{}\n", entry.id, words[entry.id]);
}

}  // namespace
}  // namespace validation

int main(int count, char** words) {
  try {
    validation::judge({words + 1, words + count});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fault_judge: %s\n", error.what());
    return 2;
  }
}
