// Family `continuum`: a rigid sphere pressed into a half-space (Johnson 1985, Contact Mechanics,
// section 4.2). The contact's radius is 1 m, and by symmetry a quarter of the body is enough.

#include <algorithm>
#include <map>

#include "cases/families.hpp"
#include "cases/soft_checks.hpp"

namespace validation {
namespace {

const Number kRadius = 200;  // strains are about a/R, and the theory is linear
const Number kIndentation = 1 / kRadius;
const Number kCore = "1.25";
constexpr int kDoublings = 8;
const Number kExtent = kCore * (1 << kDoublings);

// The faces of the core that look into the rest of the body, each with its corners in rising order.
std::vector<Triangle> buried_faces(const Mesh& core) {
  std::vector<Triangle> faces;
  for (Triangle face : surface_of(core)) {
    std::sort(face.begin(), face.end());
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto is_far = [&](std::uint32_t node) { return abs(core.nodes[node][axis]) == kCore; };
      if (std::all_of(face.begin(), face.end(), is_far)) faces.push_back(face);
    }
  }
  return faces;
}

// A cube of `cells`³ under the contact, wrapped in shells: each is a larger copy of the cube's
// buried faces, so that cells grow with the distance. Between two copies of a face is a prism of
// three tetrahedra, and the order of the corners makes neighbouring prisms agree.
Mesh graded_quarter(int cells) {
  Mesh mesh = box_mesh({kCore, kCore, kCore}, {cells, cells, cells});
  for (Vector& node : mesh.nodes) node += Vector{kCore, -kCore, kCore} / 2;
  const std::vector<Triangle> faces = buried_faces(mesh);
  std::map<std::uint32_t, std::uint32_t> inner;  // a node of the core, and its latest copy
  for (const Triangle& face : faces) {
    for (const std::uint32_t node : face) inner[node] = node;
  }

  const int per_doubling = cells / 2;
  for (int shell = 0; shell < kDoublings * per_doubling; ++shell) {
    const Number scale =
        (1 << shell / per_doubling) * (1 + Number(shell % per_doubling + 1) / per_doubling);
    std::map<std::uint32_t, std::uint32_t> outer;
    for (const auto& [node, copy] : inner) {
      outer[node] = static_cast<std::uint32_t>(mesh.nodes.size());
      mesh.nodes.push_back(scale * mesh.nodes[node]);
    }
    for (const auto& [a, b, c] : faces) {
      mesh.tetrahedra.insert(mesh.tetrahedra.end(), {{inner[a], inner[b], inner[c], outer[c]},
                                                     {inner[a], inner[b], outer[b], outer[c]},
                                                     {inner[a], outer[a], outer[b], outer[c]}});
    }
    inner = std::move(outer);
  }
  return mesh;
}

// A plane of symmetry pulls as well as pushes: a frictionless plane on one side of the particles
// that lie in it, and on the other a plate too thin to reach any others.
void add_mirror(Scene& scene, std::size_t axis) {
  const Number thickness = "0.01";
  Collider plane;
  plane.normal[axis] = 1;
  Collider plate{.shape = Shape::box, .size = {4 * kExtent, 4 * kExtent, 4 * kExtent}};
  plate.size[axis] = thickness;
  plate.position[axis] = thickness / 2;
  scene.colliders.insert(scene.colliders.end(), {plane, plate});
}

// Only the state of rest matters, so every particle has the same mass: the large cells far away
// then settle as quickly as the small ones.
Scene indentation(int cells, int substeps) {
  const Number far = 2 * kExtent;
  Deformable body{.name = "ground",
                  .mesh = graded_quarter(cells),
                  .mass_per_particle = Number(1000) / (cells * cells * cells),
                  .youngs_modulus = 100000,
                  .poisson_ratio = "0.3",
                  .pins = {{.min = {kExtent, -far, 0}, .max = {far, 0, far}},
                           {.min = {0, -far, 0}, .max = {far, -kExtent, far}},
                           {.min = {0, -far, kExtent}, .max = {far, 0, far}}}};
  Scene scene{.solver = {.dt = "0.01", .duration = "1.4", .substeps = substeps},
              .colliders = {{.name = "ball",
                             .shape = Shape::sphere,
                             .position = {0, kRadius - kIndentation, 0},
                             .radius = kRadius}}};
  body.damping_factor = settling_factor(7, scene.solver.dt);
  scene.deformables = {body};
  add_mirror(scene, 0);
  add_mirror(scene, 2);
  return scene;
}

// A quarter of F = (4/3) E/(1 − ν²) √R δ^(3/2).
Precise hertz_force(const Deformable& body) {
  const Precise modulus = body.youngs_modulus / (1 - body.poisson_ratio * body.poisson_ratio);
  return modulus * sqrt(kRadius) * pow(kIndentation, 1.5) / 3;
}

MeshEstimate force_of(const Run& run, const Precise& step) {
  return {step, run.last("ball.force") / hertz_force(run.scene->deformables[0]),
          run.position_rounding().times(2 / kIndentation, "")};
}

void hertz(Study& study) {
  constexpr std::int64_t kStride = 20;
  const Claim claim{"force", "The force is (4/3) E/(1 − ν²) √R δ^(3/2)."};
  Refinement in_substep{
      claim, {}, 2, "the substep softens the material by a share that goes as h²"};
  for (const int substeps : {16, 32, 64}) {
    const Run run = run_soft(study, indentation(2, substeps), kStride);
    in_substep.estimates.push_back(force_of(run, run.h()));
  }
  converges_in_substep(study, in_substep);

  // On a fine mesh, some particle's touch on a mirror is always a tie between two arithmetics.
  Refinement in_mesh{claim, {}, 2, "linear elements are too stiff by the square of their size"};
  Samples forces;
  for (const int cells : {2, 4, 8}) {
    const Run run = run_soft_alone(study, indentation(cells, 4 * cells), kStride);
    in_mesh.estimates.push_back(force_of(run, kCore / cells));
    forces = run.column("ball.force");
  }
  converges_in_mesh(study, in_mesh, target(10));
  study.near({"at-rest", "The finest mesh has come to rest: its force no longer changes."},
             forces.at(forces.size() - 2) / forces.back(), 1,
             {0.002, "", "a fiftieth of the accuracy promised", Kind::behaviour});
}

}  // namespace

Family hertz_cases() {
  return {{"hertz",
           "A sphere pressed into a half-space meets Hertz's force.",
           hertz,
           "Hertz's theory of contact (Johnson 1985, Contact Mechanics, section 4.2).",
           {},
           /*thorough_only=*/true}};
}

}  // namespace validation
