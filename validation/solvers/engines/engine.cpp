#include "solvers/engines/engine.hpp"

#include <fmt/format.h>

#include "solvers/adapter.hpp"

namespace validation {
namespace {

class Driver {
 public:
  Driver(const Scene& scene, const EngineKind& kind)
      : scene_(scene),
        name_(kind.name),
        rigid_(to_rigid_scene(scene, {.relative = kind.epsilon})),
        engine_(kind.make(rigid_)),
        break_times_(rigid_.springs.size()) {}

  void step_frame() {
    ++frame_;
    try {
      for (int i = 0; i < scene_.solver.substeps; ++i) step();
    } catch (const EngineStopped& cause) {
      throw failure_at(scene_, frame_, name_, cause.what());
    }
    damp();
  }

  [[nodiscard]] Frame read() const {
    std::vector<RigidState> states;
    for (std::size_t i = 0; i < rigid_.bodies.size(); ++i) states.push_back(engine_->state(i));
    return frame_of(rigid_, states, break_times_);
  }

 private:
  void step() {
    while (kicks_ < rigid_.kicks.size() && rigid_.kicks[kicks_].substep <= substeps_)
      apply(rigid_.kicks[kicks_++]);
    engine_->step();
    ++substeps_;
    // Some engines abort when they are stepped from a NaN, so this cannot wait for the frame's end.
    for (std::size_t i = 0; i < rigid_.bodies.size(); ++i) {
      if (rigid_.bodies[i].is_dynamic() && has_blown_up(engine_->state(i)))
        throw blow_up(scene_, frame_, i);
    }
    break_springs();
  }

  void apply(const RigidKick& kick) {
    const RigidBody& body = rigid_.bodies[kick.body];
    const RigidState state = engine_->state(kick.body);
    Vec spin;
    if (body.inertia) {
      const Vec moment = cross(kick.anchor, state.to_local(kick.impulse));
      for (std::size_t axis = 0; axis < 3; ++axis)
        spin[axis] = moment[axis] / (*body.inertia)[axis];
    }
    engine_->set_velocity(kick.body, state.velocity + kick.impulse / body.mass,
                          state.angular_velocity + state.to_world(spin));
  }

  void break_springs() {
    for (std::size_t i = 0; i < rigid_.springs.size(); ++i) {
      const RigidSpring& spring = rigid_.springs[i];
      if (!spring.break_force || break_times_[i]) continue;
      const Vec span = spring.span(engine_->state(spring.body_a), engine_->state(spring.body_b));
      if (spring.stiffness * std::abs(length(span) - spring.rest_length) <= *spring.break_force)
        continue;
      break_times_[i] = static_cast<double>(substeps_) * rigid_.substep;
      if (spring.acts) engine_->cut(i);
    }
  }

  void damp() {
    for (std::size_t i = 0; i < rigid_.bodies.size(); ++i) {
      const RigidBody& body = rigid_.bodies[i];
      if (body.velocity_kept == 1 && body.spin_kept == 1) continue;
      const RigidState state = engine_->state(i);
      engine_->set_velocity(i, body.velocity_kept * state.velocity,
                            body.spin_kept * state.angular_velocity);
    }
  }

  const Scene& scene_;
  std::string name_;
  RigidScene rigid_;
  std::unique_ptr<Engine> engine_;
  std::vector<std::optional<double>> break_times_;
  std::int64_t frame_ = 0;
  std::int64_t substeps_ = 0;
  std::size_t kicks_ = 0;
};

}  // namespace

Solver engine_solver(EngineKind kind) {
  const bool is_single = kind.epsilon > 1e-10;
  Solver solver{
      .name = kind.name,
      .description = kind.description,
      .follows_scheme = false,
      .is_engine = true,
      .settings = fmt::format("{}; {} precision", kind.settings, is_single ? "single" : "double"),
      .integrator = kind.integrator,
      .arithmetic = {.relative = kind.epsilon},
      .features = {Feature::breaking, Feature::frame_damping},
      .format = is_single ? with_digits<9> : with_digits<17>};
  solver.solve = [engine = std::move(kind)](const Scene& scene, FrameSink& sink) {
    Driver driver(scene, engine);
    deliver_frames(
        scene, sink, [&] { driver.step_frame(); }, [&] { return driver.read(); });
  };
  return solver;
}

}  // namespace validation
