#pragma once

// Between scenes and frames on one side and the reference's models and states on the other. `Real`
// is float, double or Precise.

#include "methods/simulation.hpp"
#include "model/failure.hpp"
#include "solvers/adapter.hpp"

namespace validation {

/// Each number is rounded once, from the scene's exact value.
/// @throws InputError for one that `Real` cannot hold.
template <class Real>
reference::Model<Real> to_model(const Scene& scene);

/// At the scene's start. @throws InputError for a scene that makes no sense once it is rounded.
template <class Real>
reference::Simulation<Real> simulation_of(const Scene& scene,
                                          const reference::Scrutiny& scrutiny = {});

/// Advances one frame, and adds what happened in it to `events`.
template <class Real>
void step_and_count(reference::Simulation<Real>& simulation, Method method, EventHistory& events) {
  simulation.step();
  events.append(simulation.events(),
                method == Method::radau ? simulation.state().halvings : std::vector<int>());
}

/// The part of the scene that a culprit stands for.
struct Place {
  std::string label;
  std::size_t line = 0;
};
Place place_of(const reference::Culprit& culprit, const Scene& scene);

/// What a simulation needs of a frame to continue from it.
template <class Real>
reference::State<Real> to_state(const Frame& frame, const std::vector<RowGroup>& groups);

/// Without index, time, events and what has passed through.
template <class Real>
Frame to_frame(const reference::State<Real>& state, const std::vector<RowGroup>& groups);

}  // namespace validation
