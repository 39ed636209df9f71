#include <fmt/format.h>

#include <exception>
#include <string>
#include <vector>

#include "commands/common/processor.hpp"
#include "families.hpp"
#include "hooke/execution.hpp"
#include "installed_engines.hpp"

namespace {

enum Status { kMet = 0, kMissed = 1, kBadUsage = 2, kFailed = 3 };

std::string describe_machine() {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  std::string text = fmt::format(
      "- Processor: {}, {} cores at {:.1f} GHz; load {:.1f} at the start\n"
      "- Compiler: {}\n- Automatic path: {}\n",
      validation::processor_name(), cpu.num_cpus, cpu.cycles_per_second / 1e9,
      cpu.load_avg.empty() ? 0 : cpu.load_avg.front(), HOOKE_COMPILER,
      describe(hooke::fastest_path()));
  for (const bench::KnownEngine& known : bench::known_engines())
    text += fmt::format("- {}: {}\n", known.name,
                        known.engine ? known.engine->version : "not installed");
  return text;
}

Status run(std::vector<char*> arguments) {
  // First in the list, so that the user's own flags win.
  std::vector<std::string> defaults{"--benchmark_repetitions=21", "--benchmark_min_time=0.02",
                                    "--benchmark_enable_random_interleaving=true",
                                    "--benchmark_filter=-^solids/"};
  for (std::string& flag : defaults) arguments.insert(arguments.begin() + 1, flag.data());
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return kBadUsage;

  using namespace bench;
  for (const auto add : {register_versus_engines, register_threads, register_methods,
                         register_mechanisms, register_solids, register_scaling, register_contacts,
                         register_collisions, register_versus_double, register_arithmetic})
    add();
  const std::string machine = describe_machine();  // before this program adds to the load
  Recorder recorder;
  if (benchmark::RunSpecifiedBenchmarks(&recorder) == 0) return kBadUsage;
  if (recorder.empty()) return kMet;  // they were only listed

  fmt::print("{}", machine);
  bool met = summarise_versus_engines(recorder);
  met = summarise_threads(recorder) && met;
  summarise_methods(recorder);
  met = summarise_mechanisms(recorder) && met;
  met = summarise_solids(recorder) && met;
  met = summarise_scaling(recorder) && met;
  summarise_contacts(recorder);
  met = summarise_collisions(recorder) && met;
  met = summarise_versus_double(recorder) && met;
  summarise_arithmetic(recorder);
  return met ? kMet : kMissed;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run({argv, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "hooke_bench: %s\n", error.what());
    return kFailed;
  }
}
