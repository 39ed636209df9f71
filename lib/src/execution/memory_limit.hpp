#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace hooke::detail {

/// `limit` is WorldSettings::memory_limit. @throws std::invalid_argument
inline void require_memory(const char* what, std::uint64_t bytes, std::uint64_t limit,
                           const char* advice) {
  constexpr int kMebibyteBits = 20;
  if (limit == 0) limit = std::uint64_t{1} << 32;
  if (bytes <= std::min<std::uint64_t>(limit, PTRDIFF_MAX)) return;
  throw std::invalid_argument(
      std::string(what) + " would take " + std::to_string((bytes >> kMebibyteBits) + 1) +
      " MiB, and the limit is " + std::to_string(limit >> kMebibyteBits) + " MiB; " + advice);
}

}  // namespace hooke::detail
