#pragma once

#include <string>

#include "commands/audit/audit.hpp"
#include "results.hpp"

namespace validation {

/// The checks, and one case `audit/STEM` whose notes are the verdict.
reports::Results results_of(const Audit& audit);

/// What `hooke audit --json` prints. `holds` says whether every check did.
std::string json_of(const Audit& audit, bool holds);

}  // namespace validation
