#pragma once

#include <string>
#include <vector>

#include "commands/common/commands.hpp"

namespace validation {

/// A gap is within it if it is at most absolute + relative · the motion's size.
struct ToleranceSum {
  Number absolute;
  Number relative;
};

/// A `--tolerance` that may be repeated. @throws InputError
inline ToleranceSum parse_tolerances(const std::vector<std::string>& texts) {
  ToleranceSum sum;
  for (const std::string& text : texts) {
    const Tolerance part = *parse_tolerance(text);
    Number& total = part.of_motion_size ? sum.relative : sum.absolute;
    total = total + part.value;
  }
  return sum;
}

}  // namespace validation
