#pragma once

#include <span>
#include <vector>

#include "hooke/world.hpp"
#include "springs/anchored_spring.hpp"
#include "springs/lateral_parts.hpp"
#include "springs/point_spring.hpp"

namespace hooke::detail {

constexpr bool is_higher_order(Method method) {
  return method == Method::sdirk2 || method == Method::rk4;
}

/// A world's springs: the order they are solved in, their forces and their breaks.
class SpringSet {
 public:
  /// @throws std::invalid_argument, as does replace().
  std::size_t add(const SpringJoint& joint, std::size_t body_count);
  void replace(std::size_t index, const SpringJoint& joint, std::size_t body_count);

  [[nodiscard]] std::span<const SpringJoint> joints() const { return joints_; }
  [[nodiscard]] bool broken(std::size_t index) const { return broken_.at(index) != 0; }
  [[nodiscard]] Fix128 force(std::size_t index) const { return forces_.at(index); }
  /// From a snapshot.
  void set_outcome(std::size_t index, bool broken, Fix128 force) {
    broken_[index] = broken ? 1 : 0;
    forces_[index] = force;
  }
  [[nodiscard]] std::size_t breakable_count() const { return breakable_.size(); }

  void prepare(std::span<const SolverBody> bodies, Method method, Substep& step);

  // A substep, in order.
  void add_forces(std::span<SolverBody> bodies, Substep& step);
  void solve(std::span<SolverBody> bodies, Substep& step);
  void measure_forces(Substep& step);
  /// Appends the springs that break to `breaks`, without their times.
  void break_overloaded(std::span<const SolverBody> bodies, Substep& step,
                        std::vector<SpringBreak>& breaks);

  // For sdirk2 and rk4, which solve the springs themselves and leave only breaking to this class.
  [[nodiscard]] std::span<const std::uint8_t> broken_flags() const { return broken_; }
  /// All zero, to be filled in before commit().
  std::span<Fix128> blank_forces();

  // The end of a frame.
  void commit() { forces_.swap(new_forces_); }
  void undo(std::span<const SpringBreak> breaks);

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Slot {
    std::uint32_t spring;
    std::uint32_t point = kNone;  // one of these two
    std::uint32_t anchored = kNone;
    std::uint32_t lateral = kNone;
  };

  template <class Iterator, class Visit>
  void for_each_intact(Iterator first, Iterator last, Substep& step, const Visit& visit);
  template <SpringPass Pass>
  void solve_axial(const Slot& slot, std::span<SolverBody> bodies, Substep& step);

  std::vector<SpringJoint> joints_;
  std::vector<std::uint8_t> broken_;
  std::vector<Fix128> forces_;
  std::vector<Fix128> new_forces_;

  Method method_ = Method::xpbd;
  std::vector<Slot> slots_;  // by colour; without the springs that can move nothing
  std::vector<PointSpring> points_;
  std::vector<AnchoredSpring> anchored_;
  std::vector<LateralParts> laterals_;
  std::vector<std::uint32_t> breakable_;
};

}  // namespace hooke::detail
