#pragma once

#include "contact/finder.hpp"
#include "contact/geometry/broad_phase.hpp"
#include "contact/geometry/soft_pairs.hpp"

namespace hooke::detail::geometry {

/// What a ContactFinder holds: the parts, and the pairs of them that are near each other.
class Search {
 public:
  Search(const Shapes& shapes, Fix128 slack);

  [[nodiscard]] Scaled size(const Part& part) const;
  [[nodiscard]] Scaled extent(std::size_t body) const;
  void find(const Inquiry& inquiry);

 private:
  /// The number of a part among those that have a shape.
  [[nodiscard]] std::optional<std::uint32_t> item_of(const Part& part) const;
  void place_collider(std::uint32_t item, const Collider& collider);
  void place_body(std::uint32_t item, const Courses& courses, Scaled h);
  void place_soft(std::uint32_t item, const Inquiry& inquiry);
  void hold(std::uint32_t item, const Box& bounds, Scaled size, Scaled reach);
  [[nodiscard]] bool admits(std::uint32_t a, std::uint32_t b) const;
  [[nodiscard]] bool is_fresh(std::uint32_t a, std::uint32_t b, const Inquiry& inquiry) const;
  void examine(std::uint32_t a, std::uint32_t b, const Inquiry& inquiry);
  Soft& soft_of(std::uint32_t item) { return softs_[item - solids_.size()]; }

  Fix128 slack_;
  std::vector<Part> parts_;
  std::vector<std::pair<Part, Part>> excluded_;
  std::vector<Solid> solids_;  // of the first parts
  std::vector<Soft> softs_;    // of the rest
  std::vector<Quat> turns_;    // of the colliders, as they were last given
  std::vector<Box> bounds_;
  BroadPhase broad_phase_;
  bool is_placed_ = false;
};

}  // namespace hooke::detail::geometry
