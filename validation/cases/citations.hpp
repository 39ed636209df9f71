#pragma once

// Where the right answer of a case comes from. A source that one case uses is written at that case.

#include <stdexcept>
#include <string_view>

namespace validation {

/// A sentence. It has no default and cannot be empty, so a case without one does not compile.
struct Citation {
  consteval Citation(const char* text) : sentence(text) {
    if (!sentence.ends_with('.')) throw std::invalid_argument("a citation is a sentence");
  }

  std::string_view sentence;
};

namespace citation {

inline constexpr Citation kTabulatedErrors{
    "The errors of the integrator on the damped oscillator, as tabulated figures."};
inline constexpr Citation kStabilityFunction{
    "The method's stability function, applied to m x″ + c x′ + k x = f."};
inline constexpr Citation kPassivity{"A passive system gains no energy."};
inline constexpr Citation kAnotherRun{
    "Another run, which the equations of docs/reference/method.md say must agree."};
inline constexpr Citation kOscillator{
    "The closed form of m x″ + c x′ + k x = f, and of backward Euler's recurrence for it."};
inline constexpr Citation kNewton{"Newton's and Euler's laws, with Hooke's for each spring."};
inline constexpr Citation kContactRule{
    "The contact rule of docs/reference/soft-bodies.md, worked out for each arrangement."};
inline constexpr Citation kMomentum{"Conservation of momentum."};
inline constexpr Citation kImpact{
    "Conservation of momentum, and that a passive system gains no energy."};
inline constexpr Citation kCoulomb{"Coulomb's law of friction."};
inline constexpr Citation kRestitution{
    "Newton's law of restitution, with the conservation of momentum."};
inline constexpr Citation kRollingBall{
    "Newton's and Euler's laws for a solid ball, with Coulomb's law of friction."};
inline constexpr Citation kNeoHookean{
    "The stress of the stable Neo-Hookean material (Smith, de Goes and Kim 2018)."};
inline constexpr Citation kNoStrain{"A rigid motion is no strain, so it gives no force."};
inline constexpr Citation kElasticBar{"The one-dimensional theory of an elastic bar."};
inline constexpr Citation kSymmetry{
    "The same scene moved or mirrored, which the laws cannot tell apart."};
inline constexpr Citation kExactArithmetic{"Exact arithmetic on integers and fractions."};
inline constexpr Citation kMebdf{
    "The answer at t = 10 s in the driver of Cash's MEBDF integrator."};
inline constexpr Citation kForceLaw{
    "Newton's and Euler's laws, with the force law of docs/reference/method.md."};
inline constexpr Citation kSubstep{"The steps of a frame, in docs/reference/method.md."};
inline constexpr Citation kLinearisedClamp{
    "The clamp's law in docs/reference/clamps.md, linearised about its rest pose."};
inline constexpr Citation kClampLaw{
    "The clamp's law and its methods, in docs/reference/clamps.md."};
inline constexpr Citation kRows{
    "Newton's laws, and the equations for rows in docs/reference/joints.md."};
inline constexpr Citation kJointedBody{
    "Newton's and Euler's laws for a body on a joint, solved in closed form."};
inline constexpr Citation kForcedOscillator{
    "The closed form of m x″ + c x′ + k x = f(t), for a sine, a step and a ramp."};
inline constexpr Citation kRadauRun{
    "Another run, which the equations of docs/reference/radau.md say must agree."};
inline constexpr Citation kStatics{"The balance of forces and torques at rest."};

}  // namespace citation
}  // namespace validation
