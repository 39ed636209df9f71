#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "commands/audit/verdict.hpp"
#include "tests/made_traces.hpp"

namespace validation {
namespace {

using testing::Contains;
using testing::HasSubstr;

const char* const kStepping[] = {"backward-euler",
                                 "symplectic-euler",
                                 "explicit-euler",
                                 "implicit-damping",
                                 "trapezoid",
                                 "sdirk2",
                                 "rk4",
                                 "heun",
                                 "verlet",
                                 "central-difference"};

Audit audit_of(const std::string& csv, double stiffness = 100, double damping = 0) {
  return audit_trace(parse_trace(csv, "made.csv"),
                     {.spring = IntendedSpring{2, 2 * stiffness, 2 * damping}});
}

std::string named(const Audit& audit) {
  const Match* match = audit.match();
  if (match == nullptr) return "unknown";
  return fmt::format("{} {}", integrator_name(match->scheme.integrator), match->scheme.substeps);
}

// Whether the integrator is among those that the audit cannot rule out.
bool allows(const Audit& audit, std::string_view integrator, int substeps) {
  const auto is_it = [&](const Match& match) {
    return integrator_name(match.scheme.integrator) == integrator &&
           match.fewest_substeps <= substeps && substeps <= match.most_substeps;
  };
  const Identification& found = *audit.identification;
  return std::any_of(found.matches.begin(), found.matches.end(), is_it) ||
         std::any_of(found.from_other_starts.begin(), found.from_other_starts.end(), is_it);
}

TEST(Identify, NamesEveryIntegratorWhateverTheStartAndTheDamping) {
  for (const std::string integrator : kStepping) {
    for (const int substeps : {1, 3, 8, 37}) {
      for (const double c : {2.0, 20.0, 50.0}) {
        const SteppedSpring<> spring{integrator, substeps, 100, c, -9.81, 0.3, -2};
        EXPECT_EQ(named(audit_of(csv_of(even_times(121), spring), 100, c)),
                  fmt::format("{} {}", integrator, substeps))
            << "c = " << c;
      }
    }
  }
}

// All three have one recurrence without damping, and differ only in what the first velocity means.
TEST(Identify, TellsVerletFromSymplecticEulerOnlyByAStartFromRest) {
  EXPECT_EQ(named(audit_of(csv_of(even_times(121), SteppedSpring<>{"verlet", 2}))), "verlet 2");
  EXPECT_EQ(
      named(audit_of(csv_of(even_times(121), SteppedSpring<>{"leapfrog", 2, 100, 2}), 100, 2)),
      "leapfrog 2");
  const Audit moving =
      audit_of(csv_of(even_times(121), SteppedSpring<>{"verlet", 2, 100, 0, 0, 0.1, 1}));
  EXPECT_TRUE(allows(moving, "verlet", 2));
  EXPECT_TRUE(allows(moving, "symplectic-euler", 2));
}

TEST(Identify, CountsThousandsOfSubsteps) {
  for (const std::string integrator : {"backward-euler", "symplectic-euler", "explicit-euler"}) {
    const Audit audit =
        audit_of(csv_of(even_times(61), SteppedSpring<>{integrator, 4099, 100, 2}), 100, 2);
    EXPECT_EQ(named(audit), integrator + " 4099");
    EXPECT_EQ(audit.identification->matches.size(), 1U);
  }
}

TEST(Identify, FollowsUnevenStepsMissingFramesAndLongRuns) {
  EXPECT_EQ(named(audit_of(csv_of(uneven_times(121), SteppedSpring<>{"backward-euler", 4}))),
            "backward-euler 4");
  std::string csv = csv_of(even_times(121), SteppedSpring<>{"sdirk2", 2});
  csv.erase(csv.find("\n0.5,"), csv.find("\n0.6,") - csv.find("\n0.5,"));
  EXPECT_EQ(named(audit_of(csv)), "sdirk2 2");
  EXPECT_EQ(named(audit_of(csv_of(even_times(20000), SteppedSpring<>{"trapezoid", 41, 1e4}), 1e4)),
            "trapezoid 41");
}

TEST(Identify, NeverRulesOutTheTruthWhateverTheRounding) {
  for (const std::string integrator : kStepping) {
    for (const int substeps : {1, 8, 500}) {
      SCOPED_TRACE(fmt::format("{} {}", integrator, substeps));
      const SteppedSpring<> in_double{integrator, substeps, 100, 2, -9.81};
      const SteppedSpring<float> in_float{integrator, substeps, 100, 2, -9.81F};
      const Audit audits[] = {audit_of(csv_of(even_times(121), in_double, "{:.3f}"), 100, 2),
                              audit_of(csv_of(even_times(121), in_double, "{:.6g}"), 100, 2),
                              audit_of(csv_of(even_times(121), in_float, "{:.9g}"), 100, 2),
                              audit_of(csv_of(even_times(121), in_float, "{:.6f}"), 100, 2)};
      for (const Audit& audit : audits) {
        EXPECT_TRUE(allows(audit, integrator, substeps))
            << &audit - audits << ": " << verdict_of(audit).back();
        if (substeps == 1 && &audit != audits) {
          EXPECT_EQ(named(audit), integrator + " 1") << &audit - audits;
        }
      }
    }
  }
}

TEST(Identify, SeesThroughNoiseAndReportsItApart) {
  Noise noise(1);
  SteppedSpring<> spring{"backward-euler", 2};
  const Audit audit =
      audit_of(csv_of(even_times(121), [&](double t) { return spring(t) + 1e-4 * noise(); }));
  ASSERT_EQ(named(audit), "backward-euler 2");
  EXPECT_NEAR(root_mean_square(audit.identification->unexplained), 1e-4, 2e-5);
  EXPECT_GT(audit.identification->integrator_error, 0.04);
}

TEST(Identify, SaysWhichCannotBeToldApart) {
  const Audit undamped = audit_of(csv_of(even_times(121), SteppedSpring<>{"implicit-damping", 8}));
  EXPECT_EQ(named(undamped), "symplectic-euler 8");
  EXPECT_THAT(verdict_of(undamped),
              Contains("the trace cannot tell that apart from implicit-damping at 8 substeps"));

  const Audit exact =
      audit_of(csv_of(even_times(121), [](double t) { return released(10, 1, t); }), 100, 20);
  EXPECT_EQ(named(exact), "exact 1");
  EXPECT_TRUE(allows(exact, "rk4", 4000));
  EXPECT_FALSE(allows(exact, "rk4", 8));
}

TEST(Identify, MeasuresTheIntegratorsErrorAsTheClosedFormDoes) {
  for (const std::string integrator : kStepping) {
    SteppedSpring<> spring{integrator, 1, 100, 2};
    const Audit audit = audit_of(csv_of(even_times(121), spring), 100, 2);
    double error = 0;
    for (const double t : even_times(121))
      error = std::max(error, std::abs(spring(t) - 0.1 * released(10, 0.1, t)));
    EXPECT_NEAR(audit.identification->integrator_error, error, 1e-13) << integrator;
    EXPECT_LT(largest_magnitude(audit.identification->unexplained), 1e-14) << integrator;
  }
}

TEST(Identify, LeavesOtherSpringsUnknown) {
  const Values times = even_times(121);
  for (const char* format : {"{}", "{:.7g}"}) {
    EXPECT_EQ(named(audit_of(csv_of(times, SteppedSpring<>{"backward-euler", 8, 100.1}, format))),
              "unknown");
    // Backward Euler at about 83 substeps adds this damping too, but shifts the frequency.
    const Audit damped = audit_of(csv_of(
        times, [](double t) { return released(10, 0.01, t); }, format));
    EXPECT_EQ(named(damped), "unknown");
    EXPECT_THAT(verdict_of(damped), Contains("the solver adds a damping ratio of 0.01"));
  }
  const auto two_modes = [](double t) { return std::cos(10 * t) + 0.01 * std::cos(27 * t); };
  EXPECT_EQ(named(audit_of(csv_of(times, two_modes))), "unknown");
}

TEST(Identify, FindsTheStiffnessAtWhichASolverCapsASpring) {
  for (const float c : {0.0F, 2.0F}) {
    const std::string csv =
        csv_of(even_times(121), SteppedSpring<float>{"symplectic-euler", 1, 225, c}, "{:.9g}");
    const Audit audit =
        audit_trace(parse_trace(csv, "made.csv"), {.spring = IntendedSpring{1, 1e4, c}});
    EXPECT_EQ(named(audit), "unknown");
    EXPECT_THAT(verdict_of(audit), Contains("stiffness acts as 225 N/m, not 10,000"));
    EXPECT_THAT(verdict_of(audit), Contains(HasSubstr("symplectic-euler at 1 substep would")));
  }
}

// At ω h = 1/6 backward Euler's exponent is (−½ ln(1 + ω²h²) ± i atan ωh) / h: ζ = 0.0827.
TEST(Identify, SaysWhatTheIntegratorDoesToTheSpring) {
  EXPECT_THAT(verdict_of(audit_of(csv_of(even_times(121), SteppedSpring<>{"backward-euler"}))),
              Contains("the integrator adds a damping ratio of 0.083"));
  const Audit unstable =
      audit_of(csv_of(even_times(121), SteppedSpring<>{"symplectic-euler", 1, 2e4}), 2e4);
  EXPECT_EQ(named(unstable), "symplectic-euler 1");
  EXPECT_THAT(verdict_of(unstable), Contains(HasSubstr("unstable at this step")));
}

TEST(Identify, DoesNotTakeAnAliasForTheFrequency) {
  const Audit known =
      audit_of(csv_of(even_times(121), SteppedSpring<>{"rk4", 400, 1e6, 2}), 1e6, 2);
  ASSERT_EQ(named(known), "rk4 400");
  EXPECT_NEAR(known.fit.found->omega.value, 1000, 1e-3);
  const Audit unknown =
      audit_of(csv_of(even_times(121), [](double t) { return std::cos(900 * t); }), 1e6);
  EXPECT_THAT(unknown.warnings, Contains(HasSubstr("frequencies up to 30 Hz")));
}

}  // namespace
}  // namespace validation
