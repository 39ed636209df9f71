#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace validation {

struct ProcessLimits {
  double seconds = 0;
  std::size_t output_bytes = 0;
};

/// Runs a shell command with `input` on its standard input, and returns its standard output. What
/// it starts is ended when it ends, when it passes a limit, and when this process dies.
/// @throws ProgramFailure with the cause, and the end of its standard error.
std::string run_process(const std::string& command, const std::string& input,
                        const ProcessLimits& limits);

/// What an outside solver is run by. The scoreboard, in a process that runs one engine alone, puts
/// here a way to keep that engine's program running between scenes.
inline std::function<decltype(run_process)> program_runner = run_process;

/// The processor time that programs say their runs have taken in other processes, such as a server.
inline std::atomic<double> seconds_elsewhere = 0;

/// A program's text, with a question mark for each byte that is not plain ASCII.
std::string printable(std::string_view text);

}  // namespace validation
