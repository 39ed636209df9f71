#pragma once

// The laws' derivatives, in double. They only steer Newton's method, whose residuals are exact.

#include <array>
#include <memory>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"

namespace reference {

/// Three numbers along the world's axes, then three about a body's own.
using Six = std::array<double, 6>;

/// How the force and torque on one dynamic body change with the pose and the velocity of one.
struct ForceTangent {
  std::size_t on = 0;
  std::size_t by = 0;
  std::array<Six, 6> pose{};
  std::array<Six, 6> velocity{};
};

/// The arrays are for a row's bodies a and b.
struct RowTangent {
  bool holds = false;
  std::array<Six, 2> jacobian{};
  std::array<Six, 2> pose{};  ///< its residual's derivative
  double rate = 0;            ///< the same, by its rate
  double force = 0;           ///< the same, by its own force: 0 if it is hard
};

struct Tangent {
  std::vector<ForceTangent> forces;  ///< those of one pair of bodies add up
  std::vector<RowTangent> rows;
};

/// An island at one instant.
struct Instant {
  std::vector<BodyState<double>> bodies;
  std::vector<Vector<double>> torques;  ///< all that acts on each body, in the world
  std::vector<double> row_forces;
  std::vector<bool> holds;
  std::vector<bool> broken;
  std::vector<double> load_scales;  ///< of the loads on bodies, and then of those on deformables
  std::vector<std::vector<ParticleState<double>>> particles;
  bool rows_alone = false;  ///< as in closing, where nothing else acts
};

/// Differentiates an island's laws, by evaluating them in dual numbers.
class Differentiator {
 public:
  explicit Differentiator(const Model<double>& model);
  ~Differentiator();

  void differentiate(const Instant& instant, Tangent& tangent);

 private:
  class Shadow;
  std::unique_ptr<Shadow> shadow_;
};

}  // namespace reference
