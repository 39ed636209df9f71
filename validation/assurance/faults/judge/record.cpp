#include "judge/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "analysis/hash.hpp"
#include "formats/toml/write_scene.hpp"
#include "judge/trajectory_file.hpp"

namespace validation {
namespace {

std::filesystem::path run_folder;
Reuse run_reuse = Reuse::save;
thread_local std::set<std::string> scene_words;

void note_words(std::string_view text) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyz_";
  constexpr std::string_view kWithDigits = "abcdefghijklmnopqrstuvwxyz_0123456789";
  for (std::size_t end = 0, start = 0;
       (start = text.find_first_of(kLetters, end)) != std::string_view::npos;) {
    end = std::min(text.find_first_not_of(kWithDigits, start), text.size());
    scene_words.emplace(text.substr(start, end - start));
  }
}

std::filesystem::path file_for(const Solver& solver, const Scene& scene, std::int64_t stride) {
  // The exact solver has one name at any number of digits.
  const std::string name = &solver == &kExactSolver
                               ? solver.name
                               : fmt::format("{}-{}", solver.name, solver.arithmetic.relative);
  return run_folder /
         (name + "-" + std::to_string(stride) + "-" + Hash().add(to_toml(scene)).text());
}

bool is_unchanged(const Solver& solver) {
  return &solver != &kFixedSolver && (run_reuse != Reuse::exact || !solver.follows_scheme);
}

Trajectory record_or_reuse(const Solver& solver, const Scene& scene, std::int64_t stride) {
  if (&solver == &kFloatSolver) {
    std::fputs("the suite now runs float, so the fault planter must compile in_float.cpp\n",
               stderr);
    std::abort();
  }
  if (run_reuse == Reuse::save) note_words(to_toml(scene));
  if (!is_unchanged(solver)) return record_afresh(solver, scene, stride);

  const std::filesystem::path file = file_for(solver, scene, stride);
  if (run_reuse != Reuse::save && exists(file)) return load_trajectory(scene, file);
  Trajectory trajectory = record_afresh(solver, scene, stride);
  if (run_reuse == Reuse::save) save_trajectory(trajectory, file);
  return trajectory;
}

}  // namespace

void keep_runs_in(std::filesystem::path folder, Reuse reuse) {
  run_folder = std::move(folder);
  run_reuse = reuse;
  recorder = &record_or_reuse;
}

std::set<std::string> take_scene_words() { return std::exchange(scene_words, {}); }

}  // namespace validation
