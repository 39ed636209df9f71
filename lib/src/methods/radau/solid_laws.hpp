#pragma once

#include "methods/radau/island.hpp"
#include "methods/radau/surroundings.hpp"

namespace hooke::detail::radau {

/// A solid's forces and tangents, for a method to consume.
class SolidLaws {
 public:
  SolidLaws(Island& island, Solid& solid, const Surroundings& world)
      : island_(island), solid_(solid), world_(world) {}

  /// Places the particles that pins move, once their bodies are placed, and scales the loads.
  void set_time(std::size_t stage, Fix128 substep_start, const Instant& when);

  /// Adds the forces of its tetrahedra and its loads to the nodes'.
  void push(std::size_t stage);
  /// Sets SoftSolver::borne() for the prescribed particles, from the first stage.
  void find_borne();

  /// Adds to Node::stiffness.
  void bound_stiffness(const Tableau& tableau);
  /// `has_stepped` says that Island::last_steps led to this iterate. False if out of range.
  [[nodiscard]] bool add_tangents(const Tableau& tableau, bool has_stepped);

  /// The elastic energy at the start of the stages and at their end, and the work of its forces.
  struct Energies {
    Scaled before;
    Scaled after;
    Scaled work;
    Scaled rounding;  ///< what the energies are rounded against
  };
  [[nodiscard]] Energies energies(const Tableau& tableau) const;

 private:
  void for_each_force(std::size_t stage, const auto& take) const;
  void for_each_load(std::size_t stage, const auto& visit) const;
  [[nodiscard]] BlockVec between(std::uint32_t from, std::uint32_t to, std::size_t stage) const;
  [[nodiscard]] BlockMat edges(const Solid::Cell& cell, std::size_t stage) const;
  [[nodiscard]] BlockMat rates(const Solid::Cell& cell, std::size_t stage) const;
  [[nodiscard]] Stress foreseen_stress(const Solid::Cell& cell, const Tableau& tableau,
                                       std::size_t stage) const;
  [[nodiscard]] BlockMat start_edges(const Solid::Cell& cell) const;
  [[nodiscard]] BlockMat differences(const Solid::Cell& cell, const auto& of) const;
  [[nodiscard]] bool add_pressure_tangents(std::size_t stage);

  Island& island_;
  Solid& solid_;
  const Surroundings& world_;
};

}  // namespace hooke::detail::radau
