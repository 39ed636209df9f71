#pragma once

#include <string>
#include <vector>

#include "commands/audit/exact_samples.hpp"

namespace validation {

/// Pairs a trace's columns with a scene's: as `names` say, each `SCENE_COLUMN=TRACE_COLUMN`, with
/// `-` or `FACTOR*` before the second if it is to be scaled, or a
/// name alone; or with none given, all whose names show what they are. Each signal then has its
/// scene column's unit. @throws InputError
std::vector<Recording> recordings_of(const Trace& trace, const Scene& scene,
                                     const std::vector<std::string>& names, const Timing& timing);

}  // namespace validation
