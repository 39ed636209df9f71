#pragma once

// What the search for contacts is given, and what it finds. docs/reference/contact-method.md
// defines both.

#include <array>
#include <vector>

#include "arithmetic/block_vec.hpp"
#include "execution/thresholds.hpp"
#include "hooke/contact.hpp"

namespace hooke::detail {

/// A body or a particle, as the search sees it.
struct Course {
  Vec3 position;
  BlockVec velocity;
  Scaled reach;
  bool is_movable = false;
};

/// Where everything is. The bodies come first, by index, and then each deformable's particles.
struct Courses {
  std::vector<Course> points;
  std::vector<Orientation> orientations;       ///< of the bodies
  std::vector<std::uint32_t> first_particles;  ///< in `points`, for each deformable and one more
};

/// A point of a deformable's surface.
struct SoftPoint {
  std::uint32_t count = 0;
  std::array<std::uint32_t, 3> points{};  ///< in Courses::points
  std::array<Scaled, 3> weights;
};

struct Touch {
  BlockVec normal;
  std::array<BlockVec, 2> arms;  ///< of a and of b, if rigid; a collider's is not needed
  Scaled gap;
  ContactFeatures features;
  std::array<std::uint32_t, 2> soft_points{};  ///< of a and of b, if deformable
};

/// A pair with at least one contact.
struct TouchingPair {
  Part a;
  Part b;
  std::uint32_t first = 0;  ///< of its touches
  std::uint32_t count = 0;
};

/// Each list is in the order of the pairs, and a pair's touches are in that of their features.
struct Touches {
  std::vector<TouchingPair> pairs;
  std::vector<Touch> touches;
  std::vector<SoftPoint> soft_points;
};

}  // namespace hooke::detail
