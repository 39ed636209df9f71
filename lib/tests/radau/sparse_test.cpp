#include <algorithm>

#include "sparse/dissection.hpp"
#include "sparse/sparse_lu.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

using namespace detail;

Graph grid_graph(std::uint32_t side) {
  Graph graph(std::size_t{side} * side);
  const auto join = [&](std::uint32_t a, std::uint32_t b) {
    graph[a].push_back(b);
    graph[b].push_back(a);
  };
  for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
    if (vertex % side != 0) join(vertex, vertex - 1);
    if (vertex >= side) join(vertex, vertex - side);
  }
  return graph;
}

TEST(BlockVec, KeepsSixtyBitsOfAnySizeAndTreatsBothSignsAlike) {
  Random random;
  for (int round = 0; round < 2000; ++round) {
    const Vec3 a = random.vector(1000);
    const Vec3 b = random.vector(1000);
    const int power = random.below(400) - 200;
    const BlockVec x = BlockVec(a).times_two_to(power);
    const BlockVec y = BlockVec(b).times_two_to(power);
    const Fix128 within = two_to(-59) * length(a) * length(b);
    ASSERT_TRUE(near(cross(x, y).times_two_to(-2 * power).to_fix(), cross(a, b), within));
    ASSERT_TRUE(near(dot(x, y).times_two_to(-2 * power).to_fix(), dot(a, b), within));
    ASSERT_TRUE(
        near((x + y).times_two_to(-power).to_fix(), a + b, two_to(-60) * (length(a) + length(b))));
    BlockVec sum = x;
    sum.add(Scaled(b.x), x);
    ASSERT_TRUE(near(sum.times_two_to(-power).to_fix(), a + b.x * a, within));
    ASSERT_EQ(cross(-x, y), -cross(x, y));
    ASSERT_EQ(-x - y, -(x + y));
  }
}

TEST(Elimination, LeavesNoFillInATree) {
  Random random;
  Graph tree(500);
  for (std::uint32_t vertex = 1; vertex < tree.size(); ++vertex) {
    const auto parent = static_cast<std::uint32_t>(random.below(static_cast<int>(vertex)));
    tree[vertex].push_back(parent);
    tree[parent].push_back(vertex);
  }
  const std::vector<Supernode> order = elimination_order(tree);
  ASSERT_EQ(order.size(), tree.size());
  for (const Supernode& node : order) EXPECT_LE(node.later.size(), 1U);
}

// In its own order, a grid of n × n has a band of n.
TEST(Elimination, LeavesAGridUnderHalfTheFillOfItsBand) {
  std::size_t entries = 0;
  for (const auto& [vertices, later] : elimination_order(grid_graph(40)))
    entries += vertices.size() * later.size() + vertices.size() * (vertices.size() - 1) / 2;
  EXPECT_LT(entries, 40U * 40 * 40 / 2);
}

TEST(Dissection, CutsAGridAcrossAndThenEachHalf) {
  const Graph grid = grid_graph(40);
  const std::vector<std::uint32_t> ranks = dissection_ranks(grid);
  const std::uint32_t top = *std::max_element(ranks.begin(), ranks.end());
  EXPECT_GE(top, 3U);  // 1,600 vertices, in parts of under 200
  EXPECT_LE(std::count(ranks.begin(), ranks.end(), top), 40);
  EXPECT_GT(std::count(ranks.begin(), ranks.end(), 0), 1400);
}

class SparseSolve : public testing::TestWithParam<std::size_t> {};

// The matrix is random, not symmetric, and dominated by its diagonal; its vertices hold one node or
// two.
TEST_P(SparseSolve, FindsTheVectorThatMadeTheRightHandSide) {
  const std::size_t layers = GetParam();
  const Graph graph = grid_graph(6);
  std::vector<std::uint32_t> first{0};
  for (std::size_t vertex = 0; vertex < graph.size(); ++vertex)
    first.push_back(first.back() + (vertex % 3 == 0 ? 2 : 1));
  SparseLu matrix(graph, first, 3);
  matrix.allocate();
  matrix.clear(layers);

  Random random;
  std::vector<std::array<Vec3, 3>> wanted(first.back());
  std::vector<std::array<Vec3, 3>> right(first.back());
  for (auto& node : wanted) node = {random.vector(1), random.vector(1), random.vector(1)};
  const auto fill = [&](std::size_t row, std::size_t column) {
    for (std::size_t r = 0; r < 3 * layers; ++r) {
      for (std::size_t c = 0; c < 3 * layers; ++c) {
        const i64 entry =
            row == column && r == c ? i64{1} << 58 : static_cast<i64>(random.integer(51));
        matrix.block(row, column)
            .add(matrix.index(r % 3, r / 3), matrix.index(c % 3, c / 3), entry);
        right[row][r / 3] += Fix128::from_raw(i128{entry} << 4) * wanted[column][c / 3][c % 3] *
                             Mat3::identity().rows[r % 3];
      }
    }
  };
  for (std::uint32_t vertex = 0; vertex < graph.size(); ++vertex) {
    std::vector<std::uint32_t> joined = graph[vertex];
    joined.push_back(vertex);
    for (const std::uint32_t other : joined) {
      for (std::size_t row = first[vertex]; row < first[vertex + 1]; ++row) {
        for (std::size_t column = first[other]; column < first[other + 1]; ++column)
          fill(row, column);
      }
    }
  }

  Substep step;
  ASSERT_TRUE(matrix.factorise(step));
  std::vector<BlockVecs> vectors;
  vectors.reserve(right.size());
  for (const auto& [x, y, z] : right) vectors.push_back({BlockVec(x), BlockVec(y), BlockVec(z)});
  ASSERT_TRUE(matrix.solve(vectors));
  for (std::size_t node = 0; node < wanted.size(); ++node) {
    for (std::size_t layer = 0; layer < layers; ++layer)
      EXPECT_TRUE(near(vectors[node][layer].to_fix(), wanted[node][layer]));
  }
}

INSTANTIATE_TEST_SUITE_P(Layers, SparseSolve, testing::Values(1, 2, 3));

TEST(SparseLu, SaysSoWhenAPivotIsZero) {
  SparseLu matrix(Graph(1), std::array<std::uint32_t, 2>{0, 1}, 1);
  matrix.allocate();
  matrix.clear(1);
  matrix.block(0, 0).add(0, 0, i64{1} << 58);
  Substep step;
  EXPECT_FALSE(matrix.factorise(step));
}

}  // namespace
}  // namespace hooke::tests
