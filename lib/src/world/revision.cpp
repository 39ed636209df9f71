#include "hooke/revision.hpp"

namespace hooke {

// tests/revision_test.cpp fails when bits change and this does not.
std::uint32_t solver_revision() { return 2; }

}  // namespace hooke
