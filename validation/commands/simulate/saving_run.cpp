#include "commands/simulate/saving_run.hpp"

#include <fmt/format.h>

#include <utility>

#include "commands/simulate/snapshot_file.hpp"

namespace validation {

SavingRun::SavingRun(const Scene& scene, Options options)
    : scene_(scene),
      options_(std::move(options)),
      note_(scene),
      run_(scene),
      warnings_(run_.warnings()) {
  if (options_.resume) resume(*options_.resume);
  if (!options_.save) return;
  // What would stop a save must show now, and not after the run.
  next_file_.emplace(*options_.save);
  try {
    hooke::save_snapshot(run_.world());
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("--save: {}", error.what()));
  }
}

void SavingRun::resume(const std::string& file) {
  const SnapshotFile snapshot{InputStream(file)};
  const hooke::SnapshotInfo& info = snapshot.info();
  const RunNote saved = RunNote::parse(info.note);
  if (const std::string objection = saved.objection(note_); !objection.empty())
    throw error_at(file, 0, objection);
  if (std::cmp_greater(info.frame_count, scene_.solver.frames())) {
    throw error_at(file, 0,
                   fmt::format("it was saved at frame {}, and this run ends before that, at {}",
                               info.frame_count, scene_.solver.frames()));
  }
  try {
    run_.resume(snapshot.bytes(), saved.history(scene_.springs.size()));
    earlier_ = saved.written();
  } catch (const std::invalid_argument& error) {
    throw error_at(file, 0, error.what());
  } catch (const hooke::ArithmeticError& error) {
    throw error_at(file, 0, fmt::format("its note's numbers cause {}", error.what()));
  }
  first_frame_ = run_.frame();
  if (info.revision == hooke::solver_revision()) return;
  warnings_.push_back(fmt::format(
      "{} was saved by solver revision {}, and this is revision {}: the run goes on, but may have "
      "the bits of neither revision's unbroken run",
      file, info.revision, hooke::solver_revision()));
}

void SavingRun::run(FrameSink& sink, RunOutput& output) {
  for (const std::string& warning : warnings_) sink.warn(warning);
  // Just before a step, the sink has had every frame so far.
  const auto step = [&] {
    const std::int64_t frame = run_.frame();
    if (options_.save_every && frame > first_frame_ && frame % *options_.save_every == 0)
      save(output.sync());
    run_.step();
  };
  deliver_frames(
      scene_, sink, step, [&] { return run_.read(); }, first_frame_);
}

void SavingRun::save(const Written& written) {
  if (!options_.save) return;
  const std::vector<std::uint8_t> bytes =
      hooke::save_snapshot(run_.world(), note_.text(run_.history(), written));
  if (!next_file_) next_file_.emplace(*options_.save);
  next_file_->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  next_file_->finish();
  next_file_.reset();
}

}  // namespace validation
