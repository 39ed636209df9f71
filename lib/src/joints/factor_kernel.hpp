#pragma once

// Factors a block's J M⁻¹ Jᵀ without forming it, which would square its condition. The rows of
// J M^−½, each scaled to full size by a power of two in D⁻¹, are orthonormalised by the modified
// method of Gram and Schmidt. T records that: Q = T D⁻¹ J M^−½.

#include "arithmetic/lanes/roots.hpp"
#include "joints/block_batch.hpp"

namespace hooke::detail {

template <class L, std::derived_from<FactorJob> Job>
class Kernel<L, Job> : public BlockBatch<L, Job> {
  static constexpr std::size_t kWidest = std::size_t{3} * kPartCount;
  using Vector = std::array<Word<L>, kWidest>;

 public:
  static void stages(const auto& each) {
    each([](Kernel& k, const Job& job) { k.factor(job); });
  }

  void write(const Job& /*job*/) const {}

 private:
  /// 1/|v| for a vector of digits: size · 2^exponent, with a size from 2⁶⁰ to 2⁶¹.
  static Term<L> inverse_length(Word<L> square) {
    // `square` is in units of 2⁶², and the root takes units of 2⁻⁶⁴.
    const Word<L> up = leading_zeros(square | 1) & ~Word<L>(1);
    return {(inverse_root(square << up) + 2) >> 2, (up >> 1) - 123};
  }

  /// From 2⁵⁸ to 12 · 2⁶⁰ for a vector that was aligned, unless it is zero.
  static Word<L> square_of(const Digits<L>* v, std::size_t width) {
    const auto at = [&](std::size_t i) { return v[i]; };
    Word<L> sum = 0;
    for (std::size_t first = 0; first < width; first += 3)
      sum = sum + long_dot(first, first + 3, at, at);
    return sum;
  }

  /// Gives the exponent of a row of J M^−½, and its numbers with one bit of headroom if `roomy`.
  Word<L> weigh(const Job& job, std::size_t row, bool roomy, Vector& weighed) {
    const BlockWords<L> words = this->words(job);
    for (std::size_t slot = 0; slot < job.shape.part_count; ++slot) {
      const std::size_t part = job.layout.jacobian(row, job.shape.parts[slot]);
      for_each_index<3>([&](std::size_t i) {
        const std::size_t root = job.layout.root(slot, i);
        const bool is_known_zero = job.shape.is_pinned && slot == 0 && i != row;
        terms_[3 * slot + i] = {
            is_known_zero ? 0 : product<61>(words.digits(part + i), words.digits(root)),
            words[part + 3] + words[root + 1]};
      });
    }
    return 61 + align(
                    3 * job.shape.part_count, roomy ? 1 : 0,
                    [&](std::size_t i) { return terms_[i]; },
                    [&](std::size_t i, Word<L> value) { weighed[i] = value; });
  }

  /// Row k of T is (e_k − Σ r_j T_j) / |rest|. `shares` holds each −r_j, with T_j's exponent.
  void extend(const Job& job, std::size_t k, Term<L>* shares, Term<L> inverse, Word<L> dropped) {
    const BlockWords<L> words = this->words(job);
    Word<L> exponent = inverse.exponent;
    if (k == 0) {
      words.put(job.layout.factor(0, 0), Digits<L>::of(inverse.value).packed());
    } else {
      Digits<L>* const gains = gains_(job.shape.row_count);
      const auto share = [&](std::size_t j) { return shares[j]; };
      const auto keep = [&](std::size_t j, Word<L> value) { gains[j] = Digits<L>::of(value); };
      shares[k] = {u64{1} << 61, -122};  // its own T_k starts as 2⁶¹ in its last place
      const Word<L> unit = align(k + 1, job.shape.headroom(), share, keep) + 62;
      for (std::size_t m = 0; m < k; ++m) {
        const auto factor = [&](std::size_t j) { return words.digits(job.layout.factor(j, m)); };
        shares[m] = {long_dot(
                         m, k, [&](std::size_t j) { return gains[j]; }, factor),
                     unit};
      }
      shares[k] = {half_of(gains[k]), unit};
      exponent = exponent + 61 + align(k + 1, 0, share, keep);
      const Digits<L> scale = Digits<L>::of(inverse.value);
      for (std::size_t m = 0; m <= k; ++m)
        words.put(job.layout.factor(k, m), Digits<L>::of(product<61>(gains[m], scale)).packed());
    }
    words.put(job.layout.factor_exponent(k), select(dropped, kNoExponent, exponent));
  }

  void factor(const Job& job) {
    const BlockWords<L> words = this->words(job);
    const std::size_t count = job.shape.row_count;
    const std::size_t width = 3 * job.shape.part_count;
    Digits<L>* const basis = basis_(count);  // Q, in steps of 2⁻⁶¹
    Term<L>* const shares = shares_(count);
    for (std::size_t k = 0; k < count; ++k) {
      Vector rest;
      const Word<L> scale = weigh(job, k, k > 0, rest);
      Digits<L>* const own = basis + k * width;
      for (std::size_t i = 0; i < width; ++i) own[i] = Digits<L>::of(rest[i]);
      const Word<L> whole = square_of(own, width);
      Word<L> square = whole;
      Word<L> unit = 0;
      // A mobility of zero leaves its digits zero.
      Word<L> dropped = is_zero(whole);
      if (k > 0) {
        for (std::size_t j = 0; j < k; ++j) {
          const Word<L> share = take_out(basis + j * width, width, rest);
          shares[j] = {-share, words[job.layout.factor_exponent(j)]};
        }
        unit = align(
            width, 0,
            [&](std::size_t i) {
              return Term<L>{rest[i], 0};
            },
            [&](std::size_t i, Word<L> value) { own[i] = Digits<L>::of(value); });
        square = square_of(own, width);
        // With no more than 2⁻⁴⁰ of its w left, it repeats or contradicts the others.
        const Real<L> excess = Real<L>{square >> 1, 0, unit + unit + 1} - Real<L>{whole, 0, -40};
        dropped = dropped | excess.sign | is_zero(excess.size);
      }
      Term<L> inverse = inverse_length(square);
      inverse.value = inverse.value & ~dropped;
      if (k + 1 < count) normalise(own, width, inverse);
      inverse.exponent = inverse.exponent - unit;
      extend(job, k, shares, inverse, dropped);
      words.put(job.layout.scale(k), select(dropped, kNoExponent, -scale));
      words.put(job.layout.impulse(k), Term<L>{0, kNoExponent});
    }
  }

  /// Takes from a vector its part along a unit one. Returns that part.
  static Word<L> take_out(const Digits<L>* unit, std::size_t width, Vector& rest) {
    Word<L> share = 0;
    for (std::size_t first = 0; first < width; first += 3) {
      share =
          share + digit_dot<61, 3>([&](std::size_t i) { return unit[first + i]; },
                                   [&](std::size_t i) { return Digits<L>::of(rest[first + i]); });
    }
    const Digits<L> along = Digits<L>::of(share);
    for (std::size_t i = 0; i < width; ++i) rest[i] = rest[i] - product<61>(along, unit[i]);
    return share;
  }

  // The inverse's exponent is from −123 to −121, so this is 2¹²¹/|v|, which is at most 2⁶¹.
  static void normalise(Digits<L>* v, std::size_t width, const Term<L>& inverse) {
    const Digits<L> scale = Digits<L>::of(inverse.in_units_of(-121));
    for (std::size_t i = 0; i < width; ++i) v[i] = Digits<L>::of(product<60>(v[i], scale));
  }

  std::array<Term<L>, kWidest> terms_;
  RowRoom<Digits<L>, L::kWholeRange, kWidest> basis_;
  RowRoom<Term<L>, L::kWholeRange> shares_;
  RowRoom<Digits<L>, L::kWholeRange> gains_;
};

}  // namespace hooke::detail
