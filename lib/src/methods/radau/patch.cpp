#include "methods/radau/patch.hpp"

namespace hooke::detail::radau {

Patch::Patch(SparseLu& matrix, const std::array<std::uint32_t, 4>& nodes)
    : matrix_(matrix), nodes_(nodes) {
  for (std::size_t row = 0; row < 4; ++row) {
    for (std::size_t column = 0; column < 4; ++column) {
      if (nodes[row] != kNoNode && nodes[column] != kNoNode)
        blocks_[row][column] = matrix.block(nodes[row], nodes[column]);
    }
  }
}

i64 Patch::shifted(i64 mantissa, int shift) {
  if (shift <= 0) return word_shifted_down(mantissa, -shift);
  if (shift < 62 && (mantissa < 0 ? -mantissa : mantissa) >> (62 - shift) == 0)
    return mantissa << shift;
  is_in_range_ = false;
  return 0;
}

// Each factor takes about the square root of the gain, which leaves both within ±2.
void Patch::add_square(Scaled gain, const Jacobian& jacobian, std::size_t row_stage,
                       std::size_t column_stage) {
  if (gain.is_zero()) return;
  constexpr int kFactorBits = SparseLu::kStepBits + 1;
  const int root = size_exponent(gain) >> 1;
  const i64 rest = gain.times_two_to(-2 * root).in_units_of(-62);
  struct Term {
    std::size_t node;
    std::size_t row;
    std::size_t column;
    i64 left;
    i64 right;
  };
  std::array<Term, 12> terms;  // NOLINT(cppcoreguidelines-pro-type-member-init): `count` are set
  std::size_t count = 0;
  for (std::size_t node = 0; node < 4; ++node) {
    if (nodes_[node] == kNoNode) continue;
    const BlockVec& part = jacobian[node];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (part.parts()[axis] == 0) continue;
      const i64 right =
          shifted(part.parts()[axis],
                  part.exponent() + root - matrix_.scales(nodes_[node])[axis] + kFactorBits);
      terms[count++] = {node, matrix_.index(axis, row_stage), matrix_.index(axis, column_stage),
                        narrowed<62>(i128{right} * rest), right};
    }
  }
  const std::span<const Term> all(terms.data(), count);
  for (const Term& down : all) {
    for (const Term& across : all) {
      blocks_[down.node][across.node].add(
          down.row, across.column,
          narrowed<2 * kFactorBits - SparseLu::kStepBits>(i128{down.left} * across.right));
    }
  }
}

void Patch::add_block(const BlockMat& block, std::size_t row_node, std::size_t column_node,
                      std::size_t row_stage, std::size_t column_stage) {
  if (nodes_[row_node] == kNoNode || nodes_[column_node] == kNoNode) return;
  const std::array<int, 3> down = matrix_.scales(nodes_[row_node]);
  const std::array<int, 3> across = matrix_.scales(nodes_[column_node]);
  const SparseLu::Block target = blocks_[row_node][column_node];
  for (std::size_t r = 0; r < 3; ++r) {
    const std::size_t row = matrix_.index(r, row_stage);
    const int shift = block.exponent() + SparseLu::kStepBits - down[r];
    const auto [x, y, z] = block.rows()[r];
    target.add(row, matrix_.index(0, column_stage), shifted(x, shift - across[0]));
    target.add(row, matrix_.index(1, column_stage), shifted(y, shift - across[1]));
    target.add(row, matrix_.index(2, column_stage), shifted(z, shift - across[2]));
  }
}

void Patch::add_symmetric(Scaled factor, const std::array<std::array<BlockMat, 4>, 4>& blocks,
                          std::size_t row_stage, std::size_t column_stage) {
  for (std::size_t a = 0; a < 4; ++a) {
    for (std::size_t b = a; b < 4; ++b) {
      const BlockMat block = factor == kOne ? blocks[a][b] : factor * blocks[a][b];
      add_block(block, a, b, row_stage, column_stage);
      if (a != b) add_block(block.transposed(), b, a, row_stage, column_stage);
    }
  }
}

void Patch::add_column(const Column& column, std::size_t row_node, std::size_t row_stage,
                       const BlockVec& entries) {
  if (nodes_[row_node] == kNoNode) return;
  const int shift =
      entries.exponent() + SparseLu::kStepBits - matrix_.scales(nodes_[column.node])[column.axis];
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (entries.parts()[axis] == 0) continue;
    blocks_[row_node][column.node].add(
        matrix_.index(axis, row_stage), matrix_.index(column.axis, column.stage),
        shifted(entries.parts()[axis], shift - matrix_.scales(nodes_[row_node])[axis]));
  }
}

}  // namespace hooke::detail::radau
