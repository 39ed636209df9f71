// On x86-64 this is compiled twice: as it is, and with BMI2 and LZCNT.

#include "kernels/kernels.hpp"
#include "lanes/one_lane.hpp"
#include "paths/paths.hpp"

namespace hooke::detail {
namespace {

struct Scalar : OneLane<Scalar> {
  static constexpr bool kWholeRange = false;

#if defined(__x86_64__) && defined(__GNUC__)
  // GCC moves 128-bit integers about far more than it need, which would double the instructions.

  static auto product(auto a, auto b) {
    DoubleWord<Scalar> x;
#ifdef __BMI2__
    asm("mulx %3, %0, %1" : "=r"(x.low.raw), "=r"(x.high.raw) : "%d"(a.raw), "rm"(b.raw));
#else
    asm("mulq %3" : "=a"(x.low.raw), "=d"(x.high.raw) : "%0"(a.raw), "rm"(b.raw) : "cc");
#endif
    return x;
  }

  static auto signed_product(auto a, auto b) {
    DoubleWord<Scalar> x;
    asm("imulq %3" : "=a"(x.low.raw), "=d"(x.high.raw) : "%0"(a.raw), "rm"(b.raw) : "cc");
    return x;
  }

  static auto sum(auto a, auto b) {
    asm("addq %2, %0; adcq %3, %1"
        : "+&r"(a.low.raw), "+r"(a.high.raw)
        : "rme"(b.low.raw), "rme"(b.high.raw)
        : "cc");
    return a;
  }

  static auto difference(auto a, auto b) {
    asm("subq %2, %0; sbbq %3, %1"
        : "+&r"(a.low.raw), "+r"(a.high.raw)
        : "rme"(b.low.raw), "rme"(b.high.raw)
        : "cc");
    return a;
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
