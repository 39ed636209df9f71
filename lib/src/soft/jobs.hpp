#pragma once

#include "bodies/jobs.hpp"
#include "soft/element.hpp"

namespace hooke::detail {

struct ParticleMotion {
  static constexpr auto kKind = StepSite::Kind::particle;
  Vec3* positions;
  Vec3* velocities;

  [[nodiscard]] Vec3& position(std::uint32_t index) const { return positions[index]; }
  [[nodiscard]] Vec3& velocity(std::uint32_t index) const { return velocities[index]; }
};

struct ElementJob {
  using Item = const Element;
  static constexpr std::size_t kShare = 128;
  static void locate(Item& item, Substep& step) {
    step.at(StepSite::Kind::tetrahedron, item.index);
  }

  ParticleMotion motion;
  Scaled h;
};

}  // namespace hooke::detail
