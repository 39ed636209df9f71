#include "solvers/statics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solvers/memory_limit.hpp"
#include "solvers/reference_model.hpp"

namespace validation {
namespace {

// The middle of an edge is pinned as a particle would be that started there.
auto edge_pinning(const Scene& scene) {
  std::vector<std::vector<Vector>> starts;
  for (const Deformable& body : scene.deformables) {
    std::vector<Vector>& of_body = starts.emplace_back();
    for (std::size_t i = 0; i < body.mesh.nodes.size(); ++i)
      of_body.push_back(start_of(body, i).position);
  }
  return [&scene, starts = std::move(starts)](std::size_t d, std::uint32_t a, std::uint32_t b) {
    const Vector middle = (starts[d][a] + starts[d][b]) / 2;
    return std::ranges::any_of(scene.deformables[d].pins,
                               [&](const Pin& pin) { return pin.holds(middle); });
  };
}

std::string message_about(const Scene& scene, const reference::ModelPart& part,
                          const std::string& cause) {
  const auto about = [&](std::string_view kind, const auto& list, std::size_t i) {
    return list[i].source.message("", label(kind, list[i].name, i) + " " + cause);
  };
  switch (part.kind) {
    case reference::ModelPart::Kind::body:
      return about("body", scene.bodies, part.index) +
             (scene.contact ? "; contacts are not solved here, so let hooke simulate settle it"
                            : "");
    case reference::ModelPart::Kind::deformable:
      return about("deformable", scene.deformables, part.index) +
             (scene.colliders.empty() ? "" : "; a collider does not, so pin it where it stands");
    case reference::ModelPart::Kind::row:
      return about("row", scene.rows, row_groups(scene)[part.index].rows[part.row]);
    case reference::ModelPart::Kind::joint:
      break;
  }
  return about("joint", scene.joints, part.index);
}

std::string why_too_large(const reference::SolveCost& least, ElementKind element) {
  const double bytes = bytes_for_a_solve();
  if (least.bytes <= bytes) return "the solve would take too long";
  return fmt::format(
      "the solve needs at least {:.3g} GB of memory, and there are {:.3g} GB to spare; {}take a "
      "coarser mesh or a lower refine, or let hooke simulate settle the scene under a "
      "damping_factor, which needs no factor of the matrix",
      least.bytes / 1e9, bytes / 1e9,
      element == ElementKind::quadratic ? "use --element linear, " : "");
}

}  // namespace

auto SceneAtRest::in_scene_terms(const auto& action) const {
  const std::string& file = scene_.solver.source.file;
  try {
    return action();
  } catch (const reference::NoEquilibrium& error) {
    throw InputError(message_about(scene_, error.part(), error.what()));
  } catch (const reference::OverBudget& error) {
    throw TooLarge(Source{.file = file}.message("", why_too_large(error.least(), element())));
  } catch (const std::invalid_argument& error) {
    throw error_at(file, 0, fmt::format("once its numbers are rounded, {}", error.what()));
  }
}

SceneAtRest::SceneAtRest(const Scene& scene, StaticsRequest request)
    : scene_(scene), request_(std::move(request)) {
  reference::StaticsOptions options{.element = request_.element,
                                    .allows_free_fall = request_.allows_free_fall,
                                    .budget = {bytes_for_a_solve(), request_.operations},
                                    .progress = request_.progress};
  if (request_.element == ElementKind::quadratic) options.pins_edge = edge_pinning(scene);
  statics_ = in_scene_terms(
      [&] { return std::make_unique<reference::Statics>(to_model<Precise>(scene), options); });
  reference::Rest rest = statics_->rest();
  frame_ = to_frame(rest.state, row_groups(scene));
  frame_.collider_forces.resize(scene.colliders.size());
  frame_.uncertainty = {.position = rest.position_error, .force = rest.force_error};
  solids_ = std::move(rest.solids);
}

bool SceneAtRest::is_stable() {
  return in_scene_terms([&] { return statics_->is_stable(); });
}

std::vector<reference::Mode> SceneAtRest::modes(std::size_t count) {
  return in_scene_terms([&] { return statics_->modes(count); });
}

double frequency_of(const reference::Mode& mode) {
  return std::copysign(std::sqrt(std::abs(mode.eigenvalue)), mode.eigenvalue) /
         (2 * std::numbers::pi);
}

}  // namespace validation
