// A mesh's motion by steps that resolve its fastest ringing, and keep its energy. So what they get
// wrong of a fast mode is its phase, and two runs show that at its full size.

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "exact/lone_mesh.hpp"

namespace reference {
namespace {

/// Kicks and drifts in turn, as shares of a step, beginning and ending with a kick.
struct Splitting {
  std::vector<double> kicks;
  std::vector<double> drifts;
  double longest;  ///< a coarse step, in radians of the fastest mode: 0.9 of the stable one
  double finer;    ///< how many times as many steps a fine run takes
};

const Splitting kLeapfrog{{0.5, 0.5}, {1}, 1.8, 4.0 / 3};

/// Of order 4: Blanes and Moan's SRKN₆ᵇ.
const Splitting kBlanesMoan = [] {
  const std::array b{0.0829844064174052, 0.396309801498368, -0.0390563049223486};
  const std::array a{0.245298957184271, 0.604872665711080};
  const double last = 0.5 - a[0] - a[1];
  return Splitting{{b[0], b[1], b[2], 1 - 2 * (b[0] + b[1] + b[2]), b[2], b[1], b[0]},
                   {a[0], a[1], last, last, a[1], a[0]},
                   2.7,
                   1.5};
}();

class SplittingRun final : public LoneMesh {
 public:
  SplittingRun(const Model<Precise>& model, const Commission& asked)
      : LoneMesh(model),
        asked_(asked),
        slowest_(std::max(1 / mechanism.world.settings.dt, 8 * fastest_curve_of(model))) {
    for (std::size_t i = 0; i < free.size(); ++i) {
      const auto n = static_cast<double>(i * i);
      fastest_mode_.push_back({std::sin(n + 1), std::sin(2 * n + 2), std::sin(3 * n + 3)});
    }
    find_frequency(64);
  }

  /// Returns false if it would take more work than that.
  bool plan(double most_work) {
    const double radians = frequency_ * mechanism.world.settings.dt * asked_.frames();
    const auto angle_for = [&](const Splitting& scheme, double work) {
      return radians * cost() * static_cast<double>(scheme.drifts.size()) * (1 + scheme.finer) /
             work;
    };
    // A mode's phase is off by about 1e-5 (ω h)⁴ a radian, and the fastest are seldom large.
    const double accurate = std::pow(1e7 * asked_.tolerance / radians, 0.25);
    const bool affords_order = angle_for(kBlanesMoan, asked_.usual_work()) <= kBlanesMoan.longest;
    scheme_ = affords_order ? &kBlanesMoan : &kLeapfrog;
    angle_ = std::min(scheme_->longest, std::max(angle_for(*scheme_, asked_.usual_work()),
                                                 affords_order ? accurate : 0));
    return affords_order || (most_work > asked_.usual_work() &&
                             angle_for(kLeapfrog, most_work) <= kLeapfrog.longest);
  }

  [[nodiscard]] ErrorEstimate shared_error() const override {
    const double rounding = 16 * kEpsilon * length;
    return {.position = rounding * std::sqrt(evaluations_),
            .velocity = rounding * frequency_,
            .force = rounding * mass * square(frequency_)};
  }

 private:
  /// Of one evaluation, in the units of Accuracy::work_budget.
  [[nodiscard]] double cost() const {
    return 2 + 0.3 * static_cast<double>(mesh.elements.size()) +
           0.1 * static_cast<double>(free.size());
  }

  const std::vector<Vector<double>>& forces() {
    ++evaluations_;
    return mechanism.meshes.forces_on(0, mechanism.moment().curves);
  }

  /// By the power method, on difference quotients.
  void find_frequency(int rounds) {
    const std::vector<Node<double>> before = mesh.nodes;
    const std::vector<Vector<double>> at_rest = forces();
    const double step = 1e-7 * mechanism.length();
    double squared = 0;
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < free.size(); ++i) free[i]->position += step * fastest_mode_[i];
      const std::vector<Vector<double>>& moved = forces();
      double old_size = 0;
      double size = 0;
      double largest = 0;
      for (std::size_t i = 0; i < free.size(); ++i) {
        const std::size_t node = free[i] - mesh.nodes.data();
        free[i]->position = before[node].position;
        old_size += free[i]->mass * squared_norm(fastest_mode_[i]);
        fastest_mode_[i] = free[i]->inverse_mass / step * (at_rest[node] - moved[node]);
        size += free[i]->mass * squared_norm(fastest_mode_[i]);
        largest = std::max(largest, norm(fastest_mode_[i]));
      }
      if (!(largest > 0)) break;
      for (Vector<double>& part : fastest_mode_) part *= 1 / largest;
      squared = std::sqrt(size / old_size);
    }
    frequency_ = std::max({frequency_, slowest_, std::sqrt(squared)});
    found_at_ = evaluations_;
  }

  void receive(std::size_t particle, const Vector<double>& impulse) override {
    free[particle]->velocity += free[particle]->inverse_mass * impulse;
  }

  // A mesh stiffens as it is strained. Steps that turn out too long for that are taken again.
  void move(double start, double span) override {
    const std::vector<Node<double>> before = mesh.nodes;
    const std::vector<Vector<double>> mode = fastest_mode_;
    const double spent = evaluations_;
    for (int attempt = 0; attempt < 8; ++attempt) {
      const double assumed = frequency_;
      const double coarse = std::ceil(span * assumed / angle_);
      const double steps = asked_.is_fine() ? std::ceil(coarse * scheme_->finer) : coarse;
      take_steps(start, span / steps, static_cast<std::int64_t>(steps));
      const bool is_finite = std::ranges::all_of(free, [](const Node<double>* node) {
        return std::isfinite(squared_norm(node->velocity));
      });
      if (is_finite && evaluations_ > found_at_ + 256) find_frequency(8);
      if (is_finite && frequency_ * span / steps <= 1.05 * scheme_->longest) {
        return asked_.meter.record(static_cast<std::int64_t>((evaluations_ - spent) * cost()));
      }
      std::ranges::copy(before, mesh.nodes.begin());
      fastest_mode_ = mode;
      frequency_ = 1.3 * assumed;
    }
    throw NoExactSolution(NoExactSolution::Reason::over_budget,
                          "in frame " + std::to_string(asked_.meter.frame()) +
                              " a deformable is strained until it is too stiff to integrate");
  }

  void take_steps(double start, double h, std::int64_t steps) {
    const auto kick = [&](double time, double duration) {
      mechanism.enter(mechanism.moment_at(time));
      const Vector<double>* on = forces().data();
      const Vector<double> fall = duration * mechanism.world.settings.gravity;
      for (Node<double>* node : free)
        node->velocity += fall + duration * node->inverse_mass * on[node - mesh.nodes.data()];
    };
    kick(start, scheme_->kicks[0] * h);
    for (std::int64_t step = 0; step < steps; ++step) {
      double share = 0;
      for (std::size_t i = 1; i < scheme_->kicks.size(); ++i) {
        const double duration = scheme_->drifts[i - 1] * h;
        for (Node<double>* node : free) node->position += duration * node->velocity;
        share += scheme_->drifts[i - 1];
        const bool joins_next = i + 1 == scheme_->kicks.size() && step + 1 < steps;
        kick(start + (static_cast<double>(step) + share) * h,
             (joins_next ? 2 : 1) * scheme_->kicks[i] * h);
      }
    }
  }

  Commission asked_;
  double slowest_;  ///< the least frequency to plan for
  const Splitting* scheme_ = nullptr;
  double angle_ = 0;      ///< of a coarse step
  double frequency_ = 0;  ///< the highest so far, in rad/s
  std::vector<Vector<double>> fastest_mode_;
  double evaluations_ = 0;
  double found_at_ = 0;
};

}  // namespace

std::unique_ptr<IslandSolver> by_splitting(const IslandModel<Precise>& island,
                                           const Commission& asked, double most_work) {
  if (island.model.deformables.front().stiffness_damping > 0) return nullptr;
  auto run = std::make_unique<SplittingRun>(island.model, asked);
  return run->plan(most_work) ? std::move(run) : nullptr;
}

}  // namespace reference
