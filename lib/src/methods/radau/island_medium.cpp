#include "methods/radau/island_medium.hpp"

namespace hooke::detail::radau {

using contact::Twist;
using contact::Twists;

namespace {

/// `of(node)` is in a turning node's own frame.
Twist twist_of(const Member& member, const auto& of) {
  return {of(member.node),
          member.turns() ? to_world(member.orientation, of(member.turn_node)) : BlockVec()};
}

}  // namespace

Twist IslandMedium::free_change(std::uint32_t point, const Twist& push) const {
  return {set_.inverse_mass(point) * push.linear,
          push.angular.is_zero() ? BlockVec() : set_.movers.spin_from(point, push.angular)};
}

bool IslandMedium::settle(const Twists& pushes, Twists& velocities) {
  const Scaled scale = law_ == Law::stage ? kOne / h_ : kOne;
  for (const std::uint32_t index : own_islands_) {
    Island& island = islands_[index];
    for (Member& member : island.members) {
      if (!member.is_dynamic()) continue;
      const std::uint32_t point = point_of(member, set_.movers);
      if (is_free(island)) velocities[point] = free_change(point, pushes[point]);
      member.contact_force = scale * pushes[point].linear;
      member.contact_torque = scale * to_local(member.orientation, pushes[point].angular);
    }
    if (is_free(island)) continue;
    if (!(law_ == Law::stage ? steppers_[index]->press() : steppers_[index]->absorb()))
      return false;
    for (const Member& member : island.members) {
      if (!member.is_dynamic()) continue;
      velocities[point_of(member, set_.movers)] = twist_of(member, [&](std::uint32_t node) {
        if (law_ == Law::bonds) return island.nodes[node].acceleration[0];
        return node == member.node ? member.at[0].velocity : member.at[0].local_spin;
      });
    }
  }
  return true;
}

void IslandMedium::respond(std::span<const std::uint32_t> points, const Twists& pushes,
                           Twists& changes, std::vector<std::uint32_t>& changed) {
  const auto is_in = [&](std::uint32_t point, std::uint32_t island) {
    return set_.movers.courses.points[point].is_movable && homes_[point].island == island;
  };
  for (auto first = points.begin(); first != points.end(); ++first) {
    const std::uint32_t index = homes_[*first].island;
    if (!is_in(*first, index)) continue;
    Island& island = islands_[index];
    if (is_free(island)) {
      changes[*first] = free_change(*first, pushes[*first]);
      changed.push_back(*first);
      continue;
    }
    if (std::any_of(points.begin(), first,
                    [&](std::uint32_t point) { return is_in(point, index); }))
      continue;
    std::fill(island.steps.begin(), island.steps.end(), BlockVecs());
    for (const std::uint32_t point : points) {
      if (!is_in(point, index)) continue;
      const Member& member = island.members[homes_[point].member];
      island.steps[member.node][0] = pushes[point].linear;
      if (member.turns())
        island.steps[member.turn_node][0] = to_local(member.orientation, pushes[point].angular);
    }
    steppers_[index]->respond();
    for (const Member& member : island.members) {
      if (!member.is_dynamic()) continue;
      changed.push_back(point_of(member, set_.movers));
      changes[changed.back()] =
          twist_of(member, [&](std::uint32_t node) { return island.steps[node][0]; });
    }
  }
}

}  // namespace hooke::detail::radau
