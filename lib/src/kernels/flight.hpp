#pragma once

#include "kernels/jobs.hpp"
#include "kernels/pipeline.hpp"
#include "lanes/one_lane.hpp"

namespace hooke::detail {

/// start + h v, from all of v's bits, as with Scaled's own product, which the portable path uses.
template <class L>
WideVec<L> plus_travel(const WideVec<L>& start, Scaled h, const WideVec<L>& v, Guard<L>& guard) {
  const int shift = -h.exponent() - 64;
  guard.doubt_if(shift < 1 || shift > 64);  // h is outside 1e-19 s to 0.25 s
  return tabulate<3>([&](std::size_t i) {
    if constexpr (L::kWholeRange) {
      const Fix128 x = h * fix_of(v[i]);
      return checked_sum(start[i], DoubleWord<L>{x.fraction(), x.whole()});
    } else {
      const Word<L> sign = sign_of(v[i].high);
      const DoubleWord<L> size = with_sign(v[i], sign);
      const Word<L> mantissa = h.mantissa();
      const Word<L> half = Word<L>(1) << Word<L>(shift - 1);
      // The upper half of a product with a 63-bit number is under 2⁶³, so this sum fits.
      const DoubleWord<L> sum =
          product(size.high, mantissa) + DoubleWord<L>{product(size.low, mantissa).high + half, 0};
      return plus_signed(start[i], halved_and_shifted(sum, Word<L>(shift - 1)), sign);
    }
  });
}

template <class L, class Motion>
class Kernel<L, FlightJob<Motion>> : public Batch<L, FlightJob<Motion>> {
  using Job = FlightJob<Motion>;

 public:
  static void stages(const auto& each) {
    each([](Kernel& kernel, const Job& job) { kernel.fly(job); });
  }

  void write(const Job& job) const {
    store(velocities(job), velocity_);
    store(positions(job), position_);
  }

 private:
  void fly(const Job& job) {
    this->guard.computing("velocity");
    const WideVec<L> gain = spread<L>(job.gain);
    this->guard.admit(gain);
    velocity_ = load(velocities(job), this->guard) + gain;
    this->guard.computing("position");
    position_ = plus_travel(load(positions(job), this->guard), job.h, velocity_, this->guard);
  }

  [[nodiscard]] auto positions(const Job& job) const {
    return this->items().map([&](std::uint32_t i) -> Vec3& { return job.motion.position(i); });
  }
  [[nodiscard]] auto velocities(const Job& job) const {
    return this->items().map([&](std::uint32_t i) -> Vec3& { return job.motion.velocity(i); });
  }

  WideVec<L> position_;
  WideVec<L> velocity_;
};

}  // namespace hooke::detail
