// How the library's time and memory grow with the size of a scene.

#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>

#include "families.hpp"
#include "table.hpp"
#include "timing.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

constexpr double kMostGrowth = 2;
constexpr double kMostExponent = 1.2;  // quadratic work would give 2

/// One kind of scene, at growing sizes. A size is nominal: a net is the next square above it.
struct Series {
  std::string name;
  std::vector<std::size_t> sizes;
  std::size_t (*constraints)(std::size_t size);
  /// The scene is made first, and the result builds its world.
  std::function<hooke::World()> (*builder)(std::size_t size);
  double most_bytes = 0;  ///< 0 for no target

  [[nodiscard]] std::string benchmark(const char* table, std::size_t size) const {
    return fmt::format("{}/{}/{}", table, name, size);
  }
};

template <class Scene>
std::function<hooke::World()> builder_of(Scene scene) {
  return [held = std::move(scene)] { return to_world(held); };
}

const std::vector<Series>& all_series() {
  const auto exactly = [](std::size_t size) { return size; };
  const auto in_net = [](std::size_t size) { return springs_in_net(side_for(size)); };
  const auto points = [](std::size_t size) { return builder_of(make_net({side_for(size)})); };
  const auto off_centre = [](std::size_t size) {
    return builder_of(make_net({.side = side_for(size), .off_centre = true}));
  };
  const auto hub = [](std::size_t size) { return builder_of(make_hub(size)); };
  const auto block = [](std::size_t size) {
    return builder_of(size == 1000     ? make_block({8, 5, 5})
                      : size == 10'000 ? make_block({20, 10, 10})
                                       : make_block({40, 25, 20}));
  };
  static const std::vector<Series> all{
      {"points", {1000, 10'000, 100'000, 1'000'000}, in_net, points, 500},
      {"off-centre", {1000, 10'000, 100'000}, in_net, off_centre},
      {"hub", {1000, 10'000, 100'000}, exactly, hub},
      {"tetrahedra", {1000, 10'000, 100'000}, exactly, block, 1000}};
  return all;
}

// What a world gives back when it goes, with the allocator's overhead.
void measure_heap(benchmark::State& state, const Series& series, std::size_t size) {
  std::optional<hooke::World> world = series.builder(size)();
  while (state.KeepRunning()) world->step(kFrame);
  const double with_world = heap_in_use();
  world.reset();
  record_figure(state,
                (with_world - heap_in_use()) / static_cast<double>(series.constraints(size)));
}

void time_building(benchmark::State& state, const Series& series, std::size_t size) {
  const std::function<hooke::World()> build = series.builder(size);
  // Or a small world would reuse warm pages, which a large one never can.
  malloc_trim(0);
  std::optional<hooke::World> world;
  while (state.KeepRunning()) world.emplace(build()).prepare(kFrame);
  record_time_each(state, static_cast<double>(series.constraints(size)));
}

/// The figures of a series in one table, by size, without those that did not run.
using Found = std::vector<std::pair<std::size_t, Figure>>;

Found figures_of(const Recorder& recorder, const Series& series, const char* table) {
  Found found;
  for (const std::size_t size : series.sizes) {
    if (const auto figure = recorder.figure(series.benchmark(table, size)))
      found.emplace_back(size, *figure);
  }
  return found;
}

/// A table with a column for each size. `judge` gives a whole series' last cells.
template <class Show, class Judge>
bool summarise(const Recorder& recorder, const char* key, Table table, const Show& show,
               const Judge& judge) {
  for (const Series& series : all_series()) {
    const auto found = figures_of(recorder, series, key);
    if (found.empty()) continue;
    Table::Cells row{series.name};
    for (const std::size_t size : all_series().front().sizes) {
      const auto figure = recorder.figure(series.benchmark(key, size));
      row.push_back(figure ? show(*figure) : "");
    }
    if (found.size() == series.sizes.size()) {
      for (const std::string& cell : judge(table, series, found)) row.push_back(cell);
    }
    table.print(row);
  }
  return table.all_met();
}

Table table_of(const char* title, const Table::Cells& last) {
  Table::Cells headings{"scene"};
  for (const std::size_t size : all_series().front().sizes) headings.push_back(with_commas(size));
  headings.insert(headings.end(), last.begin(), last.end());
  return {title, headings};
}

auto extremes(const Found& found) {
  return std::ranges::minmax(found, {}, [](const auto& each) { return each.second.median; });
}

Table::Cells judge_steps(Table& table, const Series& /*series*/, const Found& found) {
  const auto [least, most] = extremes(found);
  const Figure growth = most.second / least.second;
  return {growth.text(1, 2),
          table.verdict(fmt::format("{}×", kMostGrowth), growth.median <= kMostGrowth)};
}

Table::Cells judge_building(Table& table, const Series& /*series*/, const Found& found) {
  const double sizes =
      static_cast<double>(found.back().first) / static_cast<double>(found[0].first);
  const double exponent =
      1 + std::log((found.back().second / found[0].second).median) / std::log(sizes);
  return {fmt::format("{:.2f}", exponent),
          table.verdict(fmt::format("{}", kMostExponent), exponent <= kMostExponent)};
}

Table::Cells judge_heap(Table& table, const Series& series, const Found& found) {
  if (series.most_bytes == 0) return {};
  const auto [least, most] = extremes(found);
  // Another allocator than glibc's reads 0.
  return {table.verdict(fmt::format("{}", series.most_bytes),
                        least.second.median > 0 && most.second.median < series.most_bytes)};
}

}  // namespace

void register_scaling() {
  for (const Series& series : all_series()) {
    for (const std::size_t size : series.sizes) {
      register_frames({series.benchmark("sizes", size), series.constraints(size), frames_for(size)},
                      [&series, size] { return stepper_of(series.builder(size)()); });
      const auto add = [&](const char* table, auto measure, int repetitions) {
        const auto run = [&series, size, measure](benchmark::State& state) {
          measure(state, series, size);
        };
        benchmark::RegisterBenchmark(series.benchmark(table, size).c_str(), run)
            ->Iterations(1)
            ->Repetitions(repetitions)
            ->Unit(benchmark::kMillisecond);
      };
      add("building", time_building, 5);
      add("heap", measure_heap, 1);
    }
  }
}

bool summarise_scaling(const Recorder& recorder) {
  const auto bytes = [](const Figure& figure) { return fmt::format("{:.0f}", figure.median); };
  const auto time = [](const Figure& figure) { return figure.text(1e9); };
  const bool steps = summarise(
      recorder, "sizes",
      table_of("Stepping: ns a constraint, by their number", {"most over least", "at most"}), time,
      judge_steps);
  const bool building =
      summarise(recorder, "building",
                table_of("Building and colouring: ns a constraint", {"exponent", "at most"}), time,
                judge_building);
  const bool heap = summarise(recorder, "heap", table_of("Heap: bytes a constraint", {"under"}),
                              bytes, judge_heap);
  return steps && building && heap;
}

}  // namespace bench
