// The solvers that are outside programs: `exec:PROGRAM`, and those with a manifest.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "formats/text_file.hpp"
#include "numbers/limits.hpp"
#include "solvers/adapter.hpp"
#include "solvers/engines/engines.hpp"
#include "solvers/engines/exec_protocol.hpp"
#include "solvers/engines/joint_coordinates.hpp"
#include "solvers/engines/process.hpp"
#include "solvers/memory_limit.hpp"

namespace validation {
namespace {

using Rows = std::vector<std::vector<double>>;

// Room for comments, for columns of its own, and for a blown-up double written out in full.
std::size_t output_limit(const Scene& scene, std::size_t columns) {
  constexpr std::size_t kBytesACell = 400;
  constexpr std::size_t kSpareBytes = 1 << 20;
  const auto rows = static_cast<std::size_t>(scene.solver.frames()) + 2;
  return std::min<std::size_t>(kSpareBytes + kBytesACell * rows * columns, limits::kKeptBytes);
}

// The subject of `bob.vx` is a body, and that of `beam.7.vx` a deformable.
SolverFailure blow_up_in(const Scene& scene, std::int64_t frame, const std::string& column) {
  const auto body =
      std::ranges::find(scene.bodies, column.substr(0, column.find('.')), &Body::name);
  if (body != scene.bodies.end() && column[column.find('.') + 1] != 'c')
    return blow_up(scene, frame, static_cast<std::size_t>(body - scene.bodies.begin()));
  return failure_at(scene, frame, column, "blew up: it is NaN, infinite or far too large");
}

void require_no_blow_up(const Scene& scene, const std::vector<std::string>& columns,
                        const Rows& rows) {
  std::vector<bool> starts_a_velocity;
  starts_a_velocity.reserve(columns.size());
  for (const std::string& name : columns)
    starts_a_velocity.push_back(name.ends_with(".vx") || name.ends_with(".wx"));
  for (std::size_t frame = 0; frame < rows.size(); ++frame) {
    const std::vector<double>& row = rows[frame];
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!std::isfinite(row[i]) ||
          (starts_a_velocity[i] && has_blown_up({.velocity = {row[i], row[i + 1], row[i + 2]}})))
        throw blow_up_in(scene, static_cast<std::int64_t>(frame), columns[i]);
    }
  }
}

/// A program with its settings, and what it has said of itself so far.
class Program {
 public:
  Program(Manifest manifest, double time_limit)
      : manifest_(std::move(manifest)), time_limit_(time_limit) {}

  void run(const Scene& scene, FrameSink& sink) {
    const RigidScene rigid = to_rigid_scene(scene, manifest_.precision.arithmetic);
    require_memory(scene, scene.solver.frames() + 1, state_bytes(scene));
    const std::vector<std::string> columns = reply_columns(scene, manifest_);
    const Rows rows = ask(scene, columns, sink);
    require_no_blow_up(scene, columns, rows);

    // Turns are counted through every frame, wanted or not.
    std::size_t index = 0;
    Frame last;
    const auto make = [&] {
      Frame frame = frame_of_row(rows[index], scene, rigid, manifest_);
      measure_joints(scene, index == 0 ? nullptr : &last, frame);
      return frame;
    };
    const bool counts_turns = !scene.joints.empty();
    if (counts_turns) last = make();
    const auto step = [&] {
      ++index;
      if (counts_turns) last = make();
    };
    deliver_frames(scene, sink, step, [&] { return counts_turns ? last : make(); });
  }

  [[nodiscard]] std::string settings() {
    const std::lock_guard lock(mutex_);
    std::map<std::string, std::string> values;
    for (const Setting& setting : manifest_.settings) values[setting.key] = setting.text();
    for (const auto& [key, told] : told_) values[key] = fmt::format("{}", fmt::join(told, " or "));
    std::string text = fmt::format("an outside program in {}", manifest_.precision.name);
    if (!versions_.empty()) text += fmt::format(", version {}", fmt::join(versions_, " or "));
    const char* separator = "; ";
    for (const auto& [key, value] : values)
      text += fmt::format("{}{} = {}", std::exchange(separator, ", "), key, value);
    return text;
  }

 private:
  static std::size_t state_bytes(const Scene& scene) {
    std::size_t bytes = scene.bodies.size() * sizeof(RigidState);
    for (const Deformable& body : scene.deformables)
      bytes += body.mesh.nodes.size() * 2 * sizeof(Vec);
    return bytes;
  }

  [[nodiscard]] std::string shell_command() const {
    if (manifest_.folder.empty()) return manifest_.command;
    return fmt::format("cd '{}' || exit; {}", replaced(manifest_.folder.string(), "'", "'\\''"),
                       manifest_.command);
  }

  Rows ask(const Scene& scene, const std::vector<std::string>& columns, FrameSink& sink) try {
    const ProcessLimits allowed{time_limit_, output_limit(scene, columns.size())};
    std::string reply = program_runner(shell_command(), write_request(scene, manifest_), allowed);
    const Remarks remarks = manifest_.format == 1 ? Remarks() : remarks_in(reply);
    remember(remarks);
    seconds_elsewhere += remarks.seconds;
    for (const std::string& warning : remarks.warnings)
      sink.warn(fmt::format("{}: {}", manifest_.name, warning));
    if (!remarks.limit.empty()) {
      throw SolverFailure(Source{.file = scene.solver.source.file}.message(
          "", fmt::format("{} reached a limit of its own: {}", manifest_.name, remarks.limit)));
    }
    return read_reply(std::move(reply), scene, columns);
  } catch (const ProgramFailure& cause) {
    throw ProgramFailure(
        fmt::format("{}: {}{}", manifest_.name, cause.what(), advice(cause.what())));
  }

  // These are the shell's own statuses, for a program that it cannot find or start.
  [[nodiscard]] std::string_view advice(std::string_view cause) const {
    if (manifest_.folder.empty() || !(cause.starts_with("exited with status 126") ||
                                      cause.starts_with("exited with status 127")))
      return "";
    return ". A shell runs the command in the manifest's folder: a program there must be "
           "executable, and be written as ./NAME, with quotes round a name that has spaces";
  }

  // A setting may follow the scene, so each value is kept, or the first few in their own order.
  void remember(const Remarks& remarks) {
    const auto add = [](std::set<std::string>& seen, const std::string& value) {
      constexpr std::size_t kMostValues = 3;
      seen.insert(value);
      if (seen.size() <= kMostValues) return;
      seen.erase("…");
      while (seen.size() > kMostValues) seen.erase(std::prev(seen.end()));
      seen.insert("…");
    };
    const std::lock_guard lock(mutex_);
    if (!remarks.version.empty()) add(versions_, remarks.version);
    for (const auto& [key, value] : remarks.settings) add(told_[key], value);
  }

  const Manifest manifest_;
  const double time_limit_;
  std::mutex mutex_;
  std::set<std::string> versions_;
  std::map<std::string, std::set<std::string>> told_;
};

Solver solver_of(const Manifest& manifest, const std::shared_ptr<Program>& program) {
  return {.name = manifest.name,
          .description = "an outside program",
          .follows_scheme = false,
          .is_engine = true,
          .arithmetic = manifest.precision.arithmetic,
          .features = manifest.features,
          .solve = [program](const Scene& scene, FrameSink& sink) { program->run(scene, sink); },
          .format = with_digits<17>};
}

Solver declared_solver(const Manifest& manifest, double time_limit) {
  const auto program = std::make_shared<Program>(manifest, time_limit);
  Solver solver = solver_of(manifest, program);
  solver.settings = program->settings();
  solver.refusal = fmt::format("the manifest of {} does not cover", manifest.name);
  solver.values = manifest.settings;
  solver.configured = [=](const SettingValues& values) {
    Manifest changed = manifest;
    changed.settings = values;
    return declared_solver(changed, time_limit);
  };
  solver.reports_reactions = manifest.reports_reactions;
  solver.reports_contact_forces = manifest.reports_contact_forces;
  solver.is_deterministic = manifest.is_deterministic;
  solver.approximations = manifest.approximations;
  solver.cost_note = manifest.cost_note;
  solver.told_settings = [program] { return program->settings(); };
  solver.identify = [manifest](const std::function<void(std::string_view)>& take) {
    take(manifest.content);
    read_watched(manifest, take);
  };
  return solver;
}

}  // namespace

Solver exec_solver(const std::string& command, double time_limit) {
  if (command.find_first_not_of(" \t") == std::string::npos)
    throw InputError("exec: needs a program, as in --solver exec:./my-solver");
  const Manifest manifest{
      .name = std::string(kExecPrefix) + command, .command = command, .format = 1};
  Solver solver = solver_of(manifest, std::make_shared<Program>(manifest, time_limit));
  solver.settings = fmt::format(
      "an outside program, with {} s for each run; taken to have single precision", time_limit);
  solver.refusal = "an outside program is not given";
  return solver;
}

Solver manifest_solver(const std::filesystem::path& file, double time_limit) {
  return declared_solver(read_manifest(file), time_limit);
}

}  // namespace validation
