#pragma once

#include <memory>
#include <vector>

#include "model/failure.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace reference {

/// Advances a model by the scheme that its settings name. `Real` is float, double or Precise.
/// Separate simulations share nothing, and may run on separate threads.
template <class Real>
class Simulation {
 public:
  /// Throws std::invalid_argument, naming the part and the cause, if the model is malformed.

  explicit Simulation(const Model<Real>& model, const Scrutiny& scrutiny = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Advances one frame. A scheme that is unstable runs on into infinities and NaNs.
  /// If radau cannot solve its equations it throws NoConvergence, and the state is as it was.
  void step();

  /// Goes on from `state`, as if it had stepped there itself: later kicks are still to come, and a
  /// joint's angle keeps the model's zero. Of the counted angles it takes only the whole
  /// turns. The state's time and events are not read, nor any force but those of State::contacts,
  /// which the next substep recalls.
  /// Throws std::invalid_argument, and changes nothing, if the state is not of this model.
  void continue_from(const State<Real>& state);

  /// A copy of the present state.
  [[nodiscard]] State<Real> state() const;
  /// State::events, without the copy. The next step overwrites them.
  [[nodiscard]] const std::vector<int>& events() const;

 private:
  class Scheme;
  std::unique_ptr<Scheme> scheme_;
};

}  // namespace reference
