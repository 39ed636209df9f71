#pragma once

#include <cstddef>
#include <cstdint>

namespace hooke::tests {

/// What operator new has been asked for. counted_heap.cpp replaces it for the whole test program.
struct CountedHeap {
  std::size_t allocations = 0;
  std::size_t bytes = 0;
  std::size_t memory_ends_at = SIZE_MAX;  ///< the first allocation to fail
};

inline CountedHeap heap;

}  // namespace hooke::tests
