// GCC 12's own header leaves a register undefined on purpose, and then warns of it.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "kernels/kernels.hpp"
#include "lanes/vector_lanes.hpp"
#include "paths/paths.hpp"

namespace hooke::detail {
namespace {

using Eight = u64 __attribute__((vector_size(64)));

struct Avx512 : VectorLanes<Avx512, Eight> {
  static Raw left(Raw a, Raw bits) { return out(_mm512_sllv_epi64(in(a), in(bits))); }
  static Raw right(Raw a, Raw bits) { return out(_mm512_srlv_epi64(in(a), in(bits))); }
  static Raw signed_right(Raw a, Raw bits) { return out(_mm512_srav_epi64(in(a), in(bits))); }

  static Raw sign(Raw a) { return out(_mm512_srai_epi64(in(a), 63)); }
  static Raw is_zero(Raw a) { return mask(_mm512_testn_epi64_mask(in(a), in(a))); }
  static Raw exceeds(Raw a, Raw b) { return mask(_mm512_cmpgt_epi64_mask(in(a), in(b))); }
  static Raw larger(Raw a, Raw b) { return out(_mm512_max_epi64(in(a), in(b))); }
  static Raw leading_zeros(Raw a) { return out(_mm512_lzcnt_epi64(in(a))); }
  static bool any(Raw a) { return _mm512_test_epi64_mask(in(a), in(a)) != 0; }

  static Raw look_up(const u64* table, Raw index) {
    return out(_mm512_i64gather_epi64(in(index), table, 8));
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

  static auto load(const auto& from) {
    const auto four = [&](std::size_t lane) {
      const auto pair = [&](std::size_t i) {
        return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from[lane + 2 * i]));
      };
      __m512i pairs = _mm512_broadcast_i32x4(pair(0));
      pairs = _mm512_inserti32x4(pairs, pair(1), 1);
      pairs = _mm512_inserti32x4(pairs, pair(2), 2);
      return _mm512_inserti32x4(pairs, pair(3), 3);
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
