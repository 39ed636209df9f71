// Equilibria and modes against closed forms.

#include "solvers/statics.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "analysis/continuum.hpp"
#include "formats/toml/read_scene.hpp"
#include "laws/force_law.hpp"
#include "solvers/reference_model.hpp"

namespace validation {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

/// A scene under a gravity of 10, at rest.
struct Rested {
  Scene scene;
  SceneAtRest rest;

  explicit Rested(const std::string& tables, const StaticsRequest& request = {})
      : scene(parse_scene("[solver]\nduration = 1\ngravity = [0, -10, 0]\n" + tables, "s.toml")),
        rest(scene, request) {}

  [[nodiscard]] double at(std::size_t body, std::size_t axis) const {
    return rest.frame().bodies.at(body).position[axis].to_double();
  }
  [[nodiscard]] double angle() const { return rest.frame().joint_angles.at(0).to_double(); }
  /// ω²
  std::vector<double> rates(std::size_t count) {
    std::vector<double> all;
    for (const reference::Mode& mode : rest.modes(count)) all.push_back(mode.eigenvalue);
    return all;
  }
};

std::string why_no_rest(const std::string& tables, const StaticsRequest& request = {}) {
  try {
    const Rested rested(tables, request);
  } catch (const InputError& error) {
    return error.what();
  }
  return "it rests";
}

auto is_about(double value) { return DoubleNear(value, 1e-9 * std::abs(value)); }

const std::string kLevelBob = "[[body]]\nname = 'bob'\nmass = 2\nposition = [1, 0, 0]\n";
const std::string kLevelArm = kLevelBob + "inertia = [0.5, 0.5, 0.5]\n";

std::string jointed(const std::string& kind, const std::string& keys) {
  return fmt::format("[[joint]]\nname = 'j'\nkind = '{}'\nbody_a = 'world'\nbody_b = 'bob'\n{}\n",
                     kind, keys);
}

std::string hinged(const std::string& keys = "") {
  return kLevelArm + jointed("hinge", "point = [0, 0, 0]\naxis = [0, 0, 1]\n" + keys);
}

std::string sprung(const std::string& keys) {
  return "[[spring]]\nbody_a = 'world'\nbody_b = 'bob'\n" + keys + "\n";
}

std::string roped(const std::string& keys) {
  return "[[row]]\nbody_a = 'world'\nbody_b = 'bob'\n" + keys + "\n";
}

std::string block(const std::string& keys) {
  return "[[deformable]]\nname = 'b'\ndensity = 1000\n" + keys + "\n";
}

TEST(Statics, ASpringSwingsDownAndStretches) {
  for (const double k : {100.0, 1e9}) {
    Rested hung(kLevelBob + sprung(fmt::format("stiffness = {}\nrest_length = 1", k)));
    const double length = 1 + 20 / k;
    EXPECT_NEAR(hung.at(1, 1), -length, 1e-14);
    EXPECT_THAT(hung.rest.frame().springs[0].force.to_double(), is_about(20));
    EXPECT_THAT(hung.rates(9),
                ElementsAre(is_about(10 / length), is_about(10 / length), is_about(k / 2)));
  }
}

TEST(Statics, APendulumHangsFromItsHinge) {
  Rested hung(hinged());
  EXPECT_NEAR(hung.angle(), -std::numbers::pi / 2, 1e-13);
  EXPECT_THAT(hung.rest.frame().joints[0].reaction_force.y.to_double(), is_about(20));
  EXPECT_THAT(hung.rates(9), ElementsAre(is_about(20 / 2.5)));
  EXPECT_TRUE(hung.rest.is_stable());
}

TEST(Statics, ABallJointLeavesASpinThatNothingResists) {
  Rested hung(kLevelArm + jointed("ball", "point = [0, 0, 0]"));
  EXPECT_THAT(hung.rates(9), ElementsAre(0, is_about(8), is_about(8)));
  EXPECT_TRUE(hung.rest.is_stable());
}

TEST(Statics, AnUprightPendulumIsUnstable) {
  Rested upright(kLevelArm + jointed("hinge", "point = [1, -1, 0]\naxis = [0, 0, 1]"));
  EXPECT_FALSE(upright.rest.is_stable());
  EXPECT_THAT(upright.rates(9), ElementsAre(is_about(-8)));
}

TEST(Statics, RedundantHingesShareTheLoad) {
  std::string second = jointed("hinge", "point = [0, 0, -1]\naxis = [0, 0, 1]");
  second.replace(second.find("'j'"), 3, "'k'");
  Rested door(kLevelArm + jointed("hinge", "point = [0, 0, 1]\naxis = [0, 0, 1]") + second);
  for (const JointState& joint : door.rest.frame().joints)
    EXPECT_THAT(joint.reaction_force.y.to_double(), is_about(10));
  EXPECT_THAT(door.rates(9), ElementsAre(is_about(8)));
}

TEST(Statics, LimitsFrictionAndDrivesHoldAsFarAsTheyCan) {
  Rested stopped(hinged("min = -0.5"));
  EXPECT_NEAR(stopped.angle(), -0.5, 1e-12);
  EXPECT_THAT(stopped.rest.frame().joints[0].torque.to_double(), is_about(20 * std::cos(0.5)));
  EXPECT_THAT(stopped.rates(9), ElementsAre());
  EXPECT_NEAR(Rested(hinged("min = -2\nmax = 0")).angle(), -std::numbers::pi / 2, 1e-13);
  EXPECT_EQ(Rested(hinged("friction = 21")).angle(), 0);
  EXPECT_THAT(Rested(hinged("friction = 10")).angle(), is_about(-std::acos(0.5)));
  EXPECT_NEAR(Rested(hinged("friction = 10\nmin = -0.5")).angle(), -0.5, 1e-12);
  EXPECT_NEAR(Rested(hinged("target = 10")).angle(), 10, 1e-12);
  EXPECT_THAT(Rested(hinged("target_velocity = 1\nmax_torque = 10")).angle(),
              is_about(-std::acos(0.5)));
  const double wound = Rested(hinged("model = 'force_spring'\nstiffness = 50\ntarget = 7")).angle();
  EXPECT_NEAR(50 * (7 - wound), 20 * std::cos(wound), 1e-11);
}

TEST(Statics, RowsMayShareTheCoordinateThatRestsOnALimit) {
  const std::string slider = "axis = [-0.13, 0.52, -1]\npoint = [-0.41, -0.47, 0.34]\nmin = 0\n";
  const auto with = [&](const char* more) { return kLevelArm + jointed("slider", slider + more); };
  for (const char* more : {"max = 0", "friction = 2", "target = 0\nmax_force = 1",
                           "friction = 2\ntarget_velocity = 1\nmax_force = 3"}) {
    const Rested held(with(more));
    EXPECT_NEAR(held.at(1, 1), 0, 1e-12) << more;
    EXPECT_THAT(held.rest.frame().joints[0].reaction_force.y.to_double(), is_about(20)) << more;
  }
}

TEST(Statics, FrictionKeepsAnElbowWhileTheArmSwingsDown) {
  const std::string forearm =
      "[[body]]\nname = 'hand'\nmass = 1\nbox = [0.4, 0.2, 0.1]\nposition = [1.5, 0.4, 0.7]\n"
      "[[joint]]\nkind = 'hinge'\nbody_a = 'bob'\nbody_b = 'hand'\npoint = [1.2, 0.2, 0.3]\n"
      "axis = [1, 2, 3]\nfriction = 20\n";
  Rested hung(kLevelArm + jointed("ball", "point = [0, 0, 0]") + forearm);
  EXPECT_NEAR(hung.rest.frame().joint_angles[1].to_double(), 0, 1e-12);
  EXPECT_NEAR(2 * hung.at(1, 0) + hung.at(2, 0), 0, 1e-12);
  EXPECT_TRUE(hung.rest.is_stable());
}

TEST(Statics, OneSidedRowsCatchWhatFalls) {
  EXPECT_NEAR(Rested(kLevelBob + roped("distance = true\ntarget = 3\nmax_force = 0")).at(1, 1), -3,
              1e-12);
  const std::string floor = "linear = [0, 1, 0]\ntarget = -5\nmin_force = 0\n";
  EXPECT_NEAR(Rested(kLevelBob + roped(floor)).at(1, 1), -5, 1e-12);
  Rested soft(kLevelBob + roped(floor + "model = 'acceleration_spring'\nstiffness = 1000"));
  EXPECT_NEAR(soft.at(1, 1), -5.01, 1e-13);
  EXPECT_THAT(soft.rates(9), ElementsAre(0, 0, is_about(1000)));
}

TEST(Statics, ACurveCountsWithItsSteadyValue) {
  const std::string pushed = kLevelBob + sprung("stiffness = 100") +
                             "[[load]]\nbody = 'bob'\nforce = [1, 0, 0]\ncurve = 'c'\n"
                             "[[curve]]\nname = 'c'\n";
  EXPECT_THAT(Rested(pushed + "points = [[0, 0], [9, 3]]").at(1, 0), is_about(0.03));
  EXPECT_THAT(Rested(pushed + "sine = { frequency = 1, phase = 1, offset = 2 }").at(1, 0),
              is_about(0.02));
}

TEST(Statics, AnOverloadedSpringBreaks) {
  const Rested hung(kLevelBob + sprung("stiffness = 100") +
                    sprung("stiffness = 100\nbreak_force = 9"));
  EXPECT_TRUE(hung.rest.frame().springs[1].broken);
  EXPECT_THAT(hung.at(1, 1), is_about(-0.2));
}

TEST(Statics, AHeavyChainFallsFromLevelAndHangs) {
  std::string chain;
  for (int i = 1; i <= 10; ++i) {
    chain += fmt::format(
        "[[body]]\nname = 'b{0}'\nmass = {1}\nbox = [1, 0.1, 0.1]\nposition = [{2}.5, 0, 0]\n"
        "[[joint]]\nkind = 'ball'\nbody_a = '{3}'\nbody_b = 'b{0}'\npoint = [{2}, 0, 0]\n",
        i, i == 10 ? 100000 : 1, i - 1, i == 1 ? "world" : fmt::format("b{}", i - 1));
  }
  const Rested hung(chain);
  EXPECT_NEAR(hung.at(10, 1), -9.5, 1e-11);
  EXPECT_THAT(hung.rest.frame().joints[0].reaction_force.y.to_double(), is_about(1000090));
}

TEST(Statics, SaysWhatHasNoEquilibrium) {
  const char* unheld = "s.toml:4: body 'bob' has no equilibrium, because nothing holds it";
  EXPECT_EQ(why_no_rest(kLevelBob), unheld);
  EXPECT_EQ(why_no_rest(kLevelArm + jointed("slider", "point = [0, 0, 0]\naxis = [1, 1, 0]")),
            unheld);
  EXPECT_EQ(why_no_rest(kLevelBob + sprung("stiffness = 100\nbreak_force = 9")), unheld);
  EXPECT_THAT(why_no_rest(block("box = [1, 1, 1]")), HasSubstr("'b' has no equilibrium"));
  EXPECT_THAT(why_no_rest(hinged("target_velocity = 1")), HasSubstr("joint 'j' never rests"));
  EXPECT_THAT(why_no_rest(hinged() + "[[load]]\nbody = 'bob'\ntorque = [0, 0, 21]"),
              HasSubstr("body 'bob' has not come to rest"));
  EXPECT_THAT(why_no_rest(kLevelBob + roped("linear = [0, 1, 0]\ntarget = 1") +
                          roped("linear = [0, 1, 0]\ntarget = 2")),
              HasSubstr("cannot be closed"));
}

// With ν = 0 a bar under its weight has a quadratic displacement, which ten nodes give exactly.
TEST(Statics, AHangingBarKeepsItsDigitsAndLoadsItsPins) {
  const std::string bar = block(
      "box = [1, 4, 1]\ncells = [1, 4, 1]\nposition = [1e6, -2, 0]\nyoungs_modulus = 1e16\n"
      "poisson_ratio = 0\npin = [{ name = 'p', min = [0, 0, -1], max = [2e6, 1, 1] }]");
  Rested hung(bar, {.element = ElementKind::quadratic});
  EXPECT_THAT((hung.rest.frame().particles[0][0].position.y + 4).to_double(), is_about(-8e-12));
  EXPECT_THAT(hung.rest.solids()[0].strain_energy, is_about(1e8 * 64 / 6e16));
  for (const ElementKind element : {ElementKind::linear, ElementKind::quadratic}) {
    const Rested again(bar, {.element = element});
    EXPECT_THAT(again.rest.frame().pins.at(0).force.y.to_double(), is_about(40000));
  }
}

/// A bar from x = 0 to 2, of section 0.5 × 0.5 and too light to sag, with its root held.
std::string light_bar(const std::string& modulus, const std::string& more_pins = "") {
  return "[[deformable]]\nname = 'b'\ndensity = 1e-12\nbox = [2, 0.5, 0.5]\ncells = [3, 2, 1]\n"
         "position = [1, 0, 0]\npoisson_ratio = 0\nyoungs_modulus = " +
         modulus + "\npin = [{ name = 'root', min = [-1, -1, -1], max = [0, 1, 1] }" + more_pins +
         "]\n";
}

const std::string kFarEnd = "min = [2, -1, -1], max = [3, 1, 1]";
constexpr std::array kElements{ElementKind::linear, ElementKind::quadratic};

double x_of_far_end(const Rested& rested) {
  return rested.rest.frame().particles[0].back().position.x.to_double();
}

// With ν = 0, a bar that is pulled stays as wide, and has P = E (s − 1) at the stretch s.
TEST(Statics, APullOnAFaceStretchesABarEvenly) {
  for (const ElementKind element : kElements) {
    for (const char* load : {"force = [250, 0, 0]", "pressure = -1000"}) {
      const Rested pulled(
          light_bar("1e9") +
              fmt::format("[[load]]\nbody = 'b'\n{}\nregion = {{ {} }}", load, kFarEnd),
          {.element = element});
      EXPECT_NEAR(x_of_far_end(pulled) - 2, 2e-6, 2e-11) << load;
      EXPECT_NEAR(pulled.rest.frame().pins[0].force.x.to_double(), -250, 1e-3) << load;
    }
  }
}

TEST(Statics, AForceOnAWholeBodyActsAsGravityDoes) {
  const std::string held =
      block("box = [2, 1, 1]\ncells = [2, 1, 1]\npin = [{ min = [-2, -1, -1], max = [-1, 1, 1] }]");
  for (const ElementKind element : kElements) {
    const Rested lifted(held + "[[load]]\nbody = 'b'\nforce = [0, 20000, 0]", {.element = element});
    EXPECT_LT(abs(lifted.rest.frame().particles[0].back().position.y - 0.5), 1e-14);
  }
}

// Shrunk to s of its size, the material has the stress μ/s + λ' (s³ − 1) − μ.
TEST(Statics, APressureFollowsTheFacesOfABlockThatItShrinks) {
  const double mu = 1e5 / 2.6;
  const double s = 0.9;
  const double pressure = -(mu / s + mu / 0.4 * (s * s * s - 1) - mu);
  for (const ElementKind element : kElements) {
    const Rested pressed(block("box = [1, 1, 1]\ncells = [2, 2, 2]") +
                             fmt::format("[[load]]\nbody = 'b'\npressure = {}", pressure),
                         {.element = element, .allows_free_fall = true});
    EXPECT_THAT(pressed.rest.solids()[0].volume, is_about(s * s * s));
  }
}

TEST(Statics, APinsReactionBalancesTheLoadAndItsMoment) {
  for (const ElementKind element : kElements) {
    const Rested bent(
        light_bar("1e15") + "[[load]]\nbody = 'b'\nforce = [0, 0, 3]\nregion = { " + kFarEnd + " }",
        {.element = element});
    EXPECT_THAT(bent.rest.frame().pins[0].force.z.to_double(), is_about(-3));
    EXPECT_THAT(bent.rest.frame().pins[0].torque.y.to_double(), is_about(6));
  }
}

TEST(Statics, APinTakesItsParticlesWhereItsCurveOrItsBodyEnds) {
  const std::string ramp = "[[curve]]\nname = 'c'\npoints = [[0, 1], [1, 2]]\n";
  const std::string shift = "shift = [0.002, 0, 0]\ncurve = 'c'\n";
  const std::array scenes{
      light_bar("1e9", ", { " + kFarEnd + ", shift = [0.002, 0, 0], curve = 'c' }") + ramp,
      light_bar("1e9", ", { " + kFarEnd + ", body = 'k' }") + ramp +
          "[[body]]\nname = 'k'\nkind = 'kinematic'\n" + shift};
  for (const std::string& scene : scenes) {
    const Rested pulled(scene, {.element = ElementKind::quadratic});
    EXPECT_NEAR(x_of_far_end(pulled), 2.002, 1e-15);
    EXPECT_NEAR(pulled.rest.frame().pins[0].force.x.to_double() / -250000, 1, 1e-3);
  }
}

TEST(Statics, ADriveTwistsABarByDegrees) {
  const std::string wheel =
      "[[body]]\nname = 'bob'\nmass = 1\ninertia = [1, 1, 1]\nposition = [2, 0, 0]\n";
  Rested twisted(light_bar("1e6", ", { " + kFarEnd + ", body = 'bob' }") + wheel +
                     jointed("hinge", "point = [2, 0, 0]\naxis = [1, 0, 0]\ntarget = 2"),
                 {.element = ElementKind::quadratic});
  EXPECT_NEAR(twisted.angle(), 2, 1e-12);
  const Frame& frame = twisted.rest.frame();
  EXPECT_GT(frame.joints[0].torque, 0);
  EXPECT_THAT(frame.pins[0].torque.x.to_double(), is_about(-frame.joints[0].torque.to_double()));
  EXPECT_NEAR(twisted.rest.solids()[0].volume, 0.5, 0.05);
}

// A mass M on a rod of mass m rings along it at x c/L, where x tan x = m/M.
TEST(Modes, AMassOnARodRingsAtTheRootOfTheFrequencyEquation) {
  const std::string rod = block(
      "box = [1, 0.1, 0.1]\ncells = [8, 1, 1]\nyoungs_modulus = 1e13\npoisson_ratio = 0\n"
      "pin = [{ min = [-1, -1, -1], max = [-0.5, 1, 1] }, "
      "{ min = [0.5, -1, -1], max = [1, 1, 1], body = 'bob' }]");
  const double x = 0.8603335890193798;
  for (const auto& [element, within] :
       {std::pair{ElementKind::linear, 1e-2}, {ElementKind::quadratic, 1e-5}}) {
    Rested hung(rod + "[[body]]\nname = 'bob'\nmass = 10\nposition = [0.5, 0, 0]\n",
                {.element = element});
    EXPECT_THAT(hung.rates(8), testing::Contains(DoubleNear(x * x * 1e10, within * 1e10)));
  }
}

// A uniform bar on a hinge at its end has ω² = (g L/2)/(L²/3 + b²/12), however stiff it is.
TEST(Modes, ASteelBarOnAHingeSwingsAsAPendulum) {
  const std::string hub = "[[body]]\nname = 'bob'\nmass = 1e-9\ninertia = [1e-12, 1e-12, 1e-12]\n";
  Rested hung(
      block(
          "box = [1, 0.1, 0.1]\ncells = [4, 1, 1]\nposition = [0.5, 0, 0]\n"
          "youngs_modulus = 2e11\npin = [{ min = [-1, -1, -1], max = [0, 1, 1], body = 'bob' }]") +
          hub + jointed("hinge", "point = [0, 0, 0]\naxis = [0, 0, 1]"),
      {.element = ElementKind::quadratic});
  EXPECT_NEAR(hung.angle(), -std::numbers::pi / 2, 1e-6);
  EXPECT_NEAR(hung.rates(1).at(0), 5 / (1.0 / 3 + 0.01 / 12), 1e-3);
}

TEST(Statics, AStiffBeamThatStartsTurnedStillSags) {
  const auto sag = [](const std::string& keys) {
    const Rested beam(
        block("box = [1, 0.1, 0.1]\ncells = [4, 1, 1]\nyoungs_modulus = 1e15\n" + keys));
    return (beam.rest.frame().particles[0].back().position.y - Number("0.05")).to_double();
  };
  const double straight = sag("pin = [{ min = [-1, -1, -1], max = [-0.5, 1, 1] }]");
  EXPECT_NEAR(sag("deformation = [[0, 0, -1], [0, 1, 0], [1, 0, 0]]\n"
                  "pin = [{ min = [-1, -1, -1], max = [1, 1, -0.5] }]") /
                  straight,
              1, 1e-3);
}

// The force law of the schemes, in positions and at 50 digits, shares no code with the solve.
TEST(Statics, ABeamBentFarBalancesUnderTheSchemesOwnLaw) {
  for (const char* ratio : {"0.3", "0.499"}) {
    Rested bent(block(
        fmt::format("box = [1, 0.1, 0.1]\ncells = [8, 1, 1]\nyoungs_modulus = 2e5\n"
                    "poisson_ratio = {}\npin = [{{ min = [-1, -1, -1], max = [-0.5, 1, 1] }}]",
                    ratio)));
    const auto& particles = bent.rest.frame().particles[0];
    EXPECT_LT(particles[8].position.y, -0.5);
    reference::Model<Precise> model = to_model<Precise>(bent.scene);
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const auto& [x, y, z] = particles[i].position;
      model.deformables[0].particles[i].position = {x, y, z};
    }
    const Continuum continuum(bent.scene.deformables[0], bent.scene.bodies);
    const auto forces = reference::internal_loads(model).particles[0];
    for (std::size_t i = 0; i < particles.size(); ++i) {
      const reference::Vector<Precise> weight{0, -10 * continuum.masses()[i], 0};
      EXPECT_TRUE(continuum.is_pinned(i) || norm(forces[i] + weight) < 1e-7) << ratio << " " << i;
    }
  }
}

TEST(Statics, AColumnPastItsBucklingLoadFallsOver) {
  Rested fallen(block("box = [0.1, 1, 0.1]\ncells = [1, 8, 1]\nyoungs_modulus = 5e5\n"
                      "deformation = [[1, 0.001, 0], [-0.001, 1, 0], [0, 0, 1]]\n"
                      "pin = [{ min = [-1, -1, -1], max = [1, -0.49, 1] }]"),
                {.element = ElementKind::quadratic});
  EXPECT_LT(fallen.rest.frame().particles[0].back().position.y, 0);
  EXPECT_TRUE(fallen.rest.is_stable());
}

// A free bar's first mode along its length is at c/2L. It bends and twists at lower ones.
TEST(Modes, WhatNothingHoldsHasSixRigidModes) {
  const std::string bar = block("box = [2, 1, 1]\ncells = [4, 2, 2]\npoisson_ratio = 0");
  EXPECT_THAT(Rested(kLevelArm, {.allows_free_fall = true}).rates(9),
              ElementsAre(0, 0, 0, 0, 0, 0));
  std::vector<double> rates;
  for (const ElementKind element : {ElementKind::linear, ElementKind::quadratic}) {
    rates = Rested(bar, {.element = element, .allows_free_fall = true}).rates(12);
    EXPECT_EQ(std::ranges::count(rates, 0.0), 6);
    EXPECT_THAT(rates[7], testing::Gt(0));
  }
  const double along = std::pow(std::numbers::pi * 10 / 2, 2);
  EXPECT_THAT(rates, testing::Contains(DoubleNear(along, 1e-3 * along)));
}

TEST(Modes, ABodyThatStartsStrainedRelaxesFirst) {
  const std::string cube = "box = [1, 1, 1]\ncells = [2, 2, 2]\n";
  const StaticsRequest falling{.allows_free_fall = true};
  Rested relaxed(block(cube + "deformation = [[0, -1.2, 0], [0.9, 0, 0], [0, 0.1, 1]]"), falling);
  EXPECT_EQ(relaxed.rest.solids()[0].strain_energy, 0);
  EXPECT_THAT(relaxed.rates(7),
              ElementsAre(0, 0, 0, 0, 0, 0, is_about(Rested(block(cube), falling).rates(7)[6])));
}

TEST(Modes, AChainOfSpringsHasEachOfItsFrequenciesThreeTimes) {
  constexpr int kMasses = 40;
  std::string chain;
  for (int i = 1; i <= kMasses; ++i) {
    chain += fmt::format(
        "[[body]]\nname = 'b{0}'\nmass = 1\n[[spring]]\nbody_a = '{1}'\nbody_b = 'b{0}'\nstiffness "
        "= 1\n",
        i, i == 1 ? "world" : fmt::format("b{}", i - 1));
  }
  const std::vector<double> rates = Rested(chain).rates(12);
  for (int i = 0; i < 12; ++i) {
    const int waves = 2 * (i / 3) + 1;
    EXPECT_THAT(rates.at(i),
                is_about(std::pow(2 * std::sin(waves * std::numbers::pi / (4 * kMasses + 2)), 2)));
  }
}

}  // namespace
}  // namespace validation
