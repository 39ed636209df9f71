#include "scene/mesh.hpp"

#include "support.hpp"

namespace validation {
namespace {

using testing::Each;
using testing::UnorderedElementsAre;

// By the divergence theorem, this is the volume only if the surface is closed and wound outwards.
Number enclosed_volume(const Mesh& mesh) {
  const Vector shift{7, 11, 13};
  Number sum;
  for (const auto& [a, b, c] : surface_of(mesh)) {
    sum = sum + dot(mesh.nodes[a] + shift, cross(mesh.nodes[b] + shift, mesh.nodes[c] + shift));
  }
  return sum / 6;
}

TEST(BoxMesh, NumbersNodesXFastest) {
  const Mesh mesh = box_mesh({1, 2, 6}, {3, 1, 2});
  ASSERT_EQ(mesh.nodes.size(), 24U);
  EXPECT_EQ(mesh.nodes[1], (Vector{"-1/6", -1, -3}));
  EXPECT_EQ(mesh.nodes[4], (Vector{"-1/2", 1, -3}));
  EXPECT_EQ(mesh.nodes[8], (Vector{"-1/2", -1, 0}));
}

TEST(BoxMesh, FillsTheBoxWithMatchingFaces) {
  const Mesh mesh = box_mesh({1, 2, 6}, {3, 4, 2});
  EXPECT_EQ(mesh.tetrahedra.size(), 5U * 24);
  EXPECT_EQ(volume_of(mesh), 12);
  EXPECT_THAT(windings_of(mesh), Each(1));
  EXPECT_EQ(surface_of(mesh).size(), 4U * (3 * 4 + 4 * 2 + 2 * 3));
}

TEST(BoxMesh, CentresTheFirstCellOnEvenCorners) {
  EXPECT_THAT(box_mesh({1, 1, 1}, {1, 1, 1}).tetrahedra[0], UnorderedElementsAre(0, 3, 5, 6));
}

TEST(Surface, FacesOutwardsForEitherWinding) {
  Mesh mesh = box_mesh({1, 2, 6}, {2, 2, 2});
  EXPECT_EQ(enclosed_volume(mesh), 12);
  for (std::size_t i = 0; i < mesh.tetrahedra.size(); i += 3) {
    std::swap(mesh.tetrahedra[i][0], mesh.tetrahedra[i][2]);
  }
  EXPECT_EQ(enclosed_volume(mesh), 12);
}

TEST(Windings, AreExactForSliversAtAnyPlaceAndScale) {
  for (const Number scale : {"1", "1e-200", "1e200", "1e400"}) {
    for (const Number offset : {"0", "0.1", "1e15"}) {
      for (const int side : {-1, 0, 1}) {
        const Vector u{"0.1", "0.7", "0.3"};
        const Vector v{"-0.9", "0.2", "1/3"};
        const Vector apex =
            Number("0.3") * u + Number("0.6") * v + side * Number("1e-40") * cross(u, v);
        Mesh mesh{{{}, u, v, apex}, {{0, 1, 2, 3}}};
        for (Vector& node : mesh.nodes) node = scale * (node + Vector{offset, offset, offset});
        EXPECT_EQ(windings_of(mesh).front(), side);
        EXPECT_EQ(enclosed_volume(mesh), volume_of(mesh));
      }
    }
  }
}

TEST(ParticleStart, FollowsDeformationSpinAndTheLastPin) {
  Deformable body{.mesh = box_mesh({2, 2, 2}, {1, 1, 1}),
                  .position = {10, 0, 0},
                  .velocity = {0, 0, 5},
                  .angular_velocity = {0, 0, 1},
                  .deformation = {{{{1, 2, 0}, {0, 1, 0}, {0, 0, 1}}}}};
  EXPECT_EQ(start_of(body, 7).position, (Vector{13, 1, 1}));
  EXPECT_EQ(start_of(body, 7).velocity, (Vector{-1, 3, 5}));
  body.pins = {{{13, 1, -1}, {13, 1, 1}, {1, 0, 0}}, {{13, 1, 1}, {14, 2, 2}, {2, 0, 0}}};
  EXPECT_EQ(start_of(body, 3).velocity, (Vector{1, 0, 0}));
  EXPECT_EQ(start_of(body, 7).velocity, (Vector{2, 0, 0}));
  EXPECT_TRUE(start_of(body, 7).pinned);
  EXPECT_FALSE(start_of(body, 6).pinned);
}

}  // namespace
}  // namespace validation
