#include "math/precise.hpp"
#include "methods/definitions.hpp"

namespace reference {

template class Simulation<Precise>;
template Loads<Precise> internal_loads(const Model<Precise>&);
template Precise potential_energy(const Model<Precise>&);

}  // namespace reference
