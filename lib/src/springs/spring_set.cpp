#include "springs/spring_set.hpp"

#include <algorithm>

#include "colouring.hpp"
#include "make_room.hpp"

namespace hooke::detail {
namespace {

void check_clamps(const SpringJoint& joint) {
  const SpringClamps& clamps = joint.clamps;
  if (!clamps.any()) {
    require(clamps == SpringClamps{}, "clamp coefficients need a clamp direction");
    return;
  }
  require(joint.rest_length > 0, "a clamped spring needs a rest length above zero");
  require(clamps.direction_a != Vec3() && clamps.direction_b != Vec3(),
          "a clamp direction must not be zero");
  require(std::min({clamps.torque, clamps.tangent_force.value_or(0), clamps.tangent_damping,
                    clamps.angular_damping}) >= 0,
          "clamp coefficients must not be negative");
}

void check_spring(const SpringJoint& joint, std::size_t body_count) {
  require_two_bodies(joint.body_a, joint.body_b, body_count);
  require(joint.rest_length >= 0, "a rest length must not be negative");
  require(joint.stiffness >= 0, "stiffness must not be negative");
  require(joint.damping >= 0, "damping must not be negative");
  require(joint.break_force.value_or(0) >= 0, "a break force must not be negative");
  check_clamps(joint);
}

template <class T>
std::uint32_t append(std::vector<T>& list, const T& item) {
  list.push_back(item);
  return static_cast<std::uint32_t>(list.size() - 1);
}

}  // namespace

std::size_t SpringSet::add(const SpringJoint& joint, std::size_t body_count) {
  check_spring(joint, body_count);
  make_room(1, joints_, broken_, forces_, new_forces_);
  broken_.push_back(0);
  forces_.emplace_back();
  new_forces_.emplace_back();
  return append(joints_, joint);
}

void SpringSet::replace(std::size_t index, const SpringJoint& joint, std::size_t body_count) {
  check_spring(joint, body_count);
  joints_.at(index) = joint;
  broken_[index] = 0;
}

void SpringSet::prepare(std::span<const SolverBody> bodies, Method method, Substep& step) {
  method_ = method;
  slots_.clear();
  points_.clear();
  anchored_.clear();
  laterals_.clear();
  breakable_.clear();

  const auto movable = [&](std::size_t body) { return bodies[body].movable; };
  Colouring colouring(bodies.size());
  for (std::uint32_t index = 0; index < joints_.size(); ++index) {
    colouring.add(std::array{joints_[index].body_a, joints_[index].body_b}, movable);
    if (joints_[index].break_force) breakable_.push_back(index);
  }

  if (is_higher_order(method)) return;

  step.computing("length");
  for (const std::uint32_t index : colouring.order()) {
    const SpringJoint& joint = joints_[index];
    if (!movable(joint.body_a) && !movable(joint.body_b)) continue;
    step.at(StepSite::Kind::spring, index);
    Slot slot{.spring = index};
    if (method != Method::explicit_forces && PointSpring::fits(joint, bodies)) {
      slot.point = append(points_, PointSpring(joint, bodies, step.h, method == Method::symmetric));
    } else {
      slot.anchored = append(anchored_, AnchoredSpring(joint, bodies));
    }
    if (LateralParts::needed(joint)) slot.lateral = append(laterals_, LateralParts(joint));
    slots_.push_back(slot);
  }
}

template <class Iterator, class Visit>
void SpringSet::for_each_intact(Iterator first, Iterator last, Substep& step, const Visit& visit) {
  for (; first != last; ++first) {
    if (broken_[first->spring] != 0) continue;
    step.at(StepSite::Kind::spring, first->spring);
    visit(*first);
  }
}

template <SpringPass Pass>
void SpringSet::solve_axial(const Slot& slot, std::span<SolverBody> bodies, Substep& step) {
  if (slot.point != kNone) {
    points_[slot.point].solve<Pass>(bodies, step);
  } else {
    anchored_[slot.anchored].solve(Pass, bodies, step);
  }
}

void SpringSet::add_forces(std::span<SolverBody> bodies, Substep& step) {
  const bool whole_law = method_ == Method::explicit_forces;
  if (!whole_law && laterals_.empty()) return;
  for_each_intact(slots_.begin(), slots_.end(), step, [&](const Slot& slot) {
    if (whole_law) anchored_[slot.anchored].add_force(bodies, step);
    if (slot.lateral == kNone) return;
    if (whole_law) laterals_[slot.lateral].act(Effect::deferred, bodies, step);
    laterals_[slot.lateral].add_surplus_force(bodies, step);
  });
}

void SpringSet::solve(std::span<SolverBody> bodies, Substep& step) {
  const auto forwards = [&](const auto& visit) {
    for_each_intact(slots_.begin(), slots_.end(), step, visit);
  };
  const auto lateral = [&](const Slot& slot) {
    if (slot.lateral != kNone) laterals_[slot.lateral].act(Effect::pose, bodies, step);
  };
  if (method_ == Method::xpbd) {
    forwards([&](const Slot& slot) {
      solve_axial<SpringPass::combined>(slot, bodies, step);
      lateral(slot);
    });
  } else if (method_ == Method::symmetric) {
    const auto elastic = [&](const Slot& slot) {
      solve_axial<SpringPass::elastic>(slot, bodies, step);
    };
    forwards([&](const Slot& slot) { solve_axial<SpringPass::damper>(slot, bodies, step); });
    forwards(elastic);
    for_each_intact(slots_.rbegin(), slots_.rend(), step, elastic);
    if (!laterals_.empty()) forwards(lateral);
  }
}

std::span<Fix128> SpringSet::blank_forces() {
  std::fill(new_forces_.begin(), new_forces_.end(), Fix128());
  return new_forces_;
}

void SpringSet::measure_forces(Substep& step) {
  blank_forces();
  step.computing("force");
  for_each_intact(slots_.begin(), slots_.end(), step, [&](const Slot& slot) {
    new_forces_[slot.spring] =
        slot.point != kNone ? points_[slot.point].force() : anchored_[slot.anchored].force(step.h);
  });
}

void SpringSet::break_overloaded(std::span<const SolverBody> bodies, Substep& step,
                                 std::vector<SpringBreak>& breaks) {
  step.computing("length");
  for (const std::uint32_t index : breakable_) {
    if (broken_[index] != 0) continue;
    step.at(StepSite::Kind::spring, index);
    const SpringJoint& joint = joints_[index];
    const SpringSpan span(bodies[joint.body_a], joint.local_anchor_a, bodies[joint.body_b],
                          joint.local_anchor_b);
    const Fix128 stretch = polar(span.d).length - joint.rest_length;
    const auto product = [](Fix128 a, Fix128 b) {
      return unsigned_product(magnitude(a.raw()), magnitude(b.raw()));
    };
    if (product(joint.stiffness, stretch) <= product(*joint.break_force, 1)) continue;
    broken_[index] = 1;
    breaks.push_back({.spring = index});
    ++step.events;
  }
}

void SpringSet::undo(std::span<const SpringBreak> breaks) {
  for (const SpringBreak& event : breaks) broken_[event.spring] = 0;
}

}  // namespace hooke::detail
