#pragma once

// Forces one build of the kernels on a world, and holds the result to the portable path's.

#include <gtest/gtest.h>

#include <atomic>
#include <string>
#include <vector>

#include "backends/processor.hpp"
#include "hooke/world.hpp"

namespace hooke::tests {

struct Variant {
  const char* name;
  Path path;
  const detail::Kernels* kernels;  ///< null if the build or the processor lacks them
};

inline void PrintTo(const Variant& variant, std::ostream* to) { *to << variant.name; }

/// Every one but the portable path.
std::vector<Variant> variants();

/// The items that a variant's own kernel did, and how often it fell back.
struct Tally {
  std::atomic<std::size_t> done;
  std::atomic<std::size_t> fallbacks;
};

/// Since the last reset_tallies().
template <class Job>
inline Tally tally;
void reset_tallies();

struct Trial {
  World world;
  TimeStep dt;
  int frames = 1;
};

struct Outcome {
  World world;
  std::vector<std::size_t> events;  ///< every step's report
  std::string error;                ///< of the StepError that ended it, if one did
};

/// Also expects a step that fails to change nothing.
Outcome play(const Trial& trial, Execution execution = {Path::portable});
Outcome play(const Trial& trial, const Variant& variant, int threads = 1);

testing::AssertionResult same(const Outcome& portable, const Outcome& other);

/// Skips a variant that is lacking.
class VariantTest : public testing::TestWithParam<Variant> {
 protected:
  void SetUp() override;
};

/// Skips a build that has no threads.
class ThreadsTest : public testing::Test {
 protected:
  static constexpr int kThreads = 4;

  void SetUp() override;
  /// Holds every path, on threads, to the portable one alone, whose outcome it gives.
  static Outcome expect_same(const Trial& trial);
};

}  // namespace hooke::tests
