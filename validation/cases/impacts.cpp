// Balls that bounce, and strike each other.

#include <fmt/format.h>

#include "cases/contact_scenes.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/phenomena.hpp"
#include "cases/scenes.hpp"

namespace validation {
namespace {

const Number kMarble = "0.05";

Body marble(std::string name, const Vector& position, const Number& restitution) {
  Body ball = solid_ball(std::move(name), kMarble, position);
  ball.restitution = restitution;
  return ball;
}

// Euler's method keeps y + v²/2g − h v/2 in flight. An impact at τ into a substep leaves e² of
// that, less (τ + h/2) v e (1 + e).
Phenomenon bouncing() {
  const Number e = "0.8";
  Scene scene = contact_on_floor({.duration = "88/60", .substeps = 2});
  scene.add(marble("ball", {0, 1 + kMarble, 0}, e));
  scene.add(marble("resting", {1, kMarble, 0}, 1));
  Phenomenon made{"bounces",
                  "A ball's heights fall by e² at each bounce.",
                  citation::kRestitution,
                  promise::kImpactLaw,
                  scene,
                  {{.claim = {"resting", "A ball at rest stays so, even with e = 1."},
                    .measure = [](const Run& run) { return furthest_move(run, 2); },
                    .unit = "m",
                    .gain = kOfPosition,
                    .scale = kMarble}},
                  320,
                  /*is_decoupled=*/true};
  const auto apex = [](const Run& run, const Number& time) {
    return run.at("ball.y", time) - kMarble + square(run.at("ball.vy", time)) / (2 * kGravity);
  };
  Precise height = 1;
  const auto add_bounce = [&](const Claim& claim, const Number& before, const Number& after) {
    const Precise speed = sqrt(2 * kGravity * height);
    made.answers.push_back(
        {.claim = claim,
         .measure = [=](const Run& run) { return apex(run, after) / apex(run, before); },
         .value = e * e,
         .gain = {.position = 2 / height, .velocity = 2 * scene.solver.dt / height},
         .error = SubstepError{(1.5 * speed * e * (1 + e) + kGravity * scene.solver.dt) / height,
                               "of the height, 1½ h v e (1 + e) for the impact, and h v/2 for each "
                               "reading within a frame of the top",
                               /*is_regular=*/false}});
    height *= e * e;
  };
  add_bounce({"first", "The first bounce reaches e² of the drop."}, 0, "49/60");
  add_bounce({"second", "The second reaches e² of the first."}, "49/60", "88/60");
  return made;
}

// Its bounces, of which there is no last, are over after 3 √(2 H/g) = 0.61 s.
Phenomenon coming_to_rest() {
  Scene scene = contact_on_floor({.duration = "2/3"});
  scene.add(marble("ball", {0, Number("0.2") + kMarble, 0}, "0.5"));
  return {"comes-to-rest",
          "A bouncing ball comes to rest in a finite time.",
          citation::kRestitution,
          promise::kImpactLaw,
          scene,
          {final_velocities({"speed", "It is then still."}, {{}}, 2),
           {.claim = {"height", "It lies on the floor."},
            .measure = [](const Run& run) { return run.last("ball.y"); },
            .value = kMarble,
            .unit = "m",
            .gain = kOfPosition}},
          0,
          /*is_decoupled=*/true};
}

// Each pair meets at 0.105 s, within a substep, with the line of centres at 37° to the motion.
Phenomenon two_balls() {
  const Number e = "0.5";
  const Number meeting = "0.105";
  const Number duration = "0.2";
  const Vector velocity{2, 0, 0};
  const Vector normal{"0.8", "0.6", 0};
  Scene scene = contact_in_space({.duration = duration});
  std::vector<Vector> velocities;
  std::vector<Vector> places;
  for (const Number& mass : {Number(1), Number("1/2"), Number("1e-3"), Number("1e3")}) {
    const std::size_t count = scene.bodies.size();
    const Vector start{0, 0, count};
    const Vector there = start + meeting * velocity;
    const Vector other = there + normal / 2;
    Body first = moving(solid_ball(fmt::format("first{}", count), "0.2", start, mass), velocity);
    first.restitution = e;
    scene.add(std::move(first));
    scene.add(solid_ball(fmt::format("second{}", count), "0.3", other, 1 / mass));
    const Vector impulse = (1 + e) * dot(velocity, normal) / (1 / mass + mass) * normal;
    const Vector after = velocity - impulse / mass;
    velocities.insert(velocities.end(), {after, mass * impulse});
    places.insert(places.end(), {there + (duration - meeting) * after,
                                 other + (duration - meeting) * mass * impulse});
  }
  return {
      "two-balls",
      "Two balls of any masses obey the impact law.",
      citation::kRestitution,
      promise::kImpactLaw,
      scene,
      {final_velocities({"velocities", "With masses in ratios up to 1e6, they leave as it says."},
                        velocities, 2),
       {.claim = {"places", "They leave from where they met, within a substep."},
        .measure =
            [=](const Run& run) {
              Precise worst;
              for (std::size_t i = 0; i < places.size(); ++i)
                worst = max(worst, norm(final_state(run, i + 1).position - precise(places[i])));
              return worst;
            },
        .unit = "m",
        .gain = {.position = 1, .velocity = duration},
        .scale = 2 * duration}},
      0,
      /*is_decoupled=*/true};
}

// Balls along x, that far apart. The first moves at 1 m/s.
Scene row_of_marbles(int count, const Number& gap, const Settings& settings) {
  Scene scene = contact_in_space(settings);
  for (int i = 0; i < count; ++i)
    scene.add(marble(fmt::format("ball{}", i), {i * (2 * kMarble + gap), 0, 0}, 1));
  scene.bodies[1].velocity = {1, 0, 0};
  return scene;
}

Phenomenon three_balls() {
  Scene scene = row_of_marbles(3, 0, {.duration = "0.1"});
  scene.bodies[1].position.x = "-0.013";
  return {"three-balls",
          "Impacts at one time are solved together.",
          "Newton's law at each contact, with the conservation of momentum (Moreau 1988).",
          promise::kSimultaneousImpacts,
          scene,
          {final_velocities({"velocities",
                             "A ball that strikes two that touch leaves −1/3, 2/3 and 2/3 of its "
                             "speed."},
                            {{"-1/3", 0, 0}, {"2/3", 0, 0}, {"2/3", 0, 0}}, 1)},
          0,
          /*is_decoupled=*/true};
}

Phenomenon cradle() {
  return {"cradle",
          "In a cradle with gaps only the last ball leaves.",
          citation::kRestitution,
          promise::kSimultaneousImpacts,
          row_of_marbles(5, "0.001", {.duration = "0.1"}),
          {final_velocities({"velocities", "That is so though a substep's travel spans the gaps."},
                            {{}, {}, {}, {}, {1, 0, 0}}, 1)},
          0,
          /*is_decoupled=*/true};
}

Phenomenon hung_cradle() {
  const Number gap = "0.001";
  Scene scene = row_of_marbles(5, gap, {.duration = "0.1", .substeps = 2});
  scene.solver.gravity = {0, -kGravity, 0};
  for (std::size_t i = 1; i < scene.bodies.size(); ++i) {
    const Vector centre = scene.bodies[i].position;
    add_joint(scene, {.body_b = i,
                      .anchor_a = centre + Vector{0, 1, 0},
                      .anchor_b = centre,
                      .kind = JointKind::distance});
  }
  return {"hung-cradle",
          "On strings too, the last ball takes all the energy.",
          citation::kRestitution,
          promise::kContactAmongJoints,
          scene,
          {{.claim = {"energy", "It swings with the energy that the first had."},
            .measure =
                [](const Run& run) {
                  const BodyState& ball = final_state(run, 5);
                  return dot(ball.velocity, ball.velocity) / 2 + kGravity * ball.position.y;
                },
            .value = 0.5,
            .unit = "J",
            .gain = {.position = kGravity, .velocity = 1},
            .error = SubstepError{sqrt(kGravity) / 2,
                                  "the share ω h of it, by which a swing's energy lags",
                                  /*is_regular=*/false},
            .theory = Bound{4 * gap * gap * (kGravity + 1), "J",
                            "twice what four balls keep, which each swing across a gap"}}},
          32};
}

// The hinge takes its share of the blow, so the bat's inertia is that about the hinge.
Phenomenon hinged_bat() {
  const Number e = "0.5";
  const Number spin = 2;
  const Number arm = "0.8";
  const Number mass = "0.25";
  Scene scene = contact_in_space({.duration = "0.05"});
  Body ball = solid_ball("ball", "0.1", {"0.15", -arm, 0}, mass);
  ball.restitution = e;
  scene.add(std::move(ball));
  const Body bat =
      moving(solid_capsule("bat", {"0.05", 1}, {0, "-0.5", 0}), {spin / 2, 0, 0}, {0, 0, spin});
  add_joint(scene, {.body_b = scene.add(bat), .axis = {0, 0, 1}});
  const Number inertia = bat.inertia.value().z + Number("0.25");
  const Number speed = (1 + e) * spin * arm / (1 + mass * arm * arm / inertia);
  return {"hinged-bat",
          "A joint takes part in an impact.",
          citation::kRestitution,
          promise::kContactAmongJoints,
          scene,
          {final_velocities({"speed", "The ball leaves at (1 + e) ω d/(1 + m d²/I)."},
                            {{speed, 0, 0}}, speed)}};
}

// The floor's push turns the rod's end back, so the friction that holds it acts along its slip.
// Newton's law would then make energy.
Phenomenon slip_reversed() {
  Scene scene = contact_on_floor({.duration = "1/60"}, 2);
  scene.solver.gravity = {};
  Body rod = moving(solid_capsule("rod", {"0.02", 1}, {}), {"0.5", -1, 0});
  rod.orientation = {5, 0, 0, -2};
  rod.position = -furthest_point(rod, {0, -1, 0});
  rod.restitution = 1;
  scene.add(std::move(rod));
  return {"rough-rod",
          "An impact with friction makes no energy.",
          "That a passive system gains no energy, in the case of Kane and Levinson 1985, Dynamics.",
          promise::kContactPassive,
          scene,
          {{.claim = {"energy", "With e = 1 the rod bounces as far as its energy allows."},
            .measure = [](const Run& run) { return run.last("energy"); },
            .value = 0.625,
            .unit = "J",
            .gain = {.velocity = 2}}},
          0,
          /*is_decoupled=*/true};
}

Phenomenon paddle() {
  const Number e = "0.5";
  Scene scene = contact_in_space({.duration = "0.1"});
  scene.add(marble("ball", {}, e));
  scene.add({.name = "paddle",
             .kind = BodyKind::kinematic,
             .position = {"-0.21", "0.1", 0},
             .velocity = {3, 0, 0},
             .capsule = Capsule{"0.02", 1}});
  return {"paddle",
          "A kinematic body strikes as one of infinite mass.",
          citation::kRestitution,
          promise::kMovingObstacles,
          scene,
          {final_velocities({"velocities", "The ball leaves at 1 + e times its speed."},
                            {{3 * (1 + e), 0, 0}, {3, 0, 0}}, 3)},
          0,
          /*is_decoupled=*/true};
}

// A ball that slides throughout an impact loses μ (1 + e) of its normal speed along the surface.
// One that grips keeps 5/7.
Phenomenon pair_rules() {
  using Given = std::optional<Number>;
  struct Pair {
    std::array<Given, 2> friction;  ///< the slab's and the ball's
    std::array<Given, 2> restitution;
    Vector after;
    Number fall = 1;
  };
  const auto sliding = [](const Number& mu, const Number& e) {
    return Vector{8 - mu * (1 + e), e, 0};
  };
  const std::vector<Pair> pairs{{{"0.2", "0.8"}, {"0.25", 1}, sliding("0.4", "0.5")},
                                {{"0.3", {}}, {Given(), "0.7"}, sliding("0.3", "0.7")},
                                {{Given(), "0.3"}, {"0.7", {}}, sliding("0.3", "0.7")},
                                {{}, {}, sliding(0, 0)},
                                {{0, "0.8"}, {1, 0}, sliding(0, 0)},
                                {{2, 2}, {"0.5", "0.5"}, {"40/7", "0.5", 0}},
                                {{}, {1, 1}, sliding(0, 0), "0.9"},  // under the threshold
                                {{1, 1}, {1, 1}, {8, -1, 0}}};       // ignored
  Scene scene = contact_in_space({.duration = "0.05"});
  std::vector<Vector> velocities;
  velocities.reserve(pairs.size());
  for (const Pair& pair : pairs) {
    const std::size_t i = velocities.size();
    scene.colliders.push_back({.name = fmt::format("slab{}", i),
                               .shape = Shape::box,
                               .position = {0, "-0.1", 2 * i},
                               .friction = pair.friction[0],
                               .size = {2, "0.2", 1},
                               .restitution = pair.restitution[0]});
    Body ball = solid_ball(fmt::format("ball{}", i), "0.4", {0, "0.413", 2 * i});
    ball.friction = pair.friction[1];
    ball.restitution = pair.restitution[1];
    scene.add(moving(std::move(ball), {8, -pair.fall, 0}));
    velocities.push_back(pair.after);
  }
  scene.contact = ContactRules{.bounce_threshold = "0.95",
                               .ignore = {{scene.colliders.back().name, scene.bodies.back().name}}};
  return {"pair-rules",
          "A pair's μ or e is the geometric mean, else the one that is given, else 0.",
          "Newton's and Coulomb's laws of impact, with the rules of docs/reference/contact.md.",
          promise::kPairRules,
          scene,
          {final_velocities({"velocities",
                             "Glancing balls leave by those rules; a slow one does not bounce, and "
                             "an ignored one goes on."},
                            velocities, 1)},
          0,
          /*is_decoupled=*/true};
}

}  // namespace

std::vector<Phenomenon> impact_phenomena() {
  return {bouncing(),    coming_to_rest(), two_balls(), three_balls(), cradle(),
          hung_cradle(), hinged_bat(),     paddle(),    pair_rules(),  slip_reversed()};
}

}  // namespace validation
