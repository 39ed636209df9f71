#pragma once

#include <cstdint>

namespace hooke {

/// Rises whenever the bits of a result may change. Builds of one revision give the same bits on
/// every target.
std::uint32_t solver_revision();

}  // namespace hooke
