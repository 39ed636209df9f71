// Joints, loads and shifts whose motions have closed forms.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/joints.hpp"
#include "tests/known_scenes.hpp"

namespace validation {
namespace {

class MechanismMaker {
 public:
  explicit MechanismMaker(unsigned seed) : dice_(seed), mass_(dice_.magnitude(-4, 4)) {
    scene_.name = "random";
    scene_.solver = {.dt = "0.05",
                     .duration = Number("0.05") * (4 + dice_.below(9)),
                     .substeps = static_cast<int>(between(1, 200))};
    if (dice_.below(3) != 0) use_radau(dice_, scene_.solver);
    scene_.add({.name = "carrier", .kind = BodyKind::kinematic});
    scene_.add({.name = "bob", .mass = mass_, .inertia = sphere_inertia(mass_, "0.1")});
  }

  KnownScene make(unsigned kind) && {
    using Self = MechanismMaker;
    const std::pair<const char*, void (Self::*)()> kinds[] = {
        {"forced", &Self::forced},     {"shaken", &Self::shaken}, {"pulse", &Self::pulse},
        {"friction", &Self::friction}, {"stop", &Self::stop},     {"joint", &Self::swing}};
    const auto& [name, build] = kinds[kind % std::size(kinds)];
    (this->*build)();
    return {name, scene_, std::move(share_off_)};
  }

 private:
  double between(double low, double high) { return any_between(dice_, low, high); }
  [[nodiscard]] double duration() const { return scene_.solver.duration.to_double(); }
  Body& bob() { return scene_.bodies[kBob]; }

  void follows(std::size_t axis, const Path& path, double omega = 0) {
    share_off_ = share_off_path(duration(), axis, path, omega * 0.05 > 2 ? omega : 0);
  }

  Joint& join(Joint joint) {
    joint.body_a = kCarrier;
    joint.body_b = kBob;
    return scene_.joints.emplace_back(placed(scene_, std::move(joint)));
  }
  Joint& slider() { return join({.axis = {1, 0, 0}, .kind = JointKind::slider}); }

  void add_spring(double omega) {
    slider().drive = {.model = RowModel::force_spring, .stiffness = mass_ * decimal(omega * omega)};
  }

  // Often one that the frames, or the substeps, always catch at zero. Returns its rate.
  double add_sine() {
    const std::size_t choice = dice_.below(4);
    const Number hertz = choice == 0   ? 1 / scene_.solver.dt
                         : choice == 1 ? 1 / scene_.solver.dt * std::min(scene_.solver.substeps, 8)
                                       : decimal(between(0.5, 100));
    scene_.curves.push_back({.name = "sine", .sine = Sine{hertz}});
    return 2 * std::numbers::pi * hertz.to_double();
  }

  // x″ + ω² x = a sin Ω t, from x = 0 at this speed.
  void rings(double omega, double drive, double push, double speed) {
    const double swing = push / (omega * omega - drive * drive);
    follows(
        0,
        [=](double t) {
          return swing * std::sin(drive * t) +
                 (speed - swing * drive) / omega * std::sin(omega * t);
        },
        omega);
  }

  void forced() {
    const double omega = between(2, 200);
    const Number push = decimal(between(0.01, 100));
    add_spring(omega);
    scene_.loads.push_back({.body = kBob, .force = {mass_ * push, 0, 0}, .curve = 0});
    rings(omega, add_sine(), push.to_double(), 0);
  }

  void shaken() {
    const double omega = between(2, 200);
    const Number reach = decimal(between(1e-4, 1));
    add_spring(omega);
    scene_.bodies[kCarrier].shift.x = reach;
    scene_.bodies[kCarrier].curve = 0;
    const double drive = add_sine();
    rings(omega, drive, reach.to_double() * drive * drive, -reach.to_double() * drive);
  }

  // A push that may be over between two stages.
  void pulse() {
    const Number start = decimal(between(0.1, 0.5) * duration());
    const Number length = decimal(between(1e-5, 0.1));
    const Number end = start + length;
    scene_.curves.push_back(
        {.name = "pulse", .points = {{start, 0}, {start, 1}, {end, 1}, {end, 0}}});
    scene_.loads.push_back({.body = kBob, .force = {mass_ / length, 0, 0}, .curve = 0});
    if (dice_.below(2) == 0) slider();
    follows(0, [from = start.to_double(), lasts = length.to_double()](double t) {
      const double pushed = std::clamp(t - from, 0.0, lasts);
      return pushed * pushed / (2 * lasts) + std::max(t - from - lasts, 0.0);
    });
  }

  void friction() {
    const double speed = between(0.01, 10);
    const double halt = between(0.02, 2) * duration();
    bob().velocity.x = decimal(speed);
    slider().friction = mass_ * decimal(speed / halt);
    follows(0, [=](double t) {
      t = std::min(t, halt);
      return speed * t * (1 - t / (2 * halt));
    });
  }

  void stop() {
    const double speed = between(0.01, 10);
    const double arrival = between(0.2, 0.8) * duration();
    const double kept = dice_.below(2) == 0 ? 0 : between(0.3, 1);
    bob().velocity.x = decimal(speed);
    Joint& joint = slider();
    joint.max = decimal(speed * arrival);
    joint.restitution = decimal(kept);
    follows(0,
            [=](double t) { return speed * (t < arrival ? t : arrival - kept * (t - arrival)); });
  }

  // Let go level, on any joint that lets it swing in the plane. θ″ = (g L/(L² + r²)) cos θ.
  void swing() {
    const Number length = decimal(between(0.1, 3));
    scene_.solver.gravity.y = -10;
    bob().position.x = length;
    constexpr std::array kKinds{JointKind::hinge, JointKind::ball, JointKind::cylindrical,
                                JointKind::universal, JointKind::distance};
    Joint joint{.kind = kKinds[dice_.below(kKinds.size())]};
    if (preset_of(joint.kind).has_axis) joint.axis = {0, 0, 1};
    if (joint.kind == JointKind::universal) joint.axis_b = {0, 1, 0};
    if (joint.kind == JointKind::distance) joint.anchor_b = bob().position;
    const double arm = length.to_double();
    const double rate = 10 * arm / (arm * arm + (joint.kind == JointKind::distance ? 0 : 0.004));
    join(joint);
    follows(1, [=](double t) {
      constexpr int kSteps = 400;  // of the leapfrog method, which is then right to 1e-4
      const double h = t / kSteps;
      double angle = 0;
      double spin = rate * h / 2;
      for (int i = 0; i < kSteps; ++i) {
        angle += h * spin;
        spin += h * rate * std::cos(angle);
      }
      return -arm * std::sin(angle);
    });
  }

  Dice dice_;
  Number mass_;
  Scene scene_;
  ShareOff share_off_;
};

}  // namespace

KnownScene known_mechanism(unsigned seed) { return MechanismMaker(seed).make(seed); }

}  // namespace validation
