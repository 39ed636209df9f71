#pragma once

// One step of Gauss–Seidel on Coulomb's cone, for a batch of contacts that share no node.
//
// Every path covers the same range, and none falls back: a number that leaves it is noted, and the
// problem is then solved again in a greater unit. What any() skips would change nothing.

#include "arithmetic/lanes/roots.hpp"
#include "contact/jobs.hpp"
#include "execution/pipeline.hpp"

namespace hooke::detail {

template <class L>
class Kernel<L, SweepJob> {
 public:
  void run(SweepUnknown* first, const SweepJob& job) {
    const auto unknowns = Each<L, SweepUnknown>::from(first);
    const Ends ends = ends_of(first - job.unknowns, job);
    const Words<L, 4> normal_words = load_words(ends.rows[&SweepRow::normal]);
    const Vec normal{normal_words[0], normal_words[1], normal_words[2]};
    raises_ = normal_words[3];
    const Words<L, 4> impulse = load_words(unknowns[&SweepUnknown::impulse]);
    const Vec old_across{impulse[1], impulse[2], impulse[3]};

    Word<L> more = impulse[0];
    Vec change = old_across;
    if (job.pass != SweepJob::Pass::apply) {
      const Vec u = rate(ends, job);
      const Word<L> speed = product_sum(normal, u);
      const Word<L> aim = load_words(unknowns[&SweepUnknown::speeds])[0];
      if (job.pass == SweepJob::Pass::measure)
        return store_words(unknowns[&SweepUnknown::speeds], Words<L, 2>{aim, speed});
      if (!any(impulse[0] | exceeds(aim, speed))) return;

      const Words<L, 6> law = load_words(ends.rows[&SweepRow::law]);
      const Word<L> pressing = press(law[0], impulse[0], aim - speed);
      more = pressing - impulse[0];
      Vec across{0, 0, 0};
      if (job.pass == SweepJob::Pass::rub) {
        const Vec slip = tabulate<3>([&](std::size_t i) {
          return u[i] + product_sum<2>({law[3 + i], normal[i]}, {more, -speed});
        });
        across = rub(law[1], law[2], pressing, old_across, slip);
      }
      store_words(unknowns[&SweepUnknown::impulse],
                  Words<L, 4>{pressing, across[0], across[1], across[2]});
      change = tabulate<3>([&](std::size_t i) { return across[i] - old_across[i]; });
    } else if (!any(more)) {
      return;
    }
    for_each_index<3>([&](std::size_t i) {
      change[i] = kept(change[i] + times(normal[i], more));
      changes_ = changes_ | abs(change[i]);
    });
    apply(ends, change, job);
  }

  void report(SweepJob::Findings& findings) const {
    constexpr int kRoundingBits = 3;
    findings.is_out_of_range |= any(lifted_ >> (kSpeedBits + 1));
    findings.has_changed |= any(changes_ >> kRoundingBits);
  }

  /// What an end that never moves reads and writes. It stays zero.
  SweepNode* nowhere;

 private:
  using Vec = Words<L, 3>;
  static constexpr u64 kRange = u64{1} << kSpeedBits;

  struct Ends {
    Each<L, const SweepRow> rows;
    const SweepWeights* weights;
  };

  static Ends ends_of(std::ptrdiff_t index, const SweepJob& job) {
    return {Each<L, const SweepRow>::from(job.rows + index),
            job.weights == nullptr ? nullptr : job.weights + index};
  }

  template <class Record>
  Each<L, SweepNode> nodes_of(const Each<L, Record>& records, std::size_t end,
                              const SweepJob& job) const {
    return records.map([&](Record& record) -> SweepNode& {
      const std::uint32_t node = record.nodes[end];
      return *(node == SweepRow::kNoNode ? nowhere : job.nodes + node);
    });
  }

  /// Σ a_i b_i / 2⁶⁰ to nearest, ties away from zero. Each size must be under 2⁶¹, and their total
  /// at most 2⁶³.
  template <std::size_t N>
  static Word<L> product_sum(const Words<L, N>& a, const Words<L, N>& b) {
    if constexpr (L::kWidth == 1) {
      const DoubleWord<L> sum = L::dot(a, b);
      const Word<L> half = sign_of(sum.high) + (u64{1} << (kCoefficientBits - 1));
      return (sum + DoubleWord<L>{half, 0}).bits_from(kCoefficientBits);
    } else {
      // In digits of 30 bits, of which the upper is signed. No sum of their products can carry.
      constexpr int kDigit = kCoefficientBits / 2;
      constexpr u64 kLower = (u64{1} << kDigit) - 1;
      constexpr u64 kBias = u64{1} << 63;  // so that the middle's carry is an unsigned shift
      Word<L> top = -(kBias >> kDigit);
      Word<L> middle = kBias + (u64{1} << (kDigit - 1));
      Word<L> bottom = 0;
      for_each_index<N>([&](std::size_t i) {
        top = top + signed_half_product(a[i] >> kDigit, b[i] >> kDigit);
        middle = middle + signed_half_product(a[i] >> kDigit, b[i] & kLower) +
                 signed_half_product(a[i] & kLower, b[i] >> kDigit);
        bottom = bottom + half_product(a[i] & kLower, b[i] & kLower);
      });
      middle = middle + (bottom >> kDigit);
      const Word<L> tie_up = top + (middle >> kDigit);
      return tie_up + (is_zero((middle | bottom) & kLower) & exceeds(1, tie_up));
    }
  }
  static Word<L> times(Word<L> a, Word<L> b) { return product_sum<1>({a}, {b}); }

  Word<L> kept(Word<L> x) {
    lifted_ = lifted_ | (x + kRange);
    return x;
  }

  [[nodiscard]] Word<L> raise_at(int place) const {
    return (raises_ >> place) & ((1 << SweepRow::kRaiseBits) - 1);
  }

  /// Each times 2^raise, which must leave it in range.
  template <std::size_t N>
  Words<L, N> raised(const Words<L, N>& v, Word<L> raise) {
    const Word<L> range = Word<L>(kRange) >> raise;
    Word<L> lifted = 0;
    for_each_index<N>([&](std::size_t i) { lifted = lifted | (v[i] + range); });
    lifted_ = lifted_ | ~is_zero(lifted & -(range + range));
    return tabulate<N>([&](std::size_t i) { return v[i] << raise; });
  }

  Vec rate(const Ends& ends, const SweepJob& job) {
    const Words<L, 6> a = load_words(nodes_of(ends.rows, 0, job));
    const Words<L, 6> b = load_words(nodes_of(ends.rows, 1, job));
    Vec u = tabulate<3>([&](std::size_t i) { return b[i] - a[i]; });
    if (ends.weights != nullptr) {
      const auto more = Each<L, const SweepWeights>::from(ends.weights);
      const Words<L, 4> weights = load_words(more[&SweepWeights::weights]);
      const Words<L, 6> c = load_words(nodes_of(more, 0, job));
      const Words<L, 6> d = load_words(nodes_of(more, 1, job));
      u = tabulate<3>([&](std::size_t i) {
        return product_sum<4>(weights, {a[i], b[i], c[i], d[i]});
      });
    }
    if (any(raises_ >> SweepRow::kSpins)) {
      const Words<L, 6> r = load_words(ends.rows[&SweepRow::arms]);
      for_each_index<3>([&](std::size_t i) {
        const std::size_t j = (i + 1) % 3;
        const std::size_t k = (i + 2) % 3;
        u[i] = u[i] + product_sum<4>({r[k], -r[j], r[3 + k], -r[3 + j]},
                                     {a[3 + j], a[3 + k], b[3 + j], b[3 + k]});
      });
    }
    return tabulate<3>([&](std::size_t i) { return kept(u[i]); });
  }

  /// The new normal impulse. As the mass is at least 1, no greater surplus than 2⁶¹ can matter.
  Word<L> press(Word<L> mass, Word<L> pressing, Word<L> shortfall) {
    const Word<L> least = 1 - 2 * kRange;
    const Word<L> raise = raise_at(SweepRow::normal_mass);
    const Word<L> more = times(mass, select(exceeds(least, shortfall), least, shortfall));
    const Word<L> holds = exceeds(more, ~(pressing >> raise));
    return kept((pressing & holds) + raised<1>({more & holds}, raise)[0]);
  }

  /// The new impulse across the normal.
  Vec rub(Word<L> mass, Word<L> friction, Word<L> pressing, const Vec& across, const Vec& slip) {
    const Word<L> rubs = ~(is_zero(pressing) | is_zero(friction));
    if (!any(rubs)) return {0, 0, 0};
    const Vec braking =
        raised(tabulate<3>([&](std::size_t i) { return times(mass, kept(slip[i] & rubs)); }),
               raise_at(SweepRow::tangent_mass));
    const Vec stuck =
        tabulate<3>([&](std::size_t i) { return kept((across[i] & rubs) - braking[i]); });

    const Word<L> raise = raise_at(SweepRow::friction);
    const Word<L> share = times(friction, pressing);
    const Word<L> most =
        select(exceeds(Word<L>(2 * kRange) >> raise, share), share << raise, Word<L>(2 * kRange));
    const DoubleWord<L> room =
        dot<L, 4>({most, stuck[0], stuck[1], stuck[2]}, {most, -stuck[0], -stuck[1], -stuck[2]});
    const Word<L> slides = sign_of(room.high);
    if (!any(slides)) return stuck;
    const Vec sliding = shortened(stuck, most);
    return tabulate<3>([&](std::size_t i) { return select(slides, sliding[i], stuck[i]); });
  }

  /// To a length that is less than its own.
  static Vec shortened(const Vec& v, Word<L> length) {
    Vec sizes = tabulate<3>([&](std::size_t i) { return abs(v[i]); });
    const Word<L> up = leading_zeros(sizes[0] | sizes[1] | sizes[2] | 1) - 2;
    sizes = tabulate<3>([&](std::size_t i) { return sizes[i] << up; });
    const DoubleWord<L> square = dot(sizes, sizes);  // from 2¹²² to 3 · 2¹²⁴
    const Word<L> is_short = is_zero(square.high >> 60);
    const Word<L> inverse =
        inverse_root(select(is_short, square.bits_from(60), square.bits_from(62)));
    const Word<L> factor = rounded_product<63>(length << 2, inverse);
    return tabulate<3>([&](std::size_t i) {
      return with_sign(rounded_product<64>(sizes[i] + (sizes[i] & is_short), factor),
                       sign_of(v[i]));
    });
  }

  void push(Words<L, 6>& node, Word<L> gain, int end, const Vec& impulse) {
    Vec change = tabulate<3>([&](std::size_t i) { return times(gain, impulse[i]); });
    const Word<L> raise = raise_at(SweepRow::term + end * SweepRow::kRaiseBits);
    if (any(raise)) change = raised(change, raise);
    for_each_index<3>([&](std::size_t i) { node[i] = kept(node[i] + change[i]); });
  }

  void turn(Words<L, 6>& node, const Words<L, 10>& gains, int end, const Vec& impulse) {
    Vec change = tabulate<3>([&](std::size_t i) {
      return product_sum<3>({gains[3 * i], gains[3 * i + 1], gains[3 * i + 2]}, impulse);
    });
    const Word<L> raise = raise_at(SweepRow::turn + end * SweepRow::kRaiseBits);
    if (any(raise)) change = raised(change, raise);
    for_each_index<3>([&](std::size_t i) { node[3 + i] = kept(node[3 + i] + change[i]); });
  }

  void apply(const Ends& ends, const Vec& impulse, const SweepJob& job) {
    const Words<L, 2> gains = load_words(ends.rows[&SweepRow::gains]);
    for_each_index<2>([&](std::size_t end) {
      const int side = static_cast<int>(end);
      const bool spins = any((raises_ >> (SweepRow::kSpins + side)) & 1);
      if (!spins && !any(gains[end])) return;
      const Each<L, SweepNode> nodes = nodes_of(ends.rows, end, job);
      Words<L, 6> node = load_words(nodes);
      push(node, gains[end], side, impulse);
      if (spins) turn(node, load_words(ends.rows[&SweepRow::turn_gains][end]), side, impulse);
      store_words(nodes, node);
    });
    if (ends.weights == nullptr) return;
    const auto more = Each<L, const SweepWeights>::from(ends.weights);
    const Words<L, 2> more_gains = load_words(more[&SweepWeights::gains]);
    for (std::size_t end = 0; end < 2; ++end) {
      if (!any(more_gains[end])) continue;
      const Each<L, SweepNode> nodes = nodes_of(more, end, job);
      Words<L, 6> node = load_words(nodes);
      push(node, more_gains[end], static_cast<int>(2 + end), impulse);
      store_words(nodes, node);
    }
  }

  Word<L> raises_ = 0;
  Word<L> lifted_ = 0;  // each number that must be in range, plus 2⁶⁰, or-ed together
  Word<L> changes_ = 0;
};

/// Takes items until the next batch is not full, and says how many that was.
template <class L>
HOOKE_FLATTEN std::size_t run_in_order(SweepUnknown* items, std::size_t count,
                                       const SweepJob& shared_job, Substep& /*step*/) {
  const SweepJob job = shared_job;  // which the compiler now knows that no store can change
  SweepNode nowhere{};
  Kernel<L, SweepJob> kernel;
  kernel.nowhere = &nowhere;
  constexpr std::size_t kLead = 8;
  const bool is_long = job.is_large && job.pass != SweepJob::Pass::measure;
  std::size_t done = 0;
  for (; done + L::kWidth <= count; done += L::kWidth) {
    SweepUnknown* first = items + (job.is_backwards ? count - done - L::kWidth : done);
    const SweepRow* rows = job.rows + (first - job.unknowns);
    if (rows[0].batch != rows[L::kWidth - 1].batch) break;
    if (is_long && done + kLead + L::kWidth <= count) {
      const SweepRow* soon = job.is_backwards ? rows - kLead : rows + kLead;
      for (std::size_t lane = 0; lane < L::kWidth; ++lane) prefetch_whole(soon[lane]);
    }
    kernel.run(first, job);
  }
  kernel.report(*job.findings);
  return done;
}

}  // namespace hooke::detail
