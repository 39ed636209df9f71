#pragma once

// The questions that scene_job.cpp asks of a user's scene, each in a file of its own.

#include "checks/convergence_study.hpp"
#include "checks/rounding_comparison.hpp"
#include "verdicts/scene_job.hpp"

namespace validation {

/// What is known of the scene when the questions begin.
struct Inquiry {
  const Scene& scene;
  const Solver& solver;
  const VerdictOptions& options;
  std::int64_t stride;
  Run run;  ///< of that solver

  [[nodiscard]] double seconds() const { return options.seconds; }
  [[nodiscard]] Tolerance tolerance() const {
    return options.tolerance.value_or(default_tolerance());
  }
};

/// What is known of a run's distance from the true motion.
struct Accuracy {
  const TrueMotion& truth;
  const Trajectory& scheme;    ///< the run, without its rounding where that can be had
  const Deviation& deviation;  ///< of `scheme`
  std::string method;          ///< in words
  std::string unknown;         ///< a sentence on why the error could not be measured; else empty
  bool may_be_larger =
      false;  ///< by any amount, since even the finest run misses part of the motion
};

/// The check `discretisation`, and the sentences that say how far off the run is. Returns that.
Deviation report_accuracy(const Inquiry& inquiry, const Accuracy& accuracy, Findings& findings);

/// The run over a ghost of the true motion, with what report_accuracy() found as its worst moment.
void add_replay(const Inquiry& inquiry, const Accuracy& accuracy, const Deviation& found,
                Findings& findings);
void add_replay_without_truth(const Inquiry& inquiry, Findings& findings);
/// Of an engine that stopped for that cause.
void add_replay_of_blow_up(const Scene& scene, const Solver& solver, std::int64_t stride,
                           const std::string& cause, Findings& findings);

/// `body 'bob' is 0.0792 m off at t = 1.9 s, which is 75% of its motion of 0.105 m`.
std::string in_words(const TrueMotion& truth, const Deviation& deviation,
                     Quantity quantity = Quantity::pose);
/// For an orientation, ` (measured at its radius of gyration, 0.02 m)`; otherwise empty.
std::string where_measured(const TrueMotion& truth, const Deviation& deviation);
/// `1%`, `0.001 m`.
std::string in_words(const Tolerance& tolerance);

/// All that is asked of an engine. Returns the exact solution, if there is one.
std::optional<Trajectory> judge_engine(const Inquiry& inquiry, Findings& findings);

/// Says so if an engine was not run as it ships.
void tell_preset(const Solver& solver, Findings& findings);

/// The run of the same scheme that rounding is measured against.
struct Oracle {
  const Solver& solver;
  const Run& run;
  std::string failure;  ///< why it could not finish; the run is then the inquiry's own
  std::optional<RoundingComparison> comparison;  ///< if it is made already; likewise
};

/// The comparison, if the runs are large and so alike that the inquiry's own can stand for the
/// oracle's from then on.
std::optional<RoundingComparison> comparison_if_alike(const Inquiry& inquiry, const Oracle& oracle);

/// `size` is that of the largest motion.
void judge_rounding(const Inquiry& inquiry, const Oracle& oracle, double size, Findings& findings);

/// The oracle's run must outlive it.
ConvergenceStudy study_of(const Inquiry& inquiry, const Oracle& oracle);
/// Returns how far off the run is.
Deviation judge_discretisation(const Inquiry& inquiry, const ConvergenceStudy& study,
                               Findings& findings);

/// Says whether a run that is too far off has rounding to blame, or its substeps.
void tell_cause(const Inquiry& inquiry, const ConvergenceStudy& study, const Deviation& found,
                Findings& findings);

/// The check `substeps-needed`, and the cheapest method and settings that reach the tolerance.
void advise(const Inquiry& inquiry, const ConvergenceStudy& study, const Deviation& found,
            Findings& findings);
void advise_on_engine(const Inquiry& inquiry, const TrueMotion& truth, const Deviation& own,
                      Findings& findings);

/// Momentum, angular momentum and energy. The study is null for a solver with no substeps.
void judge_drift(const Inquiry& inquiry, const ConvergenceStudy* study, Findings& findings);

/// The scene's run again, with 16 times as many iterations of both kinds.
struct MoreIterations {
  Trajectory run;  ///< under [contact], it may end sooner
  Gap change;
  bool is_noise = false;  ///< that change is no more than rounding
};

/// The check `iterations`. Empty if the scene has nothing to iterate on, or that run overflows.
std::optional<MoreIterations> judge_iterations(const Inquiry& inquiry,
                                               const ConvergenceStudy& study, Findings& findings);

/// Says so if too few iterations are the cause of the error, and returns whether they are.
bool blame_iterations(const Inquiry& inquiry, const ConvergenceStudy& study,
                      const MoreIterations& more, Findings& findings);

/// How well hard constraints hold.
void judge_rows(const Inquiry& inquiry, const ConvergenceStudy& study, Findings& findings);

/// Under [contact]: overlap, slip, the friction cone, and the energy that impacts gain.
void judge_contact_laws(const Inquiry& inquiry, const std::optional<MoreIterations>& more,
                        Findings& findings);
/// What a ContactWatch sees.
void warn_of_contacts(const Inquiry& inquiry, Findings& findings);

/// Shapes that pass through each other.
void judge_pass_throughs(const Inquiry& inquiry, Findings& findings);

/// Softening, strain, volume, inverted tetrahedra and penetration, if there are deformables.
void judge_deformables(const Inquiry& inquiry, Findings& findings);

/// The check `mesh-error`, over those deformables.
void judge_meshes(const Inquiry& inquiry, const std::vector<std::size_t>& strained,
                  Findings& findings);

/// Spring joints, spring rows and joints' spring drives.
void describe_springs(const Inquiry& inquiry, Findings& findings);

}  // namespace validation
