// Family `clamps`: method `explicit` and its limit, and very stiff clamps under the other two.

#include <fmt/format.h>

#include "analysis/springs.hpp"
#include "cases/clamp_checks.hpp"
#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/oscillator_checks.hpp"

namespace validation {
namespace {

void symplectic_table(Study& study) {
  matches_published_errors(study, Method::explicit_forces, "symplectic Euler",
                           published_errors("symplectic-euler"));
}

/// A scene whose `bob` of 1 kg moves along x with this stiffness and damping.
using LinearScene = std::function<Scene(const Settings&, const Number&, const Number&)>;

// With a = k h² w and b = c h w, a substep multiplies the motion by a root of
// z² − (2 − a − b) z + 1 − b, which passes −1 at a + 2 b = 4. Here b = ½, so the limit is a = 3.
void has_explicit_limit(Study& study, const std::string& part, const LinearScene& scene_with) {
  const Settings settings{
      .dt = "0.1", .duration = 6, .substeps = 1, .method = Method::explicit_forces};
  const Number& h = settings.dt;
  const Number b = "0.5";
  for (const Number& a : {Number("2.97"), Number("3.03")}) {
    const bool stable = a + 2 * b < 4;
    const std::string name = part + (stable ? "-below" : "-above");
    const Scene scene = scene_with(settings, a / (h * h), b / h);
    // Rounding is magnified: above the limit, and along the axis of a stalk with no stiffness.
    const Run run = study.run_alone(scene);
    const Samples x = run.column("bob.x");
    const Precise half_sum = (2 - a - b) / 2;
    const Precise root = half_sum - sqrt(square(half_sum) - (1 - b));
    const Precise other_root = (1 - b) / root;
    const Precise& before = x[x.size() - 2];
    const Number& length = scene.springs[0].rest_length;
    const Precise swing = length == 0 ? 0 : largest_size(x) / length;
    const Bound radial_drift{.value = square(x.size() * a * swing) * root / (root - other_root),
                             .basis =
                                 "swinging by x/L for N substeps changes a spring's length, and so "
                                 "a, by up to N² a (x/L)² of itself"};
    study.near({name, fmt::format("1% {} the limit, a substep multiplies the {}'s motion by {}.",
                                  stable ? "below" : "above", part, root.general(4))},
               x.back() / before, root,
               run.position_rounding().times(2 / min(abs(before), abs(x[0])), "") +
                   Bound{.value = pow(other_root / root, x.size() - 2),
                         .basis = "what is left of the other root"} +
                   radial_drift);
    study.holds({name + "-warning", stable ? "There is no warning." : "There is a warning."},
                stability_warnings(scene).empty() == stable,
                "symplectic Euler is stable while k h² w + 2 c h w < 4");
  }
}

void explicit_limit(Study& study) {
  has_explicit_limit(study, "spring",
                     [](const Settings& settings, const Number& k, const Number& c) {
                       return Oscillator{.stiffness = k, .damping = c}.scene(settings);
                     });
  has_explicit_limit(study, "clamp",
                     [](const Settings& settings, const Number& k, const Number& c) {
                       Scene scene = bob_on_a_stalk(settings, 4 * k);  // κ = k L²
                       scene.springs[0].clamp_damping = c;
                       scene.bodies[1].position.x = "1e-8";
                       return scene;
                     });
}

/// The tumbling pair, turned and stretched so that its spring and both clamps start at rest.
Scene unbent_pair(const Settings& settings, const Number& kappa) {
  Scene scene = clamped_pair(settings);
  Spring& spring = scene.springs[0];
  for (Body& body : scene.bodies) body.orientation = {};
  const Vector d{spring.rest_length, 0, 0};
  scene.bodies[spring.body_b].position = spring.anchor_a + d - spring.anchor_b;
  spring.clamp_a = d;
  spring.clamp_b = -d;
  spring.clamp_torque = kappa;
  return scene;
}

void very_stiff(Study& study) {
  for (const Method method : kImplicitMethods) {
    for (const char* kappa : {"1e3", "1e6", "1e9"}) {
      const Settings settings{.duration = 5, .substeps = 1, .method = method};
      const Run run = study.run_alone(unbent_pair(settings, kappa));
      never_gains(
          study,
          under(method, {fmt::format("kappa-{}", kappa),
                         fmt::format("With κ = {}, a tumbling pair that starts unbent never has "
                                     "more kinetic energy than at first.",
                                     kappa)}),
          run, kinetic_energy(run));
    }
    study.run(unbent_pair({.duration = 1, .substeps = 1, .method = method}, "1e9"));
  }
}

}  // namespace

Family clamp_stability_cases() {
  return {{"symplectic-euler",
           "Under method explicit the standard spring has the errors of symplectic Euler engines.",
           symplectic_table,
           citation::kTabulatedErrors,
           {promise::kExplicit}},
          {"explicit-limit",
           "Method explicit is stable up to k h² w + 2 c h w = 4, and no further.",
           explicit_limit,
           citation::kStabilityFunction,
           {promise::kExplicit}},
          {"very-stiff",
           "The implicit methods stay bounded however stiff a clamp is.",
           very_stiff,
           citation::kClampLaw,
           {promise::kClampSoftening}}};
}

}  // namespace validation
