#pragma once

// One contact between a rigid sphere and a deformable body. The two are pushed apart, and lose
// their speed of approach, in proportion to their inverse masses. The push itself adds no velocity.

#include "contact/particles.hpp"
#include "hooke/deformable_body.hpp"

namespace hooke::detail {

struct Sphere {
  Vec3& position;
  Vec3& velocity;
  Scaled inverse_mass;
  Fix128 radius;
};

/// Each says whether there was a contact.
bool touch_particle(const Sphere& sphere, const Particles& particles, std::uint32_t particle,
                    Substep& step);
bool touch_triangle(const Sphere& sphere, const Particles& particles, const Triangle& triangle,
                    Substep& step);

}  // namespace hooke::detail
