// libFuzzer's way in. It is compiled once for each target, which HOOKE_FUZZ_TARGET names.

#include <cstddef>
#include <cstdint>

#include "targets.hpp"

#ifndef HOOKE_FUZZ_TARGET
#define HOOKE_FUZZ_TARGET numbers
#endif

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::HOOKE_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
  return 0;
}
