#pragma once

#include <span>

#include "bodies/solver_body.hpp"
#include "execution/threads.hpp"

namespace hooke::detail {

inline std::uint32_t body_of(std::uint32_t index) { return index; }
std::uint32_t body_of(const auto& entry) { return entry.body; }

/// Calls `visit(entry, body, step)` for each entry of a list, and the body that it names.
template <class List, class Visit>
void for_each_body(List& list, std::span<SolverBody> bodies, Substep& step, const Visit& visit) {
  constexpr std::size_t kShare = 512;  // the fewest that repay a thread
  share_each(list, kShare, step, [&](auto& entry, Substep& own) {
    own.at(StepSite::Kind::body, body_of(entry));
    visit(entry, bodies[body_of(entry)], own);
  });
}

}  // namespace hooke::detail
