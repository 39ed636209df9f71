#include "analysis/frame_gap.hpp"

#include <fmt/format.h>

namespace validation {
namespace {

// The chord 2 sin(θ/2) of the angle θ between two orientations.
Precise squared_turn(const Rotation<Precise>& a, const Rotation<Precise>& b) {
  const Rotation<Precise> q = inverse(a) * b;
  return 4 * (square(q.x) + square(q.y) + square(q.z));
}

}  // namespace

FrameGap::FrameGap(const Scene& scene) : scene_(scene) {
  for (const Body& body : scene.bodies) radii_.push_back(turning_radius(body));
}

Gap FrameGap::between(const Frame& a, const Frame& b) const {
  Gap worst{.time = a.time};  // its size is squared until the end
  const auto consider = [&](const Precise& squared, const auto& subject) {
    if (is_worse(squared, worst.size)) worst = {squared, a.time, subject()};
  };
  const auto squared_distance = [](const PreciseVector& x, const PreciseVector& y) {
    const PreciseVector d = x - y;
    return dot(d, d);
  };
  for (std::size_t i = 0; i < a.bodies.size(); ++i) {
    const std::string& name = scene_.bodies[i].name;
    if (!scene_.bodies[i].moves()) continue;
    consider(squared_distance(a.bodies[i].position, b.bodies[i].position), [&] { return name; });
    if (radii_[i] == 0) continue;
    consider(square(radii_[i]) * squared_turn(a.bodies[i].orientation, b.bodies[i].orientation),
             [&] { return name + "'s orientation"; });
  }
  for (std::size_t d = 0; d < a.particles.size(); ++d) {
    for (std::size_t i = 0; i < a.particles[d].size(); ++i) {
      consider(squared_distance(a.particles[d][i].position, b.particles[d][i].position),
               [&] { return fmt::format("{}.{}", scene_.deformables[d].name, i); });
    }
  }
  worst.size = sqrt(worst.size);
  return worst;
}

}  // namespace validation
