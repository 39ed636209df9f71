#include "commands/audit/exact_samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "analysis/columns.hpp"
#include "analysis/springs.hpp"
#include "scene/curves.hpp"
#include "scene/fields.hpp"
#include "solvers/exact.hpp"

namespace validation {
namespace {

constexpr double kMostFrames = 30000;
constexpr double kWantedShare = 1e-9;
constexpr double kRoughShare = 1e-7;
constexpr std::ptrdiff_t kStencil = 8;

/// The exact motion of some columns at evenly spaced times from 0.
class Table : public FrameSink {
 public:
  Table(Scene scene, const std::vector<Recording>& recordings, const Number& step, double end,
        const Solver& exact)
      : step_(step.to_double()), nodes_(recordings.size()), uncertainties_(recordings.size()) {
    scene.solver.dt = step;
    scene.solver.duration =
        step * std::max<std::int64_t>(std::llround(std::ceil(end / step_ - 1e-6)), 1);
    scene.expectations.clear();
    columns_.emplace(std::make_shared<const Scene>(scene));
    for (const Recording& recording : recordings)
      wanted_.push_back(&columns_->find(recording.column));
    for_each_kick(scene, [&](const auto& kick) { edges_.push_back(kick.time.to_double()); });
    for (const Curve& curve : scene.curves) {
      for (const auto& [time, value] : curve.points) {
        if (time > 0) edges_.push_back(time.to_double());
      }
    }
    last_frame_ = scene.solver.frames();
    exact.run(scene, *this);
    std::sort(edges_.begin(), edges_.end());
  }

  void warn(const std::string&) override {}

  void accept(Frame frame) override {
    for (std::size_t i = 0; i < wanted_.size(); ++i)
      nodes_[i].push_back(wanted_[i]->value(frame).to_double());
    if (frame.index < last_frame_) return;
    for (std::size_t i = 0; i < wanted_.size(); ++i)
      uncertainties_[i] = columns_->uncertainty(*wanted_[i], frame);
    for (const SpringState& spring : frame.springs) {
      if (spring.broken) edges_.push_back(spring.break_time.to_double());
    }
  }

  [[nodiscard]] ExactSamples at(std::size_t column, const Values& times) const {
    ExactSamples samples;
    const double smooth = kRoughShare * amplitude_of(nodes_[column]) + 100 * uncertainties_[column];
    double roughest = 0;
    for (const double time : times) {
      const double place = time / step_;
      if (is_whole(place)) {
        samples.values.push_back(nodes_[column].at(static_cast<std::size_t>(std::llround(place))));
        continue;
      }
      const Pair value = between(nodes_[column], time);
      const double error = std::abs(value[0] - value[1]);
      if (error > smooth) samples.beside_events.push_back(samples.values.size());
      double& most = error > smooth ? roughest : samples.uncertainty;
      most = std::max(most, error);
      samples.values.push_back(value[0]);
      samples.interpolated = true;
    }
    // On a coarser grid, or where they are many, the grid is at fault and not an event.
    if (static_cast<double>(last_frame_) < kMostFrames ||
        samples.beside_events.size() > 1 + times.size() / 20) {
      samples.beside_events.clear();
      samples.uncertainty = std::max(samples.uncertainty, roughest);
    }
    samples.uncertainty += uncertainties_[column];
    return samples;
  }

  /// Whether interpolation errs by little enough; if not, how many times too much.
  [[nodiscard]] double excess(std::size_t column, const Values& times) const {
    const ExactSamples some = at(column, picked(times, scattered(times.size(), 4096)));
    const double wanted = kWantedShare * amplitude_of(nodes_[column]) +
                          100 * uncertainties_[column] + 1e-13 * largest_magnitude(nodes_[column]);
    return wanted > 0 ? some.uncertainty / wanted : 0;
  }

  static bool is_whole(double place) {
    return std::abs(place - std::round(place)) <= 1e-14 * std::max(place, 1.0);
  }

 private:
  // Neville's scheme through the nearest nodes between two edges: with all, and with one fewer.
  // A node on an edge holds the state before it.
  [[nodiscard]] Pair between(const Values& nodes, double time) const {
    const auto last_before = [&](double edge) {
      return static_cast<std::ptrdiff_t>(std::floor(edge / step_ + 1e-9));
    };
    const auto next_edge = std::lower_bound(edges_.begin(), edges_.end(), time * (1 - 1e-14));
    const std::ptrdiff_t low = last_before(*(next_edge - 1)) + 1;
    const std::ptrdiff_t high =
        next_edge == edges_.end() ? last_frame_ : std::min(last_before(*next_edge), last_frame_);
    const std::ptrdiff_t count = std::min(high - low + 1, kStencil);
    if (count < 2) return {nodes[std::min(low, last_frame_)], largest_magnitude(nodes) * 3};
    const std::ptrdiff_t first =
        std::clamp(last_before(time) + 1 - count / 2, low, high + 1 - count);
    const double place = time / step_ - static_cast<double>(first);
    std::array<double, kStencil> table{};
    std::copy_n(nodes.begin() + first, count, table.begin());
    double coarser = 0;
    for (std::ptrdiff_t level = 1; level < count; ++level) {
      coarser = table[0];
      for (std::ptrdiff_t i = 0; i + level < count; ++i) {
        table[i] += (table[i + 1] - table[i]) * (place - static_cast<double>(i)) /
                    static_cast<double>(level);
      }
    }
    return {table[0], coarser};
  }

  double step_;
  std::int64_t last_frame_ = 0;
  std::optional<Columns> columns_;
  std::vector<const Column*> wanted_;
  std::vector<Values> nodes_;
  Values uncertainties_;
  Values edges_{0};  // where a column may jump; a force does at the start
};

bool damps_each_frame(const Scene& scene) {
  return scene.solver.damping_factor != 1 ||
         std::any_of(scene.bodies.begin(), scene.bodies.end(),
                     [](const Body& body) {
                       return body.damping_factor != 1 || body.angular_damping_factor != 1;
                     }) ||
         std::any_of(scene.deformables.begin(), scene.deformables.end(),
                     [](const Deformable& body) { return body.damping_factor != 1; });
}

bool lie_on(const std::vector<Recording>& recordings, double step) {
  return std::all_of(recordings.begin(), recordings.end(), [&](const Recording& recording) {
    return std::all_of(recording.signal.times.begin(), recording.signal.times.end(),
                       [&](double time) { return Table::is_whole(time / step); });
  });
}

// The fraction that a step stands for, so that a kick meant for a frame's end falls on it.
Number as_fraction(double step) {
  const Number decimal = Number::parse(fmt::format("{:.15g}", step));
  const Number reciprocal = 1 / Number::parse(fmt::format("{:.15g}", 1 / step));
  return reciprocal.denominator() < decimal.denominator() ? reciprocal : decimal;
}

// A step that has a frame at every time, if there is one that can be afforded.
std::optional<Number> common_step(const Scene& scene, const std::vector<Recording>& recordings,
                                  double end) {
  const double frame = scene.solver.dt.to_double();
  const bool on_frames = lie_on(recordings, frame);
  if (damps_each_frame(scene)) {
    if (on_frames) return scene.solver.dt;
    throw error_at(scene.solver.source.file, 0,
                   "a damping factor acts once a frame, so the trace's times must be multiples of "
                   "the scene's dt, " +
                       scene.solver.dt.text());
  }
  if (on_frames && end / frame <= kMostFrames) return scene.solver.dt;
  const double interval = recordings.front().signal.interval;
  if (interval > 0 && end / interval <= kMostFrames && lie_on(recordings, interval))
    return as_fraction(interval);
  return std::nullopt;
}

Table refined_table(const Scene& scene, const std::vector<Recording>& recordings, double end,
                    const Solver& exact) {
  double frames = 64;
  for (const Curve& curve : scene.curves)
    frames = std::max(frames, 2 * fastest_rate(curve).to_double() * end);
  for (const Spring& spring : scene.springs) {
    if (const auto figures = figures_of(scene, spring))
      frames = std::max(frames, 2 * figures->omega.to_double() * end);
  }
  for (;;) {
    frames = std::min(std::ceil(frames), kMostFrames);
    Table table(scene, recordings, Number::from_double(end / frames), end, exact);
    double excess = 0;
    for (std::size_t i = 0; i < recordings.size(); ++i)
      excess = std::max(excess, table.excess(i, recordings[i].signal.times));
    if (excess <= 1 || frames == kMostFrames) return table;
    frames *= std::clamp(1.3 * std::pow(excess, 1.0 / (kStencil - 1)), 1.5, 16.0);
  }
}

}  // namespace

std::vector<ExactSamples> exact_samples(const Scene& scene,
                                        const std::vector<Recording>& recordings, double share) {
  double end = 0;
  for (const Recording& recording : recordings) end = std::max(end, recording.signal.times.back());
  try {
    const std::optional<Number> step = common_step(scene, recordings, end);
    std::vector<ExactSamples> samples;
    with_exact_solver(scene, digits_for(scene, share), [&](const Solver& exact) {
      const Table table = step ? Table(scene, recordings, *step, end, exact)
                               : refined_table(scene, recordings, end, exact);
      for (std::size_t i = 0; i < recordings.size(); ++i)
        samples.push_back(table.at(i, recordings[i].signal.times));
    });
    return samples;
  } catch (const Unsupported& reason) {
    throw error_at(scene.solver.source.file, 0,
                   std::string("a trace cannot be compared with this scene: ") + reason.what());
  }
}

}  // namespace validation
