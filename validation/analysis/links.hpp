#pragma once

// The geometry of springs, rows and joints in a frame.

#include "scene/scene.hpp"
#include "solvers/frame.hpp"

namespace validation {

/// From anchor a to anchor b of a spring, row or joint.
template <class Link>
PreciseVector separation(const Link& link, const Frame& frame) {
  const auto anchor = [&](std::size_t index, const Vector& local) {
    const BodyState& body = frame.bodies[index];
    return local == Vector{} ? body.position
                             : body.position + rotate(body.orientation, precise(local));
  };
  return anchor(link.body_b, link.anchor_b) - anchor(link.body_a, link.anchor_a);
}

/// ½ k (|d| − L)², and κ (1 − a·n) for each clamp.
Precise elastic_energy(const Spring& spring, const Frame& frame);

/// The coordinate of the scene's row `index`, less its target; zero for a motor.
Precise row_error(const Row& row, std::size_t index, const Frame& frame);

/// With its whole turns, if a limit or a drive holds it.
Precise joint_angle(std::size_t index, const Frame& frame);

/// The angle of the scene's joint `index` if it is a hinge, and else its offset.
Precise joint_coordinate(const Scene& scene, std::size_t index, const Frame& frame);

/// That coordinate, less the target that its drive has at the frame's time; zero with no target.
Precise drive_error(const Scene& scene, std::size_t index, const Frame& frame);

/// How a frame's poses break what a joint's kind holds.
struct JointErrors {
  PreciseVector slide;  ///< m
  PreciseVector turn;   ///< rad, if it is small
};
JointErrors errors_of(const Scene& scene, const Joint& joint, const Frame& frame);

/// What a drive stores at this error: the work against its force, limits included, if its stiffness
/// is a force's. The other models have no energy that does not depend on the mass or the substep.
Precise elastic_energy(const Drive& drive, const Precise& error);

/// The same angle in [−π, π].
Precise wrapped(const Precise& angle);

}  // namespace validation
