#pragma once

// MuJoCo's compiler, in versions 2.2.2 and 3.12: for `import`, and for the engine's adapters.

#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>

namespace validation::mujoco {

#define HOOKE_MUJOCO_3 (mjVERSION_HEADER >= 3000000)
inline constexpr bool kIsVersion3 = HOOKE_MUJOCO_3;

using Model = std::unique_ptr<mjModel, decltype(&mj_deleteModel)>;
using Data = std::unique_ptr<mjData, decltype(&mj_deleteData)>;

/// MuJoCo's own handlers would write a log file, and end the process. After this an error throws,
/// and a warning is only counted, in mjData.
template <class Error>
void throw_on_errors() {
  mju_user_warning = [](const char*) {};
  mju_user_error = [](const char* message) { throw Error(message); };
}

/// Empty if MuJoCo refuses the text, and `error` then has its reason.
inline Model try_to_compile(const std::string& mjcf, std::string& error) {
  constexpr const char* kFile = "scene.xml";
  const auto files = std::make_unique<mjVFS>();
  mj_defaultVFS(files.get());
#if HOOKE_MUJOCO_3
  mj_addBufferVFS(files.get(), kFile, mjcf.data(), static_cast<int>(mjcf.size()));
#else
  mj_makeEmptyFileVFS(files.get(), kFile, static_cast<int>(mjcf.size()));
  std::ranges::copy(mjcf, static_cast<char*>(files->filedata[0]));
#endif
  std::array<char, 1000> reason{};
  Model model(mj_loadXML(kFile, files.get(), reason.data(), reason.size()), mj_deleteModel);
  mj_deleteVFS(files.get());
  error = reason.data();
  return model;
}

}  // namespace validation::mujoco
