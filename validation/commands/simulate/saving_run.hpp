#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/simulate/run_note.hpp"

namespace validation {

/// A run of the library that may start from a snapshot, and may leave one. The scene must outlive
/// it.
class SavingRun {
 public:
  struct Options {
    std::optional<std::string> resume;
    std::optional<std::string> save;
    std::optional<int> save_every;  ///< frames

    [[nodiscard]] bool any() const { return resume || save || save_every; }
  };

  /// @throws InputError for a snapshot that is damaged, or is not of this run;
  /// reports::OutputError if none can be saved.
  SavingRun(const Scene& scene, Options options);

  [[nodiscard]] std::int64_t first_frame() const { return first_frame_; }
  /// What the saved run had written by then.
  [[nodiscard]] const Written& earlier() const { return earlier_; }

  /// As Solver::run, from first_frame(), saving on the way. The sink writes to `output`.
  void run(FrameSink& sink, RunOutput& output);
  /// If there is a file to save to. It then holds this snapshot, or else the one before.
  void save(const Written& written);

 private:
  void resume(const std::string& file);

  const Scene& scene_;
  Options options_;
  RunNote note_;
  FixedRun run_;
  std::vector<std::string> warnings_;
  std::int64_t first_frame_ = 0;
  Written earlier_;
  std::optional<reports::OutputFile> next_file_;
};

}  // namespace validation
