#include "tests/known_scenes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/methods.hpp"

namespace validation {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr double kG = 10;

class Maker {
 public:
  explicit Maker(unsigned seed) : dice_(seed), mass_(dice_.magnitude(-6, 6)) {
    scene_.name = "random";
    scene_.solver = {.dt = "0.05",
                     .duration = Number("0.05") * (4 + dice_.below(9)),
                     .substeps = static_cast<int>(between(1, 600))};
    scene_.add({.name = "carrier", .kind = BodyKind::kinematic});
    scene_.add({.name = "bob", .mass = mass_});
  }

  KnownScene make(unsigned kind) && {
    // clang-format off
    const std::pair<const char*, void (Maker::*)()> kinds[] = {
        {"spring", &Maker::spring},         {"aliased", &Maker::aliased},
        {"spring row", &Maker::spring_row}, {"stiff floor", &Maker::stiff_floor},
        {"bounce", &Maker::bounce},         {"break", &Maker::breaking},
        {"pendulum", &Maker::pendulum},     {"hinge", &Maker::hinge},
        {"clamp", &Maker::clamp},           {"kicked chain", &Maker::kicked_chain},
        {"soft body", &Maker::soft_body},   {"wall", &Maker::wall}};
    // clang-format on
    const auto& [name, build] = kinds[kind % std::size(kinds)];
    (this->*build)();
    if (scene_.has_constraints() && dice_.below(3) == 0) use_radau(dice_, scene_.solver);
    if (dice_.below(2) == 0) {
      const bool is_free = scene_.solver.gravity == Vector{} && dice_.below(2) == 0;
      scene_.add({.name = "bystander",
                  .kind = is_free ? BodyKind::dynamic : BodyKind::kinematic,
                  .mass = 1000000,
                  .position = {0, 0, 50},
                  .velocity = {0, 0, dice_.magnitude(0, 4)}});
    }
    if (scene_.deformables.empty() && dice_.below(2) == 0) {
      const Vector drift = dice_.vector(dice_.magnitude(0, 3));
      for (std::size_t i = kCarrier; i < scene_.bodies.size(); ++i)
        scene_.bodies[i].velocity += drift;
    }
    return {name, scene_, std::move(share_off_)};
  }

 private:
  double between(double low, double high) { return any_between(dice_, low, high); }
  [[nodiscard]] double duration() const { return scene_.solver.duration.to_double(); }
  Body& bob() { return scene_.bodies[kBob]; }
  [[nodiscard]] Number stiffness(double omega) const { return mass_ * decimal(omega * omega); }

  // One that is stable at this rate.
  void any_method(double omega) {
    const Method method = kAllMethods[dice_.below(kAllMethods.size())];
    if (!facts_of(method).is_explicit || omega * scene_.solver.substep().to_double() < 0.5)
      scene_.solver.method = method;
    if (method == Method::radau) use_radau(dice_, scene_.solver);
  }

  void follows(std::size_t axis, const Path& path, double omega = 0) {
    share_off_ = share_off_path(duration(), axis, path, omega);
  }

  // Gentle motion is resolved at 16 times the substeps, and at least 4,096; or 64 of radau.
  static Scene finer_than(Scene scene) {
    const int least = scene.solver.method == Method::radau ? 64 : 4096;
    scene.solver.stages = kMostStages;
    scene.solver.substeps = std::max(least, 16 * scene.solver.substeps);
    return scene;
  }

  void follows_a_finer_run() {
    share_off_ = [](const Trajectory& run) {
      const Scene& scene = *run.scene;
      const Trajectory finer = record(kDoubleSolver, finer_than(scene));
      const auto points = [&](const Frame& frame) {
        std::vector<PreciseVector> all;
        for (std::size_t i = kBob; i < scene.bodies.size(); ++i) {
          if (scene.bodies[i].name != "bystander")
            all.push_back(frame.bodies[i].position - frame.bodies[kCarrier].position);
        }
        for (const auto& particles : frame.particles) {
          for (const ParticleState& particle : particles) all.push_back(particle.position);
        }
        return all;
      };
      Precise error;
      Precise size;
      for (std::size_t p = 0; p < points(run.frames[0]).size(); ++p) {
        PreciseVector mean;
        for (const Frame& frame : finer.frames) mean += points(frame)[p] / finer.frames.size();
        for (std::size_t i = 0; i < run.frames.size(); ++i) {
          error = max(error, norm(points(run.frames[i])[p] - points(finer.frames[i])[p]));
          size = max(size, norm(points(finer.frames[i])[p] - mean));
        }
      }
      return (error / size).to_double();
    };
  }

  // Sets the bob going along x, and gives the damper. It starts stretched, or at the centre.
  Number oscillate(double omega, double zeta) {
    const double amplitude = between(1e-5, 1);
    const bool is_stretched = dice_.below(2) == 0;
    (is_stretched ? bob().position : bob().velocity).x =
        decimal(is_stretched ? amplitude : amplitude * omega);
    const double damped = omega * std::sqrt(1 - zeta * zeta);
    const Path path = [=](double t) {
      const double sine = std::sin(damped * t) * omega / damped;
      return amplitude * std::exp(-zeta * omega * t) *
             (is_stretched ? std::cos(damped * t) + zeta * sine : sine);
    };
    follows(0, path, omega * scene_.solver.dt.to_double() > 2 ? omega : 0);
    return mass_ * decimal(2 * zeta * omega);
  }

  double any_damping() { return dice_.below(2) == 0 ? 0 : between(1e-3, 0.9); }

  void on_a_spring(double omega, double zeta) {
    any_method(omega);
    scene_.springs.push_back({.body_a = kCarrier,
                              .body_b = kBob,
                              .stiffness = stiffness(omega),
                              .damping = oscillate(omega, zeta)});
  }
  void spring() {
    const double omega = between(1, 1e4);
    on_a_spring(omega, any_damping());
  }
  void aliased() { on_a_spring(2 * kPi / 0.05 * static_cast<double>(1 + dice_.below(3)), 0); }

  void spring_row() {
    const double omega = dice_.below(3) == 0 ? between(100, 1e6) : between(1, 100);
    scene_.rows.push_back({.body_a = kCarrier,
                           .body_b = kBob,
                           .axis = {1, 0, 0},
                           .drive = {.model = RowModel::force_spring,
                                     .stiffness = stiffness(omega),
                                     .damping = oscillate(omega, any_damping())}});
  }

  // It comes in at a steady speed, is half a period in the spring, and leaves as fast.
  void stiff_floor() {
    const double omega = dice_.below(2) == 0 ? between(2, 20) : between(20, 1e6);
    const double speed = between(0.01, 10);
    const double arrival = between(0.2, 0.6) * duration();
    bob().position.y = decimal(speed * arrival);
    bob().velocity.y = decimal(-speed);
    scene_.rows.push_back(
        {.body_a = kCarrier,
         .body_b = kBob,
         .axis = {0, 1, 0},
         .drive = {
             .model = RowModel::force_spring, .stiffness = stiffness(omega), .min_force = 0}});
    follows(1, [=](double t) {
      const double since = t - arrival;
      return since < 0             ? -speed * since
             : since < kPi / omega ? -speed / omega * std::sin(omega * since)
                                   : speed * (since - kPi / omega);
    });
  }

  void bounce() {
    const double first = between(0.25, 0.8) * duration();
    const double kept = between(0.7, 1);
    scene_.solver.gravity.y = -10;
    bob().position.y = decimal(kG * first * first / 2);
    scene_.rows.push_back({.body_a = kCarrier,
                           .body_b = kBob,
                           .axis = {0, 1, 0},
                           .drive = {.min_force = 0},
                           .restitution = decimal(kept)});
    follows(1, [=](double t) {
      double speed = kG * first;
      for (t += first; t > 2 * speed / kG; speed *= kept) t -= 2 * speed / kG;
      return speed * t - kG * t * t / 2;
    });
  }

  void breaking() {
    const double omega = between(5, 1e5);
    const double speed = between(0.01, 10);
    const double phase = between(0.2, 1.2);
    bob().velocity.x = decimal(speed);
    scene_.springs.push_back({.body_a = kCarrier,
                              .body_b = kBob,
                              .stiffness = stiffness(omega),
                              .break_force = mass_ * decimal(omega * speed * std::sin(phase))});
    if (dice_.below(2) == 0)
      scene_.rows.push_back({.body_a = kCarrier, .body_b = kBob, .axis = {0, 1, 0}});
    follows(0, [=](double t) {
      return speed / omega *
             (omega * t < phase ? std::sin(omega * t)
                                : std::sin(phase) + std::cos(phase) * (omega * t - phase));
    });
  }

  void pendulum() {
    const Number length = decimal(between(0.1, 10));
    scene_.solver.gravity.y = -10;
    bob().position = length * (dice_.below(2) == 0 ? Vector{1, 0, 0} : Vector{"0.28", "-0.96", 0});
    scene_.rows.push_back({.body_a = kCarrier,
                           .body_b = kBob,
                           .kind = RowKind::distance,
                           .drive = {.target = length}});
    follows_a_finer_run();
  }

  void hinge() {
    const Number length = decimal(between(0.3, 3));
    scene_.solver.substeps = 1 + scene_.solver.substeps / 4;
    scene_.solver.gravity.y = -10;
    bob().position.x = length;
    bob().inertia = box_inertia(mass_, length * Vector{2, 1, 1});
    scene_.joints.push_back(
        {.body_a = kCarrier, .body_b = kBob, .anchor_b = {-length, 0, 0}, .axis = {0, 0, 1}});
    if (dice_.below(2) == 0) scene_.joints[0].min = "-0.1";
    follows_a_finer_run();
  }

  void clamp() {
    const double omega = between(2, 10);
    scene_.solver.substeps = 1 + scene_.solver.substeps / 8;
    any_method(10 * omega);
    bob().position = {"0.2", 1, 0};
    scene_.springs.push_back({.body_a = kCarrier,
                              .body_b = kBob,
                              .rest_length = 1,
                              .stiffness = stiffness(omega),
                              .clamp_a = Vector{0, 1, 0},
                              .clamp_torque = stiffness(omega)});
    follows_a_finer_run();
  }

  void kicked_chain() {
    const double omega = between(2, 15);
    any_method(3 * omega);
    const std::size_t next = scene_.add({.name = "next", .mass = mass_ * decimal(between(0.5, 2))});
    scene_.springs.push_back({.body_a = kCarrier, .body_b = kBob, .stiffness = stiffness(omega)});
    scene_.springs.push_back(
        {.body_a = kBob, .body_b = next, .stiffness = stiffness(omega), .damping = mass_});
    scene_.kicks.push_back({.body = next,
                            .time = decimal(between(0.05, 0.5) * duration()),
                            .impulse = dice_.vector(mass_)});
    follows_a_finer_run();
  }

  // A cube of 1 m, whose waves cross it at this speed.
  Deformable& cube(double wave_speed) {
    scene_.solver.substeps = 1 + scene_.solver.substeps / 4;
    bob().kind = BodyKind::kinematic;
    scene_.deformables.push_back({.name = "cube",
                                  .mesh = box_mesh({1, 1, 1}, {1, 1, 1}),
                                  .density = mass_,
                                  .youngs_modulus = stiffness(wave_speed)});
    return scene_.deformables.back();
  }

  void soft_body() {
    scene_.solver.gravity.y = decimal(-between(1e-4, 1));
    cube(between(1, 5)).pins = {{.min = {-1, -1, -1}, .max = {0, 1, 1}}};
    follows_a_finer_run();
  }

  // A particle stops dead at a wall, however thin.
  void wall() {
    const double speed = between(0.1, 30);
    const double arrival = between(0.2, 0.8) * duration();
    const double half = between(1e-4, 0.1);
    bob().kind = BodyKind::kinematic;
    scene_.deformables.push_back({.name = "grain",
                                  .mesh = {.nodes = {{}}},
                                  .velocity = {decimal(speed), 0, 0},
                                  .mass_per_particle = mass_});
    scene_.colliders.push_back({.shape = Shape::box,
                                .position = {decimal(speed * arrival + half), 0, 0},
                                .size = {decimal(2 * half), 100, 100}});
    share_off_ = [=, mean = arrival - arrival * arrival / 2 / duration()](const Trajectory& run) {
      double error = 0;
      for (const Frame& frame : run.frames) {
        const double x = frame.particles[0][0].position.x.to_double();
        error = std::max(error, std::abs(x - speed * std::min(frame.time.to_double(), arrival)));
      }
      return error / (speed * mean);
    };
  }

  Dice dice_;
  Number mass_;
  Scene scene_;
  std::function<double(const Trajectory&)> share_off_;
};

}  // namespace

ShareOff share_off_path(double duration, std::size_t axis, const Path& path, double omega) {
  constexpr int kSamples = 4999;
  double mean = 0;
  double size = 0;
  for (int i = 0; i <= kSamples; ++i) mean += path(duration * i / kSamples) / (kSamples + 1);
  for (int i = 0; i <= kSamples; ++i)
    size = std::max(size, std::abs(path(duration * i / kSamples) - mean));
  return [=](const Trajectory& run) {
    double error = 0;
    for (const Frame& frame : run.frames) {
      const double t = frame.time.to_double();
      const BodyState& carrier = frame.bodies[kCarrier];
      error = std::max(
          error,
          std::abs((frame.bodies[kBob].position - carrier.position)[axis].to_double() - path(t)));
      if (omega == 0) continue;
      const double instant = 1e-4 / omega;
      const double speed = (path(t + instant) - path(t - instant)) / (2 * instant);
      error = std::max(
          error,
          std::abs((frame.bodies[kBob].velocity - carrier.velocity)[axis].to_double() - speed) /
              omega);
    }
    return error / size;
  };
}

KnownScene known_scene(unsigned seed) {
  // Two in three of these, and then a mechanism.
  if (seed % 3 == 2) return known_mechanism(seed / 3);
  return Maker(seed).make(seed - seed / 3);
}

}  // namespace validation
