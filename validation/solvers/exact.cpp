// The solver `exact`: the closed form, or else the converged solution of the force law.

#include "solvers/exact.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "exact/solution.hpp"
#include "formats/text_file.hpp"
#include "solvers/parts.hpp"
#include "solvers/reference_model.hpp"

namespace validation {
namespace {

constexpr double kFinest = 1e-25;
constexpr std::array kTolerances{1e-12, 1e-9, 1e-6};  // for each of Digits

class OverBudget : public Unsupported {
 public:
  using Unsupported::Unsupported;
};

reference::ExactSolution solution_of(const Scene& scene, reference::Accuracy accuracy) {
  accuracy.frames = scene.solver.frames();
  // The fewest digits are the last resort, and the estimate that would replace them is dearer
  // still.
  if (accuracy.tolerance == kTolerances.back() && scene.has_constraints() &&
      scene.deformables.empty())
    accuracy.work_budget *= 4;
  return reference::ExactSolution(to_model<Precise>(scene), accuracy);
}

std::string words_for(const reference::Remark& remark, const Scene& scene) {
  const std::string from = fmt::format("from t = {:.4g} s", remark.time);
  switch (remark.kind) {
    case reference::Remark::Kind::not_unique:
      return fmt::format(
          "the motion is not unique {}: Coulomb's law lets {} move against {} in more than one "
          "way. "
          "The exact solution is one of them, and its uncertainty allows for the others",
          from, part_label(scene, remark.part),
          part_label(scene, remark.other.value_or(remark.part)));
    case reference::Remark::Kind::sensitive:
      return fmt::format(
          "the motion is chaotic, or turns on a near miss, {}: shorter substeps come no closer to "
          "agreeing where {} is. The exact solution's uncertainty grows with that",
          from, part_label(scene, remark.part));
    case reference::Remark::Kind::unexamined:
      break;
  }
  return fmt::format(
      "whether the motion is unique was not found out {}, for lack of work budget or of a solution",
      from);
}

void deliver(reference::ExactSolution& solution, const Scene& scene, FrameSink& sink) {
  for (const reference::Remark& remark : solution.remarks()) sink.warn(words_for(remark, scene));
  const std::vector<RowGroup> groups = row_groups(scene);
  deliver_frames(
      scene, sink, [&] { solution.step(); },
      [&] {
        Frame frame = to_frame(solution.state(), groups);
        frame.collider_forces.resize(scene.colliders.size());
        const reference::ErrorEstimate& error = solution.error();
        frame.uncertainty = {error.position, error.velocity, error.force};
        return frame;
      });
}

[[noreturn]] void refuse(const reference::NoExactSolution& reason, const Scene& scene) {
  std::string message = std::string("no exact solution is available: ") + reason.what();
  if (const std::optional<reference::Culprit>& culprit = reason.culprit())
    message = replaced(message, culprit->name(), place_of(*culprit, scene).label);
  if (reason.reason() == reference::NoExactSolution::Reason::over_budget) throw OverBudget(message);
  throw Unsupported(message);
}

void solve(const Scene& scene, FrameSink& sink, const reference::Accuracy& accuracy) {
  try {
    reference::ExactSolution solution = solution_of(scene, accuracy);
    deliver(solution, scene, sink);
  } catch (const reference::NoExactSolution& reason) {
    refuse(reason, scene);
  }
}

/// Holds the frames that another sink wants; with no other sink, none.
struct HeldFrames : FrameSink {
  const FrameSink* destination = nullptr;
  std::vector<Frame> frames;

  [[nodiscard]] bool wants(std::int64_t index) const override {
    return destination != nullptr && destination->wants(index);
  }
  void accept(Frame frame) override { frames.push_back(std::move(frame)); }
  void warn(const std::string& /*message*/) override {}
};

bool has_a_real_mesh(const Scene& scene) {
  std::size_t tetrahedra = 0;
  for (const Deformable& body : scene.deformables) tetrahedra += body.mesh.tetrahedra.size();
  return tetrahedra > 20;
}

bool are_digits_dear(const Scene& scene) {
  return scene.has_constraints() || has_a_real_mesh(scene) || scene.contact;
}

// A sink cannot give frames back, so it gets none until a tolerance has proved to be within its
// budget. Only a run too long to hold is integrated a second time.
bool deliver_if_affordable(const Scene& scene, FrameSink& sink, double tolerance) {
  HeldFrames held;
  try {
    reference::ExactSolution solution = solution_of(scene, {tolerance});
    if (solution.is_by_contact()) {  // it has all its frames already
      deliver(solution, scene, sink);
      return true;
    }
    if (!solution.is_closed_form()) {
      if (affordable_stride(scene) == 1) held.destination = &sink;
      deliver(solution, scene, held);
    }
  } catch (const reference::NoExactSolution& reason) {
    if (reason.reason() == reference::NoExactSolution::Reason::unresolved) refuse(reason, scene);
    return false;
  }
  if (held.destination == nullptr) solve(scene, sink, {tolerance});
  for (Frame& frame : held.frames) sink.accept(std::move(frame));
  return true;
}

void run_exact(const Scene& scene, FrameSink& sink) {
  const std::vector<double> tolerances = scene.has_constraints() || has_a_real_mesh(scene)
                                             ? std::vector(kTolerances.begin(), kTolerances.end())
                                             : std::vector{kFinest, kTolerances[0]};
  for (const double tolerance : std::span(tolerances).first(tolerances.size() - 1)) {
    if (deliver_if_affordable(scene, sink, tolerance)) return;
  }
  solve(scene, sink, {tolerances.back()});
}

// The last digit printed is worth at least twice the uncertainty, so the text is within one of it.
std::string right_digits(const Precise& value, double uncertainty) {
  constexpr double kMost = 40;
  if (uncertainty == 0 || value == 0) return value.general(kMost);
  const double last_place = std::ceil(std::log10(2 * uncertainty));
  const double digits = std::floor(std::log10(abs(value).to_double())) - last_place + 1;
  return digits < 1 ? "0" : value.general(static_cast<int>(std::min(digits, kMost)));
}

Solver exact_to(double tolerance) {
  return {.name = "exact",
          .follows_scheme = false,
          .arithmetic = {.relative = tolerance},
          .features = kLawfulFeatures,
          .refusal = "no exact solution is available for",
          .solve = [=](const Scene& scene, FrameSink& sink) { solve(scene, sink, {tolerance}); },
          .format = right_digits};
}

}  // namespace

const Solver kExactSolver{
    .name = "exact",
    .description = "the closed form, or the converged solution of the force law",
    .follows_scheme = false,
    .arithmetic = {.relative = kTolerances[0]},
    .features = kLawfulFeatures,
    .refusal = "no exact solution is available for",
    .solve = run_exact,
    .format = right_digits};

const Solver kQuickExactSolver = exact_to(kTolerances[0]);

Digits digits_for(const Scene& scene, double share) {
  if ((has_a_real_mesh(scene) || scene.contact) && share >= 1e-3) return Digits::six;
  return are_digits_dear(scene) && share >= 1e-6 ? Digits::nine : Digits::twelve;
}

Digits with_exact_solver(const Scene& scene, Digits digits,
                         const std::function<void(const Solver&)>& use) {
  static const std::array kFewer{exact_to(kTolerances[1]), exact_to(kTolerances[2])};
  for (auto tier = static_cast<std::size_t>(digits);; ++tier) {
    try {
      use(tier == 0 ? kQuickExactSolver : kFewer.at(tier - 1));
      return static_cast<Digits>(tier);
    } catch (const OverBudget&) {
      if (tier == kFewer.size() || !are_digits_dear(scene)) throw;
    }
  }
}

Trajectory record_exact(const Scene& scene, std::int64_t stride, Digits digits) {
  Trajectory exact;
  with_exact_solver(scene, digits,
                    [&](const Solver& solver) { exact = record(solver, scene, stride); });
  return exact;
}

std::optional<Trajectory> record_exact_if_affordable(const Scene& scene, std::int64_t stride) {
  try {
    return record(kQuickExactSolver, scene, stride);
  } catch (const OverBudget&) {
    return std::nullopt;
  }
}

}  // namespace validation
