#pragma once

#include <span>
#include <vector>

#include "execution/partition.hpp"

namespace hooke::detail::contact {

/// Numbered items, sorted into numbered lists. Each list keeps the items' order.
class Lists {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  /// `list_of(item)` may be kNone.
  void sort(std::size_t lists, std::size_t items, const auto& list_of) {
    starts_.assign(lists + 2, 0);
    for (std::uint32_t item = 0; item < items; ++item) {
      if (const std::uint32_t list = list_of(item); list != kNone) ++starts_[list + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    for (std::uint32_t item = 0; item < items; ++item) {
      if (const std::uint32_t list = list_of(item); list != kNone)
        items_[starts_[list + 1]++] = item;
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t list) const {
    return std::span(items_).subspan(starts_[list], starts_[list + 1] - starts_[list]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> items_;
};

/// The sets of bodies and deformables that are solved together and have a contact.
struct Groups {
  std::uint32_t count = 0;
  std::vector<std::uint32_t> of_owner;  ///< Lists::kNone for one that is in none
  Lists points;                         ///< all of its owners'
  Lists contacts;
};

}  // namespace hooke::detail::contact
