#pragma once

// Defines what simulation.hpp and force_law.hpp declare. Include it only to instantiate them.

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <vector>

#include "laws/check_model.hpp"
#include "laws/force_law.hpp"
#include "methods/contact_sweeps.hpp"
#include "methods/joint_network.hpp"
#include "methods/obstacle.hpp"
#include "methods/radau.hpp"
#include "methods/simulation.hpp"
#include "methods/soft_step.hpp"
#include "methods/sphere_contact.hpp"
#include "methods/spring_network.hpp"

namespace reference {

/// The methods that visit one constraint after another: all but radau.
template <class Real>
class SweepScheme {
 public:
  SweepScheme(const Model<Real>& model, const Scrutiny& scrutiny)
      : h_(model.settings.dt / Real(model.settings.substeps)),
        world_(model),
        springs_(world_, h_),
        joints_(model, world_, h_),
        obstacles_(model.colliders.begin(), model.colliders.end()),
        kicks_(model.kicks),
        soft_kicks_(model.soft_kicks) {
    for (std::size_t i = 0; i < world_.soft_bodies.size(); ++i) soft_.emplace_back(world_, i, h_);
    for (SoftStep<Real>& soft : soft_) soft.is_explicit = scrutiny.keeps_ringing;
    for (RigidBody<Real>& body : world_.bodies) {
      if (body.given.radius) spheres_.push_back(&body);
    }
    if (model.contact) contacts_.emplace(model, world_, joints_, h_);
    std::stable_sort(kicks_.begin(), kicks_.end(), [](const Kick<Real>& a, const Kick<Real>& b) {
      return a.substep < b.substep;
    });
  }

  void step() {
    events_.clear();
    if (contacts_) contacts_->begin_frame();
    for (int i = 0; i < world_.settings.substeps; ++i) events_.push_back(substep());
    world_.damp();
  }

  [[nodiscard]] bool fits(const State<Real>& state) const {
    return world_.fits(state) && joints_.fits(state);
  }

  void continue_from(const State<Real>& state) {
    world_.take(state);
    joints_.take_turns(state);
    if (contacts_) contacts_->take(state);
    substeps_done_ = state.frame * world_.settings.substeps;
    kicks_done_ = static_cast<std::size_t>(
        std::count_if(kicks_.begin(), kicks_.end(),
                      [this](const Kick<Real>& kick) { return kick.substep < substeps_done_; }));
    events_.clear();
  }

  [[nodiscard]] State<Real> state() const {
    State<Real> result = world_.state(substeps_done_ / world_.settings.substeps);
    for (std::size_t i = 0; i < result.springs.size(); ++i) {
      result.springs[i].force = springs_.force(i);
    }
    joints_.report(result);
    for (const Obstacle<Real>& obstacle : obstacles_) {
      result.collider_forces.push_back(obstacle.force(h_));
    }
    for (std::size_t i = 0; i < result.pins.size(); ++i) {
      const PinLink<Real>& pin = world_.pins[i];
      result.pins[i] = soft_[pin.given.deformable].reaction(pin, result.time);
    }
    if (contacts_) contacts_->report(result);
    result.events = events_;
    return result;
  }

  [[nodiscard]] const std::vector<int>& events() const { return events_; }

 private:
  /// Returns the number of events.
  int substep() {
    const Real start = Real(substeps_done_) * h_;
    const Real end = Real(substeps_done_ + 1) * h_;
    apply_kicks();
    world_.shift_bodies(start, Side::after);
    joints_.prepare(end);
    int events = contacts_ ? contacts_->begin(end) : 0;
    springs_.advance(world_, start, [&] { predict(start, end); });
    if (contacts_) {
      events += solve_with(*contacts_);
    } else {
      events += joints_.solve();
      events += solve_deformables();
    }
    ++substeps_done_;
    return events + springs_.break_overloaded(end);
  }

  void apply_kicks() {
    for (; kicks_done_ < kicks_.size(); ++kicks_done_) {
      const Kick<Real>& kick = kicks_[kicks_done_];
      if (kick.substep > substeps_done_) break;
      world_.bodies[kick.body].receive(kick);
    }
    for (const SoftKick<Real>& kick : soft_kicks_) {
      if (kick.substep == substeps_done_) world_.soft_bodies[kick.deformable].receive(kick);
    }
  }

  void predict(const Real& start, const Real& end) {
    for (RigidBody<Real>& body : world_.bodies) {
      body.predict(world_.settings.gravity, h_);
      body.reset_loads();
    }
    world_.shift_bodies(end);
    const bool is_explicit = world_.settings.method == Method::explicit_forces;
    for (SoftStep<Real>& soft : soft_)
      soft.predict(is_explicit ? start : end, is_explicit ? Side::after : Side::before);
    world_.place_pins(end);
  }

  /// Returns the number of contacts that are events.
  int solve_deformables() {
    int events = 0;
    for (Obstacle<Real>& obstacle : obstacles_) obstacle.begin_substep();
    for (std::size_t i = 0; i < soft_.size(); ++i) {
      soft_[i].solve();
      SoftBody<Real>& body = world_.soft_bodies[i];
      for (RigidBody<Real>* sphere : spheres_) events += collide(*sphere, body);
      for (Obstacle<Real>& obstacle : obstacles_) events += obstacle.collide(body, h_);
    }
    return events;
  }

  /// Returns the number of bounces that are events.
  int solve_with(ContactSweeps<Real>& contacts) {
    for (SoftStep<Real>& soft : soft_) soft.solve();
    const int bounces = contacts.advance();
    if (world_.pins.empty()) return bounces;
    contacts.each_particle_force([this](std::size_t body, std::size_t i,
                                        const Vector<Real>& force) { soft_[body].feel(i, force); });
    return bounces;
  }

  Real h_;
  World<Real> world_;
  SpringNetwork<Real> springs_;
  JointNetwork<Real> joints_;
  std::optional<ContactSweeps<Real>> contacts_;  ///< in place of the spheres and obstacles
  std::vector<SoftStep<Real>> soft_;             ///< of each soft body
  std::vector<RigidBody<Real>*> spheres_;
  std::vector<Obstacle<Real>> obstacles_;
  std::vector<Kick<Real>> kicks_;
  std::vector<SoftKick<Real>> soft_kicks_;
  std::size_t kicks_done_ = 0;
  std::int64_t substeps_done_ = 0;
  std::vector<int> events_;
};

template <class Real>
class Simulation<Real>::Scheme {
 public:
  Scheme(const Model<Real>& model, const Scrutiny& scrutiny) {
    if (model.settings.method == Method::radau) {
      radau_.emplace(model, scrutiny);
    } else {
      sweeps_.emplace(model, scrutiny);
    }
  }

  template <class Result>
  Result visit(const auto& action) {
    if (radau_) return action(*radau_);
    return action(*sweeps_);
  }

 private:
  std::optional<SweepScheme<Real>> sweeps_;
  std::optional<RadauScheme<Real>> radau_;
};

template <class Real>
Simulation<Real>::Simulation(const Model<Real>& model, const Scrutiny& scrutiny)
    : scheme_(std::make_unique<Scheme>(checked(model), scrutiny)) {}

template <class Real>
Simulation<Real>::Simulation(Simulation&&) noexcept = default;

template <class Real>
Simulation<Real>& Simulation<Real>::operator=(Simulation&&) noexcept = default;

template <class Real>
Simulation<Real>::~Simulation() = default;

template <class Real>
void Simulation<Real>::step() {
  scheme_->template visit<void>([](auto& scheme) { scheme.step(); });
}

template <class Real>
void Simulation<Real>::continue_from(const State<Real>& state) {
  scheme_->template visit<void>([&](auto& scheme) {
    if (state.frame < 0 || !scheme.fits(state))
      throw std::invalid_argument("the state to continue from is not one of this model");
    scheme.continue_from(state);
  });
}

template <class Real>
State<Real> Simulation<Real>::state() const {
  return scheme_->template visit<State<Real>>([](auto& scheme) { return scheme.state(); });
}

template <class Real>
const std::vector<int>& Simulation<Real>::events() const {
  return scheme_->template visit<const std::vector<int>&>(
      [](auto& scheme) -> const std::vector<int>& { return scheme.events(); });
}

template <class Real>
Loads<Real> internal_loads(const Model<Real>& model) {
  World<Real> world(checked(model));
  for (RigidBody<Real>& body : world.bodies) body.force = body.torque = {};
  for (const SpringLink<Real>& spring : world.springs) add_spring_forces(spring);
  Loads<Real> loads;
  for (const RigidBody<Real>& body : world.bodies) {
    loads.bodies.push_back({.force = body.movable ? body.force : Vector<Real>{},
                            .torque = body.turnable ? body.torque : Vector<Real>{}});
  }
  for (const SoftBody<Real>& body : world.soft_bodies) {
    body.elastic_forces(loads.particles.emplace_back());
    body.add_damping_forces(loads.particles.back());
  }
  return loads;
}

template <class Real>
Real potential_energy(const Model<Real>& model) {
  const World<Real> world(checked(model));
  Real energy = 0;
  for (const SpringLink<Real>& spring : world.springs) energy += stored_energy(spring);
  for (const SoftBody<Real>& body : world.soft_bodies) {
    for (const Element<Real>& element : body.elements) energy += element.stored_energy(body.nodes);
  }
  return energy;
}

}  // namespace reference
