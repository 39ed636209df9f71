#pragma once

#include <array>
#include <map>
#include <vector>

#include "exact/statics/nodes.hpp"
#include "exact/statics/pressed_face.hpp"
#include "exact/statics/tetrahedron.hpp"

namespace reference::statics {

/// A deformable as finite elements, with its loads.
class Solid {
 public:
  struct Shape {
    Field displacements;
    std::vector<ForeseenStress> stresses;
  };

  Solid(const Model<Precise>& model, std::size_t index, const StaticsOptions& options,
        const Mechanism& mechanism, Layout& layout);

  [[nodiscard]] const Nodes& nodes() const { return nodes_; }
  [[nodiscard]] bool is_led() const { return nodes_.are_led(); }
  [[nodiscard]] Shape shape() const { return {nodes_.displacements, stresses_}; }
  void restore(const Shape& shape);

  /// Either between free nodes, which never changes, or the rest.
  void add_mass(bool of_free_nodes, Entries& entries) const;
  void add_to(System& system) const;
  /// What the foreseen stresses would exert, less what the actual ones do.
  void add_foreseen_excess(System& system) const;
  /// The force that moving the nodes so would add, to first order.
  void add_response(const Field& motion, System& system) const;
  /// The most that moving them so would turn or strain an element.
  [[nodiscard]] double size_of(const Field& motion) const;
  void move(const Field& motion);
  /// Puts the pinned nodes where their pins are.
  void follow_pins();

  /// Also sets the reactions of its pins.
  [[nodiscard]] SolidAtRest report(std::vector<PinState<Precise>>& pins) const;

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

  using Middles = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;

  /// Returns the particles' lumped masses.
  std::vector<double> add_cells(const Deformable<Precise>& body);
  Middles add_middles(const StaticsOptions& options, std::size_t index, Layout& layout);
  [[nodiscard]] PressedFace face_of(const Triangle& corners, const Middles& middles) const;
  bool add_traction(const Vector<double>& force, const std::vector<double>& shares,
                    const std::vector<Triangle>& surface, const Middles& middles);
  void add_weight(Field accelerations, const Middles& middles);
  void for_each_mass(const auto& visit) const;
  void for_each_point(const auto& visit) const;
  void for_each_stiffness(const auto& visit) const;
  [[nodiscard]] Matrix<double> gradient(const Point& point, const Field& field) const;
  [[nodiscard]] Tangent tangent_at(const Point& point) const;
  [[nodiscard]] Field forces(bool as_foreseen = false) const;

  Interpolation interpolation_;
  Material<double> material_;
  Nodes nodes_;
  std::vector<Cell> cells_;
  std::vector<double> point_masses_;
  Field loads_;  // those that do not change with the shape
  std::vector<PressedFace> faces_;
  std::vector<ForeseenStress> stresses_;  // at each integration point
};

}  // namespace reference::statics
