// Bodies that turn about their contacts: a tipping box, a rocking block and a ladder.

#include "cases/contact_scenes.hpp"
#include "cases/phenomena.hpp"
#include "cases/scenes.hpp"

namespace validation {
namespace {

// A box on one edge is an inverted pendulum, with φ″ = p² sin φ.
Precise toppling_rate(const Vector& size) {
  return sqrt(3 * kGravity / (2 * norm(precise(Vector{size.x, size.y, 0}))));
}

// About z, clockwise.
Precise lean_of(const BodyState& body) {
  return -2 * atan2(body.orientation.z, body.orientation.w);
}

Phenomenon tipping() {
  const Number height = "0.3";
  const Number duration = "0.5";
  Scene scene = contact_on_floor({.duration = duration, .substeps = 2}, 1);
  for (const int side : {-1, 1}) {
    const Number width = height * Slope::kTangent * (1 + side * kThresholdMargin);
    scene.add(
        solid_box(side < 0 ? "tips" : "stands", {width, height, "0.2"}, {0, height / 2, side}));
  }
  const Vector size = scene.bodies[1].box.value();
  const Precise p = toppling_rate(size);
  const Precise slope = atan2(Slope::kSine, Slope::kCosine);
  const Precise start = slope - atan2(size.x, size.y);
  const Precise angle = start * (exp(p * duration) + exp(-p * duration)) / 2;
  const Gain of_angle{.position = 1 / turning_radius(scene.bodies[1])};
  return {
      "tipping",
      "A box tips once tan θ passes its width over its height.",
      "The inverted pendulum about the box's edge.",
      promise::kToppling,
      Slope::tilted(std::move(scene)),
      {{.claim = {"tips", "One that is 0.1% too narrow leans away as cosh p t."},
        .measure = [=](const Run& run) { return lean_of(final_state(run, 1)) - slope; },
        .value = angle - start,
        .unit = "rad",
        .gain = of_angle,
        .error = SubstepError{p * angle, "a substep's turn, of which Euler's method errs by half"},
        .theory = Bound{pow(angle, 3) / 6, "rad", "what sin φ differs from φ by"}},
       {.claim = {"stands", "One that is 0.1% wider than it need be stands."},
        .measure = [=](const Run& run) { return lean_of(final_state(run, 2)) - slope; },
        .unit = "rad",
        .gain = of_angle,
        .scale = angle - start}},
      72};
}

// It lands at 0.19 s and at 0.50 s. Its energy above standing upright goes as the square of its
// spin at a landing.
Phenomenon rocking() {
  const Vector size{"0.1", "0.4", "0.3"};
  const Rotation<Number> lean{20, 0, 0, -1};
  Scene scene = contact_on_floor({.duration = "0.55", .substeps = 4}, 2);
  const Vector edge{size.x / 2, 0, 0};
  Body block = solid_box("block", size, edge + turned_by(lean, {-size.x / 2, size.y / 2, 0}));
  block.orientation = lean;
  const Precise upright = kGravity * size.y / 2;
  Precise energy = kGravity * block.position.y - upright;
  scene.add(std::move(block));

  const Number diagonal_squared = size.x * size.x + size.y * size.y;
  const Precise sine = size.x / sqrt(diagonal_squared);
  const Precise kept = 1 - 1.5 * square(sine);
  Phenomenon made{"rocking",
                  "Each landing of a slender block keeps 1 − 1.5 sin² α of its spin.",
                  "Housner 1963, Bulletin of the Seismological Society of America 53, 403.",
                  promise::kToppling,
                  scene,
                  {},
                  600};
  const auto add_landing = [&](const Claim& claim, const Number& before, const Number& after) {
    const Precise spin = sqrt(6 * energy / diagonal_squared);
    made.answers.push_back(
        {.claim = claim,
         .measure =
             [=](const Run& run) {
               return sqrt((run.at("energy", after) - upright) /
                           (run.at("energy", before) - upright));
             },
         .value = kept,
         .gain = {.position = 2 * kGravity / energy, .velocity = 4 / sqrt(energy)},
         .error = SubstepError{
             4 * square(toppling_rate(size)) * sine / spin,
             "as a share of the spin, what gravity adds to it in 4 substeps: the 1½ before the "
             "landing and after it, and the ½ by which each reading of the energy lags",
             /*is_regular=*/false}});
    energy *= square(kept);
  };
  add_landing({"first", "The first landing keeps that share."}, 0, "1/3");
  add_landing({"second", "So does the second, on the other edge."}, "1/3", "0.55");
  return made;
}

// The centres of a capsule's ends slide on two planes, as the ends of a rod do. The wall's force
// goes as sin θ (3 cos θ − 2 cos θ₀), so over sin θ it is linear in the top's height.
Phenomenon ladder() {
  const Capsule shape{"0.05", 2};
  const Rotation<Number> lean{3, 0, 0, 1};
  Scene scene = contact_on_floor({.duration = "0.5", .substeps = 1});
  scene.colliders[0].position.y = -shape.radius;
  scene.colliders.push_back(
      {.name = "wall", .position = {-shape.radius, 0, 0}, .normal = {1, 0, 0}});
  Body body = solid_capsule("ladder", shape, {"0.6", "0.8", 0});
  body.orientation = lean;
  const Precise height = Number(2) / 3 * body.position.y;  // of its centre, as it leaves
  const Precise spin = sqrt(kGravity * height / (1 + body.inertia.value().z));
  scene.add(std::move(body));

  const auto leaving_height = [](const Run& run) {
    const Samples forces = run.column("ladder.cx");
    std::size_t last = forces.size() - 1;
    while (last > 2 && !(forces[last] > 0)) --last;
    // Two frames before the last that pushes, as that may have pushed for only part of a substep.
    const PreciseVector& a = run.frames[last - 2].bodies[1].position;
    const PreciseVector& b = run.frames[last - 1].bodies[1].position;
    const Precise at_a = forces[last - 2] / a.x;
    const Precise at_b = forces[last - 1] / b.x;
    return 2 * (b.y + (b.y - a.y) * at_b / (at_a - at_b));
  };
  return {"ladder",
          "A ladder on a smooth floor leaves a smooth wall at 2/3 of its height.",
          "The sliding ladder (Morin, Introduction to Classical Mechanics, chapter 8).",
          promise::kToppling,
          scene,
          {{.claim = {"height", "The wall's force runs out with its top at that height."},
            .measure = leaving_height,
            .value = 2 * height,
            .unit = "m",
            .gain = {.position = 10, .force = 1},
            .error = SubstepError{4 * spin * sqrt(1 - square(height)),
                                  "the top's travel in 2 substeps: a force is that of the "
                                  "substep's start, and the motion is ahead by half of one"}},
           {.claim = {"speed", "It keeps the level speed with which it left."},
            .measure = [](const Run& run) { return run.last("ladder.vx"); },
            .value = spin * height,
            .unit = "m/s",
            .gain = kOfVelocity,
            .error = SubstepError{square(spin) * height,
                                  "the share ω h of it, by which the contacts' arms lag",
                                  /*is_regular=*/false}}},
          128};
}

}  // namespace

std::vector<Phenomenon> toppling_phenomena() { return {tipping(), rocking(), ladder()}; }

}  // namespace validation
