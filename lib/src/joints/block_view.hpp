#pragma once

#include <span>

#include "arithmetic/block_vec.hpp"
#include "joints/block_batch.hpp"
#include "joints/row_law.hpp"

namespace hooke::detail {

/// One block's words, for the work that is done a block at a time.
class BlockView {
 public:
  /// For each RowPart: b's velocity and spin, and a's spin and velocity, in the world.
  using Motion = std::array<BlockVec*, kPartCount>;

  BlockView(const BlockJob& job, const RowBlock& block)
      : job_(job), block_(block), words_{job.words + block.first_word} {}

  /// What lasts from one substep to the next: its bodies' mobilities, and empty rows.
  void start() const;
  void describe(std::size_t row, const RowDescription& described) const;

  void put_jacobian(std::size_t row, const ConstraintRow& given) const;
  /// Of a row without a law.
  void put_aims(std::size_t row, const ConstraintRow& given) const;
  void put_law(const RowLaw& law) const;
  void put_biases(std::size_t row, Scaled position, Scaled velocity) const;

  /// What the geometry's kernel left, until a bias takes its place.
  [[nodiscard]] Fix128 error(std::size_t row) const {
    return number(job_.layout.bias(row, Effect::pose)).to_fix();
  }
  [[nodiscard]] Scaled impulse(std::size_t row) const { return number(job_.layout.impulse(row)); }
  /// These two are of a block of one row. The speed is that of the bodies themselves.
  [[nodiscard]] Scaled mass() const;
  [[nodiscard]] Scaled speed() const;

  /// Takes out of a motion what it adds to the rows' speeds.
  void keep_speeds(const Motion& motion) const;

 private:
  using Parts = std::array<BlockVec, kPartCount>;

  [[nodiscard]] const LinkedBody& linked(std::size_t end) const {
    return job_.linked[block_.ends[end]];
  }
  [[nodiscard]] const SolverBody& body(std::size_t end) const {
    return job_.solver_bodies[linked(end).body];
  }
  [[nodiscard]] i64 integer(std::size_t at) const { return static_cast<i64>(words_[at].raw); }
  [[nodiscard]] int exponent(std::size_t at) const { return static_cast<int>(integer(at)); }
  [[nodiscard]] i64 joined(std::size_t at) const;
  [[nodiscard]] Scaled number(std::size_t at) const {
    return Scaled::of(integer(at), exponent(at + 1));
  }
  void put(std::size_t at, Scaled x) const;
  void put(std::size_t at, Fix128 x) const;
  void put_vector(std::size_t at, const ScaledVec& v, int dropped_bits) const;

  [[nodiscard]] BlockVec jacobian(std::size_t row, RowPart part) const;
  /// An entry of T D⁻¹.
  [[nodiscard]] Scaled factor(std::size_t row, std::size_t column) const;
  /// By (J M⁻¹ Jᵀ)⁻¹, for a block without a law.
  void multiply_by_inverse(std::span<Scaled> x) const;
  /// Of one of a part's numbers: that of both ends, where it is their relative velocity.
  [[nodiscard]] Scaled mobility(RowPart part, std::size_t i) const;
  /// From a motion in the world, by RowPart.
  [[nodiscard]] Parts in_own_terms(Parts motion) const;
  [[nodiscard]] Scaled speed(std::size_t row, const Parts& motion) const;

  const BlockJob& job_;
  const RowBlock& block_;
  BlockWords<Portable> words_;
};

}  // namespace hooke::detail
