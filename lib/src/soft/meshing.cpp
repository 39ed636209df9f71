// Boxes of tetrahedra, and the surface of any mesh. The harness has its own, on exact numbers: the
// mesh that it gives every solver must not come from the one that is being judged.

#include <algorithm>

#include "execution/require.hpp"
#include "hooke/deformable_body.hpp"
#include "soft/element.hpp"

namespace hooke {

using namespace detail;

namespace {

// A cell's corner is x + 2y + 4z. Its middle tetrahedron joins the corners of one parity, and each
// other corner is cut off with its three neighbours. The parity alternates, so that faces match.
void add_cell(std::vector<Tetrahedron>& tetrahedra, const std::array<std::uint32_t, 8>& corner,
              std::uint32_t parity) {
  const auto add = [&](const Tetrahedron& t) {
    tetrahedra.push_back({corner[t[0] ^ parity], corner[t[1] ^ parity], corner[t[2] ^ parity],
                          corner[t[3] ^ parity]});
  };
  add({0, 3, 5, 6});
  for (const std::uint32_t cut : {1U, 2U, 4U, 7U}) add({cut, cut ^ 1, cut ^ 2, cut ^ 4});
}

std::vector<Tetrahedron> box_tetrahedra(const std::array<std::uint32_t, 3>& cells) {
  const std::uint32_t row = cells[0] + 1;
  const std::uint32_t layer = row * (cells[1] + 1);
  std::vector<Tetrahedron> tetrahedra;
  for (std::uint32_t z = 0; z < cells[2]; ++z) {
    for (std::uint32_t y = 0; y < cells[1]; ++y) {
      for (std::uint32_t x = 0; x < cells[0]; ++x) {
        const std::uint32_t near = x + y * row + z * layer;
        const std::uint32_t far = near + layer;
        add_cell(
            tetrahedra,
            {near, near + 1, near + row, near + row + 1, far, far + 1, far + row, far + row + 1},
            (x + y + z) % 2);
      }
    }
  }
  return tetrahedra;
}

std::vector<Vec3> box_nodes(const Vec3& center, const Vec3& size,
                            const std::array<std::uint32_t, 3>& cells) {
  require(all_positive(size), "a box's sizes must be positive");
  u128 count = 1;
  for (const std::uint32_t along : cells) count *= u64{along} + 1;
  require(*std::min_element(cells.begin(), cells.end()) > 0 && count < UINT32_MAX / 5,
          "a box needs at least one cell along each axis, and under 8e8 particles");
  const auto coordinate = [&](std::size_t axis, i64 i) {
    return center[axis] + mul_div(size[axis], 2 * i - cells[axis], 2 * i64{cells[axis]});
  };
  std::vector<Vec3> nodes;
  for (i64 z = 0; z <= cells[2]; ++z) {
    for (i64 y = 0; y <= cells[1]; ++y) {
      for (i64 x = 0; x <= cells[0]; ++x)
        nodes.push_back({coordinate(0, x), coordinate(1, y), coordinate(2, z)});
    }
  }
  return nodes;
}

}  // namespace

std::vector<Triangle> boundary_triangles(std::span<const Vec3> positions,
                                         std::span<const Tetrahedron> tetrahedra) {
  std::vector<Triangle> faces;
  for (std::size_t i = 0; i < tetrahedra.size(); ++i) {
    auto [a, b, c, d] = tetrahedra[i];
    if (checked_determinant(tetrahedra[i], positions, i) < Scaled()) std::swap(c, d);
    faces.insert(faces.end(), {{b, c, d}, {a, d, c}, {a, b, d}, {a, c, b}});
  }
  const auto key = [](Triangle face) {
    std::sort(face.begin(), face.end());
    return face;
  };
  std::vector<Triangle> keys(faces.size());
  std::transform(faces.begin(), faces.end(), keys.begin(), key);
  std::sort(keys.begin(), keys.end());
  std::erase_if(faces, [&](const Triangle& face) {
    const auto [first, last] = std::equal_range(keys.begin(), keys.end(), key(face));
    return last - first > 1;
  });
  return faces;
}

DeformableBody DeformableBody::new_cube(const Vec3& center, Fix128 half_extent, Fix128 mass) {
  const std::vector<Vec3> nodes =
      box_nodes(center, 2 * Vec3{half_extent, half_extent, half_extent}, {1, 1, 1});
  const std::vector<Tetrahedron> elements = box_tetrahedra({1, 1, 1});
  return {nodes, elements, boundary_triangles(nodes, elements), mass / 8};
}

DeformableBody DeformableBody::new_box(const Vec3& center, const Vec3& size,
                                       const std::array<std::uint32_t, 3>& cells, Fix128 density) {
  const std::vector<Vec3> nodes = box_nodes(center, size, cells);
  const std::vector<Tetrahedron> elements = box_tetrahedra(cells);
  return with_density(nodes, elements, boundary_triangles(nodes, elements), density);
}

}  // namespace hooke
