#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "collocation/block_lu.hpp"
#include "laws/world.hpp"

namespace reference {

/// The deformables of an island. Each particle that is not prescribed has a body to stand for it,
/// and each that is pinned to a dynamic body a ball joint. Partition puts those bodies last among
/// the dynamic ones, and those joints last of all, in the order of the particles and of the pins.
template <class Real>
class Meshes {
 public:
  static constexpr std::size_t kPrescribed = std::numeric_limits<std::size_t>::max();

  explicit Meshes(World<Real>& world) : world_(world), forces_(world.soft_bodies.size()) {
    std::size_t next = std::ranges::count(world.bodies, true, &RigidBody<Real>::movable);
    for (const SoftBody<Real>& mesh : world.soft_bodies)
      next -= std::ranges::count(mesh.nodes, false, &Node<Real>::pinned);
    for (SoftBody<Real>& mesh : world.soft_bodies) {
      elements += mesh.elements.size();
      std::vector<std::size_t>& own = bodies.emplace_back();
      for (Node<Real>& node : mesh.nodes) {
        own.push_back(node.pinned ? kPrescribed : next++);
        if (node.pinned) coasting_.push_back({&node, node.position});
      }
    }
  }

  std::vector<std::vector<std::size_t>> bodies;  ///< [deformable][particle]
  std::size_t elements = 0;

  struct Borne {
    std::size_t mesh;
    std::size_t particle;
    Vector<Real> force;
  };
  std::vector<Borne> borne;  ///< by prescribed particles, from contacts

  /// Of the bodies that a tetrahedron or a pressed face couples.
  void add_pairs(std::vector<BlockLu::Edge>& pairs) const {
    const auto add = [&](std::size_t mesh, const auto& corners) {
      for (const std::size_t a : corners) {
        for (const std::size_t b : corners) {
          if (a < b && std::max(bodies[mesh][a], bodies[mesh][b]) != kPrescribed)
            pairs.push_back({bodies[mesh][a], bodies[mesh][b]});
        }
      }
    };
    for (std::size_t mesh = 0; mesh < bodies.size(); ++mesh) {
      for (const Element<Real>& element : world_.soft_bodies[mesh].elements)
        add(mesh, element.corners);
    }
    for (const SoftLoad<Real>& load : world_.soft_loads) {
      for (const Triangle& face : load.faces) add(load.deformable, face);
    }
  }

  /// Puts the prescribed particles where they are `elapsed` after the origin, once the bodies are.
  void prescribe(const Real& elapsed, const std::vector<CurveValue<Real>>& curves) {
    for (const Coasting& c : coasting_) c.node->position = c.origin + elapsed * c.node->velocity;
    for (const PinLink<Real>& pin : world_.pins)
      pin.place(pin.given.curve ? curves[*pin.given.curve] : CurveValue<Real>{});
  }

  /// Takes the particles as they are for the origin, and puts the bodies where they are.
  void lead() {
    for (Coasting& c : coasting_) c.origin = c.node->position;
    carry();
  }

  /// Puts the bodies where the particles are.
  void carry() {
    for_each_free([](const Node<Real>& node, RigidBody<Real>& body, std::size_t, std::size_t) {
      static_cast<BodyState<Real>&>(body) = {node.position, node.velocity};
    });
  }

  /// Puts the particles where the bodies are.
  void follow() {
    for_each_free([](Node<Real>& node, const RigidBody<Real>& body, std::size_t, std::size_t) {
      static_cast<ParticleState<Real>&>(node) = {body.position, body.velocity};
    });
  }

  /// What tetrahedra and loads exert on each particle of a deformable, as they are.
  [[gnu::flatten]] const std::vector<Vector<Real>>& forces_on(
      std::size_t mesh, const std::vector<CurveValue<Real>>& curves) {
    const SoftBody<Real>& body = world_.soft_bodies[mesh];
    body.elastic_forces(forces_[mesh]);
    if (!body.elements.empty() && body.elements[0].damping > 0)
      body.add_damping_forces(forces_[mesh]);
    for (const SoftLoad<Real>& load : world_.soft_loads) {
      if (load.deformable == mesh)
        add_soft_load(load, load.curve ? curves[*load.curve].value : Real(1), body.nodes,
                      forces_[mesh]);
    }
    return forces_[mesh];
  }

  /// Adds those to the bodies.
  void add_forces(const std::vector<CurveValue<Real>>& curves) {
    follow();
    for (std::size_t mesh = 0; mesh < bodies.size(); ++mesh) forces_on(mesh, curves);
    for_each_free([&](const Node<Real>&, RigidBody<Real>& body, std::size_t mesh, std::size_t i) {
      body.force += forces_[mesh][i];
    });
  }

  /// Sets the pins' reactions in a state that has the joints'.
  void report_pins(State<Real>& state, const std::vector<CurveValue<Real>>& curves,
                   const Real& time) {
    if (world_.pins.empty()) return;
    for (std::size_t mesh = 0; mesh < bodies.size(); ++mesh) forces_on(mesh, curves);
    for (const Borne& load : borne) forces_[load.mesh][load.particle] += load.force;
    std::size_t joint = state.joints.size();
    for (std::size_t i = world_.pins.size(); i-- > 0;) {
      const PinLink<Real>& pin = world_.pins[i];
      if (pin.is_on_dynamic_body()) {
        joint -= pin.size();
        state.pins[i] =
            pin.reaction([&](std::size_t k) { return state.joints[joint + k].reaction_force; });
      } else {
        state.pins[i] =
            pin.prescribed_reaction(forces_[pin.given.deformable], world_.settings.gravity, time);
      }
    }
  }

 private:
  /// A prescribed particle, which keeps its velocity unless its pin has a body or a curve.
  struct Coasting {
    Node<Real>* node;
    Vector<Real> origin;
  };

  void for_each_free(const auto& visit) {
    for (std::size_t mesh = 0; mesh < bodies.size(); ++mesh) {
      for (std::size_t i = 0; i < bodies[mesh].size(); ++i) {
        if (bodies[mesh][i] != kPrescribed)
          visit(world_.soft_bodies[mesh].nodes[i], world_.bodies[bodies[mesh][i]], mesh, i);
      }
    }
  }

  World<Real>& world_;
  std::vector<Coasting> coasting_;
  std::vector<std::vector<Vector<Real>>> forces_;
};

}  // namespace reference
