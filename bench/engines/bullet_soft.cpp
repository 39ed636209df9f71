#include <BulletSoftBody/btDeformableBodySolver.h>
#include <BulletSoftBody/btDeformableMassSpringForce.h>
#include <BulletSoftBody/btDeformableMultiBodyConstraintSolver.h>
#include <BulletSoftBody/btDeformableMultiBodyDynamicsWorld.h>
#include <BulletSoftBody/btDeformableNeoHookeanForce.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>

#include "engines/bullet.hpp"

namespace bench {
namespace {

std::unique_ptr<btSoftBody> make_particles(btSoftBodyWorldInfo& info, const std::vector<Point>& at,
                                           const std::vector<double>& masses) {
  std::vector<btVector3> positions(at.size());
  std::ranges::transform(at, positions.begin(), to_bullet);
  const std::vector<btScalar> weights(masses.begin(), masses.end());
  auto body = std::make_unique<btSoftBody>(&info, static_cast<int>(at.size()), positions.data(),
                                           weights.data());
  for (int i = 0; i < body->m_nodes.size(); ++i) body->m_nodes[i].index = i;
  body->m_cfg.collisions = 0;
  body->setActivationState(DISABLE_DEACTIVATION);
  return body;
}

std::unique_ptr<btSoftBody> make_soft_body(btSoftBodyWorldInfo& info, const Net& net) {
  std::vector<Point> positions;
  std::vector<double> masses;
  for (const Net::Body& body : net.bodies) {
    positions.push_back(body.position);
    masses.push_back(body.mass);
  }
  auto soft = make_particles(info, positions, masses);
  for (int i = 0; i < soft->m_nodes.size(); ++i)
    soft->m_nodes[i].m_v = soft->m_nodes[i].m_vn = to_bullet(net.bodies[i].velocity);
  for (const Net::Spring& spring : net.springs)
    soft->appendLink(static_cast<int>(spring.a), static_cast<int>(spring.b));
  for (int i = 0; i < soft->m_links.size(); ++i) soft->m_links[i].m_rl = scalar(net.rest_length);
  soft->m_bUpdateRtCst = false;  // or the first step would measure the rest lengths
  return soft;
}

std::unique_ptr<btSoftBody> make_soft_body(btSoftBodyWorldInfo& info, const Block& block) {
  auto soft = make_particles(info, block.rest, block.masses);
  for (const auto& corners : block.tetrahedra) {
    auto [a, b, c, d] = corners;
    const auto edge = [&, from = a](std::uint32_t to) {
      return to_bullet(block.rest[to]) - to_bullet(block.rest[from]);
    };
    if (edge(b).triple(edge(c), edge(d)) < 0) std::swap(c, d);  // Bullet's volumes have a sign
    soft->appendTetra(static_cast<int>(a), static_cast<int>(b), static_cast<int>(c),
                      static_cast<int>(d));
  }
  soft->initializeDmInverse();
  const btMatrix3x3& identity = btMatrix3x3::getIdentity();
  soft->m_tetraScratches.resize(soft->m_tetras.size(), {identity, 3, 1, identity, identity});
  for (int i = 0; i < soft->m_nodes.size(); ++i) {
    soft->m_nodes[i].m_x = soft->m_nodes[i].m_q = to_bullet(block.positions[i]);
    soft->m_nodes[i].m_v = to_bullet(block.velocities[i]);
  }
  return soft;
}

std::unique_ptr<btDeformableLagrangianForce> make_force(const Net& net) {
  return std::make_unique<btDeformableMassSpringForce>(scalar(net.stiffness), scalar(net.damping));
}

// Bullet's energy has the logarithmic term of Smith, de Goes and Kim (2018), and Hooke's has not.
// With these constants the two are the same material at small strain.
std::unique_ptr<btDeformableLagrangianForce> make_force(const Block& block) {
  return std::make_unique<btDeformableNeoHookeanForce>(
      scalar(4 * block.mu() / 3), scalar(block.lambda() + 5 * block.mu() / 6), 0);
}

std::vector<Point> positions_of(const btSoftBody& body) {
  std::vector<Point> all(body.m_nodes.size());
  for (int i = 0; i < body.m_nodes.size(); ++i) all[i] = from_bullet(body.m_nodes[i].m_x);
  return all;
}

void update_as_bullet_does(btSoftBody& body) { body.updateDeformation(); }

/// Only what the Neo-Hookean force reads. Bullet's own update also finds each element's rotation.
void update_leanly(btSoftBody& body) {
  for (int i = 0; i < body.m_tetras.size(); ++i) {
    const btSoftBody::Tetra& element = body.m_tetras[i];
    const auto edge = [&](int corner) { return element.m_n[corner]->m_x - element.m_n[0]->m_x; };
    const btMatrix3x3 f =
        btMatrix3x3(edge(1), edge(2), edge(3)).transposeTimes(element.m_Dm_inverse);
    btSoftBody::TetraScratch& out = body.m_tetraScratches[i];
    out.m_F = f;
    out.m_cofF = btMatrix3x3(f[1].cross(f[2]), f[2].cross(f[0]), f[0].cross(f[1]));
    out.m_J = f[0].dot(out.m_cofF[0]);
    out.m_trace = f[0].length2() + f[1].length2() + f[2].length2();
  }
}

/// One of Bullet's explicit forces with no world around it, under symplectic Euler.
class BareForce final : public Stepper {
 public:
  template <class Scene>
  BareForce(const Scene& scene, const Point& gravity, void (*update)(btSoftBody&))
      : update_(update),
        body_(make_soft_body(info_, scene)),
        force_(make_force(scene)),
        h_(scalar(scene.h())),
        substeps_(scene.substeps),
        fall_(h_ * to_bullet(gravity)) {
    force_->addSoftBody(body_.get());
    impulses_.resize(body_->m_nodes.size(), {0, 0, 0});
  }

  void frame() override {
    for (int substep = 0; substep < substeps_; ++substep) {
      update_(*body_);
      force_->addScaledForces(h_, impulses_);
      for (int i = 0; i < impulses_.size(); ++i) {
        btSoftBody::Node& node = body_->m_nodes[i];
        if (node.m_im > 0) node.m_v += node.m_im * impulses_[i] + fall_;
        node.m_q = node.m_x += h_ * node.m_v;
        impulses_[i].setZero();
      }
    }
  }

  [[nodiscard]] std::vector<Point> positions() const override { return positions_of(*body_); }

 private:
  void (*update_)(btSoftBody&);
  btSoftBodyWorldInfo info_;
  std::unique_ptr<btSoftBody> body_;
  std::unique_ptr<btDeformableLagrangianForce> force_;
  btScalar h_;
  int substeps_;
  btVector3 fall_;
  btAlignedObjectArray<btVector3> impulses_;
};

/// Bullet's own step of a soft body of springs, which are explicit, and dampers, which are not.
class DeformableWorld final : public Stepper {
 public:
  explicit DeformableWorld(const Net& net)
      : h_(scalar(net.h())), substeps_(net.substeps), force_(make_force(net)) {
    solver_.setDeformableSolver(&soft_solver_);
    world_.setImplicit(false);
    world_.setLineSearch(false);
    world_.getSolverInfo().m_numIterations = 1;
    world_.getSolverInfo().m_splitImpulse = 0;
    body_ = make_soft_body(world_.getWorldInfo(), net);
    world_.addSoftBody(body_.get(), 0, 0);
    world_.addForce(body_.get(), force_.get());
    world_.addForce(body_.get(), &gravity_);
  }

  void frame() override {
    for (int i = 0; i < substeps_; ++i) world_.stepSimulation(h_, 0);
  }

  [[nodiscard]] std::vector<Point> positions() const override { return positions_of(*body_); }

 private:
  btScalar h_;
  int substeps_;
  std::unique_ptr<btDeformableLagrangianForce> force_;
  btDeformableGravityForce gravity_{to_bullet(Net::kGravity)};
  std::unique_ptr<btSoftBody> body_;  // it outlasts the world
  btSoftBodyRigidBodyCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btDeformableBodySolver soft_solver_;
  btDeformableMultiBodyConstraintSolver solver_;
  btDeformableMultiBodyDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_,
                                            &soft_solver_};
};

}  // namespace

std::unique_ptr<Stepper> bullet_soft_world(const Net& net) {
  return std::make_unique<DeformableWorld>(net);
}

std::unique_ptr<Stepper> bullet_spring_force(const Net& net) {
  return std::make_unique<BareForce>(net, Net::kGravity, update_as_bullet_does);
}

std::unique_ptr<Stepper> bullet_neo_hookean(const Block& block) {
  return std::make_unique<BareForce>(block, Point{}, update_as_bullet_does);
}

std::unique_ptr<Stepper> bullet_lean_neo_hookean(const Block& block) {
  return std::make_unique<BareForce>(block, Point{}, update_leanly);
}

}  // namespace bench
