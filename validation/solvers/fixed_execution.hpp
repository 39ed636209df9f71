#pragma once

#include "hooke/execution.hpp"

namespace validation {

/// How this process runs the library. It changes no result, so it is no part of a scene. Set it
/// only while no solver runs.
hooke::Execution& fixed_execution();

}  // namespace validation
