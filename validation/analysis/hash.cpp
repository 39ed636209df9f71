#include "analysis/hash.hpp"

#include <fmt/format.h>

namespace validation {

Hash& Hash::add(std::string_view text) {
  for (const char byte : text) value_ = (value_ ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return *this;
}

Hash& Hash::add_number(const Precise& x) { return add(x.scientific(45)); }  // Q64.64 needs 39

Hash& Hash::add_vector(const PreciseVector& v) {
  return add_number(v.x).add_number(v.y).add_number(v.z);
}

Hash& Hash::add(const Frame& frame) {
  for (const BodyState& body : frame.bodies) {
    add_vector(body.position);
    add_vector(body.velocity);
    add_number(body.orientation.w);
    add_vector({body.orientation.x, body.orientation.y, body.orientation.z});
    add_vector(body.angular_velocity);
  }
  for (const auto& particles : frame.particles) {
    for (const ParticleState& particle : particles) {
      add_vector(particle.position);
      add_vector(particle.velocity);
    }
  }
  for (const SpringState& spring : frame.springs) add(spring.broken ? "1" : "0");
  return *this;
}

std::string Hash::text() const { return fmt::format("{:016x}", value_); }

}  // namespace validation
