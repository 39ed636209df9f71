#pragma once

// The engines that come from npm. docs/reference/engines.md describes them.

#include <filesystem>
#include <string_view>

namespace validation {

struct NpmEngine {
  std::string_view name;
  std::string_view package;
  std::string_view description;
};

inline constexpr NpmEngine kNpmEngines[] = {
    {"rapier", "@dimforge/rapier3d-compat", "Rapier, as WebAssembly, installed on first use"},
    {"jolt", "jolt-physics", "Jolt, likewise"},
    {"physx", "physx-js-webidl", "PhysX, likewise"},
};

/// The engine's manifest, in the user's cache, where its package and its adapter are put if they
/// are not there yet. @throws InputError if they cannot be, or if there is no Node.js to run them.
std::filesystem::path install(const NpmEngine& engine);

}  // namespace validation
