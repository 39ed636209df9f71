#include "commands/compare/solver_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scene/check_scene.hpp"
#include "scene/names.hpp"
#include "solvers/engines/engines.hpp"

namespace validation {
namespace {

SolverChoice find_solver_choice(const std::string& name, double time_limit) {
  const bool is_whole = name.starts_with(kExecPrefix) || name.ends_with(".toml") ||
                        name.find('=') != std::string::npos;
  const std::size_t colon = is_whole ? std::string::npos : name.find(':');
  SolverChoice choice{.name = name, .solver = &find_solver(name.substr(0, colon), time_limit)};
  if (!choice.solver->has_substeps())
    throw InputError(fmt::format("--solver: {} is what the others are measured against", name));
  if (colon == std::string::npos) return choice;
  if (!choice.solver->follows_scheme)
    throw InputError(fmt::format("--solver: {} takes no method", choice.solver->name));
  choice.method = parse_method(name.substr(colon + 1));
  return choice;
}

// A manifest goes by the name that it declares, unless that would not tell it from the others.
void use_declared_names(std::vector<SolverChoice>& choices) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const SolverChoice& choice : choices) {
    const bool is_manifest =
        !choice.name.starts_with(kExecPrefix) &&
        (choice.name.ends_with(".toml") || choice.name.find(".toml:") != std::string::npos);
    names.push_back(is_manifest ? choice.solver->name : choice.name);
  }
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (std::ranges::count(names, names[i]) == 1) choices[i].name = names[i];
  }
}

}  // namespace

Scene SolverChoice::prepare(Scene scene) const {
  if (!method) return scene;
  scene.solver.method = *method;
  try {
    check_scene(scene);
  } catch (const InputError& error) {
    throw Unsupported(error.what());
  }
  return scene;
}

std::string SolverChoice::id() const {
  std::string text = name;
  std::replace(text.begin(), text.end(), '/', '_');
  return text;
}

std::string SolverChoice::with_cost_note(const std::string& text) const {
  return solver->cost_note.empty() ? text : fmt::format("{} ({})", text, solver->cost_note);
}

std::vector<SolverChoice> find_solver_choices(const std::vector<std::string>& names,
                                              double time_limit) {
  std::vector<SolverChoice> choices;
  std::set<std::string> ids;
  for (const std::string& name : names) {
    choices.push_back(find_solver_choice(name, time_limit));
    if (!ids.insert(choices.back().id()).second)
      throw InputError(fmt::format("--solver: {} is given twice", in_quotes(name)));
  }
  use_declared_names(choices);
  return choices;
}

std::vector<std::string> default_solver_choices(const std::vector<Method>& methods) {
  std::vector<std::string> names{kFixedSolver.name};
  for (const Method method : methods)
    names.push_back(fmt::format("{}:{}", kFixedSolver.name, method_name(method)));
  names.push_back(kFloatSolver.name);
  for (const Solver* solver : all_solvers()) {
    if (solver->is_engine) names.push_back(solver->name);
    // On springs its presets differ too, and at equal cost either may be the better.
    if (solver->name == "ode") names.emplace_back("ode:preset=defaults");
  }
  return names;
}

}  // namespace validation
