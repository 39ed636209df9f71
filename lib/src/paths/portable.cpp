#include "kernels/kernels.hpp"
#include "lanes/one_lane.hpp"
#include "paths/paths.hpp"

namespace hooke::detail {

constinit const Kernels kPortableKernels = KernelsOver<Portable>();

}  // namespace hooke::detail
