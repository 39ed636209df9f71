#include "commands/common/at_rest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "analysis/overlaps.hpp"
#include "analysis/penetration.hpp"
#include "scene/names.hpp"
#include "solvers/adapter.hpp"

namespace validation {
namespace {

ElementKind parse_element(const std::string& name) {
  if (name == "linear") return ElementKind::linear;
  if (name == "quadratic") return ElementKind::quadratic;
  throw InputError(
      fmt::format("--element: unknown element {}; {}", in_quotes(name),
                  suggestion(name, std::array<std::string_view, 2>{"linear", "quadratic"})));
}

void warn_of_what_moves(const Scene& scene) {
  for (const Body& body : scene.bodies) {
    const bool drifts = !body.curve && body.velocity != Vector{};
    if (body.kind == BodyKind::kinematic && (drifts || body.turns()))
      print_warning(fmt::format("body '{}' never rests; it is held where it starts", body.name));
  }
  for (const Deformable& body : scene.deformables) {
    if (std::ranges::any_of(body.pins, [](const Pin& pin) { return pin.velocity != Vector{}; })) {
      print_warning(fmt::format(
          "pins of deformable '{}' never rest; they are held where they start", body.name));
    }
  }
}

void refuse_contacts(const Scene& scene, const Frame& frame) {
  constexpr double kGrazing = 1e-12;
  if (scene.contact) {
    const std::string overlaps = overlaps_in_words(scene, frame, kGrazing);
    if (overlaps.empty()) return;
    throw InputError(scene.contact->source.message(
        "",
        fmt::format("at rest {}, and contacts are not solved here; let hooke simulate settle it",
                    overlaps)));
  }
  const Penetration penetration(scene);
  const auto refuse = [&](const Overlap& overlap, std::string_view kind, const auto& others) {
    if (overlap.depth <= kGrazing) return;
    const Deformable& body = scene.deformables[overlap.deformable];
    throw InputError(body.source.message(
        "", fmt::format(
                "at rest, deformable '{}' would be {:.3g} m inside {}, and contacts are not "
                "solved here; let hooke simulate settle it",
                body.name, overlap.depth, label(kind, others[overlap.other].name, overlap.other))));
  };
  refuse(penetration.particles_in_colliders(frame), "collider", scene.colliders);
  refuse(penetration.particles_in_spheres(frame), "body", scene.bodies);
  refuse(penetration.spheres_in_surfaces(frame), "body", scene.bodies);
}

std::vector<Deformation> deformations_of(const reference::SolidAtRest& solid) {
  const auto row = [](const reference::Vector<double>& v) { return Triple<double>{v.x, v.y, v.z}; };
  std::vector<Deformation> all;
  all.reserve(solid.gradients.size());
  for (const auto& h : solid.gradients) all.push_back({{row(h.x), row(h.y), row(h.z)}});
  return all;
}

void warn_of_outcome(const Scene& scene, const SceneAtRest& rest) {
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    if (rest.frame().springs[i].broken)
      print_warning(label("spring", scene.springs[i].name, i) + " breaks under the load");
  }
  for (std::size_t d = 0; d < scene.deformables.size(); ++d) {
    constexpr double kLargestStrain = 0.3;
    const auto is_overstrained = [](const Deformation& deformation) {
      const auto [least, most] = deformation.stretches();
      return deformation.volume_ratio() <= 0 || std::max(1 - least, most - 1) > kLargestStrain;
    };
    if (std::ranges::any_of(deformations_of(rest.solids()[d]), is_overstrained)) {
      print_warning(
          fmt::format("deformable '{}' is strained past 30%, which its material is not "
                      "meant for",
                      scene.deformables[d].name));
    }
  }
}

}  // namespace

void AtRestFlags::declare(Flags& flags) {
  flags.add({.name = "SCENE", .help = "The scene file", .required = true}, scene);
  flags.add({"--element", "NAME",
             "linear: the solvers' own four-node tetrahedra (default)\n"
             "quadratic: ten-node ones on the same mesh, far nearer to the continuum"},
            element);
  flags.add({"--out", "FILE", "Write to this file, in place of standard output"}, out);
  flags.add({"--vtk", "PATH", "Also write a picture for ParaView: a .vtu file, or a folder for it"},
            vtk);
}

Scene AtRestFlags::load() const {
  parse_element(element);
  require_apart(scene, out, "--out");
  require_apart(scene, vtk, "--vtk");
  require_apart(out, vtk, "--vtk");
  Scene loaded = load_scene(scene, {});
  print_notes(loaded);
  warn_of_what_moves(loaded);
  if (loaded.contact)
    print_warning("[contact] plays no part here: no shape rests on another, or is stopped by it");
  return loaded;
}

SceneAtRest AtRestFlags::solve(const Scene& loaded, bool allows_free_fall,
                               const ProgressLine& progress) const {
  SceneAtRest rest(loaded, {.element = parse_element(element),
                            .allows_free_fall = allows_free_fall,
                            .progress = std::cref(progress)});
  progress.erase();
  refuse_contacts(loaded, rest.frame());
  warn_of_outcome(loaded, rest);
  return rest;
}

void AtRestFlags::write(const std::string& csv, const std::string& name, const Scene& loaded,
                        const SceneAtRest& rest, std::vector<VtuFile::Field> on_points) const {
  std::optional<reports::OutputFile> table;
  if (out) {
    table.emplace(*out).write(csv);
    table->close();
  }
  if (vtk) {
    std::filesystem::path path = *vtk;
    if (path.extension() != ".vtu") {
      reports::prepare_folder(path);
      path /= name + ".vtu";
    }
    VtkScene::Extras extras{std::move(on_points)};
    for (const auto& solid : rest.solids()) extras.deformations.push_back(deformations_of(solid));
    VtkScene(loaded).write(reports::OutputFile(path), rest.frame(), extras);
  }
  table ? table->finish() : print(csv);
}

}  // namespace validation
