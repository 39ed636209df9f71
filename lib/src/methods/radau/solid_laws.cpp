#include "methods/radau/solid_laws.hpp"

#include "methods/radau/patch.hpp"

namespace hooke::detail::radau {
namespace {

// Stiffness grows as the fourth power of a stretch, and this leaves room for one of 2.
constexpr int kStretchBits = 4;

}  // namespace

void SolidLaws::set_time(std::size_t stage, Fix128 substep_start, const Instant& when) {
  const auto curve_at = [&](std::size_t curve, const Instant& at) {
    return evaluate(world_.forcing.curves()[curve], at.time, at.side);
  };
  for (const auto& [index, host] : solid_.mounts) {
    const HeldPin& pin = world_.pins[index];
    const Member& body = island_.members[host];
    const Place& base = body.at[stage];
    for (std::size_t k = 0; k < pin.particles.size(); ++k) {
      Member& particle = island_.members[solid_.members[pin.particles[k]]];
      const Vec3 arm = base.orientation.to_world(pin.anchors[k]);
      particle.at[stage].shift = BlockVec(body.position + arm - particle.position) + base.shift;
      particle.at[stage].velocity = base.velocity + cross(base.spin, BlockVec(arm));
    }
  }
  for (const std::size_t index : world_.pins.of(solid_.deformable)) {
    const HeldPin& pin = world_.pins[index];
    if (!pin.shift) continue;
    const auto& [offset, curve] = *pin.shift;
    const CurveValue now = curve_at(curve, when);
    const BlockVec shift(now.value * offset - curve_at(curve, {substep_start}).value * offset);
    for (const std::uint32_t particle : pin.particles) {
      Place& place = island_.members[solid_.members[particle]].at[stage];
      place.shift = shift;
      place.velocity = Scaled(now.slope) * BlockVec(offset);
    }
  }
  std::size_t place = 0;
  for (const std::size_t index : world_.soft_loads.of(solid_.deformable)) {
    const std::optional<std::size_t> curve = world_.soft_loads[index].curve;
    solid_.load_scales[place++][stage] = curve ? Scaled(curve_at(*curve, when).value) : kOne;
  }
}

BlockVec SolidLaws::between(std::uint32_t from, std::uint32_t to, std::size_t stage) const {
  const Member& a = island_.members[from];
  const Member& b = island_.members[to];
  return BlockVec(b.position - a.position) + (b.at[stage].shift - a.at[stage].shift);
}

BlockMat SolidLaws::edges(const Solid::Cell& cell, std::size_t stage) const {
  const auto& [first, a, b, c] = cell.members;
  return BlockMat({between(first, a, stage), between(first, b, stage), between(first, c, stage)});
}

BlockMat SolidLaws::differences(const Solid::Cell& cell, const auto& of) const {
  const auto corner = [&](std::size_t k) { return of(island_.members[cell.members[k]]); };
  const auto first = corner(0);
  return BlockMat(
      {BlockVec(corner(1) - first), BlockVec(corner(2) - first), BlockVec(corner(3) - first)});
}

BlockMat SolidLaws::rates(const Solid::Cell& cell, std::size_t stage) const {
  return differences(cell, [stage](const Member& member) { return member.at[stage].velocity; });
}

BlockMat SolidLaws::start_edges(const Solid::Cell& cell) const {
  return differences(cell, [](const Member& m) { return m.position; }) +
         differences(cell, [](const Member& m) { return m.start_shift; });
}

/// As visit(load, its scale).
void SolidLaws::for_each_load(std::size_t stage, const auto& visit) const {
  std::size_t place = 0;
  for (const std::size_t index : world_.soft_loads.of(solid_.deformable))
    visit(world_.soft_loads[index], solid_.load_scales[place++][stage]);
}

/// As take(member, force).
void SolidLaws::for_each_force(std::size_t stage, const auto& take) const {
  for (const Solid::Cell& cell : solid_.cells) {
    const StrainedTetrahedron shape(cell.rest, solid_.moduli, edges(cell, stage));
    const CornerVecs forces =
        solid_.moduli.beta.is_zero() ? shape.elastic_forces() : shape.forces(rates(cell, stage));
    for (std::size_t a = 0; a < 4; ++a) take(island_.members[cell.members[a]], forces[a]);
  }
  for_each_load(stage, [&](const SoftLoad& load, Scaled scale) {
    const BlockVec force = scale * BlockVec(load.force);
    for (const auto& [particle, share] : load.shares)
      take(island_.members[solid_.members[particle]], Scaled(share) * force);
    if (load.pressure == 0) return;
    const Scaled sixth = -scale * Scaled(load.pressure) / 6;
    for (const Triangle& face : load.faces) {
      const auto member = [&](std::size_t k) { return solid_.members[face[k]]; };
      const BlockVec push =
          sixth * cross(between(member(0), member(1), stage), between(member(0), member(2), stage));
      for (std::size_t k = 0; k < 3; ++k) take(island_.members[member(k)], push);
    }
  });
}

void SolidLaws::push(std::size_t stage) {
  for_each_force(stage, [&](const Member& member, const BlockVec& force) {
    if (member.is_dynamic()) island_.nodes[member.node].force[stage] += force;
  });
}

void SolidLaws::find_borne() {
  const std::span<Vec3> borne = SoftSolver::of(world_.deformables[solid_.deformable]).borne();
  if (borne.empty()) return;
  std::fill(borne.begin(), borne.end(), Vec3());
  for_each_force(0, [&](const Member& member, const BlockVec& force) {
    if (!member.is_dynamic()) borne[member.particle] += force.to_fix();
  });
}

void SolidLaws::bound_stiffness(const Tableau& tableau) {
  const Scaled h = tableau.h;
  const Scaled time_squared = (h * (h + solid_.moduli.beta * 8)).times_two_to(kStretchBits);
  for (std::size_t particle = 0; particle < solid_.members.size(); ++particle) {
    const Member& member = island_.members[solid_.members[particle]];
    if (!member.is_dynamic()) continue;
    Node& node = island_.nodes[member.node];
    const Scaled bound = time_squared * solid_.stiffness[particle] * node.inverse_mass[0];
    for (std::size_t i = 0; i < tableau.stages; ++i) node.stiffness[i] += bound;
  }
}

// A step that turns a stiff body also stretches it, in second order, and the string stiffness of
// that tension would stop the next step from turning it further. So the matrix takes the tension
// that the last step foresaw (Magisano, Leonetti and Garcea 2017), which ends as the true one.
Stress SolidLaws::foreseen_stress(const Solid::Cell& cell, const Tableau& tableau,
                                  std::size_t stage) const {
  const auto last_change = [&](const BlockVec& weights) {
    return differences(cell, [&](const Member& member) {
      return member.is_dynamic() ? combination(island_.last_steps[member.node], weights)
                                 : BlockVec();
    });
  };
  const bool is_damped = !solid_.moduli.beta.is_zero();
  const BlockMat step = last_change(BlockVec::unit(stage));
  const BlockMat rate_step = is_damped ? last_change(tableau.derivative[stage]) : BlockMat();
  return StrainedTetrahedron(cell.rest, solid_.moduli, edges(cell, stage) - step)
      .stress_after(is_damped ? rates(cell, stage) - rate_step : BlockMat(), step, rate_step);
}

bool SolidLaws::add_tangents(const Tableau& tableau, bool has_stepped) {
  CornerMats blocks;
  for (const Solid::Cell& cell : solid_.cells) {
    const auto node = [&](std::size_t k) { return island_.members[cell.members[k]].node; };
    Patch patch(island_.matrix, {node(0), node(1), node(2), node(3)});
    Stress stress;
    if (!has_stepped)
      stress = StrainedTetrahedron(cell.rest, solid_.moduli, start_edges(cell))
                   .stress(differences(cell, [](const Member& member) { return member.velocity; }));

    for (std::size_t i = 0; i < tableau.stages; ++i) {
      const StrainedTetrahedron shape(cell.rest, solid_.moduli, edges(cell, i));
      shape.find_stiffness(has_stepped ? foreseen_stress(cell, tableau, i) : stress, blocks);
      patch.add_symmetric(kOne, blocks, i, i);
      if (solid_.moduli.beta.is_zero()) continue;
      shape.find_damping(blocks);
      for (std::size_t j = 0; j < tableau.stages; ++j)
        patch.add_symmetric(tableau.derivative[i][j], blocks, i, j);
      shape.find_damping_stiffness(rates(cell, i), blocks);
      for (std::size_t pair = 0; pair < 16; ++pair)
        patch.add_block(blocks[pair / 4][pair % 4], pair / 4, pair % 4, i, i);
    }
    if (!patch.is_in_range()) return false;
  }
  for (std::size_t i = 0; i < tableau.stages; ++i) {
    if (!add_pressure_tangents(i)) return false;
  }
  return true;
}

// Moving a corner by δ changes twice the face's area by (its opposite edge) × δ.
bool SolidLaws::add_pressure_tangents(std::size_t stage) {
  bool in_range = true;
  for_each_load(stage, [&](const SoftLoad& load, Scaled scale) {
    if (load.pressure == 0) return;
    const Scaled sixth = scale * Scaled(load.pressure) / 6;
    for (const Triangle& face : load.faces) {
      const auto member = [&](std::size_t k) { return solid_.members[face[k % 3]]; };
      const auto node = [&](std::size_t k) { return island_.members[member(k)].node; };
      Patch patch(island_.matrix, {node(0), node(1), node(2), kNoNode});
      for (std::size_t b = 0; b < 3; ++b) {
        const BlockMat block =
            BlockMat::crossing(sixth * between(member(b + 1), member(b + 2), stage));
        for (std::size_t a = 0; a < 3; ++a) patch.add_block(block, a, b, stage, stage);
      }
      in_range &= patch.is_in_range();
    }
  });
  return in_range;
}

SolidLaws::Energies SolidLaws::energies(const Tableau& tableau) const {
  Energies sums;
  for (const Solid::Cell& cell : solid_.cells) {
    sums.before += StrainedTetrahedron(cell.rest, solid_.moduli, start_edges(cell)).energy();
    sums.rounding += cell.rest.volume * solid_.moduli.mu;
    for (std::size_t i = 0; i < tableau.stages; ++i) {
      const StrainedTetrahedron shape(cell.rest, solid_.moduli, edges(cell, i));
      if (i == tableau.last()) sums.after += shape.energy();
      const CornerVecs forces = shape.elastic_forces();
      Scaled power;
      for (std::size_t a = 0; a < 4; ++a)
        power += dot(forces[a], island_.members[cell.members[a]].at[i].velocity);
      sums.work += tableau.integral[tableau.last()][i] * power;
    }
  }
  return sums;
}

}  // namespace hooke::detail::radau
