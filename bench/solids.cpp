// What radau costs on real materials: beside xpbd, beside CalculiX, and by the size of the mesh.
// Each solver's step is searched for, so these take minutes, and run only when asked for.

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "families.hpp"
#include "solvers/engines/calculix.hpp"
#include "solvers/fixed_run.hpp"
#include "table.hpp"
#include "timing.hpp"

namespace bench {
namespace {

using validation::Method;
using validation::Number;
using validation::Scene;
/// How far the middle of a beam's tip is below its start, at the end of each frame.
using Sags = std::vector<double>;

constexpr double kAccuracy = 0.01;
constexpr double kSteelSag = 9.858973e-8;  // CalculiX's, with C3D4
constexpr double kSteelOmega = 2 * std::numbers::pi * 1940;
constexpr double kLeastGain = 100;
constexpr std::array<std::array<int, 3>, 3> kSolidCells{{{8, 5, 5}, {20, 10, 10}, {40, 25, 20}}};

/// Of this process and the programs that it has run.
double processor_seconds() {
  double sum = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
      sum += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  }
  return sum;
}

/// Silicone, in cubic cells of that size, held at one end and let go straight.
Scene cantilever(const std::array<int, 3>& cells, const Number& cell) {
  const validation::Vector size{cells[0] * cell, cells[1] * cell, cells[2] * cell};
  return {.solver = {.duration = "0.25",
                     .substeps = 1,
                     .method = Method::radau,
                     .gravity = {0, "-9.81", 0}},
          .deformables = {{.name = "beam",
                           .mesh = validation::box_mesh(size, cells),
                           .position = {size.x / 2, 0, 0},
                           .density = 1100,
                           .youngs_modulus = 1'000'000,
                           .poisson_ratio = "0.45",
                           .pins = {{.min = {-1, -1, -1}, .max = {0, 1, 1}}}}}};
}

Scene steel_cantilever() {
  Scene scene = cantilever({10, 2, 2}, "0.01");
  validation::Deformable& beam = scene.deformables[0];
  beam.density = 7850;
  beam.youngs_modulus = "2e11";
  beam.poisson_ratio = "0.3";
  return scene;
}

// Of a box with even numbers of cells across it.
std::size_t tip_of(const Scene& scene) {
  const auto& nodes = scene.deformables[0].mesh.nodes;
  return std::ranges::find(nodes, validation::Vector{nodes.back().x, 0, 0}) - nodes.begin();
}

Sags sags_in_hooke(const Scene& scene) {
  validation::FixedRun run(scene);
  const std::size_t tip = tip_of(scene);
  Sags sags;
  while (run.frame() < scene.solver.frames()) {
    run.step();
    sags.push_back(-run.world().deformables()[0].positions[tip].y.to_double());
  }
  return sags;
}

Sags sags_in_calculix(const Scene& scene) {
  Sags sags;
  for (const auto& moved : validation::Calculix(scene, tip_of(scene)).motion(scene.solver))
    sags.push_back(-moved.y);
  return sags;
}

/// A run that is within the accuracy, at the fewest substeps that are.
struct Contender {
  Sags (*solve)(const Scene&);
  Scene scene;
  double error = 0;
};

// Substeps go by 1, 2, 3, 4, 6, 8, 12, 16 and so on, from the scene's.
Contender at_its_best(Sags (*solve)(const Scene&), const Scene& scene,
                      const std::function<double(const Sags&)>& error_of) {
  const auto attempt = [&](int substeps) {
    Contender run{solve, with_substeps(scene, substeps)};
    run.error = error_of(solve(run.scene));
    fmt::print(stderr, "{} substeps: {:.3g}%\n", substeps, 100 * run.error);
    return run;
  };
  const auto more = [](int n) { return n < 2 ? 2 : n % 3 == 0 ? n / 3 * 4 : n / 2 * 3; };
  const auto fewer = [](int n) { return n < 4 ? n - 1 : n % 3 == 0 ? n / 3 * 2 : n / 4 * 3; };
  Contender best = attempt(scene.solver.substeps);
  while (best.error <= kAccuracy && best.scene.solver.substeps > 1) {
    Contender cheaper = attempt(fewer(best.scene.solver.substeps));
    if (cheaper.error > kAccuracy) break;
    best = std::move(cheaper);
  }
  while (best.error > kAccuracy) best = attempt(more(best.scene.solver.substeps));
  return best;
}

double miss_of(double sag) { return std::abs(sag / kSteelSag - 1); }

// The run ends with the first frame from which all are within the accuracy.
Contender settled(const Scene& scene) {
  Contender run =
      at_its_best(sags_in_hooke, scene, [](const Sags& sags) { return miss_of(sags.back()); });
  Sags sags = sags_in_hooke(run.scene);
  while (sags.size() > 1 && miss_of(sags[sags.size() - 2]) <= kAccuracy) sags.pop_back();
  run.scene.solver.duration = sags.size() * run.scene.solver.dt;
  return run;
}

const Lazy<Contender> kSteelByRadau([] {
  Scene scene = steel_cantilever();
  scene.solver.stages = 1;
  return settled(scene);
});

// With its frequency known beforehand, short frames and a factor on them can damp it critically.
const Lazy<Contender> kSteelByTunedXpbd([] {
  Scene scene = with_substeps(with_method(steel_cantilever(), Method::xpbd), 96);
  scene.solver.dt = "1/96000";
  scene.solver.duration = 200 * scene.solver.dt;
  const Number x = Number::from_double(kSteelOmega) * scene.solver.dt;
  scene.solver.damping_factor = (1 - x) / (1 + x);
  return settled(scene);
});

// The same substep in frames of 1/60 s. It is charged for one, although it would need several.
const Lazy<Contender> kSteelByXpbd([] {
  Contender run = *kSteelByTunedXpbd;
  validation::Settings& solver = run.scene.solver;
  solver.substeps *= 1600;
  solver.duration = solver.dt = "1/60";
  return run;
});

Scene swinging_beam(int substeps) {
  return with_substeps(cantilever({20, 4, 4}, "0.005"), substeps);
}

// As a share of the farthest that the tip gets from its mean. The two programs' masses and
// materials differ a little, so each is held to its own converged motion.
double error_against(const Sags& converged, const Sags& sags) {
  const double mean =
      std::reduce(converged.begin(), converged.end()) / static_cast<double>(sags.size());
  double size = 0;
  double error = 0;
  for (std::size_t i = 0; i < sags.size(); ++i) {
    size = std::max(size, std::abs(converged[i] - mean));
    error = std::max(error, std::abs(sags[i] - converged[i]));
  }
  return error / size;
}

const Lazy<Contender> kSwingByRadau([] {
  const Sags converged = sags_in_hooke(swinging_beam(8));
  return at_its_best(sags_in_hooke, swinging_beam(3), std::bind_front(error_against, converged));
});

const Lazy<Contender> kSwingByCalculix([] {
  const Sags converged = sags_in_calculix(swinging_beam(96));
  return at_its_best(sags_in_calculix, swinging_beam(24),
                     std::bind_front(error_against, converged));
});

void register_contender(const char* name, const Lazy<Contender>& contender, int repetitions) {
  const auto run = [&contender](benchmark::State& state) {
    const Contender& best = *contender;
    const double start = processor_seconds();
    while (state.KeepRunning()) best.solve(best.scene);
    record_figure(state, processor_seconds() - start);
  };
  benchmark::RegisterBenchmark(name, run)
      ->Iterations(1)
      ->Repetitions(repetitions)
      ->Unit(benchmark::kMillisecond);
}

struct SizeCost {
  double seconds = 0;  ///< for a substep
  double bytes = 0;
};

// The first substep also orders the unknowns, so it is left out.
SizeCost cost_of_size(const std::array<int, 3>& cells, int stages) {
  Scene scene = cantilever(cells, Number("0.1") / cells[0]);
  scene.solver.stages = stages;
  const double before = heap_in_use();
  validation::FixedRun run(scene);
  run.step();
  const double start = processor_seconds();
  run.step();
  return {processor_seconds() - start, heap_in_use() - before};
}

std::size_t tetrahedra_in(const std::array<int, 3>& cells) {
  return std::size_t{5} * cells[0] * cells[1] * cells[2];
}

std::string size_name(const char* figure, const std::array<int, 3>& cells, int stages) {
  return fmt::format("solids/sizes/{}/{}/{}", tetrahedra_in(cells), stages, figure);
}

}  // namespace

void register_solids() {
  register_contender("solids/steel/radau", kSteelByRadau, 7);
  register_contender("solids/steel/xpbd", kSteelByXpbd, 3);
  register_contender("solids/steel/tuned-xpbd", kSteelByTunedXpbd, 7);
  register_contender("solids/swing/radau", kSwingByRadau, 1);
  if (validation::Calculix::is_installed())
    register_contender("solids/swing/calculix", kSwingByCalculix, 1);
  for (const auto& cells : kSolidCells) {
    for (const int stages : {1, 3}) {
      if (stages == 3 && cells == kSolidCells.back()) continue;  // a factorisation takes minutes
      const Lazy<SizeCost> cost([=] { return cost_of_size(cells, stages); });
      for (const auto& [figure, part] :
           {std::pair{"time", &SizeCost::seconds}, {"heap", &SizeCost::bytes}}) {
        const auto run = [cost, member = part](benchmark::State& state) {
          while (state.KeepRunning()) record_figure(state, (*cost).*member);
        };
        benchmark::RegisterBenchmark(size_name(figure, cells, stages).c_str(), run)
            ->Iterations(1)
            ->Repetitions(1)
            ->Unit(benchmark::kSecond);
      }
    }
  }
}

bool summarise_solids(const Recorder& recorder) {
  Table race("Soft bodies to 1%",
             {"scene", "solver", "substeps a frame", "frames", "error", "processor time, s",
              "over `radau`'s", "must reach"},
             2);
  const auto add = [&](const char* scene, const char* solver, const std::string& name,
                       const Lazy<Contender>& run, double least) {
    const auto time = recorder.figure(name);
    if (!time) return;
    const validation::Settings& settings = run->scene.solver;
    Table::Cells row{scene,
                     solver,
                     with_commas(settings.substeps),
                     with_commas(settings.frames()),
                     fmt::format("{:.2f}%", 100 * run->error),
                     time->text(1, 3),
                     "",
                     ""};
    const auto radau = recorder.figure(name.substr(0, name.rfind('/')) + "/radau");
    if (radau && !name.ends_with("radau")) row[6] = (*time / *radau).text(1, 1);
    if (radau && least > 0)
      row[7] = race.verdict(fmt::format("{}×", least), (*time / *radau).median >= least);
    race.print(row);
  };
  add("steel, settled", "`radau`, 1 stage", "solids/steel/radau", kSteelByRadau, 0);
  add("", "`xpbd`", "solids/steel/xpbd", kSteelByXpbd, kLeastGain);
  add("", "`xpbd`, tuned to its frequency", "solids/steel/tuned-xpbd", kSteelByTunedXpbd, 0);
  add("silicone, swinging", "`radau`, 3 stages", "solids/swing/radau", kSwingByRadau, 0);
  add("", "CalculiX", "solids/swing/calculix", kSwingByCalculix, 1);

  Table sizes("A substep of `radau` on a block of silicone",
              {"tetrahedra", "1 stage, s", "heap, MB", "3 stages, s", "heap, MB"}, 0);
  for (const auto& cells : kSolidCells) {
    Table::Cells row{with_commas(tetrahedra_in(cells))};
    for (const int stages : {1, 3}) {
      const auto time = recorder.figure(size_name("time", cells, stages));
      const auto heap = recorder.figure(size_name("heap", cells, stages));
      row.push_back(time ? fmt::format("{:.3g}", time->median) : "");
      row.push_back(heap ? fmt::format("{:.1f}", heap->median / 1e6) : "");
    }
    if (std::ranges::count(row, "") < 4) sizes.print(row);
  }
  return race.all_met();
}

}  // namespace bench
