#pragma once

#include <span>
#include <vector>

#include "springs/ball_spring.hpp"
#include "springs/lateral_parts.hpp"
#include "springs/spring_records.hpp"
#include "springs/spring_store.hpp"

namespace hooke::detail {

enum class Sweep { forwards, backwards };

/// The springs that can move something, by colour and by kind, ready for a method's passes.
/// Substep::h must be the same in every call.
class SpringSolver {
 public:
  using Parts = std::span<const LateralParts::Part>;

  SpringSolver() = default;
  /// `elastic` and `damper` are the passes that will solve each part, and may be the same one.
  SpringSolver(const SpringStore& springs, std::span<const SolverBody> bodies, SpringPass elastic,
               SpringPass damper, Substep& step);

  /// Forwards, each spring solves its axis and then those of `parts` that it has. Backwards is the
  /// same in reverse. A pass with neither part leaves the axes out.
  void sweep(SpringPass pass, Sweep way, Parts parts, std::span<SolverBody> bodies, Substep& step);
  /// What tangent force factors add to the clamps' own force.
  void add_surplus_forces(Effect effect, std::span<SolverBody> bodies, Substep& step);

  [[nodiscard]] bool has_dampers() const { return has_dampers_; }
  /// Each spring's impulses over h, in its place.
  void measure_forces(std::span<Fix128> forces, Substep& step) const;
  /// The others keep their colours.
  void drop_broken(const SpringStore& springs);

 private:
  enum class Kind : std::uint8_t { line, tether, swinging, ball, lateral };
  static constexpr std::size_t kKindCount = 5;

  /// Springs of one kind and one colour, as places in that kind's list.
  struct Run {
    Kind kind;
    std::uint32_t begin;
    std::uint32_t end;
  };

  template <std::size_t Axes>
  struct Points {
    std::vector<PointSpring<Axes>> springs;
    std::vector<Vec3> offsets;             // one each, or none
    std::vector<SplitSpring<Axes>> split;  // likewise
  };

  struct Lateral {
    std::uint32_t spring;
    LateralParts parts;
    std::array<Scaled3, LateralParts::kPartCount> lambdas;
  };

  void add(std::uint32_t index, const SpringJoint& joint, std::span<const SolverBody> bodies,
           SpringPass elastic, SpringPass damper, Scaled h);
  [[nodiscard]] std::array<std::size_t, kKindCount> sizes() const;
  void solve_axes(const Run& run, SpringPass pass, std::span<SolverBody> bodies, Substep& step);

  std::vector<Run> runs_;
  Points<1> lines_;
  Points<3> tethers_;  // with no rest length
  std::vector<SwingingSpring> swinging_;
  std::vector<BallSpring> balls_;
  std::vector<Lateral> laterals_;
  bool has_dampers_ = false;
};

}  // namespace hooke::detail
