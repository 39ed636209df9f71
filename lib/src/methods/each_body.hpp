#pragma once

#include <span>

#include "rigid/solver_body.hpp"
#include "threads.hpp"

namespace hooke::detail {

/// Calls `visit(entry, body, step)` for each entry of a list, and the body that it names.
template <class List, class Visit>
void for_each_body(List& list, std::span<SolverBody> bodies, Substep& step, const Visit& visit) {
  constexpr std::size_t kShare = 512;  // the fewest that repay a thread
  share_each(list, kShare, step, [&](auto& entry, Substep& own) {
    own.at(StepSite::Kind::body, entry.body);
    visit(entry, bodies[entry.body], own);
  });
}

}  // namespace hooke::detail
