#pragma once

// A world as bytes, which are the same on every target; and ways to tell two worlds apart.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "hooke/revision.hpp"
#include "hooke/world.hpp"

namespace hooke {

/// The format that is written. It and every earlier one are read.
inline constexpr std::uint32_t kSnapshotFormat = 4;

class SnapshotError : public std::invalid_argument {
 public:
  enum class Cause {
    not_a_snapshot,
    cut_off,
    altered,       ///< a checksum is wrong, or bytes follow the end
    newer_format,  ///< than kSnapshotFormat
    nonsense,      ///< whole, but what it holds is not a world
    missing_part,  ///< it needs a RowJoint or an SdfFunction that the world does not have
  };

  SnapshotError(Cause cause, const std::string& message)
      : std::invalid_argument(message), cause_(cause) {}
  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

struct SnapshotInfo {
  std::uint32_t format = 0;
  /// Of the solver that saved it. Unless that is solver_revision(), going on from the snapshot may
  /// not give the bits that its own run would have.
  std::uint32_t revision = 0;
  std::uint64_t frame_count = 0;
  Fix128 time;
  std::string note;
};

/// Everything that lasts from one frame to the next, except Execution and memory_limit. `note` is
/// any bytes of the caller's own, kept under the same checksum.
/// @throws std::invalid_argument if a deformable has been edited into one that a step would refuse,
/// a joint has over 1024 rows, or there are over 2²⁴ substeps or iterations.
std::vector<std::uint8_t> save_snapshot(const World& world, std::string_view note = {});

/// Makes the world the one that was saved, keeping those two. References into it end here.
///
/// A RowJoint of your own and an SdfFunction are code, which no snapshot holds. Each is taken from
/// the same index in `world`. Everything else restores into any world, an empty one included.
/// @throws SnapshotError, leaving the world as it was.
SnapshotInfo restore_snapshot(World& world, std::span<const std::uint8_t> snapshot);

/// Checks the snapshot's length and checksums, but does not build its world. @throws SnapshotError
SnapshotInfo inspect_snapshot(std::span<const std::uint8_t> snapshot);

/// Whether these first bytes of a file, 8 or more, are those of a snapshot.
bool starts_like_snapshot(std::span<const std::uint8_t> start);

/// A checksum of all that a snapshot holds of the world. It is the same on every target. It tells
/// worlds apart, and is no defence against forgery.
std::uint64_t state_hash(const World& world);

struct Difference {
  /// `world`, `body`, `deformable`, `spring`, `joint`, `collider`, `curve`, `load`, `soft_load`,
  /// `pin` or `contact`.
  std::string kind = "world";
  std::size_t index = 0;                ///< among its kind
  std::optional<std::size_t> particle;  ///< of a deformable
  std::string quantity;                 ///< such as `velocity.y`
  std::string first;                    ///< its value in each world
  std::string second;
};

/// `body 3: velocity.y is 1.0… in the first and 2.0… in the second`.
std::string describe(const Difference& difference);

/// Looks at things in the order in which a snapshot holds them. There is none if the worlds would
/// save to the same bytes.
std::optional<Difference> first_difference(const World& first, const World& second);
/// The same for two snapshots' worlds, which need not be restorable here. @throws SnapshotError
std::optional<Difference> first_difference(std::span<const std::uint8_t> first,
                                           std::span<const std::uint8_t> second);

}  // namespace hooke
