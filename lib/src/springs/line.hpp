#pragma once

#include "arithmetic/lanes/roots.hpp"

namespace hooke::detail {

/// The direction and the length of a vector d, in three stages.
template <class L>
class Line {
 public:
  /// Keeps the leading 63 bits of each component as m, with what the next 30 add to |m|².
  void measure(const WideVec<L>& d, Guard<L>& guard) {
    const Aligned<L, 3> parts(d, guard);
    down_ = parts.down;
    up_ = parts.up;
    direction_ = parts.block(0);
    const Words<L, 3>& m = parts.sizes;
    square_ = product(m[0], m[0]) + product(m[1], m[1]) + product(m[2], m[2]);
    dropped_ = 0;
    for_each_index<3>([&](std::size_t i) {
      const Word<L> next_bits = (parts.lows[i] << (down_ ^ 63) << 1) >> 34;
      dropped_ = dropped_ + half_product(m[i] >> 32, next_bits);
    });
    // |m|² is from 2¹²⁴ to 3 · 2¹²⁶. Times 4 where it is short, it is from ¼ to 1 of 2¹²⁸.
    const Word<L> is_short = is_zero(square_.high >> 62);
    is_long_ = is_short + 1;
    leading_square_ = select(is_short, square_.bits_from(62), square_.high);
  }

  void invert() { inverse_ = saturated(inverse_root(leading_square_)); }

  /// Gives |d|, within a step up to 2²³ m, a part in 2⁸⁶ up to 2⁵³ m, and in 2⁵⁹ beyond.
  DoubleWord<L> finish() {
    const Word<L> scale = (inverse_ + is_long_) >> is_long_;
    direction_.sizes =
        tabulate<3>([&](std::size_t i) { return rounded_product<62>(direction_.sizes[i], scale); });
    direction_.exponent = -63;

    // The first guess r is a few units out. Newton's step adds (|m|² − r²)/2r to it.
    const Word<L> guess = rounded_product<62>(leading_square_ >> 1, inverse_) << is_long_;
    const Word<L> excess = (square_ - product(guess, guess)).bits_from(38) + (dropped_ >> 35);
    const Word<L> correction = signed_half_product(excess, inverse_ >> 33);
    // That is in 2⁻⁵⁵ of m's units, or half that if m is long. Now to steps, rounded.
    const Word<L> twice = signed_shift(correction, larger(is_long_ + 54 - down_, 0));
    const Word<L> steps = signed_shift(twice + 1, 1);
    const DoubleWord<L> length = DoubleWord<L>{guess << down_, guess >> 1 >> (down_ ^ 63)} +
                                 DoubleWord<L>{steps, sign_of(steps)};
    return {(length.low + (Word<L>(1) << up_ >> 1)) >> up_, length.high};
  }

  /// After finish(): each component within 2⁻⁶¹, or zero where d is.
  [[nodiscard]] const Block<L, 3>& direction() const { return direction_; }

  /// Zero where there is no direction.
  [[nodiscard]] Real<L> if_directed(const Real<L>& x) const {
    return {x.size & ~is_zero(leading_square_), x.sign, x.exponent};
  }

 private:
  Block<L, 3> direction_;
  Word<L> down_;
  Word<L> up_;
  DoubleWord<L> square_;
  Word<L> dropped_;
  Word<L> is_long_;  // 1 or 0
  Word<L> leading_square_;
  Word<L> inverse_;
};

}  // namespace hooke::detail
