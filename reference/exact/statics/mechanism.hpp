#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "exact/statics/system.hpp"
#include "laws/linkage.hpp"
#include "laws/world.hpp"

namespace reference::statics {

/// A model's rigid bodies, at rest, with their springs, rows, joints and loads. The laws are
/// evaluated at 50 digits, where a difference quotient is their tangent to the last bit of a
/// double.
class Mechanism {
 public:
  struct Pose {
    std::vector<BodyState<Precise>> bodies;
    std::vector<Precise> coordinates;
    double progress;
  };

  Mechanism(const Model<Precise>& model, Layout& layout);

  /// The model's size, and at least 1 m.
  [[nodiscard]] double extent() const { return extent_; }
  [[nodiscard]] bool has_hard_rows() const { return reactions_.size() > 0; }
  [[nodiscard]] double stiffest_spring() const;

  [[nodiscard]] const RigidBody<Precise>& body(std::size_t i) const { return world_.bodies[i]; }
  /// How it moves, and how it turns.
  [[nodiscard]] const std::array<Index, 2>& blocks_of(std::size_t i) const { return blocks_[i]; }
  [[nodiscard]] Precise steady_value(const std::optional<std::size_t>& curve) const;

  /// Shifts, and hard drives that start off their targets, go from their start at 0 to their steady
  /// state at 1. A deformable that they lead must be taken along by degrees.
  [[nodiscard]] double progress() const { return progress_; }
  [[nodiscard]] bool is_driven() const;
  void set_progress(double progress);
  /// How far the curve of a shift has come.
  [[nodiscard]] Precise change_of(std::size_t curve) const;

  [[nodiscard]] Pose pose() const;
  void restore(const Pose& pose);
  /// The most that a step would turn a body or a spring, or shorten a spring.
  [[nodiscard]] double size_of(const Values& step) const;
  void move(const Values& step);
  /// Breaks the spring that is most overloaded, if any is.
  bool break_a_spring();

  void add_mass(Entries& entries) const;
  /// The diagonal of the mass matrix, were every body of unit mass.
  [[nodiscard]] Values even_metric(Index size) const;
  [[nodiscard]] HardRows hard_rows(Index size) const;
  /// All but those of the hard rows.
  void add_forces(System& system);
  void add_stiffness(const Values& reactions, System& system);

  /// Without the particles.
  [[nodiscard]] State<Precise> state(const Values& reactions);
  void describe(const Eigen::Ref<const Values>& shape, Mode& mode) const;

 private:
  /// How a moves and turns, and then b.
  using Blocks = std::array<Index, 4>;
  using Wrenches = std::array<Vector<Precise>, 4>;

  /// A law that adds to the forces and torques of two bodies, or of one that is named twice.
  struct Action {
    std::size_t a;
    std::size_t b;
    std::function<void()> exert;
  };

  struct SteadyRow {
    ModelPart owner;
    std::size_t link = 0;
    Precise target;
    Precise gap;                 // that a hard drive starts with
    Precise speed;               // at which it aims
    std::optional<Index> place;  // among the hard rows
  };

  void add_rows(const Model<Precise>& model);
  void make_steady(std::size_t row);
  void add_actions(Layout& layout);
  [[nodiscard]] Blocks blocks_of(std::size_t a, std::size_t b) const;
  [[nodiscard]] const RowLaw<Precise>& row_or_gauge(std::size_t i) const;
  [[nodiscard]] Precise coordinate(std::size_t i, const Reading<Precise>& reading) const;
  [[nodiscard]] Precise force_of(std::size_t row, const Reading<Precise>& reading) const;
  [[nodiscard]] JointState<Precise> joint_state(const Joint<Precise>& joint,
                                                std::size_t index) const;
  Wrenches wrenches_of(const Action& action);

  World<Precise> world_;
  Linkage<Precise> linkage_;
  std::vector<Joint<Precise>> joints_;
  std::vector<std::array<Index, 2>> blocks_;  // of each body
  std::vector<SteadyRow> rows_;
  std::vector<Precise> coordinates_;  // of the rows and then the gauges, with their whole turns
  std::vector<Action> actions_;
  Values reactions_;
  std::vector<Precise> starting_values_;  // of the curves
  double extent_ = 1;
  double progress_ = 0;
};

}  // namespace reference::statics
