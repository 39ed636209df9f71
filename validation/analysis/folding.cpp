#include "analysis/folding.hpp"

#include <algorithm>

#include "analysis/solids.hpp"

namespace validation {
namespace {

bool pierces(const Spot& from, const Spot& to, const std::array<Spot, 3>& corners) {
  constexpr double kClearly = 1e-6;  // of the edge's length, and of the face's area
  const Spot area = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double before = dot(area, from - corners[0]);
  const double after = dot(area, to - corners[0]);
  if (!(before * after < 0) ||
      std::min(std::abs(before), std::abs(after)) <= kClearly * norm(area) * norm(to - from))
    return false;
  const Spot point = from + before / (before - after) * (to - from);
  for (std::size_t i = 0; i < 3; ++i) {
    const Spot part = cross(corners[i] - point, corners[(i + 1) % 3] - point);
    if (dot(part, area) < -kClearly * dot(area, area)) return false;
  }
  return true;
}

bool has_edge_through(const Triangle& face, const Triangle& other,
                      const std::vector<Spot>& points) {
  const auto is_shared = [&](std::uint32_t particle) {
    return particle == other[0] || particle == other[1] || particle == other[2];
  };
  for (std::size_t i = 0; i < 3; ++i) {
    const std::uint32_t from = face[i];
    const std::uint32_t to = face[(i + 1) % 3];
    if (!is_shared(from) && !is_shared(to) &&
        pierces(points[from], points[to], {points[other[0]], points[other[1]], points[other[2]]}))
      return true;
  }
  return false;
}

}  // namespace

bool FoldGauge::is_folded(std::span<const ParticleState> state) const {
  if (faces_.empty()) return false;
  std::vector<Spot> points;
  points.reserve(state.size());
  for (const ParticleState& particle : state)
    points.push_back(spot_of(particle.position - state[0].position));
  std::vector<Extent> boxes(faces_.size());
  for (std::size_t i = 0; i < faces_.size(); ++i) {
    for (const std::uint32_t corner : faces_[i]) boxes[i].add(points[corner]);
  }
  return std::ranges::any_of(overlapping(boxes), [&](const auto& pair) {
    const Triangle& one = faces_[pair.first];
    const Triangle& other = faces_[pair.second];
    return has_edge_through(one, other, points) || has_edge_through(other, one, points);
  });
}

}  // namespace validation
