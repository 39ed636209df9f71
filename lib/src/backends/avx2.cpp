#include <immintrin.h>

#include "arithmetic/lanes/vector_lanes.hpp"
#include "backends/backends.hpp"
#include "backends/kernels.hpp"

namespace hooke::detail {
namespace {

using Four = u64 __attribute__((vector_size(32)));

struct Avx2 : VectorLanes<Avx2, Four> {
  static Raw left(Raw a, Raw bits) { return out(_mm256_sllv_epi64(in(a), in(bits))); }
  static Raw right(Raw a, Raw bits) { return out(_mm256_srlv_epi64(in(a), in(bits))); }
  static Raw signed_right(Raw a, Raw bits) { return right(a ^ sign(a), bits) ^ sign(a); }
  // The bias makes the shift an unsigned one.
  static Raw signed_right_by(Raw a, int bits) {
    constexpr u64 kBias = u64{1} << 63;
    return ((a + kBias) >> bits) - (kBias >> bits);
  }

  static Raw sign(Raw a) { return exceeds(Raw{}, a); }
  static Raw abs(Raw a) { return (a ^ sign(a)) - sign(a); }
  static Raw is_zero(Raw a) { return out(_mm256_cmpeq_epi64(in(a), in(Raw{}))); }
  static Raw exceeds(Raw a, Raw b) { return out(_mm256_cmpgt_epi64(in(a), in(b))); }
  static Raw below(Raw a, Raw b) { return exceeds(b ^ u64{1} << 63, a ^ u64{1} << 63); }
  static Raw larger(Raw a, Raw b) { return out(_mm256_max_epi32(in(a), in(b))); }
  static bool any(Raw a) { return _mm256_testz_si256(in(a), in(a)) == 0; }

  /// AVX2 has no such instruction, but the exponent of each half as a float tells. With the bit
  /// that is eight below its top one cleared, no rounding mode can carry into that exponent.
  static Raw leading_zeros(Raw a) {
    const __m256i safe = _mm256_andnot_si256(_mm256_srli_epi32(in(a), 8), in(a));
    const __m256i exponents = _mm256_srli_epi32(_mm256_castps_si256(_mm256_cvtepi32_ps(safe)), 23);
    // 158 less the exponent is the count, or 158 for a half that is zero, or 0 if its top is set.
    const Raw halves = out(_mm256_subs_epu16(_mm256_set1_epi32(158), exponents));
    const __m256i capped = _mm256_min_epu32(in(halves + 32), in(Raw{} + 64));
    return out(_mm256_min_epu32(in(halves >> 32), capped));
  }

  static Raw look_up(const u64* table, Raw index) {
    return Raw{table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
  }

  static Raw half_product(Raw a, Raw b) { return out(_mm256_mul_epu32(in(a), in(b))); }
  static Raw signed_half_product(Raw a, Raw b) { return out(_mm256_mul_epi32(in(a), in(b))); }

  static auto load(const auto& from) {
    const auto both = [&](std::size_t lane) {
      return _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(from[lane + 2]),
                                 reinterpret_cast<const __m128i*>(from[lane]));
    };
    const __m256i even = both(0);
    const __m256i odd = both(1);
    return DoubleWord<Avx2>{Word<Avx2>::of(out(_mm256_unpacklo_epi64(even, odd))),
                            Word<Avx2>::of(out(_mm256_unpackhi_epi64(even, odd)))};
  }

  static void store(const auto& to, auto x) {
    const auto both = [&](std::size_t lane, __m256i pairs) {
      _mm256_storeu2_m128i(reinterpret_cast<__m128i*>(to[lane + 2]),
                           reinterpret_cast<__m128i*>(to[lane]), pairs);
    };
    both(0, _mm256_unpacklo_epi64(in(x.low.raw), in(x.high.raw)));
    both(1, _mm256_unpackhi_epi64(in(x.low.raw), in(x.high.raw)));
  }

 private:
  static __m256i in(Raw a) { return reinterpret_cast<__m256i>(a); }
  static Raw out(__m256i a) { return reinterpret_cast<Raw>(a); }
};

}  // namespace

constinit const Kernels kAvx2Kernels = KernelsOver<Avx2>();

}  // namespace hooke::detail
