#pragma once

#include <array>
#include <span>
#include <vector>

#include "scene/scene.hpp"
#include "solvers/frame.hpp"

namespace validation {

/// A deformable body as the harness sees it: its masses and its material, worked out from the scene
/// alone, so that every solver's state is measured by the same rule.
class Continuum {
 public:
  using State = std::span<const ParticleState>;

  /// `bodies` are the scene's, which its pins may name.
  Continuum(const Deformable& body, std::span<const Body> bodies);

  /// A pinned particle keeps its mass.
  [[nodiscard]] const std::vector<Precise>& masses() const { return masses_; }
  /// Whether its motion is prescribed. One on a dynamic body is free.
  [[nodiscard]] bool is_pinned(std::size_t particle) const { return pinned_[particle]; }

  /// The mass-weighted mean of one coordinate of the positions or the velocities.
  [[nodiscard]] Precise mean(State state, PreciseVector ParticleState::*vector,
                             std::size_t axis) const;

  /// An inverted tetrahedron counts as negative.
  [[nodiscard]] Precise volume(State state) const;

  /// Σ V (μ/2 (|F|² − 3) − μ (J − 1) + (λ + μ)/2 (J − 1)²).
  [[nodiscard]] Precise elastic_energy(State state) const;

 private:
  struct Element {
    Tetrahedron corners{};
    Precise determinant;  // of the rest edges: six times the signed volume
  };

  // Σ V |F|² is Σ weight · length² over the edges, which are far fewer than six a tetrahedron.
  struct Edge {
    std::array<std::uint32_t, 2> ends{};
    Precise weight;  // −Σ 6 V g_a·g_b over the tetrahedra round it
  };

  void add_element(const Tetrahedron& corners, State rest, const Precise& density);
  [[nodiscard]] Precise stretch(State state) const;

  std::vector<Element> elements_;
  std::vector<Edge> edges_;  // sorted by their ends
  Precise rest_stretch_;
  std::vector<Precise> masses_;
  std::vector<bool> pinned_;
  Precise total_mass_;
  Precise mu_;
  Precise lambda_plus_mu_;
};

}  // namespace validation
