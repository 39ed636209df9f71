#include "contact/finder.hpp"

namespace hooke::detail {

ContactFinder::ContactFinder(const Shapes&) {}
Scaled ContactFinder::size(const Part&) const { return {}; }
Scaled ContactFinder::extent(std::size_t) const { return {}; }
void ContactFinder::find(const Courses&, std::span<const Collider>, Scaled, Touches&) {}

}  // namespace hooke::detail
