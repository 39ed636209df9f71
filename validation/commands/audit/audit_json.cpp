#include <nlohmann/json.hpp>
#include <numbers>

#include "commands/audit/audit_report.hpp"
#include "commands/audit/verdict.hpp"

namespace validation {
namespace {

using Json = nlohmann::ordered_json;

Json if_known(bool known, const Json& value) { return known ? value : Json(); }

void add_fit(const Audit& audit, Json& json) {
  const bool fits = audit.fit.found.has_value();
  const Oscillation found = audit.fit.found.value_or(Oscillation{});
  const auto add = [&](const std::string& key, const Estimate& estimate, double unit) {
    json[key] = if_known(fits, estimate.value / unit);
    json[key + "_uncertainty"] = if_known(fits, estimate.uncertainty / unit);
  };
  json["fits"] = fits;
  json["motion"] = fits ? regime_of(found) : "does not fit";
  add("frequency_hz", found.omega, 2 * std::numbers::pi);
  add("damping_ratio", found.damping_ratio, 1);
  add("equilibrium", found.equilibrium, 1);
  json["residual"] = if_known(!audit.fit.residuals.empty(), root_mean_square(audit.fit.residuals));
}

Json json_of(const Match& match) {
  const bool steps = match.scheme.integrator != Integrator::exact;
  return {{"integrator", integrator_name(match.scheme.integrator)},
          {"substeps", if_known(steps, match.scheme.substeps)},
          {"substeps_range",
           if_known(steps, Json::array({match.fewest_substeps, match.most_substeps}))}};
}

Json json_of(const Scheme& scheme) {
  return json_of(Match{scheme, scheme.substeps, scheme.substeps});
}

Json json_of(std::span<const Match> matches) {
  Json list = Json::array();
  for (const Match& match : matches) {
    Json entry = json_of(match);
    entry["first_velocity"] = match.first_velocity;
    entry["gap"] = match.gap;
    list.push_back(entry);
  }
  return list;
}

Json json_of(const Suspect& suspect, double mass) {
  constexpr std::array kNames{"stiffness", "damping", "drag", "frame-drag"};
  Json entry = json_of(suspect.scheme);
  entry["fault"] = kNames.at(static_cast<std::size_t>(suspect.fault));
  entry["value"] = suspect.value(mass);
  return entry;
}

void add_integrator(const Audit& audit, Json& json) {
  const Match* match = audit.match();
  const Identification none;
  const Identification& found = audit.identification ? *audit.identification : none;
  json.update(
      match != nullptr
          ? json_of(*match)
          : Json{{"integrator", "unknown"}, {"substeps", nullptr}, {"substeps_range", nullptr}});
  json["alternatives"] = json_of(std::span(found.matches).subspan(match != nullptr ? 1 : 0));
  json["integrator_error"] = if_known(match != nullptr, found.integrator_error);
  json["unexplained"] = if_known(!found.unexplained.empty(), largest_magnitude(found.unexplained));

  const std::optional<ActingSpring> acting = acting_spring(audit);
  json["acting_stiffness"] = acting ? Json(acting->stiffness.value) : Json();
  json["added_damping_ratio"] = acting ? Json(acting->added_damping_ratio.value) : Json();
  const Scheme* other = audit.with_other_stiffness();
  json["with_acting_stiffness"] = other != nullptr ? json_of(*other) : Json();
  json["certain"] = found.is_certain;
  json["first_velocity"] = match != nullptr ? Json(match->first_velocity) : Json();
  json["from_other_starts"] = json_of(found.from_other_starts);
  json["faults"] = Json::array();
  for (const Suspect& suspect : found.suspects)
    json["faults"].push_back(json_of(suspect, audit.spring->mass));
}

Json json_of(const ColumnComparison& comparison) {
  const Signal& signal = comparison.signal;
  return {{"column", signal.name},
          {"scene_column", if_known(!comparison.column.empty(), comparison.column)},
          {"unit", signal.unit},
          {"samples", signal.size()},
          {"from", signal.times.front()},
          {"to", signal.times.back()},
          {"error", comparison.largest_gap()},
          {"worst_time", signal.times[comparison.worst]},
          {"amplitude", comparison.amplitude},
          {"bound", comparison.bound},
          {"exact_uncertainty", comparison.exact_uncertainty},
          {"interpolated", comparison.interpolated}};
}

}  // namespace

std::string json_of(const Audit& audit, bool holds) {
  const Signal& signal = audit.signal;
  Json json{{"status", holds ? "pass" : "fail"},
            {"file", audit.file},
            {"column", signal.name},
            {"unit", signal.unit},
            {"samples", signal.size()},
            {"from", signal.times.front()},
            {"to", signal.times.back()},
            {"interval", if_known(signal.interval > 0, signal.interval)}};
  add_fit(audit, json);
  if (audit.spring) add_integrator(audit, json);
  json["comparisons"] = Json::array();
  for (const ColumnComparison& comparison : audit.comparisons)
    json["comparisons"].push_back(json_of(comparison));
  json["verdict"] = verdict_of(audit);
  json["notes"] = audit.notes;
  json["warnings"] = audit.warnings;
  for (const std::string& caveat : audit.caveats) json["warnings"].push_back(caveat);
  json["caveats"] = audit.caveats;
  json["judges_solver"] = audit.can_judge_solver();
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace validation
