#include <fmt/format.h>

#include "commands/common/commands.hpp"
#include "commands/common/results_files.hpp"
#include "commands/diff/divergence.hpp"
#include "commands/diff/trajectory_reader.hpp"
#include "commands/simulate/snapshot_file.hpp"
#include "numbers/limits.hpp"
#include "terminal.hpp"

namespace validation {
namespace {

struct DiffFlags {
  std::string old_file;
  std::string new_file;
  GateFlags gate;
  Filter filter;
  std::vector<std::string> tolerances;
};

enum class Content { results, trajectory, snapshot };

// By what the file holds, since a pipe has no name to go by; failing that, by its name, so that
// the right reader says what is wrong with it.
std::optional<Content> content_of(const InputStream& input) {
  if (holds_snapshot(input)) return Content::snapshot;
  if (holds_trajectory(input)) return Content::trajectory;
  const std::filesystem::path extension = std::filesystem::path(input.file()).extension();
  if (extension == ".json") return Content::results;
  if (extension == ".csv") return Content::trajectory;
  if (extension == ".snapshot") return Content::snapshot;
  return std::nullopt;
}

Content shared_content(const InputStream& first, const InputStream& second) {
  constexpr std::array kNames{"a results file", "a trajectory", "a snapshot"};
  const std::optional<Content> a = content_of(first);
  const std::optional<Content> b = content_of(second);
  if (a && b && a != b) {
    throw InputError(fmt::format("{} is {}, and {} is {}: only two of a kind can be compared",
                                 first.file(), kNames.at(static_cast<std::size_t>(*a)),
                                 second.file(), kNames.at(static_cast<std::size_t>(*b))));
  }
  return a.value_or(b.value_or(Content::results));
}

ExitStatus diff_results(const DiffFlags& options, InputStream first, InputStream second) {
  const auto read = [](InputStream& input) {
    return parse_results(input.rest(limits::kFileBytes), input.file());
  };
  const reports::Results baseline = as_baseline(read(first), options.old_file, options.filter);
  options.gate.require_hashes(baseline, options.old_file);
  const reports::Results now = selected(read(second), options.filter);
  const reports::Comparison comparison = options.gate.compare(baseline, now, options.old_file);
  print(reports::to_terminal(comparison, {.colour = wants_colour()}));
  return comparison.holds() ? kAllHeld : kCheckFailed;
}

ExitStatus diff(const DiffFlags& options) {
  (void)options.gate.slack();  // refuses a bad one before anything is read
  InputStream first(results_file(options.old_file).string());
  InputStream second(results_file(options.new_file).string());
  const Content content = shared_content(first, second);
  const bool is_tolerant = !options.tolerances.empty();
  if (is_tolerant && content != Content::trajectory)
    throw InputError("--tolerance is for two trajectories; results take --slack");
  if (is_tolerant && options.gate.same_bits)
    throw InputError("give --tolerance or --same-bits, but not both");
  if (content == Content::results)
    return diff_results(options, std::move(first), std::move(second));

  if (options.gate.given_slack || (!is_tolerant && !options.filter.globs.empty())) {
    throw InputError(
        "--slack and --filter are for results; two runs are compared to the last bit, "
        "or two trajectories within a --tolerance, whose columns --filter chooses");
  }
  const auto compare = content == Content::snapshot ? compare_snapshots : compare_trajectories;
  const Divergence divergence =
      is_tolerant ? compare_within(std::move(first), std::move(second),
                                   parse_tolerances(options.tolerances), options.filter.globs)
                  : compare(std::move(first), std::move(second));
  print(divergence.report);
  return divergence.found ? kCheckFailed : kAllHeld;
}

Action declare_diff(Flags& flags) {
  const auto options = std::make_shared<DiffFlags>();
  flags.add({.name = "OLD",
             .help = "A results file, a baseline or a report's folder; a trajectory; or a snapshot",
             .required = true},
            options->old_file);
  flags.add({.name = "NEW", .help = "The file to compare with it", .required = true},
            options->new_file);
  options->gate.declare(flags);
  flags.add(
      {"--filter", "GLOB",
       "Compare only the checks, or with --tolerance the columns, that\nmatch; may be repeated"},
      options->filter.globs);
  flags.add({"--tolerance", "X",
             "The gap to accept between two trajectories: in SI units, or a share\nof the motion "
             "such as 1%. Given twice, the two add"},
            options->tolerances);
  return [options](const std::string& /*command_line*/) { return diff(*options); };
}

}  // namespace

constinit const Command kDiffCommand{
    "diff", "List what changed between two results, or name where two runs first differ",
    "hooke diff before/results.json after/results.json --slack 5%\n  hooke diff first.csv "
    "second.csv\n  hooke diff first.csv second.csv --tolerance 1%",
    declare_diff};

}  // namespace validation
