#include "commands/audit/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace validation {
namespace {

using Sentences = std::vector<std::string>;

// Faults whose sizes differ by no greater share are spoken of as one.
constexpr double kAlike = 0.05;

int exponent_of(double x) { return static_cast<int>(std::floor(std::log10(std::abs(x)))); }

// 10,000 and 98.9, to so many significant digits.
std::string spoken(double value, int digits) {
  std::string general = fmt::format("{:.{}g}", value, digits);
  if (!(std::abs(value) >= 999.5 && std::abs(value) < 1e12)) return general;
  const double rounded = std::stod(general);
  std::string text = fmt::format("{:.{}g}", rounded, 15);
  const std::size_t sign = value < 0 ? 1 : 0;
  for (std::size_t at = std::min(text.find('.'), text.size()); at > 3 + sign; at -= 3)
    text.insert(at - 3, ",");
  return text;
}

// Down to the uncertainty's first digit, which is rounded up; but to ten digits at most.
std::string spoken(const Estimate& estimate, double size) {
  const double shown = std::max({estimate.uncertainty, 1e-9 * size, 1e-300});
  const int place = exponent_of(shown);
  const double unit = std::pow(10.0, place);
  const double value = std::round(estimate.value / unit) * unit + 0.0;
  const int digits = value == 0 ? 1 : exponent_of(value) - place + 1;
  return fmt::format("{:.{}g} ± {:.1g}", value, std::max(digits, 1),
                     std::ceil(shown / unit) * unit);
}

std::string with_unit(const std::string& figure, const Signal& signal) {
  return signal.unit.empty() ? figure : figure + " " + signal.unit;
}

std::string length(double value, const Signal& signal) {
  return with_unit(spoken(value, 3), signal);
}

std::string spoken(const Match& match) {
  std::string name(integrator_name(match.scheme.integrator));
  if (match.scheme.integrator == Integrator::exact) return name;
  if (match.fewest_substeps == match.most_substeps)
    return fmt::format("{} at {} substep{}", name, match.most_substeps,
                       match.most_substeps == 1 ? "" : "s");
  if (match.fewest_substeps == 1 && match.most_substeps == kMostSubsteps)
    return name + " at any number of substeps";
  if (match.most_substeps == kMostSubsteps)
    return fmt::format("{} at {} substeps or more", name, match.fewest_substeps);
  return fmt::format("{} at {} to {} substeps", name, match.fewest_substeps, match.most_substeps);
}

std::string fit_sentence(const Audit& audit) {
  const Signal& signal = audit.signal;
  if (!audit.fit.found)
    return fmt::format("'{}' does not fit an oscillator: {}", signal.name, audit.fit.refusal);
  const Oscillation& found = *audit.fit.found;
  const double turn = 2 * std::numbers::pi;
  const Estimate hertz{found.omega.value / turn, found.omega.uncertainty / turn};
  return fmt::format(
      "'{}' is {}: undamped frequency {} Hz, damping ratio {}, equilibrium {}; the residual is {}",
      signal.name, regime_of(found), spoken(hertz, hertz.value), spoken(found.damping_ratio, 1),
      with_unit(spoken(found.equilibrium, amplitude_of(signal.values)), signal),
      length(root_mean_square(audit.fit.residuals), signal));
}

std::string speed(double value, const Signal& signal) {
  return spoken(value, 3) + (signal.unit.empty() ? " per second" : " " + signal.unit + "/s");
}

std::string spoken(std::span<const Match> matches) {
  std::string text;
  for (const Match& match : matches) text += (text.empty() ? "" : ", ") + spoken(match);
  return text;
}

double largest(std::span<const Match> matches, double Match::*figure) {
  double most = 0;
  for (const Match& match : matches) most = std::max(most, match.*figure);
  return most;
}

void tell_alternatives(const Audit& audit, Sentences& sentences) {
  const Identification& found = *audit.identification;
  const Signal& signal = audit.signal;
  if (const auto others = std::span(found.matches).subspan(1); !others.empty()) {
    const bool all_seen = signal.interval > 0 || signal.size() <= kMostUnevenProbed;
    sentences.push_back(
        fmt::format("{} cannot tell that apart from {}",
                    all_seen ? "the trace" : fmt::format("its first {} samples", kMostUnevenProbed),
                    spoken(others)));
    const double gap = std::max(largest(others, &Match::gap), largest_magnitude(found.unexplained));
    sentences.push_back(fmt::format(
        "run from the same start, {} within {} of the trace{}",
        others.size() == 1 ? "that stays" : "each of those stays", length(gap, signal),
        found.needs_single_precision ? ", which single precision's rounding can explain" : ""));
  }
  if (found.from_other_starts.empty()) return;
  const double velocity = found.matches.front().first_velocity;
  sentences.push_back(fmt::format(
      "that is for a start {}; with a first velocity up to {} from that, it could also be {}",
      velocity == 0 ? "from rest" : "at " + speed(velocity, signal),
      speed(largest(found.from_other_starts, &Match::velocity_shift), signal),
      spoken(found.from_other_starts)));
}

void tell_match(const Audit& audit, Sentences& sentences) {
  const Identification& found = *audit.identification;
  const Match& best = found.matches.front();
  const std::string rest = length(largest_magnitude(found.unexplained), audit.signal);
  sentences.push_back(
      best.scheme.integrator == Integrator::exact
          ? "the trace is the intended spring's exact motion, to within " + rest
          : fmt::format(
                "{} reproduces the trace{}: its error is {}, and {} is left unexplained",
                spoken(best),
                found.is_certain ? "" : ", but the digits are too few to be sure of that name",
                length(found.integrator_error, audit.signal), rest));
  tell_alternatives(audit, sentences);
  if (!best.scheme.acts_as(audit.signal.mean_interval()) &&
      best.scheme.growth(audit.signal.mean_interval()) > 1) {
    sentences.push_back(fmt::format(
        "the integrator is unstable at this step: each substep multiplies the motion by {}",
        spoken(-best.scheme.growth(audit.signal.mean_interval()), 3)));
  }
}

std::string spoken(const Scheme& scheme) {
  if (scheme.integrator == Integrator::exact) return "the exact motion";
  return spoken(Match{scheme, scheme.substeps, scheme.substeps});
}

struct FaultWords {
  std::string_view noun;
  std::string_view unit;
  double intended = 0;
};

FaultWords words_for(SpringFault fault, const IntendedSpring& spring) {
  switch (fault) {
    case SpringFault::stiffness:
      return {"stiffness", "N/m", spring.stiffness};
    case SpringFault::damping:
      return {"damping", "N·s/m", spring.damping};
    case SpringFault::drag:
      return {"hidden drag, in each substep,", "/s"};
    case SpringFault::frame_drag:
      break;
  }
  return {"hidden drag, once a frame,", "/s"};
}

// Of suspects with one kind of fault, the best first.
std::string fault_sentence(std::span<const Suspect> suspects, const IntendedSpring& spring) {
  const auto [noun, unit, intended] = words_for(suspects.front().fault, spring);
  const double value = suspects.front().value(spring.mass);
  const double off = value - intended;
  // Three digits of the difference.
  const int digits = off == 0 || value == 0 ? 3 : std::clamp(exponent_of(value / off) + 3, 3, 12);
  std::string text =
      fmt::format("{} would reproduce it with a {} of {} {}", spoken(suspects.front().scheme), noun,
                  spoken(value, digits), unit);
  if (intended > 0 && std::abs(off) < 0.95 * intended) {
    text += fmt::format(", {}% too {}", spoken(100 * std::abs(off) / intended, 2),
                        off > 0 ? "much" : "little");
  }
  std::string alike;
  Values others;
  for (const Suspect& suspect : suspects.subspan(1)) {
    if (std::abs(suspect.value(spring.mass) - value) <= kAlike * std::abs(off))
      alike += (alike.empty() ? "; with about the same, so would " : ", ") + spoken(suspect.scheme);
    else
      others.push_back(suspect.value(spring.mass));
  }
  if (others.empty()) return text + alike;
  const auto [low, high] = std::minmax_element(others.begin(), others.end());
  const std::string from = spoken(*low, digits);
  const std::string to = spoken(*high, digits);
  return fmt::format("{}{}; {} would with {} {}", text, alike,
                     others.size() == 1 ? "another integrator" : "other integrators",
                     from == to ? from : from + " to " + to, unit);
}

void tell_suspects(const Audit& audit, Sentences& sentences) {
  const std::vector<Suspect>& suspects = audit.identification->suspects;
  double drag = 0;
  for (auto first = suspects.begin(); first != suspects.end();) {
    const auto last = std::find_if(first, suspects.end(),
                                   [&](const Suspect& each) { return each.fault != first->fault; });
    if (drag > 0 && std::abs(first->scheme.frame_drag - drag) <= kAlike * drag)
      sentences.emplace_back("about the same drag, applied once a frame, would too");
    else
      sentences.push_back(fault_sentence({first, last}, *audit.spring));
    drag = first->scheme.drag;
    first = last;
  }
  if (audit.match() == nullptr) {
    if (!suspects.empty()) sentences.emplace_back("so might an integrator that is not listed");
  } else if (!audit.identification->is_certain) {
    sentences.push_back(
        fmt::format("{}; more digits or a longer step would tell",
                    suspects.empty() ? "an integrator that is not listed could leave the same trace"
                                     : "so this may be an innocent integrator, or a bug"));
  }
}

std::string unjudged_sentence(const Audit& audit) {
  const std::string cause =
      audit.fit.found ? fmt::format(
                            "the residual has a pattern of {} that no linear spring leaves, as a "
                            "nonlinear force, friction or a second mode would",
                            length(audit.fit.pattern, audit.signal))
                      : "the trace shows no linear oscillator";
  return cause +
         ", so it says nothing against the solver; to judge that, describe the system in a "
         "scene and give --scene";
}

void tell_spring(const Audit& audit, const ActingSpring& acting, Sentences& sentences) {
  const double intended = audit.spring->stiffness;
  const double off = std::abs(acting.stiffness.value - intended);
  if (off > std::max(acting.stiffness.uncertainty, 1e-6 * intended)) {
    const int digits = std::max(3, exponent_of(acting.stiffness.value) - exponent_of(off) + 1);
    sentences.push_back(fmt::format("stiffness acts as {} N/m, not {}",
                                    spoken(acting.stiffness.value, digits), spoken(intended, 9)));
  } else {
    sentences.push_back(fmt::format("stiffness acts as intended, {} N/m", spoken(intended, 9)));
  }

  const Estimate& added = acting.added_damping_ratio;
  const char* cause = audit.identification->is_certain ? "the integrator" : "the solver";
  if (std::abs(added.value) <= std::max(added.uncertainty, 1e-9)) {
    sentences.emplace_back("damping acts as intended");
  } else {
    sentences.push_back(fmt::format("{} {} a damping ratio of {}", cause,
                                    added.value > 0 ? "adds" : "takes away",
                                    spoken(std::abs(added.value), 2)));
  }
}

std::string scene_sentence(const std::vector<ColumnComparison>& comparisons) {
  const auto share = [](const ColumnComparison& column) {
    return column.largest_gap() == 0 ? 0 : column.largest_gap() / column.bound;
  };
  const ColumnComparison* worst = &comparisons.front();
  for (const ColumnComparison& column : comparisons) {
    if (share(column) > share(*worst)) worst = &column;
  }
  const Signal& signal = worst->signal;
  return fmt::format(
      "from {:g} to {:g} s the trace {} the scene's exact motion: {} is off by {} at t = {:g} s, "
      "where {} is allowed",
      signal.times.front(), signal.times.back(), share(*worst) <= 1 ? "follows" : "leaves",
      worst->column, length(worst->largest_gap(), signal), signal.times[worst->worst],
      length(worst->bound, signal));
}

double damping_ratio_of(const Rates& rates) { return rates.decay / std::sqrt(rates.omega_squared); }

}  // namespace

std::optional<ActingSpring> acting_spring(const Audit& audit) {
  if (!audit.identification) return std::nullopt;
  const double mass = audit.spring->mass;
  const double intended = damping_ratio_of(audit.spring->rates());
  if (const Match* match = audit.match()) {
    const std::optional<Rates> rates = match->scheme.acts_as(audit.signal.mean_interval());
    if (!rates) return std::nullopt;
    return ActingSpring{{mass * rates->omega_squared}, {damping_ratio_of(*rates) - intended}};
  }
  if (!audit.fit.found || !audit.can_judge_solver()) return std::nullopt;
  const auto& [omega, zeta, equilibrium] = *audit.fit.found;
  const Scheme* other = audit.with_other_stiffness();
  return ActingSpring{
      {mass * (other ? other->spring.omega_squared : omega.value * omega.value),
       2 * mass * omega.value * omega.uncertainty},
      {zeta.value - (other ? damping_ratio_of(other->spring) : intended), zeta.uncertainty}};
}

std::string_view regime_of(const Oscillation& found) {
  const auto [zeta, uncertainty] = found.damping_ratio;
  if (std::abs(zeta) <= std::max(uncertainty, 1e-9)) return "undamped";
  if (std::abs(zeta - 1) <= std::max(uncertainty, 1e-9)) return "critically damped";
  return zeta < 0 ? "growing" : zeta < 1 ? "under-damped" : "over-damped";
}

std::vector<std::string> verdict_of(const Audit& audit) {
  Sentences sentences;
  if (audit.has_scene) sentences.push_back(scene_sentence(audit.comparisons));
  // A mechanism is not expected to be an oscillator.
  if (audit.fit.found || !audit.has_scene || audit.spring) sentences.push_back(fit_sentence(audit));
  if (const std::optional<ActingSpring> acting = acting_spring(audit))
    tell_spring(audit, *acting, sentences);
  if (audit.match() != nullptr) {
    tell_match(audit, sentences);
  } else if (!audit.can_judge_solver()) {
    sentences.push_back(unjudged_sentence(audit));
  } else if (audit.identification) {
    sentences.push_back(fmt::format(
        "the integrator is unknown: none reproduces the trace with the intended spring, and {} is "
        "left unexplained",
        length(largest_magnitude(audit.identification->unexplained), audit.signal)));
  }
  if (audit.identification) tell_suspects(audit, sentences);
  return sentences;
}

}  // namespace validation
