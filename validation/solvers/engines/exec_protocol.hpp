#pragma once

// What passes between Hooke and an outside program. docs/reference/protocol.md specifies it.

#include <span>
#include <string>
#include <vector>

#include "solvers/engines/manifest.hpp"
#include "solvers/engines/rigid_scene.hpp"

namespace validation {

/// The columns that the program must write.
std::vector<std::string> reply_columns(const Scene& scene, const Manifest& manifest);

/// The scene as JSON, in the manifest's format.
/// @throws Unsupported for a number that its precision cannot hold.
std::string write_request(const Scene& scene, const Manifest& manifest);

/// What a reply to format 2 says in its lines that start with `#`.
struct Remarks {
  std::string version;
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<std::string> warnings;
  std::string limit;
  double seconds = 0;  ///< of processor time, in another process
};
/// @throws ProgramFailure if the seconds are no time.
Remarks remarks_in(std::string_view reply);

/// A row for each frame, in the order of `columns`. NaN and infinity are read as such.
/// @throws ProgramFailure naming the line and the cause; Unsupported if the program says so.
std::vector<std::vector<double>> read_reply(std::string text, const Scene& scene,
                                            const std::vector<std::string>& columns);

/// The frame that such a row stands for, but for the joints' coordinates.
Frame frame_of_row(std::span<const double> values, const Scene& scene, const RigidScene& rigid,
                   const Manifest& manifest);

}  // namespace validation
