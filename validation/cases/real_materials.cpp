// Family `materials`: soft bodies under radau, at one substep of 1/60 s however stiff they are.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/measures.hpp"
#include "cases/soft_checks.hpp"
#include "hooke/soft_loads.hpp"
#include "scene/regions.hpp"
#include "solvers/fixed_world.hpp"

namespace validation {
namespace {

Settings at_one_substep(const Number& duration, const Vector& gravity = {}) {
  return {.duration = duration, .substeps = 1, .method = Method::radau, .gravity = gravity};
}

/// Holds the face x = `at` of a body that is under 2 m across.
Pin pin_at(const Number& at, std::string name) {
  return {.min = {at, -1, -1}, .max = {at, 1, 1}, .name = std::move(name)};
}

/// One stage loses most of every vibration in each substep, and ends at the same rest as three.
Scene settling(Deformable body, const Number& duration) {
  Scene scene{.solver = at_one_substep(duration), .deformables = {std::move(body)}};
  scene.solver.stages = 1;
  return scene;
}

struct RealMaterial {
  const char* name;
  Number youngs_modulus;
  Number poisson_ratio;
  Number density;
  Number sag;  ///< of CalculiX, with C3D4 on the same mesh
  Number percent;
};

// 100 × 20 × 20 mm in 200 tetrahedra. Its damping, which does not change the rest that it comes to,
// leaves e⁻²⁰ of the slowest vibration.
void cantilever_sag(Study& study, const RealMaterial& material) {
  require_small_strains(study);
  constexpr std::size_t kTip = 54;
  Scene scene{.solver = at_one_substep("2/3", {0, "-9.81", 0})};
  scene.deformables = {{.name = "beam",
                        .mesh = box_mesh({"0.1", "0.02", "0.02"}, {10, 2, 2}),
                        .density = material.density,
                        .youngs_modulus = material.youngs_modulus,
                        .poisson_ratio = material.poisson_ratio,
                        .pins = {pin_at("-0.05", "root")},
                        .stiffness_damping = "0.01"}};
  const Run run = long_run(study, scene, 1, 10);
  const Frame& end = run.frames.back();
  study.near({"sag", fmt::format("Its tip settles {} m down.", material.sag.text())},
             -end.particles[0][kTip].position.y, material.sag,
             target(material.percent).times(material.sag, "m"));
  const Precise weight = material.density * Number("4e-5") * Number("9.81");
  const Bound unsettled{1e-6, "", "what is left of the start"};
  study.at_most({"reaction", "The pin bears its whole weight."},
                norm(end.pins[0].force - PreciseVector{0, weight, 0}),
                unsettled.times(weight, "N"));
  study.at_most({"moment", "It bears the moment of that weight, about the root's middle."},
                norm(end.pins[0].torque - PreciseVector{0, 0, weight * Number("0.05")}),
                (unsettled + Bound{.value = square(material.sag / Number("0.1")),
                                   .basis = "the square of the slope, by which the arm shortens"})
                    .times(weight * Number("0.05"), "N·m"));
}

// Linear elements hold a uniform strain exactly. With the stretch s, P = −p cof F gives
// μ/s + λ′ (s³ − 1) − μ + p = 0, and iterating on that gains a factor of over 5 a round.
void under_pressure_all_round(Study& study) {
  for (const Number& ratio : {Number("0.3"), Number("0.499")}) {
    Deformable block = soft_block({"0.1", "0.1", "0.1"}, {2, 1, 1}, ratio);
    const Precise mu = block.youngs_modulus / (2 * (1 + ratio));
    const Precise lambda = mu / (1 - 2 * ratio);
    const Number pressure = 5000;
    Precise stretch = 1;
    for (int round = 0; round < 60; ++round)
      stretch = pow(1 + (mu - mu / stretch - pressure) / lambda, Precise(1) / 3);
    Scene scene = settling(std::move(block), "0.5");
    scene.soft_loads.push_back({.pressure = pressure});
    const Run run = study.run(scene);
    study.near({"volume-" + ratio.text(),
                fmt::format("With ν = {} it shrinks as the material's law says.", ratio.text())},
               run.last("block.volume"), pow(stretch, 3) / 1000,
               Bound{1e-15, "m³", "what is left of the start"} +
                   run.position_rounding().times(0.06, "m³"));
  }
}

// Its end has faces of equal area, but its particles belong to different numbers of them.
void pulled_by_its_end(Study& study) {
  Deformable bar = soft_block({"0.2", "0.1", "0.1"}, {2, 2, 2}, 0);
  bar.pins = {pin_at("-0.1", "root")};
  Scene scene = settling(bar, 1);
  const Number strain = "1e-6";
  const Number force = strain * bar.youngs_modulus / 100;
  scene.soft_loads.push_back(
      {.force = {force, 0, 0}, .region = Region{{"0.1", -1, -1}, {1, 1, 1}}});
  const Run run = long_run(study, scene, 2, 10);
  const Frame& end = run.frames.back();
  Precise worst;
  for (std::size_t i = 0; i < bar.mesh.nodes.size(); ++i) {
    const Number& x = bar.mesh.nodes[i].x;
    worst = max(worst, abs(end.particles[0][i].position.x - (x + strain * (x + Number("0.1")))));
  }
  const Bound nonlinear{strain, "", "terms in the square of the strain"};
  study.at_most({"uniform", "A force on its end is shared by area, so the strain is uniform."},
                worst, nonlinear.times(strain / 5, "m") + run.position_rounding());
  study.near({"reaction", "The pin's reaction equals the load."}, end.pins[0].force.x, -force,
             nonlinear.times(force, "N") + run.force_rounding(2));

  // A scene's shares are worked out before the library sees them, so a program's are checked here.
  study.require_fixed("the rest is the library's");
  const hooke::Region end_face = hooke::region_of(build_world(scene).world.deformable(0),
                                                  {hooke::Fix128(1) / 20, -1, -1}, {1, 1, 1});
  Samples shares(bar.mesh.nodes.size());
  for (const auto& [particle, share] : shares_of(bar, scene.soft_loads[0].region))
    shares[particle] = share;
  for (const auto& [particle, share] : end_face.shares) shares[particle] -= precise(share);
  study.at_most({"library", "The library's region_of gives those same shares."},
                largest_size(shares),
                {0x1p-56, "", "roundings of 2⁻⁶⁴ m in edges of 0.05 m, and of 2⁻⁶² in each sum",
                 Kind::rounding});
}

// The top bulges and shears, and the pressure acts on what it has become.
void pressed_from_above(Study& study) {
  Deformable block = soft_block({"0.1", "0.1", "0.1"}, {1, 1, 1}, "0.45");
  block.pins = {pin_at("-0.05", "base")};
  Scene scene = settling(std::move(block), 1);
  scene.soft_loads.push_back({.pressure = 20000, .region = Region{{"0.05", -1, -1}, {1, 1, 1}}});
  const Run run = long_run(study, scene, 10, 10);
  const Frame& end = run.frames.back();
  const auto corner = [&](std::size_t i) { return end.particles[0][i].position; };
  const PreciseVector area = cross(corner(7) - corner(1), corner(5) - corner(3)) / 2;
  study.at_most({"reaction", "The pin's reaction is the pressure times the deformed face's area."},
                norm(end.pins[0].force - 20000 * area),
                Bound{1e-9, "N", "what is left of the start"} + run.force_rounding(1));
  study.not_above({"bulges", "That area has grown by over 5%."}, Number("0.0105"), norm(area),
                  run.position_rounding().times(1, "m²"));
}

// Its lowest mode is above 10 kHz, so at 2 Hz it moves as one body to (2/10,000)².
void on_a_shaken_pin(Study& study) {
  require_small_strains(study);
  Deformable block = soft_block({"0.05", "0.05", "0.05"}, {1, 1, 1}, "0.3");
  block.youngs_modulus = "2e11";
  block.density = 8000;
  Scene scene{.solver = at_one_substep("0.5")};
  Pin pin = pin_at("-0.025", "mount");
  pin.shift = {0, "0.1", 0};
  pin.curve = add_curve(
      scene, {.sine = Sine{.frequency = 2, .phase = Number::from_precise(Precise::pi() / 2)}});
  block.pins = {pin};
  scene.deformables = {block};
  const Run run = long_run(study, scene, 5);
  const Precise omega = 4 * Precise::pi();
  const Precise peak = square(omega) / 10;
  Precise worst;
  for (const Frame& frame : std::span(run.frames).subspan(6))
    worst = max(worst, abs(frame.pins[0].force.y + peak * cos(omega * frame.time)));
  study.at_most({"reaction", "The pin exerts the whole mass times its acceleration."}, worst,
                Bound{peak * square(omega * run.h()), "N",
                      "a body too stiff to resolve has the stages' acceleration, of order 2"} +
                    run.force_rounding(1));
}

void turned_inside_out(Study& study) {
  for (const auto& [name, squeeze] :
       {std::pair<const char*, Number>{"flat", 0}, {"inverted", "-0.5"}}) {
    Deformable block = soft_block({"0.1", "0.1", "0.1"}, {2, 2, 2}, "0.45");
    block.deformation = {{{1, "0.1", 0}, {0, squeeze, 0}, {0, 0, 1}}};
    block.stiffness_damping = "0.002";
    Scene scene{.solver = at_one_substep(1), .deformables = {std::move(block)}};
    scene.solver.damping_factor = "0.5";
    const Run run = run_soft_alone(study, scene, 10);
    study.at_most({name, fmt::format("A block that starts {} regains its shape.", name)},
                  distortion(run),
                  Bound{1e-9, "m", "what is left of the start"} + run.position_rounding());
    study.holds(
        {fmt::format("{}-volume", name), "It is the right way out, and not its mirror image."},
        run.last("block.volume") > 0, "a mirror image has a negative volume");
  }
}

}  // namespace

Family real_material_cases() {
  Family cases{{"pressure",
                "A pressure all round shrinks a block, up to ν = 0.499.",
                under_pressure_all_round,
                citation::kNeoHookean,
                {promise::kSoftLoads}},
               {"traction",
                "A force on a face stretches a bar uniformly.",
                pulled_by_its_end,
                citation::kElasticBar,
                {promise::kSoftLoads, promise::kPinReactions}},
               {"pressed",
                "A pressure follows the face that it deforms.",
                pressed_from_above,
                citation::kStatics,
                {promise::kSoftLoads, promise::kPinReactions}},
               {"shaken",
                "A steel block follows a shaken pin.",
                on_a_shaken_pin,
                citation::kNewton,
                {promise::kPinReactions}},
               {"recovery",
                "Flat and inverted elements recover.",
                turned_inside_out,
                citation::kNeoHookean,
                {promise::kRealMaterials}}};
  // The silicone's is looser, as it sags far enough for the linear answer to be off.
  for (const RealMaterial& material :
       {RealMaterial{"silicone", "1e6", "0.45", 1100, "2.457376e-3", "0.5"},
        RealMaterial{"rubber", "5e6", "0.499", 1100, "3.925114e-4", "0.2"},
        RealMaterial{"steel", "2e11", "0.3", 7850, "9.858973e-8", "0.2"}}) {
    cases.push_back(
        {fmt::format("{}-cantilever", material.name),
         fmt::format("A {} cantilever sags as in CalculiX, at one substep.", material.name),
         [material](Study& study) { cantilever_sag(study, material); },
         "The linear answer of CalculiX 2.20, with C3D4 elements on the same mesh.",
         {promise::kRealMaterials, promise::kPinReactions},
         /*thorough_only=*/material.youngs_modulus == 1000000});
  }
  return cases;
}

}  // namespace validation
