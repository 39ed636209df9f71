#include "sparse/sparse_lu.hpp"

#include <algorithm>
#include <atomic>

#include "execution/threads.hpp"

namespace hooke::detail {
namespace {

// Some 50 µs of work.
constexpr std::size_t kProductsForAThread = 100000;

/// sum · 2^(shift − 60), for a shift from −4 to 31. Sets a bit of `overflow` unless that is within
/// ±2⁶¹.
[[gnu::always_inline]] inline i64 factor_entry(i128 sum, int shift, u64& overflow) {
  const auto down = static_cast<unsigned>(SparseLu::kStepBits - 1 - shift) % 64;
  const i128 twice = (sum + sign_of(sum)) >> down;
  const auto raised = static_cast<u128>(twice + (i128{1} << 62));
  overflow |= high(raised) | low(raised) >> 63;
  return (static_cast<i64>(twice) >> 1) + static_cast<i64>(low(raised) & 1);
}

/// entry −= sum · 2⁻⁶⁰. Returns something other than zero if that leaves ±2⁶².
[[gnu::always_inline]] inline u64 subtract_rounded(i64& entry, i128 sum) {
  const i64 amount = narrowed<SparseLu::kStepBits>(sum);
  entry = static_cast<i64>(static_cast<u64>(entry) - static_cast<u64>(amount));
  return (high(static_cast<u128>(sum)) + (u64{1} << 58)) >> 59 |
         (static_cast<u64>(entry) + (u64{1} << 62)) >> 63;
}

/// Rows of a factor, and for each the sum of the products of its entries, two by two.
struct FactorRows {
  const i64* entries;
  const u128* pair_sums;
};

u128 pair_sum(const i64* row, std::size_t width) {
  u128 sum = 0;
  for (std::size_t k = 0; k + 1 < width; k += 2)
    sum += static_cast<u128>(i128{row[k]} * row[k + 1]);
  return sum;
}

/// target[r][c] −= left[r] · right[c], with half the multiplications (Winograd 1968). In integers
/// that is exact: the sum may wrap round on its way, but ends in range.
template <std::size_t Width>
u64 subtract_products(i64* target, std::size_t stride, FactorRows left, FactorRows right,
                      std::size_t size) {
  u64 overflow = 0;
  for (std::size_t r = 0; r < size; ++r, target += stride) {
    const i64* a = left.entries + r * Width;
    for (std::size_t c = 0; c < size; ++c) {
      const i64* b = right.entries + c * Width;
      u128 sum = -(left.pair_sums[r] + right.pair_sums[c]);
#pragma GCC unroll 13
      for (std::size_t k = 0; k < Width - 1; k += 2)
        sum += static_cast<u128>(i128{a[k] + b[k + 1]} * (a[k + 1] + b[k]));
      if constexpr (Width % 2 == 1) sum += static_cast<u128>(i128{a[Width - 1]} * b[Width - 1]);
      overflow |= subtract_rounded(target[c], static_cast<i128>(sum));
    }
  }
  return overflow;
}

/// For widths of 3, 6 and so on.
constexpr std::array kSubtractProducts{
    subtract_products<3>,  subtract_products<6>,  subtract_products<9>,
    subtract_products<12>, subtract_products<15>, subtract_products<18>,
    subtract_products<21>, subtract_products<24>, subtract_products<27>};

}  // namespace

SparseLu::SparseLu(Graph graph, std::span<const std::uint32_t> first_nodes, std::size_t most_layers)
    : most_layers_(most_layers), places_(first_nodes.back()), scales_(first_nodes.back()) {
  const std::vector<Supernode> order = elimination_order(std::move(graph));
  std::uint32_t place = 0;
  for (const Supernode& supernode : order) {
    for (const std::uint32_t vertex : supernode.vertices) {
      for (std::uint32_t node = first_nodes[vertex]; node < first_nodes[vertex + 1]; ++node)
        places_[node] = place++;
    }
  }

  const auto widest = static_cast<std::uint32_t>(kWidestPanel / (3 * most_layers));
  std::uint64_t block_products = 0;
  for (const Supernode& supernode : order) {
    const std::size_t begin = rows_.size();
    const auto list = [&](const std::vector<std::uint32_t>& vertices) {
      for (const std::uint32_t vertex : vertices)
        rows_.insert(rows_.end(), places_.begin() + first_nodes[vertex],
                     places_.begin() + first_nodes[vertex + 1]);
      return static_cast<std::uint32_t>(rows_.size() - begin);
    };
    const std::uint32_t width = list(supernode.vertices);
    const std::uint32_t height = list(supernode.later);
    std::sort(rows_.begin() + static_cast<std::ptrdiff_t>(begin), rows_.end());
    for (std::uint32_t done = 0; done < width; done += widest) {
      const Panel panel{rows_[begin + done], std::min(widest, width - done), height - done,
                        begin + done, block_count_};
      panel_of_.insert(panel_of_.end(), panel.width, static_cast<std::uint32_t>(panels_.size()));
      panels_.push_back(panel);
      block_count_ += std::uint64_t{2} * panel.width * panel.height;
      block_products += std::uint64_t{panel.width} * panel.height * panel.height;
    }
  }
  // A solve multiplies each entry twice, and a factorisation has half a multiplication to a
  // product.
  solves_a_factorisation_ = 3 * block_products / (4 * block_count_ + 1);
}

std::uint64_t SparseLu::bytes() const {
  return block_count_ * 9 * most_layers_ * most_layers_ * sizeof(i64);
}

void SparseLu::allocate() {
  entries_.resize(static_cast<std::size_t>(bytes() / sizeof(i64)));
  pivots_.resize(3 * most_layers_ * places_.size());
  vector_.resize(pivots_.size());
  std::size_t tallest = 0;
  for (const Panel& panel : panels_) tallest = std::max<std::size_t>(tallest, panel.height);
  pair_sums_.resize(2 * tallest * 3 * most_layers_);
}

SparseLu::View SparseLu::view(const Panel& panel) {
  const std::size_t size = 3 * layers_;
  i64* lower = entries_.data() + panel.first_block * size * size;
  return {.nodes = std::span(rows_).subspan(panel.first_row, panel.height),
          .node_size = size,
          .own_nodes = panel.width,
          .first = panel.first * size,
          .width = panel.width * size,
          .height = panel.height * size,
          .lower = lower,
          .upper = lower + size * panel.width * size * panel.height};
}

void SparseLu::clear(std::size_t layers) {
  layers_ = layers;
  std::fill_n(entries_.begin(), block_count_ * 9 * layers * layers, 0);
}

SparseLu::Block SparseLu::block(std::size_t row_node, std::size_t column_node) {
  const std::uint32_t row = places_[row_node];
  const std::uint32_t column = places_[column_node];
  const bool is_lower = panel_of_[row] >= panel_of_[column];
  const View panel = view(panels_[panel_of_[is_lower ? column : row]]);
  const auto down = static_cast<std::size_t>(
      std::lower_bound(panel.nodes.begin(), panel.nodes.end(), is_lower ? row : column) -
      panel.nodes.begin());
  const std::size_t across = (is_lower ? column : row) - panel.nodes.front();
  Block found;
  found.first_ =
      (is_lower ? panel.lower : panel.upper) + (down * panel.width + across) * panel.node_size;
  found.row_stride_ = is_lower ? panel.width : 1;
  found.column_stride_ = is_lower ? 1 : panel.width;
  return found;
}

// Crout's order: each entry of a factor is one exact sum, rounded once.
bool SparseLu::eliminate_row(const View& panel, std::size_t row) {
  i64* l = panel.lower + row * panel.width;
  i64* u = panel.upper + row * panel.width;
  // What lies before a row's first entry stays zero.
  const auto beside_at = [&](std::size_t c) {
    return row < panel.width ? panel.lower[c * panel.width + row] : u[c];
  };
  const std::size_t end = std::min(row, panel.width);
  std::size_t first = 0;
  while (first < end && (l[first] | beside_at(first)) == 0) ++first;
  u64 overflow = 0;
  for (std::size_t c = first; c < end; ++c) {
    const i64* pivot_l = panel.lower + c * panel.width;
    const i64* pivot_u = panel.upper + c * panel.width;
    i128 below = i128{l[c]} << kStepBits;
    i128 beside = i128{beside_at(c)} << kStepBits;
    for (std::size_t k = first; k < c; ++k) {
      below -= i128{l[k]} * pivot_u[k];
      beside -= i128{u[k]} * pivot_l[k];
    }
    const Pivot& pivot = pivots_[panel.first + c];
    l[c] = narrowed<kStepBits>(i128{factor_entry(below, pivot.shift, overflow)} * pivot.inverse);
    u[c] = factor_entry(beside, pivot.shift, overflow);
  }
  if (overflow != 0) return false;
  if (row >= panel.width) {
    pair_sums_[row] = pair_sum(l, panel.width);
    pair_sums_[panel.height + row] = pair_sum(u, panel.width);
    return true;
  }

  i128 diagonal = i128{l[row]} << kStepBits;
  for (std::size_t k = first; k < row; ++k) diagonal -= i128{l[k]} * u[k];
  const Scaled pivot = Scaled::of(diagonal, -2 * kStepBits);
  if (size_exponent(pivot) < -kStepBits) return false;
  const int shift = (2 - size_exponent(pivot)) >> 1;  // for 1 ≤ |p| · 4^shift < 4
  pivots_[panel.first + row] = {shift,
                                (kOne / pivot.times_two_to(2 * shift)).in_units_of(-kStepBits)};
  return true;
}

// What an eliminated panel takes from one later node's column and row.
bool SparseLu::update_from(const View& panel, std::size_t column_node) {
  const std::size_t size = panel.node_size;
  const View target = view(panels_[panel_of_[panel.nodes[column_node]]]);
  const std::size_t across = panel.nodes[column_node] - target.nodes.front();
  const auto l = [&](std::size_t node) {
    return FactorRows{panel.lower + node * size * panel.width, &pair_sums_[node * size]};
  };
  const auto u = [&](std::size_t node) {
    return FactorRows{panel.upper + node * size * panel.width,
                      &pair_sums_[panel.height + node * size]};
  };
  u64 overflow = 0;
  const auto subtract = [&](i64* block, FactorRows left, FactorRows right) {
    overflow |= kSubtractProducts[panel.width / 3 - 1](block, target.width, left, right, size);
  };
  std::size_t down = across;
  for (std::size_t node = column_node; node < panel.nodes.size(); ++node) {
    while (target.nodes[down] != panel.nodes[node]) ++down;
    const std::size_t place = (down * target.width + across) * size;
    subtract(target.lower + place, l(node), u(column_node));
    if (down >= target.own_nodes) {
      subtract(target.upper + place, u(node), l(column_node));
    } else if (down > across) {
      subtract(target.lower + (across * target.width + down) * size, l(column_node), u(node));
    }
  }
  return overflow == 0;
}

bool SparseLu::factorise(Substep& step) {
  for (const Panel& stored : panels_) {
    const View panel = view(stored);
    for (std::size_t row = 0; row < panel.width; ++row) {
      if (!eliminate_row(panel, row)) return false;
    }
    std::atomic<bool> in_range = true;
    const auto in_parallel = [&](std::size_t count, std::size_t products, const auto& work) {
      share(count, std::max<std::size_t>(8, kProductsForAThread / (products + 1)), step,
            [&](std::size_t begin, std::size_t end, Substep&) {
              for (std::size_t i = begin; i < end; ++i) {
                if (!work(i)) in_range = false;
              }
            });
      return in_range.load();
    };
    const std::size_t below = panel.height - panel.width;
    const auto eliminate = [&](std::size_t i) { return eliminate_row(panel, panel.width + i); };
    // Long columns and short ones by turns, so that equal ranges are equal work.
    const auto update = [&](std::size_t i) {
      return update_from(panel, i % 2 == 0 ? stored.width + i / 2 : stored.height - 1 - i / 2);
    };
    if (!in_parallel(below, panel.width * panel.width, eliminate) ||
        !in_parallel(stored.height - stored.width, below * panel.node_size * panel.width, update))
      return false;
  }
  return true;
}

}  // namespace hooke::detail
