#pragma once

// Coulomb's law on the round cone, unrelaxed, solved to near rounding. `Real` is double or Precise.

#include <cstdint>
#include <optional>
#include <vector>

namespace reference {

/// The law between some impulses p and their velocities u. With friction there are three, along a
/// normal and across it. Without, there is one: u = 0; or p = lo and u > 0; or p = hi and u < 0.
template <class Real>
struct ImpulseLaw {
  std::size_t first = 0;
  double w = 1;  ///< about the change of u with p, were nothing else to act
  Real friction{};
  std::optional<Real> lo = Real(0);
  std::optional<Real> hi;

  [[nodiscard]] std::size_t size() const { return friction > 0 ? 3 : 1; }
};

/// How velocities answer to impulses. It need not be linear.
template <class Real>
class CoulombSystem {
 public:
  virtual ~CoulombSystem() = default;

  /// Returns false if those impulses give no motion.
  virtual bool evaluate(const std::vector<Real>& p, std::vector<Real>& u) = 0;
  /// Prepares column(), about the last evaluation. Unless `afresh`, an older derivative may do.
  virtual bool linearise(bool afresh) = 0;
  /// Adds the change of u with one impulse, a column of the Delassus matrix, to `change`.
  virtual void column(std::size_t index, std::vector<double>& change) = 0;
};

/// What a system's velocities are rounded against.
struct Resolution {
  double epsilon = 0;
  double speed = 0;  ///< of the bodies
  double pace = 0;   ///< their distance from the origin over h, if the velocities hold gaps
};

/// Newton's method: each round solves the law for the system's linear part.
template <class Real>
class CoulombSolver {
 public:
  /// Another solution, and the law at which its velocity differs most.
  struct Other {
    std::vector<Real> p;
    std::size_t law = 0;
    double speed = 0;
  };

  /// Both must outlive it.
  CoulombSolver(CoulombSystem<Real>& system, const std::vector<ImpulseLaw<Real>>& laws,
                const Resolution& resolution)
      : system_(system), laws_(laws), resolution_(resolution) {}

  /// Finds a solution near `p`, and leaves the system evaluated there. Returns false if it cannot.
  bool solve(std::vector<Real>& p);
  /// After solve(): looks for a solution with other velocities, from two distant guesses.
  std::optional<Other> seek_other(const std::vector<Real>& p);

  /// In multiplications.
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  bool iterate(std::vector<Real>& p, std::vector<Real> about);

  CoulombSystem<Real>& system_;
  const std::vector<ImpulseLaw<Real>>& laws_;
  Resolution resolution_;
  std::vector<Real> u_;  ///< of the last evaluation
  std::int64_t work_ = 0;
};

}  // namespace reference
