#include "execution/colouring.hpp"

#include <algorithm>
#include <iterator>

#include "execution/stable_order.hpp"

namespace hooke::detail {

std::size_t Colouring::Taken::run_after(std::uint32_t colour) const {
  const auto starts_by = [colour](const Run& run) { return run.first <= colour; };
  return static_cast<std::size_t>(std::partition_point(runs_.begin(), runs_.end(), starts_by) -
                                  runs_.begin());
}

std::uint32_t Colouring::Taken::first_free_from(std::uint32_t colour) const {
  const std::size_t after = run_after(colour);
  return after == 0 ? colour : std::max(colour, runs_[after - 1].end);
}

void Colouring::Taken::take(std::uint32_t colour) {
  auto next = runs_.begin() + static_cast<std::ptrdiff_t>(run_after(colour));
  Run run{colour, colour + 1};
  if (next != runs_.end() && next->first == run.end) {
    run.end = next->end;
    next = runs_.erase(next);
  }
  if (next != runs_.begin() && std::prev(next)->end == colour) {
    std::prev(next)->end = run.end;
  } else {
    runs_.insert(next, run);
  }
}

std::uint32_t Colouring::take_lowest_free() {
  std::uint32_t colour = 0;
  for (bool settled = false; !settled;) {
    const std::uint32_t tried = colour;
    for (const Taken* body : sharing_) colour = body->first_free_from(colour);
    settled = colour == tried;
  }
  for (Taken* body : sharing_) body->take(colour);
  return colour;
}

std::vector<std::uint32_t> Colouring::order() const { return stable_order(colours_); }

}  // namespace hooke::detail
