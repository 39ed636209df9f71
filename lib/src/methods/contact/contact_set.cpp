#include "methods/contact/contact_set.hpp"

#include <tuple>

#include "soft/soft_solver.hpp"

namespace hooke::detail::contact {
namespace {

Scaled combined(const std::optional<Fix128>& a, const std::optional<Fix128>& b) {
  if (!a || !b || *a == *b) return Scaled(a.value_or(b.value_or(0)));
  return square_root(Scaled(*a) * Scaled(*b));
}

BlockVec within_cone(const BlockVec& impulse, const BlockVec& normal, Scaled friction) {
  const Scaled pressing = dot(impulse, normal);
  if (pressing <= Scaled()) return {};
  const BlockVec along = pressing * normal;
  const BlockVec across = impulse - along;
  const Scaled most = friction * pressing;
  if (dot(across, across) <= most * most) return impulse;
  return along + most * BlockPolar(across).direction;
}

}  // namespace

ContactSet::ContactSet(const Stage& world, Layout layout)
    : finder_(layout.shapes),
      finishes_(std::move(layout.finishes)),
      linked_(std::move(layout.linked)),
      inverse_totals_(world.deformables.size()),
      merged_(world.deformables.size()) {
  movers = Movers(world, finder_);
  means_.resize(movers.points.size());
  for (std::size_t index = 0; index < world.deformables.size(); ++index) {
    const DeformableBody& body = world.deformables[index];
    const SoftSolver& solver = SoftSolver::of(body);
    bool is_held = layout.is_held[index] || body.positions.empty();
    Scaled mass;
    for (std::size_t particle = 0; particle < body.particle_count(); ++particle) {
      is_held |= solver.inverse_masses()[particle].is_zero();
      mass += solver.mass(body, particle);
    }
    if (!is_held) inverse_totals_[index] = kOne / mass;
  }
}

void ContactSet::find(const Stage& world, Substep& step) {
  movers.start(world, step.h);
  search(world, step);
}

void ContactSet::search(const Stage& world, Substep& step) {
  step.at(StepSite::Kind::world, 0);
  step.computing("contacts");
  finder_.find(movers.courses, world.colliders, step.h, found, borne_);
  if (!found.pairs.empty()) movers.turn_inertias();
  pairs.resize(found.pairs.size());
  slots.resize(found.touches.size());
  const auto finish_of = [&](const Part& part) -> const Finish& {
    return finishes_[static_cast<std::size_t>(part.kind)][part.index];
  };
  for (std::uint32_t index = 0; index < pairs.size(); ++index) {
    const TouchingPair& pair = found.pairs[index];
    const Finish& a = finish_of(pair.a);
    const Finish& b = finish_of(pair.b);
    pairs[index] = {combined(a.friction, b.friction), combined(a.restitution, b.restitution)};
    std::fill_n(&slots[pair.first], pair.count, Slot{.pair = index});
  }
  recall(step.h);
  form_groups();
}

void ContactSet::recall(Scaled h) {
  auto last = borne_.begin();
  const auto parts = [](const auto& of) { return std::tie(of.a, of.b); };
  for (std::uint32_t index = 0; index < pairs.size(); ++index) {
    const TouchingPair& pair = found.pairs[index];
    while (last != borne_.end() && parts(*last) < parts(pair)) ++last;
    const auto first = last;
    while (last != borne_.end() && parts(*last) == parts(pair)) ++last;
    if (first != last) recall(index, {&*first, static_cast<std::size_t>(last - first)}, h);
  }
}

void ContactSet::recall(std::uint32_t pair, std::span<const Contact> last, Scaled h) {
  constexpr Scaled kClearlyNearer = Scaled::of(15, -4);
  const std::uint32_t first = found.pairs[pair].first;
  const std::span<const Touch> touches =
      std::span(found.touches).subspan(first, found.pairs[pair].count);
  const auto nearest_to = [&](const BlockVec& arm) {
    std::size_t nearest = 0;
    Scaled bar;
    for (std::size_t k = 0; k < touches.size(); ++k) {
      const BlockVec apart = touches[k].arms[1] - arm;
      const Scaled distance = dot(apart, apart);
      if (k > 0 && distance >= bar) continue;
      nearest = k;
      bar = kClearlyNearer * distance;
    }
    return nearest;
  };
  std::size_t place = 0;
  for (const Contact& contact : last) {
    if (is_rigid(first)) {
      place = touches.size() == 1 ? 0 : nearest_to(BlockVec(contact.arm));
    } else {
      while (place < touches.size() && touches[place].features < contact.features) ++place;
      if (place == touches.size() || touches[place].features != contact.features) continue;
    }
    slots[first + place].impulse.add(h, BlockVec(contact.force));
  }
  for (std::size_t k = 0; k < touches.size(); ++k) {
    BlockVec& impulse = slots[first + k].impulse;
    if (impulse.is_zero()) continue;
    impulse = within_cone(impulse, touches[k].normal, pairs[pair].friction);
    pairs[pair].load += dot(impulse, touches[k].normal);
  }
}

std::optional<std::uint32_t> ContactSet::dynamic_owner(const Part& part) const {
  const auto index = static_cast<std::uint32_t>(part.index);
  if (part.kind == Part::Kind::deformable) return movers.body_count() + index;
  if (part.kind == Part::Kind::body && movers.courses.points[index].is_movable) return index;
  return std::nullopt;
}

void ContactSet::form_groups() {
  joined_ = linked_;
  const auto owner_of = [&](const TouchingPair& pair) {
    return dynamic_owner(pair.b).value_or(dynamic_owner(pair.a).value_or(0));
  };
  for (const TouchingPair& pair : found.pairs) {
    if (const auto a = dynamic_owner(pair.a)) joined_.join(*a, owner_of(pair));
  }
  std::vector<std::uint32_t>& of_owner = groups.of_owner;
  of_owner.assign(movers.owner_count(), Lists::kNone);
  groups.count = 0;
  for (const TouchingPair& pair : found.pairs) {
    std::uint32_t& group = of_owner[joined_.set_of(owner_of(pair))];
    if (group == Lists::kNone) group = groups.count++;
  }
  for (std::size_t owner = 0; owner < of_owner.size(); ++owner)
    of_owner[owner] = of_owner[joined_.set_of(owner)];
  groups.points.sort(groups.count, groups.count == 0 ? 0 : movers.points.size(),
                     [&](std::uint32_t point) { return of_owner[movers.points[point].owner]; });
  groups.contacts.sort(groups.count, slots.size(), [&](std::uint32_t contact) {
    return of_owner[owner_of(found.pairs[slots[contact].pair])];
  });
}

const Twists& ContactSet::mean_velocities(Scaled h) {
  const Scaled rate_of_time = kOne / h;
  for (std::size_t point = 0; point < means_.size(); ++point) {
    means_[point] = movers.velocities[point];
    means_[point].add(rate_of_time, movers.lags[point]);
  }
  return means_;
}

bool ContactSet::look_again(const Stage& world, Substep& step) {
  return look_again(world, mean_velocities(step.h), step);
}

bool ContactSet::look_again(const Stage& world, const Twists& mean_velocities, Substep& step) {
  if (!movers.find_runaway(mean_velocities, step.h, 0)) return false;
  movers.grow_reaches(mean_velocities, world.settings.gravity, step.h);
  search(world, step);
  for (std::uint32_t contact = 0; contact < slots.size(); ++contact) {
    Scaled& gap = found.touches[contact].gap;
    gap = std::max(gap, Scaled()) + normal_rate(contact, movers.lags);
  }
  return true;
}

void ContactSet::merge_fresh_deformables(bool merges) {
  if (merged_.empty()) return;
  for (std::size_t index = 0; index < merged_.size(); ++index)
    merged_[index] = merges && !inverse_totals_[index].is_zero();
  for (std::size_t pair = 0; pair < pairs.size() && merges; ++pair) {
    if (pairs[pair].load.is_zero()) continue;
    for (const Part& part : {found.pairs[pair].a, found.pairs[pair].b}) {
      if (part.kind == Part::Kind::deformable) merged_[part.index] = false;
    }
  }
}

BlockVec ContactSet::rate(std::uint32_t contact, const Twists& twists) const {
  BlockVec sum;
  for_each_term(
      contact, [&](std::uint32_t point, Scaled weight) { sum.add(weight, twists[point].linear); },
      [&](std::uint32_t body, const BlockVec& arm) { sum += cross(twists[body].angular, arm); });
  return sum;
}

void ContactSet::push(std::uint32_t contact, const BlockVec& impulse, Twists& pushes) const {
  for_each_term(
      contact,
      [&](std::uint32_t point, Scaled weight) { pushes[point].linear.add(weight, impulse); },
      [&](std::uint32_t body, const BlockVec& arm) {
        pushes[body].angular += cross(arm, impulse);
      });
}

// A body's part of W is w + [r]ᵀ I⁻¹ [r], whose trace is 3 w + |r|² tr I⁻¹ − r·I⁻¹ r.
ContactSet::Mobility ContactSet::mobility(std::uint32_t contact) const {
  const BlockVec& n = found.touches[contact].normal;
  Scaled linear;
  Scaled trace;
  BlockVec turned;
  for_each_term(
      contact,
      [&](std::uint32_t point, Scaled weight) { linear += weight * weight * inverse_mass(point); },
      [&](std::uint32_t body, const BlockVec& arm) {
        const BlockVec& moments = movers.turnings[body].inverse_moments;
        if (moments.is_zero()) return;
        const Int3& m = moments.parts();
        turned += cross(movers.spin_from(body, cross(arm, n)), arm);
        trace += dot(arm, arm) * Scaled::of(i128{m.x} + m.y + m.z, moments.exponent()) -
                 dot(arm, movers.spin_from(body, arm));
      });
  const Scaled along = std::max(dot(turned, n), Scaled());
  turned.add(linear, n);
  return {turned, linear + along, linear + std::max(trace - along, Scaled()).times_two_to(-1)};
}

void ContactSet::locate(std::uint32_t contact, Substep& step) const {
  for_each_term(
      contact, [&](std::uint32_t point, Scaled) { movers.locate(point, step); },
      [](std::uint32_t, const BlockVec&) {});
}

}  // namespace hooke::detail::contact
