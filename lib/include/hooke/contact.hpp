#pragma once

// Contact between all shapes, which a World solves only if WorldSettings::contact is set.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>

#include "hooke/collider.hpp"

namespace hooke {

struct ContactSettings {
  Fix128 bounce_threshold;  ///< m/s; a slower impact does not bounce

  friend bool operator==(const ContactSettings&, const ContactSettings&) = default;
};

/// A rigid body's surface, about its centre of mass and along its own axes.
///
/// A pair's friction, and likewise its restitution, is the geometric mean if both give one, else
/// the one that is given, else 0.
struct BodyShape {
  std::variant<SdfSphere, SdfBox, SdfCapsule> form;
  std::optional<Fix128> friction;
  std::optional<Fix128> restitution;  ///< from 0 to 1
};

/// Something that can touch. In a pair, a is the lesser.
struct Part {
  enum class Kind : std::uint8_t { collider, body, deformable };

  Kind kind = Kind::body;
  std::size_t index = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `!= 0` for a pointer
  friend auto operator<=>(const Part&, const Part&) = default;
};

/// Which features of two parts touch. Between rigid shapes it is all zero.
struct ContactFeatures {
  enum class Kind : std::uint8_t {
    rigid,
    particle,     ///< a rigid shape, and particle b
    end_edge,     ///< a sphere or end a of a capsule, and edge b
    end_face,     ///< likewise, and face b
    axis_edge,    ///< a capsule's axis, and edge b
    vertex_of_a,  ///< a box's corner or a particle, a, and a face
    vertex_of_b,  ///< a face, and particle b
    edge_edge,    ///< edge a and edge b
  };

  Kind kind = Kind::rigid;
  std::uint32_t a = 0;
  std::uint32_t b = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `!= 0` for a pointer
  friend auto operator<=>(const ContactFeatures&, const ContactFeatures&) = default;
};

/// A contact that bore a force in the last substep. The next substep starts from these.
struct Contact {
  Part a;
  Part b;
  ContactFeatures features;
  Vec3 arm;    ///< from b's centre of mass, if it is rigid
  Vec3 force;  ///< on b: the substep's impulse over its length, without that of an impact
  // The rest is only reported.
  Vec3 point;     ///< on b, where the contact was found
  Vec3 normal;    ///< from a to b
  Vec3 velocity;  ///< of b's point less that of a's, at the end

  friend bool operator==(const Contact&, const Contact&) = default;
};

/// A part, and the other of its pair if that is known.
struct Passage {
  Part part;
  std::optional<Part> other;
};

struct Overlap {
  Part a;
  Part b;
  Fix128 depth;
};

}  // namespace hooke
