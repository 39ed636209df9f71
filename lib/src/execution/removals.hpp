#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace hooke::detail {

/// Which indices of one kind have been removed. It takes no memory until one is.
class Removals {
 public:
  [[nodiscard]] bool contains(std::size_t index) const {
    return index < flags_.size() && flags_[index];
  }
  /// After this, no index below `count` allocates.
  void reserve(std::size_t count) {
    if (flags_.size() < count) flags_.resize(count);
  }
  void insert(std::size_t index) {
    reserve(index + 1);
    flags_[index] = true;
  }
  void erase(std::size_t index) {
    if (index < flags_.size()) flags_[index] = false;
  }

 private:
  std::vector<bool> flags_;
};

[[noreturn, gnu::cold]] inline void refuse_index(const char* kind, std::size_t index,
                                                 bool is_removed) {
  throw std::out_of_range(std::string(kind) + " " + std::to_string(index) +
                          (is_removed ? " has been removed" : " does not exist"));
}

}  // namespace hooke::detail
