#pragma once

// What the cases of rows and spring models share.

#include "cases/study.hpp"

namespace validation {

/// A body `bob` at x = offset, whose x a row `row` drives from the world.
Scene slider(const Settings& settings, const Number& mass, const Number& offset,
             const Drive& drive);

/// A hard drive with a speed to reach and no position to hold.
Drive motor(const Number& speed, const std::optional<Number>& force_limit = {});

/// The rounding of a body's orientation, in radians, and of its angular velocity.
Bound angle_rounding(const Run& run, std::size_t body);
Bound spin_rounding(const Run& run, std::size_t body);

}  // namespace validation
