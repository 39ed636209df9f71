// Family `joints`: each kind against a closed form, with nothing along the world's axes.

#include <fmt/format.h>

#include "analysis/links.hpp"
#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/row_scenes.hpp"
#include "checks/oracle_mark.hpp"
#include "scene/methods.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

/// The part at one time, and what the joint exerts on it, along the part's starting axes.
struct Solved {
  PreciseVector position;
  Rotation<Precise> turn;
  PreciseVector force;
  PreciseVector torque;  ///< about its anchor
  std::optional<Precise> angle;
  std::optional<Precise> offset;
};

struct SolvedJoint {
  Scene scene;
  Precise omega;  ///< the fastest rate in it
  std::function<Solved(const Precise& time)> at;
  bool is_free = true;  ///< false if the post decides its motion, whose error is then of order 2
};

const PreciseVector kAlongZ{0, 0, 1};
const Settings kHalfASecond{.duration = "0.5"};

Rotation<Precise> about(const PreciseVector& axis, const Precise& angle) {
  const PreciseVector v = sin(angle / 2) * axis;
  return {cos(angle / 2), v.x, v.y, v.z};
}

// A level top precesses at m g r/(I s) = 2 rad/s.
SolvedJoint top_on_a_ball() {
  const Mount mount{.part = {.mass = 2,
                             .position = {"0.5", 0, 0},
                             .velocity = {0, 1, 0},
                             .angular_velocity = {10, 0, 2},
                             .inertia = Vector{"0.5", "0.3", "0.3"}},
                    .joint = {.kind = JointKind::ball},
                    .gravity = {0, 0, -10}};
  return {
      mount.scene(kHalfASecond), 12, [](const Precise& t) {
        const PreciseVector x = rotate(about(kAlongZ, 2 * t), {0.5, 0, 0});
        return Solved{x, about(kAlongZ, 2 * t) * about({1, 0, 0}, 10 * t), 20 * kAlongZ - 8 * x};
      }};
}

// I + m r² = 1, so the torque speeds it up at 4 rad/s². Its centre is 0.25 m along the axis too.
SolvedJoint rotor_on_a_hinge() {
  const Mount mount{.part = {.mass = 2,
                             .position = {"0.5", 0, "0.25"},
                             .velocity = {0, 3, 0},
                             .angular_velocity = {0, 0, 6},
                             .inertia = Vector{"0.3", "0.4", "0.5"},
                             .torque = {0, 0, 4}},
                    .joint = {.axis = {0, 0, 2}},
                    .gravity = {0, 0, -10}};
  return {mount.scene(kHalfASecond), 8, [](const Precise& t) {
            const Precise angle = 6 * t + 2 * square(t);
            const Rotation<Precise> turn = about(kAlongZ, angle);
            const PreciseVector x = rotate(turn, {0.5, 0, 0.25});
            const PreciseVector force = rotate(turn, {-square(6 + 4 * t), 4, 20});
            return Solved{x, turn, force, cross(x, force) - 2 * kAlongZ, angle};
          }};
}

// A bead on a rod that turns at 2 rad/s is at r cosh ω t, and is pressed on by 2 m ω r′. The
// joint's anchor starts on the axis of the turn, 0.5 m behind the centre.
SolvedJoint bead_on_a_slider() {
  const Mount mount{.part = {.mass = 2,
                             .position = {"0.5", 0, 0},
                             .velocity = {0, 1, 0},
                             .angular_velocity = {0, 0, 2},
                             .inertia = Vector{"0.3", "0.4", "0.5"},
                             .torque = {3, 0, 0}},
                    .joint = {.axis = {1, 0, 0}, .kind = JointKind::slider},
                    .gravity = {0, 0, -10},
                    .post_spin = {0, 0, 2}};
  return {mount.scene(kHalfASecond), 4, [](const Precise& t) {
            const Rotation<Precise> turn = about(kAlongZ, 2 * t);
            const Precise radius = (exp(2 * t) + exp(-2 * t)) / 4;
            const PreciseVector force = rotate(turn, {0, 4 * (exp(2 * t) - exp(-2 * t)), 20});
            return Solved{
                .position = rotate(turn, {radius, 0, 0}),
                .turn = turn,
                .force = force,
                .torque = cross(rotate(turn, {0.5, 0, 0}), force) - PreciseVector{3, 0, 0},
                .offset = radius - 0.5};
          }};
}

// It falls along the axis as it whirls round it.
SolvedJoint helix_on_a_cylinder() {
  const Mount mount{.part = {.mass = 2,
                             .position = {"0.5", 0, "0.25"},
                             .velocity = {0, 4, 1},
                             .angular_velocity = {0, 0, 8},
                             .inertia = Vector{"0.3", "0.4", "0.5"}},
                    .joint = {.axis = {0, 0, 1}, .kind = JointKind::cylindrical},
                    .gravity = {0, 0, -10}};
  return {mount.scene(kHalfASecond), 8, [](const Precise& t) {
            const Rotation<Precise> turn = about(kAlongZ, 8 * t);
            const Precise offset = t - 5 * square(t);
            const PreciseVector force = rotate(turn, {-64, 0, 0});
            return Solved{rotate(turn, {0.5, 0, 0.25 + offset}), turn,  force,
                          cross(0.25 * kAlongZ, force),          8 * t, offset};
          }};
}

// The post turns at 3 rad/s about a shaft that is bent from the part's by β, with cos β = 0.8. The
// part's own shaft is held by two angular rows, and turns by θ, with tan θ = tan 3t/cos β.
SolvedJoint cardan_shaft() {
  const Vector shaft{"0.6", 0, "0.8"};
  const Mount mount{
      .part = {.mass = 2,
               .angular_velocity = {0, 0, "3.75"},
               .inertia = Vector{"0.3", "0.4", "0.5"}},
      .joint = {.axis = {"0.8", 0, "-0.6"}, .kind = JointKind::universal, .axis_b = {0, 1, 0}},
      .gravity = {0, 0, -10},
      .post_spin = 3 * shaft};
  Scene scene = mount.scene({.duration = "0.5", .iterations = 32, .velocity_iterations = 32});
  for (const Vector& held : {Vector{1, 0, 0}, Vector{0, 1, 0}}) {
    scene.rows.push_back({.body_b = Mount::kPart,
                          .kind = RowKind::angular,
                          .axis = in_world(held),
                          .drive = motor(0)});
  }
  return {scene, 12,
          [shaft](const Precise& t) {
            const Precise bend = Number("0.8");
            const Precise c = cos(3 * t);
            const Precise s = sin(3 * t);
            const Rotation<Precise> turn = about(kAlongZ, atan2(s, bend * c));
            const Precise acceleration =
                -18 * bend * (1 - square(bend)) * s * c / square(square(s) + square(bend * c));
            const PreciseVector across =
                cross(rotate(about(precise(shaft), 3 * t), precise(Vector{"0.8", 0, "-0.6"})),
                      rotate(turn, {0, 1, 0}));
            return Solved{{}, turn, 20 * kAlongZ, 0.5 * acceleration / across.z * across};
          },
          false};
}

// The post carries it round an axis that is none of its own, which takes the torque ω × I ω.
SolvedJoint welded_to_a_wheel() {
  const Vector spin{3, 0, 4};
  const Vector centre{"0.5", "0.25", 0};
  const Vector anchor{"0.25", 0, "0.5"};
  const Mount mount{.part = {.mass = 2,
                             .position = centre,
                             .velocity = cross(spin, centre),
                             .angular_velocity = spin,
                             .inertia = Vector{"0.25", "0.4", "0.5"}},
                    .joint = {.anchor_a = anchor, .anchor_b = anchor, .kind = JointKind::fixed},
                    .gravity = {0, 0, -10},
                    .post_spin = spin};
  return {mount.scene(kHalfASecond), 5,
          [=](const Precise& t) {
            const PreciseVector omega = precise(spin);
            const Rotation<Precise> turn = about(omega / 5, 5 * t);
            const PreciseVector x = rotate(turn, precise(centre));
            const PreciseVector force = 2 * cross(omega, cross(omega, x)) + 20 * kAlongZ;
            return Solved{x, turn, force,
                          rotate(turn, cross(omega, PreciseVector{0.75, 0, 2})) +
                              cross(rotate(turn, precise(centre - anchor)), force)};
          },
          false};
}

// A conical pendulum turns at √(g/depth) = 5 rad/s.
SolvedJoint cone_on_a_rod() {
  const Vector start{"0.6", 0, "-0.8"};
  const Mount mount{.part = {.mass = 2, .position = start, .velocity = {0, 3, 0}},
                    .joint = {.anchor_b = start, .kind = JointKind::distance},
                    .gravity = {0, 0, -20}};
  return {mount.scene(kHalfASecond), 5, [=](const Precise& t) {
            const PreciseVector x = rotate(about(kAlongZ, 5 * t), precise(start));
            return Solved{.position = x, .force = -50 * x};
          }};
}

// The post is shaken along the hinge's axis, so the joint alone carries the part to and fro.
SolvedJoint hinge_on_a_shaken_post() {
  const Precise rate = 3 * Precise::pi();
  const Mount mount{.part = {.mass = 2,
                             .position = {"0.5", 0, 0},
                             .velocity = {0, 2, Number::from_precise(rate / 4)},
                             .angular_velocity = {0, 0, 4},
                             .inertia = Vector{"0.3", "0.4", "0.5"}},
                    .joint = {.axis = {0, 0, 1}}};
  Scene scene = mount.scene(kHalfASecond);
  Body& post = scene.bodies[Mount::kPart - 1];
  post.kind = BodyKind::kinematic;
  post.shift = in_world({0, 0, "0.25"});
  post.curve = add_curve(scene, sine_curve("1.5"));
  return {scene, 10, [rate](const Precise& t) {
            const Rotation<Precise> turn = about(kAlongZ, 4 * t);
            const PreciseVector arm = rotate(turn, {0.5, 0, 0});
            const PreciseVector lift = sin(rate * t) / 4 * kAlongZ;
            const PreciseVector force = -32 * arm - 2 * square(rate) * lift;
            return Solved{arm + lift, turn, force, cross(arm, force), 4 * t};
          }};
}

/// The largest of each error over the frames after the first, in which no force is reported yet.
struct Misses {
  Precise pose;  ///< of the centre, and of points 1 m from it
  Precise force;
  Precise torque;
  Precise coordinates;
};

Misses misses_of(const Run& run, const std::vector<Solved>& theory) {
  const Rotation<Precise> tilt = precise(kPartTurn);
  const std::vector<PreciseVector> forces = reaction_forces(run, "joint");
  const std::vector<PreciseVector> torques = reaction_torques(run, "joint");
  Misses worst;
  for (std::size_t i = 1; i < theory.size(); ++i) {
    const Solved& expected = theory[i];
    const Frame& frame = run.frames[i];
    const BodyState& part = frame.bodies[Mount::kPart];
    const Rotation<Precise> off = inverse(tilt * expected.turn) * part.orientation;
    worst.pose = max(worst.pose, norm(part.position - rotate(tilt, expected.position)) +
                                     2 * norm({off.x, off.y, off.z}));
    worst.force = max(worst.force, norm(forces[i] - rotate(tilt, expected.force)));
    worst.torque = max(worst.torque, norm(torques[i] - rotate(tilt, expected.torque)));
    for (const auto& [column, value] :
         {std::pair("joint.angle", expected.angle), {"joint.offset", expected.offset}}) {
      if (value)
        worst.coordinates =
            max(worst.coordinates, abs(run.columns().find(column).value(frame) - *value));
    }
  }
  return worst;
}

void against_closed_form(Study& study, const SolvedJoint& solved) {
  std::vector<Solved> theory;
  for (std::int64_t frame = 0; frame <= solved.scene.solver.frames(); ++frame)
    theory.push_back(solved.at(frame * solved.scene.solver.dt));

  // Each sum tends to zero only if all its terms do.
  const auto converges = [&](const Claim& claim, const char* unit, const auto& error) {
    study.converges({.claim = claim,
                     .scene = solved.scene,
                     .substeps = {2, 16, 32},
                     .error = [&](const Run& run) { return error(misses_of(run, theory)); },
                     .unit = unit,
                     .omega = solved.omega,
                     .oracle_levels = 1});
  };
  if (solved.is_free) {
    converges({"xpbd-motion", "Under xpbd its pose and free coordinates converge at order 1."}, "m",
              [](const Misses& miss) { return miss.pose + miss.coordinates; });
  } else {
    const Run run = study.run(solved.scene);
    study.at_most({"xpbd-motion", "Under xpbd it goes where the post takes it."},
                  misses_of(run, theory).pose,
                  truncation(run, solved.omega, solved.omega * run.h(), "m") +
                      run.position_rounding().times(4, "m"));
  }
  converges({"xpbd-reaction", "Its force and its torque converge at order 1."}, "N",
            [](const Misses& miss) { return miss.force + miss.torque; });

  // Those orders are the oracle's, and the rounding check sees only positions.
  const Study::Pair pair = study.run_both(with_substeps(solved.scene, 2));
  const Misses own = misses_of(pair.subject, theory);
  const Misses twin = misses_of(pair.oracle, theory);
  study.near({"xpbd-reaction", "They are as far out as in the same scheme, written independently."},
             own.force + own.torque + own.coordinates, twin.force + twin.torque + twin.coordinates,
             against_oracle(force_rounding(pair, 2)));

  const Run run = study.run(with_substeps(with_method(solved.scene, Method::radau), 4));
  const Misses miss = misses_of(run, theory);
  const Bound pose = truncation(run, solved.omega, 1, "m") + run.position_rounding().times(4, "m");
  Bound force = pose.times(2 * square(solved.omega), "N");
  force.basis = "m ω² δx, with δx from " + force.basis;
  study.at_most({"radau-motion", "Under radau its pose and free coordinates are those of theory."},
                max(miss.pose, miss.coordinates), pose);
  study.at_most({"radau-force", "So is its force."}, miss.force, force + run.force_rounding(2));
  study.at_most({"radau-torque", "So is its torque, about anchor b."}, miss.torque,
                (force + run.force_rounding(2)).times(1, "N·m"));
}

// Two free bodies at rest, so closing must keep their centre of mass and give them no speed.
void starts_open(Study& study) {
  for (const Method method : {Method::xpbd, Method::radau}) {
    Scene scene{.solver = {.duration = "1/6", .substeps = 1, .method = method}};
    const Vector inertia{"0.3", "0.4", "0.5"};
    scene.add({.name = "a", .mass = 1, .orientation = kPostTurn, .inertia = inertia});
    scene.add({.name = "b",
               .mass = 3,
               .position = {1, 0, 0},
               .orientation = kPartTurn,
               .inertia = inertia});
    add_joint(scene, {.body_a = 1,
                      .body_b = 2,
                      .anchor_a = {"0.4", "0.1", 0},
                      .anchor_b = {"0.43", "0.14", "0.12"},
                      .axis = {1, 2, 2}});
    Run run = study.run(scene);
    const std::string name(method_name(method));
    if (method == Method::xpbd) run.frames.erase(run.frames.begin(), run.frames.end() - 2);
    study.at_most({name + "-closed",
                   method == Method::radau
                       ? "Under radau a gap of 0.13 m is closed from the first frame on."
                       : "Under xpbd, where each substep squares it, it is gone after ten."},
                  widest_opening(run), run.position_rounding());
    const Frame& end = run.frames.back();
    study.at_most({name + "-centre", "The centre of mass stays where it was."},
                  norm(run.mechanics().center_of_mass(end) - PreciseVector{0.75, 0, 0}),
                  run.position_rounding());
    study.at_most({name + "-still", "Closing leaves no speed behind."},
                  sqrt(2 * run.mechanics().kinetic_energy(end) / 4), run.velocity_rounding());
  }
}

SuiteCase kind_case(std::string name, std::string claim, SolvedJoint (*solved)()) {
  return {std::move(name),
          std::move(claim),
          [solved](Study& study) { against_closed_form(study, solved()); },
          citation::kJointedBody,
          {promise::kJointKinds}};
}

}  // namespace

Family joint_kind_cases() {
  return {
      kind_case("ball", "A top precesses on a ball joint.", top_on_a_ball),
      kind_case("hinge", "An unbalanced rotor speeds up on a hinge.", rotor_on_a_hinge),
      kind_case("slider", "A bead is flung along a turning slider.", bead_on_a_slider),
      kind_case("cylindrical", "A body falls along a helix on a cylindrical joint.",
                helix_on_a_cylinder),
      kind_case("universal", "A Cardan shaft turns unevenly.", cardan_shaft),
      kind_case("fixed", "A body that is welded to a wheel goes round with it.", welded_to_a_wheel),
      kind_case("distance", "A conical pendulum circles on a distance joint.", cone_on_a_rod),
      kind_case("shaken", "A hinge carries its rotor to and fro with a shaken post.",
                hinge_on_a_shaken_post),
      {"starts-open",
       "A joint that starts open is closed.",
       starts_open,
       citation::kMomentum,
       {promise::kClosing}}};
}

}  // namespace validation
