#include "sparse/elimination.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <utility>

#include "sparse/dissection.hpp"

namespace hooke::detail {
namespace {

class Elimination {
 public:
  /// A vertex waits for those of a lower rank.
  Elimination(Graph graph, std::vector<std::uint32_t> ranks)
      : graph_(std::move(graph)), ranks_(std::move(ranks)), gone_(graph_.size()) {}

  std::vector<Supernode> run() && {
    peel_leaves();
    for (std::uint32_t vertex = 0; vertex < graph_.size(); ++vertex) {
      if (gone_[vertex]) continue;
      forget_gone(graph_[vertex]);
      waiting_.insert(turn_of(vertex));
    }
    while (!waiting_.empty()) eliminate(waiting_.extract(waiting_.begin()).value().back());
    return std::move(order_);
  }

 private:
  using Turn = std::array<std::uint32_t, 3>;

  [[nodiscard]] Turn turn_of(std::uint32_t vertex) const {
    return {ranks_[vertex], static_cast<std::uint32_t>(graph_[vertex].size()), vertex};
  }

  void forget_gone(std::vector<std::uint32_t>& vertices) const {
    std::erase_if(vertices, [&](std::uint32_t vertex) { return gone_[vertex]; });
  }

  // Degrees are only counted down here, so that a hub's list is not rewritten for each of its
  // leaves.
  void peel_leaves() {
    std::vector<std::size_t> degrees;
    std::vector<std::uint32_t> leaves;
    for (std::uint32_t vertex = 0; vertex < graph_.size(); ++vertex) {
      degrees.push_back(graph_[vertex].size());
      if (degrees.back() <= 1) leaves.push_back(vertex);
    }
    for (std::size_t next = 0; next < leaves.size(); ++next) {
      const std::uint32_t leaf = leaves[next];
      gone_[leaf] = true;
      forget_gone(graph_[leaf]);
      for (const std::uint32_t stem : graph_[leaf]) {
        if (--degrees[stem] == 1) leaves.push_back(stem);
      }
      order_.push_back({{leaf}, std::move(graph_[leaf])});
    }
  }

  // Its neighbours become a clique, and those that have no other neighbour go with it.
  void eliminate(std::uint32_t vertex) {
    Supernode node{{vertex}, std::move(graph_[vertex])};
    gone_[vertex] = true;
    for (const std::uint32_t other : node.later) {
      std::vector<std::uint32_t>& neighbours = graph_[other];
      waiting_.erase(turn_of(other));
      merged_.clear();
      std::set_union(neighbours.begin(), neighbours.end(), node.later.begin(), node.later.end(),
                     std::back_inserter(merged_));
      if (merged_.size() == node.later.size() + 1) {
        gone_[other] = true;
        node.vertices.push_back(other);
        neighbours = std::vector<std::uint32_t>();
      } else {
        std::erase(merged_, other);
        neighbours = merged_;
      }
    }
    forget_gone(node.later);
    for (const std::uint32_t other : node.later) {
      forget_gone(graph_[other]);
      waiting_.insert(turn_of(other));
    }
    order_.push_back(std::move(node));
  }

  Graph graph_;
  std::vector<std::uint32_t> ranks_;
  std::vector<bool> gone_;
  std::set<Turn> waiting_;
  std::vector<std::uint32_t> merged_;
  std::vector<Supernode> order_;
};

std::uint64_t products_of(const std::vector<Supernode>& order) {
  std::uint64_t sum = 0;
  for (const auto& [vertices, later] : order) {
    for (std::uint64_t rest = later.size(); rest < later.size() + vertices.size(); ++rest)
      sum += rest * rest;
  }
  return sum;
}

}  // namespace

std::vector<Supernode> elimination_order(Graph graph) {
  for (std::vector<std::uint32_t>& neighbours : graph) {
    std::sort(neighbours.begin(), neighbours.end());
    neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
  }
  std::vector<Supernode> plain = Elimination(graph, std::vector<std::uint32_t>(graph.size())).run();
  constexpr std::uint64_t kFewProductsAVertex = 100;
  if (products_of(plain) <= kFewProductsAVertex * graph.size()) return plain;
  std::vector<std::uint32_t> ranks = dissection_ranks(graph);
  std::vector<Supernode> dissected = Elimination(std::move(graph), std::move(ranks)).run();
  return products_of(dissected) < products_of(plain) ? std::move(dissected) : std::move(plain);
}

}  // namespace hooke::detail
