#include "commands/audit/amplitudes.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "analysis/comparison.hpp"

namespace validation {
namespace {

using ByUnit = std::map<std::string, double>;

double if_clear(double figure, const ExactSamples& exact) {
  return figure > 10 * exact.uncertainty + 1e-12 * largest_magnitude(exact.values) ? figure : 0;
}

// Travel and turning stand for each other at a radius of gyration, taken from the body that gives
// the less. A turn is at most a radian, and a spin at most a radian in the scene's duration.
ByUnit by_lever(const Scene& scene, ByUnit sizes) {
  double shortest = std::numeric_limits<double>::infinity();
  double longest = 0;
  for (const Body& body : scene.bodies) {
    if (!body.turns()) continue;
    const double radius = turning_radius(body).to_double();
    shortest = std::min(shortest, radius);
    longest = std::max(longest, radius);
  }
  if (longest == 0) return {};
  const double turn = std::min(sizes["m"] / longest, 1.0);
  return {{"m", shortest * std::min(std::max(sizes["rad"], 2 * sizes[""]), 1.0)},
          {"m/s", shortest * sizes["rad/s"]},
          {"N", sizes["N·m"] / longest},
          {"", turn / 2},
          {"rad", turn},
          {"rad/s", std::min(sizes["m/s"] / longest, 1 / scene.solver.duration.to_double())},
          {"N·m", shortest * sizes["N"]}};
}

}  // namespace

bool shows_motion(const ExactSamples& exact) {
  return if_clear(amplitude_of(exact.values), exact) > 0;
}

Values amplitudes_for(const Scene& scene, const std::vector<Recording>& recordings,
                      const std::vector<ExactSamples>& exact) {
  Values amplitudes;
  Values sizes;
  ByUnit widest;
  ByUnit largest;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    const std::string& unit = recordings[i].signal.unit;
    amplitudes.push_back(if_clear(amplitude_of(exact[i].values), exact[i]));
    sizes.push_back(if_clear(largest_magnitude(exact[i].values), exact[i]));
    widest[unit] = std::max(widest[unit], amplitudes[i]);
    // The size of a pose says only where the origin is.
    const bool is_pose = unit == "m" || unit == "rad" || unit.empty();
    largest[unit] = std::max(largest[unit], is_pose ? amplitudes[i] : sizes[i]);
  }
  ByUnit levered = by_lever(scene, largest);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    const std::string& unit = recordings[i].signal.unit;
    for (const double next : {widest[unit], sizes[i], largest[unit], levered[unit]}) {
      if (amplitudes[i] == 0) amplitudes[i] = next;
    }
  }
  return amplitudes;
}

}  // namespace validation
