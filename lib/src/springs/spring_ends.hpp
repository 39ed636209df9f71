#pragma once

#include "execution/pipeline.hpp"
#include "execution/push.hpp"
#include "springs/jobs.hpp"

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
    return relative(job, kPosition, &KeptMotion<L>::position);
  }

  /// Its rate, if the pass has a damper. push() relies on both having been called.
  Block<L, 3> rate_of_centres(const Job& job) {
    this->guard.computing("velocity");
    const auto admit = [&](const auto& part) {
      for (std::size_t end = 0; end < 2; ++end)
        kept_[end].velocity.keep(load(bodies(job, end).map(part), this->guard));
    };
    Block<L, 3> rate{{0, 0, 0}, {0, 0, 0}, kStep};
    if (job.pass.damping) {
      rate = block_of(relative(job, kVelocity, &KeptMotion<L>::velocity), this->guard);
    } else {
      admit(kVelocity);
    }
    if (job.pass.effect == Effect::deferred) admit(kPending);
    return rate;
  }

  void push(const Job& job, std::size_t end, const Multiplier<L>& by, const Block<L, 3>& along) {
    const auto if_movable = [&](const auto& part) {
      return bodies(job, end).map(
          [&](SolverBody& body) -> Vec3& { return body.movable ? part(body) : this->spare; });
    };
    const Effect effect = job.pass.effect;
    detail::push(kept_[end],
                 effect == Effect::deferred ? if_movable(kPending) : if_movable(kVelocity),
                 if_movable(kPosition), job.h, effect, by, along, 0, this->guard);
  }

 private:
  // Only a is admitted. b is near it, or else the size of the difference makes it fall back.
  WideVec<L> relative(const Job& job, const auto& part, Kept<L> KeptMotion<L>::*place) {
    return (kept_[1].*place).keep(load(bodies(job, 1).map(part))) -
           (kept_[0].*place).keep(load(bodies(job, 0).map(part), this->guard));
  }

  std::array<KeptMotion<L>, 2> kept_;  // the velocities are those that push() adds to

  static constexpr auto kPosition = [](SolverBody& body) -> Vec3& { return body.position; };
  static constexpr auto kVelocity = [](SolverBody& body) -> Vec3& { return body.velocity; };
  static constexpr auto kPending = [](SolverBody& body) -> Vec3& {
    return body.own().pending.linear;
  };
};

}  // namespace hooke::detail
