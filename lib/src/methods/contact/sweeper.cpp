#include "methods/contact/sweeper.hpp"

namespace hooke::detail::contact {
namespace {

constexpr int kCoefficientBits = 61;  // directions, arms, weights and gains are in these steps
constexpr int kRangeBits = 60;
constexpr int kLoadedBits = 57;  // what a problem's largest number starts with
constexpr int kCoarserBits = 3;
constexpr int kFinestUnit = -72;
constexpr i64 kBeyondRange = i64{1} << (kRangeBits + 2);
constexpr u64 kRoundingUnits = 8;

int checked_raise(int size) {
  if (size >= kRangeBits) throw_overflow();
  return std::max(size, 0);
}

[[gnu::always_inline]] inline i64 rounded(i128 product) {
  return narrowed<kCoefficientBits>(product);
}

/// It wraps, which only follows a number that was out of range.
[[gnu::always_inline]] inline i64 plus(i64 a, i64 b) {
  return static_cast<i64>(static_cast<u64>(a) + static_cast<u64>(b));
}

[[gnu::always_inline]] inline i64 minus(i64 a, i64 b) {
  return static_cast<i64>(static_cast<u64>(a) - static_cast<u64>(b));
}

[[gnu::always_inline]] inline Int3 plus(const Int3& a, const Int3& b) {
  return {plus(a.x, b.x), plus(a.y, b.y), plus(a.z, b.z)};
}

[[gnu::always_inline]] inline Int3 minus(const Int3& a, const Int3& b) {
  return {minus(a.x, b.x), minus(a.y, b.y), minus(a.z, b.z)};
}

[[gnu::always_inline]] inline Int3 along(const Int3& direction, i64 length) {
  return {rounded(i128{direction.x} * length), rounded(i128{direction.y} * length),
          rounded(i128{direction.z} * length)};
}

[[gnu::always_inline]] inline Int3 crossed(const Int3& a, const Int3& b) {
  return {rounded(i128{a.y} * b.z - i128{a.z} * b.y), rounded(i128{a.z} * b.x - i128{a.x} * b.z),
          rounded(i128{a.x} * b.y - i128{a.y} * b.x)};
}

}  // namespace

/// The steps of a sweep. Each notes any number that is out of range, and none can then overflow.
class Sweeper::Arithmetic {
 public:
  explicit Arithmetic(Node* nodes) : nodes_(nodes) {}

  [[nodiscard]] bool is_out_of_range() const { return sizes_ >> kRangeBits != 0; }

  [[gnu::always_inline]] i64 kept(i64 x) {
    sizes_ |= static_cast<u64>(x ^ (x >> 63));
    return x;
  }
  [[gnu::always_inline]] Int3 kept(const Int3& v) { return {kept(v.x), kept(v.y), kept(v.z)}; }

  [[gnu::always_inline]] Int3 raised(const Int3& v, int raise) {
    if (raise == 0) return v;
    const auto bits =
        static_cast<u64>((v.x ^ (v.x >> 63)) | (v.y ^ (v.y >> 63)) | (v.z ^ (v.z >> 63)));
    if (bits >> (kRangeBits - raise) != 0) sizes_ = UINT64_MAX;
    return {v.x << raise, v.y << raise, v.z << raise};
  }
  [[gnu::always_inline]] Int3 times(const Gain& gain, const Int3& v) {
    return raised(along(v, gain.coefficient), gain.raise);
  }

  [[gnu::always_inline]] Int3 rate(const Row& row) {
    Int3 sum;
    for (const Term& term : std::span(row.terms).first(row.term_count)) {
      const Int3& v = nodes_[term.point].velocity;
      sum = !row.is_rigid     ? plus(sum, along(v, term.weight))
            : term.weight > 0 ? plus(sum, v)
                              : minus(sum, v);
    }
    for (const Turn& turn : std::span(row.turns).first(row.turn_count))
      sum = plus(sum, crossed(nodes_[turn.body].spin, turn.arm));
    return kept(sum);
  }

  [[gnu::always_inline]] void apply(const Row& row, const Int3& impulse) {
    for (const Term& term : std::span(row.terms).first(row.term_count)) {
      Int3& v = nodes_[term.point].velocity;
      v = kept(plus(v, times(term.gain, impulse)));
    }
    for (const Turn& turn : std::span(row.turns).first(row.turn_count)) {
      const auto& [x, y, z] = turn.gains;
      const Int3 change{rounded(dot(x, impulse)), rounded(dot(y, impulse)),
                        rounded(dot(z, impulse))};
      Int3& spin = nodes_[turn.body].spin;
      spin = kept(plus(spin, raised(change, turn.raise)));
    }
  }

  /// The new normal impulse.
  [[gnu::always_inline]] i64 press(const Unknown& p, i64 normal_speed) {
    const Gain& mass = p.row->normal_mass;
    const i64 more = rounded(i128{mass.coefficient} * minus(p.aim, normal_speed));
    if (more <= minus(-1, p.pressing >> mass.raise)) return 0;
    return kept(std::max(plus(p.pressing, raised({more}, mass.raise).x), i64{0}));
  }

  /// The new friction, once the normal impulse has grown by `more`.
  [[gnu::always_inline]] Int3 rub(const Unknown& p, const Int3& u, i64 normal_speed, i64 more) {
    const Row& row = *p.row;
    if (p.pressing == 0 || row.friction.is_zero()) return {};
    const auto slip = [&](i64 coupling, i64 normal) {
      return rounded(i128{coupling} * more - i128{normal} * normal_speed);
    };
    const Int3 slipping =
        plus(u, {slip(row.coupling.x, row.normal.x), slip(row.coupling.y, row.normal.y),
                 slip(row.coupling.z, row.normal.z)});
    const Int3 across = kept(minus(p.across, times(row.tangent_mass, slipping)));
    if (is_out_of_range()) return {};
    const i128 most = shifted_down(i128{row.friction.mantissa()} * p.pressing,
                                   std::clamp(-row.friction.exponent(), 1, 127));
    if (most >= kBeyondRange || dot(across, across) <= most * most) return across;
    const BlockVec direction = BlockPolar(BlockVec::of(across, 0)).direction;
    return along(direction.in_units_of(-kCoefficientBits), static_cast<i64>(most));
  }

 private:
  Node* nodes_;
  u64 sizes_ = 0;
};

Sweeper::Gain::Gain(Scaled value) : raise(checked_raise(size_exponent(value))) {
  coefficient = value.in_units_of(raise - kCoefficientBits);
}

void Sweeper::prepare(const ContactSet& set) {
  rows_.resize(set.slots.size());
  if (rows_.empty()) return;
  nodes_.resize(set.movers.points.size());
  for (std::uint32_t body = 0; body < set.movers.body_count(); ++body)
    nodes_[body].length = size_exponent(set.movers.points[body].size);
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
  row.normal_mobility = w.normal;
  row.mobility = size_exponent(std::max(w.normal, w.tangent));
  const Scaled scale = kOne.times_two_to(row.mobility);
  BlockVec coupling = w.along_normal;
  coupling.add(-w.normal, normal);
  row.normal = normal.in_units_of(-kCoefficientBits);
  row.coupling = coupling.in_units_of(row.mobility - kCoefficientBits);
  row.normal_mass = Gain(scale / w.normal);
  row.friction = set.pair_of(contact).friction;
  if (!row.friction.is_zero()) row.tangent_mass = Gain(scale / w.tangent);
  row.is_rigid = set.is_rigid(contact);
  row.term_count = row.turn_count = 0;
  set.for_each_term(
      contact,
      [&](std::uint32_t point, Scaled weight) {
        row.terms[row.term_count++] = {
            point, weight.in_units_of(-kCoefficientBits),
            Gain((weight * set.inverse_mass(point)).times_two_to(-row.mobility))};
      },
      [&](std::uint32_t body, const BlockVec& arm) {
        // Each row of I⁻¹ [r]× is that of I⁻¹, crossed with r.
        const BlockMat& inverse = set.movers.turnings[body].inverse_inertia;
        const int length = nodes_[body].length;
        const int size = inverse.exponent() + 63 + 2 * length - row.mobility;
        Turn& turn = row.turns[row.turn_count++];
        turn.body = body;
        turn.raise = checked_raise(size - 1);
        turn.arm = arm.in_units_of(length - kCoefficientBits);
        const int shift = turn.raise + 2 - size;
        for (std::size_t axis = 0; axis < 3; ++axis) {
          const Int3& line = inverse.rows()[axis];
          turn.gains[axis] =
              crossed({word_shifted_down(line.x, shift), word_shifted_down(line.y, shift),
                       word_shifted_down(line.z, shift)},
                      turn.arm);
        }
      });
}

template <bool HasFriction>
bool Sweeper::sweep(bool backwards) {
  Arithmetic steps(nodes_.data());
  u64 changed = 0;
  const std::size_t count = unknowns_.size();
  for (std::size_t k = 0; k < count && !steps.is_out_of_range(); ++k) {
    Unknown& p = unknowns_[backwards ? count - 1 - k : k];
    const Row& row = *p.row;
    const Int3 u = steps.rate(row);
    const i64 normal_speed = rounded(dot(u, row.normal));
    if (p.pressing == 0 && normal_speed >= p.aim) continue;
    const i64 pressing = steps.press(p, normal_speed);
    const i64 more = pressing - std::exchange(p.pressing, pressing);
    Int3 change = along(row.normal, more);
    if (HasFriction) {
      const Int3 across = steps.rub(p, u, normal_speed, more);
      change = plus(change, minus(across, std::exchange(p.across, across)));
    }
    if (steps.is_out_of_range()) break;
    changed |= size_bits(steps.kept(change));
    steps.apply(row, change);
  }
  is_out_of_range_ |= steps.is_out_of_range();
  return changed >= kRoundingUnits;
}

void Sweeper::apply_impulses() {
  Arithmetic steps(nodes_.data());
  for (const Unknown& p : unknowns_) {
    if (p.pressing != 0) steps.apply(*p.row, plus(along(p.row->normal, p.pressing), p.across));
  }
  is_out_of_range_ |= steps.is_out_of_range();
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
        &row, size_exponent(aim) - unit > 62 ? -kBeyondRange : aim.in_units_of(unit), 0, {}};
    if (problem.impulses[k].is_zero()) continue;
    const Int3 impulse = problem.impulses[k].in_units_of(unit - row.mobility);
    p.pressing = std::max(narrowed<kCoefficientBits>(dot(impulse, row.normal)), i64{0});
    if (p.pressing != 0 && !row.friction.is_zero() && problem.kind != Problem::Kind::parting)
      p.across = minus(impulse, along(row.normal, p.pressing));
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
    const Int3 impulse = plus(along(p.row->normal, p.pressing), p.across);
    problem.impulses[k] = BlockVec::of(impulse, unit - p.row->mobility);
  }
}

void Sweeper::run(Problem& problem, const Twists* velocities, Sweeps sweeps, Twists& changes) {
  list_points(problem);
  for (int unit = finest_unit(problem, velocities);; unit += kCoarserBits) {
    load(problem, velocities, unit);
    if (sweeps.applies_impulses) apply_impulses();
    bool goes_on = true;
    for (int count = 0; count < sweeps.count && goes_on && !is_out_of_range_; ++count) {
      const bool backwards = (sweeps.first + count) % 2 == 1;
      goes_on =
          problem.kind == Problem::Kind::parting ? sweep<false>(backwards) : sweep<true>(backwards);
    }
    if (!is_out_of_range_) return store(problem, unit, changes);
  }
}

}  // namespace hooke::detail::contact
