#pragma once

#include <vector>

#include "laws/element.hpp"

namespace reference {

/// Adds to `forces` what a load exerts on each node, while its curve has the value `scale`.
template <class Real>
void add_soft_load(const SoftLoad<Real>& load, const Real& scale,
                   const std::vector<Node<Real>>& nodes, std::vector<Vector<Real>>& forces) {
  for (const auto& [particle, share] : load.shares) forces[particle] += scale * share * load.force;
  const Real push = -scale * load.pressure / 6;
  for (const Triangle& face : load.faces) {
    const Vector<Real>& first = nodes[face[0]].position;
    const Vector<Real> force =
        push * cross(nodes[face[1]].position - first, nodes[face[2]].position - first);
    for (const std::size_t i : face) forces[i] += force;
  }
}

}  // namespace reference
