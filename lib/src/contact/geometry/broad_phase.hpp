#pragma once

#include <utility>

#include "contact/box_tree.hpp"

namespace hooke::detail::geometry {

/// Keeps the pairs of numbered items whose boxes may meet. Each item is held in a roomier box, and
/// its pairs are sought again only when it leaves that.
class BroadPhase {
 public:
  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  BroadPhase() = default;
  explicit BroadPhase(std::size_t count) : rooms_(count), is_moved_(count) {}

  [[nodiscard]] const Box& room(std::uint32_t item) const { return rooms_[item]; }
  /// Every item needs one before the first call of pairs().
  void give_room(std::uint32_t item, const Box& room) {
    rooms_[item] = room;
    if (!std::exchange(is_moved_[item], 1)) moved_.push_back(item);
  }

  /// Every pair whose rooms meet and that `admits` accepts, each in order and all of them sorted.
  /// Its answer for a pair may change only when one of them is given a room.
  template <class Admits>
  std::span<const Pair> pairs(const Admits& admits) {
    if (moved_.empty()) return pairs_;
    refit();
    fresh_.clear();
    for (const std::uint32_t item : moved_) {
      tree_.for_each_near(rooms_[item], [&](std::uint32_t other) {
        if ((is_moved_[other] && other <= item) || !rooms_[item].meets(rooms_[other])) return;
        const Pair pair(std::min(item, other), std::max(item, other));
        if (admits(pair.first, pair.second)) fresh_.push_back(pair);
      });
    }
    replace_pairs();
    return pairs_;
  }

 private:
  void refit();
  void replace_pairs();

  std::vector<Box> rooms_;
  std::vector<std::uint8_t> is_moved_;
  std::vector<std::uint32_t> moved_;
  std::size_t moves_ = 0;  // since the tree was built
  std::vector<Vec3> centres_;
  BoxTree tree_;
  std::vector<Pair> pairs_;
  std::vector<Pair> fresh_;
  std::vector<Pair> merged_;
};

}  // namespace hooke::detail::geometry
