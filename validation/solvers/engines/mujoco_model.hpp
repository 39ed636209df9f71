#pragma once

// How a model gets into MuJoCo, for the adapter here and for the one in bench/engines.

#include <fmt/format.h>
#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>

namespace validation::mujoco {

using Model = std::unique_ptr<mjModel, decltype(&mj_deleteModel)>;
using Data = std::unique_ptr<mjData, decltype(&mj_deleteData)>;

/// Three coordinates, as MJCF writes them.
std::string text(const auto& v) { return fmt::format("{} {} {}", v[0], v[1], v[2]); }

/// MuJoCo's own handlers would write a log file, and end the process. After this an error throws,
/// and a warning is only counted, in mjData.
template <class Error>
void throw_on_errors() {
  mju_user_warning = [](const char*) {};
  mju_user_error = [](const char* message) { throw Error(message); };
}

/// @throws Refusal, with the first line of MuJoCo's reason.
template <class Refusal>
Model compile(const std::string& mjcf) {
  constexpr const char* kFile = "scene.xml";
  const auto files = std::make_unique<mjVFS>();
  mj_makeEmptyFileVFS(files.get(), kFile, static_cast<int>(mjcf.size()));
  std::ranges::copy(mjcf, static_cast<char*>(files->filedata[0]));
  std::array<char, 1000> error{};
  Model model(mj_loadXML(kFile, files.get(), error.data(), error.size()), mj_deleteModel);
  mj_deleteVFS(files.get());
  if (model) return model;
  const std::string_view message(error.data());
  throw Refusal(fmt::format("MuJoCo refuses the scene: {}", message.substr(0, message.find('\n'))));
}

}  // namespace validation::mujoco
