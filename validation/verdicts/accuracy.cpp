// How far off a run is, as a check and in words.

#include <fmt/format.h>

#include "checks/figures.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

std::string percent_of(double share) {
  return share < 1 ? fmt::format("{:.3g}%", 100 * share) : fmt::format("{:.0f}%", 100 * share);
}

void add_check(const Inquiry& inquiry, const Accuracy& accuracy, Findings& findings) {
  const Claim claim{"discretisation", "The substeps are short enough to follow the force law."};
  const TrueMotion& truth = accuracy.truth;
  const std::vector<Gap> errors = gaps(accuracy.scheme, truth.motion());
  const Gap worst = largest(errors);
  plot_error(findings, "discretisation", errors);
  if (!inquiry.options.tolerance) {
    if (accuracy.may_be_larger) return findings.unsupported(claim, accuracy.unknown);
    findings.info(claim, worst.size, {.unit = "m", .basis = accuracy.method}).detail =
        worst.where();
    return;
  }
  // The true motion's own uncertainty is taken off what is allowed.
  const Deviation& found = accuracy.deviation;
  reports::Check& check =
      findings.at_most(claim, found.error,
                       {std::max(0.0, found.allowed * (1 - truth.uncertainty())), "m",
                        "--tolerance; " + accuracy.method});
  check.detail = fmt::format("{} at t = {:.6g} s", found.subject, found.time);
  if (accuracy.unknown.empty()) return;
  check.status = reports::Status::fail;
  check.detail = "it could not be measured over the whole run";
}

}  // namespace

std::string in_words(const Tolerance& tolerance) {
  const double value = tolerance.value.to_double();
  return tolerance.of_motion_size ? fmt::format("{:.6g}%", 100 * value)
                                  : fmt::format("{:.6g} m", value);
}

std::string in_words(const Deviation& deviation, std::string_view unit, bool is_estimate) {
  const std::string text = fmt::format(
      "{} is {}{:.3g} {} off {} t = {:.4g} s", deviation.subject,
      is_estimate ? "an estimated " : "", deviation.error, unit,
      deviation.is_between_frames ? "between frames, by its velocity at" : "at", deviation.time);
  const double share = deviation.error / deviation.scale;
  if (deviation.is_at_rest && unit == "m") {
    return fmt::format("{}; it should be at rest, and that is {} of the {:.3g} m that it spans",
                       text, percent_of(share), deviation.scale);
  }
  if (!(share < 10))
    return fmt::format("{}, where its whole motion is {:.3g} {}", text, deviation.scale, unit);
  return fmt::format("{}, which is {} of its motion of {:.3g} {}", text, percent_of(share),
                     deviation.scale, unit);
}

Deviation report_accuracy(const Inquiry& inquiry, const Accuracy& accuracy, Findings& findings) {
  const TrueMotion& truth = accuracy.truth;
  findings.fact("motion", "size", truth.largest_size(), "m");
  add_check(inquiry, accuracy, findings);
  if (!accuracy.unknown.empty()) findings.caveat(accuracy.unknown);

  Deviation found =
      &accuracy.scheme == &inquiry.run ? accuracy.deviation : truth.deviation_of(inquiry.run);
  if (!accuracy.unknown.empty() && !accuracy.may_be_larger)
    found = truth.deviation_of(inquiry.run, truth.measured_until(accuracy.deviation));
  add_replay(inquiry, accuracy, found, findings);
  const std::string tolerance = in_words(inquiry.tolerance());
  if (accuracy.may_be_larger) {
    if (found.share > 1) {
      findings.caveat(
          fmt::format("Even against the finest run, {} is {:.3g} m off at t = {:.4g} s.",
                      found.subject, found.error, found.time));
    }
    return found;
  }
  const std::string where = found.error == 0 ? "" : in_words(found, "m", truth.is_estimate());
  // An error that the exact solution cannot resolve is no figure to quote.
  const bool is_unseen = truth.is_exact() && truth.uncertainty() > found.share;
  if (found.share > 1) {
    findings.caveat(fmt::format("The run is not within {}: {}.", tolerance, where));
  } else if (!accuracy.unknown.empty()) {
    if (!where.empty() && found.time > 0)
      findings.answer(fmt::format("As far as it is known, {}.", where));
  } else if (!truth.confirms(found)) {
    findings.caveat(
        fmt::format("The run is too near the tolerance of {} to tell: {}.", tolerance, where));
  } else if (is_unseen && found.error > 0) {
    findings.answer(fmt::format(
        "Every body stays within {} for the whole run; the error is too small for the exact "
        "solution to show, which is itself known to {:.2g} m.",
        tolerance, truth.motion().frames.back().uncertainty.position));
  } else {
    findings.answer(fmt::format("Every body stays within {} for the whole run{}{}.", tolerance,
                                where.empty() ? "" : "; at worst, ", where));
  }
  return found;
}

}  // namespace validation
