#include "commands/common/execution_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "scene/names.hpp"
#include "scene/source.hpp"
#include "solvers/fixed_execution.hpp"

namespace validation {
namespace {

using hooke::Path;

constexpr std::array kPaths{Path::automatic, Path::portable, Path::scalar, Path::avx2,
                            Path::avx512};

std::vector<std::string_view> path_names(bool available_only) {
  std::vector<std::string_view> names;
  for (const Path path : kPaths) {
    if (!available_only || available(path)) names.emplace_back(describe(path));
  }
  return names;
}

Path parse_path(const std::string& name) {
  for (const Path path : kPaths) {
    if (name != describe(path)) continue;
    if (available(path)) return path;
    throw InputError(fmt::format("--path: this processor or this build lacks {}; it has {}", name,
                                 fmt::join(path_names(true), ", ")));
  }
  throw InputError(fmt::format("--path: unknown path {}; {}", in_quotes(name),
                               suggestion(name, path_names(false))));
}

}  // namespace

void ExecutionFlags::declare(Flags& flags) {
  constexpr int kMostThreads = 4096;
  flags.add({"--threads", "N",
             "The most threads for one run of the fixed solver; 0 for every core (default 1)"},
            threads, kMostThreads, 0);
  flags.add(
      {"--path", "NAME",
       fmt::format("The instruction set for Hooke's solver, which changes no result; one of:\n{}",
                   fmt::join(path_names(false), " "))},
      path);
}

void ExecutionFlags::apply() const {
  fixed_execution() = {.path = path ? parse_path(*path) : Path::automatic,
                       .threads = threads.value_or(1)};
  if (threads.value_or(1) != 1 && !hooke::threads_available())
    fmt::print(stderr, "hooke: warning: --threads has no effect in a build without oneTBB\n");
}

std::string path_in_use() {
  const Path path = fixed_execution().path;
  return describe(path == Path::automatic ? hooke::fastest_path() : path);
}

}  // namespace validation
