#include <BulletCollision/CollisionDispatch/btSimulationIslandManager.h>
#include <btBulletDynamicsCommon.h>

#include <deque>

#include "engines/bullet.hpp"

namespace bench {
namespace {

btDefaultCollisionConstructionInfo pools_for(const Pile& pile) {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = 16 * static_cast<int>(pile.bodies.size());
  info.m_defaultMaxCollisionAlgorithmPoolSize = info.m_defaultMaxPersistentManifoldPoolSize;
  return info;
}

std::unique_ptr<btBroadphaseInterface> broad_phase_for(const Pile& pile, PileTuning tuning) {
  if (tuning != PileTuning::lean_sweep) return std::make_unique<btDbvtBroadphase>();
  const btVector3 corner = to_bullet({2 * pile.width, 2 * Pile::kWallHeight, 2 * pile.width});
  return std::make_unique<btAxisSweep3>(-corner, corner, 16384, nullptr, true);
}

class BulletPile final : public Stepper {
 public:
  BulletPile(const Pile& pile, PileTuning tuning)
      : configuration_(pools_for(pile)),
        broad_phase_(broad_phase_for(pile, tuning)),
        is_lean_(tuning != PileTuning::defaults),
        moving_(pile.bodies.size()) {
    world_.setGravity(to_bullet(Net::kGravity));
    world_.getSolverInfo().m_numIterations = Pile::kIterations;
    if (is_lean_) {
      world_.getSolverInfo().m_splitImpulse = 0;
      world_.getSimulationIslandManager()->setSplitIslands(false);
      world_.setForceUpdateAllAabbs(false);
    }
    for (const Pile::Body& body : pile.bodies) {
      btRigidBody& added =
          add(1, body.is_cube ? static_cast<btCollisionShape&>(cube_) : ball_, body.position);
      added.setAngularVelocity(to_bullet(body.spin));
      added.setActivationState(DISABLE_DEACTIVATION);
    }
    for (const Pile::Wall& wall : pile.walls())
      add(0, walls_.emplace_back(to_bullet(wall.size) / 2), wall.position);
  }

  void frame() override {
    for (int i = 0; i < kSubsteps; ++i)
      world_.stepSimulation(scalar(1.0 / (kFramesASecond * kSubsteps)), 0);
  }

  [[nodiscard]] std::vector<Point> positions() const override {
    std::vector<Point> all(moving_);
    for (std::size_t i = 0; i < moving_; ++i)
      all[i] = from_bullet(bodies_[i].getCenterOfMassPosition());
    return all;
  }

 private:
  btRigidBody& add(btScalar mass, btCollisionShape& shape, const Point& position) {
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape);
    shape.calculateLocalInertia(mass, info.m_localInertia);
    info.m_startWorldTransform.setOrigin(to_bullet(position));
    info.m_friction = btSqrt(scalar(Pile::kFriction));  // a pair has the product of its two
    btRigidBody& body = bodies_.emplace_back(info);
    if (is_lean_) body.setFlags(0);  // a cube and a ball have no gyroscopic term
    world_.addRigidBody(&body);
    return body;
  }

  btBoxShape cube_{{0.5, 0.5, 0.5}};
  btSphereShape ball_{0.5};
  std::deque<btBoxShape> walls_;
  std::deque<btRigidBody> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  std::unique_ptr<btBroadphaseInterface> broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, broad_phase_.get(), &solver_, &configuration_};
  bool is_lean_;
  std::size_t moving_;
};

}  // namespace

std::unique_ptr<Stepper> bullet_pile(const Pile& pile, PileTuning tuning) {
  return std::make_unique<BulletPile>(pile, tuning);
}

}  // namespace bench
