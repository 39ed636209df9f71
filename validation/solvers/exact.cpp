// The solver `exact`: the closed form, or else the converged solution of the force law.

#include "solvers/exact.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "exact/solution.hpp"
#include "formats/text_file.hpp"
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

void deliver(reference::ExactSolution& solution, const Scene& scene, FrameSink& sink) {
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

void solve(const Scene& scene, FrameSink& sink, const reference::Accuracy& accuracy) {
  try {
    reference::ExactSolution solution = solution_of(scene, accuracy);
    deliver(solution, scene, sink);
  } catch (const reference::NoExactSolution& reason) {
    std::string message = std::string("no exact solution is available: ") + reason.what();
    if (const std::optional<reference::Culprit>& culprit = reason.culprit())
      message = replaced(message, culprit->name(), place_of(*culprit, scene).label);
    if (reason.reason() == reference::NoExactSolution::Reason::over_budget)
      throw OverBudget(message);
    throw Unsupported(message);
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
  return scene.has_constraints() || has_a_real_mesh(scene);
}

// A sink cannot give frames back, so it gets none until a tolerance has proved to be within its
// budget. Only a run too long to hold is integrated a second time.
bool deliver_if_affordable(const Scene& scene, FrameSink& sink, double tolerance) {
  HeldFrames held;
  try {
    reference::ExactSolution solution = solution_of(scene, {tolerance});
    if (!solution.is_closed_form()) {
      if (affordable_stride(scene) == 1) held.destination = &sink;
      deliver(solution, scene, held);
    }
  } catch (const reference::NoExactSolution&) {
    return false;
  }
  if (held.destination == nullptr) solve(scene, sink, {tolerance});
  for (Frame& frame : held.frames) sink.accept(std::move(frame));
  return true;
}

void run_exact(const Scene& scene, FrameSink& sink) {
  const std::vector<double> tolerances = are_digits_dear(scene)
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
          .features = kAllButContact,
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
    .features = kAllButContact,
    .refusal = "no exact solution is available for",
    .solve = run_exact,
    .format = right_digits};

const Solver kQuickExactSolver = exact_to(kTolerances[0]);

Digits digits_for(const Scene& scene, double share) {
  if (has_a_real_mesh(scene) && share >= 1e-3) return Digits::six;
  return are_digits_dear(scene) && share >= 1e-6 ? Digits::nine : Digits::twelve;
}

void with_exact_solver(const Scene& scene, Digits digits,
                       const std::function<void(const Solver&)>& use) {
  static const std::array kFewer{exact_to(kTolerances[1]), exact_to(kTolerances[2])};
  for (auto tier = static_cast<std::size_t>(digits);; ++tier) {
    try {
      return use(tier == 0 ? kQuickExactSolver : kFewer.at(tier - 1));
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

}  // namespace validation
