#include "arithmetic/lanes/one_lane.hpp"
#include "backends/backends.hpp"
#include "backends/kernels.hpp"

namespace hooke::detail {

constinit const Kernels kPortableKernels = KernelsOver<Portable>();

}  // namespace hooke::detail
