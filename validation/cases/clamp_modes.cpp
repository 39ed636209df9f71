// Family `clamps`: small motions, standing upright, and buckling.

#include <fmt/format.h>

#include "analysis/clamps.hpp"
#include "cases/clamp_checks.hpp"
#include "cases/families.hpp"

namespace validation {
namespace {

const Number kNudge = "0.001";  // rad

/// Leaning towards +x by an angle.
Rotation<Number> leaning(const Precise& angle) {
  return {Number::from_precise(cos(angle / 2)), 0, 0, Number::from_precise(-sin(angle / 2))};
}

/// A stalk whose clamp starts bent by a small angle, with 400 N/m to hold its length.
Scene bent_stalk(const Settings& settings, const Number& kappa) {
  Scene scene = bob_on_a_stalk(settings, kappa);
  scene.springs[0].stiffness = 400;
  scene.springs[0].clamp_a = Vector{kNudge, 1, 0};
  return scene;
}

Precise frequency_of(const Run& run) { return fit_mode(run.column("bob.x"), run.dt()).frequency; }

/// What a fitted frequency can owe to the size of the motion, and to rounding.
Bound fit_bound(const Run& run, const Precise& omega) {
  return Bound{square(2 * kNudge) * omega, "rad/s",
               "linear theory leaves out the square of the angle swept"} +
         run.position_rounding().times(omega / motion_size(run), "rad/s");
}

// With one clamp and a body that yields alike in both planes, κ tr W = 2 ω². The implicit methods
// then ring at asin(ω h/√(1 + 8 ω²h²))/h, and symplectic Euler at 2 asin(ω h/2)/h.
void rings_at(Study& study, const Claim& claim, const Scene& scene, const Precise& omega) {
  for (const Method method : kClampMethods) {
    const Run run = study.run(with_method(scene, method));
    const Precise scale = pow(omega, 3) * square(run.h());
    const Bound scheme =
        method == Method::explicit_forces
            ? Bound{scale / 20, "rad/s", "2 asin(ω h/2)/h is within ω³h²/20 of ω"}
            : Bound{4 * scale, "rad/s", "softening κ by 1 + 8 ω²h² lowers ω by at most 4 ω³h²"};
    study.near(under(method, claim), frequency_of(run), omega, scheme + fit_bound(run, omega));
  }
}

void sideways(Study& study) {
  rings_at(study, {"frequency", "A mass on a clamped spring sways at √(κ/(m L²))."},
           bent_stalk({.duration = 1, .substeps = 4}, 100), 5);
}

// The far end is free, so the body turns and slides at once: 12 (1/0.5 + 1/4) = 27.
void clamped_rocking(Study& study) {
  Scene scene = bent_stalk({.duration = 1, .substeps = 4}, 12);
  scene.bodies[1].inertia = Vector{"0.5", "0.5", "0.5"};
  scene.springs[0].clamp_a.reset();
  scene.springs[0].clamp_b = Vector{kNudge, -1, 0};
  rings_at(study, {"frequency", "A body clamped to a spring rocks at √(κ (1/I + 1/(m L²)))."},
           scene, sqrt(Precise(27)));
}

void softened(Study& study) {
  const Precise omega = 30;
  for (const Method method : kImplicitMethods) {
    const Scene scene = bent_stalk({.duration = "0.25", .substeps = 1, .method = method}, 3600);
    const Run run = study.run(scene);
    const Precise sine = sin(frequency_of(run) * run.h());
    const Precise divisor = square(omega * run.h() / sine);
    const Bound bound = fit_bound(run, omega).times(2 * divisor / omega, "");
    study.near(under(method, {"divisor", "At ω h = ½ it rings as if κ were divided by 3."}),
               divisor, 3, bound);
    study.near(under(method, {"explained", "The softening that `validate` warns of is that one."}),
               1 + clamp_figures(scene, scene.springs[0]).at(0).softening, divisor, bound);
  }
}

/// A flat box of 1 kg on an upright spring that is clamped at both ends. With the spring leaning
/// by φ and the box by θ, under a weight P and with ℓ = L − P/k, the energy is to second order
///   ½ κ φ² + ½ κ (θ − φ)² − ½ P (ℓ φ² + r θ²).
struct Stand {
  Number weight;
  Number kappa = 10;
  Number stiffness = 40;
  Number rest_length = 1;
  Number arm = "0.2";  ///< r, from the anchor up to the centre
  Number moment = "0.5";

  struct Shape {
    Precise squared_rate;
    Precise spring;  ///< φ
    Precise box;     ///< θ
  };

  [[nodiscard]] Precise length() const { return rest_length - weight / stiffness; }
  [[nodiscard]] Precise spring_stiffness() const { return 2 * kappa - weight * length(); }
  [[nodiscard]] Precise box_stiffness() const { return kappa - weight * arm; }
  [[nodiscard]] Precise determinant() const {
    return spring_stiffness() * box_stiffness() - square(kappa);
  }

  /// A root of det(K − ω² M) = 0: the slow one for −1, the fast one for +1. Here φ is `angle`.
  [[nodiscard]] Shape mode(int sign, const Precise& angle) const {
    const Precise l = length();
    const Precise a = square(l) * moment;
    const Precise b = spring_stiffness() * (square(arm) + moment) + box_stiffness() * square(l) +
                      2 * kappa * l * arm;
    const Precise root = (b + sign * sqrt(b * b - 4 * a * determinant())) / (2 * a);
    return {root, angle, angle * (spring_stiffness() - root * l * l) / (kappa + root * l * arm)};
  }

  /// How far sideways a force of 1 N at the centre moves it.
  [[nodiscard]] Precise compliance() const {
    return (box_stiffness() * square(length()) + 2 * kappa * length() * arm +
            spring_stiffness() * square(arm)) /
           determinant();
  }

  [[nodiscard]] Scene scene(Settings settings, const Shape& start = {}) const {
    settings.gravity = {0, -weight, 0};
    Scene made{.solver = settings};
    const std::size_t box = made.add(
        {.name = "box",
         .mass = 1,
         .position = {Number::from_precise(length() * sin(start.spring) + arm * sin(start.box)),
                      Number::from_precise(length() * cos(start.spring) + arm * cos(start.box)), 0},
         .orientation = leaning(start.box),
         .inertia = Vector{moment, 2 * moment - "0.03", moment}});
    made.springs.push_back({.body_b = box,
                            .anchor_b = {0, -arm, 0},
                            .rest_length = rest_length,
                            .stiffness = stiffness,
                            .clamp_a = Vector{0, 1, 0},
                            .clamp_b = Vector{0, -1, 0},
                            .clamp_torque = kappa});
    return made;
  }

  /// How much of its starting shape a run ends with, by the masses' inner product.
  [[nodiscard]] Precise share_kept(const Run& run) const {
    const auto along_start = [&](const Frame& frame) {
      const BodyState& start = run.frames.front().bodies[1];
      const BodyState& box = frame.bodies[1];
      return start.position.x * box.position.x +
             4 * moment * start.orientation.z * box.orientation.z;
    };
    return along_start(run.frames.back()) / along_start(run.frames.front());
  }
};

void two_modes(Study& study) {
  const Stand stand{.weight = 5};
  for (const int sign : {-1, 1}) {
    const Stand::Shape mode = stand.mode(sign, Number("1e-5"));
    const Precise omega = sqrt(mode.squared_rate);
    const Scene scene = stand.scene({.duration = "0.75"}, mode);
    const auto error = [&](const Run& run) {
      const Samples x = run.column("box.x");
      const Samples theory =
          run.each([&](const Frame& frame) { return x[0] * cos(omega * frame.time); });
      return largest_difference(x, theory) / abs(x[0]);
    };
    // Softening, at 4 h² κ tr W, is the term that follows the first-order one of ω h.
    converges_by_each_method(
        study, {.claim = {sign < 0 ? "sway" : "rock",
                          fmt::format("Started in one mode, it tends to cos ω t with ω = {} rad/s.",
                                      omega.general(6))},
                .scene = scene,
                .substeps = {2, 32, 64},
                .error = error,
                .unit = "",
                .omega = 4 * square(bending_rate(scene)) / omega +
                         omega * (1 + omega * scene.solver.duration / 2),
                .builds_up = false,
                .floor = 1e-7});
  }
}

void upright(Study& study) {
  const Stand stand{.weight = 5};
  const Number speed = "0.05";
  Scene clamped = stand.scene({.duration = 1, .substeps = 4});
  clamped.bodies[1].velocity = {speed, 0, 0};
  Scene unclamped = clamped;
  unclamped.solver.duration = 4;
  unclamped.springs[0].clamp_a = unclamped.springs[0].clamp_b = std::nullopt;
  unclamped.springs[0].clamp_torque = 0;

  // All of ½ m v² in the spring: x² = m v² × compliance.
  const Precise reach = speed * sqrt(stand.compliance());
  const Bound beyond_linear{square(reach / stand.length()), "", "the square of the lean"};
  for (const Method method : kClampMethods) {
    study.run(with_method(clamped, method));
    Scene for_longer = with_method(clamped, method);
    for_longer.solver.duration = unclamped.solver.duration;
    const Run held = study.run_alone(for_longer);
    study.not_above(
        under(method, {"clamped", "Pushed, the box sways no farther than its energy allows."}),
        largest_size(held.column("box.x")), reach,
        (softening_bound(clamped) + beyond_linear).times(reach, "m"));
    const Run fallen = study.run_alone(with_method(unclamped, method));
    study.holds(
        under(method, {"unclamped", "Without its clamps it falls below the spring's foot."}),
        lowest(fallen.column("box.y")) < 0, "an inverted pendulum has no stable rest");
  }
}

// The determinant (2κ − P ℓ)(κ − P r) − κ² vanishes at P = 10 N: 12.5 × 8 = 100. A box that starts
// in the shape that then costs no energy moves back under less weight, and away under more.
void buckling(Study& study) {
  const Stand critical{.weight = 10};
  const Stand::Shape neutral = critical.mode(-1, Number("1e-5"));
  const Number margin = "0.1";
  for (const Method method : kClampMethods) {
    const Settings settings{.duration = "0.1", .substeps = 16, .method = method};
    const auto growth = [&](const Number& weight) {
      const Stand stand{.weight = weight};
      return stand.share_kept(study.run_both(stand.scene(settings, neutral)).oracle) - 1;
    };
    const Precise below = growth(critical.weight - margin);
    const Precise above = growth(critical.weight + margin);
    study.holds(under(method, {"bracket", "It rights itself under 9.9 N and falls under 10.1 N."}),
                below < 0 && above > 0, "the sign of the energy's second derivative");
    // P ℓ is concave in P, so the load moves by up to ℓ/(ℓ − P/k) = 1.5 times the share that κ
    // does.
    study.near(
        under(method, {"load", "It buckles where (2κ − P ℓ)(κ − P r) = κ², at 10 N."}),
        critical.weight + margin * (below + above) / (below - above), critical.weight,
        softening_bound(critical.scene(settings)).times(1.5 * Precise(critical.weight), "N") +
            Bound{.value = square(margin) / critical.weight,
                  .basis = "interpolating between loads 1% to either side"});
  }
}

}  // namespace

Family clamp_mode_cases() {
  return {{"sideways",
           "Small sideways motion has the linearised frequency.",
           sideways,
           citation::kLinearisedClamp,
           {promise::kClampModes}},
          {"rocking",
           "Small rocking motion has the linearised frequency.",
           clamped_rocking,
           citation::kLinearisedClamp,
           {promise::kClampModes}},
          {"two-modes",
           "A loaded box on a spring clamped at both ends has the linearised modes.",
           two_modes,
           citation::kLinearisedClamp,
           {promise::kClampModes}},
          {"softening",
           "Too long a substep softens a clamp by 1 + 4 h² κ tr W.",
           softened,
           citation::kClampLaw,
           {promise::kClampSoftening}},
          {"upright",
           "A clamped spring holds a box upright, where a free one lets it topple.",
           upright,
           citation::kClampLaw,
           {promise::kClampModes}},
          {"buckling",
           "A clamped spring buckles at the load that theory gives.",
           buckling,
           citation::kLinearisedClamp,
           {promise::kClampModes}}};
}

}  // namespace validation
