#include "methods/definitions.hpp"

namespace reference {

template class Simulation<float>;
template Loads<float> internal_loads(const Model<float>&);
template float potential_energy(const Model<float>&);

}  // namespace reference
