#include "analysis/contradiction.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/start.hpp"
#include "scene/check_scene.hpp"
#include "scene/methods.hpp"
#include "solvers/fixed_run.hpp"

namespace validation {
namespace {

// The bodies, at rest unless their motion is prescribed, for one instant of radau.
Scene bare_start(const Scene& scene) {
  Scene bare{.solver = {.dt = "1e-6",
                        .duration = "1e-6",
                        .substeps = 1,
                        .method = Method::radau,
                        .stages = 1},
             .bodies = scene.bodies,
             .curves = scene.curves};
  for (Body& body : bare.bodies) {
    if (body.is_dynamic()) body.velocity = body.angular_velocity = body.force = body.torque = {};
  }
  return bare;
}

/// Constraints are numbered: the rows, and then the joints.
class Trials {
 public:
  explicit Trials(const Scene& scene) : scene_(scene) {}

  [[nodiscard]] std::vector<std::size_t> all() const {
    std::vector<std::size_t> hard;
    for (std::size_t i = 0; i < scene_.rows.size() + scene_.joints.size(); ++i) {
      if (!is_row(i) || scene_.rows[i].drive.model == RowModel::hard) hard.push_back(i);
    }
    return hard;
  }

  [[nodiscard]] bool contradict(const std::vector<std::size_t>& some) const {
    Scene trial = bare_;
    for (const std::size_t i : some) {
      if (is_row(i)) {
        trial.rows.push_back(scene_.rows[i]);
      } else {
        trial.joints.push_back(scene_.joints[i - scene_.rows.size()]);
      }
    }
    if (!can_solve(Method::radau, trial)) return false;
    try {
      FixedRun(trial).step();
    } catch (const NoConvergence&) {
      return true;
    } catch (const std::runtime_error&) {
      return false;  // a number out of range, which is for the run itself to report
    }
    return false;
  }

  [[nodiscard]] const Source& source_of(std::size_t i) const {
    return is_row(i) ? scene_.rows[i].source : scene_.joints[i - scene_.rows.size()].source;
  }

  [[nodiscard]] std::string name_of(std::size_t i) const {
    const std::string name = is_row(i) ? label("row", scene_.rows[i].name, i)
                                       : joint_label(scene_, i - scene_.rows.size());
    const std::size_t line = source_of(i).line;
    return name + (line == 0 ? "" : fmt::format(" (line {})", line));
  }

 private:
  [[nodiscard]] bool is_row(std::size_t i) const { return i < scene_.rows.size(); }

  const Scene& scene_;
  Scene bare_ = bare_start(scene_);
};

// Leaves out ever shorter stretches, for as long as the rest still contradict each other.
std::vector<std::size_t> narrowed(const Trials& trials, std::vector<std::size_t> some) {
  int trials_left = 200;
  for (std::ptrdiff_t stretch = std::ssize(some) / 2; stretch > 0; stretch /= 2) {
    for (std::ptrdiff_t first = 0; first + stretch <= std::ssize(some) && trials_left-- > 0;) {
      std::vector<std::size_t> rest = some;
      rest.erase(rest.begin() + first, rest.begin() + first + stretch);
      if (trials.contradict(rest)) {
        some = std::move(rest);
      } else {
        first += stretch;
      }
    }
  }
  return some;
}

}  // namespace

void refuse_contradictions(const Scene& scene) {
  const bool is_refused = facts_of(scene.solver).converges ||
                          !std::ranges::all_of(scene.joints, &Joint::is_hinge_table);
  if (!is_refused || starts_within_constraints(scene)) return;
  const Trials trials(scene);
  if (!trials.contradict(trials.all())) return;

  constexpr std::size_t kMostNamed = 8;
  const std::vector<std::size_t> culprits = narrowed(trials, trials.all());
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(culprits.size(), kMostNamed); ++i)
    names.push_back(trials.name_of(culprits[i]));
  if (culprits.size() > kMostNamed)
    names.push_back(fmt::format("{} more", culprits.size() - kMostNamed));
  const std::string last = names.back();
  names.pop_back();
  throw InputError(
      trials.source_of(culprits.back())
          .message(
              "",
              names.empty()
                  ? last + " cannot be closed: no pose of its bodies near their start satisfies it"
                  : fmt::format("{} and {} contradict each other: no pose near the start satisfies "
                                "them together",
                                fmt::join(names, ", "), last)));
}

}  // namespace validation
