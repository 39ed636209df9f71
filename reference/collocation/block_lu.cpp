#include "collocation/block_lu.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace reference {
namespace {

Eigen::Map<Eigen::VectorXd> numbers_at(double* first, std::size_t count) {
  return {first, static_cast<Eigen::Index>(count)};
}

Eigen::Map<const Eigen::VectorXd> numbers_at(const double* first, std::size_t count) {
  return {first, static_cast<Eigen::Index>(count)};
}

double product_of(const double* a, const double* b, std::size_t count) {
  return numbers_at(a, count).dot(numbers_at(b, count));
}

}  // namespace

BlockLu::BlockLu(const std::vector<std::size_t>& sizes, const std::vector<Edge>& edges,
                 std::size_t first_constraint) {
  for (const std::size_t size : sizes) {
    nodes_.push_back({.size = size, .offset = pivots_.size()});
    pivots_.resize(pivots_.size() + size);
  }
  choose_order(edges, first_constraint);
  std::size_t stored = 0;
  for (const std::size_t index : order_) {
    Node& node = nodes_[index];
    node.rows = stored;
    node.columns = stored + node.size * (node.size + node.reach);
    stored = node.columns + node.reach * node.size;
    scratch_.resize(std::max({scratch_.size(), node.size, node.reach}));
  }
  values_.resize(stored);
}

// Least degree first, among the nodes that wait for no other.
void BlockLu::choose_order(const std::vector<Edge>& edges, std::size_t first_constraint) {
  std::vector<std::set<std::size_t>> touches(nodes_.size());
  std::vector<std::set<std::size_t>> awaits(nodes_.size());
  for (const auto& [a, b] : edges) {
    touches[a].insert(b);
    touches[b].insert(a);
    if (std::max(a, b) >= first_constraint) awaits[std::max(a, b)].insert(std::min(a, b));
  }
  std::set<std::pair<std::size_t, std::size_t>> ready;
  const auto offer = [&](std::size_t i) {
    if (awaits[i].empty()) ready.emplace(touches[i].size(), i);
  };
  for (std::size_t i = 0; i < nodes_.size(); ++i) offer(i);

  while (!ready.empty()) {
    const std::size_t next = ready.extract(ready.begin()).value().second;
    Node& node = nodes_[next];
    node.rank = order_.size();
    order_.push_back(next);
    for (const std::size_t other : touches[next]) {
      node.later.push_back({other, node.reach});
      node.reach += nodes_[other].size;
      ready.erase({touches[other].size(), other});
      touches[other].insert(touches[next].begin(), touches[next].end());
      touches[other].erase(other);
      touches[other].erase(next);
      awaits[other].erase(next);
      offer(other);
    }
    touches[next].clear();
  }
}

void BlockLu::clear() { std::ranges::fill(values_, 0.0); }

BlockLu::Block BlockLu::block(std::size_t row, std::size_t column) {
  const auto place_in = [](const Node& node, std::size_t other) {
    return std::ranges::lower_bound(node.later, other, {}, &Neighbour::node)->place;
  };
  const Node& owner = nodes_[nodes_[row].rank <= nodes_[column].rank ? row : column];
  if (&owner != &nodes_[row])
    return {values_.data() + owner.columns + place_in(owner, row) * owner.size, owner.size};
  const std::size_t place = row == column ? 0 : owner.size + place_in(owner, column);
  return {values_.data() + owner.rows + place, owner.size + owner.reach};
}

void BlockLu::add_multiple(double* to, double factor, const double* from, std::size_t count) {
  if (factor == 0) return;
  numbers_at(to, count) += factor * numbers_at(from, count);
  work_ += static_cast<std::int64_t>(count);
}

// Leaves D's factors in its place, and D⁻¹ U in U's. The rows are in many units, so a pivot is
// judged against the largest entry of its own row.
bool BlockLu::divide_rows(const Node& node) {
  const std::size_t n = node.size;
  const Block rows{values_.data() + node.rows, n + node.reach};
  for (std::size_t i = 0; i < n; ++i)
    scratch_[i] = 1 / numbers_at(rows.row(i), n).cwiseAbs().maxCoeff();

  for (std::size_t k = 0; k < n; ++k) {
    const auto merit = [&](std::size_t i) { return std::abs(rows.row(i)[k]) * scratch_[i]; };
    std::size_t best = k;
    for (std::size_t i = k + 1; i < n; ++i) best = merit(i) > merit(best) ? i : best;
    pivots_[node.offset + k] = best;
    if (best != k) std::swap_ranges(rows.row(k), rows.row(k + 1), rows.row(best));
    std::swap(scratch_[k], scratch_[best]);

    double* pivot = rows.row(k) + k;
    if (!std::isnormal(*pivot)) return false;
    *pivot = 1 / *pivot;
    const std::size_t rest = rows.stride - k - 1;
    numbers_at(pivot + 1, rest) *= *pivot;
    for (std::size_t i = k + 1; i < n; ++i)
      add_multiple(rows.row(i) + k + 1, -rows.row(i)[k], pivot + 1, rest);
  }
  for (std::size_t k = n; k-- > 0;) {
    for (std::size_t j = k + 1; j < n; ++j)
      add_multiple(rows.row(k) + n, -rows.row(k)[j], rows.row(j) + n, node.reach);
  }
  return true;
}

// Takes L D⁻¹ U from the blocks of the later neighbours.
void BlockLu::update_later(const Node& node) {
  const Block upper{values_.data() + node.rows + node.size, node.size + node.reach};
  const Block lower{values_.data() + node.columns, node.size};
  for (const Neighbour& down : node.later) {
    for (const Neighbour& along : node.later) {
      const Block target = block(down.node, along.node);
      for (std::size_t i = 0; i < nodes_[down.node].size; ++i) {
        const double* factors = lower.row(down.place + i);
        for (std::size_t k = 0; k < node.size; ++k) {
          add_multiple(target.row(i), -factors[k], upper.row(k) + along.place,
                       nodes_[along.node].size);
        }
      }
    }
  }
}

bool BlockLu::factorise() {
  work_ += static_cast<std::int64_t>(4 * values_.size());
  return std::ranges::all_of(order_, [this](std::size_t index) {
    if (!divide_rows(nodes_[index])) return false;
    update_later(nodes_[index]);
    return true;
  });
}

void BlockLu::solve(std::vector<double>& b) {
  work_ += static_cast<std::int64_t>(2 * values_.size());
  for (const std::size_t index : order_) {
    const Node& node = nodes_[index];
    const std::size_t n = node.size;
    const Block rows{values_.data() + node.rows, n + node.reach};
    double* x = b.data() + node.offset;
    for (std::size_t k = 0; k < n; ++k) std::swap(x[k], x[pivots_[node.offset + k]]);
    for (std::size_t k = 0; k < n; ++k)
      x[k] = (x[k] - product_of(rows.row(k), x, k)) * rows.row(k)[k];
    for (std::size_t k = n; k-- > 0;) x[k] -= product_of(rows.row(k) + k + 1, x + k + 1, n - k - 1);
    const double* lower = values_.data() + node.columns;
    for (const Neighbour& down : node.later) {
      const Node& other = nodes_[down.node];
      for (std::size_t i = 0; i < other.size; ++i, lower += n)
        b[other.offset + i] -= product_of(lower, x, n);
    }
  }
  for (auto index = order_.rbegin(); index != order_.rend(); ++index) {
    const Node& node = nodes_[*index];
    const Block upper{values_.data() + node.rows + node.size, node.size + node.reach};
    for (const Neighbour& along : node.later) {
      const Node& other = nodes_[along.node];
      std::copy_n(b.data() + other.offset, other.size, scratch_.data() + along.place);
    }
    for (std::size_t k = 0; k < node.size; ++k)
      b[node.offset + k] -= product_of(upper.row(k), scratch_.data(), node.reach);
  }
}

}  // namespace reference
