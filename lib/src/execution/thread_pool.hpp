#pragma once

// All that the library asks of oneTBB.

#include <cstddef>

namespace hooke::detail {

using PieceWork = void (*)(void* context, std::size_t piece);

int core_count();

/// Calls `work`, which must not throw, for each piece, and waits for them all.
void run_in_pool(int threads, std::size_t pieces, PieceWork work, void* context);

}  // namespace hooke::detail
