#include <fmt/format.h>

#include "commands/diff/divergence.hpp"
#include "commands/simulate/run_note.hpp"
#include "commands/simulate/snapshot_file.hpp"

namespace validation {
namespace {

std::string snapshot_subject(const hooke::Difference& difference, const SnapshotFile& snapshot) {
  if (difference.kind == "world") return "the world";
  const std::string name =
      RunNote::parse(snapshot.info().note).name_of(difference.kind, difference.index);
  const std::string part =
      difference.kind + " " + (name.empty() ? fmt::format("at index {}", difference.index) : name);
  return difference.particle ? fmt::format("particle {} of {}", *difference.particle, part) : part;
}

std::optional<hooke::Difference> difference_of(const SnapshotFile& a, const SnapshotFile& b) {
  try {
    return hooke::first_difference(a.bytes(), b.bytes());
  } catch (const hooke::SnapshotError& error) {
    try {
      hooke::first_difference(b.bytes(), b.bytes());  // to learn whose fault it is
    } catch (const hooke::SnapshotError& own) {
      throw error_at(b.file(), 0, own.what());
    }
    throw error_at(a.file(), 0, error.what());
  }
}

}  // namespace

Divergence compare_snapshots(InputStream first, InputStream second) {
  const SnapshotFile a(std::move(first));
  const SnapshotFile b(std::move(second));
  const std::optional<hooke::Difference> difference = difference_of(a, b);
  std::string report;
  if (a.info().revision != b.info().revision) {
    report = fmt::format("note: {} is of solver revision {}, and {} of revision {}\n", a.file(),
                         a.info().revision, b.file(), b.info().revision);
  }
  const std::string when =
      fmt::format("frame {} (t = {:.6g} s)", a.info().frame_count, a.info().time.to_double());
  if (!difference) return {false, report + "same: every bit of the world, at " + when + "\n"};
  return {true, report + fmt::format("differs: {}: {}: {}\n  {}: {}\n  {}: {}\n", when,
                                     snapshot_subject(*difference, a), difference->quantity,
                                     a.file(), difference->first, b.file(), difference->second)};
}

}  // namespace validation
