#include "methods/radau/islands.hpp"

#include <map>

#include "execution/memory_limit.hpp"
#include "execution/partition.hpp"
#include "methods/radau/links.hpp"
#include "methods/radau/solids.hpp"

namespace hooke::detail::radau {
namespace {

BlockVec inverses(const Vec3& v) {
  return {kOne / Scaled(v.x), kOne / Scaled(v.y), kOne / Scaled(v.z)};
}

/// Dynamic members come first, so each is the vertex of its own index.
void plan_matrix(Island& island, const Surroundings& world) {
  std::vector<std::uint32_t> first_nodes;
  for (const Member& member : island.members) {
    if (member.is_dynamic()) first_nodes.push_back(member.node);
  }
  Graph graph(first_nodes.size());
  for (const Link& link : island.links) {
    if (std::max(link.a, link.b) >= graph.size()) continue;
    graph[link.a].push_back(link.b);
    graph[link.b].push_back(link.a);
  }
  for (const Solid& solid : island.solids) join_neighbours(graph, world, solid);
  first_nodes.push_back(static_cast<std::uint32_t>(island.nodes.size()));
  island.matrix = SparseLu(std::move(graph), first_nodes, world.stages());
}

void allocate_matrices(std::span<Island> islands, const WorldSettings& settings) {
  std::uint64_t bytes = 0;
  for (const Island& island : islands) bytes += island.matrix.bytes();
  require_memory("radau's factors", bytes, settings.memory_limit,
                 "use fewer stages, a coarser mesh, or xpbd, which needs no factors");
  for (Island& island : islands) {
    island.matrix.allocate();
    island.steps.resize(island.nodes.size());
    if (!island.solids.empty()) island.last_steps.resize(island.nodes.size());
  }
}

class IslandFinder {
 public:
  explicit IslandFinder(const Surroundings& world)
      : world_(world), homes_(world.bodies.size() + world.deformables.size()) {}

  std::vector<Island> run(Scaled h) && {
    place_bodies();
    for (Island& island : islands_) {
      for (Solid& solid : island.solids) add_solid_parts(island, solid);
    }
    for_each_spring([&](std::size_t index, std::size_t a, std::size_t b) {
      add_spring(island_of(a, b), link_of(index, a, b), world_.springs.joint(index));
    });
    for_each_joint([&](std::size_t index, std::size_t a, std::size_t b) {
      if (const JointDescription* described = world_.joints.description(index))
        return add_joint(island_of(a, b), link_of(index, a, b), *described, h);
      add_own_joint(island_of(a, b), link_of(index, a, b), *world_.joints.at(index).joint,
                    world_.joints.forces(index).size());
    });
    const std::span<const Load> loads = world_.forcing.loads();
    for (std::size_t index = 0; index < loads.size(); ++index) {
      if (!world_.forcing.has_load(index)) continue;
      const Home& home = homes_[loads[index].body];
      islands_[home.island].loads.push_back({.member = home.member, .index = index});
    }
    for (Island& island : islands_) plan_matrix(island, world_);
    allocate_matrices(islands_, world_.settings);
    return std::move(islands_);
  }

 private:
  struct Home {
    std::size_t island = 0;
    std::uint32_t member = 0;
  };

  [[nodiscard]] bool is_dynamic(std::size_t body) const { return world_.moving[body].movable; }

  // Those with a dynamic end, as visit(index, a, b).
  template <class Visit>
  void for_each_spring(const Visit& visit) const {
    for (std::size_t index = 0; index < world_.springs.size(); ++index) {
      const auto [a, b] = world_.springs.ends(index);
      if (world_.springs.has(index) && (is_dynamic(a) || is_dynamic(b))) visit(index, a, b);
    }
  }
  template <class Visit>
  void for_each_joint(const Visit& visit) const {
    for (std::size_t index = 0; index < world_.joints.size(); ++index) {
      const auto [b, a] = world_.joints.ends(index);
      if (world_.joints.has(index) && (is_dynamic(a) || is_dynamic(b))) visit(index, a, b);
    }
  }

  void place_bodies() {
    Partition partition(homes_.size());
    const auto join = [&](std::size_t, std::size_t a, std::size_t b) {
      if (is_dynamic(a) && is_dynamic(b)) partition.join(a, b);
    };
    for_each_spring(join);
    for_each_joint(join);
    // Deformables are numbered here after the bodies.
    const std::size_t bodies = world_.bodies.size();
    for (std::size_t index = 0; index < world_.pins.size(); ++index) {
      if (!world_.pins.has(index)) continue;
      const HeldPin& pin = world_.pins[index];
      if (pin.body && is_dynamic(*pin.body)) partition.join(*pin.body, bodies + pin.deformable);
    }
    for (std::size_t part = 0; part < homes_.size(); ++part) {
      if (part < bodies ? !is_dynamic(part) : world_.deformables[part - bodies].positions.empty())
        continue;
      const std::size_t first = partition.set_of(part);
      homes_[part].island = first == part ? islands_.size() : homes_[first].island;
      if (first == part) islands_.emplace_back();
      Island& island = islands_[homes_[part].island];
      if (part < bodies) {
        homes_[part].member = add_dynamic(island, part);
      } else {
        add_free_particles(island, world_, part - bodies);
      }
    }
  }

  void add_solid_parts(Island& island, Solid& solid) {
    complete_solid(island, world_, solid);
    for (const std::size_t index : world_.pins.of(solid.deformable)) {
      const HeldPin& pin = world_.pins[index];
      if (!pin.body) continue;
      const std::uint32_t host =
          member_of(*pin.body, homes_[world_.bodies.size() + solid.deformable].island);
      if (!is_dynamic(*pin.body)) {
        solid.mounts.push_back({index, host});
        continue;
      }
      for (std::size_t k = 0; k < pin.particles.size(); ++k)
        add_pin(island, {.index = index, .a = host, .b = solid.members[pin.particles[k]]},
                pin.anchors[k]);
    }
  }

  std::uint32_t add_dynamic(Island& island, std::size_t body) const {
    const auto add_node = [&](const Vec3& mass) {
      return island.add_node(BlockVec(mass), inverses(mass));
    };
    const RigidBody& given = world_.bodies[body];
    Member& member = island.members.emplace_back();
    member.body = body;
    member.node = add_node({given.mass, given.mass, given.mass});
    if (given.inertia) {
      member.turn_node = add_node(*given.inertia);
      member.set_inertia(*given.inertia);
    }
    return static_cast<std::uint32_t>(island.members.size() - 1);
  }

  [[nodiscard]] std::size_t home_of(std::size_t a, std::size_t b) const {
    return homes_[is_dynamic(a) ? a : b].island;
  }
  Island& island_of(std::size_t a, std::size_t b) { return islands_[home_of(a, b)]; }

  /// Each island has its own copy of a body that is not dynamic.
  std::uint32_t member_of(std::size_t body, std::size_t island) {
    if (is_dynamic(body)) return homes_[body].member;
    std::vector<Member>& members = islands_[island].members;
    const auto [place, is_new] =
        guests_.try_emplace({island, body}, static_cast<std::uint32_t>(members.size()));
    if (is_new) members.emplace_back().body = body;
    return place->second;
  }

  Link link_of(std::size_t index, std::size_t a, std::size_t b) {
    return {.index = index, .a = member_of(a, home_of(a, b)), .b = member_of(b, home_of(a, b))};
  }

  const Surroundings& world_;
  std::vector<Home> homes_;
  std::map<std::pair<std::size_t, std::size_t>, std::uint32_t> guests_;
  std::vector<Island> islands_;
};

}  // namespace

std::vector<Island> find_islands(const Surroundings& world, Scaled h) {
  return IslandFinder(world).run(h);
}

}  // namespace hooke::detail::radau
