#include <fmt/format.h>

#include <algorithm>

#include "commands/common/at_rest.hpp"
#include "numbers/limits.hpp"
#include "wording.hpp"

namespace validation {
namespace {

constexpr int kUsualModes = 10;

struct ModesFlags : AtRestFlags {
  std::optional<int> count;
};

// Scaled so that the point that moves most moves by 1, or if none does, so that a body turns by 1.
std::vector<VtuFile::Field> shapes_of(const std::vector<reference::Mode>& modes) {
  std::vector<VtuFile::Field> fields;
  for (const reference::Mode& mode : modes) {
    std::vector<reference::Vector<double>> moves;
    for (const auto& particles : mode.particles)
      moves.insert(moves.end(), particles.begin(), particles.end());
    std::vector<reference::Vector<double>> turns(moves.size());
    moves.insert(moves.end(), mode.translations.begin() + 1, mode.translations.end());
    turns.insert(turns.end(), mode.rotations.begin() + 1, mode.rotations.end());
    const auto largest = [](const auto& vectors) {
      double size = 0;
      for (const auto& v : vectors) size = std::max(size, norm(v));
      return size;
    };
    const double size = largest(moves) > 1e-9 * largest(turns) ? largest(moves) : largest(turns);
    const auto add = [&](std::string_view name, const auto& vectors) {
      VtuFile::Field& field = fields.emplace_back(
          VtuFile::Field{fmt::format("{}_{}", name, &mode - modes.data() + 1), 3});
      for (const auto& v : vectors) {
        const auto [x, y, z] = size > 0 ? v / size : v;
        field.values.insert(field.values.end(), {x, y, z});
      }
    };
    add("mode", moves);
    if (mode.rotations.size() > 1) add("turn", turns);
  }
  return fields;
}

ExitStatus find_modes(const ModesFlags& options) {
  const Scene scene = options.load();
  const ProgressLine progress;
  SceneAtRest rest = options.solve(scene, /*allows_free_fall=*/true, progress);
  const std::vector<reference::Mode> modes = rest.modes(options.count.value_or(kUsualModes));
  progress.erase();
  if (options.count && std::ssize(modes) < *options.count)
    print_warning(modes.empty() ? "nothing in the scene is free to vibrate"
                                : "the scene has only " + reports::counted(modes.size(), "mode"));
  if (!modes.empty() && modes.front().eigenvalue < 0)
    print_warning("the equilibrium is unstable: a mode of frequency -f grows as exp(2 pi f t)");
  if (!scene.colliders.empty() && !scene.contact)
    print_warning("colliders play no part in the modes");

  std::string csv = "mode,frequency_hz\n";
  for (std::size_t i = 0; i < modes.size(); ++i)
    csv += fmt::format("{},{:.9g}\n", i + 1, frequency_of(modes[i]));
  options.write(csv, "modes", scene, rest,
                options.vtk ? shapes_of(modes) : std::vector<VtuFile::Field>());
  return kAllHeld;
}

Action declare_modes(Flags& flags) {
  const auto options = std::make_shared<ModesFlags>();
  options->declare(flags);
  flags.add({"--count", "N", fmt::format("How many of the lowest (default {})", kUsualModes)},
            options->count, limits::kModes);
  return [options](const std::string&) { return find_modes(*options); };
}

}  // namespace

constinit const Command kModesCommand{
    "modes", "Find the lowest frequencies at which a scene vibrates about its rest",
    "hooke modes examples/cantilever.toml --count 4 --element quadratic", declare_modes};

}  // namespace validation
