#pragma once

#include "bodies/jobs.hpp"
#include "execution/pipeline.hpp"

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
    this->guard.computing("velocity");
    const WideVec<L> v = kept_.velocity.recall(velocity) + spread<L>(job.gain);
    store(velocity, v);
    this->guard.computing("position");
    const Words<L, 3> signs = tabulate<3>([&](std::size_t i) { return sign_of(v[i].high); });
    const auto distance = [&](std::size_t i) { return travel(job.h, with_sign(v[i], signs[i])); };
    kept_.position.add_signed(positions(job), distance, signs);
  }

 private:
  void admit(const Job& job) {
    this->guard.admit(spread<L>(job.gain));
    kept_.velocity.keep(load(velocities(job), this->guard));
    kept_.position.keep(load(positions(job), this->guard));
  }

  [[nodiscard]] auto positions(const Job& job) const {
    return this->items().map([&](std::uint32_t i) -> Vec3& { return job.motion.position(i); });
  }
  [[nodiscard]] auto velocities(const Job& job) const {
    return this->items().map([&](std::uint32_t i) -> Vec3& { return job.motion.velocity(i); });
  }

  KeptMotion<L> kept_;
};

}  // namespace hooke::detail
