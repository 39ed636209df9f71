#include <fmt/core.h>

#include <functional>

#include "analysis/columns.hpp"
#include "analysis/hash.hpp"
#include "analysis/rows.hpp"
#include "analysis/soft_warnings.hpp"
#include "analysis/springs.hpp"
#include "cli/commands.hpp"
#include "cli/vtk_animation.hpp"
#include "output_file.hpp"
#include "solvers/solver.hpp"

namespace validation {
namespace {

struct Options {
  std::string scene;
  std::string solver = "fixed";
  TimeLimit time_limit;
  Overrides overrides;
  std::optional<std::string> out;
  std::optional<std::string> vtk;
  bool hash = false;
};

using Write = std::function<void(std::string_view)>;

void print_warning(const std::string& message) {
  fmt::print(stderr, "hooke: warning: {}\n", message);
}

class CommandSink : public FrameSink {
 public:
  void warn(const std::string& message) override { print_warning(message); }
};

/// Streams a row for each frame. The header comes with the first, so a refused scene writes
/// nothing.
class CsvSink : public CommandSink {
 public:
  CsvSink(const std::shared_ptr<const Scene>& scene, const Solver& solver, Write write)
      : columns_(scene), solver_(solver), write_(std::move(write)) {}

  void accept(Frame frame) override {
    if (frame.index == 0) write_row([](const Column& column) { return column.name; });
    write_row([&](const Column& column) {
      const Precise value = column.value(frame);
      return column.is_flag ? value.fixed(0)
                            : solver_.format(value, columns_.uncertainty(column, frame));
    });
  }

 private:
  void write_row(const std::function<std::string(const Column&)>& cell) const {
    std::string row;
    for (const Column& column : columns_.all()) row += cell(column) + ",";
    row.back() = '\n';
    write_(row);
  }

  Columns columns_;
  const Solver& solver_;
  Write write_;
};

class HashSink : public CommandSink {
 public:
  HashSink(std::int64_t last_frame, Write write)
      : last_frame_(last_frame), write_(std::move(write)) {}

  [[nodiscard]] bool wants(std::int64_t index) const override { return index == last_frame_; }
  void accept(Frame frame) override { write_(Hash().add(frame).text() + "\n"); }

 private:
  std::int64_t last_frame_;
  Write write_;
};

/// Adds every frame to an animation, and passes on those that another sink wants.
class AnimatingSink : public CommandSink {
 public:
  AnimatingSink(VtkAnimation& animation, FrameSink& next) : animation_(animation), next_(next) {}

  void accept(Frame frame) override {
    animation_.add(frame);
    if (next_.wants(frame.index)) next_.accept(std::move(frame));
  }

 private:
  VtkAnimation& animation_;
  FrameSink& next_;
};

// If the solver stops, the frames that led up to it are still worth a look.
void run(const Options& options, const Solver& solver, const Scene& scene, FrameSink& sink) {
  if (!options.vtk) return solver.run(scene, sink);
  VtkAnimation animation(scene, *options.vtk);
  AnimatingSink both(animation, sink);
  try {
    solver.run(scene, both);
  } catch (const SolverFailure&) {
    animation.finish();
    throw;
  }
  animation.finish();
}

ExitStatus simulate(const Options& options) {
  const Solver& solver = find_solver(options.solver, options.time_limit.seconds());
  const auto scene = std::make_shared<const Scene>(load_scene(options.scene, options.overrides));
  announce(solver);
  for (const std::string& note : scene->notes) fmt::print(stderr, "hooke: {}\n", note);
  for (const std::string& warning : scene->warnings) print_warning(warning);
  if (solver.follows_scheme) {
    for (const std::string& warning : stability_warnings(*scene)) print_warning(warning);
    for (const std::string& warning : row_warnings(*scene)) print_warning(warning);
    for (const std::string& warning : soft_warnings(*scene)) print_warning(warning);
  }

  std::optional<reports::OutputFile> file;
  if (options.out) file.emplace(*options.out);
  const Write write = [&](std::string_view text) { file ? file->write(text) : print(text); };
  if (options.hash) {
    HashSink sink(scene->solver.frames(), write);
    run(options, solver, *scene, sink);
  } else {
    CsvSink sink(scene, solver, write);
    run(options, solver, *scene, sink);
  }
  if (file) file->finish();
  return kAllHeld;
}

Action declare(Flags& flags) {
  const auto options = std::make_shared<Options>();
  flags.add({.name = "SCENE", .help = "The scene file", .required = true}, options->scene);
  declare_solver(flags, options->solver);
  options->time_limit.declare(flags);
  options->overrides.declare(flags);
  flags.add({"--out", "FILE", "Write to this file, in place of standard output"}, options->out);
  flags.add({"--vtk", "DIR", "Also write each frame there; ParaView opens DIR/animation.pvd"},
            options->vtk);
  flags.add({"--hash", "", "Write the final state's hash, in place of the trajectory"},
            options->hash);
  return [options](const std::string&) { return simulate(*options); };
}

}  // namespace

constinit const Command kSimulateCommand{
    "simulate", "Run a scene, and write its trajectory as CSV",
    "hooke simulate examples/spring.toml --solver reference --out spring.csv\n  hooke simulate "
    "examples/jelly.toml --vtk frames --out jelly.csv",
    declare, /*runs_solvers=*/true};

}  // namespace validation
