#pragma once

// Symbols, throughout the kernels:
//   h  the substep      w  an inverse mass (0 for what cannot move)      p, λ  impulses
//   k  stiffness        c  damping       L  rest length
//   d  anchor a to anchor b      u  its rate      n  its direction       r  centre of mass to
//   anchor

#include <cstdint>

#include "arithmetic/scaled.hpp"
#include "execution/require.hpp"
#include "hooke/errors.hpp"
#include "hooke/execution.hpp"
#include "hooke/time_step.hpp"

namespace hooke::detail {

/// What an impulse changes.
enum class Effect {
  pose,      ///< velocities and poses
  velocity,  ///< velocities alone
  deferred,  ///< nothing until the next predict(): a force at the start of the substep
};

/// What every kernel shares. Each keeps `site` up to date, so that a failure can be named.
struct Substep {
  Scaled h;
  Execution execution;
  StepSite site;
  std::uint32_t events = 0;
  bool is_last = false;  ///< of its frame
  Fix128 start;          ///< on the world's clock; right only under radau or if there are curves
  Fix128 end;

  void at(StepSite::Kind kind, std::size_t index) {
    site.kind = kind;
    site.index = index;
  }
  void computing(const char* quantity) { site.quantity = quantity; }
};

inline Scaled substep_length(TimeStep dt, int substeps) {
  require(dt.numerator >= 0 && dt.denominator > 0,
          "dt must not be negative, and its denominator must be positive");
  require(substeps > 0, "substeps must be positive");
  return Scaled(dt.numerator) / (Scaled(dt.denominator) * substeps);
}

/// Does a frame's work. If that throws, undoes it, and turns an ArithmeticError into a StepError.
template <class Work, class Undo>
void all_or_nothing(const Substep& step, std::uint64_t frame, const Work& work, const Undo& undo) {
  try {
    work();
  } catch (const ArithmeticError& error) {
    undo();
    throw StepError(error.cause(), step.site, frame);
  } catch (...) {
    undo();
    throw;
  }
}

}  // namespace hooke::detail
