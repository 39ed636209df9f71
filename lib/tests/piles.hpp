#pragma once

// Worlds with contact between all shapes. Things touch from the first frame on. Neither has a curve
// or a damping factor, so its bits do not depend on how its substeps are cut into frames.

#include "busy_world.hpp"

namespace hooke::tests {

/// In so many frames, all that each is built for has happened.
inline constexpr int kPileFrames = 12;

/// Spheres, boxes and capsules that start in slight overlaps, and fall on each other and on every
/// collider but a function. It has a hinge, a spring, an ignored pair, a point, a static body and a
/// kinematic ram. Each layer is four bodies.
World rigid_pile(Method method = Method::xpbd, const Vec3& shift = {}, int layers = 2);

/// One deformable lands askew on another, which is on a floor and meets a sphere, a capsule and a
/// box. A third meets them by its particles alone.
World soft_pile(Method method = Method::xpbd, const Vec3& shift = {});

inline constexpr Part collider_part(std::size_t index) { return {Part::Kind::collider, index}; }
inline constexpr Part body_part(std::size_t index) { return {Part::Kind::body, index}; }
inline constexpr Part soft_part(std::size_t index) { return {Part::Kind::deformable, index}; }

}  // namespace hooke::tests
