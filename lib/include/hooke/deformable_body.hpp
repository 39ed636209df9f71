#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "hooke/collider.hpp"
#include "hooke/detail/indirect.hpp"
#include "hooke/execution.hpp"
#include "hooke/rigid_body.hpp"
#include "hooke/time_step.hpp"

namespace hooke {

namespace detail {
class SoftSolver;
}

using Tetrahedron = std::array<std::uint32_t, 4>;  ///< particle indices, wound either way
using Triangle = std::array<std::uint32_t, 3>;

/// What a World's spheres can touch.
enum class ContactMode { surface, particles };

struct DeformableConfig {
  Fix128 youngs_modulus = 100000;                                   ///< Pa, positive
  Fix128 poisson_ratio = Fix128::from_bits(0, 0x4CCCCCCCCCCCCCCD);  ///< 0.3; in [0, 0.5)
  Fix128 damping_factor = 1;  ///< share of velocity kept each frame, in (0, 1]
  ContactMode contact = ContactMode::surface;
  Vec3 gravity;         ///< for stepping alone; a World uses its own
  int substeps = 8;     ///< likewise
  Execution execution;  ///< likewise
  /// β, in s: a small mode of ω rad/s gets the damping ratio β ω/2. Rigid motion gets none.
  Fix128 stiffness_damping;
  std::optional<Fix128> friction;  ///< under WorldSettings::contact

  friend bool operator==(const DeformableConfig&, const DeformableConfig&) = default;
};

/// Particles joined by tetrahedra of a stable Neo-Hookean material, for strains up to about 30%.
///
/// The positions it is built from are its rest shape. Every public member may be edited between
/// steps, except that the number of particles is fixed. The constructors, and a step after an edit,
/// throw std::invalid_argument for a flat tetrahedron, a missing particle or a value out of range.
class DeformableBody {
 public:
  DeformableBody();
  DeformableBody(std::vector<Vec3> rest_positions, std::vector<Tetrahedron> elements,
                 std::vector<Triangle> surface, Fix128 mass_per_particle);

  /// Each corner gets a quarter of its tetrahedra's mass; density is in kg/m³.
  static DeformableBody with_density(std::vector<Vec3> rest_positions,
                                     std::vector<Tetrahedron> elements,
                                     std::vector<Triangle> surface, Fix128 density);

  /// 8 particles of mass/8, 5 tetrahedra and 12 outward triangles.
  static DeformableBody new_cube(const Vec3& center, Fix128 half_extent, Fix128 mass);

  /// A box of full size `size`, five tetrahedra to a cell. Particles are numbered x fastest.
  static DeformableBody new_box(const Vec3& center, const Vec3& size,
                                const std::array<std::uint32_t, 3>& cells, Fix128 density);

  std::vector<Vec3> positions;
  std::vector<Vec3> velocities;
  std::vector<Fix128> inv_masses;  ///< 0 pins a particle, which then keeps its velocity
  std::vector<Tetrahedron> tetrahedra;
  std::vector<Triangle> surface_triangles;
  DeformableConfig config;

  [[nodiscard]] std::size_t particle_count() const { return positions.size(); }
  /// The plain centroid; zero when there are no particles.
  [[nodiscard]] Vec3 center_of_mass() const;
  /// Weighted by mass. A pinned particle keeps the mass that it was built with.
  [[nodiscard]] Vec3 weighted_center_of_mass() const;

  /// One frame on its own. A frame of length zero changes nothing.
  /// @throws StepError, leaving the body as it was.
  void step(TimeStep dt) { step_with_sdf(dt, {}); }
  void step_with_sdf(TimeStep dt, std::span<const Collider> colliders);

  /// Pushes particles out of each body's sphere, and the body back, removing their approach speed.
  /// It does nothing if dt is zero.
  /// @throws std::invalid_argument unless each body has a radius; StepError, changing nothing.
  void resolve_rigid_body_collisions(std::span<RigidBody> bodies, std::span<const Fix128> radii,
                                     TimeStep dt);

 private:
  friend class detail::SoftSolver;

  detail::Indirect<detail::SoftSolver> solver_;
  std::uint64_t frames_ = 0;
};

/// The faces that belong to one tetrahedron only, wound outwards, in the order of their tetrahedra.
/// @throws std::invalid_argument for a flat tetrahedron or a missing particle.
std::vector<Triangle> boundary_triangles(std::span<const Vec3> positions,
                                         std::span<const Tetrahedron> tetrahedra);

}  // namespace hooke
