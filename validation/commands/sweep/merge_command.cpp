#include "commands/sweep/merge.hpp"

#include "commands/common/commands.hpp"
#include "commands/sweep/journal_writer.hpp"
#include "commands/sweep/output.hpp"

namespace validation {
namespace {

struct MergeFlags {
  std::vector<std::string> shards;
  SweepOutput output;
};

ExitStatus merge_shards(const MergeFlags& options, const std::string& command_line) {
  const FinishedSweep finished = merge(read_journals(options.shards));
  require_no_other_sweep(options.output.folder, finished.sweep);
  options.output.figure_files.prepare();
  return options.output.write(finished, command_line);
}

Action declare_merge(Flags& flags) {
  const auto options = std::make_shared<MergeFlags>();
  flags.add({.name = "SHARDS",
             .help = "The folders that the shards wrote to, or their journals",
             .required = true},
            options->shards);
  options->output.declare(flags);
  return
      [options](const std::string& command_line) { return merge_shards(*options, command_line); };
}

}  // namespace

constinit const Command kMergeCommand{"merge", "Join the shards of a sweep into its results",
                                      "hooke merge shard-1 shard-2 --out hooke-sweep",
                                      declare_merge};

}  // namespace validation
