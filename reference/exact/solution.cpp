#include "exact/solution.hpp"

#include <algorithm>
#include <exception>
#include <limits>
#include <optional>

#include "exact/closed_form.hpp"
#include "exact/integration.hpp"
#include "exact/scales.hpp"
#include "laws/check_model.hpp"

namespace reference {
namespace {

void check(const Accuracy& accuracy) {
  if (!(accuracy.tolerance >= 1e-35 && accuracy.tolerance <= 1e-3)) {
    throw std::invalid_argument("the tolerance must be between 1e-35 and 1e-3");
  }
  if (accuracy.work_budget < 0 || accuracy.frames < 0) {
    throw std::invalid_argument("the work budget and the number of frames must not be negative");
  }
}

void require_smooth(const Model<Precise>& model) {
  const auto refuse = [](const std::string& cause) {
    throw NoExactSolution(NoExactSolution::Reason::not_smooth,
                          "a scene with " + cause + " is not smooth");
  };
  if (!model.row_joints.empty()) refuse("rows");
  if (!model.joints.empty()) refuse("hinges");
  const bool has_sphere = std::any_of(model.bodies.begin(), model.bodies.end(),
                                      [](const Body<Precise>& b) { return b.radius.has_value(); });
  if (!model.deformables.empty() && (has_sphere || !model.colliders.empty())) {
    refuse("contacts");
  }
}

/// The error before anything has moved.
ErrorEstimate rounding_in(const World<Precise>& world) {
  const auto scales = Scales<Precise>::of(world);
  const Precise share = 4 * std::numeric_limits<Precise>::epsilon();
  return {.position = static_cast<double>(share * std::max<Precise>(scales.length, 1)),
          .velocity = static_cast<double>(share * std::max(scales.speed, scales.spin))};
}

/// The largest differences between two runs so far.
class Disagreement {
 public:
  void include(const State<Precise>& a, const State<Precise>& b) {
    for (std::size_t i = 0; i < a.bodies.size(); ++i) include(a.bodies[i], b.bodies[i]);
    for (std::size_t i = 0; i < a.particles.size(); ++i) {
      for (std::size_t j = 0; j < a.particles[i].size(); ++j) {
        raise(largest_.position, a.particles[i][j].position - b.particles[i][j].position);
        raise(largest_.velocity, a.particles[i][j].velocity - b.particles[i][j].velocity);
      }
    }
    const auto lasted = [&](const SpringState<Precise>& s) {
      return s.broken ? s.break_time : a.time;
    };
    for (std::size_t i = 0; i < a.springs.size(); ++i) {
      raise(largest_.force, a.springs[i].force - b.springs[i].force);
      raise(largest_.break_time, lasted(a.springs[i]) - lasted(b.springs[i]));
    }
  }

  /// Twice the disagreement bounds the fine run's error if that is under 2/3 of the coarse run's.
  /// Halving the steps makes it far less than that, until rounding takes over.
  [[nodiscard]] ErrorEstimate error_with(const ErrorEstimate& shared) const {
    return {.position = 2 * largest_.position + shared.position,
            .velocity = 2 * largest_.velocity + shared.velocity,
            .force = 2 * largest_.force + shared.force,
            .break_time = 2 * largest_.break_time + shared.break_time};
  }

 private:
  static void raise(double& largest, const Precise& difference) {
    largest = std::max(largest, std::abs(static_cast<double>(difference)));
  }
  static void raise(double& largest, const Vector<Precise>& difference) {
    for (std::size_t i = 0; i < 3; ++i) raise(largest, difference[i]);
  }

  void include(const BodyState<Precise>& a, const BodyState<Precise>& b) {
    raise(largest_.position, a.position - b.position);
    raise(largest_.position, a.orientation.w - b.orientation.w);
    raise(largest_.position, a.orientation.vec - b.orientation.vec);
    raise(largest_.velocity, a.velocity - b.velocity);
    raise(largest_.velocity, a.angular_velocity - b.angular_velocity);
  }

  ErrorEstimate largest_;
};

}  // namespace

struct ExactSolution::Parts {
  WorkMeter meter;
  std::size_t colliders;
  std::optional<ClosedForm> closed_form;
  std::unique_ptr<Integration> coarse;
  std::unique_ptr<Integration> fine;
  Disagreement disagreement;
  State<Precise> state;
  ErrorEstimate error;
  std::exception_ptr refusal;  ///< a run that has thrown is in mid-frame, and cannot go on

  Parts(const Model<Precise>& model, const Accuracy& accuracy)
      : meter(accuracy), colliders(model.colliders.size()), closed_form(ClosedForm::of(model)) {
    const World<Precise> start(model);
    publish(start.state(0));
    error = rounding_in(start);
    if (closed_form) return;
    coarse = Integration::of(model, accuracy.tolerance, Integration::Grade::coarse, meter);
    fine = Integration::of(model, accuracy.tolerance, Integration::Grade::fine, meter);
  }

  void publish(State<Precise> next) {
    state = std::move(next);
    state.collider_forces.resize(colliders);
  }

  void step() {
    if (closed_form) {
      publish(closed_form->state(state.frame + 1));
      error = closed_form->error(state.time);
      return;
    }
    meter.begin_frame(state.frame + 1);
    const State<Precise> rough = coarse->step();
    publish(fine->step());
    disagreement.include(rough, state);
    error = disagreement.error_with(fine->shared_error());
  }
};

ExactSolution::ExactSolution(const Model<Precise>& model, const Accuracy& accuracy) {
  check(accuracy);
  require_smooth(checked(model));
  parts_ = std::make_unique<Parts>(model, accuracy);
}

ExactSolution::ExactSolution(ExactSolution&&) noexcept = default;
ExactSolution& ExactSolution::operator=(ExactSolution&&) noexcept = default;
ExactSolution::~ExactSolution() = default;

void ExactSolution::step() {
  if (parts_->refusal) std::rethrow_exception(parts_->refusal);
  try {
    parts_->step();
  } catch (const NoExactSolution&) {
    parts_->refusal = std::current_exception();
    throw;
  }
}

const State<Precise>& ExactSolution::state() const { return parts_->state; }
const ErrorEstimate& ExactSolution::error() const { return parts_->error; }
bool ExactSolution::is_closed_form() const { return parts_->closed_form.has_value(); }
std::int64_t ExactSolution::work() const { return parts_->meter.spent(); }

}  // namespace reference
