#pragma once

#include <string>
#include <vector>

#include "checks/jobs.hpp"
#include "commands/compare/frontier.hpp"
#include "commands/compare/measurement.hpp"

namespace validation {

/// One scene of a comparison.
struct ComparedScene {
  Scene scene;
  std::string description;
  bool is_stiff = false;                  ///< on purpose, so that a blow-up is no failure
  std::vector<Measurement> measurements;  ///< one for each choice, once it has been run
  std::vector<EqualCostPair> pairs;
  std::string source;  ///< what the errors are measured against, in a sentence; empty if nothing
  std::string caveat;  ///< unless that is the exact solution
  std::shared_ptr<const reports::Replay> replay;
};

/// Solvers × scenes.
struct SolverComparison {
  std::vector<SolverChoice> choices;
  std::vector<ComparedScene> scenes;

  /// Takes every measurement. Costs are taken last and one at a time, whatever the threads.
  void run(unsigned threads, const Progress& progress = {});

  /// A row for each scene and solver, but none for a run that is listed already.
  [[nodiscard]] reports::Table table() const;
  /// The same, in SI units and with more digits.
  [[nodiscard]] std::string csv() const;
  /// Why each row that lacks its figures does, and each scene's verdict on its pairs; a line each.
  [[nodiscard]] std::vector<std::string> remarks() const;
  /// A case for each scene, with its table and its plots. No cost is a check, so none is gated.
  [[nodiscard]] reports::Results results() const;
};

}  // namespace validation
