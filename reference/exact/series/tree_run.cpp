// One run of an island that is a large tree of joints, by its Taylor series.

#include <algorithm>
#include <cmath>
#include <limits>

#include "exact/island_solver.hpp"
#include "exact/schedule.hpp"
#include "exact/series/tree.hpp"
#include "exact/shared_error.hpp"
#include "model/conversion.hpp"

namespace reference {
namespace {

class TreeRun final : public IslandSolver {
  using Real = series::Tree::Real;

 public:
  TreeRun(const IslandModel<Precise>& model, const Commission& asked)
      : asked_(asked),
        degree_(series::kDegree - (asked.is_fine() ? 0 : 2)),
        island_({Conversion<Real, Precise>::of(model.model), model.members}, kRounding),
        mechanism_(island_.mechanism),
        error_(model.model, aims_) {
    aim_at(asked.tolerance);
    // The coarse run is disturbed by far more than the rounding that both would share, so that they
    // part wherever the motion magnifies that.
    if (auto branches = series::Tree::branches_of(mechanism_); !branches.empty())
      tree_.emplace(mechanism_, std::move(branches), asked.is_fine() ? 0 : 32 * kRounding);
  }

  [[nodiscard]] bool is_explicit() const override { return tree_.has_value(); }

  State<Precise> advance(std::int64_t frame) override {
    const Real& dt = mechanism_.world.settings.dt;
    if (frame == 1 || damps_) {
      begin(true);
      begin(false);  // at the poses that are now closed
    }
    for (Real remaining = dt; remaining > 0;) {
      asked_.meter.charge(step_cost());
      mechanism_.take_sizes();
      // No body turns so far that its joint's whole turns could be miscounted.
      const double longest = std::min(tree_->expand(degree_, aims_.end), 1 / mechanism_.spin());
      if (!(longest > 0x1p-40 * dt)) give_up();
      const Real h = remaining / std::max<Real>(1, std::ceil(remaining / longest));
      tree_->move(degree_, h);
      remaining -= h;
      uncounted_ += static_cast<double>(h) * mechanism_.spin();
      if (uncounted_ > 0.25) {
        mechanism_.count_turns(h);
        uncounted_ = 0;
      }
      error_.note_step(true, {});
      begin(false);
    }
    State<Real> own = island_.state();
    error_.note_frame(island_, own, static_cast<double>(Real(frame) * dt));
    if (damps_) mechanism_.damp(own);
    return Conversion<Precise, Real>::of(own);
  }

  [[nodiscard]] ErrorEstimate shared_error() const override { return error_.estimate(); }

  void loosen(double error) override {
    aim_at(std::max(asked_.tolerance, loosened_to(error, mechanism_.length())));
  }

 private:
  static constexpr double kRounding = std::numeric_limits<double>::epsilon();

  /// In the units of Accuracy::work_budget, as measured. A large tree's terms outgrow the cache.
  [[nodiscard]] std::int64_t step_cost() const {
    const auto bodies = static_cast<std::int64_t>(mechanism_.dynamic());
    return (bodies < 500 ? 64 : 128) * bodies;
  }

  /// With two terms more, the fine run's steps are about as long as the coarse run's.
  void aim_at(double tolerance) {
    aims_ = {.end = tolerance / (asked_.is_fine() ? 512 : 16), .epsilon = kRounding};
  }

  void begin(bool is_jolted) {
    if (!tree_->begin(aims_.end, is_jolted, island_.forces)) give_up();
  }

  [[noreturn]] void give_up() const {
    throw NoExactSolution(NoExactSolution::Reason::over_budget,
                          "it is too stiff or too large to integrate: in frame " +
                              std::to_string(asked_.meter.frame()) +
                              " rounding swamps the forces in its joints");
  }

  Commission asked_;
  std::size_t degree_;
  Aims aims_;
  Island<Real> island_;
  Mechanism<Real>& mechanism_;
  SharedError error_;
  bool damps_ = damps(mechanism_.world);
  double uncounted_ = 0;  ///< radians that a body may have turned since turns were counted
  std::optional<series::Tree> tree_;
};

}  // namespace

std::unique_ptr<IslandSolver> by_series(const IslandModel<Precise>& island,
                                        const Commission& asked) {
  constexpr std::size_t kFewestBodies = 32;
  const Model<Precise>& model = island.model;
  if (island.members.dynamic < kFewestBodies || !model.springs.empty() ||
      !model.row_joints.empty() || !model.kicks.empty() || !model.loads.empty() ||
      std::ranges::count(model.bodies, BodyKind::kinematic, &Body<Precise>::kind) > 0)
    return nullptr;
  auto run = std::make_unique<TreeRun>(island, asked);
  return run->is_explicit() ? std::move(run) : nullptr;
}

}  // namespace reference
