#pragma once

// Hooke throws three things. std::invalid_argument: a value that makes no sense, refused before
// anything changes. ArithmeticError: a result that Fix128 cannot hold. StepError: the same inside
// a step, or equations that radau could not solve, with where it happened.

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace hooke {

class ArithmeticError : public std::runtime_error {
 public:
  enum class Cause { overflow, division_by_zero, negative_root, no_convergence };

  explicit ArithmeticError(Cause cause);
  [[nodiscard]] Cause cause() const { return cause_; }

 protected:
  ArithmeticError(Cause cause, const std::string& message);

 private:
  Cause cause_;
};

/// What a step was working on.
struct StepSite {
  enum class Kind { world, body, spring, joint, particle, tetrahedron, triangle, collider };

  Kind kind = Kind::world;
  std::size_t index = 0;       ///< as given when it was added
  std::size_t deformable = 0;  ///< the owner of a particle, tetrahedron or triangle
  const char* quantity = "time";
  std::size_t row = 0;  ///< of a joint that radau could not satisfy
};

/// A step that could not finish. Everything is as it was before that frame.
class StepError : public ArithmeticError {
 public:
  StepError(Cause cause, const StepSite& site, std::uint64_t frame);
  [[nodiscard]] const StepSite& site() const { return site_; }
  /// Counted from 1.
  [[nodiscard]] std::uint64_t frame() const { return frame_; }

 private:
  StepSite site_;
  std::uint64_t frame_;
};

const char* describe(ArithmeticError::Cause cause);
const char* describe(StepSite::Kind kind);

namespace detail {
[[noreturn, gnu::cold]] void throw_overflow();
[[noreturn, gnu::cold]] void throw_division_by_zero();
}  // namespace detail

}  // namespace hooke
