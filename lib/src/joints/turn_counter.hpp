#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hooke/joints.hpp"

namespace hooke::detail {

/// The orientations of a joint's two bodies.
struct Attitude {
  Quat b;
  Quat a;
};

/// Counts whole turns for the rows of one ready-made joint that hold an angle. Poses give such a
/// row's error only up to whole turns: its true error is what the joint writes, plus 2π · turns.
class TurnCounter {
 public:
  /// `rows` are those that the joint writes now. It must outlive the counter.
  /// @throws std::invalid_argument for a target beyond ±2³² rad.
  TurnCounter(const RowJoint& joint, std::span<const ConstraintRow> rows, const Attitude& now);

  [[nodiscard]] bool empty() const { return angles_.empty(); }
  /// Each is empty for a row that holds no angle.
  [[nodiscard]] std::optional<std::int64_t> turns(std::size_t row) const;
  [[nodiscard]] std::optional<Fix128> angle(std::size_t row, const Attitude& now) const;
  void set_turns(std::size_t row, std::int64_t turns);

  /// Between frames, a body has been given another orientation.
  void edit(const Attitude& before, const Attitude& after);

  // A frame, in order. Only commit() changes what lasts.
  void begin_frame();
  /// At the start of each substep: adds the turns to the rows that the joint has just written.
  void add_turns(const Attitude& now, std::span<ConstraintRow> rows);
  void end_frame(const Attitude& now);
  void commit();

 private:
  struct Angle {
    std::size_t row;
    Vec3 axis;  // of unit length, in a's frame
    Fix128 target;
    bool is_stop;  // of a hinge, whose error is not reduced to ±π
    bool raises;   // whether its force can be positive
    bool lowers;
    std::int64_t turns = 0;
    std::int64_t new_turns = 0;
    Fix128 last_written;
  };

  [[nodiscard]] const Angle* find(std::size_t row) const;
  [[nodiscard]] Fix128 twist_of(const Angle& angle, const Attitude& now) const;
  [[nodiscard]] Fix128 written(const Angle& angle, const Attitude& now) const;
  [[nodiscard]] Fix128 starting_angle(const Angle& angle, const Attitude& now) const;
  [[nodiscard]] std::int64_t crossings(const Angle& angle, Fix128 jump, const Attitude& now) const;
  void start(const Attitude& now);
  template <class Written>
  void follow(const Attitude& now, const Written& written_for);

  const HingeJoint* hinge_ = nullptr;
  std::vector<Angle> angles_;
  std::optional<Attitude> last_;  // in this frame
};

}  // namespace hooke::detail
