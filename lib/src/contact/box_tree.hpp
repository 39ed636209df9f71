#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "hooke/vec3.hpp"

namespace hooke::detail {

struct Box {
  Vec3 min;
  Vec3 max;

  void include(const Vec3& low, const Vec3& high) {
    const auto widen = [](Fix128& from, Fix128& to, Fix128 least, Fix128 most) {
      if (least.raw() < from.raw()) from = least;
      if (most.raw() > to.raw()) to = most;
    };
    widen(min.x, max.x, low.x, high.x);
    widen(min.y, max.y, low.y, high.y);
    widen(min.z, max.z, low.z, high.z);
  }
  void include(const Box& other) { include(other.min, other.max); }
  void include(const Vec3& point) { include(point, point); }

  [[nodiscard]] bool meets(const Box& other) const {
    return min.x.raw() <= other.max.x.raw() && other.min.x.raw() <= max.x.raw() &&
           min.y.raw() <= other.max.y.raw() && other.min.y.raw() <= max.y.raw() &&
           min.z.raw() <= other.max.z.raw() && other.min.z.raw() <= max.z.raw();
  }

  [[nodiscard]] bool holds(const Box& other) const {
    return min.x.raw() <= other.min.x.raw() && other.max.x.raw() <= max.x.raw() &&
           min.y.raw() <= other.min.y.raw() && other.max.y.raw() <= max.y.raw() &&
           min.z.raw() <= other.min.z.raw() && other.max.z.raw() <= max.z.raw();
  }

  [[nodiscard]] Vec3 centre() const {
    const auto mean = [](Fix128 a, Fix128 b) {
      return Fix128::from_raw((a.raw() >> 1) + (b.raw() >> 1));
    };
    return {mean(min.x, max.x), mean(min.y, max.y), mean(min.z, max.z)};
  }
};

/// A tree of bounding boxes over numbered items. Its shape is fixed; its boxes follow the items.
class BoxTree {
 public:
  BoxTree() = default;
  /// One item near each point.
  explicit BoxTree(std::span<const Vec3> points) { rebuild(points); }
  void rebuild(std::span<const Vec3> points);

  template <class BoxOf>
  void refit(const BoxOf& box_of) {
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      Node& node = nodes_[i];
      if (node.end == i + 1) {
        node.box = box_of(items_[node.first]);
        for (std::size_t k = 1; k < node.count; ++k)
          node.box.include(box_of(items_[node.first + k]));
      } else {
        node.box = nodes_[i + 1].box;
        node.box.include(nodes_[nodes_[i + 1].end].box);
      }
    }
  }

  /// Makes room for an item that has moved since refit().
  void widen(std::uint32_t item, const Box& box);

  /// Every item whose box meets `box`, and a few near it, in rising order. Lasts until the next
  /// call.
  std::span<const std::uint32_t> near(const Box& box);

  /// The same items, in no order that can be relied on.
  template <class Use>
  void for_each_near(const Box& box, const Use& use) const {
    for_each_in([&](const Box& node) { return node.meets(box); }, use);
  }

  /// Likewise, for the items in whatever boxes `enters` accepts.
  template <class Enters, class Use>
  void for_each_in(const Enters& enters, const Use& use) const {
    for (std::size_t i = 0; i < nodes_.size();) {
      const Node& node = nodes_[i];
      if (!enters(node.box)) {
        i = node.end;
      } else if (node.end == ++i) {
        for (std::size_t k = 0; k < node.count; ++k) use(items_[node.first + k]);
      }
    }
  }

 private:
  struct Node {
    Box box;
    std::size_t first = 0;  // in items_
    std::size_t count = 0;
    std::size_t end = 0;  // the node after this one's subtree; its children follow it directly
  };

  void build(std::span<const Vec3> points, std::size_t first, std::size_t count);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> items_;
  std::vector<std::uint32_t> places_;  // of each item, in items_
  std::vector<std::uint32_t> found_;
};

}  // namespace hooke::detail
