#pragma once

#include "paths/paths.hpp"

namespace hooke::detail {

/// The kernels that each Path stands for here; null for one that the processor lacks.
struct Processor {
  const Kernels* scalar = &kScalarKernels;
  const Kernels* avx2 = nullptr;
  const Kernels* avx512 = nullptr;
};

/// Only tests change it, and only between steps.
Processor& processor();

}  // namespace hooke::detail
