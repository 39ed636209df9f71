#include <box2d/box2d.h>

#include "engines/engine.hpp"

namespace bench {
namespace {

float single(double value) { return static_cast<float>(value); }
b2Vec2 flat(const Point& point) { return {single(point[0]), single(point[1])}; }

/// Distance joints, with one velocity iteration. A soft joint needs no position iteration.
class Box2dNet final : public Stepper {
 public:
  Box2dNet(const Net& net, bool warm_start)
      : world_(flat(Net::kGravity)), h_(single(net.h())), substeps_(net.substeps) {
    world_.SetAllowSleeping(false);
    world_.SetContinuousPhysics(false);
    world_.SetAutoClearForces(false);
    world_.SetWarmStarting(warm_start);
    for (const Net::Body& body : net.bodies) add_body(body, net.off_centre);
    for (const Net::Spring& spring : net.springs) {
      b2DistanceJointDef joint;
      joint.bodyA = bodies_[spring.a];
      joint.bodyB = bodies_[spring.b];
      joint.localAnchorA = flat(spring.anchor_a);
      joint.localAnchorB = flat(spring.anchor_b);
      joint.length = single(net.rest_length);
      joint.stiffness = single(net.stiffness);
      joint.damping = single(net.damping);
      world_.CreateJoint(&joint);
    }
  }

  void frame() override {
    for (int i = 0; i < substeps_; ++i) world_.Step(h_, 1, 0);
  }

  [[nodiscard]] std::vector<Point> positions() const override {
    std::vector<Point> all;
    all.reserve(bodies_.size());
    for (const b2Body* body : bodies_)
      all.push_back({body->GetPosition().x, body->GetPosition().y});
    return all;
  }

 private:
  void add_body(const Net::Body& body, bool turns) {
    b2BodyDef definition;
    definition.type = body.mass > 0 ? b2_dynamicBody : b2_staticBody;
    definition.position = flat(body.position);
    definition.linearVelocity = flat(body.velocity);
    definition.fixedRotation = !turns;
    const b2MassData mass{single(body.mass), b2Vec2_zero, single(Net::kInertia[2])};
    bodies_.emplace_back(world_.CreateBody(&definition))->SetMassData(&mass);
  }

  b2World world_;
  float h_;
  int substeps_;
  std::vector<b2Body*> bodies_;
};

}  // namespace
}  // namespace bench

void hooke_bench_describe(bench::Engine& engine) {
  engine.version = HOOKE_ENGINE_VERSION ", float";
  engine.is_flat = true;
  for (const bool warm : {false, true}) {
    engine.configurations.push_back(
        {.name = warm ? "warm-start" : "cold-start", .net = [warm](const bench::Net& net) {
           return std::make_unique<bench::Box2dNet>(net, warm);
         }});
  }
}
