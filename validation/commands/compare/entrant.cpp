#include "commands/compare/entrant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scene/check_scene.hpp"
#include "scene/names.hpp"
#include "solvers/engines/engines.hpp"

namespace validation {
namespace {

Entrant find_entrant(const std::string& name, double time_limit) {
  const std::size_t colon = name.starts_with(kExecPrefix) ? std::string::npos : name.find(':');
  Entrant entrant{.name = name, .solver = &find_solver(name.substr(0, colon), time_limit)};
  if (!entrant.solver->has_substeps())
    throw InputError(fmt::format("--solver: {} is what the others are measured against", name));
  if (colon == std::string::npos) return entrant;
  if (!entrant.solver->follows_scheme)
    throw InputError(fmt::format("--solver: {} takes no method", entrant.solver->name));
  entrant.method = parse_method(name.substr(colon + 1));
  return entrant;
}

}  // namespace

Scene Entrant::prepare(Scene scene) const {
  if (!method) return scene;
  scene.solver.method = *method;
  try {
    check_scene(scene);
  } catch (const InputError& error) {
    throw Unsupported(error.what());
  }
  return scene;
}

std::string Entrant::id() const {
  std::string text = name;
  std::replace(text.begin(), text.end(), '/', '_');
  return text;
}

std::vector<Entrant> find_entrants(const std::vector<std::string>& names, double time_limit) {
  std::vector<Entrant> entrants;
  std::set<std::string> ids;
  for (const std::string& name : names) {
    entrants.push_back(find_entrant(name, time_limit));
    if (!ids.insert(entrants.back().id()).second)
      throw InputError(fmt::format("--solver: {} is given twice", in_quotes(name)));
  }
  return entrants;
}

std::vector<std::string> default_entrants(bool with_methods) {
  std::vector<std::string> names{kFixedSolver.name};
  for (const std::string_view method : names_of(Method())) {
    if (with_methods && method != method_name(Settings().method))
      names.push_back(fmt::format("{}:{}", kFixedSolver.name, method));
  }
  names.push_back(kFloatSolver.name);
  for (const Solver* solver : all_solvers()) {
    if (solver->is_engine) names.push_back(solver->name);
  }
  return names;
}

}  // namespace validation
