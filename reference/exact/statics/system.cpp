#include "exact/statics/system.hpp"

#include <algorithm>

namespace reference::statics {

Index Layout::add(const ModelPart& owner, bool is_turn) {
  const auto block = static_cast<Index>(blocks.size());
  blocks.push_back({.owner = owner, .is_turn = is_turn, .neighbours = {block}});
  return block;
}

void Layout::couple(const std::vector<Index>& clique, bool is_supported) {
  for (const Index block : clique) {
    if (block == kHeld) continue;
    blocks[block].is_supported |= is_supported;
    std::vector<Index>& known = blocks[block].neighbours;
    for (const Index other : clique) {
      const auto place = std::ranges::lower_bound(known, other);
      if (other != kHeld && (place == known.end() || *place != other)) known.insert(place, other);
    }
  }
}

Sparse Layout::pattern() const {
  Sparse matrix(size(), size());
  Index entries = 0;
  for (const Block& block : blocks) entries += 9 * std::ssize(block.neighbours);
  matrix.reserve(entries);
  for (Index column = 0; column < size(); ++column) {
    matrix.startVec(column);
    for (const Index block : blocks[column / 3].neighbours) {
      for (Index axis = 0; axis < 3; ++axis) matrix.insertBack(3 * block + axis, column) = 0;
    }
  }
  matrix.finalize();
  return matrix;
}

std::vector<Index> Layout::islands() const {
  std::vector<Index> island(blocks.size(), kHeld);
  for (Index first = 0; first < std::ssize(blocks); ++first) {
    for (std::vector<Index> open{first}; !open.empty();) {
      const Index block = open.back();
      open.pop_back();
      if (island[block] != kHeld) continue;
      island[block] = first;
      open.insert(open.end(), blocks[block].neighbours.begin(), blocks[block].neighbours.end());
    }
  }
  return island;
}

void HardRows::weigh(const Values& masses) {
  const Values inverse_masses = jacobian.cwiseAbs2() * masses.cwiseInverse();
  for (Index i = 0; i < inverse_masses.size(); ++i) {
    if (inverse_masses[i] > 0) rows[i].inverse_mass = inverse_masses[i];
  }
}

void System::add_force(Index block, const Vector<double>& value) {
  if (block == kHeld) return;
  force.segment<3>(3 * block) += Eigen::Vector3d(value.x, value.y, value.z);
  force_size.segment<3>(3 * block).array() += norm(value);
}

// A block's three columns have the same rows, so one search finds all nine places.
void System::add_stiffness(Index row_block, Index column_block, const Matrix<double>& value) {
  if (row_block == kHeld || column_block == kHeld) return;
  const Index* starts = stiffness.outerIndexPtr() + 3 * column_block;
  const Index* rows = stiffness.innerIndexPtr() + starts[0];
  const Index at = std::lower_bound(rows, rows + (starts[1] - starts[0]), 3 * row_block) - rows;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double* column = stiffness.valuePtr() + starts[axis] + at;
    column[0] += value.x[axis];
    column[1] += value.y[axis];
    column[2] += value.z[axis];
  }
}

}  // namespace reference::statics
