#pragma once

#include <vector>

#include "methods/radau/surroundings.hpp"

namespace hooke::detail::radau {

/// All that a substep changes before it is sure to succeed.
class SavedMotion {
 public:
  void save(const Surroundings& world) {
    bodies_.resize(world.moving.size());
    for (std::size_t index = 0; index < bodies_.size(); ++index) {
      const SolverBody& body = world.moving[index];
      bodies_[index] = {body.position, body.velocity, body.angular_velocity(), body.orientation()};
    }
    particles_.resize(world.deformables.size());
    for (std::size_t index = 0; index < particles_.size(); ++index) {
      particles_[index][0] = world.deformables[index].positions;
      particles_[index][1] = world.deformables[index].velocities;
    }
    turns_.resize(world.joints.size());
    for (std::size_t index = 0; index < turns_.size(); ++index)
      turns_[index] = world.joints.turns(index);
  }

  void restore(const Surroundings& world) const {
    for (std::size_t index = 0; index < bodies_.size(); ++index) {
      SolverBody& body = world.moving[index];
      body.position = bodies_[index].position;
      body.velocity = bodies_[index].velocity;
      if (!body.spins) continue;
      body.own().angular_velocity = bodies_[index].angular_velocity;
      body.own().orientation = bodies_[index].orientation;
    }
    for (std::size_t index = 0; index < particles_.size(); ++index) {
      world.deformables[index].positions = particles_[index][0];
      world.deformables[index].velocities = particles_[index][1];
    }
    for (std::size_t index = 0; index < turns_.size(); ++index) restore_turns(world, index);
  }

  void restore_turns(const Surroundings& world, std::size_t joint) const {
    world.joints.turns(joint) = turns_[joint];
  }

 private:
  struct Body {
    Vec3 position;
    Vec3 velocity;
    Vec3 angular_velocity;
    Orientation orientation;
  };

  std::vector<Body> bodies_;
  std::vector<std::array<std::vector<Vec3>, 2>> particles_;
  std::vector<TurnCounter> turns_;
};

}  // namespace hooke::detail::radau
