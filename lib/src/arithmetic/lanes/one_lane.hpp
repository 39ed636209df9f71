#pragma once

#include <bit>

#include "arithmetic/lanes/double_word.hpp"
#include "hooke/fix128.hpp"

namespace hooke::detail {

/// One constraint at a time, in plain C++. L is the class that derives from it.
template <class L>
struct OneLane {
  using Raw = u64;
  static constexpr std::size_t kWidth = 1;

  static u64 left(u64 a, u64 bits) { return a << (bits & 63); }
  static u64 right(u64 a, u64 bits) { return a >> (bits & 63); }
  static u64 right_or_zero(u64 a, u64 bits) { return bits < 64 ? a >> bits : 0; }
  static u64 signed_right(u64 a, u64 bits) { return static_cast<u64>(as_signed(a) >> (bits & 63)); }
  static u64 signed_right_by(u64 a, int bits) { return static_cast<u64>(as_signed(a) >> bits); }

  static u64 sign(u64 a) { return signed_right(a, 63); }
  static u64 abs(u64 a) { return (a ^ sign(a)) - sign(a); }
  static u64 is_zero(u64 a) { return mask(a == 0); }
  static u64 exceeds(u64 a, u64 b) { return mask(as_signed(a) > as_signed(b)); }
  static u64 larger(u64 a, u64 b) { return as_signed(a) > as_signed(b) ? a : b; }
  static u64 leading_zeros(u64 a) { return static_cast<u64>(std::countl_zero(a)); }
  static bool any(u64 a) { return a != 0; }
  static u64 look_up(const u64* table, u64 index) { return table[index]; }

  static u64 half_product(u64 a, u64 b) { return (a & UINT32_MAX) * (b & UINT32_MAX); }
  static u64 signed_half_product(u64 a, u64 b) {
    return static_cast<u64>(i64{static_cast<std::int32_t>(a)} * static_cast<std::int32_t>(b));
  }

  template <int Shift>
  static u64 rounded_product(u64 a, u64 b) {
    const DoubleWord<L> both =
        L::product(Word<L>(Shift < 64 ? 2 * a : a), Word<L>(Shift < 63 ? 2 * b : b));
    if (Shift == 61) return 2 * both.high.raw + (((both.low.raw >> 62) + 1) >> 1);
    return both.high.raw + (both.low.raw >> 63);
  }

  static u64 upper_product(u64 a, u64 b) { return L::product(Word<L>(a), Word<L>(b)).high.raw; }

  static auto product(auto a, auto b) { return split(u128{a.raw} * b.raw); }
  static auto signed_product(auto a, auto b) {
    return split(static_cast<u128>(i128{as_signed(a.raw)} * as_signed(b.raw)));
  }

  template <std::size_t N>
  static auto dot(const Words<L, N>& a, const Words<L, N>& b) {
    DoubleWord<L> total = L::signed_product(a[0], b[0]);
    for_each_index<N - 1>(
        [&](std::size_t i) { total = total + L::signed_product(a[i + 1], b[i + 1]); });
    return total;
  }

  static auto sum(auto a, auto b) { return split(joined(a) + joined(b)); }
  static auto difference(auto a, auto b) { return split(joined(a) - joined(b)); }
  static auto with_sign(auto size, auto sign) {
    return DoubleWord<L>{size.low ^ sign, size.high ^ sign} - DoubleWord<L>{sign, sign};
  }

  static auto plus_signed(auto start, auto size, Word<L> sign) {
    if constexpr (std::same_as<decltype(size), Word<L>>) {
      const Word<L> change = (size ^ sign) - sign;
      return start + DoubleWord<L>{change, sign_of(change)};
    } else {
      return start + L::with_sign(size, sign);
    }
  }

  static auto load(const auto& from) { return read(from[0]); }
  static void store(const auto& to, auto x) { write(to[0], x.low.raw, x.high.raw); }

 private:
  static i64 as_signed(u64 a) { return static_cast<i64>(a); }
  static u64 mask(bool set) { return u64{0} - static_cast<u64>(set); }
  static u128 joined(auto x) { return join(x.high.raw, x.low.raw); }
  static auto split(u128 x) { return DoubleWord<L>{low(x), high(x)}; }

  static auto read(const Fix128* x) { return DoubleWord<L>{x->fraction(), x->whole()}; }
  static auto read(const i64* pair) { return DoubleWord<L>{pair[0], pair[1]}; }
  static void write(Fix128* x, u64 lower, u64 upper) {
    *x = Fix128::from_bits(as_signed(upper), lower);
  }
  static void write(i64* pair, u64 lower, u64 upper) {
    pair[0] = as_signed(lower);
    pair[1] = as_signed(upper);
  }
};

/// The definition that every other path must match, over the whole range.
struct Portable : OneLane<Portable> {
  static constexpr bool kWholeRange = true;
};

template <std::size_t N>
Words<Portable, N> words_of(const std::array<i64, N>& integers) {
  return tabulate<N>([&](std::size_t i) { return Word<Portable>(integers[i]); });
}

template <std::size_t N>
std::array<i64, N> integers_of(const Words<Portable, N>& words) {
  return tabulate<N>([&](std::size_t i) { return static_cast<i64>(words[i].raw); });
}

inline Fix128 fix_of(DoubleWord<Portable> x) {
  return Fix128::from_bits(static_cast<i64>(x.high.raw), x.low.raw);
}

}  // namespace hooke::detail
