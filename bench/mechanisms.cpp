// What radau costs on joints: beside xpbd on a loop, and along chains and trees.

#include <fmt/format.h>

#include "families.hpp"
#include "table.hpp"
#include "timing.hpp"

#include "hooke/hooke.hpp"

namespace bench {
namespace {

using hooke::Fix128;
using hooke::Vec3;
using namespace hooke::literals;

constexpr std::array<std::size_t, 4> kLinkCounts{10, 100, 1000, 10'000};
constexpr std::array kShapes{"chain", "tree", "pendulums"};
// The work of an iteration is linear. But a large island outgrows the caches, and its greater
// tension takes more iterations.
constexpr double kMostLinkGrowth = 2;

hooke::World empty_world(hooke::Method method, int substeps) {
  hooke::World world({.gravity = {0, -9.81_fx, 0}, .substeps = substeps, .method = method});
  world.add_body({.kind = hooke::BodyKind::fixed});
  return world;
}

void add_hinge(hooke::World& world, std::size_t a, std::size_t b, const Vec3& point) {
  world.add_joint(b, a,
                  std::make_shared<hooke::StandardJoint>(joint_at(
                      hooke::JointKind::hinge, world.body(b), world.body(a), {point, {0, 0, 1}})));
}

hooke::World double_four_bar(hooke::Method method, int substeps) {
  hooke::World world = empty_world(method, substeps);
  const Fix128 across = Fix128(1) / 12;
  for (int x = 0; x < 3; ++x) {
    const std::size_t crank = world.add_body({.inertia = Vec3{across, 0.001_fx, across},
                                              .position = {x, 0.5_fx},
                                              .velocity = {0.5_fx},
                                              .angular_velocity = {0, 0, -1}});
    add_hinge(world, 0, crank, {x});
  }
  for (std::size_t x = 0; x < 2; ++x) {
    const std::size_t coupler = world.add_body(
        {.inertia = Vec3{0.001_fx, across, across}, .position = {x + 0.5_fx, 1}, .velocity = {1}});
    add_hinge(world, x + 1, coupler, {x, 1});
    add_hinge(world, x + 2, coupler, {x + 1, 1});
  }
  return world;
}

/// Hinged links that hang, each from the one before, from one half as far along, or from the world.
/// They start swinging, every one otherwise.
hooke::World hanging_links(std::string_view shape, std::size_t count) {
  hooke::World world = empty_world(hooke::Method::radau, 1);
  const Vec3 half{0, -0.05_fx, 0};
  for (std::size_t link = 1; link <= count; ++link) {
    const std::size_t above = shape == "chain" ? link - 1 : shape == "tree" ? link / 2 : 0;
    const Vec3 point = above == 0 ? Vec3() : world.body(above).position + half;
    world.add_body({.inertia = hooke::box_inertia(1, {0.02_fx, 0.1_fx, 0.02_fx}),
                    .position = point + half,
                    .velocity = {sin(Fix128(link) / 7) / 100}});
    add_hinge(world, above, link, point);
  }
  return world;
}

/// Each repetition steps a copy of one world, which has taken its first frame already.
template <class Make>
auto* register_run(const std::string& name, hooke::TimeStep dt, int frames, double items,
                   Make make) {
  const Lazy<hooke::World> start([=] {
    hooke::World world = make();
    world.step(dt);
    return world;
  });
  const auto run = [=](benchmark::State& state) {
    hooke::World world = *start;
    while (state.KeepRunning()) world.step(dt);
    record_time_each(state, items);
  };
  return benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(frames)
      ->Unit(benchmark::kMillisecond);
}

std::string links_name(std::string_view shape, std::size_t count) {
  return fmt::format("mechanisms/{}/{}", shape, count);
}

}  // namespace

void register_mechanisms() {
  register_run("mechanisms/four-bar/radau", {1, 100}, 1000, 1, [] {
    return double_four_bar(hooke::Method::radau, 1);
  })->Repetitions(7);
  register_run("mechanisms/four-bar/xpbd", {1, 100}, 1000, 1, [] {
    return double_four_bar(hooke::Method::xpbd, 8);
  })->Repetitions(7);
  for (const std::string_view shape : kShapes) {
    for (const std::size_t count : kLinkCounts) {
      register_run(links_name(shape, count), {1, 480},
                   static_cast<int>(std::max<std::size_t>(1000 / count, 1)),
                   static_cast<double>(count), [=] { return hanging_links(shape, count); })
          ->Repetitions(5);
    }
  }
}

bool summarise_mechanisms(const Recorder& recorder) {
  Table loop("The double four-bar, for 10 s in frames of 10 ms",
             {"`radau` at 1 substep, s", "`xpbd` at 8, s", "ratio", "target"}, 0);
  const auto radau = recorder.figure("mechanisms/four-bar/radau");
  const auto xpbd = recorder.figure("mechanisms/four-bar/xpbd");
  if (radau && xpbd) {
    const Figure ratio = *radau / *xpbd;
    loop.print({radau->text(1000, 3), xpbd->text(1000, 3), ratio.text(1, 2),
                loop.verdict("1", ratio.median <= 1)});
  }

  Table::Cells headings{"hinged links under `radau`"};
  for (const std::size_t count : kLinkCounts) headings.push_back(with_commas(count) + ", µs each");
  headings.insert(headings.end(), {"growth", "aim"});
  Table growth("A link's substep", headings);
  for (const std::string_view shape : kShapes) {
    Table::Cells row{std::string(shape)};
    for (const std::size_t count : kLinkCounts) {
      const auto time = recorder.figure(links_name(shape, count));
      row.push_back(time ? time->text(1e6) : "");
    }
    const auto least = recorder.figure(links_name(shape, kLinkCounts.front()));
    const auto most = recorder.figure(links_name(shape, kLinkCounts.back()));
    if (!least || !most) continue;
    const Figure ratio = *most / *least;
    row.insert(row.end(), {ratio.text(1, 2), aim(fmt::format("{}×", kMostLinkGrowth),
                                                 ratio.median <= kMostLinkGrowth)});
    growth.print(row);
  }
  return loop.all_met();
}

}  // namespace bench
