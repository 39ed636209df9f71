// Family `continuum`: a cube under uniform strain, against the material's stress and Hooke's law.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/soft_checks.hpp"

namespace validation {
namespace {

using Tensor = std::array<PreciseVector, 3>;  // by columns

const Number kModulus = 100000;
const char* const kSplitting = "elements solved in turn see each other's moves, of size h²";

struct Lame {
  Precise mu;
  Precise lambda;

  explicit Lame(const Number& nu)
      : mu(kModulus / (2 * (1 + nu))), lambda(kModulus * nu / ((1 + nu) * (1 - 2 * nu))) {}
};

Tensor columns_of(const Matrix& f) {
  const auto column = [&](std::size_t j) { return precise(Vector{f[0][j], f[1][j], f[2][j]}); };
  return {column(0), column(1), column(2)};
}

Precise size_of(const Tensor& t) {
  return sqrt(dot(t[0], t[0]) + dot(t[1], t[1]) + dot(t[2], t[2]));
}

Precise relative_error(const Tensor& found, const Tensor& right) {
  return size_of({found[0] - right[0], found[1] - right[1], found[2] - right[2]}) / size_of(right);
}

// P = μ F + ((λ + μ)(J − 1) − μ) cof F.
Tensor material_stress(const Matrix& deformation, const Lame& lame) {
  const Tensor f = columns_of(deformation);
  const Precise pressure = (lame.lambda + lame.mu) * (dot(f[0], cross(f[1], f[2])) - 1) - lame.mu;
  Tensor stress;
  for (std::size_t j = 0; j < 3; ++j)
    stress[j] = lame.mu * f[j] + pressure * cross(f[(j + 1) % 3], f[(j + 2) % 3]);
  return stress;
}

// σ = λ tr ε I + 2 μ ε, with ε the symmetric part of F − I.
Tensor hookes_stress(const Matrix& f, const Lame& lame) {
  Tensor stress;
  for (std::size_t j = 0; j < 3; ++j) {
    for (std::size_t i = 0; i < 3; ++i) stress[j][i] = lame.mu * (f[i][j] + f[j][i]);
    stress[j][j] += lame.lambda * (f[0][0] + f[1][1] + f[2][2] - 3) - 2 * lame.mu;
  }
  return stress;
}

// A unit cube. Its inner nodes are moved, so that the elements are of all shapes.
Deformable uneven_cube(int cells, const Number& nu) {
  Deformable cube = soft_block({1, 1, 1}, {cells, cells, cells}, nu);
  const Number half = "0.5";
  int count = 0;
  for (Vector& node : cube.mesh.nodes) {
    if (abs(node.x) == half || abs(node.y) == half || abs(node.z) == half) continue;
    ++count;
    node += Vector{count % 3 + 1, count % 4 - 2, 2 - count % 5} / (20 * cells);
  }
  return cube;
}

struct Traction {
  Tensor stress;
  Bound rounding;
};

// Let go from a uniform strain, the part of the cube beyond a cut with normal N gains momentum at
// the rate −P N. That holds on any mesh, so the substep is the only error.
Traction measure_stress(Study& study, Deformable cube, const Matrix& f, const Number& h) {
  cube.deformation = f;
  const Run run =
      run_soft(study, {.solver = {.dt = h, .duration = h, .substeps = 1}, .deformables = {cube}});
  const std::vector<Precise>& masses = run.mechanics().continuum(0).masses();
  Traction found{.rounding = run.force_rounding(3 * run.mechanics().total_mass())};
  for (std::size_t i = 0; i < masses.size(); ++i) {
    for (std::size_t j = 0; j < 3; ++j) {
      if (cube.mesh.nodes[i][j] > Number("0.3"))
        found.stress[j] += -masses[i] / h * run.frames.back().particles[0][i].velocity;
    }
  }
  return found;
}

struct Loading {
  const char* name;
  Matrix (*deformation)(const Number& strain);
};

constexpr Loading kLoadings[] = {
    {"stretch", [](const Number& strain) { return diagonal(1, 1 + strain, 1); }},
    {"compression", [](const Number& strain) { return diagonal(1, 1 - strain, 1); }},
    {"shear", [](const Number& strain) {
       return Matrix{{{1, strain, 0}, {0, 1, 0}, {0, 0, 1}}};
     }}};

void stress_under(Study& study, const Loading& loading, const Number& nu) {
  const Lame lame(nu);
  const Number h = "1/32000";
  const std::string name = loading.name;
  Precise worst;
  Bound rounding;
  for (const Number& strain : {Number("0.3"), Number("0.03"), Number("0.001")}) {
    const Matrix f = loading.deformation(strain);
    const Tensor right = material_stress(f, lame);
    for (int cells = 1; cells <= (study.thorough() ? 4 : 2); cells *= 2) {
      const Traction found = measure_stress(study, uneven_cube(cells, nu), f, h / cells);
      worst = max(worst, relative_error(found.stress, right));
      rounding = found.rounding.times(1 / size_of(right), "");
    }
  }
  study.at_most(
      {name, "From 0.1% to 30% of " + name + ", on each mesh, the stress is the material's."},
      worst, target("0.1", Kind::discretisation) + rounding);

  const Deformable cube = uneven_cube(2, nu);
  const Matrix small = loading.deformation("0.0001");
  const Traction linear = measure_stress(study, cube, small, h / 2);
  study.at_most({name + "-hookes-law", "At 0.01% of " + name + " it is Hooke's, for E and ν."},
                relative_error(linear.stress, hookes_stress(small, lame)),
                target("0.1") + linear.rounding.times(1 / size_of(linear.stress), ""));

  const Matrix large = loading.deformation("0.3");
  const Tensor right = material_stress(large, lame);
  Refinement refinement{.claim = {name, ""}, .order = 2, .reason = kSplitting};
  for (const Number& step : {2 * h, h, h / 2}) {
    const Traction found = measure_stress(study, cube, large, step);
    refinement.estimates.push_back({step, 1 + relative_error(found.stress, right),
                                    found.rounding.times(1 / size_of(right), "")});
  }
  converges_in_substep(study, refinement);
}

// Frictionless plates that hold a cube's top and bottom layers of particles at a height of
// `stretch`. To pull, they lie just inside those layers, as colliders meet particles only.
std::vector<Collider> plates(const Number& stretch) {
  const Number thickness = "0.1";
  const Number centre = (stretch + (stretch < 1 ? thickness : -thickness)) / 2;
  Collider top{.name = "top", .shape = Shape::box, .size = {4, thickness, 4}};
  Collider bottom = top;
  bottom.name = "bottom";
  top.position.y = centre;
  bottom.position.y = -centre;
  return {top, bottom};
}

struct TensileTest {
  MeshEstimate force;
  MeshEstimate contraction;
};

// With free sides at a stretch s, J = 1 + (1 − 2ν)(1 − 1/s), the width is √(J/s), and the force on
// a unit of area is μ (s − J/s²). For small strains ε these tend to 1 − ν ε and E ε.
TensileTest tensile_test(Study& study, const Number& nu, const Number& strain, int cells,
                         int substeps) {
  const Number s = 1 + strain;
  const Precise volume = 1 + (1 - 2 * nu) * (1 - 1 / s);
  const Precise force = abs(Lame(nu).mu * (s - volume / square(s)));
  const Precise width = sqrt(volume / s);

  const Number dt = "0.01";
  Deformable cube = uneven_cube(cells, nu);
  cube.deformation = diagonal(1, s, 1);
  cube.damping_factor = settling_factor(10, dt);
  const Run run = run_soft(study, {.solver = {.dt = dt, .duration = "1.4", .substeps = substeps},
                                   .deformables = {cube},
                                   .colliders = plates(s)});
  const Precise found_width = sqrt(run.last("block.volume") / s);
  return {{run.h(), run.last("top.force") / force,
           run.force_rounding(run.mechanics().total_mass()).times(1 / force, "")},
          {run.h(), 1 + (found_width - width) / strain,
           run.position_rounding().times(4 / abs(strain), "")}};
}

void free_sides(Study& study, const Number& nu) {
  const int cells = study.thorough() ? 2 : 1;
  for (const Number& strain : {Number("-0.3"), Number("-0.001"), Number("0.001"), Number("0.3")}) {
    const TensileTest found = tensile_test(study, nu, strain, cells, 32 * cells);
    const std::string percent = abs(100 * strain).text();
    const std::string name = (strain < 0 ? "squeezed-" : "pulled-") + percent;
    const std::string how = fmt::format("{} by {}%", strain < 0 ? "Squeezed" : "Pulled", percent);
    study.near({name + "-force", how + ", it pushes back with the material's force."},
               found.force.ratio, 1, target("0.1") + found.force.rounding);
    study.at_most({name + "-width",
                   how + ", its width changes as the material's; the error is in shares of the "
                         "strain, as Poisson's ratio is."},
                  abs(found.contraction.ratio - 1), target("0.1") + found.contraction.rounding);
  }
  Refinement refinement{.claim = {"force", ""}, .order = 2, .reason = kSplitting};
  for (const int substeps : {8, 16, 32})
    refinement.estimates.push_back(tensile_test(study, nu, "-0.3", 1, substeps).force);
  converges_in_substep(study, refinement);
}

}  // namespace

Family uniform_strain_cases() {
  Family cases;
  for (const Number& nu : {Number(0), Number("0.3"), Number("0.49")}) {
    cases.push_back({"stress-nu-" + nu.text(),
                     "A uniform strain gives the material's stress, at ν = " + nu.text() + ".",
                     [nu](Study& study) {
                       for (const Loading& loading : kLoadings) stress_under(study, loading, nu);
                     },
                     citation::kNeoHookean,
                     {promise::kMaterial}});
    cases.push_back({"tensile-test-nu-" + nu.text(),
                     "Between frictionless plates a cube shows its modulus, and Poisson's ratio " +
                         nu.text() + ".",
                     [nu](Study& study) { free_sides(study, nu); },
                     "Hooke's law for a bar in uniform tension.",
                     {promise::kMaterial}});
  }
  return cases;
}

}  // namespace validation
