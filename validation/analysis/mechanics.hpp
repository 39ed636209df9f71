#pragma once

#include <memory>
#include <vector>

#include "analysis/continuum.hpp"

namespace validation {

/// Energies and momenta of a scene's frames. They count dynamic bodies and unpinned particles.
class Mechanics {
 public:
  explicit Mechanics(std::shared_ptr<const Scene> scene);

  [[nodiscard]] const Continuum& continuum(std::size_t deformable) const {
    return continua_[deformable];
  }
  [[nodiscard]] const Precise& total_mass() const { return total_mass_; }

  [[nodiscard]] Precise kinetic_energy(const Frame& frame) const;
  /// −Σ m g·x.
  [[nodiscard]] Precise gravitational_energy(const Frame& frame) const;
  /// Of unbroken springs, spring rows and joints' drives, and deformables.
  [[nodiscard]] Precise elastic_energy(const Frame& frame) const;
  [[nodiscard]] Precise energy(const Frame& frame) const {
    return kinetic_energy(frame) + gravitational_energy(frame) + elastic_energy(frame);
  }

  [[nodiscard]] PreciseVector center_of_mass(const Frame& frame) const {
    return first_moment(frame) / total_mass_;
  }
  [[nodiscard]] PreciseVector momentum(const Frame& frame) const;
  /// About the origin, spin included.
  [[nodiscard]] PreciseVector angular_momentum(const Frame& frame) const;

 private:
  /// Calls `visit(mass, position, velocity)`.
  template <class Visit>
  void for_each_mass(const Frame& frame, const Visit& visit) const;
  [[nodiscard]] PreciseVector first_moment(const Frame& frame) const;
  [[nodiscard]] PreciseVector spin_momentum(std::size_t body, const Frame& frame) const;

  std::shared_ptr<const Scene> scene_;
  std::vector<Precise> body_masses_;
  std::vector<Continuum> continua_;
  Precise total_mass_;
};

}  // namespace validation
