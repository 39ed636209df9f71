#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "collocation/island.hpp"
#include "contact/step.hpp"

namespace reference {

/// Contacts see one world, and radau's islands have one each. This says where in them each mover
/// is, and carries poses and velocities across.
template <class Real>
class IslandMap {
 public:
  static constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

  struct Place {
    std::size_t island = 0;
    std::size_t body = kNone;  ///< in the island; none for a prescribed particle, or a whole mesh
    std::size_t mesh = kNone;  ///< of a particle: in the island
    std::size_t particle = 0;

    [[nodiscard]] bool is_dynamic() const { return island > 0 && body != kNone; }
  };

  /// The first island is that of the bodies that are not dynamic. All must outlive it.
  IslandMap(std::vector<Island<Real>*> all, World<Real>& world, const ContactFinder<Real>& finder)
      : islands(std::move(all)), movers(islands.size()), places(finder.movers()), world_(world) {
    for (std::size_t k = 0; k < islands.size(); ++k) {
      const Membership& members = islands[k]->members;
      movers[k] = members.bodies;
      if (k > 0) movers[k].resize(members.dynamic);
      for (std::size_t i = 0; i < movers[k].size(); ++i) {
        if (movers[k][i] != Membership::kStandIn) places[movers[k][i]] = {k, i};
      }
      for (std::size_t mesh = 0; mesh < members.deformables.size(); ++mesh) {
        const std::vector<std::size_t>& bodies = islands[k]->mechanism.meshes.bodies[mesh];
        const std::size_t first = finder.first_particle(members.deformables[mesh]);
        for (std::size_t i = 0; i < bodies.size(); ++i) {
          places[first + i] = {k, bodies[i], mesh, i};
          if (bodies[i] != kNone) movers[k][bodies[i]] = first + i;
        }
        places[finder.whole(members.deformables[mesh])].island = k;
      }
    }
  }

  const std::vector<Island<Real>*> islands;
  std::vector<std::vector<std::size_t>> movers;  ///< [island][body], of the bodies that it moves
  std::vector<Place> places;                     ///< [mover]

  [[nodiscard]] std::vector<std::size_t> islands_of(const ContactGroup& group) const {
    std::vector<std::size_t> found;
    for (const std::size_t mover : group.movers) {
      if (places[mover].is_dynamic()) found.push_back(places[mover].island);
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

  /// Of a body or a particle, as its island has it.
  [[nodiscard]] Twist<Real> velocity(std::size_t mover) const {
    const Place& place = places[mover];
    const World<Real>& own = islands[place.island]->mechanism.world;
    if (place.body == kNone) return {own.soft_bodies[place.mesh].nodes[place.particle].velocity};
    return {own.bodies[place.body].velocity, own.bodies[place.body].angular_velocity};
  }

  /// From the islands to the world.
  void gather() {
    for (std::size_t k = 0; k < islands.size(); ++k) {
      islands[k]->mechanism.meshes.follow();
      pair_up(k, [](const auto& own, auto& whole) { whole = own; });
    }
  }

  /// From the world to an island that has dynamic bodies. Its rows must then be read again.
  void scatter(std::size_t island) {
    pair_up(island, [](auto& own, const auto& whole) { own = whole; });
    islands[island]->mechanism.meshes.carry();
  }

 private:
  void pair_up(std::size_t island, const auto& copy) {
    const Membership& members = islands[island]->members;
    World<Real>& own = islands[island]->mechanism.world;
    for (std::size_t i = 0; i < movers[island].size(); ++i) {
      if (members.bodies[i] == Membership::kStandIn) continue;
      copy(static_cast<BodyState<Real>&>(own.bodies[i]),
           static_cast<BodyState<Real>&>(world_.bodies[members.bodies[i]]));
    }
    for (std::size_t mesh = 0; mesh < members.deformables.size(); ++mesh) {
      std::vector<Node<Real>>& nodes = own.soft_bodies[mesh].nodes;
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        copy(static_cast<ParticleState<Real>&>(nodes[i]),
             static_cast<ParticleState<Real>&>(
                 world_.soft_bodies[members.deformables[mesh]].nodes[i]));
      }
    }
  }

  World<Real>& world_;
};

}  // namespace reference
