#pragma once

// What passes between Hooke and an outside program. docs/reference/engines.md specifies it.

#include <string>
#include <vector>

#include "solvers/engines/rigid_scene.hpp"

namespace validation {

/// The columns that the program must write.
std::vector<std::string> reply_columns(const Scene& scene);

/// The scene as JSON, with the keys that a program with these features knows.
std::string write_request(const Scene& scene, Features features);

/// The state of each body in each frame. NaN and infinity are read as such.
/// @throws ProgramFailure naming the line and the cause; Unsupported if the program says so.
std::vector<std::vector<RigidState>> read_reply(std::string text, const Scene& scene,
                                                const RigidScene& rigid);

}  // namespace validation
