#include <algorithm>
#include <limits>
#include <string>
#include <utility>
#include <vector>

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
                                         const Commission& asked, bool may_be_explicit) {
  if (!island.model.deformables.empty()) return solver_for_mesh(island, asked);
  if (may_be_explicit && asked.tolerance >= finest_in<long double>()) {
    if (auto solver = by_series(island, asked)) return solver;
  }
  if (asked.tolerance >= finest_in<double>())
    return std::make_unique<IslandRun<double>>(island, asked);
  if (asked.tolerance >= finest_in<long double>())
    return std::make_unique<IslandRun<long double>>(island, asked);
  return std::make_unique<IslandRun<Precise>>(island, asked);
}

/// Moves an island that is far from the origin to it, where its rounding is that of its own size.
/// What holds it and cannot turn is put there too, with its anchors left where they were. Returns
/// where the origin then is.
Vector<Precise> centre(IslandModel<Precise>& island) {
  Model<Precise>& model = island.model;
  if (island.members.dynamic == 0 || norm(model.bodies.front().position) < 16) return {};
  Vector<Precise> middle = model.bodies.front().position;
  std::vector<Vector<Precise>> offsets;
  for (Body<Precise>& body : model.bodies) {
    const RigidBody<Precise> rigid(body);
    body.position -= middle;
    offsets.push_back(rigid.movable || rigid.rotates
                          ? Vector<Precise>{}
                          : rotate_back(rigid.orientation, std::exchange(body.position, {})));
  }
  const auto move_anchors = [&](auto& part, std::size_t a, std::size_t b) {
    part.anchor_a += offsets[a];
    part.anchor_b += offsets[b];
  };
  for (Spring<Precise>& spring : model.springs) move_anchors(spring, spring.body_a, spring.body_b);
  for (Joint<Precise>& joint : model.joints) move_anchors(joint, joint.body_a, joint.body_b);
  for (RowJoint<Precise>& joint : model.row_joints) {
    for (Row<Precise>& row : joint.rows) {
      if (row.kind != RowKind::angular) move_anchors(row, joint.body_a, joint.body_b);
    }
  }
  for (Deformable<Precise>& mesh : model.deformables) {
    for (Particle<Precise>& particle : mesh.particles) {
      particle.position -= middle;
      particle.rest_position -= middle;
    }
  }
  return middle;
}

class IslandsRun final : public Integration {
 public:
  IslandsRun(const Model<Precise>& model, const Commission& asked, bool may_be_explicit)
      : dt_(model.settings.dt), state_(blank_state<Precise>(model)) {
    for (IslandModel<Precise>& island : Partition<Precise>::of(model)) {
      const Vector<Precise> origin = centre(island);
      islands_.push_back({island.members, origin, solver_for(island, asked, may_be_explicit)});
    }
  }

  State<Precise> step() override {
    state_.time = ++state_.frame * dt_;
    try {
      for (const Part& island : islands_) advance(island);
    } catch (const NoConvergence& failure) {
      throw NoExactSolution("in frame " + std::to_string(state_.frame) + ' ' + failure.what(),
                            failure.culprit());
    }
    return state_;
  }

  [[nodiscard]] ErrorEstimate shared_error() const override {
    ErrorEstimate error;
    for (const auto& [members, origin, solver] : islands_) {
      const ErrorEstimate own = solver->shared_error();
      error = {std::max(error.position, own.position), std::max(error.velocity, own.velocity),
               std::max(error.force, own.force), std::max(error.break_time, own.break_time)};
    }
    return error;
  }

  void loosen(double error) override {
    for (const auto& [members, origin, solver] : islands_) solver->loosen(error);
  }

  [[nodiscard]] bool is_explicit() const override {
    return std::ranges::any_of(islands_,
                               [](const Part& part) { return part.solver->is_explicit(); });
  }

 private:
  struct Part {
    Membership members;
    Vector<Precise> origin;
    std::unique_ptr<IslandSolver> solver;
  };

  void advance(const Part& island) {
    State<Precise> own = island.solver->advance(state_.frame);
    for (BodyState<Precise>& body : own.bodies) body.position += island.origin;
    for (auto& mesh : own.particles) {
      for (ParticleState<Precise>& particle : mesh) particle.position += island.origin;
    }
    island.members.put(own, state_);
  }

  Precise dt_;
  std::vector<Part> islands_;
  State<Precise> state_;
};

}  // namespace

std::unique_ptr<Integration> Integration::by_islands(const Model<Precise>& model, double tolerance,
                                                     Grade grade, WorkMeter& meter,
                                                     bool may_be_explicit) {
  return std::make_unique<IslandsRun>(model, Commission{tolerance, grade, meter}, may_be_explicit);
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
