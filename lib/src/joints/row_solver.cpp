#include "joints/row_solver.hpp"

#include <atomic>

#include "execution/executor.hpp"
#include "joints/block_view.hpp"

namespace hooke::detail {
namespace {

static_assert(kWholeBatches % RowBlock::kSideBySide == 0, "a batch of blocks must lie together");

constexpr std::size_t kLinkedShare = 1024;  // the fewest that repay a thread

std::size_t class_of(const SolverBody& body) {
  return body.turnable ? 0 : body.movable ? 1 : body.spins ? 2 : 3;
}

template <class Job>
void run_blocks(const Job& job, std::span<const RowBlock> blocks, Substep& step) {
  const bool is_long = job.shape.row_count > BlockShape::kMostRows;
  run_on_one_thread(job, blocks, runners_of<Job>(is_long ? Path::portable : step.execution.path),
                    step);
}

}  // namespace

RowSolver::RowSolver(std::span<const Joint> joints, std::span<const SolverBody> bodies)
    : links_(bodies.size()) {
  std::vector<bool> is_linked(bodies.size());
  for (const Joint& joint : joints) {
    if (joint.source != nullptr) is_linked[joint.body0] = is_linked[joint.body1] = true;
  }
  linked_.reserve(static_cast<std::size_t>(std::count(is_linked.begin(), is_linked.end(), true)));
  for (std::size_t wanted = 0; wanted < 4; ++wanted) {
    for (std::uint32_t index = 0; index < bodies.size(); ++index) {
      const SolverBody& body = bodies[index];
      if (!is_linked[index] || class_of(body) != wanted) continue;
      links_[index] = static_cast<std::uint32_t>(linked_.size());
      linked_.push_back({.body = index,
                         .movable = body.movable,
                         .turnable = body.turnable,
                         .frame = body.orientation()});
    }
    first_linked_[wanted + 1] = linked_.size();
  }
  regroup(joints, bodies);
}

void RowSolver::regroup(std::span<const Joint> joints, std::span<const SolverBody> bodies) {
  groups_ = {};
  groups_ = RowGroups(joints, bodies, links_);
  laws_.clear();
  for (const RowGroups::Group& group : groups_.groups) {
    const BlockJob job = job_for(group, bodies.data(), {});
    if (job.shape.has_law) laws_.resize(groups_.blocks.size());
    for (const RowBlock& block : groups_.blocks_of(group)) {
      const BlockView view(job, block);
      view.start();
      for (std::size_t k = 0; k < job.shape.row_count && !job.shape.is_own; ++k)
        view.describe(k, joints[block.joint].description->rows[groups_.rows[block.first_row + k]]);
    }
  }
}

// Those who only read make their jobs here too.
BlockJob RowSolver::job_for(const RowGroups::Group& group, const SolverBody* bodies,
                            Scaled h) const {
  const RowGroups::Shape& held = groups_.shapes[group.shape];
  return {bodies,
          const_cast<LinkedBody*>(linked_.data()),
          const_cast<u64*>(reinterpret_cast<const u64*>(groups_.lines.data())),
          held.rows.data(),
          held.common,
          BlockLayout(held.common),
          held.known,
          h};
}

bool RowSolver::take_frames(std::span<const SolverBody> bodies, bool anew, Substep& step) {
  constexpr i64 kLeastOverlap = (i64{1} << 60) - (i64{1} << 52);  // the cosine of 0.088 rad
  std::atomic<bool> any_has_swung = false;
  for (const std::size_t spinning : {0U, 2U}) {
    const std::span<LinkedBody> all(linked_.data() + first_linked_[spinning],
                                    linked_.data() + first_linked_[spinning + 1]);
    share_each(all, kLinkedShare, step, [&](LinkedBody& linked, Substep&) {
      linked.frame = bodies[linked.body].orientation();
      const auto now = tabulate<4>([&](std::size_t i) {
        return static_cast<std::int32_t>(linked.frame.words[i] / (i64{1} << 32));
      });
      i64 overlap = 0;
      for (std::size_t i = 0; i < 4; ++i) overlap += i64{now[i]} * linked.mark[i];
      linked.has_swung = !anew && overlap < kLeastOverlap;
      if (anew || linked.has_swung) linked.mark = now;
      if (linked.has_swung) any_has_swung.store(true, std::memory_order_relaxed);
    });
  }
  return any_has_swung;
}

void RowSolver::set_laws(const BlockJob& job, const RowBlock& block, const Joint& joint) {
  const BlockView view(job, block);
  for (std::size_t k = 0; k < job.shape.row_count; ++k) {
    const std::size_t place = groups_.rows[block.first_row + k];
    ConstraintRow row = joint.law(place);
    if (!job.shape.is_own) {
      const RowDescription& described = joint.description->rows[place];
      const bool is_twist = described.kind == RowDescription::Kind::twist;
      row.geometric_error = !described.target ? 0
                            : is_twist        ? joint.turns.followed_error(place)
                                              : view.error(k);
      if (described.curve) follow_curve(described, joint.curve, job.h, row);
    }
    if (!job.shape.has_law) {
      view.put_aims(k, row);
      continue;
    }
    const RowLaw law(row, view.mass(), needs_speed(row) ? view.speed().to_fix() : 0, job.h);
    view.put_law(law);
    laws_[static_cast<std::size_t>(&block - groups_.blocks.data())] = {law.bounce, is_bond(row)};
  }
}

void RowSolver::collect(std::span<const Joint> joints, std::span<const SolverBody> bodies,
                        Substep& step) {
  constexpr std::size_t kCached = 128;  // blocks that stay in the second cache between the jobs
  const Scaled rate = kOne / step.h;
  for (const RowGroups::Group& group : groups_.groups) {
    const BlockJob job = job_for(group, bodies.data(), step.h);
    const auto collect_some = [&](std::span<const RowBlock> blocks, Substep& own) {
      own.computing("rows");
      if (!job.shape.is_own) run_blocks(GeometryJob{job, rate}, blocks, own);
      for (const RowBlock& block : job.shape.is_own ? blocks : blocks.first(0)) {
        for (std::size_t k = 0; k < job.shape.row_count; ++k)
          BlockView(job, block)
              .put_jacobian(k, joints[block.joint].law(groups_.rows[block.first_row + k]));
      }
      if (!job.shape.has_law) run_blocks(FactorJob{job}, blocks, own);
      if (job.shape.is_bare) return;
      for (const RowBlock& block : blocks) {
        BlockJob::locate(block, own);
        set_laws(job, block, joints[block.joint]);
      }
    };
    share(group.count, BlockJob::kShare, step,
          [&](std::size_t begin, std::size_t end, Substep& own) {
            for (; begin < end; begin += kCached)
              collect_some(groups_.blocks_of(group).subspan(begin, std::min(kCached, end - begin)),
                           own);
          });
  }
}

void RowSolver::decide_bounces(std::span<const SolverBody> bodies, Substep& step) {
  step.computing("velocity");
  for (const RowGroups::Group& group : groups_.groups) {
    if (!groups_.shapes[group.shape].common.has_law) continue;
    for (std::size_t index = group.first; index < group.first + group.count; ++index) {
      const std::optional<RowLaw::Bounce>& bounce = laws_[index].bounce;
      if (!bounce) continue;
      const BlockJob job = job_for(group, bodies.data(), step.h);
      const BlockView view(job, groups_.blocks[index]);
      if (!bounce->happens(view.speed())) continue;
      view.put_biases(0, bounce->bias, bounce->bias);
      if (bounce->is_event) ++step.events;
    }
  }
}

void RowSolver::exchange(ExchangeJob::Way way, std::span<SolverBody> bodies, Substep& step) {
  for (std::size_t kind = 0; kind < (way == ExchangeJob::Way::take ? 4 : 2); ++kind) {
    const std::size_t count = first_linked_[kind + 1] - first_linked_[kind];
    if (count == 0) continue;
    run(ExchangeJob{bodies.data(), step.h, way, kind % 2 == 0},
        std::span(linked_).subspan(first_linked_[kind], count), step);
  }
}

void RowSolver::take_velocities(std::span<SolverBody> bodies, Substep& step) {
  exchange(ExchangeJob::Way::take, bodies, step);
}

void RowSolver::passes(int count, Effect effect, std::span<SolverBody> bodies, Substep& step) {
  if (count == 0) return;
  for (int pass = 0; pass < count; ++pass) {
    for (const RowGroups::Group& group : groups_.groups) {
      const PassJob job{job_for(group, bodies.data(), step.h), effect, step.is_last};
      share(group.count, BlockJob::kShare, step,
            [&](std::size_t begin, std::size_t end, Substep& own) {
              run_blocks(job, groups_.blocks_of(group).subspan(begin, end - begin), own);
            });
    }
  }
  using Way = ExchangeJob::Way;
  exchange(effect == Effect::pose ? Way::give_poses : Way::give_velocities, bodies, step);
}

void RowSolver::measure_forces(std::span<Joint> joints, Substep& step) const {
  step.computing("force");
  const Scaled rate = kOne / step.h;
  for (const RowGroups::Group& group : groups_.groups) {
    const BlockJob job = job_for(group, nullptr, step.h);
    share_each(groups_.blocks_of(group), kLinkedShare, step,
               [&](const RowBlock& block, Substep& own) {
                 BlockJob::locate(block, own);
                 Joint& joint = joints[block.joint];
                 for (std::size_t k = 0; k < job.shape.row_count; ++k) {
                   joint.forces[joint.row_count + groups_.rows[block.first_row + k]] =
                       (BlockView(job, block).impulse(k) * rate).to_fix();
                 }
               });
  }
}

void RowSolver::keep_bonds(std::size_t place,
                           const std::array<BlockVec*, kPartCount>& change) const {
  for (std::size_t i = groups_.first_places[place]; i < groups_.first_places[place + 1]; ++i) {
    const auto [group, block] = groups_.places[i];
    const BlockJob job = job_for(groups_.groups[group], nullptr, {});
    if (!job.shape.has_law || laws_[block].is_bond)
      BlockView(job, groups_.blocks[block]).keep_speeds(change);
  }
}

}  // namespace hooke::detail
