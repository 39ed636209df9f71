#pragma once

#include <cstdint>
#include <vector>

#include "exact/solution.hpp"

namespace reference {

/// The same bodies, joints and springs, with nothing that could touch.
Model<Precise> without_contact(Model<Precise> model);

/// Whether every pair of shapes starts further apart than twice what they move in a frame.
bool starts_clear(const Model<double>& model);

/// Whether they stay so, in the solution without contact. A swing that the frames do not show is
/// allowed for by twice that solution's distance from `pilot`, as far as that goes. `model` is
/// centred on `origin`. Adds to `work`.
bool stays_clear(const Model<Precise>& given, const Model<double>& model,
                 const Vector<Precise>& origin, const std::vector<State<double>>& pilot,
                 const Accuracy& accuracy, std::int64_t& work);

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
