#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "joints/description.hpp"

namespace hooke::detail {

/// The orientations of a joint's two bodies.
struct Attitude {
  Quat b;
  Quat a;
};

/// Counts whole turns for the rows of one ready-made joint that hold an angle. Poses give such a
/// row's error only up to whole turns: its true error is what the joint writes, plus 2π · turns.
/// A free angle that counts its turns is taken for one more row, after the last.
class TurnCounter {
 public:
  TurnCounter() = default;
  /// The description must outlive the counter.
  /// @throws std::invalid_argument for a target beyond ±2³² rad.
  TurnCounter(const JointDescription& joint, const Attitude& now);

  [[nodiscard]] bool empty() const { return angles_.empty(); }
  /// Each is empty for a row that holds no angle.
  [[nodiscard]] std::optional<std::int64_t> turns(std::size_t row) const;
  [[nodiscard]] std::optional<Fix128> angle(std::size_t row, const Attitude& now) const;
  void set_turns(std::size_t row, std::int64_t turns);

  /// Between frames, a body has been given another orientation.
  void edit(const Attitude& before, const Attitude& after);

  // A frame, in order. Only commit() changes what lasts.
  void begin_frame();
  /// Counts the turns since the last call in this frame. The first must be at the frame's start,
  /// and the last at its end. Between two calls, neither body may turn by a whole turn.
  void follow(const Attitude& now);
  /// follow(), which then adds the turns to the rows that the joint has just written.
  void add_turns(const Attitude& now, std::span<ConstraintRow> rows);
  /// The error, against the target as it was given, that a twist row would have after follow(now).
  /// A row that holds no angle, such as a damper's, gets no turns.
  [[nodiscard]] Fix128 error(std::size_t row, const Attitude& now) const;
  void commit();

 private:
  struct Angle {
    std::size_t row;
    const RowDescription* described;
    Fix128 target;
    bool raises;  // whether its force can be positive
    bool lowers;
    std::int64_t turns = 0;
    std::int64_t new_turns = 0;
    Fix128 last_written;
  };

  [[nodiscard]] const Angle* find(std::size_t row) const;
  [[nodiscard]] Fix128 starting_angle(const Angle& angle, const Attitude& now) const;
  [[nodiscard]] std::int64_t crossings(const Angle& angle, Fix128 jump, const Attitude& now) const;
  void start(const Attitude& now);
  [[nodiscard]] bool is_slow(const Attitude& now) const;
  [[nodiscard]] std::int64_t turns_since(const Angle& angle, Fix128 error, bool slow,
                                         const Attitude& now) const;
  /// `rows` are those that the joint has just written, or none.
  void follow(const Attitude& now, std::span<const ConstraintRow> rows);

  const JointDescription* joint_ = nullptr;
  std::vector<Angle> angles_;
  std::optional<Attitude> last_;  // in this frame
};

}  // namespace hooke::detail
