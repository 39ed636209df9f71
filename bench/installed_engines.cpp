#include "installed_engines.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace bench {
namespace {

KnownEngine load(const std::string& name, const std::string& key) {
  KnownEngine known{name, key};
  if (std::string_view(HOOKE_ENGINES).find(key) == std::string_view::npos) return known;
  const std::filesystem::path file =
      std::filesystem::canonical("/proc/self/exe").parent_path() / "engines" / (key + ".so");
  void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = module == nullptr ? nullptr : dlsym(module, "hooke_bench_describe");
  if (entry == nullptr) throw std::runtime_error(dlerror());
  reinterpret_cast<decltype(&hooke_bench_describe)>(entry)(known.engine.emplace());
  return known;
}

}  // namespace

const std::vector<KnownEngine>& known_engines() {
  static const std::vector<KnownEngine> all{load("Bullet", "bullet"), load("ODE", "ode"),
                                            load("MuJoCo", "mujoco"), load("Box2D", "box2d")};
  return all;
}

}  // namespace bench
