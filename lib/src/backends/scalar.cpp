// On x86-64 this is compiled twice: as it is, and with BMI2 and LZCNT.

#include "arithmetic/lanes/one_lane.hpp"
#include "backends/backends.hpp"
#include "backends/kernels.hpp"

namespace hooke::detail {
namespace {

struct Scalar : OneLane<Scalar> {
  static constexpr bool kWholeRange = false;

#if defined(__x86_64__) && defined(__GNUC__)
  // GCC moves 128-bit integers about far more than it need, which would double the instructions.

  static auto product(auto a, auto b) {
    DoubleWord<Scalar> x;
#ifdef __BMI2__
    asm("mulx %3, %0, %1" : "=r"(x.low.raw), "=r"(x.high.raw) : "%d"(a.raw), "r"(b.raw));
#else
    asm("mulq %3" : "=a"(x.low.raw), "=d"(x.high.raw) : "%0"(a.raw), "r"(b.raw) : "cc");
#endif
    return x;
  }

  static auto signed_product(auto a, auto b) {
    DoubleWord<Scalar> x;
    asm("imulq %3" : "=a"(x.low.raw), "=d"(x.high.raw) : "%0"(a.raw), "r"(b.raw) : "cc");
    return x;
  }

  static auto sum(auto a, auto b) {
    asm("addq %2, %0; adcq %3, %1"
        : "+&r"(a.low.raw), "+r"(a.high.raw)
        : "re"(b.low.raw), "re"(b.high.raw)
        : "cc");
    return a;
  }

  static auto difference(auto a, auto b) {
    asm("subq %2, %0; sbbq %3, %1"
        : "+&r"(a.low.raw), "+r"(a.high.raw)
        : "re"(b.low.raw), "re"(b.high.raw)
        : "cc");
    return a;
  }

  // x − y is x plus the complement of y, with a carry to start from.
  template <class Size>
  static void add_signed(const auto& to, Size size, auto sign) {
    u64 lower = sign.raw;
    u64 upper = sign.raw;
    if constexpr (requires { size.high; }) {
      lower ^= size.low.raw;
      upper ^= size.high.raw;
    } else {
      lower ^= size.raw;
    }
    asm("btl $0, %k3; adcq %1, %0; adcq %2, %H0"
        : "+m"(*to[0])
        : "r"(lower), "r"(upper), "r"(sign.raw)
        : "cc");
  }
#endif
};

}  // namespace

#ifdef HOOKE_COMPILING_FOR_BMI
constinit const Kernels kBmiKernels = KernelsOver<Scalar>();
#else
constinit const Kernels kScalarKernels = KernelsOver<Scalar>();
#endif

}  // namespace hooke::detail
