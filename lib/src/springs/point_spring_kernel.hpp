#pragma once

// Springs whose anchors cannot swing round their bodies. Their w is constant, so a pass is
//
//   w Δλ = stretch_gain · C + speed_gain · u + memory_gain · w λ
//
// and works in the change of relative velocity, w λ, which keeps its precision whatever the masses.

#include "springs/line.hpp"
#include "springs/spring_ends.hpp"

namespace hooke::detail {

template <class L, std::size_t Axes>
class PointSpringBatch : public SpringBatch<L, PointSpringJob<Axes>> {
 protected:
  using Job = PointSpringJob<Axes>;
  using Spring = PointSpring<Axes>;

  WideVec<L> span(const Job& job) {
    const WideVec<L> d = this->between_centres(job);
    return job.offsets ? d + load(alongside(job, job.offsets), this->guard) : d;
  }

  [[nodiscard]] std::array<Real<L>, Spring::kGainCount> gains() const {
    const Words<L, 4> sizes = load_words(this->items()[&Spring::gain_sizes]);
    const Word<L> packed = load_words(this->items()[&Spring::scales])[0];
    return tabulate<Spring::kGainCount>([&](std::size_t i) {
      const Word<L> biased = (packed >> static_cast<int>(16 * i)) & UINT16_MAX;
      return Real<L>{sizes[i], 0, biased - Spring::kExponentBias};
    });
  }

  /// w Δλ along one axis. `stretch` and `speed` are called if the pass needs them.
  Real<L> change(const Job& job, std::size_t axis, const auto& stretch, const auto& speed) {
    const auto gain = gains();
    const SpringPass pass = job.pass;
    Real<L> sum =
        pass.elastic ? gain[Spring::kStretchGain] * stretch() : gain[Spring::kSpeedGain] * speed();
    if (pass.elastic && pass.damping) sum = sum + gain[Spring::kSpeedGain] * speed();
    if (pass.resumes) {
      const auto memory_gain = alongside(job, job.split)[&SplitSpring<Axes>::memory_gains];
      sum = sum + load(memory_gain[pass.elastic ? 0 : 1]) * load(memory(job, axis));
    } else if (!pass.elastic || !pass.damping) {
      sum = normalised(sum);
    }
    return -sum;
  }

  /// Each end's part of a change.
  [[nodiscard]] Real<L> share(std::size_t end, const Real<L>& change) const {
    return end == 0 ? -(gains()[Spring::kShareA] * change) : gains()[Spring::kShareB] * change;
  }

  void remember(const Job& job, std::size_t axis, const Real<L>& change) const {
    const Each<L, Coefficient> lambda = memory(job, axis);
    store(lambda, job.pass.resumes ? load(lambda) + change : change);
  }

 private:
  template <class T>
  [[nodiscard]] Each<L, T> alongside(const Job& job, T* all) const {
    return Each<L, T>::from(all + (this->first - job.springs));
  }

  [[nodiscard]] Each<L, Coefficient> memory(const Job& job, std::size_t axis) const {
    return job.pass.damping ? this->items()[&Spring::change][axis]
                            : alongside(job, job.split)[&SplitSpring<Axes>::elastic_change][axis];
  }
};

/// With a rest length: one solve, along the line between the anchors.
template <class L>
class Kernel<L, PointSpringJob<1>> : public PointSpringBatch<L, 1> {
  using Job = PointSpringJob<1>;

 public:
  static void stages(const auto& each) {
    each([](Kernel& k, const Job& job) { k.line_.measure(k.span(job), k.guard); });
    each([](Kernel& k, const Job&) { k.line_.invert(); });
    each([](Kernel& k, const Job& job) {
      k.find_stretch();
      k.find_speed(job);
    });
    each([](Kernel& k, const Job& job) {
      k.solve(job);
      k.divide();
    });
  }

  void write(const Job& job) {
    for_each_index<2>(
        [&](std::size_t end) { this->push(job, end, pushes_[end], line_.direction()); });
    this->remember(job, 0, change_);
  }

 private:
  void find_stretch() {
    const DoubleWord<L> rest_length = load(this->items()[&PointSpring<1>::rest_length]);
    stretch_ = real_of(line_.finish() - rest_length, this->guard);
  }

  void find_speed(const Job& job) { speed_ = dot(this->rate_of_centres(job), line_.direction()); }

  void solve(const Job& job) {
    change_ = line_.if_directed(this->change(
        job, 0, [&] { return stretch_; }, [&] { return speed_; }));
  }

  void divide() {
    pushes_ = tabulate<2>([&](std::size_t end) {
      return Multiplier<L>(this->share(end, change_), line_.direction(), this->guard);
    });
  }

  Line<L> line_;
  Real<L> stretch_;
  Real<L> speed_;
  Real<L> change_;
  std::array<Multiplier<L>, 2> pushes_;
};

/// With none: three solves, along the world's axes.
template <class L>
class Kernel<L, PointSpringJob<3>> : public PointSpringBatch<L, 3> {
  using Job = PointSpringJob<3>;

 public:
  static void stages(const auto& each) {
    each([](Kernel& k, const Job& job) { k.measure(job); });
    each([](Kernel& k, const Job& job) { k.solve(job); });
    each([](Kernel& k, const Job&) { k.divide(); });
  }

  void write(const Job& job) {
    for (std::size_t end = 0; end < 2; ++end) this->push(job, end, pushes_[end], change_);
    for (std::size_t axis = 0; axis < 3; ++axis) this->remember(job, axis, parts_[axis]);
  }

 private:
  void measure(const Job& job) {
    d_ = block_of(this->span(job), this->guard);
    u_ = this->rate_of_centres(job);
  }

  void solve(const Job& job) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      parts_[axis] = this->change(
          job, axis, [&] { return d_[axis]; }, [&] { return u_[axis]; });
    }
    change_ = block_of(parts_);
  }

  void divide() {
    pushes_ = tabulate<2>([&](std::size_t end) {
      return Multiplier<L>(this->share(end, Real<L>::one()), change_, this->guard);
    });
  }

  Block<L, 3> d_;
  Block<L, 3> u_;
  std::array<Real<L>, 3> parts_;
  Block<L, 3> change_;
  std::array<Multiplier<L>, 2> pushes_;
};

}  // namespace hooke::detail
