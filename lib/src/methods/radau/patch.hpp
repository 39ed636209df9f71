#pragma once

#include "arithmetic/block_mat.hpp"
#include "methods/radau/row.hpp"
#include "sparse/sparse_lu.hpp"

namespace hooke::detail::radau {

/// The part of a matrix that joins up to four nodes, which are named here by their place in the
/// list.
class Patch {
 public:
  /// A node may be kNoNode, and what is added for it is then dropped.
  Patch(SparseLu& matrix, const std::array<std::uint32_t, 4>& nodes);

  /// gain · Jᵀ J, in the rows of one stage and the columns of another.
  void add_square(Scaled gain, const Jacobian& jacobian, std::size_t row_stage,
                  std::size_t column_stage);

  struct Column {
    std::size_t node;
    std::size_t axis;
    std::size_t stage;
  };
  void add_column(const Column& column, std::size_t row_node, std::size_t row_stage,
                  const BlockVec& entries);

  void add_block(const BlockMat& block, std::size_t row_node, std::size_t column_node,
                 std::size_t row_stage, std::size_t column_stage);
  /// factor · a symmetric matrix, of which `blocks` has those on and above the diagonal.
  void add_symmetric(Scaled factor, const std::array<std::array<BlockMat, 4>, 4>& blocks,
                     std::size_t row_stage, std::size_t column_stage);

  /// Whether every amount was within the matrix's scales.
  [[nodiscard]] bool is_in_range() const { return is_in_range_; }

 private:
  i64 shifted(i64 mantissa, int shift);

  SparseLu& matrix_;
  std::array<std::uint32_t, 4> nodes_;
  std::array<std::array<SparseLu::Block, 4>, 4> blocks_;
  bool is_in_range_ = true;
};

}  // namespace hooke::detail::radau
