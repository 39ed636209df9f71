#include "adopt.hpp"

#include "hooke/joints.hpp"

namespace python {

void adopt(hooke::World& world, const hooke::World& other, StandIns stand_ins) {
  std::vector<std::size_t>& bodies = stand_ins.bodies;
  std::vector<std::size_t>& curves = stand_ins.curves;
  for (std::size_t i = curves.size(); i < other.curves().size(); ++i)
    curves.push_back(world.add_curve(other.curves()[i]));
  for (std::size_t i = bodies.size(); i < other.bodies().size(); ++i) {
    bodies.push_back(world.add_body(other.body(i)));
    if (const auto shape = other.shape(i)) world.set_shape(bodies[i], shape);
    if (const auto shift = other.shift(i))
      world.set_shift(bodies[i], hooke::Shift{shift->offset, curves.at(shift->curve)});
  }
  for (std::size_t i = 0; i < other.spring_count(); ++i) {
    hooke::SpringJoint spring = other.spring(i);
    spring.body_a = bodies.at(spring.body_a);
    spring.body_b = bodies.at(spring.body_b);
    world.add_spring(spring);
  }
  for (std::size_t i = 0; i < other.joint_count(); ++i) {
    const hooke::PlacedJoint placed = other.joint(i);
    hooke::JointSpec spec = dynamic_cast<const hooke::StandardJoint&>(*placed.joint).spec();
    if (spec.curve) spec.curve = curves.at(*spec.curve);
    world.add_joint(bodies.at(placed.body0), bodies.at(placed.body1),
                    std::make_shared<hooke::StandardJoint>(spec));
  }
  for (hooke::Load load : other.loads()) {
    load.body = bodies.at(load.body);
    if (load.curve) load.curve = curves.at(*load.curve);
    world.add_load(load);
  }
  for (const hooke::Collider& collider : other.colliders()) world.add_collider(collider);

  const std::size_t first_deformable = world.deformables().size();
  for (std::size_t i = stand_ins.deformables; i < other.deformables().size(); ++i)
    world.add_deformable(other.deformables()[i]);
  for (std::size_t i = 0; i < other.pin_count(); ++i) {
    hooke::Pin pin = other.pin(i);
    pin.deformable = first_deformable + pin.deformable - stand_ins.deformables;
    if (pin.body) pin.body = bodies.at(*pin.body);
    if (pin.shift) pin.shift->curve = curves.at(pin.shift->curve);
    world.add_pin(std::move(pin));
  }
}

}  // namespace python
