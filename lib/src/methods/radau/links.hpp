#pragma once

// Springs and joints, as links of rows.

#include <stdexcept>
#include <string>

#include "hooke/spring_joint.hpp"
#include "joints/description.hpp"
#include "methods/radau/island.hpp"

namespace hooke::detail::radau {

// Each appends to the island. `link` has its index and its members, and the rest is filled in.

/// The axis comes first: one row, or three if the rest length is zero.
void add_spring(Island& island, Link link, const SpringJoint& spring);
/// One link for each run of rows that share their anchors. `h` turns impulse limits into forces.
void add_joint(Island& island, Link link, const JointDescription& joint, Scaled h);
void add_own_joint(Island& island, Link link, const RowJoint& joint, std::size_t row_count);
/// Member b is the particle, and `anchor` is in a's frame.
void add_pin(Island& island, Link link, const Vec3& anchor);

/// Runs `check`, and puts the row's name before the message of a std::invalid_argument from it.
void naming_row(std::size_t joint, std::size_t row, const auto& check) {
  try {
    check();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("joint " + std::to_string(joint) + ", row " + std::to_string(row) +
                                ": " + error.what());
  }
}

}  // namespace hooke::detail::radau
