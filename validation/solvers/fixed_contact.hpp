#pragma once

// What [contact] adds to a scene and to a frame, in the library's terms.

#include <optional>
#include <vector>

#include "hooke/world.hpp"
#include "solvers/fixed_numbers.hpp"
#include "solvers/frame.hpp"

namespace validation {

std::optional<hooke::BodyShape> shape_of(const Body& body, const FixedNumbers& fix);

hooke::Part library_part(const reference::Part& part);
reference::Passage passage_of(const hooke::Passage& passage);

std::vector<ContactState> contacts_of(const hooke::World& world);

}  // namespace validation
