#include "bodies/bodies.hpp"

#include "bodies/each_body.hpp"
#include "bodies/jobs.hpp"
#include "execution/executor.hpp"

namespace hooke::detail {
namespace {

constexpr std::size_t kBodyShare = 2048;  // the fewest that repay a thread

}  // namespace

Bodies::Bodies(std::span<const RigidBody> bodies, const Vec3& gravity, bool defers, Substep& step)
    : all_(bodies.size()) {
  for (std::uint32_t index = 0; index < bodies.size(); ++index) {
    SolverBody& body = all_[index];
    if (defers) body.add_detail();
    reload(index, bodies[index], step);
    if (body.movable && falling_.empty()) gravity_gain_ = step.h * gravity;
    if (body.moves) (body.movable ? falling_ : coasting_).push_back(index);
    if (body.moves && body.spins) (body.turnable ? turning_ : carried_).push_back(index);
    if (defers && body.movable && !std::exchange(body.driven, true)) driven_.push_back(index);
  }
  falling_.shrink_to_fit();
  turning_.shrink_to_fit();
}

void Bodies::make_room_for(std::size_t index, const RigidBody& body) {
  if (has_steady_load(body)) add_driven(index);
}

void Bodies::add_driven(std::size_t index) {
  if (all_[index].driven) return;
  all_[index].add_detail();
  driven_.push_back(static_cast<std::uint32_t>(index));
  all_[index].driven = true;
}

void Bodies::reload(std::size_t index, const RigidBody& body, Substep& step) {
  step.at(StepSite::Kind::body, index);
  step.computing("velocity");
  make_room_for(index, body);
  all_[index].load(body, step.h);
}

void Bodies::store(std::span<RigidBody> bodies, Substep& step) const noexcept {
  const auto store_range = [&](std::size_t begin, std::size_t end, Substep&) {
    for (std::size_t index = begin; index < end; ++index) all_[index].store(bodies[index]);
  };
  try {
    share(all_.size(), kBodyShare, step, store_range);
  } catch (...) {
    // The threads found no memory for their tasks, and some bodies may be stored already.
    store_range(0, all_.size(), step);
  }
}

void Bodies::drive(Substep& step) {
  for_each_body(driven_, all_, step, [](auto, SolverBody& body, Substep& own) { body.drive(own); });
}

void Bodies::fly(Substep& step) {
  run(FlightJob<RigidMotion>{{all_.data()}, gravity_gain_, step.h}, falling_, step);
  run(FlightJob<RigidMotion>{{all_.data()}, Vec3(), step.h}, coasting_, step);
}

void Bodies::spin(Substep& step) {
  run(SpinJob{all_.data(), step.h}, turning_, step);
  for (const std::uint32_t index : carried_) {
    step.at(StepSite::Kind::body, index);
    all_[index].move({.angular = all_[index].angular_velocity()}, step.h, step);
  }
}

bool prepares_alike(const RigidBody& a, const RigidBody& b) {
  const auto spins = [](const RigidBody& body) {
    return body.kind == BodyKind::dynamic ? body.inertia.has_value()
                                          : !body.angular_velocity.is_zero();
  };
  return a.kind == b.kind && a.mass == b.mass && a.inertia == b.inertia && a.radius == b.radius &&
         a.damping_factor == b.damping_factor &&
         a.angular_damping_factor == b.angular_damping_factor && spins(a) == spins(b) &&
         (spins(a) || a.orientation == b.orientation);
}

}  // namespace hooke::detail
