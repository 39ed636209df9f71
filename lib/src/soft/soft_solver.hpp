#pragma once

#include <vector>

#include "contact/sphere_sweep.hpp"
#include "hooke/deformable_body.hpp"
#include "soft/element.hpp"

namespace hooke::detail {

/// The private half of a DeformableBody: its rest state, and what is worked out from its public
/// members. Every function takes the body that it belongs to.
class SoftSolver {
 public:
  SoftSolver() = default;
  SoftSolver(std::vector<Vec3> rest_positions, std::vector<Scaled> masses);

  static SoftSolver& of(DeformableBody& body) { return *body.solver_; }
  static const SoftSolver& of(const DeformableBody& body) { return *body.solver_; }

  // What a snapshot holds, besides the body's public members.
  static std::uint64_t& frames_of(DeformableBody& body) { return body.frames_; }
  static std::uint64_t frames_of(const DeformableBody& body) { return body.frames_; }
  [[nodiscard]] const std::vector<Vec3>& rest_positions() const { return rest_positions_; }
  [[nodiscard]] const std::vector<Scaled>& built_masses() const { return masses_; }

  /// The inverse masses that the body starts with.
  [[nodiscard]] const std::vector<Fix128>& rounded_inverse_masses() const {
    return rounded_inverse_masses_;
  }
  [[nodiscard]] Scaled mass(const DeformableBody& body, std::size_t particle) const;

  /// @throws std::invalid_argument
  void check(const DeformableBody& body) const;
  void check_particles(const DeformableBody& body) const;

  /// Does work, and allocates, only if h or the body has changed. @throws std::invalid_argument
  void prepare(const DeformableBody& body, Scaled h);

  void save(const DeformableBody& body);
  void restore(DeformableBody& body) const;

  [[nodiscard]] Particles particles(DeformableBody& body) const {
    return {body.positions, body.velocities, inverse_masses_};
  }
  SphereSweep& sweep() { return sweep_; }

  /// Predict, then the tetrahedra.
  void advance(DeformableBody& body, const Vec3& gravity, Substep& step) const;
  void damp(DeformableBody& body, Fix128 world_factor, Substep& step) const;

 private:
  // Masses are kept scaled: the inverse of 1e9 kg has only 34 bits in Q64.64. An entry of
  // inv_masses overrides its mass once it differs from what the body started with.
  std::vector<Vec3> rest_positions_;
  std::vector<Scaled> masses_;
  std::vector<Fix128> rounded_inverse_masses_;

  struct Inputs {
    Scaled h;
    Fix128 youngs_modulus;
    Fix128 poisson_ratio;
    ContactMode contact = ContactMode::surface;
    std::vector<Fix128> inv_masses;
    std::vector<Tetrahedron> tetrahedra;
    std::vector<Triangle> triangles;
  } prepared_for_;

  std::vector<Scaled> inverse_masses_;
  std::vector<std::uint32_t> free_;
  std::vector<std::uint32_t> pinned_;
  std::vector<Element> elements_;  // by colour
  std::vector<std::size_t> colour_ends_;
  SphereSweep sweep_;
  std::vector<Vec3> saved_positions_;
  std::vector<Vec3> saved_velocities_;
};

}  // namespace hooke::detail
