// The comparison can fail, and says where.

#include "compare.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "play.hpp"

namespace determinism {
namespace {

using namespace hooke;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;
using testing::ThrowsMessage;

std::string text_of(const Record& record) {
  std::ostringstream text;
  write_record(text, record);
  return text.str();
}

Record record_of(const std::string& text) {
  std::istringstream in(text);
  return read_record(in);
}

class Compare : public testing::Test {
 protected:
  // The record of a target on which `fault` strikes at the end of one frame.
  Record with_fault(int when, const std::function<void(World&, std::string& results)>& fault) {
    Scene faulty = scenes[0];
    faulty.advance = [&](World& world, int frame) {
      std::string results = scenes[0].advance(world, frame);
      if (frame == when) fault(world, results);
      return results;
    };
    return record_of(text_of(target_record({&faulty, 1}, expected)));
  }

  std::vector<std::string> judged(const Record& got) { return differences(scenes, expected, got); }

  static void nudge(World& world, std::string& /*results*/) {
    RigidBody body = world.body(7);
    body.velocity.y += Fix128::epsilon();
    world.set_body(7, body);
  }

  const std::vector<Scene> scenes{overflow_scene()};
  const Record expected = expected_record(scenes);
  Record sound = target_record(scenes, expected);
};

TEST_F(Compare, ASoundTargetAgreesByEveryPathThatItHas) {
  EXPECT_THAT(judged(sound), IsEmpty());
  EXPECT_THAT(sound.ways(), AllOf(Contains(describe(fastest_path())), Contains(kRestored)));
}

TEST_F(Compare, OneBitIsNamedByFrameBodyAndQuantity) {
  EXPECT_THAT(
      judged(with_fault(11, nudge)),
      AllOf(SizeIs(sound.runs.size()), Each(AllOf(HasSubstr("scene overflow, "),
                                                  HasSubstr("frame 11: body 7: velocity.y is")))));
}

TEST_F(Compare, AFaultOfOnePathNamesThatPath) {
  const Record got = with_fault(2, [](World& world, std::string& results) {
    if (world.settings().execution.path == Path::scalar) nudge(world, results);
  });
  EXPECT_THAT(judged(got), ElementsAre(HasSubstr("scalar, frame 2: body 7")));
}

TEST_F(Compare, AResultOutsideTheStateCounts) {
  const Record got = with_fault(2, [](World&, std::string& results) { results += "7"; });
  EXPECT_THAT(judged(got),
              Contains(HasSubstr("frame 2: a result is '0' in the first and '07' in the second")));
}

TEST_F(Compare, OneByteOfASnapshotCounts) {
  sound.runs.front().snapshots.at(scenes[0].checkpoint()).back() ^= 1;
  EXPECT_THAT(judged(sound),
              ElementsAre(HasSubstr("frame 9: the state is the same, but its snap")));
}

TEST_F(Compare, TheRestoredRunStartsFromTheExpectedSnapshot) {
  Record other = expected;
  other.runs[0].snapshots = with_fault(9, nudge).runs[0].snapshots;
  EXPECT_THAT(judged(target_record(scenes, other)),
              ElementsAre(HasSubstr("restored, frame 9: body 7: velocity.y")));
}

TEST_F(Compare, WhatIsMissingIsADifference) {
  sound.runs.front().frames.erase(12);
  sound.runs.pop_back();
  EXPECT_THAT(judged(sound), ElementsAre("scene overflow, portable, frame 12: it is missing",
                                         "scene overflow, restored, the run is missing"));
  EXPECT_THAT(judged({}), SizeIs(2));
}

TEST_F(Compare, OnlyAWholeRecordIsRead) {
  const std::string text = text_of(sound);
  EXPECT_EQ(record_of(text), sound);
  EXPECT_THAT([&] { record_of(text.substr(0, text.size() - 4)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("cut off")));
  EXPECT_THAT([] { record_of("run a b\nframe 1 x\nend\n"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("line 2")));
}

}  // namespace
}  // namespace determinism
