#include "compare.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "hooke/snapshot.hpp"
#include "play.hpp"

namespace determinism {
namespace {

std::string state_difference(const Scene& scene, const Run& got, int frame) {
  const auto saved = got.snapshots.find(frame);
  if (saved == got.snapshots.end()) return "the state's hash differs, and there is no snapshot";
  try {
    const auto difference =
        hooke::first_difference(hooke::save_snapshot(world_at(scene, frame)), saved->second);
    return difference ? describe(*difference) : "the state is the same, but its hash differs";
  } catch (const hooke::SnapshotError& error) {
    return std::string("the state's hash differs, and its snapshot is refused: ") + error.what();
  }
}

// Both from the first word that differs, since a frame's results can be long.
std::string results_difference(const std::string& expected, const std::string& got) {
  const auto same = static_cast<std::size_t>(
      std::mismatch(expected.begin(), expected.end(), got.begin(), got.end()).first -
      expected.begin());
  const std::size_t word = expected.substr(0, same).rfind(' ') + 1;  // npos + 1 is 0
  const auto quoted = [&](const std::string& text) {
    return "'" + text.substr(word, text.find(' ', same + 1) - word) + "'";
  };
  return "a result is " + quoted(expected) + " in the first and " + quoted(got) + " in the second";
}

std::optional<std::string> run_difference(const Scene& scene, const Run& expected, const Run& got) {
  const int first = got.way == kRestored ? scene.checkpoint() : 0;
  const auto at = [](int frame, const std::string& what) {
    return "frame " + std::to_string(frame) + ": " + what;
  };
  for (int number = first; number <= scene.frames; ++number) {
    if (!got.frames.contains(number)) return at(number, "it is missing");
    const Frame& wanted = expected.frames.at(number);
    const Frame& frame = got.frames.at(number);
    if (frame.hash != wanted.hash) return at(number, state_difference(scene, got, number));
    if (number > first && frame.results != wanted.results)
      return at(number, results_difference(wanted.results, frame.results));
  }
  if (got.way == kPortable && got.snapshots != expected.snapshots)
    return at(scene.checkpoint(), "the state is the same, but its snapshot's bytes differ");
  return std::nullopt;
}

}  // namespace

std::vector<std::string> differences(std::span<const Scene> scenes, const Record& expected,
                                     const Record& got) {
  std::set<std::string> ways{kPortable, kRestored};
  for (const Run& run : got.runs) ways.insert(run.way);

  std::vector<std::string> found;
  for (const Scene& scene : scenes) {
    const Run* wanted = expected.find(scene.name, kPortable);
    for (const std::string& way : ways) {
      const Run* run = got.find(scene.name, way);
      const std::optional<std::string> difference = wanted == nullptr || run == nullptr
                                                        ? "the run is missing"
                                                        : run_difference(scene, *wanted, *run);
      if (difference) found.push_back("scene " + scene.name + ", " + way + ", " + *difference);
    }
  }
  return found;
}

}  // namespace determinism
