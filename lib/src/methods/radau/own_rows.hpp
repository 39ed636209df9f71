#pragma once

#include "methods/radau/island.hpp"

namespace hooke::detail::radau {

/// What LinkAt does, for a joint of a user's own, of which only write_rows() is known.
class OwnRows {
 public:
  OwnRows(Island& island, const Link& link, std::size_t stage);

  /// Takes each row's response, gains and limits, which then stand for a substep of length h.
  /// @throws std::invalid_argument, naming the row, if radau refuses one.
  void take_laws(Scaled h);

  void read(bool pushes);
  void linearise();
  void read_drift();

 private:
  /// A body's velocity and spin.
  struct Twist {
    BlockVec linear;
    BlockVec angular;
  };

  /// The rows once each body has moved so for a time, into one of the two halves of Island::asked.
  std::span<const ConstraintRow> ask(std::size_t half, const Twist& a = {}, const Twist& b = {},
                                     Scaled time = {});
  [[nodiscard]] Jacobian jacobian_of(const ConstraintRow& row) const;
  [[nodiscard]] static Scaled rate_of(const ConstraintRow& row, const Twist& a, const Twist& b);

  Island& island_;
  const Link& link_;
  std::size_t stage_;
  const Member& a_;
  const Member& b_;
  Twist a_moves_;
  Twist b_moves_;
};

}  // namespace hooke::detail::radau
