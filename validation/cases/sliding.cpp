// Boxes that stick and slide.

#include <fmt/format.h>

#include "cases/contact_scenes.hpp"
#include "cases/phenomena.hpp"
#include "cases/scenes.hpp"

namespace validation {
namespace {

// Too flat to tip, and with three different sides.
Body crate(std::string name, const Number& x = 0, const Number& z = 0) {
  return solid_box(std::move(name), {"0.4", "0.1", "0.3"}, {x, "0.05", z});
}

Scene crate_on_slope(const Number& friction, const Settings& settings) {
  Scene scene = contact_on_floor(settings, friction);
  scene.add(crate("crate"));
  return Slope::tilted(std::move(scene));
}

Precise downhill_speed(const Run& run) {
  return dot(final_state(run, 1).velocity, precise(Slope::kDownhill));
}

Phenomenon stuck_on_slope() {
  return {"slope-sticks",
          "A box on a slope with tan θ = 0.9 μ does not creep.",
          citation::kCoulomb,
          promise::kCoulombContact,
          crate_on_slope(Slope::kTangent / Number("0.9"), {.duration = 10}),
          {{.claim = {"creep", "It moves by under 1e-10 m in 10 s."},
            .measure = [](const Run& run) { return furthest_move(run, 1); },
            .unit = "m",
            .gain = kOfPosition,
            .promised = Bound{1e-10, "m", "the promise"}}}};
}

Phenomenon slope_threshold() {
  const Number duration = "0.5";
  Scene scene = contact_on_floor({.duration = duration});
  for (const int side : {-1, 1}) {
    Body body = crate(side < 0 ? "slides" : "stays", 0, side);
    body.friction = Slope::kTangent * (1 + side * kThresholdMargin);
    scene.add(std::move(body));
  }
  const Number speed = kThresholdMargin * kGravity * Slope::kSine * duration;
  Answer speeds =
      final_velocities({"speeds", "With μ 0.1% under tan θ it slides, and 0.1% over it stays."},
                       {speed * Slope::kDownhill, {}}, speed);
  speeds.promised = Bound{speed / 10, "m/s", "what a threshold that is off by 0.01% would give"};
  return {"slope-threshold",
          "A box begins to slide where tan θ passes μ.",
          citation::kCoulomb,
          promise::kCoulombContact,
          Slope::tilted(std::move(scene)),
          {speeds}};
}

Phenomenon sliding_down_slope() {
  const Number friction = "0.3";
  const Number duration = "0.5";
  const Number speed = kGravity * (Slope::kSine - friction * Slope::kCosine) * duration;
  return {
      "slope-slides",
      "On a steeper slope a box gains g (sin θ − μ cos θ).",
      citation::kCoulomb,
      promise::kCoulombContact,
      crate_on_slope(friction, {.duration = duration, .substeps = 1}),
      {{.claim = {"speed", "Its speed is that times t."},
        .measure = downhill_speed,
        .value = speed,
        .unit = "m/s",
        .gain = kOfVelocity},
       {.claim = {"distance", "It slides half that times t²."},
        .measure =
            [](const Run& run) { return dot(displacement_of(run, 1), precise(Slope::kDownhill)); },
        .value = speed * duration / 2,
        .unit = "m",
        .gain = kOfPosition,
        .error = one_substep_of_travel(speed)},
       {.claim = {"no-lift", "It does not lift off as it slides."},
        .measure =
            [](const Run& run) {
              return dot(displacement_of(run, 1), precise(Vector{Slope::kSine, Slope::kCosine, 0}));
            },
        .unit = "m",
        .gain = kOfPosition,
        .scale = Precise(0.05)}},
      40};
}

// A pyramid in place of the cone would stop the diagonal one up to 29% sooner.
Phenomenon skidding() {
  const Number speed = 2;
  const Number friction = "0.5";
  const std::vector<Vector> headings{{1, 0, 0}, {"20/29", 0, "21/29"}, {"-5/13", 0, "12/13"}};
  Scene scene = contact_on_floor({.duration = "0.5", .substeps = 2}, friction);
  for (std::size_t i = 0; i < headings.size(); ++i)
    scene.add(moving(crate(fmt::format("crate{}", i), 3 * i), speed * headings[i]));
  const Precise distance = speed * speed / (2 * friction * kGravity);
  const auto lengths = [=](const Run& run) {
    Samples along(headings.size());
    for (std::size_t i = 0; i < headings.size(); ++i)
      along[i] = dot(displacement_of(run, i + 1), precise(headings[i]));
    return along;
  };
  return {"skid",
          "A box skids straight for v²/2μg, on any heading.",
          citation::kCoulomb,
          promise::kCoulombContact,
          scene,
          {{.claim = {"distance", "It stops after v²/2μg."},
            .measure = [=](const Run& run) { return lowest(lengths(run)); },
            .value = distance,
            .unit = "m",
            .gain = kOfPosition,
            .error = one_substep_of_travel(speed)},
           {.claim = {"any-heading", "The skid is as long at 46° and at 113° as at 0°."},
            .measure = [=](const Run& run) { return highest(lengths(run)) - lowest(lengths(run)); },
            .unit = "m",
            .gain = {.position = 2},
            .scale = distance},
           {.claim = {"straight", "None leaves its line."},
            .measure =
                [=](const Run& run) {
                  Precise worst;
                  for (std::size_t i = 0; i < headings.size(); ++i) {
                    worst =
                        max(worst, abs(cross(displacement_of(run, i + 1), precise(headings[i])).y));
                  }
                  return worst;
                },
            .unit = "m",
            .gain = kOfPosition,
            .scale = distance}},
          48};
}

Phenomenon on_a_belt() {
  const Number speed = 1;
  const Number friction = "0.5";
  const Number duration = "0.25";
  Scene scene =
      contact_in_space({.duration = duration, .substeps = 2, .gravity = {0, -kGravity, 0}});
  scene.add(crate("crate"));
  scene.add({.name = "belt",
             .kind = BodyKind::kinematic,
             .position = {0, "-0.1", 0},
             .velocity = {speed, 0, 0},
             .box = Vector{4, "0.2", 2},
             .friction = friction});
  return {"belt",
          "A moving belt takes a box along.",
          citation::kCoulomb,
          promise::kMovingObstacles,
          scene,
          {final_velocities({"speed", "It ends at the belt's speed, which it does not change."},
                            {{speed, 0, 0}, {speed, 0, 0}}, speed),
           {.claim = {"slip", "It has slipped by v²/2μg."},
            .measure = [](const Run& run) { return run.last("belt.x") - run.last("crate.x"); },
            .value = speed * speed / (2 * friction * kGravity),
            .unit = "m",
            .gain = kOfPosition,
            .error = one_substep_of_travel(speed)}},
          96};
}

// It swings about the point d = μ g/ω² at which the spring equals the friction, and sticks where it
// turns back within d of the anchor.
Phenomenon on_a_spring() {
  const Number omega = 10;
  const Number friction = "0.5";
  const Number d = friction * kGravity / (omega * omega);
  Scene scene = contact_on_floor({.duration = "0.4", .substeps = 4}, friction);
  scene.springs.push_back({.body_b = scene.add(crate("crate", Number("2.5") * d)),
                           .anchor_a = {0, "0.05", 0},
                           .stiffness = omega * omega});
  return {"spring",
          "Friction takes 2μg/ω² from a spring's swing, and then holds it.",
          "The oscillator with Coulomb damping (Den Hartog, Mechanical Vibrations).",
          promise::kContactAmongJoints,
          scene,
          {{.claim = {"rest", "Let go from 2.5 μg/ω², it stops for good after 3 μg/ω²."},
            .measure = [](const Run& run) { return -displacement_of(run, 1).x; },
            .value = 3 * d,
            .unit = "m",
            .gain = kOfPosition,
            .error = SubstepError{Precise::pi() * omega * d * Number("1.5"),
                                  "π ω h of the amplitude, of which backward Euler damps half"}}},
          144};
}

// Without friction any loss of speed is the seam's.
Phenomenon over_a_seam() {
  Scene scene = contact_in_space({.duration = "0.25", .substeps = 1, .gravity = {0, -kGravity, 0}});
  for (const int side : {-1, 1}) {
    scene.colliders.push_back(
        {.shape = Shape::box, .position = {side, "-0.1", 0}, .size = {2, "0.2", 4}});
  }
  const Vector velocity{2, 0, "0.5"};
  scene.add(moving(crate("crate", "-0.26", -1), velocity));
  scene.add(moving(solid_ball("ball", "0.1", {"-0.26", "0.1", 0}), velocity));
  Body log = solid_capsule("log", {"0.1", "0.3"}, {"-0.26", "0.1", 1});
  log.orientation = {1, 0, 0, 1};
  scene.add(moving(std::move(log), velocity));
  Phenomenon made{"seam",
                  "Shapes slide over the seam between two level boxes.",
                  "Newton's first law.",
                  promise::kSeams,
                  scene,
                  {},
                  320};
  for (std::size_t i = 1; i < scene.bodies.size(); ++i) {
    const std::string& name = scene.bodies[i].name;
    made.answers.push_back(
        {.claim = {name, fmt::format("The {} keeps its velocity in every frame.", name)},
         .measure =
             [=](const Run& run) {
               return highest(run.each([&](const Frame& frame) {
                 return norm(frame.bodies[i].velocity - precise(velocity));
               }));
             },
         .unit = "m/s",
         .gain = kOfVelocity,
         .scale = norm(precise(velocity))});
    if (scene.bodies[i].box) continue;
    made.answers.back().error = SubstepError{velocity.x * velocity.x / Number("0.1"),
                                             "v² h/r: from a substep's travel away, the next box's "
                                             "edge is seen along a normal that leans by v h/r",
                                             /*is_regular=*/false};
  }
  return made;
}

}  // namespace

std::vector<Phenomenon> sliding_phenomena() {
  return {stuck_on_slope(), slope_threshold(), sliding_down_slope(), skidding(),
          on_a_belt(),      on_a_spring(),     over_a_seam()};
}

}  // namespace validation
