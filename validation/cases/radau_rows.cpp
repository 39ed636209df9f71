// Family `radau`: rows, in one regime and from one to another.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/recurrence.hpp"
#include "cases/row_scenes.hpp"

namespace validation {
namespace {

Settings by_radau(const Number& duration, const Vector& gravity = {}) {
  return {.duration = duration, .substeps = 1, .method = Method::radau, .gravity = gravity};
}

void spring_rows_are_springs(Study& study) {
  const Oscillator spring{.mass = 2, .damping = 4};
  const auto follows = [&](const Claim& claim, RowModel model, const Number& per_mass) {
    const Drive drive{.model = model,
                      .stiffness = spring.stiffness / per_mass,
                      .damping = spring.damping / per_mass};
    follows_recurrence(study, claim, spring,
                       study.run(slider(by_radau("0.25"), spring.mass, spring.offset, drive)));
  };
  follows({"force-spring", "A force_spring follows the recurrence of a spring."},
          RowModel::force_spring, 1);
  follows({"force-based", "So does a force_based row."}, RowModel::force_based, 1);
  follows({"acceleration-spring", "So does an acceleration_spring, whose k and c are for 1 kg."},
          RowModel::acceleration_spring, spring.mass);
  follows({"acceleration-based", "So does an acceleration_based row."},
          RowModel::acceleration_based, spring.mass);
}

// The spring would pull with over 6 N until x = 0.06, which the body does not reach.
void spring_at_its_limit(Study& study) {
  const Run run = study.run(
      slider(by_radau("0.5"), 2, 1,
             {.model = RowModel::force_spring, .stiffness = 100, .min_force = -6, .max_force = 6}));
  study.follows(
      {"position", "It pulls with its limit, and a steady force is integrated exactly."}, run,
      "bob.x", [](const Frame& frame) { return 1 - 1.5 * square(frame.time); },
      run.position_rounding());
  study.near({"force", "It reports that limit."}, run.last("row.force"), -6, run.force_rounding(2));
}

Scene on_a_rope(const Vector& position, const Vector& velocity, const Number& duration) {
  Scene scene{.solver = by_radau(duration, {0, -20, 0})};
  const std::size_t bob =
      scene.add({.name = "bob", .mass = 2, .position = position, .velocity = velocity});
  scene.rows.push_back({.name = "rope",
                        .body_b = bob,
                        .kind = RowKind::distance,
                        .drive = {.target = 1, .max_force = 0}});
  return scene;
}

void taut_rope(Study& study) {
  const Run run = study.run(on_a_rope({"0.6", "-0.8", 0}, {0, 0, 3}, "0.5"));
  study.follows(
      {"circle", "A conical pendulum on it keeps the full order."}, run, "bob.x",
      [](const Frame& frame) { return Number("0.6") * cos(5 * frame.time); },
      truncation(run, 5, Number("0.6"), "m") + run.position_rounding());
  study.near({"tension", "It reports the tension m g L/depth."}, run.last("rope.force"), -50,
             truncation(run, 5, 50, "N") + run.force_rounding(2));
}

// It falls 0.8 m in 0.283 s. The rope then takes the speed along it, and leaves 0.6 of √32 m/s.
void slack_rope(Study& study) {
  const Run run = study.run(with_substeps(on_a_rope({"0.6", 0, 0}, {}, "0.4"), 4));
  study.near({"falls", "While the rope is slack the fall is exact."}, run.at("bob.y", "0.25"),
             -0.625, run.position_rounding());
  study.near({"energy", "The jerk takes the energy of the speed along the rope."},
             run.last("energy"), Number("-20.48"),
             Bound{2 * sqrt(32) * (20 + 32) * run.h(), "J",
                   "m v δv, with δv = (g + v²/L) h in the one substep of the jerk"} +
                 run.energy_rounding(32));
}

// It lands at 0.316 s with 6.32 m/s.
void bouncing_ball(Study& study) {
  Scene scene = slider(by_radau("0.5", {-20, 0, 0}), 2, 1, {.min_force = 0});
  scene.solver.substeps = 4;
  scene.rows[0].restitution = "0.8";
  const Run run = study.run(scene);
  const Precise landed = ceil(sqrt(Precise(1) / 10) / run.h()) * run.h();
  const Precise leaves = Number("0.8") * 20 * (landed - run.h());
  study.follows(
      {"path", "It leaves the floor at the end of the substep, at e times its speed at the start."},
      run, "bob.x",
      [&](const Frame& frame) {
        const Precise since = frame.time - landed;
        return since < -run.h() / 2 ? 1 - 10 * square(frame.time) : since * (leaves - 10 * since);
      },
      run.position_rounding());
}

// The body swings its own z far from the world's, where a torque about either would do work.
void held_twist(Study& study) {
  Scene scene{.solver = by_radau("0.5")};
  const std::size_t box = scene.add(
      {.name = "box", .mass = 1, .angular_velocity = {2, 1, 0}, .inertia = Vector{2, 4, 3}});
  scene.rows.push_back({.body_b = box, .kind = RowKind::angular, .axis = {0, 0, 1}});
  const Run run = study.run(scene);
  study.follows(
      {"energy", "It keeps its energy."}, run, "energy", [](const Frame&) { return Precise(6); },
      truncation(run, 2 * sqrt(5), 6, "J") + run.energy_rounding(6));
}

// The least Σ w λ², with equal w, shares a load equally.
void redundant_rows(Study& study) {
  Scene scene = slider(by_radau("0.1", {-9, 0, 0}), 2, 0, {});
  for (const char* name : {"second", "third"}) {
    scene.rows.push_back(scene.rows[0]);
    scene.rows.back().name = name;
  }
  const Run run = study.run(scene);
  for (const std::string name : {"row", "second", "third"}) {
    study.near({name, "Each of three rows that say the same carries a third."},
               run.last(name + ".force"), 6, run.force_rounding(2));
  }
}

}  // namespace

Family radau_row_cases() {
  const auto entry = [](std::string name, std::string claim, void (*run)(Study&)) {
    return SuiteCase{std::move(name),
                     std::move(claim),
                     run,
                     "Newton's laws, and the laws of rows in docs/reference/radau.md.",
                     {promise::kRadauRows}};
  };
  return {
      entry("rows-springs", "The four spring models are springs.", spring_rows_are_springs),
      entry("rows-limited", "A spring at its force limit is a steady force.", spring_at_its_limit),
      entry("rows-taut", "A rope that stays taut is a rod.", taut_rope),
      entry("rows-slack", "A slack rope does nothing until it is jerked.", slack_rope),
      entry("rows-bounce", "A ball bounces by the stated rule.", bouncing_ball),
      entry("rows-twist", "A hard angular row does no work on a body that swings off its axis.",
            held_twist),
      entry("rows-redundant", "Redundant rows share their load.", redundant_rows)};
}

}  // namespace validation
