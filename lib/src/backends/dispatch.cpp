#include "hooke/execution.hpp"

#include "backends/processor.hpp"

namespace hooke {
namespace {

using namespace detail;

// Every processor that has BMI2 has LZCNT. The checks of AVX include the system's support.
Processor examine() {
  Processor found;
#ifdef HOOKE_X86_PATHS
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2")) return found;
  found.scalar = &kBmiKernels;
  if (!__builtin_cpu_supports("avx2")) return found;
  found.avx2 = &kAvx2Kernels;
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512ifma") &&
      __builtin_cpu_supports("avx512vbmi2")) {
    found.avx512 = &kAvx512Kernels;
  }
#endif
  return found;
}

}  // namespace

Processor& detail::processor() {
  static Processor found = examine();
  return found;
}

PathKernels detail::kernels_of(Path path) {
  const Processor& here = processor();
  if (path == Path::automatic) path = fastest_path();
  if (path == Path::portable) return {};
  if (path == Path::avx512) return {here.avx512, here.avx2, here.scalar};
  return {path == Path::avx2 ? here.avx2 : nullptr, nullptr, here.scalar};
}

bool available(Path path) {
  if (path == Path::avx2 || path == Path::avx512) return kernels_of(path).vector != nullptr;
  return path == Path::automatic || path == Path::portable || path == Path::scalar;
}

Path fastest_path() {
  if (processor().avx512 != nullptr) return Path::avx512;
  return processor().avx2 != nullptr ? Path::avx2 : Path::scalar;
}

const char* describe(Path path) {
  switch (path) {
    case Path::portable:
      return "portable";
    case Path::scalar:
      return "scalar";
    case Path::avx2:
      return "avx2";
    case Path::avx512:
      return "avx512";
    case Path::automatic:
      break;
  }
  return "automatic";
}

namespace detail {

template <class Job>
Runners<Job> runners_of(Path path) {
  const auto runner = [](const Kernels* kernels) {
    return kernels == nullptr ? nullptr : std::get<Runner<Job>>(kernels->runners);
  };
  const auto [vector, narrow, scalar] = kernels_of(path);
  return {vector == nullptr ? 1 : vector->width, runner(vector), runner(narrow), runner(scalar),
          runner(&kPortableKernels)};
}

template Runners<FlightJob<RigidMotion>> runners_of(Path);
template Runners<FlightJob<ParticleMotion>> runners_of(Path);
template Runners<SpinJob> runners_of(Path);
template Runners<PointSpringJob<1>> runners_of(Path);
template Runners<PointSpringJob<3>> runners_of(Path);
template Runners<SwingingSpringJob> runners_of(Path);
template Runners<ElementJob> runners_of(Path);
template Runners<SweepJob> runners_of(Path);
template Runners<GeometryJob> runners_of(Path);
template Runners<FactorJob> runners_of(Path);
template Runners<PassJob> runners_of(Path);
template Runners<ExchangeJob> runners_of(Path);

}  // namespace detail
}  // namespace hooke
