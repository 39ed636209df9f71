#pragma once

namespace validation {

/// Parses the program's arguments, runs the command that they name, and returns its exit status.
int run_command(int count, char** words);

}  // namespace validation
