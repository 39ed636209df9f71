#include "contact/geometry/broad_phase.hpp"

namespace hooke::detail::geometry {

void BroadPhase::refit() {
  moves_ += moved_.size();
  if (2 * moves_ >= rooms_.size()) {
    centres_.resize(rooms_.size());
    std::transform(rooms_.begin(), rooms_.end(), centres_.begin(),
                   [](const Box& room) { return room.centre(); });
    tree_.rebuild(centres_);
    moves_ = 0;
  }
  tree_.refit([&](std::uint32_t item) -> const Box& { return rooms_[item]; });
}

void BroadPhase::replace_pairs() {
  std::erase_if(pairs_,
                [&](const Pair& pair) { return is_moved_[pair.first] || is_moved_[pair.second]; });
  std::sort(fresh_.begin(), fresh_.end());
  merged_.resize(pairs_.size() + fresh_.size());
  std::merge(pairs_.begin(), pairs_.end(), fresh_.begin(), fresh_.end(), merged_.begin());
  pairs_.assign(merged_.begin(), merged_.end());
  for (const std::uint32_t item : moved_) is_moved_[item] = 0;
  moved_.clear();
}

}  // namespace hooke::detail::geometry
