// Solid balls that slip and roll.

#include "cases/contact_scenes.hpp"
#include "cases/phenomena.hpp"
#include "cases/scenes.hpp"

namespace validation {
namespace {

const Number kRollerRadius = "0.25";

Body resting_ball(std::string name, const Number& z = 0) {
  return solid_ball(std::move(name), kRollerRadius, {0, kRollerRadius, z});
}

// Of a ball's lowest point, on a surface with that normal.
Precise slip_speed(const BodyState& ball, const Vector& normal) {
  return norm(ball.velocity - cross(ball.angular_velocity, precise(kRollerRadius * normal)));
}

// The slip falls at 7μg/2, and the angular momentum about the floor stays.
Phenomenon thrown_sliding() {
  const Number friction = "0.2";
  const Number rolls_at = "0.3";
  const Number duration = "0.4";
  const Number speed = Number("3.5") * friction * kGravity * rolls_at;
  Scene scene = contact_on_floor({.duration = duration, .substeps = 1}, friction);
  const Vector heading{"0.6", 0, "0.8"};
  scene.add(moving(resting_ball("ball"), speed * heading));
  const auto slip_at = [](const Number& time) {
    return [=](const Run& run) { return slip_speed(run.frame_at(time).bodies[1], {0, 1, 0}); };
  };
  const Gain of_slip{.velocity = 3};
  return {
      "thrown-ball",
      "A ball thrown sliding rolls at 5v/7 after 2v/7μg.",
      citation::kRollingBall,
      promise::kRolling,
      scene,
      {final_velocities({"speed", "It ends at 5v/7."}, {5 * speed / 7 * heading}, 5 * speed / 7),
       {.claim = {"slips", "After 17/18 of that time, 1/18 of its slip is left."},
        .measure = slip_at(rolls_at * 17 / 18),
        .value = speed / 18,
        .unit = "m/s",
        .gain = of_slip},
       {.claim = {"rolls", "At that time none is."},
        .measure = slip_at(rolls_at),
        .unit = "m/s",
        .gain = of_slip,
        .scale = speed},
       {.claim = {"distance", "It is ahead of a ball that always rolled by 2v²/49μg."},
        .measure = [](const Run& run) { return norm(displacement_of(run, 1)); },
        .value = speed * (5 * duration + rolls_at) / 7,
        .unit = "m",
        .gain = kOfPosition,
        .error = one_substep_of_travel(2 * speed / 7)}},
      8,
      /*is_decoupled=*/true};
}

Phenomenon ball_on_slope() {
  const Number duration = "0.5";
  const Number least_friction = Slope::kTangent / Number("3.5");
  Scene scene = contact_on_floor({.duration = duration, .substeps = 1});
  for (const int side : {1, -1}) {
    Body ball = resting_ball(side > 0 ? "rolls" : "slips", side);
    ball.friction = least_friction * (1 + side * kThresholdMargin);
    scene.add(std::move(ball));
  }
  const Number free_speed = kGravity * Slope::kSine * duration;
  const Number speed = 5 * free_speed / 7;
  const auto slip_of = [](std::size_t body) {
    return [=](const Run& run) {
      return slip_speed(final_state(run, body), {Slope::kSine, Slope::kCosine, 0});
    };
  };
  return {
      "ball-on-slope",
      "A ball rolls down a slope at (5/7) g sin θ while tan θ ≤ 3.5 μ.",
      citation::kRollingBall,
      promise::kRolling,
      Slope::tilted(std::move(scene)),
      {final_velocities({"speed", "Its speed is that times t."}, {speed * Slope::kDownhill}, speed),
       {.claim = {"rolls", "With 0.1% more friction than it needs, it does not slip."},
        .measure = slip_of(1),
        .unit = "m/s",
        .gain = {.velocity = 3},
        .scale = kThresholdMargin * free_speed},
       {.claim = {"slips", "With 0.1% less, its slip grows at g (sin θ − 3.5 μ cos θ)."},
        .measure = slip_of(2),
        .value = kThresholdMargin * free_speed,
        .unit = "m/s",
        .gain = {.velocity = 3}},
       {.claim = {"distance", "It rolls half its acceleration times t²."},
        .measure = [](const Run& run) { return norm(displacement_of(run, 1)); },
        .value = speed * duration / 2,
        .unit = "m",
        .gain = kOfPosition,
        .error = one_substep_of_travel(speed)}},
      40,
      /*is_decoupled=*/true};
}

// Samples of a plane's distance interpolate exactly. The ball crosses from one cell to the next.
Phenomenon ball_on_grid() {
  const Number duration = "0.5";
  const Vector normal{Slope::kSine, Slope::kCosine, 0};
  Scene scene = contact_in_space({.duration = duration, .gravity = {0, -kGravity, 0}});
  Collider grid{.name = "ground",
                .shape = Shape::grid,
                .position = {"-0.7", "-0.9", "-1.1"},
                .friction = Number("0.5"),
                .counts = {3, 3, 3},
                .spacing = {1, 1, 1}};
  grid.values.reserve(27);
  for (int i = 0; i < 27; ++i)
    grid.values.push_back(dot(normal, grid.position + Vector{i % 3, i / 3 % 3, i / 9}));
  scene.colliders = {grid};
  scene.add(solid_ball("ball", kRollerRadius, kRollerRadius * normal));
  const Number speed = 5 * kGravity * Slope::kSine * duration / 7;
  return {
      "grid",
      "A ball rolls down a sampled grid as it does down a plane.",
      citation::kRollingBall,
      promise::kShapePairs,
      scene,
      {final_velocities({"speed", "It gains (5/7) g sin θ."}, {speed * Slope::kDownhill}, speed)},
      0,
      /*is_decoupled=*/true};
}

// Rolling gives v′ = (2/7) Ω × v. This ball's circle is about the table's own axis.
Phenomenon on_a_turntable() {
  const Number table = "3.5";
  const Number orbit = 2 * table / 7;
  const Number radius = "0.5";
  const Number duration = "0.5";
  Scene scene =
      contact_in_space({.duration = duration, .substeps = 1, .gravity = {0, -kGravity, 0}});
  scene.add(moving(solid_ball("ball", kRollerRadius, {radius, kRollerRadius, 0}),
                   {0, 0, -orbit * radius}, {(table - orbit) * radius / kRollerRadius, 0, 0}));
  scene.add({.name = "table",
             .kind = BodyKind::kinematic,
             .position = {0, "-0.1", 0},
             .angular_velocity = {0, table, 0},
             .box = Vector{2, "0.2", 2},
             .friction = Number("0.5")});
  const Precise angle = orbit * duration;
  const PreciseVector end{radius * cos(angle), kRollerRadius, -(radius * sin(angle))};
  return {"turntable",
          "A ball on a turntable circles at 2/7 of its rate.",
          "The ball on a turntable (Weltner 1979, American Journal of Physics 47, 984).",
          promise::kMovingObstacles,
          scene,
          {{.claim = {"place", "It is at its place on that circle."},
            .measure = [=](const Run& run) { return norm(final_state(run, 1).position - end); },
            .unit = "m",
            .gain = kOfPosition,
            .scale = radius * angle,
            .error = SubstepError{radius * orbit * angle,
                                  "ω h of the arc, of which Euler's method strays by half"}}},
          16,
          /*is_decoupled=*/true};
}

}  // namespace

std::vector<Phenomenon> rolling_phenomena() {
  return {thrown_sliding(), ball_on_slope(), ball_on_grid(), on_a_turntable()};
}

}  // namespace validation
