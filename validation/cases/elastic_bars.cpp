// Family `continuum`: bars with ν = 0, for which the theory of one dimension is exact. Each is one
// cubic cell across, as its section plays no part in the answer.

#include <algorithm>

#include "cases/families.hpp"
#include "cases/soft_checks.hpp"

namespace validation {
namespace {

// A bar is 1 m long, along y, and its wave speed c is 10 m/s.
const Number kCrossing = "0.1";  // L/c
const Number kTop = "0.5";
const char* const kLinearElements =
    "linear elements err by the square of their size, and so does a substep that shrinks as that "
    "square";
const char* const kSoftening = "the substep softens the material by a share that goes as h²";

/// A mesh, and the substeps in which a wave crosses one of its cells.
struct Resolution {
  int cells;
  int substeps;

  [[nodiscard]] Number cell() const { return Number(1) / cells; }
};

Deformable bar(int cells) {
  const Number side = Number(1) / cells;
  return soft_block({side, 1, side}, {1, cells, 1}, 0);
}

Deformable hung_bar(int cells) {
  Deformable body = bar(cells);
  body.pins = {{.min = {-1, kTop, -1}, .max = {1, 1, 1}}};
  return body;
}

// In a frame, a wave crosses a cell.
Settings timing(const Resolution& resolution, const Number& crossings) {
  return {.dt = kCrossing / resolution.cells,
          .duration = crossings * kCrossing,
          .substeps = resolution.substeps};
}

using Measure = MeshEstimate (*)(Study&, const Resolution&);

// The mesh's levels, with the substep shrinking as the square of the cell.
std::vector<MeshEstimate> by_mesh(Study& study, Measure measure, Resolution level, int count) {
  std::vector<MeshEstimate> estimates;
  for (int i = 0; i < count; ++i, level = {2 * level.cells, 2 * level.substeps}) {
    estimates.push_back(measure(study, level));
    estimates.back().step = level.cell();
  }
  return estimates;
}

std::vector<MeshEstimate> by_substep(Study& study, Measure measure, const Resolution& first) {
  return {measure(study, first), measure(study, {first.cells, 2 * first.substeps}),
          measure(study, {first.cells, 4 * first.substeps})};
}

// The slowest mode has ω = π c/2L, and after 12 crossings a millionth of it is left.
MeshEstimate bar_sag(Study& study, const Resolution& resolution) {
  Scene scene{.solver = timing(resolution, 12), .deformables = {hung_bar(resolution.cells)}};
  scene.deformables[0].damping_factor = settling_factor(14, scene.solver.dt);
  scene.solver.gravity = {0, "-0.1", 0};
  const Precise right = 1000 * Number("0.1") / (2 * scene.deformables[0].youngs_modulus);
  const Run run = run_soft(study, scene);
  return {run.h(), -layer_displacement(run, run.frames.back(), -kTop).y / right,
          run.position_rounding().times(1 / right, "")};
}

void hanging_bar(Study& study) {
  const Claim claim{"stretch", "Under its own weight it stretches by ρ g L²/2E."};
  converges_in_substep(study, {claim, by_substep(study, bar_sag, {2, 16}), 2, kSoftening});
  converges_in_mesh(
      study,
      {claim, by_mesh(study, bar_sag, {4, 16}, study.thorough() ? 4 : 3), 2, kLinearElements},
      target(1));
}

// It is let go from a uniform stretch, and the frequency is that of the motion's part along
// sin(π y/2L), with y from the fixed end.
MeshEstimate frequency(Study& study, const Resolution& resolution) {
  const Number strain = "0.001";
  Deformable body = hung_bar(resolution.cells);
  body.deformation = diagonal(1, 1 + strain, 1);
  const Run run = run_soft(study, {.solver = timing(resolution, 4), .deformables = {body}},
                           resolution.cells / 2);

  Samples weights = run.mechanics().continuum(0).masses();
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] *= sin(Precise::pi() / 2 * (kTop - body.mesh.nodes[i].y));
  const Samples amplitude = run.each([&](const Frame& frame) {
    Precise sum;
    for (std::size_t i = 0; i < weights.size(); ++i)
      sum += weights[i] * frame.particles[0][i].position.y;
    return sum;
  });
  const Mode mode = fit_mode(amplitude, kCrossing / 2);
  return {run.h(), mode.frequency / (Precise::pi() / (2 * kCrossing)),
          run.position_rounding().times(1 / strain, "")};
}

void ringing_bar(Study& study) {
  const Claim claim{"frequency", "Fixed at one end, it rings at c/4L."};
  converges_in_substep(study, {claim, by_substep(study, frequency, {8, 16}), 2, kSoftening});
  converges_in_mesh(
      study,
      {claim, by_mesh(study, frequency, {4, 16}, study.thorough() ? 4 : 3), 2, kLinearElements},
      target(1));
}

struct Impact {
  MeshEstimate stay;
  MeshEstimate rebound;
};

/// The last of a range of frames in which the first collider pushes.
class LastTouch : public FrameSink {
 public:
  explicit LastTouch(std::int64_t first_frame) : first_frame_(first_frame) {}

  [[nodiscard]] bool wants(std::int64_t index) const override { return index >= first_frame_; }
  void accept(Frame frame) override {
    if (frame.collider_forces[0] > 0) time_ = frame.time;
  }
  void warn(const std::string& /*message*/) override {}
  [[nodiscard]] const Precise& time() const { return time_; }

 private:
  std::int64_t first_frame_;
  Precise time_ = Precise::nan();
};

// To the substep: the run is repeated with a frame for each, up to the frame after the last touch.
Precise time_of_leaving(const Study& study, const Run& run) {
  const auto touch = std::find_if(run.frames.rbegin(), run.frames.rend(),
                                  [](const Frame& frame) { return frame.collider_forces[0] > 0; });
  if (touch == run.frames.rend()) return Precise::nan();
  Scene scene = *run.scene;
  scene.solver = {.dt = scene.solver.substep(),
                  .duration = (touch->index + 1) * scene.solver.dt,
                  .substeps = 1};
  LastTouch sink(run.substeps_to(*touch));
  study.solver().run(scene, sink);
  return sink.time();
}

// The speed is low enough that the thinnest bar does not buckle.
Impact impact(Study& study, const Resolution& resolution) {
  const Number speed = "0.0001";
  Deformable body = bar(resolution.cells);
  body.velocity = {0, -speed, 0};
  const Run run = run_soft(
      study,
      {.solver = timing(resolution, 3), .deformables = {body}, .colliders = {floor_at(-kTop)}}, 1);
  const Bound rounding = run.position_rounding().times(1 / (speed * kCrossing), "");
  return {{run.h(), time_of_leaving(study, run) / (2 * kCrossing), rounding},
          {run.h(), run.last("block.vy") / speed, rounding}};
}

void bar_on_wall(Study& study) {
  // A wave on cells of size s runs slow by (k s)²/24, which in a time t spreads a jump over
  // (s² c t)^⅓. The substep h shrinks as s².
  const std::string front =
      "the wave's front is a jump, which the mesh's dispersion spreads as the cell to the power ⅔, "
      "and the substep's damping as the cell itself";
  const Precise dispersion = Precise(2) / 3;
  Refinement stay{{"stay", "It stays on the wall for 2L/c."},
                  {},
                  dispersion,
                  front + ", while the substep's softening slows the wave as the cell's square",
                  2};
  Refinement rebound{
      {"rebound", "It leaves at the speed with which it came."}, {}, dispersion, front, 1};
  for (int cells = 6; cells <= (study.thorough() ? 96 : 48); cells *= 2) {
    const Resolution resolution{cells, cells * 2 / 3};
    Impact found = impact(study, resolution);
    found.stay.step = found.rebound.step = resolution.cell();
    stay.estimates.push_back(found.stay);
    rebound.estimates.push_back(found.rebound);
  }
  converges_in_mesh(study, stay, target(3));
  converges_in_mesh(study, rebound, target(5));
  const Measure measure = [](Study& at, const Resolution& resolution) {
    return impact(at, resolution).rebound;
  };
  converges_in_substep(study, {rebound.claim, by_substep(study, measure, {4, 128}), 1,
                               "the substep damps each mode of a given mesh at the rate ω² h/2"});
}

// A cube of 0.1 m with E = 5e4 Pa, so that c is about 7 m/s.
void cube_on_floor(Study& study) {
  const Number side = "0.1";
  const int n = study.thorough() ? 8 : 4;
  Deformable cube = soft_block({side, side, side}, {n, n, n}, 0);
  cube.youngs_modulus = 50000;
  Scene scene{.solver = {.dt = Number("0.014") / n,
                         .duration = "0.14",
                         .substeps = 6 * n,
                         .gravity = {0, "-9.81", 0}},
              .colliders = {floor_at(-side / 2)}};
  cube.damping_factor = settling_factor(100, scene.solver.dt);
  scene.deformables = {cube};
  const Precise right = 1000 * Number("9.81") * side * side / (2 * cube.youngs_modulus);
  const Run run = run_soft(study, scene);
  study.near({"shortening", "It shortens by ρ g L²/2E, which is 0.981 mm."},
             -layer_displacement(run, run.frames.back(), side / 2).y / right, 1,
             target(1) + run.position_rounding().times(1 / right, ""));
}

}  // namespace

Family elastic_bar_cases() {
  return {{"hanging-bar",
           "A hanging bar stretches as the continuum does.",
           hanging_bar,
           citation::kElasticBar,
           {promise::kContinuum}},
          {"ringing-bar",
           "A bar fixed at one end rings as the continuum does.",
           ringing_bar,
           citation::kElasticBar,
           {promise::kContinuum}},
          {"bar-on-wall",
           "A bar that hits a wall bounces as the continuum does.",
           bar_on_wall,
           citation::kElasticBar,
           {promise::kElasticContact}},
          {"cube-on-floor",
           "A small, soft cube on a floor shortens under its own weight.",
           cube_on_floor,
           citation::kElasticBar,
           {promise::kElasticContact}}};
}

}  // namespace validation
