#include "solvers/reference_step.hpp"

#include <memory>
#include <stdexcept>

#include "solvers/reference_model.hpp"

namespace validation {
namespace {

template <class Real>
std::function<Frame(const Frame&, std::int64_t)> stepping_in(const Scene& scene) {
  return [simulation = std::make_shared<reference::Simulation<Real>>(simulation_of<Real>(scene)),
          groups = row_groups(scene),
          method = scene.solver.method](const Frame& start, std::int64_t frames) {
    simulation->continue_from(to_state<Real>(start, groups));
    EventHistory events = start.events;
    for (std::int64_t i = 0; i < frames; ++i) step_and_count(*simulation, method, events);
    Frame frame = to_frame(simulation->state(), groups);
    frame.events = events;
    return frame;
  };
}

}  // namespace

ReferenceStepper::ReferenceStepper(const Scene& scene, bool fifty_digits)
    : dt_(scene.solver.dt),
      advance_(fifty_digits ? stepping_in<Precise>(scene) : stepping_in<double>(scene)) {}

Frame ReferenceStepper::step_from(const Frame& start, std::int64_t frames) {
  if (frames < 1) throw std::invalid_argument("the reference must step at least one frame");
  Frame frame;
  try {
    frame = advance_(start, frames);
  } catch (const reference::NoConvergence& failure) {
    throw NoConvergence(failure.what());
  }
  frame.index = start.index + frames;
  frame.time = frame.index * dt_;
  return frame;
}

bool has_other_motions(const Scene& scene, const Frame& start, std::int64_t frames) {
  if (!scene.contact || scene.solver.method != Method::radau) return false;
  reference::Simulation<double> simulation = simulation_of<double>(scene, {.seeks_freedom = true});
  simulation.continue_from(to_state<double>(start, row_groups(scene)));
  try {
    for (std::int64_t i = 0; i < frames && !simulation.state().freedom; ++i) simulation.step();
  } catch (const reference::NoConvergence& failure) {
    throw NoConvergence(failure.what());
  }
  return simulation.state().freedom.has_value();
}

}  // namespace validation
