#pragma once

#include "kernels/jobs.hpp"
#include "kernels/pipeline.hpp"

namespace hooke::detail {

template <class L, class Motion>
class Kernel<L, FlightJob<Motion>> : public Batch<L, FlightJob<Motion>> {
  using Job = FlightJob<Motion>;

 public:
  static void stages(const auto& each) {
    each([](Kernel& kernel, const Job& job) { kernel.admit(job); });
  }

  void write(const Job& job) {
    const Each<L, Vec3> velocity = velocities(job);
    const Each<L, Vec3> position = positions(job);
    const WideVec<L> gain = spread<L>(job.gain);
    for_each_index<3>([&](std::size_t i) {
      this->guard.computing("velocity");
      const DoubleWord<L> v = checked_sum(load(velocity[i]), gain[i]);
      store(velocity[i], v);
      this->guard.computing("position");
      add_signed(position[i], travel(job.h, with_sign(v, sign_of(v.high))), sign_of(v.high));
    });
  }

 private:
  void admit(const Job& job) {
    this->guard.admit(spread<L>(job.gain));
    this->guard.admit(load(velocities(job)));
    this->guard.admit(load(positions(job)));
  }

  [[nodiscard]] auto positions(const Job& job) const {
    return this->items().map([&](std::uint32_t i) -> Vec3& { return job.motion.position(i); });
  }
  [[nodiscard]] auto velocities(const Job& job) const {
    return this->items().map([&](std::uint32_t i) -> Vec3& { return job.motion.velocity(i); });
  }
};

}  // namespace hooke::detail
