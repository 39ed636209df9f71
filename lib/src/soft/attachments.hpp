#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "execution/make_room.hpp"
#include "execution/removals.hpp"

namespace hooke::detail {

/// Things of one kind that each belong to a `deformable`, by their own index and by its.
template <class Item>
class Attachments {
 public:
  explicit Attachments(const char* kind) : kind_(kind) {}

  /// With the removed ones.
  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] bool has(std::size_t index) const { return index < size() && items_[index]; }

  /// Each throws std::out_of_range: the first unless it is there, the second unless it once was.
  void require(std::size_t index) const {
    if (!has(index)) refuse_index(kind_, index, index < size());
  }
  void require_slot(std::size_t index) const {
    if (index >= size()) refuse_index(kind_, index, false);
  }

  [[nodiscard]] const Item& operator[](std::size_t index) const { return *items_[index]; }
  [[nodiscard]] Item& operator[](std::size_t index) { return *items_[index]; }

  /// The indices of one deformable's, rising.
  [[nodiscard]] std::span<const std::size_t> of(std::size_t deformable) const {
    return deformable < lists_.size() ? lists_[deformable] : std::span<const std::size_t>();
  }

  /// Each at an index that is in use, removed, or the next.
  void put(std::size_t index, Item item) {
    if (lists_.size() <= item.deformable) lists_.resize(item.deformable + 1);
    std::vector<std::size_t>& list = lists_[item.deformable];
    make_room(1, list);
    remove(index);
    list.insert(std::lower_bound(list.begin(), list.end(), index), index);
    items_[index] = std::move(item);
  }
  void remove(std::size_t index) {
    if (index == size()) items_.emplace_back();
    if (has(index)) std::erase(lists_[items_[index]->deformable], index);
    items_[index].reset();
  }

 private:
  const char* kind_;
  std::vector<std::optional<Item>> items_;
  std::vector<std::vector<std::size_t>> lists_;
};

}  // namespace hooke::detail
