// A box that slides along a floor until friction stops it.

#include <hooke/hooke.hpp>
#include <iostream>

int main() {
  using namespace hooke;

  World world({.gravity = {0, -10, 0}, .contact = ContactSettings()});
  world.add_collider({.shape = SdfPlane{}, .friction = 0.5_fx});
  const Vec3 size{1, 0.5_fx, 1};
  const std::size_t box = world.add_body({.mass = 2,
                                          .inertia = box_inertia(2, size),
                                          .position = {0, 0.25_fx, 0},
                                          .velocity = {3, 0, 0}});
  world.set_shape(box, BodyShape{.form = SdfBox{size}});

  for (int frame = 0; frame < 60; ++frame) world.step({1, 60});

  // Theory says that it stops after v²/(2 μ g) = 0.9 m, and rests on its weight of 20 N.
  std::cout << "x = " << world.body(box).position.x.to_double() << " m, on "
            << world.contact_force({Part::Kind::body, box}).y.to_double() << " N\n";
}
