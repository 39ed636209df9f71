#include "exact/statics/statics.hpp"

#include <algorithm>

#include "exact/statics/equilibrium.hpp"
#include "exact/statics/modes.hpp"
#include "laws/check_model.hpp"

namespace reference {

struct Statics::Parts {
  statics::Structure structure;
  statics::ConstrainedSolver solver{structure.ledger()};
  std::function<void(const std::string&)> progress;
  std::size_t pins;
  statics::Equilibrium equilibrium;

  Parts(const Model<Precise>& model, const StaticsOptions& options)
      : structure(model, options), progress(options.progress), pins(model.pins.size()) {}
};

Statics::Statics(const Model<Precise>& model, const StaticsOptions& options) {
  ModelCheck<Precise>::run(model);
  parts_ = std::make_unique<Parts>(model, options);
  statics::Structure& structure = parts_->structure;
  if (const auto open = structure.close_joints(statics::kStepsToClose))
    throw NoEquilibrium(*open, "cannot be closed: other joints contradict it");
  for (;;) {
    parts_->equilibrium = {};
    parts_->equilibrium = find_equilibrium(structure, parts_->solver, parts_->progress);
    if (structure.mechanism().break_a_spring()) continue;
    if (structure.mechanism().progress() == 1) return;
    structure.drive_on(parts_->equilibrium.at, parts_->solver);
  }
}

Statics::~Statics() = default;

Rest Statics::rest() const {
  statics::Structure& structure = parts_->structure;
  const auto& [at, last_step, reaction_change] = parts_->equilibrium;
  const auto largest = [](const statics::Values& v) {
    return v.size() == 0 ? 0 : v.lpNorm<Eigen::Infinity>();
  };
  Rest result{
      .state = structure.mechanism().state(at.reactions),
      .position_error = 4 * largest(last_step) + 0x1p-46 * largest(structure.travel()) + 0x1p-100};
  result.force_error = 4 * reaction_change + 0x1p-46 * largest(at.reactions) +
                       structure.mechanism().stiffest_spring() * result.position_error;
  result.state.pins.resize(parts_->pins);
  for (const statics::Solid& solid : structure.solids()) {
    auto& particles = result.state.particles.emplace_back(solid.nodes().particles());
    for (std::size_t i = 0; i < particles.size(); ++i)
      particles[i].position = solid.nodes().position(i);
    result.solids.push_back(solid.report(result.state.pins));
  }
  // A pin's reaction is off by no more than the forces that are left over.
  if (parts_->pins > 0) result.force_error += at.force.lpNorm<1>() + 0x1p-46 * at.force_size.sum();
  return result;
}

// The rows' penalties can make a stable mechanism fail to factorise, but not the other way round.
bool Statics::is_stable() {
  const statics::Linearisation& at = parts_->equilibrium.at;
  if (at.force.size() == 0) return true;
  parts_->structure.prepare(parts_->solver, at, at.holding_rows(), 0);
  return parts_->solver.factorise() ||
         std::ranges::all_of(modes(1), [](const Mode& mode) { return mode.eigenvalue >= 0; });
}

std::vector<Mode> Statics::modes(std::size_t count) {
  statics::Structure& structure = parts_->structure;
  if (structure.layout().size() == 0) return {};
  const auto [values, vectors] = lowest_modes(structure, parts_->equilibrium.at, parts_->solver,
                                              static_cast<statics::Index>(count), parts_->progress);
  std::vector<Mode> result;
  for (statics::Index i = 0; i < values.size(); ++i) {
    Mode& mode = result.emplace_back(Mode{.eigenvalue = values[i]});
    structure.mechanism().describe(vectors.col(i), mode);
    for (const statics::Solid& solid : structure.solids()) {
      mode.particles.push_back(solid.nodes().motion(vectors.col(i)));
      mode.particles.back().resize(solid.nodes().particles());
    }
  }
  std::ranges::stable_sort(result, {}, &Mode::eigenvalue);
  return result;
}

}  // namespace reference
