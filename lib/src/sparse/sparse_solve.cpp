// SparseLu's substitutions. A solution can be 2⁴⁰ times its right-hand side, and its smallest parts
// still count, so vectors are 111-bit integers.

#include <algorithm>

#include "sparse/sparse_lu.hpp"

namespace hooke::detail {
namespace {

constexpr int kVectorBits = 111;  // so that 2¹⁵ products with a factor fit a sum
constexpr int kRightHandBits = 62;

/// x · 2^shift, if a vector can hold that.
inline bool shift_within(i128& x, int shift) {
  if (magnitude(x) >> (kVectorBits - shift) != 0) return false;
  x = shift < 0 ? shifted_down(x, -shift) : x << shift;
  return true;
}

}  // namespace

/// Σ factor · entry, for the factors of one row of a panel, which are in steps of 2⁻⁶⁰.
class SparseLu::LongSum {
 public:
  void add(i64 factor, const Long& entry) {
    upper_ += i128{factor} * entry.upper;
    lower_ += i128{factor} * entry.lower;
  }
  [[nodiscard]] i128 total() const { return upper_ + shifted_down(lower_, kStepBits); }

 private:
  i128 upper_ = 0;
  i128 lower_ = 0;
};

SparseLu::Long SparseLu::Long::of(i128 x) {
  const i64 upper = narrowed<kStepBits>(x);
  return {upper, static_cast<i64>(x - (i128{upper} << kStepBits))};
}

bool SparseLu::substitute_forwards(const View& panel) {
  Long* own = vector_.data() + panel.first;
  const i64* l = panel.lower;
  const auto less_products = [&](const Long& entry, std::size_t count) {
    LongSum sum;
    for (std::size_t k = 0; k < count; ++k) sum.add(l[k], own[k]);
    l += panel.width;
    return entry.value() - sum.total();
  };
  for (std::size_t row = 0; row < panel.width; ++row) {
    i128 y = less_products(own[row], row);
    if (!shift_within(y, pivots_[panel.first + row].shift)) return false;
    own[row] = Long::of(y);
  }
  for (const std::uint32_t node : panel.nodes.subspan(panel.own_nodes)) {
    for (Long& entry : std::span(vector_).subspan(node * panel.node_size, panel.node_size)) {
      const i128 y = less_products(entry, panel.width);
      if (magnitude(y) >> kVectorBits != 0) return false;
      entry = Long::of(y);
    }
  }
  return true;
}

bool SparseLu::substitute_backwards(const View& panel) {
  Long* own = vector_.data() + panel.first;
  std::array<i128, kWidestPanel> rest;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (std::size_t c = 0; c < panel.width; ++c) rest[c] = own[c].value();
  for (std::size_t node = panel.own_nodes; node < panel.nodes.size(); ++node) {
    const Long* known = vector_.data() + panel.nodes[node] * panel.node_size;
    const i64* u = panel.upper + node * panel.node_size * panel.width;
    for (std::size_t c = 0; c < panel.width; ++c) {
      LongSum sum;
      for (std::size_t r = 0; r < panel.node_size; r += 3) {
        sum.add(u[r * panel.width + c], known[r]);
        sum.add(u[(r + 1) * panel.width + c], known[r + 1]);
        sum.add(u[(r + 2) * panel.width + c], known[r + 2]);
      }
      rest[c] -= sum.total();
    }
  }
  for (std::size_t c = panel.width; c-- > 0;) {
    LongSum sum;
    for (std::size_t r = c + 1; r < panel.width; ++r)
      sum.add(panel.upper[r * panel.width + c], own[r]);
    const Pivot& pivot = pivots_[panel.first + c];
    i128 x = rest[c] - sum.total();
    if (!shift_within(x, pivot.shift)) return false;
    LongSum quotient;
    quotient.add(pivot.inverse, Long::of(x));
    own[c] = Long::of(quotient.total());
  }
  return true;
}

bool SparseLu::solve(std::span<BlockVecs> vectors) {
  const auto for_each_vector = [&](const auto& visit) {
    for (std::size_t node = 0; node < places_.size(); ++node) {
      for (std::size_t layer = 0; layer < layers_; ++layer)
        visit(vectors[node][layer], scales_[node],
              vector_.data() + 3 * layers_ * places_[node] + index(0, layer));
    }
  };
  int unit = BlockVec().exponent();
  for_each_vector([&](const BlockVec& v, const std::array<int, 3>& scales, const Long*) {
    const int least = std::min({scales[0], scales[1], scales[2]});
    unit = std::max(unit, size_exponent(v) - least - kRightHandBits);
  });
  for_each_vector([&](const BlockVec& v, const std::array<int, 3>& scales, Long* entries) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      entries[axis * layers_] =
          Long::of(word_shifted_down(v.parts()[axis], unit + scales[axis] - v.exponent()));
  });

  for (const Panel& panel : panels_) {
    if (!substitute_forwards(view(panel))) return false;
  }
  for (std::size_t panel = panels_.size(); panel-- > 0;) {
    if (!substitute_backwards(view(panels_[panel]))) return false;
  }

  for_each_vector([&](BlockVec& v, const std::array<int, 3>& scales, const Long* entries) {
    const auto part = [&](std::size_t axis) {
      return Scaled::of(entries[axis * layers_].value(), unit - scales[axis]);
    };
    v = {part(0), part(1), part(2)};
  });
  return true;
}

}  // namespace hooke::detail
