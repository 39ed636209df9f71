#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "arithmetic/scaled.hpp"

namespace hooke::detail {

/// A square matrix of any kind, with entries of about 1 at most, and its factors L U with rows
/// exchanged. The zeros that lead a row or a column cost no multiplication.
class DenseLu {
 public:
  static constexpr int kStepBits = 58;

  /// The entries are then to be written, in steps of 2⁻⁵⁸.
  void resize(std::size_t size);
  [[nodiscard]] std::span<i64> row(std::size_t index) { return {&entries_[index * size_], size_}; }

  /// False if a pivot is zero, or the factors leave their range.
  [[nodiscard]] bool factorise();
  /// Replaces the right-hand side by the solution.
  void solve(std::vector<Scaled>& vector);

 private:
  std::size_t size_ = 0;
  std::vector<i64> entries_;
  std::vector<std::size_t> order_;   // the rows, by their pivots
  std::vector<std::size_t> starts_;  // of each row: where L is first not zero
  std::vector<Scaled> inverse_pivots_;
  std::vector<i64> column_;
  std::vector<Scaled> solution_;
};

}  // namespace hooke::detail
