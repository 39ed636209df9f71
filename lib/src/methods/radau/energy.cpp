#include "methods/radau/energy.hpp"

#include "methods/radau/link_laws.hpp"
#include "methods/radau/solid_laws.hpp"

namespace hooke::detail::radau {
namespace {

constexpr int kGainBits = 10;
constexpr int kRoundingBits = 44;
constexpr int kStrainRoundingBits = 54;

/// Each part adds its change of energy, less the work that the method's quadrature does on it.
struct Account {
  const Tableau& tableau;
  Scaled made;
  Scaled held;
  Scaled forces;

  [[nodiscard]] Scaled integral(const auto& at_stage) const {
    Scaled sum;
    for (std::size_t i = 0; i < tableau.stages; ++i)
      sum += tableau.integral[tableau.last()][i] * at_stage(i);
    return sum;
  }

  void add_change(Scaled twice_before, Scaled twice_after, Scaled work) {
    made += (twice_after - twice_before).times_two_to(-1) - work;
    held += std::max(twice_before, twice_after).times_two_to(-1);
  }

  void add_node(const Node& node, const auto& velocity) {
    const BlockVec after = velocity(tableau.last());
    const BlockVec before =
        after - combination(node.acceleration, tableau.integral[tableau.last()]);
    add_change(dot(before, times(node.mass, before)), dot(after, times(node.mass, after)),
               integral([&](std::size_t i) {
                 return dot(velocity(i), times(node.mass, node.acceleration[i]));
               }));
  }

  // A row whose force has no potential here counts as a drive, whose work is its own affair.
  void add_row(const Row& row) {
    const bool is_elastic = row.law == Row::Law::spring && !row.has_limit() && !row.curve &&
                            row.target && row.target_velocity.is_zero() &&
                            row.gauge.kind != Gauge::Kind::about;
    if (row.regime != Regime::holding || !(is_elastic || row.law == Row::Law::hard)) return;
    const RowStage& last = row.at[tableau.last()];
    add_change(row.stiffness * row.start_error * row.start_error,
               row.stiffness * last.error * last.error,
               -integral([&](std::size_t i) { return row.at[i].force * row.at[i].slip; }));
    forces += abs(last.force);
  }
};

}  // namespace

bool makes_energy(Island& island, const Surroundings& world, const Tableau& tableau,
                  int length_exponent) {
  Account account{tableau};
  for (const Member& member : island.members) {
    if (member.is_dynamic())
      account.add_node(island.nodes[member.node],
                       [&](std::size_t i) { return member.at[i].velocity; });
    if (member.turns())
      account.add_node(island.nodes[member.turn_node],
                       [&](std::size_t i) { return member.at[i].local_spin; });
  }
  for (const Link& link : island.links) {
    if (link.is_broken || link.own != nullptr) continue;
    for (std::size_t i = 0; i < tableau.stages; ++i) LinkAt(island, link, i).read();
    for (const Row& row : island.rows_of(link)) account.add_row(row);
  }
  Scaled rounding = account.forces.times_two_to(length_exponent - kRoundingBits);
  for (Solid& solid : island.solids) {
    const SolidLaws::Energies energies = SolidLaws(island, solid, world).energies(tableau);
    account.add_change(energies.before * 2, energies.after * 2, -energies.work);
    rounding += energies.rounding.times_two_to(-kStrainRoundingBits);
  }
  return account.made > account.held.times_two_to(-kGainBits) + rounding;
}

}  // namespace hooke::detail::radau
