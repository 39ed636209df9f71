#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "commands/audit/oscillator_fit.hpp"
#include "commands/audit/verdict.hpp"
#include "tests/made_traces.hpp"

namespace validation {
namespace {

using Motion = std::function<double(double)>;

OscillatorFit fit_of(const Values& times, const Motion& motion, const std::string& format = "{}") {
  return fit_oscillator(signal_in(csv_of(times, motion, format)));
}

bool covers(const Estimate& estimate, double truth) {
  return std::abs(estimate.value - truth) <= estimate.uncertainty;
}

bool covers(const Oscillation& found, double omega, double zeta, double equilibrium) {
  return covers(found.omega, omega) && covers(found.damping_ratio, zeta) &&
         covers(found.equilibrium, equilibrium);
}

TEST(OscillatorFit, FindsEveryRegimeWithinItsOwnUncertainty) {
  const std::pair<double, std::string> regimes[] = {
      {-0.1, "growing"},      {0, "undamped"},          {0.1, "under-damped"},
      {0.99, "under-damped"}, {1, "critically damped"}, {1.01, "over-damped"},
      {5, "over-damped"}};
  for (const auto& regime : regimes) {
    const double zeta = regime.first;
    for (const Values& times : {even_times(121), uneven_times(121)}) {
      for (const char* format : {"{}", "{:.6f}"}) {
        SCOPED_TRACE(fmt::format("ζ = {}, {}, second time {}", zeta, format, times[1]));
        const OscillatorFit fit = fit_of(
            times, [&](double t) { return -3 + 0.1 * released(10, zeta, t); }, format);
        ASSERT_TRUE(fit.found) << fit.refusal;
        EXPECT_TRUE(covers(*fit.found, 10, zeta, -3));
        // The hardest is ζ = 5, where ω rests on a fast mode that is 4e-5 by the third sample:
        // six decimals show that to 1%.
        EXPECT_LT(fit.found->omega.uncertainty / 10, format[1] == '}' ? 1e-10 : 0.01);
        EXPECT_EQ(regime_of(*fit.found), regime.second);
      }
    }
  }
}

TEST(OscillatorFit, WorksAtEveryScaleAndRateOfSampling) {
  struct Case {
    int samples;
    double interval;
    double omega;
    double zeta;
    double size;
  };
  const Case cases[] = {{12, 0.05, 10, 0.1, 1},       {200, 0.01, 300, 0.001, 1},
                        {5000, 1e-4, 4, 0.2, 1},      {40000, 0.01, 100, 0, 1},
                        {40000, 0.01, 50, 0.3, 1},    {300, 1e-9, 1e8, 0.05, 1e-12},
                        {300, 3600, 1e-4, 0.05, 1e12}};
  for (const Case& c : cases) {
    SCOPED_TRACE(fmt::format("{} samples, ω = {}", c.samples, c.omega));
    const OscillatorFit fit = fit_of(
        even_times(c.samples, c.interval),
        [&](double t) { return c.size * released(c.omega, c.zeta, t); }, "{:.7e}");
    ASSERT_TRUE(fit.found) << fit.refusal;
    EXPECT_TRUE(covers(*fit.found, c.omega, c.zeta, 0));
    EXPECT_LT(fit.found->omega.uncertainty, 1e-4 * c.omega);
  }
}

// Three intervals of 99.7% miss together once in a hundred; six in a hundred has a chance of 5e-4.
// Standard errors that took correlated noise for white would miss most of the time.
TEST(OscillatorFit, UncertaintiesHoldForWhiteAndForCorrelatedNoise) {
  for (const double memory : {0.0, 0.95}) {
    int misses = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
      Noise noise(seed);
      double error = 0;
      const OscillatorFit fit = fit_of(even_times(240), [&](double t) {
        error = memory * error + std::sqrt(1 - memory * memory) * noise();
        return released(10, 0.05, t) + 0.005 * error;
      });
      ASSERT_TRUE(fit.found) << fit.refusal;
      misses += covers(*fit.found, 10, 0.05, 0) ? 0 : 1;
      EXPECT_LT(fit.found->omega.uncertainty, 0.03);
    }
    EXPECT_LT(misses, 6) << memory;
  }
}

TEST(OscillatorFit, FindsAnOscillatorUnderHeavyNoise) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    Noise noise(seed);
    const OscillatorFit fit = fit_of(
        even_times(2000, 0.005), [&](double t) { return released(10, 0.02, t) + 0.3 * noise(); });
    ASSERT_TRUE(fit.found) << fit.refusal;
    EXPECT_NEAR(fit.found->omega.value, 10, 2 * fit.found->omega.uncertainty);
  }
}

TEST(OscillatorFit, NoiseAndRandomWalksNeverFit) {
  for (const int count : {12, 20, 60, 300}) {
    for (unsigned seed = 0; seed < 25; ++seed) {
      Noise noise(seed);
      double sum = 0;
      EXPECT_FALSE(fit_of(even_times(count), [&](double) { return noise(); }).found)
          << count << " samples, seed " << seed;
      EXPECT_FALSE(fit_of(even_times(count), [&](double) { return sum += noise(); }).found)
          << count << " steps, seed " << seed;
    }
  }
}

TEST(OscillatorFit, OtherMotionsDoNotFit) {
  const std::pair<std::string, Motion> motions[] = {
      {"still", [](double) { return 0.3; }},
      {"ramp", [](double t) { return 1 + 0.7 * t; }},
      {"fall", [](double t) { return 10 - 4.905 * t * t; }},
      {"decay", [](double t) { return 1 + std::exp(-3 * t); }},
      {"growth", [](double t) { return std::exp(3 * t); }},
      {"drag", [](double t) { return t - (1 - std::exp(-3 * t)) / 3; }},
      {"step", [](double t) { return t < 1 ? 0.0 : 1.0; }},
      {"spike", [](double t) { return t == 0 ? 1.0 : 0.0; }},
      {"root", [](double t) { return std::sqrt(t); }},
      {"drift", [](double t) { return std::cos(10 * t) + 0.2 * t; }},
      {"two modes", [](double t) { return std::cos(10 * t) + 0.1 * std::cos(27 * t); }},
      {"beats", [](double t) { return std::cos(10 * t) + std::cos(13 * t); }},
      {"chirp", [](double t) { return std::cos(10 * t + t * t); }},
      {"bounces", [](double t) { return std::exp(-t) * std::abs(std::cos(5 * t)); }}};
  for (const auto& [name, motion] : motions) {
    for (const char* format : {"{}", "{:.5f}"})
      EXPECT_FALSE(fit_of(even_times(181), motion, format).found) << name << " " << format;
  }
  EXPECT_THAT(fit_of(even_times(11), [](double t) { return std::cos(30 * t); }).refusal,
              testing::HasSubstr("needs 12 samples, and there are 11"));
}

}  // namespace
}  // namespace validation
