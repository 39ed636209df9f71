#pragma once

#include "backends/backends.hpp"

namespace hooke::detail {

/// The kernels that each Path stands for here; null for one that the processor lacks.
struct Processor {
  const Kernels* scalar = &kScalarKernels;
  const Kernels* avx2 = nullptr;
  const Kernels* avx512 = nullptr;
};

/// Only tests change it, and only between steps.
Processor& processor();

/// The kernels that a path tries in turn, before the portable ones. Any may be null.
struct PathKernels {
  const Kernels* vector = nullptr;
  const Kernels* narrow = nullptr;
  const Kernels* scalar = nullptr;
};

/// The path must be available.
PathKernels kernels_of(Path path);

}  // namespace hooke::detail
