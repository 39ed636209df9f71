#pragma once

#include <algorithm>
#include <cstddef>

namespace hooke::detail {

/// Makes sure that each vector can take `extra` more items without allocating. Vectors that grow
/// together then stay in step even when memory runs out.
template <class... Vectors>
void make_room(std::size_t extra, Vectors&... vectors) {
  const auto reserve = [extra](auto& vector) {
    if (vector.capacity() - vector.size() < extra)
      vector.reserve(vector.size() + std::max(vector.size(), extra));
  };
  (reserve(vectors), ...);
}

}  // namespace hooke::detail
