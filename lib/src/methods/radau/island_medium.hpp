#pragma once

#include <memory>

#include "methods/contact/converger.hpp"
#include "methods/radau/stepper.hpp"

namespace hooke::detail::radau {

/// Where a movable point is among the islands.
struct Home {
  std::uint32_t island = 0;
  std::uint32_t member = 0;
};

inline std::uint32_t point_of(const Member& member, const contact::Movers& movers) {
  return member.is_particle() ? movers.courses.first_particles[member.body] + member.particle
                              : static_cast<std::uint32_t>(member.body);
}

/// The islands of one group, as the contacts feel them.
class IslandMedium final : public contact::Medium {
 public:
  enum class Law {
    bonds,  ///< for a parting or an impact: masses and bonds alone
    stage,  ///< one stage, with all their laws
  };

  /// The islands must stand at the start of the substep.
  IslandMedium(Law law, const contact::ContactSet& set, std::span<Island> islands,
               std::span<const std::uint32_t> own_islands, std::span<const Home> homes,
               std::span<const std::unique_ptr<Stepper>> steppers, Scaled h)
      : law_(law),
        set_(set),
        islands_(islands),
        own_islands_(own_islands),
        homes_(homes),
        steppers_(steppers),
        h_(h) {}

  bool settle(const contact::Twists& pushes, contact::Twists& velocities) override;
  void respond(std::span<const std::uint32_t> points, const contact::Twists& pushes,
               contact::Twists& changes, std::vector<std::uint32_t>& changed) override;

 private:
  [[nodiscard]] bool is_free(const Island& island) const {
    return law_ == Law::bonds && !island.has_hard_rows;
  }
  [[nodiscard]] contact::Twist free_change(std::uint32_t point, const contact::Twist& push) const;

  Law law_;
  const contact::ContactSet& set_;
  std::span<Island> islands_;
  std::span<const std::uint32_t> own_islands_;
  std::span<const Home> homes_;
  std::span<const std::unique_ptr<Stepper>> steppers_;
  Scaled h_;
};

}  // namespace hooke::detail::radau
