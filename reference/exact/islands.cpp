#include <algorithm>
#include <limits>
#include <string>

#include "collocation/partition.hpp"
#include "exact/integration.hpp"
#include "exact/island_run.hpp"

namespace reference {
namespace {

/// The tolerance that an arithmetic can reach: a fine step's aim is then 64 roundings.
template <class Real>
double finest_in() {
  return 0x1p20 * static_cast<double>(std::numeric_limits<Real>::epsilon());
}

std::unique_ptr<IslandSolver> solver_for_mesh(const IslandModel<Precise>& island,
                                              Commission asked) {
  if (asked.tolerance < kFinestForMeshes) {
    throw NoExactSolution(NoExactSolution::Reason::over_budget,
                          "its mesh cannot be followed to so many digits");
  }
  if (island.members.is_mesh_alone()) {
    if (auto solver = by_splitting(island, asked, asked.usual_work())) return solver;
    if (auto solver = by_modes(island, asked)) return solver;
    if (auto solver = by_splitting(island, asked, asked.most_work())) return solver;
  }
  asked.tolerance = std::max(asked.tolerance, finest_in<double>());
  return std::make_unique<IslandRun<double>>(island, asked);
}

std::unique_ptr<IslandSolver> solver_for(const IslandModel<Precise>& island,
                                         const Commission& asked) {
  if (!island.model.deformables.empty()) return solver_for_mesh(island, asked);
  if (asked.tolerance >= finest_in<double>())
    return std::make_unique<IslandRun<double>>(island, asked);
  if (asked.tolerance >= finest_in<long double>())
    return std::make_unique<IslandRun<long double>>(island, asked);
  return std::make_unique<IslandRun<Precise>>(island, asked);
}

class IslandsRun final : public Integration {
 public:
  IslandsRun(const Model<Precise>& model, const Commission& asked)
      : dt_(model.settings.dt), state_(blank_state<Precise>(model)) {
    for (const IslandModel<Precise>& island : Partition<Precise>::of(model))
      islands_.emplace_back(island.members, solver_for(island, asked));
  }

  State<Precise> step() override {
    state_.time = ++state_.frame * dt_;
    try {
      for (const auto& [members, solver] : islands_)
        members.put(solver->advance(state_.frame), state_);
    } catch (const NoConvergence& failure) {
      throw NoExactSolution("in frame " + std::to_string(state_.frame) + ' ' + failure.what(),
                            failure.culprit());
    }
    return state_;
  }

  [[nodiscard]] ErrorEstimate shared_error() const override {
    ErrorEstimate error;
    for (const auto& [members, solver] : islands_) {
      const ErrorEstimate own = solver->shared_error();
      error = {std::max(error.position, own.position), std::max(error.velocity, own.velocity),
               std::max(error.force, own.force), std::max(error.break_time, own.break_time)};
    }
    return error;
  }

  void loosen(double error) override {
    for (const auto& [members, solver] : islands_) solver->loosen(error);
  }

 private:
  Precise dt_;
  std::vector<std::pair<Membership, std::unique_ptr<IslandSolver>>> islands_;
  State<Precise> state_;
};

}  // namespace

std::unique_ptr<Integration> Integration::by_islands(const Model<Precise>& model, double tolerance,
                                                     Grade grade, WorkMeter& meter) {
  return std::make_unique<IslandsRun>(model, Commission{tolerance, grade, meter});
}

State<Precise> starting_state(const Model<Precise>& model) {
  if (model.row_joints.empty() && model.joints.empty()) return World<Precise>(model).state(0);
  State<Precise> state = blank_state<Precise>(model);
  for (const IslandModel<Precise>& island : Partition<Precise>::of(model)) {
    Mechanism<Precise> mechanism(island.model, 0);
    mechanism.read_rows();
    island.members.put(mechanism.state(std::vector<Precise>(mechanism.rows.size())), state);
  }
  return state;
}

}  // namespace reference
