#include "cases/symmetries.hpp"

#include "cases/measures.hpp"

namespace validation {
namespace {

// In the mirror x → −x, a vector's x changes sign; an axis of rotation's y and z do.
template <class T>
void mirror_axis(T& axis) {
  axis.y = -axis.y;
  axis.z = -axis.z;
}

template <class... Vectors>
void mirror(Vectors&... vectors) {
  ((vectors.x = -vectors.x), ...);
}

}  // namespace

Scene moved(Scene scene, const Vector& by) {
  for (Body& body : std::span(scene.bodies).subspan(1)) body.position += by;
  for (Deformable& body : scene.deformables) body.position += by;
  for (Collider& collider : scene.colliders) collider.position += by;
  for (Spring& spring : scene.springs) {
    if (spring.body_a == kWorld) spring.anchor_a += by;
  }
  return scene;
}

Frame moved_back(Frame frame, const Vector& by) {
  const PreciseVector back = -precise(by);
  for (BodyState& body : std::span(frame.bodies).subspan(1)) body.position += back;
  for (auto& particles : frame.particles) {
    for (ParticleState& particle : particles) particle.position += back;
  }
  return frame;
}

Scene mirrored(Scene scene) {
  mirror(scene.solver.gravity);
  for (Body& body : scene.bodies) {
    mirror(body.position, body.velocity);
    mirror_axis(body.angular_velocity);
    mirror_axis(body.orientation);
  }
  for (Spring& spring : scene.springs) {
    mirror(spring.anchor_a, spring.anchor_b);
    if (spring.clamp_a) mirror(*spring.clamp_a);
    if (spring.clamp_b) mirror(*spring.clamp_b);
  }
  for (Collider& collider : scene.colliders) {
    mirror(collider.position, collider.normal);
    mirror_axis(collider.orientation);
  }
  for (Kick& kick : scene.kicks) mirror(kick.impulse, kick.anchor);
  for (Deformable& body : scene.deformables) {
    mirror(body.position, body.velocity);
    mirror_axis(body.angular_velocity);
    for (Vector& node : body.mesh.nodes) mirror(node);
  }
  return scene;
}

Frame mirrored_frame(Frame frame) {
  for (BodyState& body : frame.bodies) {
    mirror(body.position, body.velocity);
    mirror_axis(body.angular_velocity);
    mirror_axis(body.orientation);
  }
  for (auto& particles : frame.particles) {
    for (ParticleState& particle : particles) mirror(particle.position, particle.velocity);
  }
  return frame;
}

Precise largest_state_difference(const Trajectory& first, const Trajectory& second,
                                 const std::function<Frame(const Frame&)>& change) {
  Precise worst;
  for (std::size_t i = 0; i < first.frames.size(); ++i)
    worst = max(worst, state_difference(first.frames[i], change(second.frames.at(i))));
  return worst;
}

}  // namespace validation
