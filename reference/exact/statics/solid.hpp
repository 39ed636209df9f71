#pragma once

#include <array>
#include <vector>

#include "exact/statics/system.hpp"
#include "exact/statics/tetrahedron.hpp"

namespace reference::statics {

/// A deformable as finite elements. Its nodes are its particles, and then any edges' middles.
class Solid {
 public:
  struct Shape {
    std::vector<Vector<double>> displacements;  ///< from the rest shape
    /// J − 1 at each integration point, as the last step foresaw it. A step that turns an element
    /// also swells it, to second order, and a nearly incompressible material would answer with a
    /// false pressure that spoils the next tangent (Magisano, Leonetti and Garcea 2017).
    std::vector<double> swells;
  };

  Solid(const Model<Precise>& model, std::size_t index, const StaticsOptions& options,
        Layout& layout);

  void add_mass(Entries& entries) const;
  void add_to(System& system) const;
  /// Raises each unknown's `reach` to its displacement from the rest shape.
  void add_reach(Values& reach) const;
  /// The most that a step would turn or strain an element.
  [[nodiscard]] double size_of(const Values& step) const;
  void move(const Values& step);

  [[nodiscard]] std::vector<Vector<double>> at_particles(const Eigen::Ref<const Values>& v) const;
  [[nodiscard]] std::vector<ParticleState<Precise>> particles() const;
  [[nodiscard]] SolidAtRest report() const;

  Shape shape;

 private:
  struct Cell {
    std::array<std::uint32_t, 10> nodes{};
    std::array<Vector<double>, 4> gradients;  // of the corners' own functions
    double volume = 0;
    double mass = 0;
  };

  /// An integration point.
  struct Point {
    const Cell& cell;
    std::size_t index;
    double volume;
    Gradients gradients;
  };

  void add_cells(const Deformable<Precise>& body);
  void add_edge_nodes(const Deformable<Precise>& body, const StaticsOptions& options,
                      std::size_t index, Layout& layout);
  void for_each_mass(const auto& visit) const;
  void for_each_point(const auto& visit) const;
  [[nodiscard]] Matrix<double> gradient(const Point& point,
                                        const std::vector<Vector<double>>& field) const;
  [[nodiscard]] std::vector<Vector<double>> at_nodes(const Eigen::Ref<const Values>& v) const;
  [[nodiscard]] std::vector<Vector<double>> elastic_forces() const;

  Interpolation interpolation_;
  Material<double> material_;
  std::vector<Vector<Precise>> rest_;  // of the particles, placed so that the first is at its start
  std::vector<Index> blocks_;
  std::vector<std::array<std::uint32_t, 2>> edges_;
  std::vector<Cell> cells_;
  std::vector<double> point_masses_;
  std::vector<Vector<double>> loads_;  // those that do not change with the shape
};

}  // namespace reference::statics
