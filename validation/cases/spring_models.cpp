// Family `spring-models`: what the same stiffness and damping mean under each convention.

#include <fmt/format.h>

#include <algorithm>

#include "cases/families.hpp"
#include "cases/row_scenes.hpp"
#include "cases/theory.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

const Number kOffset = "0.1";
constexpr RowModel kSprings[] = {RowModel::velocity_based, RowModel::acceleration_based,
                                 RowModel::force_based, RowModel::force_spring,
                                 RowModel::acceleration_spring};

std::string id_of(RowModel model) {
  std::string name(name_of(model));
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

/// One substep of a slider, by its model's defining equation.
struct Recurrence {
  Drive drive;
  Precise mass;
  Precise gravity;
  Precise h;

  explicit Recurrence(const Scene& scene)
      : drive(scene.rows[0].drive),
        mass(scene.bodies[1].mass),
        gravity(scene.solver.gravity.x),
        h(scene.solver.substep()) {}

  /// k · pos_err + c · vel_err.
  [[nodiscard]] Precise law(const Precise& position, const Precise& velocity) const {
    return drive.stiffness * (drive.target.value_or(0) - position) +
           drive.damping * (drive.target_velocity - velocity);
  }

  /// The acceleration a = scale · law(x + h v', v'), where v' = v + h (g + a).
  [[nodiscard]] Precise at_the_end(const Motion& now, const Precise& scale) const {
    const Precise coasting = now.velocity + h * gravity;
    return scale * law(now.position + h * coasting, coasting) /
           (1 + scale * h * (drive.stiffness * h + drive.damping));
  }

  [[nodiscard]] Precise acceleration(const Motion& now) const {
    switch (drive.model) {
      case RowModel::velocity_based:
        return (drive.stiffness / h * (drive.target.value_or(0) - now.position) +
                drive.damping * (drive.target_velocity - now.velocity)) /
               h;
      case RowModel::acceleration_based:
        return law(now.position, now.velocity);
      case RowModel::force_based:
      case RowModel::force_spring:
        return at_the_end(now, 1 / mass);
      case RowModel::acceleration_spring:
        return at_the_end(now, 1);
      case RowModel::hard:
      case RowModel::disabled:
        break;
    }
    return 0;
  }

  [[nodiscard]] Motion next(const Motion& now) const {
    Precise force = mass * acceleration(now);
    if (drive.min_force) force = max(force, *drive.min_force);
    if (drive.max_force) force = min(force, *drive.max_force);
    const Precise velocity = now.velocity + h * (gravity + force / mass);
    return {now.position + h * velocity, velocity};
  }

  /// Of a drive with no targets, limits or gravity: from the eigenvalues of next().
  [[nodiscard]] Mode mode() const {
    const Motion displaced = next({1, 0});
    const Motion moving = next({0, 1});
    const Precise trace = displaced.position + moving.velocity;
    const Precise determinant =
        displaced.position * moving.velocity - moving.position * displaced.velocity;
    return {.frequency = atan2(sqrt(4 * determinant - square(trace)), trace) / h,
            .decay_rate = -log(determinant) / (2 * h)};
  }
};

void follows_its_equation(Study& study, const Claim& claim, const Run& run, const Bound& bound) {
  const Recurrence recurrence(*run.scene);
  Motion motion{run.scene->bodies[1].position.x, 0};
  std::int64_t done = 0;
  study.follows(
      claim, run, "bob.x",
      [&](const Frame& frame) {
        for (; done < run.substeps_to(frame); ++done) motion = recurrence.next(motion);
        return motion.position;
      },
      bound);
}

/// k = 100 and c = 2; for VelocityBased, the shares that equal them at h = 1/60.
Drive standard_drive(RowModel model) {
  if (model == RowModel::velocity_based)
    return {.model = model, .stiffness = "1/36", .damping = "1/30"};
  return {.model = model, .stiffness = 100, .damping = 2};
}

void equation(Study& study, RowModel model) {
  Drive drive = standard_drive(model);
  drive.target = "0.4";
  drive.target_velocity = "-0.5";
  const auto check = [&](const Claim& claim) {
    const Run run =
        study.run(slider({.duration = 1, .substeps = 2, .gravity = {-3, 0, 0}}, 2, kOffset, drive));
    follows_its_equation(study, claim, run, run.position_rounding());
  };
  check({"recurrence", "With both targets and gravity, it is its equation's recurrence."});
  if (model == RowModel::disabled) return;
  drive.min_force = -1;
  drive.max_force = 12;
  check({"limited", "So it is when force limits clamp it."});
}

// A substep has the eigenvalue −1 where K + 2 C = 4, with K = k h² and C = c h.
void stability_limit(Study& study, RowModel model) {
  const Settings settings{.duration = 1, .substeps = 1};
  const Number h = model == RowModel::velocity_based ? 1 : settings.substep();
  const auto at = [&](const Number& share) {
    return slider(settings, 5, kOffset,
                  {.model = model, .stiffness = share * 3 / (h * h), .damping = share / (2 * h)});
  };
  const Run inside = study.run(at("0.99"));
  study.holds({"inside", "At 99% of the limit it dies away."},
              abs(inside.last("bob.x")) < kOffset / 10,
              "its larger eigenvalue is −0.910, whose 60th power is 0.0035");
  const Run outside = study.run_alone(at("1.01"));
  const Precise growth = abs(outside.last("bob.x")) / kOffset;
  study.holds({"outside", "At 101% it grows."}, growth > 10,
              "its larger eigenvalue is −1.074, whose 60th power is 74");
  follows_its_equation(study, {"growth", "It grows just as its equation does."}, outside,
                       outside.position_rounding().times(74, "m"));
}

void no_limit(Study& study) {
  for (const RowModel model :
       {RowModel::force_based, RowModel::force_spring, RowModel::acceleration_spring}) {
    const Run run = study.run(slider({.duration = "0.5", .substeps = 1}, 5, kOffset,
                                     {.model = model, .stiffness = "1e12", .damping = "1e6"}));
    study.not_above({id_of(model), "At k = 1e12 it never goes farther out than it started."},
                    largest_size(run.column("bob.x")), kOffset, run.position_rounding());
  }
}

std::string table_entry(Study& study, RowModel model, int substeps, int mass) {
  const Scene scene =
      slider({.duration = "0.5", .substeps = substeps}, mass, kOffset, standard_drive(model));
  const Run run = study.run(scene);
  const Mode fitted = fit_mode(run.column("bob.x"), run.dt());
  const Mode theory = Recurrence(scene).mode();

  Bound bound = run.position_rounding().times(
      4 / (kOffset * run.dt() * pow(sin(theory.frequency * run.dt()), 3)), "1/s");
  bound.basis += "; times 4/(A dt sin³ ω dt), by which the fit magnifies it";
  study.at_most({fmt::format("{}-at-{}-of-{}-kg", id_of(model), substeps, mass),
                 "Its frequency and decay rate are those of its equation's eigenvalues."},
                sqrt(square(fitted.frequency - theory.frequency) +
                     square(fitted.decay_rate - theory.decay_rate)),
                bound);
  return fmt::format("{} Hz, {}", (fitted.frequency / (2 * Precise::pi())).general(4),
                     fitted.damping_ratio().general(4));
}

void table(Study& study) {
  reports::Table measured{.title = "Damped frequency and damping ratio",
                          .heads = {"model", "1 substep, 1 kg", "4 substeps, 1 kg",
                                    "16 substeps, 1 kg", "16 substeps, 4 kg"}};
  for (const RowModel model : kSprings) {
    measured.rows.push_back({std::string(name_of(model)), table_entry(study, model, 1, 1),
                             table_entry(study, model, 4, 1), table_entry(study, model, 16, 1),
                             table_entry(study, model, 16, 4)});
  }
  study.description().tables.push_back(std::move(measured));
}

void three_ways(Study& study) {
  const Vector line{"2/7", "3/7", "6/7"};
  Scene bodies{.solver = {.duration = 1}};
  bodies.add({.name = "a", .mass = 1, .velocity = -line});
  bodies.add({.name = "b", .mass = 3, .position = Number("1.1") * line});
  Scene joint = bodies;
  joint.springs.push_back(
      {.name = "link", .body_a = 1, .body_b = 2, .rest_length = 1, .stiffness = 75, .damping = 2});
  const Run spring = study.run(joint);

  for (const RowModel model : {RowModel::force_spring, RowModel::force_based}) {
    Scene scene = bodies;
    scene.rows.push_back({.name = "link",
                          .body_a = 1,
                          .body_b = 2,
                          .kind = RowKind::distance,
                          .drive = {.model = model, .target = 1, .stiffness = 75, .damping = 2}});
    const Run row = study.run(scene);
    study.at_most({id_of(model), "The row moves both bodies as the spring joint does."},
                  largest(gaps(row, spring)), row.position_rounding().times(2, "m"));
    study.near({id_of(model) + "-force", "Its force is minus the joint's tension."},
               row.last("link.force"), -spring.last("link.force"),
               row.spring_force_rounding({0.75, 75, 2}).times(2, "N"));
  }
}

}  // namespace

Family spring_model_cases() {
  Family cases;
  const auto add_equation = [&](RowModel model) {
    cases.push_back({id_of(model), fmt::format("Model {} solves its equation.", name_of(model)),
                     [model](Study& study) { equation(study, model); }, citation::kRows});
  };
  for (const RowModel model : kSprings) add_equation(model);
  add_equation(RowModel::disabled);
  cases.insert(
      cases.end(),
      {{"acceleration-based-limit", "AccelerationBased is stable for k h² + 2 c h < 4.",
        [](Study& study) { stability_limit(study, RowModel::acceleration_based); },
        citation::kRows},
       {"velocity-based-limit", "VelocityBased is stable for k + 2 c < 4.",
        [](Study& study) { stability_limit(study, RowModel::velocity_based); }, citation::kRows},
       {"no-limit", "The implicit models are stable at any stiffness.", no_limit, citation::kRows},
       {"table", "Each model's frequency and damping, as substeps and mass change.", table,
        citation::kRows},
       {"three-ways", "Along a line, a spring joint, a force-spring row and ForceBased agree.",
        three_ways, citation::kRows}});
  return cases;
}

}  // namespace validation
