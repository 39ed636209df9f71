#include "commands/compare/stress.hpp"

#include <cmath>
#include <limits>
#include "scene/fields.hpp"

namespace validation {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Scene stiffened(Scene scene, double factor) {
  for (Spring& spring : scene.springs) {
    spring.stiffness = spring.stiffness * Number::from_double(factor);
    spring.damping = spring.damping * Number::from_double(std::sqrt(factor));
    spring.break_force.reset();
  }
  return scene;
}

// Elastic energy is no guide: a stable solver's tiny stretch stores a lot in a very stiff spring.
bool is_stable(const Solver& solver, const Scene& scene, const Precise& usual_energy,
               std::int64_t stride) {
  const std::optional<Run> run = attempt(solver, scene, stride);
  if (!run) return false;
  const Mechanics& mechanics = run->mechanics();
  const Precise own = usual_energy + mechanics.elastic_energy(run->frames.front());
  return highest(run->each([&](const Frame& frame) { return mechanics.kinetic_energy(frame); })) <=
         1000 * own;
}

// The world cannot move, so a static body at the end of the list stands in for it.
Scene moved(Scene scene, const Vector& by) {
  for (std::size_t i = kWorld + 1; i < scene.bodies.size(); ++i) scene.bodies[i].position += by;
  const std::size_t stand_in =
      scene.add({.name = "world.far", .kind = BodyKind::fixed, .position = by});
  for_each_link(scene, [&](auto& link) {
    if (link.body_a == kWorld) link.body_a = stand_in;
    if (link.body_b == kWorld) link.body_b = stand_in;
  });
  const auto move_box = [&](auto& box) {
    box.min += by;
    box.max += by;
  };
  for (Collider& collider : scene.colliders) collider.position += by;
  for (Deformable& body : scene.deformables) {
    body.position += by;
    for (Pin& pin : body.pins) {
      move_box(pin);
      if (pin.body == kWorld) pin.body = stand_in;
    }
  }
  for_each_element(scene, [&](auto& element) {
    if constexpr (requires { element.region; }) {
      if (element.region) move_box(*element.region);
    }
  });
  return scene;
}

}  // namespace

std::optional<Run> attempt(const Solver& solver, const Scene& scene, std::int64_t stride) {
  try {
    return run_of(solver, scene, stride);
  } catch (const ProgramFailure&) {
    throw;
  } catch (const SolverFailure&) {
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<double> unstable_stiffness(const Solver& solver, const Scene& scene,
                                         const Precise& usual_energy, std::int64_t stride) {
  double own = 0;
  for (const Spring& spring : scene.springs) own = std::max(own, spring.stiffness.to_double());
  if (own == 0 || usual_energy == 0) return std::nullopt;
  const auto holds_at = [&](double stiffness) {
    return is_stable(solver, stiffened(scene, stiffness / own), usual_energy, stride);
  };

  double stable = own;
  double unstable = kInfinity;
  for (; !holds_at(stable); stable /= 10) {
    unstable = stable;
    if (stable * kMostStiffness < own) return std::nullopt;  // stiffness is not the cause
  }
  while (unstable == kInfinity && stable < kMostStiffness) {
    const double next = std::min(10 * stable, kMostStiffness);
    (holds_at(next) ? stable : unstable) = next;
  }
  while (unstable != kInfinity && unstable > 1.01 * stable) {
    const double middle = std::sqrt(stable * unstable);
    (holds_at(middle) ? stable : unstable) = middle;
  }
  return unstable;
}

double far_error(const Solver& solver, const Trajectory& run, std::int64_t stride) {
  const Vector by{1000 * kFarKilometres, 1000 * kFarKilometres, 0};
  std::optional<Run> far = attempt(solver, moved(*run.scene, by), stride);
  if (!far) return kInfinity;
  const PreciseVector back = -precise(by);
  for (Frame& frame : far->frames) {
    for (BodyState& body : frame.bodies) body.position += back;
    for (auto& particles : frame.particles) {
      for (ParticleState& particle : particles) particle.position += back;
    }
  }
  return largest(gaps(run, *far)).size.to_double();
}

}  // namespace validation
