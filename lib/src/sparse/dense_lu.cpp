#include "sparse/dense_lu.hpp"

#include <numeric>

namespace hooke::detail {

void DenseLu::resize(std::size_t size) {
  size_ = size;
  entries_.resize(size * size);
  order_.resize(size);
  inverse_pivots_.resize(size);
  column_.resize(size);
  solution_.resize(size);
}

// A column at a time, so that each entry is one exact sum of products, rounded once.
bool DenseLu::factorise() {
  constexpr i128 kLargest = i128{1} << 62;
  const auto size_of = [](i64 x) { return x < 0 ? -x : x; };
  std::iota(order_.begin(), order_.end(), 0);
  starts_.assign(size_, size_);
  for (std::size_t k = 0; k < size_; ++k) {
    std::size_t top = size_;
    std::size_t pivot = k;
    for (std::size_t place = 0; place < size_; ++place) {
      const i64* entries = &entries_[order_[place] * size_];
      u128 sum = 0;  // it may wrap on the way
      for (std::size_t j = std::max(top, starts_[order_[place]]); j < std::min(place, k); ++j)
        sum += static_cast<u128>(i128{entries[j]} * column_[j]);
      const i128 entry = entries[k] - shifted_down(static_cast<i128>(sum), kStepBits);
      if (entry >= kLargest || entry <= -kLargest) return false;
      column_[place] = static_cast<i64>(entry);
      if (entry != 0) top = std::min(top, place);
      if (place > k && size_of(column_[place]) > size_of(column_[pivot])) pivot = place;
    }
    if (column_[pivot] == 0) return false;
    std::swap(order_[k], order_[pivot]);
    std::swap(column_[k], column_[pivot]);
    const Scaled inverse = inverse_pivots_[k] = kOne / Scaled::of(column_[k], -kStepBits);
    for (std::size_t place = 0; place < size_; ++place) {
      i64& entry = entries_[order_[place] * size_ + k] = column_[place];
      if (place <= k || entry == 0) continue;
      entry = static_cast<i64>(shifted_down(i128{entry} * inverse.mantissa(), -inverse.exponent()));
      starts_[order_[place]] = std::min(starts_[order_[place]], k);
    }
  }
  return true;
}

void DenseLu::solve(std::vector<Scaled>& vector) {
  const auto less = [&](Scaled value, std::size_t place, std::size_t from, std::size_t to) {
    const std::span<const i64> entries = row(order_[place]);
    for (std::size_t j = from; j < to; ++j) {
      if (entries[j] == 0 || solution_[j].is_zero()) continue;
      value -= Scaled::of(i128{entries[j]} * solution_[j].mantissa(),
                          solution_[j].exponent() - kStepBits);
    }
    return value;
  };
  for (std::size_t place = 0; place < size_; ++place)
    solution_[place] = less(vector[order_[place]], place, starts_[order_[place]], place);
  for (std::size_t place = size_; place-- > 0;)
    solution_[place] = inverse_pivots_[place] * less(solution_[place], place, place + 1, size_);
  vector.swap(solution_);
}

}  // namespace hooke::detail
