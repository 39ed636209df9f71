#pragma once

// What is measured at one point of a sweep.

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "solvers/trajectory.hpp"

namespace validation {

inline constexpr std::string_view kOk = "ok";
inline constexpr std::string_view kOverflow = "overflow";
inline constexpr std::string_view kUnsupported = "unsupported";
/// An outside program crashed or ran out of time, which need not happen twice.
inline constexpr std::string_view kFailed = "failed";

inline constexpr std::string_view kAgainstExact = "exact";
inline constexpr std::string_view kAgainstFiner = "finer";
/// How many times a point's substeps its finer run has.
inline constexpr int kFinerFactor = 8;

struct ExpectedValue {
  std::string value;
  bool held = false;
};

/// Figures are decimal text, and empty where there is none. docs/reference/sweep.md defines each.
/// All but the two times are the same whenever the point is run.
struct Figures {
  std::string status;
  std::string against;
  std::string error;
  std::string relative_error;
  std::string final_error;
  std::string exact_uncertainty;
  std::string energy_drift;
  std::string energy_change;
  std::string state_hash;
  std::vector<ExpectedValue> expectations;
  std::string note;
  std::string cpu_seconds;
  std::string wall_seconds;
  std::string mesh_error;  ///< only where the sweep varies a mesh
};

/// The scene less the settings that only steer the scheme, on which no exact solution depends.
Scene physics_of(Scene scene);

/// The exact solution of the points that have the same physics_of(), found by the first to ask.
class SharedSolution {
 public:
  /// Null if there is none; why_none() then has the reason.
  const Trajectory* of(const Scene& scene, std::int64_t stride);
  [[nodiscard]] const std::string& why_none() const { return why_none_; }

 private:
  std::mutex mutex_;
  std::optional<Trajectory> solution_;
  std::string why_none_;
};

/// Runs one point. A solver that stops or refuses gives a status, and no exception.
Figures measure(const Scene& scene, const Solver& solver, SharedSolution& exact);

/// Adds the largest mesh error of the scene's deformables, or a note on why it is not known.
void add_mesh_error(const Scene& scene, Figures& figures);

}  // namespace validation
