#include "contact/box_tree.hpp"

#include <numeric>

namespace hooke::detail {

void BoxTree::rebuild(std::span<const Vec3> points) {
  nodes_.clear();
  items_.resize(points.size());
  found_.resize(points.size());
  std::iota(items_.begin(), items_.end(), 0);
  if (!points.empty()) build(points, 0, points.size());
  places_.resize(points.size());
  for (std::uint32_t place = 0; place < items_.size(); ++place) places_[items_[place]] = place;
}

void BoxTree::widen(std::uint32_t item, const Box& box) {
  for (std::size_t i = 0;;) {
    nodes_[i].box.include(box);
    if (nodes_[i].end == i + 1) return;
    const Node& first_child = nodes_[++i];
    if (places_[item] >= first_child.first + first_child.count) i = first_child.end;
  }
}

// Halves the items across the longest side of their box.
void BoxTree::build(std::span<const Vec3> points, std::size_t first, std::size_t count) {
  constexpr std::size_t kLeafSize = 4;
  const std::size_t node = nodes_.size();
  nodes_.push_back({.first = first, .count = count});
  if (count > kLeafSize) {
    const std::span items = std::span(items_).subspan(first, count);
    Box box{points[items[0]], points[items[0]]};
    for (const std::uint32_t item : items) box.include({points[item], points[item]});
    const auto side = [&](std::size_t i) {
      return static_cast<u128>(box.max[i].raw()) - static_cast<u128>(box.min[i].raw());
    };
    std::size_t axis = side(1) > side(0) ? 1 : 0;
    if (side(2) > side(axis)) axis = 2;
    std::nth_element(
        items.begin(), items.begin() + std::ssize(items) / 2, items.end(),
        [&](std::uint32_t a, std::uint32_t b) { return points[a][axis] < points[b][axis]; });
    build(points, first, count / 2);
    build(points, first + count / 2, count - count / 2);
  }
  nodes_[node].end = nodes_.size();
}

std::span<const std::uint32_t> BoxTree::near(const Box& box) {
  auto out = found_.begin();
  for_each_near(box, [&](std::uint32_t item) { *out++ = item; });
  std::sort(found_.begin(), out);
  return {found_.data(), static_cast<std::size_t>(out - found_.begin())};
}

}  // namespace hooke::detail
