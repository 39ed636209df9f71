#include "analysis/columns.hpp"
#include "commands/common/at_rest.hpp"
#include "escape.hpp"

namespace validation {
namespace {

// The columns see a deformable's corners alone, which a quadratic element's strain does not follow.
Precise value_at_rest(const Column& column, const Columns& columns, const Scene& scene,
                      const SceneAtRest& rest) {
  Precise value = column.value(rest.frame());
  if (rest.element() == ElementKind::linear) return value;
  for (std::size_t d = 0; d < scene.deformables.size(); ++d) {
    const reference::SolidAtRest& solid = rest.solids()[d];
    if (column.name == scene.deformables[d].name + ".volume") return solid.volume;
    if (column.name != "energy") continue;
    value += solid.strain_energy -
             columns.mechanics().continuum(d).elastic_energy(rest.frame().particles[d]);
  }
  return value;
}

std::string row_at_rest(const std::shared_ptr<const Scene>& scene, const SceneAtRest& rest) {
  // Of a sum in doubles over the mesh.
  constexpr double kSumRounding = 1e-12;
  const Columns columns(scene);
  std::string names;
  std::string values;
  for (const Column& column : columns.all()) {
    const Precise value = value_at_rest(column, columns, *scene, rest);
    double uncertainty = columns.uncertainty(column, rest.frame());
    if (column.unit == "m³" || column.unit == "J")
      uncertainty += kSumRounding * abs(value).to_double();
    names += reports::csv_cell(column.name) + ",";
    values += (column.is_flag ? value.fixed(0) : kExactSolver.format(value, uncertainty)) + ",";
  }
  names.back() = values.back() = '\n';
  return names + values;
}

ExitStatus find_statics(const AtRestFlags& options) {
  const auto scene = std::make_shared<const Scene>(options.load());
  const ProgressLine progress;
  SceneAtRest rest = options.solve(*scene, /*allows_free_fall=*/false, progress);
  const bool is_stable = rest.is_stable();
  progress.erase();
  if (!is_stable)
    print_warning("the equilibrium is unstable; hooke modes shows which way it would fall");
  options.write(row_at_rest(scene, rest), "statics", *scene, rest);
  return kAllHeld;
}

Action declare_statics(Flags& flags) {
  const auto options = std::make_shared<AtRestFlags>();
  options->declare(flags);
  return [options](const std::string&) { return find_statics(*options); };
}

}  // namespace

constinit const Command kStaticsCommand{
    "statics", "Find where a scene rests, and write that as one row of CSV",
    "hooke statics examples/cantilever.toml --element quadratic --vtk beam.vtu", declare_statics};

}  // namespace validation
