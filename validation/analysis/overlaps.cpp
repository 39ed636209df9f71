#include "analysis/overlaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/pass_through.hpp"
#include "analysis/solids.hpp"
#include "contact/finder.hpp"
#include "solvers/parts.hpp"
#include "solvers/reference_model.hpp"

namespace validation {
namespace {

reference::Model<double> model_about(const Scene& scene, const PreciseVector& origin) {
  reference::Model<double> model = to_model<double>(scene);
  for (std::size_t i = 0; i < model.colliders.size(); ++i)
    model.colliders[i].position = spot_of(precise(scene.colliders[i].position) - origin);
  return model;
}

// A vertex has a contact with a face that it has only just missed, and is then not inside.
bool is_beside_its_face(const reference::Contact<double>& contact) {
  std::size_t negative = 0;
  for (const auto& term : contact.terms) negative += term.weight < 0 ? 1U : 0U;
  switch (contact.features.kind) {
    case reference::FeatureKind::vertex_of_a:
      return negative > (contact.a.kind == reference::PartKind::collider ? 0U : 1U);
    case reference::FeatureKind::vertex_of_b:
      return negative < 3;
    default:
      return false;
  }
}

}  // namespace

struct OverlapGauge::Geometry {
  explicit Geometry(const Scene& scene)
      : solids(scene), finder(model_about(scene, solids.origin())) {
    for (const Solid& solid : solids.all()) indices.emplace(solid.part, indices.size());
  }

  Solids solids;
  reference::ContactFinder<double> finder;
  std::map<reference::Part, std::size_t> indices;
};

OverlapGauge::OverlapGauge(const Scene& scene) : geometry_(std::make_unique<Geometry>(scene)) {}
OverlapGauge::~OverlapGauge() = default;

std::vector<PairOverlap> OverlapGauge::in(const Frame& frame) const {
  constexpr double kRoundings = 64 * 0x1p-52;
  constexpr double kBetweenBoxes = 0x1p-12;  // of the size: by which a face is preferred to an edge
  const std::vector<Placed> placed = geometry_->solids.placed_in(frame);
  reference::State<double> state;
  state.bodies.resize(frame.bodies.size());
  for (const Placed& each : placed) {
    const reference::Part& part = each.solid->part;
    if (part.kind == reference::PartKind::body) {
      state.bodies[part.index].position = each.points[0];
      state.bodies[part.index].orientation = each.orientation;
    } else if (part.kind == reference::PartKind::deformable) {
      auto& particles = state.particles.emplace_back();
      for (const Spot& point : each.points) particles.push_back({.position = point});
    }
  }

  std::vector<PairOverlap> all;
  for (const reference::Contact<double>& contact : geometry_->finder.at_rest(state)) {
    if (!(contact.gap < 0) || is_beside_its_face(contact)) continue;
    const Placed& a = placed[geometry_->indices.at(contact.a)];
    const Placed& b = placed[geometry_->indices.at(contact.b)];
    // A particle's gap is from the face that it is pushed out of, which need not be the nearest.
    const double depth = contact.features.kind == reference::FeatureKind::particle
                             ? -a.distance(contact.point).distance
                             : -contact.gap;
    if (!(depth > 0)) continue;
    const bool are_boxes = a.solid->is(reference::Shape::box) && b.solid->is(reference::Shape::box);
    const double slack =
        kRoundings * (norm(a.points[0]) + norm(b.points[0]) + norm(contact.point) + contact.size) +
        (are_boxes ? kBetweenBoxes * contact.size : 0);
    const PairOverlap overlap{contact.a, contact.b, depth, contact.size, slack};
    if (all.empty() || all.back().a != contact.a || all.back().b != contact.b) {
      all.push_back(overlap);
    } else if (depth > all.back().depth) {
      all.back() = overlap;
    }
  }
  return all;
}

std::string pair_label(const Scene& scene, const reference::Part& a, const reference::Part& b) {
  const bool is_collider = a.kind == reference::PartKind::collider;
  return fmt::format("{} and {}", part_label(scene, is_collider ? b : a),
                     part_label(scene, is_collider ? a : b));
}

std::string overlaps_in_words(const Scene& scene, const Frame& frame, double least) {
  std::vector<PairOverlap> all = OverlapGauge(scene).in(frame);
  std::erase_if(all, [&](const PairOverlap& overlap) { return overlap.depth <= least; });
  if (all.empty()) {
    const std::vector<PassThrough> deep = deep_overlaps(scene, frame);
    return deep.empty() ? ""
                        : fmt::format("{} and {} overlap by over half the thickness of one",
                                      deep[0].first, deep[0].second);
  }
  const PairOverlap deepest = std::ranges::max(all, {}, &PairOverlap::depth);
  const std::size_t others = all.size() - 1;
  return fmt::format(
      "{} overlap by {:.3g} m{}", pair_label(scene, deepest.a, deepest.b), deepest.depth,
      others == 0
          ? ""
          : fmt::format(", and {} other pair{} by no more", others, others == 1 ? "" : "s"));
}

}  // namespace validation
