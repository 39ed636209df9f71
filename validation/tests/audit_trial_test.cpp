// The audit on random springs, run by listed integrators, by unlisted ones, and with planted bugs.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "commands/audit/verdict.hpp"
#include "tests/made_traces.hpp"

namespace validation {
namespace {

const std::vector<std::string> kListed{"backward-euler",
                                       "symplectic-euler",
                                       "explicit-euler",
                                       "implicit-damping",
                                       "trapezoid",
                                       "sdirk2",
                                       "rk4",
                                       "heun",
                                       "verlet",
                                       "leapfrog",
                                       "central-difference"};
const std::vector<std::string> kUnlisted{"theta",   "rk3",  "predicted-verlet",
                                         "newmark", "bdf2", "adams-bashforth"};
const std::vector<std::string> kBugs{"stiffness", "damping", "drag",  "frame-drag",
                                     "mass",      "clock",   "cubic", "friction"};

/// A solver that may have an integrator which the audit does not know, or a bug.
struct SolverOnTrial {
  SteppedSpring<> spring;
  std::string bug;
  double size = 0;  ///< of the bug, as a share of something; also the unlisted method's setting
  std::optional<std::array<double, 2>> before;

  double operator()(double until) {
    const double frame = until - spring.time;
    const double h = frame / spring.substeps * (bug == "clock" ? 1 + size : 1);
    for (int i = 0; i < spring.substeps && frame > 0; ++i) step(h);
    if (bug == "frame-drag") spring.v *= std::exp(-drag() * frame);
    spring.time = until;
    return spring.x;
  }

  [[nodiscard]] double drag() const { return std::abs(size) * std::sqrt(spring.k) / 5; }

  void step(double h) {
    SteppedSpring<> s = spring;
    if (bug == "stiffness" || bug == "mass") s.k *= 1 + size;
    if (bug == "mass") s.c *= 1 + size;
    if (bug == "damping") s.c += s.c > 0 ? size * s.c : drag();
    if (bug == "cubic") s.g -= size * s.k * 100 * std::pow(s.x, 3);
    if (bug == "friction") s.g -= std::copysign(size * s.k / 100, s.v);
    const double x = s.x;
    const double v = s.v;
    if (!unlisted_step(s, h)) s.step(h);
    if (bug == "drag") s.v *= std::exp(-drag() * h);
    if (bug == "drag" && s.integrator == "symplectic-euler") s.x = x + h * s.v;
    before = {x, v};
    spring.x = s.x;
    spring.v = s.v;
    spring.kept_force = s.kept_force;
  }

  bool unlisted_step(SteppedSpring<>& s, double h) const {
    const double x = s.x;
    const double v = s.v;
    const double a = s.force(x, v);
    const double weight = 0.55 + std::abs(size) / 2;
    const auto [x0, v0] = before.value_or(std::array{x, v});
    if (s.integrator == "theta") {
      s.x += (1 - weight) * h * v;
      s.v += (1 - weight) * h * a;
      s.backward(weight * h);
    } else if (s.integrator == "rk3") {
      const double v2 = v + h / 2 * a;
      const double a2 = s.force(x + h / 2 * v, v2);
      const double v3 = v + h * (2 * a2 - a);
      s.v += h / 6 * (a + 4 * a2 + s.force(x + h * (2 * v2 - v), v3));
      s.x += h / 6 * (v + 4 * v2 + v3);
    } else if (s.integrator == "predicted-verlet") {
      s.x += h * (v + h / 2 * a);
      s.v += h / 2 * (a + s.force(s.x, v + h * a));
    } else if (s.integrator == "newmark") {
      const double beta = std::pow(weight + 0.5, 2) / 4;
      s.x += h * (v + h * (0.5 - beta) * a);
      s.v += h * (1 - weight) * a;
      const double next = s.force(s.x, s.v) / (1 + h * weight * s.c + h * h * beta * s.k);
      s.x += h * h * beta * next;
      s.v += h * weight * next;
    } else if (s.integrator == "bdf2") {
      s.x += (x - x0) / 3;
      s.v += (v - v0) / 3;
      s.backward(before ? 2 * h / 3 : h);
    } else if (s.integrator == "adams-bashforth") {
      s.x += h * (3 * v - v0) / 2;
      s.v += h * (3 * a - s.force(x0, v0)) / 2;
    } else {
      return false;
    }
    return true;
  }
};

/// A solver and its trace of 120 frames, drawn from a seed.
struct Drawn {
  SolverOnTrial solver;
  std::string format;
  Audit audit;

  Drawn(unsigned seed, const std::vector<std::string>& integrators,
        const std::vector<std::string>& bugs) {
    Noise noise(seed);
    const auto one_of = [&]<class Item>(const std::vector<Item>& items) {
      return items[static_cast<std::size_t>(noise.uniform() * static_cast<double>(items.size()))];
    };
    const auto between = [&](double low, double high) {
      return low * std::pow(high / low, noise.uniform());
    };
    SteppedSpring<>& spring = solver.spring;
    spring.integrator = one_of(integrators);
    spring.substeps = one_of(std::vector{1, 1, 2, 3, 4, 8, 16, 64});
    const double omega = between(3, 30);
    spring.k = omega * omega;
    // Without damping, several integrators are one and the same.
    const bool may_be_undamped = spring.integrator != "predicted-verlet";
    spring.c = noise.uniform() < 0.2 && may_be_undamped ? 0 : 2 * omega * between(0.005, 1.2);
    spring.v = noise.uniform() < 0.3 ? 0.1 * omega * noise() : 0;
    solver.bug = one_of(bugs);
    solver.size = between(0.003, 0.5);
    solver.size *= one_of(std::vector{-1, 1});
    if (solver.bug == "cubic" || solver.bug == "friction") solver.size = std::abs(solver.size);
    format =
        one_of(std::vector<std::string>{"{:.3f}", "{:.4f}", "{:.6f}", "{:.6g}", "{:.9g}", "{}"});
    audit = audit_trace(parse_trace(csv_of(even_times(121), solver, format), "made.csv"),
                        {.spring = IntendedSpring{1, spring.k, spring.c}});
  }

  [[nodiscard]] bool lists(const std::vector<Match>& matches) const {
    return std::any_of(matches.begin(), matches.end(), [&](const Match& match) {
      return integrator_name(match.scheme.integrator) == solver.spring.integrator &&
             match.fewest_substeps <= solver.spring.substeps &&
             solver.spring.substeps <= match.most_substeps;
    });
  }

  [[nodiscard]] bool allows_the_truth() const {
    return lists(audit.identification->matches) || lists(audit.identification->from_other_starts);
  }

  /// That the trace is the exact motion to its last digit is a measurement, and no name.
  [[nodiscard]] bool names_with_confidence() const {
    return audit.identification->is_certain &&
           audit.match()->scheme.integrator != Integrator::exact;
  }

  [[nodiscard]] std::string story() const {
    const SteppedSpring<>& s = solver.spring;
    std::string text =
        fmt::format("{} at {}, k = {}, c = {}, v = {}, {} {}, printed as {}", s.integrator,
                    s.substeps, s.k, s.c, s.v, solver.bug, solver.size, format);
    for (const std::string& sentence : verdict_of(audit)) text += "\n  " + sentence;
    return text;
  }
};

/// HOOKE_AUDIT_TRIALS asks for more.
unsigned trial_count() {
  const char* asked = std::getenv("HOOKE_AUDIT_TRIALS");
  return asked != nullptr ? static_cast<unsigned>(std::stoul(asked)) : 40;
}

TEST(AuditOnTrial, NoUnlistedIntegratorOrBugGetsAWrongNameWithConfidence) {
  int wrong = 0;
  int hedged = 0;
  for (unsigned seed = 0; seed < 2 * trial_count(); ++seed) {
    const Drawn drawn = seed % 3 == 0 ? Drawn(seed, kUnlisted, {""}) : Drawn(seed, kListed, kBugs);
    hedged += drawn.audit.match() != nullptr && !drawn.audit.identification->is_certain ? 1 : 0;
    if (!drawn.names_with_confidence() || drawn.allows_the_truth()) continue;
    ++wrong;
    ADD_FAILURE() << drawn.story();
  }
  fmt::print("Of {} traces, {} got a wrong name with confidence, and {} a name with doubt.\n",
             2 * trial_count(), wrong, hedged);
}

TEST(AuditOnTrial, AListedIntegratorIsNeverRuledOutAndIsCertainGivenAllItsDigits) {
  int certain = 0;
  for (unsigned seed = 0; seed < trial_count(); ++seed) {
    const Drawn drawn(seed + 100'000, kListed, {""});
    EXPECT_TRUE(drawn.allows_the_truth()) << drawn.story();
    certain += drawn.names_with_confidence() ? 1 : 0;
    // With more substeps the error of RK4 sinks into the rounding of doubles.
    if (drawn.format == "{}" &&
        (drawn.solver.spring.integrator != "rk4" || drawn.solver.spring.substeps <= 4)) {
      EXPECT_TRUE(drawn.names_with_confidence()) << drawn.story();
    }
  }
  fmt::print("Of {} traces, {} were named with confidence.\n", trial_count(), certain);
}

// A bug that shows is named among the suspects, with its integrator.
TEST(AuditOnTrial, APlantedBugIsAmongThoseSuspected) {
  const std::vector<std::string> bugs(kBugs.begin(), kBugs.begin() + 4);
  for (unsigned seed = 0; seed < trial_count(); ++seed) {
    const Drawn drawn(seed + 200'000, kListed, bugs);
    const Identification& found = *drawn.audit.identification;
    if (drawn.solver.spring.substeps > 32 || !drawn.audit.fit.found || found.is_certain ||
        drawn.allows_the_truth())
      continue;
    // The audit's drag also slows the velocity in leapfrog's kept force, and this one does not.
    if (drawn.solver.spring.integrator == "leapfrog" && drawn.solver.bug.ends_with("drag"))
      continue;
    const auto is_planted = [&](const Suspect& suspect) {
      return bugs[static_cast<std::size_t>(suspect.fault)] == drawn.solver.bug;
    };
    EXPECT_TRUE(std::any_of(found.suspects.begin(), found.suspects.end(), is_planted))
        << drawn.story();
  }
}

// The audit fits each run's first offset and equilibrium. Each may be off by as much as the gap, so
// a run from the true start may be three gaps away.
TEST(AuditOnTrial, ARunBearsOutEachIntegratorThatCannotBeToldFromAnExactTrace) {
  int runs = 0;
  for (const double zeta : {0.0, 0.1, 1.0, 3.0}) {
    for (const char* format : {"{:.3f}", "{:.4f}", "{:.6f}"}) {
      const auto exact = [&](double t) { return 0.1 * released(10, zeta, t); };
      const Audit audit = audit_trace(parse_trace(csv_of(even_times(121), exact, format), "a.csv"),
                                      {.spring = IntendedSpring{1, 100, 20 * zeta}});
      ASSERT_EQ(audit.match()->scheme.integrator, Integrator::exact);
      EXPECT_THAT(audit.identification->from_other_starts, testing::IsEmpty());
      for (const Match& match : std::span(audit.identification->matches).subspan(1)) {
        SteppedSpring<> run{std::string(integrator_name(match.scheme.integrator)),
                            match.fewest_substeps, 100, 20 * zeta};
        double gap = 0;
        for (std::size_t i = 0; i < audit.signal.size(); ++i)
          gap = std::max(gap, std::abs(run(audit.signal.times[i]) - audit.signal.values[i]));
        EXPECT_LE(gap, 3 * match.gap) << run.integrator << " " << zeta << " " << format;
        // Twice the gap of the exact motion, which is one rounding, and another for its start.
        EXPECT_LT(match.gap, 4 * audit.signal.rounding[0]);
        ++runs;
      }
    }
  }
  EXPECT_GT(runs, 100);
}

TEST(AuditOnTrial, ANonlinearForceIsNotBlamedOnTheSolver) {
  for (const char* force : {"cubic", "friction"}) {
    for (const double size : {0.02, 0.1, 0.5}) {
      const SolverOnTrial solver{{"rk4", 64, 100, 0.5}, force, size};
      const Audit audit =
          audit_trace(parse_trace(csv_of(even_times(241), solver, "{:.6f}"), "a.csv"),
                      {.spring = IntendedSpring{1, 100, 0.5}});
      EXPECT_FALSE(audit.can_judge_solver()) << force << " " << size;
      EXPECT_FALSE(acting_spring(audit));
      EXPECT_THAT(verdict_of(audit).back(), testing::HasSubstr("says nothing against the solver"));
    }
  }
}

}  // namespace
}  // namespace validation
