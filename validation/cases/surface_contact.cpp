// Family `contact`: rigid spheres against the surface of a deformable body.

#include <fmt/format.h>

#include "analysis/penetration.hpp"
#include "analysis/strain.hpp"
#include "cases/families.hpp"
#include "cases/soft_checks.hpp"

namespace validation {
namespace {

// In one substep a ball comes to 0.06 m from the face y = 0 of a tetrahedron, which is 0.04 m too
// near.
const Number kDepth = "0.04";
const Number kCornerMass = 2;
const Vector kBallVelocity{"0.5", -3, 0};

struct Touch {
  std::array<Number, 4> weights{"1/2", "1/3", "1/6", 0};  ///< barycentric, of the nearest point
  Vector normal{0, 1, 0};                                 ///< from there to the ball's centre
};

Scene ball_on_triangle(BodyKind kind, const Touch& touch = {}) {
  const Number h = "0.02";
  Scene scene{
      .solver = {.dt = h, .duration = h, .substeps = 1},
      .deformables = {{.name = "wedge",
                       .mesh = {{{0, 0, 0}, {3, 0, 0}, {0, 0, 3}, {0, -3, 0}}, {{0, 1, 2, 3}}},
                       .mass_per_particle = kCornerMass}}};
  Vector arrival = Number("0.06") * touch.normal;
  for (std::size_t i = 0; i < 4; ++i)
    arrival += touch.weights[i] * scene.deformables[0].mesh.nodes[i];
  scene.add({.name = "ball",
             .kind = kind,
             .mass = kind == BodyKind::dynamic ? 5 : 0,
             .position = arrival - h * kBallVelocity,
             .velocity = kBallVelocity,
             .radius = Number("0.1")});
  return scene;
}

Scene with_corner_pinned(Scene scene, std::size_t corner) {
  const Vector at = scene.deformables[0].mesh.nodes[corner];
  scene.deformables[0].pins = {{.min = at, .max = at}};
  return scene;
}

// `inverse_masses` are those with which the corners should respond; all 0 for no contact.
void check_shares(Study& study, const Claim& claim, const Scene& scene,
                  const std::array<Number, 4>& inverse_masses, const Touch& touch = {}) {
  const Body& ball = scene.bodies[1];
  Number w;
  for (std::size_t i = 0; i < 4; ++i)
    w = w + touch.weights[i] * touch.weights[i] * inverse_masses[i];
  const Number per_inverse_mass = w == 0 ? 0 : 1 / (w + ball.inverse_mass());
  const Number approach = -dot(kBallVelocity, touch.normal);

  const Run run = study.run(scene);
  const Frame& end = run.frames.back();
  Precise position_error;
  Precise velocity_error;
  const auto compare = [&](const auto& found, const Vector& position, const Vector& velocity,
                           const Number& share) {
    const Vector along = share * per_inverse_mass * touch.normal;
    position_error = max(position_error, norm(found.position - precise(position + kDepth * along)));
    velocity_error =
        max(velocity_error, norm(found.velocity - precise(velocity + approach * along)));
  };
  compare(end.bodies[1], ball.position + scene.solver.dt * ball.velocity, ball.velocity,
          ball.inverse_mass());
  for (std::size_t i = 0; i < 4; ++i) {
    compare(end.particles[0][i], scene.deformables[0].mesh.nodes[i], {},
            -touch.weights[i] * inverse_masses[i]);
  }
  study.at_most({claim.name + "-position", claim.sentence}, position_error,
                run.position_rounding());
  study.at_most({claim.name + "-velocity", claim.sentence}, velocity_error,
                run.velocity_rounding());
}

void triangle_rule(Study& study) {
  const Number w = 1 / kCornerMass;
  const Scene free_ball = ball_on_triangle(BodyKind::dynamic);
  const Scene driven_ball = ball_on_triangle(BodyKind::kinematic);
  check_shares(study,
               {"shares", "Each corner takes its barycentric share of the push and the impulse."},
               free_ball, {w, w, w, w});
  check_shares(study, {"kinematic", "Against a kinematic sphere, the corners take it all."},
               driven_ball, {w, w, w, w});
  check_shares(study, {"pinned", "A pinned corner takes none, and the others more."},
               with_corner_pinned(free_ball, 0), {0, w, w, w});
  check_shares(
      study,
      {"pinned-kinematic", "A triangle with a pinned corner does not meet an immovable sphere."},
      with_corner_pinned(driven_ball, 0), {});
}

// With the fourth corner pinned, a kinematic ball meets no triangle but the top one.
void edge_rule(Study& study) {
  const Number w = 1 / kCornerMass;
  const auto beyond = [&](const std::string& edge, const Touch& touch) {
    check_shares(study, {edge, "The edge's two corners share by the weights of its nearest point."},
                 with_corner_pinned(ball_on_triangle(BodyKind::kinematic, touch), 3), {w, w, w, 0},
                 touch);
  };
  beyond("along-x", {{"2/3", "1/3", 0, 0}, {0, "0.8", "-0.6"}});
  beyond("along-z", {{"1/4", 0, "3/4", 0}, {"-0.6", "0.8", 0}});
  beyond("slanting", {{0, "1/5", "4/5", 0}, {"2/3", "1/3", "2/3"}});
}

const Number kBallRadius = "0.1";
const Number kBlockMass = 1000;

struct Shot {
  Vector point;   ///< on a cube of 1 m
  Vector normal;  ///< of length 1
  Number mass;
  int cells = 1;
  /// A gentle shot is followed until the ball has left. A hard one can crush a corner of the block.
  bool gentle = true;

  [[nodiscard]] Number speed() const { return gentle ? Number("0.1") : 1; }
};

// From 0.01 m away. The substep softens no element by over 1%.
Scene shoot(const Shot& shot) {
  Scene scene{.solver = {.dt = "0.01",
                         .duration = shot.gentle ? 2 : Number("0.3"),
                         .substeps = 4 * shot.cells},
              .deformables = {soft_block({1, 1, 1}, {shot.cells, shot.cells, shot.cells}, "0.3")}};
  scene.add({.name = "ball",
             .mass = shot.mass,
             .position = shot.point + Number("0.1101") * shot.normal,
             .velocity = -shot.speed() * shot.normal,
             .radius = kBallRadius});
  return scene;
}

/// The worst of several runs: the one that comes nearest to its bound, or goes farthest past it.
struct Worst {
  Precise error;
  Bound bound{.value = -1};

  void consider(const Precise& candidate, const Bound& its_bound) {
    if (bound.value < 0 ||
        (error.is_finite() && !(candidate * bound.value <= error * its_bound.value)))
      *this = {candidate, its_bound};
  }
};

struct Score {
  Worst momentum;
  Worst during;
  Worst after;
  Worst depth;
  std::size_t misses = 0;
};

// A substep ends with the contact's push, h² w F, which strains the elements under it too far by
// the share ε = h² (2μ + λ') V Σ w |g|². While the ball presses, the block therefore shows up to
// 1 + ε times the work that was done on it.
void score_shot(const Shot& shot, const Run& run, Score& score) {
  const Mechanics& mechanics = run.mechanics();
  const Penetration penetration(*run.scene);
  const PreciseVector momentum = precise(-shot.mass * shot.speed() * shot.normal);
  const Precise brought = shot.mass * shot.speed() * shot.speed() / 2;
  const Deformable& block = run.scene->deformables[0];
  const Precise shown = 1 + softening_of(block, run.h().to_double()).confined;
  const Bound rounding = run.energy_rounding(brought) +
                         Bound{.value = run.position_rounding().value * block.youngs_modulus,
                               .basis = "E times the rounding of a length, for the elastic part"};
  const Bound travel{shot.speed() * run.h(), "m",
                     "a contact can undo an earlier one only by its own push, which is at most a "
                     "substep's travel",
                     Kind::behaviour};
  for (const Frame& frame : run.frames) {
    score.momentum.consider(norm(mechanics.momentum(frame) - momentum), run.momentum_rounding());
    const Precise energy =
        mechanics.kinetic_energy(frame) + mechanics.elastic_energy(frame) / shown;
    score.during.consider(max(energy - brought, 0), rounding);
    score.depth.consider(penetration.spheres_in_surfaces(frame).depth,
                         travel + run.position_rounding());
  }
  if (!shot.gentle) return;
  score.after.consider(max(run.last("energy") - brought, 0), rounding);
  const PreciseVector velocity{run.last("block.vx"), run.last("block.vy"), run.last("block.vz")};
  const Precise stuck_together = shot.speed() * shot.mass / (shot.mass + kBlockMass);
  if (!(-dot(velocity, precise(shot.normal)) > stuck_together / 2)) ++score.misses;
}

void judge_shots(Study& study, const std::vector<Shot>& shots) {
  Score score;
  for (const Shot& shot : shots) {
    const int stride = shot.gentle ? 10 : 3;
    // A light vertex that is pressed against a ball is unstable, and magnifies rounding.
    const Run run = shot.cells == 1 ? run_soft(study, shoot(shot), stride)
                                    : run_soft_alone(study, shoot(shot), stride);
    score_shot(shot, run, score);
  }
  const auto judge = [&](const Claim& claim, const Worst& worst) {
    study.at_most(claim, worst.error, worst.bound);
  };
  judge({"momentum", "Momentum is kept."}, score.momentum);
  judge(
      {"energy", "Afterwards there is no more energy, kinetic and elastic, than the ball brought."},
      score.after);
  judge(
      {"energy-during", "Nor is there at any time, but for the strain of the last substep's push."},
      score.during);
  judge({"depth", "The ball stays outside the surface."}, score.depth);
  study.never({"hits", "The ball sets the block moving."}, score.misses,
              "by the end it has over half of the speed of the two stuck together");
}

SuiteCase shots_at(const std::string& place, const Vector& point, const Vector& normal) {
  return {"ball-on-" + place,
          "A ball of 1e-3 to 1e3 times its mass hits a free block on one " + place + ".",
          [=](Study& study) {
            std::vector<Shot> shots;
            for (int cells = 1; cells <= (study.thorough() ? 5 : 3); cells += 2) {
              for (const Number& ratio : {Number("0.001"), Number(1), Number(1000)}) {
                for (const bool gentle : {true, false})
                  shots.push_back({point, normal, ratio * kBlockMass, cells, gentle});
              }
            }
            judge_shots(study, shots);
          },
          citation::kImpact,
          {promise::kBallOnBlock}};
}

void between_the_vertices(Study& study) {
  const Shot gentle{.point = {0, "0.5", 0}, .normal = {0, 1, 0}, .mass = 10};
  Shot hard = gentle;
  hard.gentle = false;
  judge_shots(study, {gentle, hard});

  Scene scene = shoot(hard);
  scene.deformables[0].contact = ContactMode::particles;
  const Run run = study.run(scene);
  study.follows(
      {"particles-only", "With contact = \"particles\" it slips through untouched."}, run, "ball.y",
      [&](const Frame& frame) { return scene.bodies[1].position.y - frame.time; },
      run.position_rounding());
  study.near(
      {"measure", "The measure of depth sees that: the centre ends 0.1899 m inside."},
      Penetration(scene).spheres_in_surfaces(run.frames.back()).depth,
      Number("0.1899") + kBallRadius,
      Bound{1e-15, "m", "the measure is made in double", Kind::rounding} + run.position_rounding());
}

}  // namespace

Family surface_contact_cases() {
  return {{"triangle",
           "A sphere pushes a triangle's corners by their weights.",
           triangle_rule,
           citation::kContactRule,
           {promise::kSurfaceContact}},
          {"triangle-edges", "Beyond a triangle's edge, a sphere pushes on that edge.", edge_rule,
           citation::kContactRule},
          shots_at("vertex", {"0.5", "0.5", "0.5"}, {"2/3", "2/3", "1/3"}),
          shots_at("edge", {"0.5", "0.5", 0}, {"0.6", "0.8", 0}),
          shots_at("face", {"0.05", "0.5", "0.02"}, {0, 1, 0}),
          {"between-the-vertices",
           "A small ball cannot slip between the corners of a coarse mesh.",
           between_the_vertices,
           citation::kImpact,
           {promise::kSurfaceContact}}};
}

}  // namespace validation
