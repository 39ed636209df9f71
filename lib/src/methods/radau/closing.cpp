// The Stepper's closing of joints that are open.

#include "methods/radau/iteration.hpp"
#include "methods/radau/regimes.hpp"
#include "methods/radau/stepper.hpp"

namespace hooke::detail::radau {
namespace {

// Each turns a body by up to 1 rad, after some that were too bold.
constexpr int kMostClosingAttempts = 4096;

}  // namespace

bool Stepper::is_open() {
  bool open = false;
  island_.for_each_row([&](const Link& link, const Row& row) {
    const Scaled error = row.at[0].error;
    if (row.law != Row::Law::hard ||
        !needs_impulse(row, error, settled(equations_.pose_scale(), row)))
      return;
    open = true;
    const Fix128 gap = abs(error).to_fix();
    if (link.kind != Link::Kind::joint || abs(error) <= kTouching ||
        (island_.closed && island_.closed->gap >= gap))
      return;
    const auto place = static_cast<std::size_t>(&row - island_.rows_of(link).data());
    island_.closed = {link.index, link.first_source + place, gap};
  });
  return open;
}

void Stepper::close() {
  Scaled share = kOne;
  for (int attempt = 0; attempt < kMostClosingAttempts && size_exponent(share) > -kDeepestHalving;
       ++attempt) {
    const bool closed = close_by(share);
    if (closed) equations_.count_turns({});
    equations_.stand({}, Side::after);
    if (closed && share == kOne) return;
    share = closed ? std::min(kOne, share * 4) : share.times_two_to(-1);
  }
  fail("closing the joints, which contradict each other or cannot reach");
}

bool Stepper::close_by(Scaled share) {
  island_.for_each_row([&](const Link&, Row& row) {
    if (row.law != Row::Law::hard) return row.exert({});
    allow_impulse(row);
    RowStage& at = row.at[0];
    if (needs_impulse(row, at.error, {})) {
      at.target += (kOne - share) * at.error;
    } else if (row.is_one_sided()) {
      row.regime = row.floor.is_zero() ? Regime::low : Regime::high;
    }
  });
  for (Member& member : island_.members) member.hold_still();
  equations_.clear_nodes();
  Corrector corrector(island_, world_, Tableau::unit(), Problem::closing, step_);
  corrector.free_regimes();
  if (solve_poses(equations_, corrector) == Convergence::none) {
    blame(corrector);
    return false;
  }
  for (const Member& member : island_.members) {
    if (member.turns() && turns_further(member.at[0].local_spin, kOne, kWidestTurn)) return false;
  }
  for (Member& member : island_.members) {
    if (!member.is_dynamic()) continue;
    // Its spin stays as it is in its own frame, and so does its energy.
    const BlockVec spin = to_local(member.orientation, BlockVec(member.angular_velocity));
    const BlockVec before = to_world(member.orientation, spin);
    member.take_last_pose(Tableau::unit());
    member.angular_velocity += (to_world(member.orientation, spin) - before).to_fix();
  }
  return true;
}

}  // namespace hooke::detail::radau
