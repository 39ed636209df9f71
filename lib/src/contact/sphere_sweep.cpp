#include "contact/sphere_sweep.hpp"

namespace hooke::detail {
namespace {

Fix128 largest_part(const Vec3& v) { return std::max({abs(v.x), abs(v.y), abs(v.z)}); }

}  // namespace

SphereSweep::SphereSweep(std::span<const Vec3> positions, std::span<const Triangle> triangles)
    : triangles_(triangles.begin(), triangles.end()),
      particle_tree_(positions),
      fitted_(positions.size()) {
  std::vector<Vec3> first_corners;
  first_corners.reserve(triangles.size());
  for (const Triangle& triangle : triangles) first_corners.push_back(positions[triangle[0]]);
  triangle_tree_ = BoxTree(first_corners);
}

void SphereSweep::refit(std::span<const Vec3> positions) {
  std::copy(positions.begin(), positions.end(), fitted_.begin());
  drift_ = 0;
  const auto point = [&](std::uint32_t i) { return Box{positions[i], positions[i]}; };
  particle_tree_.refit(point);
  triangle_tree_.refit([&](std::uint32_t i) {
    Box box = point(triangles_[i][0]);
    box.include(point(triangles_[i][1]));
    box.include(point(triangles_[i][2]));
    return box;
  });
}

// Contacts move both sides, so the tree is asked with a margin, and asked again for the remaining
// items once half of that is used up.
template <class Touch>
void SphereSweep::sweep(BoxTree& tree, const Sphere& sphere, const Touch& touch) {
  const Fix128 half_margin = Fix128::from_raw(sphere.radius.raw() / 8);
  std::uint32_t next = 0;
  for (bool stale = true; stale;) {
    stale = false;
    const Vec3 centre = sphere.position;
    const Fix128 allowance = drift_ + half_margin;
    const Fix128 reach = sphere.radius + allowance + half_margin;
    const Vec3 corner{reach, reach, reach};
    for (const std::uint32_t item : tree.near({centre - corner, centre + corner})) {
      if (item < next) continue;
      next = item + 1;
      stale = touch(item) && drift_ + largest_part(sphere.position - centre) > allowance;
      if (stale) break;
    }
  }
}

void SphereSweep::collide(const Sphere& sphere, const Particles& particles, Substep& step) {
  const auto note_move = [&](std::uint32_t i) {
    drift_ = std::max(drift_, largest_part(particles.positions[i] - fitted_[i]));
  };
  sweep(particle_tree_, sphere, [&](std::uint32_t i) {
    step.at(StepSite::Kind::particle, i);
    const bool touched = touch_particle(sphere, particles, i, step);
    if (touched) note_move(i);
    return touched;
  });
  sweep(triangle_tree_, sphere, [&](std::uint32_t i) {
    step.at(StepSite::Kind::triangle, i);
    const bool touched = touch_triangle(sphere, particles, triangles_[i], step);
    if (touched) std::for_each(triangles_[i].begin(), triangles_[i].end(), note_move);
    return touched;
  });
}

}  // namespace hooke::detail
