// Family `joints`: the limits, friction and drives of a hinge and of a slider, under radau and
// xpbd.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/forced_oscillator.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/row_scenes.hpp"
#include "scene/methods.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

using Theory = std::function<Precise(const Precise& time)>;

/// One free coordinate q, of a hinge or a slider, with an inertia of 2 either way.
class Carriage {
 public:
  Carriage(Study& study, JointKind kind, Method method)
      : study_(study), is_hinge_(kind == JointKind::hinge), kind_(kind), method_(method) {}

  struct Setup {
    Joint joint;
    Number speed;
    std::optional<Curve> drive_curve;
    std::optional<Curve> push;  ///< a force or a torque along the axis
    Number duration = 1;
  };

  void run(const Setup& setup) {
    Mount mount{.part = {.mass = 2, .inertia = Vector{2, 2, 2}}, .joint = setup.joint};
    mount.joint.kind = kind_;
    mount.joint.axis = {0, 0, 1};
    (is_hinge_ ? mount.part.angular_velocity : mount.part.velocity).z = setup.speed;
    Scene scene = mount.scene(
        {.duration = setup.duration, .substeps = is_radau() ? 2 : 16, .method = method_});
    if (setup.drive_curve) scene.joints[0].curve = add_curve(scene, *setup.drive_curve);
    if (setup.push) {
      Load load{.body = Mount::kPart, .curve = add_curve(scene, *setup.push)};
      (is_hinge_ ? load.torque : load.force) = in_world({0, 0, 1});
      scene.loads.push_back(load);
    }
    run_ = study_.run(scene);
  }

  [[nodiscard]] bool is_radau() const { return method_ == Method::radau; }
  [[nodiscard]] Precise h() const { return run_->h(); }

  /// Of smooth motion of this rate and size.
  [[nodiscard]] Bound smooth(const Precise& omega, const Precise& size) const {
    return truncation(*run_, omega, size, "");
  }
  /// A substep of order 1 turns a body by 2 atan(ω h/2). Under radau only an event's substep does.
  [[nodiscard]] Bound turning(const Precise& speed) const {
    if (!is_hinge_) return {.basis = "nothing turns"};
    const Precise substeps = is_radau() ? 4 : run_->substeps_to(run_->frames.back());
    const Bound short_turns{substeps * pow(speed * h(), 3) / 12, "",
                            "(ω h)³/12 in each substep of order 1"};
    return is_radau() ? short_turns + smooth(speed / 2, 2) : short_turns;
  }

  void position_follows(const Claim& claim, const Theory& theory, const Bound& bound) const {
    study_.follows(
        named(claim), *run_, coordinate(), [&](const Frame& frame) { return theory(frame.time); },
        (bound + run_->position_rounding()).times(1, unit()));
  }
  void position_is(const Claim& claim, const Number& time, const Precise& value) const {
    study_.near(named(claim), run_->at(coordinate(), time), value,
                run_->position_rounding().times(1, unit()));
  }
  void stays_within(const Claim& claim, const Precise& low, const Precise& high) const {
    const Samples q = run_->column(coordinate());
    study_.not_above(named(claim), max(highest(q) - high, low - lowest(q)), 0,
                     run_->position_rounding().times(1, unit()));
  }
  void speed_is(const Claim& claim, const Number& time, const Precise& value) const {
    const BodyState& part = run_->frame_at(time).bodies[Mount::kPart];
    study_.near(named(claim), along_axis(is_hinge_ ? part.angular_velocity : part.velocity), value,
                run_->velocity_rounding().times(1, unit() + "/s"));
  }
  void effort_is(const Claim& claim, const Number& time, const Precise& value,
                 const std::optional<Bound>& bound = {}) const {
    const auto frame = static_cast<std::size_t>(run_->frame_at(time).index);
    const Bound rounding = run_->force_rounding(2);
    study_.near(named(claim),
                along_axis((is_hinge_ ? reaction_torques : reaction_forces)(*run_, "joint")[frame]),
                value, (bound ? *bound + rounding : rounding).times(1, is_hinge_ ? "N·m" : "N"));
  }

 private:
  static Precise along_axis(const PreciseVector& v) { return dot(v, precise(in_world({0, 0, 1}))); }
  [[nodiscard]] const char* coordinate() const {
    return is_hinge_ ? "joint.angle" : "joint.offset";
  }
  [[nodiscard]] std::string unit() const { return is_hinge_ ? "rad" : "m"; }
  [[nodiscard]] Claim named(const Claim& claim) const {
    return {fmt::format("{}-{}", method_name(method_), claim.name),
            fmt::format("Under {}, {}", method_name(method_), claim.sentence)};
  }

  Study& study_;
  bool is_hinge_;
  JointKind kind_;
  Method method_;
  std::optional<Run> run_;
};

// It meets the lower limit at 0.496 s, over two turns out, and the upper at 1.558 s.
void bounces_between_limits(Carriage& it) {
  const Number low = "-14.87";
  const Number high = "1.07";
  it.run(
      {.joint = {.min = low, .max = high, .restitution = "0.5"}, .speed = -30, .duration = "1.75"});
  const Precise first = low / -30;
  const Precise second = first + (high - low) / 15;
  it.position_follows(
      {"path", "it goes out to one limit and back to the other."},
      [&](const Precise& t) {
        return t < first    ? -30 * t
               : t < second ? low + 15 * (t - first)
                            : high - 7.5 * (t - second);
      },
      Bound{(45 + 22.5) * it.h(), "",
            "each bounce may be a substep out, times its change of speed"} +
          it.turning(30));
  it.speed_is({"lower", "it leaves the lower limit at e times its speed."}, 1, 15);
  it.speed_is({"upper", "it leaves the upper at e times that."}, "1.75", -7.5);
  it.stays_within({"within", "it passes neither."}, low, high);
}

// It arrives at 0.54 s, slower than the threshold, and is pulled off at 0.75 s.
void rests_on_a_limit(Carriage& it) {
  const Number high = "7.3";
  it.run({.joint = {.max = high, .restitution = "0.5", .bounce_threshold = 20},
          .speed = 12,
          .push = Curve{.points = {{"0.75", 11}, {"0.75", -8}}}});
  it.position_is({"rests", "below the threshold it stops dead at the limit."}, "0.7", high);
  it.effort_is({"carries", "the limit carries the load."}, "0.7", -11);
  it.speed_is({"lets-go", "the limit lets go when the load turns."}, 1, -1);
  it.effort_is({"free", "it then exerts nothing."}, 1, 0);
}

// Against a friction of 5 and a push of 2 it stops at 0.48 s. From 0.75 s a push of −9 drags it
// back.
void slides_and_sticks(Carriage& it) {
  it.run({.joint = {.friction = 5},
          .speed = "0.72",
          .push = Curve{.points = {{"0.75", 2}, {"0.75", -9}}}});
  it.position_follows(
      {"path", "it slows, sticks, and breaks away."},
      [](const Precise& t) {
        const Precise sliding = min(t, Number("0.48"));
        return Number("0.72") * sliding - 0.75 * square(sliding) - square(max(t - 0.75, 0));
      },
      (it.is_radau()
           ? Bound{(1.5 + 2) * square(it.h()) / 2, "", "a h²/2 in the one substep of each change"}
           : Bound{it.h() * 1.5 / 2, "", "a h t/2, as for any steady force"}) +
          it.turning(1));
  it.effort_is({"sliding", "while it slides, the joint exerts its whole friction."}, "0.25", -5);
  it.effort_is({"stuck", "while it sticks, the joint exerts just the load."}, "0.7", -2);
  it.speed_is({"no-creep", "it does not creep."}, "0.7", 0);
  it.speed_is({"breaks-away", "a greater load speeds it up by what is left of it."}, 1, -0.5);
}

// At its limit of 13 it gains 6.5 a second, and has its speed of 3 after 6/13 s.
void motor_at_its_limit(Carriage& it) {
  it.run({.joint = {.drive = motor(3, 13)}});
  it.position_follows(
      {"path", "it speeds up steadily, and then keeps its speed."},
      [](const Precise& t) {
        const Precise rising = min(t, Number("6/13"));
        return 3.25 * square(rising) + 3 * (t - rising);
      },
      (it.is_radau()
           ? Bound{6.5 * square(it.h()) / 2, "", "a h²/2 in the one substep of the change"}
           : Bound{6.5 * it.h() / 2, "", "a h t/2, as for any steady force"}) +
          it.turning(3));
  it.effort_is({"limit", "on the way it exerts its limit."}, "0.25", 13);
  it.speed_is({"speed", "it ends at its speed."}, 1, 3);
  it.effort_is({"idle", "it then exerts nothing."}, 1, 0);
}

void motor_on_a_curve(Carriage& it) {
  const Precise rate = rate_of("0.75");
  it.run({.joint = {.drive = motor(3)}, .drive_curve = sine_curve("0.75")});
  it.position_follows(
      {"path", "it moves by the integral of its curve."},
      [&](const Precise& t) { return 3 * (1 - cos(rate * t)) / rate; },
      it.smooth(rate, 3 / rate) + it.turning(3));
  it.speed_is({"speed", "its speed is the curve's at the end of a frame."}, "0.6",
              3 * sin(rate * Number("0.6")));
  it.effort_is({"effort", "it exerts the inertia times the curve's slope."}, "0.6",
               6 * rate * cos(rate * Number("0.6")), it.smooth(rate, 6 * rate));
}

// Over a turn each way.
void servo_on_a_curve(Carriage& it) {
  const Precise rate = rate_of("0.75");
  const Precise speed = 7 * rate;
  it.run({.joint = {.drive = Drive{.target = 7}},
          .speed = Number::from_precise(speed),
          .drive_curve = sine_curve("0.75")});
  const Bound none{.basis = "exact: the last stage is on the target"};
  it.position_follows(
      {"path", "it is on its target in every frame."},
      [&](const Precise& t) { return 7 * sin(rate * t); },
      it.is_radau() ? none
                    : Bound{pow(speed * it.h(), 3) / 12, "", "(ω h)³/12 in the last substep"});
  it.speed_is({"speed", "it has the target's speed."}, "0.6", speed * cos(rate * Number("0.6")));
  it.effort_is({"effort", "it exerts the inertia times the target's acceleration."}, "0.6",
               -2 * speed * rate * sin(rate * Number("0.6")), it.smooth(rate, 2 * speed * rate));
}

void spring_on_a_curve(Carriage& it) {
  const ForcedOscillator spring{.mass = 2, .stiffness = 50, .damping = 4};
  const Precise rate = rate_of("0.5");
  it.run({.joint = {.drive = Drive{.model = RowModel::force_spring,
                                   .target = "0.5",
                                   .stiffness = spring.stiffness,
                                   .damping = spring.damping}},
          .drive_curve = sine_curve("0.5")});
  const auto motion = [&](const Precise& t) { return spring.under_sine(rate, 0, t); };
  it.position_follows(
      {"path", "it is the forced oscillator, with a damper that aims at rest."},
      [&](const Precise& t) { return 25 * motion(t).position; }, it.smooth(5, 1) + it.turning(4));
  it.effort_is({"effort", "it exerts its law's force."}, 1,
               25 * (sin(rate) - 50 * motion(1).position - 4 * motion(1).velocity),
               (it.smooth(5, 1) + it.turning(4)).times(50 + 4 * 5, ""));
}

}  // namespace

Family joint_drive_cases() {
  Family cases;
  const auto add = [&](std::string_view name, std::string_view claim, void (*judge)(Carriage&),
                       const Promise& kept) {
    for (const auto& [kind, word] :
         {std::pair(JointKind::hinge, "hinge"), {JointKind::slider, "slider"}}) {
      cases.push_back({fmt::format("{}-{}", word, name),
                       fmt::format("A {} {}", word, claim),
                       [judge, which = kind](Study& study) {
                         for (const Method method : {Method::xpbd, Method::radau}) {
                           Carriage carriage(study, which, method);
                           judge(carriage);
                         }
                       },
                       citation::kJointedBody,
                       {kept}});
    }
  };
  add("limits-bounce", "bounces between far limits.", bounces_between_limits,
      promise::kJointLimits);
  add("limits-rest", "rests on a far limit, and leaves it.", rests_on_a_limit,
      promise::kJointLimits);
  add("friction", "slides, sticks and breaks away.", slides_and_sticks, promise::kJointFriction);
  add("drive-limited", "with a motor keeps to its limit.", motor_at_its_limit,
      promise::kJointDrives);
  add("drive-motor", "with a motor takes its speed from a curve.", motor_on_a_curve,
      promise::kJointDrives);
  add("drive-hard", "with a hard drive follows a curve.", servo_on_a_curve, promise::kJointDrives);
  add("drive-spring", "with a spring drive lags behind a curve.", spring_on_a_curve,
      promise::kJointDrives);
  return cases;
}

}  // namespace validation
