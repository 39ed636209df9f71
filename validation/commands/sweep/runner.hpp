#pragma once

#include "checks/jobs.hpp"
#include "commands/sweep/journal_writer.hpp"
#include "commands/sweep/plan.hpp"

namespace validation {

/// What the journals of this plan say of it, when `build` runs it.
Sweep sweep_of(const Plan& plan, std::string build);

/// The shard's points that the journal lacks, and those at which an outside program failed.
std::vector<std::size_t> points_to_run(const Journal& journal);

/// Measures the points, and adds each to the journal as soon as it is done.
void run_points(const Plan& plan, std::vector<std::size_t> points, unsigned threads,
                JournalWriter& journal, const Progress& progress);

}  // namespace validation
