#pragma once

// Whether a scheme reproduces a signal, as far as its digits and its noise let one see.

#include <limits>
#include <optional>
#include <vector>

#include "commands/audit/oscillator_fit.hpp"
#include "commands/audit/scheme_replay.hpp"

namespace validation {

/// A run of a scheme, and how far it is from the signal.
struct Trial {
  Scheme scheme;
  FirstVelocity given;
  double velocity = 0;                                    ///< the first, given or fitted
  double miss = std::numeric_limits<double>::infinity();  ///< the root mean square
  double gap = std::numeric_limits<double>::infinity();   ///< the largest
};

/// The arithmetic whose rounding is allowed for. Single is tried only if double explains nothing.
enum class Precision { double_floats, single_floats };

class Judge {
 public:
  /// Looks at `most` of the samples. `fit` is the signal's own, which shows its noise.
  Judge(const Signal& signal, const OscillatorFit& fit, const Rates& intended, std::size_t most);

  [[nodiscard]] const Replay& replay() const { return replay_; }
  [[nodiscard]] Trial trial(const Scheme& scheme, FirstVelocity velocity) const;

  /// Whether the trial misses by no more than printing, noise and rounding can explain.
  [[nodiscard]] bool accepts(const Trial& trial, Precision precision) const;
  /// Of the trials that are accepted, the first that is not clearly worse than the best.
  [[nodiscard]] std::optional<Trial> choose(std::vector<Trial> trials, Precision precision) const;
  /// Of all the trials, likewise.
  [[nodiscard]] std::optional<Trial> nearest(const std::vector<Trial>& trials) const;
  /// Whether a trial, too, could be what made the signal.
  [[nodiscard]] bool rivals(const Trial& trial, const Trial& best, Precision precision) const;
  /// Whether the trial is too near to the signal for that to be a coincidence.
  [[nodiscard]] bool is_beyond_chance(const Trial& best) const;
  /// The most pattern that printing and single precision can leave about the fitted oscillator.
  [[nodiscard]] double innocent_pattern() const;

 private:
  [[nodiscard]] double allowance(const Trial& trial, Precision precision) const;
  [[nodiscard]] double rounding(double epsilon, double steps) const;

  Replay replay_;
  double size_ = 0;
  double amplitude_ = 0;
  double frames_ = 0;
  double phase_ = 0;
  double printing_ = 0;
  double coarsest_printing_ = 0;
  double free_miss_ = 0;  // of the oscillator whose rates were fitted too
  double chance_ = 1;
  double noise_ = 0;
  double exact_miss_ = 0;
};

}  // namespace validation
