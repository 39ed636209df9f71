#pragma once

// What a target found, as a value and as text.

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

namespace determinism {

struct Frame {
  std::uint64_t hash = 0;
  std::string results;  ///< of Scene::advance

  friend bool operator==(const Frame&, const Frame&) = default;
};

struct Run {
  std::string scene;
  std::string way;  ///< a path, a number of threads, or kRestored
  std::map<int, Frame> frames;
  std::map<int, std::vector<std::uint8_t>> snapshots;  ///< by frame

  friend bool operator==(const Run&, const Run&) = default;
};

inline constexpr const char* kPortable = "portable";
inline constexpr const char* kRestored = "restored";

struct Record {
  std::string machine;  ///< as the program that ran sees it
  std::vector<Run> runs;

  /// Null if there is none.
  [[nodiscard]] const Run* find(const std::string& scene, const std::string& way) const;
  /// In the order of their first runs.
  [[nodiscard]] std::vector<std::string> ways() const;

  friend bool operator==(const Record&, const Record&) = default;
};

void write_record(std::ostream& out, const Record& record);
/// @throws std::runtime_error, with the line, unless it is a whole record.
Record read_record(std::istream& in);

}  // namespace determinism
