#include <algorithm>
#include <deque>
#include <limits>
#include <string>

#include "exact/integration.hpp"
#include "exact/island_run.hpp"

namespace reference {
namespace {

template <class Real>
double epsilon_of() {
  return static_cast<double>(std::numeric_limits<Real>::epsilon());
}

/// The fine run has two stages more, so that it is the better even where frames set both runs'
/// steps.
template <class Real>
Aims aims_for(double tolerance, Integration::Grade grade) {
  const bool is_fine = grade == Integration::Grade::fine;
  return {.stages = (tolerance < 1e-16 ? 10U : 6U) + (is_fine ? 2U : 0U),
          .end = tolerance / (is_fine ? 16384 : 16),
          .within = tolerance / (is_fine ? 512 : 16),
          .epsilon = std::max(epsilon_of<Real>(), tolerance * 1e-8),
          .instant = tolerance,
          .is_nudged = !is_fine};
}

void raise(ErrorEstimate& error, const ErrorEstimate& other) {
  error = {std::max(error.position, other.position), std::max(error.velocity, other.velocity),
           std::max(error.force, other.force), std::max(error.break_time, other.break_time)};
}

template <class Real>
class CollocationRun final : public Integration {
 public:
  CollocationRun(const Model<Precise>& model, double tolerance, Grade grade, WorkMeter& meter)
      : dt_(model.settings.dt), state_(blank_state<Real>(model)) {
    for (const IslandModel<Precise>& island : Partition<Precise>::of(model))
      islands_.emplace_back(island, aims_for<Real>(tolerance, grade), meter);
    if (model.deformables.empty()) return;
    const Model<Precise> soft{.settings = model.settings, .deformables = model.deformables};
    deformables_ = by_extrapolation(soft, tolerance, grade, meter);
  }

  State<Precise> step() override {
    ++state_.frame;
    try {
      for (IslandRun<Real>& island : islands_) island.advance(state_.frame, state_);
    } catch (const NoConvergence& failure) {
      throw NoExactSolution("in frame " + std::to_string(state_.frame) + ' ' + failure.what(),
                            failure.culprit());
    }
    State<Precise> result = Conversion<Precise, Real>::of(state_);
    result.time = state_.frame * dt_;
    if (deformables_) result.particles = deformables_->step().particles;
    return result;
  }

  [[nodiscard]] ErrorEstimate shared_error() const override {
    ErrorEstimate error = deformables_ ? deformables_->shared_error() : ErrorEstimate{};
    for (const IslandRun<Real>& island : islands_) raise(error, island.shared_error());
    return error;
  }

 private:
  Precise dt_;
  std::deque<IslandRun<Real>> islands_;
  std::unique_ptr<Integration> deformables_;  ///< which touch no body
  State<Real> state_;
};

}  // namespace

std::unique_ptr<Integration> Integration::by_collocation(const Model<Precise>& model,
                                                         double tolerance, Grade grade,
                                                         WorkMeter& meter) {
  constexpr double kHeadroom = 0x1p20;  // a fine step's aim is then 64 roundings
  if (tolerance >= kHeadroom * epsilon_of<double>())
    return std::make_unique<CollocationRun<double>>(model, tolerance, grade, meter);
  if (tolerance >= kHeadroom * epsilon_of<long double>())
    return std::make_unique<CollocationRun<long double>>(model, tolerance, grade, meter);
  return std::make_unique<CollocationRun<Precise>>(model, tolerance, grade, meter);
}

State<Precise> starting_state(const Model<Precise>& model) {
  State<Precise> state = World<Precise>(model).state(0);
  if (model.row_joints.empty() && model.joints.empty()) return state;
  State<Precise> rigid = blank_state<Precise>(model);
  for (const IslandModel<Precise>& island : Partition<Precise>::of(model)) {
    Mechanism<Precise> mechanism(island.model, epsilon_of<Precise>());
    mechanism.read_rows();
    island.members.put(mechanism.state(std::vector<Precise>(mechanism.rows.size())), rigid);
  }
  rigid.particles = std::move(state.particles);
  return rigid;
}

}  // namespace reference
