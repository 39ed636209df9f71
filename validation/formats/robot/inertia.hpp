#pragma once

#include "formats/robot/robot.hpp"

namespace validation::robot {

/// A body with this share of the mass and inertia round it changes a second of their motion by
/// about as much. With much less, the exact solution runs out of its budget.
inline constexpr double kNegligible = 1e-6;

/// The same in the frame in which its own has this pose.
Inertia moved(const Pose& pose, const Inertia& inertia);

/// In ascending order.
Vec principal_moments(const Mat& tensor);
/// `wanted`, if those are principal axes of the tensor, and else ones that are.
Mat principal_axes(const Mat& tensor, const Mat& wanted);
bool are_principal_axes(const Mat& tensor, const Mat& axes);

/// Why no solid has this inertia, give or take the share `slack` of its largest moment. It is empty
/// if one has.
std::string impossibility(const Inertia& inertia, double slack);

/// Pieces that have the inertia of the whole when they are welded together: one at its centre, one
/// at each point, and last a counterweight, unless the points balance.
std::vector<Inertia> split(const Inertia& whole, std::vector<Vec> points);

}  // namespace validation::robot
