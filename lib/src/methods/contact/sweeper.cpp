#include "methods/contact/sweeper.hpp"

namespace hooke::detail::contact {
namespace {

constexpr int kCoefficientBits = 61;  // directions, arms and weights are in these steps
constexpr int kRangeBits = 61;
constexpr int kLoadedBits = 58;  // what a problem's largest number starts with
constexpr int kCoarserBits = 3;
constexpr int kFinestUnit = -72;
constexpr i64 kLargest = i64{1} << kRangeBits;
constexpr u64 kRoundingUnits = 8;

int checked_shift(int shift) {
  if (shift < 1) throw_overflow();
  return std::min(shift, 127);
}

Int3 each_axis(const auto& part) { return {part(0), part(1), part(2)}; }

[[gnu::always_inline]] inline i128 cross_part(const Int3& a, const Int3& b, std::size_t axis) {
  return i128{a[(axis + 1) % 3]} * b[(axis + 2) % 3] - i128{a[(axis + 2) % 3]} * b[(axis + 1) % 3];
}

[[gnu::always_inline]] inline i128 coefficient_product(i128 x) {
  return (x + ((i128{1} << (kCoefficientBits - 1)) + sign_of(x))) >> kCoefficientBits;
}

}  // namespace

Sweeper::Factor::Factor(Scaled value)
    : mantissa(value.mantissa()), shift(checked_shift(-value.exponent())) {}

void Sweeper::prepare(const ContactSet& set) {
  rows_.resize(set.slots.size());
  if (rows_.empty()) return;
  nodes_.resize(set.movers.points.size());
  inverse_inertias_.resize(set.movers.body_count());
  for (std::uint32_t body = 0; body < set.movers.body_count(); ++body) {
    nodes_[body].length = size_exponent(set.movers.points[body].size);
    inverse_inertias_[body] = set.movers.turnings[body].inverse_inertia.rows();
  }
  for (std::uint32_t contact = 0; contact < rows_.size(); ++contact) {
    set.for_each_term(
        contact, [](std::uint32_t, Scaled) {},
        [&](std::uint32_t body, const BlockVec& arm) {
          nodes_[body].length = std::max(nodes_[body].length, size_exponent(arm));
        });
  }
  for (std::uint32_t contact = 0; contact < rows_.size(); ++contact) prepare(set, contact);
}

void Sweeper::prepare(const ContactSet& set, std::uint32_t contact) {
  Row& row = rows_[contact];
  const BlockVec& normal = set.found.touches[contact].normal;
  const ContactSet::Mobility w = set.mobility(contact);
  row.mobility = size_exponent(std::max(w.normal, w.tangent));
  const Scaled scale = kOne.times_two_to(row.mobility);
  BlockVec coupling = w.along_normal;
  coupling.add(-w.normal, normal);
  row.normal = normal.in_units_of(-kCoefficientBits);
  row.coupling = coupling.in_units_of(row.mobility - kCoefficientBits);
  row.normal_mass = Factor(scale / w.normal);
  row.friction = Factor(set.pair_of(contact).friction);
  row.tangent_mass = row.friction.mantissa == 0 ? Factor() : Factor(scale / w.tangent);
  row.term_count = row.turn_count = 0;
  set.for_each_term(
      contact,
      [&](std::uint32_t point, Scaled weight) {
        row.terms[row.term_count++] = {
            point, weight.in_units_of(-kCoefficientBits),
            Factor((weight * set.inverse_mass(point)).times_two_to(-row.mobility))};
      },
      [&](std::uint32_t body, const BlockVec& arm) {
        const Movers::Turning& turning = set.movers.turnings[body];
        const int length = nodes_[body].length;
        const int shift = row.mobility - 2 * length - turning.inverse_inertia.exponent();
        row.turns[row.turn_count++] = {body,
                                       turning.inverse_moments.is_zero() ? 0 : checked_shift(shift),
                                       arm.in_units_of(length - kCoefficientBits)};
      });
}

[[gnu::always_inline]] inline i64 Sweeper::kept(i128 value) {
  if (static_cast<u128>(value + kLargest) >> (kRangeBits + 1) == 0) [[likely]]
    return static_cast<i64>(value);
  is_out_of_range_ = true;
  return 0;
}

[[gnu::always_inline]] inline Int3 Sweeper::along(const Int3& direction, i64 length,
                                                  const Int3& plus) {
  return each_axis([&](std::size_t axis) __attribute__((always_inline)) {
    return kept(coefficient_product(i128{direction[axis]} * length) + plus[axis]);
  });
}

[[gnu::always_inline]] inline Int3 Sweeper::rate(const Row& row) {
  std::array<i128, 3> sum{};
  for (const Term& term : std::span(row.terms).first(row.term_count)) {
    const Int3& v = nodes_[term.point].velocity;
    sum = {sum[0] + i128{term.weight} * v.x, sum[1] + i128{term.weight} * v.y,
           sum[2] + i128{term.weight} * v.z};
  }
  for (const Turn& turn : std::span(row.turns).first(row.turn_count)) {
    const Int3& spin = nodes_[turn.body].spin;
    sum = {sum[0] + cross_part(spin, turn.arm, 0), sum[1] + cross_part(spin, turn.arm, 1),
           sum[2] + cross_part(spin, turn.arm, 2)};
  }
  return {kept(coefficient_product(sum[0])), kept(coefficient_product(sum[1])),
          kept(coefficient_product(sum[2]))};
}

void Sweeper::apply(const Row& row, const Int3& impulse) {
  for (const Term& term : std::span(row.terms).first(row.term_count)) {
    Int3& v = nodes_[term.point].velocity;
    v = each_axis([&](std::size_t axis) __attribute__((always_inline)) {
      return kept(shifted_down(i128{term.gain.mantissa} * impulse[axis], term.gain.shift) +
                  v[axis]);
    });
  }
  for (const Turn& turn : std::span(row.turns).first(row.turn_count)) {
    if (turn.shift == 0) continue;
    const Int3 moment = each_axis([&](std::size_t axis) __attribute__((always_inline)) {
      return narrowed<kCoefficientBits>(cross_part(turn.arm, impulse, axis));
    });
    const BlockMat::Rows& inverse = inverse_inertias_[turn.body];
    Int3& spin = nodes_[turn.body].spin;
    spin = each_axis([&](std::size_t axis) __attribute__((always_inline)) {
      return kept(shifted_down(dot(inverse[axis], moment), turn.shift) + spin[axis]);
    });
  }
}

template <bool HasFriction>
bool Sweeper::sweep() {
  const auto times = [](const Factor& factor, i64 x) {
    return shifted_down(i128{factor.mantissa} * x, factor.shift);
  };
  u64 changed = 0;
  for (Unknown& p : unknowns_) {
    const Row& row = *p.row;
    const Int3 u = rate(row);
    const i64 normal_speed = narrowed<kCoefficientBits>(dot(u, row.normal));
    if (p.pressing == 0 && normal_speed >= p.aim) continue;
    const i64 pressing =
        kept(std::max(times(row.normal_mass, p.aim - normal_speed) + p.pressing, i128{0}));
    const i64 more = pressing - std::exchange(p.pressing, pressing);
    Int3 turned;
    if (HasFriction && row.friction.mantissa != 0) {
      Int3 across = each_axis([&](std::size_t axis) __attribute__((always_inline)) {
        const i64 slip = kept(coefficient_product(i128{row.coupling[axis]} * more -
                                                  i128{row.normal[axis]} * normal_speed) +
                              u[axis]);
        return kept(p.across[axis] - times(row.tangent_mass, slip));
      });
      const auto most =
          static_cast<i64>(std::min(times(row.friction, pressing), i128{kLargest} << 1));
      if (dot(across, across) > i128{most} * most) {
        const BlockVec direction = BlockPolar(BlockVec::of(across, 0)).direction;
        across = along(direction.in_units_of(-kCoefficientBits), most, {});
      }
      turned = each_axis([&](std::size_t axis) { return across[axis] - p.across[axis]; });
      p.across = across;
    }
    const Int3 change = along(row.normal, more, turned);
    changed |= size_bits(change);
    apply(row, change);
  }
  return changed >= kRoundingUnits;
}

void Sweeper::list_points(const Problem& problem) {
  for (const std::uint32_t point : listed_) nodes_[point].is_listed = false;
  listed_.clear();
  for (const std::uint32_t contact : problem.contacts) {
    const Row& row = rows_[contact];
    for (const Term& term : std::span(row.terms).first(row.term_count)) {
      if (!std::exchange(nodes_[term.point].is_listed, true)) listed_.push_back(term.point);
    }
  }
}

// An aim below zero is that of an open gap, which may be far beyond every speed.
int Sweeper::finest_unit(const Problem& problem, const Twists* velocities) const {
  int size = kFinestUnit + kLoadedBits;
  for (std::size_t k = 0; k < problem.contacts.size(); ++k) {
    if (problem.aims[k] > Scaled()) size = std::max(size, size_exponent(problem.aims[k]));
    size = std::max(size, size_exponent(problem.impulses[k]) + rows_[problem.contacts[k]].mobility);
  }
  for (const std::uint32_t point : std::span(listed_).first(velocities ? listed_.size() : 0)) {
    const Twist& velocity = (*velocities)[point];
    size = std::max({size, size_exponent(velocity.linear),
                     size_exponent(velocity.angular) + nodes_[point].length});
  }
  return size - kLoadedBits;
}

void Sweeper::load(const Problem& problem, const Twists* velocities, int unit) {
  is_out_of_range_ = false;
  for (const std::uint32_t point : listed_) {
    Node& node = nodes_[point];
    const Twist velocity = velocities ? (*velocities)[point] : Twist();
    node.velocity = node.start_velocity = velocity.linear.in_units_of(unit);
    node.spin = node.start_spin = velocity.angular.in_units_of(unit - node.length);
  }
  unknowns_.resize(problem.contacts.size());
  for (std::size_t k = 0; k < unknowns_.size(); ++k) {
    const Row& row = rows_[problem.contacts[k]];
    const Scaled aim = problem.aims[k];
    Unknown& p = unknowns_[k] = {
        &row, size_exponent(aim) - unit > 62 ? -2 * kLargest : aim.in_units_of(unit), 0, {}};
    if (problem.impulses[k].is_zero()) continue;
    const Int3 impulse = problem.impulses[k].in_units_of(unit - row.mobility);
    p.pressing = std::max(narrowed<kCoefficientBits>(dot(impulse, row.normal)), i64{0});
    if (p.pressing != 0 && row.friction.mantissa != 0)
      p.across = along(row.normal, -p.pressing, impulse);
  }
}

void Sweeper::store(Problem& problem, int unit, Twists& changes) const {
  for (const std::uint32_t point : listed_) {
    const Node& node = nodes_[point];
    const auto change = [](const Int3& now, const Int3& before, int exponent) {
      return BlockVec::of({now.x - before.x, now.y - before.y, now.z - before.z}, exponent);
    };
    changes[point] += {change(node.velocity, node.start_velocity, unit),
                       change(node.spin, node.start_spin, unit - node.length)};
  }
  for (std::size_t k = 0; k < unknowns_.size(); ++k) {
    const Unknown& p = unknowns_[k];
    const Int3 impulse = each_axis([&](std::size_t axis) {
      return narrowed<kCoefficientBits>(i128{p.row->normal[axis]} * p.pressing) + p.across[axis];
    });
    problem.impulses[k] = BlockVec::of(impulse, unit - p.row->mobility);
  }
}

void Sweeper::run(Problem& problem, const Twists* velocities, bool applies_impulses, int sweeps,
                  Twists& changes) {
  list_points(problem);
  for (int unit = finest_unit(problem, velocities);; unit += kCoarserBits) {
    load(problem, velocities, unit);
    for (const Unknown& p : std::span(unknowns_).first(applies_impulses ? unknowns_.size() : 0)) {
      if (p.pressing != 0) apply(*p.row, along(p.row->normal, p.pressing, p.across));
    }
    bool goes_on = true;
    for (int count = 0; count < sweeps && goes_on && !is_out_of_range_; ++count)
      goes_on = problem.kind == Problem::Kind::parting ? sweep<false>() : sweep<true>();
    if (!is_out_of_range_) return store(problem, unit, changes);
  }
}

}  // namespace hooke::detail::contact
