#include "scene/regions.hpp"

#include <algorithm>

namespace validation {
namespace {

// Up to a common factor.
std::vector<Precise> mass_weights(const Deformable& body) {
  std::vector<Precise> weights(body.mesh.nodes.size(), body.density ? 0 : 1);
  if (!body.density) return weights;
  for (const Tetrahedron& corners : body.mesh.tetrahedra) {
    const Precise size = abs(six_volumes(body.mesh.nodes, corners));
    for (const std::uint32_t corner : corners) weights[corner] += size;
  }
  return weights;
}

std::vector<Precise> area_weights(const Mesh& mesh, const std::vector<Triangle>& faces) {
  std::vector<Precise> weights(mesh.nodes.size());
  for (const Triangle& face : faces) {
    const Vector& origin = mesh.nodes[face[0]];
    const Precise size =
        norm(precise(cross(mesh.nodes[face[1]] - origin, mesh.nodes[face[2]] - origin)));
    for (const std::uint32_t corner : face) weights[corner] += size;
  }
  return weights;
}

}  // namespace

std::vector<std::uint32_t> particles_in(const Deformable& body,
                                        const std::optional<Region>& region) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t node = 0; node < body.mesh.nodes.size(); ++node) {
    if (!region || region->holds(start_of(body, node).position)) found.push_back(node);
  }
  return found;
}

std::vector<Triangle> faces_in(const Deformable& body, const std::optional<Region>& region) {
  const std::vector<std::uint32_t> inside = particles_in(body, region);
  const auto is_inside = [&](std::uint32_t node) {
    return std::ranges::binary_search(inside, node);
  };
  std::vector<Triangle> faces = surface_of(body.mesh);
  std::erase_if(faces, [&](const Triangle& face) { return !std::ranges::all_of(face, is_inside); });
  return faces;
}

std::vector<Share> shares_of(const Deformable& body, const std::optional<Region>& region) {
  const std::vector<Triangle> faces = region ? faces_in(body, region) : std::vector<Triangle>();
  const std::vector<Precise> weights =
      faces.empty() ? mass_weights(body) : area_weights(body.mesh, faces);
  const std::vector<std::uint32_t> particles = particles_in(body, region);
  Precise total;
  for (const std::uint32_t particle : particles) total += weights[particle];
  std::vector<Share> shares;
  for (const std::uint32_t particle : particles) {
    if (weights[particle] > 0)
      shares.push_back({particle, Number::from_precise(weights[particle] / total)});
  }
  return shares;
}

std::vector<ListedPin> listed_pins(const Scene& scene) {
  std::vector<ListedPin> listed;
  for (std::size_t d = 0; d < scene.deformables.size(); ++d) {
    for (const Pin& pin : scene.deformables[d].pins) {
      if (pin.is_led() || !pin.name.empty()) listed.push_back({d, &pin});
    }
  }
  return listed;
}

std::vector<std::uint32_t> particles_of(const Deformable& body, const Pin& pin) {
  std::vector<std::uint32_t> found;
  for (std::uint32_t node = 0; node < body.mesh.nodes.size(); ++node) {
    if (start_of(body, node).pin == &pin) found.push_back(node);
  }
  return found;
}

}  // namespace validation
