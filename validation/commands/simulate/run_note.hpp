#pragma once

// What `simulate` keeps in a snapshot's note, beside the world: a key, a tab and a value to a line.

#include <map>
#include <string>

#include "commands/simulate/run_output.hpp"
#include "solvers/fixed_run.hpp"

namespace validation {

class RunNote {
 public:
  /// What makes a run one of this scene: all but its duration and its expectations.
  explicit RunNote(const Scene& scene);
  /// Any text will do. What another program wrote has none of the keys.
  static RunNote parse(std::string_view text);

  [[nodiscard]] std::string text(const FixedRun::History& history, const Written& written) const;

  /// Why a run with this note cannot go on as the one wanted; empty if it can.
  [[nodiscard]] std::string objection(const RunNote& wanted) const;
  /// The scene's name for one of a hooke::Difference's kinds; empty if there is none.
  [[nodiscard]] std::string name_of(const std::string& kind, std::size_t index) const;

  /// These two throw std::invalid_argument for a line that makes no sense.
  [[nodiscard]] FixedRun::History history(std::size_t spring_count) const;
  [[nodiscard]] Written written() const;

 private:
  RunNote() = default;
  [[nodiscard]] std::string at(const std::string& key) const;

  std::map<std::string, std::string> lines_;
};

}  // namespace validation
