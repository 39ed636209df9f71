#pragma once

#include "arithmetic/lanes/double_word.hpp"

namespace hooke::detail {

/// What vector processors have in common: they multiply 32 bits by 32. L derives from this, and
/// `Vector` is its register of u64.
template <class L, class Vector>
struct VectorLanes {
  using Raw = Vector;
  static constexpr std::size_t kWidth = sizeof(Raw) / sizeof(u64);
  static constexpr bool kWholeRange = false;

  static Raw right_or_zero(Raw a, Raw bits) { return L::right(a, bits); }

  template <int Shift>
  static Raw rounded_product(Raw a, Raw b) {
    return L::template shifted_product<Shift, u64{1} << (Shift - 1)>(a, b);
  }
  static Raw upper_product(Raw a, Raw b) { return L::template shifted_product<64, 0>(a, b); }

  /// (a b + Bias) >> Shift, in digits of 32 bits. With sizes of 63, the middle one cannot overflow.
  template <int Shift, u64 Bias>
  static Raw shifted_product(Raw a, Raw b) {
    const Raw middle = L::half_product(a >> 32, b) + L::half_product(a, b >> 32) +
                       ((L::half_product(a, b) >> 32) + (Bias >> 32));
    return (L::half_product(a >> 32, b >> 32) << (64 - Shift)) + (middle >> (Shift - 32));
  }

  static auto product(auto a, auto b) {
    const auto lowest = half_product(a, b);
    const auto first = half_product(a >> 32, b) + (lowest >> 32);
    const auto second = half_product(a, b >> 32) + (first & UINT32_MAX);
    return DoubleWord<L>{second << 32 | (lowest & UINT32_MAX),
                         half_product(a >> 32, b >> 32) + (first >> 32) + (second >> 32)};
  }

  /// In signed digits of 32 bits. Each running sum starts from a bias that keeps it positive, so
  /// that its carry is an unsigned shift.
  template <std::size_t N>
  static auto dot(const Words<L, N>& a, const Words<L, N>& b) {
    constexpr u64 kBias = u64{1} << 63;
    constexpr u64 kLowBias = kBias - (u64{1} << 32);  // for two products and one digit
    const auto upper = [](Word<L> x) { return (x + (u64{1} << 31)) >> 32; };

    Word<L> top = -2 * static_cast<i64>(kBias >> 32);
    Word<L> first = kBias - (N + 1) / 2 * (kLowBias >> 32);
    Word<L> second = kBias;
    Word<L> bottom = 0;
    for_each_index<N>([&](std::size_t i) {
      top = top + signed_half_product(upper(a[i]), upper(b[i]));
      first = first + signed_half_product(upper(a[i]), b[i]);
      second = second + signed_half_product(a[i], upper(b[i]));
      bottom = bottom + signed_half_product(a[i], b[i]);
      if (i % 2 == 0 && i + 1 < N) return;
      bottom = bottom + kLowBias;
      first = first + (bottom >> 32);
      bottom = bottom & UINT32_MAX;
    });
    second = second + (first & UINT32_MAX);
    return DoubleWord<L>{second << 32 | bottom, top + (first >> 32) + (second >> 32)};
  }

  static auto sum(auto a, auto b) {
    const auto lower = a.low + b.low;
    return DoubleWord<L>{lower, a.high + b.high - Word<L>::of(L::below(lower.raw, a.low.raw))};
  }

  static auto difference(auto a, auto b) {
    const auto borrow = Word<L>::of(L::below(a.low.raw, b.low.raw));
    return DoubleWord<L>{a.low - b.low, a.high - b.high + borrow};
  }

  // x − y is the complement of the complement of x, plus y.
  static auto plus_signed(auto start, auto size, Word<L> sign) {
    if constexpr (std::same_as<decltype(size), Word<L>>) {
      const auto [lower, carry] = flipped_sum(start.low, size, sign);
      return DoubleWord<L>{lower, start.high + (carry & (sign | 1))};
    } else {
      const auto [lower, carry] = flipped_sum(start.low, size.low, sign);
      return DoubleWord<L>{lower, ((start.high ^ sign) + size.high - carry) ^ sign};
    }
  }

  static auto flipped_sum(Word<L> start, Word<L> size, Word<L> sign) {
    const Word<L> flip = sign ^ u64 { 1 } << 63;  // the top bit makes the signed comparison serve
    const Word<L> sum = (start ^ flip) + size;
    return std::pair{sum ^ flip, exceeds(start ^ flip, sum)};
  }

  static auto with_sign(auto size, auto sign) {
    return DoubleWord<L>{(size.low ^ sign) - sign, (size.high ^ sign) - (sign & is_zero(size.low))};
  }
};

}  // namespace hooke::detail
