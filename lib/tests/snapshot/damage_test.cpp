#include "../busy_world.hpp"
#include "../counted_heap.hpp"
#include "../support.hpp"
#include "samples.hpp"

namespace hooke::tests {
namespace {

using Cause = SnapshotError::Cause;

// Offsets in a snapshot with no note.
constexpr std::size_t kFormat = 8;
constexpr std::size_t kNoteSize = 32;
constexpr std::size_t kTime = 48;
constexpr std::size_t kSubsteps = 112;
constexpr std::size_t kMethod = 124;
constexpr std::size_t kBodyCount = 141;
constexpr std::size_t kFirstOrientation = 259;

class Damage : public testing::Test {
 protected:
  /// Nothing if the bytes are accepted.
  std::optional<SnapshotError> refusal(std::span<const std::uint8_t> bytes) {
    try {
      restore_snapshot(world_, bytes);
      return std::nullopt;
    } catch (const SnapshotError& error) {
      EXPECT_EQ(state_hash(world_), hash_) << error.what();
      return error;
    }
  }

  std::optional<Cause> cause(std::span<const std::uint8_t> bytes) {
    const auto error = refusal(bytes);
    return error ? std::optional(error->cause()) : std::nullopt;
  }

  [[nodiscard]] Bytes with_word(std::size_t at, std::uint32_t word) const {
    Bytes bytes = good_;
    for (std::size_t i = 0; i < 4; ++i) bytes[at + i] = static_cast<std::uint8_t>(word >> (8 * i));
    return resealed(bytes);
  }

  void expect_nonsense(const Bytes& bytes, const std::string& reason) {
    const auto error = refusal(bytes);
    ASSERT_TRUE(error) << reason;
    EXPECT_EQ(error->cause(), Cause::nonsense);
    EXPECT_EQ(error->what(), "the snapshot makes no sense: " + reason);
  }

  World world_ = every_field();
  Bytes good_ = save_snapshot(world_);
  std::uint64_t hash_ = state_hash(world_);
};

TEST_F(Damage, EveryTruncationIsCutOff) {
  for (std::size_t size = 0; size < good_.size(); ++size)
    ASSERT_EQ(cause(Bytes(good_.data(), good_.data() + size)), Cause::cut_off) << size;
  good_.push_back(0);
  EXPECT_EQ(cause(good_), Cause::altered);
}

TEST_F(Damage, EveryFlippedByteIsNoticed) {
  for (std::size_t at = 0; at < good_.size(); ++at) {
    for (const int flips : {1 << at % 8, 0xFF}) {
      Bytes bytes = good_;
      bytes[at] ^= flips;
      ASSERT_EQ(cause(bytes), at < kFormat ? Cause::not_a_snapshot : Cause::altered) << at;
    }
  }
}

TEST_F(Damage, ANewerFormatIsNamed) {
  const Bytes newer = with_word(kFormat, kSnapshotFormat + 1);
  EXPECT_EQ(cause(newer), Cause::newer_format);
  EXPECT_TRUE(
      throws<SnapshotError>("format 5, and needs a newer", [&] { inspect_snapshot(newer); }));
}

TEST_F(Damage, NonsenseUnderAGoodChecksumIsNamed) {
  expect_nonsense(with_word(kFormat, 0), "there is no format 0");
  expect_nonsense(with_word(kNoteSize + 4, 1), "its note is longer than it");
  expect_nonsense(with_word(kTime + 12, 0xFFFFFFFF), "world: its time is negative");
  expect_nonsense(with_word(kSubsteps, 0), "world: substeps and iterations must be positive");
  expect_nonsense(with_word(kSubsteps, 2000000000),
                  "world: a snapshot holds no more than 16777216 substeps or iterations");
  expect_nonsense(with_word(kMethod, 99), "method has the unknown code 99");
  expect_nonsense(with_word(kBodyCount, 1000000000),
                  "the body count claims 1000000000 items, with " +
                      std::to_string(good_.size() - kBodyCount - 12) + " bytes left");
  expect_nonsense(with_word(kFirstOrientation + 4, 1),
                  "body 0: its orientation is not a unit quaternion");
  good_.resize(good_.size() + 3);
  expect_nonsense(resealed(good_), "3 bytes follow its world");
}

TEST_F(Damage, EveryTruncationUnderAGoodChecksumIsNonsense) {
  for (std::size_t size = 40; size < good_.size(); ++size)
    ASSERT_EQ(cause(resealed(Bytes(good_.data(), good_.data() + size))), Cause::nonsense) << size;
}

// What is accepted must be a world in earnest: it saves to the same bytes, and it steps or says why
// not.
TEST_F(Damage, AnyWordUnderAGoodChecksumIsRefusedOrRestoredInLittleMemory) {
  int refused = 0;
  int accepted = 0;
  for (std::size_t at = kNoteSize; at + 12 <= good_.size(); ++at) {
    for (const std::uint32_t word : {0xFFFFFFFFU, 0x00000400U}) {
      const Bytes bytes = with_word(at, word);
      const std::size_t before = heap.bytes;
      const bool is_refused = refusal(bytes).has_value();
      ASSERT_LT(heap.bytes - before, 100 * bytes.size()) << at;
      ++(is_refused ? refused : accepted);
      if (is_refused) continue;
      ASSERT_EQ(save_snapshot(world_), bytes) << at;
      ASSERT_EQ(state_hash(world_) == hash_, bytes == good_) << at;
      ASSERT_EQ(!first_difference(bytes, good_), bytes == good_) << at;
      try {
        if (world_.settings().substeps * std::int64_t{world_.settings().iterations} < 100)
          world_.step(kFrame);
      } catch (const StepError&) {
        // An absurd speed may overflow.
      } catch (const std::invalid_argument& error) {
        EXPECT_STREQ(error.what(), "a row's force limits and impulse limits exclude each other");
      }
      restore_snapshot(world_, good_);
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_GT(accepted, 0);
  EXPECT_NO_THROW(world_.step(kFrame));
}

TEST(Snapshot, IsNotSavedIfItCouldNotBeRestored) {
  World world = every_field();
  world.deformable(0).tetrahedra[0][0] = 1;
  EXPECT_TRUE(throws("is flat", [&] { save_snapshot(world); }));
  world = world_with({});
  const std::vector<Coordinate> many(1025, {.axis = {1, 0, 0}});
  world.add_joint(1, 0, std::make_shared<CoordinateJoint>(many));
  EXPECT_TRUE(throws("1024 rows", [&] { save_snapshot(world); }));
}

TEST(Snapshot, ARollbackNeedsNoNewPreparation) {
  World world = busy_world();
  run(world, 4);
  const Bytes snapshot = save_snapshot(world);
  run(world, 2);
  restore_snapshot(world, snapshot);
  const std::size_t before = heap.bytes;
  run(world, 1);
  EXPECT_EQ(heap.bytes, before);
}

}  // namespace
}  // namespace hooke::tests
