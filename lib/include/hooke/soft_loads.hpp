#pragma once

// What pushes and holds the deformable bodies of a World.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "hooke/curve.hpp"
#include "hooke/deformable_body.hpp"

namespace hooke {

/// The part of a force or an impulse that one particle takes.
struct ParticleShare {
  std::uint32_t particle = 0;
  Fix128 share;

  friend bool operator==(const ParticleShare&, const ParticleShare&) = default;
};

struct SoftLoad {
  std::size_t deformable = 0;
  Vec3 force;  ///< N, in world space
  std::vector<ParticleShare> shares;
  Fix128 pressure;                   ///< Pa; a positive one pushes in
  std::vector<Triangle> faces;       ///< wound outwards; the pressure follows them as they move
  std::optional<std::size_t> curve;  ///< scales both; with none they are steady

  friend bool operator==(const SoftLoad&, const SoftLoad&) = default;
};

/// An impulse at the start of one of a frame's substeps.
struct SoftKick {
  std::size_t deformable = 0;
  Vec3 impulse;  ///< N·s, in world space
  std::vector<ParticleShare> shares;
  int substep = 0;
};

/// Holds particles, whatever their inv_masses say. With neither a body nor a shift they keep their
/// velocities.
struct Pin {
  std::size_t deformable = 0;
  std::vector<std::uint32_t> particles;
  /// They keep the places in its frame that they have when the pin is added, and load it.
  std::optional<std::size_t> body;
  std::optional<Shift> shift;

  friend bool operator==(const Pin&, const Pin&) = default;
};

/// A part of a deformable body, as loads, kicks and pins take it.
struct Region {
  std::vector<std::uint32_t> particles;
  std::vector<Triangle> faces;  ///< the surface triangles with all their corners in it
  std::vector<ParticleShare> shares;
};

/// What is now in a box, borders included. The shares are by the faces' rest area, or by mass if it
/// has no face. @throws std::invalid_argument if it has no particle.
Region region_of(const DeformableBody& body, const Vec3& min, const Vec3& max);
/// The whole body, with shares by mass.
Region region_of(const DeformableBody& body);

}  // namespace hooke
