#pragma once

// Worlds for the tests of radau. Body 0 of each is static.

#include "hooke/hooke.hpp"

namespace hooke::tests {

World radau_world(const Vec3& gravity = {}, int substeps = 1, int stages = 3);

/// Joins b to a where they are now, and returns the joint's index.
std::size_t join(World& world, JointKind kind, std::size_t a, std::size_t b,
                 const JointPlace& place);

/// Three cranks and two couplers, singular each time that it lies flat, in the plane that `turn`
/// takes x and y to.
World double_four_bar(const Quat& turn = {});

/// Level links of 0.1 m and 1 kg along x, of which the last is `last_mass`.
World chain(int links, JointKind kind, Fix128 last_mass = 1);

/// Bennett's loop of four hinges, which moves only because its dimensions are special.
World bennett_linkage();

/// Stiff, damped springs between turning bodies with far anchors, and a tree of joints if asked.
World random_mechanism(std::uint64_t seed, bool with_joints);

/// Kinetic, gravitational and in plain springs.
double energy_of(const World& world);
/// The widest error of the rows that a joint's kind holds.
Fix128 widest_gap(const World& world);
/// Returns how often a substep was halved.
std::uint64_t run_frames(World& world, TimeStep dt, int frames);

}  // namespace hooke::tests
