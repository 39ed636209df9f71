#pragma once

// A model at rest under its steady loads, and its small vibrations about that, as
// docs/reference/statics.md defines them. Contacts play no part.

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "math/matrix.hpp"
#include "math/precise.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace reference {

enum class ElementKind {
  linear,    ///< the schemes' own four-node tetrahedron, with lumped masses
  quadratic  ///< ten nodes on the same tetrahedron, with a consistent mass
};

/// What a solve takes: memory at any one time, and arithmetic in all.
struct SolveCost {
  double bytes = std::numeric_limits<double>::infinity();
  double operations = std::numeric_limits<double>::infinity();
};

struct StaticsOptions {
  ElementKind element = ElementKind::linear;
  /// Whether the middle of the edge between two particles is pinned, given that one of them is. By
  /// default, if both are.
  std::function<bool(std::size_t deformable, std::uint32_t a, std::uint32_t b)> pins_edge;
  /// Whether what nothing holds may fall freely, and find its shape as it falls.
  bool allows_free_fall = false;
  SolveCost budget;
  std::function<void(const std::string&)> progress;
};

/// Something in a model, by its index there.
struct ModelPart {
  enum class Kind { body, deformable, row, joint };
  Kind kind = Kind::body;
  std::size_t index = 0;
  std::size_t row = 0;  ///< within the row joint `index`
};

/// The message goes on from the name of the part.
class NoEquilibrium : public std::runtime_error {
 public:
  NoEquilibrium(const ModelPart& part, const std::string& message)
      : std::runtime_error(message), part_(part) {}
  [[nodiscard]] const ModelPart& part() const { return part_; }

 private:
  ModelPart part_;
};

/// Thrown before the memory or the time is spent.
class OverBudget : public std::runtime_error {
 public:
  explicit OverBudget(const SolveCost& least)
      : std::runtime_error("the system is too large"), least_(least) {}
  [[nodiscard]] const SolveCost& least() const { return least_; }

 private:
  SolveCost least_;
};

/// What a deformable's particles alone do not show.
struct SolidAtRest {
  double strain_energy = 0;  ///< exactly 0 if it is no more than rounding
  double volume = 0;
  /// F − I at each tetrahedron's integration points in turn, which weigh the same.
  std::vector<Matrix<double>> gradients;
};

struct Rest {
  State<Precise> state;
  std::vector<SolidAtRest> solids;
  double position_error = 0;  ///< estimates, from the last of Newton's steps
  double force_error = 0;
};

struct Mode {
  /// ω². It is exactly 0 for a motion that nothing resists, and negative for one that grows.
  double eigenvalue = 0;
  /// The shape, of unit modal mass: how each body moves and turns, and how each particle moves.
  std::vector<Vector<double>> translations;
  std::vector<Vector<double>> rotations;
  std::vector<std::vector<Vector<double>>> particles;
};

/// Everything throws NoEquilibrium or OverBudget, or std::invalid_argument for a malformed model.
class Statics {
 public:
  /// Finds the equilibrium to which the model creeps from its start.
  Statics(const Model<Precise>& model, const StaticsOptions& options);
  ~Statics();

  [[nodiscard]] Rest rest() const;
  /// False if it is balanced on a knife's edge, like an upright pendulum.
  [[nodiscard]] bool is_stable();
  /// In rising order. They are fewer than `count` if the model has fewer freedoms.
  [[nodiscard]] std::vector<Mode> modes(std::size_t count);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reference
