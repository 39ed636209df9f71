#pragma once

#include <cstddef>
#include <functional>

namespace validation {

/// Calls `work` with 0, 1, … `count` − 1, begun in that order, on up to that many threads.
/// @throws what the lowest to throw threw. Once one has, no more are begun.
void run_in_parallel(std::size_t count, unsigned threads,
                     const std::function<void(std::size_t)>& work);

}  // namespace validation
