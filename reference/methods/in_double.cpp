#include "methods/definitions.hpp"

namespace reference {

template class Simulation<double>;
template Loads<double> internal_loads(const Model<double>&);
template double potential_energy(const Model<double>&);

}  // namespace reference
