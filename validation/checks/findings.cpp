#include "checks/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace validation {
namespace {

using reports::Check;
using reports::Status;

bool is_an_error(const Precise& x) { return x.is_finite() && x >= 0; }
std::string figure(const Precise& x) { return x.is_finite() ? x.general(10) : "inf"; }

}  // namespace

Findings::Findings(std::string case_id, std::string claim)
    : case_{.id = std::move(case_id), .claim = std::move(claim)} {}

Check& Findings::add(const Claim& claim, const Precise& error, const Bound& bound, Status status) {
  const std::string id = case_.id + "/" + claim.name;
  if (std::any_of(checks_.begin(), checks_.end(),
                  [&](const Check& check) { return check.id == id; })) {
    throw std::logic_error("two checks are called " + id);
  }
  checks_.push_back({.id = id,
                     .status = is_an_error(error) ? status : Status::fail,
                     .kind = bound.kind,
                     .claim = claim.sentence,
                     .measured = is_an_error(error) ? figure(error) : "inf",
                     .unit = bound.unit,
                     .basis = bound.basis});
  return checks_.back();
}

Check& Findings::at_most(const Claim& claim, const Precise& error, const Bound& bound) {
  Check& check = add(claim, error, bound,
                     bound.value.is_finite() && error <= bound.value ? Status::pass : Status::fail);
  check.bound = figure(bound.value);
  return check;
}

Check& Findings::at_most(const Claim& claim, const Gap& gap, const Bound& bound) {
  Check& check = at_most(claim, gap.size, bound);
  check.detail = gap.where();
  return check;
}

Check& Findings::near(const Claim& claim, const Precise& measured, const Precise& expected,
                      const Bound& bound) {
  Check& check = at_most(claim, abs(measured - expected), bound);
  check.value = figure(measured);
  check.detail = fmt::format("{}, expected {}", measured.general(8), expected.general(8));
  return check;
}

Check& Findings::not_above(const Claim& claim, const Precise& value, const Precise& limit,
                           const Bound& bound) {
  Check& check = at_most(claim, max(value - limit, 0), bound);
  check.value = figure(value);
  check.detail = fmt::format("{}, limit {}", value.general(8), limit.general(8));
  return check;
}

Check& Findings::never(const Claim& claim, std::size_t violations, const std::string& basis) {
  return at_most(claim, violations, {.basis = basis, .kind = Kind::behaviour});
}

Check& Findings::order(const Claim& claim, const std::vector<Level>& levels,
                       const Precise& expected, const Bound& bound, const std::string& step_label,
                       const std::string& error_label) {
  Precise observed = Precise::nan();
  bool shrinks = levels.size() > 1;
  for (std::size_t i = 1; shrinks && i < levels.size(); ++i) {
    observed = observed_order(levels[i - 1], levels[i]);
    shrinks = observed > 0;
  }

  plot(convergence_plot(claim.sentence, levels, expected, step_label, error_label));

  Check& check = near(claim, observed, expected, bound);
  if (!shrinks) check.status = Status::fail;
  return check;
}

Check& Findings::info(const Claim& claim, const Precise& error, const Bound& about) {
  return add(claim, error, about, Status::info);
}

void Findings::unsupported(const Claim& claim, const std::string& reason) {
  add(claim, 0, {.basis = reason, .kind = Kind::behaviour}, Status::unsupported).measured.clear();
}

void Findings::fact(std::string subject, std::string name, const Precise& value, std::string unit) {
  case_.facts.push_back({std::move(subject), std::move(name), figure(value), std::move(unit)});
}

void Findings::warn(const std::string& text) {
  if (std::find(case_.warnings.begin(), case_.warnings.end(), text) == case_.warnings.end())
    case_.warnings.push_back(text);
}

void Findings::cite(const std::string& sentence) {
  if (case_.source.find(sentence) == std::string::npos)
    case_.source += (case_.source.empty() ? "" : " ") + sentence;
}

void Findings::move_into(reports::Results& results) {
  if (checks_.empty())
    holds({"checks", "The case checks something."}, false, "a case with no checks shows nothing");
  std::move(checks_.begin(), checks_.end(), std::back_inserter(results.checks));
  results.cases.push_back(std::move(case_));
}

reports::Series series(std::string label, const Samples& x, const Samples& y) {
  constexpr std::size_t kMostPoints = 200;
  reports::Series line{.label = std::move(label)};
  const auto keep = [&](std::size_t i) {
    const auto six_digits = [](const Precise& value) {
      return std::strtod(value.scientific(6).c_str(), nullptr);
    };
    if (x[i].is_finite() && y[i].is_finite())
      line.points.push_back({six_digits(x[i]), six_digits(y[i])});
  };
  const std::size_t stretch = 2 * ((y.size() + kMostPoints - 1) / kMostPoints);
  for (std::size_t first = 0; first < y.size(); first += stretch) {
    const std::span part = std::span(y).subspan(first, std::min(stretch, y.size() - first));
    const auto [low, high] = std::minmax_element(part.begin(), part.end());
    keep(first + static_cast<std::size_t>(std::min(low, high) - part.begin()));
    if (low != high) keep(first + static_cast<std::size_t>(std::max(low, high) - part.begin()));
  }
  return line;
}

reports::Series series(std::string label, const std::vector<Gap>& gaps) {
  Samples times;
  Samples sizes;
  for (const Gap& gap : gaps) {
    times.push_back(gap.time);
    sizes.push_back(gap.size);
  }
  return series(std::move(label), times, sizes);
}

std::string shown_in_report(std::string toml) { return toml.size() <= 4000 ? std::move(toml) : ""; }

reports::Series as_guide(reports::Series line) {
  line.marker = reports::Marker::dashes;
  return line;
}

reports::Plot convergence_plot(std::string title, const std::vector<Level>& levels,
                               const Precise& order, std::string step_label,
                               std::string error_label) {
  Samples steps;
  Samples errors;
  Samples slope;
  for (const Level& level : levels) {
    steps.push_back(level.step);
    errors.push_back(level.error);
    slope.push_back(levels.back().error * pow(level.step / levels.back().step, order));
  }
  reports::Series measured = series("measured", steps, errors);
  measured.marker = reports::Marker::points;
  return {std::move(title),
          std::move(step_label),
          std::move(error_label),
          true,
          true,
          {measured, as_guide(series("expected slope, order " + order.general(3), steps, slope))}};
}

}  // namespace validation
