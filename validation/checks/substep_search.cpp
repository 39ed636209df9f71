#include "checks/substep_search.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/cost.hpp"

namespace validation {

bool SubstepSearch::can_afford(const Scene& scene, double substeps) {
  constexpr double kSecondsAPoint = 4e-6;  // to compare one in one frame
  auto points = static_cast<double>(scene.bodies.size());
  for (const Deformable& body : scene.deformables)
    points += static_cast<double>(body.mesh.nodes.size());
  const double seconds =
      estimated_seconds(scene, solver_) * substeps / scene.solver.substeps +
      kSecondsAPoint * points * static_cast<double>(truth_.motion().frames.size());
  if (seconds > seconds_left_) return false;
  seconds_left_ -= seconds;
  return true;
}

double SubstepSearch::share_at(const Scene& scene, int substeps, double most) const {
  Deviation worst;
  std::size_t count = 0;
  try {
    stream_frames(solver_, with_substeps(scene, substeps), stride_, [&](const Frame& frame) {
      truth_.include(count++, frame, worst);
      if (worst.share > most) throw SolverFailure("it is too far off");
    });
    return worst.share;
  } catch (const SolverFailure&) {
    return HUGE_VAL;  // unstable or too far off, and so never good enough
  } catch (const InputError&) {
    return HUGE_VAL;  // more than this solver can hold
  }
}

SubstepSearch::Found SubstepSearch::fewest(const Scene& scene, const Request& request,
                                           std::optional<double> own_share) {
  const double target = 1 - truth_.uncertainty();
  int too_few = 0;
  int enough = 0;
  double last_share = HUGE_VAL;
  bool is_converging = false;
  const auto learn = [&](int substeps, double share) {
    is_converging = std::isfinite(last_share) &&
                    share <= last_share * std::pow(1.0 * too_few / substeps, request.order / 2.0);
    (share <= target ? enough : too_few) = substeps;
    last_share = share;
  };
  const auto try_at = [&](int substeps, double most) {
    const auto known = request.known.find(substeps);
    learn(substeps, known != request.known.end() ? known->second : share_at(scene, substeps, most));
  };
  if (own_share) learn(scene.solver.substeps, *own_share);

  while (enough == 0) {
    const double predicted =
        too_few == 0 ? HUGE_VAL
                     : std::ceil(too_few * std::pow(last_share / target, 1.0 / request.order));
    // An error as large as the motion, or larger, says little of how far there is to go.
    const double next = std::min(
        std::clamp(std::ceil(1.05 * predicted), 2.0 * too_few, std::max(16.0 * too_few, 1.0)),
        std::floor(request.most));
    if (next <= too_few || !can_afford(scene, next))
      return {.substeps = predicted, .is_converging = is_converging};
    try_at(static_cast<int>(next), HUGE_VAL);
  }
  while (enough - too_few > std::max(1.0, enough * request.precision) &&
         can_afford(scene, enough)) {
    try_at(too_few + (enough - too_few) / 2, target);
  }
  return {.substeps = static_cast<double>(enough), .was_run = true};
}

}  // namespace validation
