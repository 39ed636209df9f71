#include "bodies/forcing.hpp"

#include <algorithm>

#include "execution/make_room.hpp"

namespace hooke::detail {
namespace {

void check_load(const Load& load, const RigidBody& body) {
  require(body.kind == BodyKind::dynamic, "only a dynamic body can have a load");
  require(body.inertia || load.torque.is_zero(), "a body without inertia cannot take a torque");
}

void check_shifted(const RigidBody& body) {
  require(body.kind == BodyKind::kinematic, "only a kinematic body can have a shift");
}

}  // namespace

std::size_t Forcing::add_curve(Curve curve) {
  check_curve(curve);
  make_room(1, curves_, answers_);
  curves_.push_back(std::move(curve));
  answers_.emplace_back();
  return curves_.size() - 1;
}

void Forcing::set_curve(std::size_t index, Curve curve) {
  curves_[index] = std::move(curve);
  answers_[index] = {};
}

void Forcing::require_curve(std::size_t index) const {
  if (index >= curves_.size()) refuse_index("curve", index, false);
}

void Forcing::require_no_step(const Curve& curve) {
  require(!has_step(curve), "a curve with a step cannot move a body or a hard drive's target");
}

void Forcing::put_load(std::size_t index, const Load& load, const RigidBody& body) {
  check_load(load, body);
  if (load.curve) require_curve(*load.curve);
  if (index == loads_.size()) return loads_.push_back(load);
  loads_[index] = load;
  removed_loads_.erase(index);
}

void Forcing::remove_load(std::size_t index) {
  if (index == loads_.size()) loads_.emplace_back();
  removed_loads_.insert(index);
  loads_[index] = {};
}

std::size_t Forcing::place_of_shift(std::size_t body) const {
  const auto is_before = [body](const ShiftedBody& each) { return each.body < body; };
  return static_cast<std::size_t>(std::partition_point(shifts_.begin(), shifts_.end(), is_before) -
                                  shifts_.begin());
}

const Forcing::ShiftedBody* Forcing::find_shift(std::size_t body) const {
  const std::size_t place = place_of_shift(body);
  return place < shifts_.size() && shifts_[place].body == body ? &shifts_[place] : nullptr;
}

void Forcing::set_shift(std::size_t index, const RigidBody& body,
                        const std::optional<Shift>& shift) {
  const auto place = shifts_.begin() + static_cast<std::ptrdiff_t>(place_of_shift(index));
  const bool has_one = find_shift(index) != nullptr;
  if (!shift) {
    if (has_one) shifts_.erase(place);
    return;
  }
  check_shifted(body);
  require_no_step(curves_[shift->curve]);
  if (has_one) {
    place->shift = *shift;
  } else {
    shifts_.insert(place, {.body = index, .shift = *shift});
  }
}

void Forcing::check_edit(std::size_t index, const RigidBody& held, const RigidBody& edited) const {
  if (held.kind == edited.kind && held.inertia.has_value() == edited.inertia.has_value()) return;
  if (find_shift(index) != nullptr) check_shifted(edited);
  for (std::size_t i = 0; i < loads_.size(); ++i) {
    if (has_load(i) && loads_[i].body == index) check_load(loads_[i], edited);
  }
}

void Forcing::release(std::size_t body) {
  removed_loads_.reserve(loads_.size());  // so that nothing below can fail
  for (std::size_t i = 0; i < loads_.size(); ++i) {
    if (has_load(i) && loads_[i].body == body) remove_load(i);
  }
  set_shift(body, {}, std::nullopt);
}

const CurveValue& Forcing::at(std::size_t curve, const Instant& when) {
  Answer& answer = answers_[curve];
  if (answer.when != when) answer = {when, evaluate(curves_[curve], when.time, when.side)};
  return answer.value;
}

// A position is the base plus one rounded product, so roundings do not add up over the frames.
void Forcing::begin_frame(std::span<const SolverBody> bodies, Fix128 time, Substep& step) {
  step.computing("position");
  for (auto& [body, shift, base] : shifts_) {
    step.at(StepSite::Kind::body, body);
    base = bodies[body].position - at(shift.curve, {time}).value * shift.offset;
  }
}

void Forcing::place(const ShiftedBody& shifted, SolverBody& body, const Instant& when,
                    Substep& step) {
  step.at(StepSite::Kind::body, shifted.body);
  const CurveValue& curve = at(shifted.shift.curve, when);
  step.computing("position");
  body.position = shifted.base + curve.value * shifted.shift.offset;
  step.computing("velocity");
  body.velocity = curve.slope * shifted.shift.offset;
}

void Forcing::defer(const Load& load, SolverBody& body, const Instant& when, Part part,
                    Substep& step) {
  step.at(StepSite::Kind::body, load.body);
  step.computing("load");
  const Scaled scale = load.curve ? step.h * Scaled(at(*load.curve, when).value) : step.h;
  VelocityChange change;
  if (part != Part::torque) change.linear = scale * body.inverse_mass * load.force;
  if (part != Part::force && body.turnable) {
    const Vec3 arm = body.orientation().to_world(load.local_anchor);
    change.angular = scale * body.spin_from(ScaledVec::of(load.torque + cross(arm, load.force)));
  }
  body.defer(change);
}

}  // namespace hooke::detail
