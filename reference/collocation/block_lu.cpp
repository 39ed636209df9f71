#include "collocation/block_lu.hpp"

#include <Eigen/OrderingMethods>
#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace reference {
namespace {

using NodeList = std::vector<std::size_t>;

template <class Number>
auto numbers_at(Number* first, std::size_t count) {
  using Column =
      std::conditional_t<std::is_const_v<Number>, const Eigen::VectorXd, Eigen::VectorXd>;
  return Eigen::Map<Column>(first, static_cast<Eigen::Index>(count));
}

double product_of(const double* a, const double* b, std::size_t count) {
  return numbers_at(a, count).dot(numbers_at(b, count));
}

/// By approximate minimum degree, with each constraint straight after the last node that it awaits.
NodeList elimination_order(std::size_t count, const std::vector<BlockLu::Edge>& edges,
                           std::size_t first_constraint) {
  const auto free_nodes = static_cast<int>(first_constraint);
  std::vector<Eigen::Triplet<double>> entries;
  entries.reserve(first_constraint + edges.size());
  for (int i = 0; i < free_nodes; ++i) entries.emplace_back(i, i, 1);
  for (const auto& [a, b] : edges) {
    if (std::max(a, b) < first_constraint) entries.emplace_back(a, b, 1);
  }
  NodeList ranks(count);
  if (free_nodes > 0) {
    Eigen::SparseMatrix<double> graph(free_nodes, free_nodes);
    graph.setFromTriplets(entries.begin(), entries.end());
    Eigen::PermutationMatrix<Eigen::Dynamic> sorted;
    Eigen::AMDOrdering<int>()(graph, sorted);
    for (int i = 0; i < free_nodes; ++i) ranks[sorted.indices()[i]] = i;
  }
  for (const auto& [a, b] : edges) {
    if (const std::size_t last = std::max(a, b); last >= first_constraint)
      ranks[last] = std::max(ranks[last], ranks[std::min(a, b)]);
  }
  NodeList order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t node) { return ranks[node]; });
  return order;
}

/// For each place in the order, the later places that its elimination touches.
std::vector<NodeList> fill_of(const NodeList& order, const std::vector<BlockLu::Edge>& edges) {
  NodeList ranks(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) ranks[order[i]] = i;
  std::vector<NodeList> later(order.size());
  for (const auto& [a, b] : edges)
    later[std::min(ranks[a], ranks[b])].push_back(std::max(ranks[a], ranks[b]));
  for (NodeList& own : later) {
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
    if (!own.empty()) later[own[0]].insert(later[own[0]].end(), own.begin() + 1, own.end());
  }
  return later;
}

}  // namespace

BlockLu::BlockLu(const std::vector<std::size_t>& sizes, const std::vector<Edge>& edges,
                 std::size_t first_constraint)
    : nodes_(sizes.size()) {
  // A mesh's nodes share their neighbours, and go faster together, while their rows fit a cache.
  constexpr std::size_t kManyNeighbours = 8;
  constexpr std::size_t kWidest = 48;
  const NodeList order = elimination_order(sizes.size(), edges, first_constraint);
  std::vector<NodeList> later = fill_of(order, edges);
  NodeList lasts;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool joins = i > 0 && later[i - 1].size() >= kManyNeighbours && later[i - 1][0] == i &&
                       later[i - 1].size() == later[i].size() + 1 && fronts_.back().size < kWidest;
    if (!joins) fronts_.push_back({.offset = pivots_.size()});
    lasts.resize(fronts_.size());
    lasts.back() = i;
    nodes_[order[i]] = {sizes[order[i]], pivots_.size(), fronts_.size() - 1};
    fronts_.back().size += sizes[order[i]];
    pivots_.resize(pivots_.size() + sizes[order[i]]);
  }
  for (std::size_t i = 0; i < fronts_.size(); ++i) {
    for (std::size_t& place : later[lasts[i]]) place = order[place];
    add_runs(fronts_[i], later[lasts[i]]);
  }
}

void BlockLu::add_runs(Front& front, const std::vector<std::size_t>& later) {
  for (const std::size_t index : later) {
    const Node& node = nodes_[index];
    const bool follows = !front.later.empty() && front.later.back().front == node.front &&
                         front.later.back().offset + front.later.back().size == node.offset;
    if (!follows) front.later.push_back({node.offset, 0, node.front, front.reach});
    front.later.back().size += node.size;
    front.reach += node.size;
  }
  const std::size_t width = front.size + front.reach;
  front.rows = entries_;
  front.columns = entries_ + front.size * width;
  entries_ = front.columns + front.reach * front.size;
  factor_work_ +=
      static_cast<double>(front.size * (front.size * width + front.reach * front.reach));
  scratch_.resize(std::max(scratch_.size(), width));
  picked_.resize(std::max(picked_.size(), front.size + 1));
}

void BlockLu::clear() { values_.assign(entries_, 0.0); }

BlockLu::Block BlockLu::block(std::size_t row, std::size_t column) {
  return block_at(std::min(nodes_[row].front, nodes_[column].front), nodes_[row].offset,
                  nodes_[column].offset);
}

BlockLu::Block BlockLu::block_at(std::size_t owner, std::size_t row, std::size_t column) {
  const Front& front = fronts_[owner];
  const auto place_of = [&](std::size_t unknown) {
    if (unknown < front.offset + front.size) return unknown - front.offset;
    const Run& run = *--std::ranges::upper_bound(front.later, unknown, {}, &Run::offset);
    return front.size + run.place + (unknown - run.offset);
  };
  const std::size_t down = place_of(row);
  const std::size_t width = front.size + front.reach;
  if (down < front.size)
    return {values_.data() + front.rows + down * width + place_of(column), width};
  return {values_.data() + front.columns + (down - front.size) * front.size + place_of(column),
          front.size};
}

// to −= Σ factors[k] · rows[k], four rows at a time.
void BlockLu::subtract_rows(double* to, std::size_t width, const double* factors, std::size_t count,
                            const Block& rows) {
  std::size_t used = 0;
  for (std::size_t k = 0; k < count; ++k) {
    picked_[used] = k;
    used += factors[k] != 0;
  }
  work_ += static_cast<std::int64_t>(used * width + count);
  auto sum = numbers_at(to, width);
  const auto term = [&](std::size_t i) {
    return factors[picked_[i]] *
           numbers_at(static_cast<const double*>(rows.row(picked_[i])), width);
  };
  std::size_t i = 0;
  for (; i + 4 <= used; i += 4) sum -= (term(i) + term(i + 1)) + (term(i + 2) + term(i + 3));
  if (i + 2 <= used) sum -= term(i) + term(i + 1);
  if (used % 2 == 1) sum -= term(used - 1);
}

// Leaves D's factors in its place, with the pivots inverted. The rows are in many units, so a pivot
// is judged against the largest entry of its own row.
bool BlockLu::factorise_own(const Front& front) {
  const std::size_t n = front.size;
  const Block rows{values_.data() + front.rows, n + front.reach};
  for (std::size_t i = 0; i < n; ++i)
    scratch_[i] = 1 / numbers_at(rows.row(i), n).cwiseAbs().maxCoeff();

  for (std::size_t k = 0; k < n; ++k) {
    const auto merit = [&](std::size_t i) { return std::abs(rows.row(i)[k]) * scratch_[i]; };
    std::size_t best = k;
    double least = 8 * merit(k);  // to be worth a swap
    for (std::size_t i = k + 1; i < n; ++i) {
      if (merit(i) > least) least = merit(best = i);
    }
    pivots_[front.offset + k] = best;
    if (best != k) std::swap_ranges(rows.row(k), rows.row(k + 1), rows.row(best));
    std::swap(scratch_[k], scratch_[best]);

    double* pivot = rows.row(k) + k;
    if (!std::isnormal(*pivot)) return false;
    *pivot = 1 / *pivot;
    auto rest = numbers_at(pivot + 1, n - k - 1);
    rest *= *pivot;
    for (std::size_t i = k + 1; i < n; ++i) {
      if (const double factor = rows.row(i)[k]; factor != 0)
        numbers_at(rows.row(i) + k + 1, n - k - 1) -= factor * rest;
    }
  }
  return true;
}

// U becomes D⁻¹ U.
void BlockLu::divide_rows(const Front& front) {
  const std::size_t n = front.size;
  const Block own{values_.data() + front.rows, n + front.reach};
  const Block upper{own.data + n, own.stride};
  for (std::size_t k = 0; k < n; ++k) {
    subtract_rows(upper.row(k), front.reach, own.row(k), k, upper);
    numbers_at(upper.row(k), front.reach) *= own.row(k)[k];
  }
  for (std::size_t k = n; k-- > 1;)
    subtract_rows(upper.row(k - 1), front.reach, own.row(k - 1) + k, n - k,
                  {upper.row(k), upper.stride});
}

// Takes L D⁻¹ U from the blocks of the later unknowns.
void BlockLu::update_later(const Front& front) {
  const Block upper{values_.data() + front.rows + front.size, front.size + front.reach};
  const Block lower{values_.data() + front.columns, front.size};
  std::vector<Block> targets(front.later.size());
  for (const Run& down : front.later) {
    for (std::size_t j = 0; j < targets.size(); ++j)
      targets[j] =
          block_at(std::min(down.front, front.later[j].front), down.offset, front.later[j].offset);
    for (std::size_t i = 0; i < down.size; ++i) {
      numbers_at(scratch_.data(), front.reach).setZero();
      subtract_rows(scratch_.data(), front.reach, lower.row(down.place + i), front.size, upper);
      for (std::size_t j = 0; j < targets.size(); ++j) {
        const Run& along = front.later[j];
        numbers_at(targets[j].row(i), along.size) +=
            numbers_at(scratch_.data() + along.place, along.size);
      }
    }
  }
}

bool BlockLu::factorise() {
  work_ += static_cast<std::int64_t>(8 * entries_);
  return std::ranges::all_of(fronts_, [this](const Front& front) {
    if (!factorise_own(front)) return false;
    if (front.reach > 0) divide_rows(front);
    update_later(front);
    return true;
  });
}

void BlockLu::solve(std::vector<double>& b) {
  work_ += static_cast<std::int64_t>(3 * entries_);
  for (const Front& front : fronts_) {
    const std::size_t n = front.size;
    const Block rows{values_.data() + front.rows, n + front.reach};
    double* x = b.data() + front.offset;
    for (std::size_t k = 0; k < n; ++k) std::swap(x[k], x[pivots_[front.offset + k]]);
    for (std::size_t k = 0; k < n; ++k)
      x[k] = (x[k] - product_of(rows.row(k), x, k)) * rows.row(k)[k];
    for (std::size_t k = n; k-- > 0;) x[k] -= product_of(rows.row(k) + k + 1, x + k + 1, n - k - 1);
    const double* lower = values_.data() + front.columns;
    for (const Run& down : front.later) {
      for (std::size_t i = 0; i < down.size; ++i, lower += n)
        b[down.offset + i] -= product_of(lower, x, n);
    }
  }
  for (std::size_t i = fronts_.size(); i-- > 0;) {
    const Front& front = fronts_[i];
    const Block upper{values_.data() + front.rows + front.size, front.size + front.reach};
    for (const Run& along : front.later)
      std::copy_n(b.data() + along.offset, along.size, scratch_.data() + along.place);
    for (std::size_t k = 0; k < front.size; ++k)
      b[front.offset + k] -= product_of(upper.row(k), scratch_.data(), front.reach);
  }
}

}  // namespace reference
