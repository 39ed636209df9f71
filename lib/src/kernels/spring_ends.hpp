#pragma once

#include "kernels/jobs.hpp"
#include "kernels/pipeline.hpp"
#include "kernels/push.hpp"

namespace hooke::detail {

/// A batch of springs of any kind, and their bodies. End 0 is a, and end 1 is b.
template <class L, class Job>
struct SpringBatch : Batch<L, Job> {
  [[nodiscard]] Each<L, SolverBody> bodies(const Job& job, std::size_t end) const {
    return this->items().map([&](const auto& s) -> auto& { return job.bodies[s.bodies[end]]; });
  }

  /// From a's centre to b's.
  WideVec<L> between_centres(const Job& job) {
    this->guard.computing("length");
    return relative(job, &SolverBody::position);
  }

  /// Its rate, if the pass has a damper. push() relies on this having been called.
  Block<L, 3> rate_of_centres(const Job& job) {
    this->guard.computing("velocity");
    if (job.pass.effect == Effect::deferred || !job.pass.damping) {
      for (std::size_t end = 0; end < 2; ++end) this->guard.admit(load(accelerated(job, end)));
    }
    if (!job.pass.damping) return {{0, 0, 0}, {0, 0, 0}, kStep};
    return block_of(relative(job, &SolverBody::velocity), this->guard);
  }

  void push(const Job& job, std::size_t end, const Push<L>& by, const Block<L, 3>& along) {
    const Each<L, SolverBody> body = bodies(job, end);
    const auto moves = tabulate<L::kWidth>([&](std::size_t i) { return body.at[i]->movable; });
    this->guard.computing("velocity");
    add_to(accelerated(job, end), moves, by.speed, along);
    if (job.pass.effect != Effect::pose) return;
    this->guard.computing("position");
    add_to(body[&SolverBody::position], moves, by.distance, along);
  }

 private:
  // Only a is admitted. b is near it, or else the size of the difference raises a doubt.
  WideVec<L> relative(const Job& job, Vec3 SolverBody::*quantity) {
    return load(bodies(job, 1)[quantity]) - load(bodies(job, 0)[quantity], this->guard);
  }

  [[nodiscard]] Each<L, Vec3> accelerated(const Job& job, std::size_t end) const {
    if (job.pass.effect != Effect::deferred) return bodies(job, end)[&SolverBody::velocity];
    return bodies(job, end).map(
        [](SolverBody & body) -> auto& { return body.own().pending.linear; });
  }
};

}  // namespace hooke::detail
