#pragma once

#include <string>

#include "results.hpp"

namespace validation {

/// This build and this machine; without the command and the solver.
reports::Provenance provenance();

/// The words of a command, quoted where a shell would need it.
std::string command_line(int count, const char* const* words);

}  // namespace validation
