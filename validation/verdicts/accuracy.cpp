// How far off a run is, as a check and in words.

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "checks/figures.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

std::string percent_of(double share) {
  return share < 1 ? fmt::format("{:.3g}%", 100 * share) : fmt::format("{:.0f}%", 100 * share);
}

std::string_view unit_of(Quantity quantity) { return quantity == Quantity::pose ? "m" : "m/s"; }

const BodyMotion& motion_of(const TrueMotion& truth, const Deviation& deviation) {
  const std::vector<BodyMotion>& motions = truth.bodies().all();
  const auto found = std::ranges::find(motions, deviation.subject, &BodyMotion::subject);
  return motions.at(static_cast<std::size_t>(found - motions.begin()));
}

// The error as a share of its scale, and what that scale is.
std::string against_scale(const TrueMotion& truth, const Deviation& deviation, Quantity quantity) {
  const BodyMotion& motion = motion_of(truth, deviation);
  const double scale = deviation.scale;
  const double share = deviation.error / scale;
  if (deviation.is_at_rest && quantity == Quantity::velocity) {
    const bool drifts = scale > motion.extent / truth.motion().frames.back().time.to_double();
    return fmt::format("; its velocity should not change, and that is {} of {:.3g} m/s, {}",
                       percent_of(share), scale,
                       drifts ? "its own speed" : "its size divided by the run's duration");
  }
  if (quantity == Quantity::pose && (deviation.is_at_rest || scale == motion.least_size)) {
    return fmt::format("{} is {} of the {:.3g} m taken as its size",
                       deviation.is_at_rest ? "; it should be at rest, and that" : ", which",
                       percent_of(share), scale);
  }
  if (!(share < 10))
    return fmt::format(", where its whole motion is {:.3g} {}", scale, unit_of(quantity));
  return fmt::format(", which is {} of its motion of {:.3g} {}", percent_of(share), scale,
                     unit_of(quantity));
}

void tell_if_nothing_moves(const TrueMotion& truth, Findings& findings) {
  if (!std::ranges::all_of(truth.at_rest(), std::identity())) return;
  findings.answer(fmt::format(
      "Nothing moves in the {}, so this shows only that the solver holds the scene still.",
      truth.is_exact() ? "exact motion" : "finest run"));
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

std::string in_words(const TrueMotion& truth, const Deviation& deviation, Quantity quantity) {
  const bool is_of_pose = quantity == Quantity::pose;
  return fmt::format(
      "{} is {}{:.3g} {} off {} t = {:.4g} s{}{}", deviation.subject,
      is_of_pose && truth.is_estimate() ? "an estimated " : "", deviation.error, unit_of(quantity),
      deviation.is_between_frames ? "between frames, by its velocity at" : "at", deviation.time,
      against_scale(truth, deviation, quantity), where_measured(truth, deviation));
}

std::string where_measured(const TrueMotion& truth, const Deviation& deviation) {
  const BodyMotion& motion = motion_of(truth, deviation);
  if (motion.kind != BodyMotion::Kind::orientation) return "";
  const bool is_dynamic = truth.motion().scene->bodies[motion.index].is_dynamic();
  return fmt::format(" (measured at {}{:.3g} m)",
                     is_dynamic ? "its radius of gyration, " : "a radius of ", motion.extent);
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
          fmt::format("Even against the finest run, {} is {:.3g} m off at t = {:.4g} s{}.",
                      found.subject, found.error, found.time, where_measured(truth, found)));
    }
    return found;
  }
  const std::string where = found.error == 0 ? "" : in_words(truth, found);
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
  if (accuracy.unknown.empty() && truth.confirms(found)) tell_if_nothing_moves(truth, findings);
  return found;
}

}  // namespace validation
