// GCC 12's own header leaves a register undefined on purpose, and then warns of it.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "arithmetic/lanes/vector_lanes.hpp"
#include "backends/backends.hpp"
#include "backends/kernels.hpp"

namespace hooke::detail {
namespace {

using Eight = u64 __attribute__((vector_size(64)));

struct Avx512 : VectorLanes<Avx512, Eight> {
  static Raw left(Raw a, Raw bits) { return out(_mm512_sllv_epi64(in(a), in(bits))); }
  static Raw right(Raw a, Raw bits) { return out(_mm512_srlv_epi64(in(a), in(bits))); }
  static Raw signed_right(Raw a, Raw bits) { return out(_mm512_srav_epi64(in(a), in(bits))); }
  static Raw signed_right_by(Raw a, int bits) { return out(in(a) >> bits); }
  static Raw funnel(Raw low, Raw high, Raw bits) {
    return out(_mm512_shrdv_epi64(in(low), in(high), in(bits)));
  }

  static Raw sign(Raw a) { return out(_mm512_srai_epi64(in(a), 63)); }
  static Raw abs(Raw a) { return out(_mm512_abs_epi64(in(a))); }
  static Raw is_zero(Raw a) { return mask(_mm512_testn_epi64_mask(in(a), in(a))); }
  static Raw exceeds(Raw a, Raw b) { return mask(_mm512_cmpgt_epi64_mask(in(a), in(b))); }
  static Raw larger(Raw a, Raw b) { return out(_mm512_max_epi64(in(a), in(b))); }
  static Raw leading_zeros(Raw a) { return out(_mm512_lzcnt_epi64(in(a))); }
  static bool any(Raw a) { return _mm512_test_epi64_mask(in(a), in(a)) != 0; }

  // The gather instruction is slower.
  static Raw look_up(const u64* table, Raw index) {
    std::array<u64, kWidth> at;
    _mm512_storeu_si512(at.data(), in(index));
    asm("" : "+m"(at));  // or the compiler takes the register apart instead
    const auto pair = [&](std::size_t i) {
      return _mm_set_epi64x(static_cast<i64>(table[at[2 * i + 1]]),
                            static_cast<i64>(table[at[2 * i]]));
    };
    return out(from_pairs(pair));
  }

  static Raw half_product(Raw a, Raw b) { return out(_mm512_mul_epu32(in(a), in(b))); }
  static Raw signed_half_product(Raw a, Raw b) { return out(_mm512_mul_epi32(in(a), in(b))); }

  // IFMA adds the lower or the upper 52 bits of the product of two 52-bit digits, and ignores the
  // bits above each digit. No digit of the sum carries into the next until the end.

  template <int Shift, u64 Bias>
  static Raw shifted_product(Raw a, Raw b) {
    const Raw middle = middle_digit(Raw{} + (Bias >> 52), a, b);
    return (top_digit(a, b) << (104 - Shift)) + (middle >> (Shift - 52));
  }

  static auto product(auto a, auto b) {
    const Raw middle = middle_digit(Raw{}, a.raw, b.raw);
    return DoubleWord<Avx512>{Word<Avx512>::of(add_lower(middle << 52, a.raw, b.raw)),
                              Word<Avx512>::of((top_digit(a.raw, b.raw) << 40) + (middle >> 12))};
  }

  static auto sum(auto a, auto b) {
    const auto lower = a.low + b.low;
    const __m512i upper = in((a.high + b.high).raw);
    const __mmask8 carry = _mm512_cmplt_epu64_mask(in(lower.raw), in(a.low.raw));
    return DoubleWord<Avx512>{
        lower, Word<Avx512>::of(out(_mm512_mask_add_epi64(upper, carry, upper, in(Raw{} + 1))))};
  }

  static auto difference(auto a, auto b) {
    const __m512i upper = in((a.high - b.high).raw);
    const __mmask8 borrow = _mm512_cmplt_epu64_mask(in(a.low.raw), in(b.low.raw));
    return DoubleWord<Avx512>{
        a.low - b.low,
        Word<Avx512>::of(out(_mm512_mask_sub_epi64(upper, borrow, upper, in(Raw{} + 1))))};
  }

  static auto with_sign(auto size, auto sign) {
    const __m512i upper = in((size.high ^ sign).raw);
    const __mmask8 carry = _mm512_testn_epi64_mask(in(size.low.raw), in(size.low.raw));
    return DoubleWord<Avx512>{
        (size.low ^ sign) - sign,
        Word<Avx512>::of(out(_mm512_mask_sub_epi64(upper, carry, upper, in(sign.raw))))};
  }

  static auto plus_signed(auto start, auto size, auto sign) {
    if constexpr (requires { size.high; }) {
      const auto flipped = [&](auto x) { return DoubleWord<Avx512>{x.low ^ sign, x.high ^ sign}; };
      return flipped(flipped(start) + size);
    } else {
      // A size is under 2⁶³, so the lower word has wrapped if its top bit changed against the sign.
      const __mmask8 minus = _mm512_movepi64_mask(in(sign.raw));
      const auto lower = Word<Avx512>::of(out(_mm512_mask_sub_epi64(
          in((start.low + size).raw), minus, in(start.low.raw), in(size.raw))));
      const __mmask8 wraps =
          _mm512_movepi64_mask(in(((start.low ^ lower) & (start.low ^ sign)).raw));
      const __m512i upper = in(start.high.raw);
      return DoubleWord<Avx512>{
          lower,
          Word<Avx512>::of(out(_mm512_mask_add_epi64(upper, wraps, upper, in((sign | 1).raw))))};
    }
  }

  static auto load(const auto& from) {
    const auto four = [&](std::size_t lane) {
      return from_pairs([&](std::size_t i) {
        return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from[lane + 2 * i]));
      });
    };
    const __m512i even = four(0);
    const __m512i odd = four(1);
    return DoubleWord<Avx512>{Word<Avx512>::of(out(_mm512_unpacklo_epi64(even, odd))),
                              Word<Avx512>::of(out(_mm512_unpackhi_epi64(even, odd)))};
  }

  static void store(const auto& to, auto x) {
    const auto four = [&](std::size_t lane, __m512i pairs) {
      const auto put = [&](std::size_t i, __m128i pair) {
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to[lane + 2 * i]), pair);
      };
      put(0, _mm512_castsi512_si128(pairs));
      put(1, _mm512_extracti32x4_epi32(pairs, 1));
      put(2, _mm512_extracti32x4_epi32(pairs, 2));
      put(3, _mm512_extracti32x4_epi32(pairs, 3));
    };
    four(0, _mm512_unpacklo_epi64(in(x.low.raw), in(x.high.raw)));
    four(1, _mm512_unpackhi_epi64(in(x.low.raw), in(x.high.raw)));
  }

 private:
  static __m512i in(Raw a) { return reinterpret_cast<__m512i>(a); }
  static Raw out(__m512i a) { return reinterpret_cast<Raw>(a); }
  static Raw mask(__mmask8 set) { return out(_mm512_movm_epi64(set)); }

  // By halves, as some processors take twice as long over a whole register.
  template <class Pair>
  static __m512i from_pairs(const Pair& pair) {
    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_set_m128i(pair(1), pair(0))),
                              _mm256_set_m128i(pair(3), pair(2)), 1);
  }

  static Raw add_lower(Raw to, Raw a, Raw b) {
    return out(_mm512_madd52lo_epu64(in(to), in(a), in(b)));
  }
  static Raw add_upper(Raw to, Raw a, Raw b) {
    return out(_mm512_madd52hi_epu64(in(to), in(a), in(b)));
  }
  static Raw middle_digit(Raw start, Raw a, Raw b) {
    return add_lower(add_lower(add_upper(start, a, b), a >> 52, b), a, b >> 52);
  }
  static Raw top_digit(Raw a, Raw b) {
    return add_upper(add_upper(half_product(a >> 52, b >> 52), a >> 52, b), a, b >> 52);
  }
};

}  // namespace

constinit const Kernels kAvx512Kernels = KernelsOver<Avx512>();

}  // namespace hooke::detail
