#include "exact/solution.hpp"

#include <algorithm>
#include <exception>
#include <limits>
#include <optional>
#include <utility>

#include "exact/closed_form.hpp"
#include "exact/contact/ladder.hpp"
#include "exact/disagreement.hpp"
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

void refuse(const std::string& cause) {
  throw NoExactSolution(NoExactSolution::Reason::not_smooth, cause);
}

/// These three depend on the substep for what they do.
void require_limit(const Drive<Precise>& drive, bool is_distance) {
  if (drive.model == RowModel::velocity_based)
    refuse("a velocity_based row stiffens without end as the substep shrinks");
  if (drive.model != RowModel::hard || !drive.target) return;
  if (drive.target_velocity != 0)
    refuse("a hard row cannot both keep to a target and move at a target velocity");
  if (is_distance && *drive.target == 0)
    refuse("a hard distance row with the target 0 has no direction to act in");
}

void require_smooth(const Model<Precise>& model) {
  for (const RowJoint<Precise>& joint : model.row_joints) {
    for (const Row<Precise>& row : joint.rows)
      require_limit(row.drive, row.kind == RowKind::distance);
  }
  for (const Joint<Precise>& joint : model.joints) {
    if (joint.drive) require_limit(*joint.drive, false);
  }
  if (!model.contact && may_have_contacts(model)) refuse("a scene with contacts is not smooth");
}

/// What a method refuses is no fault of the model.
Model<Precise> without_method(Model<Precise> model) {
  model.settings.method = Method::xpbd;
  return model;
}

/// Whether an explicit method needs many steps a frame to stay stable, for the sake of motions that
/// may have died away. An implicit one does not.
bool may_be_stiff(const World<Precise>& world) {
  Precise pace = Scales<Precise>::of(world).frequency;
  for (const SpringLink<Precise>& spring : world.springs) {
    const Spring<Precise>& given = spring.given;
    for (const BodyPoint<Precise>& end : {spring.anchor_a.point(), spring.anchor_b.point()}) {
      const Precise turning = end.body->largest_inverse_inertia();
      const Precise w = end.body->inverse_mass + squared_norm(end.arm) * turning;
      pace = std::max(pace, (given.damping + given.clamp_damping) * w +
                                (given.clamp_damping * square(given.rest_length) +
                                 given.clamp_angular_damping) *
                                    turning);
    }
  }
  return pace * world.settings.dt > 100;
}

/// Whether the explicit extrapolation knows all that the model holds.
bool is_plain(const Model<Precise>& model) {
  return model.row_joints.empty() && model.joints.empty() && model.pins.empty() &&
         model.soft_loads.empty() && model.soft_kicks.empty() &&
         std::ranges::all_of(model.deformables, [](const Deformable<Precise>& body) {
           return body.stiffness_damping == 0;
         });
}

/// Whether a mesh rings too fast for the extrapolation, which spends over 30 units on a tetrahedron
/// for each radian.
bool outruns_extrapolation(const Model<Precise>& model, const Accuracy& accuracy) {
  const World<Precise> world(Model<Precise>{.deformables = model.deformables});
  std::size_t cells = 0;
  for (const SoftBody<Precise>& body : world.soft_bodies) cells += body.elements.size();
  const Precise radians = Scales<Precise>::of(world).frequency * model.settings.dt *
                          std::max<std::int64_t>(accuracy.frames, 1);
  return 30 * radians * cells > accuracy.work_budget;
}

/// Whether both runs could afford a few steps of collocation, at about 4,000 units a jointed body.
bool affords_collocation(const Model<Precise>& model, const Accuracy& accuracy) {
  return std::ssize(model.joints) * 8 * 4000 <= accuracy.work_budget;
}

enum class Way { extrapolation, islands, collocation };

/// The error before anything has moved.
ErrorEstimate rounding_in(const World<Precise>& world) {
  const auto scales = Scales<Precise>::of(world);
  const Precise share = 4 * std::numeric_limits<Precise>::epsilon();
  return {.position = static_cast<double>(share * std::max<Precise>(scales.length, 1)),
          .velocity = static_cast<double>(share * std::max(scales.speed, scales.spin))};
}

/// A coarse and a fine run by one method, on a budget of their own.
class Runs {
 public:
  Runs(const Model<Precise>& model, const Accuracy& accuracy, Way way) : meter_(accuracy) {
    const auto make = [&](Integration::Grade grade) {
      return way == Way::extrapolation
                 ? Integration::by_extrapolation(model, accuracy.tolerance, grade, meter_)
                 : Integration::by_islands(model, accuracy.tolerance, grade, meter_,
                                           way == Way::islands);
    };
    coarse_ = make(Integration::Grade::coarse);
    fine_ = make(Integration::Grade::fine);
  }

  State<Precise> advance_to(std::int64_t frame) {
    for (;;) {
      meter_.begin_frame(meter_.frame() + 1);
      const State<Precise> rough = coarse_->step();
      State<Precise> state = fine_->step();
      disagreement_.include(rough, state);
      for (Integration* run : {coarse_.get(), fine_.get()})
        run->loosen(disagreement_.error_with({}).position);
      if (state.frame >= frame) return state;
    }
  }

  [[nodiscard]] ErrorEstimate error() const {
    return disagreement_.error_with(fine_->shared_error());
  }
  [[nodiscard]] bool is_explicit() const { return fine_->is_explicit(); }
  [[nodiscard]] std::int64_t work() const { return meter_.spent(); }

 private:
  WorkMeter meter_;
  std::unique_ptr<Integration> coarse_;
  std::unique_ptr<Integration> fine_;
  Disagreement<Precise> disagreement_;
};

}  // namespace

struct ExactSolution::Parts {
  Accuracy accuracy;
  std::size_t colliders;
  std::optional<ClosedForm> closed_form;
  std::optional<Runs> runs;
  std::optional<Ladder> ladder;
  std::optional<Model<Precise>> stiff_model;  ///< kept while explicit runs may have to give way
  bool is_stiff = false;
  std::int64_t abandoned_work = 0;
  State<Precise> state;
  ErrorEstimate error;
  std::int64_t steps_due = 0;  ///< of a closed form, which is worked out only when it is looked at
  std::exception_ptr refusal;  ///< a run that has thrown is in mid-frame, and cannot go on

  Parts(const Model<Precise>& model, const Accuracy& asked)
      : accuracy(asked), colliders(model.colliders.size()) {
    publish(starting_state(model));
    {
      const World<Precise> world(model);
      error = rounding_in(world);
      is_stiff = may_be_stiff(world);
    }
    if (!model.contact) {
      begin_smooth(model);
      return;
    }
    if (ladder.emplace(model, accuracy).touches()) return;
    abandoned_work = ladder->work();
    ladder.reset();
    begin_smooth(without_contact(model));
  }

  void begin_smooth(const Model<Precise>& model) {
    if (std::optional<ClosedForm> form = ClosedForm::of(model))
      closed_form.emplace(std::move(*form));
    if (closed_form) return;
    const bool has_mesh = !model.deformables.empty();
    const bool takes_mesh = has_mesh && accuracy.tolerance >= kFinestForMeshes;
    const bool by_islands =
        !is_plain(model) || (takes_mesh && outruns_extrapolation(model, accuracy));
    runs.emplace(model, accuracy, by_islands ? Way::islands : Way::extrapolation);
    const bool may_give_way = by_islands ? affords_collocation(model, accuracy)
                              : has_mesh ? takes_mesh
                                         : is_stiff;
    if (runs->is_explicit() && may_give_way) stiff_model = model;
  }

  void publish(State<Precise> next) {
    state = std::move(next);
    state.collider_forces.resize(colliders);
  }

  Parts& up_to_date() {
    if (steps_due == 0) return *this;
    publish(closed_form->state(state.frame + std::exchange(steps_due, 0)));
    error = closed_form->error(state.time);
    return *this;
  }

  void step() {
    if (ladder) {
      publish(ladder->state(state.frame + 1));
      error = ladder->error(state.frame);
      return;
    }
    if (closed_form) {
      ++steps_due;
      return;
    }
    try {
      publish(runs->advance_to(state.frame + 1));
      error = runs->error();
    } catch (const NoExactSolution& reason) {
      if (!stiff_model || reason.reason() != NoExactSolution::Reason::over_budget) throw;
      abandoned_work = runs->work();
      runs.emplace(*stiff_model, accuracy, Way::collocation);
      stiff_model.reset();
      step();
    }
  }
};

ExactSolution::ExactSolution(const Model<Precise>& model, const Accuracy& accuracy) {
  check(accuracy);
  require_smooth(checked(without_method(model)));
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

const State<Precise>& ExactSolution::state() const { return parts_->up_to_date().state; }
const ErrorEstimate& ExactSolution::error() const { return parts_->up_to_date().error; }
bool ExactSolution::is_closed_form() const { return parts_->closed_form.has_value(); }
bool ExactSolution::is_by_contact() const { return parts_->ladder.has_value(); }
std::vector<Remark> ExactSolution::remarks() const {
  return parts_->ladder ? parts_->ladder->remarks() : std::vector<Remark>{};
}
std::int64_t ExactSolution::work() const {
  if (parts_->ladder) return parts_->ladder->work();
  return parts_->abandoned_work + (parts_->runs ? parts_->runs->work() : 0);
}

}  // namespace reference
