#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "collocation/mechanism.hpp"
#include "exact/island_solver.hpp"
#include "exact/schedule.hpp"

namespace reference {

/// A run, in double, of an island that is one deformable alone: its stops, its frames and its
/// damping. The motion between those is left to a method.
class LoneMesh : public IslandSolver {
 public:
  State<Precise> advance(std::int64_t frame) final {
    const double dt = mechanism.world.settings.dt;
    const double start = static_cast<double>(frame - 1) * dt;
    double delay = 0;
    const auto go_to = [&](double later) {
      if (later <= delay) return;
      mechanism.pieces.clear();
      for (const Curve<double>& curve : mechanism.world.curves)
        mechanism.pieces.push_back(piece_at(curve, start + delay, Side::after));
      move(start + delay, later - delay);
      delay = later;
    };
    for (; stops_done_ < stops.size() && stops[stops_done_].frame == frame - 1; ++stops_done_) {
      go_to(stops[stops_done_].delay);
      if (const auto& kick = stops[stops_done_].kick) receive(kick->body, kick->impulse);
    }
    go_to(dt);

    mechanism.enter(mechanism.moment_at(start + dt));
    place_particles();
    State<double> state{.pins = std::vector<PinState<double>>(mechanism.world.pins.size())};
    mechanism.meshes.report_pins(state, mechanism.moment().curves, start + dt);
    for (const PinState<double>& pin : state.pins)
      largest_force = std::max({largest_force, norm(pin.force), norm(pin.torque)});
    for (const Node<double>& node : mesh.nodes) length = std::max(length, norm(node.position));
    mechanism.world.damp();
    damp(mechanism.world.settings.damping_factor * mesh.damping_factor);
    state.particles.emplace_back(mesh.nodes.begin(), mesh.nodes.end());
    return Conversion<Precise, double>::of(state);
  }

 protected:
  static constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

  explicit LoneMesh(const Model<Precise>& model)
      : mechanism(Conversion<double, Precise>::of(model), kEpsilon),
        mesh(mechanism.world.soft_bodies.front()),
        stops(stops_of<double>(model)) {
    for (Node<double>& node : mesh.nodes) {
      if (!node.pinned) free.push_back(&node);
      mass += node.mass;
    }
  }

  /// Through a span of time in which the curves are smooth.
  virtual void move(double start, double span) = 0;
  /// A kick on a free particle.
  virtual void receive(std::size_t particle, const Vector<double>& impulse) = 0;
  /// For a method that keeps a state of its own: puts the particles there, and damps it.
  virtual void place_particles() {}
  virtual void damp(double /*factor*/) {}

  Mechanism<double> mechanism;
  SoftBody<double>& mesh;
  std::vector<Node<double>*> free;  ///< in the order of the bodies that stand for them
  std::vector<Stop<double>> stops;
  double mass = 0;
  double length = 0;         ///< the largest position so far
  double largest_force = 0;  ///< of a pin

 private:
  std::size_t stops_done_ = 0;
};

}  // namespace reference
