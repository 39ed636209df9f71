#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace hooke::detail {

/// Disjoint sets, each named by its least element.
class Partition {
 public:
  explicit Partition(std::size_t count = 0) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::size_t set_of(std::size_t element) {
    while (parents_[element] != element) element = parents_[element] = parents_[parents_[element]];
    return element;
  }

  void join(std::size_t a, std::size_t b) {
    const std::size_t first = set_of(a);
    const std::size_t second = set_of(b);
    parents_[std::max(first, second)] = std::min(first, second);
  }

 private:
  std::vector<std::size_t> parents_;
};

}  // namespace hooke::detail
