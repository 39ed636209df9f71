#pragma once

#include <string>

namespace validation {

/// Its model, or else its architecture.
std::string processor_name();

}  // namespace validation
