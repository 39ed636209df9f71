#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "exact/contact/plan.hpp"
#include "model/state.hpp"

namespace reference {

/// One run of a model with contact, in double.
struct Rung {
  enum class End { complete, out_of_work, broken, touched };

  struct Request {
    std::int64_t frames = 0;
    double substeps = 1;
    Scrutiny scrutiny;  ///< its most_work holds for either scheme
    bool stops_at_touch = false;
  };

  /// Its starting velocities are nudged by a few roundings, each rung's differently, so that a
  /// motion that magnifies small changes shows it.
  Rung(Model<double> model, const LadderPlan& plan, const Request& request);

  double substeps;
  double event_length;
  std::vector<State<double>> states;  ///< [frame], as far as it came
  End end = End::complete;
  std::string trouble;  ///< if it is broken
  std::int64_t work = 0;

  [[nodiscard]] const Survey& survey() const { return states.back().survey; }
};

/// The largest distance of a dynamic body or a particle from the origin; 1 if that is 0.
double extent_of(const Model<double>& model, const State<double>& state);

}  // namespace reference
