#include "hooke/errors.hpp"

namespace hooke {
namespace {

std::string step_message(ArithmeticError::Cause cause, const StepSite& site, std::uint64_t frame) {
  using Kind = StepSite::Kind;
  std::string subject = describe(site.kind);
  if (site.kind != Kind::world) subject += " " + std::to_string(site.index);
  if (site.kind == Kind::particle || site.kind == Kind::tetrahedron ||
      site.kind == Kind::triangle) {
    subject += " of deformable " + std::to_string(site.deformable);
  }
  return "frame " + std::to_string(frame) + ": " + subject + ": " + describe(cause) + " in " +
         site.quantity;
}

}  // namespace

const char* describe(ArithmeticError::Cause cause) {
  switch (cause) {
    case ArithmeticError::Cause::overflow:
      return "overflow";
    case ArithmeticError::Cause::division_by_zero:
      return "division by zero";
    case ArithmeticError::Cause::no_convergence:
      return "no convergence";
    case ArithmeticError::Cause::negative_root:
      break;
  }
  return "square root of a negative number";
}

const char* describe(StepSite::Kind kind) {
  switch (kind) {
    case StepSite::Kind::body:
      return "body";
    case StepSite::Kind::spring:
      return "spring";
    case StepSite::Kind::joint:
      return "joint";
    case StepSite::Kind::particle:
      return "particle";
    case StepSite::Kind::tetrahedron:
      return "tetrahedron";
    case StepSite::Kind::triangle:
      return "triangle";
    case StepSite::Kind::collider:
      return "collider";
    case StepSite::Kind::world:
      break;
  }
  return "world";
}

ArithmeticError::ArithmeticError(Cause cause) : ArithmeticError(cause, describe(cause)) {}

ArithmeticError::ArithmeticError(Cause cause, const std::string& message)
    : std::runtime_error(message), cause_(cause) {}

StepError::StepError(Cause cause, const StepSite& site, std::uint64_t frame)
    : ArithmeticError(cause, step_message(cause, site, frame)), site_(site), frame_(frame) {}

void detail::throw_overflow() { throw ArithmeticError(ArithmeticError::Cause::overflow); }

void detail::throw_division_by_zero() {
  throw ArithmeticError(ArithmeticError::Cause::division_by_zero);
}

}  // namespace hooke
