#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace hooke::detail {

/// The places of the keys, by key and then by place, in linear time. Each key must be less than
/// their number.
inline std::vector<std::uint32_t> stable_order(std::span<const std::uint32_t> keys) {
  std::vector<std::uint32_t> starts(keys.size() + 1);
  for (const std::uint32_t key : keys) ++starts[key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> order(keys.size());
  for (std::uint32_t place = 0; place < keys.size(); ++place) order[starts[keys[place]]++] = place;
  return order;
}

}  // namespace hooke::detail
