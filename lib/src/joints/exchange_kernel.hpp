#pragma once

// Passes change only the linked copies of bodies. This takes those copies, and gives the bodies the
// sum of what was done to them, so that each body is moved and turned once.

#include "arithmetic/lanes/rotation.hpp"
#include "execution/pipeline.hpp"
#include "joints/blocks.hpp"

namespace hooke::detail {

template <class L>
class Kernel<L, ExchangeJob> : public Batch<L, ExchangeJob> {
  using Job = ExchangeJob;
  using Way = Job::Way;

 public:
  static void stages(const auto& each) {
    each([](Kernel& k, const Job& job) { k.find_motion(job); });
    each([](Kernel& k, const Job& job) {
      if (job.spin) k.find_spin(job);
    });
    each([](Kernel& k, const Job& job) {
      if (job.spin && job.way == Way::give_poses) k.turn(job);
    });
  }

  static void look_ahead(const LinkedBody& linked, const Job& job) {
    const SolverBody& body = job.solver_bodies[linked.body];
    prefetch_whole(body.position);
    if (job.spin) prefetch_span(&body.detail(), offsetof(BodyDetail, inverse_inertia));
  }

  void write(const Job& job) const {
    const Each<L, LinkedBody> linked = this->items();
    if (job.way == Way::take) {
      store(linked[&LinkedBody::velocity], velocity_);
      if (!job.spin) return;
      store(linked[&LinkedBody::spin], local_spin_);
    } else {
      store(bodies(job)[&SolverBody::velocity], velocity_);
      if (job.way == Way::give_poses) store(bodies(job)[&SolverBody::position], position_);
      if (!job.spin) return;
      store(details(job)[&BodyDetail::angular_velocity], spin_);
      if (job.way == Way::give_poses) {
        store_words(details(job)[&BodyDetail::orientation][&Orientation::words],
                    Rotation<L>::of(orientation_).words());
      }
    }
    store(linked[&LinkedBody::given_spin], local_spin_);
  }

 private:
  [[nodiscard]] Each<L, SolverBody> bodies(const Job& job) const {
    return this->items().map([&](const LinkedBody& b) -> auto& {
      return job.solver_bodies[b.body];
    });
  }
  [[nodiscard]] Each<L, BodyDetail> details(const Job& job) const {
    return bodies(job).map([](SolverBody & body) -> auto& { return body.own(); });
  }

  static DoubleWord<L> distance(Scaled time, DoubleWord<L> speed) {
    const Word<L> sign = sign_of(speed.high);
    return with_sign(travel(time, with_sign(speed, sign)), sign);
  }

  void find_motion(const Job& job) {
    this->guard.computing("velocity");
    if (job.way == Way::take) {
      velocity_ = load(bodies(job)[&SolverBody::velocity]);
      return;
    }
    velocity_ = load(this->items()[&LinkedBody::velocity], this->guard);
    if (job.way != Way::give_poses) return;
    const WideVec<L> change = velocity_ - load(bodies(job)[&SolverBody::velocity], this->guard);
    this->guard.computing("position");
    position_ = load(bodies(job)[&SolverBody::position], this->guard) +
                tabulate<3>([&](std::size_t i) { return distance(job.h, change[i]); });
  }

  void find_spin(const Job& job) {
    this->guard.computing("angular velocity");
    const Each<L, LinkedBody> linked = this->items();
    Rotation<L> frame =
        Rotation<L>::from_words(load_words(linked[&LinkedBody::frame][&Orientation::words]));
    spin_ = load(details(job)[&BodyDetail::angular_velocity], this->guard);
    if (job.way == Way::take) {
      std::swap(frame.rows[0][1], frame.rows[1][0]);
      std::swap(frame.rows[0][2], frame.rows[2][0]);
      std::swap(frame.rows[1][2], frame.rows[2][1]);
      change_ = spin_;
    } else {
      local_spin_ = load(linked[&LinkedBody::spin], this->guard);
      change_ = local_spin_ - load(linked[&LinkedBody::given_spin], this->guard);
    }
    const Block<L, 3> block = block_of(change_, this->guard);
    const Words<L, 3> parts = frame.to_world(block.mantissas());
    const auto part = [&](std::size_t i) { return Term<L>{parts[i], block.exponent + 1}.real(); };
    change_ = plus(WideVec<L>{}, tabulate<3>(part), this->guard);
    if (job.way == Way::take) {
      local_spin_ = change_;
    } else {
      spin_ = spin_ + change_;
    }
  }

  void turn(const Job& job) {
    this->guard.computing("orientation");
    const auto words = load_words(details(job)[&BodyDetail::orientation][&Orientation::words]);
    const auto half_angle = [&](std::size_t i) {
      return distance(job.h.times_two_to(-1), change_[i]);
    };
    orientation_ =
        turned<L>({words[0], words[1], words[2], words[3]}, tabulate<3>(half_angle), this->guard);
  }

  WideVec<L> velocity_{};
  WideVec<L> position_{};
  WideVec<L> spin_{};
  WideVec<L> local_spin_{};
  WideVec<L> change_{};  // of the spin, in the world
  Words<L, 4> orientation_{};
};

}  // namespace hooke::detail
