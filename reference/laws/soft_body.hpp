#pragma once

#include <vector>

#include "laws/colouring.hpp"
#include "laws/element.hpp"

namespace reference {

/// A deformable body in motion.
template <class Real>
struct SoftBody {
  std::vector<Node<Real>> nodes;
  std::vector<Element<Real>> elements;
  std::vector<Triangle> contact_triangles;  ///< none if only its particles make contact
  Real damping_factor;

  explicit SoftBody(const Deformable<Real>& body) : damping_factor(body.damping_factor) {
    for (const Particle<Real>& particle : body.particles) {
      nodes.push_back({{particle.position, particle.velocity},
                       body.mass_per_particle.value_or(Real(0)),
                       Real(0),
                       particle.pinned});
    }
    for (const Tetrahedron& corners : body.tetrahedra) {
      const Element<Real>& element = elements.emplace_back(body, corners);
      if (!body.density) continue;
      for (const std::size_t i : corners) nodes[i].mass += *body.density * element.volume / 4;
    }
    for (Node<Real>& node : nodes) {
      if (!node.pinned) node.inverse_mass = 1 / node.mass;
    }
    if (body.contact == ContactMode::surface) contact_triangles = body.surface_triangles;
  }

  /// The elements' steps, in the order in which they are solved.
  [[nodiscard]] std::vector<ElementStep<Real>> steps(const Real& h) const {
    Colouring colouring(nodes.size());
    for (const Element<Real>& element : elements) {
      std::vector<std::size_t> movable;
      for (const std::size_t i : element.corners) {
        if (!nodes[i].pinned) movable.push_back(i);
      }
      colouring.add(movable);
    }
    std::vector<ElementStep<Real>> result;
    for (const std::size_t i : colouring.order()) result.emplace_back(elements[i], nodes, h);
    return result;
  }

  /// Sets `forces` to the elastic force on each node.
  void elastic_forces(std::vector<Vector<Real>>& forces) const {
    forces.assign(nodes.size(), {});
    for (const Element<Real>& element : elements) element.add_forces(nodes, forces);
  }

  void add_damping_forces(std::vector<Vector<Real>>& forces) const {
    for (const Element<Real>& element : elements) element.add_damping_forces(nodes, forces);
  }

  void receive(const SoftKick<Real>& kick) {
    for (const auto& [i, share] : kick.shares)
      nodes[i].velocity += share * nodes[i].inverse_mass * kick.impulse;
  }

  void predict(const Vector<Real>& gravity, const Real& h) {
    const Vector<Real> fall = h * gravity;
    for (Node<Real>& node : nodes) {
      if (!node.pinned) node.velocity += fall;
      node.position += h * node.velocity;
    }
  }

  void damp(const Real& world_factor) {
    const Real factor = world_factor * damping_factor;
    for (Node<Real>& node : nodes) {
      if (!node.pinned) node.velocity *= factor;
    }
  }
};

}  // namespace reference
