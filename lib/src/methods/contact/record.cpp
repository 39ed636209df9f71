// What a ContactSet keeps and reports of a substep.

#include "methods/contact/contact_set.hpp"
#include "soft/soft_solver.hpp"

namespace hooke::detail::contact {

Contact ContactSet::describe(std::uint32_t contact, Scaled rate_of_time, bool in_full) const {
  const Touch& touch = found.touches[contact];
  const TouchingPair& pair = found.pairs[slots[contact].pair];
  Contact made{.a = pair.a,
               .b = pair.b,
               .features = touch.features,
               .arm = is_rigid(contact) ? touch.arms[1].to_fix() : Vec3(),
               .force = (rate_of_time * slots[contact].impulse).to_fix()};
  if (!in_full) return made;
  const std::vector<Course>& places = movers.courses.points;
  if (is_rigid(contact)) {
    made.point = places[pair.b.index].position + made.arm;
  } else {
    const SoftPoint& soft = found.soft_points[touch.soft_points[1]];
    const Vec3& first = made.point = places[soft.points[0]].position;
    Vec3 offset;
    for (std::size_t k = 1; k < soft.count; ++k)
      offset += soft.weights[k] * (places[soft.points[k]].position - first);
    made.point += offset;
  }
  made.normal = touch.normal.to_fix();
  made.velocity = rate(contact, movers.velocities).to_fix();
  return made;
}

std::optional<Passage> ContactSet::find_passage(Scaled h) {
  const auto whirls = [&](const Part& part) {
    if (part.kind != Part::Kind::body || movers.points[part.index].extent.is_zero()) return false;
    const BlockVec& spin = movers.velocities[part.index].angular;
    return size_exponent(spin) + size_exponent(h) >= 0 && h * h * dot(spin, spin) > kOne;
  };
  const auto reach = [&](const Part& part) {
    return part.kind == Part::Kind::body ? movers.courses.points[part.index].reach : Scaled();
  };
  const Twists& means = mean_velocities(h);
  const bool is_within_reach = !movers.find_runaway(means, h, 0);
  for (const TouchingPair& pair : found.pairs) {
    if (whirls(pair.a)) return Passage{pair.a, pair.b};
    bool may_pass = whirls(pair.b);
    const Scaled size = size_of(pair);
    const bool is_slow =
        is_within_reach && is_rigid(pair.first) && reach(pair.a) + reach(pair.b) < size;
    for (std::uint32_t contact = pair.first; contact < pair.first + pair.count && !is_slow;
         ++contact)
      may_pass |= found.touches[contact].gap + h * normal_rate(contact, movers.velocities) < -size;
    if (may_pass) return Passage{pair.b, pair.a};
  }
  const auto runaway = is_within_reach ? std::nullopt : movers.find_runaway(means, h, 1);
  if (runaway) return Passage{movers.part_of(*runaway)};
  return std::nullopt;
}

// Otherwise rounding would decide whether a pair that only touches is fresh.
bool ContactSet::bears_force(std::uint32_t contact) const {
  constexpr Scaled kLeastBorne = Scaled::of(1, -40);
  const Scaled pressing = dot(slots[contact].impulse, found.touches[contact].normal);
  const Part& b = found.pairs[slots[contact].pair].b;
  return (is_rigid(contact) && movers.points[b.index].inverse_mass * pressing > kLeastBorne) ||
         mobility(contact).normal * pressing > kLeastBorne;
}

void ContactSet::record(const Stage& world, Substep& step, StepReport& report) {
  if (!report.passed) report.passed = find_passage(step.h);
  const Scaled rate_of_time = kOne / step.h;
  step.computing("contact force");
  borne_.clear();
  has_stepped_ = true;
  for (std::uint32_t contact = 0; contact < slots.size(); ++contact) {
    if (slots[contact].impulse.is_zero()) continue;
    locate(contact, step);
    if (!bears_force(contact)) continue;
    borne_.push_back(describe(contact, rate_of_time, step.is_last));
    if (!step.is_last || is_rigid(contact)) continue;
    // A pin bears what presses on its particles.
    const auto bear = [&](std::uint32_t point, Scaled weight) {
      const Part part = movers.part_of(point);
      if (part.kind != Part::Kind::deformable || movers.courses.points[point].is_movable) return;
      const std::span<Vec3> borne = SoftSolver::of(world.deformables[part.index]).borne();
      if (!borne.empty())
        borne[point - movers.courses.first_particles[part.index]] += weight * borne_.back().force;
    };
    for_each_term(contact, bear, [](std::uint32_t, const BlockVec&) {});
  }
}

}  // namespace hooke::detail::contact
