#pragma once

#include <cstdint>

#include "exact/contact/rung.hpp"
#include "exact/solution.hpp"

namespace reference {

/// The same bodies, joints and springs, with nothing that could touch.
Model<Precise> without_contact(Model<Precise> model);

/// Whether every pair of shapes stays far apart, in the solution without contact. Far is twice what
/// they move in a frame, and twice that solution's distance from `pilot`, a run that touched
/// nothing. `model` is in double, and centred on `origin`. Adds to `work`.
bool stays_clear(const Model<Precise>& given, const Model<double>& model,
                 const Vector<Precise>& origin, const Rung& pilot, const Accuracy& accuracy,
                 std::int64_t& work);

/// Moves every position of a state by `shift`.
template <class Real>
void move_by(const Vector<Real>& shift, State<Real>& state) {
  for (BodyState<Real>& body : state.bodies) body.position += shift;
  for (auto& mesh : state.particles) {
    for (ParticleState<Real>& particle : mesh) particle.position += shift;
  }
  for (ContactState<Real>& contact : state.contacts) contact.point += shift;
}

}  // namespace reference
