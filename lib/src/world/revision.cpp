#include "hooke/revision.hpp"

namespace hooke {

// lib/tests/snapshot/revision_test.cpp fails when bits change and this does not.
std::uint32_t solver_revision() { return 3; }

}  // namespace hooke
