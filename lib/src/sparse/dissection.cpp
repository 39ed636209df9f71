#include "sparse/dissection.hpp"

#include <algorithm>
#include <numeric>

namespace hooke::detail {
namespace {

constexpr std::size_t kSmallestCut = 200;  // minimum degree does as well below this

class Dissection {
 public:
  explicit Dissection(const Graph& graph)
      : graph_(graph), ranks_(graph.size()), parts_(graph.size()), levels_(graph.size()) {}

  std::vector<std::uint32_t> run() && {
    std::vector<std::uint32_t> all(graph_.size());
    std::iota(all.begin(), all.end(), 0);
    cut_each(all);
    return std::move(ranks_);
  }

 private:
  using Vertices = std::vector<std::uint32_t>;

  /// Breadth first through the part that `reached` are in, which then gets a new name.
  Vertices spread(Vertices reached) {
    const std::uint32_t part = parts_[reached.front()];
    const std::uint32_t name = ++names_;
    for (const std::uint32_t vertex : reached) {
      parts_[vertex] = name;
      levels_[vertex] = 0;
    }
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const std::uint32_t other : graph_[reached[next]]) {
        if (parts_[other] != part) continue;
        parts_[other] = name;
        levels_[other] = levels_[reached[next]] + 1;
        reached.push_back(other);
      }
    }
    return reached;
  }

  /// Cuts each connected piece of one part, and returns the highest rank given.
  std::uint32_t cut_each(const Vertices& vertices) {
    const std::uint32_t newest = names_;
    std::uint32_t rank = 0;
    for (const std::uint32_t vertex : vertices) {
      if (ranks_[vertex] == 0 && parts_[vertex] <= newest)
        rank = std::max(rank, cut(spread({vertex})));
    }
    return rank;
  }

  /// Of the levels from the last spread(): the one that is smallest for the parts that it leaves.
  struct Cut {
    Vertices vertices;
    std::uint64_t balance = 0;  ///< the product of the two parts' sizes

    [[nodiscard]] bool is_better_than(const Cut& other) const {
      return other.balance == 0 ||
             vertices.size() * other.balance < other.vertices.size() * balance;
    }
  };

  [[nodiscard]] Cut best_level(const Vertices& piece) const {
    Cut best;
    Cut level;
    for (std::size_t done = 1; done < piece.size(); ++done) {
      const std::uint32_t vertex = piece[done - 1];
      const auto is_beyond = [&](std::uint32_t other) {
        return parts_[other] == parts_[vertex] && levels_[other] > levels_[vertex];
      };
      if (std::any_of(graph_[vertex].begin(), graph_[vertex].end(), is_beyond))
        level.vertices.push_back(vertex);
      if (levels_[piece[done]] == levels_[vertex]) continue;
      const std::size_t before = done - level.vertices.size();
      const std::size_t after = piece.size() - done;
      level.balance = std::uint64_t{before} * after;
      if (5 * std::min(before, after) > piece.size() && level.is_better_than(best)) best = level;
      level = {};
    }
    return best;
  }

  // From a far vertex, the levels are shells. From all of the far side, they are flatter.
  std::uint32_t cut(Vertices piece) {
    if (piece.size() < kSmallestCut) return 0;
    Cut best;
    for (int attempt = 0; attempt < 4; ++attempt) {
      Vertices start{piece.back()};
      for (auto v = piece.rbegin() + 1; attempt % 2 == 1 && levels_[*v] == levels_[piece.back()];
           ++v)
        start.push_back(*v);
      piece = spread(std::move(start));
      if (levels_[piece.back()] == 0) break;
      Cut level = best_level(piece);
      if (level.balance != 0 && level.is_better_than(best)) best = std::move(level);
    }
    if (best.balance == 0) return 0;
    for (const std::uint32_t vertex : best.vertices) {
      ranks_[vertex] = 1;
      parts_[vertex] = UINT32_MAX;
    }
    const std::uint32_t rank = cut_each(piece) + 1;
    for (const std::uint32_t vertex : best.vertices) ranks_[vertex] = rank;
    return rank;
  }

  const Graph& graph_;
  Vertices ranks_;
  Vertices parts_;
  Vertices levels_;
  std::uint32_t names_ = 0;
};

}  // namespace

std::vector<std::uint32_t> dissection_ranks(const Graph& graph) { return Dissection(graph).run(); }

}  // namespace hooke::detail
