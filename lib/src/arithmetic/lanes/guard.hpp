#pragma once

// Only the portable path covers the whole range of Fix128, and only it throws. The others cover
// all but the outermost few bits, and check nothing after loading. When one of them meets a number
// beyond that it *falls back*: it writes nothing, and leaves those constraints to the portable
// path.

#include "arithmetic/lanes/double_word.hpp"
#include "arithmetic/narrow.hpp"
#include "hooke/errors.hpp"

namespace hooke::detail {

template <class L>
class Guard {
 public:
  void start(StepSite& site) {
    fallback_ = 0;
    if constexpr (L::kWholeRange) site_ = &site;
  }

  void computing(const char* quantity) {
    if constexpr (L::kWholeRange) site_->quantity = quantity;
  }

  // Any bit that is set counts as true.
  void fall_back_if(Word<L> bits) {
    if constexpr (!L::kWholeRange) fallback_ = fallback_ | bits;
  }
  void overflow_if(Word<L> bits) {
    if (L::kWholeRange && any(bits)) throw_overflow();
    fall_back_if(bits);
  }
  [[nodiscard]] bool falls_back() const { return any(fallback_); }

  /// Unless it falls back, each component is within ±2⁵⁹, so that no sum of a few can overflow.
  void admit(const WideVec<L>& v) {
    const auto lifted = [&](std::size_t i) { return v[i].high + (u64{1} << 59); };
    fall_back_if((lifted(0) | lifted(1) | lifted(2)) >> 60);
  }

 private:
  Word<L> fallback_;
  StepSite* site_;
};

// Arithmetic on state. Each operand must have been admitted, or be an Amount.

template <class L>
DoubleWord<L> checked_sum(DoubleWord<L> a, DoubleWord<L> b) {
  const DoubleWord<L> sum = a + b;
  if (L::kWholeRange && any(sign_of((a.high ^ sum.high) & (b.high ^ sum.high)))) throw_overflow();
  return sum;
}

template <class L>
DoubleWord<L> checked_difference(DoubleWord<L> a, DoubleWord<L> b) {
  const DoubleWord<L> rest = a - b;
  if (L::kWholeRange && any(sign_of((a.high ^ b.high) & (a.high ^ rest.high)))) throw_overflow();
  return rest;
}

template <class L>
WideVec<L> operator+(const WideVec<L>& a, const WideVec<L>& b) {
  return tabulate<3>([&](std::size_t i) { return checked_sum(a[i], b[i]); });
}

template <class L>
WideVec<L> operator-(const WideVec<L>& a, const WideVec<L>& b) {
  return tabulate<3>([&](std::size_t i) { return checked_difference(a[i], b[i]); });
}

/// start ± size, where the size is a Word or a DoubleWord.
template <class L, class Size>
DoubleWord<L> plus_signed(DoubleWord<L> start, Size size, Word<L> sign) {
  if constexpr (!L::kWholeRange) {
    return L::plus_signed(start, size, sign);
  } else if constexpr (std::same_as<Size, Word<L>>) {
    return plus_signed(start, DoubleWord<L>{size, 0}, sign);
  } else {
    return checked_sum(start, with_sign(size, sign));
  }
}

/// size · 2^bits. Off the portable path, the size must fit a Word and more than 56 bits fall back.
template <class L>
DoubleWord<L> checked_shift(DoubleWord<L> size, Word<L> bits) {
  if constexpr (L::kWholeRange) {
    const auto small = static_cast<i128>(join(size.high.raw, size.low.raw));
    const auto large = static_cast<u128>(shifted_up(small, static_cast<int>(bits.raw)));
    return {low(large), high(large)};
  } else {
    return {size.low << bits, size.low >> 1 >> (bits ^ 63)};
  }
}

}  // namespace hooke::detail
