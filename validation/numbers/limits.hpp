#pragma once

// The most that Hooke takes of anything. docs/reference/limits.md gives the same figures, and a
// test holds it to them. Each is checked before the memory or the time that it guards is spent.

#include <cstdint>
#include <string>
#include <string_view>

namespace validation::limits {

inline constexpr std::int64_t kFileBytes = 1 << 30;
/// More than that of the largest scene.
inline constexpr std::int64_t kSnapshotBytes = 4'000'000'000;
/// Lists and tables within one another, in TOML and JSON; also the parts of a dotted key.
inline constexpr std::int64_t kNesting = 32;

/// Fix128::parse, which cannot see this file, has the same limit on digits.
inline constexpr std::int64_t kDigits = 20'000;
/// Far past the range of every solver; it keeps "1e999999999" from filling the memory.
inline constexpr std::int64_t kExponent = 5'000;

/// A scene file's bodies, springs, rows and other tables, together.
inline constexpr std::int64_t kTables = 4'000'000;
/// Of a TOML or JSON file: its numbers, words, lists and tables, and their keys.
inline constexpr std::int64_t kValues = 50'000'000;

/// These two are of all a scene's deformables together. A cell of a box is five tetrahedra.
inline constexpr std::int64_t kBoxCells = 2'000'000;
inline constexpr std::int64_t kTetrahedra = 5 * kBoxCells;
/// A mesh file's nodes, and its cells of any shape: more, since many may be left out.
inline constexpr std::int64_t kMeshEntries = 20'000'000;
/// A .vtu file's arrays of points and cells together, once they are decoded and unpacked.
inline constexpr std::int64_t kUnpackedBytes = 1 << 30;

/// A limit, a target or a phase, in radians either way. Even in float it is held to a tenth of a
/// radian, which tells its turns.
inline constexpr int kAngle = 1'000'000;
/// Of one curve: its points, or its frequency in Hz.
inline constexpr std::int64_t kCurvePoints = 1'000'000;
inline constexpr int kFrequency = 1'000'000'000;

/// Under [contact]: a coefficient of friction, and the pairs in `ignore`.
inline constexpr int kFriction = 1'000;
inline constexpr std::int64_t kIgnoredPairs = 1'000'000;

/// The entries of a scene's `omitted`.
inline constexpr std::int64_t kOmissions = 2'500;

/// That `hooke modes` may be asked for.
inline constexpr int kModes = 200;

/// Rows times columns.
inline constexpr std::int64_t kTraceCells = 200'000'000;

/// Substeps and iterations in one frame, and substeps in one run. They leave room to refine a run
/// many times over before a count overflows.
inline constexpr std::int64_t kRepeats = 10'000'000;
inline constexpr std::int64_t kSteps = 1'000'000'000'000'000;

/// The frames of one run that are in memory at once.
inline constexpr std::int64_t kKeptBytes = std::int64_t{1} << 31;

/// `20,000`
inline std::string grouped(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

/// `over the limit of 20,000 digits`
inline std::string over(std::int64_t limit, std::string_view what) {
  return "over the limit of " + grouped(static_cast<std::uint64_t>(limit)) + " " +
         std::string(what);
}

}  // namespace validation::limits
