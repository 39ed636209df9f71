#include "methods/radau/radau.hpp"

#include <algorithm>

#include "execution/threads.hpp"
#include "methods/radau/islands.hpp"
#include "methods/radau/link_laws.hpp"
#include "methods/radau/stepper.hpp"

namespace hooke::detail {
namespace radau {
namespace {

constexpr std::size_t kIslandsForAThread = 8;

void take_guesses(Island& island, const Surroundings& world) {
  for (const Link& link : island.links) {
    if (link.kind == Link::Kind::pin) {
      for (Row& row : island.rows_of(link)) row.reaction = {};
    }
    if (link.kind != Link::Kind::joint) continue;
    const std::span<const Fix128> forces = world.joints.new_forces(link.index);
    std::size_t source = link.first_source;
    for (Row& row : island.rows_of(link)) row.reaction = Scaled(forces[source++]);
  }
}

/// Along its axis; with no rest length, the size of its force.
Scaled tension(Island& island, const Link& spring) {
  const std::span<const Row> rows = island.rows_of(spring);
  if (rows.empty()) return {};
  if (rows[0].gauge.kind == Gauge::Kind::world)
    return BlockPolar({rows[0].reaction, rows[1].reaction, rows[2].reaction}).length;
  return LinkAt(island, spring, 0).span().d.is_zero() ? Scaled() : -rows[0].reaction;
}

void report_forces(Island& island, const Surroundings& world, std::span<Fix128> of_springs,
                   Substep& step) {
  step.computing("force");
  for (const Link& link : island.links) {
    if (link.kind == Link::Kind::joint) {
      step.at(StepSite::Kind::joint, link.index);
      const std::span<Fix128> forces = world.joints.new_forces(link.index);
      std::size_t source = link.first_source;
      for (const Row& row : island.rows_of(link)) forces[source++] = row.reaction.to_fix();
    } else if (step.is_last && link.kind == Link::Kind::pin) {
      const Member& particle = island.members[link.b];
      const std::span<const Row> rows = island.rows_of(link);
      SoftSolver::of(world.deformables[particle.body]).borne()[particle.particle] =
          BlockVec(rows[0].reaction, rows[1].reaction, rows[2].reaction).to_fix();
    } else if (step.is_last && !link.is_broken) {
      step.at(StepSite::Kind::spring, link.index);
      of_springs[link.index] = tension(island, link).to_fix();
    }
  }
}

}  // namespace
}  // namespace radau

Radau::Radau(const radau::Surroundings& world, Scaled h) : islands_(find_islands(world, h)) {
  for (std::uint32_t index = 0; index < world.moving.size(); ++index) {
    if (world.moving[index].moves && !world.moving[index].movable) kinematic_.push_back(index);
  }
  for (const radau::Island& island : islands_) calls_user_code_ |= !island.asked.empty();
  for (const DeformableBody& body : world.deformables)
    preparations_.push_back(SoftSolver::of(body).preparation());
}

bool Radau::is_for(std::span<const DeformableBody> deformables) const {
  return std::equal(preparations_.begin(), preparations_.end(), deformables.begin(),
                    deformables.end(),
                    [](const SoftSolver::Preparation& held, const DeformableBody& body) {
                      return held == SoftSolver::of(body).preparation();
                    });
}

// A joint with no dynamic end is in no island, and exerts nothing.
void Radau::begin_frame(const radau::Surroundings& world) const {
  for (std::size_t index = 0; index < world.joints.size(); ++index) {
    const auto [b, a] = world.joints.ends(index);
    const bool acts = world.moving[a].movable || world.moving[b].movable;
    const std::span<const Fix128> last = world.joints.forces(index);
    std::transform(last.begin(), last.end(), world.joints.new_forces(index).begin(),
                   [acts](Fix128 force) { return acts ? force : Fix128(); });
  }
}

void Radau::advance(const radau::Surroundings& world, Substep& step, StepReport& report) {
  const std::span<Fix128> spring_forces =
      step.is_last ? world.springs.blank_forces() : std::span<Fix128>();
  const auto advance_island = [&](radau::Island& island, Substep& own) {
    radau::take_guesses(island, world);
    radau::Stepper(island, world, own).run();
    radau::report_forces(island, world, spring_forces, own);
  };
  share_each(islands_, calls_user_code_ ? islands_.size() : radau::kIslandsForAThread, step,
             advance_island);

  std::uint32_t halvings = 0;
  for (const radau::Island& island : islands_) {
    step.events += island.bounces;
    halvings += island.halvings;
    if (island.closed && (!report.closed || report.closed->gap < island.closed->gap))
      report.closed = island.closed;
  }
  report.halvings.push_back(halvings);

  for (const std::uint32_t index : kinematic_) {
    SolverBody& body = world.moving[index];
    step.at(StepSite::Kind::body, index);
    step.computing("position");
    body.position += step.h * body.velocity;
    if (body.spins)
      body.own().orientation =
          radau::turned_steadily(body.orientation(), body.angular_velocity(), step.h);
  }
  world.forcing.place(world.moving, {step.end}, step);
  for (std::size_t index = 0; index < world.deformables.size(); ++index) {
    DeformableBody& body = world.deformables[index];
    step.site.deformable = index;
    SoftSolver::of(body).coast(body, step);
    world.pins.place(index, SoftSolver::of(body).particles(body), world.moving, world.forcing,
                     step);
  }
}

}  // namespace hooke::detail
