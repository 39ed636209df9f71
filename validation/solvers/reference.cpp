// The solvers `reference`, `double` and `float`: the reference's schemes in three number types.

#include "math/precise.hpp"
#include "methods/simulation.hpp"
#include "solvers/reference_model.hpp"

namespace validation {
namespace {

template <class Real>
void run_reference(const Scene& scene, FrameSink& sink) {
  reference::Simulation<Real> simulation = simulation_of<Real>(scene);
  const std::vector<RowGroup> groups = row_groups(scene);
  EventHistory events;
  std::optional<Passed> passed;
  std::int64_t stepped = 0;
  const auto step = [&] {
    ++stepped;
    try {
      step_and_count(simulation, scene.solver.method, events);
      if (const auto& passage = simulation.state().passed; passage && !passed)
        passed = {*passage, stepped};
    } catch (const reference::NoConvergence& failure) {
      const Place place = place_of(failure.culprit(), scene);
      throw no_convergence_at(scene, stepped, place.label, "no convergence", place.line);
    }
  };
  deliver_frames(scene, sink, step, [&] {
    Frame frame = to_frame(simulation.state(), groups);
    frame.events = events;
    frame.passed = passed;
    return frame;
  });
}

}  // namespace

// Irrational inputs and closed forms have 45 digits, so 40 is what can be asked of the reference.
const Solver kReferenceSolver{.name = "reference",
                              .description = "the same scheme at 50 digits",
                              .arithmetic = {.relative = 1e-40},
                              .features = kEveryFeature,
                              .solve = run_reference<Precise>,
                              .format = with_digits<40>};

const Solver kDoubleSolver{.name = "double",
                           .description = "the same scheme in double",
                           .arithmetic = {.relative = 0x1p-52},
                           .features = kEveryFeature,
                           .solve = run_reference<double>,
                           .format = with_digits<17>};

const Solver kFloatSolver{.name = "float",
                          .description = "the same scheme in float",
                          .arithmetic = {.relative = 0x1p-23},
                          .features = kEveryFeature,
                          .solve = run_reference<float>,
                          .format = with_digits<9>};

}  // namespace validation
