// Family `published`: a published answer, and faults that users have reported in other engines.

#include <fmt/format.h>

#include "analysis/springs.hpp"
#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/oscillator_checks.hpp"
#include "cases/scenes.hpp"
#include "formats/toml/read_scene.hpp"
#include "solvers/fixed_world.hpp"
#include "wording.hpp"

namespace validation {
namespace {

void spring_pendulum(Study& study) {
  const Scene scene = stiff_pendulum();
  // The spring's own ringing is a micrometre in size, so it is the swing that shows in the error.
  // The rod's force turns at up to 2√2 rad/s. The integrator's loss goes as the square of a swing's
  // energy, where an oscillator's is linear in it, and that doubles the term in ω².
  study.converges({.claim = {"position", "At t = 10 s it tends to the published position."},
                   .scene = scene,
                   .substeps = {8, 16, 32, 64},
                   .error = stiff_pendulum_error,
                   .omega = 4,
                   .floor = 1e-8});
  if (!study.solver().follows_scheme) return;
  study.at_most({"exact", "The converged solution of the force law is the published one."},
                stiff_pendulum_error(record(kQuickExactSolver, scene, 600)),
                {1e-8, "m", "the published answer's own accuracy"});
}

// From the anchor, with ζ = 0.996, less than 1e-12 m of the start is left after a second.
void sag_and_time_step(Study& study) {
  const Oscillator spring{
      .mass = 1000, .stiffness = "1e6", .damping = 63000, .offset = 0, .gravity = "-9.81"};
  for (const char* dt : {"1e-5", "1e-4", "1e-3", "1e-2"}) {
    const Run run = study.run(spring.scene({.dt = dt, .duration = 1, .substeps = 1}),
                              (1 / (100 * Number(dt))).floor());
    study.near(
        {fmt::format("dt-{}", dt), fmt::format("With dt = {} s it sags 9.81 mm.", dt)},
        run.last("bob.x"), Number("-0.00981"),
        Bound{1e-12, "m", "what is left of the start after ω t = 32"} + run.position_rounding());
  }
}

void sag_and_iterations(Study& study) {
  const Oscillator spring{.damping = 20, .offset = 0, .gravity = "-9.81"};
  for (const int iterations : {1, 10, 1000}) {
    const Run run = study.run(spring.scene({.duration = 5, .iterations = iterations}));
    study.near(
        {fmt::format("iterations-{}", iterations),
         fmt::format("With {} it sags 0.0981 m.", reports::counted(iterations, "iteration"))},
        run.last("bob.x"), Number("-0.0981"),
        run.position_rounding() +
            Bound{.value = 1e-20, .basis = "what is left of the start after ω t = 50"});
  }
}

void through_the_anchor(Study& study) {
  const Oscillator released{};
  const Oscillator flicked{.offset = 0, .velocity = 1};
  converges_to(
      study,
      {"released", "With rest length zero it passes through the anchor: x tends to 0.1 cos 10t."},
      released, released.scene());
  converges_to(study, {"from-the-anchor", "Starting on the anchor, x tends to 0.1 sin 10t."},
               flicked, flicked.scene());

  Scene no_direction = Oscillator{.offset = 0}.scene();
  no_direction.springs[0].rest_length = 1;
  const Run run = study.run(no_direction);
  study.at_most(
      {"no-direction", "With a rest length and both anchors at one point, there is no impulse."},
      motion_size(run), no_difference("nothing is added"));
}

void dies_out(Study& study) {
  const Oscillator spring{.stiffness = Number::from_precise(square(2 * Precise::pi()))};
  const Scene scene = spring.scene({.duration = 3, .substeps = 1});
  const Run run = study.run(scene);
  const Precise kept = exp(-fit_mode(run.column("bob.x"), run.dt()).decay_rate);
  study.near({"kept", "At 1 Hz and one substep it keeps 72.1% of its amplitude a period."}, kept,
             Number("0.721"), {0.0005, "", "half of the figure's last digit"});
  study.near({"explained", "The figure that `validate` blames on the integrator is that one."},
             figures_of(scene, scene.springs[0]).value().kept_each_period, kept,
             run.position_rounding().times(1 / spring.offset, ""));
}

void strong_damping(Study& study) {
  const Oscillator spring = standard_spring(1);
  study.converges(
      {.claim = {"position", "x(0.5) tends to 0.00404277."},
       .scene = spring.scene({.duration = "0.5"}),
       .substeps = {8, 16, 32, 64},
       .error = [](const Run& run) { return abs(run.last("bob.x") - Number("0.00404277")); },
       .omega = spring.omega(),
       .floor = 5e-9});
  const Run run = study.run(spring.scene());
  study.not_above({"no-crossing", "It never crosses zero."}, -lowest(run.column("bob.x")), 0,
                  run.position_rounding());
}

void drag(Study& study) {
  for (const int hertz : {30, 60, 200}) {
    Scene scene = Oscillator{.stiffness = 0, .damping = 30, .offset = 0}.scene(
        {.dt = Number(1) / hertz, .duration = 3});
    scene.bodies[1].force = {800, 0, 0};
    const Run run = study.run(scene);
    study.near(
        {fmt::format("at-{}-hz", hertz), fmt::format("At {} Hz the terminal speed is F/c.", hertz)},
        run.last("bob.vx"), Number("80/3"),
        run.velocity_rounding(0) +
            Bound{.value = 1e-34, .basis = "what is left of the start after c t/m = 90"});
  }
}

void reported_force(Study& study) {
  for (const int substeps : {1, 4, 16}) {
    Scene scene{.solver = {.duration = "0.5", .substeps = substeps, .gravity = {0, "-9.81", 0}}};
    const std::size_t bob = scene.add({.name = "bob", .mass = 2, .position = {0, "-1.01962", 0}});
    scene.springs.push_back({.name = "cord",
                             .body_b = bob,
                             .rest_length = 1,
                             .stiffness = 1000,
                             .damping = 10,
                             .break_force = 20});
    const Run holding = study.run(scene);
    scene.springs[0].break_force = 19;
    study.near({fmt::format("force-at-{}", substeps), "2 kg at equilibrium report 19.62 N."},
               holding.last("cord.force"), Number("19.62"),
               holding.spring_force_rounding({2, 1000, 10}));
    study.holds({fmt::format("break-at-{}", substeps),
                 "A break force of 19 N breaks, and one of 20 N holds."},
                holding.last("cord.broken") == 0 && study.run(scene).at("cord.broken", "1/60") == 1,
                "the load is m g");
  }
}

void centre_of_mass(Study& study) {
  Scene scene = tumbling_pair("0.5");
  scene.solver.duration = 2;
  for (Body& body : scene.bodies) body.velocity = body.angular_velocity = {};
  const Run run = study.run(scene);
  const PreciseVector start = run.mechanics().center_of_mass(run.frames.front());
  study.at_most({"stays", "With masses 1 and 3 on a stretched off-centre spring, it stays put."},
                highest(run.each([&](const Frame& frame) {
                  return norm(run.mechanics().center_of_mass(frame) - start);
                })),
                run.position_rounding());
}

void zero_time_step(Study& study) {
  bool refused = false;
  try {
    parse_scene("[solver]\ndt = 0\nduration = 1\n[[body]]\nname = 'bob'\nmass = 1\n", "scene.toml");
  } catch (const InputError& error) {
    refused = std::string_view(error.what()).starts_with("scene.toml:2:");
  }
  study.holds({"scene", "A scene file with dt = 0 gets an error at that line."}, refused,
              "no frame could end");

  study.require_fixed("the rest is the library's");
  Scene scene = medley();
  scene.solver.damping_factor = "0.5";
  FixedWorld paused = build_world(scene);
  hooke::World steady = paused.world;
  for (int frame = 0; frame < 20; ++frame) {
    paused.world.step(paused.dt);
    paused.world.step(0);
    steady.step(paused.dt);
  }
  study.holds(
      {"library",
       "A world that takes a step of zero after each frame is, to the bit, one that does not."},
      std::ranges::equal(paused.world.bodies(), steady.bodies()) &&
          paused.world.deformable(0).positions == steady.deformable(0).positions &&
          paused.world.spring_force(0) == steady.spring_force(0) &&
          paused.world.frame_count() == steady.frame_count(),
      "exact: nothing is computed");
}

void long_spring(Study& study) {
  Scene scene = Oscillator{.offset = "4e9"}.scene({.duration = "1/60", .substeps = 1});
  scene.springs[0].rest_length = 1;
  const Run run = study.run(scene);
  study.near({"force",
              "A spring 4e9 m long, whose square is out of range, has the force k (|d| − L)/(1 + k "
              "h²/m)."},
             run.last("mount.force"), 100 * (Number("4e9") - 1) / (1 + Number("1/36")),
             run.force_rounding(1));
}

void literals(Study& study) {
  const Run run =
      study.run(parse_scene("[solver]\nduration = 1\n[[body]]\nname = 'bob'\nmass = 1\nposition = "
                            "[-5.08888E+1, '-1/2', 0]\n",
                            "scene.toml"));
  const Arithmetic& arithmetic = study.solver().arithmetic;
  study.near({"exponent", "-5.08888E+1 is read as −50.8888."}, run.last("bob.x"),
             Number(-508888) / 10000,
             {arithmetic.floats() ? 51 * arithmetic.relative : arithmetic.step / 2, "m",
              "one rounding", Kind::rounding});
  study.holds({"half", "−1/2 is −0.5, read or divided."},
              run.last("bob.y") == -0.5 && precise(hooke::Fix128(-1) / 2) == -0.5,
              "exact: a binary fraction");
}

void node_order(Study& study) {
  const Mesh mesh{.nodes = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                  .tetrahedra = {{0, 1, 2, 3}}};
  const Run run = study.run({.solver = {.duration = 1},
                             .deformables = {{.name = "part", .mesh = mesh, .density = 1000}}});
  study.at_most({"still", "A tetrahedron wound the other way stays still."}, motion_size(run),
                run.position_rounding());
  study.near({"volume", "Its volume is 1/6."}, run.last("part.volume"), Number("1/6"),
             run.position_rounding().times(2.4, "m³"));

  Scene wound{.solver = {.duration = "0.25"},
              .deformables = {{.name = "part", .mesh = mesh, .density = 1000}}};
  wound.deformables[0].deformation = {{{"0.9", "0.1", 0}, {0, 1, 0}, {0, 0, "1.2"}}};
  const Run one_way = study.run(wound);
  wound.deformables[0].mesh.tetrahedra = {{0, 1, 3, 2}};
  study.at_most({"either-way", "Deformed, it moves alike in either winding."},
                largest(gaps(one_way, study.run(wound))),
                one_way.position_rounding().times(2, "m"));
}

}  // namespace

Family published_cases() {
  return {{"spring-pendulum", "The stiff spring pendulum reaches its published answer.",
           spring_pendulum, citation::kMebdf},
          {"sag-and-time-step",
           "Sag does not change with the time step.",
           sag_and_time_step,
           citation::kOscillator,
           {promise::kSag}},
          {"sag-and-iterations",
           "More iterations do not stiffen a spring.",
           sag_and_iterations,
           citation::kOscillator,
           {promise::kNoIterations}},
          {"dies-out",
           "An undamped spring dies out, and the integrator is why.",
           dies_out,
           citation::kStabilityFunction,
           {promise::kAddedDamping}},
          {"strong-damping", "Strong damping stays on the analytic curve.", strong_damping,
           citation::kOscillator},
          {"drag", "Drag does not depend on the tick rate.", drag, citation::kOscillator},
          {"zero-length",
           "Rest length zero is a length like any other.",
           through_the_anchor,
           citation::kOscillator,
           {promise::kRestLength}},
          {"reported-force",
           "The reported force is right at any substeps.",
           reported_force,
           citation::kNewton,
           {promise::kSag}},
          {"centre-of-mass",
           "Internal forces do not move the centre of mass.",
           centre_of_mass,
           citation::kMomentum,
           {promise::kMomentum}},
          {"zero-time-step",
           "A time step of zero gives no NaN.",
           zero_time_step,
           citation::kSubstep,
           {promise::kZeroStep}},
          {"long-spring",
           "A squared length does not wrap round.",
           long_spring,
           citation::kOscillator,
           {promise::kWideIntermediates}},
          {"literals",
           "Numbers are read as they are written.",
           literals,
           citation::kExactArithmetic,
           {promise::kExactText}},
          {"node-order",
           "The order of a tetrahedron's nodes does not matter.",
           node_order,
           citation::kAnotherRun,
           {promise::kWinding}}};
}

}  // namespace validation
