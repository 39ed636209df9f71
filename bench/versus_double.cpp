// The library against the reference's double: the same frames of the same scenes.

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <stdexcept>

#include "families.hpp"
#include "methods/simulation.hpp"
#include "scenes.hpp"
#include "solvers/fixed_world.hpp"
#include "solvers/reference_model.hpp"
#include "table.hpp"
#include "timing.hpp"

namespace bench {
namespace {

constexpr double kLargestRatio = 8;

struct Workload {
  std::string name;
  int frames;
  std::function<validation::Scene()> scene;

  [[nodiscard]] std::string benchmark(const char* solver) const {
    return fmt::format("double/{}/{}", name, solver);
  }
};

std::vector<Workload> workloads() {
  const auto points = [] { return make_net({}); };
  const auto off_centre = [] { return make_net({.off_centre = true}); };
  const auto zero_length = [=] {
    Net net = points();
    net.rest_length = 0;
    return to_scene(net);
  };
  return {{"springs", 4, [=] { return to_scene(points()); }},
          {"springs-zero-length", 4, zero_length},
          {"springs-off-centre", 1, [=] { return to_scene(off_centre()); }},
          {"rows", 1, [=] { return to_scene_of_rows(points()); }},
          {"rows-off-centre", 1, [=] { return to_scene_of_rows(off_centre()); }},
          {"tetrahedra", 2, [] {
             return block_scene({10, 10, 10});
           }}};
}

/// A scene in both solvers' terms. Each timing starts from it afresh.
class Contest {
 public:
  explicit Contest(const validation::Scene& scene)
      : fixed_(validation::build_world(scene)),
        model_(validation::to_model<double>(scene)),
        solves_a_frame_(static_cast<double>(constraint_count(scene)) * scene.solver.substeps) {
    require_the_same_motion();
  }

  void time_fixed(benchmark::State& state) const {
    hooke::World world = fixed_.world;
    time(state, [&] { world.step(fixed_.dt); });
  }

  void time_double(benchmark::State& state) const {
    reference::Simulation<double> simulation(model_);
    time(state, [&] { simulation.step(); });
  }

 private:
  template <class Step>
  void time(benchmark::State& state, const Step& step) const {
    step();  // which prepares, and fills the caches
    while (state.KeepRunning()) step();
    record_time_each(state, solves_a_frame_);
  }

  // In one frame things move by millimetres, and double's rounding is about 1e-14 m.
  void require_the_same_motion() const {
    hooke::World world = fixed_.world;
    reference::Simulation<double> simulation(model_);
    world.step(fixed_.dt);
    simulation.step();
    const reference::State<double> state = simulation.state();
    const bool is_soft = !state.particles.empty();
    const hooke::Vec3 got =
        is_soft ? world.deformable(0).positions.back() : world.bodies().back().position;
    const auto [x, y, z] =
        is_soft ? state.particles[0].back().position : state.bodies.back().position;
    if (!(std::hypot(got.x.to_double() - x, got.y.to_double() - y, got.z.to_double() - z) < 1e-9))
      throw std::runtime_error("the two solvers disagree, so their times cannot be compared");
  }

  validation::FixedWorld fixed_;
  reference::Model<double> model_;
  double solves_a_frame_;
};

}  // namespace

void register_versus_double() {
  for (const Workload& workload : workloads()) {
    const Lazy<Contest> contest([workload] { return Contest(workload.scene()); });
    const auto add = [&](const char* solver, auto time) {
      const auto run = [=](benchmark::State& state) { std::invoke(time, *contest, state); };
      benchmark::RegisterBenchmark(workload.benchmark(solver).c_str(), run)
          ->Iterations(workload.frames)
          ->Unit(benchmark::kMillisecond);
    };
    add("fixed", &Contest::time_fixed);
    add("double", &Contest::time_double);
  }
}

bool summarise_versus_double(const Recorder& recorder) {
  Table table("Against the reference's `double`",
              {"scene", "fixed point, ns", "`double`, ns", "ratio", "at most"});
  for (const Workload& workload : workloads()) {
    const auto fixed = recorder.figure(workload.benchmark("fixed"));
    const auto floating = recorder.figure(workload.benchmark("double"));
    if (!fixed || !floating) continue;
    const Figure ratio = *fixed / *floating;
    table.print({workload.name, nanoseconds(fixed), nanoseconds(floating), ratio.text(1, 2),
                 table.verdict(fmt::format("{}×", kLargestRatio), ratio.median <= kLargestRatio)});
  }
  return table.all_met();
}

}  // namespace bench
