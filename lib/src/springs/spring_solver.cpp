#include "springs/spring_solver.hpp"

#include "execution/colouring.hpp"
#include "execution/executor.hpp"
#include "execution/tiling.hpp"
#include "springs/jobs.hpp"

namespace hooke::detail {
namespace {

// The fewest that repay a thread.
constexpr std::size_t kSlowSpringShare = 16;
constexpr std::size_t kForceShare = 4096;

// About 5 MB of springs and bodies. Up to four times that fits a last-level cache whole, and is one
// tile, which suits threads better.
std::uint32_t tile_size(std::size_t spring_count, std::span<const SolverBody> bodies) {
  const auto turns = [](const SolverBody& body) { return body.turnable; };
  const std::uint32_t size = std::any_of(bodies.begin(), bodies.end(), turns) ? 8192 : 32768;
  return spring_count / size < 4 ? 4 * size : size;
}

template <class List, class Run>
auto part_of(List& list, const Run& run) {
  return std::span(list).subspan(run.begin, run.end - run.begin);
}

template <class List>
auto* data_or_null(List& list) {
  return list.empty() ? nullptr : list.data();
}

template <class List, class Visit>
void for_each_spring(List&& springs, std::size_t share, Substep& step, const Visit& visit) {
  share_each(springs, share, step, [&](auto& each, Substep& own) {
    own.at(StepSite::Kind::spring, each.spring);
    visit(each, own);
  });
}

}  // namespace

SpringSolver::SpringSolver(const SpringStore& springs, std::span<const SolverBody> bodies,
                           SpringPass elastic, SpringPass damper, Substep& step) {
  const auto movable = [&](std::size_t body) { return bodies[body].movable; };
  const auto ends_of = [&](std::size_t spring) { return springs.ends(spring); };
  Colouring colouring(bodies.size());
  for (std::size_t index = 0; index < springs.size(); ++index) {
    colouring.add(ends_of(index),
                  [&](std::size_t body) { return springs.has(index) && movable(body); });
  }
  auto order = colouring.order();
  std::erase_if(order, [&](std::size_t index) { return !springs.has(index); });
  order = in_tiles(order, tile_size(springs.size(), bodies), bodies.size(), ends_of, movable);

  auto starts = sizes();
  const auto end_colour = [&] {
    const auto ends = sizes();
    for (std::size_t kind = 0; kind < kKindCount; ++kind) {
      if (ends[kind] == starts[kind]) continue;
      runs_.push_back({static_cast<Kind>(kind), static_cast<std::uint32_t>(starts[kind]),
                       static_cast<std::uint32_t>(ends[kind])});
    }
    starts = ends;
  };

  step.computing("length");
  std::uint32_t colour = 0;
  for (const std::uint32_t index : order) {
    if (std::exchange(colour, colouring.colours()[index]) != colour) end_colour();
    const SpringJoint joint = springs.joint(index);
    if (springs.broken(index) || (!movable(joint.body_a) && !movable(joint.body_b))) continue;
    step.at(StepSite::Kind::spring, index);
    add(index, joint, bodies, elastic, damper, step.h);
  }
  end_colour();

  const auto trim = [](auto&... lists) { (lists.shrink_to_fit(), ...); };
  trim(runs_, lines_.springs, lines_.offsets, lines_.split, tethers_.springs, tethers_.offsets,
       tethers_.split, swinging_, balls_, laterals_);
}

std::array<std::size_t, SpringSolver::kKindCount> SpringSolver::sizes() const {
  return {lines_.springs.size(), tethers_.springs.size(), swinging_.size(), balls_.size(),
          laterals_.size()};
}

void SpringSolver::add(std::uint32_t index, const SpringJoint& joint,
                       std::span<const SolverBody> bodies, SpringPass elastic, SpringPass damper,
                       Scaled h) {
  const auto add_point = [&](auto& points) {
    const Scaled w = bodies[joint.body_a].inverse_mass + bodies[joint.body_b].inverse_mass;
    const PointGains gains(joint, w, h, elastic, damper);
    points.springs.emplace_back(index, joint, bodies, gains, h);
    if (!elastic.damping) points.split.push_back({{gains.elastic_memory, gains.damper_memory}});
    const Vec3 offset = steady_offset(joint, bodies);
    if (offset.is_zero() && points.offsets.empty()) return;
    points.offsets.resize(points.springs.size());
    points.offsets.back() = offset;
  };
  if (!swings(joint, bodies)) {
    joint.rest_length != 0 ? add_point(lines_) : add_point(tethers_);
  } else if (joint.rest_length != 0) {
    swinging_.emplace_back(index, joint, bodies, h);
  } else {
    balls_.emplace_back(index, joint);
  }
  if (LateralParts::needed(joint)) laterals_.push_back({index, LateralParts(joint)});
  has_dampers_ |=
      joint.damping != 0 || joint.clamps.tangent_damping != 0 || joint.clamps.angular_damping != 0;
}

void SpringSolver::solve_axes(const Run& run, SpringPass pass, std::span<SolverBody> bodies,
                              Substep& step) {
  const auto solve_points = [&]<std::size_t Axes>(Points<Axes>& points) {
    const PointSpringJob<Axes> job{.bodies = bodies.data(),
                                   .h = step.h,
                                   .pass = pass,
                                   .springs = points.springs.data(),
                                   .offsets = data_or_null(points.offsets),
                                   .split = data_or_null(points.split)};
    detail::run(job, part_of(points.springs, run), step);
  };
  if (run.kind == Kind::line) {
    solve_points(lines_);
  } else if (run.kind == Kind::tether) {
    solve_points(tethers_);
  } else if (run.kind == Kind::swinging) {
    detail::run(SwingingSpringJob{bodies.data(), step.h, pass}, part_of(swinging_, run), step);
  } else {
    for_each_spring(part_of(balls_, run), kSlowSpringShare, step,
                    [&](BallSpring& ball, Substep& own) { ball.solve(pass, bodies, own); });
  }
}

void SpringSolver::sweep(SpringPass pass, Sweep way, Parts parts, std::span<SolverBody> bodies,
                         Substep& step) {
  const auto in_turn = [way](const auto& list, std::size_t i) {
    return list[way == Sweep::forwards ? i : list.size() - 1 - i];
  };
  const auto solve_parts = [&](Lateral& lateral, Substep& own) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      Scaled3& lambda = lateral.lambdas[in_turn(parts, i)];
      if (!pass.resumes) lambda = {};
      lateral.parts.solve(in_turn(parts, i), lambda, pass.effect, bodies, own);
    }
  };
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    const Run run = in_turn(runs_, i);
    if (run.kind != Kind::lateral) {
      if (pass.elastic || pass.damping) solve_axes(run, pass, bodies, step);
    } else if (!parts.empty()) {
      for_each_spring(part_of(laterals_, run), kSlowSpringShare, step, solve_parts);
    }
  }
}

void SpringSolver::add_surplus_forces(Effect effect, std::span<SolverBody> bodies, Substep& step) {
  for (const Lateral& lateral : laterals_) {
    step.at(StepSite::Kind::spring, lateral.spring);
    lateral.parts.add_surplus_force(effect, bodies, step);
  }
}

void SpringSolver::measure_forces(std::span<Fix128> forces, Substep& step) const {
  step.computing("force");
  const auto measure = [&](const auto& springs, const auto& force_of) {
    for_each_spring(springs, kForceShare, step,
                    [&](const auto& each, Substep&) { forces[each.spring] = force_of(each); });
  };
  const auto measure_points = [&]<std::size_t Axes>(const Points<Axes>& points) {
    measure(points.springs, [&](const PointSpring<Axes>& each) {
      const auto place = static_cast<std::size_t>(&each - points.springs.data());
      return each.force(points.split.empty() ? nullptr : &points.split[place]);
    });
  };
  measure_points(lines_);
  measure_points(tethers_);
  const Scaled h = step.h;
  measure(swinging_, [h](const SwingingSpring& each) {
    return reported_force(std::array{(each.impulse.scaled() + each.elastic_impulse.scaled()) / h});
  });
  measure(balls_, [h](const BallSpring& each) { return each.force(h); });
}

void SpringSolver::drop_broken(const SpringStore& springs) {
  // Moves the intact ones forward in `list`, and in the lists that run alongside it.
  const auto compact = [&](Kind kind, auto& list, auto&... alongside) {
    std::uint32_t kept = 0;
    for (Run& run : runs_) {
      if (run.kind != kind) continue;
      for (std::uint32_t place = std::exchange(run.begin, kept); place < run.end; ++place) {
        if (springs.broken(list[place].spring)) continue;
        const auto keep = [&](auto& each) {
          if (!each.empty()) each[kept] = each[place];
        };
        (keep(list), ..., keep(alongside));
        ++kept;
      }
      run.end = kept;
    }
    const auto shorten = [&](auto& each) {
      if (!each.empty()) each.erase(each.begin() + kept, each.end());
    };
    (shorten(list), ..., shorten(alongside));
  };
  compact(Kind::line, lines_.springs, lines_.offsets, lines_.split);
  compact(Kind::tether, tethers_.springs, tethers_.offsets, tethers_.split);
  compact(Kind::swinging, swinging_);
  compact(Kind::ball, balls_);
  compact(Kind::lateral, laterals_);
}

}  // namespace hooke::detail
