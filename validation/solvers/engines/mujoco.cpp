// The solvers `mujoco`, `mujoco-implicit` and `mujoco-rk4`.

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "solvers/engines/engine.hpp"
#include "solvers/engines/engines.hpp"
#include "solvers/engines/mujoco_model.hpp"

namespace validation {
namespace {

using mujoco::text;

// A mocap body has no velocity for a damper to feel. So a kinematic body is a free one, heavier by
// this factor than all the rest together, with its weight taken off.
constexpr double kKinematicFactor = 0x1p80;

Vec from_mujoco(const mjtNum* v) { return {v[0], v[1], v[2]}; }
void store(const Vec& v, mjtNum* place) {
  for (std::size_t axis = 0; axis < 3; ++axis) place[axis] = v[axis];
}

/// A scene as MJCF. Each moving body is three slide joints from the origin, and then a ball joint
/// if it turns.
class Description {
 public:
  explicit Description(const RigidScene& scene)
      : scene_(scene), sites_(scene.bodies.size()), tendons_of_(scene.springs.size()) {
    for (const RigidBody& body : scene.bodies) kinematic_mass_ += kKinematicFactor * body.mass;
    for (std::size_t i = 0; i < scene.springs.size(); ++i) {
      if (scene.springs[i].acts) add_spring(i);
    }
  }

  [[nodiscard]] double kinematic_mass() const { return kinematic_mass_; }
  [[nodiscard]] const std::vector<std::size_t>& tendons_of(std::size_t spring) const {
    return tendons_of_[spring];
  }
  /// By tendon. MJCF cannot give these, as it reads a negative one as "measure it".
  [[nodiscard]] const std::vector<double>& rest_lengths() const { return rest_lengths_; }

  [[nodiscard]] std::string xml() const {
    std::string bodies;
    for (std::size_t i = 0; i < scene_.bodies.size(); ++i)
      bodies += scene_.bodies[i].kind == BodyKind::fixed ? sites_[i] : moving_body(i);
    return fmt::format(
        "<mujoco><option timestep='{}' gravity='{}'><flag constraint='disable'/></option>"
        "<worldbody>{}</worldbody><tendon>{}</tendon></mujoco>",
        scene_.substep, text(scene_.gravity), bodies, tendons_);
  }

 private:
  [[nodiscard]] std::string moving_body(std::size_t index) const {
    const RigidBody& body = scene_.bodies[index];
    const double mass = body.is_dynamic() ? body.mass : kinematic_mass_;
    std::string joints;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Vec direction;
      direction[axis] = 1;
      joints += fmt::format("<joint name='j{}_{}' type='slide' axis='{}'/>", index, axis,
                            text(direction));
    }
    return fmt::format("<body><inertial pos='0 0 0' mass='{}' diaginertia='{}'/>{}{}{}</body>",
                       mass, text(body.inertia.value_or(Vec{mass, mass, mass})), joints,
                       body.turns ? "<joint type='ball'/>" : "", sites_[index]);
  }

  /// Where an anchor is in the frame that MuJoCo has for its body.
  [[nodiscard]] Vec offset(std::size_t index, const Vec& anchor) const {
    const RigidBody& body = scene_.bodies[index];
    if (body.kind == BodyKind::fixed) return body.start.point(anchor);
    return body.turns ? anchor : body.start.to_world(anchor);
  }

  // A spatial tendon damps along its length only. A spring of rest length zero damps every way,
  // as three fixed tendons do, one an axis; but those cannot follow an anchor that turns.
  void add_spring(std::size_t index) {
    const RigidSpring& spring = scene_.springs[index];
    const bool anchor_turns = (scene_.bodies[spring.body_a].turns && spring.anchor_a != Vec{}) ||
                              (scene_.bodies[spring.body_b].turns && spring.anchor_b != Vec{});
    const Vec at_a = offset(spring.body_a, spring.anchor_a);
    const Vec at_b = offset(spring.body_b, spring.anchor_b);
    if (spring.rest_length == 0 && !anchor_turns) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        add_tendon(index, "fixed", slide(spring.body_a, axis, -1) + slide(spring.body_b, axis, 1),
                   at_a[axis] - at_b[axis]);
      }
    } else if (spring.rest_length != 0 || spring.damping == 0) {
      const std::string from = add_site(spring.body_a, at_a);
      add_tendon(index, "spatial", from + add_site(spring.body_b, at_b), spring.rest_length);
    } else {
      throw Unsupported(spring.label +
                        ": MuJoCo has no damper for rest length zero on an anchor that turns");
    }
  }

  [[nodiscard]] std::string slide(std::size_t body, std::size_t axis, int sign) const {
    if (scene_.bodies[body].kind == BodyKind::fixed) return "";
    return fmt::format("<joint joint='j{}_{}' coef='{}'/>", body, axis, sign);
  }

  /// Returns a tendon's reference to it.
  std::string add_site(std::size_t body, const Vec& position) {
    sites_[body] += fmt::format("<site name='s{}' pos='{}'/>", ++site_count_, text(position));
    return fmt::format("<site site='s{}'/>", site_count_);
  }

  void add_tendon(std::size_t spring, std::string_view kind, const std::string& path,
                  double rest_length) {
    tendons_ += fmt::format("<{0} stiffness='{1}' damping='{2}'>{3}</{0}>", kind,
                            scene_.springs[spring].stiffness, scene_.springs[spring].damping, path);
    tendons_of_[spring].push_back(rest_lengths_.size());
    rest_lengths_.push_back(rest_length);
  }

  const RigidScene& scene_;
  double kinematic_mass_ = 1;
  std::vector<std::string> sites_;  // by body
  std::size_t site_count_ = 0;
  std::string tendons_;
  std::vector<std::vector<std::size_t>> tendons_of_;
  std::vector<double> rest_lengths_;
};

/// MuJoCo's compiler swaps the process's error handlers, so only one model may exist at a time.
std::unique_lock<std::mutex> take_mujoco() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  mujoco::throw_on_errors<EngineStopped>();
  return lock;
}

class Mujoco final : public Engine {
 public:
  Mujoco(const RigidScene& scene, mjtIntegrator integrator) : scene_(scene), description_(scene) {
    model_->opt.integrator = integrator;
    std::copy(description_.rest_lengths().begin(), description_.rest_lengths().end(),
              model_->tendon_lengthspring);
    std::size_t id = 0;
    for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
      places_.emplace_back();
      if (scene.bodies[i].kind != BodyKind::fixed) place(i, ++id);
    }
  }

  void step() override {
    mj_step(model_.get(), data_.get());
    // On a bad number MuJoCo resets the scene and carries on.
    for (const mjtWarning warning : {mjWARN_BADQPOS, mjWARN_BADQVEL, mjWARN_BADQACC}) {
      if (data_->warning[warning].number != 0)
        throw EngineStopped("blew up: a position, velocity or acceleration is NaN or above 1e10");
    }
  }

  [[nodiscard]] RigidState state(std::size_t body) const override {
    RigidState state = scene_.bodies[body].start;
    const auto [q, v] = places_[body];
    if (q == nullptr) return state;
    state.position = from_mujoco(q);
    state.velocity = from_mujoco(v);
    if (!scene_.bodies[body].turns) return state;
    state.orientation = {q[3], q[4], q[5], q[6]};
    state.angular_velocity = state.to_world(from_mujoco(v + 3));
    return state;
  }

  void set_velocity(std::size_t body, const Vec& linear, const Vec& angular) override {
    store(linear, places_[body].velocity);
    if (scene_.bodies[body].turns) store(state(body).to_local(angular), places_[body].velocity + 3);
  }

  void cut(std::size_t spring) override {
    for (const std::size_t tendon : description_.tendons_of(spring))
      model_->tendon_stiffness[tendon] = model_->tendon_damping[tendon] = 0;
  }

 private:
  /// A body's part of qpos and qvel; null for a static one.
  struct Place {
    mjtNum* position = nullptr;
    mjtNum* velocity = nullptr;
  };

  void place(std::size_t index, std::size_t id) {
    const RigidBody& body = scene_.bodies[index];
    mjtNum* position = data_->qpos + model_->jnt_qposadr[model_->body_jntadr[id]];
    places_[index] = {position, data_->qvel + model_->body_dofadr[id]};
    store(body.start.position, position);
    if (body.turns) {
      const Rotation<double>& q = body.start.orientation;
      position[3] = q.w;
      store({q.x, q.y, q.z}, position + 4);
    }
    set_velocity(index, body.start.velocity, body.start.angular_velocity);
    mjtNum* load = data_->xfrc_applied + 6 * id;
    store(body.is_dynamic() ? body.force : -description_.kinematic_mass() * scene_.gravity, load);
    store(body.torque, load + 3);
  }

  const RigidScene& scene_;
  Description description_;
  std::unique_lock<std::mutex> turn_ = take_mujoco();
  mujoco::Model model_ = mujoco::compile<Unsupported>(description_.xml());
  mujoco::Data data_{mj_makeData(model_.get()), mj_deleteData};
  std::vector<Place> places_;
};

Solver mujoco_solver(std::string name, std::string_view method, mjtIntegrator integrator,
                     std::string on_one_spring) {
  return engine_solver(
      {.name = std::move(name),
       .description = fmt::format("MuJoCo, with its {} integrator", method),
       .settings = fmt::format("MuJoCo {}; the {} integrator; spatial tendons, and fixed tendons "
                               "at rest length zero; no constraints, armature or joint damping",
                               mj_versionString(), method),
       .integrator = std::move(on_one_spring),
       .epsilon = std::numeric_limits<mjtNum>::epsilon(),
       .make = [integrator](const RigidScene& scene) {
         return std::make_unique<Mujoco>(scene, integrator);
       }});
}

}  // namespace

const Solver kMujocoSolver = mujoco_solver("mujoco", "Euler", mjINT_EULER, "symplectic-euler");
const Solver kMujocoImplicitSolver =
    mujoco_solver("mujoco-implicit", "implicit", mjINT_IMPLICIT, "implicit-damping");
const Solver kMujocoRk4Solver = mujoco_solver("mujoco-rk4", "RK4", mjINT_RK4, "rk4");

}  // namespace validation
