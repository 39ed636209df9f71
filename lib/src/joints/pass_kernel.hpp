#pragma once

// One pass over a block: its rows' speeds v = J u, their impulses, and u += M⁻¹ Jᵀ Δλ.
//
//   without a law:  Δλ = D⁻¹ Tᵀ T D⁻¹ (b − v)
//   with one:       λ ← clamp(m_λ λ + m_v v + b)

#include "joints/block_batch.hpp"

namespace hooke::detail {

template <class L, std::derived_from<PassJob> Job>
class Kernel<L, Job> : public BlockBatch<L, Job> {
  using At = BlockLayout;

 public:
  static void stages(const auto& each) {
    each([](Kernel& k, const Job& job) { k.read_motion(job); });
    each([](Kernel& k, const Job& job) { k.find_speeds(job); });
    each([](Kernel& k, const Job& job) { job.shape.has_law ? k.follow_law(job) : k.solve(job); });
    each([](Kernel& k, const Job& job) { k.push(job); });
  }

  static void look_ahead(const RowBlock& block, const Job& job) {
    Kernel::fetch_words(block, job, job.shape.is_pinned ? job.layout.mobilities : 0,
                        job.shape.is_bare && !job.records ? job.layout.extras : job.layout.roots);
    for (const std::uint32_t end : block.ends) prefetch_span(job.linked + end, 2 * sizeof(Vec3));
  }

  void write(const Job& job) {
    const BlockWords<L> words = this->words(job);
    if (job.shape.has_law) {
      const std::size_t law = job.layout.law;
      words.put(job.layout.impulse(0), Term<L>::of(impulse_));
      words.put(law + At::kActs, words[law + At::kActs] & words[law + At::kRepeats]);
    } else if (job.records) {
      const Term<L>* const changes = terms_(job.shape.row_count);
      for (std::size_t k = 0; k < job.shape.row_count; ++k) {
        const std::size_t at = job.layout.impulse(k);
        words.put(at, Term<L>::of(words.term(at).real() + changes[k].real()));
      }
    }
    if (is_idle_) return;
    for_each_index<2>([&](std::size_t end) {
      const Each<L, LinkedBody> bodies = this->ends(job, end);
      if (job.shape.parts[0] == kLinear) {
        store(bodies.map([&](LinkedBody& body) -> Vec3& {
          return body.movable ? body.velocity : this->spare;
        }),
              velocities_[end]);
      }
      if (!job.shape.spins[end]) return;
      store(bodies.map(
                [&](LinkedBody& body) -> Vec3& { return body.turnable ? body.spin : this->spare; }),
            spins_[end]);
    });
  }

 private:
  void read_motion(const Job& job) {
    this->guard.computing("velocity");
    for_each_index<2>([&](std::size_t end) {
      const Each<L, LinkedBody> bodies = this->ends(job, end);
      if (job.shape.parts[0] == kLinear)
        velocities_[end] = load(bodies[&LinkedBody::velocity], this->guard);
      if (job.shape.spins[end]) spins_[end] = load(bodies[&LinkedBody::spin], this->guard);
    });
    for (std::size_t slot = 0; slot < job.shape.part_count; ++slot) {
      const RowPart part = job.shape.parts[slot];
      const Block<L, 3> motion = block_of(
          part == kLinear && !job.shape.is_own ? velocities_[0] - velocities_[1] : motion_of(part),
          this->guard);
      motions_[slot] = digits_of(motion.template mantissas<61>());
      exponents_[slot] = motion.exponent + 2;
    }
  }

  WideVec<L>& motion_of(RowPart part) {
    return (is_spin(part) ? spins_ : velocities_)[end_of(part)];
  }

  static bool is_identity(const Job& job, RowPart part) {
    return job.shape.is_pinned && part == kLinear;
  }

  [[nodiscard]] Word<L> exponent_of(const Job& job, std::size_t row, RowPart part) const {
    return is_identity(job, part) ? kUnitExponent
                                  : this->words(job)[job.layout.jacobian(row, part) + 3];
  }

  [[nodiscard]] Term<L> bias(const Job& job, std::size_t row) const {
    return this->words(job).term(job.layout.bias(row, job.effect));
  }

  /// Leaves each row's b − v in the terms, or its −v if it has a law.
  void find_speeds(const Job& job) {
    const BlockWords<L> words = this->words(job);
    const bool has_bias = !job.shape.has_law && (job.effect == Effect::pose || !job.shape.is_bare);
    Term<L>* const terms = terms_(job.shape.row_count);
    for (std::size_t k = 0; k < job.shape.row_count; ++k) {
      // Each part is at most 3 · 2⁶⁰, and the bias 2⁶³, so their sum fits once it is shifted.
      std::array<Term<L>, kPartCount> parts;
      std::size_t count = 0;
      Word<L> unit = has_bias ? bias(job, k).exponent + 3 : kNoExponent;
      for (std::size_t slot = 0; slot < job.shape.part_count; ++slot) {
        if (!job.shape.has(k, job.shape.parts[slot])) continue;
        const std::size_t at = job.layout.jacobian(k, job.shape.parts[slot]);
        const auto jacobian = [&](std::size_t i) { return words.digits(at + i); };
        const auto motion = [&](std::size_t i) { return motions_[slot][i]; };
        parts[count] = {is_identity(job, job.shape.parts[slot])
                            ? half_of(motion(k))
                            : digit_dot<62, 3>(jacobian, motion),
                        exponent_of(job, k, job.shape.parts[slot]) + exponents_[slot] + 62};
        unit = larger(unit, parts[count++].exponent + (job.shape.part_count > 2 ? 1 : 0));
      }
      Word<L> lack = has_bias ? bias(job, k).in_units_of(unit) : 0;
      for (std::size_t i = 0; i < count; ++i) lack = lack - parts[i].in_units_of(unit);
      terms[k] = {lack, unit};
    }
  }

  /// Turns the terms from b − v into Δλ.
  void solve(const Job& job) {
    const BlockWords<L> words = this->words(job);
    const std::size_t count = job.shape.row_count;
    Term<L>* const terms = terms_(count);
    Digits<L>* const digits = digits_(count);
    const auto scale = [&](std::size_t k) { return words[job.layout.scale(k)]; };
    const auto factor = [&](std::size_t k, std::size_t j) {
      return words.digits(job.layout.factor(k, j));
    };
    const auto digit = [&](std::size_t k) { return digits[k]; };
    const auto realign = [&] {
      return 62 + align(
                      count, job.shape.headroom(), [&](std::size_t k) { return terms[k]; },
                      [&](std::size_t k, Word<L> value) { digits[k] = Digits<L>::of(value); });
    };

    for (std::size_t k = 0; k < count; ++k) terms[k].exponent = terms[k].exponent + scale(k);
    Word<L> unit = realign();
    for (std::size_t k = 0; k < count; ++k) {
      const Word<L> exponent = words[job.layout.factor_exponent(k)];
      terms[k] = {long_dot(
                      0, k + 1, [&](std::size_t j) { return factor(k, j); }, digit),
                  unit + exponent + exponent};
    }
    unit = realign();
    for (std::size_t j = 0; j < count; ++j) {
      terms[j] = {long_dot(
                      j, count, [&](std::size_t k) { return factor(k, j); }, digit),
                  unit + scale(j)};
    }
    is_idle_ = false;
  }

  void follow_law(const Job& job) {
    const BlockWords<L> words = this->words(job);
    const auto coefficient = [&](std::size_t at) { return words.term(job.layout.law + at).real(); };
    const auto either = [](Word<L> mask, const Real<L>& yes, const Real<L>& no) {
      return Real<L>{select(mask, yes.size, no.size), select(mask, yes.sign, no.sign),
                     select(mask, yes.exponent, no.exponent)};
    };
    Term<L>& term = terms_(1)[0];
    const Real<L> before = words.term(job.layout.impulse(0)).real();
    Real<L> impulse = coefficient(At::kImpulseGain) * before +
                      (bias(job, 0).real() - coefficient(At::kSpeedGain) * normalised(term.real()));
    const Real<L> least = coefficient(At::kLimits);
    const Real<L> most = coefficient(At::kLimits + 2);
    impulse = either((impulse - least).sign, least, impulse);
    impulse = either((most - impulse).sign, most, impulse);
    impulse_ = either(words[job.layout.law + At::kActs], impulse, before);
    term = Term<L>::of(impulse_ - before);
    is_idle_ = !any(term.value);
  }

  void push(const Job& job) {
    if (is_idle_) return;
    const BlockWords<L> words = this->words(job);
    const std::size_t count = job.shape.row_count;
    const Term<L>* const impulses = terms_(count);
    Digits<L>* const digits = digits_(count);
    for (std::size_t slot = 0; slot < job.shape.part_count; ++slot) {
      const RowPart part = job.shape.parts[slot];
      // A row that lacks the part holds zeros there, and the last such rows are left out.
      std::size_t rows = count;
      while (!job.shape.has(rows - 1, part)) --rows;
      const Word<L> unit = align(
          rows, job.shape.headroom(),
          [&](std::size_t k) {
            return Term<L>{impulses[k].value, impulses[k].exponent + exponent_of(job, k, part)};
          },
          [&](std::size_t k, Word<L> value) { digits[k] = Digits<L>::of(value); });
      const auto impulse = tabulate<3>([&](std::size_t i) {
        const auto jacobian = [&](std::size_t k) {
          return words.digits(job.layout.jacobian(k, part) + i);
        };
        const auto digit = [&](std::size_t k) { return digits[k]; };
        const Word<L> sum =
            is_identity(job, part) ? half_of(digit(i)) : long_dot(0, rows, jacobian, digit);
        return Term<L>{sum, unit + 62}.real();
      });
      const auto apply = [&](WideVec<L>& motion, RowPart of, Word<L> sign) {
        const auto change = [&](std::size_t i) {
          const Term<L> mobility = words.term(job.layout.mobility(of, i));
          return impulse[i] * Real<L>{mobility.value, sign, mobility.exponent};
        };
        motion = plus(motion, tabulate<3>(change), this->guard);
      };
      apply(motion_of(part), part, 0);
      if (part == kLinear && !job.shape.is_own) apply(velocities_[1], kLinearA, -1);
    }
  }

  std::array<WideVec<L>, 2> velocities_;
  std::array<WideVec<L>, 2> spins_;
  std::array<Digits3<L>, kPartCount> motions_;  // by slot
  Words<L, kPartCount> exponents_;
  RowRoom<Term<L>, L::kWholeRange> terms_;
  RowRoom<Digits<L>, L::kWholeRange> digits_;
  Real<L> impulse_;  // of a row with a law
  bool is_idle_;     // no lane has an impulse to apply
};

}  // namespace hooke::detail
