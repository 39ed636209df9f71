#include "analysis/contact_warnings.hpp"

#include <fmt/format.h>

#include "analysis/overlaps.hpp"
#include "scene/methods.hpp"
#include "solvers/parts.hpp"

namespace validation {
namespace {

std::string passage_in_words(const Scene& scene, const Passed& passed) {
  const auto& [part, other] = passed.passage;
  return fmt::format("{} may have passed through {} by t = {:.4g} s; use more substeps{}",
                     other ? pair_label(scene, part, *other) : part_label(scene, part),
                     other ? "each other" : "something",
                     (passed.frame * scene.solver.dt).to_double(),
                     other && !facts_of(scene.solver).converges ? " or iterations" : "");
}

}  // namespace

ContactWatch::ContactWatch(const Scene& scene) : scene_(scene) {
  folds_.reserve(scene.deformables.size());
  for (const Deformable& body : scene.deformables) folds_.emplace_back(body.mesh);
}

std::vector<ContactWatch::Warning> ContactWatch::look_at(const Frame& frame) {
  constexpr double kLeastOverlap = 1e-9;  // m, as for a joint that starts open
  std::vector<Warning> all;
  if (const std::string overlaps =
          frame.index == 0 ? overlaps_in_words(scene_, frame, kLeastOverlap) : "";
      !overlaps.empty()) {
    all.push_back(
        {fmt::format("at the start, {}; shapes are parted without gaining speed", overlaps),
         false});
  }
  if (frame.passed && !has_passed_) all.push_back({passage_in_words(scene_, *frame.passed)});
  has_passed_ = frame.passed.has_value();
  for (std::size_t d = 0; d < folds_.size(); ++d) {
    std::optional<FoldGauge>& gauge = folds_[d];
    if (!gauge || !gauge->is_folded(frame.particles[d])) continue;
    gauge.reset();
    all.push_back({fmt::format(
        "{} folds into itself by t = {:.4g} s, and a body's contact with "
        "itself is not solved",
        part_label(scene_, {reference::PartKind::deformable, d}), frame.time.to_double())});
  }
  return all;
}

}  // namespace validation
