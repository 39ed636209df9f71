#include "commands/compare/frontier.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "commands/compare/stress.hpp"
#include "wording.hpp"

namespace validation {
namespace {

constexpr double kMostSubsteps = 1e6;

bool is_ours(const Entrant& entrant) { return entrant.solver == &kFixedSolver; }

std::vector<Offer> offers_of(std::span<const Measurement> measurements) {
  std::vector<Offer> offers;
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    const std::optional<double>& seconds = measurements[i].seconds_a_substep;
    if (!seconds) continue;
    for (const WorkPoint& point : measurements[i].work)
      offers.push_back({i, point.substeps, *seconds * point.substeps, point.error});
  }
  return offers;
}

void add_point_costing(double seconds, const Entrant& entrant, const Yardstick& yardstick,
                       Measurement& found) {
  if (!found.seconds_a_substep) return;
  const auto substeps =
      static_cast<int>(std::min(seconds / *found.seconds_a_substep, kMostSubsteps));
  const auto place = std::ranges::lower_bound(found.work, substeps, {}, &WorkPoint::substeps);
  if (substeps < 1 || (place != found.work.end() && place->substeps == substeps)) return;
  const Scene scene = with_substeps(entrant.prepare(yardstick.scene), substeps);
  if (const std::optional<Run> run = attempt(*entrant.solver, scene, yardstick.stride))
    found.work.insert(place, {substeps, largest(gaps(*run, *yardstick.exact)).size.to_double()});
}

}  // namespace

std::vector<Duel> duels_of(std::span<const Entrant> entrants,
                           std::span<const Measurement> measurements, double size, double floor) {
  const std::vector<Offer> offers = offers_of(measurements);
  const auto ours = [&](const Offer& offer) { return is_ours(entrants[offer.entrant]); };
  if (std::ranges::none_of(offers, ours)) return {};
  std::vector<Duel> duels;
  for (const Offer& theirs : offers) {
    if (!entrants[theirs.entrant].solver->is_engine || !(theirs.error < size)) continue;
    Duel duel{.engine = theirs};
    for (const Offer& offer : offers) {
      if (ours(offer) && offer.seconds <= theirs.seconds &&
          (!duel.ours || offer.error < duel.ours->error))
        duel.ours = offer;
    }
    duel.is_lost = !duel.ours || duel.ours->error > theirs.error + floor;
    duels.push_back(duel);
  }
  return duels;
}

std::vector<Duel> hold_duels(std::span<const Entrant> entrants, std::span<Measurement> measurements,
                             const Yardstick& yardstick) {
  if (!yardstick.exact) return {};
  const double size = motion_size(*yardstick.exact).to_double();
  const double floor = yardstick.exact->frames.back().uncertainty.position;
  const auto duels = [&] { return duels_of(entrants, measurements, size, floor); };
  // NOLINTNEXTLINE(modernize-loop-convert): each point that is added changes the duels.
  for (std::size_t d = 0, count = duels().size(); d < count; ++d) {
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      const Duel duel = duels()[d];
      if (duel.is_lost && is_ours(entrants[i]))
        add_point_costing(duel.engine.seconds, entrants[i], yardstick, measurements[i]);
    }
  }
  return duels();
}

std::string verdict_on(std::span<const Duel> duels, std::span<const Entrant> entrants) {
  std::map<std::size_t, std::vector<int>> lost;
  for (const Duel& duel : duels) {
    if (duel.is_lost) lost[duel.engine.entrant].push_back(duel.engine.substeps);
  }
  const std::string points = "the engines' " + reports::counted(duels.size(), "point");
  if (lost.empty()) return fmt::format("none of {} beats Hooke's at its cost", points);
  std::vector<std::string> winners;
  winners.reserve(lost.size());
  for (const auto& [entrant, substeps] : lost)
    winners.push_back(fmt::format("{} at {}", entrants[entrant].name, fmt::join(substeps, ", ")));
  const auto count = std::ranges::count_if(duels, &Duel::is_lost);
  return fmt::format("{} of {} {} cost; by substeps: {}", count, points,
                     count == 1 ? "beats Hooke's at its" : "beat Hooke's at their",
                     fmt::join(winners, "; "));
}

reports::Table table_of(std::span<const Duel> duels, std::span<const Entrant> entrants) {
  reports::Table table{.title = "Each engine's points, and Hooke's best at no more cost",
                       .heads = {"engine", "substeps", "µs/frame", "error (m)", "Hooke", "substeps",
                                 "µs/frame", "error (m)", "better"}};
  for (const Duel& duel : duels) {
    std::vector<std::string>& row = table.rows.emplace_back();
    for (const std::optional<Offer>& offer : {std::optional(duel.engine), duel.ours}) {
      if (!offer) {
        row.insert(row.end(), 4, "-");
        continue;
      }
      row.insert(row.end(), {entrants[offer->entrant].name, std::to_string(offer->substeps),
                             fmt::format("{:.1f}", 1e6 * offer->seconds),
                             fmt::format("{:.2e}", offer->error)});
    }
    row.emplace_back(duel.is_lost ? "the engine" : "Hooke");
  }
  return table;
}

}  // namespace validation
