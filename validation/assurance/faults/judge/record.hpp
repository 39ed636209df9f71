#pragma once

// Makes record() take from a folder the runs that a fault cannot have changed.

#include <filesystem>
#include <set>
#include <string>

namespace validation {

/// The runs of `fixed` are always computed.
enum class Reuse {
  save,   ///< compute the other solvers' runs and keep them
  all,    ///< the fault is in lib/ alone
  exact,  ///< it is in the reference's schemes too
};

/// Call it once, before anything is recorded.
void keep_runs_in(std::filesystem::path folder, Reuse reuse);

/// The words in the scenes that this thread has recorded while saving, since the last call.
std::set<std::string> take_scene_words();

}  // namespace validation
