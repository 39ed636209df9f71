#pragma once

#include <optional>
#include <string>

#include "commands/common/flags.hpp"

namespace validation {

/// `--threads` and `--path`, of every command that runs the library.
struct ExecutionFlags {
  std::optional<int> threads;
  std::optional<std::string> path;

  void declare(Flags& flags);
  /// Sets fixed_execution(). @throws InputError for a path that is unknown or not available.
  void apply() const;
};

/// The name of the path that the library takes in this process; never `automatic`.
std::string path_in_use();

}  // namespace validation
