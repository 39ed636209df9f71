// A snapshot is refused and leaves the world untouched, or restores to a world that saves to the
// same bytes and steps as any other. The checksums are mended first, or no change would pass them.

#include <algorithm>

#include "hooke/snapshot.hpp"
#include "targets.hpp"
#include "world/snapshot/bytes.hpp"

namespace fuzz {
namespace {

using namespace hooke;
using Bytes = std::vector<std::uint8_t>;

constexpr std::size_t kLengthAt = 16;
constexpr std::size_t kHeaderChecksumAt = 24;
constexpr std::ptrdiff_t kBodyAt = 32;
constexpr std::size_t kWord = 8;

Bytes mended(std::string_view input) {
  Bytes bytes(input.begin(), input.end());
  if (bytes.size() < kBodyAt + kWord) return bytes;
  const detail::ByteSpan all(bytes);
  const std::size_t last = bytes.size() - kWord;
  detail::store_bytes<kWord>(&bytes[kLengthAt], bytes.size());
  detail::store_bytes<kWord>(&bytes[kHeaderChecksumAt],
                             detail::crc64(all.first(kHeaderChecksumAt)));
  detail::store_bytes<kWord>(&bytes[last], detail::crc64(all.subspan(kBodyAt, last - kBodyAt)));
  return bytes;
}

// A snapshot may rightly ask for millions of these, which would only be slow.
void lighten(World& world) {
  WorldSettings settings = world.settings();
  for (int* count : {&settings.substeps, &settings.iterations, &settings.velocity_iterations})
    *count = std::min(*count, 2);
  world.set_settings(settings);
}

// Whether the frame was taken. If it is not, nothing may change.
bool step_world(World& world) {
  const std::uint64_t before = state_hash(world);
  try {
    world.step({1, 60});
    return true;
  } catch (const StepError&) {
    require(state_hash(world) == before, "a step that overflows changes nothing");
  } catch (const std::invalid_argument&) {
    require(state_hash(world) == before, "a step that is refused changes nothing");
  }
  return false;
}

}  // namespace

bool snapshots(std::string_view bytes) {
  const Bytes snapshot = mended(bytes);
  World world;
  world.add_body({.position = {1, 2, 3}});
  const std::uint64_t before = state_hash(world);
  SnapshotInfo info;
  try {
    info = restore_snapshot(world, snapshot);
  } catch (const SnapshotError&) {
    require(state_hash(world) == before, "a refusal leaves the world untouched");
    return false;
  }
  require(info.time == world.time() && info.frame_count == world.frame_count(),
          "the header's clock is the world's");
  const Bytes again = save_snapshot(world, info.note);
  require(
      std::equal(again.begin() + kBodyAt, again.end(), snapshot.begin() + kBodyAt, snapshot.end()),
      "a restored world saves to the same bytes");

  lighten(world);
  if (!step_world(world)) return true;
  World resumed;
  restore_snapshot(resumed, save_snapshot(world));
  require(step_world(world) == step_world(resumed) && state_hash(world) == state_hash(resumed),
          "a resumed run gives the bits of an unbroken one");
  return true;
}

}  // namespace fuzz
