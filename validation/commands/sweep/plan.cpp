#include "commands/sweep/plan.hpp"

#include <fmt/format.h>

#include "analysis/columns.hpp"
#include "analysis/hash.hpp"
#include "checks/parallel.hpp"
#include "commands/sweep/figures.hpp"
#include "commands/sweep/values.hpp"
#include "formats/text_file.hpp"
#include "formats/toml/read_scene.hpp"
#include "formats/toml/write_scene.hpp"

namespace validation {

Plan::Plan(const std::filesystem::path& file, Grid grid, const Options& options)
    : file_(file), document_(parse_toml(read_file(file), file.string())), grid_(std::move(grid)) {
  for (std::size_t axis = 0; axis < grid_.axes.size(); ++axis) {
    const Axis& varied = grid_.axes[axis];
    try {
      if (varied.key != kSolverKey) {
        add_edit(axis);
        continue;
      }
      if (!solvers_.empty()) throw std::invalid_argument("the solver is given twice");
      solver_axis_ = axis;
      for (const std::string& name : varied.values)
        solvers_.push_back(&find_solver(to_toml_value(name).text, options.time_limit));
    } catch (const std::invalid_argument& error) {
      throw InputError(fmt::format("--vary {}: {}", varied.key, error.what()));
    }
  }
  check_points(options.threads);
}

void Plan::add_edit(std::size_t axis) {
  Edit edit{axis, SceneKey(grid_.axes[axis].key, document_)};
  for (const Edit& earlier : edits_) {
    if (earlier.key.overlaps(edit.key))
      throw std::invalid_argument(grid_.axes[earlier.axis].key + " is already given");
  }
  for (const std::string& value : grid_.axes[axis].values)
    edit.values.push_back(to_toml_value(value));
  edit.key.remove_rival_keys(document_);
  edits_.push_back(std::move(edit));
}

Scene Plan::scene(std::size_t point) const {
  TomlValue document = document_;
  for (const Edit& edit : edits_) {
    try {
      edit.key.set(document, edit.values[grid_.place(point, edit.axis)]);
    } catch (const std::invalid_argument& error) {
      throw InputError(fmt::format("--vary {}: {}", grid_.axes[edit.axis].key, error.what()));
    }
  }
  try {
    Scene scene = scene_from(document, file_);
    check_expected_columns(scene);
    return scene;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}\n(at the point {})", error.what(), grid_.describe(point)));
  }
}

void Plan::check_points(unsigned threads) {
  const auto hash_of = [](const Scene& scene) { return Hash().add(to_toml(scene)).text(); };
  std::vector<std::string> hashes(grid_.size());
  physics_hashes_.resize(hashes.size());
  run_in_parallel(hashes.size(), threads, [&](std::size_t point) {
    const Scene checked = scene(point);
    hashes[point] = hash_of(checked);
    physics_hashes_[point] = hash_of(physics_of(checked));
  });
  Hash all;
  for (const std::string& hash : hashes) all.add(hash);
  scene_hash_ = all.text();
}

}  // namespace validation
