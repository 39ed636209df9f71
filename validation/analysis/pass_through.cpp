#include "analysis/pass_through.hpp"

#include <set>

#include "analysis/solids.hpp"
#include "scene/fields.hpp"
#include "solvers/parts.hpp"

namespace validation {
namespace {

constexpr std::size_t kMostReported = 20;
constexpr int kLattice = 4;  // points along each side of where two shapes' boxes overlap
// As shares of a shape's thickness: how deep is more than a touch, and how deep is its core. A
// point that is a quarter deep in both of two shapes shows an overlap of a half.
constexpr double kTouch = 0.05;
constexpr double kCore = 0.45;
constexpr double kQuarter = 0.25;

/// What a scene's laws do about a pair.
enum class Law { none, stops_particles, stops_all };

Law law_of(const Scene& scene, const Solid& a, const Solid& b) {
  if (!scene.contact) {
    const bool stops =
        b.part.kind == reference::PartKind::collider || b.is(reference::Shape::sphere);
    return a.mesh != nullptr && stops ? Law::stops_particles : Law::none;
  }
  if (b.is(reference::Shape::grid)) {
    return a.mesh != nullptr                ? Law::stops_particles
           : a.is(reference::Shape::sphere) ? Law::stops_all
                                            : Law::none;
  }
  const auto has_no_faces = [&](const Solid& solid) {
    return solid.mesh != nullptr &&
           (solid.surface.empty() ||
            scene.deformables[solid.part.index].contact == ContactMode::particles);
  };
  if (!has_no_faces(a) || (b.mesh != nullptr && !has_no_faces(b))) return Law::stops_all;
  return b.field ? Law::stops_particles : Law::none;
}

/// Two solids over one frame. Meshes come first in the list, so b is one only if a is.
struct Encounter {
  const Placed& a0;
  const Placed& a1;
  const Placed& b0;
  const Placed& b1;
  Law law;
  const Solid& a = *a0.solid;
  const Solid& b = *b0.solid;
  double thinner = std::min(a.thickness, b.thickness);

  // Looks for a point that is well inside both. Where only particles are held, a shape is free to
  // dent the faces between them, so the point must be in the shape's core.
  [[nodiscard]] bool overlap(const Placed& first, const Placed& second) const {
    const double depth = law == Law::stops_particles ? kCore * b.thickness
                         : law == Law::stops_all     ? kQuarter * thinner
                                                     : kTouch * thinner;
    const Extent common = first.extent().within(second.extent());
    if (!std::isfinite(depth) || !(common.thickness() >= 0)) return false;
    if (law == Law::stops_all && (has_grain_in(first, second) || has_grain_in(second, first)))
      return true;
    if (!(common.thickness() > (b.field ? 0 : kTouch * thinner))) return false;
    const auto holds = [&](const Placed& placed, const Spot& point) {
      return placed.holds(point, placed.solid->field || law == Law::stops_all ? depth : 0);
    };
    for (int cell = 0; cell < kLattice * kLattice * kLattice; ++cell) {
      Spot point;
      for (int axis = 0, rest = cell; axis < 3; ++axis, rest /= kLattice) {
        const auto i = static_cast<std::size_t>(axis);
        point[i] =
            common.low[i] + (rest % kLattice + 0.5) / kLattice * (common.high[i] - common.low[i]);
      }
      for (int round = 0; round < 3; ++round) {
        for (const Placed* placed : {&first, &second}) {
          if (!placed->solid->field) continue;
          const auto [distance, normal] = placed->distance(point);
          if (distance > -depth && std::isfinite(distance))
            point = point - (distance + depth) * normal;
        }
      }
      if (holds(second, point) && holds(first, point)) return true;
    }
    return false;
  }

  // Particles that make no tetrahedra have no inside of their own.
  [[nodiscard]] bool has_grain_in(const Placed& grains, const Placed& other) const {
    return grains.solid->mesh != nullptr && grains.solid->surface.empty() &&
           std::ranges::any_of(grains.points, [&](const Spot& point) {
             return other.holds(point, kQuarter * thinner);
           });
  }

  // Whether a point of one went in at one side of a field and out at the other, however thin.
  [[nodiscard]] static bool crosses(const Placed& from, const Placed& to, const Placed& field0,
                                    const Placed& field1) {
    if (!field1.solid->field) return false;
    for (std::size_t i = 0; i < from.points.size(); ++i) {
      const Spot start = from.points[i] + field1.points[0] - field0.points[0];
      const Spot path = to.points[i] - start;
      if (!(dot(field1.distance(start).normal, field1.distance(start + path).normal) < -0.5))
        continue;
      const double length = norm(path);
      const double shortest = std::max(std::min(field1.solid->thickness, length) / 8, length / 1e6);
      for (double gone = 0; gone < length;) {
        const double distance = field1.distance(start + gone / length * path).distance;
        if (distance < -shortest / 2) return true;
        gone += std::max(distance, shortest);
      }
    }
    return false;
  }

  [[nodiscard]] bool crosses() const {
    return crosses(a0, a1, b0, b1) || (law == Law::stops_all && crosses(b0, b1, a0, a1));
  }

  /// The share of the frame after which they are seen in each other.
  [[nodiscard]] std::optional<double> first_overlap() const {
    const double most_instants = law == Law::stops_all ? 256 : 16;
    const double closing = norm(a1.points[0] - a0.points[0] - b1.points[0] + b0.points[0]);
    const auto instants =
        static_cast<int>(std::clamp(std::ceil(2 * closing / thinner), 1.0, most_instants));
    for (int i = 1; i <= instants; ++i) {
      const double share = 1.0 * i / instants;
      if (overlap(between(a0, a1, share), between(b0, b1, share))) return share;
    }
    return std::nullopt;
  }
};

using PartPair = std::pair<reference::Part, reference::Part>;

std::set<PartPair> pairs_that_are_meant(const Scene& scene) {
  std::set<PartPair> pairs;
  const auto body = [](std::size_t i) { return reference::Part{reference::PartKind::body, i}; };
  for (const Row& row : scene.rows) pairs.insert(std::minmax(body(row.body_a), body(row.body_b)));
  for (const Joint& joint : scene.joints)
    pairs.insert(std::minmax(body(joint.body_a), body(joint.body_b)));
  for (std::size_t d = 0; d < scene.deformables.size(); ++d) {
    for (const Pin& pin : scene.deformables[d].pins) {
      if (pin.body) pairs.insert({body(*pin.body), {reference::PartKind::deformable, d}});
    }
  }
  for (const auto& [a, b] : ignored_pairs(scene)) pairs.insert({a, b});
  return pairs;
}

/// Follows a run's frames.
class Sweep : public FrameSink {
 public:
  explicit Sweep(const Scene& scene)
      : scene_(scene), solids_(scene), settled_(pairs_that_are_meant(scene)) {}

  [[nodiscard]] bool wants(std::int64_t /*index*/) const override {
    return solids_.all().size() > 1 && found_.size() < kMostReported;
  }
  void accept(Frame frame) override { add(frame); }
  void warn(const std::string& /*message*/) override {}

  /// With `skips_start`, the first two frames show nothing of a pair that overlaps in the first.
  void add(const Frame& frame, bool skips_start = true) {
    if (!wants(frame.index)) return;
    std::vector<Placed> after = solids_.placed_in(frame);
    const double end = frame.time.to_double();
    if (++frames_ > 1) {
      std::vector<Extent> swept;
      swept.reserve(after.size());
      for (std::size_t i = 0; i < after.size(); ++i) {
        Extent& extent = swept.emplace_back(before_[i].extent());
        const Extent later = after[i].extent();
        extent.add(later.low);
        extent.add(later.high);
      }
      for (const auto& [i, j] : overlapping(swept)) {
        examine({before_[i], after[i], before_[j], after[j],
                 law_of(scene_, *after[i].solid, *after[j].solid)},
                end, skips_start && frames_ == 2);
      }
    }
    before_ = std::move(after);
    start_ = end;
  }

  [[nodiscard]] std::vector<PassThrough> found() && {
    std::ranges::stable_sort(found_, {}, &PassThrough::time);
    found_.resize(std::min(found_.size(), kMostReported));
    return std::move(found_);
  }

 private:
  void examine(const Encounter& pair, double end, bool is_first) {
    const PartPair parts = std::minmax(pair.a.part, pair.b.part);
    const bool matters =
        scene_.contact ? pair.a.is_dynamic || pair.b.is_dynamic : pair.a.moves || pair.b.moves;
    if (!matters || settled_.contains(parts)) return;
    if (is_first && pair.overlap(pair.a0, pair.b0)) {
      if (pair.law != Law::stops_all) settled_.insert(parts);
      return;
    }
    const bool crosses = pair.crosses();
    const std::optional<double> share = crosses ? 1 : pair.first_overlap();
    if (!share) return;
    settled_.insert(parts);
    found_.push_back({part_label(scene_, pair.a.part), part_label(scene_, pair.b.part),
                      start_ + *share * (end - start_),
                      pair.law == Law::stops_all || (crosses && pair.law != Law::none)});
  }

  const Scene& scene_;
  Solids solids_;
  std::set<PartPair> settled_;
  std::vector<Placed> before_;
  double start_ = 0;
  std::int64_t frames_ = 0;
  std::vector<PassThrough> found_;
};

}  // namespace

std::vector<PassThrough> pass_throughs(const Trajectory& run) {
  Sweep sweep(*run.scene);
  for (const Frame& frame : run.frames) sweep.add(frame);
  return std::move(sweep).found();
}

std::vector<PassThrough> pass_throughs(const Trajectory& run, const Solver& solver) {
  std::vector<PassThrough> found = pass_throughs(run);
  const Settings& settings = run.scene->solver;
  const bool has_every_substep = settings.substeps == 1 && run.frames[1].index == 1;
  if (found.empty() || !run.scene->contact || has_every_substep) return found;

  Scene replay = with_frames_of(*run.scene, Number(1) / settings.substeps);
  replay.solver.duration = settings.dt * run.frames.back().index;
  Sweep sweep(replay);
  try {
    solver.run(replay, sweep);
  } catch (const SolverFailure&) {
    return found;
  } catch (const Unsupported&) {
    return found;
  }
  return std::move(sweep).found();
}

std::vector<PassThrough> deep_overlaps(const Scene& scene, const Frame& frame) {
  Sweep sweep(scene);
  sweep.add(frame);
  sweep.add(frame, /*skips_start=*/false);
  std::vector<PassThrough> found = std::move(sweep).found();
  std::erase_if(found, [](const PassThrough& pair) { return !pair.is_missed_contact; });
  return found;
}

}  // namespace validation
