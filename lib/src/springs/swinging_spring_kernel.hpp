#pragma once

// A spring with a rest length, and an anchor that swings round its body. Its tension is itself a
// torsion spring, which the step takes explicitly. Dividing k and c by
// S = 1 + h² k |C| Σ |r|/I_min keeps that stable, and a pass is then
//
//   Δλ = −(k h C + c h u + (S + e w) λ) / (S + e w + (k h² + c h) w)
//
// with the k or the c of a part that it leaves out as zero, and e that part's k h² or c h if it has
// been solved already. As a force it is −(k h C + c h u) alone.

#include "arithmetic/lanes/rotation.hpp"
#include "springs/line.hpp"
#include "springs/spring_ends.hpp"

namespace hooke::detail {

/// Room for a T that is only ever written.
template <class T>
union Unread {
  Unread() {}
  T value;
};

template <class L>
class Kernel<L, SwingingSpringJob> : public SpringBatch<L, SwingingSpringJob> {
  using Job = SwingingSpringJob;
  using Spring = SwingingSpring;

 public:
  static void stages(const auto& each) {
    const auto both_ends = [&](const auto& stage) {
      each([&](Kernel& k, const Job& job) {
        for (std::size_t end = 0; end < 2; ++end) stage(k, job, end);
      });
    };
    both_ends([](Kernel& k, const Job& job, std::size_t end) { k.find_arm(job, end); });
    each([](Kernel& k, const Job& job) { k.measure(job); });
    each([](Kernel& k, const Job&) { k.line_.invert(); });
    each([](Kernel& k, const Job& job) { k.find_stretch(job); });
    both_ends([](Kernel& k, const Job&, std::size_t end) { k.find_response(end); });
    both_ends([](Kernel& k, const Job& job, std::size_t end) {
      if (job.pass.damping) k.find_speed(end);
    });
    each([](Kernel& k, const Job& job) { k.solve(job); });
    both_ends([](Kernel& k, const Job& job, std::size_t end) { k.divide(job, end); });
  }

  static void look_ahead(const Spring& spring, const Job& job) {
    for (const std::uint32_t index : spring.bodies) {
      const SolverBody& body = job.bodies[index];
      prefetch_whole(body.position);
      prefetch_span(&body.detail(), offsetof(BodyDetail, momentum_gain));
    }
  }

  void write(const Job& job) {
    for (std::size_t end = 0; end < 2; ++end) write(job, end);
    const Each<L, Coefficient> lambda = memory(job);
    store(lambda, job.pass.resumes ? load(lambda) + impulse_ : impulse_);
  }

 private:
  struct End {
    Each<L, const BodyDetail> details;
    Rotation<L> rotation;
    Words<L, 3> arm;    // r
    Words<L, 3> lever;  // r × n
    Word<L> exponent;   // of both
    Block<L, 3> spin;   // I⁻¹ (r × n)
    Real<L> w;          // (r × n)·spin
    Real<L> speed;      // ω·(r × n)
    Multiplier<L> push;
    WideVec<L> new_spin;
  };

  /// What the angular impulse adds to.
  [[nodiscard]] static auto spun(const Job& job, const auto& detail) {
    return job.pass.effect == Effect::deferred
               ? detail[&BodyDetail::pending][&VelocityChange::angular]
               : detail[&BodyDetail::angular_velocity];
  }

  [[nodiscard]] Each<L, Coefficient> memory(const Job& job) const {
    return this->items()[job.pass.damping ? &Spring::impulse : &Spring::elastic_impulse];
  }

  [[nodiscard]] Real<L> coefficient(Coefficient Spring::*which) const {
    return load(this->items()[which]);
  }

  void find_arm(const Job& job, std::size_t end) {
    End& own = ends_[end];
    own.details =
        this->bodies(job, end).map([](const SolverBody& body) -> auto& { return body.detail(); });
    own.rotation = Rotation<L>::from_words(
        load_words(own.details[&BodyDetail::orientation][&Orientation::words]));
    const Words<L, 4> anchor = load_words(this->items()[&Spring::anchors][end]);
    own.exponent = anchor[3];
    own.arm = own.rotation.to_world({anchor[0], anchor[1], anchor[2]});
  }

  void measure(const Job& job) {
    WideVec<L> d = this->between_centres(job) + load(this->items()[&Spring::offset], this->guard);
    for_each_index<2>([&](std::size_t end) {
      const End& own = ends_[end];
      const auto part = [&](std::size_t i) {
        const Word<L> sign = sign_of(own.arm[i]);
        return Real<L>{abs(own.arm[i]), end == 0 ? ~sign : sign, own.exponent};
      };
      d = plus(d, tabulate<3>(part), this->guard);
    });
    line_.measure(d, this->guard);
  }

  void find_stretch(const Job& job) {
    stretch_ = real_of(line_.finish() - load(this->items()[&Spring::rest_length]), this->guard);
    n_ = line_.direction().mantissas();
    speed_ = dot(this->rate_of_centres(job), line_.direction());
  }

  void find_response(std::size_t end) {
    End& own = ends_[end];
    own.lever = cross<kUnitBits>(own.arm, n_);
    const Words<L, 3> lever = own.rotation.to_local(own.lever);
    const auto inverse_inertia = own.details[&BodyDetail::inverse_inertia];
    const Block<L, 3> spin = block_of(tabulate<3>(
        [&](std::size_t i) { return load(inverse_inertia[i]) * real_of(lever[i], own.exponent); }));
    const Words<L, 3> local = spin.mantissas();
    own.w = real_of(dot(lever, local), this->guard, own.exponent + spin.exponent + 1);
    own.spin = block_of(own.rotation.to_world(local), spin.exponent + 1);
  }

  void find_speed(std::size_t end) {
    End& own = ends_[end];
    const Block<L, 3> omega =
        block_of(load(own.details[&BodyDetail::angular_velocity]), this->guard);
    own.speed =
        real_of(dot(own.lever, omega.mantissas()), this->guard, own.exponent + omega.exponent + 1);
  }

  void solve(const Job& job) {
    const SpringPass pass = job.pass;
    const Real<L> kh = coefficient(&Spring::stiffness_h);
    const Real<L> ch = coefficient(&Spring::damping_h);
    const Real<L> khh = kh * spread<L>(job.h);
    const Real<L> w = coefficient(&Spring::inverse_mass) + (ends_[0].w + ends_[1].w);

    Real<L> base = Real<L>::one();
    if (pass.effect == Effect::pose) base = base + coefficient(&Spring::softening) * abs(stretch_);
    if (pass.comes_second) base = base + (pass.elastic ? ch : khh) * w;
    const Real<L> own = !pass.damping ? khh : !pass.elastic ? ch : khh + ch;

    const auto drag = [&] { return ch * (speed_ + (ends_[1].speed - ends_[0].speed)); };
    Real<L> sum = pass.elastic ? kh * stretch_ : drag();
    if (pass.elastic && pass.damping) sum = sum + drag();
    if (pass.resumes) sum = sum + base * load(memory(job));
    if (pass.effect != Effect::deferred) sum = sum * reciprocal(base + own * w);
    impulse_ = line_.if_directed(normalised(-sum));
  }

  void divide(const Job& job, std::size_t end) {
    End& own = ends_[end];
    const Real<L> p = end == 0 ? -impulse_ : impulse_;
    own.push = {p * load(this->items()[&Spring::inverse_masses][end]), line_.direction(),
                this->guard};

    this->guard.computing("angular velocity");
    own.new_spin = load(spun(job, own.details), this->guard);
    WideVec<L> half_angle;
    const auto twist = [&](auto sizes, Words<L, 3> signs) {
      own.new_spin = plus_signed(own.new_spin, sizes, signs);
      const auto angle = [&](std::size_t i) { return travel(job.h.times_two_to(-1), sizes[i]); };
      half_angle = plus_signed(spread<L>(Vec3()), tabulate<3>(angle), signs);
    };
    with_product(Multiplier<L>(p, own.spin, this->guard), own.spin, 0, twist);
    if (job.pass.effect != Effect::pose) return;
    this->guard.computing("orientation");
    own.rotation.q = turned(own.rotation.q, half_angle, this->guard);
  }

  void write(const Job& job, std::size_t end) {
    const End& own = ends_[end];
    this->push(job, end, own.push, line_.direction());
    Unread<BodyDetail> nowhere;
    const Each<L, BodyDetail> detail = this->bodies(job, end).map([&](SolverBody & body) -> auto& {
      return body.turnable ? body.own() : nowhere.value;
    });
    store(spun(job, detail), own.new_spin);
    if (job.pass.effect != Effect::pose) return;
    store_words(detail[&BodyDetail::orientation][&Orientation::words],
                Rotation<L>::of(own.rotation.q).words());
  }

  std::array<End, 2> ends_;
  Line<L> line_;
  Words<L, 3> n_;
  Real<L> stretch_;
  Real<L> speed_;  // of the centres, along n
  Real<L> impulse_;
};

}  // namespace hooke::detail
