#include "solvers/adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <map>

#include "scene/fields.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

bool is_finite(const PreciseVector& v) {
  return v.x.is_finite() && v.y.is_finite() && v.z.is_finite();
}

void require_finite(const Scene& scene, const Frame& frame) {
  const auto require = [&](bool finite, std::string_view quantity, const auto& subject) {
    if (!finite)
      throw failure_at(scene, frame.index, subject(), fmt::format("overflow in {}", quantity));
  };
  for (std::size_t i = 0; i < frame.bodies.size(); ++i) {
    const BodyState& body = frame.bodies[i];
    const auto subject = [&] { return label("body", scene.bodies[i].name, i); };
    require(is_finite(body.velocity), "velocity", subject);
    require(is_finite(body.position), "position", subject);
    require(is_finite(body.angular_velocity), "angular velocity", subject);
    require(body.orientation.w.is_finite(), "orientation", subject);
  }
  for (std::size_t d = 0; d < frame.particles.size(); ++d) {
    for (std::size_t i = 0; i < frame.particles[d].size(); ++i) {
      const auto subject = [&] {
        return fmt::format("particle {} of {}", i,
                           label("deformable", scene.deformables[d].name, d));
      };
      require(is_finite(frame.particles[d][i].velocity), "velocity", subject);
      require(is_finite(frame.particles[d][i].position), "position", subject);
    }
  }
  for (std::size_t i = 0; i < frame.springs.size(); ++i) {
    require(frame.springs[i].force.is_finite(), "force",
            [&] { return label("spring", scene.springs[i].name, i); });
  }
}

}  // namespace

std::vector<RowGroup> row_groups(const Scene& scene) {
  std::vector<RowGroup> groups;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> group_of;
  for (std::size_t i = 0; i < scene.rows.size(); ++i) {
    const Row& row = scene.rows[i];
    const auto [entry, is_new] = group_of.try_emplace({row.body_a, row.body_b}, groups.size());
    if (is_new) groups.push_back({.body_a = row.body_a, .body_b = row.body_b});
    groups[entry->second].rows.push_back(i);
  }
  return groups;
}

std::string label(std::string_view kind, const std::string& name, std::size_t index) {
  return fmt::format("{} {}", kind, name.empty() ? std::to_string(index + 1) : in_quotes(name));
}

std::string joint_label(const Scene& scene, std::size_t index) {
  const Joint& joint = scene.joints[index];
  // The hinges come first.
  const auto hinges = std::partition_point(scene.joints.begin(), scene.joints.end(),
                                           std::mem_fn(&Joint::is_hinge_table)) -
                      scene.joints.begin();
  const std::size_t before = joint.is_hinge_table() ? 0 : static_cast<std::size_t>(hinges);
  return label(table_of("joint", joint), joint.name, index - std::min(before, index));
}

SolverFailure failure_at(const Scene& scene, std::int64_t frame, std::string_view subject,
                         std::string_view cause, std::size_t line) {
  const std::string what = fmt::format("frame {} (t = {:.6g} s): {}: {}", frame,
                                       (frame * scene.solver.dt).to_double(), subject, cause);
  return SolverFailure{Source{.file = scene.solver.source.file, .line = line}.message("", what)};
}

NoConvergence no_convergence_at(const Scene& scene, std::int64_t frame, std::string_view subject,
                                std::string_view cause, std::size_t line) {
  const std::string explained = fmt::format(
      "{}, where this is furthest from holding; the constraints may contradict each "
      "other here, as a motor with no max_force or max_torque does a limit, or the mechanism may "
      "have locked",
      cause);
  return NoConvergence{failure_at(scene, frame, subject, explained, line).what()};
}

void deliver_frames(const Scene& scene, FrameSink& sink, const std::function<void()>& step,
                    const std::function<Frame()>& read, std::int64_t first) {
  const std::int64_t last = scene.solver.frames();
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t index = first; index <= last; ++index) {
    if (index > first) step();
    if (frame_watcher) {
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      frame_watcher(scene, index, taken.count());
    }
    if (!sink.wants(index)) continue;
    Frame frame = read();
    frame.index = index;
    frame.time = index * scene.solver.dt;
    require_finite(scene, frame);
    sink.accept(std::move(frame));
  }
}

void Solver::run(const Scene& scene, FrameSink& sink) const {
  if (const std::optional<FeatureUse> use = first_use_beyond(scene, features)) {
    throw Unsupported(fmt::format("{} a scene with {}",
                                  refusal.empty() ? name + " cannot run" : refusal,
                                  words_for(use->feature)));
  }
  solve(scene, sink);
}

}  // namespace validation
