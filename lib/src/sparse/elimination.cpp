#include "sparse/elimination.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

namespace hooke::detail {
namespace {

class Elimination {
 public:
  explicit Elimination(Graph graph) : graph_(std::move(graph)), gone_(graph_.size()) {
    for (std::vector<std::uint32_t>& neighbours : graph_) {
      std::sort(neighbours.begin(), neighbours.end());
      neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
    }
  }

  std::vector<Supernode> run() && {
    peel_leaves();
    for (std::uint32_t vertex = 0; vertex < graph_.size(); ++vertex) {
      if (gone_[vertex]) continue;
      forget_gone(graph_[vertex]);
      by_degree_.emplace(graph_[vertex].size(), vertex);
    }
    while (!by_degree_.empty()) eliminate(by_degree_.extract(by_degree_.begin()).value().second);
    return std::move(order_);
  }

 private:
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
      by_degree_.erase({neighbours.size(), other});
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
      by_degree_.emplace(graph_[other].size(), other);
    }
    order_.push_back(std::move(node));
  }

  Graph graph_;
  std::vector<bool> gone_;
  std::set<std::pair<std::size_t, std::uint32_t>> by_degree_;
  std::vector<std::uint32_t> merged_;
  std::vector<Supernode> order_;
};

}  // namespace

std::vector<Supernode> elimination_order(Graph graph) {
  return Elimination(std::move(graph)).run();
}

}  // namespace hooke::detail
