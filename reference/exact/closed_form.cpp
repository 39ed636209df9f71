#include "exact/closed_form.hpp"

#include <algorithm>
#include <limits>

#include "laws/linkage.hpp"
#include "laws/world.hpp"

namespace reference {
namespace {

/// Whether two vectors are parallel but for the rounding of decimals to 50 digits.
bool are_parallel(const Vector<Precise>& a, const Vector<Precise>& b) {
  return norm(cross(a, b)) <= Precise(1e-48) * norm(a) * norm(b);
}

/// Whether it keeps its angular velocity, and its velocity between frames.
bool flies_simply(const RigidBody<Precise>& body, const Precise& world_damping) {
  if (!body.movable) return !body.given.curve;
  if (world_damping != 1 || body.given.damping_factor != 1) return false;
  if (!body.turnable) return true;
  const Vector<Precise> omega = rotate_back(body.orientation, body.angular_velocity);
  return body.given.angular_damping_factor == 1 && body.torque == Vector<Precise>{} &&
         are_parallel(scale(*body.given.inertia, omega), omega);
}

/// The energy about the equilibrium never grows, so k (x − a) stays this close to the load.
Precise force_swing(const Oscillator& o) {
  return sqrt(square(o.stiffness * (o.position - o.anchor) - o.force) +
              o.stiffness * o.mass * square(o.velocity));
}

Quaternion<Precise> spun(const Quaternion<Precise>& start, const Vector<Precise>& angle) {
  const Precise size = norm(angle);
  if (size == 0) return start;
  return Quaternion<Precise>{cos(size / 2), sin(size / 2) / size * angle} * start;
}

}  // namespace

std::optional<ClosedForm> ClosedForm::of(const Model<Precise>& model) {
  if (!model.kicks.empty() || !model.deformables.empty() || !model.joints.empty() ||
      !model.loads.empty())
    return std::nullopt;
  World<Precise> world(model);
  ClosedForm form;
  form.dt_ = model.settings.dt;
  form.start_ = world.state(0);
  for (const RigidBody<Precise>& body : world.bodies) {
    if (!flies_simply(body, model.settings.damping_factor)) return std::nullopt;
    form.accelerations_.push_back(
        body.movable ? model.settings.gravity + body.inverse_mass * body.force : Vector<Precise>{});
  }

  std::vector<int> springs_on(world.bodies.size());
  const auto is_alone = [&](std::size_t a, std::size_t b) {
    return std::ranges::all_of(world.movable_among(a, b),
                               [&](std::size_t body) { return ++springs_on[body] == 1; });
  };
  for (std::size_t i = 0; i < world.springs.size(); ++i) {
    const SpringLink<Precise>& spring = world.springs[i];
    const Spring<Precise>& given = spring.given;
    if (!spring.acts() && !spring.can_break()) continue;
    if (!is_alone(given.body_a, given.body_b)) return std::nullopt;
    std::optional<LinearSpring> linear = form.linearise(spring, i);
    if (!linear) return std::nullopt;
    form.springs_.push_back(std::move(*linear));
    form.reach_ =
        std::max({form.reach_, norm(given.anchor_a), norm(given.anchor_b), given.rest_length});
  }

  const Linkage<Precise> linkage(model, world.bodies);
  for (const Link& link : linkage.links) {
    if (link.end != link.first + 1 || !is_alone(link.bodies[0], link.bodies[1]))
      return std::nullopt;
    const RowLaw<Precise>& row = linkage.rows[link.first];
    std::optional<LinearSpring> linear = form.linearise(row, link, form.start_.row_forces.size());
    if (!linear) return std::nullopt;
    form.springs_.push_back(std::move(*linear));
    form.start_.row_forces.emplace_back(1);
    form.start_.row_angles.emplace_back(1);
    form.reach_ = std::max({form.reach_, norm(row.anchor_a.in_world()),
                            norm(row.anchor_b.in_world()), abs(*row.drive.target)});
  }
  return form;
}

// So does a spring row's offset, if its axis keeps still and it has no limits.
std::optional<ClosedForm::LinearSpring> ClosedForm::linearise(const RowLaw<Precise>& row,
                                                              const Link& link,
                                                              std::size_t index) const {
  const Span<Precise> span = row.span();
  if (row.coordinate != Coordinate::line || !row.acts() || row.is_hard() || row.is_limited() ||
      !row.drive.target || row.drive.target_velocity != 0 || row.a().rotates || span.to.swings) {
    return std::nullopt;
  }
  const auto [a, b] = link.bodies;
  const Reading<Precise> j = row.read(span);
  const Precise mass = 1 / row.inverse_mass(j);
  const Oscillator oscillator{.mass = mass,
                              .stiffness = row.drive.stiffness / row.force_scale(j),
                              .damping = row.drive.damping / row.force_scale(j),
                              .position = j.value,
                              .velocity = row.rate(j),
                              .force = mass * dot(accelerations_[b] - accelerations_[a], j.linear),
                              .anchor = *row.drive.target};
  return LinearSpring{.index = index,
                      .body_a = a,
                      .body_b = b,
                      .share_a = mass * row.a().inverse_mass,
                      .share_b = mass * row.b().inverse_mass,
                      .has_length = true,
                      .modes = {{j.linear, oscillator}},
                      .is_row = true};
}

// d obeys one oscillator's equation, with the reduced mass 1 / (w_a + w_b).
std::optional<ClosedForm::LinearSpring> ClosedForm::linearise(const SpringLink<Precise>& spring,
                                                              std::size_t index) const {
  const Spring<Precise>& given = spring.given;
  const Span<Precise> span = spring.span();
  if (!spring.acts() || !spring.clamps.empty() || span.from.swings || span.to.swings) {
    return std::nullopt;
  }
  const Precise mass = 1 / (span.from.body->inverse_mass + span.to.body->inverse_mass);
  const Vector<Precise> load = mass * (accelerations_[given.body_b] - accelerations_[given.body_a]);
  const auto mode_along = [&](const Vector<Precise>& n) {
    return Mode{n,
                {.mass = mass,
                 .stiffness = given.stiffness,
                 .damping = given.damping,
                 .position = dot(span.separation(), n),
                 .velocity = dot(span.velocity(), n),
                 .force = dot(load, n),
                 .anchor = given.rest_length}};
  };

  LinearSpring result{.index = index,
                      .body_a = given.body_a,
                      .body_b = given.body_b,
                      .share_a = mass * span.from.body->inverse_mass,
                      .share_b = mass * span.to.body->inverse_mass,
                      .has_length = spring.has_length()};
  if (spring.has_length()) {
    // It must move along its line, and never reach d = 0, where its force would flip.
    const auto axis = span.axis();
    if (!axis || !are_parallel(axis->direction, span.velocity()) ||
        !are_parallel(axis->direction, load)) {
      return std::nullopt;
    }
    const Oscillator& o = result.modes.emplace_back(mode_along(axis->direction)).oscillator;
    if (o.stiffness * o.anchor + o.force <= force_swing(o)) return std::nullopt;
  } else {
    for (std::size_t i = 0; i < 3; ++i)
      result.modes.push_back(mode_along(Vector<Precise>::unit(i)));
  }

  Precise squared_peak = 0;
  for (const Mode& mode : result.modes) {
    squared_peak += square(abs(mode.oscillator.force) + force_swing(mode.oscillator));
  }
  if (given.break_force && sqrt(squared_peak) > *given.break_force) return std::nullopt;
  return result;
}

// The two ends share, by their inverse masses, d's departure from free flight.
void ClosedForm::add_motion(LinearSpring& spring, State<Precise>& state) const {
  const Precise& t = state.time;
  Vector<Precise> shift;
  Vector<Precise> change;
  Vector<Precise> force;
  for (Mode& mode : spring.modes) {
    const Oscillator& o = mode.oscillator;
    if (o.position == o.anchor && o.velocity == 0 && o.force == 0) continue;
    if (!mode.frames) mode.frames = std::make_shared<OscillatorFrames>(o, dt_);
    const OscillatorState now = mode.frames->at(state.frame);
    const Precise gain = o.force / o.mass * t;
    shift += (now.position - o.position - (o.velocity + gain / 2) * t) * mode.direction;
    change += (now.velocity - o.velocity - gain) * mode.direction;
    force += now.spring_force * mode.direction;
  }
  const auto move = [&](std::size_t body, const Precise& share) {
    state.bodies[body].position += share * shift;
    state.bodies[body].velocity += share * change;
  };
  move(spring.body_a, -spring.share_a);
  move(spring.body_b, spring.share_b);
  const Precise tension =
      spring.has_length ? dot(force, spring.modes.front().direction) : norm(force);
  if (spring.is_row) {
    state.row_forces[spring.index][0] = -tension;
  } else {
    state.springs[spring.index].force = tension;
  }
}

State<Precise> ClosedForm::state(std::int64_t frame) {
  State<Precise> state = start_;
  state.frame = frame;
  state.time = Precise(frame) * dt_;
  const Precise& t = state.time;
  for (std::size_t i = 0; i < state.bodies.size(); ++i) {
    BodyState<Precise>& body = state.bodies[i];
    body.position += t * (body.velocity + t / 2 * accelerations_[i]);
    body.velocity += t * accelerations_[i];
    body.orientation = spun(body.orientation, t * body.angular_velocity);
  }
  for (LinearSpring& spring : springs_) add_motion(spring, state);
  return state;
}

// Each term of a sum carries a few roundings, and a rounded frequency shifts the phase ω t.
ErrorEstimate ClosedForm::error(const Precise& time) const {
  Precise length = reach_;
  Precise speed = 0;
  Precise spin = 0;
  for (std::size_t i = 0; i < start_.bodies.size(); ++i) {
    const BodyState<Precise>& body = start_.bodies[i];
    const Precise flight = norm(body.velocity) + norm(accelerations_[i]) * time;
    speed = std::max(speed, flight);
    length = std::max(length, norm(body.position) + flight * time);
    spin = std::max(spin, norm(body.angular_velocity));
  }
  Precise omega = 0;
  Precise k = 0;
  Precise c = 0;
  for (const LinearSpring& spring : springs_) {
    const Oscillator& o = spring.modes.front().oscillator;
    omega = std::max(omega, sqrt(o.stiffness / o.mass));
    k = std::max(k, o.stiffness);
    c = std::max(c, o.damping);
  }
  const Precise share = 32 * std::numeric_limits<Precise>::epsilon() * (1 + (omega + spin) * time);
  speed += omega * length;
  return {.position = static_cast<double>(share * std::max<Precise>(length, 1)),
          .velocity = static_cast<double>(share * std::max(speed, spin)),
          .force = static_cast<double>(share * (k * length + c * speed))};
}

}  // namespace reference
