// The solvers `exec:PROGRAM`.

#include <fmt/format.h>

#include "numbers/limits.hpp"
#include "solvers/adapter.hpp"
#include "solvers/engines/engines.hpp"
#include "solvers/engines/exec_protocol.hpp"
#include "solvers/engines/process.hpp"
#include "solvers/memory_limit.hpp"

namespace validation {
namespace {

// A program's precision is unknown, so it is allowed single precision's rounding.
constexpr Arithmetic kAssumedArithmetic{.relative = 0x1p-23};

// Rigid bodies, plain springs and kicks, and nothing more.
constexpr Features kProgramFeatures{};

// Room for comments, for columns of its own, and for a blown-up double written out in full.
std::size_t output_limit(const Scene& scene) {
  constexpr std::size_t kBytesACell = 400;
  constexpr std::size_t kSpareBytes = 1 << 20;
  const auto rows = static_cast<std::size_t>(scene.solver.frames()) + 2;
  return std::min<std::size_t>(kSpareBytes + kBytesACell * rows * reply_columns(scene).size(),
                               limits::kKeptBytes);
}

void run(const std::string& command, double time_limit, const Scene& scene, FrameSink& sink) {
  const RigidScene rigid = to_rigid_scene(scene, kAssumedArithmetic);
  std::vector<std::vector<RigidState>> frames;
  require_memory(scene, scene.solver.frames() + 1, rigid.bodies.size() * sizeof(RigidState));
  try {
    const ProcessLimits allowed{.seconds = time_limit, .output_bytes = output_limit(scene)};
    frames = read_reply(run_process(command, write_request(scene, kProgramFeatures), allowed),
                        scene, rigid);
  } catch (const ProgramFailure& cause) {
    throw ProgramFailure(fmt::format("{}{}: {}", kExecPrefix, command, cause.what()));
  }
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    for (std::size_t body = 0; body < rigid.bodies.size(); ++body) {
      if (has_blown_up(frames[frame][body]))
        throw blow_up(scene, static_cast<std::int64_t>(frame), body);
    }
  }

  const std::vector<std::optional<double>> no_breaks(rigid.springs.size());
  std::size_t index = 0;
  deliver_frames(
      scene, sink, [&] { ++index; }, [&] { return frame_of(rigid, frames[index], no_breaks); });
}

}  // namespace

Solver exec_solver(const std::string& command, double time_limit) {
  if (command.find_first_not_of(" \t") == std::string::npos)
    throw InputError("exec: needs a program, as in --solver exec:./my-solver");
  return {
      .name = std::string(kExecPrefix) + command,
      .description = "an outside program",
      .follows_scheme = false,
      .is_engine = true,
      .settings = fmt::format("an outside program, with {} s for each run; taken to have single "
                              "precision",
                              time_limit),
      .arithmetic = kAssumedArithmetic,
      .features = kProgramFeatures,
      .refusal = "an outside program is not given",
      .solve = [=](const Scene& scene, FrameSink& sink) { run(command, time_limit, scene, sink); },
      .format = with_digits<17>};
}

}  // namespace validation
