#include "formats/robot/inertia.hpp"

#include <fmt/format.h>

#include <Eigen/Eigenvalues>

namespace validation::robot {

Inertia moved(const Pose& pose, const Inertia& inertia) {
  const Mat turn = pose.linear();
  return {inertia.mass, pose * inertia.centre, turn * inertia.tensor * turn.transpose()};
}

Vec principal_moments(const Mat& tensor) {
  return Eigen::SelfAdjointEigenSolver<Mat>(tensor).eigenvalues();
}

bool are_principal_axes(const Mat& tensor, const Mat& axes) {
  return Mat(axes.transpose() * tensor * axes).isDiagonal(1e-10);
}

Mat principal_axes(const Mat& tensor, const Mat& wanted) {
  if (are_principal_axes(tensor, wanted)) return wanted;
  const Mat axes = Eigen::SelfAdjointEigenSolver<Mat>(tensor).eigenvectors();
  return axes.determinant() > 0 ? axes : Mat(-axes);
}

std::string impossibility(const Inertia& inertia, double slack) {
  if (inertia.mass < 0) return fmt::format("its mass of {} kg is negative", inertia.mass);
  const Vec moments = principal_moments(inertia.tensor);
  const double allowed = slack * std::abs(moments[2]);
  if (moments[0] >= -allowed && moments[2] - moments[1] - moments[0] <= allowed) return "";
  return fmt::format("its principal moments are {:.6g}, {:.6g} and {:.6g} kg·m², but {}",
                     moments[0], moments[1], moments[2],
                     moments[0] < -allowed ? "none can be negative"
                                           : "none can be more than the sum of the other two");
}

std::vector<Inertia> split(const Inertia& whole, std::vector<Vec> points) {
  Vec sum = Vec::Zero();
  for (const Vec& point : points) sum += point - whole.centre;
  const auto count = static_cast<double>(points.size());
  std::vector<double> weights(points.size(), 1 / count);
  if (sum.norm() > 1e-10) {
    points.emplace_back(whole.centre - sum / count);
    weights.push_back(1);
  }
  const Mat round = principal_moments(whole.tensor)[0] * Mat::Identity();
  // The pieces are as heavy as they can be, since iterative solvers fail on a large ratio of
  // masses.
  for (double share = 0.25;; share /= 2) {
    std::vector<Inertia> pieces{whole};
    Inertia left = whole;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Inertia piece{share * weights[i] * whole.mass, points[i], share * weights[i] * round};
      const Vec arm = piece.centre - whole.centre;
      left.mass -= piece.mass;
      left.tensor -= piece.tensor;
      left.tensor -= piece.mass * (arm.squaredNorm() * Mat::Identity() - arm * arm.transpose());
      pieces.push_back(piece);
    }
    // With room to spare, so that rounding cannot make what is left impossible.
    const bool is_possible = impossibility(left, -1e-9).empty();
    if (is_possible) pieces[0] = left;
    if (is_possible || share < kNegligible) return pieces;
  }
}

}  // namespace validation::robot
