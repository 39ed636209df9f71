// Family `rows`: floors, ceilings and bounces.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/row_scenes.hpp"
#include "cases/scenes.hpp"

namespace validation {
namespace {

const Number kBallMass = 2;

/// A ball over a floor at x = 0. Each frame is one substep, so that no apex falls between frames.
struct Drop {
  Number height = 1;
  Number velocity;
  Number restitution;
  Number threshold;
  Number h = "1/600";
  Number duration;

  [[nodiscard]] Scene scene() const {
    Scene made =
        slider({.dt = h, .duration = duration, .substeps = 1, .gravity = {-kGravity, 0, 0}},
               kBallMass, height, {.min_force = 0});
    made.bodies[1].velocity.x = velocity;
    made.rows[0].restitution = restitution;
    made.rows[0].bounce_threshold = threshold;
    return made;
  }

  /// Of symplectic Euler with no floor.
  [[nodiscard]] Precise free_flight(const Frame& frame) const {
    return height + velocity * frame.time - kGravity * frame.time * (frame.time + h) / 2;
  }

  // Flight keeps H = x + v (v − g h)/(2 g), and an apex lies up to g h²/8 above H. A bounce at a
  // speed u from a gap x < h (u + g h) turns H into e² H + (1 − e²) x + e (1 − e) h u/2.
  [[nodiscard]] Bound rebound_bound(const Precise& apex) const {
    const Number& e = restitution;
    const Precise travel = h * (sqrt(2 * kGravity * apex) + kGravity * h);
    return {travel * (1 - e * e + e * (1 - e) / 2) + kGravity * h * h / 8, "m",
            "it turns up to one substep's travel s above the floor, which adds at most "
            "(1 − e) (1 + 3e/2) s, and g h²/8 at the apex"};
  }
};

Samples apexes(const Run& run) {
  const Samples x = run.column("bob.x");
  const Samples v = run.column("bob.vx");
  Samples found;
  for (std::size_t i = 1; i + 1 < x.size(); ++i) {
    if (v[i] > 0 && v[i + 1] <= 0) found.push_back(x[i]);
  }
  return found;
}

void open_floor(Study& study) {
  const auto flies = [&](const Claim& claim, const Drop& drop) {
    const Run run = study.run(drop.scene());
    study.follows(
        claim, run, "bob.x", [&](const Frame& frame) { return drop.free_flight(frame); },
        run.position_rounding());
  };
  flies({"above", "A body falls freely to within a centimetre of the floor."},
        {.restitution = "0.5", .duration = "0.45"});
  flies({"leaving", "The floor does not hold back a body that leaves it."},
        {.height = 0, .velocity = 2, .duration = "0.4"});
}

void landing(Study& study) {
  const Run run = study.run(Drop{.h = "1/60", .duration = 1}.scene());
  study.not_above({"no-sinking", "It never goes below the floor."}, -lowest(run.column("bob.x")), 0,
                  run.position_rounding());
  study.near({"rest", "With no restitution it stays on the floor."}, run.last("bob.x"), 0,
             run.position_rounding());
  study.near({"weight", "The floor reports its weight."}, run.last("row.force"),
             kBallMass * kGravity, run.constraint_force_rounding(kBallMass));

  const Run buried = study.run(Drop{.height = "-0.1", .h = "1/60", .duration = "0.5"}.scene());
  study.near({"buried", "A body that starts below the floor is lifted to it, not thrown."},
             highest(buried.column("bob.x")), 0, buried.position_rounding());
}

void bounces(Study& study) {
  const Drop drop{.restitution = "0.8", .h = "1/1000", .duration = "2.4"};
  const Run run = study.run(drop.scene());
  const Samples heights = apexes(run);
  Precise before = drop.height;
  for (std::size_t i = 0; i < 3; ++i) {
    study.near({fmt::format("apex-{}", i + 1), "An apex is e² times the one before."},
               heights.at(i), square(drop.restitution) * before,
               drop.rebound_bound(before) + run.position_rounding());
    before = heights[i];
  }
}

void ceiling(Study& study) {
  const Scene floor =
      Drop{.restitution = "0.8", .threshold = 3, .h = "1/120", .duration = 2}.scene();
  Scene mirrored = floor;
  mirrored.solver.gravity = -floor.solver.gravity;
  mirrored.bodies[1].position = -floor.bodies[1].position;
  mirrored.rows[0].drive = {.max_force = 0};
  const Samples below = study.run(floor).column("bob.x");
  const Run run = study.run(mirrored);
  study.follows(
      {"mirror", "It bounces and comes to rest as the mirror image of a floor."}, run, "bob.x",
      [&](const Frame& frame) { return -below.at(static_cast<std::size_t>(frame.index)); },
      run.position_rounding().times(2, "m"));
}

void threshold(Study& study) {
  const auto bounces_at = [&](const Number& speed) {
    const Drop drop{.height = "0.1", .restitution = "0.5", .threshold = speed, .duration = "0.5"};
    return study.run(drop.scene()).frames.back().events.count;
  };
  const Bound exactly{.basis = "exact: it arrives at √(2 g · 0.1 m) = 1.40 m/s, then at half that",
                      .kind = Kind::behaviour};
  study.near({"below", "Under a threshold of 1.45 m/s it never bounces."}, bounces_at("1.45"), 0,
             exactly);
  study.near({"above", "Under one of 1.35 m/s it bounces once."}, bounces_at("1.35"), 1, exactly);
}

void small_bounce(Study& study) {
  for (const int rate : {600, 6000}) {
    const Drop drop{
        .height = "0.1", .restitution = "0.5", .h = Number(1) / rate, .duration = "0.25"};
    const Run run = study.run(drop.scene());
    study.near({fmt::format("at-{}-hz", rate), "Dropped 0.1 m with e = 0.5, it rebounds 0.025 m."},
               apexes(run).at(0), Number("0.025"),
               drop.rebound_bound(drop.height) + run.position_rounding());
  }
}

// With e = 1 a bounce keeps H, and a ball let go from rest retraces its fall exactly.
void elastic(Study& study) {
  const Run run = study.run(Drop{.restitution = 1, .h = "1/60", .duration = 91}.scene());
  const Samples heights = apexes(run);
  study.holds({"count", "It bounces 100 times."}, heights.size() >= 100,
              "a bounce takes at most 2 √(2 · 1 m/g) = 0.903 s");
  study.not_above({"no-climb", "No apex is above 1 m."}, highest(heights), 1,
                  run.position_rounding());
  study.near({"no-loss", "None is below it."}, lowest(heights), 1, run.position_rounding());
}

}  // namespace

Family one_sided_row_cases() {
  return {
      {"open-floor",
       "A floor does not stop a body above it.",
       open_floor,
       citation::kRows,
       {promise::kOneSidedRow}},
      {"landing", "A floor stops a body on it.", landing, citation::kRows, {promise::kOneSidedRow}},
      {"bounces", "Bounce heights fall by e².", bounces, citation::kRows, {promise::kBounce}},
      {"ceiling",
       "A row that can only pull is a ceiling.",
       ceiling,
       citation::kRows,
       {promise::kOneSidedRow}},
      {"threshold",
       "Nothing bounces below the threshold.",
       threshold,
       citation::kRows,
       {promise::kBounce}},
      {"small-bounce",
       "No hidden threshold kills a small bounce.",
       small_bounce,
       citation::kRows,
       {promise::kBounce}},
      {"elastic",
       "Restitution 1 does not climb over 100 bounces.",
       elastic,
       citation::kRows,
       {promise::kBounce}}};
}

}  // namespace validation
