#include "variants.hpp"

#include "hooke/snapshot.hpp"

namespace hooke::tests {
namespace {

using namespace detail;

const Kernels* counted_kernels = nullptr;

template <class Job>
std::size_t run_and_count(typename Job::Item* items, std::size_t count, const Job& job,
                          Substep& step) {
  const std::size_t done = std::get<Runner<Job>>(counted_kernels->runners)(items, count, job, step);
  // Relaxed, or the thread sanitizer would take the counting for synchronisation.
  tally<Job>.done.fetch_add(done, std::memory_order_relaxed);
  if (count - done >= counted_kernels->width)
    tally<Job>.fallbacks.fetch_add(1, std::memory_order_relaxed);
  return done;
}

template <class... Jobs>
KernelsFor<Jobs...> counting(const KernelsFor<Jobs...>& kernels) {
  counted_kernels = &kernels;
  return {kernels.width, {&run_and_count<Jobs>...}};
}

template <class... Jobs>
void reset(const KernelsFor<Jobs...>& /*any*/) {
  ((tally<Jobs>.done = tally<Jobs>.fallbacks = 0), ...);
}

const Kernels*& place_of(Path path) {
  Processor& here = processor();
  return path == Path::avx512 ? here.avx512 : path == Path::avx2 ? here.avx2 : here.scalar;
}

}  // namespace

std::vector<Variant> variants() {
  const Processor& here = processor();
  return {{"scalar", Path::scalar, &kScalarKernels},
          {"bmi", Path::scalar, here.scalar == &kScalarKernels ? nullptr : here.scalar},
          {"avx2", Path::avx2, here.avx2},
          {"avx512", Path::avx512, here.avx512}};
}

void reset_tallies() { reset(kPortableKernels); }

Outcome play(const Trial& trial, Execution execution) {
  Outcome outcome{trial.world};
  World& world = outcome.world;
  WorldSettings settings = world.settings();
  settings.execution = execution;
  world.set_settings(settings);
  try {
    for (int frame = 0; frame < trial.frames; ++frame) {
      const StepReport& report = world.step(trial.dt);
      outcome.events.insert(outcome.events.end(), report.events.begin(), report.events.end());
      for (const SpringBreak& event : report.breaks) outcome.events.push_back(event.spring);
      if (report.passed) outcome.events.push_back(report.passed->part.index);
      if (report.parted)
        outcome.events.insert(outcome.events.end(),
                              {report.parted->a.index, report.parted->b.index});
    }
  } catch (const StepError& error) {
    outcome.error = error.what();
    const int whole_frames = static_cast<int>(error.frame()) - 1;
    const World before = play({trial.world, trial.dt, whole_frames}).world;
    if (const auto change = first_difference(before, world))
      ADD_FAILURE() << outcome.error << ", which changed " << describe(*change);
  }
  return outcome;
}

Outcome play(const Trial& trial, const Variant& variant, int threads) {
  const Kernels kernels = counting(*variant.kernels);
  struct Restore {
    Processor usual = processor();
    ~Restore() { processor() = usual; }
  } const restore;
  place_of(variant.path) = &kernels;
  return play(trial, Execution{variant.path, threads});
}

testing::AssertionResult same(const Outcome& portable, const Outcome& other) {
  if (portable.error != other.error) {
    return testing::AssertionFailure()
           << "the error is '" << other.error << "', and not '" << portable.error << "'";
  }
  if (state_hash(portable.world) != state_hash(other.world)) {
    return testing::AssertionFailure()
           << describe(first_difference(portable.world, other.world).value_or(Difference{}));
  }
  if (portable.events != other.events) return testing::AssertionFailure() << "the reports differ";
  return testing::AssertionSuccess();
}

void VariantTest::SetUp() {
  if (GetParam().kernels == nullptr)
    GTEST_SKIP() << "this processor, or this build, lacks " << GetParam().name;
  reset_tallies();
}

void ThreadsTest::SetUp() {
  if (!threads_available()) GTEST_SKIP() << "this build has no oneTBB";
}

Outcome ThreadsTest::expect_same(const Trial& trial) {
  Outcome alone = play(trial);
  EXPECT_TRUE(same(alone, play(trial, Execution{Path::portable, kThreads}))) << "portable";
  for (const Variant& variant : variants()) {
    if (variant.kernels == nullptr) continue;
    EXPECT_TRUE(same(alone, play(trial, variant, kThreads))) << variant.name;
  }
  return alone;
}

}  // namespace hooke::tests
