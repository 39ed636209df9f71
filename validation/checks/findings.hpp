#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/comparison.hpp"
#include "analysis/fits.hpp"
#include "results.hpp"

namespace validation {

using reports::Kind;

struct Claim {
  std::string name;      ///< the last part of the check's id
  std::string sentence;  ///< what is claimed
};

/// A tolerance, and where it comes from.
struct Bound {
  Precise value;
  std::string unit;
  std::string basis;
  Kind kind = Kind::discretisation;

  /// Both allowances together, with the unit and kind of the first.
  friend Bound operator+(Bound a, const Bound& b) {
    a.value += b.value;
    a.basis += "; plus " + b.basis;
    return a;
  }

  /// The same allowance carried into another quantity.
  [[nodiscard]] Bound times(const Precise& factor, std::string new_unit) const {
    return {value * factor, std::move(new_unit), basis, kind};
  }
};

/// The checks and the description of one case, as they are found. A figure that is NaN, or negative
/// where it should be an error, fails its check.
class Findings {
 public:
  Findings(std::string case_id, std::string claim);

  /// |measured − expected| is within the bound.
  reports::Check& near(const Claim& claim, const Precise& measured, const Precise& expected,
                       const Bound& bound);
  /// An error, never negative, is within the bound.
  reports::Check& at_most(const Claim& claim, const Precise& error, const Bound& bound);
  reports::Check& at_most(const Claim& claim, const Gap& gap, const Bound& bound);
  /// `value` does not exceed `limit` by more than the bound.
  reports::Check& not_above(const Claim& claim, const Precise& value, const Precise& limit,
                            const Bound& bound);
  /// A rule with no tolerance; the measure is the number of times it was broken.
  reports::Check& never(const Claim& claim, std::size_t violations, const std::string& basis);
  reports::Check& holds(const Claim& claim, bool condition, const std::string& basis) {
    return never(claim, condition ? 0 : 1, basis);
  }

  /// The error shrinks from each level to the next, coarsest first, and between the last two its
  /// order is the expected one. Plots the levels too.
  reports::Check& order(const Claim& claim, const std::vector<Level>& levels,
                        const Precise& expected, const Bound& bound, const std::string& step_label,
                        const std::string& error_label);

  /// An error that has no bound. `about` has its unit, kind and method.
  reports::Check& info(const Claim& claim, const Precise& error, const Bound& about);
  void unsupported(const Claim& claim, const std::string& reason);

  void fact(std::string subject, std::string name, const Precise& value, std::string unit);
  void note(std::string text) { case_.notes.push_back(std::move(text)); }
  void warn(const std::string& text);
  /// A sentence on why the case is no pass, whatever its checks say.
  void caveat(std::string sentence) { case_.caveats.push_back(std::move(sentence)); }
  /// A sentence of the answer that a report opens with.
  void answer(std::string sentence) { case_.answer.push_back(std::move(sentence)); }
  /// Adds a sentence, once, to where the right answer comes from.
  void cite(const std::string& sentence);
  void plot(reports::Plot plot) { case_.plots.push_back(std::move(plot)); }

  [[nodiscard]] reports::Case& description() { return case_; }
  /// Adds the checks and the case to `results`.
  void move_into(reports::Results& results);

 private:
  reports::Check& add(const Claim& claim, const Precise& error, const Bound& bound,
                      reports::Status status);

  reports::Case case_;
  std::vector<reports::Check> checks_;
};

/// A scene's TOML for a report; empty if it is too long to be read there.
std::string shown_in_report(std::string toml);

/// A line for a plot, with six digits and at most about 200 points; of each stretch of samples that
/// it thins it keeps the highest and the lowest.
reports::Series series(std::string label, const Samples& x, const Samples& y);
reports::Series series(std::string label, const std::vector<Gap>& gaps);
/// The same line, dashed: what theory expects.
reports::Series as_guide(reports::Series line);

/// The levels on log axes, with a line of the expected order through the finest.
reports::Plot convergence_plot(std::string title, const std::vector<Level>& levels,
                               const Precise& order, std::string step_label,
                               std::string error_label);

}  // namespace validation
