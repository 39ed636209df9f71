#pragma once

// Pairs that lie so deep in each other that they are parted whole. Each function says whether its
// pair is tangled, and if so adds its contacts.

#include "contact/geometry/soft_pairs.hpp"

namespace hooke::detail::geometry {

/// For a sphere, a capsule or a box.
bool untangle(const Inquiry& inquiry, const Solid& a, const Box& bounds_of_a, Soft& b,
              std::size_t number);
bool untangle(const Inquiry& inquiry, Soft& a, std::size_t number_of_a, Soft& b,
              std::size_t number_of_b);

}  // namespace hooke::detail::geometry
