#include "solvers/fixed_execution.hpp"

namespace validation {

hooke::Execution& fixed_execution() {
  static hooke::Execution execution;
  return execution;
}

}  // namespace validation
