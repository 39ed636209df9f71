// The solver `bullet`.

#include <btBulletDynamicsCommon.h>
#include <fmt/format.h>

#include "solvers/engines/engine.hpp"
#include "solvers/engines/engines.hpp"

namespace validation {
namespace {

btScalar scalar(double value) { return static_cast<btScalar>(value); }
btVector3 to_bullet(const Vec& v) { return {scalar(v.x), scalar(v.y), scalar(v.z)}; }
Vec from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
btTransform frame_at(const Vec& anchor) {
  return btTransform(btMatrix3x3::getIdentity(), to_bullet(anchor));
}

/// A spring or a damper, on Bullet's six-axis joint.
///
/// Left as it is, the joint aims at the velocity that its own force would give, so it goes slack
/// when gravity or another spring pushes the same way. Bullet's flag for an infinite error cures
/// that, but then applies the damper's force alone whenever that outweighs the spring's: so a
/// spring and its damper are two joints.
class SpringPart : public btGeneric6DofSpring2Constraint {
 public:
  SpringPart(btRigidBody& a, btRigidBody& b, const RigidSpring& spring, bool is_damper)
      : btGeneric6DofSpring2Constraint(a, b, frame_at(spring.anchor_a), frame_at(spring.anchor_b)),
        is_axial_(spring.rest_length != 0) {
    m_flags |= BT_6DOF_FLAGS_USE_INFINITE_ERROR;
    for (int axis = 0; axis < 6; ++axis) setLimit(axis, 1, -1);  // crossed limits free an axis
    for (int axis = 0; axis < (is_axial_ ? 1 : 3); ++axis) {
      enableSpring(axis, true);
      setStiffness(axis, scalar(is_damper ? 0 : spring.stiffness), /*limitIfNeeded=*/false);
      setDamping(axis, scalar(is_damper ? spring.damping : 0), /*limitIfNeeded=*/false);
      setEquilibriumPoint(axis, scalar(spring.rest_length));
    }
  }

  /// The joint acts along the axes of its frame. For it to act by distance, x must be turned to
  /// point from one anchor to the other before each step.
  void aim() {
    if (!is_axial_) return;
    const btTransform& a = m_rbA.getWorldTransform();
    const btVector3 span =
        (m_rbB.getWorldTransform() * m_frameInB.getOrigin() - a * m_frameInA.getOrigin()) *
        a.getBasis();
    enableSpring(0, span.length2() > 0);
    if (span.length2() == 0) return;
    const btVector3 x = span.normalized();
    btVector3 y;
    btVector3 z;
    btPlaneSpace1(x, y, z);
    m_frameInA.setBasis(btMatrix3x3(x, y, z).transpose());
  }

 private:
  bool is_axial_;
};

class Bullet final : public Engine {
 public:
  explicit Bullet(const RigidScene& scene) : scene_(scene), springs_(scene.springs.size()) {
    world_.setGravity(to_bullet(scene.gravity));
    world_.getSolverInfo().m_numIterations = 1;  // every impulse is known before the first
    for (const RigidBody& body : scene.bodies) add_body(body);
    for (std::size_t i = 0; i < scene.springs.size(); ++i) {
      if (scene.springs[i].acts && scene.springs[i].stiffness != 0) add_part(i, false);
      if (scene.springs[i].acts && scene.springs[i].damping != 0) add_part(i, true);
    }
  }

  ~Bullet() override {
    for (std::size_t i = 0; i < springs_.size(); ++i) cut(i);
    for (const auto& body : bodies_) world_.removeRigidBody(body.get());
  }

  void step() override {
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      bodies_[i]->applyCentralForce(to_bullet(scene_.bodies[i].force));
      bodies_[i]->applyTorque(to_bullet(scene_.bodies[i].torque));
    }
    for (const auto& parts : springs_) {
      for (const auto& part : parts) part->aim();
    }
    const btScalar h = scalar(scene_.substep);
    world_.stepSimulation(h, /*maxSubSteps=*/0);
    world_.clearForces();
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      if (bodies_[i]->getAngularVelocity().length() * h > ANGULAR_MOTION_THRESHOLD)
        throw EngineStopped("a body reached its limit of 45° a step; use more substeps");
      if (scene_.bodies[i].kind != BodyKind::kinematic) continue;
      btTransform next;
      bodies_[i]->predictIntegratedTransform(h, next);
      bodies_[i]->setCenterOfMassTransform(next);
    }
  }

  [[nodiscard]] RigidState state(std::size_t body) const override {
    const btRigidBody& rigid = *bodies_[body];
    const btQuaternion q = rigid.getOrientation();
    return {from_bullet(rigid.getCenterOfMassPosition()),
            from_bullet(rigid.getLinearVelocity()),
            {q.w(), q.x(), q.y(), q.z()},
            from_bullet(rigid.getAngularVelocity())};
  }

  void set_velocity(std::size_t body, const Vec& linear, const Vec& angular) override {
    bodies_[body]->setLinearVelocity(to_bullet(linear));
    bodies_[body]->setAngularVelocity(to_bullet(angular));
  }

  void cut(std::size_t spring) override {
    for (const auto& part : springs_[spring]) world_.removeConstraint(part.get());
    springs_[spring].clear();
  }

 private:
  // To Bullet, a mass or an inertia of zero is infinite.
  void add_body(const RigidBody& body) {
    btRigidBody::btRigidBodyConstructionInfo info(scalar(body.mass), nullptr, &shape_,
                                                  to_bullet(body.inertia.value_or(Vec{})));
    const Rotation<double>& q = body.start.orientation;
    info.m_startWorldTransform =
        btTransform(btQuaternion(scalar(q.x), scalar(q.y), scalar(q.z), scalar(q.w)),
                    to_bullet(body.start.position));
    btRigidBody& rigid = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
    if (!body.inertia) rigid.setFlags(0);  // no gyroscopic term
    rigid.setActivationState(DISABLE_DEACTIVATION);
    set_velocity(bodies_.size() - 1, body.start.velocity, body.start.angular_velocity);
    world_.addRigidBody(&rigid, /*group=*/0, /*mask=*/0);
  }

  void add_part(std::size_t index, bool is_damper) {
    const RigidSpring& spring = scene_.springs[index];
    springs_[index].push_back(std::make_unique<SpringPart>(
        *bodies_[spring.body_a], *bodies_[spring.body_b], spring, is_damper));
    world_.addConstraint(springs_[index].back().get());
  }

  const RigidScene& scene_;
  btEmptyShape shape_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  std::vector<std::vector<std::unique_ptr<SpringPart>>> springs_;
};

}  // namespace

const Solver kBulletSolver = engine_solver(
    {.name = "bullet",
     .description = "Bullet",
     .settings = fmt::format(
         "Bullet {}.{}; btGeneric6DofSpring2Constraint, uncapped, with infinite error, one for "
         "the spring and one for its damper; 1 iteration; no internal substeps, sleeping or "
         "damping",
         btGetVersion() / 100, btGetVersion() % 100),
     .integrator = "symplectic-euler",
     .epsilon = SIMD_EPSILON,
     .make = [](const RigidScene& scene) { return std::make_unique<Bullet>(scene); }});

}  // namespace validation
