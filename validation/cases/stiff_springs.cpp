// Family `oscillation`: springs far too stiff for their substep, and springs that break.

#include <fmt/format.h>

#include "analysis/springs.hpp"
#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/oscillator_checks.hpp"
#include "cases/random_networks.hpp"

namespace validation {
namespace {

void stiff_on_a_line(Study& study) {
  const Oscillator stiff{.stiffness = "1e12", .velocity = 1};
  const Oscillator viscous{.damping = "1e9", .velocity = 1};
  follows_backward_euler(
      study,
      {"stiffness", "With k = 1e12 the motion is still backward Euler's, which dies at once."},
      stiff, study.run(stiff.scene()));
  follows_backward_euler(
      study, {"damping", "With c = 1e9 the motion is still backward Euler's, which all but stops."},
      viscous, study.run(viscous.scene()));
}

// The spring starts at its rest length, so the kinetic energy is all there is to share out.
void stiff_off_centre(Study& study) {
  struct Variant {
    const char* name;
    Number stiffness;
    Number damping;
  };
  for (const Variant& variant : {Variant{"stiffness", "1e12", 0}, Variant{"damping", 10, "1e9"}}) {
    for (const int length : {0, 1}) {
      Scene scene{.solver = {.duration = 2}};
      const std::size_t box = scene.add({.name = "box",
                                         .mass = 1,
                                         .position = {length, 0, 0},
                                         .velocity = {"0.5", 1, "-0.3"},
                                         .angular_velocity = {1, 2, -3},
                                         .inertia = box_inertia(1, {1, "0.4", "0.6"})});
      const Vector anchor{"-0.5", "0.2", "0.3"};
      scene.springs.push_back({.body_b = box,
                               .anchor_a = anchor,
                               .anchor_b = anchor,
                               .rest_length = length,
                               .stiffness = variant.stiffness,
                               .damping = variant.damping});
      const Run run = study.run(scene);
      never_gains(
          study,
          {fmt::format("{}-length-{}", variant.name, length),
           fmt::format(
               "With k = {}, c = {} and rest length {}, kinetic energy never passes its start.",
               variant.stiffness.to_precise().general(3), variant.damping.to_precise().general(3),
               length)},
          run, kinetic_energy(run));
    }
  }
}

Scene hub_scene(const Number& stiffness, Method method) {
  Scene scene{.solver = {.duration = 1, .method = method}};
  const std::size_t hub = scene.add({.name = "hub", .mass = 1});
  for (const int speed : {1, -1, 0}) {
    const std::size_t spoke = scene.add({.name = fmt::format("spoke{}", scene.springs.size()),
                                         .mass = 10,
                                         .velocity = {speed, 0, 0}});
    scene.springs.push_back({.body_a = hub, .body_b = spoke, .stiffness = stiffness});
  }
  return scene;
}

// The sweep of docs/reference/method.md along the line: after x += h v, each spring in turn gives
// its ends the impulse p = −h k d/(1 + k h² w). A substep is linear, with an eigenvalue beyond 1.
Precise gain_by_sweeps(const Scene& scene) {
  const Precise h = scene.solver.substep();
  std::vector<Motion> line;
  for (const Body& body : scene.bodies) line.push_back({body.position.x, body.velocity.x});
  const auto energy = [&] {
    Precise sum;
    for (std::size_t i = 0; i < line.size(); ++i)
      sum += scene.bodies[i].mass * square(line[i].velocity) / 2;
    return sum;
  };
  const auto push = [&](std::size_t body, const Precise& impulse) {
    line[body].velocity += impulse / scene.bodies[body].mass;
    line[body].position += h * impulse / scene.bodies[body].mass;
  };
  const Precise start = energy();
  for (std::int64_t n = 0; n < scene.solver.frames() * scene.solver.substeps; ++n) {
    for (Motion& body : line) body.position += h * body.velocity;
    for (const Spring& spring : scene.springs) {
      const Precise k = spring.stiffness;
      const Precise w =
          scene.bodies[spring.body_a].inverse_mass() + scene.bodies[spring.body_b].inverse_mass();
      const Precise impulse = -h * k *
                              (line[spring.body_b].position - line[spring.body_a].position) /
                              (1 + k * h * h * w);
      push(spring.body_a, -impulse);
      push(spring.body_b, impulse);
    }
  }
  return energy() / start;
}

void hub(Study& study) {
  const Scene scene = hub_scene("1e6", Method::xpbd);
  const Run gaining = study.run(scene);
  const Samples gained = kinetic_energy(gaining);
  const Precise gain = gain_by_sweeps(scene);
  Bound grown =
      gaining.energy_rounding(gain * gained.front()).times(sqrt(gain) / gained.front(), "");
  grown.basis += "; growing as the speeds do";
  study.cite("For the gain, the sweep of docs/reference/method.md as a recurrence along a line.");
  study.near(
      {"gains", fmt::format("Under xpbd at k = 1e6, its kinetic energy grows {}-fold in a second.",
                            gain.general(2))},
      gained.back() / gained.front(), gain, grown);

  const std::vector<std::string> warnings = stability_warnings(scene);
  const auto is_quiet = [](const Scene& other) { return stability_warnings(other).empty(); };
  study.holds({"warned", "The scene gets a warning that names the cure."},
              warnings.size() == 1 && warnings[0].find("symmetric") != std::string::npos,
              "(k h² + c h) w is 4.8, above 1");
  study.holds(
      {"not-warned", "With the cure, or at k = 1e5, it gets none."},
      is_quiet(hub_scene("1e6", Method::symmetric)) && is_quiet(hub_scene("1e5", Method::xpbd)),
      "(k h² + c h) w is then 0.48");

  for (const char* stiffness : {"1e6", "1e9"}) {
    const Run run = study.run(hub_scene(stiffness, Method::symmetric));
    const Samples kinetic = kinetic_energy(run);
    never_gains(
        study,
        {fmt::format("cured-at-{}", stiffness),
         fmt::format("Under symmetric at k = {}, its kinetic energy never passes its start.",
                     stiffness)},
        run, kinetic);
    study.not_above({fmt::format("total-at-{}", stiffness),
                     "After a second its total energy is no more than at the start."},
                    run.last("energy"), kinetic.front(), run.energy_rounding(kinetic.front()));
    study.info(
        {fmt::format("stored-at-{}", stiffness),
         "On the way, stretch that the passes leave unsolved counts as up to this much elastic "
         "energy."},
        highest(
            run.each([&](const Frame& frame) { return run.mechanics().elastic_energy(frame); })),
        {.unit = "J", .basis = "½ k x² of a stretch of about h v, which never becomes motion"});
  }
}

void symmetric_alone(Study& study) {
  const Oscillator spring{.damping = 4, .velocity = "-0.5"};
  Scene scene = spring.scene({.method = Method::symmetric});
  follows_backward_euler(study,
                         {"length-zero", "With rest length zero it is backward Euler, as xpbd is."},
                         spring, study.run(scene));
  scene.springs[0].anchor_a = {-1, 0, 0};
  scene.springs[0].rest_length = 1;
  const Run run = study.run(scene);
  follows_backward_euler(study, {"with-length", "So it is with a rest length."}, spring, run);
  study.near({"force", "Its force is k x + c v, the damper's share included."},
             run.last("mount.force"), 100 * run.last("bob.x") + 4 * run.last("bob.vx"),
             run.spring_law_rounding({spring.mass, spring.stiffness, spring.damping}));
}

// The stretch is ±0.1 sin 10t, so the force reaches 5 N at t = π/60, at a speed of cos 30°.
void breaking(Study& study) {
  for (const int direction : {1, -1}) {
    const std::string load = direction > 0 ? "tension" : "compression";
    Scene scene{.solver = {.duration = "0.5", .substeps = 64}};
    const std::size_t bob =
        scene.add({.name = "bob", .mass = 1, .position = {1, 0, 0}, .velocity = {direction, 0, 0}});
    scene.springs.push_back(
        {.name = "mount", .body_b = bob, .rest_length = 1, .stiffness = 100, .break_force = 5});
    const Run run = study.run(scene);

    // Backward Euler loses a share ω² h t/2 of the amplitude, which delays the break by tan(ω t)/ω
    // of that.
    const Precise time = Precise::pi() / 60;
    const Precise speed = sqrt(Precise(3)) / 2;
    const Precise lost = 50 * run.h() * time;
    const Bound late{run.h() + lost / (20 * speed), "s",
                     "one substep, and the delay from backward Euler's loss of amplitude"};
    study.near({load + "-time", "In " + load + " it breaks when k |x| reaches the break force."},
               run.frames.back().springs[0].break_time, time, late);
    study.near({load + "-speed", "The body leaves with the speed that it had then."},
               run.last("bob.vx"), direction * speed,
               late.times(5, "m/s") + Bound{.value = lost, .basis = "that loss itself"});

    const Oscillator motion{.offset = 0, .velocity = 1};
    std::int64_t substeps = 1;
    while (motion.backward_euler(run.h(), substeps).position <= Number("0.05")) ++substeps;
    study.near(
        {load + "-substep", "The time reported is the end of the first substep past the limit."},
        run.frames.back().springs[0].break_time, substeps * run.h(),
        run.position_rounding().times(1, "s"));
    study.holds(
        {load + "-after", "Afterwards it is marked broken, and has no force and no energy."},
        run.at("mount.broken", "0.05") == 0 && run.last("mount.broken") == 1 &&
            run.last("mount.force") == 0 &&
            run.mechanics().elastic_energy(run.frames.back()) == 0 &&
            run.last("bob.vx") == run.at("bob.vx", "0.1"),
        "exact: a broken spring is skipped");
  }

  Scene damped = Oscillator{.damping = 50, .offset = 0, .velocity = 1}.scene({.duration = "0.5"});
  damped.springs[0].break_force = 5;
  const Run run = study.run(damped);
  study.holds({"damper-does-not-count", "A damper's force above the limit breaks nothing."},
              highest(run.column("mount.force")) > 5 && run.last("mount.broken") == 0,
              "the stretch stays under v m/c = 0.02 m, which is 2 N");
}

}  // namespace

Family stiff_spring_cases() {
  return {{"stiff",
           "One spring is stable at any stiffness and damping.",
           stiff_on_a_line,
           citation::kPassivity,
           {promise::kStableSpring}},
          {"stiff-off-centre",
           "So it is on an off-centre anchor.",
           stiff_off_centre,
           citation::kPassivity,
           {promise::kStableSpring}},
          {"hub",
           "A light hub among heavy bodies gains energy under xpbd, and not under symmetric.",
           hub,
           citation::kPassivity,
           {promise::kEnergyWarning}},
          {"random-networks",
           "Random stiff networks gain no energy under symmetric.",
           [](Study& study) { no_network_gains(study, Method::symmetric); },
           citation::kPassivity,
           {promise::kEnergyWarning}},
          {"symmetric",
           "For one spring, symmetric is the same as xpbd.",
           symmetric_alone,
           citation::kAnotherRun,
           {promise::kSymmetric}},
          {"breaking",
           "A spring breaks at its break force.",
           breaking,
           citation::kNewton,
           {promise::kBreaking}}};
}

}  // namespace validation
